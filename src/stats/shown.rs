//! How the frames of a chronicle have shown each node so far. The next frame holds only what differs.

use std::ops::Range;

use super::chronicle::LifeId;
use crate::analysis::Mark;
use crate::ir::Map;

#[derive(Clone, Debug, Default)]
struct Look {
    /// `None` until a frame has shown the node.
    block: Option<LifeId>,
    /// Its part of [`Shown::operands`].
    operands: Range<u32>,
    mark: Option<Mark>,
}

/// `reshape`, `relabel` and `mark` each note something about a node, and say whether that is news.
#[derive(Clone, Debug, Default)]
pub(super) struct Shown {
    /// By life.
    looks: Vec<Look>,
    operands: Vec<LifeId>,
    /// The labels of the nodes that have had more than one.
    labels: Map<LifeId, String>,
}

impl Shown {
    /// Makes room for so many lives.
    pub fn make_room(&mut self, lives: usize) {
        self.looks.resize(lives, Look::default());
    }

    pub fn reshape(&mut self, life: LifeId, block: LifeId, operands: &[LifeId]) -> bool {
        let look = &mut self.looks[life as usize];
        let old = &self.operands[look.operands.start as usize..look.operands.end as usize];
        // Most nodes have one or two operands, for which `==` on slices is a slow call.
        if look.block == Some(block) && old.iter().eq(operands) {
            return false;
        }
        let start = self.operands.len() as u32;
        self.operands.extend(operands);
        look.block = Some(block);
        look.operands = start..self.operands.len() as u32;
        true
    }

    /// `first` is the label with which the node was created.
    pub fn relabel(&mut self, life: LifeId, first: &str, label: &str) -> bool {
        if self.labels.get(&life).map_or(first, String::as_str) == label {
            return false;
        }
        self.labels.insert(life, label.to_owned());
        true
    }

    pub fn mark(&mut self, life: LifeId, mark: Option<Mark>) -> bool {
        std::mem::replace(&mut self.looks[life as usize].mark, mark) != mark
    }
}
