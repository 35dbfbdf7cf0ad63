//! The report as aligned text.

use std::cmp::Reverse;
use std::fmt;
use std::io::{self, Write};

use super::findings::{self, Chains};
use super::table::{ALL, Table, side_by_side};
use super::{headline, hot, shapes, times};
use crate::Result;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::words::{fitting_title, milliseconds, number, plain, short_position, signed};
use crate::stats::{Counts, FunctionReport, Hotness, Numbers, PassReport, Report, title};

type Chooser<'a> = Box<dyn Fn(&FunctionReport) -> bool + 'a>;

/// Writes a summary of one screen, and more on request.
#[derive(Default)]
pub struct Simple<'a> {
    is_full: bool,
    has_remarks: bool,
    has_generics: bool,
    chosen: Option<Chooser<'a>>,
}

impl Dumper for Simple<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        Ok(self.write(subject.report, out)?)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Simple::default().text(self).map_err(|_| fmt::Error)?)
    }
}

impl<'a> Simple<'a> {
    /// Writes every row of every table, and the timers as a tree and flat.
    pub fn full(self, is_full: bool) -> Simple<'a> {
        Simple { is_full, ..self }
    }

    /// Writes a line for each call that the inliner considered, for each that is left and was written elsewhere, for
    /// each thing that a pass has declined, and for each remark.
    pub fn remarks(self, has_remarks: bool) -> Simple<'a> {
        Simple { has_remarks, ..self }
    }

    /// Writes a table in which the instances of each generic are [summed up](Report::by_generic).
    pub fn by_generic(self, has_generics: bool) -> Simple<'a> {
        Simple { has_generics, ..self }
    }

    /// Writes a section for each of the chosen functions.
    pub fn functions(self, chosen: impl Fn(&FunctionReport) -> bool + 'a) -> Simple<'a> {
        Simple { chosen: Some(Box::new(chosen)), ..self }
    }

    fn limit(&self, rows: usize) -> usize {
        if self.is_full { ALL } else { rows }
    }

    fn write(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        headline::write(report, out)?;
        self.write_execution(report, out)?;
        // The opcodes, with the line for the rest, are as high as the passes beside them.
        let opcode_limit = self.limit(report.passes.len().max(12) - 1);
        side_by_side(out, &[opcodes(&report.total, opcode_limit), passes(report)])?;
        self.write_rankings(report, out)?;
        if let Some(shapes) = &report.shapes {
            shapes::write(shapes, if self.is_full { 100 } else { 15 }, out)?;
        }
        times::slowest_functions(&report.timers, if self.is_full { 20 } else { 3 }).write(out)?;
        repeated(report, self.limit(5)).write(out)?;
        if self.has_generics {
            generics(report, self.limit(30)).write(out)?;
        }
        if self.is_full {
            entities(report).write(out)?;
            side_by_side(out, &[times::tree(&report.timers.tree), times::flat(&report.timers)])?;
        }
        if let Some(is_chosen) = &self.chosen {
            let times = report.timers.by_function();
            for function in report.functions.iter().filter(|function| is_chosen(function)) {
                self.write_function(report, function, out)?;
                if let Some(time) = times.of(function) {
                    times::tree(&time.tree).write(out)?;
                }
            }
        }
        if self.has_remarks {
            self.write_remarks(report, out)?;
        }
        Ok(())
    }

    fn write_execution(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let executed = &report.total.executed;
        let hot = Hotness::of(&report.functions);
        let limit = self.limit(12);
        let by_opcode = Table::ranking(&["Executed", "nodes"], executed, limit);
        side_by_side(out, &[by_opcode, hot::functions(&hot, executed.total(), limit)])?;
        hot::write_parts(&hot, executed.total(), self.limit(8), out)
    }

    fn write_rankings(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let limit = self.limit(7);
        let kinds: Counts = report.optimisations.iter().map(|kind| (kind.name.clone(), kind.removed.total())).collect();
        let rankings = [
            Table::ranking(&["Optimisation", "removed"], &kinds, limit),
            Table::ranking(&["Rule", "fired"], &report.rules(), limit),
            Table::ranking(&["Not inlined", "calls"], &report.inlining.refused, limit),
        ];
        side_by_side(out, &rankings)?;
        // Whoever added a counter wants to see it, however small it is.
        let counters = Table::ranking(&["Counter", "sum"], &of_passes(report, |pass| &pass.counters), ALL);
        let remarks = Table::ranking(&["Remark", "made"], &of_passes(report, |pass| &pass.remarks), ALL);
        let declined = Table::ranking(&["Declined", "times"], &of_passes(report, |pass| &pass.declined), limit);
        side_by_side(out, &[declined, counters, remarks])
    }

    fn write_remarks(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out)?;
        for function in &report.functions {
            if self.chosen.as_ref().is_some_and(|is_chosen| !is_chosen(function)) {
                continue;
            }
            let name = &function.name;
            let mut lines: Vec<String> = function.remarks.iter().map(|remark| remark.line(name)).collect();
            let arrived = function.calls_left.iter().filter(|call| !call.written_in.is_empty());
            lines.extend(arrived.map(|call| call.line(name)));
            lines.extend(function.declined.iter().map(|declined| declined.line(name)));
            lines.extend(function.pass_remarks.iter().map(|remark| remark.line(name)));
            for line in lines {
                writeln!(out, "{}", plain(&line))?;
            }
        }
        Ok(())
    }

    fn write_function(&self, report: &Report, function: &FunctionReport, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\nFunction {}", plain(&heading(report, function)))?;
        hot::write_parts(&Hotness::of([function]), report.total.executed.total(), self.limit(8), out)?;
        side_by_side(out, &[opcodes(function, ALL), scalars(function)])?;
        blocks(function, self.limit(20)).write(out)?;
        changes(function).write(out)?;
        findings::write(function.findings(), Chains::Brief, self.limit(20), out)
    }
}

/// Some counts of each pass together, as `pass: name`.
pub(super) fn of_passes(report: &Report, counts_of: fn(&PassReport) -> &Counts) -> Counts {
    let mut all = Counts::default();
    for pass in &report.passes {
        for (name, count) in counts_of(pass).iter() {
            all.add(format!("{}: {name}", pass.name), count);
        }
    }
    all
}

/// The opcodes that are alive, and then those that no longer are.
fn opcodes(numbers: &Numbers, limit: usize) -> Table {
    let Numbers { alive, created, removed, .. } = numbers;
    let gone = created.largest().into_iter().filter(|(opcode, _)| alive[opcode] == 0);
    let mut table = Table::new(&["Opcode", "alive", "created", "removed"], limit);
    for (opcode, _) in alive.largest().into_iter().chain(gone) {
        table.row(&[opcode, &number(alive[opcode]), &number(created[opcode]), &number(removed[opcode])]);
    }
    table
}

fn passes(report: &Report) -> Table {
    let times = times::by_pass(report);
    let mut table = Table::new(&["Pass", "rewrites", "nodes", "ms"], ALL);
    for pass in &report.passes {
        let growth = pass.created.less(&pass.removed).total();
        table.row(&[&pass.name, &number(pass.rules.total()), &signed(growth), &milliseconds(times[&pass.name])]);
    }
    table
}

fn entities(report: &Report) -> Table {
    let mut table = Table::new(&["Entity", "", "was", "by"], ALL).with_names(4);
    for change in &report.entities {
        table.row(&[&fitting_title(&change.name), &change.entity, &change.what(), &change.cause()]);
    }
    table
}

/// The functions that the totals count several times, those that weigh most first.
fn repeated(report: &Report, limit: usize) -> Table {
    let mut functions = report.repeated_functions();
    functions.sort_by_key(|row| Reverse(row.created.total().saturating_mul(row.copies.into())));
    let mut table = Table::new(&["Defined in several units", "at", "times counted"], limit).with_names(2);
    for row in functions {
        table.row(&[&fitting_title(&row.name), &short_position(&row.source), &number(row.copies)]);
    }
    table
}

/// The generics, those that made the most nodes first.
fn generics(report: &Report, limit: usize) -> Table {
    let grouped = report.by_generic();
    let times = grouped.timers.by_function();
    let mut rows: Vec<&FunctionReport> = grouped.functions.iter().collect();
    rows.sort_by_cached_key(|row| Reverse(row.created.total()));
    let mut table = Table::new(&["Generic", "instances", "created", "alive", "inlined", "ms"], limit);
    for row in rows {
        let time = times.of(row).map_or(0, |time| time.total_ns);
        table.row(&[
            &row.name,
            &number(row.instances),
            &number(row.created.total()),
            &number(row.alive.total()),
            &number(row.times_inlined),
            &milliseconds(time),
        ]);
    }
    table
}

/// The function's names and flags, and its input if the report has several.
fn heading(report: &Report, function: &FunctionReport) -> String {
    let mut heading = function.title().to_owned();
    if function.demangled.is_some() {
        heading += &format!(" ({})", function.name);
    }
    // The functions of one input stand together.
    let file_of = |row: Option<&FunctionReport>| row.map(|row| row.file.clone());
    if file_of(report.functions.first()) != file_of(report.functions.last()) {
        heading += &format!(" of {}", function.file);
    }
    for alias in &function.aliases {
        heading += &format!(", also called {}", title(alias));
    }
    if function.copies > 1 {
        heading += &format!(", counted {} times", function.copies);
    }
    for flag in function.flags() {
        heading += &format!(", {}", flag.replace('_', " "));
    }
    if let Some(reason) = &function.skipped {
        heading += &format!(", skipped: {reason}");
    }
    heading
}

fn scalars(numbers: &Numbers) -> Table {
    let mut table = Table::new(&["Graph", ""], ALL);
    for (name, value) in numbers.scalars() {
        if value != 0 {
            table.row(&[&name.replace('_', " "), &number(value)]);
        }
    }
    for (name, value) in numbers.counters.iter() {
        table.row(&[name, &number(value)]);
    }
    table
}

fn blocks(function: &FunctionReport, limit: usize) -> Table {
    let heads = ["Block", "nodes", "internal", "incoming", "outgoing", "internal/node", "executed"];
    let mut table = Table::new(&heads, limit);
    for block in &function.blocks {
        let density = f64::from(block.internal) / f64::from(block.nodes.max(1));
        table.row(&[
            &format!("n{}", block.id),
            &number(block.nodes),
            &number(block.internal),
            &number(block.incoming),
            &number(block.outgoing),
            &format!("{density:.2}"),
            &number(block.executed),
        ]);
    }
    table
}

fn changes(function: &FunctionReport) -> Table {
    let mut table = Table::new(&["Pass", "nodes", "largest changes"], ALL);
    for pass in &function.passes {
        let growth = pass.created.less(&pass.removed);
        let mut largest = Vec::new();
        for (opcode, count) in growth.largest().into_iter().take(5) {
            largest.push(format!("{opcode} {}", signed(count)));
        }
        table.row(&[&pass.name, &signed(growth.total()), &largest.join(", ")]);
    }
    table
}
