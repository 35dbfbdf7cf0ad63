//! Aliasing: which bytes a node touches, and whether two ranges of bytes can be the same.
//!
//! A pointer is split into the object that it points into, a node whose value is unknown, and a constant offset.
//! Pointers keep their provenance, so different objects never overlap; and a frame slot whose address never escapes
//! can only be reached through pointers that visibly come from it. There is no type-based reasoning.

use smallvec::SmallVec;

use crate::ir::{Attr, Builtin, CallFlags, Definition, Entity, Graph, Node, Op, Slot, View};

/// The most address computations that are looked through.
const DEPTH: usize = 24;

/// The object that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// A slot of this function's frame.
    Frame(Slot),
    /// A global entity.
    Global(Entity),
    /// Whatever an argument points into, which is no slot of this frame.
    Parameter,
    /// Anything.
    Other,
}

/// A pointer, as a node plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// The object.
    pub base: Base,
    /// The node that `offset` is added to.
    pub root: Node,
    /// The distance from `root`, in bytes.
    pub offset: i64,
    /// `root` is the address of the slot or global itself.
    pub is_exact: bool,
}

impl Pointer {
    /// One step from a computed pointer towards its base: the pointer that it is computed from, and the distance if
    /// that is a constant.
    #[inline(always)]
    pub fn step(g: &Graph, n: Node) -> Option<(Node, Option<i64>)> {
        matches!(g.op(n), Op::Add | Op::Member | Op::Sel | Op::Sub).then(|| Pointer::step_of_sum(g, n))?
    }

    fn step_of_sum(g: &Graph, n: Node) -> Option<(Node, Option<i64>)> {
        match g.op(n) {
            Op::Add => g.pointer_and_offset(n).map(|(pointer, offset)| (pointer, g.offset_value(offset))),
            Op::Member => g.layout_constant(n).map(|offset| (g.input(n, 0), Some(offset as i64))),
            Op::Sel => {
                let distance = g.offset_value(g.input(n, 1)).zip(g.stride(n));
                Some((g.input(n, 0), distance.map(|(index, stride)| index.wrapping_mul(stride as i64))))
            }
            Op::Sub if g.mode(n).is_pointer() => {
                Some((g.input(n, 0), g.offset_value(g.input(n, 1)).map(i64::wrapping_neg)))
            }
            _ => None,
        }
    }

    /// Splits the pointer `n`.
    #[inline(always)]
    pub fn of(g: &Graph, n: Node) -> Pointer {
        let mut pointer = Pointer { base: Base::Other, root: n, offset: 0, is_exact: false };
        let mut origin = n;
        for _ in 0..DEPTH {
            let Some((from, distance)) = Pointer::step(g, origin) else { break };
            if let Some(distance) = distance.filter(|_| pointer.root == origin) {
                (pointer.root, pointer.offset) = (from, pointer.offset.wrapping_add(distance));
            }
            origin = from;
        }
        // Offsets wrap at the width of a pointer.
        let unused = 64 - g.mode(n).bits().clamp(1, 64);
        pointer.offset = pointer.offset << unused >> unused;
        pointer.base = match g.op(origin) {
            Op::Member => g.slot(origin).map_or(Base::Other, Base::Frame),
            Op::Address => g.addressed(origin).map_or(Base::Other, Base::Global),
            Op::Proj if g.parameter(origin).is_some() => Base::Parameter,
            _ => Base::Other,
        };
        pointer.is_exact = pointer.root == origin && matches!(pointer.base, Base::Frame(_) | Base::Global(_));
        pointer
    }

    /// How many bytes after this pointer `other` points, if that is a known constant.
    #[inline]
    pub fn distance_to(&self, other: &Pointer) -> Option<i64> {
        let is_related = self.root == other.root || self.is_exact && other.is_exact && self.base == other.base;
        is_related.then(|| other.offset.wrapping_sub(self.offset))
    }
}

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The first byte.
    pub start: Pointer,
    /// The number of bytes; `None` if it is not known.
    pub size: Option<u64>,
}

/// How a range lies to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// They share no byte.
    None,
    /// The second lies wholly in the first, and starts so many bytes into it.
    Contains(u64),
    /// They may share some bytes.
    Maybe,
}

/// What a node on the memory chain does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// It reads and writes no more than these ranges.
    Ranges {
        /// What it reads.
        reads: Option<Range>,
        /// What it writes, every byte of it if the size is known.
        writes: Option<Range>,
    },
    /// It may read whatever has escaped.
    ReadsEscaped,
    /// It may read and write whatever has escaped.
    Any,
}

impl Effects {
    /// The effects of a node that takes memory. Volatile accesses have [`Effects::Any`].
    #[inline(always)]
    pub fn of(g: View<'_>, n: Node) -> Effects {
        let Some(access) = g.access(n).filter(|access| !access.volatile) else { return Effects::of_other(g, n) };
        let range = Range { start: Pointer::of(&g, g.input(n, 1)), size: Some(g.context().access_size(access.mode)) };
        let is_load = g.op(n) == Op::Load;
        // A Store of an aggregate leaves its padding alone, so its size is only an upper bound.
        let reads = is_load || access.mode.is_opaque();
        Effects::Ranges { reads: reads.then_some(range), writes: (!is_load).then_some(range) }
    }

    fn of_other(g: View<'_>, n: Node) -> Effects {
        let range = |index, size| Some(Range { start: Pointer::of(&g, g.input(n, index)), size });
        let length = || g.value(g.input(n, 3)).and_then(|length| u64::try_from(length.bits()).ok());
        let (reads, writes) = match (g.op(n), g.attr(n)) {
            (_, Attr::Copy(copy)) if !copy.volatile => {
                (range(2, Some(copy.size.into())), range(1, Some(copy.size.into())))
            }
            (_, Attr::Builtin(Builtin::MemCopy | Builtin::MemMove)) => (range(2, length()), range(1, length())),
            (_, Attr::Builtin(Builtin::MemSet)) => (None, range(1, length())),
            (_, Attr::Builtin(builtin)) if builtin.is_pure() => (None, None),
            (Op::Div | Op::Mod | Op::DivMod | Op::Pin | Op::Alloc, _) => (None, None),
            (Op::Call, _) if g.call_flags(n).contains(CallFlags::READ_ONLY) => return Effects::ReadsEscaped,
            _ => return Effects::Any,
        };
        Effects::Ranges { reads, writes }
    }
}

/// Which frame slots escape. It stays true while no slot's address gains a new kind of use.
#[derive(Debug)]
pub struct Aliasing {
    escapes: Vec<bool>,
    is_read: Vec<bool>,
}

impl Aliasing {
    /// Looks at every use of the address of every slot.
    pub fn of(g: &Graph) -> Aliasing {
        let mut facts = Aliasing { escapes: vec![false; g.slots().len()], is_read: vec![false; g.slots().len()] };
        for member in g.frame_users() {
            match g.slot(member) {
                Some(slot) => facts.follow(g, slot, member),
                None => facts.escapes.fill(true),
            }
        }
        facts
    }

    fn follow(&mut self, g: &Graph, slot: Slot, address: Node) {
        let mut pending: SmallVec<[(Node, usize); 16]> = smallvec::smallvec![(address, 0)];
        while let Some((pointer, depth)) = pending.pop() {
            for (user, index) in g.uses(pointer) {
                let reads = match (g.op(user), g.attr(user)) {
                    (op, Attr::Access(access)) if !access.volatile && index == 1 => op == Op::Load,
                    (_, Attr::Copy(copy)) if !copy.volatile => index == 2,
                    (_, Attr::Builtin(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet)) => index == 2,
                    (Op::Cmp, _) => false,
                    // Further on, `Pointer::of` would lose sight of the slot.
                    _ if depth < DEPTH && Pointer::step(g, user).is_some() => {
                        pending.push((user, depth + 1));
                        false
                    }
                    _ => return self.escapes[slot.index()] = true,
                };
                self.is_read[slot.index()] |= reads;
            }
        }
    }

    /// Can only pointers that visibly come from this object reach it?
    #[inline]
    pub fn is_private(&self, base: Base) -> bool {
        matches!(base, Base::Frame(slot) if self.escapes.get(slot.index()) == Some(&false))
    }

    /// Does nothing ever read this object?
    pub fn is_never_read(&self, base: Base) -> bool {
        self.is_private(base) && matches!(base, Base::Frame(slot) if !self.is_read[slot.index()])
    }

    /// How the range `b` lies to `a`.
    #[inline]
    pub fn overlap(&self, g: View<'_>, a: &Range, b: &Range) -> Overlap {
        if let Some(distance) = a.start.distance_to(&b.start) {
            let ends_by = |size: Option<u64>, limit: i128| size.is_some_and(|size| i128::from(size) <= limit);
            let distance = i128::from(distance);
            return match a.size {
                _ if ends_by(a.size, distance) || ends_by(b.size, -distance) => Overlap::None,
                Some(size) if distance >= 0 && ends_by(b.size, i128::from(size) - distance) => {
                    Overlap::Contains(distance as u64)
                }
                _ => Overlap::Maybe,
            };
        }
        let is_variable = |entity: Entity| matches!(g.program()[entity].definition, Definition::Variable(_));
        let are_apart = match (a.start.base, b.start.base) {
            (Base::Frame(x), Base::Frame(y)) => x != y,
            (Base::Global(x), Base::Global(y)) => x != y && is_variable(x) && is_variable(y),
            (slot @ Base::Frame(_), other) | (other, slot @ Base::Frame(_)) => {
                other != Base::Other || self.is_private(slot)
            }
            _ => false,
        };
        if are_apart { Overlap::None } else { Overlap::Maybe }
    }
}
