//! Observers, and the [`Report`] that they yield.
//!
//! [`Stats`] counts events, and takes a census of each graph when it is asked for a report. The two are independent,
//! so that the books can be checked: created less removed is alive.

mod boundaries;
mod census;
mod counter;
mod counts;
mod execution;
mod functions;
mod history;
mod names;
mod opcode;
mod report;
mod rows;
mod shapes;
mod timeline;
mod timers;
mod trace;

pub use boundaries::PassBoundaries;
pub use counter::Stats;
pub use counts::{Counts, Key};
pub use history::{Chronicle, Frame, History, Life, LifeId, Step};
pub use names::demangle;
pub use opcode::opcode_name;
pub(crate) use report::is_default;
pub use report::{
    Attempts, BlockReport, Changes, FunctionReport, Inlining, KindReport, Numbers, PassReport, Remark, Report,
};
pub use shapes::{Dags, Shapes};
pub use timeline::Timeline;
pub use timers::{FunctionTime, Timer, TimerReport, Timers};
pub use trace::{Trace, TraceFilter};

/// Chooses functions by name.
pub type FunctionFilter = std::sync::Arc<dyn Fn(&crate::ir::Name) -> bool + Send + Sync>;
