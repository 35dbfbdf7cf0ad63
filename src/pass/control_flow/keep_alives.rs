//! A cycle needs one of its blocks, and its memory, kept alive. Other such edges of End only get in the way.

use smallvec::SmallVec;

use super::rewrites::RELEASE;
use crate::analysis::Cfg;
use crate::ir::{Edit, Graph, Mode, Node, NodeSet, Op};

/// Removes the operands of End that are repeated, or that cannot belong to a cycle.
pub fn release_idle(g: &mut Edit<'_>, cfg: &Cfg) {
    if g.kept_alive().iter().all(|&kept| g.op(kept) == Op::Unreachable) {
        return;
    }
    // Nearly always End keeps just the entries of loops, and Phis in those.
    let is_for_loop = |&kept: &Node| g.op(kept) == Op::Unreachable || cfg.is_loop_entry(g.block(kept));
    if g.kept_alive().iter().all(is_for_loop) && !has_repeats(g.kept_alive()) {
        return;
    }
    let idle = idle_operands(g, cfg);
    if idle.is_empty() {
        return;
    }
    let end = g.end();
    g.rewrite(RELEASE, end, |g| {
        for &index in idle.iter().rev() {
            g.swap_remove_input(end, index);
        }
    });
}

fn has_repeats(nodes: &[Node]) -> bool {
    let mut sorted = SmallVec::<[Node; 32]>::from_slice(nodes);
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}

/// Their places among the operands of End, in order.
fn idle_operands(g: &Graph, cfg: &Cfg) -> Vec<usize> {
    let may_loop = blocks_that_may_loop(g, cfg);
    let has_cycle = cfg.blocks().iter().any(|&block| may_loop.contains(block));
    // libFirm ends the block of a call that does not return by keeping it alive, with its memory.
    let is_dead_end = |&block: &Node| cfg.successors(block).is_empty() && g.terminator(block).is_none();
    let has_dead_end = cfg.blocks().iter().any(is_dead_end);

    let mut seen = NodeSet::new(g);
    let mut idle = Vec::new();
    for (index, &kept) in g.kept_alive().iter().enumerate() {
        let is_needed = match g.mode(kept) {
            Mode::BB => has_dead_end || may_loop.contains(kept),
            Mode::M => has_dead_end || has_cycle,
            _ => true,
        };
        if !seen.insert(kept) || !is_needed {
            idle.push(index);
        }
    }
    idle
}

/// Every block on a cycle, and some others. In reverse postorder, each lies between the ends of an edge that leads back.
fn blocks_that_may_loop(g: &Graph, cfg: &Cfg) -> NodeSet {
    let mut may_loop = NodeSet::new(g);
    // The latest source of an edge into the blocks so far.
    let mut latest_source = None;
    for &block in cfg.blocks() {
        for source in cfg.predecessors(block) {
            latest_source = latest_source.max(cfg.number(source));
        }
        if latest_source >= cfg.number(block) {
            may_loop.insert(block);
        }
    }
    may_loop
}
