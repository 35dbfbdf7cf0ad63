//! Induction variables, and how often loops run.
//!
//! Each file builds on those before it: linear forms (`sum`), counters (`counter`), proofs about both (`guards`,
//! `bounds`, `prover`), values that follow a counter (`affine`), and counts of rounds (`repeats`). `variables` has the
//! plainest cases, which are made of single nodes.

mod affine;
mod bounds;
mod counter;
mod guards;
mod prover;
mod repeats;
mod sum;
mod variables;

pub use affine::{Affine, Evolution};
pub use counter::Counter;
pub use prover::Prover;
pub use repeats::{CountedExit, Repeats};
pub use sum::{Number, Sum, Term};
pub use variables::{ExitTest, Induction, inverse_of_odd};
pub(super) use variables::{exit_tests, only_exit_test};
