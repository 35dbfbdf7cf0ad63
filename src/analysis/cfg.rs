//! The control-flow graph: the blocks that can run, numbered in reverse postorder.

use petgraph::visit;

use super::lists::Lists;
use super::search::Search;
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
    end_block: Node,
    numbers: NodeMap<u32>,
    /// By number, which of the lists of `successors` is the block's.
    places: Vec<u32>,
    successors: Lists<Successor>,
    /// By number, for the algorithms of this module's neighbours.
    pub(super) predecessors: Lists<u32>,
    /// The search that gave the numbers, in terms of them.
    pub(super) search: Search,
    unreachable: Vec<Node>,
}

const UNREACHABLE: u32 = u32::MAX;

/// The edges between all blocks, which go by their places in a list.
struct Edges {
    sources: Lists<u32>,
    successors: Lists<Successor>,
}

impl Edges {
    fn between(g: &Graph, blocks: &[Node], places: &NodeMap<u32>) -> Edges {
        let mut sources = Lists::with_capacity(blocks.len(), blocks.len() * 2);
        let mut unsorted = Vec::with_capacity(blocks.len() * 2);
        for &block in blocks {
            for (&edge, index) in g.inputs(block).iter().zip(0..) {
                if g.op(edge) != Op::Bad {
                    sources.push_item(places[g.block(edge)]);
                    unsorted.push(Successor { block, index, edge });
                }
            }
            sources.end_list();
        }
        let successors = Lists::group(blocks.len(), sources.items().iter().copied().zip(unsorted.iter().copied()));
        Edges { sources, successors }
    }
}

impl Analysis for Cfg {
    const DEPENDS: Depends = Depends::ControlFlow;

    fn compute(g: &Graph) -> Cfg {
        // Until the search is done, a block's number is its place in `all`. The start block is the first there.
        let all = g.nodes_of(Op::Block);
        let mut numbers = NodeMap::filled(g, UNREACHABLE);
        for (&block, place) in all.iter().zip(0..) {
            numbers[block] = place;
        }
        let Edges { sources, successors } = Edges::between(g, &all, &numbers);
        // Trying the newest successor first puts the oldest first in reverse postorder.
        let targets = |place: u32| successors[place].iter().rev().map(|successor| numbers[successor.block]);
        let mut search = Search::from(0, all.len(), targets);

        let places: Vec<u32> = search.left.iter().rev().copied().collect();
        let mut number_at = vec![UNREACHABLE; all.len()];
        for (&place, number) in places.iter().zip(0..) {
            number_at[place as usize] = number;
        }
        let mut unreachable = Vec::new();
        for (&block, &number) in all.iter().zip(&number_at) {
            numbers[block] = number;
            if number == UNREACHABLE && block != g.end_block() {
                unreachable.push(block);
            }
        }
        search.renumber(&number_at);

        let mut predecessors = Lists::with_capacity(places.len(), sources.items().len());
        for &place in &places {
            for &source in &sources[place] {
                if number_at[source as usize] != UNREACHABLE {
                    predecessors.push_item(number_at[source as usize]);
                }
            }
            predecessors.end_list();
        }
        let blocks = places.iter().map(|&place| all[place as usize]).collect();
        Cfg { blocks, end_block: g.end_block(), numbers, places, successors, predecessors, search, unreachable }
    }
}

impl Cfg {
    /// The blocks in reverse postorder: the start block first, and each before its successors except around a loop.
    pub fn blocks(&self) -> &[Node] {
        &self.blocks
    }

    /// The [`blocks`](Self::blocks) that can hold code, which are all but the end block.
    pub fn body(&self) -> impl DoubleEndedIterator<Item = Node> + '_ {
        self.blocks.iter().copied().filter(|&block| block != self.end_block)
    }

    /// The blocks, other than the end block, that the start block does not reach.
    pub fn unreachable(&self) -> &[Node] {
        &self.unreachable
    }

    /// The place of a block in [`blocks`](Self::blocks); `None` if it cannot run.
    #[inline]
    pub fn number(&self, block: Node) -> Option<u32> {
        let number = self.numbers[block];
        (number != UNREACHABLE).then_some(number)
    }

    /// The same, with a number beyond all others in place of `None`.
    #[inline(always)]
    pub(super) fn number_or_more(&self, block: Node) -> usize {
        self.numbers[block] as usize
    }

    /// Does the start block reach this block?
    #[inline]
    pub fn is_reachable(&self, block: Node) -> bool {
        self.number(block).is_some()
    }

    /// The edges out of a block.
    #[inline]
    pub fn successors(&self, block: Node) -> &[Successor] {
        match self.number(block) {
            Some(number) => &self.successors[self.places[number as usize]],
            None => &[],
        }
    }

    /// The source of each edge into a block that can be taken.
    #[inline]
    pub fn predecessors(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        let numbers = match self.number(block) {
            Some(number) => &self.predecessors[number],
            None => &[],
        };
        numbers.iter().map(|&number| self.blocks[number as usize])
    }

    /// Does an edge come back to this block from no earlier one? Every cycle has such a block.
    pub fn is_loop_entry(&self, block: Node) -> bool {
        let Some(number) = self.number(block) else { return false };
        self.predecessors[number].iter().any(|&source| source >= number)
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
