//! libFirm's `.ir` export format. Read it with [`Format::Firm`](super::Format::Firm).
//!
//! The reader adds no node and merges none, so a census equals that of libFirm's own statistics.
//!
//! A file has the sections `modes`, `typegraph` (read by `tables`), one `irg` for each function (`graph`), `constirg`
//! (`constants`) and `program` (`entities`).

mod constants;
mod entities;
mod graph;
mod initializers;
mod modes;
mod signatures;
mod syntax;
mod tables;
mod types;

use self::constants::Constants;
use self::modes::Modes;
use self::syntax::{records, skip_line};
use self::tables::Tables;
use self::types::Id;
use super::Opened;
use super::scan::{Fault, Parsed, Scanner};
use crate::ir::{Definition, Edit, Entity, Program, Set};

/// An `irg` section that is still text.
struct Body {
    /// Where its first record stands.
    at: usize,
    frame: Id,
}

pub(super) fn open(text: &[u8]) -> Parsed<Opened<'_>> {
    let mut s = Scanner::new(text);
    if s.peek() == b'#' {
        skip_line(&mut s);
    }
    let modes = Modes::read(&mut s)?;
    let mut program = Program::new(modes.target.clone());
    let tables = Tables::read(&mut s, modes, &mut program)?;

    let mut functions = Vec::new();
    let mut bodies = Vec::new();
    let mut defined = Set::default();
    while s.eat_word("irg") {
        let start = s.at;
        let function = tables.global(&mut s)?;
        if program[function].signature().is_none() || !defined.insert(function) {
            return Err(Fault::new(start, "this is no function, or one that is defined twice"));
        }
        let frame = tables.types.id(&mut s)?;
        bodies.push(Body { at: s.at + 1, frame });
        records(&mut s, |record| claim_label(record, function, &tables, &mut program))?;
        functions.push((function, s.at - start));
    }

    let constants = Constants::read(&mut s, &tables)?;
    entities::finish(&mut s, &tables, &constants, &defined, &mut program)?;
    let read_body = Box::new(move |g: &mut Edit<'_>, index: usize| {
        let Body { at, frame } = bodies[index];
        graph::read(g, Scanner::within(text, at), &tables, frame)
    });
    Ok(Opened { program, functions, read_body })
}

/// Gives the function its label, if the record is that of a block with one. Bodies are read in parallel, and cannot
/// change entities.
fn claim_label(record: &mut Scanner<'_>, function: Entity, tables: &Tables<'_>, program: &mut Program) -> Parsed<()> {
    let start = *record;
    if !record.eat_word("BlockL") {
        return Ok(());
    }
    let _block: Id = record.number()?;
    let label = tables.global(record)?;
    if !matches!(program[label].definition, Definition::Foreign(_)) {
        return Err(start.fault("this is no label, or one that another block has"));
    }
    let claimed = program.update(label, |label| label.definition = Definition::Label(function));
    claimed.map_err(|error| start.fault(error.to_string()))
}
