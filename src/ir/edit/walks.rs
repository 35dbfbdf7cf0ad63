//! The walkers of [`Graph`], reported to the observer.

use std::hash::Hash;

use super::Edit;
#[cfg(doc)]
use crate::ir::Graph;
use crate::ir::{Mode, Node, Op, OpFlags, Order, Walk};

impl Edit<'_> {
    /// Reports a walk that the pass makes by means of its own.
    pub fn note_walk(&mut self, walk: Walk) {
        self.tell(|hooks, g, cause| hooks.walked(g, walk, cause));
    }

    /// Marks this moment for [`Graph::changed_since`]. The key is the pass's name, with whatever decides what it does.
    pub fn bookmark(&mut self, key: impl Hash) {
        self.graph.runs.bookmark(key);
    }

    /// Forgets all bookmarks, as a pipeline does before its first pass.
    pub fn forget_bookmarks(&mut self) {
        self.graph.runs.forget_bookmarks();
    }

    /// See [`Graph::depth_first`].
    pub fn walk(&mut self, order: Order) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.depth_first(order)
    }

    /// See [`Graph::nodes_of`].
    pub fn walk_op(&mut self, op: Op) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_of(op)
    }

    /// See [`Graph::nodes_of_any`].
    pub fn walk_ops(&mut self, ops: &[Op]) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_of_any(ops)
    }

    /// See [`Graph::nodes_of_class`].
    pub fn walk_class(&mut self, class: OpFlags) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_of_class(class)
    }

    /// See [`Graph::members_of_class`].
    pub fn walk_class_in(&mut self, blocks: &[Node], class: OpFlags) -> Vec<Node> {
        self.note_walk(Walk::BlockWise);
        self.members_of_class(blocks, class)
    }

    /// See [`Graph::nodes_where`].
    pub fn walk_where(&mut self, wanted: impl Fn(Op, Mode) -> bool) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_where(wanted)
    }

    /// See [`Graph::members_where`].
    pub fn walk_members(&mut self, blocks: &[Node], wanted: impl Fn(Op) -> bool) -> Vec<Node> {
        self.note_walk(Walk::BlockWise);
        self.members_where(blocks, wanted)
    }

    /// See [`Graph::along_users`].
    pub fn walk_users(&mut self, order: Order) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.along_users(order)
    }

    /// See [`Graph::blocks`].
    pub fn walk_blocks(&mut self, order: Order) -> Vec<Node> {
        self.note_walk(Walk::Blocks);
        self.blocks(order)
    }

    /// See [`Graph::block_wise`].
    pub fn walk_block_wise(&mut self) -> Vec<Node> {
        self.note_walk(Walk::BlockWise);
        self.block_wise()
    }
}
