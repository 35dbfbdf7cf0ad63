//! Computations with which all ways into a block end.

use smallvec::SmallVec;

use super::rewrites::SINK_VALUE;
use crate::ir::{Edit, Graph, Node, Op};

/// The most edges into a block that code sinks into.
const MOST_EDGES: usize = 64;
/// The most nodes that sink through one Phi, one after the other.
const MOST_SUNK: usize = 4;

type Nodes = SmallVec<[Node; 4]>;

pub fn all(g: &mut Edit<'_>) {
    for first in g.walk_where(|op, mode| (op == Op::Phi) & mode.is_data()) {
        if !g.is_live(first) || g.is_loop_header(g.block(first)) || !(2..=MOST_EDGES).contains(&g.inputs(first).len()) {
            continue;
        }
        let mut phi = Some(first);
        for _ in 0..MOST_SUNK {
            phi = phi.and_then(|phi| sink_value(g, phi));
        }
    }
}

/// Do the nodes have one op, mode and attribute?
fn are_alike(g: &Graph, nodes: &[Node]) -> bool {
    let first = nodes[0];
    let has_shape = |n: Node| g.op(n) == g.op(first) && g.mode(n) == g.mode(first);
    nodes.iter().all(|&n| has_shape(n) && g.inputs(n).len() == g.inputs(first).len() && g.attr(n) == g.attr(first))
}

fn operands_at(g: &Graph, nodes: &[Node], index: usize) -> Nodes {
    nodes.iter().map(|&n| g.input(n, index)).collect()
}

/// Is this one node for all edges, which the block can then use as it is? It dominates each predecessor.
fn is_shared(g: &Graph, operands: &[Node], block: Node) -> bool {
    operands.iter().all(|&operand| operand == operands[0]) && g.block(operands[0]) != block
}

/// Can a Phi stand for these operands at no cost? A constant, or the address of a slot, is better left in its user.
fn may_join(g: &Graph, operands: &[Node]) -> bool {
    let mode = g.mode(operands[0]);
    operands.iter().all(|&operand| g.mode(operand) == mode && !g.is_leaf(operand) && g.slot(operand).is_none())
}

/// Moves the computations that only a Phi uses behind it, if they differ in at most one operand. Gives the new Phi.
fn sink_value(g: &mut Edit<'_>, phi: Node) -> Option<Node> {
    let block = g.block(phi);
    let first = g.input(phi, 0);
    if !g.floats(first) || g.is_leaf(first) || g.op(first) == Op::Opaque || g.slot(first).is_some() {
        return None;
    }
    let values: Nodes = g.inputs(phi).into();
    // From further up, the operand would live longer, and the node might move into a loop.
    let ends_its_way =
        |(&value, &edge): (&Node, &Node)| g.only_user(value).is_some() && g.block(value) == g.block(edge);
    if !are_alike(g, &values) || !values.iter().zip(g.inputs(block)).all(ends_its_way) {
        return None;
    }
    let columns: SmallVec<[Nodes; 3]> =
        (0..g.inputs(first).len()).map(|index| operands_at(g, &values, index)).collect();
    let mut differing = columns.iter().filter(|operands| !is_shared(g, operands, block));
    if !differing.next().is_none_or(|operands| may_join(g, operands)) || differing.next().is_some() {
        return None;
    }
    let mut new_phi = None;
    g.rewrite(SINK_VALUE, phi, |g| {
        let mut operands = Nodes::new();
        for column in &columns {
            if is_shared(g, column, block) {
                operands.push(column[0]);
            } else {
                let joined = g.new_phi(block, g.mode(column[0]), column);
                operands.push(joined);
                new_phi = Some(joined);
            }
        }
        let sunk = g.create(g.op(first), g.mode(first), &operands, g.attr(first));
        g.replace(phi, sunk);
        g.drop_unused(|_, _| {});
    });
    new_phi.filter(|&phi| g.is_live(phi))
}
