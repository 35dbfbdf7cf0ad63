//! Reading everything outside of function bodies, in an order in which each step finds what it needs.

use memchr::memmem;

use super::items::{Item, ItemKind};
use super::marks::{self, Evidence};
use super::module::{FunctionText, Module};
use super::names::Ident;
use super::parser::Parser;
use super::{metadata, types};
use crate::Error;
use crate::format::llvm::attachments::LINE_COVERAGE;
use crate::format::llvm::attributes::Attribute;
use crate::format::llvm::facts;
use crate::format::llvm::origin::shows_newer_flags;
use crate::format::llvm::target::{self, AddressSpaces};
use crate::format::scan::{Fault, Parsed, Scanner, is_word};
use crate::ir::{Definition, Entity, Global, GlobalFlags, Linkage, Name, Program, Set, Snippet, Target, Unmodelled};

pub(super) struct Outline<'t> {
    pub module: Module<'t>,
    pub program: Program,
    pub bodies: Vec<FunctionText<'t>>,
}

/// An entity, and the item that defines it.
struct Declared<'i, 't> {
    entity: Entity,
    item: &'i Item<'t>,
}

fn blame(at: usize) -> impl Fn(Error) -> Fault {
    move |error| Fault::new(at, error.to_string())
}

impl<'t> Outline<'t> {
    pub fn read(text: &'t [u8], items: &[Item<'t>]) -> Parsed<Outline<'t>> {
        let of_kind = |kind| items.iter().filter(|item| item.kind == kind).collect::<Vec<_>>();
        let headers = of_kind(ItemKind::Header);
        let metadata = of_kind(ItemKind::Metadata);

        let (target, spaces) = read_target(text, &headers)?;
        let module = Module { text, spaces, ..Module::default() };
        let mut outline = Outline { module, program: Program::new(target), bodies: Vec::new() };
        types::resolve(&mut outline.module, &mut outline.program, &of_kind(ItemKind::Type))?;
        outline.read_attribute_groups(&of_kind(ItemKind::Attributes))?;
        metadata::index(&mut outline.module, &metadata)?;
        let declared = outline.declare(items)?;
        outline.declare_labels(&declared)?;
        for global in &declared {
            outline.define(global)?;
        }
        outline.read_preamble(&headers, &metadata)?;
        outline.keep_what_text_names()?;
        outline.settle_functions(&metadata)?;
        Ok(outline)
    }

    fn parser(&self, at: usize) -> Parser<'t, '_> {
        Parser::new(&self.module, &self.program, at)
    }

    fn read_attribute_groups(&mut self, items: &[&Item<'t>]) -> Parsed<()> {
        for item in items {
            let mut parser = self.parser(item.rest);
            let (number, group) = parser.attribute_group_definition()?;
            parser.expect_end(item)?;
            let carried = &self.program.context()[group.carried];
            self.module.keeps_noundef |= facts::has_word(carried, "sanitize_memory");
            self.module.keeps_access_types |= facts::has_word(carried, "sanitize_type");
            self.module.attribute_groups.insert(number, group);
        }
        Ok(())
    }

    /// Gives each variable and function an entity, so that all can name each other.
    fn declare<'i>(&mut self, items: &'i [Item<'t>]) -> Parsed<Vec<Declared<'i, 't>>> {
        let is_global =
            |item: &&Item<'_>| matches!(item.kind, ItemKind::Variable | ItemKind::Declare | ItemKind::Define);
        // The numbers of unnamed entities must be dense, and ours would not stay so. They get names as LLVM gives them.
        let mut taken = Set::default();
        for item in items.iter().filter(is_global) {
            if let Some(Ident::Name(name)) = &item.name
                && name.starts_with(b"__unnamed_")
            {
                taken.insert(&**name);
            }
        }
        let count = items.iter().filter(is_global).count();
        // Labels and the passes add a few.
        self.program.reserve(count + count / 8);
        let mut declared = Vec::with_capacity(count);
        for item in items.iter().filter(is_global) {
            let ident = item.name.as_ref().ok_or_else(|| Fault::new(item.start, "this function has no name"))?;
            let name = match ident {
                Ident::Name(name) => Name::from(&**name),
                Ident::Number(number) => {
                    let mut name = format!("__unnamed_{number}");
                    while taken.contains(name.as_bytes()) {
                        name.push('_');
                    }
                    name.as_str().into()
                }
            };
            let Ok(entity) = self.program.add(Global::new(name, Definition::Foreign(Snippet::default()))) else {
                return Err(Fault::new(item.start, format!("`@{ident}` is defined twice")));
            };
            if let Ident::Number(number) = ident {
                self.module.numbered_globals.insert(*number, entity);
            }
            declared.push(Declared { entity, item });
        }
        Ok(declared)
    }

    /// Gives each address-taken block an entity. Bodies are read in parallel, and cannot add any.
    fn declare_labels(&mut self, declared: &[Declared<'_, 't>]) -> Parsed<()> {
        const KEYWORD: &[u8] = b"blockaddress";
        let has_body = |function: Entity| {
            let index = declared.binary_search_by_key(&function, |global| global.entity);
            index.is_ok_and(|index| declared[index].item.kind == ItemKind::Define)
        };
        for at in memmem::find_iter(self.module.text, KEYWORD) {
            // The word may also stand in a string or a comment.
            let Ok((name, block)) = block_address(Scanner::within(self.module.text, at + KEYWORD.len())) else {
                continue;
            };
            let Some(function) = self.module.lookup(&self.program, &name).filter(|&function| has_body(function)) else {
                continue;
            };
            let labels = self.module.labels.entry(function).or_default();
            if labels.contains_key(&block) {
                continue;
            }
            let name = self.program.unused_name(format!("{}:{block}", self.program[function].name).as_bytes());
            let mut label = Global { linkage: Linkage::Private, ..Global::new(name, Definition::Label(function)) };
            // A body that is carried whole keeps the names of its blocks.
            label.spelling.before = self.program.context().text(block.spelt(b'%'));
            labels.insert(block, self.program.add(label).map_err(blame(at))?);
        }
        Ok(())
    }

    fn define(&mut self, declared: &Declared<'_, 't>) -> Parsed<()> {
        let &Declared { entity, item } = declared;
        let mut parser = self.parser(item.rest);
        let global = if item.kind == ItemKind::Variable {
            parser.variable(item, entity)?
        } else {
            let head = parser.function_head(item, entity)?;
            self.bodies.extend(head.body);
            if head.is_speculatable {
                self.module.speculatable.insert(entity);
            }
            head.global
        };
        self.program.update(entity, |old| *old = global).map_err(blame(item.start))
    }

    fn read_preamble(&mut self, headers: &[&Item<'t>], metadata: &[&Item<'t>]) -> Parsed<()> {
        let mut parser = self.parser(0);
        let header = parser.header(headers)?;
        let lists = parser.named_metadata(metadata)?;
        let units = parser.compile_units(metadata)?;
        let preamble = &mut self.program.preamble;
        preamble.header = header;
        preamble.metadata = lists.text;
        preamble.metadata_entities = lists.entities;
        preamble.metadata_bound = self.module.metadata_bound;
        preamble.line_tables = units.into_iter().any(metadata::emits_line_tables);
        self.program.preamble.has_newer_flags = shows_newer_flags(&self.program, self.module.text);
        Ok(())
    }

    /// Keeps the entities that named metadata, assembly or the value of an attribute names.
    fn keep_what_text_names(&mut self) -> Parsed<()> {
        let cx = self.program.shared_context();
        let mut texts = assembly_in(self.module.text);
        for group in self.module.attribute_groups.values() {
            texts.extend(Attribute::all_in(&cx[group.carried]).filter_map(|attribute| attribute.named_function()));
        }
        let mut named = self.program.preamble.metadata_entities.clone();
        for word in texts.into_iter().flat_map(symbols_in) {
            named.extend(self.program.lookup(word));
            // Some targets put `_` before each symbol.
            named.extend(word.strip_prefix(b"_").and_then(|bare| self.program.lookup(bare)));
        }
        for entity in named {
            self.program.update(entity, |global| global.flags |= GlobalFlags::KEPT).map_err(blame(0))?;
        }
        Ok(())
    }

    /// Gives the functions the facts that depend on the whole module.
    fn settle_functions(&mut self, metadata: &[&Item<'t>]) -> Parsed<()> {
        let defined: Vec<Entity> = self.bodies.iter().map(|text| text.function).collect();
        facts::derive(&mut self.program, &defined).map_err(blame(0))?;
        let units = self.parser(0).compile_units(metadata)?;
        let evidence = Evidence {
            units: &units,
            metadata: metadata.first().map_or(&[], |first| &self.module.text[first.start..]),
            has_typed_pointers: *self.module.has_typed_pointers.get_mut(),
        };
        marks::judge(&mut self.program, &defined, &evidence).map_err(blame(0))?;

        let reason = if self.module.spaces.stack != 0 || self.module.spaces.code != 0 {
            Unmodelled::AddressSpace
        } else if metadata::list(metadata, LINE_COVERAGE).is_some() {
            Unmodelled::Instrumentation
        } else {
            return Ok(());
        };
        for text in &mut self.bodies {
            text.unmodelled.get_or_insert(reason);
        }
        Ok(())
    }
}

fn read_target(text: &[u8], headers: &[&Item<'_>]) -> Parsed<(Target, AddressSpaces)> {
    let mut layout = None;
    let mut triple = None;
    let mut at = 0;
    for item in headers {
        let mut s = Scanner::within(text, item.start);
        if !s.eat_word("target") {
            continue;
        }
        let is_layout = s.word() == b"datalayout";
        s.expect(b'=')?;
        let value = Some(s.raw_string()?);
        if is_layout || layout.is_none() {
            at = item.start;
        }
        if is_layout {
            layout = value.filter(|layout| !layout.is_empty());
        } else {
            triple = value;
        }
    }
    target::describe(layout, triple, at)
}

/// Parses `(@function, %block`.
fn block_address(mut s: Scanner<'_>) -> Parsed<(Ident<'_>, Ident<'_>)> {
    s.expect(b'(')?;
    let function = Ident::parse(&mut s, b'@')?;
    s.expect(b',')?;
    Ok((function, Ident::parse(&mut s, b'%')?))
}

/// The text of all assembly, in the module and in its functions.
fn assembly_in(text: &[u8]) -> Vec<&[u8]> {
    const KEYWORD: &[u8] = b"asm";
    let mut found = Vec::new();
    for at in memmem::find_iter(text, KEYWORD) {
        let mut s = Scanner::within(text, at);
        let begins_a_word = text[..at].last().is_none_or(|&before| !is_word(before));
        if !begins_a_word || s.word() != KEYWORD {
            continue;
        }
        while matches!(s.peek_word(), b"sideeffect" | b"alignstack" | b"inteldialect" | b"unwind") {
            s.word();
        }
        found.extend(s.raw_string());
    }
    found
}

/// The words that may be symbols in a string as it stands in the input. An escape ends a word.
fn symbols_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let stretches = text.split(|&byte| byte == b'\\').enumerate();
    let unescaped =
        stretches.map(|(index, stretch)| if index == 0 { stretch } else { stretch.get(2..).unwrap_or_default() });
    unescaped.flat_map(|stretch| stretch.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_' && byte != b'.'))
}
