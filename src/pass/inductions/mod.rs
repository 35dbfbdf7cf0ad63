//! Passes on induction variables.

mod counters;
mod exit_values;
mod idioms;
mod invariants;
mod strength;
mod transfer;
mod visit;
mod widen;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![invariants::pass(), widen::pass(), counters::pass(), idioms::pass(), exit_values::pass(), strength::pass()]
}
