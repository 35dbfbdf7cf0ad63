//! What differs between two reports.

use std::cmp::Reverse;
use std::io::Write;

use super::simple::of_passes;
use super::table::Table;
use crate::Result;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::words::{fitting_title, milliseconds, number, percent, signed};
use crate::ir::Map;
use crate::stats::{Counts, FunctionReport, Hotness, Pair, Report};

/// Writes how the subject's report differs from an earlier one, the largest changes first. If both are of runs, what
/// those executed comes before all else.
#[derive(Clone, Copy, Debug)]
pub struct Diff<'a> {
    /// The earlier report.
    pub before: &'a Report,
    /// The most rows of each table.
    pub rows: usize,
}

impl Dumper for Diff<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let both = Both { before: self.before, after: subject.report, rows: self.rows };
        let before = self.before.total.executed.total();
        let after = subject.report.total.executed.total();
        let mut tables = Vec::new();
        if before != 0 && after != 0 {
            let change = after.wrapping_sub(before);
            let share = percent(change, before);
            writeln!(out, "Executed {} -> {} nodes: {} ({share})", number(before), number(after), signed(change))?;
            tables.extend(both.execution());
        } else if before != 0 || after != 0 {
            writeln!(out, "Only one of the reports is of a run, so executed nodes are not compared.")?;
        }
        tables.extend(both.optimisation());

        let is_same = tables.iter().all(Table::is_empty);
        writeln!(out, "{}", if is_same { "The counts are the same." } else { "The counts differ." })?;
        tables.push(both.times());
        for table in tables {
            table.write(out)?;
        }
        Ok(())
    }
}

/// One number in both reports.
struct Change {
    name: String,
    before: i64,
    after: i64,
}

impl Change {
    fn by(&self) -> i64 {
        self.after.wrapping_sub(self.before)
    }
}

struct Both<'r> {
    before: &'r Report,
    after: &'r Report,
    rows: usize,
}

impl Both<'_> {
    fn execution(&self) -> [Table; 3] {
        [
            self.counts("Opcode, executed", |report| report.total.executed.clone()),
            self.functions("Function, executed", |function| function.executed.total()),
            self.counts("Line, executed", |report| Hotness::of(&report.functions).lines),
        ]
    }

    fn optimisation(&self) -> [Table; 10] {
        [
            self.counts("Total", totals),
            self.counts("Opcode, alive", |report| report.total.alive.clone()),
            self.counts("Rule", Report::rules),
            self.counts("Counter", |report| of_passes(report, |pass| &pass.counters)),
            self.counts("Remark", |report| of_passes(report, |pass| &pass.remarks)),
            self.counts("Program", Report::entity_changes),
            self.counts("Skipped", |report| report.attempts.skipped.clone()),
            self.counts("Not inlined", |report| report.inlining.refused.clone()),
            self.counts("Declined", |report| of_passes(report, |pass| &pass.declined)),
            self.functions("Function, nodes", |function| function.alive.total()),
        ]
    }

    fn times(&self) -> Table {
        let mut table = self.table("Phase, self ms");
        for change in largest_first(self.changes(|report| report.timers.flat())) {
            let by = format!("{:+.2}", change.by() as f64 / 1e6);
            let share = percent(change.by(), change.before);
            table.row(&[&change.name, &milliseconds(change.before), &milliseconds(change.after), &by, &share]);
        }
        table
    }

    fn changes(&self, counts_of: fn(&Report) -> Counts) -> Vec<Change> {
        let before = counts_of(self.before);
        let after = counts_of(self.after);
        let change =
            |(name, _): (&str, i64)| Change { name: name.to_owned(), before: before[name], after: after[name] };
        after.less(&before).iter().map(change).collect()
    }

    fn counts(&self, head: &str, counts_of: fn(&Report) -> Counts) -> Table {
        self.table_of(head, self.changes(counts_of))
    }

    /// One number of each function. Functions of one name from several inputs are told apart by those.
    fn functions(&self, head: &str, number_of: fn(&FunctionReport) -> i64) -> Table {
        let value = |row: Option<&FunctionReport>| row.filter(|row| !row.deleted).map_or(0, number_of);
        let pairs = self.after.paired_with(self.before);
        let mut rows_by_name = Map::<&str, usize>::default();
        for function in pairs.iter().filter_map(|pair| pair.ours.or(pair.theirs)) {
            *rows_by_name.entry(&function.name).or_default() += 1;
        }
        let mut changes = Vec::new();
        for Pair { ours, theirs } in pairs {
            let Some(function) = ours.or(theirs) else { continue };
            let mut name = fitting_title(&function.name);
            if rows_by_name[function.name.as_str()] > 1 {
                name += &format!(" of {}", function.file);
            }
            changes.push(Change { name, before: value(theirs), after: value(ours) });
        }
        self.table_of(head, changes)
    }

    fn table(&self, head: &str) -> Table {
        Table::new(&[head, "before", "after", "change", ""], self.rows)
    }

    fn table_of(&self, head: &str, changes: Vec<Change>) -> Table {
        let mut table = self.table(head);
        for change in largest_first(changes) {
            let share = percent(change.by(), change.before);
            table.row(&[&change.name, &number(change.before), &number(change.after), &signed(change.by()), &share]);
        }
        table
    }
}

/// Those that are not 0.
fn largest_first(mut changes: Vec<Change>) -> Vec<Change> {
    changes.retain(|change| change.by() != 0);
    changes.sort_by_key(|change| Reverse(change.by().unsigned_abs()));
    changes
}

fn totals(report: &Report) -> Counts {
    Counts::from_iter([
        ("nodes", report.total.alive.total()),
        ("edges", report.total.edges),
        ("functions", report.live_functions().count() as i64),
        ("rewrites", report.rules().total()),
        ("calls inlined", report.inlining.inlined),
    ])
}
