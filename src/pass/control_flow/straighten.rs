//! Blocks that are not needed: one that only continues another, and one that only jumps.

use super::rewrites::{JOIN_BLOCKS, SKIP_BLOCK};
use crate::ir::{Edit, Graph, Node, Op};
use crate::rules::remove_trivial_phis_of;
use crate::transform::{add_predecessor, through_phi};

/// The most operands that the Phis of one block may have together after more edges were led to it.
const MOST_PHI_OPERANDS: usize = 1 << 16;

/// Can `block` take so many more edges? Each gives an operand to every Phi, which could square the size of a graph.
pub fn has_room_for(g: &Graph, block: Node, more_edges: usize) -> bool {
    let most_phis = MOST_PHI_OPERANDS / (g.inputs(block).len() + more_edges);
    // A few Phis are always allowed, since they only multiply the size by a few.
    g.phis(block).nth(most_phis.max(8)).is_none()
}

/// Joins each block that only one Jmp enters to the block of that Jmp.
pub fn join_all(g: &mut Edit<'_>, blocks: &[Node]) {
    for &block in blocks {
        join(g, block);
    }
}

fn join(g: &mut Edit<'_>, block: Node) {
    let &[jump] = g.inputs(block) else { return };
    // A block whose address is taken must begin where it does.
    if g.op(jump) != Op::Jmp || g.block(jump) == block || g.label(block).is_some() {
        return;
    }
    remove_trivial_phis_of(g, block);
    if g.phis(block).next().is_some() {
        return;
    }
    g.rewrite(JOIN_BLOCKS, block, |g| {
        g.replace(block, g.block(jump));
        g.drop_node(jump);
    });
}

/// If `block` does nothing but jump, leads its edges to where it jumps.
pub fn skip(g: &mut Edit<'_>, block: Node) {
    let Some(jump) = g.members(block).find(|&n| g.op(n) != Op::Phi) else { return };
    if g.op(jump) != Op::Jmp {
        return;
    }
    let Some((target, index)) = g.target(jump) else { return };
    if !may_lead_edges_to(g, block, target) || !only_passes_values_on(g, jump, target, index) {
        return;
    }
    g.rewrite(SKIP_BLOCK, block, |g| {
        // The first edge takes the place of the jump, and the others come after the target's last.
        for from in 1..g.inputs(block).len() {
            add_predecessor(g, target, g.input(block, from), index, |g, value| through_phi(g, value, block, from));
        }
        g.set_input(target, index, g.input(block, 0));
        g.drop_node(jump);
        while let Some(phi) = first_phi(g, block) {
            g.replace(phi, g.input(phi, 0));
        }
        g.drop_node(block);
    });
}

fn first_phi(g: &Graph, block: Node) -> Option<Node> {
    g.phis(block).next()
}

/// May the edges into `block` enter `target` instead?
fn may_lead_edges_to(g: &Graph, block: Node, target: Node) -> bool {
    let edges = g.inputs(block);
    if edges.is_empty() || target == block || g.label(block).is_some() || g.is_loop_header(block) {
        return false;
    }
    // A loop keeps one edge for all the ways into it.
    if edges.len() > 1 && (g.is_loop_header(target) || !has_room_for(g, target, edges.len() - 1)) {
        return false;
    }
    edges.iter().all(|&edge| g.is_plain_edge(edge))
}

/// Does the block of `jump` hold nothing else but Phis, whose values only go along it into the Phis of `target`?
fn only_passes_values_on(g: &Graph, jump: Node, target: Node, index: usize) -> bool {
    let goes_along = |(user, at): (Node, usize)| g.op(user) == Op::Phi && g.block(user) == target && at == index;
    g.members(g.block(jump)).all(|n| n == jump || g.op(n) == Op::Phi && g.uses(n).all(goes_along))
}
