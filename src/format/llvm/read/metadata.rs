//! The metadata outside of bodies: numbered nodes, named lists, and what is attached to entities.

use memchr::memmem;

use super::copier::Copier;
use super::items::Item;
use super::module::{MetadataNodes, Module};
use super::names::Ident;
use super::parser::Parser;
use super::positions::Positions;
use crate::format::llvm::attachments::{GlobalFate, is_dropped_flag, is_dropped_list, on_global};
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Snippet, SourceFunction};

/// The writer numbers its own nodes from the highest number of the input on.
const HIGHEST_NUMBER: u32 = 1 << 31;

/// Notes where each numbered node stands.
pub(super) fn index<'t>(module: &mut Module<'t>, items: &[&Item<'t>]) -> Parsed<()> {
    module.metadata = MetadataNodes::with_room_for(items.len());
    for item in items {
        Scanner::within(module.text, item.rest).skip_metadata()?;
        if let Some(Ident::Number(number)) = item.name {
            if number > HIGHEST_NUMBER {
                return Err(Fault::unsupported(item.start, "metadata with a number above 2^31"));
            }
            module.metadata.insert(number, item.rest);
            module.metadata_bound = module.metadata_bound.max(number + 1);
        }
    }
    Ok(())
}

/// The named list of this name.
pub(super) fn list<'i, 't>(items: &[&'i Item<'t>], name: &[u8]) -> Option<&'i Item<'t>> {
    items.iter().copied().find(|item| matches!(&item.name, Some(Ident::Name(own)) if **own == *name))
}

/// The metadata of a function or variable, while it is being parsed.
pub(super) struct Attachments<'t, 'm> {
    pub carried: Copier<'t, 'm>,
    pub source: Option<SourceFunction>,
}

impl<'t, 'm> Parser<'t, 'm> {
    pub(super) fn no_attachments(&self) -> Attachments<'t, 'm> {
        Attachments { carried: self.copier(), source: None }
    }

    /// Parses `!kind !12`, as often as it comes before the end of the item. `separator` goes before each copy.
    pub(super) fn attachments(
        &mut self,
        item: &Item<'_>,
        separator: &str,
        all: &mut Attachments<'t, 'm>,
    ) -> Parsed<()> {
        while self.s.at < item.end && self.s.peek() == b'!' {
            let at = self.s.at;
            self.s.advance(1);
            let kind = self.s.metadata_name();
            if kind == b"dbg" {
                all.source = Positions::new(self.module, self.cx).function(self.s);
            }
            self.s.skip_metadata()?;
            if on_global(kind) != GlobalFate::Dropped {
                all.carried.push(separator);
                all.carried.attachment(at)?;
            }
        }
        Ok(())
    }

    /// The places of the elements of a named list.
    fn elements_of(&mut self, item: &Item<'t>) -> Parsed<Vec<Scanner<'t>>> {
        self.s.at = item.rest;
        self.s.expect(b'!')?;
        self.s.list(b"{}", |s| {
            let element = *s;
            s.skip_metadata()?;
            Ok(element)
        })
    }

    /// The lines of the named lists that are carried.
    pub(super) fn named_metadata(&mut self, items: &[&Item<'t>]) -> Parsed<Snippet> {
        let mut lines = self.copier();
        for item in items {
            let Some(Ident::Name(name)) = &item.name else { continue };
            if is_dropped_list(name) {
                continue;
            }
            let mut elements = self.elements_of(item)?;
            if **name == *b"llvm.module.flags" {
                elements.retain(|&flag| !self.key_of_flag(flag).is_some_and(is_dropped_flag));
            }
            lines.push("!");
            lines.copy(item.start + 1..item.rest)?;
            lines.push(" !{");
            for (index, element) in elements.iter().enumerate() {
                lines.push(if index == 0 { "" } else { ", " });
                lines.numbered_metadata(element.at)?;
            }
            lines.push("}\n");
        }
        lines.finish()
    }

    /// The key of a module flag like `!{i32 1, !"key", i32 4}`.
    fn key_of_flag(&self, flag: Scanner<'t>) -> Option<&'t [u8]> {
        let mut s = self.module.follow(flag)?;
        if !s.eat(b'!') || !s.eat(b'{') || !s.eat_word("i32") {
            return None;
        }
        s.word();
        if s.eat(b',') && s.eat(b'!') { s.raw_string().ok() } else { None }
    }

    /// The text of each `DICompileUnit`.
    pub(super) fn compile_units(&mut self, items: &[&Item<'t>]) -> Parsed<Vec<&'t [u8]>> {
        let Some(item) = list(items, b"llvm.dbg.cu") else { return Ok(Vec::new()) };
        let mut units = Vec::new();
        for element in self.elements_of(item)? {
            let Some(mut s) = self.module.follow(element) else { continue };
            let start = s.at;
            s.skip_metadata()?;
            units.push(&s.text[start..s.at]);
        }
        Ok(units)
    }
}

/// Does a `DICompileUnit` ask for debug information in the object file, and not just for positions in messages?
pub(super) fn emits_line_tables(unit: &[u8]) -> bool {
    memmem::find(unit, b"emissionKind:").is_some() && memmem::find(unit, b"NoDebug").is_none()
}
