//! What the searches up and down the memory chain both know.

use crate::analysis::{Aliasing, Dominators, Pointer};
use crate::ir::{Graph, Node};

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    /// It gives up at a memory Phi.
    UpToJoins,
    AcrossJoins,
}

pub struct Facts<'d> {
    /// It stays true: a forwarded value is the address of a slot only if that was stored, and so has escaped.
    pub aliasing: Aliasing,
    pub reach: Reach,
    /// The most edges of a join at which a Load is moved.
    pub most_edges: usize,
    dom: &'d Dominators,
}

impl<'d> Facts<'d> {
    pub fn new(g: &Graph, dom: &'d Dominators, reach: Reach, most_edges: usize) -> Facts<'d> {
        Facts { aliasing: Aliasing::of(g), reach, most_edges, dom }
    }

    /// Does this pointer have one value on all edges into `block` and in it? Only then may a search carry it across
    /// the block's memory Phi: in a loop, one node stands for another address in each round.
    pub fn is_fixed_at(&self, g: &Graph, pointer: &Pointer, block: Node) -> bool {
        pointer.is_exact || self.comes_before(g, pointer.root, block)
    }

    /// Is the value computed before `block` begins, on every path?
    pub fn comes_before(&self, g: &Graph, value: Node, block: Node) -> bool {
        self.dom.strictly_dominates(g.block(value), block)
    }

    /// Does this edge into `block` close a loop?
    pub fn is_back_edge(&self, g: &Graph, block: Node, edge: usize) -> bool {
        g.predecessor(block, edge).is_some_and(|source| self.dom.dominates(block, source))
    }
}
