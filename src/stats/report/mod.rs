//! The report: plain data, which is also the JSON format.
//!
//! A key that is added to version 1 of the format is left out while it is empty, and may be missing when it is read.

mod combine;
mod counts;
mod findings;
mod function;
mod groups;
mod parts;
mod remarks;
mod times;
mod whole;

pub(super) use combine::Combine;
pub use combine::Key;
pub use counts::Counts;
pub(super) use findings::call_of;
pub use findings::{Finding, FindingKind};
pub use function::{BlockReport, FunctionReport, LoopReport};
pub use parts::{Attempts, Changes, Dags, EntityChange, Inlining, KindReport, Numbers, PassReport, Shapes};
pub use remarks::{CallReport, Declined, Grounds, Link, PassRemark, Remark};
pub use times::{FunctionTime, FunctionTimes, Timer, TimerReport};
pub use whole::{Pair, Report};
