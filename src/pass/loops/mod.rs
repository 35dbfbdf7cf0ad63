//! Passes that change the shape of loops.

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![]
}
