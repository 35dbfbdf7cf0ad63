//! Constants, as trees that become nodes in a function and an [`Init`] in a global.

use std::ops::Range;

use typed_arena::Arena;

use super::parser::Parser;
use crate::format::llvm::opcodes::{Arithmetic, arithmetic};
use crate::format::scan::{Fault, Parsed, hexadecimal, integer};
use crate::ir::{Attr, Conversion, Entity, Init, Mode, Op, OpFlags, Type, TypeKind, Value, evaluate};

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
    /// We know it only by its text.
    Foreign,
}

pub(super) type Constants<'a> = &'a Arena<Constant<'a>>;

/// What one index of a `getelementptr` does.
pub(super) struct IndexStep {
    /// The type that it selects.
    pub ty: Type,
    /// How far it moves, if it is constant.
    pub distance: Option<i64>,
}

/// The most elements for which room is made on the word of a type alone.
const MOST_RESERVED: usize = 4096;

fn misfit(at: usize) -> Fault {
    Fault::new(at, "mismatched types: this constant does not fit its type")
}

impl Parser<'_, '_> {
    /// Parses an integer, a truth value or `null`, if one of them comes and fits the mode.
    #[inline]
    pub(super) fn plain_scalar(&mut self, mode: Mode) -> Option<Value> {
        if mode.is_int()
            && let Some(number) = self.s.small_number()
        {
            return Some(Value::from_bits(mode, number.into()));
        }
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
            b'@' => {
                let entity = self.global()?;
                self.address(ty, entity, start)?
            }
            b'[' | b'{' | b'<' => self.elements(ty, arena)?,
            b'0'..=b'9' | b'-' | b'+' => self.number(ty)?,
            _ => self.keyword_constant(ty, arena)?,
        };
        self.s.leave();
        Ok(Constant { ty, shape, span: start..self.s.at })
    }

    /// `shape`, if `ty` is one that we know only by its text.
    fn of_foreign_type(&self, ty: Type, shape: Shape<'static>, at: usize) -> Parsed<Shape<'static>> {
        if matches!(self.cx[ty], TypeKind::Foreign(..)) { Ok(shape) } else { Err(misfit(at)) }
    }

    fn address(&self, ty: Type, entity: Entity, at: usize) -> Parsed<Shape<'static>> {
        if ty == self.pointer() {
            return Ok(Shape::Address(entity, 0));
        }
        // It lies in another address space.
        self.of_foreign_type(ty, Shape::Foreign, at)
    }

    fn elements<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        let at = self.s.at;
        let is_angled = self.s.eat(b'<');
        let close = if self.s.eat(b'{') {
            b'}'
        } else if !is_angled && self.s.eat(b'[') {
            b']'
        } else {
            b'>'
        };
        let length = if let TypeKind::Array(_, length) = self.cx[ty] { length as usize } else { 8 };
        let mut elements = Vec::with_capacity(length.min(MOST_RESERVED));
        let mut is_first = true;
        while self.s.next_item(close, &mut is_first)? {
            let ty = self.ty()?;
            let start = self.s.at;
            // Large tables are of plain numbers.
            match ty.scalar().and_then(|mode| self.plain_scalar(mode)) {
                Some(value) => elements.push(Constant { ty, shape: Shape::Scalar(value), span: start..self.s.at }),
                None => elements.push(self.constant(ty, arena)?),
            }
        }
        if is_angled && close != b'>' {
            self.s.expect(b'>')?;
        }
        let mut types = elements.iter().map(|element| element.ty);
        let fits = match &self.cx[ty] {
            TypeKind::Struct { fields, .. } => types.eq(fields.iter().map(|field| field.ty)),
            TypeKind::Array(element, length) => types.len() as u64 == *length && types.all(|ty| ty == *element),
            TypeKind::Vector(lane, lanes) => types.len() == *lanes as usize && types.all(|ty| ty == *lane),
            _ => false,
        };
        if !fits {
            return Err(misfit(at));
        }
        let has_places = elements.is_empty() || self.cx.element(ty, 0).is_some();
        Ok(if has_places { Shape::Elements(arena.alloc_extend(elements)) } else { Shape::Foreign })
    }

    /// Parses a float, or an integer that is too wide for us.
    fn number(&mut self, ty: Type) -> Parsed<Shape<'static>> {
        let at = self.s.at;
        let rest = self.s.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        self.s.advance(length);
        let Some(mode) = ty.scalar() else { return self.of_foreign_type(ty, Shape::Foreign, at) };
        let bits = float_bits(&rest[..length], mode).ok_or_else(|| misfit(at))?;
        Ok(Shape::Scalar(Value::from_bits(mode, bits)))
    }

    fn keyword_constant<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        let before = self.s;
        let at = before.at;
        match self.s.word() {
            b"zeroinitializer" | b"undef" | b"poison" => Ok(Shape::Zero),
            b"c" => {
                let bytes = self.s.string()?;
                let fits = self.cx[ty] == TypeKind::Array(Type::of(Mode::I8), bytes.len() as u64);
                if fits { Ok(Shape::Bytes(bytes.into())) } else { Err(misfit(at)) }
            }
            // In another address space, null need not have the bits of zero.
            b"null" | b"none" => self.of_foreign_type(ty, Shape::Foreign, at),
            b"blockaddress" => {
                let label = self.block_address()?;
                self.address(ty, label, at)
            }
            b"dso_local_equivalent" | b"no_cfi" => {
                self.global()?;
                Ok(Shape::Foreign)
            }
            b"getelementptr" => self.constant_address(ty, arena),
            [sign @ (b'u' | b's'), b'0', b'x', digits @ ..] => match (ty.scalar(), hexadecimal(digits)) {
                (Some(mode), Some(bits)) if mode.is_int() => {
                    // The sign of `s0x` is the highest bit that is set.
                    let written = Value::from_bits(Mode::int(128 - bits.leading_zeros()).unwrap_or(Mode::B), bits);
                    Ok(Shape::Scalar(written.resize(mode, *sign == b's')))
                }
                _ => self.of_foreign_type(ty, Shape::Foreign, at),
            },
            word if let Some(arithmetic) = arithmetic(word) => self.constant_operation(arithmetic, ty, arena),
            b"splat" | b"ptrauth" | b"icmp" | b"fcmp" | b"select" | b"fneg" | b"extractvalue" | b"insertvalue"
            | b"extractelement" | b"insertelement" | b"shufflevector" => {
                // A predicate, if there is one, and the operands.
                self.s.word();
                self.s.skip()?;
                Ok(Shape::Foreign)
            }
            _ => Err(before.expected("a value of this type")),
        }
    }

    fn constant_operation<'a>(&mut self, arithmetic: Arithmetic, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        self.flags();
        self.s.expect(b'(')?;
        let first = self.typed_constant(arena)?;
        let at = self.s.at;
        let mut second = None;
        let result = if self.s.eat_word("to") {
            self.ty()?
        } else {
            self.s.expect(b',')?;
            second.insert(self.typed_constant(arena)?).ty
        };
        self.s.expect(b')')?;
        if result != ty {
            return Err(misfit(at));
        }
        let (Arithmetic::Cast { op, attr } | Arithmetic::Binary { op, attr, .. }) = arithmetic else {
            return Ok(Shape::Foreign);
        };
        let is_scalar = ty.scalar().is_some() && first.ty.scalar().is_some();
        Ok(match first.shape {
            Shape::Address(..) | Shape::Zero if op == Op::Bitcast && first.ty == ty => first.shape,
            Shape::Scalar(value)
                if let Arithmetic::Cast { .. } = arithmetic
                    && let Some(value) = ty.scalar().and_then(|mode| evaluate(op, mode, attr, &[value])) =>
            {
                Shape::Scalar(value)
            }
            _ if is_scalar && !op.is(OpFlags::DIVISION) => {
                Shape::Operation(op, attr, arena.alloc_extend([first].into_iter().chain(second)))
            }
            _ => Shape::Foreign,
        })
    }

    fn constant_address<'a>(&mut self, ty: Type, arena: Constants<'a>) -> Parsed<Shape<'a>> {
        self.flags();
        if self.s.eat_word("inrange") {
            self.s.skip()?;
        }
        self.s.expect(b'(')?;
        let mut indexed = self.ty()?;
        self.s.expect(b',')?;
        let base = self.typed_constant(arena)?;
        let mut offset = Some(0i64);
        let mut is_first = true;
        while self.s.eat(b',') {
            self.s.eat_word("inrange");
            let index = self.typed_constant(arena)?;
            let number = match index.shape {
                Shape::Scalar(value) => Some(value.signed() as i64),
                Shape::Zero => Some(0),
                _ => None,
            };
            let step = self.index_step(indexed, is_first, number, index.span.start)?;
            indexed = step.ty;
            offset = offset.zip(step.distance).map(|(offset, distance)| offset.wrapping_add(distance));
            is_first = false;
        }
        self.s.expect(b')')?;
        Ok(match (base.shape, offset) {
            _ if base.ty != ty => Shape::Foreign,
            (Shape::Address(entity, start), Some(offset)) => Shape::Address(entity, start.wrapping_add(offset)),
            (Shape::Scalar(start), Some(offset)) => Shape::Scalar(start + i128::from(offset)),
            _ => Shape::Foreign,
        })
    }

    /// One index of a `getelementptr` into `ty`.
    pub(super) fn index_step(&self, ty: Type, is_first: bool, index: Option<i64>, at: usize) -> Parsed<IndexStep> {
        let element = match self.cx[ty] {
            _ if is_first => ty,
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => element,
            _ => {
                let field = index.and_then(|index| self.cx.element(ty, index as u64));
                let field = field.ok_or_else(|| Fault::new(at, "mismatched types: this index selects no field"))?;
                return Ok(IndexStep { ty: field.ty, distance: Some(field.offset as i64) });
            }
        };
        let distance = index.map(|index| index.wrapping_mul(self.cx.layout(element).size as i64));
        Ok(IndexStep { ty: element, distance })
    }

    pub(super) fn initializer(&self, constant: &Constant<'_>) -> Parsed<Init> {
        Ok(match &constant.shape {
            Shape::Zero => Init::Zero,
            Shape::Scalar(value) => Init::Scalar(*value),
            Shape::Address(entity, offset) => Init::Address(*entity, *offset),
            Shape::Bytes(bytes) => Init::Bytes(bytes.clone()),
            Shape::Elements(elements) => {
                let mut parts = Vec::with_capacity(elements.len());
                for element in *elements {
                    parts.push(self.initializer(element)?);
                }
                Init::Elements(parts)
            }
            Shape::Operation(..) | Shape::Foreign => Init::Foreign(self.snippet(constant.span.clone())?),
        })
    }
}

/// The bits of a float as LLVM spells it: in its own format after a letter, or else as a double.
fn float_bits(word: &[u8], mode: Mode) -> Option<u128> {
    match (word, mode) {
        _ if !mode.is_float() => None,
        ([b'0', b'x', b'H', digits @ ..], Mode::F16)
        | ([b'0', b'x', b'R', digits @ ..], Mode::BF16)
        | ([b'0', b'x', b'K', digits @ ..], Mode::F80) => hexadecimal(digits),
        ([b'0', b'x', b'L', digits @ ..], Mode::F128) => Some(hexadecimal(digits)?.rotate_left(64)),
        ([b'0', b'x', digits @ ..], _) => from_double(hexadecimal(digits)?.try_into().ok()?, mode),
        _ => from_double(str::from_utf8(word).ok()?.parse::<f64>().ok()?.to_bits(), mode),
    }
}

/// The bits of a float that is spelt as a double. A NaN keeps its payload, even a signalling one.
fn from_double(bits: u64, mode: Mode) -> Option<u128> {
    let double = Value::from_bits(Mode::F64, bits.into());
    match mode {
        Mode::F64 => Some(bits.into()),
        Mode::F32 if double.is_nan() => {
            let sign = bits >> 63 << 31;
            let payload = bits >> 29 & 0x7F_FFFF;
            Some((sign | 0x7F80_0000 | payload).into())
        }
        _ => evaluate(Op::Conv, mode, Attr::Convert(Conversion::default()), &[double]).map(Value::bits),
    }
}
