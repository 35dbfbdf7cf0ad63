//! Control-flow clean-up: constant branches, unreachable code, jump threading, straightening and Phi cycles.
//!
//! No step takes a path around a block that End keeps alive. So each cycle that is left still passes one.

mod branches;
mod choices;
mod dead_blocks;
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
use self::rewrites::ALL;
use self::threading::Effort;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Edit, Graph, Node, Op, View, Walk};
use crate::pass::{Pass, Settings};

/// Removing one branch can decide another, but a sweep already follows most such chains.
const MOST_ROUNDS: usize = 4;

pub(super) fn pass() -> Pass {
    let run_as_set = |g: &mut Edit<'_>, settings: &Settings| {
        run_with(g, Effort { most_copied: settings.option("copy"), asks_oracle: settings.option("implied") });
    };
    Pass::with_settings("control-flow", run_as_set)
        .making(ALL, "Removes constant and useless branches, unreachable code and empty blocks, and threads jumps.")
        .option(
            "copy",
            Effort::QUICK.most_copied,
            "The most operations that are copied so that an edge can skip a branch.",
        )
        .option("implied", true, "Whether earlier tests may decide a branch for an edge, and not only constants.")
}

/// The pass with `implied=false`.
pub(super) fn run(g: &mut Edit<'_>) {
    run_with(g, Effort::QUICK);
}

fn run_with(g: &mut Edit<'_>, effort: Effort) {
    for _ in 0..MOST_ROUNDS {
        let changed = g.changed_since(("control-flow", effort));
        if changed.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        // The next round or run looks at what this one changes. A run with less effort has nothing to add to it.
        g.bookmark(("control-flow", Effort { asks_oracle: false, ..effort }));
        g.bookmark(("control-flow", effort));
        let at_start = g.epoch();
        let blocks = round(g, effort, changed);
        if g.epoch() == at_start || !blocks.iter().any(|&block| needs_another_round(g.view(), block, effort)) {
            return;
        }
    }
}

/// Takes each step once near the nodes that have `changed`, and gives the blocks that it has looked at.
fn round(g: &mut Edit<'_>, effort: Effort, changed: Option<Vec<Node>>) -> Vec<Node> {
    let dom = g.dominators();
    let mut cfg = dom.cfg().clone();
    g.note_walk(Walk::Blocks);
    // A loop that is gone has left its header with fewer edges.
    let may_end_loop = |&n: &Node| n == g.end() || g.op(n) == Op::Block && g.is_loop_header(n);
    if changed.as_ref().is_none_or(|changed| changed.iter().any(may_end_loop)) {
        keep_alives::release_idle(g, &cfg);
    }
    let mut focus = Focus::new(g, &cfg, changed);

    // Deciding only takes paths away, so what dominated a block still does. `threading` says why `dom` serves it.
    let first_new = g.id_bound();
    let mut forks = branches::decide(g, &dom, &focus);
    forks.extend(dead_ends::cut_all(g));
    forks.extend(threading::run(g, &dom, &focus, effort));

    let rewired = rewired_blocks(g, &cfg, forks, first_new);
    focus.add(g, &cfg, &rewired);
    if rewired.iter().any(|&block| may_be_cut_off(g, &cfg, block)) {
        cfg = g.cfg();
    }
    dead_blocks::remove(g, &cfg, &mut focus);
    let blocks = focus.in_order(g, &cfg);
    phis::remove_needless(g, &blocks);
    tidy(g, &blocks);
    blocks
}

/// The blocks whose branches have changed, those that they led to in `cfg`, and those of the new Blocks and Phis.
fn rewired_blocks(g: &Graph, cfg: &Cfg, mut forks: Vec<Node>, first_new: usize) -> Vec<Node> {
    forks.sort_unstable();
    forks.dedup();
    let mut blocks: Vec<Node> = forks.iter().flat_map(|&fork| cfg.successors(fork)).map(|edge| edge.block).collect();
    blocks.extend(forks);
    let new_nodes = (first_new..g.id_bound()).filter_map(|index| g.node(index));
    blocks.extend(new_nodes.filter(|&n| matches!(g.op(n), Op::Block | Op::Phi)).map(|n| g.block(n)));
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}

/// Has the block lost every edge from the blocks that came before it in `cfg`? While none has, all can still run.
fn may_be_cut_off(g: &Graph, cfg: &Cfg, block: Node) -> bool {
    let comes_before = |&edge: &Node| match cfg.number(g.block(edge)) {
        _ if g.op(edge) == Op::Bad => false,
        Some(source) => cfg.number(block).is_none_or(|own| source < own),
        // A new block is the copy of one that came before its successors, unless it jumps back.
        None => cfg.unreachable().is_empty() && !cfg.is_loop_entry(block),
    };
    block != g.start_block() && !g.inputs(block).iter().any(comes_before)
}

fn needs_another_round(g: View<'_>, block: Node, effort: Effort) -> bool {
    g.is_live(block)
        && (branches::has_constant_selector(&g, block) || threading::has_deciding_constant(g, block, effort))
}

/// Removes the blocks and branches that do nothing. `blocks` is in reverse postorder.
///
/// Joining goes forwards and skipping backwards, so that no node or edge moves twice.
fn tidy(g: &mut Edit<'_>, blocks: &[Node]) {
    straighten::join_all(g, blocks);
    let after_joining = g.epoch();
    for &block in blocks.iter().rev() {
        if !g.is_live(block) {
            continue;
        }
        if let Some(branch) = branches::branch_of(g, block) {
            let simplest = if g.op(branch) == Op::Switch { switches::simplify(g, branch) } else { branch };
            choices::remove_branch(g, simplest);
        }
        straighten::skip(g, block);
    }
    if g.epoch() != after_joining {
        straighten::join_all(g, blocks);
    }
}
