//! Blocks that cannot run, and edges that are never taken.

use super::focus::Focus;
use super::rewrites::UNREACHABLE_CODE;
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Edit, Graph, Node, Op};
use crate::transform::{cut_unreachable, successors};

/// Removes them, and brings the blocks that lose an edge into focus. `cfg` must know all blocks that cannot run.
pub fn remove(g: &mut Edit<'_>, cfg: &Cfg, focus: &mut Focus) {
    let has_bad_edge = |&block: &Node| focus.contains(block) && g.inputs(block).iter().any(|&it| g.op(it) == Op::Bad);
    let first_dead = cfg.unreachable().first().copied();
    if first_dead.is_none() && !g.may_have(Op::Bad) {
        return;
    }
    let Some(subject) = first_dead.or_else(|| cfg.body().chain([g.end_block()]).find(has_bad_edge)) else { return };
    let after_dead: Vec<Node> =
        cfg.unreachable().iter().flat_map(|&dead| successors(g, dead)).map(|edge| edge.block).collect();
    focus.add(g, cfg, &after_dead);
    g.rewrite(UNREACHABLE_CODE, subject, |g| {
        let current = g.cfg();
        cut_unreachable(g, &current);
        drop_blocks(g, current.unreachable());
    });
}

/// Drops blocks that nothing else uses, in time for their own size.
fn drop_blocks(g: &mut Edit<'_>, blocks: &[Node]) {
    // Without their edges, and so without the operands of their Phis, the nodes have no cycle.
    for &block in blocks {
        g.remove_predecessors_if(block, |_, _| true);
    }
    let mut pending: Vec<Node> = blocks.iter().flat_map(|&block| g.members(block)).collect();
    let has_no_entry = |g: &Graph, n: Node| g.block(n) != g.start_block() && g.inputs(g.block(n)).is_empty();
    while let Some(n) = pending.pop() {
        if g.is_live(n) && !g.is_used(n) {
            pending.extend(g.inputs(n).iter().copied().filter(|&operand| has_no_entry(g, operand)));
            g.drop_node(n);
        }
    }
    // Code that cannot run may be circular even so. Then it takes a search through the whole function.
    if blocks.iter().any(|&block| g.members(block).next().is_some()) {
        return g.drop_unreachable();
    }
    for &block in blocks {
        g.drop_node(block);
    }
    g.drop_unused(|_, _| {});
}
