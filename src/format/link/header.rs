//! What the units say about their machine, and their module-level assembly.

use super::outline::Outline;
use crate::format::scan::write_string;
use crate::{Error, Result};

/// Writes the header of the linked program. It fails if the units are for different machines.
pub(super) fn write(units: &[Outline<'_>], out: &mut Vec<u8>) -> Result<()> {
    let source_filename = units.iter().find_map(|unit| unit.source_filename.as_deref());
    let triple = agreed(units, "targets", |unit| unit.triple.as_deref(), architecture)?;
    let layout = agreed(units, "data layouts", |unit| unit.layout.as_deref(), |layout| layout)?;
    let mut line = |keyword: &str, value: Option<&[u8]>| {
        if let Some(value) = value {
            out.extend(keyword.bytes());
            write_string(out, value);
            out.push(b'\n');
        }
    };
    line("source_filename = ", source_filename);
    line("target datalayout = ", layout);
    line("target triple = ", triple);
    for assembly in units.iter().flat_map(|unit| &unit.assembly) {
        line("module asm ", Some(assembly));
    }
    Ok(())
}

/// Compilers name the vendor and the version of one system differently, so only this part of a triple must agree.
fn architecture(triple: &[u8]) -> &[u8] {
    &triple[..memchr::memchr(b'-', triple).unwrap_or(triple.len())]
}

/// The first value that a unit states. All others that state one must have the same `essence`.
fn agreed<'u, 't>(
    units: &'u [Outline<'t>],
    what: &str,
    stated: impl Fn(&'u Outline<'t>) -> Option<&'u [u8]>,
    essence: fn(&[u8]) -> &[u8],
) -> Result<Option<&'u [u8]>> {
    let mut values = units.iter().filter_map(|unit| Some((unit.file, stated(unit)?)));
    let Some((first_file, first)) = values.next() else { return Ok(None) };
    if let Some((file, other)) = values.find(|(_, other)| essence(other) != essence(first)) {
        let [first, other] = [first, other].map(String::from_utf8_lossy);
        let message = format!("{first_file} and {file} cannot be linked: their {what} are `{first}` and `{other}`");
        return Err(Error::Misuse(message));
    }
    Ok(Some(first))
}
