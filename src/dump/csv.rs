//! The report as one tidy table.

use std::borrow::Cow;
use std::io::Write;

use super::dumper::{Dumper, Subject};
use crate::stats::{Counts, FunctionReport, PassReport, Report, Shapes, generic_name, title};
use crate::{Error, Result};

/// Writes one number on each line, under the header `file,function,pass,measure,key,value`.
///
/// No line is a sum of others of its measure, so any of them can be grouped and added. What is only known for the whole
/// program has no function. A name that a spreadsheet would take for a formula gets a `'` before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Csv;

impl Dumper for Csv {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut rows = Rows { writer: csv::Writer::from_writer(out) };
        rows.report(subject.report).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => Error::Unwritable(format!("{other:?}")),
        })
    }
}

/// The first three columns.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    file: &'a str,
    function: &'a str,
    pass: &'a str,
}

struct Rows<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
}

fn as_text(name: &str) -> Cow<'_, str> {
    let is_formula = name.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']);
    if is_formula { format!("'{name}").into() } else { name.into() }
}

impl Rows<'_> {
    fn row(&mut self, place: Place<'_>, measure: &str, key: &str, value: impl itoa::Integer) -> csv::Result<()> {
        let [file, function, pass, key] = [place.file, place.function, place.pass, key].map(as_text);
        self.writer.write_record([&*file, &function, &pass, measure, &key, itoa::Buffer::new().format(value)])
    }

    fn counts(&mut self, place: Place<'_>, measure: &str, counts: &Counts) -> csv::Result<()> {
        for (key, value) in counts.iter() {
            self.row(place, measure, key, value)?;
        }
        Ok(())
    }

    fn report(&mut self, report: &Report) -> csv::Result<()> {
        self.writer.write_record(["file", "function", "pass", "measure", "key", "value"])?;
        for function in &report.functions {
            self.function(function)?;
        }
        let has_flows_by_function = report.functions.iter().any(|function| !function.passes.is_empty());
        for pass in &report.passes {
            self.pass(pass, !has_flows_by_function)?;
        }
        for change in &report.entities {
            let place = Place { file: &change.file, function: &change.name, pass: &change.pass };
            self.row(place, "entity", &format!("{} {}", change.entity, change.change), 1)?;
        }
        let everywhere = Place::default();
        for kind in &report.optimisations {
            self.row(everywhere, "removed_by_kind", &kind.name, kind.removed.total())?;
        }
        self.counts(everywhere, "skipped", &report.attempts.skipped)?;
        self.counts(everywhere, "self_ns", &report.timers.flat())?;
        if let Some(shapes) = &report.shapes {
            self.shapes(shapes)?;
        }
        Ok(self.writer.flush()?)
    }

    fn function(&mut self, function: &FunctionReport) -> csv::Result<()> {
        let place = Place { file: &function.file, function: &function.name, pass: "" };
        self.names(place, function)?;
        self.counts(place, if function.deleted { "freed" } else { "alive" }, &function.alive)?;
        self.counts(place, "created", &function.created)?;
        self.counts(place, "replaced", &function.replaced)?;
        self.counts(place, "removed", &function.removed)?;

        // The census of a deleted function is in no total, so here it is 0.
        let counted = function.share_of_total();
        self.counts(place, "loads", &counted.loads)?;
        self.counts(place, "stores", &counted.stores)?;
        for (measure, value) in counted.scalars() {
            self.row(place, measure, "", value)?;
        }
        self.row(place, "blocks", "", counted.alive["Block"])?;

        for flag in function.flags() {
            self.row(place, "flag", flag, 1)?;
        }
        let outcomes = function.remarks.iter().map(|remark| (remark.outcome.clone(), 1));
        self.counts(place, "inlining", &outcomes.collect())?;
        let reasons = function.calls_left.iter().map(|call| (call.reason.clone(), 1));
        self.counts(place, "calls_left", &reasons.collect())?;
        for declined in function.declined.iter().filter(|_| !function.deleted) {
            self.row(Place { pass: &declined.pass, ..place }, "left_alone", &declined.reason, 1)?;
        }
        self.counts(place, "counter", &function.counters)?;
        for remark in &function.pass_remarks {
            let place = Place { pass: &remark.pass, ..place };
            self.row(place, "remark", &remark.name, 1)?;
            for (key, &value) in &remark.values {
                self.row(place, "remark_value", &format!("{}.{key}", remark.name), value)?;
            }
        }
        for pass in &function.passes {
            let place = Place { pass: &pass.name, ..place };
            self.counts(place, "pass_created", &pass.created)?;
            self.counts(place, "pass_removed", &pass.removed)?;
        }
        self.execution(place, function)
    }

    fn names(&mut self, place: Place<'_>, function: &FunctionReport) -> csv::Result<()> {
        if let Some(demangled) = &function.demangled {
            self.row(place, "title", demangled, 1)?;
            self.row(place, "generic", &generic_name(&function.name), 1)?;
        }
        for alias in &function.aliases {
            self.row(place, "alias", &title(alias), 1)?;
        }
        for (measure, count) in [("copies", function.copies), ("instances", function.instances)] {
            if count > 0 {
                self.row(place, measure, "", count)?;
            }
        }
        Ok(())
    }

    fn execution(&mut self, place: Place<'_>, function: &FunctionReport) -> csv::Result<()> {
        self.counts(place, "executed", &function.executed)?;
        self.counts(place, "line_executed", &function.lines)?;
        for ran in &function.loops {
            self.row(place, "loop_rounds", &format!("n{}", ran.header), ran.rounds)?;
        }
        for call in function.calls_left.iter().filter(|call| call.executed > 0) {
            self.row(place, "call_executed", &format!("{}: {}", call.reason, title(&call.callee)), call.executed)?;
        }
        Ok(())
    }

    fn pass(&mut self, pass: &PassReport, with_flows: bool) -> csv::Result<()> {
        let place = Place { pass: &pass.name, ..Place::default() };
        self.counts(place, "rewrites", &pass.rules)?;
        self.counts(place, "declined", &pass.declined)?;
        self.counts(place, "pass_counter", &pass.counters)?;
        if with_flows {
            self.counts(place, "pass_created", &pass.created)?;
            self.counts(place, "pass_removed", &pass.removed)?;
        }
        Ok(())
    }

    fn shapes(&mut self, shapes: &Shapes) -> csv::Result<()> {
        let everywhere = Place::default();
        self.counts(everywhere, "pattern", &shapes.patterns)?;
        self.counts(everywhere, "dag_size", &shapes.dags.by_size)?;
        self.counts(everywhere, "constant_bits", &shapes.constant_bits)?;
        self.counts(everywhere, "call_arguments", &shapes.call_arguments)
    }
}
