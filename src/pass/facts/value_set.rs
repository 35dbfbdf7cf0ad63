//! Tests of one integer against constants, as the exact sets of the values that pass them.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::cases::is_between;
use crate::ir::{Comparison, Edit, Graph, Make, Mode, Node, Op, Value, ops};

/// The most Nots, Ands and Ors between a test and its comparisons.
const MOST_CONNECTIVES: u32 = 6;

/// The unsigned values from `low` to `high`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    low: u128,
    high: u128,
}

/// A set of integers of up to 64 bits.
#[derive(Clone)]
pub struct ValueSet {
    mode: Mode,
    /// In ascending order, with gaps between them.
    spans: SmallVec<[Span; 4]>,
}

impl ValueSet {
    fn empty(mode: Mode) -> ValueSet {
        ValueSet { mode, spans: SmallVec::new() }
    }

    /// The values from `first` upward to `last`, wrapping around if need be.
    fn between(first: Value, last: Value) -> ValueSet {
        let mode = first.mode();
        if first.bits() <= last.bits() {
            ValueSet { mode, spans: smallvec::smallvec![Span { low: first.bits(), high: last.bits() }] }
        } else {
            ValueSet::between(Value::zero(mode), last).union(&ValueSet::between(first, Value::all_ones(mode)))
        }
    }

    /// The values that stand in a relation to `bound`.
    fn related_to(comparison: Comparison, bound: Value) -> ValueSet {
        let least = Value::least(bound.mode(), comparison.is_signed());
        let greatest = Value::greatest(bound.mode(), comparison.is_signed());
        let mut set = ValueSet::empty(bound.mode());
        if comparison.holds(Some(Ordering::Less)) && bound != least {
            set = set.union(&ValueSet::between(least, bound - 1));
        }
        if comparison.holds(Some(Ordering::Equal)) {
            set = set.union(&ValueSet::between(bound, bound));
        }
        if comparison.holds(Some(Ordering::Greater)) && bound != greatest {
            set = set.union(&ValueSet::between(bound + 1, greatest));
        }
        set
    }

    fn union(&self, other: &ValueSet) -> ValueSet {
        let mut all = self.spans.clone();
        all.extend_from_slice(&other.spans);
        all.sort_unstable_by_key(|span| span.low);
        let mut set = ValueSet::empty(self.mode);
        for span in all {
            match set.spans.last_mut() {
                Some(last) if span.low <= last.high + 1 => last.high = last.high.max(span.high),
                _ => set.spans.push(span),
            }
        }
        set
    }

    pub fn complement(&self) -> ValueSet {
        let mut set = ValueSet::empty(self.mode);
        let end = Value::all_ones(self.mode).bits() + 1;
        let mut low = 0;
        for span in self.spans.iter().chain([&Span { low: end, high: end }]) {
            if low < span.low {
                set.spans.push(Span { low, high: span.low - 1 });
            }
            low = span.high + 1;
        }
        set
    }

    pub fn intersection(&self, other: &ValueSet) -> ValueSet {
        self.complement().union(&other.complement()).complement()
    }

    fn value(&self, bits: u128) -> Value {
        Value::from_bits(self.mode, bits)
    }

    /// Each value less `step`.
    fn moved_back(&self, step: Value) -> ValueSet {
        let mut set = ValueSet::empty(self.mode);
        for span in &self.spans {
            set = set.union(&ValueSet::between(self.value(span.low) - step, self.value(span.high) - step));
        }
        set
    }

    /// The values, if there are at most so many.
    pub fn values(&self, most: u128) -> Option<Vec<u128>> {
        let count: u128 = self.spans.iter().map(|span| span.high - span.low + 1).sum();
        (count <= most).then(|| self.spans.iter().flat_map(|span| span.low..=span.high).collect())
    }

    /// The one comparison that tests for this set, if there is one.
    pub fn form(&self) -> Option<Form> {
        if self.spans.is_empty() {
            return None;
        }
        self.plain_form().or_else(|| Some(Form { is_negated: true, ..self.complement().plain_form()? }))
    }

    fn plain_form(&self) -> Option<Form> {
        let form = |span: Span, ignored_bit| Form {
            first: self.value(span.low),
            last: self.value(span.high),
            ignored_bit: self.value(ignored_bit),
            is_negated: false,
        };
        match *self.spans {
            [only] => Some(form(only, 0)),
            [lower, upper] => {
                // As with the letters of both cases, one span is the other with one more bit set in all its values.
                let bit = lower.low ^ upper.low;
                let keeps_bit = (lower.low ^ lower.high) < bit && lower.high | bit == upper.high;
                (bit.is_power_of_two() && keeps_bit).then(|| form(lower, bit))
            }
            _ => None,
        }
    }
}

/// A test whether a value, without one of its bits, lies in a range.
#[derive(Clone, Copy)]
pub struct Form {
    first: Value,
    last: Value,
    /// 0 if all bits count.
    ignored_bit: Value,
    is_negated: bool,
}

impl Form {
    pub fn build(self, g: &mut Edit<'_>, mut value: Node) -> Node {
        if !self.ignored_bit.is_zero() {
            let mask = g.constant(!self.ignored_bit);
            value = g.and(value, mask);
        }
        if self.is_negated {
            is_between(g, value, self.last + 1, self.first - 1)
        } else {
            is_between(g, value, self.first, self.last)
        }
    }
}

/// A truth value that holds just if `value` is in `set`.
pub struct Test {
    pub value: Node,
    pub set: ValueSet,
}

impl Test {
    pub fn of(g: &Graph, n: Node) -> Option<Test> {
        Test::within(g, n, MOST_CONNECTIVES)
    }

    /// The value that the first comparison under `n` tests. This is a cheap sign of which test `n` may be.
    pub fn subject(g: &Graph, mut n: Node) -> Option<Node> {
        for _ in 0..MOST_CONNECTIVES {
            match g.parts(n) {
                Some(ops::Binary { left, .. }) if g.op(n) != Op::Cmp => n = left,
                _ => break,
            }
        }
        let ops::Cmp { left, right, .. } = g.parts(n)?;
        (g.is_const(right) && g.mode(right).is_int()).then(|| without_step(g, left).map_or(left, |(base, _)| base))
    }

    pub fn negated(self) -> Test {
        Test { set: self.set.complement(), ..self }
    }

    fn within(g: &Graph, n: Node, connectives: u32) -> Option<Test> {
        match g.op(n) {
            Op::Cmp => Test::of_comparison(g, g.unpack(n)),
            _ if connectives == 0 => None,
            Op::Not => Some(Test::within(g, g.unpack::<ops::Not>(n).value, connectives - 1)?.negated()),
            op @ (Op::And | Op::Or) => {
                let ops::Binary { left, right } = g.unpack(n);
                let left = Test::within(g, left, connectives - 1)?;
                let right = Test::within(g, right, connectives - 1).filter(|right| right.value == left.value)?;
                let set = if op == Op::And { left.set.intersection(&right.set) } else { left.set.union(&right.set) };
                Some(Test { value: left.value, set })
            }
            _ => None,
        }
    }

    fn of_comparison(g: &Graph, cmp: ops::Cmp) -> Option<Test> {
        let bound = g.value(cmp.right).filter(|bound| bound.mode().is_int() && bound.mode().bits() <= 64)?;
        let set = ValueSet::related_to(cmp.comparison, bound);
        Some(match without_step(g, cmp.left) {
            Some((value, step)) => Test { value, set: set.moved_back(step) },
            None => Test { value: cmp.left, set },
        })
    }
}

/// The operands of an Add of a constant.
fn without_step(g: &Graph, n: Node) -> Option<(Node, Value)> {
    let ops::Add { left, right } = g.parts(n)?;
    Some((left, g.value(right)?))
}
