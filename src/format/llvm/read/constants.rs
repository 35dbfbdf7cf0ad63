//! Constants, as trees that become nodes in a function and an [`Init`] in a global.

use std::ops::Range;

use typed_arena::Arena;

use super::instructions::{Arithmetic, arithmetic};
use super::{Ident, Parser};
use crate::format::scan::{Fault, Parsed, hexadecimal, integer};
use crate::ir::{Attr, Conversion, Entity, Init, Mode, Op, Type, TypeKind, Value, evaluate};

#[derive(Clone, Debug)]
pub(super) struct Constant<'a> {
    pub ty: Type,
    pub shape: Shape<'a>,
    /// Its text, without its type.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Shape<'a> {
    /// Also `undef` and `poison`.
    Zero,
    Scalar(Value),
    Address(Entity, i64),
    Bytes(Box<[u8]>),
    Elements(&'a [Constant<'a>]),
    /// A pure op on scalars.
    Operation(Op, Attr, &'a [Constant<'a>]),
    Foreign,
}

pub(super) type Constants<'a> = &'a Arena<Constant<'a>>;

impl Parser<'_, '_> {
    /// Parses an integer, a truth value or `null`, if one of them comes and fits the mode.
    #[inline]
    pub(super) fn plain_scalar(&mut self, mode: Mode) -> Option<Value> {
        let word = self.s.peek_word();
        let bits = match word {
            b"null" if mode.is_pointer() => 0,
            b"true" | b"false" if mode == Mode::B => (word == b"true").into(),
            _ if mode.is_int() => integer(word)?,
            _ => return None,
        };
        self.s.advance(word.len());
        Some(Value::from_bits(mode, bits))
    }

    pub(super) fn typed_constant<'a>(&mut self, arena: Constants<'a>) -> Parsed<Constant<'a>> {
        let ty = self.ty()?;
        self.constant(ty, arena)
    }

    /// Parses a constant of a known type.
    pub(super) fn constant<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Constant<'a>> {
        let start = self.s.at;
        self.s.enter()?;
        let shape = match self.s.peek() {
            _ if let Some(value) = ty.scalar().and_then(|mode| self.plain_scalar(mode)) => Shape::Scalar(value),
            b'@' => self.global().and_then(|entity| self.address(ty, entity, start))?,
            b'[' | b'{' | b'<' => self.elements(ty, arena)?,
            b'c' if self.s.peek_at(1) == b'"' => {
                self.s.at += 1;
                let bytes = self.s.string()?;
                self.require(self.cx[ty] == TypeKind::Array(Type::of(Mode::I8), bytes.len() as u64), start)?;
                Shape::Bytes(bytes.into())
            }
            b'0'..=b'9' | b'-' | b'+' => self.number(ty)?,
            _ => self.keyword_constant(ty, arena)?,
        };
        self.s.leave();
        Ok(Constant { ty, shape, span: start..self.s.at })
    }

    fn require(&self, fits: bool, at: usize) -> Parsed<()> {
        if fits { Ok(()) } else { Err(Fault::new(at, "mismatched types: this constant does not fit its type")) }
    }

    fn address(&self, ty: Type, entity: Entity, at: usize) -> Parsed<Shape<'static>> {
        self.require(ty.scalar().is_some_and(Mode::is_pointer), at).map(|()| Shape::Address(entity, 0))
    }

    fn elements<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        let at = self.s.at;
        let is_angled = self.s.eat(b'<');
        let close =
            [(b'{', b'}'), (b'[', b']')].into_iter().find(|pair| self.s.eat(pair.0)).map_or(b'>', |pair| pair.1);
        let (mut elements, mut is_first) = (Vec::new(), true);
        while self.s.next_item(close, &mut is_first)? {
            elements.push(self.typed_constant(arena)?);
        }
        if is_angled && close != b'>' {
            self.s.expect(b'>')?;
        }
        let all_are =
            |element: Type, length: u64| elements.len() as u64 == length && elements.iter().all(|e| e.ty == element);
        let fits = match &self.cx[ty] {
            TypeKind::Struct { fields, .. } => fields.iter().map(|field| field.ty).eq(elements.iter().map(|e| e.ty)),
            TypeKind::Array(element, length) => all_are(*element, *length),
            TypeKind::Vector(lane, lanes) => all_are(*lane, (*lanes).into()),
            _ => false,
        };
        self.require(fits, at)?;
        let has_places = elements.is_empty() || self.cx.element(ty, 0).is_some();
        Ok(if has_places { Shape::Elements(arena.alloc_extend(elements)) } else { Shape::Foreign })
    }

    /// Parses a float, or an integer that is too wide for us.
    fn number(&mut self, ty: Type) -> Parsed<Shape<'static>> {
        let (at, rest) = (self.s.at, self.s.rest());
        let word =
            &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count()];
        self.s.advance(word.len());
        let Some(mode) = ty.scalar() else {
            return self.require(matches!(self.cx[ty], TypeKind::Foreign(..)), at).map(|()| Shape::Foreign);
        };
        let bits = match (word, mode) {
            ([b'0', b'x', b'H', digits @ ..], Mode::F16)
            | ([b'0', b'x', b'R', digits @ ..], Mode::BF16)
            | ([b'0', b'x', b'K', digits @ ..], Mode::F80) => hexadecimal(digits),
            ([b'0', b'x', b'L', digits @ ..], Mode::F128) => hexadecimal(digits).map(|bits| bits.rotate_left(64)),
            _ if !mode.is_float() => None,
            ([b'0', b'x', digits @ ..], _) => {
                hexadecimal(digits).and_then(|bits| from_double(bits.try_into().ok()?, mode))
            }
            _ => str::from_utf8(word).ok().and_then(|text| from_double(text.parse::<f64>().ok()?.to_bits(), mode)),
        };
        self.require(bits.is_some(), at)?;
        Ok(Shape::Scalar(Value::from_bits(mode, bits.unwrap_or(0))))
    }

    /// Parses `(@function, %block)`, and gives the block's label.
    pub(super) fn block_address(&mut self) -> Parsed<Entity> {
        self.s.expect(b'(')?;
        let function = self.global()?;
        self.s.expect(b',')?;
        let (at, block) = (self.s.at, Ident::parse(&mut self.s, b'%')?);
        self.s.expect(b')')?;
        let label = self.module.labels.get(&function).and_then(|labels| labels.iter().find(|label| label.0 == block));
        label.map(|label| label.1).ok_or_else(|| Fault::new(at, "this is no block of a defined function"))
    }

    fn keyword_constant<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        let (at, before) = (self.s.at, self.s);
        Ok(match self.s.word() {
            b"zeroinitializer" | b"undef" | b"poison" => Shape::Zero,
            b"null" => self.require(matches!(self.cx[ty], TypeKind::Foreign(..)), at).map(|()| Shape::Zero)?,
            b"blockaddress" => self.block_address().and_then(|label| self.address(ty, label, at))?,
            b"dso_local_equivalent" | b"no_cfi" => self.global().map(|_| Shape::Foreign)?,
            b"getelementptr" => self.constant_address(ty, arena)?,
            [sign @ (b'u' | b's'), b'0', b'x', digits @ ..] => match (ty.scalar(), hexadecimal(digits)) {
                (Some(mode), Some(bits)) if mode.is_int() => {
                    // The sign of `s0x` is the highest bit that is set.
                    let written = Value::from_bits(Mode::int(128 - bits.leading_zeros()).unwrap_or(Mode::B), bits);
                    Shape::Scalar(written.resize(mode, *sign == b's'))
                }
                (mode, _) => self.require(mode.is_none(), at).map(|()| Shape::Foreign)?,
            },
            word if let Some(arithmetic) = arithmetic(word) => self.constant_operation(arithmetic, ty, arena)?,
            b"splat" | b"ptrauth" | b"icmp" | b"fcmp" | b"select" | b"fneg" | b"extractvalue" | b"insertvalue"
            | b"extractelement" | b"insertelement" | b"shufflevector" => {
                self.s.word();
                self.s.skip().map(|()| Shape::Foreign)?
            }
            _ => return Err(before.expected("a value of this type")),
        })
    }

    fn constant_operation<'a>(&mut self, arithmetic: Arithmetic, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        self.skip_flags();
        self.s.expect(b'(')?;
        let mut operands = vec![self.typed_constant(arena)?];
        let at = self.s.at;
        let result = match self.s.eat_word("to") {
            true => self.ty()?,
            false => {
                self.s.expect(b',')?;
                operands.push(self.typed_constant(arena)?);
                operands[1].ty
            }
        };
        self.s.expect(b')')?;
        self.require(result == ty, at)?;
        let is_scalar = ty.scalar().is_some() && operands[0].ty.scalar().is_some();
        Ok(match (arithmetic, &operands[0].shape) {
            (Arithmetic::Cast(Op::Bitcast, _), shape @ (Shape::Address(..) | Shape::Zero)) if operands[0].ty == ty => {
                shape.clone()
            }
            (Arithmetic::Cast(op, attr), &Shape::Scalar(value))
                if let Some(value) = ty.scalar().and_then(|mode| evaluate(op, mode, attr, &[value])) =>
            {
                Shape::Scalar(value)
            }
            (Arithmetic::Cast(op, attr) | Arithmetic::Binary(op, attr, _), _) if is_scalar && !op.is_division() => {
                Shape::Operation(op, attr, arena.alloc_extend(operands))
            }
            _ => Shape::Foreign,
        })
    }

    fn constant_address<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        self.skip_flags();
        if self.s.eat_word("inrange") {
            self.s.skip()?;
        }
        self.s.expect(b'(')?;
        let mut indexed = self.ty()?;
        self.s.expect(b',')?;
        let base = self.typed_constant(arena)?;
        let (mut offset, mut is_first) = (Some(0i64), true);
        while self.s.eat(b',') {
            self.s.eat_word("inrange");
            let index = self.typed_constant(arena)?;
            let number = match index.shape {
                Shape::Scalar(value) => Some(value.signed() as i64),
                _ => None,
            };
            let (next, distance) = self.index_step(indexed, std::mem::take(&mut is_first), number, index.span.start)?;
            (indexed, offset) = (next, offset.zip(distance).map(|(offset, distance)| offset.wrapping_add(distance)));
        }
        self.s.expect(b')')?;
        Ok(match (base.shape, offset.filter(|_| base.ty == ty)) {
            (Shape::Address(entity, start), Some(offset)) => Shape::Address(entity, start.wrapping_add(offset)),
            (Shape::Scalar(start), Some(offset)) => Shape::Scalar(start + i128::from(offset)),
            _ => Shape::Foreign,
        })
    }

    /// One index of a `getelementptr` into `ty`: the type that it selects, and how far it moves if it is constant.
    #[inline]
    pub(super) fn index_step(
        &self,
        ty: Type,
        is_first: bool,
        index: Option<i64>,
        at: usize,
    ) -> Parsed<(Type, Option<i64>)> {
        let element = match self.cx[ty] {
            _ if is_first => ty,
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => element,
            _ => {
                let field = index.and_then(|index| self.cx.element(ty, index as u64));
                let field = field.ok_or_else(|| Fault::new(at, "mismatched types: this index selects no field"))?;
                return Ok((field.ty, Some(field.offset as i64)));
            }
        };
        Ok((element, index.map(|index| index.wrapping_mul(self.cx.layout(element).size as i64))))
    }

    pub(super) fn initializer(&self, constant: &Constant<'_>) -> Parsed<Init> {
        Ok(match &constant.shape {
            Shape::Zero => Init::Zero,
            Shape::Scalar(value) => Init::Scalar(*value),
            Shape::Address(entity, offset) => Init::Address(*entity, *offset),
            Shape::Bytes(bytes) => Init::Bytes(bytes.clone()),
            Shape::Elements(elements) => {
                Init::Elements(elements.iter().map(|e| self.initializer(e)).collect::<Parsed<_>>()?)
            }
            Shape::Operation(..) | Shape::Foreign => Init::Foreign(self.snippet(constant.span.clone(), &[])?),
        })
    }
}

/// The bits of a float that is spelt as a double. A NaN keeps its payload, even a signalling one.
fn from_double(bits: u64, mode: Mode) -> Option<u128> {
    let double = Value::from_bits(Mode::F64, bits.into());
    match mode {
        Mode::F32 if double.is_nan() => Some((bits >> 63 << 31 | 0x7F80_0000 | bits >> 29 & 0x7F_FFFF).into()),
        _ => evaluate(Op::Conv, mode, Attr::Convert(Conversion::default()), &[double]).map(Value::bits),
    }
}
