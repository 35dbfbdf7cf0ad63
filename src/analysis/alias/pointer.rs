//! Pointers, split into an object, a node and a constant offset.

use crate::ir::{Entity, Graph, Node, Op, OpFlags, Slot, ops};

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

impl Base {
    /// The object that a pointer which is not computed from another points into.
    #[inline]
    fn of(g: &Graph, origin: Node) -> Base {
        match g.op(origin) {
            Op::Member => g.slot(origin).map_or(Base::Other, Base::Frame),
            Op::Address => g.addressed(origin).map_or(Base::Other, Base::Global),
            Op::Proj if g.parameter(origin).is_some() => Base::Parameter,
            _ => Base::Other,
        }
    }
}

/// A pointer, as a node plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// The object.
    pub base: Base,
    /// The pointer from which all [steps](Self::step) begin.
    pub origin: Node,
    /// The node that `offset` is added to.
    pub root: Node,
    /// The distance from `root`, in bytes.
    pub offset: i64,
    /// `root` is the address of the slot or global itself.
    pub is_exact: bool,
}

impl Pointer {
    /// The most [steps](Self::step) that [`of`](Self::of) takes to find the object.
    pub const MOST_STEPS: u32 = 24;

    /// Splits the pointer `n`.
    #[inline]
    pub fn of(g: &Graph, n: Node) -> Pointer {
        let mut origin = n;
        let mut root = n;
        let mut offset = 0i64;
        for _ in 0..Pointer::MOST_STEPS {
            let Some((from, distance)) = Pointer::step(g, origin) else { break };
            // The root stays behind at the first distance that is not constant.
            if let Some(distance) = distance
                && root == origin
            {
                root = from;
                offset = offset.wrapping_add(distance);
            }
            origin = from;
        }
        // Offsets wrap at the width of a pointer.
        let unused_bits = 64 - g.mode(n).bits().clamp(1, 64);
        let offset = offset << unused_bits >> unused_bits;
        let base = Base::of(g, origin);
        let is_exact = root == origin && matches!(base, Base::Frame(_) | Base::Global(_));
        Pointer { base, origin, root, offset, is_exact }
    }

    /// One step from a computed pointer towards its base: the pointer that it is computed from, and the distance if
    /// that is a constant.
    #[inline]
    pub fn step(g: &Graph, n: Node) -> Option<(Node, Option<i64>)> {
        match g.op(n) {
            Op::Add => {
                let (pointer, offset) = g.pointer_and_offset(n)?;
                Some((pointer, g.offset_value(offset)))
            }
            op if op.is(OpFlags::MOVES_POINTER) => step_back(g, n),
            _ => None,
        }
    }

    /// The pointer so many bytes further on.
    pub fn moved_by(self, bytes: i64) -> Pointer {
        Pointer { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// How many bytes after this pointer `other` points, if that is a known constant.
    #[inline]
    pub fn distance_to(&self, other: &Pointer) -> Option<i64> {
        let name_one_object = self.is_exact && other.is_exact && self.base == other.base;
        if self.root == other.root || name_one_object { Some(other.offset.wrapping_sub(self.offset)) } else { None }
    }
}

#[inline(never)]
fn step_back(g: &Graph, n: Node) -> Option<(Node, Option<i64>)> {
    match g.op(n) {
        Op::Sub if g.mode(n).is_pointer() => {
            let ops::Sub { left, right } = g.unpack(n);
            Some((left, g.offset_value(right).map(i64::wrapping_neg)))
        }
        Op::Member => {
            // A Member of the frame has no offset: it is where a pointer begins.
            let offset = g.layout_constant(n)?;
            let ops::Member { pointer, .. } = g.unpack(n);
            Some((pointer, Some(offset as i64)))
        }
        Op::Sel => {
            let ops::Sel { pointer, index, ty } = g.unpack(n);
            let distance = g.offset_value(index).map(|index| index.wrapping_mul(g.context().layout(ty).size as i64));
            Some((pointer, distance))
        }
        _ => None,
    }
}
