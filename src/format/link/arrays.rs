//! Appending arrays, such as the lists of constructors: the parts of all units make one, in their order.

use std::io::Write;
use std::ops::Range;

use super::copy::{Copier, elements};
use super::resolve::{Fate, Place};
use super::symbol::{Symbol, globals_in};
use crate::Result;
use crate::format::llvm::{Ident, ItemKind};
use crate::format::scan::{Fault, Parsed};

/// The most elements that we spell out for a `zeroinitializer`.
const MOST_ZEROS: u64 = 1 << 20;

/// One unit's definition of an array, with linked names.
struct Part {
    /// From its name up to its type.
    head: Vec<u8>,
    element_type: Vec<u8>,
    /// Each with its type.
    elements: Vec<Vec<u8>>,
    /// What follows them, such as its section.
    tail: Vec<u8>,
}

/// Writes the definition of one array. All but its elements is as the first part has it.
pub(super) fn join(places: &[Place], copiers: &[Copier<'_, '_>], out: &mut Vec<u8>) -> Result<()> {
    let mut parts = Vec::new();
    for place in places {
        let copier = &copiers[place.unit];
        let part = read_part(copier, &copier.unit.symbols[place.index]);
        parts.push(part.map_err(|fault| copier.unit.locate(fault))?);
    }
    let elements: Vec<&[u8]> = parts.iter().flat_map(|part| &part.elements).map(Vec::as_slice).collect();
    let first = &parts[0];
    out.extend(&first.head);
    write!(out, "[{} x ", elements.len())?;
    out.extend([&first.element_type[..], b"] [", &elements.join(&b", "[..]), b"]", &first.tail, b"\n"].concat());
    Ok(())
}

fn read_part<'t>(copier: &Copier<'_, 't>, symbol: &Symbol<'t>) -> Parsed<Part> {
    let copy = |span: Range<usize>| {
        let mut text = Vec::new();
        copier.copy(span, ItemKind::Variable, &mut text).map(|()| text)
    };
    let start = symbol.name.span.start;
    let content = symbol.content.ok_or_else(|| Fault::new(start, "only an array can be appending"))?;
    let mut s = copier.unit.scanner(content);
    s.expect(b'[')?;
    let length: u64 = s.number()?;
    s.expect_word("x")?;
    let type_start = s.at;
    while s.peek() != b']' {
        s.skip()?;
    }
    let element_type = copy(type_start..s.at)?;
    s.expect(b']')?;

    let typed = |value: &str| [&element_type, &b" "[..], value.as_bytes()].concat();
    let mut kept = Vec::new();
    if length <= MOST_ZEROS && s.eat_word("zeroinitializer") {
        kept.resize(length as usize, typed("zeroinitializer"));
    } else if s.eat_word("c") {
        kept.extend(s.string()?.iter().map(|byte| typed(&byte.to_string())));
    } else {
        for span in elements(&mut s, b"[]")? {
            if is_needed(copier, symbol, &span)? {
                kept.push(copy(span)?);
            }
        }
    }
    Ok(Part {
        head: copy(start..content)?,
        element_type,
        elements: kept,
        tail: copy(s.at.min(symbol.end)..symbol.end)?,
    })
}

/// An element goes with the comdat that it names. That is how an inline variable is constructed just once.
fn is_needed<'t>(copier: &Copier<'_, 't>, array: &Symbol<'t>, element: &Range<usize>) -> Parsed<bool> {
    let named = globals_in(copier.unit.scanner(element.start), element.end)?;
    let has_fate = |name: &Ident<'t>, fate| copier.plan_of(name).is_some_and(|plan| plan.fate == fate);
    if named.iter().any(|name| has_fate(&name.value, Fate::Discarded)) {
        return Ok(false);
    }
    // A constructor or destructor may name the data that it is for. It runs only if this unit's copy is the one.
    let lists_functions = matches!(&array.name.value, Ident::Name(name) if matches!(&**name, b"llvm.global_ctors" | b"llvm.global_dtors"));
    if lists_functions && let [_, data] = &named[..] {
        return Ok(!has_fate(&data.value, Fate::Replaced));
    }
    Ok(true)
}
