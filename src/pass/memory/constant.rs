//! Reading the initial value of a constant global.

use crate::analysis::{Base, Pointer};
use crate::ir::{Entity, Init, Mode, Program, Value};

/// The bytes of the widest scalar.
const WIDEST: usize = 16;

/// A value that is known before the program runs.
#[derive(Clone, Copy)]
pub enum Content {
    Scalar(Value),
    /// The address of an entity, moved by some bytes.
    Address(Entity, i64),
}

/// The scalar of `mode` at `pointer`, if that lies in a constant whose content we know.
pub fn read(program: &Program, pointer: &Pointer, mode: Mode) -> Option<Content> {
    let Base::Global(entity) = pointer.base else { return None };
    let global = &program[entity];
    let variable = global.variable()?;
    if !variable.constant || !pointer.is_exact || !mode.is_scalar() {
        return None;
    }
    let cx = program.context();
    let start = u64::try_from(pointer.offset).ok()?;
    let end = start + mode.bytes();
    if end > cx.layout(variable.ty).size {
        return None;
    }

    let big_endian = cx.target().big_endian;
    let mut buffer = [0; WIDEST];
    let bytes = &mut buffer[..mode.bytes() as usize];
    let mut address = None;
    global.initial_content()?.visit(cx, variable.ty, start..end, |at, part| {
        match *part {
            Init::Bytes(ref part) => copy_overlap(part, at, bytes, start),
            Init::Scalar(value) => {
                let part = &mut [0; WIDEST][..value.mode().bytes() as usize];
                value.to_memory(part, big_endian);
                copy_overlap(part, at, bytes, start);
            }
            Init::Address(target, offset) if at == start && mode.is_pointer() => {
                address = Some(Content::Address(target, offset));
            }
            // Only the linker knows the bytes of an address, or of an expression that we do not model.
            _ => return None,
        }
        Some(())
    })?;
    Some(address.unwrap_or_else(|| Content::Scalar(Value::from_memory(mode, bytes, big_endian))))
}

/// Copies the bytes that two parts of one object share. Each comes with its offset in the object.
fn copy_overlap(from: &[u8], from_start: u64, to: &mut [u8], to_start: u64) {
    let start = from_start.max(to_start);
    let end = (from_start + from.len() as u64).min(to_start + to.len() as u64);
    for place in start..end {
        to[(place - to_start) as usize] = from[(place - from_start) as usize];
    }
}
