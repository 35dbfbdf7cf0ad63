//! The order of two integer variables, by a short chain of steps from one to the other (Bodík, Gupta and Sarkar, "ABCD:
//! Eliminating Array Bounds Checks on Demand"). A step is a test that holds, or an op that cannot make a value larger.

use std::cell::Cell;
use std::cmp::Ordering;

use super::conditions::{Bound, Condition};
use super::estimate::Estimator;
use super::folding::is_second_result;
use super::guards::Guards;
use super::ranges::ValueRange;
use crate::ir::{Builtin, Comparison, Node, Op, Value, ops};

/// The most claims that are tried for one comparison.
const MOST_STEPS: u32 = 24;

/// That `low` is at most `high`, or below it if the claim is strict.
#[derive(Clone, Copy)]
struct Claim {
    low: Node,
    high: Node,
    is_strict: bool,
    signed: bool,
}

impl Claim {
    /// What is left to prove, given that `low` is at most `above`, or below it.
    fn from(self, above: Node, is_below: bool) -> Claim {
        Claim { low: above, is_strict: self.is_strict && !is_below, ..self }
    }

    fn opposite(self) -> Claim {
        Claim { low: self.high, high: self.low, is_strict: !self.is_strict, ..self }
    }
}

pub(super) struct Orders<'a> {
    guards: Guards<'a>,
    ranges: &'a Estimator<ValueRange>,
    steps_left: Cell<u32>,
}

impl<'a> Orders<'a> {
    pub fn new(guards: Guards<'a>, ranges: &'a Estimator<ValueRange>) -> Orders<'a> {
        Orders { guards, ranges, steps_left: Cell::new(MOST_STEPS) }
    }

    pub fn decide(&self, cmp: ops::Cmp) -> Option<bool> {
        let ops::Cmp { left, right, comparison } = cmp;
        let signed = comparison.is_signed();
        let below = Claim { low: left, high: right, is_strict: true, signed };
        let above = Claim { low: right, high: left, ..below };
        let claim = match comparison.unsigned() {
            Comparison::ULT => below,
            Comparison::UGT => above,
            Comparison::UGE => below.opposite(),
            Comparison::ULE => above.opposite(),
            _ => return None,
        };
        if self.proves(claim) {
            Some(true)
        } else if self.proves(claim.opposite()) {
            Some(false)
        } else {
            None
        }
    }

    fn proves(&self, claim: Claim) -> bool {
        if claim.low == claim.high {
            return !claim.is_strict;
        }
        let Some(steps_left) = self.steps_left.get().checked_sub(1) else { return false };
        self.steps_left.set(steps_left);
        self.guards.on(claim.low).iter().any(|&condition| self.follows_from_test(claim, condition))
            || self.follows_from_low(claim)
            || self.follows_from_high(claim)
    }

    fn range(&self, n: Node) -> ValueRange {
        self.ranges.at(self.guards.g, n, self.guards.site)
    }

    fn follows_from_test(&self, claim: Claim, condition: Condition) -> bool {
        let Condition { comparison, bound: Bound::Node(bound), .. } = condition else { return false };
        if comparison == Comparison::NE {
            return claim.is_strict && bound == claim.high && self.proves(Claim { is_strict: false, ..claim });
        }
        if comparison.holds(Some(Ordering::Greater)) || self.guards.g.is_const(bound) {
            return false;
        }
        if comparison != Comparison::EQ && comparison.is_signed() != claim.signed {
            // The two orders agree where neither value is negative, and the test passes that on from one to the other.
            let witness = if comparison.is_signed() { claim.low } else { bound };
            if !self.range(witness).is_non_negative() {
                return false;
            }
        }
        self.proves(claim.from(bound, !comparison.holds(Some(Ordering::Equal))))
    }

    /// Does the op of `low` keep it at or below something that is at or below `high`?
    fn follows_from_low(&self, claim: Claim) -> bool {
        let g = self.guards.g;
        let proves_from = |above: Node| self.proves(claim.from(above, false));
        match g.op(claim.low) {
            Op::Add => {
                let Some((base, step)) = self.base_and_step(claim.low) else { return false };
                if step.is_negative() {
                    self.cannot_wrap(base, step, claim.signed) && self.proves(claim.from(base, true))
                } else {
                    // What is below another value is not the greatest, so adding 1 does not wrap.
                    step.bits() == 1 && !claim.is_strict && self.proves(Claim { low: base, is_strict: true, ..claim })
                }
            }
            Op::Mux => {
                let ops::Mux { if_false, if_true, .. } = g.unpack(claim.low);
                proves_from(if_false) && proves_from(if_true)
            }
            Op::Proj => self.follows_from_result(claim),
            _ if claim.signed => false,
            Op::And => g.inputs(claim.low).iter().any(|&operand| proves_from(operand)),
            Op::Shr => {
                let ops::Shr { value, count, .. } = g.unpack(claim.low);
                let is_in_range = g.value(count).is_some_and(|count| count.as_count(g.mode(value)).is_some());
                is_in_range && proves_from(value)
            }
            Op::Sub => {
                let ops::Sub { left, right } = g.unpack(claim.low);
                proves_from(left) && self.proves(Claim { low: right, high: left, is_strict: false, signed: false })
            }
            _ => false,
        }
    }

    /// The same for a minimum, a quotient or a remainder.
    fn follows_from_result(&self, claim: Claim) -> bool {
        let g = self.guards.g;
        let tuple = g.producer(claim.low);
        if let Some(ops::Division { dividend, divisor, signed: false, .. }) = g.parts(tuple) {
            let by_divisor = || is_second_result(g, claim.low) && self.proves(claim.from(divisor, true));
            return !claim.signed && (by_divisor() || self.proves(claim.from(dividend, false)));
        }
        let Some(ops::Builtin { builtin, arguments, .. }) = g.parts(tuple) else { return false };
        let minimum = if claim.signed { Builtin::SMin } else { Builtin::UMin };
        builtin == minimum && arguments.iter().any(|&argument| self.proves(claim.from(argument, false)))
    }

    /// Is `high` a constant away from something that is far enough above `low`?
    fn follows_from_high(&self, claim: Claim) -> bool {
        let Some((base, step)) = self.base_and_step(claim.high) else { return false };
        if step.is_negative() {
            // What is above another value is not the least, so subtracting 1 does not wrap.
            step.is_all_ones() && !claim.is_strict && self.proves(Claim { high: base, is_strict: true, ..claim })
        } else {
            self.proves(Claim { high: base, is_strict: false, ..claim }) && self.cannot_wrap(base, step, claim.signed)
        }
    }

    /// The operands of an Add of a constant other than 0.
    fn base_and_step(&self, n: Node) -> Option<(Node, Value)> {
        let ops::Add { left, right } = self.guards.g.parts(n)?;
        let step = self.guards.g.value(right).filter(|step| !step.is_zero())?;
        Some((left, step))
    }

    /// Does moving `base` up or down by the signed `step` stay inside the order?
    fn cannot_wrap(&self, base: Node, step: Value, signed: bool) -> bool {
        let range = self.range(base);
        if step.is_negative() {
            let least = range.least(signed);
            (least + step).order(least, signed) == Ordering::Less
        } else {
            let greatest = range.greatest(signed);
            (greatest + step).order(greatest, signed) == Ordering::Greater
        }
    }
}
