//! Making frame slots and filling them.

use crate::ir::{Access, Copying, Edit, Layout, Local, Make, Mode, Node, Slot, Text, Type};

/// A new slot for an object of this layout.
pub fn slot_for(g: &mut Edit<'_>, layout: Layout) -> Slot {
    let ty = g.context().array(Type::of(Mode::I8), layout.size).unwrap_or(Type::VOID);
    g.add_slot(Local { name: Text::EMPTY, ty, align: layout.align, parameter: None })
}

/// Puts an argument into a slot: a scalar itself, or with a layout the object that it points to. Gives the memory.
pub fn fill_slot(g: &mut Edit<'_>, memory: Node, slot: Slot, argument: Node, object: Option<Layout>) -> Node {
    let address = g.slot_address(slot);
    let align = g.local(slot).align;
    match object {
        Some(layout) => {
            let copy = Copying { size: layout.size as u32, align: align.min(layout.align), volatile: false };
            g.copy_bytes(memory, address, argument, copy)
        }
        None => g.store_to(memory, address, argument, Access { mode: g.mode(argument), align, volatile: false }),
    }
}

/// The alignment of an address so many bytes after one with alignment `align`.
pub fn align_after(align: u32, offset: u64) -> u32 {
    1 << (u64::from(align) | offset).trailing_zeros()
}
