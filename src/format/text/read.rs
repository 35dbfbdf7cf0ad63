//! Reading `.fir`: everything but the nodes.

use std::borrow::Cow;

use bitflags::Flags;

use super::{VERSION, graph};
use crate::format::Opened;
use crate::format::scan::{Fault, Parsed, Scanner, hexadecimal, integer, show};
use crate::ir::{
    Context, Definition, Edit, Entity, Field, Global, Hooks, Init, Layout, Linkage, Map, Mode, OpInfo, Packing, Param,
    Preamble, Program, Signature, Snippet, Target, Text, Type, TypeKind, Value, Variable,
};

pub(super) type Types<'t> = Map<Cow<'t, [u8]>, Type>;

pub(super) struct Parser<'t, 'p> {
    pub s: Scanner<'t>,
    pub program: &'p Program,
    pub cx: &'p Context,
    types: &'p Types<'t>,
}

const GLOBALS: [&[u8]; 6] = [b"function", b"variable", b"constant", b"alias", b"label", b"symbol"];

pub(in crate::format) fn open<'t>(text: &'t [u8], into: Option<Program>, hooks: &mut dyn Hooks) -> Parsed<Opened<'t>> {
    let mut s = Scanner::new(text);
    s.expect_word("fir")?;
    if let (at, version) = (s.at, s.number::<u32>()?)
        && !(1..=VERSION).contains(&version)
    {
        return Err(Fault::new(at, format!("this irscope cannot read version {version} of the format")));
    }
    let (at, target) = (s.at, target(&mut s)?);
    let mut program = into.unwrap_or_else(|| Program::new(target.clone()));
    if *program.context().target() != target {
        return Err(Fault::new(at, "the text is for another target than the program"));
    }
    declare_globals(s, &mut program)?;

    let (mut types, mut functions, mut bodies) = (Types::default(), Vec::new(), Vec::new());
    while !s.is_done() {
        let (before, keyword) = (s, s.word());
        let mut p = Parser::new(s, &program, &types);
        let blame = |error: crate::Error| before.fault(error.to_string());
        match keyword {
            b"type" => {
                let (name, ty) = (p.s.expect(b'%').and_then(|()| p.s.name())?, p.s.expect(b'=').and_then(|()| p.ty())?);
                s = p.s;
                types.insert(name, ty).map_or(Ok(()), |_| Err(before.fault("this type is defined twice")))?;
            }
            b"op" => {
                let info = OpInfo::new(show(p.s.word()), p.s.number::<u16>()?.into(), p.flags());
                s = p.s;
                let known = program.context().op_named(&info.name).map(|op| program.context().op_info(op));
                if !known
                    .is_some_and(|known| (known.arity, known.flags, known.attr) == (info.arity, info.flags, info.attr))
                {
                    program.register_op(info, &mut *hooks).map_err(blame)?;
                }
            }
            b"llvm" => {
                let preamble = Preamble {
                    types: p.list(b"[]", Parser::ty)?,
                    header: p.text("header")?,
                    metadata: p.text("metadata")?,
                    ..Preamble::default()
                };
                (s, program.preamble) = (p.s, preamble);
            }
            _ if GLOBALS.contains(&keyword) => {
                let (entity, global) = p.global(keyword)?;
                s = p.s;
                program.update(entity, |old| *old = global).map_err(blame)?;
                if keyword == b"function" && s.peek() == b'{' {
                    bodies.push(s.at + 1);
                    s.skip_group()?;
                    functions.push((entity, s.at - before.at));
                }
            }
            _ => return Err(before.expected("a type, an op or an entity")),
        }
    }
    let read_body = Box::new(move |g: &mut Edit<'_>, index: usize| {
        graph::read(g, Parser::new(Scanner::within(text, bodies[index]), g.program(), &types))
    });
    Ok(Opened { program, functions, read_body })
}

fn named_mode(s: &mut Scanner<'_>) -> Parsed<Mode> {
    s.known_word("a mode", |word| str::from_utf8(word).ok()?.parse().ok())
}

fn target(s: &mut Scanner<'_>) -> Parsed<Target> {
    if !s.eat_word("target") {
        return Ok(Target::default());
    }
    let big_endian = s.eat_word("big") || s.expect_word("little").map(|()| false)?;
    let pointer = s.known_word("a pointer mode", |word| {
        str::from_utf8(word).ok()?.parse().ok().filter(|mode: &Mode| mode.is_pointer())
    })?;
    let alignments = s.list(b"[]", |s| Ok((named_mode(s)?, s.alignment()?)))?;
    Ok(Target {
        big_endian,
        pointer,
        alignments,
        vector_alignments: s.list(b"[]", |s| Ok((s.number()?, s.alignment()?)))?,
        ..Target::default()
    })
}

/// Gives each entity its name, so that any can name any other.
fn declare_globals(mut s: Scanner<'_>, program: &mut Program) -> Parsed<()> {
    while !s.is_done() {
        let (at, is_keyword) = (s.at, GLOBALS.contains(&s.peek_word()));
        // A name goes with its sigil, or `@label` would look like a keyword.
        s.at += usize::from(matches!(s.peek(), b'@' | b'%'));
        s.skip()?;
        if is_keyword && s.eat(b'@') {
            let global = Global::new(&*s.name()?, Definition::Foreign(Snippet::default()));
            program.add(global).map_err(|error| Fault::new(at, error.to_string()))?;
        }
    }
    Ok(())
}

impl<'t, 'p> Parser<'t, 'p> {
    fn new(s: Scanner<'t>, program: &'p Program, types: &'p Types<'t>) -> Parser<'t, 'p> {
        Parser { s, program, cx: program.context(), types }
    }

    pub fn list<T>(&mut self, brackets: &[u8; 2], mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut s = self.s;
        let items = s.list(brackets, |s| {
            self.s = *s;
            item(self).inspect(|_| *s = self.s)
        });
        self.s = s;
        items
    }

    /// Takes a keyword, unless it is the name of the next node or block.
    pub fn keyword(&mut self, word: &str) -> bool {
        let mut ahead = self.s;
        let is_there = ahead.eat_word(word) && !matches!(ahead.peek(), b'=' | b':');
        self.s = if is_there { ahead } else { self.s };
        is_there
    }

    /// Parses `key "text"`, if it comes.
    pub fn text(&mut self, key: &str) -> Parsed<Text> {
        if self.keyword(key) { Ok(self.cx.text(self.s.string()?)) } else { Ok(Text::EMPTY) }
    }

    fn flags<F: Flags>(&mut self) -> F {
        let mut flags = F::empty();
        while let Some(flag) =
            F::FLAGS.iter().find(|flag| flag.name().as_bytes().eq_ignore_ascii_case(self.s.peek_word()))
        {
            flags.insert(F::from_bits_retain(flag.value().bits()));
            self.s.word();
        }
        flags
    }

    pub fn entity(&mut self) -> Parsed<Entity> {
        let (at, name) = (self.s.at, self.s.expect(b'@').and_then(|()| self.s.name())?);
        self.program.lookup(&name).ok_or_else(|| Fault::new(at, format!("`@{}` is not defined", show(&name))))
    }

    pub fn mode(&mut self) -> Parsed<Mode> {
        if self.s.peek().is_ascii_alphabetic() {
            return named_mode(&mut self.s);
        }
        let (at, ty) = (self.s.at, self.ty()?);
        self.cx.mode_of(ty).ok_or_else(|| Fault::new(at, "no value has this type"))
    }

    fn layout(&mut self) -> Parsed<Layout> {
        Ok(Layout {
            size: self.s.expect_word("size").and_then(|()| self.s.number())?,
            align: self.s.expect_word("align").and_then(|()| self.s.alignment())?,
        })
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        let (at, cx) = (self.s.at, self.cx);
        let sequence = |p: &mut Self| Ok((p.s.number::<u64>()?, p.s.expect_word("x").and_then(|()| p.ty())?));
        let ty = match self.s.peek() {
            b'%' => self.s.expect(b'%').and_then(|()| self.s.name()).map(|name| self.types.get(&name).copied())?,
            b'[' => self.list(b"[]", sequence)?.first().and_then(|&(length, element)| cx.array(element, length)),
            b'<' => self
                .list(b"<>", sequence)?
                .first()
                .and_then(|&(lanes, lane)| cx.intern_type(TypeKind::Vector(lane, lanes.try_into().ok()?))),
            b'{' => {
                let fields = self.list(b"{}", |p| {
                    Ok(Field { ty: p.ty()?, offset: if p.keyword("at") { p.s.number::<u32>()?.into() } else { 0 } })
                })?;
                let (is_packed, layout) =
                    (self.keyword("packed"), (self.s.peek_word() == b"size").then(|| self.layout()).transpose()?);
                match (self.text("named")?, layout) {
                    (name, Some(layout)) => cx.intern_type(TypeKind::Struct {
                        name,
                        fields: fields.into(),
                        packing: Packing::Explicit(layout),
                    }),
                    (name, None) => {
                        cx.structure(name, &fields.iter().map(|field| field.ty).collect::<Vec<_>>(), is_packed)
                    }
                }
            }
            _ if self.s.eat_word("void") => Some(Type::VOID),
            _ if self.s.eat_word("foreign") => {
                let layout = self.layout()?;
                cx.intern_type(TypeKind::Foreign(self.text("named")?, layout))
            }
            _ => Some(named_mode(&mut self.s)?).filter(|mode| mode.is_scalar()).map(Type::of),
        };
        ty.ok_or_else(|| Fault::new(at, "this type is not defined, or has 2^48 bytes or more"))
    }

    fn param(&mut self) -> Parsed<Param> {
        let (at, mode) = (self.s.at, self.mode()?);
        let param = Param {
            mode,
            by_value: self.keyword("by_value").then(|| self.layout()).transpose()?,
            abi: self.text("abi")?,
            in_registers: None,
        };
        let is_sound = mode.is_data() && (param.by_value.is_none() || mode.is_pointer());
        if is_sound { Ok(param) } else { Err(Fault::new(at, "mismatched types: no such thing can be passed")) }
    }

    pub fn signature(&mut self) -> Parsed<Signature> {
        let params = self.list(b"()", |p| if p.s.eat_word("...") { Ok(None) } else { p.param().map(Some) })?;
        let (fixed, mut results) = (params.iter().position(Option::is_none).map(|fixed| fixed as u32), Vec::new());
        if self.s.rest().starts_with(b"->") {
            self.s.advance(2);
            while results.is_empty() || self.s.eat(b',') {
                results.push(self.param()?);
            }
        }
        let (params, flags) = (params.into_iter().flatten().collect(), self.flags());
        Ok(Signature {
            params,
            results,
            fixed,
            flags,
            convention: self.text("convention")?,
            features: self.text("features")?,
            attributes: self.text("attributes")?,
            ..Signature::default()
        })
    }

    /// Parses an integer, a decimal float, or with `0x` the bits of any scalar.
    pub fn value(&mut self, mode: Mode) -> Parsed<Value> {
        self.s.known_word("a value of this mode", |word| match (word, mode) {
            ([b'0', b'x', digits @ ..], _) => Some(Value::from_bits(mode, hexadecimal(digits)?)),
            (_, Mode::F32) => str::from_utf8(word).ok()?.parse::<f32>().ok().map(Value::from),
            (_, Mode::F64) => str::from_utf8(word).ok()?.parse::<f64>().ok().map(Value::from),
            _ => Some(Value::from_bits(mode, integer(word)?)).filter(|_| !mode.is_float()),
        })
    }

    fn snippet(&mut self) -> Parsed<Snippet> {
        Ok(Snippet { text: self.cx.text(self.s.string()?), entities: self.list(b"()", Parser::entity)? })
    }

    fn init(&mut self, ty: Type) -> Parsed<Init> {
        let (at, cx) = (self.s.at, self.cx);
        let misfit = || Fault::new(at, "mismatched types: this does not fit its type");
        Ok(match (self.s.peek(), ty.scalar()) {
            _ if self.s.eat_word("zero") => Init::Zero,
            _ if self.s.eat_word("foreign") => Init::Foreign(self.snippet()?),
            (b'@', Some(mode)) if mode.is_pointer() => {
                Init::Address(self.entity()?, if self.s.eat(b'+') { self.value(Mode::I64)?.signed() as i64 } else { 0 })
            }
            (_, Some(mode)) => Init::Scalar(self.value(mode)?),
            (b'"', _) => Init::Bytes(
                Some(self.s.string()?)
                    .filter(|bytes| cx[ty] == TypeKind::Array(Type::of(Mode::I8), bytes.len() as u64))
                    .ok_or_else(misfit)?
                    .into(),
            ),
            _ => {
                let mut indices = 0..;
                let elements = self.list(b"{}", |p| {
                    p.init(indices.next().and_then(|index| cx.element(ty, index)).ok_or_else(misfit)?.ty)
                })?;
                cx.element(ty, elements.len() as u64).map_or(Ok(Init::Elements(elements)), |_| Err(misfit()))?
            }
        })
    }

    fn global(&mut self, keyword: &[u8]) -> Parsed<(Entity, Global)> {
        let entity = self.entity()?;
        let definition = match keyword {
            b"function" => Definition::Function(self.cx.signature(&self.signature()?)),
            b"alias" => Definition::Alias(self.s.expect_word("of").and_then(|()| self.entity())?),
            b"label" => Definition::Label(self.s.expect_word("of").and_then(|()| self.entity())?),
            b"symbol" => Definition::Foreign(self.snippet()?),
            _ => {
                let ty = self.ty()?;
                let init = self.s.eat(b'=').then(|| self.init(ty)).transpose()?;
                let align = self.keyword("align").then(|| self.s.alignment()).transpose()?;
                Definition::Variable(Variable { ty, init, constant: keyword == b"constant", align })
            }
        };
        let mut global = Global::new(self.program[entity].name.clone(), definition);
        global.linkage = self.s.known_word("", Linkage::named).unwrap_or_default();
        global.flags = self.flags();
        let spelling = &mut global.spelling;
        (spelling.before, spelling.after, spelling.comdat) =
            (self.text("before")?, self.text("after")?, self.text("comdat")?);
        if self.keyword("tail") {
            spelling.tail = self.snippet()?;
        }
        Ok((entity, global))
    }
}
