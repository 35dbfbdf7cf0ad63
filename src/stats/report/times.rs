//! The times in a report.

use serde::{Deserialize, Serialize};

use super::combine::{Combine, Key, Named, combined};
use super::counts::Counts;

combined! {
    /// The time of a phase, in all its runs inside the same other phases.
    Timer named {
        /// How often it ran.
        runs: i64,
        /// Its nanoseconds with those of its parts.
        total_ns: i64,
        /// Its nanoseconds without them.
        self_ns: i64,
        /// The phases inside it.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        parts: Vec<Timer>,
    }
}

/// The time spent on one function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FunctionTime {
    /// The linker's name.
    pub name: String,
    /// The input that it is from, in a report that was [merged](super::Report::merge) from several.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// Its nanoseconds in all phases.
    pub total_ns: i64,
    /// Its own tree of phases, if it was in [focus](crate::stats::Timers::focus).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tree: Vec<Timer>,
}

/// All times of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TimerReport {
    /// The outermost phases.
    pub tree: Vec<Timer>,
    /// The functions.
    pub functions: Vec<FunctionTime>,
}

impl TimerReport {
    /// The nanoseconds of each phase without its parts, wherever in the tree it ran.
    pub fn flat(&self) -> Counts {
        let mut flat = Counts::default();
        let mut pending: Vec<&Timer> = self.tree.iter().collect();
        while let Some(timer) = pending.pop() {
            flat.add(timer.name.clone(), timer.self_ns);
            pending.extend(&timer.parts);
        }
        flat
    }

    /// The nanoseconds of all phases.
    pub fn total_ns(&self) -> i64 {
        self.flat().total()
    }
}

impl FunctionTime {
    /// Is this the time of the function of this name from this input?
    pub fn is_of(&self, name: &str, file: &str) -> bool {
        self.name == name && (self.file.is_empty() || self.file == file)
    }
}
