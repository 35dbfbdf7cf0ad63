//! The report as JSON.

use std::io::Write;

use super::{Dumper, Subject};
use crate::Result;
use crate::parallel::map_in_order;
use crate::stats::{FunctionReport, Report};

/// Writes the whole report, with a line for each function. [`Report::from_json`] reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json;

impl Dumper for Json {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let Report { functions, .. } = subject.report;
        // The functions are the last key, and nearly all of the text.
        let head = serde_json::to_vec(&subject.report.without_functions()).map_err(std::io::Error::from)?;
        out.write_all(head.strip_suffix(b"]}").unwrap_or(&head))?;
        let lines = |functions: &[FunctionReport]| {
            let mut text = Vec::with_capacity(functions.len() * 4096);
            for function in functions {
                text.extend(b",\n");
                serde_json::to_writer(&mut text, function)?;
            }
            Ok::<_, std::io::Error>(text)
        };
        let mut first_comma = 1;
        map_in_order(functions.chunks(16).collect(), lines, |text| {
            Ok(out.write_all(&text?[std::mem::take(&mut first_comma)..])?)
        })?;
        Ok(out.write_all(b"\n]}\n")?)
    }
}
