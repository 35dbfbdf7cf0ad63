//! Passes that use what is known about values. They ask the [`Oracle`](crate::analysis::dataflow::Oracle) about the
//! few nodes that could gain, and solve nothing for the whole function.

pub(super) mod cases;
mod equalities;
mod narrow;
mod propagate;
mod rewrites;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![propagate::pass(), narrow::pass()]
}
