//! Copying the text of a unit, with the names and numbers that things have in the linked program.

use std::ops::Range;

use super::outline::Outline;
use super::resolve::{Fate, SymbolPlan};
use super::symbol::end_of_name;
use super::types::TypePlan;
use crate::format::llvm::{Ident, ItemKind};
use crate::format::scan::{Fault, Parsed, Scanner, decimal};

/// One unit, and what changes in it.
pub(super) struct Copier<'c, 't> {
    pub unit: &'c Outline<'t>,
    pub symbols: &'c [SymbolPlan],
    pub types: &'c TypePlan<'t>,
    /// What is added to the numbers of its metadata and attribute groups.
    pub first_metadata: u64,
    pub first_attributes: u64,
}

impl<'t> Copier<'_, 't> {
    /// The items that survive. The others leave their lines empty, so that an error names the right line.
    pub fn copy_unit(&self) -> Parsed<Vec<u8>> {
        let mut out = Vec::with_capacity(self.unit.text.len());
        let mut plans = self.symbols.iter();
        let mut done = 0;
        for item in &self.unit.items {
            let plan = match item.kind {
                ItemKind::Variable | ItemKind::Declare | ItemKind::Define => plans.next(),
                _ => None,
            };
            let survives = match (item.kind, &item.name) {
                (ItemKind::Type, Some(name)) => self.types.defined.contains(name),
                (ItemKind::Attributes, _) | (ItemKind::Metadata, Some(Ident::Number(_))) => true,
                _ => plan.is_some_and(|plan| plan.fate == Fate::Kept),
            };
            if !survives {
                continue;
            }
            out.resize(out.len() + count_lines(&self.unit.text[done..item.start]), b'\n');
            let mut patches: Vec<_> = plan.iter().flat_map(|plan| &plan.patches).collect();
            patches.sort_by_key(|patch| patch.span.start);
            done = item.start;
            for patch in patches {
                self.copy(done..patch.span.start, item.kind, &mut out)?;
                out.extend(&patch.text);
                out.push(b' ');
                done = patch.span.end;
            }
            self.copy(done..item.end, item.kind, &mut out)?;
            done = item.end;
        }
        out.push(b'\n');
        Ok(out)
    }

    /// Copies a stretch of an item of some kind, without its comments.
    pub fn copy(&self, span: Range<usize>, kind: ItemKind, out: &mut Vec<u8>) -> Parsed<()> {
        let text = &self.unit.text[..span.end];
        let renames_types = !self.types.renamed.is_empty();
        let mut at = span.start;
        while let Some(distance) = text[at..].iter().position(|&byte| MAY_CHANGE[usize::from(byte)]) {
            out.extend(&text[at..at + distance]);
            at += distance;
            let rest = &text[at..];
            let end = match rest {
                [b';', ..] => at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map_or(text.len(), |end| at + 2 + end),
                [b'"', ..] => end_of_name(text, at),
                [b'%', ..] if !renames_types => at + 1,
                [b'@' | b'%', ..] | [b'!' | b'#', b'0'..=b'9', ..] => end_of_name(text, at + 1),
                _ => at + 1,
            };
            let token = &text[at..end];
            match token {
                [b';', ..] => {}
                [b'@', ..] => out.extend(self.global(at, kind)?.unwrap_or(token)),
                [b'%', _, ..] => out.extend(self.local(at).unwrap_or(token)),
                [b'!', digits @ ..] if let Some(number) = decimal(digits) => self.metadata(number, at, out)?,
                [b'#', digits @ ..] if let Some(number) = decimal(digits) => self.attribute_group(number, out),
                _ => out.extend(token),
            }
            at = end;
            if token == b"\n" && renames_types && kind == ItemKind::Define {
                at = self.label(text, at, out);
            }
        }
        out.extend(&text[at..]);
        Ok(())
    }

    /// What is written for the `@name` at `at`, if that is something else.
    fn global(&self, at: usize, kind: ItemKind) -> Parsed<Option<&[u8]>> {
        let name = Ident::parse(&mut self.unit.scanner(at), b'@')?;
        let Some(plan) = self.plan_of(&name) else {
            // Another unit's symbol must not step in. Only intrinsics need no declaration.
            if matches!(&name, Ident::Name(name) if name.starts_with(b"llvm.")) {
                return Ok(None);
            }
            return Err(Fault::new(at, format!("`@{name}` is not defined")));
        };
        match plan.fate {
            Fate::Discarded if kind == ItemKind::Metadata => Ok(Some(b"null")),
            Fate::Discarded => {
                Err(Fault::new(at, format!("`@{name}` is local to a comdat that another unit provides")))
            }
            Fate::Kept | Fate::Replaced => Ok(plan.name.as_deref()),
        }
    }

    pub fn plan_of(&self, name: &Ident<'t>) -> Option<&SymbolPlan> {
        self.unit.by_name.get(name).map(|&index| &self.symbols[index])
    }

    /// What is written for the `%name` at `at`, if that is something else. We do not know whether it is a type. A
    /// value or a block that is named like a type is renamed with it, which does no harm.
    fn local(&self, at: usize) -> Option<&[u8]> {
        let name = Ident::parse(&mut self.unit.scanner(at), b'%').ok()?;
        self.types.renamed.get(&name).map(Vec::as_slice)
    }

    /// Renames the block that begins on the line at `at`, if it is named like a type. Gives where to go on.
    fn label(&self, text: &[u8], at: usize, out: &mut Vec<u8>) -> usize {
        let start = at + text[at..].iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
        let end = end_of_name(text, start);
        if text.get(end) == Some(&b':')
            && let Ok(name) = self.unit.scanner(start).name()
            && let Some(renamed) = self.types.renamed.get(&Ident::Name(name))
        {
            out.extend(&renamed[1..]);
            return end;
        }
        at
    }

    fn metadata(&self, number: u64, at: usize, out: &mut Vec<u8>) -> Parsed<()> {
        if number >= self.unit.metadata_bound {
            return Err(Fault::new(at, "this metadata is not defined"));
        }
        write_number(out, b'!', self.first_metadata + number);
        Ok(())
    }

    /// LLVM takes a group that is not defined for an empty one.
    fn attribute_group(&self, number: u64, out: &mut Vec<u8>) {
        if number < self.unit.attribute_bound {
            write_number(out, b'#', self.first_attributes + number);
        }
    }
}

/// The bytes with which a name, a number, a string, a comment or a line begins.
static MAY_CHANGE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'@' | b'%' | b'!' | b'#' | b'"' | b';' | b'/' | b'\n');
        byte += 1;
    }
    table
};

pub(super) fn write_number(out: &mut Vec<u8>, sigil: u8, number: u64) {
    out.push(sigil);
    out.extend(itoa::Buffer::new().format(number).as_bytes());
}

pub(super) fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Parses a list in brackets, and gives where each of its elements stands.
pub(super) fn elements(s: &mut Scanner<'_>, brackets: &[u8; 2]) -> Parsed<Vec<Range<usize>>> {
    let [_, close] = *brackets;
    s.list(brackets, |s| {
        let start = s.at;
        while s.peek() != b',' && s.peek() != close {
            s.skip()?;
        }
        Ok(start..s.at)
    })
}
