//! Reading `.fir`: types, signatures, constants and source positions.

use std::borrow::Cow;

use bitflags::Flags;

use crate::format::scan::{Fault, Parsed, Scanner, hexadecimal, integer, show};
use crate::ir::{
    AliasType, Bounds, Context, Entity, Field, Init, Layout, Map, Mode, Op, Packing, Param, Position, Program, Scope,
    ScopeInfo, Signature, Snippet, SourceFile, SourceFunction, SourceUnit, Text, Type, TypeKind, Value, ValueFacts,
    ValueFlags,
};

/// What the text has given names, other than entities.
#[derive(Default)]
pub(super) struct Named<'t> {
    pub types: Map<Cow<'t, [u8]>, Type>,
    /// The ops that a line may name.
    pub ops: Map<Box<[u8]>, Op>,
    pub sources: Map<u32, SourceFunction>,
    pub scopes: Map<u32, Scope>,
    pub alias_types: Map<u32, AliasType>,
}

pub(super) struct Parser<'t, 'p> {
    pub s: Scanner<'t>,
    pub program: &'p Program,
    pub cx: &'p Context,
    pub named: &'p Named<'t>,
}

pub(super) fn named_mode(s: &mut Scanner<'_>) -> Parsed<Mode> {
    s.known_word("a mode", |word| str::from_utf8(word).ok()?.parse().ok())
}

impl<'t, 'p> Parser<'t, 'p> {
    pub fn new(s: Scanner<'t>, program: &'p Program, named: &'p Named<'t>) -> Parser<'t, 'p> {
        Parser { s, program, cx: program.context(), named }
    }

    /// Parses items between two brackets, with commas between them.
    pub fn list<T>(&mut self, brackets: &[u8; 2], mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut list = self.s;
        let items = list.list(brackets, |s| {
            self.s = *s;
            let parsed = item(self)?;
            *s = self.s;
            Ok(parsed)
        })?;
        self.s = list;
        Ok(items)
    }

    /// May a keyword come? None has a digit in second place, as the usual names of nodes do.
    #[inline]
    pub fn is_at_keyword(&self) -> bool {
        self.s.peek().is_ascii_alphabetic() && !self.s.peek_at(1).is_ascii_digit()
    }

    /// Takes a keyword, unless it is the name of the next node or block.
    #[inline(always)]
    pub fn keyword(&mut self, word: &str) -> bool {
        self.s.rest().starts_with(word.as_bytes()) && self.whole_keyword(word)
    }

    fn whole_keyword(&mut self, word: &str) -> bool {
        let mut ahead = self.s;
        let is_there = ahead.eat_word(word) && !matches!(ahead.peek(), b'=' | b':');
        if is_there {
            self.s = ahead;
        }
        is_there
    }

    /// Parses a keyword and what follows it, if that keyword comes.
    #[inline(always)]
    pub fn optional<T>(&mut self, word: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.keyword(word) { parse(self).map(Some) } else { Ok(None) }
    }

    pub fn string(&mut self) -> Parsed<Text> {
        Ok(self.cx.text(self.s.string()?))
    }

    /// Parses `key "text"`, if it comes.
    #[inline(always)]
    pub fn text(&mut self, key: &str) -> Parsed<Text> {
        Ok(self.optional(key, Parser::string)?.unwrap_or_default())
    }

    /// Parses `align N`, if it comes.
    #[inline]
    pub fn alignment(&mut self) -> Parsed<Option<u32>> {
        self.optional("align", |p| p.s.alignment())
    }

    /// Parses the names of flags, in small letters.
    pub fn flags<F: Flags>(&mut self) -> F {
        let mut flags = F::empty();
        while self.is_at_keyword() {
            let mut ahead = self.s;
            let word = ahead.word();
            let flag = F::FLAGS.iter().find(|flag| flag.name().as_bytes().eq_ignore_ascii_case(word));
            // A node may have the name of a flag.
            let Some(flag) = flag.filter(|_| !matches!(ahead.peek(), b'=' | b':')) else { break };
            flags.insert(F::from_bits_retain(flag.value().bits()));
            self.s = ahead;
        }
        flags
    }

    pub fn entity(&mut self) -> Parsed<Entity> {
        let at = self.s.at;
        self.s.expect(b'@')?;
        let name = self.s.name()?;
        self.program.lookup(&name).ok_or_else(|| Fault::new(at, format!("`@{}` is not defined", show(&name))))
    }

    #[inline]
    pub fn op(&mut self) -> Parsed<Op> {
        self.s.known_word("an op", |word| self.named.ops.get(word).copied())
    }

    #[inline]
    pub fn mode(&mut self) -> Parsed<Mode> {
        let (mode, length) = match self.s.rest() {
            [b'M', b' ', ..] => (Mode::M, 1),
            [b'T', b' ', ..] => (Mode::T, 1),
            [b'X', b' ', ..] => (Mode::X, 1),
            [b'P', b' ' | b',' | b')', ..] => (Mode::P, 1),
            [b'i', b'3', b'2', b' ' | b',' | b')', ..] => (Mode::I32, 3),
            [b'i', b'6', b'4', b' ' | b',' | b')', ..] => (Mode::I64, 3),
            _ => return self.rarer_mode(),
        };
        self.s.advance(length);
        Ok(mode)
    }

    fn rarer_mode(&mut self) -> Parsed<Mode> {
        if self.s.peek().is_ascii_alphabetic() {
            return named_mode(&mut self.s);
        }
        let at = self.s.at;
        let ty = self.ty()?;
        self.cx.mode_of(ty).ok_or_else(|| Fault::new(at, "no value has this type"))
    }

    fn layout(&mut self) -> Parsed<Layout> {
        self.s.expect_word("size")?;
        let size = self.s.number()?;
        self.s.expect_word("align")?;
        Ok(Layout { size, align: self.s.alignment()? })
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        let at = self.s.at;
        let ty = if self.s.eat(b'%') {
            self.named.types.get(&self.s.name()?).copied()
        } else if self.s.eat(b'[') {
            let (length, element) = self.sequence(b']')?;
            self.cx.array(element, length)
        } else if self.s.eat(b'<') {
            let (lanes, lane) = self.sequence(b'>')?;
            u32::try_from(lanes).ok().and_then(|lanes| self.cx.intern_type(TypeKind::Vector(lane, lanes)))
        } else if self.s.peek() == b'{' {
            self.structure()?
        } else if self.s.eat_word("void") {
            Some(Type::VOID)
        } else if self.s.eat_word("foreign") {
            let layout = self.layout()?;
            self.cx.intern_type(TypeKind::Foreign(self.text("named")?, layout))
        } else {
            let mode = named_mode(&mut self.s)?;
            mode.is_scalar().then(|| Type::of(mode))
        };
        ty.ok_or_else(|| Fault::new(at, "this type is not defined, or has 2^48 bytes or more"))
    }

    /// Parses `4 x i8` and a closing bracket.
    fn sequence(&mut self, close: u8) -> Parsed<(u64, Type)> {
        self.s.enter()?;
        let length = self.s.number()?;
        self.s.expect_word("x")?;
        let element = self.ty()?;
        self.s.expect(close)?;
        self.s.leave();
        Ok((length, element))
    }

    /// `None` if the struct is too large.
    fn structure(&mut self) -> Parsed<Option<Type>> {
        let fields = self.list(b"{}", |p| {
            let ty = p.ty()?;
            let offset: Option<u32> = p.optional("at", |p| p.s.number())?;
            Ok(Field { ty, offset: offset.unwrap_or(0).into() })
        })?;
        let is_packed = self.keyword("packed");
        let layout = if self.s.peek_word() == b"size" { Some(self.layout()?) } else { None };
        let name = self.text("named")?;
        Ok(match layout {
            Some(layout) => self.cx.intern_type(TypeKind::Struct {
                name,
                fields: fields.into(),
                packing: Packing::Explicit(layout),
            }),
            None => {
                let members: Vec<Type> = fields.iter().map(|field| field.ty).collect();
                self.cx.structure(name, &members, is_packed)
            }
        })
    }

    /// Parses what is promised about a value.
    pub fn value_facts(&mut self) -> Parsed<ValueFacts> {
        if !self.is_at_keyword() {
            return Ok(ValueFacts::default());
        }
        let flags = self.optional("promises", |p| p.list(b"[]", |p| Ok(p.flags::<ValueFlags>())))?;
        Ok(ValueFacts {
            flags: flags.into_iter().flatten().collect(),
            dereferenceable: self.optional("dereferenceable", |p| p.s.number())?.unwrap_or(0),
            align: self.optional("aligned", |p| p.s.alignment())?.unwrap_or(0),
            bounds: self.optional("within", Parser::bounds)?,
        })
    }

    fn bounds(&mut self) -> Parsed<Bounds> {
        let first = self.s.number()?;
        self.s.expect_word("to")?;
        Ok(Bounds { first, last: self.s.number()? })
    }

    fn param(&mut self) -> Parsed<Param> {
        let at = self.s.at;
        let param = Param {
            mode: self.mode()?,
            by_value: self.optional("by_value", Parser::layout)?,
            in_registers: self.optional("in_registers", Parser::ty)?,
            abi: self.text("abi")?,
            facts: self.value_facts()?,
        };
        let is_sound = match param.by_value {
            Some(_) => param.mode.is_pointer(),
            None => param.mode.is_data() && param.in_registers.is_none(),
        };
        if is_sound { Ok(param) } else { Err(Fault::new(at, "mismatched types: no such thing can be passed")) }
    }

    pub fn signature(&mut self) -> Parsed<Signature> {
        let mut signature = Signature::default();
        self.list(b"()", |p| {
            if p.s.eat_word("...") {
                signature.fixed.get_or_insert(signature.params.len() as u32);
            } else {
                signature.params.push(p.param()?);
            }
            Ok(())
        })?;
        if self.s.rest().starts_with(b"->") {
            self.s.advance(2);
            while signature.results.is_empty() || self.s.eat(b',') {
                signature.results.push(self.param()?);
            }
        }
        signature.flags = self.flags();
        signature.convention = self.text("convention")?;
        signature.features = self.text("features")?;
        signature.attributes = self.text("attributes")?;
        Ok(signature)
    }

    /// Parses an integer, a decimal float, or with `0x` the bits of any scalar.
    pub fn value(&mut self, mode: Mode) -> Parsed<Value> {
        self.s.known_word("a value of this mode", |word| match (word, mode) {
            ([b'0', b'x', digits @ ..], _) => Some(Value::from_bits(mode, hexadecimal(digits)?)),
            (_, Mode::F32) => str::from_utf8(word).ok()?.parse::<f32>().ok().map(Value::from),
            (_, Mode::F64) => str::from_utf8(word).ok()?.parse::<f64>().ok().map(Value::from),
            _ if mode.is_float() => None,
            _ => Some(Value::from_bits(mode, integer(word)?)),
        })
    }

    pub fn snippet(&mut self) -> Parsed<Snippet> {
        Ok(Snippet { text: self.string()?, entities: self.list(b"()", Parser::entity)? })
    }

    pub fn init(&mut self, ty: Type) -> Parsed<Init> {
        let at = self.s.at;
        let cx = self.cx;
        let misfit = || Fault::new(at, "mismatched types: this does not fit its type");
        if self.s.eat_word("zero") {
            return Ok(Init::Zero);
        }
        if self.s.eat_word("foreign") {
            return Ok(Init::Foreign(self.snippet()?));
        }
        match (self.s.peek(), ty.scalar()) {
            (b'@', Some(mode)) if mode.is_pointer() => {
                let entity = self.entity()?;
                let offset = if self.s.eat(b'+') { self.value(Mode::I64)?.signed() as i64 } else { 0 };
                Ok(Init::Address(entity, offset))
            }
            (_, Some(mode)) => Ok(Init::Scalar(self.value(mode)?)),
            (b'"', None) => {
                let bytes = self.s.string()?;
                let fits = cx[ty] == TypeKind::Array(Type::of(Mode::I8), bytes.len() as u64);
                if fits { Ok(Init::Bytes(bytes.into())) } else { Err(misfit()) }
            }
            (_, None) => {
                let mut count = 0;
                let elements = self.list(b"{}", |p| {
                    let field = cx.element(ty, count).ok_or_else(misfit)?;
                    count += 1;
                    p.init(field.ty)
                })?;
                let is_complete = cx.element(ty, count).is_none();
                if is_complete { Ok(Init::Elements(elements)) } else { Err(misfit()) }
            }
        }
    }

    /// Parses `"FILE" LINE COLUMN`, and `in SCOPE` if it comes.
    pub fn position(&mut self) -> Parsed<Position> {
        let position = Position::new(self.string()?, self.s.number()?, self.s.number()?);
        let scope = self.optional("in", |p| numbered(&mut p.s, &p.named.scopes, "scope"))?;
        Ok(Position { scope, ..position })
    }

    /// Parses the number of a source function.
    pub fn source(&mut self) -> Parsed<SourceFunction> {
        numbered(&mut self.s, &self.named.sources, "source")
    }

    fn source_file(&mut self) -> Parsed<SourceFile> {
        Ok(SourceFile { name: self.string()?, directory: self.text("directory")? })
    }

    /// Parses what follows `source N =`.
    pub fn source_definition(&mut self) -> Parsed<SourceFunction> {
        let name = self.string()?;
        let symbol = self.text("linked_as")?;
        let file = self.source_file()?;
        let line = self.s.number()?;
        let body_line = self.s.number()?;
        self.s.expect_word("unit")?;
        let unit = SourceUnit {
            file: self.source_file()?,
            language: self.text("language")?,
            producer: self.text("producer")?,
        };
        Ok(SourceFunction { name, symbol, file, line, body_line, unit })
    }

    /// Parses what follows `scope N =`.
    pub fn scope_definition(&mut self) -> Parsed<Scope> {
        let function = self.source()?;
        let directory = self.text("directory")?;
        let at = self.s.at;
        let inlined_at = self.optional("inlined_at", Parser::position)?;
        if inlined_at.is_some_and(|call| call.scope.is_none() || call.chain(self.cx).count() >= ScopeInfo::DEPTH_LIMIT)
        {
            return Err(Fault::new(at, "this call has no scope, or its chain is too long"));
        }
        Ok(self.cx.scope(ScopeInfo { function, directory, inlined_at }))
    }
}

/// Parses the number of something that has been defined.
pub(super) fn numbered<T: Copy>(s: &mut Scanner<'_>, defined: &Map<u32, T>, what: &str) -> Parsed<T> {
    let at = s.at;
    let number: u32 = s.number()?;
    defined.get(&number).copied().ok_or_else(|| Fault::new(at, format!("this {what} is not defined")))
}
