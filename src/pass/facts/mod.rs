//! Passes that use what is known about values.

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![]
}
