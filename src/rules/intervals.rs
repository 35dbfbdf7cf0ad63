//! Two comparisons as one, for the rules on their And and Or.

use crate::ir::{Comparison, Value};

/// The integers from `first` up to `first + span`, which may wrap around.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub first: Value,
    pub span: Value,
}

impl Interval {
    fn between(first: Value, last: Value) -> Interval {
        Interval { first, span: last - first }
    }

    /// The integers that stand in this relation to `bound`; `None` if there are none.
    fn of(comparison: Comparison, bound: Value) -> Option<Interval> {
        let least = Value::least(bound.mode(), comparison.is_signed());
        let greatest = Value::greatest(bound.mode(), comparison.is_signed());
        match comparison.unsigned() {
            Comparison::EQ => Some(Interval::between(bound, bound)),
            Comparison::NE => Some(Interval::between(bound + 1, bound - 1)),
            Comparison::ULE => Some(Interval::between(least, bound)),
            Comparison::UGE => Some(Interval::between(bound, greatest)),
            Comparison::ULT if bound != least => Some(Interval::between(least, bound - 1)),
            Comparison::UGT if bound != greatest => Some(Interval::between(bound + 1, greatest)),
            _ => None,
        }
    }

    fn contains(self, value: Value) -> bool {
        (value - self.first).bits() <= self.span.bits()
    }

    /// The part of this interval from its start that lies in `other`, which contains that start.
    fn start_within(self, other: Interval) -> Interval {
        let left_in_other = other.first + other.span - self.first;
        if left_in_other.bits() < self.span.bits() { Interval { span: left_in_other, ..self } } else { self }
    }

    /// The integers that pass both tests, if they are one interval.
    pub fn of_both(r: Comparison, a: Value, q: Comparison, b: Value) -> Option<Interval> {
        let one = Interval::of(r, a)?;
        let other = Interval::of(q, b)?;
        // Each common part begins where one of the two does.
        match (other.contains(one.first), one.contains(other.first)) {
            (true, true) if one.first != other.first => None,
            (true, _) => Some(one.start_within(other)),
            (false, true) => Some(other.start_within(one)),
            (false, false) => None,
        }
    }

    /// The integers that fail both tests, if they are one interval.
    pub fn of_neither(r: Comparison, a: Value, q: Comparison, b: Value) -> Option<Interval> {
        Interval::of_both(r.negated(a.mode()), a, q.negated(b.mode()), b)
    }
}

/// The comparison of two integers whose outcomes are `combine` of those of `r` and `q`, unless it is always or never true.
pub(super) fn combined(r: Comparison, q: Comparison, combine: fn(u8, u8) -> u8) -> Option<Comparison> {
    let read_alike = r.is_equality() || q.is_equality() || r.is_signed() == q.is_signed();
    let both = Comparison::new(combine(r.relation(), q.relation()), r.is_signed() || q.is_signed());
    (read_alike && Comparison::INTEGER.contains(&both)).then_some(both)
}
