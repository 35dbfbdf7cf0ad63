//! Points in the run of a function, and where they fall among the nodes of a block.

use super::steps::landing_pad;
use crate::ir::{CallFlags, Edit, Graph, Map, Node, NodeSet, Op, Set, View};

/// A moment in the run of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// As a block begins: after its Phis and its LandingPad, and before all else.
    Entry(Node),
    /// Just before the node that ends a block, or before a call that must be a tail call.
    Exit(Node),
    /// Just before a node, when its operands are there.
    Before(Node),
    /// Just after a node, when its results are there. For a Call that may unwind, that is on its normal edge.
    After(Node),
    /// While a control edge is taken. The edge gets a block of its own.
    Edge(Node),
}

impl Point {
    /// The block, node or edge that it names.
    pub fn node(self) -> Node {
        match self {
            Point::Entry(n) | Point::Exit(n) | Point::Before(n) | Point::After(n) | Point::Edge(n) => n,
        }
    }
}

/// The members of a block in the order in which they run. Place `i` is just before node `i`.
pub(super) struct Timeline {
    pub nodes: Vec<Node>,
    /// The first and the last place at which other code may go.
    entry: usize,
    exit: usize,
}

impl Timeline {
    /// `placed` is scratch space, which can serve each block of a graph once.
    pub fn of(g: View<'_>, block: Node, placed: &mut NodeSet) -> Timeline {
        let mut nodes = Vec::new();
        g.order_block(block, placed, &mut nodes);
        let entry = match landing_pad(&g, block) {
            Some(pad) => bring_forward(&g, &mut nodes, pad),
            None => g.phis(block).count(),
        };
        let last = g.terminator(block);
        let exit = nodes.iter().position(|&n| Some(n) == last || is_tail_call(g, n)).unwrap_or(nodes.len());
        Timeline { nodes, entry, exit }
    }

    /// The place of each point, all of which lie in this block.
    pub fn places(&self, g: &mut Edit<'_>, points: &[Point]) -> Vec<usize> {
        let names_a_node = points.iter().any(|point| matches!(point, Point::Before(_) | Point::After(_)));
        let mut positions = Map::default();
        if names_a_node {
            positions.extend(self.nodes.iter().copied().zip(0usize..));
        }
        let mut places = Vec::with_capacity(points.len());
        for &point in points {
            let position = positions.get(&g.producer(point.node())).copied();
            let place = match (point, position) {
                (Point::Exit(_), _) => self.exit,
                (Point::Before(_), Some(position)) => position,
                (Point::After(_), Some(position)) => position + 1,
                _ => self.entry,
            };
            if matches!(point, Point::After(_)) && place > self.exit {
                g.fail(
                    point.node(),
                    "nothing comes after the end of a block, or after a call that must be a tail call",
                );
            }
            places.push(place.max(self.entry).min(self.exit));
        }
        places
    }
}

/// Is this a Call that nothing but its Return may follow?
pub(super) fn is_tail_call(g: View<'_>, n: Node) -> bool {
    g.op(n) == Op::Call && g.call_flags(n).intersects(CallFlags::MUST_TAIL | CallFlags::GUARANTEED_TAIL)
}

/// Puts the Phis, a LandingPad and the constant expressions that it needs before the other nodes, and counts them.
fn bring_forward(g: &Graph, nodes: &mut [Node], pad: Node) -> usize {
    let mut needed = Set::default();
    needed.insert(pad);
    for &n in nodes.iter().rev() {
        if g.op(n) == Op::Phi {
            needed.insert(n);
        } else if needed.contains(&n) {
            needed.extend(g.inputs(n));
        }
    }
    nodes.sort_by_key(|n| !needed.contains(n));
    nodes.partition_point(|n| needed.contains(n))
}
