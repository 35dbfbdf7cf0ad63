//! Passes across functions, and those over one function that use what is known about its callees.

pub(super) mod calls;
mod effects;
mod tail_calls;
mod unused;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![effects::pass(), calls::pass(), tail_calls::pass(), unused::pass()]
}
