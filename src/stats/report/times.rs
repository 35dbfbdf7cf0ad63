//! The times in a report.

use serde::{Deserialize, Serialize};

use super::combine::{Combine, Key, Named, combined};
use super::counts::Counts;
use super::function::FunctionReport;
use crate::ir::Map;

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

    /// The times of the functions, to be looked up by their rows.
    pub fn by_function(&self) -> FunctionTimes<'_> {
        let keyed = self.functions.iter().map(|time| ((time.name.as_str(), time.file.as_str()), time));
        FunctionTimes { by_name_and_file: keyed.collect() }
    }
}

/// See [`TimerReport::by_function`].
#[derive(Clone, Debug)]
pub struct FunctionTimes<'r> {
    by_name_and_file: Map<(&'r str, &'r str), &'r FunctionTime>,
}

impl<'r> FunctionTimes<'r> {
    /// The time of a function, if a phase ran on it.
    pub fn of(&self, function: &'r FunctionReport) -> Option<&'r FunctionTime> {
        let with_file = |file: &'r str| self.by_name_and_file.get(&(function.name.as_str(), file)).copied();
        // Times have a file only in a merged report.
        with_file(&function.file).or_else(|| with_file(""))
    }
}
