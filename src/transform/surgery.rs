//! Changes of a graph's shape that several passes need.

use smallvec::SmallVec;

use crate::ir::{Access, Attr, Copying, Edit, Layout, Local, Make, Mode, Node, Op, Slot};

/// Moves the code of the start block to a new block after it, which is returned. Only constants and what Start
/// yields stay.
pub fn split_start_block(g: &mut Edit<'_>) -> Node {
    let start = g.start_block();
    let code: Vec<Node> =
        g.members(start).filter(|&n| !g.is_leaf(n) && !matches!(g.op(n), Op::Start | Op::Proj)).collect();
    let jump = g.new_jump(start);
    let body = g.new_block(&[jump]);
    code.into_iter().for_each(|n| g.move_to(n, body));
    body
}

/// Gives each use of `old` for which `wanted` holds the node `new` instead.
pub fn redirect(g: &mut Edit<'_>, old: Node, new: Node, wanted: impl Fn(&Edit<'_>, Node, usize) -> bool) {
    let uses: SmallVec<[_; 8]> = g.uses(old).filter(|&(user, index)| wanted(g, user, index)).collect();
    uses.into_iter().for_each(|(user, index)| g.set_input(user, index, new));
}

/// Adds `edge` to the predecessors of `block`. Each Phi gets `translate` of its operand `like`.
pub fn add_predecessor(
    g: &mut Edit<'_>,
    block: Node,
    edge: Node,
    like: usize,
    translate: impl Fn(&Edit<'_>, Node) -> Node,
) {
    let operands: SmallVec<[_; 8]> = g.phis(block).map(|phi| (phi, translate(g, g.input(phi, like)))).collect();
    g.push_input(block, edge);
    operands.into_iter().for_each(|(phi, value)| g.push_input(phi, value));
}

/// What `value` is on the way into `block` through predecessor `index`.
pub fn through_phi(g: &Edit<'_>, value: Node, block: Node, index: usize) -> Node {
    if g.op(value) == Op::Phi && g.block(value) == block { g.input(value, index) } else { value }
}

/// Puts an argument into a slot: a scalar itself, or with a layout the object that it points to. Gives the memory.
pub fn fill_slot(g: &mut Edit<'_>, memory: Node, slot: Slot, argument: Node, object: Option<Layout>) -> Node {
    let (address, align) = (g.slot_address(slot), g.local(slot).align);
    match object {
        Some(layout) => {
            let copy = Copying { size: layout.size as u32, align: align.min(layout.align), volatile: false };
            g.copy_bytes(memory, address, argument, copy)
        }
        None => g.store_to(memory, address, argument, Access { mode: g.mode(argument), align, volatile: false }),
    }
}

/// A new slot for an object of this layout.
pub fn slot_for(g: &mut Edit<'_>, layout: Layout) -> Slot {
    let ty = g.context().array(crate::ir::Type::of(Mode::I8), layout.size).unwrap_or(crate::ir::Type::VOID);
    g.add_slot(Local { name: crate::ir::Text::EMPTY, ty, align: layout.align, parameter: None })
}

/// The alignment of an address so many bytes after one with alignment `align`.
pub fn align_after(align: u32, offset: u64) -> u32 {
    1 << (u64::from(align) | offset).trailing_zeros()
}

/// Takes the label from a block, and gives the attribute that it had.
pub fn take_label(g: &mut Edit<'_>, block: Node) -> Attr {
    let label = g.attr(block);
    if label != Attr::None {
        g.set_attr(block, Attr::None);
    }
    label
}
