//! A report as `scripts/report.js` reads it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;

use super::pack::Shelf;
use crate::stats::{
    Counts, EntityChange, FunctionReport, Inlining, KindReport, Numbers, PassReport, Remark, Report, SizeChange, Timer,
    generic_name, short_title,
};

/// The most rows of each table of what ran.
const HOT_ROWS: usize = 40;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row<'r> {
    name: &'r str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    short: Option<String>,
    /// What it has in common with the other instances of its generic.
    #[serde(skip_serializing_if = "Option::is_none")]
    generic: Option<String>,
    aliases: Vec<String>,
    file: &'r str,
    source: &'r str,
    flags: Vec<String>,
    /// Why its calls were not inlined, and why passes declined.
    reasons: BTreeSet<&'r str>,
    pub graph: Option<Shelf>,
    /// The number of its row in the run that the page compares with.
    pub earlier: Option<usize>,
    nodes: i64,
    blocks: usize,
    calls: i64,
    inlined_into: i64,
    times_inlined: i64,
    executed: i64,
    ns: i64,
}

/// In this and the next two, `function` is the number of a row.
#[derive(Serialize)]
struct HotCall<'r> {
    function: usize,
    node: u32,
    callee: String,
    reason: &'r str,
    position: &'r str,
    times: u64,
}

#[derive(Serialize)]
struct HotLoop<'r> {
    function: usize,
    header: u32,
    position: &'r str,
    rounds: u64,
    nodes: u64,
}

#[derive(Serialize)]
struct HotLine<'r> {
    function: usize,
    line: &'r str,
    nodes: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Overview<'r> {
    total: &'r Numbers,
    passes: &'r [PassReport],
    pub sizes: &'r [SizeChange],
    optimisations: &'r [KindReport],
    inlining: &'r Inlining,
    skipped: &'r Counts,
    /// The changes to functions and variables, by pass and sort.
    entities: Counts,
    timers: &'r [Timer],
    self_times: Counts,
    pub functions: Vec<Row<'r>>,
    hot_calls: Vec<HotCall<'r>>,
    hot_loops: Vec<HotLoop<'r>>,
    hot_lines: Vec<HotLine<'r>>,
}

impl<'r> Overview<'r> {
    pub fn of(report: &'r Report) -> Overview<'r> {
        let times = report.timers.by_function();
        let row_of = |function| Row::of(function, times.of(function).map_or(0, |time| time.total_ns));
        let describe = |it: &EntityChange| (format!("{}: {} {}", it.pass, it.entity, it.change), 1);
        let mut overview = Overview {
            total: &report.total,
            passes: &report.passes,
            sizes: &[],
            optimisations: &report.optimisations,
            inlining: &report.inlining,
            skipped: &report.attempts.skipped,
            entities: report.entities.iter().map(describe).collect(),
            timers: &report.timers.tree,
            self_times: report.timers.flat(),
            functions: report.functions.iter().map(row_of).collect(),
            hot_calls: Vec::new(),
            hot_loops: Vec::new(),
            hot_lines: Vec::new(),
        };
        for (number, function) in report.functions.iter().enumerate() {
            overview.add_what_ran(number, function);
        }
        keep_hottest(&mut overview.hot_calls, |call| call.times);
        keep_hottest(&mut overview.hot_loops, |ran| ran.nodes);
        keep_hottest(&mut overview.hot_lines, |line| line.nodes);
        overview
    }

    fn add_what_ran(&mut self, function: usize, row: &'r FunctionReport) {
        for call in row.calls_left.iter().filter(|call| call.executed > 0) {
            self.hot_calls.push(HotCall {
                function,
                node: call.node,
                callee: if call.callee.is_empty() { "call".to_owned() } else { short_title(&call.callee) },
                reason: &call.reason,
                position: &call.position,
                times: call.executed,
            });
        }
        for ran in &row.loops {
            let position = &ran.position;
            self.hot_loops.push(HotLoop {
                function,
                header: ran.header,
                position,
                rounds: ran.rounds,
                nodes: ran.executed,
            });
        }
        self.hot_lines.extend(row.lines.iter().map(|(line, nodes)| HotLine { function, line, nodes }));
    }
}

fn keep_hottest<T, Heat: Ord>(rows: &mut Vec<T>, heat_of: impl Fn(&T) -> Heat) {
    rows.sort_by_key(|row| Reverse(heat_of(row)));
    rows.truncate(HOT_ROWS);
}

impl<'r> Row<'r> {
    fn of(function: &'r FunctionReport, ns: i64) -> Row<'r> {
        let mut flags: Vec<String> = function.flags().map(|flag| flag.replace('_', " ")).collect();
        if let Some(reason) = &function.skipped {
            flags.push(format!("skipped: {reason}"));
        }
        if function.copies > 1 {
            flags.push(format!("in {} units", function.copies));
        }
        Row {
            name: &function.name,
            title: function.demangled.as_deref(),
            short: Some(short_title(&function.name)).filter(|short| short != function.title()),
            generic: Some(generic_name(&function.name)).filter(|generic| generic != &function.name),
            aliases: function.aliases.iter().map(|alias| short_title(alias)).collect(),
            file: &function.file,
            source: &function.source,
            flags,
            reasons: reasons_in(function),
            graph: None,
            earlier: None,
            nodes: function.alive.total(),
            blocks: function.blocks.len(),
            calls: function.calls,
            inlined_into: function.calls_inlined,
            times_inlined: function.times_inlined,
            executed: function.executed.total(),
            ns,
        }
    }
}

fn reasons_in(function: &FunctionReport) -> BTreeSet<&str> {
    let mut reasons = BTreeSet::new();
    reasons.extend(function.remarks.iter().map(|remark| &*remark.outcome));
    reasons.extend(function.calls_left.iter().map(|call| &*call.reason));
    reasons.extend(function.declined.iter().map(|declined| &*declined.reason));
    reasons.remove(Remark::INLINED);
    reasons
}
