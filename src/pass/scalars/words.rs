//! Pointers that are copied as integers, as a lowered `memcpy` of one word does. Promoted in that form, a pointer would
//! pass through an integer, and nothing could tell any more what it points into.

use super::slots::{Touch, clusters};
use crate::ir::{Access, Edit, Graph, Make, Mode, Node, ops, proj};

/// A Load of an integer that only one Store uses, and the mode in which they had better move it.
pub struct WordCopy {
    pub load: Node,
    pub store: Node,
    mode: Mode,
}

impl WordCopy {
    /// Those among the Loads and Stores of a slot that move bytes which others access as a pointer.
    pub fn all(g: &Graph, loads_and_stores: &[Touch]) -> Vec<WordCopy> {
        let mut copies = Vec::new();
        for cluster in clusters(loads_and_stores).filter(|cluster| !cluster.is_uniform()) {
            let Some(mode) = cluster.mode(g.context()).filter(|mode| mode.is_pointer()) else { continue };
            let words = cluster.touches.iter().filter(|touch| touch.mode == Some(mode.as_int()));
            copies.extend(words.filter_map(|touch| WordCopy::of(g, touch.node, mode)));
        }
        copies
    }

    fn of(g: &Graph, access: Node, mode: Mode) -> Option<WordCopy> {
        let word = match g.parts(access) {
            Some(ops::Store { value, .. }) => value,
            None => g.proj(access, proj::RESULT)?,
        };
        let load = g.producer(word);
        let store = g.only_user(word)?;
        let read: ops::Load = g.parts(load)?;
        let written: ops::Store = g.parts(store)?;
        let is_plain = !read.access.volatile && !written.access.volatile;
        // Another Proj may read the same result.
        (is_plain && g.users(load).count() == 2).then_some(WordCopy { load, store, mode })
    }

    pub fn retype(&self, g: &mut Edit<'_>) {
        let ops::Load { memory, pointer, access } = g.unpack(self.load);
        let (after, value) = g.at(self.load).load_from(memory, pointer, Access { mode: self.mode, ..access });
        g.set_input(self.load, ops::Load::MEMORY, after);

        let ops::Store { memory, pointer, value: word, access } = g.unpack(self.store);
        let after = g.at(self.store).store_to(memory, pointer, value, Access { mode: self.mode, ..access });
        g.set_input(self.store, ops::Store::MEMORY, after);
        g.bypass(self.store);
        g.drop_node(word);
        g.bypass(self.load);
    }
}
