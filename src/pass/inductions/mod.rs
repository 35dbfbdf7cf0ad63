//! Passes on induction variables.

mod strength;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![strength::pass()]
}
