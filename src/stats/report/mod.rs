//! The report: plain data, which is also the JSON format.
//!
//! A key that is added to version 1 of the format is left out while it is empty, and may be missing when it is read.

mod combine;
mod counts;
mod function;
mod parts;
mod times;
mod whole;

pub(super) use combine::Combine;
pub use combine::Key;
pub use counts::Counts;
pub use function::{BlockReport, CallReport, FunctionReport, LoopReport, PassRemark, Remark};
pub use parts::{Attempts, Changes, Dags, EntityChange, Inlining, KindReport, Numbers, PassReport, Shapes};
pub use times::{FunctionTime, FunctionTimes, Timer, TimerReport};
pub use whole::{Pair, Report};
