//! The tables of times.

use std::cmp::Reverse;

use super::table::{ALL, Table};
use crate::dump::words::{fitting_title, milliseconds, number, percent};
use crate::stats::{Counts, FunctionTime, Report, Timer, TimerReport};

/// The time of each pass with its phases, but without the passes inside it.
pub(super) fn by_pass(report: &Report) -> Counts {
    let mut times = Counts::default();
    // Each timer, with the innermost pass around it.
    let mut pending: Vec<(&Timer, &str)> = report.timers.tree.iter().map(|timer| (timer, "")).collect();
    while let Some((timer, outer_pass)) = pending.pop() {
        let pass = if report.pass(&timer.name).is_some() { &timer.name } else { outer_pass };
        times.add(pass.to_owned(), timer.self_ns);
        pending.extend(timer.parts.iter().map(|part| (part, pass)));
    }
    times
}

pub(super) fn slowest_functions(timers: &TimerReport, count: usize) -> Table {
    let whole = timers.total_ns();
    let mut times: Vec<&FunctionTime> = timers.functions.iter().collect();
    times.sort_by_key(|time| Reverse(time.total_ns));
    let mut table = Table::new(&["Slowest function", "of", "ms", "share"], ALL).with_names(2);
    for time in times.into_iter().take(count) {
        let name = fitting_title(&time.name);
        table.row(&[&name, &time.file, &milliseconds(time.total_ns), &percent(time.total_ns, whole)]);
    }
    table
}

pub(super) fn flat(timers: &TimerReport) -> Table {
    let times = timers.flat();
    let mut table = Table::new(&["Phase, flat", "self ms", "share"], ALL);
    for (phase, time) in times.largest() {
        table.row(&[phase, &milliseconds(time), &percent(time, times.total())]);
    }
    table
}

pub(super) fn tree(outermost: &[Timer]) -> Table {
    let whole = outermost.iter().map(|timer| timer.total_ns).fold(0, i64::wrapping_add);
    let mut table = Table::new(&["Phase", "runs", "total ms", "self ms", "share"], ALL);
    let mut pending: Vec<(&Timer, usize)> = outermost.iter().rev().map(|timer| (timer, 0)).collect();
    while let Some((timer, depth)) = pending.pop() {
        let name = format!("{}{}", "  ".repeat(depth), timer.name);
        let share = percent(timer.total_ns, whole);
        table.row(&[&name, &number(timer.runs), &milliseconds(timer.total_ns), &milliseconds(timer.self_ns), &share]);
        pending.extend(timer.parts.iter().rev().map(|part| (part, depth + 1)));
    }
    table
}
