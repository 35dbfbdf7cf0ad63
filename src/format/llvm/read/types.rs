//! Types. A typed pointer is just a pointer.

use std::sync::atomic::Ordering;

use super::items::Item;
use super::module::{AnyType, FunctionType, Module, NamedType};
use super::names::Ident;
use super::parser::Parser;
use crate::format::scan::{Fault, Parsed, decimal};
use crate::ir::{Layout, Map, Mode, Program, Set, Text, Type, TypeKind, Unmodelled};

/// Stands in for a type that is not resolved yet.
const UNRESOLVED: Type = Type::of(Mode::I8);

/// The layout of a type whose size nothing that we model may depend on.
const UNSIZED: Layout = Layout { size: 0, align: 1 };

/// The longest that a type which is no struct may be, once the names in it are spelt out.
const LONGEST_ABBREVIATION: usize = 1 << 12;

impl From<Type> for AnyType {
    fn from(ty: Type) -> AnyType {
        AnyType { ty, function: None }
    }
}

impl Parser<'_, '_> {
    /// Parses a type that is not that of a function.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        match self.common_type() {
            Some(mode) => Ok(Type::of(mode)),
            None => self.value_type(),
        }
    }

    /// Nearly all types are one of six words, with a comma or a value after it. This takes those without a loop.
    #[inline(always)]
    fn common_type(&mut self) -> Option<Mode> {
        let &[a, b, c, after, next] = self.s.rest().first_chunk()?;
        if [a, b, c] == *b"i8 " && matches!(after, b'%' | b'0'..=b'9' | b'-') || [a, b, c] == *b"i1 " && after == b'%' {
            self.s.at += 3;
            return Some(if b == b'8' { Mode::I8 } else { Mode::B });
        }
        if [a, b, c] == *b"i8," {
            self.s.at += 2;
            return Some(Mode::I8);
        }
        let length = match (after, next) {
            (b',', _) => 3,
            (b' ', b'%' | b'0'..=b'9' | b'n' | b'@' | b'-') => 4,
            _ => return None,
        };
        let mode = match &[a, b, c] {
            b"ptr" => self.cx.target().pointer,
            b"i32" => Mode::I32,
            b"i64" => Mode::I64,
            b"i16" => Mode::I16,
            _ => return None,
        };
        self.s.at += length;
        Some(mode)
    }

    #[inline(never)]
    fn value_type(&mut self) -> Parsed<Type> {
        let at = self.s.at;
        match self.any_type()? {
            AnyType { ty, function: None } => Ok(ty),
            _ => Err(Fault::new(at, "a function type has no values")),
        }
    }

    /// Parses a type that has values.
    pub(super) fn element_type(&mut self) -> Parsed<Type> {
        let at = self.s.at;
        match self.ty()? {
            Type::VOID => Err(Fault::new(at, "`void` has no values")),
            ty => Ok(ty),
        }
    }

    pub(super) fn mode_of(&self, ty: Type, at: usize) -> Parsed<Mode> {
        self.cx.mode_of(ty).ok_or_else(|| match ty {
            Type::VOID => Fault::new(at, "`void` has no values"),
            _ => Fault::unsupported(at, "values of more than 65,000 vector and aggregate types"),
        })
    }

    /// The type of plain pointers.
    pub(super) fn pointer(&self) -> Type {
        Type::of(self.cx.target().pointer)
    }

    pub(super) fn any_type(&mut self) -> Parsed<AnyType> {
        let unresolved = self.unresolved.len();
        let base = match self.s.peek() {
            b'p' if self.s.eat_word("ptr") => self.pointer().into(),
            b'v' if self.s.eat_word("void") => Type::VOID.into(),
            b'%' => self.named_type()?,
            b'[' | b'<' | b'{' => self.aggregate(Text::EMPTY)?.into(),
            _ => self.keyword_type()?.into(),
        };
        match self.s.peek() {
            b'*' | b'(' => self.suffixes(base, unresolved),
            b'a' if self.s.peek_word() == b"addrspace" => self.suffixes(base, unresolved),
            _ => Ok(base),
        }
    }

    /// Parses the parameters, stars and address spaces after a type. `unresolved` counts the unresolved names before it.
    fn suffixes(&mut self, mut so_far: AnyType, unresolved: usize) -> Parsed<AnyType> {
        loop {
            if self.s.eat(b'(') {
                so_far.function = Some(self.parameter_types()?);
                continue;
            }
            let space = self.address_space()?;
            if self.s.eat(b'*') {
                self.module.has_typed_pointers.store(true, Ordering::Relaxed);
            } else if space.is_none() {
                return Ok(so_far);
            }
            so_far = self.pointer_into(space.unwrap_or(0))?.into();
            // What is pointed to need not be resolved first, which is how types may refer to themselves.
            self.unresolved.truncate(unresolved);
        }
    }

    fn pointer_into(&self, space: u32) -> Parsed<Type> {
        if space == 0 {
            return Ok(self.pointer());
        }
        let layout = self.module.spaces.pointers.get(&space).copied().unwrap_or(self.cx.layout(self.pointer()));
        self.foreign(format!("ptr addrspace({space})"), layout)
    }

    /// Parses `addrspace(N)`, if it comes.
    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.s.eat_word("addrspace") {
            return Ok(None);
        }
        self.s.expect(b'(')?;
        let at = self.s.at;
        let space = match self.s.peek() {
            b'"' => match self.s.raw_string()? {
                b"A" => self.module.spaces.stack,
                b"G" => self.module.spaces.globals,
                b"P" => self.module.spaces.code,
                _ => return Err(Fault::new(at, "this address space is not defined")),
            },
            _ => self.s.number()?,
        };
        self.s.expect(b')')?;
        Ok(Some(space))
    }

    fn parameter_types(&mut self) -> Parsed<FunctionType> {
        let mut function = FunctionType { params: 0, is_variadic: false };
        let mut is_first = true;
        self.s.enter()?;
        while self.s.next_item(b')', &mut is_first)? {
            if self.s.eat_word("...") {
                function.is_variadic = true;
            } else {
                self.ty()?;
                function.params += 1;
            }
        }
        self.s.leave();
        Ok(function)
    }

    fn foreign(&self, text: impl AsRef<[u8]>, layout: Layout) -> Parsed<Type> {
        self.sized(self.cx.intern_type(TypeKind::Foreign(self.cx.text(text), layout)))
    }

    /// The type that has been parsed from `start` on, which only heads, variables and carried bodies may have.
    fn unmodelled_type(&mut self, start: usize, reason: Unmodelled) -> Parsed<Type> {
        self.note(reason);
        let text = self.snippet(start..self.s.at)?.text;
        self.foreign(&self.cx[text], UNSIZED)
    }

    pub(super) fn sized(&self, ty: Option<Type>) -> Parsed<Type> {
        ty.ok_or_else(|| Fault::unsupported(self.s.at, "a type of 2^48 bytes or more"))
    }

    fn named_type(&mut self) -> Parsed<AnyType> {
        let at = self.s.at;
        let name = Ident::parse(&mut self.s, b'%')?;
        match self.module.types.get(&name) {
            Some(Some(named)) => {
                self.unmodelled = self.unmodelled.or(named.unmodelled);
                Ok(named.meaning)
            }
            Some(None) => {
                self.unresolved.push((name, at));
                Ok(UNRESOLVED.into())
            }
            None => Err(Fault::new(at, format!("the type `%{name}` is not defined"))),
        }
    }

    fn keyword_type(&mut self) -> Parsed<Type> {
        let before = self.s;
        let word = self.s.word();
        Ok(match word {
            b"half" => Type::of(Mode::F16),
            b"bfloat" => Type::of(Mode::BF16),
            b"float" => Type::of(Mode::F32),
            b"double" => Type::of(Mode::F64),
            b"x86_fp80" => Type::of(Mode::F80),
            b"fp128" => Type::of(Mode::F128),
            b"ppc_fp128" => self.foreign(word, self.cx.layout(Type::of(Mode::F128)))?,
            b"x86_mmx" => self.foreign(word, Layout { size: 8, align: self.cx.target().align_of_vector(64) })?,
            // These occur in the declarations of intrinsics. No value of ours has them.
            b"metadata" | b"label" => self.foreign(word, UNSIZED)?,
            b"token" => self.unmodelled_type(before.at, Unmodelled::Token)?,
            b"x86_amx" => self.unmodelled_type(before.at, Unmodelled::TargetType)?,
            b"target" if self.s.peek() == b'(' => {
                self.s.skip_group()?;
                self.unmodelled_type(before.at, Unmodelled::TargetType)?
            }
            [b'i', digits @ ..] if let Some(bits @ 1..=0x80_0000) = decimal(digits) => match Mode::int(bits as u32) {
                Some(mode) => Type::of(mode),
                None => {
                    self.foreign(word, Layout { size: bits.div_ceil(8), align: self.cx.target().align_of(Mode::I128) })?
                }
            },
            _ => return Err(before.expected("a type")),
        })
    }

    /// Parses an array, a vector or a struct, which gets `name`.
    fn aggregate(&mut self, name: Text) -> Parsed<Type> {
        let start = self.s.at;
        self.s.enter()?;
        let ty = if self.s.eat(b'[') {
            self.array()?
        } else if !self.s.eat(b'<') {
            self.structure(name, false)?
        } else if self.s.peek() == b'{' {
            let ty = self.structure(name, true)?;
            self.s.expect(b'>')?;
            ty
        } else {
            self.vector(start)?
        };
        self.s.leave();
        Ok(ty)
    }

    /// Parses `4 x`. The two need no space between them.
    fn length(&mut self) -> Parsed<u64> {
        let word = self.s.peek_word();
        let digits = word.strip_suffix(b"x").unwrap_or(word);
        let length = decimal(digits).ok_or_else(|| self.s.expected("a number in range"))?;
        self.s.advance(digits.len());
        self.s.expect_word("x")?;
        Ok(length)
    }

    fn array(&mut self) -> Parsed<Type> {
        let length = self.length()?;
        let element = self.element_type()?;
        let ty = self.sized(self.cx.array(element, length))?;
        self.s.expect(b']')?;
        Ok(ty)
    }

    fn vector(&mut self, start: usize) -> Parsed<Type> {
        let is_scalable = self.s.eat_word("vscale");
        if is_scalable {
            self.s.expect_word("x")?;
        }
        let lanes = u32::try_from(self.length()?).ok();
        let lane = self.element_type()?;
        self.s.expect(b'>')?;
        if is_scalable {
            return self.unmodelled_type(start, Unmodelled::ScalableVector);
        }
        self.sized(lanes.and_then(|lanes| self.cx.intern_type(TypeKind::Vector(lane, lanes))))
    }

    fn structure(&mut self, name: Text, is_packed: bool) -> Parsed<Type> {
        let mut members = Vec::new();
        let mut is_first = true;
        self.s.expect(b'{')?;
        while self.s.next_item(b'}', &mut is_first)? {
            members.push(self.element_type()?);
        }
        self.sized(self.cx.structure(name, &members, is_packed))
    }

    /// Parses what follows `%name =`.
    fn type_definition(&mut self, name: &Ident<'_>) -> Parsed<TypeDefinition> {
        self.s.expect_word("type")?;
        let start = self.s.at;
        let mut ahead = self.s;
        ahead.eat(b'<');
        let mut abbreviation = None;
        let meaning = if ahead.peek() == b'{' {
            self.aggregate(self.cx.text(name.spelt(b'%')))?.into()
        } else if self.s.eat_word("opaque") {
            self.foreign(name.spelt(b'%'), UNSIZED)?.into()
        } else {
            let meaning = self.any_type()?;
            let mut copier = self.copier();
            copier.copy(start..self.s.at)?;
            if copier.text.len() > LONGEST_ABBREVIATION {
                return Err(Fault::unsupported(start, "so long a type that is no struct"));
            }
            abbreviation = Some(copier.text);
            meaning
        };
        Ok(TypeDefinition { named: NamedType { meaning, unmodelled: self.unmodelled }, abbreviation })
    }
}

struct TypeDefinition {
    named: NamedType,
    abbreviation: Option<Vec<u8>>,
}

/// Resolves the named types, each after those that it holds by value.
pub(super) fn resolve<'t>(module: &mut Module<'t>, program: &mut Program, items: &[&Item<'t>]) -> Parsed<()> {
    let names: Vec<&Ident<'t>> = items.iter().filter_map(|item| item.name.as_ref()).collect();
    let mut definitions = Map::default();
    for (&name, &item) in names.iter().zip(items) {
        module.types.insert(name.clone(), None);
        if definitions.insert(name, item).is_some() {
            return Err(Fault::new(item.start, format!("the type `%{name}` is defined twice")));
        }
    }

    let mut waiting = Set::default();
    let mut pending: Vec<Ident<'t>> = names.iter().rev().map(|&name| name.clone()).collect();
    while let Some(name) = pending.pop() {
        if module.types[&name].is_some() {
            continue;
        }
        let item = definitions[&name];
        let mut parser = Parser::new(module, program, item.rest);
        let definition = parser.type_definition(&name)?;
        parser.expect_end(item)?;
        let needed = parser.unresolved;
        match needed.first() {
            None => {
                if let Some(abbreviation) = definition.abbreviation {
                    module.abbreviations.insert(name.clone(), abbreviation);
                }
                module.types.insert(name, Some(definition.named));
            }
            Some(&(_, at)) if !waiting.insert(name.clone()) => {
                return Err(Fault::new(at, format!("the type `%{name}` contains itself")));
            }
            Some(_) => {
                pending.push(name);
                pending.extend(needed.into_iter().map(|(part, _)| part));
            }
        }
    }

    for name in names.into_iter().filter(|&name| !module.abbreviations.contains_key(name)) {
        program.preamble.types.extend(module.types[name].map(|named| named.meaning.ty));
    }
    Ok(())
}
