//! Passes across functions, and those over one function that use what is known about its callees.
//!
//! The passes over the whole program decide from the [`Mentions`](crate::analysis::Mentions) that they share, and then
//! edit only the functions that change, each of them once.

mod arguments;
pub(super) mod calls;
mod constant;
mod effects;
mod entry;
mod parameters;
mod slots;
mod specialise;
mod tail_calls;
mod tidy;
mod unused;
mod variables;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![
        variables::pass(),
        arguments::pass(),
        specialise::pass(),
        parameters::pass(),
        effects::pass(),
        calls::pass(),
        tail_calls::pass(),
        unused::pass(),
    ]
}
