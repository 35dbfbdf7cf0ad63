//! The result of the sparse solver.

use super::domain::Domain;
use super::plan::{Cell, Plan};
use crate::ir::{Graph, Node, NodeSet, Value};

/// What [`solve`](super::Solve::solve) has found out about a function. It is a snapshot.
///
/// A fact holds for a node in the block where it lies, since it may rest on the branches that lead there. It stays true
/// while nodes are replaced by others of the same value, and no longer once nodes are moved or merged across blocks.
#[derive(Debug)]
pub struct Facts<D> {
    pub(super) plan: Plan,
    /// `None` for what is never computed.
    pub(super) cells: Vec<Option<D>>,
    /// The blocks that can run, and the control edges that can be taken.
    pub(super) live: NodeSet,
}

impl<D: Domain> Facts<D> {
    /// The facts from which an optimistic search starts: nothing runs.
    pub(super) fn none(g: &Graph) -> Facts<D> {
        let plan = Plan::of(g);
        Facts { cells: vec![None; plan.subjects.len()], plan, live: NodeSet::new(g) }
    }

    fn in_cell(&self, cell: Option<Cell>) -> Option<D> {
        self.cells[cell?].clone()
    }

    /// The fact about a node. There is none if it is no scalar, is never computed, or is newer than these facts.
    pub fn of(&self, n: Node) -> Option<D> {
        self.in_cell(self.plan.cell(n))
    }

    /// The fact about a node as it is seen in `block`, which it dominates: refined by the branches that lead there.
    pub fn at(&self, n: Node, block: Node) -> Option<D> {
        if self.can_run(block) { self.in_cell(self.plan.cell_in(n, block)) } else { self.of(n) }
    }

    /// The one value that a node can have.
    pub fn constant(&self, n: Node) -> Option<Value> {
        self.of(n)?.constant()
    }

    /// May this block run, or this control edge be taken? It must not be newer than these facts.
    pub fn can_run(&self, block_or_edge: Node) -> bool {
        self.live.contains(block_or_edge)
    }
}
