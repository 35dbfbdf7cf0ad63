//! What a run has executed.

use slotmap::SecondaryMap;

use crate::ir::{Entity, Node};

/// How often each block was entered.
///
/// A block counts when control enters it, even if `exit`, `longjmp` or an exception leaves it midway. The second return
/// of `setjmp` enters no block, and the end block never counts.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    functions: SecondaryMap<Entity, Vec<(Node, u64)>>,
}

impl Profile {
    /// Sets how often the blocks of a function were entered. Blocks that never ran are left out.
    pub fn set_blocks(&mut self, function: Entity, blocks: impl IntoIterator<Item = (Node, u64)>) {
        let ran = blocks.into_iter().filter(|&(_, entered)| entered > 0);
        self.functions.insert(function, ran.collect());
    }

    /// The blocks of a function that ran, each with how often it was entered.
    pub fn blocks(&self, function: Entity) -> &[(Node, u64)] {
        self.functions.get(function).map_or(&[], Vec::as_slice)
    }
}
