//! Pointers into a function's own frame.

use crate::analysis::{Base, Pointer};
use crate::ir::{Graph, Node};

/// If a pointer leads to a known place in a slot, the bytes from there to the end of that. They can all be read.
pub fn room_in_slot(g: &Graph, pointer: Node) -> Option<u64> {
    let pointer = Pointer::of(g, pointer);
    let Base::Frame(slot) = pointer.base else { return None };
    let offset = u64::try_from(pointer.offset).ok().filter(|_| pointer.is_exact)?;
    g.context().layout(g.local(slot).ty).size.checked_sub(offset)
}
