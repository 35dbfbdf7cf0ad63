//! The report as JSON.

use std::io::{self, Write};

use super::{Dumper, Subject};
use crate::Result;
use crate::ir::Program;
use crate::parallel::map_in_order;
use crate::stats::{BlockReport, FunctionReport, Report, Stats};

/// Writes the whole report, with a line for each function and then one for the rest. [`Report::from_json`] reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json;

impl Json {
    /// Writes what dumping `stats.report(program).of_file(file)` would, in less time and memory.
    pub fn stream(stats: &mut Stats, program: &Program, file: &str, out: &mut dyn Write) -> Result<()> {
        let mut writer = Writer::begin(out)?;
        let prepare = |mut functions: Vec<FunctionReport>| {
            functions.iter_mut().for_each(|function| file.clone_into(&mut function.file));
            lines(functions)
        };
        let rest = stats.report_in_parts(program, prepare, |text| writer.functions(text))?;
        writer.end(&rest)
    }
}

impl Dumper for Json {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut writer = Writer::begin(out)?;
        map_in_order(
            subject.report.functions.chunks(32).collect(),
            |part| lines(part.to_vec()),
            |text| writer.functions(text),
        )?;
        writer.end(&subject.report.without_functions())
    }
}

/// Each function after a comma and a line break.
fn lines(functions: Vec<FunctionReport>) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(functions.len() * 4096);
    for mut function in functions {
        let blocks = std::mem::take(&mut function.blocks);
        text.extend(b",\n");
        serde_json::to_writer(&mut text, &function)?;
        text.truncate(text.len() - "]}".len());
        blocks.iter().for_each(|block| write_block(&mut text, block));
        text.pop_if(|last| *last == b',');
        text.extend(b"]}");
    }
    Ok(text)
}

/// Writes a block and a comma. Blocks are half of all text, and serde would search each of their keys for escapes.
fn write_block(text: &mut Vec<u8>, block: &BlockReport) {
    macro_rules! fields {
        ($($field:ident)*) => {$(
            text.extend_from_slice(concat!('"', stringify!($field), "\":").as_bytes());
            match $field {
                digit @ 0..10 => text.push(b'0' + digit as u8),
                number => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            }
            text.push(b',');
        )*};
    }
    let &BlockReport { id, nodes, internal, incoming, outgoing, executed } = block;
    text.push(b'{');
    fields!(id nodes internal incoming outgoing);
    if executed > 0 {
        fields!(executed);
    }
    text.pop();
    text.extend(b"},");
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

    fn functions(&mut self, lines: io::Result<Vec<u8>>) -> Result<()> {
        Ok(self.out.write_all(&lines?[usize::from(std::mem::take(&mut self.is_first))..])?)
    }

    fn end(self, rest: &Report) -> Result<()> {
        Ok(writeln!(self.out, "\n{}", halves(rest)?.1)?)
    }
}
