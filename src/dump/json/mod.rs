//! The report as JSON.

mod rows;

use std::io::{self, Write};

use self::rows::Value;
use super::{Dumper, Subject};
use crate::Result;
use crate::ir::Program;
use crate::parallel::map_in_order;
use crate::stats::{FunctionReport, Report, Stats};

/// Writes the whole report, with a line for each function and then one for the rest. [`Report::from_json`] reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json;

impl Json {
    /// Writes what dumping `stats.report(program).of_file(file)` would, in less time and memory.
    pub fn stream(stats: &mut Stats, program: &Program, file: &str, out: &mut dyn Write) -> Result<()> {
        let mut writer = Writer::begin(out)?;
        let prepare = |mut functions: Vec<FunctionReport>| {
            functions.iter_mut().for_each(|function| file.clone_into(&mut function.file));
            lines(&functions)
        };
        let rest = stats.report_in_parts(program, prepare, |text| writer.functions(text))?;
        writer.end(&rest)
    }
}

impl Dumper for Json {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut writer = Writer::begin(out)?;
        map_in_order(subject.report.functions.chunks(32).collect(), lines, |text| writer.functions(text))?;
        writer.end(&subject.report.without_functions())
    }
}

/// Each function after a comma and a line break.
fn lines(functions: &[FunctionReport]) -> Vec<u8> {
    let mut text = Vec::with_capacity(functions.len() * 4096);
    for function in functions {
        text.extend(b",\n");
        function.write(&mut text);
    }
    text
}

/// Puts the lines of the functions into the text of a report that has none.
struct Writer<'w> {
    out: &'w mut dyn Write,
    is_first: bool,
}

/// The text of a report without functions, split where those belong.
fn halves(report: &Report) -> io::Result<(String, String)> {
    let mut head = serde_json::to_string(report)?;
    let tail = head.split_off(head.find('[').map_or(0, |bracket| bracket + 1));
    Ok((head, tail))
}

impl<'w> Writer<'w> {
    fn begin(out: &'w mut dyn Write) -> Result<Writer<'w>> {
        out.write_all(halves(&Report::default())?.0.as_bytes())?;
        Ok(Writer { out, is_first: true })
    }

    fn functions(&mut self, lines: Vec<u8>) -> Result<()> {
        Ok(self.out.write_all(&lines[usize::from(std::mem::take(&mut self.is_first))..])?)
    }

    fn end(self, rest: &Report) -> Result<()> {
        Ok(writeln!(self.out, "\n{}", halves(rest)?.1)?)
    }
}
