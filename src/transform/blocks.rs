//! Cutting a block in two.

use super::point::{Point, Timeline};
use crate::ir::{Edit, Graph, Node, NodeSet, Op, OpFlags};

/// Moves the code of the start block to a new block after it, which is returned. Only constants and what Start
/// yields stay.
pub fn split_start_block(g: &mut Edit<'_>) -> Node {
    let members: Vec<Node> = g.members(g.start_block()).collect();
    move_to_new_block(g, g.start_block(), &members)
}

/// Moves what comes after a point inside a block to a new block, which is returned.
pub(super) fn split_at(g: &mut Edit<'_>, point: Point) -> Node {
    let block = g.block(point.node());
    if let Point::Exit(_) = point
        && let Some(last) = g.terminator(block).filter(|&last| g.is(last, OpFlags::JUMP))
    {
        return move_to_new_block(g, block, &[last]);
    }
    let timeline = Timeline::of(g.view(), block, &mut NodeSet::default());
    let place = timeline.places(g, &[point])[0];
    move_to_new_block(g, block, &timeline.nodes[place..])
}

/// Moves the last `nodes` of a block to a new one, to which it then jumps.
fn move_to_new_block(g: &mut Edit<'_>, block: Node, nodes: &[Node]) -> Node {
    let is_dead_end = g.terminator(block).is_none() && g.is_used(block);
    let jump = g.new_jump(block);
    let rest = g.new_block(&[jump]);
    for &n in nodes {
        if can_move(g, n) {
            g.move_keeping_promises(n, rest);
        }
    }
    // libFirm ends the block of a call that does not return by keeping it alive.
    if is_dead_end {
        g.keep_alive(rest);
    }
    rest
}

/// Constants and Start stay in the start block, and a Proj goes with its tuple.
fn can_move(g: &Graph, n: Node) -> bool {
    !g.is_leaf(n) && !matches!(g.op(n), Op::Start | Op::Proj)
}
