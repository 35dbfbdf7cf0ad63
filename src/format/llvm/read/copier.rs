//! Turning stretches of the input into text that we can carry and write back.
//!
//! The copy stands on its own. It has a hole for each entity, and spells out attribute groups, metadata and the names
//! that are short for a type.

use std::ops::Range;

use super::names::Ident;
use super::parser::Parser;
use crate::format::llvm::attributes::FLAGS;
use crate::format::llvm::holes::{DEFINITION, HOLE, LABEL_HOLE};
use crate::format::scan::{Fault, Parsed, write_escape};
use crate::ir::{Entity, Set, Snippet, Text};

/// A list of metadata is spelt out in its place up to this depth, and while the text is no longer than this. Beyond
/// that it keeps its number, so the copy of a shared node cannot grow without bound.
const DEEPEST_IN_PLACE: usize = 6;
const LONGEST_IN_PLACE: usize = 1 << 12;

/// A stretch of the input that a hole stands for.
pub(super) struct Cut {
    pub span: Range<usize>,
    pub hole: u8,
}

pub(super) struct Copier<'t, 'm> {
    pub p: Parser<'t, 'm>,
    pub text: Vec<u8>,
    pub entities: Vec<Entity>,
    /// The metadata that the text names by number, and whose definition is still to be copied, with its place.
    undefined: Vec<(u32, usize)>,
    named: Set<u32>,
    /// How many lists of metadata are being spelt out in their places.
    depth: usize,
}

impl<'t, 'm> Parser<'t, 'm> {
    pub(super) fn copier(&self) -> Copier<'t, 'm> {
        Copier {
            p: self.fork(self.s.at),
            text: Vec::new(),
            entities: Vec::new(),
            undefined: Vec::new(),
            named: Set::default(),
            depth: 0,
        }
    }

    /// The text of `span` on one line.
    pub(super) fn snippet(&self, span: Range<usize>) -> Parsed<Snippet> {
        let mut copier = self.copier();
        copier.copy(span)?;
        copier.finish()
    }
}

impl Copier<'_, '_> {
    pub fn push(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend_from_slice(text.as_ref());
    }

    pub fn copy(&mut self, span: Range<usize>) -> Parsed<()> {
        self.copy_with_holes(span, &[])
    }

    /// Copies a stretch after a space, unless it is empty.
    pub fn append(&mut self, span: Range<usize>) -> Parsed<()> {
        if !span.is_empty() {
            self.push(" ");
        }
        self.copy(span)
    }

    /// Copies a stretch with a hole for each of the sorted `cuts`.
    pub fn copy_with_holes(&mut self, span: Range<usize>, cuts: &[Cut]) -> Parsed<()> {
        let mut cuts = cuts.iter().peekable();
        self.p.s.at = span.start;
        while self.p.s.at < span.end {
            // A node may come to run where its result is poison, which this word would turn into a fault.
            if !self.p.module.keeps_noundef && self.p.s.eat_word("noundef") {
                continue;
            }
            match cuts.next_if(|cut| cut.span.start == self.p.s.at) {
                Some(cut) => {
                    self.text.push(cut.hole);
                    self.p.s.at = cut.span.end;
                }
                None => self.item()?,
            }
            if self.p.s.at < span.end {
                self.space();
            }
        }
        Ok(())
    }

    /// Adds a space if the next token has a space or a comment before it.
    pub fn space(&mut self) {
        let before = self.p.s.text[self.p.s.at - 1];
        if before.is_ascii_whitespace() || before == b'/' {
            self.push(" ");
        }
    }

    /// Copies a token, or what it stands for.
    pub fn item(&mut self) -> Parsed<()> {
        match self.p.s.peek() {
            b'@' => match self.p.undeclared_intrinsic() {
                Some(name) => self.push([b"@llvm.", name].concat()),
                None => {
                    let entity = self.p.global()?;
                    self.hole_for(entity);
                }
            },
            b'b' if self.p.s.eat_word("blockaddress") => {
                let label = self.p.block_address()?;
                self.hole_for(label);
            }
            b'#' => self.attribute_group()?,
            b'!' => self.metadata()?,
            b'%' => self.local_or_type()?,
            _ => self.token()?,
        }
        Ok(())
    }

    fn hole_for(&mut self, entity: Entity) {
        self.entities.push(entity);
        self.text.push(HOLE);
    }

    fn local_or_type(&mut self) -> Parsed<()> {
        let mut ahead = self.p.s;
        let name = Ident::parse(&mut ahead, b'%')?;
        match self.p.module.abbreviations.get(&name) {
            // In a body that is carried whole, we could not tell the uses of the two apart.
            Some(_) if ahead.peek() == b'=' => {
                Err(Fault::unsupported(self.p.s.at, "a value with the name of a type here"))
            }
            Some(definition) => {
                self.push(definition);
                self.p.s = ahead;
                Ok(())
            }
            None => self.name(self.p.s.at),
        }
    }

    fn attribute_group(&mut self) -> Parsed<()> {
        let cx = self.p.cx;
        let group = self.p.attribute_group()?;
        let mut spelt = Vec::new();
        for (name, flag) in FLAGS {
            if group.flags.contains(flag) {
                spelt.extend([" ", name].concat().bytes());
            }
        }
        spelt.extend(&cx[group.carried]);
        spelt.extend(&cx[group.features]);
        self.push(spelt.trim_ascii());
        Ok(())
    }

    /// Copies a word, a string or one other byte.
    pub fn token(&mut self) -> Parsed<()> {
        let s = &mut self.p.s;
        match s.peek() {
            b'"' => {
                self.text.push(b'"');
                for &byte in s.raw_string()? {
                    match byte {
                        HOLE | LABEL_HOLE | ..b' ' | 0x7F.. => write_escape(&mut self.text, byte),
                        _ => self.text.push(byte),
                    }
                }
                self.text.push(b'"');
            }
            byte if byte.is_ascii_graphic() && byte != HOLE && byte != LABEL_HOLE => {
                let token = &s.rest()[..s.peek_word().len().max(1)];
                self.text.extend(token);
                s.advance(token.len());
            }
            _ => return Err(s.expected("a token")),
        }
        Ok(())
    }

    /// Copies the sigil and the name that stand at `at`.
    pub fn name(&mut self, at: usize) -> Parsed<()> {
        self.p.s.at = at;
        self.token()?;
        self.token()
    }

    /// Copies `!kind !12`, which stands at `at`.
    pub fn attachment(&mut self, at: usize) -> Parsed<()> {
        self.p.s.at = at + 1;
        let kind = self.p.s.metadata_name();
        self.push([b"!", kind, b" "].concat());
        self.metadata()
    }

    /// Copies the metadata that comes next.
    fn metadata(&mut self) -> Parsed<()> {
        if !self.p.s.peek_at(1).is_ascii_digit() {
            return self.literal_node();
        }
        let (number, place) = self.reference()?;
        let is_plain_list = self.p.s.text[place..].starts_with(b"!{");
        if !is_plain_list || self.depth == DEEPEST_IN_PLACE || self.text.len() > LONGEST_IN_PLACE {
            self.name_node(number, place);
            return Ok(());
        }
        let after = std::mem::replace(&mut self.p.s.at, place);
        self.depth += 1;
        self.literal_node()?;
        self.depth -= 1;
        self.p.s.at = after;
        Ok(())
    }

    /// Copies `!12` as it is, where LLVM wants a number.
    pub fn numbered_metadata(&mut self, at: usize) -> Parsed<()> {
        self.p.s.at = at;
        if !self.p.s.peek_at(1).is_ascii_digit() {
            return self.literal_node();
        }
        let (number, place) = self.reference()?;
        self.name_node(number, place);
        Ok(())
    }

    /// Parses `!12`, and gives the number and the place of the definition.
    fn reference(&mut self) -> Parsed<(u32, usize)> {
        let at = self.p.s.at;
        self.p.s.expect(b'!')?;
        let number = self.p.s.number()?;
        match self.p.module.metadata.get(number) {
            Some(node) => Ok((number, node.place)),
            None => Err(Fault::new(at, "this metadata is not defined")),
        }
    }

    fn name_node(&mut self, number: u32, place: usize) {
        let module = self.p.module;
        let is_unit = module.follow(self.p.fork(place).s).is_some_and(|s| s.rest().starts_with(b"!DICompileUnit"));
        if is_unit {
            // The writer gives this number to the first unit of its own.
            return self.push(format!("!{}", module.metadata_bound));
        }
        self.push(format!("!{number}"));
        if self.named.insert(number) {
            self.undefined.push((number, place));
        }
    }

    /// Copies `!"text"`, `!{..}` or `!DIThing(..)`.
    fn literal_node(&mut self) -> Parsed<()> {
        let mut after = self.p.s;
        after.skip_metadata()?;
        self.p.s.enter()?;
        self.token()?;
        while self.p.s.at < after.at {
            self.space();
            self.item()?;
        }
        self.p.s.leave();
        Ok(())
    }

    /// Gives what has been copied, with the definitions that it needs, and starts afresh.
    pub fn finish(&mut self) -> Parsed<Snippet> {
        let resume_at = self.p.s.at;
        while let Some((number, place)) = self.undefined.pop() {
            self.text.push(DEFINITION);
            self.push(format!("!{number} = "));
            self.p.s.at = place;
            if self.p.s.eat_word("distinct") {
                self.push("distinct ");
            }
            self.literal_node()?;
        }
        self.p.s.at = resume_at;
        self.named.clear();
        Ok(Snippet { text: self.take_text(), entities: std::mem::take(&mut self.entities) })
    }

    /// Gives what has been copied, which names no entity and no metadata.
    pub fn take_text(&mut self) -> Text {
        let text = if self.text.is_empty() { Text::EMPTY } else { self.p.cx.text(&self.text) };
        self.text.clear();
        text
    }
}
