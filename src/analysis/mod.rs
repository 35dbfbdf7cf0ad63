//! Facts about graphs and programs. Bring [`Analyses`] into scope and ask the graph: it computes each on demand, and
//! keeps it until an edit makes it stale.

mod alias;
mod callers;
mod calls;
mod cfg;
pub mod dataflow;
mod dominators;
mod induction;
mod leftovers;
mod lists;
mod loops;
mod marks;
mod questions;
mod region;
mod schedule;
mod search;
mod size;
mod summaries;
mod verify;

pub use alias::*;
pub use callers::Callers;
pub use calls::{CallGraph, CallProfile};
pub use cfg::{Cfg, Successor};
pub use dominators::{DominatorTree, Dominators, PostDominators};
pub use induction::*;
pub use leftovers::may_have_dead_nodes;
pub use lists::Lists;
pub use loops::{Loop, Loops};
pub use marks::{AddressMarks, Mark};
pub use questions::Analyses;
pub use region::Region;
pub use schedule::Schedule;
pub(crate) use search::Search;
pub use size::{is_constant_step, operations_in, weight};
pub use summaries::*;
pub use verify::*;
