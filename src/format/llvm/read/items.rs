//! Finds the top-level items of a module, skipping over brackets, so that they can be parsed in any order.

use super::names::Ident;
use crate::format::scan::{Parsed, Scanner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum ItemKind {
    Type,
    Variable,
    Declare,
    Define,
    Attributes,
    Metadata,
    /// `target`, `source_filename`, `module asm` and comdats, which are written back as they are.
    Header,
    /// Use-list orders and summaries.
    Ignored,
}

pub(in crate::format) struct Item<'t> {
    pub kind: ItemKind,
    pub name: Option<Ident<'t>>,
    pub start: usize,
    /// Where its text goes on after `name =` or its keyword.
    pub rest: usize,
    /// Where the next item starts.
    pub end: usize,
}

/// The item that starts here, if one does; the scanner is then past its name or keyword.
fn head<'t>(s: &mut Scanner<'t>) -> Option<Item<'t>> {
    let start = s.at;
    let sigil = s.peek();
    let mut ahead = *s;
    let (kind, name) = match sigil {
        b'@' | b'%' | b'!' | b'$' | b'^' => {
            let name = Ident::parse(&mut ahead, sigil).ok()?;
            if !ahead.eat(b'=') {
                return None;
            }
            let kind = match sigil {
                b'@' => ItemKind::Variable,
                b'%' => ItemKind::Type,
                b'!' => ItemKind::Metadata,
                b'$' => ItemKind::Header,
                _ => ItemKind::Ignored,
            };
            (kind, Some(name))
        }
        _ => match ahead.word() {
            // A key in a summary.
            _ if ahead.peek() == b':' => return None,
            b"define" => (ItemKind::Define, None),
            b"declare" => (ItemKind::Declare, None),
            b"attributes" => (ItemKind::Attributes, None),
            b"target" if ahead.peek() != b'(' => (ItemKind::Header, None),
            b"source_filename" | b"module" => (ItemKind::Header, None),
            b"uselistorder" | b"uselistorder_bb" => (ItemKind::Ignored, None),
            _ => return None,
        },
    };
    *s = ahead;
    Some(Item { kind, name, start, rest: s.at, end: s.text.len() })
}

pub(in crate::format) fn split(text: &[u8]) -> Parsed<Vec<Item<'_>>> {
    let mut s = Scanner::new(text);
    if text.starts_with(b"BC\xC0\xDE") {
        return Err(s.fault("this is bitcode, not LLVM assembly"));
    }
    // Room that stays unused costs nothing, and growing would touch twice the memory.
    let mut items: Vec<Item<'_>> = Vec::with_capacity(text.len() / 512);
    while !s.is_done() {
        if let Some(item) = head(&mut s) {
            if let Some(last) = items.last_mut() {
                last.end = item.start;
            }
            items.push(item);
            continue;
        }
        let item = items.last_mut().ok_or_else(|| s.expected("a definition or declaration of LLVM assembly"))?;
        match s.peek() {
            b'@' if item.name.is_none() => item.name = Some(Ident::parse(&mut s, b'@')?),
            // A name is skipped with its sigil, or `@define` would start an item.
            b'@' | b'%' | b'!' if s.peek_at(1) != b'{' => {
                s.at += 1;
                s.skip()?;
            }
            _ => s.skip()?,
        }
    }
    Ok(items)
}
