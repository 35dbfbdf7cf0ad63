//! What both engines take and give.

use std::fmt;
use std::io::Read;
use std::time::Duration;

use crate::interp::{Profile, Trap};

/// How a run has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With this status.
    Exit(u8),
    /// By this signal. The interpreter says so too where a native run would.
    Signal(i32),
    /// The interpreter could not go on.
    Trap(Trap),
    /// It was stopped at its time limit.
    TimeLimit,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Exit(status) => write!(f, "it ended with status {status}"),
            Ending::Signal(signal) => match signal_hook::low_level::signal_name(*signal) {
                Some(name) => write!(f, "it was ended by {name}"),
                None => write!(f, "it was ended by signal {signal}"),
            },
            Ending::Trap(trap) => trap.fmt(f),
            Ending::TimeLimit => f.write_str("it did not end within the time limit"),
        }
    }
}

/// What a run gave.
pub struct Finished {
    pub ending: Ending,
    /// What it printed, unless that went to the user.
    pub output: Vec<u8>,
    /// Empty unless the engine counts.
    pub profile: Profile,
    /// The nodes that the interpreter executed.
    pub nodes: u64,
    /// The time that a native run took.
    pub time: Duration,
}

/// What a run that is to be compared may use.
pub struct Trial {
    pub input: Box<dyn Read + Send>,
    pub most_nodes: u64,
    pub most_time: Option<Duration>,
    pub most_output: u64,
}
