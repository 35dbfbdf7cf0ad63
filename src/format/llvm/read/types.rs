//! Types. A typed pointer is just a pointer.

use super::items::Item;
use super::{Ident, Module, Parser, unsupported};
use crate::format::scan::{Fault, Parsed, decimal, write_name};
use crate::ir::{Layout, Mode, Program, Text, Type, TypeKind};

/// Stands in for a type that does not matter, or is not resolved yet.
const ANY: Type = Type::of(Mode::I8);

/// A function type, as a call may spell it out.
#[derive(Clone, Copy)]
pub(super) struct FunctionType {
    pub params: u32,
    pub is_variadic: bool,
}

impl Parser<'_, '_> {
    /// Parses a type that is not that of a function.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        // Nearly all are one of a few words, with a comma or a value after it.
        let (at, Some(&[a, b, c, after, next])) = (self.s.at, self.s.rest().first_chunk()) else {
            return self.any_value_type();
        };
        let mode = match &[a, b, c] {
            _ if after != b',' && (after != b' ' || !matches!(next, b'%' | b'0'..=b'9' | b'n' | b'@')) => {
                return self.any_value_type();
            }
            b"ptr" => self.cx.target().pointer,
            b"i32" => Mode::I32,
            b"i64" => Mode::I64,
            _ => return self.any_value_type(),
        };
        self.s.at = at + 3 + usize::from(after == b' ');
        Ok(Type::of(mode))
    }

    #[inline(never)]
    fn any_value_type(&mut self) -> Parsed<Type> {
        let at = self.s.at;
        match self.ty_or_result()? {
            (ty, None) => Ok(ty),
            _ => Err(Fault::new(at, "a function type has no values")),
        }
    }

    /// Parses a type that has values, and gives its mode.
    #[inline]
    pub(super) fn mode(&mut self) -> Parsed<Mode> {
        let at = self.s.at;
        let ty = self.ty()?;
        self.mode_of(ty, at)
    }

    #[inline]
    pub(super) fn mode_of(&self, ty: Type, at: usize) -> Parsed<Mode> {
        self.cx.mode_of(ty).ok_or_else(|| match ty {
            Type::VOID => Fault::new(at, "`void` has no values"),
            _ => unsupported(at, "values of more than 65,000 vector and aggregate types"),
        })
    }

    /// Parses any type. For a function type it gives that of the result.
    #[inline]
    pub(super) fn ty_or_result(&mut self) -> Parsed<(Type, Option<FunctionType>)> {
        let unresolved = self.unresolved.len();
        let ty = match self.s.peek() {
            b'p' if self.s.eat_word("ptr") => Type::of(self.cx.target().pointer),
            _ => self.base_type()?,
        };
        match self.s.peek() {
            b'*' | b'(' => self.suffixes(ty, unresolved),
            b'a' if self.s.peek_word() == b"addrspace" => self.suffixes(ty, unresolved),
            _ => Ok((ty, None)),
        }
    }

    fn suffixes(&mut self, mut ty: Type, unresolved: usize) -> Parsed<(Type, Option<FunctionType>)> {
        let (pointer, mut function) = (Type::of(self.cx.target().pointer), None);
        loop {
            if self.s.eat(b'(') {
                function = Some(self.parameter_types()?);
                continue;
            }
            ty = match self.address_space()? {
                None if !self.s.eat(b'*') => return Ok((ty, function)),
                None => {
                    self.module.has_typed_pointers.store(true, std::sync::atomic::Ordering::Relaxed);
                    pointer
                }
                Some(space) => {
                    self.s.eat(b'*');
                    let text = format!("ptr addrspace({space})");
                    if space == 0 { pointer } else { self.foreign(text, self.cx.layout(pointer))? }
                }
            };
            function = None;
            // What is pointed to need not be resolved first, which is how types may refer to themselves.
            self.unresolved.truncate(unresolved);
        }
    }

    /// Parses `addrspace(N)`, if it comes.
    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.s.eat_word("addrspace") {
            return Ok(None);
        }
        self.s.expect(b'(')?;
        let space = self.s.number()?;
        self.s.expect(b')').map(|()| Some(space))
    }

    fn parameter_types(&mut self) -> Parsed<FunctionType> {
        let (mut function, mut is_first) = (FunctionType { params: 0, is_variadic: false }, true);
        self.s.enter()?;
        while self.s.next_item(b')', &mut is_first)? {
            match self.s.eat_word("...") {
                true => function.is_variadic = true,
                false => function.params += self.ty().map(|_| 1)?,
            }
        }
        self.s.leave();
        Ok(function)
    }

    fn foreign(&self, text: impl AsRef<[u8]>, layout: Layout) -> Parsed<Type> {
        self.sized(self.cx.intern_type(TypeKind::Foreign(self.cx.text(text), layout)))
    }

    pub(super) fn sized(&self, ty: Option<Type>) -> Parsed<Type> {
        ty.ok_or_else(|| unsupported(self.s.at, "a type of 2^48 bytes or more"))
    }

    fn base_type(&mut self) -> Parsed<Type> {
        let at = self.s.at;
        if matches!(self.s.peek(), b'[' | b'<' | b'{') {
            return self.aggregate(Text::EMPTY);
        }
        if self.s.peek() == b'%' {
            let name = Ident::parse(&mut self.s, b'%')?;
            return match self.module.types.get(&name) {
                Some(&Some(ty)) => Ok(ty),
                Some(None) => {
                    self.unresolved.push((name, at));
                    Ok(ANY)
                }
                None => Err(Fault::new(at, format!("the type `%{name}` is not defined"))),
            };
        }
        let word = self.s.peek_word();
        let ty = match word {
            b"void" => Type::VOID,
            b"half" => Type::of(Mode::F16),
            b"bfloat" => Type::of(Mode::BF16),
            b"float" => Type::of(Mode::F32),
            b"double" => Type::of(Mode::F64),
            b"x86_fp80" => Type::of(Mode::F80),
            b"fp128" => Type::of(Mode::F128),
            b"ppc_fp128" => self.foreign(word, Layout { size: 16, align: 16 })?,
            b"x86_mmx" => self.foreign(word, Layout { size: 8, align: 8 })?,
            // These occur in the declarations of intrinsics. No value of ours has them.
            b"metadata" | b"token" | b"label" => self.foreign(word, Layout { size: 0, align: 1 })?,
            b"x86_amx" | b"target" => return Err(unsupported(at, "target extension types")),
            [b'i', digits @ ..] if let Some(bits @ 1..=0x80_0000) = decimal(digits) => match Mode::int(bits as u32) {
                Some(mode) => Type::of(mode),
                None => {
                    self.foreign(word, Layout { size: bits.div_ceil(8), align: self.cx.target().align_of(Mode::I128) })?
                }
            },
            _ => return Err(self.s.expected("a type")),
        };
        self.s.advance(word.len());
        Ok(ty)
    }

    pub(super) fn element_type(&mut self) -> Parsed<Type> {
        let at = self.s.at;
        Some(self.ty()?).filter(|&ty| ty != Type::VOID).ok_or_else(|| Fault::new(at, "`void` has no values"))
    }

    /// Parses an array, a vector or a struct, which gets `name`.
    fn aggregate(&mut self, name: Text) -> Parsed<Type> {
        self.s.enter()?;
        let is_array = self.s.eat(b'[');
        let is_angled = !is_array && self.s.eat(b'<');
        let ty = if !is_array && self.s.eat(b'{') {
            let (mut members, mut is_first) = (Vec::new(), true);
            while self.s.next_item(b'}', &mut is_first)? {
                members.push(self.element_type()?);
            }
            self.cx.structure(name, &members, is_angled)
        } else if self.s.peek_word() == b"vscale" {
            return Err(unsupported(self.s.at, "scalable vectors"));
        } else {
            let length: u64 = self.s.number()?;
            self.s.expect_word("x")?;
            match (self.element_type()?, u32::try_from(length)) {
                (element, _) if is_array => self.cx.array(element, length),
                (lane, lanes) => lanes.ok().and_then(|lanes| self.cx.intern_type(TypeKind::Vector(lane, lanes))),
            }
        };
        let ty = self.sized(ty)?;
        if is_array || is_angled {
            self.s.expect(if is_array { b']' } else { b'>' })?;
        }
        self.s.leave();
        Ok(ty)
    }

    /// Parses what follows `%name =`.
    fn type_definition(&mut self, name: &Ident<'_>) -> Parsed<Type> {
        let mut text = Vec::new();
        match name {
            Ident::Number(number) => text.extend(format!("%{number}").bytes()),
            Ident::Name(name) => write_name(&mut text, b'%', name),
        }
        self.s.expect_word("type")?;
        let mut ahead = self.s;
        ahead.eat(b'<');
        match ahead.peek() {
            b'{' => self.aggregate(self.cx.text(text)),
            _ if self.s.eat_word("opaque") => self.foreign(text, Layout { size: 0, align: 1 }),
            _ => self.ty(),
        }
    }
}

/// Resolves the named types, each after those that it holds by value.
pub(super) fn resolve<'t>(module: &mut Module<'t>, program: &mut Program, items: &[&Item<'t>]) -> Parsed<()> {
    let named = || items.iter().filter_map(|&item| Some((item.name.as_ref()?, item)));
    let mut definitions = crate::ir::Map::default();
    for (name, item) in named() {
        module.types.insert(name.clone(), None);
        if definitions.insert(name, (item, false)).is_some() {
            return Err(Fault::new(item.start, format!("the type `%{name}` is defined twice")));
        }
    }
    for (root, _) in named() {
        let mut stack = vec![root.clone()];
        while let Some(name) = stack.pop() {
            let Some((item, was_tried)) = definitions.get_mut(&name).filter(|_| module.types[&name].is_none()) else {
                continue;
            };
            let mut parser = Parser::new(module, program, item.rest);
            let ty = parser.type_definition(&name)?;
            parser.expect_end(item)?;
            match (parser.unresolved, std::mem::replace(was_tried, true)) {
                (needed, _) if needed.is_empty() => _ = module.types.insert(name, Some(ty)),
                (needed, true) => return Err(Fault::new(needed[0].1, format!("the type `%{name}` contains itself"))),
                (needed, false) => stack.extend([name].into_iter().chain(needed.into_iter().map(|needed| needed.0))),
            }
        }
    }
    let (cx, mut seen) = (program.context(), crate::ir::Set::default());
    let has_name = |ty: Type| match cx[ty] {
        TypeKind::Struct { name, .. } | TypeKind::Foreign(name, _) => cx[name].starts_with(b"%"),
        _ => false,
    };
    let types = named().filter_map(|(name, _)| module.types[name]).filter(|&ty| has_name(ty) && seen.insert(ty));
    program.preamble.types = types.collect();
    Ok(())
}
