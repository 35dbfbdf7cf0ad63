//! Control-flow clean-up: constant branches, unreachable code, jump threading, straightening and Phi cycles.
//!
//! No step takes a path around a block that End keeps alive. So each cycle that is left still passes one.

mod branches;
mod choices;
mod dead_ends;
mod detour;
mod focus;
mod keep_alives;
mod phis;
mod rewrites;
mod straighten;
mod switches;
mod threading;

use self::focus::Focus;
use self::rewrites::{ALL, UNREACHABLE_CODE};
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Edit, Graph, Node, Op, View, Walk};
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
    let bookmark = ("control-flow", most_copied);
    for _ in 0..MOST_ROUNDS {
        let changed = g.changed_since(bookmark);
        if changed.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        // The next round or run looks at what this one changes.
        g.bookmark(bookmark);
        let at_start = g.epoch();
        let dom = g.dominators();
        let mut cfg = dom.cfg().clone();
        let mut focus = Focus::new(g, &cfg, changed);
        g.note_walk(Walk::Blocks);
        keep_alives::release_idle(g, &cfg);

        // Deciding only takes paths away, so what dominated a block still does. `threading` says why `dom` serves it.
        branches::decide(g, &dom, &focus);
        dead_ends::cut_all(g);
        threading::run(g, &dom, &focus, most_copied);

        if g.epoch() != at_start {
            let changed = g.changed_since(bookmark).unwrap_or_else(|| g.nodes_of(Op::Block));
            focus.add(g, &cfg, &changed);
            if changed.iter().any(|&n| g.op(n) == Op::Block && may_be_cut_off(g, &cfg, n)) {
                cfg = g.cfg();
            }
        }
        if remove_unreachable(g, &cfg, &focus) {
            // The blocks after the dead ones have lost edges.
            focus.add(g, &cfg, &g.changed_since(bookmark).unwrap_or_default());
        }
        let blocks = focus.in_order(g, &cfg);
        phis::remove_needless(g, &blocks);
        tidy(g, &blocks);
        if g.epoch() == at_start || !blocks.iter().any(|&block| needs_another_round(g.view(), block, most_copied)) {
            break;
        }
    }
}

/// Has the block lost every edge from the blocks that came before it in `cfg`? While none has, all can still run.
fn may_be_cut_off(g: &Graph, cfg: &Cfg, block: Node) -> bool {
    let comes_before = |&edge: &Node| match cfg.number(g.block(edge)) {
        _ if g.op(edge) == Op::Bad => false,
        Some(source) => cfg.number(block).is_none_or(|own| source < own),
        // A new block is the copy of one that came before its successors, unless it jumps back.
        None => cfg.unreachable().is_empty() && !cfg.is_loop_entry(block),
    };
    !g.inputs(block).iter().any(comes_before)
}

fn needs_another_round(g: View<'_>, block: Node, most_copied: usize) -> bool {
    g.is_live(block)
        && (branches::has_constant_selector(&g, block) || threading::has_deciding_constant(g, block, most_copied))
}

fn remove_unreachable(g: &mut Edit<'_>, cfg: &Cfg, focus: &Focus) -> bool {
    let has_bad_edge = |&block: &Node| focus.contains(block) && g.inputs(block).iter().any(|&it| g.op(it) == Op::Bad);
    let first_dead = cfg.unreachable().first().copied();
    let Some(subject) = first_dead.or_else(|| cfg.body().chain([g.end_block()]).find(has_bad_edge)) else {
        return false;
    };
    g.rewrite(UNREACHABLE_CODE, subject, |g| {
        let current = g.cfg();
        cut_unreachable(g, &current);
        g.drop_unreachable();
    })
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
