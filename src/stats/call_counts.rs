//! The counts of an earlier run, in a form that an inliner's policy can ask.

use super::names::title;
use super::report::Report;
use crate::ir::{Map, Node, Program, View};
use crate::{Error, Result};

/// A call as its author wrote it. Unlike a node's index, this is the same under every pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Written {
    caller: String,
    callee: String,
    position: String,
}

/// How often an earlier run entered each function and made each call.
///
/// A run counts only what is left after its own pipeline, so record it with the inliner off to get every call.
#[derive(Clone, Debug, Default)]
pub struct CallCounts {
    entries: Map<String, u64>,
    calls: Map<Written, u64>,
}

impl CallCounts {
    /// The counts in the report of a run that [followed calls](super::Stats::follow_calls).
    pub fn of(run: &Report) -> Result<CallCounts> {
        run.check_is_run()?;
        let mut counts = CallCounts::default();
        for function in &run.functions {
            counts.entries.insert(function.name.clone(), function.entries());
            for call in &function.calls_left {
                let caller = if call.written_in.is_empty() { &function.name } else { &call.written_in };
                let written =
                    Written { caller: caller.clone(), callee: call.callee.clone(), position: call.position.clone() };
                let sum = counts.calls.entry(written).or_default();
                *sum = sum.saturating_add(call.executed);
            }
        }
        Ok(counts)
    }

    /// Fails if the program defines a function that the run never had. The program need not be optimised yet.
    pub fn check(&self, program: &Program) -> Result<()> {
        for g in program.graphs() {
            let name = g.name().to_string();
            if !self.entries.contains_key(&name) {
                let name = title(&name).escape_debug().to_string();
                return Err(Error::Misuse(format!("the profile is of another program: it has no function `{name}`")));
            }
        }
        Ok(())
    }

    /// How often the function of this linker's name was entered, without the calls of it that were inlined.
    pub fn entries(&self, function: &str) -> Option<u64> {
        self.entries.get(function).copied()
    }

    /// How often a Call of `caller` ran, in all its copies. It is `None` if the run's program no longer had the call.
    ///
    /// Without source positions, all calls of one callee in a function have their sum.
    pub fn of_call(&self, caller: View<'_>, call: Node) -> Option<u64> {
        let callee = caller.callee(call).map(|callee| caller.program()[callee].name.to_string());
        let written = Written {
            caller: caller.name().to_string(),
            callee: callee.unwrap_or_default(),
            position: caller.source(call).unwrap_or_default(),
        };
        self.calls.get(&written).copied()
    }
}
