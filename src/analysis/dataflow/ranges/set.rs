//! Sets of integers that are one interval of each sign.

use std::cmp::Ordering;
use std::fmt;

use crate::ir::{Case, Comparison, Mode, Value};

/// The integers from `low` to `high`. All have one sign, so the signed order and the unsigned one agree on them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::analysis::dataflow) struct Interval {
    pub low: Value,
    pub high: Value,
}

impl Interval {
    /// How many values follow the first.
    pub fn span(self) -> u128 {
        self.high.bits() - self.low.bits()
    }

    /// The bits that are not the same in all its values: those from the highest one in which its ends differ.
    pub fn free_bits(self) -> Value {
        let differing = self.low.bits() ^ self.high.bits();
        Value::from_bits(self.low.mode(), u128::MAX.unbounded_shr(differing.leading_zeros()))
    }

    fn intersect(self, other: Interval) -> Option<Interval> {
        let low = greater(self.low, other.low);
        let high = lesser(self.high, other.high);
        (low.bits() <= high.bits()).then_some(Interval { low, high })
    }

    fn hull(self, other: Interval) -> Interval {
        Interval { low: lesser(self.low, other.low), high: greater(self.high, other.high) }
    }

    /// All the integers of this one's sign.
    fn half(self) -> Interval {
        half(self.low.mode(), self.low.is_negative())
    }
}

/// The lesser of two unsigned integers.
pub(super) fn lesser(a: Value, b: Value) -> Value {
    if a.bits() <= b.bits() { a } else { b }
}

/// The greater of two unsigned integers.
pub(super) fn greater(a: Value, b: Value) -> Value {
    if a.bits() >= b.bits() { a } else { b }
}

fn half(mode: Mode, is_negative: bool) -> Interval {
    if is_negative {
        Interval { low: Value::signed_min(mode), high: Value::all_ones(mode) }
    } else {
        Interval { low: Value::zero(mode), high: !Value::signed_min(mode) }
    }
}

/// The values that an integer may have: an interval of those whose top bit is clear, and one of the others.
///
/// Integers have no sign, and this form serves both readings. It holds `-5..=5` as exactly as the unsigned
/// `100..=200` of a byte, and also "not zero". It knows nothing about pointers and floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ValueRange {
    mode: Mode,
    non_negative: Option<Interval>,
    negative: Option<Interval>,
}

impl ValueRange {
    /// The integers from `low` upward to `high`, wrapping around if need be. So both may be read with either sign.
    pub fn between(low: Value, high: Value) -> ValueRange {
        let mode = low.mode();
        if low.bits() > high.bits() {
            let upper = ValueRange::between(low, Value::all_ones(mode));
            return upper.union(ValueRange::between(Value::zero(mode), high));
        }
        let part = |is_negative| half(mode, is_negative).intersect(Interval { low, high });
        ValueRange { mode, non_negative: part(false), negative: part(true) }
    }

    /// The least value, read as signed or as unsigned.
    pub fn least(self, signed: bool) -> Value {
        let first = if signed { self.negative.or(self.non_negative) } else { self.non_negative.or(self.negative) };
        first.map_or(Value::least(self.mode, signed), |interval| interval.low)
    }

    /// The greatest value, read as signed or as unsigned.
    pub fn greatest(self, signed: bool) -> Value {
        let last = if signed { self.non_negative.or(self.negative) } else { self.negative.or(self.non_negative) };
        last.map_or(Value::greatest(self.mode, signed), |interval| interval.high)
    }

    /// The mode of the values.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// Is one of the values in this case of a Switch?
    pub fn meets(self, case: &Case) -> bool {
        self.intervals().any(|interval| interval.low.bits() <= case.high && case.low <= interval.high.bits())
    }

    /// Is the top bit of every value clear?
    pub fn is_non_negative(self) -> bool {
        self.negative.is_none()
    }

    pub(super) fn all(mode: Mode) -> ValueRange {
        ValueRange { mode, non_negative: Some(half(mode, false)), negative: Some(half(mode, true)) }
    }

    /// No value. It is where a union starts, and is never handed out.
    pub(super) fn empty(mode: Mode) -> ValueRange {
        ValueRange { mode, non_negative: None, negative: None }
    }

    pub(super) fn unless_empty(self) -> Option<ValueRange> {
        (self.non_negative.is_some() || self.negative.is_some()).then_some(self)
    }

    /// `low` and the next `span` values. `None` stands for more than any mode has.
    pub(super) fn spanning(low: Value, span: Option<u128>) -> ValueRange {
        match span {
            Some(span) if span <= Value::all_ones(low.mode()).bits() => {
                ValueRange::between(low, low + Value::from_bits(low.mode(), span))
            }
            _ => ValueRange::all(low.mode()),
        }
    }

    pub(in crate::analysis::dataflow) fn intervals(self) -> impl Iterator<Item = Interval> {
        self.non_negative.into_iter().chain(self.negative)
    }

    /// Combines the intervals of each sign.
    fn zip(self, other: ValueRange, combine: impl Fn(Option<Interval>, Option<Interval>) -> Option<Interval>) -> Self {
        let non_negative = combine(self.non_negative, other.non_negative);
        ValueRange { mode: self.mode, non_negative, negative: combine(self.negative, other.negative) }
    }

    pub(super) fn union(self, other: ValueRange) -> ValueRange {
        self.zip(other, |ours, theirs| match (ours, theirs) {
            (Some(ours), Some(theirs)) => Some(ours.hull(theirs)),
            _ => ours.or(theirs),
        })
    }

    pub(super) fn intersection(self, other: ValueRange) -> ValueRange {
        self.zip(other, |ours, theirs| ours?.intersect(theirs?))
    }

    /// `larger`, with each end that lies beyond ours moved on as far as its sign allows.
    pub(super) fn extrapolate(self, larger: ValueRange) -> ValueRange {
        self.zip(larger, |old, new| {
            let (Some(old), Some(new)) = (old, new) else { return new };
            let low = if new.low == old.low { new.low } else { new.half().low };
            let high = if new.high == old.high { new.high } else { new.half().high };
            Some(Interval { low, high })
        })
    }

    /// Those of our values that stand in a relation to some value of `bound`.
    pub(super) fn related_to(self, comparison: Comparison, bound: ValueRange) -> ValueRange {
        let signed = comparison.is_signed();
        let least = Value::least(self.mode, signed);
        let greatest = Value::greatest(self.mode, signed);
        let mut related = ValueRange::empty(self.mode);
        if comparison.holds(Some(Ordering::Less)) && bound.greatest(signed) != least {
            related = related.union(self.intersection(ValueRange::between(least, bound.greatest(signed) - 1)));
        }
        if comparison.holds(Some(Ordering::Equal)) {
            related = related.union(self.intersection(bound));
        }
        if comparison.holds(Some(Ordering::Greater)) && bound.least(signed) != greatest {
            related = related.union(self.intersection(ValueRange::between(bound.least(signed) + 1, greatest)));
        }
        related
    }
}

/// It prints as `7`, `-5..=5` or `-9..=-1 | 1..=9`.
impl fmt::Debug for ValueRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |low: Value, high: Value| if low == high { low.to_string() } else { format!("{low}..={high}") };
        let least = self.least(true);
        let greatest = self.greatest(true);
        match (self.negative, self.non_negative) {
            _ if *self == ValueRange::all(self.mode) => f.write_str("any"),
            (Some(below), Some(above)) if *self != ValueRange::between(least, greatest) => {
                write!(f, "{} | {}", text(below.low, below.high), text(above.low, above.high))
            }
            _ => f.write_str(&text(least, greatest)),
        }
    }
}
