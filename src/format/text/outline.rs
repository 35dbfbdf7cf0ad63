//! Reading `.fir`: the items outside of function bodies.

use super::graph;
use super::parser::{Named, Parser, named_mode};
use super::words::{OWN_MARKS, VA_LISTS, VERSION, meaning};
use crate::format::llvm::facts;
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::format::source::Opened;
use crate::ir::{
    CallFlags, Definition, Edit, Entity, Global, Hooks, Linkage, Op, OpInfo, Preamble, Program, Snippet, Spelling,
    Target, Variable,
};

const GLOBALS: [&[u8]; 6] = [b"function", b"variable", b"constant", b"alias", b"label", b"symbol"];

/// What there is before the text is read.
pub(super) struct Start<'a> {
    /// The program to add to.
    pub program: Option<Program>,
    /// The ops to register first.
    pub ops: &'a [OpInfo],
}

struct BodyText {
    function: Entity,
    /// The place after its `{`.
    start: usize,
    length: usize,
}

struct Outline<'t, 'h> {
    s: Scanner<'t>,
    program: Program,
    hooks: &'h mut dyn Hooks,
    named: Named<'t>,
    bodies: Vec<BodyText>,
    /// Some function says whose its `opt_none` is.
    attributes_marks: bool,
}

pub(super) fn open<'t>(text: &'t [u8], start: Start<'_>, hooks: &mut dyn Hooks) -> Parsed<Opened<'t>> {
    let mut s = Scanner::new(text);
    version(&mut s)?;
    let at = s.at;
    let blame = |error: crate::Error| Fault::new(at, error.to_string());
    let target = target(&mut s)?;
    let mut program = start.program.unwrap_or_else(|| Program::new(target.clone()));
    if *program.context().target() != target {
        return Err(Fault::new(at, "the text is for another target than the program"));
    }
    for info in start.ops {
        program.register_op(info.clone(), &mut *hooks).map_err(blame)?;
    }
    declare_globals(s, &mut program)?;

    let mut outline =
        Outline { s, program, hooks, named: Named::default(), bodies: Vec::new(), attributes_marks: false };
    while !outline.s.is_done() {
        outline.item()?;
    }
    outline.settle_functions().map_err(blame)?;

    let Outline { program, mut named, bodies, .. } = outline;
    let cx = program.context();
    for op in cx.ops().filter(|&op| op != Op::Block && op != Op::End) {
        named.ops.insert(cx.op_info(op).name.as_bytes().into(), op);
    }
    let functions = bodies.iter().map(|body| (body.function, body.length)).collect();
    let read_body = Box::new(move |g: &mut Edit<'_>, index: usize| {
        let BodyText { start, length, .. } = bodies[index];
        graph::read(g, Parser::new(Scanner::within(text, start), g.program(), &named), length)
    });
    Ok(Opened { program, functions, read_body })
}

fn version(s: &mut Scanner<'_>) -> Parsed<()> {
    s.expect_word("fir")?;
    let at = s.at;
    match s.number::<u32>()? {
        1..=VERSION => Ok(()),
        version => Err(Fault::new(at, format!("this irscope cannot read version {version} of the format"))),
    }
}

fn target(s: &mut Scanner<'_>) -> Parsed<Target> {
    let mut target = Target::default();
    if !s.eat_word("target") {
        return Ok(target);
    }
    target.big_endian = s.known_word("`big` or `little`", |word| meaning(&[("big", true), ("little", false)], word))?;
    let before = *s;
    target.pointer = named_mode(s)?;
    if !target.pointer.is_pointer() {
        return Err(before.expected("a pointer mode"));
    }
    target.alignments = s.list(b"[]", |s| Ok((named_mode(s)?, s.alignment()?)))?;
    target.vector_alignments = s.list(b"[]", |s| Ok((s.number()?, s.alignment()?)))?;
    if s.eat_word("mulh") {
        target.mulh_bits = s.number()?;
    }
    if s.eat_word("va_list") {
        target.va_list = s.known_word("a kind of `va_list`", |word| meaning(&VA_LISTS, word))?;
    }
    Ok(target)
}

/// Gives each entity its name, so that any can name any other.
fn declare_globals(mut s: Scanner<'_>, program: &mut Program) -> Parsed<()> {
    while !s.is_done() {
        let at = s.at;
        let is_keyword = GLOBALS.contains(&s.peek_word());
        // A name goes with its sigil, or `@label` would look like a keyword.
        if matches!(s.peek(), b'@' | b'%') {
            s.at += 1;
        }
        s.skip()?;
        if is_keyword && s.eat(b'@') {
            let global = Global::new(&*s.name()?, Definition::Foreign(Snippet::default()));
            program.add(global).map_err(|error| Fault::new(at, error.to_string()))?;
        }
    }
    Ok(())
}

impl<'t> Outline<'t, '_> {
    /// Parses something with a parser that knows the names so far.
    fn parse<T>(&mut self, parse: impl FnOnce(&mut Parser<'t, '_>) -> Parsed<T>) -> Parsed<T> {
        let mut p = Parser::new(self.s, &self.program, &self.named);
        let parsed = parse(&mut p)?;
        self.s = p.s;
        Ok(parsed)
    }

    fn item(&mut self) -> Parsed<()> {
        let before = self.s;
        let keyword = self.s.word();
        let mut is_repeated = false;
        match keyword {
            b"type" => {
                self.s.expect(b'%')?;
                let name = self.s.name()?;
                self.s.expect(b'=')?;
                let ty = self.parse(|p| p.ty())?;
                is_repeated = self.named.types.insert(name, ty).is_some();
            }
            b"source" => {
                let number = self.defined_number()?;
                let source = self.parse(|p| p.source_definition())?;
                is_repeated = self.named.sources.insert(number, source).is_some();
            }
            b"scope" => {
                let number = self.defined_number()?;
                let scope = self.parse(|p| p.scope_definition())?;
                is_repeated = self.named.scopes.insert(number, scope).is_some();
            }
            b"alias_type" => {
                let number = self.defined_number()?;
                let ty = self.parse(|p| p.alias_type_definition())?;
                is_repeated = self.named.alias_types.insert(number, ty).is_some();
            }
            b"op" => self.op(before.at)?,
            b"llvm" => self.program.preamble = self.parse(preamble)?,
            _ if GLOBALS.contains(&keyword) => self.global(keyword, before.at)?,
            _ => return Err(before.expected("a type, an op or an entity")),
        }
        if is_repeated { Err(before.fault(format!("this {} is defined twice", show(keyword)))) } else { Ok(()) }
    }

    /// Parses `N =`.
    fn defined_number(&mut self) -> Parsed<u32> {
        let number = self.s.number()?;
        self.s.expect(b'=')?;
        Ok(number)
    }

    fn op(&mut self, at: usize) -> Parsed<()> {
        let name = show(self.s.word());
        let arity: u16 = self.s.number()?;
        let info = OpInfo::new(name, arity.into(), self.parse(|p| Ok(p.flags()))?);
        let cx = self.program.context();
        let is_alike =
            |known: &OpInfo| known.arity == info.arity && known.flags == info.flags && known.attr == info.attr;
        if !cx.op_named(&info.name).is_some_and(|op| is_alike(cx.op_info(op))) {
            self.program.register_op(info, &mut *self.hooks).map_err(|error| Fault::new(at, error.to_string()))?;
        }
        Ok(())
    }

    fn global(&mut self, keyword: &[u8], at: usize) -> Parsed<()> {
        let entity = self.parse(|p| p.entity())?;
        let definition = self.parse(|p| definition(p, keyword))?;
        self.attributes_marks |= self.s.eat_word(OWN_MARKS);
        let mut global = Global::new(self.program[entity].name.clone(), definition);
        if let Some(linkage) = Linkage::named(self.s.peek_word()) {
            global.linkage = linkage;
            self.s.word();
        }
        global.flags = self.parse(|p| Ok(p.flags()))?;
        global.spelling = self.parse(spelling)?;
        self.program.update(entity, |old| *old = global).map_err(|error| Fault::new(at, error.to_string()))?;
        if keyword == b"function" && self.s.peek() == b'{' {
            let start = self.s.at + 1;
            self.s.skip_group()?;
            self.bodies.push(BodyText { function: entity, start, length: self.s.at - at });
        }
        Ok(())
    }

    /// Gives the entities the facts that the text only implies.
    fn settle_functions(&mut self) -> crate::Result<()> {
        let defined: Vec<Entity> = self.bodies.iter().map(|body| body.function).collect();
        facts::derive(&mut self.program, &defined)?;
        let program = &self.program;
        let flags = |function: Entity| {
            program[function].signature().map_or(CallFlags::empty(), |it| program.context()[it].flags)
        };
        if self.attributes_marks
            || defined.iter().any(|&function| flags(function).contains(CallFlags::DEFAULT_OPT_NONE))
        {
            return Ok(());
        }
        // In a file that does not say whose the marks are, they are clang's if most functions have them.
        let marked: Vec<Entity> =
            defined.iter().copied().filter(|&it| flags(it).contains(CallFlags::OPT_NONE)).collect();
        if marked.len() * 2 > defined.len() {
            facts::note_default_marks(&mut self.program, &marked)?;
        }
        Ok(())
    }
}

fn preamble(p: &mut Parser<'_, '_>) -> Parsed<Preamble> {
    Ok(Preamble {
        types: p.list(b"[]", Parser::ty)?,
        header: p.text("header")?,
        metadata: p.text("metadata")?,
        metadata_entities: p.optional("naming", |p| p.list(b"()", Parser::entity))?.unwrap_or_default(),
        metadata_bound: p.optional("numbered_below", metadata_bound)?.unwrap_or(0),
        line_tables: p.keyword("line_tables"),
        has_newer_flags: p.keyword("newer_flags"),
    })
}

/// The writer of LLVM counts on from here.
fn metadata_bound(p: &mut Parser<'_, '_>) -> Parsed<u32> {
    let before = p.s;
    match p.s.number()? {
        bound @ ..=0x8000_0001 => Ok(bound),
        _ => Err(before.expected("a number in range")),
    }
}

fn definition(p: &mut Parser<'_, '_>, keyword: &[u8]) -> Parsed<Definition> {
    Ok(match keyword {
        b"function" => Definition::Function(p.cx.signature(&p.signature()?)),
        b"alias" => {
            p.s.expect_word("of")?;
            Definition::Alias(p.entity()?)
        }
        b"label" => {
            p.s.expect_word("of")?;
            Definition::Label(p.entity()?)
        }
        b"symbol" => Definition::Foreign(p.snippet()?),
        _ => {
            let ty = p.ty()?;
            let init = if p.s.eat(b'=') { Some(p.init(ty)?) } else { None };
            Definition::Variable(Variable { ty, init, constant: keyword == b"constant", align: p.alignment()? })
        }
    })
}

fn spelling(p: &mut Parser<'_, '_>) -> Parsed<Spelling> {
    Ok(Spelling {
        before: p.text("before")?,
        after: p.text("after")?,
        comdat: p.text("comdat")?,
        tail: p.optional("tail", Parser::snippet)?.unwrap_or_default(),
        metadata: p.optional("metadata", Parser::snippet)?.unwrap_or_default(),
        source: p.optional("from", Parser::source)?,
    })
}
