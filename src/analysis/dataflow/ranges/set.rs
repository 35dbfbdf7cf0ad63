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
}

/// An interval as it is stored and combined: bare bits, and no special case for having no value.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    low: u128,
    high: u128,
}

impl Span {
    /// The only form of no value. It changes nothing in a hull.
    const EMPTY: Span = Span { low: u128::MAX, high: 0 };

    fn is_empty(self) -> bool {
        self.low > self.high
    }

    fn intersect(self, other: Span) -> Span {
        let both = Span { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.is_empty() { Span::EMPTY } else { both }
    }

    fn hull(self, other: Span) -> Span {
        Span { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// `larger`, with each end that lies beyond ours moved on to that of `whole`.
    fn extrapolate(self, larger: Span, whole: Span) -> Span {
        if self.is_empty() || larger.is_empty() {
            return larger;
        }
        let low = if larger.low == self.low { self.low } else { whole.low };
        let high = if larger.high == self.high { self.high } else { whole.high };
        Span { low, high }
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

/// The values that an integer may have: an interval of those whose top bit is clear, and one of the others.
///
/// Integers have no sign, and this form serves both readings. It holds `-5..=5` as exactly as the unsigned
/// `100..=200` of a byte, and also "not zero". It knows nothing about pointers and floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ValueRange {
    mode: Mode,
    non_negative: Span,
    negative: Span,
}

impl ValueRange {
    /// The integers from `low` upward to `high`, wrapping around if need be. So both may be read with either sign.
    pub fn between(low: Value, high: Value) -> ValueRange {
        ValueRange::all(low.mode()).within(low.bits(), high.bits())
    }

    /// Those of our values that lie on the way from `low` upward to `high`.
    fn within(self, low: u128, high: u128) -> ValueRange {
        let cut = |span: Span| {
            if low <= high {
                span.intersect(Span { low, high })
            } else {
                span.intersect(Span { low: 0, high }).hull(span.intersect(Span { low, high: u128::MAX }))
            }
        };
        ValueRange { mode: self.mode, non_negative: cut(self.non_negative), negative: cut(self.negative) }
    }

    /// The least value, read as signed or as unsigned.
    pub fn least(self, signed: bool) -> Value {
        let is_negative = if signed { !self.negative.is_empty() } else { self.non_negative.is_empty() };
        Value::from_bits(self.mode, if is_negative { self.negative.low } else { self.non_negative.low })
    }

    /// The greatest value, read as signed or as unsigned.
    pub fn greatest(self, signed: bool) -> Value {
        let is_negative = if signed { self.non_negative.is_empty() } else { !self.negative.is_empty() };
        Value::from_bits(self.mode, if is_negative { self.negative.high } else { self.non_negative.high })
    }

    /// The mode of the values.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// Is one of the values in this case of a Switch?
    pub fn meets(self, case: &Case) -> bool {
        self.within(case.low, case.high).unless_empty().is_some()
    }

    /// Is the top bit of every value clear?
    pub fn is_non_negative(self) -> bool {
        self.negative.is_empty()
    }

    /// Does it have every value of its mode?
    pub fn is_any(self) -> bool {
        self == ValueRange::all(self.mode)
    }

    pub(super) fn only_value(self) -> Option<Value> {
        let whole = self.non_negative.hull(self.negative);
        (whole.low == whole.high).then(|| Value::from_bits(self.mode, whole.low))
    }

    pub(super) fn all(mode: Mode) -> ValueRange {
        let greatest = Value::all_ones(mode).bits();
        let middle = greatest >> 1;
        ValueRange {
            mode,
            non_negative: Span { low: 0, high: middle },
            negative: Span { low: middle + 1, high: greatest },
        }
    }

    /// No value. It is where a union starts, and is never handed out.
    pub(super) fn empty(mode: Mode) -> ValueRange {
        ValueRange { mode, non_negative: Span::EMPTY, negative: Span::EMPTY }
    }

    pub(super) fn unless_empty(self) -> Option<ValueRange> {
        (!self.non_negative.is_empty() || !self.negative.is_empty()).then_some(self)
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
        let value = move |bits| Value::from_bits(self.mode, bits);
        let spans = [self.non_negative, self.negative].into_iter().filter(|span| !span.is_empty());
        spans.map(move |span| Interval { low: value(span.low), high: value(span.high) })
    }

    /// Combines the intervals of each sign.
    fn zip(self, other: ValueRange, combine: impl Fn(Span, Span) -> Span) -> Self {
        let non_negative = combine(self.non_negative, other.non_negative);
        ValueRange { mode: self.mode, non_negative, negative: combine(self.negative, other.negative) }
    }

    pub(super) fn union(self, other: ValueRange) -> ValueRange {
        self.zip(other, Span::hull)
    }

    pub(super) fn intersection(self, other: ValueRange) -> ValueRange {
        self.zip(other, Span::intersect)
    }

    /// `larger`, with each end that lies beyond ours moved on as far as its sign allows.
    pub(super) fn extrapolate(self, larger: ValueRange) -> ValueRange {
        let all = ValueRange::all(self.mode);
        let non_negative = self.non_negative.extrapolate(larger.non_negative, all.non_negative);
        ValueRange { mode: self.mode, non_negative, negative: self.negative.extrapolate(larger.negative, all.negative) }
    }

    /// Those of our values that stand in a relation to some value of `bound`.
    pub(super) fn related_to(self, comparison: Comparison, bound: ValueRange) -> ValueRange {
        let signed = comparison.is_signed();
        let least = Value::least(self.mode, signed);
        let greatest = Value::greatest(self.mode, signed);
        let mut related = ValueRange::empty(self.mode);
        if comparison.holds(Some(Ordering::Less)) && bound.greatest(signed) != least {
            related = related.union(self.within(least.bits(), (bound.greatest(signed) - 1).bits()));
        }
        if comparison.holds(Some(Ordering::Equal)) {
            related = related.union(self.intersection(bound));
        }
        if comparison.holds(Some(Ordering::Greater)) && bound.least(signed) != greatest {
            related = related.union(self.within((bound.least(signed) + 1).bits(), greatest.bits()));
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
        match self.intervals().collect::<Vec<_>>()[..] {
            _ if self.is_any() => f.write_str("any"),
            [above, below] if *self != ValueRange::between(least, greatest) => {
                write!(f, "{} | {}", text(below.low, below.high), text(above.low, above.high))
            }
            _ => f.write_str(&text(least, greatest)),
        }
    }
}
