//! Renumbering the nodes of a graph without gaps.

use super::select::OpSet;
use super::storage::{NO_USE, NodeData, Siblings};
use super::{Graph, Node, NodeMap, ValueNumbers};

impl Graph {
    /// Renumbers the live nodes in their order, under a new tag, and gives the new handle for each old one.
    pub(in crate::ir) fn compact(&mut self) -> NodeMap<Option<Node>> {
        let live = self.nodes_where(|_, _| true);
        let mut to = Graph {
            cx: self.cx.clone(),
            tag: self.tag.next(),
            nodes: Vec::new(),
            siblings: Vec::new(),
            inputs: Vec::new(),
            uses: Vec::new(),
            ops_made: OpSet::default(),
            blocks_made: Vec::new(),
            promised: Vec::new(),
            frame: std::mem::take(&mut self.frame),
            leaves: ValueNumbers::with_capacity(self.live / 8),
            repeats_leaves: false,
            cache: self.cache.clone(),
            changes: self.changes.compacted(&live),
            ..*self
        };
        // Later passes add a few nodes.
        to.reserve(self.live + self.live / 16);

        let mut new_handles = NodeMap::new(self);
        for &n in &live {
            new_handles[n] = Some(to.handle(to.nodes.len()));
            to.ops_made.insert(self.op(n));
            to.nodes.push(NodeData { first_use: NO_USE, ..*self.data(n) });
        }

        let renumbered = |n: Node| new_handles[n].unwrap_or(Node::NONE);
        to.blocks_made = self.blocks_made.iter().filter_map(|&block| new_handles[block]).collect();
        if !self.promised.is_empty() {
            to.promised.reserve_exact(to.nodes.capacity());
            to.promised.extend(live.iter().map(|&n| self.promise_word(n)));
        }
        for n in live {
            let copy = renumbered(n);
            let Siblings { previous, next } = self.siblings[n.index()];
            to.siblings.push(Siblings { previous: renumbered(previous), next: renumbered(next) });
            let first_input = to.inputs.len() as u32;
            let data = to.data_mut(copy);
            data.block = renumbered(data.block);
            data.first_input = first_input;
            for &input in self.inputs(n) {
                to.push_use(copy, renumbered(input));
            }
            if self.inputs(n).is_empty() && self.is_leaf(n) {
                to.remember_leaf(copy);
            }
        }
        to.cache.note_edit(true);
        to.cache.note_sweep();
        *self = to;
        new_handles
    }
}
