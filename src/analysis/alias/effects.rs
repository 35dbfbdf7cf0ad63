//! What a node on the memory chain reads and writes.

use super::pointer::Pointer;
use crate::ir::ops::{self, MemoryAccess};
use crate::ir::{AliasTag, Builtin, Graph, May, Node, Op, Slot, Summary, View};

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The first byte.
    pub start: Pointer,
    /// The number of bytes; `None` if it is not known.
    pub size: Option<u64>,
    /// The type through which they are reached, if that is promised.
    pub tag: Option<AliasTag>,
}

impl Range {
    /// So many bytes at a pointer, of any type.
    pub fn at(g: &Graph, pointer: Node, size: Option<u64>) -> Range {
        Range { start: Pointer::of(g, pointer), size, tag: None }
    }

    /// The bytes of a Load or Store.
    #[inline]
    pub fn of_access(g: &Graph, n: Node) -> Range {
        let MemoryAccess { pointer, access, .. } = g.unpack(n);
        let size = Some(g.context().access_size(access.mode));
        Range { start: Pointer::of(g, pointer), size, tag: g.alias_tag(n) }
    }
}

/// Where the bytes of a [`BulkAccess`] come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BulkSource {
    /// They are copied from this pointer.
    Pointer(Node),
    /// Each is this byte.
    Byte(Node),
}

/// The parts of a copy or fill that is not volatile: a CopyB, or the Builtin `memcpy`, `memmove` or `memset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BulkAccess {
    /// The memory before it.
    pub memory: Node,
    /// The pointer to the bytes that it writes.
    pub destination: Node,
    /// What it writes there.
    pub source: BulkSource,
    /// The number of bytes, if that is a constant.
    pub size: Option<u64>,
    /// The power of two that divides its pointers.
    pub align: u32,
}

impl BulkAccess {
    /// The place of the memory among the operands, which is the same for all of these nodes.
    pub const MEMORY: usize = ops::CopyB::MEMORY;
    /// The place of the source among the operands, likewise.
    pub const SOURCE: usize = ops::CopyB::SOURCE;

    /// The parts of `n`, if it is such a node.
    pub fn of(g: &Graph, n: Node) -> Option<BulkAccess> {
        if let Some(ops::CopyB { memory, destination, source, copy }) = g.parts(n) {
            if copy.volatile {
                return None;
            }
            let source = BulkSource::Pointer(source);
            return Some(BulkAccess { memory, destination, source, size: Some(copy.size.into()), align: copy.align });
        }
        let ops::Builtin { memory, arguments, builtin } = g.parts(n)?;
        let &[destination, source, length] = arguments else { return None };
        let source = match builtin {
            Builtin::MemCopy | Builtin::MemMove => BulkSource::Pointer(source),
            Builtin::MemSet => BulkSource::Byte(source),
            _ => return None,
        };
        let size = g.value(length).and_then(|length| u64::try_from(length.bits()).ok());
        Some(BulkAccess { memory, destination, source, size, align: 1 })
    }
}

/// The slot whose lifetime `n` starts or ends. `None` for any other node, and for a marker whose operand is not
/// the address of a slot itself.
pub fn lifetime_marked_by(g: &Graph, n: Node) -> Option<Slot> {
    match g.parts(n)? {
        ops::Builtin { builtin, arguments: &[address], .. } if builtin.marks_lifetime() => g.slot(address),
        _ => None,
    }
}

/// Is control sure to go on after this node of the memory chain?
pub fn always_continues(g: View<'_>, n: Node) -> bool {
    match g.op(n) {
        Op::Call => g.summary(n).always_returns(),
        Op::Load | Op::Store => g.access(n).is_some_and(|access| !access.volatile),
        _ => Effects::of(g, n) != Effects::Any,
    }
}

/// What a node on the memory chain does to memory. Here an object has escaped once any call has its address;
/// [`Aliasing::may_write`](super::Aliasing::may_write) tells calls apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// It reads and writes no more than these ranges.
    Ranges {
        /// What it reads.
        reads: Option<Range>,
        /// What it writes, every byte of it if the size is known.
        writes: Option<Range>,
    },
    /// It starts or ends the lifetime of this slot, whose content is unspecified afterwards. It reads nothing.
    Forgets(Slot),
    /// It may read whatever has escaped.
    ReadsEscaped,
    /// It may read and write whatever has escaped.
    Any,
}

impl Effects {
    const NONE: Effects = Effects::Ranges { reads: None, writes: None };

    /// The effects of a node that takes memory. Volatile accesses have [`Effects::Any`].
    pub fn of(g: View<'_>, n: Node) -> Effects {
        let Some(MemoryAccess { access, .. }) = g.parts(n) else { return Effects::of_other(g, n) };
        if access.volatile {
            return Effects::Any;
        }
        let range = Some(Range::of_access(&g, n));
        if g.op(n) == Op::Load {
            Effects::Ranges { reads: range, writes: None }
        } else if access.mode.is_opaque() {
            // A Store of an aggregate leaves its padding alone, as if it read those bytes and wrote them back.
            Effects::Ranges { reads: range, writes: range }
        } else {
            Effects::Ranges { reads: None, writes: range }
        }
    }

    fn of_call(summary: Summary) -> Effects {
        if summary.writes() || summary.may(May::WRITE_HIDDEN) {
            Effects::Any
        } else if summary.reads() || !summary.always_returns() {
            // Whatever runs in place of its return can read memory too.
            Effects::ReadsEscaped
        } else {
            Effects::NONE
        }
    }

    /// The effects of a node that is no Load or Store.
    fn of_other(g: View<'_>, n: Node) -> Effects {
        if g.op(n) == Op::Call {
            return Effects::of_call(g.summary(n));
        }
        if let Some(BulkAccess { destination, source, size, .. }) = BulkAccess::of(&g, n) {
            let range_at = |pointer| Some(Range::at(&g, pointer, size));
            let reads = match source {
                BulkSource::Pointer(source) => range_at(source),
                BulkSource::Byte(_) => None,
            };
            return Effects::Ranges { reads, writes: range_at(destination) };
        }
        if let Some(slot) = lifetime_marked_by(&g, n) {
            return Effects::Forgets(slot);
        }
        // These take memory only to keep their place in the order of effects.
        let op = g.op(n);
        if op.is_division() || op == Op::Pin || op == Op::Alloc || g.builtin(n).is_some_and(Builtin::is_pure) {
            return Effects::NONE;
        }
        Effects::Any
    }
}
