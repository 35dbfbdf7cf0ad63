//! Observers, and the [`Report`] that they yield.
//!
//! [`Stats`] counts events, and takes a census of each graph when it is asked for a report. The two are independent,
//! so that the books can be checked: created less removed is alive.

mod boundaries;
mod call_counts;
mod chronicle;
mod counting;
mod entities;
mod history;
mod hotness;
mod names;
mod opcode;
mod profile;
mod report;
mod shapes;
mod shown;
mod sizes;
mod spot;
mod timeline;
mod timers;
mod trace;

pub use boundaries::{EditedFunctions, PassBoundaries};
pub use call_counts::CallCounts;
pub use chronicle::{Chronicle, Copied, Ending, Frame, Life, LifeId, Note, Origin, Shape, Step, Survivor};
pub use counting::Stats;
pub use history::History;
pub use hotness::{Hotness, Within};
pub use names::{FunctionFilter, bare_name, demangle, fold_arguments, generic_name, short_title, title};
pub use opcode::opcode_name;
pub use report::{
    Attempts, BlockReport, CallReport, Changes, Counts, Dags, Declined, EntityChange, Finding, FindingKind,
    FunctionReport, FunctionTime, FunctionTimes, Grounds, Inlining, Key, KindReport, Link, LoopReport, Numbers, Pair,
    PassRemark, PassReport, Remark, Report, Shapes, Timer, TimerReport,
};
pub use sizes::{SizeChange, Sizes};
pub use timeline::Timeline;
pub use timers::Timers;
pub use trace::{Trace, TraceFilter};
