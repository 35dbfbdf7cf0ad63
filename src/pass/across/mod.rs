//! Passes across functions.

mod unused;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![unused::pass()]
}
