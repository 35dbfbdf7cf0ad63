//! Control-flow clean-up: constant branches, unreachable code, jump threading, straightening and Phi cycles.
//!
//! No step takes a path around a block that End keeps alive. So each cycle that is left still passes one.

mod branches;
mod choices;
mod dead_ends;
mod detour;
mod keep_alives;
mod phis;
mod rewrites;
mod straighten;
mod switches;
mod threading;

use self::rewrites::{ALL, UNREACHABLE_CODE};
use crate::analysis::dataflow::Oracle;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Edit, Node, Op, View, Walk};
use crate::pass::Pass;
use crate::transform::cut_unreachable;

/// Removing one branch can decide another, but a sweep already follows most such chains.
const MOST_ROUNDS: usize = 4;

/// The default of the option `copy`.
const MOST_COPIED: usize = 6;

pub(super) fn pass() -> Pass {
    Pass::with_settings("control-flow", |g, settings| run_copying(g, settings.option("copy")))
        .making(ALL, "Removes constant and useless branches, unreachable code and empty blocks, and threads jumps.")
        .option("copy", MOST_COPIED, "The most operations that are copied so that an edge can skip a branch.")
}

pub(super) fn run(g: &mut Edit<'_>) {
    run_copying(g, MOST_COPIED);
}

fn run_copying(g: &mut Edit<'_>, most_copied: usize) {
    for _ in 0..MOST_ROUNDS {
        let at_start = g.epoch();
        let dom = g.dominators();
        g.note_walk(Walk::Blocks);
        keep_alives::release_idle(g, dom.cfg());

        // Deciding only takes paths away, so what dominated a block still does. `threading` says why `dom` serves it.
        branches::decide(g, &dom);
        dead_ends::cut_all(g);
        threading::run(g, &dom, &Oracle::new(dom.clone()), most_copied);

        let cfg = g.cfg();
        remove_unreachable(g, &cfg);
        phis::remove_needless(g, cfg.blocks());
        tidy(g, cfg.blocks());
        if g.epoch() == at_start || !cfg.blocks().iter().any(|&block| needs_another_round(g.view(), block, most_copied))
        {
            break;
        }
    }
}

fn needs_another_round(g: View<'_>, block: Node, most_copied: usize) -> bool {
    g.is_live(block)
        && (branches::has_constant_selector(&g, block) || threading::has_deciding_constant(g, block, most_copied))
}

fn remove_unreachable(g: &mut Edit<'_>, cfg: &Cfg) {
    let has_bad_edge = |&block: &Node| g.inputs(block).iter().any(|&edge| g.op(edge) == Op::Bad);
    let first_dead = cfg.unreachable().first().copied();
    let Some(subject) = first_dead.or_else(|| cfg.body().chain([g.end_block()]).find(has_bad_edge)) else { return };
    g.rewrite(UNREACHABLE_CODE, subject, |g| {
        cut_unreachable(g, cfg);
        g.drop_unreachable();
    });
}

/// Removes the blocks and branches that do nothing. `blocks` is in reverse postorder.
///
/// Joining goes forwards and skipping backwards, so that no node or edge moves twice.
fn tidy(g: &mut Edit<'_>, blocks: &[Node]) {
    straighten::join_all(g, blocks);
    let after_joining = g.epoch();
    for &block in blocks.iter().rev() {
        if g.is_live(block) {
            switches::simplify(g, block);
            choices::remove_branch(g, block);
            straighten::skip(g, block);
        }
    }
    if g.epoch() != after_joining {
        straighten::join_all(g, blocks);
    }
}
