//! The reader.
//!
//! `items` finds where each top-level item stands, and `globals` parses all but function bodies. A body is parsed by
//! `function` and `instructions` into a list, from which `graph` builds nodes in reverse postorder, so that operands
//! always exist.

mod body;
mod calls;
mod constants;
mod function;
mod globals;
mod graph;
mod instructions;
pub(super) mod items;
mod layout;
mod metadata;
mod signatures;
mod template;
mod types;

use std::borrow::Cow;

use self::signatures::FunctionAttributes;
use crate::format::Opened;
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::ir::{Context, Entity, Map, Program, Set, Type};

/// A name after its sigil. A quoted number is a name like any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::format) enum Ident<'t> {
    Number(u32),
    Name(Cow<'t, [u8]>),
}

impl<'t> Ident<'t> {
    /// Parses a name that has no sigil.
    #[inline(always)]
    fn bare(s: &mut Scanner<'t>) -> Parsed<Ident<'t>> {
        match s.small_number() {
            Some(number) => Ok(Ident::Number(number)),
            None => s.name().map(Ident::Name),
        }
    }

    #[inline(always)]
    pub fn parse(s: &mut Scanner<'t>, sigil: u8) -> Parsed<Ident<'t>> {
        if s.peek() != sigil {
            return Err(s.expected(&format!("a name that begins with `{}`", char::from(sigil))));
        }
        s.at += 1;
        Ident::bare(s)
    }
}

impl std::fmt::Display for Ident<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ident::Number(number) => number.fmt(f),
            Ident::Name(name) => show(name).fmt(f),
        }
    }
}

/// What the text outside of function bodies defines.
#[derive(Default)]
struct Module<'t> {
    text: &'t [u8],
    /// `None` while the type is being resolved.
    types: Map<Ident<'t>, Option<Type>>,
    numbered_globals: Map<u32, Entity>,
    /// The entity of each address-taken block.
    labels: Map<Entity, Vec<(Ident<'t>, Entity)>>,
    attribute_groups: Map<u32, FunctionAttributes>,
    /// Where each numbered metadata node stands.
    metadata: Map<u32, usize>,
    /// The declared functions that compute a value from their arguments and cannot trap.
    speculatable: Set<Entity>,
    /// A type like `i8*` has been parsed.
    has_typed_pointers: std::sync::atomic::AtomicBool,
}

/// A scanner that knows the module's names.
struct Parser<'t, 'm> {
    s: Scanner<'t>,
    module: &'m Module<'t>,
    program: &'m Program,
    cx: &'m Context,
    /// The named types that were met before they were resolved.
    unresolved: Vec<(Ident<'t>, usize)>,
}

impl<'t, 'm> Parser<'t, 'm> {
    fn new(module: &'m Module<'t>, program: &'m Program, at: usize) -> Parser<'t, 'm> {
        Parser { s: Scanner::within(module.text, at), module, program, cx: program.context(), unresolved: Vec::new() }
    }

    /// Parses `@name`.
    #[inline]
    fn global(&mut self) -> Parsed<Entity> {
        let at = self.s.at;
        let name = Ident::parse(&mut self.s, b'@')?;
        self.module.lookup(self.program, &name).ok_or_else(|| Fault::new(at, format!("`@{name}` is not defined")))
    }
}

impl Module<'_> {
    #[inline]
    fn lookup(&self, program: &Program, name: &Ident<'_>) -> Option<Entity> {
        match name {
            Ident::Number(number) => self.numbered_globals.get(number).copied(),
            Ident::Name(name) => program.lookup(name),
        }
    }
}

/// The fault for something that is valid LLVM but has no place in our IR.
#[cold]
fn unsupported(at: usize, what: &str) -> Fault {
    Fault::new(at, format!("irscope cannot represent {what}"))
}

pub(in crate::format) fn open(text: &[u8]) -> Parsed<Opened<'_>> {
    let (module, program, definitions) = globals::read(text, &items::split(text)?)?;
    let functions = definitions.iter().map(|definition| (definition.function, definition.body.len())).collect();
    let read_body = Box::new(move |g: &mut crate::ir::Edit<'_>, index: usize| {
        let (definition, constants) = (&definitions[index], typed_arena::Arena::with_capacity(1));
        let parser = Parser::new(&module, g.program(), definition.body.start);
        let body = function::parse(parser, definition, &constants)?;
        graph::build(g, &body, definition)
    });
    Ok(Opened { program, functions, read_body })
}
