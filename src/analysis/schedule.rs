//! An order in which the nodes of each block can run.

use std::sync::Arc;

use super::cfg::Cfg;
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
        let cfg = g.analysis::<Cfg>();
        let mut nodes = Vec::with_capacity(g.node_count());
        let mut placed = NodeSet::new(g);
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
    pub fn of(&self, block: Node) -> &[Node] {
        let Some(number) = self.cfg.number(block) else { return &[] };
        let start = self.starts[number as usize] as usize;
        let end = self.starts[number as usize + 1] as usize;
        &self.nodes[start..end]
    }
}
