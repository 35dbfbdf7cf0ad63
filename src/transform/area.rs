//! Sets of blocks, and questions about them that look only at their surroundings.
//!
//! No analysis is asked, so the answers are right in the middle of a change, and cost nothing for the rest of the
//! function. In return, an edge counts even if its source cannot run.

use super::steps::successors;
use crate::analysis::Successor;
use crate::ir::{Graph, Node, Op, Set};

/// Some blocks, in an order.
#[derive(Clone, Debug, Default)]
pub(super) struct Area {
    blocks: Vec<Node>,
    inside: Set<Node>,
}

impl FromIterator<Node> for Area {
    fn from_iter<Blocks: IntoIterator<Item = Node>>(blocks: Blocks) -> Area {
        let blocks: Vec<Node> = blocks.into_iter().collect();
        Area { inside: blocks.iter().copied().collect(), blocks }
    }
}

impl Area {
    pub fn blocks(&self) -> &[Node] {
        &self.blocks
    }

    pub fn contains(&self, block: Node) -> bool {
        self.inside.contains(&block)
    }

    pub fn add(&mut self, block: Node) {
        if self.inside.insert(block) {
            self.blocks.push(block);
        }
    }

    /// Does this edge come from a block that is not in the area?
    pub fn is_from_outside(&self, g: &Graph, edge: Node) -> bool {
        g.op(edge) != Op::Bad && !self.contains(g.block(edge))
    }

    /// The edges from the area to other blocks.
    pub fn exits(&self, g: &Graph) -> Vec<Successor> {
        let mut exits = Vec::new();
        for &block in &self.blocks {
            exits.extend(successors(g, block).into_iter().filter(|successor| !self.contains(successor.block)));
        }
        exits
    }

    /// The blocks to which no path leads from outside of the area.
    pub fn unentered(&self, g: &Graph) -> Area {
        let is_door = |&block: &Node| g.inputs(block).iter().any(|&edge| self.is_from_outside(g, edge));
        let mut pending: Vec<Node> = self.blocks.iter().copied().filter(is_door).collect();
        let mut entered: Set<Node> = pending.iter().copied().collect();
        while let Some(block) = pending.pop() {
            for successor in successors(g, block) {
                if self.contains(successor.block) && entered.insert(successor.block) {
                    pending.push(successor.block);
                }
            }
        }
        self.blocks.iter().copied().filter(|block| !entered.contains(block)).collect()
    }

    /// The members of the blocks. Each but a Phi follows its operands, unless it is circular and so cannot run.
    pub fn members_in_order(&self, g: &Graph) -> Vec<Node> {
        let members: Vec<Node> = self.blocks.iter().flat_map(|&block| g.members(block)).collect();
        let mut listed = Vec::with_capacity(members.len());
        let mut seen = Set::with_capacity_and_hasher(members.len(), Default::default());
        let mut waiting = Vec::new();
        for member in members {
            if seen.insert(member) {
                waiting.push(member);
            }
            while let Some(&n) = waiting.last() {
                let operands = if g.op(n) == Op::Phi { &[] } else { g.inputs(n) };
                match operands.iter().find(|&&operand| self.contains(g.block(operand)) && seen.insert(operand)) {
                    Some(&operand) => waiting.push(operand),
                    None => listed.extend(waiting.pop()),
                }
            }
        }
        listed
    }
}
