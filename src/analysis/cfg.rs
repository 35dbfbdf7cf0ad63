//! The control-flow graph: the blocks that can run, numbered in reverse postorder.

use petgraph::visit;

use super::lists::{Lists, Search};
use crate::ir::{Analysis, Depends, Graph, Node, NodeMap, NodeSet, Op};

/// An edge out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Successor {
    /// The block that it enters.
    pub block: Node,
    /// Its place among that block's predecessors, and so among the operands of the Phis there.
    pub index: u32,
    /// The control node: a Jmp, a Proj of a Cond, and so on.
    pub edge: Node,
}

/// The blocks that the start block reaches, and the edges between them. `&Cfg` has petgraph's traits.
#[derive(Debug)]
pub struct Cfg {
    blocks: Vec<Node>,
    numbers: NodeMap<u32>,
    successors: Lists<Successor>,
    /// By number, for the algorithms of this module's neighbours.
    pub(super) predecessors: Lists<u32>,
    /// The search that gave the numbers, in terms of them.
    pub(super) search: Search,
    unreachable: Vec<Node>,
}

const UNREACHABLE: u32 = u32::MAX;

impl Analysis for Cfg {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> Cfg {
        let mut all = g.nodes_of(Op::Block);
        let mut numbers = NodeMap::filled(g, UNREACHABLE);
        all.iter().zip(0..).for_each(|(&block, place)| numbers[block] = place);
        // Each edge with the places of its source and target in `all`.
        let mut edges = Vec::with_capacity(all.len() * 2);
        for (&block, target) in all.iter().zip(0u32..) {
            for (&edge, index) in g.inputs(block).iter().zip(0..).filter(|&(&edge, _)| g.op(edge) != Op::Bad) {
                edges.push((numbers[g.block(edge)], target, Successor { block, index, edge }));
            }
        }
        // Trying the newest successor first puts the oldest first in reverse postorder.
        let targets = Lists::group(all.len(), edges.iter().rev().map(|edge| (edge.0, edge.1)));
        let mut search = Search::from(0, all.len(), |place, k| targets[place].get(k).copied());
        let left = &search.left;
        let mut number_at = vec![UNREACHABLE; all.len()];
        left.iter().rev().zip(0..).for_each(|(&place, number)| number_at[place as usize] = number);
        let blocks: Vec<Node> = left.iter().rev().map(|&place| all[place as usize]).collect();
        all.iter().zip(&number_at).for_each(|(&block, &number)| numbers[block] = number);
        all.retain(|&block| numbers[block] == UNREACHABLE && block != g.end_block());
        let vertices = search.entered.iter_mut().map(|entered| &mut entered.0).chain(&mut search.left);
        vertices.for_each(|place| *place = number_at[*place as usize]);
        edges.retain_mut(|edge| {
            (edge.0, edge.1) = (number_at[edge.0 as usize], number_at[edge.1 as usize]);
            edge.0 != UNREACHABLE
        });
        Cfg {
            successors: Lists::group(blocks.len(), edges.iter().map(|edge| (edge.0, edge.2))),
            predecessors: Lists::group(blocks.len(), edges.iter().map(|edge| (edge.1, edge.0))),
            blocks,
            numbers,
            search,
            unreachable: all,
        }
    }
}

impl Cfg {
    /// The blocks in reverse postorder: the start block first, and each before its successors except around a loop.
    #[inline]
    pub fn blocks(&self) -> &[Node] {
        &self.blocks
    }

    /// The blocks, other than the end block, that the start block does not reach.
    pub fn unreachable(&self) -> &[Node] {
        &self.unreachable
    }

    /// The place of a block in [`blocks`](Self::blocks); `None` if it cannot run.
    #[inline]
    pub fn number(&self, block: Node) -> Option<u32> {
        Some(self.numbers[block]).filter(|&number| number != UNREACHABLE)
    }

    /// Does the start block reach this block?
    #[inline]
    pub fn is_reachable(&self, block: Node) -> bool {
        self.number(block).is_some()
    }

    /// The edges out of a block.
    #[inline]
    pub fn successors(&self, block: Node) -> &[Successor] {
        self.number(block).map_or(&[], |number| &self.successors[number])
    }

    /// The source of each edge into a block that can be taken.
    pub fn predecessors(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        let numbers = self.number(block).map_or(&[][..], |number| &self.predecessors[number]);
        numbers.iter().map(|&number| self.blocks[number as usize])
    }

    /// Does an edge come back to this block from no earlier one? Every cycle has such a block.
    pub fn is_loop_entry(&self, block: Node) -> bool {
        self.number(block).is_some_and(|number| self.predecessors[number].iter().any(|&source| source >= number))
    }
}

type Blocks<'a> = Box<dyn Iterator<Item = Node> + 'a>;

impl visit::GraphBase for Cfg {
    type NodeId = Node;
    type EdgeId = Node;
}

impl visit::NodeIndexable for Cfg {
    fn node_bound(&self) -> usize {
        self.blocks.len()
    }

    fn to_index(&self, block: Node) -> usize {
        self.numbers[block] as usize
    }

    fn from_index(&self, number: usize) -> Node {
        self.blocks[number]
    }
}

impl<'a> visit::IntoNodeIdentifiers for &'a Cfg {
    type NodeIdentifiers = Blocks<'a>;

    fn node_identifiers(self) -> Blocks<'a> {
        Box::new(self.blocks.iter().copied())
    }
}

impl<'a> visit::IntoNeighbors for &'a Cfg {
    type Neighbors = Blocks<'a>;

    fn neighbors(self, block: Node) -> Blocks<'a> {
        Box::new(self.successors(block).iter().map(|successor| successor.block))
    }
}

impl<'a> visit::IntoNeighborsDirected for &'a Cfg {
    type NeighborsDirected = Blocks<'a>;

    fn neighbors_directed(self, block: Node, direction: petgraph::Direction) -> Blocks<'a> {
        match direction {
            petgraph::Outgoing => visit::IntoNeighbors::neighbors(self, block),
            petgraph::Incoming => Box::new(self.predecessors(block)),
        }
    }
}

impl visit::Visitable for Cfg {
    type Map = NodeSet;

    fn visit_map(&self) -> NodeSet {
        NodeSet::default()
    }

    fn reset_map(&self, map: &mut NodeSet) {
        *map = NodeSet::default();
    }
}
