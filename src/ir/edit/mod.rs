//! The one way to change a graph.

mod batch;
mod door;
mod make;
mod rewrite;
mod sweep;

pub use door::Edit;
pub use make::Make;
pub use rewrite::{Cause, Gate, Rewrite, RewriteId};
