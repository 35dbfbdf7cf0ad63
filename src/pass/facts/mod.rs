//! Passes that use what is known about values and tests. They ask the [`Oracle`](crate::analysis::dataflow::Oracle)
//! about the few nodes that could gain, and solve nothing for the whole function.

mod builtins;
pub(super) mod cases;
mod common_code;
mod equalities;
mod merge_tests;
mod narrow;
mod partial;
mod propagate;
mod rewrites;
mod tables;
mod value_set;

use crate::pass::Pass;

pub(super) fn passes() -> Vec<Pass> {
    vec![propagate::pass(), narrow::pass(), partial::pass(), merge_tests::pass(), tables::pass(), common_code::pass()]
}
