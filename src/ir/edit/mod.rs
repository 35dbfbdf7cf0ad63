//! The one way to change a graph, and the way for a pass to change a program.
//!
//! [`Edit`] is defined in `state`, and each other file adds the methods for one job. `create` and `change` have the
//! primitives, each of which checks, changes and reports. All else is made of those.

mod batch;
mod change;
mod combined;
mod create;
mod make;
mod program;
mod promise;
mod report;
mod rewrite;
mod state;
mod stray;
mod sweep;
mod walks;

pub use make::Make;
pub use program::ProgramEdit;
pub use report::PassRun;
pub use rewrite::{Cause, Gate, Rewrite, RewriteId};
pub use state::Edit;
pub use stray::UNNAMED_EDIT;
