//! Reading the bytes of constants.

use crate::analysis::{Base, Pointer};
use crate::ir::{Init, Node, View};

/// The bytes from `pointer` to the end of the array in a constant that it points into.
pub fn bytes_at(g: View<'_>, pointer: Node) -> Option<&[u8]> {
    let pointer = Pointer::of(&g, pointer);
    let Base::Global(entity) = pointer.base else { return None };
    let global = &g.program()[entity];
    let variable = global.variable().filter(|variable| variable.constant && pointer.is_exact)?;
    let start = u64::try_from(pointer.offset).ok().filter(|&start| start < g.context().layout(variable.ty).size)?;

    // The visit leaves out the parts that are all zeros.
    let mut bytes: &[u8] = &[0];
    global.initial_content()?.visit(g.context(), variable.ty, start..start + 1, |at, part| {
        let Init::Bytes(array) = part else { return None };
        bytes = array.get((start - at) as usize..)?;
        Some(())
    })?;
    Some(bytes)
}

/// The most bytes that are searched or compared for one call.
pub const LONGEST: usize = 4096;

/// The constant C string at `pointer`, with its final zero.
pub fn string_at(g: View<'_>, pointer: Node) -> Option<&[u8]> {
    let bytes = bytes_at(g, pointer)?;
    let length = bytes.iter().take(LONGEST).position(|&byte| byte == 0)?;
    Some(&bytes[..=length])
}
