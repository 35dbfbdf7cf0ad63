//! The contents of variables.

use super::constants::{Constant, Constants};
use super::tables::Tables;
use super::types::{Bits, FirmType, Shape};
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Context, Entity, Init, Mode, Text, Type};

/// The largest variable that has any content but zeros.
const LARGEST: u64 = 1 << 28;

/// An address among the bytes of a variable.
struct Address {
    offset: u64,
    base: Entity,
    distance: i64,
}

/// The bytes of a variable, and the addresses among them.
pub(super) struct Content {
    /// The size of its type; 0 for an array whose initialiser decides its length.
    size: u64,
    /// As far as anything has been written.
    bytes: Vec<u8>,
    addresses: Vec<Address>,
}

struct Reader<'r> {
    s: Scanner<'r>,
    tables: &'r Tables<'r>,
    constants: &'r Constants,
    content: Content,
}

/// Parses the initialiser of a variable of type `ty`.
pub(super) fn read(s: Scanner<'_>, ty: &FirmType, tables: &Tables<'_>, constants: &Constants) -> Parsed<Content> {
    let content = Content { size: ty.layout.size, bytes: Vec::new(), addresses: Vec::new() };
    let mut reader = Reader { s, tables, constants, content };
    reader.part(ty, 0, None)?;
    reader.content.addresses.sort_by_key(|address| address.offset);
    Ok(reader.content)
}

impl Reader<'_> {
    /// Parses the initialiser of the part at `offset`. The scanner bounds how deep this recurses.
    fn part(&mut self, ty: &FirmType, offset: u64, bits: Option<Bits>) -> Parsed<()> {
        let start = self.s;
        let constant = match self.s.word() {
            // It writes nothing, so that it does not erase the member of a union that is set.
            b"IR_INITIALIZER_NULL" => return Ok(()),
            b"IR_INITIALIZER_COMPOUND" => return self.compound(ty, offset),
            b"IR_INITIALIZER_TARVAL" => Constant::number(&mut self.s, self.tables)?,
            b"IR_INITIALIZER_CONST" => self.constants.get(&mut self.s)?,
            _ => return Err(start.expected("an initialiser")),
        };
        self.content.write(constant, offset, bits, start.at)
    }

    fn compound(&mut self, ty: &FirmType, offset: u64) -> Parsed<()> {
        let types = &self.tables.types;
        let at = self.s.at;
        let count: u32 = self.s.number()?;
        self.s.enter()?;
        if let Shape::Array(element) = ty.shape {
            let element = types.get(element);
            for index in 0..u64::from(count) {
                self.part(element, offset.saturating_add(index * element.layout.size), None)?;
            }
        } else {
            if count as usize > ty.members.len() {
                return Err(Fault::new(at, "mismatched types: the initialiser has more parts than its type"));
            }
            for member in types.members_of(ty).take(count as usize) {
                self.part(types.get(member.ty), offset.saturating_add(member.offset), member.bits)?;
            }
        }
        self.s.leave();
        Ok(())
    }
}

impl Content {
    fn write(
        &mut self,
        Constant { base, value, .. }: Constant,
        offset: u64,
        bits: Option<Bits>,
        at: usize,
    ) -> Parsed<()> {
        let size = bits.map_or(value.mode().bytes(), Bits::bytes);
        let end = offset.saturating_add(size);
        if end > LARGEST || (end > self.size && self.size > 0) {
            return Err(Fault::new(at, format!("this lies outside of its variable, or beyond {LARGEST} bytes")));
        }
        if self.bytes.len() < end as usize {
            self.bytes.resize(end as usize, 0);
        }
        if let Some(base) = base {
            self.addresses.push(Address { offset, base, distance: value.signed() as i64 });
            return Ok(());
        }
        let mut pattern = value.bits();
        if let Some(Bits { first, width }) = bits {
            pattern &= !u128::MAX.unbounded_shl(width);
            pattern = pattern.unbounded_shl(first);
        }
        // Bit-fields share bytes, so the new bits are added to those that are there.
        for (byte, new) in self.bytes[offset as usize..end as usize].iter_mut().zip(pattern.to_le_bytes()) {
            *byte |= new;
        }
        Ok(())
    }

    /// The entities whose addresses it holds, in order.
    pub fn addressed(&self) -> impl Iterator<Item = Entity> {
        self.addresses.iter().map(|address| address.base)
    }

    /// A packed struct of runs of bytes and addresses; `None` if two addresses overlap.
    pub fn finish(&self, cx: &Context) -> Option<(Type, Init)> {
        let byte_array = |length: u64| cx.array(Type::of(Mode::I8), length);
        let written = self.bytes.len() as u64;
        if self.addresses.is_empty() && self.bytes.iter().all(|&byte| byte == 0) {
            return Some((byte_array(self.size.max(written))?, Init::Zero));
        }
        let pointer = cx.target().pointer;
        let run = |bytes: &[u8]| Some((byte_array(bytes.len() as u64)?, Init::Bytes(bytes.into())));
        let mut parts = Vec::new();
        let mut done = 0;
        for &Address { offset, base, distance } in &self.addresses {
            if done != offset {
                parts.push(run(self.bytes.get(done as usize..offset as usize)?)?);
            }
            parts.push((Type::of(pointer), Init::Address(base, distance)));
            done = offset + pointer.bytes();
        }
        if done != written {
            parts.push(run(self.bytes.get(done as usize..)?)?);
        }
        if self.size > written {
            parts.push((byte_array(self.size - written)?, Init::Zero));
        }
        if parts.len() == 1 {
            return parts.pop();
        }
        let (types, inits): (Vec<Type>, Vec<Init>) = parts.into_iter().unzip();
        Some((cx.structure(Text::EMPTY, &types, true)?, Init::Elements(inits)))
    }
}
