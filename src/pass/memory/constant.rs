//! Reading the initial value of a constant global.

use crate::analysis::{Base, Pointer};
use crate::ir::{Entity, Init, Mode, Program, Value};

#[derive(Clone, Copy)]
pub(super) enum Content {
    Scalar(Value),
    Address(Entity, i64),
}

/// The scalar of `mode` at `pointer`, if that lies in a constant whose content we know.
#[inline]
pub(super) fn read(program: &Program, pointer: &Pointer, mode: Mode) -> Option<Content> {
    let (Base::Global(entity), true) = (pointer.base, pointer.is_exact && mode.is_scalar()) else { return None };
    let (global, cx) = (&program[entity], program.context());
    let variable = global.variable().filter(|variable| variable.constant && !global.linkage.is_interposable())?;
    let start = u64::try_from(pointer.offset).ok()?;
    let end = Some(start + mode.bytes()).filter(|&end| end <= cx.layout(variable.ty).size)?;
    let (mut bytes, mut address) = ([0; 16], None);
    let mut take = |at: u64, part: &[u8]| {
        let shared = at.max(start)..(at + part.len() as u64).min(end);
        shared.for_each(|place| bytes[(place - start) as usize] = part[(place - at) as usize]);
    };
    variable.init.as_ref()?.visit(cx, variable.ty, start..end, |at, init| {
        match init {
            Init::Bytes(part) => take(at, part),
            Init::Scalar(value) => {
                let part = &mut [0; 16][..value.mode().bytes() as usize];
                value.to_memory(part, cx.target().big_endian);
                take(at, part);
            }
            Init::Address(target, offset) if at == start && mode.is_pointer() => {
                address = Some(Content::Address(*target, *offset))
            }
            _ => return None,
        }
        Some(())
    })?;
    let scalar = || Content::Scalar(Value::from_memory(mode, &bytes[..mode.bytes() as usize], cx.target().big_endian));
    Some(address.unwrap_or_else(scalar))
}
