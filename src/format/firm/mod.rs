//! libFirm's `.ir` export format. Read it with [`Format::Firm`](super::Format::Firm).
//!
//! The reader adds no node and merges none, so a census equals that of libFirm's own statistics.

mod graph;
mod initializers;
mod records;

use self::records::Tables;
use super::Opened;
use super::scan::{Fault, Parsed, Scanner};
use crate::ir::{Definition, Edit, Entity, Program};

/// Parses a string, or `NULL` for none. It escapes as C does.
fn string(s: &mut Scanner<'_>) -> Parsed<Vec<u8>> {
    if s.eat_word("NULL") {
        return Ok(Vec::new());
    }
    let mut rest = s.rest().strip_prefix(b"\"").ok_or_else(|| s.expected("a string"))?.iter();
    let mut text = Vec::new();
    loop {
        match rest.next().ok_or_else(|| s.fault("this string does not end"))? {
            b'"' => break,
            b'\\' => text.extend(rest.next().map(|&byte| if byte == b'n' { b'\n' } else { byte })),
            &byte => text.push(byte),
        }
    }
    s.advance(s.rest().len() - rest.len());
    Ok(text)
}

/// Parses `[a b ]`.
fn list<'t, T>(s: &mut Scanner<'t>, mut item: impl FnMut(&mut Scanner<'t>) -> Parsed<T>) -> Parsed<Vec<T>> {
    s.expect(b'[')?;
    std::iter::from_fn(|| (!s.eat(b']')).then(|| item(s))).collect()
}

/// Skips the rest of the record that the scanner is in, which ends with its line.
fn skip_line(s: &mut Scanner<'_>) {
    s.advance(memchr::memchr2(b'\n', b'\r', s.rest()).unwrap_or(s.rest().len()));
}

/// Skips the nodes of a function and the closing brace, and gives the function its labels on the way.
fn skip_body(s: &mut Scanner<'_>, function: Entity, tables: &Tables, program: &mut Program) -> Parsed<()> {
    while !s.eat(b'}') {
        let mut record = *s;
        if s.is_done() {
            return Err(s.expected("`}`"));
        } else if record.eat_word("BlockL") {
            let label = record.number::<u64>().and_then(|_| tables.global(&mut record))?;
            if !matches!(program[label].definition, Definition::Foreign(_)) {
                return Err(s.fault("this is no label, or one that another block has"));
            }
            program
                .update(label, |label| label.definition = Definition::Label(function))
                .map_err(|error| s.fault(error.to_string()))?;
        }
        skip_line(s);
    }
    Ok(())
}

pub(super) fn open(text: &[u8]) -> Parsed<Opened<'_>> {
    let mut s = Scanner::new(text);
    if s.peek() == b'#' {
        skip_line(&mut s);
    }
    let mut tables = Tables::default();
    let mut program = Program::new(tables.read_modes(&mut s)?);
    let initializers = tables.read_types(&mut s, &mut program)?;
    let (mut functions, mut bodies) = (Vec::new(), Vec::new());
    let mut defined = crate::ir::Set::default();
    while s.eat_word("irg") {
        let (at, function) = (s.at, tables.global(&mut s)?);
        if program[function].signature().is_none() || !defined.insert(function) {
            return Err(Fault::new(at, "this is no function, or one that is defined twice"));
        }
        let frame: u64 = s.number()?;
        s.expect(b'{')?;
        bodies.push((s.at, frame));
        skip_body(&mut s, function, &tables, &mut program)?;
        functions.push((function, s.at - at));
    }
    s.expect_word("constirg")?;
    let constants = initializers::read_constants(&mut s, &tables, &program)?;
    initializers::read_program(&mut s, &tables, &constants, initializers, &mut program)?;
    let read_body = Box::new(move |g: &mut Edit<'_>, index: usize| {
        let (at, frame) = bodies[index];
        graph::read(g, Scanner::within(text, at), &tables, frame)
    });
    Ok(Opened { program, functions, read_body })
}
