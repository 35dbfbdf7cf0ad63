//! Regions: sets of blocks, and the edges that cross their borders.

use super::cfg::{Cfg, Successor};
use super::loops::{Loop, Loops};
use crate::ir::{Graph, Node, Set};

/// Some blocks of a graph: a [`Loop`], one block, or a list of blocks.
pub trait Region {
    /// The blocks, each once.
    fn blocks_in(&self, g: &Graph) -> Vec<Node>;

    /// The edges that lead into the blocks from others.
    fn entries_in(&self, g: &Graph) -> Vec<Successor> {
        entries(g, &self.blocks_in(g))
    }
}

impl<R: Region + ?Sized> Region for &R {
    fn blocks_in(&self, g: &Graph) -> Vec<Node> {
        R::blocks_in(self, g)
    }

    fn entries_in(&self, g: &Graph) -> Vec<Successor> {
        R::entries_in(self, g)
    }
}

impl Region for Loop {
    fn blocks_in(&self, g: &Graph) -> Vec<Node> {
        g.analysis::<Loops>().blocks(*self).to_vec()
    }
}

impl Region for Node {
    fn blocks_in(&self, _: &Graph) -> Vec<Node> {
        vec![*self]
    }
}

impl Region for [Node] {
    fn blocks_in(&self, _: &Graph) -> Vec<Node> {
        let mut seen = Set::default();
        self.iter().copied().filter(|&block| seen.insert(block)).collect()
    }
}

impl<const N: usize> Region for [Node; N] {
    fn blocks_in(&self, g: &Graph) -> Vec<Node> {
        self.as_slice().blocks_in(g)
    }
}

impl Region for Vec<Node> {
    fn blocks_in(&self, g: &Graph) -> Vec<Node> {
        self.as_slice().blocks_in(g)
    }
}

/// The edges that can be taken from other blocks into these.
pub(super) fn entries(g: &Graph, blocks: &[Node]) -> Vec<Successor> {
    let cfg = g.analysis::<Cfg>();
    let inside: Set<Node> = blocks.iter().copied().collect();
    let mut entries = Vec::new();
    for &block in blocks {
        for (index, &edge) in g.inputs(block).iter().enumerate() {
            let Some(source) = g.predecessor(block, index) else { continue };
            if cfg.is_reachable(source) && !inside.contains(&source) {
                entries.push(Successor { block, index: index as u32, edge });
            }
        }
    }
    entries
}

/// The edges that can be taken from these blocks to others.
pub(super) fn exits(g: &Graph, blocks: &[Node]) -> Vec<Successor> {
    let cfg = g.analysis::<Cfg>();
    let inside: Set<Node> = blocks.iter().copied().collect();
    let successors = blocks.iter().flat_map(|&block| cfg.successors(block));
    successors.filter(|successor| !inside.contains(&successor.block)).copied().collect()
}
