//! Everything outside of function bodies: the target, variables, aliases and the heads of functions.

use std::ops::Range;

use typed_arena::Arena;

use super::constants::Shape;
use super::items::{Item, ItemKind};
use super::{Ident, Module, Parser, layout, types, unsupported};
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::ir::{
    Definition, Entity, Global, Linkage, Name, Program, Signature, Snippet, Spelling, Target, Text, Type, Variable,
};

/// A function whose body is still text.
pub(super) struct FunctionText<'t> {
    pub function: Entity,
    /// The names of the parameters, and where they stand.
    pub params: Vec<(Option<Ident<'t>>, usize)>,
    pub personality: Option<Entity>,
    /// From after the `{` to the next item.
    pub body: Range<usize>,
}

pub(super) fn read<'t>(text: &'t [u8], items: &[Item<'t>]) -> Parsed<(Module<'t>, Program, Vec<FunctionText<'t>>)> {
    let of_kind = |kind| items.iter().filter(|item| item.kind == kind).collect::<Vec<_>>();
    let mut module = Module { text, ..Module::default() };
    let mut program = Program::new(target(text, &of_kind(ItemKind::Header))?);
    types::resolve(&mut module, &mut program, &of_kind(ItemKind::Type))?;
    for item in of_kind(ItemKind::Attributes) {
        let mut parser = Parser::new(&module, &program, item.rest);
        let (number, group) = parser.attribute_group_definition()?;
        parser.expect_end(item)?;
        module.attribute_groups.insert(number, group);
    }
    let metadata = of_kind(ItemKind::Metadata);
    for item in &metadata {
        Parser::new(&module, &program, item.rest).skip_metadata()?;
        if let Some(Ident::Number(number)) = item.name {
            module.metadata.insert(number, item.rest);
        }
    }
    let entities = declare(&mut module, &mut program, items)?;
    declare_labels(&mut module, &mut program, &entities)?;

    let mut functions = Vec::new();
    for (item, entity) in entities {
        let mut parser = Parser::new(&module, &program, item.rest);
        let (global, is_speculatable) = match item.kind {
            ItemKind::Variable => (parser.variable(item, entity)?, false),
            _ => parser.function_head(item, entity, &mut functions)?,
        };
        module.speculatable.extend(is_speculatable.then_some(entity));
        let filled = program.update(entity, |old| *old = Global { name: old.name.clone(), ..global });
        filled.map_err(|error| Fault::new(item.start, error.to_string()))?;
    }

    if *module.has_typed_pointers.get_mut() {
        functions.iter().try_for_each(|text| pin_optnone(&mut program, text))?;
    }
    let mut parser = Parser::new(&module, &program, 0);
    let (header, metadata) = (parser.header(&of_kind(ItemKind::Header))?, parser.kept_metadata(&metadata)?);
    (program.preamble.header, program.preamble.metadata) = (header, metadata);
    Ok((module, program, functions))
}

/// Makes `optnone` a part of the text that is written back, even if our own pipeline lifts the mark. The versions of
/// LLVM that write typed pointers crash on opaque ones, or miscompile them, once their optimiser runs; in the input
/// that mark kept it away.
fn pin_optnone(program: &mut Program, text: &FunctionText<'_>) -> Parsed<()> {
    let cx = program.shared_context();
    let marked = program[text.function]
        .signature()
        .map(|it| &cx[it])
        .filter(|it| it.flags.contains(crate::ir::CallFlags::OPT_NONE));
    let Some(signature) = marked else { return Ok(()) };
    let attributes = cx.text([&cx[signature.attributes], b" noinline optnone"].concat());
    let pinned = Definition::Function(cx.signature(&Signature { attributes, ..signature.clone() }));
    program
        .update(text.function, |global| global.definition = pinned)
        .map_err(|error| Fault::new(text.body.start, error.to_string()))
}

fn target(text: &[u8], headers: &[&Item<'_>]) -> Parsed<Target> {
    for item in headers {
        let mut s = Scanner::within(text, item.start);
        if s.eat_word("target") && s.eat_word("datalayout") && s.eat(b'=') {
            return layout::parse(&s.string()?, item.start);
        }
    }
    Ok(Target::default())
}

/// Gives each variable and function an entity, so that all can name each other.
fn declare<'i, 't>(
    module: &mut Module<'t>,
    program: &mut Program,
    items: &'i [Item<'t>],
) -> Parsed<Vec<(&'i Item<'t>, Entity)>> {
    let globals =
        || items.iter().filter(|item| matches!(item.kind, ItemKind::Variable | ItemKind::Declare | ItemKind::Define));
    // The numbers of unnamed entities must be dense, and ours would not stay so. They get names as LLVM gives them.
    let names: crate::ir::Set<&[u8]> = globals()
        .filter_map(|item| if let Some(Ident::Name(name)) = &item.name { Some(&**name) } else { None })
        .filter(|name| name.starts_with(b"__unnamed_"))
        .collect();
    let declare = |item: &'i Item<'t>| {
        let ident = item.name.as_ref().ok_or_else(|| Fault::new(item.start, "this function has no name"))?;
        let name = match ident {
            // Their answers depend on `!type` metadata, which is dropped.
            Ident::Name(name) if name.starts_with(b"llvm.type.") || name.starts_with(b"llvm.public.type.") => {
                return Err(unsupported(item.start, &format!("type tests (`{ident}`)")));
            }
            Ident::Name(name) => Name::from(&**name),
            Ident::Number(number) => {
                let mut name = format!("__unnamed_{number}");
                while names.contains(name.as_bytes()) {
                    name.push('_');
                }
                name.as_str().into()
            }
        };
        let entity = program.add(Global::new(name, Definition::Foreign(Snippet::default())));
        let entity = entity.map_err(|_| Fault::new(item.start, format!("`@{ident}` is defined twice")))?;
        if let Ident::Number(number) = ident {
            module.numbered_globals.insert(*number, entity);
        }
        Ok((item, entity))
    };
    globals().map(declare).collect()
}

/// Gives each address-taken block an entity. Bodies are read in parallel, and cannot add any.
fn declare_labels<'t>(module: &mut Module<'t>, program: &mut Program, entities: &[(&Item<'t>, Entity)]) -> Parsed<()> {
    const KEYWORD: &[u8] = b"blockaddress";
    let mut seen = crate::ir::Set::default();
    for at in memchr::memmem::find_iter(module.text, KEYWORD) {
        let mut s = Scanner::within(module.text, at + KEYWORD.len());
        let mut after = |mark: u8, sigil: u8| s.expect(mark).and_then(|()| Ident::parse(&mut s, sigil)).ok();
        let Some((function, block)) =
            after(b'(', b'@').and_then(|name| module.lookup(program, &name)).zip(after(b',', b'%'))
        else {
            continue;
        };
        let item = entities.binary_search_by_key(&function, |row| row.1).map(|index| entities[index].0);
        if item.is_ok_and(|item| item.kind == ItemKind::Define) && seen.insert((function, block.clone())) {
            let name = program.unused_name(format!("{}:{block}", program[function].name).as_bytes());
            let label = Global { linkage: Linkage::Private, ..Global::new(name, Definition::Label(function)) };
            let label = program.add(label).map_err(|error| Fault::new(at, error.to_string()))?;
            module.labels.entry(function).or_default().push((block, label));
        }
    }
    Ok(())
}

impl<'t> Parser<'t, '_> {
    pub(super) fn expect_end(&self, item: &Item<'_>) -> Parsed<()> {
        if self.s.at == item.end { Ok(()) } else { Err(self.s.expected("the next definition or declaration")) }
    }

    fn header(&mut self, items: &[&Item<'t>]) -> Parsed<Text> {
        let mut lines = Vec::new();
        for item in items {
            self.s.at = item.rest;
            // A comdat's kind, or the rest of a keyword and a string.
            self.s.word();
            self.s.eat(b'=');
            if item.name.is_some() {
                self.s.known_word("a kind of comdat", |w| w.first().map(drop))
            } else {
                self.s.skip()
            }?;
            self.expect_end(item)?;
            let mut line = Vec::new();
            self.copy_since(item.start, &mut line)?;
            lines.extend([line.trim_ascii(), b"\n"].concat());
        }
        Ok(self.cx.text(lines))
    }

    /// Parses the linkage, and the words after it that we only carry.
    fn linkage(&mut self) -> Parsed<(Option<Linkage>, Text)> {
        let linkage = self.s.known_word("", Linkage::named).ok();
        let (start, mut before) = (self.s.at, Vec::new());
        loop {
            match self.s.peek_word() {
                b"dso_local"
                | b"dso_preemptable"
                | b"default"
                | b"hidden"
                | b"protected"
                | b"dllimport"
                | b"dllexport"
                | b"unnamed_addr"
                | b"local_unnamed_addr"
                | b"externally_initialized"
                | b"thread_local" => {
                    if self.s.word() == b"thread_local" && self.s.peek() == b'(' {
                        self.s.skip_group()?;
                    }
                }
                _ if self.address_space()?.is_some() => {
                    return Err(unsupported(start, "globals in other address spaces"));
                }
                _ => return self.copy_since(start, &mut before).map(|()| (linkage, self.cx.text(before))),
            }
        }
    }

    /// Parses `comdat` or `comdat($name)`, if it comes.
    fn comdat(&mut self, owner: Entity, spelling: &mut Spelling) -> Parsed<bool> {
        if !self.s.eat_word("comdat") {
            return Ok(false);
        }
        spelling.comdat = self.cx.text(self.program[owner].name.as_bytes());
        if self.s.eat(b'(') {
            if let Ident::Name(name) = Ident::parse(&mut self.s, b'$')? {
                spelling.comdat = self.cx.text(name);
            }
            self.s.expect(b')')?;
        }
        Ok(true)
    }

    /// Skips `!kind !12`, as often as it comes before the end of the item.
    fn skip_attachments(&mut self, item: &Item<'_>) -> Parsed<()> {
        while self.s.at < item.end && self.s.eat(b'!') {
            // Calls are checked against the first, and the second decides how the symbol is addressed.
            let (at, kind) = (self.s.at, self.s.word());
            if matches!(kind, b"kcfi_type" | b"absolute_symbol") {
                return Err(unsupported(at, &format!("`!{}` metadata", show(kind))));
            }
            self.skip_metadata()?;
        }
        Ok(())
    }

    fn variable(&mut self, item: &Item<'t>, entity: Entity) -> Parsed<Global> {
        let (linkage, before) = self.linkage()?;
        let (start, arena) = (self.s.at, Arena::with_capacity(1));
        let mut spelling = Spelling { before, ..Spelling::default() };
        let is_known = |word: &'t [u8]| matches!(word, b"global" | b"constant" | b"alias" | b"ifunc").then_some(word);
        let mut definition = match self.s.known_word("`global`, `constant`, `alias` or `ifunc`", is_known)? {
            word @ (b"alias" | b"ifunc") => {
                self.ty_or_result()?;
                self.s.expect(b',')?;
                // The type of a constant expression is left out here.
                let ty = if matches!(self.s.peek_word(), b"bitcast" | b"getelementptr" | b"inttoptr") {
                    Type::of(self.cx.target().pointer)
                } else {
                    self.ty()?
                };
                match self.constant(ty, &arena)?.shape {
                    Shape::Address(target, 0) if word == b"alias" => Definition::Alias(target),
                    _ => Definition::Foreign(self.snippet(start..self.s.at, &[])?),
                }
            }
            word => {
                let ty = self.element_type()?;
                let init = match linkage {
                    Some(Linkage::External | Linkage::ExternWeak) => None,
                    _ => Some(self.constant(ty, &arena).and_then(|constant| self.initializer(&constant))?),
                };
                Definition::Variable(Variable { ty, init, constant: word == b"constant", align: None })
            }
        };
        let mut after = Vec::new();
        while self.s.eat(b',') {
            let start = self.s.at;
            match &mut definition {
                Definition::Variable(variable) if self.s.eat_word("align") => {
                    variable.align = Some(self.s.alignment()?)
                }
                _ if self.s.peek() == b'!' => self.skip_attachments(item)?,
                _ => {
                    if !self.comdat(entity, &mut spelling)? {
                        self.s.known_word("a property of a global", |word| word.first().map(drop))?;
                        if self.s.peek() == b'"' {
                            self.s.skip()?;
                        }
                    }
                    after.push(b',');
                    self.copy_since(start, &mut after)?;
                }
            }
        }
        if self.s.peek() == b'#' {
            after.extend(self.attribute_group()?.spelt_out());
        }
        self.expect_end(item)?;
        spelling.after = self.cx.text(after);
        Ok(Global {
            name: Name::default(),
            flags: Default::default(),
            linkage: linkage.unwrap_or_default(),
            definition,
            spelling,
        })
    }

    fn parameters(&mut self, signature: &mut Signature) -> Parsed<Vec<(Option<Ident<'t>>, usize)>> {
        let (mut names, mut is_first) = (Vec::new(), true);
        self.s.expect(b'(')?;
        while self.s.next_item(b')', &mut is_first)? {
            if self.s.eat_word("...") {
                signature.fixed = Some(names.len() as u32);
                return self.s.expect(b')').map(|()| names);
            }
            let mode = self.mode()?;
            signature.params.push(self.param_attributes()?.of(mode));
            let at = self.s.at;
            names.push(((self.s.peek() == b'%').then(|| Ident::parse(&mut self.s, b'%')).transpose()?, at));
        }
        Ok(names)
    }

    /// Parses a `declare`, or a `define` up to its body, and says whether the function is speculatable.
    fn function_head(
        &mut self,
        item: &Item<'t>,
        function: Entity,
        bodies: &mut Vec<FunctionText<'t>>,
    ) -> Parsed<(Global, bool)> {
        self.skip_attachments(item)?;
        let (linkage, before) = self.linkage()?;
        let mut signature = Signature { convention: self.convention()?, ..Signature::default() };
        let (result, at, ty) = (self.param_attributes()?, self.s.at, self.ty()?);
        if ty != Type::VOID {
            signature.results.push(result.of(self.mode_of(ty, at)?));
        }
        self.global()?;
        let params = self.parameters(&mut signature)?;

        let (start, mut after) = (self.s.at, Vec::new());
        if self.s.eat_word("unnamed_addr") || self.s.eat_word("local_unnamed_addr") {
            self.copy_since(start, &mut after)?;
        }
        if self.address_space()?.is_some_and(|space| space != 0) {
            return Err(unsupported(start, "functions in other address spaces"));
        }
        let attributes = self.function_attributes(false)?;
        let is_declaration = item.kind == ItemKind::Declare;
        self.apply(&attributes, &mut signature, is_declaration);

        let mut spelling = Spelling { before, after: self.cx.text(after), ..Spelling::default() };
        let (start, arena) = (self.s.at, Arena::with_capacity(1));
        loop {
            match self.s.peek_word() {
                b"section" | b"partition" | b"align" | b"gc" => _ = (self.s.word(), self.s.skip()?),
                b"prefix" | b"prologue" => _ = (self.s.word(), self.typed_constant(&arena)?),
                _ if self.comdat(function, &mut spelling)? => {}
                _ => break,
            }
        }
        spelling.tail = self.snippet(start..self.s.at, &[])?;
        let at = self.s.at;
        let personality = match self.s.eat_word("personality").then(|| self.typed_constant(&arena)).transpose()? {
            Some(constant) if let Shape::Address(entity, 0) = constant.shape => Some(entity),
            Some(_) => return Err(unsupported(at, "a personality that is no function")),
            None => None,
        };
        self.skip_attachments(item)?;
        match is_declaration {
            true => self.expect_end(item)?,
            false => {
                self.s.expect(b'{')?;
                bodies.push(FunctionText { function, params, personality, body: self.s.at..item.end });
            }
        }
        let definition = Definition::Function(self.cx.signature(&signature));
        let global = Global {
            name: Name::default(),
            flags: Default::default(),
            linkage: linkage.unwrap_or_default(),
            definition,
            spelling,
        };
        Ok((global, is_declaration && attributes.is_speculatable()))
    }
}
