//! The blocks near a change. Elsewhere an earlier run has left nothing to do.

use crate::analysis::Cfg;
use crate::ir::{Graph, Node, NodeSet, Op};

/// The blocks that a round looks at.
pub struct Focus {
    /// `None` stands for all of them.
    blocks: Option<NodeSet>,
    /// Those that are newer than the round's [`Cfg`].
    new_blocks: Vec<Node>,
}

impl Focus {
    /// The blocks near the nodes that have `changed`, or all if that is not known.
    pub fn new(g: &Graph, cfg: &Cfg, changed: Option<Vec<Node>>) -> Focus {
        // After so many changes, few blocks would be left out.
        let Some(mut changed) = changed.filter(|changed| changed.len() < g.node_count() / 3) else {
            return Focus { blocks: None, new_blocks: Vec::new() };
        };
        // A block that has lost its last node shows no change.
        changed
            .extend(cfg.blocks().iter().filter_map(|&block| g.members(block).next()).filter(|&n| g.op(n) == Op::Jmp));
        let mut focus = Focus { blocks: Some(NodeSet::new(g)), new_blocks: Vec::new() };
        focus.add(g, cfg, &changed);
        focus
    }

    /// Adds the blocks of some nodes, and the two before each. That reaches the branch whose ways meet there.
    pub fn add(&mut self, g: &Graph, cfg: &Cfg, changed: &[Node]) {
        self.new_blocks.extend(changed.iter().filter(|&&n| g.op(n) == Op::Block && !cfg.is_reachable(n)));
        self.new_blocks.sort_unstable();
        self.new_blocks.dedup();
        let Some(blocks) = self.blocks.as_mut().filter(|_| !changed.is_empty()) else { return };
        let mut done = NodeSet::new(g);
        for &n in changed {
            let block = g.block(n);
            if !done.insert(block) {
                continue;
            }
            blocks.insert(block);
            for &edge in g.inputs(block) {
                let source = g.block(edge);
                blocks.insert(source);
                if let &[only] = g.inputs(source) {
                    blocks.insert(g.block(only));
                }
            }
        }
    }

    pub fn contains(&self, block: Node) -> bool {
        self.blocks.as_ref().is_none_or(|blocks| blocks.contains(block))
    }

    /// Those that live, in reverse postorder. Any that `cfg` does not know come last.
    pub fn in_order(&self, g: &Graph, cfg: &Cfg) -> Vec<Node> {
        let known = cfg.blocks().iter().filter(|&&block| self.contains(block));
        let new = self.new_blocks.iter().filter(|&&block| !cfg.is_reachable(block));
        let mut blocks = Vec::with_capacity(cfg.blocks().len() + self.new_blocks.len());
        blocks.extend(known.copied());
        blocks.extend(new.copied());
        blocks.retain(|&block| g.is_live(block));
        blocks
    }
}
