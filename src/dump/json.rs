//! The report as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::dumper::{Dumper, Subject};
use super::json_text::JsonText;
use crate::Result;
use crate::ir::Program;
use crate::parallel::map_in_order;
use crate::stats::{FunctionReport, Report, Stats};

/// The functions whose text is made together, on one thread.
const PART: usize = 32;

/// The bytes of a typical row.
const ROW_LENGTH: usize = 4096;

/// Writes the whole report, with a line for each function and then one for the rest. [`Report::from_json`] reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json;

impl Json {
    /// Writes what dumping `stats.report(program).of_file(file)` would, in less time and memory.
    pub fn stream(stats: &mut Stats, program: &Program, file: &str, out: &mut dyn Write) -> Result<()> {
        let mut writer = Writer::begin(out)?;
        let prepare = |mut functions: Vec<FunctionReport>| {
            for function in &mut functions {
                file.clone_into(&mut function.file);
            }
            lines(&functions)
        };
        let rest = stats.report_in_parts(program, prepare, |text| writer.functions(&text?))?;
        writer.end(&rest.of_file(file))
    }
}

impl Dumper for Json {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut writer = Writer::begin(out)?;
        let parts = subject.report.functions.chunks(PART).collect();
        map_in_order(parts, lines, |text| writer.functions(&text?))?;
        writer.end(&subject.report.without_functions())
    }
}

/// The rows, with a comma and a line break between them.
fn lines(functions: &[FunctionReport]) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(functions.len() * ROW_LENGTH);
    for function in functions {
        if !text.is_empty() {
            text.extend(b",\n");
        }
        function.serialize(&mut JsonText(&mut text))?;
    }
    Ok(text)
}

/// The text of a report without functions, split where those belong.
struct Halves {
    head: String,
    tail: String,
}

impl Halves {
    fn of(report: &Report) -> io::Result<Halves> {
        let mut head = serde_json::to_string(report)?;
        let inside_first_list = head.find('[').map_or(0, |bracket| bracket + 1);
        let tail = head.split_off(inside_first_list);
        Ok(Halves { head, tail })
    }
}

/// Puts the lines of the functions into the text of a report that has none.
struct Writer<'w> {
    out: &'w mut dyn Write,
    separator: &'static str,
}

impl<'w> Writer<'w> {
    fn begin(out: &'w mut dyn Write) -> Result<Writer<'w>> {
        out.write_all(Halves::of(&Report::default())?.head.as_bytes())?;
        Ok(Writer { out, separator: "\n" })
    }

    fn functions(&mut self, lines: &[u8]) -> Result<()> {
        self.out.write_all(self.separator.as_bytes())?;
        self.separator = ",\n";
        Ok(self.out.write_all(lines)?)
    }

    fn end(self, rest: &Report) -> Result<()> {
        Ok(writeln!(self.out, "\n{}", Halves::of(rest)?.tail)?)
    }
}
