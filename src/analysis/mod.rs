//! Facts about graphs and programs. Bring [`Analyses`] into scope and ask the graph: it computes each on demand, and
//! keeps it until an edit makes it stale.

mod alias;
mod calls;
mod cfg;
pub mod dataflow;
mod dominators;
mod lists;
mod loops;
mod marks;
mod schedule;
mod search;
mod verify;

use std::sync::Arc;

pub use alias::*;
pub use calls::{CallGraph, CallProfile};
pub use cfg::{Cfg, Successor};
pub use dominators::{DominatorTree, Dominators, PostDominators};
pub use lists::Lists;
pub use loops::{Loop, Loops};
pub use marks::{AddressMarks, Mark};
pub use schedule::Schedule;
pub(crate) use search::Search;
pub use verify::{verify, verify_program, verify_structure};

use crate::ir::Graph;

/// The built-in analyses of a [`Graph`]. Each result is a shared snapshot.
pub trait Analyses {
    /// The blocks that can run, with their edges.
    fn cfg(&self) -> Arc<Cfg>;
    /// Which blocks lie on every path from the start to a block.
    fn dominators(&self) -> Arc<Dominators>;
    /// Which blocks lie on every path from a block to the end.
    fn post_dominators(&self) -> Arc<PostDominators>;
    /// The natural loops.
    fn loops(&self) -> Arc<Loops>;
    /// An order in which the nodes of each block can run.
    fn schedule(&self) -> Arc<Schedule>;
    /// Which nodes take part in computing addresses.
    fn address_marks(&self) -> Arc<AddressMarks>;
}

impl Analyses for Graph {
    fn cfg(&self) -> Arc<Cfg> {
        self.analysis()
    }

    fn dominators(&self) -> Arc<Dominators> {
        self.analysis()
    }

    fn post_dominators(&self) -> Arc<PostDominators> {
        self.analysis()
    }

    fn loops(&self) -> Arc<Loops> {
        self.analysis()
    }

    fn schedule(&self) -> Arc<Schedule> {
        self.analysis()
    }

    fn address_marks(&self) -> Arc<AddressMarks> {
        self.analysis()
    }
}
