//! The contents of variables, and what the last two sections say.

use super::records::{FirmType, Pending, Shape, Tables};
use super::{skip_line, string};
use crate::format::scan::{Fault, Parsed, Scanner, write_string};
use crate::ir::{
    Attr, Context, Definition, Entity, Global, Init, Linkage, Map, Mode, Op, Program, Text, Type, Value, Variable,
    evaluate,
};

/// The largest variable that has any content but zeros.
const LARGEST: u64 = 1 << 28;

/// A value, which is an offset if there is an entity; and whether its mode is signed.
pub(super) type Constant = (Option<Entity>, Value, bool);

/// Evaluates the expressions of `constirg`.
pub(super) fn read_constants(s: &mut Scanner<'_>, tables: &Tables, program: &Program) -> Parsed<Map<u64, Constant>> {
    let (mut constants, pointer) = (Map::<u64, Constant>::default(), program.context().target().pointer);
    s.number::<u64>().and_then(|_| s.expect(b'{'))?;
    while !s.eat(b'}') {
        let mut line = *s;
        let (kind, number) = (s.word(), s.number()?);
        let operand = |s: &mut Scanner<'_>| {
            let at = s.at;
            constants.get(&s.number::<u64>()?).copied().ok_or_else(|| Fault::new(at, "this constant is not defined"))
        };
        let constant = match kind {
            b"Const" => tables.value(s).map(|(value, firm)| Some((None, value, firm.signed)))?,
            b"Address" => Some((Some(tables.global(s)?), Value::zero(pointer), false)),
            b"Member" => {
                let (_, (entity, start, _)) = (s.word(), operand(s)?);
                Some((entity, start + i128::from(tables.member(s)?.offset), false))
            }
            b"Conv" => {
                let (_, (entity, value, signed), (mode, firm)) = (s.word(), operand(s)?, tables.mode(s)?);
                let how = Attr::Convert(crate::ir::Conversion {
                    signed: if value.mode().is_float() { firm.signed } else { signed },
                    saturating: false,
                });
                evaluate(Op::Conv, mode, how, &[value])
                    .filter(|_| entity.is_none() || mode.bits() == pointer.bits())
                    .map(|value| (entity, value, firm.signed))
            }
            b"Add" | b"Sub" | b"Mul" => {
                let (_, left, right) = (s.word(), operand(s)?, operand(s)?);
                let (left, right) = if kind == b"Add" && right.0.is_some() { (right, left) } else { (left, right) };
                let op = program
                    .context()
                    .op_named(&String::from_utf8_lossy(kind))
                    .filter(|&op| right.0.is_none() && (op != Op::Mul || left.0.is_none()));
                op.and_then(|op| evaluate(op, left.1.mode(), Attr::None, &[left.1, right.1]))
                    .map(|value| (left.0, value, left.2))
            }
            _ => None,
        };
        constants
            .insert(number, constant.ok_or_else(|| line.fault("irscope cannot represent this constant expression"))?);
        skip_line(&mut line);
        *s = line;
    }
    Ok(constants)
}

/// The bytes of a variable, and the addresses among them.
struct Content<'c> {
    tables: &'c Tables,
    constants: &'c Map<u64, Constant>,
    size: u64,
    /// As far as anything has been written.
    bytes: Vec<u8>,
    addresses: Vec<(u64, Entity, i64)>,
}

impl Content<'_> {
    /// Parses the initialiser of the part of type `ty` at `offset`, which may be a bit-field.
    fn read(&mut self, s: &mut Scanner<'_>, ty: &FirmType, offset: u64, (first_bit, width): (u32, u32)) -> Parsed<()> {
        let at = s.at;
        let (entity, value, _) = match s.known_word("an initialiser", |word| word.strip_prefix(b"IR_INITIALIZER_"))? {
            b"NULL" => return Ok(()),
            b"TARVAL" => (None, self.tables.value(s)?.0, false),
            b"CONST" => *self
                .constants
                .get(&s.number::<u64>()?)
                .ok_or_else(|| Fault::new(at, "this constant is not defined"))?,
            _ => {
                s.enter()?;
                for index in 0..s.number::<u32>()? {
                    let member = ty.members.get(index as usize).map(|member| &self.tables.members[member]);
                    let (part, distance, bits) = match (&ty.shape, member) {
                        (Shape::Array(element), _) => {
                            (element, u64::from(index) * self.tables.types[element].layout.size, (0, 0))
                        }
                        (_, Some(member)) => (&member.ty, member.offset, member.bits),
                        _ => {
                            return Err(Fault::new(
                                at,
                                "mismatched types: the initialiser has more parts than its type",
                            ));
                        }
                    };
                    self.read(s, &self.tables.types[part], offset.saturating_add(distance), bits)?;
                }
                s.leave();
                return Ok(());
            }
        };
        let (bits, size) = match width {
            0 => (value.bits(), value.mode().bytes()),
            _ => (
                (value.bits() & !u128::MAX.unbounded_shl(width)).unbounded_shl(first_bit),
                (u64::from(first_bit) + u64::from(width)).div_ceil(8),
            ),
        };
        let end = offset.saturating_add(size);
        if end > LARGEST || end > self.size && self.size > 0 {
            return Err(Fault::new(at, format!("this lies outside of its variable, or beyond {LARGEST} bytes")));
        }
        self.bytes.resize(self.bytes.len().max(end as usize), 0);
        match entity {
            Some(entity) => self.addresses.push((offset, entity, value.signed() as i64)),
            None => self.bytes[offset as usize..end as usize]
                .iter_mut()
                .zip(bits.to_le_bytes())
                .for_each(|(byte, new)| *byte |= new),
        }
        Ok(())
    }

    /// A packed struct of runs of bytes and addresses.
    fn finish(mut self, cx: &Context) -> Option<(Type, Init)> {
        let (pointer, mut parts, mut at) = (cx.target().pointer, Vec::new(), 0);
        self.addresses.sort_by_key(|address| address.0);
        let written = self.bytes.len() as u64;
        let bytes = |length| cx.array(Type::of(Mode::I8), length);
        for (offset, address) in self
            .addresses
            .iter()
            .map(|&(offset, entity, by)| (offset, Some(Init::Address(entity, by))))
            .chain([(written, None)])
        {
            let run = self.bytes.get(at as usize..offset as usize)?;
            if !run.is_empty() {
                parts.push((bytes(run.len() as u64)?, Init::Bytes(run.into())));
            }
            parts.extend(address.map(|address| (Type::of(pointer), address)));
            at = offset + pointer.bytes();
        }
        if self.size > written || parts.is_empty() {
            parts.push((bytes(self.size - written)?, Init::Zero));
        }
        let (types, inits): (Vec<Type>, Vec<Init>) = parts.iter().cloned().unzip();
        if parts.len() == 1 {
            parts.pop()
        } else {
            Some((cx.structure(Text::EMPTY, &types, true)?, Init::Elements(inits)))
        }
    }
}

/// Parses the `program` section, and gives the variables their contents.
pub(super) fn read_program(
    s: &mut Scanner<'_>,
    tables: &Tables,
    constants: &Map<u64, Constant>,
    variables: Vec<Pending>,
    program: &mut Program,
) -> Parsed<()> {
    let (cx, mut segments, mut header) = (program.shared_context(), Map::<u64, &[u8]>::default(), Vec::new());
    s.expect_word("program").and_then(|()| s.expect(b'{'))?;
    while !s.eat(b'}') {
        if s.eat_word("segment_type") {
            let kind = s.word();
            segments.insert(s.number()?, kind);
        } else {
            header.extend(
                if s.eat_word("asm") { "module asm " } else { s.expect_word("name").map(|()| "source_filename = ")? }
                    .bytes(),
            );
            write_string(&mut header, &string(s)?);
            header.push(b'\n');
        }
    }
    if !s.is_done() {
        return Err(s.expected("the end"));
    }
    program.preamble.header = cx.text(header);
    let mut lists =
        [("constructors", "llvm.global_ctors", Vec::new()), ("destructors", "llvm.global_dtors", Vec::new())];
    for Pending { entity, ty, owner, at } in variables {
        let (ty, segment) = (&tables.types[&ty], segments.get(&owner).copied().unwrap_or_default());
        let mut content = Content { tables, constants, size: ty.layout.size, bytes: Vec::new(), addresses: Vec::new() };
        content.read(&mut Scanner::within(s.text, at), ty, 0, (0, 0))?;
        let list = lists.iter_mut().find(|list| list.0.as_bytes() == segment);
        list.into_iter().for_each(|list| list.2.extend(content.addresses.iter().map(|address| address.1)));
        let (ours, init) =
            content.finish(&cx).ok_or_else(|| Fault::new(at, "addresses overlap in this initialiser"))?;
        let fill = |global: &mut Global| {
            global.spelling.before = if segment == b"thread_local" { cx.text(" thread_local") } else { Text::EMPTY };
            if let Definition::Variable(variable) = &mut global.definition {
                (variable.ty, variable.init) = (ours, Some(init));
            }
        };
        program.update(entity, fill).map_err(|error| Fault::new(at, error.to_string()))?;
    }
    for (_, name, functions) in lists.into_iter().filter(|list| !list.2.is_empty()) {
        let pointer = Type::of(cx.target().pointer);
        let ty = cx
            .structure(Text::EMPTY, &[Type::of(Mode::I32), pointer, pointer], false)
            .and_then(|entry| cx.array(entry, functions.len() as u64));
        let entry = |function| Init::Elements(vec![Init::Scalar(65535.into()), Init::Address(function, 0), Init::Zero]);
        let list = Variable::new(ty.unwrap_or(Type::VOID), Init::Elements(functions.into_iter().map(entry).collect()));
        program
            .add(Global { linkage: Linkage::Appending, ..Global::new(name, Definition::Variable(list)) })
            .map_err(|error| s.fault(error.to_string()))?;
    }
    Ok(())
}
