//! Renumbering the nodes of a graph without gaps.

use super::storage::{NO_USE, NodeData, Use};
use super::{Graph, Node, NodeMap};

impl Graph {
    /// Renumbers the live nodes in their order, under a new tag, and gives the new handle for each old one.
    pub(in crate::ir) fn compact(&mut self) -> NodeMap<Option<Node>> {
        let live = self.live_nodes();
        let tag = self.tag.next();
        let mut new_handles = NodeMap::new(self);
        for (index, &n) in live.iter().enumerate() {
            new_handles[n] = Some(tag.handle(index));
        }
        let by_index = new_handles.by_index();
        let renumbered = |n: Node| by_index.get(n.index()).copied().flatten().unwrap_or(Node::NONE);

        // Later passes add a few nodes.
        let with_room = |count: usize| count + count / 16;
        let mut nodes = Vec::with_capacity(with_room(live.len()));
        let mut operands = 0;
        nodes.extend(live.iter().map(|&n| {
            let data = self.nodes[n.index()];
            let first_input = operands;
            operands += data.arity;
            let [block, previous, next] = [data.block, data.previous, data.next].map(renumbered);
            NodeData { block, first_input, first_use: NO_USE, previous, next, ..data }
        }));
        let operands = operands as usize;
        let old_nodes = std::mem::replace(&mut self.nodes, nodes);
        let old_inputs = std::mem::replace(&mut self.inputs, Vec::with_capacity(with_room(operands)));
        self.inputs.resize(operands, Node::NONE);
        self.uses = Vec::with_capacity(with_room(operands));
        self.uses.resize(operands, Use { user: Node::NONE, previous: NO_USE, next: NO_USE });

        let mut links = self.links();
        let mut at = 0;
        for (index, &n) in live.iter().enumerate() {
            for &input in &old_inputs[old_nodes[n.index()].inputs()] {
                links.link(tag.handle(index), at, renumbered(input));
                at += 1;
            }
        }

        self.positions = live.iter().map_while(|n| self.positions.get(n.index()).copied()).collect();
        self.runs = self.runs.compacted(&live);
        self.tag = tag;
        self.renumber_leaves(&new_handles);
        self.cache.note_edit(true);
        self.cache.drop_expired();
        new_handles
    }
}
