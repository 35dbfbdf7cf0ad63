//! Picking out the nodes of some ops.

use std::ops::Range;

use super::storage::{NO_USE, NodeData};
use super::{Graph, Node};
use crate::ir::{Mode, Op, OpFlags};

impl Graph {
    /// The nodes whose op has one of these flags, by index.
    pub fn nodes_of_class(&self, class: OpFlags) -> Vec<Node> {
        match self.runs.ops_made.of_class(class) {
            Some(ops) => self.nodes_among(ops),
            None => self.nodes_where(|op, _| self.context().op_info(op).flags.intersects(class)),
        }
    }

    /// The nodes of a few ops, by index. This is several times as fast as [`nodes_where`](Self::nodes_where).
    pub fn nodes_of_any(&self, ops: &[Op]) -> Vec<Node> {
        match self.runs.ops_made.among(ops) {
            Some(ops) => self.nodes_among(ops),
            None => self.nodes_where(|op, _| ops.contains(&op)),
        }
    }

    /// The live nodes whose op and mode are wanted, by index.
    pub fn nodes_where(&self, wanted: impl Fn(Op, Mode) -> bool) -> Vec<Node> {
        let mut found = Found::with_room_for(self);
        for (index, data) in self.nodes.iter().enumerate() {
            found.add_if(self.handle(index), (data.op != Op::Deleted) & wanted(data.op, data.mode));
        }
        found.into_list()
    }

    /// The nodes of these indices that are Blocks or have no users.
    pub(in crate::ir) fn blocks_and_unused_among(&self, indices: Range<usize>) -> impl Iterator<Item = Node> + '_ {
        let is_wanted = |data: &NodeData| data.op == Op::Block || data.first_use == NO_USE && data.op != Op::Deleted;
        let numbered = self.nodes[indices.clone()].iter().zip(indices);
        numbered.filter(move |(data, _)| is_wanted(data)).map(|(_, index)| self.handle(index))
    }

    /// The members of these blocks whose op has one of these flags, block by block.
    pub fn members_of_class(&self, blocks: &[Node], class: OpFlags) -> Vec<Node> {
        match self.runs.ops_made.of_class(class) {
            Some(ops) if ops.is_empty() => Vec::new(),
            Some(ops) => self.members_where(blocks, |op| ops.contains(op)),
            None => self.members_where(blocks, |op| self.context().op_info(op).flags.intersects(class)),
        }
    }

    /// The members of these blocks whose op is wanted, block by block.
    pub fn members_where(&self, blocks: &[Node], wanted: impl Fn(Op) -> bool) -> Vec<Node> {
        let nodes = &self.nodes[..];
        let mut found = Found::with_room_for(self);
        for &block in blocks {
            let head = self.data(block);
            let mut n = if head.op == Op::Block { head.next } else { block };
            while n != block {
                let data = &nodes[n.index()];
                found.add_if(n, wanted(data.op));
                n = data.next;
            }
        }
        found.into_list()
    }
}

/// A list that grows without a branch. Whether one node is wanted is hard for a processor to guess.
struct Found {
    places: Vec<Node>,
    length: usize,
}

impl Found {
    #[inline(always)]
    fn with_room_for(g: &Graph) -> Found {
        Found { places: vec![Node::NONE; g.node_count() + 1], length: 0 }
    }

    /// The node is always written, and stays only if it is wanted.
    #[inline(always)]
    fn add_if(&mut self, n: Node, is_wanted: bool) {
        match self.places.get_mut(self.length) {
            Some(place) => *place = n,
            None => self.places = longer(std::mem::take(&mut self.places), n),
        }
        self.length += usize::from(is_wanted);
    }

    #[inline(always)]
    fn into_list(mut self) -> Vec<Node> {
        self.places.truncate(self.length);
        self.places
    }
}

/// Only a block that is named twice needs this.
#[cold]
fn longer(mut places: Vec<Node>, n: Node) -> Vec<Node> {
    places.push(n);
    places
}
