//! Dataflow analysis: what is known about the values of a function before it runs.

mod folding;
mod source;

pub use folding::{fold, has_plain_floats, is_second_result};
pub use source::FactSource;
