//! A report as the page's scripts read it. `overview.js` has the same types.

use serde::Serialize;

use crate::dump::words::callee;
use crate::stats::{
    Counts, EntityChange, FunctionReport, Hotness, Inlining, KindReport, Numbers, PassReport, Report, Timer, Within,
    title,
};

/// The most rows of each table of what ran.
const HOT_ROWS: usize = 16;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'r> {
    name: &'r str,
    title: &'r str,
    file: &'r str,
    flags: Vec<String>,
    /// The number of its history on the page.
    history: Option<usize>,
    nodes: i64,
    created: i64,
    blocks: usize,
    calls: i64,
    inlined_into: i64,
    times_inlined: i64,
    executed: i64,
    ns: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HotCall<'r> {
    callee: String,
    reason: &'r str,
    caller: &'r str,
    written_in: String,
    position: &'r str,
    times: u64,
}

#[derive(Serialize)]
struct HotLoop<'r> {
    function: &'r str,
    header: u32,
    position: &'r str,
    rounds: u64,
    nodes: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Overview<'r> {
    total: &'r Numbers,
    passes: &'r [PassReport],
    optimisations: &'r [KindReport],
    inlining: &'r Inlining,
    skipped: &'r Counts,
    /// The changes to functions and variables, by pass and sort.
    entities: Counts,
    timers: &'r [Timer],
    functions: Vec<Row<'r>>,
    hot_calls: Vec<HotCall<'r>>,
    hot_loops: Vec<HotLoop<'r>>,
    hot_lines: Counts,
}

impl<'r> Overview<'r> {
    /// `history_of` gives the number of a function's history, if the page has one.
    pub fn of(report: &'r Report, history_of: impl Fn(&FunctionReport) -> Option<usize>) -> Overview<'r> {
        let times = report.timers.by_function();
        let mut functions = Vec::new();
        for function in &report.functions {
            let ns = times.of(function).map_or(0, |time| time.total_ns);
            functions.push(Row::of(function, history_of(function), ns));
        }
        let hot = Hotness::of(&report.functions);
        let hottest_lines = hot.lines.largest().into_iter().take(HOT_ROWS);
        let describe = |it: &EntityChange| (format!("{}: {} {}", it.pass, it.entity, it.change), 1);
        Overview {
            total: &report.total,
            passes: &report.passes,
            optimisations: &report.optimisations,
            inlining: &report.inlining,
            skipped: &report.attempts.skipped,
            entities: report.entities.iter().map(describe).collect(),
            timers: &report.timers.tree,
            functions,
            hot_calls: hot_calls(&hot),
            hot_loops: hot_loops(&hot),
            hot_lines: hottest_lines.map(|(line, nodes)| (line.to_owned(), nodes)).collect(),
        }
    }
}

impl<'r> Row<'r> {
    fn of(function: &'r FunctionReport, history: Option<usize>, ns: i64) -> Row<'r> {
        let mut flags: Vec<String> = function.flags().map(|flag| flag.replace('_', " ")).collect();
        if let Some(reason) = &function.skipped {
            flags.push(format!("skipped: {reason}"));
        }
        Row {
            name: &function.name,
            title: function.title(),
            file: &function.file,
            flags,
            history,
            nodes: function.alive.total(),
            created: function.created.total(),
            blocks: function.blocks.len(),
            calls: function.calls,
            inlined_into: function.calls_inlined,
            times_inlined: function.times_inlined,
            executed: function.executed.total(),
            ns,
        }
    }
}

fn hot_calls<'r>(hot: &Hotness<'r>) -> Vec<HotCall<'r>> {
    let mut rows = Vec::new();
    for &Within { function, item: call } in hot.calls.iter().take(HOT_ROWS) {
        rows.push(HotCall {
            callee: callee(&call.callee),
            reason: &call.reason,
            caller: function.title(),
            written_in: title(&call.written_in),
            position: &call.position,
            times: call.executed,
        });
    }
    rows
}

fn hot_loops<'r>(hot: &Hotness<'r>) -> Vec<HotLoop<'r>> {
    let mut rows = Vec::new();
    for &Within { function, item: ran } in hot.loops.iter().take(HOT_ROWS) {
        rows.push(HotLoop {
            function: function.title(),
            header: ran.header,
            position: &ran.position,
            rounds: ran.rounds,
            nodes: ran.executed,
        });
    }
    rows
}
