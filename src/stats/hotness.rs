//! Ranking the parts of a program by what a run of it executed.

use std::cmp::Reverse;

use super::report::{CallReport, Counts, FunctionReport, LoopReport};

/// A loop or a call, and its function.
#[derive(Clone, Copy, Debug)]
pub struct Within<'r, T> {
    /// The row of the function.
    pub function: &'r FunctionReport,
    /// The loop or call.
    pub item: &'r T,
}

/// What ran in some functions, the hottest first. What never ran is left out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hotness<'r> {
    /// The functions, by the nodes executed in them.
    pub functions: Vec<&'r FunctionReport>,
    /// The loops, by the nodes executed in them.
    pub loops: Vec<Within<'r, LoopReport>>,
    /// The nodes executed for each `file:line`, in all copies of it. [`Counts::largest`] ranks them.
    pub lines: Counts,
    /// The calls that were not inlined, by how often they ran. See [`Stats::follow_calls`](super::Stats::follow_calls).
    pub calls: Vec<Within<'r, CallReport>>,
}

impl<'r> Hotness<'r> {
    /// Ranks these rows of a report that has [executed counts](super::Report::add_execution).
    pub fn of(functions: impl IntoIterator<Item = &'r FunctionReport>) -> Hotness<'r> {
        let mut hot = Hotness::default();
        let mut lines = Vec::new();
        for function in functions.into_iter().filter(|function| !function.executed.is_empty()) {
            hot.functions.push(function);
            hot.loops.extend(function.loops.iter().map(|item| Within { function, item }));
            let calls = function.calls_left.iter().filter(|call| call.executed > 0);
            hot.calls.extend(calls.map(|item| Within { function, item }));
            lines.extend(function.lines.iter().map(|(line, nodes)| (line.to_owned(), nodes)));
        }
        hot.lines = lines.into_iter().collect();
        hot.functions.sort_by_cached_key(|function| Reverse(function.executed.total()));
        hot.loops.sort_by_key(|hot_loop| Reverse(hot_loop.item.executed));
        hot.calls.sort_by_key(|call| Reverse(call.item.executed));
        hot
    }
}
