//! An order in which the nodes of each block can run.

use std::sync::Arc;

use super::{Analyses, Cfg};
use crate::ir::{Analysis, Depends, Graph, Node, NodeSet};

/// The members of each block that can run, as [`Graph::order_block`] orders them.
#[derive(Debug)]
pub struct Schedule {
    cfg: Arc<Cfg>,
    nodes: Vec<Node>,
    /// By block number, where its nodes begin; and last, where they all end.
    starts: Vec<u32>,
}

impl Analysis for Schedule {
    const DEPENDS: Depends = Depends::Everything;

    fn compute(g: &Graph) -> Schedule {
        let cfg = g.cfg();
        let (mut nodes, mut placed) = (Vec::with_capacity(g.node_count()), NodeSet::new(g));
        let mut starts = Vec::with_capacity(cfg.blocks().len() + 1);
        starts.push(0);
        for &block in cfg.blocks() {
            g.order_block(block, &mut placed, &mut nodes);
            starts.push(nodes.len() as u32);
        }
        Schedule { cfg, nodes, starts }
    }
}

impl Schedule {
    /// The members of all blocks, these in reverse postorder. Each node but a Phi or End follows its operands.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The members of one block.
    #[inline]
    pub fn of(&self, block: Node) -> &[Node] {
        let range = |number: u32| self.starts[number as usize] as usize..self.starts[number as usize + 1] as usize;
        self.cfg.number(block).map_or(&[], |number| &self.nodes[range(number)])
    }
}
