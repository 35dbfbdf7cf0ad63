//! Ranges in one object, compared by the linear forms of their addresses.

use super::effects::Range;
use crate::analysis::{Number, Sum};
use crate::ir::{Graph, Node, Op, ops};

/// The most operations between an index and the offset that it is recognised in.
const MOST_INDEX_STEPS: usize = 6;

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

impl Range {
    /// How many bytes into this range `inner` starts, if it is sure to lie wholly in it.
    #[inline]
    pub fn offset_of(&self, g: &Graph, inner: &Range) -> Option<u64> {
        let overlap = match self.start.distance_to(&inner.start) {
            Some(distance) => overlap_at(distance.into(), self.size, inner.size),
            None if self.is_indexed_like(g, inner) => overlap_by_indices(g, self, inner),
            None => return None,
        };
        if let Overlap::Contains(offset) = overlap { Some(offset) } else { None }
    }

    /// Do both lie at distances from one pointer that seem to vary with the same index? It spares most linear forms.
    fn is_indexed_like(&self, g: &Graph, other: &Range) -> bool {
        let origin = self.start.origin;
        other.start.origin == origin && {
            let index = last_index(g, self.start.root);
            index.is_some() && index == last_index(g, other.start.root)
        }
    }
}

/// The value that the last step to a pointer varies with, without its conversions and constants.
fn last_index(g: &Graph, pointer: Node) -> Option<Node> {
    let mut index = match g.parts(pointer) {
        Some(ops::Sel { index, .. }) => index,
        None => g.pointer_and_offset(pointer).map(|(_, offset)| offset)?,
    };
    for _ in 0..MOST_INDEX_STEPS {
        index = match *g.inputs(index) {
            [value] if g.op(index) == Op::Conv => value,
            [value, constant] if g.is_const(constant) && g.floats(index) => value,
            _ => break,
        };
    }
    Some(index)
}

/// How a range of `b_size` bytes lies to one of `a_size` bytes that starts `distance` bytes before it.
pub(super) fn overlap_at(distance: i128, a_size: Option<u64>, b_size: Option<u64>) -> Overlap {
    // Both ends count from the start of the first range.
    let a_end = a_size.map(i128::from);
    let b_end = b_size.map(|size| distance + i128::from(size));
    match (a_end, b_end) {
        (Some(a_end), _) if a_end <= distance => Overlap::None,
        (_, Some(b_end)) if b_end <= 0 => Overlap::None,
        (Some(a_end), Some(b_end)) if distance >= 0 && b_end <= a_end => Overlap::Contains(distance as u64),
        _ => Overlap::Maybe,
    }
}

/// How `b` lies to `a`, going by the difference of their addresses.
pub(super) fn overlap_by_indices(g: &Graph, a: &Range, b: &Range) -> Overlap {
    let Some(distance) = distance(g, a, b) else { return Overlap::Maybe };
    if let Some(distance) = distance.as_constant() {
        return overlap_at(distance, a.size, b.size);
    }
    let (Some(a_size), Some(b_size)) = (a.size, b.size) else { return Overlap::Maybe };

    // As in `a[i].x` and `a[j].y`. Addresses wrap, so only a power of two is sure to divide all the terms.
    let zeros = distance.terms().iter().map(|term| term.factor.trailing_zeros()).min().unwrap_or(0);
    let stride = 1i128 << zeros;
    let within = distance.constant().rem_euclid(stride);
    if i128::from(a_size) <= within && within + i128::from(b_size) <= stride {
        return Overlap::None;
    }

    // As in `s.length` and `s.table[byte]`.
    let half = 1i128 << (g.mode(a.start.root).bits() - 1);
    match extent(g, &distance) {
        Some(Extent { least, most }) if least < -half || most >= half => Overlap::Maybe,
        Some(Extent { least, most }) if least >= a_size.into() || most + i128::from(b_size) <= 0 => Overlap::None,
        _ => Overlap::Maybe,
    }
}

/// From the start of `a` to that of `b`.
fn distance(g: &Graph, a: &Range, b: &Range) -> Option<Sum> {
    let between_roots = Sum::of(g, b.start.root).minus(&Sum::of(g, a.start.root))?;
    let distance = between_roots.offset(i128::from(b.start.offset) - i128::from(a.start.offset))?;
    Some(distance.modulo(g, g.mode(a.start.root)))
}

/// The values that something can have.
struct Extent {
    least: i128,
    most: i128,
}

fn extent(g: &Graph, sum: &Sum) -> Option<Extent> {
    let mut total = Extent { least: sum.constant(), most: sum.constant() };
    for term in sum.terms() {
        let Extent { least, most } = extent_of_number(g, term.number);
        let one_end = least.checked_mul(term.factor)?;
        let other_end = most.checked_mul(term.factor)?;
        total.least = total.least.checked_add(one_end.min(other_end))?;
        total.most = total.most.checked_add(one_end.max(other_end))?;
    }
    Some(total)
}

fn extent_of_number(g: &Graph, number: Number) -> Extent {
    if let Some(ops::And { right, .. }) = g.parts(number.node)
        && let Some(mask) = g.value(right).filter(|mask| !mask.is_negative())
    {
        return Extent { least: 0, most: mask.signed() };
    }
    let count = 1i128 << g.mode(number.node).bits();
    let least = if number.signed { -count / 2 } else { 0 };
    Extent { least, most: least + count - 1 }
}
