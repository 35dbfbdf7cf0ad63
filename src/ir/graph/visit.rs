//! Edges, and petgraph's traits on `&Graph`, so that its algorithms run on ours. Edges lead from user to operand.

use petgraph::visit;

use crate::ir::{Graph, Mode, Node, NodeSet, Op};

/// What an edge carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// A value or a tuple.
    Data,
    /// The state of memory.
    Memory,
    /// Control.
    Control,
    /// Nothing: End keeps the operand alive.
    KeepAlive,
}

/// One use of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The node that has the operand.
    pub user: Node,
    /// The place among its operands.
    pub index: usize,
    /// The operand.
    pub operand: Node,
    /// What the edge carries.
    pub kind: EdgeKind,
}

impl Graph {
    /// The edges from `user` to its operands.
    pub fn edges_of(&self, user: Node) -> impl Iterator<Item = Edge> + '_ {
        self.inputs(user).iter().enumerate().map(move |(index, &operand)| {
            let carried = if self.op(user) == Op::Proj { self.mode(user) } else { self.mode(operand) };
            let kind = match carried {
                _ if self.op(user) == Op::End => EdgeKind::KeepAlive,
                Mode::M => EdgeKind::Memory,
                Mode::X => EdgeKind::Control,
                _ => EdgeKind::Data,
            };
            Edge { user, index, operand, kind }
        })
    }
}

type Nodes<'a> = Box<dyn Iterator<Item = Node> + 'a>;

impl visit::GraphBase for Graph {
    type NodeId = Node;
    type EdgeId = (Node, usize);
}

impl visit::GraphProp for Graph {
    type EdgeType = petgraph::Directed;
}

impl visit::NodeCount for Graph {
    fn node_count(&self) -> usize {
        self.live
    }
}

impl visit::NodeIndexable for Graph {
    fn node_bound(&self) -> usize {
        self.id_bound()
    }

    fn to_index(&self, n: Node) -> usize {
        n.index()
    }

    fn from_index(&self, index: usize) -> Node {
        self.handle(index)
    }
}

impl<'a> visit::IntoNodeIdentifiers for &'a Graph {
    type NodeIdentifiers = Nodes<'a>;

    fn node_identifiers(self) -> Nodes<'a> {
        Box::new(self.nodes())
    }
}

impl<'a> visit::IntoNeighbors for &'a Graph {
    type Neighbors = std::iter::Copied<std::slice::Iter<'a, Node>>;

    fn neighbors(self, n: Node) -> Self::Neighbors {
        self.inputs(n).iter().copied()
    }
}

impl<'a> visit::IntoNeighborsDirected for &'a Graph {
    type NeighborsDirected = Nodes<'a>;

    fn neighbors_directed(self, n: Node, direction: petgraph::Direction) -> Nodes<'a> {
        match direction {
            petgraph::Outgoing => Box::new(self.inputs(n).iter().copied()),
            petgraph::Incoming => Box::new(self.users(n)),
        }
    }
}

impl visit::Visitable for Graph {
    type Map = NodeSet;

    fn visit_map(&self) -> NodeSet {
        NodeSet::new(self)
    }

    fn reset_map(&self, map: &mut NodeSet) {
        *map = NodeSet::new(self);
    }
}

impl visit::VisitMap<Node> for NodeSet {
    fn visit(&mut self, n: Node) -> bool {
        self.insert(n)
    }

    fn is_visited(&self, n: &Node) -> bool {
        self.contains(*n)
    }

    fn unvisit(&mut self, n: Node) -> bool {
        let was_visited = self.contains(n);
        self.remove(n);
        was_visited
    }
}
