//! The linear forms that a number is known to lie above or below.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::counter::Counter;
use super::guards::{Guard, MOST_USERS, guards};
use super::sum::{Number, Sum};
use crate::analysis::dominators::Dominators;
use crate::ir::{Builtin, Comparison, Graph, Node, Op, ops, proj};

/// Which way a number is bounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Lower,
    Upper,
}

impl Side {
    pub fn other(self) -> Side {
        if self == Side::Lower { Side::Upper } else { Side::Lower }
    }

    /// The sign of a step towards a bound on this side.
    fn sign(self) -> i128 {
        if self == Side::Lower { -1 } else { 1 }
    }

    /// The last value that the number's mode has on this side.
    pub fn limit(self, g: &Graph, number: Number) -> i128 {
        if self == Side::Lower { number.least(g) } else { number.greatest(g) }
    }

    /// The claim that `bound` is a bound of `value` on this side.
    pub fn claim(self, value: &Sum, bound: &Sum, place: Node) -> Option<Claim> {
        let natural = if self == Side::Lower { value.clone().minus(bound) } else { bound.clone().minus(value) };
        Some(Claim { natural: natural?, place })
    }
}

/// The claim that a form is not negative whenever control is at a block or on an edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub natural: Sum,
    pub place: Node,
}

/// A form that bounds a number.
pub(super) struct Bound {
    pub sum: Sum,
    /// What must be proved before the bound may be used.
    pub provided: Option<Claim>,
}

/// The search for the bounds of one number, on one side and at one place.
pub(super) struct Bounds<'g> {
    g: &'g Graph,
    dom: &'g Dominators,
    number: Number,
    side: Side,
    place: Node,
    searches_made: usize,
    found: SmallVec<[Bound; 2]>,
    /// A branch has found out something about the number's node, in either reading.
    is_guarded: bool,
}

impl Iterator for Bounds<'_> {
    type Item = Bound;

    fn next(&mut self) -> Option<Bound> {
        while self.found.is_empty() {
            let search = Self::SEARCHES.get(self.searches_made)?;
            self.searches_made += 1;
            search(self);
        }
        Some(self.found.remove(0))
    }
}

impl<'g> Bounds<'g> {
    /// The places to look, those that are most likely to help first. Most proofs end before the last.
    const SEARCHES: [fn(&mut Self); 8] = [
        |bounds| bounds.add_guards(bounds.number.node, 0),
        Self::add_counter,
        Self::add_definition,
        Self::add_extremum,
        Self::add_reduction,
        |bounds| bounds.add(Some(bounds.side.limit(bounds.g, bounds.number).into())),
        Self::add_guards_of_neighbours,
        Self::add_other_reading,
    ];

    pub fn of(g: &'g Graph, dom: &'g Dominators, number: Number, side: Side, place: Node) -> Bounds<'g> {
        Bounds { g, dom, number, side, place, searches_made: 0, found: SmallVec::new(), is_guarded: false }
    }

    fn read(&self, n: Node) -> Sum {
        Sum::reading(self.g, n, self.number.signed)
    }

    fn add(&mut self, sum: Option<Sum>) {
        if let Some(sum) = sum {
            self.found.push(Bound { sum, provided: None });
        }
    }

    fn add_provided(&mut self, sum: Option<Sum>, claim: Option<Claim>) {
        if let (Some(sum), Some(claim)) = (sum, claim) {
            self.found.push(Bound { sum, provided: Some(claim) });
        }
    }

    /// The claim that `value` does not leave the number's mode on this side.
    fn stays_within(&self, value: &Sum, side: Side, place: Node) -> Option<Claim> {
        side.claim(value, &side.limit(self.g, self.number).into(), place)
    }

    /// The bound on this side that an ordering or an equality gives.
    fn bound_by(&self, Guard { comparison, bound }: Guard) -> Option<Sum> {
        let beyond = if self.side == Side::Lower { Ordering::Less } else { Ordering::Greater };
        let reads_alike = comparison == Comparison::EQ || comparison.is_signed() == self.number.signed;
        if !reads_alike || comparison.holds(Some(beyond)) || !Comparison::INTEGER.contains(&comparison) {
            return None;
        }
        let gap = if comparison.holds(Some(Ordering::Equal)) { 0 } else { self.side.sign() };
        self.read(bound).offset(-gap)
    }

    /// Adds what has been found out about `tested`, which is the number plus `distance`, wrapped.
    fn add_guards(&mut self, tested: Node, distance: i128) {
        let own = Sum::from(self.number);
        for guard in guards(self.g, self.dom, tested, self.place) {
            self.is_guarded = true;
            if distance != 0 {
                let bound = self.bound_by(guard).and_then(|bound| bound.offset(-distance));
                let has_not_wrapped = own.clone().offset(distance).and_then(|sum| self.unwrapped(tested, &sum));
                self.add_provided(bound, has_not_wrapped);
            } else if guard.comparison == Comparison::NE {
                // A bound that is never met can be moved by one.
                let unmet = self.read(guard.bound);
                let is_bound = self.side.claim(&own, &unmet, self.place);
                self.add_provided(unmet.offset(-self.side.sign()), is_bound);
            } else {
                self.add(self.bound_by(guard));
            }
        }
    }

    /// The claim that `n`, which is `sum` modulo its mode, has not wrapped on this side.
    fn unwrapped(&self, n: Node, sum: &Sum) -> Option<Claim> {
        let definition = Number { node: n, ..self.number }.definition(self.g)?;
        if definition.is_exact && definition.sum == *sum {
            return Some(Claim { natural: Sum::default(), place: self.place });
        }
        self.stays_within(sum, self.side, self.place)
    }

    /// A test of `i + 1` bounds `i` too.
    fn add_guards_of_neighbours(&mut self) {
        let g = self.g;
        for user in g.users(self.number.node).take(MOST_USERS) {
            if let Some(ops::Add { right, .. }) = g.parts(user)
                && let Some(distance) = g.offset_value(right)
                && g.mode(user).is_int()
            {
                self.add_guards(user, distance.into());
            }
        }
    }

    /// By induction over the rounds: a bound holds if it does at the start, and no round crosses it.
    fn add_counter(&mut self) {
        let Some(counter) = &Counter::of(self.g, self.dom, self.number.node) else { return };
        match counter.step.as_constant() {
            Some(step) if step.signum() == self.side.sign() => {
                self.add_end_of_counter(counter, counter.next, step, 0);
                self.add_end_of_counter(counter, counter.phi, step, step);
            }
            _ => self.add_start_of_counter(counter),
        }
    }

    /// A counter stays on one side of its start if it moves away from there, and does not wrap.
    fn add_start_of_counter(&mut self, counter: &Counter) {
        let start = Some(self.read(counter.start));
        if let Some(step) = counter.promised_step(self.g, self.dom, self.number.signed) {
            let moves_away = self.side.claim(&step, &Sum::default(), counter.back);
            self.add_provided(start, moves_away);
        } else if let Some(step) = counter.step.as_constant()
            && let Some(next) = Sum::from(self.number).offset(step)
        {
            self.add_provided(start, self.stays_within(&next, self.side.other(), counter.back));
        }
    }

    /// Adds the bounds from the tests of `tested` that let the loop go on. The next value lies `ahead` of that.
    fn add_end_of_counter(&mut self, counter: &Counter, tested: Node, step: i128, ahead: i128) {
        let start = self.read(counter.start);
        for guard in guards(self.g, self.dom, tested, counter.back) {
            if !self.dom.strictly_dominates(self.g.block(guard.bound), self.g.block(counter.phi)) {
                continue;
            }
            // Single steps cannot pass a value that they never meet.
            let last_to_pass = if guard.comparison == Comparison::NE && step.abs() == 1 {
                self.read(guard.bound).offset(-step)
            } else {
                self.bound_by(guard)
            };
            let Some(bound) = last_to_pass.and_then(|last| last.offset(ahead)) else { continue };
            let holds_at_start = self.side.claim(&start, &bound, counter.entry);
            self.add_provided(Some(bound), holds_at_start);
        }
    }

    /// Wrapping at the top only makes a value less than its definition, and at the bottom only greater.
    fn add_definition(&mut self) {
        let Some(definition) = self.number.definition(self.g) else { return };
        if definition.is_exact {
            self.add(Some(definition.sum));
        } else {
            let has_not_wrapped = self.stays_within(&definition.sum, self.side.other(), self.place);
            self.add_provided(Some(definition.sum), has_not_wrapped);
        }
    }

    /// A minimum lies below both of its operands, and a maximum above.
    fn add_extremum(&mut self) {
        let g = self.g;
        let n = self.number.node;
        if let Some(ops::Builtin { builtin, arguments: &[first, second], .. }) = g.parts(g.producer(n)) {
            let bounded_by_both = match (self.side, self.number.signed) {
                (Side::Upper, true) => Builtin::SMin,
                (Side::Upper, false) => Builtin::UMin,
                (Side::Lower, true) => Builtin::SMax,
                (Side::Lower, false) => Builtin::UMax,
            };
            if builtin == bounded_by_both && g.mode(first) == g.mode(n) {
                self.add(Some(self.read(first)));
                self.add(Some(self.read(second)));
            }
        } else if let Some(ops::Mux { selector, if_false, if_true }) = g.parts(n)
            && let Some(ops::Cmp { left, right, comparison }) = g.parts(selector)
        {
            let comparison = if (left, right) == (if_true, if_false) {
                comparison
            } else if (left, right) == (if_false, if_true) {
                comparison.swapped()
            } else {
                return;
            };
            // `if_true` is chosen just when `if_false` bounds it.
            if comparison != Comparison::EQ && self.bound_by(Guard { comparison, bound: if_false }).is_some() {
                self.add(Some(self.read(if_true)));
                self.add(Some(self.read(if_false)));
            }
        }
    }

    /// Adds the bounds of masks, shifts to the right and remainders.
    fn add_reduction(&mut self) {
        let g = self.g;
        let n = self.number.node;
        if self.side == Side::Lower || self.number.signed {
            return;
        }
        if let Some(ops::And { left, right }) = g.parts(n) {
            self.add(Some(self.read(right)));
            self.add(Some(self.read(left)));
        } else if let Some(ops::Shr { value, count, modulus: None }) = g.parts(n)
            && let Some(count) = g.value(count).and_then(|count| count.as_count(g.mode(n)))
        {
            self.add(Some((self.number.greatest(g) >> count).into()));
            self.add(Some(self.read(value)));
        } else if let Some(ops::Mod { divisor, signed: false, .. }) = g.parts(g.producer(n))
            && g.proj_number(n) == Some(proj::RESULT)
        {
            self.add(self.read(divisor).offset(-1));
        }
    }

    /// The signed reading is never above the unsigned one, and the two are equal if the top bit is clear.
    fn add_other_reading(&mut self) {
        // Nothing is known about a parameter or a loaded value but its tests.
        let n = self.number.node;
        let is_unknown = !self.is_guarded && self.g.op(n) == Op::Proj && self.g.builtin(self.g.producer(n)).is_none();
        if is_unknown || self.g.mode(n).is_pointer() {
            return;
        }
        let other = Number { signed: !self.number.signed, ..self.number };
        let sum = Sum::from(other);
        if self.number.signed == (self.side == Side::Upper) {
            self.add(Some(sum));
        } else {
            let top_bit_is_clear = self.stays_within(&sum, self.side.other(), self.place);
            self.add_provided(Some(sum), top_bit_is_clear);
        }
    }
}
