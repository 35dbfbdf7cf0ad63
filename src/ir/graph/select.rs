//! Picking out the nodes of some ops.
//!
//! Passes do this all the time, and whether one node is wanted is hard for a processor to guess. So the public loops
//! have no branch that depends on a single node, which makes them several times as fast as filtering [`Graph::nodes`].

use std::ops::Range;

use super::storage::{NO_USE, NodeData};
use super::{Graph, Node};
use crate::ir::{Mode, Op, OpFlags};

/// A set of ops, in which all registered ops count as one.
#[derive(Clone, Copy, Default)]
pub(in crate::ir) struct OpSet(u64);

const _: () = assert!(Op::BUILT_IN <= OpSet::REGISTERED);

impl OpSet {
    /// The bit of the registered ops.
    const REGISTERED: usize = 63;

    pub fn insert(&mut self, op: Op) {
        self.0 |= 1 << op.index().min(OpSet::REGISTERED);
    }

    fn contains(self, op: Op) -> bool {
        self.0 >> op.index().min(OpSet::REGISTERED) & 1 != 0
    }

    /// The ops of this set that have one of these flags; `None` if it has registered ops, which it cannot tell apart.
    fn of_class(self, class: OpFlags) -> Option<OpSet> {
        let mut found = OpSet::default();
        let mut rest = self.0;
        while rest != 0 {
            let op = Op(rest.trailing_zeros() as u16);
            rest &= rest - 1;
            if op.built_in()?.flags.intersects(class) {
                found.insert(op);
            }
        }
        Some(found)
    }
}

impl Graph {
    /// The nodes of one op, by index. They are collected, so the graph may be edited on the way.
    pub fn nodes_of(&self, op: Op) -> Vec<Node> {
        if op == Op::Block {
            let mut blocks = self.blocks_made.clone();
            blocks.retain(|block| self.nodes[block.index()].op == Op::Block);
            return blocks;
        }
        if self.ops_made.contains(op) { self.select(|other, _| other == op) } else { Vec::new() }
    }

    /// The nodes whose op has one of these flags, by index.
    pub fn nodes_of_class(&self, class: OpFlags) -> Vec<Node> {
        match self.ops_made.of_class(class) {
            Some(OpSet(0)) => Vec::new(),
            Some(wanted) => self.select(|op, _| wanted.contains(op)),
            None => self.nodes_where(|op, _| self.context().op_info(op).flags.intersects(class)),
        }
    }

    /// The live nodes whose op and mode are wanted, by index.
    pub fn nodes_where(&self, wanted: impl Fn(Op, Mode) -> bool) -> Vec<Node> {
        self.select(|op, mode| (op != Op::Deleted) & wanted(op, mode))
    }

    /// The same, where `wanted` is also asked about deleted nodes.
    fn select(&self, wanted: impl Fn(Op, Mode) -> bool) -> Vec<Node> {
        let mut found = Vec::with_capacity(self.node_count() / 6);
        for (number, run) in self.nodes.chunks(64).enumerate() {
            // Bit k says whether node k of this run is wanted.
            let mut bits = 0u64;
            for data in run.iter().rev() {
                bits = bits * 2 + u64::from(wanted(data.op, data.mode));
            }
            found.extend((0..bits.count_ones()).map(|_| {
                let lowest = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                self.handle(number * 64 + lowest)
            }));
        }
        found
    }

    /// The nodes of these indices that are Blocks or have no users.
    pub(in crate::ir) fn blocks_and_unused_among(&self, indices: Range<usize>) -> impl Iterator<Item = Node> + '_ {
        let is_wanted = |data: &NodeData| data.op == Op::Block || data.first_use == NO_USE && data.op != Op::Deleted;
        let numbered = self.nodes[indices.clone()].iter().zip(indices);
        numbered.filter(move |(data, _)| is_wanted(data)).map(|(_, index)| self.handle(index))
    }

    /// The members of these blocks whose op has one of these flags, block by block.
    pub fn members_of_class(&self, blocks: &[Node], class: OpFlags) -> Vec<Node> {
        match self.ops_made.of_class(class) {
            Some(OpSet(0)) => Vec::new(),
            Some(wanted) => self.members_where(blocks, |op| wanted.contains(op)),
            None => self.members_where(blocks, |op| self.context().op_info(op).flags.intersects(class)),
        }
    }

    /// The members of these blocks whose op is wanted, block by block.
    pub fn members_where(&self, blocks: &[Node], wanted: impl Fn(Op) -> bool) -> Vec<Node> {
        let mut found = Vec::with_capacity(self.node_count() / 2);
        for &block in blocks.iter().filter(|&&block| self.op(block) == Op::Block) {
            let mut n = self.siblings[block.index()].next;
            while n != block {
                // Each is appended, and taken back if it is not wanted.
                let length = found.len() + usize::from(wanted(self.nodes[n.index()].op));
                found.push(n);
                found.truncate(length);
                n = self.siblings[n.index()].next;
            }
        }
        found
    }
}
