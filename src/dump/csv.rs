//! The report as one tidy table.

use std::borrow::Cow;
use std::io::Write;

use super::{Dumper, Subject};
use crate::Result;
use crate::stats::{Counts, FunctionReport, Report};

/// Writes one number on each line, under the header `file,function,pass,measure,key,value`.
///
/// No line is a sum of others of its measure, so any of them can be grouped and added. What is only known for the whole
/// program has no function. A name that a spreadsheet would take for a formula gets a `'` before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Csv;

struct Rows<'a> {
    writer: csv::Writer<&'a mut dyn Write>,
    file: &'a str,
    function: &'a str,
    pass: &'a str,
}

fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) { format!("'{name}").into() } else { name.into() }
}

impl Rows<'_> {
    fn row(&mut self, measure: &str, key: &str, value: i64) -> csv::Result<()> {
        let [file, function, pass, key] = [self.file, self.function, self.pass, key].map(as_text);
        self.writer.write_record([&*file, &function, &pass, measure, &key, itoa::Buffer::new().format(value)])
    }

    fn counts(&mut self, measures: &[(&str, &Counts)]) -> csv::Result<()> {
        measures
            .iter()
            .try_for_each(|(measure, counts)| counts.iter().try_for_each(|(key, value)| self.row(measure, key, value)))
    }
}

impl<'a> Rows<'a> {
    fn function(&mut self, f: &'a FunctionReport) -> csv::Result<()> {
        (self.file, self.function, self.pass) = (&f.file, &f.name, "");
        let census = if f.deleted { "freed" } else { "alive" };
        self.counts(&[
            (census, &f.alive),
            ("created", &f.created),
            ("replaced", &f.replaced),
            ("removed", &f.removed),
        ])?;
        self.counts(&[("loads", &f.loads), ("stores", &f.stores), ("executed", &f.executed)])?;
        f.scalars().into_iter().try_for_each(|(measure, value)| self.row(measure, "", value))?;
        self.row("blocks", "", f.blocks.len() as i64)?;
        f.flags().try_for_each(|flag| self.row("flag", flag, 1))?;
        self.counts(&[("inlining", &f.remarks.iter().map(|remark| (remark.outcome.clone(), 1)).collect())])?;
        f.passes.iter().try_for_each(|pass| {
            self.pass = &pass.name;
            self.counts(&[("pass_created", &pass.created), ("pass_removed", &pass.removed)])
        })
    }

    fn report(&mut self, report: &'a Report) -> csv::Result<()> {
        self.writer.write_record(["file", "function", "pass", "measure", "key", "value"])?;
        report.functions.iter().try_for_each(|function| self.function(function))?;
        (self.file, self.function) = ("", "");
        let is_by_function = report.functions.iter().any(|function| !function.passes.is_empty());
        for pass in &report.passes {
            self.pass = &pass.name;
            self.counts(&[("rewrites", &pass.rules), ("declined", &pass.declined)])?;
            if !is_by_function {
                self.counts(&[("pass_created", &pass.created), ("pass_removed", &pass.removed)])?;
            }
        }
        self.pass = "";
        report
            .optimisations
            .iter()
            .try_for_each(|kind| self.row("removed_by_kind", &kind.name, kind.removed.total()))?;
        self.counts(&[("skipped", &report.attempts.skipped), ("self_ns", &report.timers.flat())])?;
        if let Some(shapes) = &report.shapes {
            self.counts(&[("pattern", &shapes.patterns), ("dag_size", &shapes.dags.by_size)])?;
            self.counts(&[("constant_bits", &shapes.constant_bits), ("call_arguments", &shapes.call_arguments)])?;
        }
        Ok(self.writer.flush()?)
    }
}

impl Dumper for Csv {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut rows = Rows { writer: csv::Writer::from_writer(out), file: "", function: "", pass: "" };
        rows.report(subject.report).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => crate::Error::Unwritable(format!("{other:?}")),
        })
    }
}
