//! Control-flow clean-up: constant branches, unreachable code, jump threading, straightening and Phi cycles.

mod branches;
mod phis;
mod shape;
mod threading;

use super::Pass;
use crate::analysis::Analyses;
use crate::ir::{Edit, Mode, Node, NodeSet, Op, Walk};
use crate::rewrites;

rewrites! { ALL:
    CONSTANT_BRANCH "constant-branch" IfSimplification "A branch whose way is known becomes a jump.";
    USELESS_BRANCH "useless-branch" IfSimplification "A branch whose ways all do the same becomes a jump.";
    BRANCH_TO_MUX "branch-to-mux" IfSimplification "A branch that only chooses between values becomes a Mux.";
    THREAD_JUMP "thread-jump" IfSimplification "An edge that decides the branch after it goes straight on.";
    UNREACHABLE_CODE "unreachable-code" Dead "Blocks that cannot run, and edges that are never taken, are removed.";
    JOIN_BLOCKS "join-blocks" Straightening "A block that only one jump enters joins the block of that jump.";
    SKIP_BLOCK "skip-block" Straightening "Edges into a block that only jumps go to where it jumps.";
    PHI_CYCLE "phi-cycle" Phi "Phis that only pass one value among themselves are that value.";
    RELEASE "release-keep-alive" Dead "End stops keeping alive what no loop needs.";
}

/// Removing one branch can decide another, but a sweep already follows most such chains.
const ROUNDS: usize = 4;

pub(super) fn pass() -> Pass {
    Pass::new("control-flow", run)
        .making(ALL, "Removes constant and useless branches, unreachable code and empty blocks.")
}

pub(super) fn run(g: &mut Edit<'_>) {
    for _ in 0..ROUNDS {
        let (dom, epoch) = (g.dominators(), g.epoch());
        g.note_walk(Walk::Blocks);
        release_keep_alives(g);
        // Both only take paths away, so what dominated a block still does; `threading` says where it relies on more.
        let before = g.epoch();
        branches::decide(g, &dom);
        threading::run(g, &dom);
        let cfg = if g.epoch() == before { dom.cfg().clone() } else { g.cfg() };
        remove_unreachable(g, &cfg);
        phis::remove_cycles(g, cfg.blocks());
        shape::tidy(g, cfg.blocks());
        let is_open =
            |&block: &Node| g.is_live(block) && (branches::is_constant(g, block) || threading::is_candidate(g, block));
        if g.epoch() == epoch || !cfg.blocks().iter().any(is_open) {
            break;
        }
    }
}

fn remove_unreachable(g: &mut Edit<'_>, cfg: &crate::analysis::Cfg) {
    let is_dead = |g: &crate::ir::Graph, n: Node| g.op(n) == Op::Bad || !cfg.is_reachable(g.block(n));
    let blocks = || cfg.blocks().iter().copied().chain([g.end_block()]);
    let joins: Vec<Node> = blocks().filter(|&block| g.inputs(block).iter().any(|&edge| is_dead(g, edge))).collect();
    if joins.is_empty() && cfg.unreachable().is_empty() {
        return;
    }
    g.rewrite(UNREACHABLE_CODE, cfg.unreachable().first().or(joins.first()).copied().unwrap_or(g.end()), |g| {
        joins.into_iter().chain([g.end()]).for_each(|user| g.remove_predecessors_if(user, is_dead));
        g.drop_unreachable();
    });
}

/// A cycle needs one of its blocks, and its memory, kept alive. Other such edges of End only get in the way.
fn release_keep_alives(g: &mut Edit<'_>) {
    let (cfg, end) = (g.cfg(), g.end());
    if g.inputs(end).iter().all(|&kept| g.op(kept) == Op::Unreachable) {
        return;
    }
    // A block on a cycle lies between the two ends of some edge that leads back.
    let (mut may_loop, mut reach, mut has_dead_end) = (NodeSet::default(), None, false);
    for (&block, number) in cfg.blocks().iter().zip(0..) {
        reach = reach
            .max(cfg.predecessors(block).filter_map(|source| cfg.number(source)).max().filter(|&last| last >= number));
        if reach >= Some(number) {
            may_loop.insert(block);
        }
        has_dead_end |= cfg.successors(block).is_empty() && g.terminator(block).is_none();
    }
    let mut seen = NodeSet::default();
    let mut is_needed = |kept: Node| {
        let holds_a_loop = match g.mode(kept) {
            Mode::BB => may_loop.contains(kept),
            Mode::M => reach.is_some(),
            _ => true,
        };
        seen.insert(kept) && (holds_a_loop || has_dead_end)
    };
    let idle: Vec<usize> = (0..g.inputs(end).len()).filter(|&index| !is_needed(g.input(end, index))).collect();
    if !idle.is_empty() {
        g.rewrite(RELEASE, end, |g| idle.into_iter().rev().for_each(|index| g.swap_remove_input(end, index)));
    }
}
