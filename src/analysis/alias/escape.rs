//! The escape walk: everything that is done with the address of a slot.

use smallvec::SmallVec;

use super::effects::{BulkAccess, BulkSource, lifetime_marked_by};
use super::pointer::Pointer;
use crate::ir::ops::MemoryAccess;
use crate::ir::{Access, Graph, Node, Op};

/// What a node does with a pointer into a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseKind {
    /// It loads through it.
    Load(Access),
    /// It stores through it.
    Store(Access),
    /// It copies bytes from there; how many, if that is a constant.
    CopyFrom(Option<u64>),
    /// It copies bytes to there.
    CopyTo(Option<u64>),
    /// It fills the bytes there with the value of a node.
    Fill(Option<u64>, Node),
    /// It starts or ends the slot's lifetime.
    Lifetime,
    /// It compares it. That gives nobody a way to reach the slot.
    Compare,
    /// It loads or stores through it, and must do so exactly as written.
    Volatile,
    /// It does anything else, so that other pointers may lead to the slot from then on.
    Escape,
}

/// One use of a pointer into a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressUse {
    /// The node that uses the pointer.
    pub user: Node,
    /// The place of the pointer among its operands.
    pub index: usize,
    /// What it does with it.
    pub kind: UseKind,
    /// The distance of the pointer from the start of the slot, if that is a constant.
    pub offset: Option<i64>,
    /// The number of [steps](Pointer::step) from the pointer back to the slot's address.
    pub steps: u32,
}

/// A pointer that is computed from the slot's address.
#[derive(Clone, Copy)]
struct Derived {
    pointer: Node,
    offset: Option<i64>,
    steps: u32,
}

/// The uses of `address` and of every pointer that is computed from it, without those computations themselves.
///
/// A computation has only one pointer among its operands. So the pointers form a tree, and no use comes twice.
pub fn address_uses(g: &Graph, address: Node) -> impl Iterator<Item = AddressUse> + '_ {
    let mut current = Derived { pointer: address, offset: Some(0), steps: 0 };
    let mut uses = g.uses(address);
    let mut pending = SmallVec::<[Derived; 8]>::new();
    std::iter::from_fn(move || {
        loop {
            let Some((user, index)) = uses.next() else {
                current = pending.pop()?;
                uses = g.uses(current.pointer);
                continue;
            };
            let Some((_, distance)) = Pointer::step(g, user) else {
                let kind = kind_of_use(g, user, index);
                return Some(AddressUse { user, index, kind, offset: current.offset, steps: current.steps });
            };
            let offset = current.offset.zip(distance).map(|(offset, distance)| offset.wrapping_add(distance));
            pending.push(Derived { pointer: user, offset, steps: current.steps + 1 });
        }
    })
}

/// What `user` does with the pointer that is its operand `index`.
fn kind_of_use(g: &Graph, user: Node, index: usize) -> UseKind {
    if let Some(MemoryAccess { access, .. }) = g.parts(user) {
        return if access.volatile {
            UseKind::Volatile
        } else if index != MemoryAccess::POINTER {
            UseKind::Escape
        } else if g.op(user) == Op::Load {
            UseKind::Load(access)
        } else {
            UseKind::Store(access)
        };
    }
    if let Some(BulkAccess { source, size, .. }) = BulkAccess::of(g, user) {
        return match source {
            BulkSource::Byte(byte) => UseKind::Fill(size, byte),
            BulkSource::Pointer(_) if index == BulkAccess::SOURCE => UseKind::CopyFrom(size),
            BulkSource::Pointer(_) => UseKind::CopyTo(size),
        };
    }
    if lifetime_marked_by(g, user).is_some() {
        UseKind::Lifetime
    } else if g.op(user) == Op::Cmp {
        UseKind::Compare
    } else {
        UseKind::Escape
    }
}
