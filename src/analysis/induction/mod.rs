//! Induction variables, and how often loops run.

mod variables;

pub use variables::{ExitTest, Induction};
pub(super) use variables::{exit_tests, only_exit_test};
