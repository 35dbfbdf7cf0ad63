//! The outline of a unit: its items and symbols. No function body is parsed for it.

use std::borrow::Cow;

use super::symbol::Symbol;
use crate::format::llvm::{Ident, Item, ItemKind, split};
use crate::format::scan::{Fault, Parsed, Scanner, is_word};
use crate::ir::{Map, Set};
use crate::{Error, Result};

/// Which of several groups of one name the linker keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    /// Any one.
    Any,
    /// The largest one.
    Largest,
    /// All.
    All,
}

pub(super) struct Comdat<'t> {
    pub name: Ident<'t>,
    pub selection: Selection,
    /// The selection as the text spells it.
    pub keyword: &'t [u8],
}

pub(super) struct Outline<'t> {
    pub file: &'t str,
    pub text: &'t [u8],
    pub items: Vec<Item<'t>>,
    /// One for each item that is a function, a variable or an alias, in their order.
    pub symbols: Vec<Symbol<'t>>,
    /// The index of each symbol.
    pub by_name: Map<Ident<'t>, usize>,
    pub comdats: Vec<Comdat<'t>>,
    pub source_filename: Option<Cow<'t, [u8]>>,
    pub layout: Option<Cow<'t, [u8]>>,
    pub triple: Option<Cow<'t, [u8]>>,
    /// The lines of module-level assembly.
    pub assembly: Vec<Cow<'t, [u8]>>,
    /// All of its numbered metadata and attribute groups have numbers below these.
    pub metadata_bound: u64,
    pub attribute_bound: u64,
}

impl<'t> Outline<'t> {
    pub fn read(file: &'t str, text: &'t [u8]) -> Result<Outline<'t>> {
        let mut outline = Outline {
            file,
            text,
            items: Vec::new(),
            symbols: Vec::new(),
            by_name: Map::default(),
            comdats: Vec::new(),
            source_filename: None,
            layout: None,
            triple: None,
            assembly: Vec::new(),
            metadata_bound: 0,
            attribute_bound: 0,
        };
        let items = split(text).map_err(|fault| outline.locate(fault))?;
        for item in &items {
            outline.add(item).map_err(|fault| outline.locate(fault))?;
        }
        outline.items = items;
        Ok(outline)
    }

    pub fn locate(&self, fault: Fault) -> Error {
        fault.locate(self.file, self.text)
    }

    pub fn scanner(&self, at: usize) -> Scanner<'t> {
        Scanner::within(self.text, at)
    }

    /// The items of a kind that have a name, with that name.
    pub fn named(&self, kind: ItemKind) -> impl Iterator<Item = (&Ident<'t>, &Item<'t>)> {
        self.items.iter().filter(move |item| item.kind == kind).filter_map(|item| Some((item.name.as_ref()?, item)))
    }

    fn add(&mut self, item: &Item<'t>) -> Parsed<()> {
        let mut s = self.scanner(item.rest);
        match (item.kind, &item.name) {
            (ItemKind::Variable | ItemKind::Declare | ItemKind::Define, _) => {
                let symbol = Symbol::parse(self.text, item)?;
                if self.by_name.insert(symbol.name.value.clone(), self.symbols.len()).is_some() {
                    return Err(Fault::new(item.start, format!("`@{}` is defined twice", symbol.name.value)));
                }
                self.symbols.push(symbol);
            }
            (ItemKind::Metadata, &Some(Ident::Number(number))) => {
                self.metadata_bound = self.metadata_bound.max(u64::from(number) + 1);
            }
            (ItemKind::Attributes, _) => {
                s.expect(b'#')?;
                self.attribute_bound = self.attribute_bound.max(u64::from(s.number::<u32>()?) + 1);
            }
            (ItemKind::Header, Some(name)) => {
                s.expect_word("comdat")?;
                let keyword = s.peek_word();
                let selection = s.known_word("a kind of comdat", |word| match word {
                    b"any" | b"exactmatch" | b"samesize" => Some(Selection::Any),
                    b"largest" => Some(Selection::Largest),
                    b"nodeduplicate" => Some(Selection::All),
                    _ => None,
                })?;
                self.comdats.push(Comdat { name: name.clone(), selection, keyword });
                expect_end(&s, item)?;
            }
            (ItemKind::Header, None) => self.add_header(item)?,
            _ => {}
        }
        Ok(())
    }

    fn add_header(&mut self, item: &Item<'t>) -> Parsed<()> {
        let mut s = self.scanner(item.rest);
        let key = s.word();
        s.eat(b'=');
        let value = s.string()?;
        match key {
            b"" => self.source_filename = Some(value),
            b"datalayout" => self.layout = Some(value),
            b"triple" => self.triple = Some(value),
            b"asm" => self.assembly.push(value),
            _ => return Err(self.scanner(item.rest).expected("`datalayout`, `triple` or `asm`")),
        }
        expect_end(&s, item)
    }

    /// The words in its assembly that may be names of its symbols. We cannot rename those.
    pub fn assembly_words(&self) -> Set<Vec<u8>> {
        let mut texts = self.assembly.clone();
        // Inline assembly can rely on a local symbol only if that is marked as used.
        let has = |name: &'static str| self.by_name.contains_key(&Ident::Name(name.as_bytes().into()));
        if has("llvm.used") || has("llvm.compiler.used") {
            for at in memchr::memmem::find_iter(self.text, b" asm ") {
                let mut s = self.scanner(at);
                while !s.word().is_empty() {}
                texts.extend(s.string().ok());
            }
        }
        let is_separator = |&byte: &u8| !is_word(byte) || byte == b'-' || byte == b'$';
        texts.iter().flat_map(|text| text.split(is_separator)).map(<[u8]>::to_vec).collect()
    }
}

pub(super) fn expect_end(s: &Scanner<'_>, item: &Item<'_>) -> Parsed<()> {
    if s.at != item.end {
        return Err(s.expected("the next definition or declaration"));
    }
    Ok(())
}
