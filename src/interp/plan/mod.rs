//! Plans: each function as a list of steps on registers, so that running it looks little up in the graph.

mod checks;
mod planner;
mod registers;
mod specialised;
mod steps;

pub(super) use planner::{Extras, plan};
pub(super) use registers::{Operand, Register, Registers};
pub(super) use steps::{Access, CallSite, EdgeIndex, Plan, Step};
