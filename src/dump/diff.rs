//! What differs between two reports.

use std::io::Write;

use super::table::{self, Table, milliseconds, number, percent, signed};
use super::{Dumper, Subject};
use crate::Result;
use crate::stats::{Counts, Report};

/// Writes how the subject's report differs from an earlier one, the largest changes first.
#[derive(Clone, Copy, Debug)]
pub struct Diff<'a> {
    /// The earlier report.
    pub before: &'a Report,
    /// The most rows of each table.
    pub rows: usize,
}

/// Picks some numbers from a report.
type Part = fn(&Report) -> Counts;

fn by_function(report: &Report) -> Counts {
    report
        .functions
        .iter()
        .filter(|function| !function.deleted)
        .map(|function| (function.title().to_owned(), function.alive.total()))
        .collect()
}

fn totals(report: &Report) -> Counts {
    let live = report.functions.iter().filter(|function| !function.deleted).count() as i64;
    let (total, rewrites) = (&report.total, report.rules().total());
    let rows = [
        ("nodes", total.alive.total()),
        ("edges", total.edges),
        ("functions", live),
        ("rewrites", rewrites),
        ("calls inlined", report.inlining.inlined),
        ("nodes executed", total.executed.total()),
    ];
    rows.into_iter().collect()
}

impl Dumper for Diff<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let table = |head: &str, part: Part, show: fn(i64) -> String, change: fn(i64) -> String| {
            let (before, after) = (part(self.before), part(subject.report));
            let difference = after.less(&before);
            let row = |(name, by): (&str, i64)| {
                [name.to_owned(), show(before[name]), show(after[name]), change(by), percent(by, before[name])]
            };
            (
                Table::new(
                    [head, "before", "after", "change", ""],
                    difference.largest().into_iter().map(row),
                    self.rows,
                ),
                !difference.is_empty(),
            )
        };
        let counted: [(&str, Part); 6] = [
            ("Total", totals),
            ("Opcode, alive", |report| report.total.alive.clone()),
            ("Rule", Report::rules),
            ("Not inlined", |report| report.inlining.refused.clone()),
            ("Opcode, executed", |report| report.total.executed.clone()),
            ("Function, nodes", by_function),
        ];
        let tables = counted.map(|(head, part)| table(head, part, number, signed));
        writeln!(
            out,
            "{}",
            if tables.iter().any(|table| table.1) { "The counts differ." } else { "The counts are the same." }
        )?;
        let time = table(
            "Phase, self ms",
            |report| report.timers.flat(),
            milliseconds,
            |by| format!("{:+.2}", by as f64 / 1e6),
        );
        Ok(tables.into_iter().chain([time]).try_for_each(|(table, _)| table::write(out, &[table]))?)
    }
}
