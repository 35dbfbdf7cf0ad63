//! A product with a constant, as a sum of shifts.

use smallvec::SmallVec;

use super::costs::Costs;
use crate::ir::{Edit, Make, Node, Op, Value};

/// Two to some power, added or subtracted.
#[derive(Clone, Copy)]
struct Term {
    power: u32,
    is_subtracted: bool,
}

/// A factor in its non-adjacent form, which has the fewest terms: 7 is `8 - 1`, not `4 + 2 + 1`.
pub struct SumOfShifts {
    /// One that is added, if there is any.
    first: Term,
    others: SmallVec<[Term; 4]>,
}

impl SumOfShifts {
    /// The terms of `factor`, if they cost less than a Mul. Zero has none.
    pub fn if_cheaper(factor: Value, costs: &Costs) -> Option<SumOfShifts> {
        let mut terms = SmallVec::<[Term; 4]>::new();
        let mut rest = factor;
        while !rest.is_zero() {
            let power = rest.bits().trailing_zeros();
            let bit = Value::int(factor.mode(), 1) << power;
            // Adding one at the low end of a run of ones leaves a single one above it.
            let is_subtracted = (rest >> power).bits() & 0b11 == 0b11;
            rest = if is_subtracted { rest + bit } else { rest - bit };
            terms.push(Term { power, is_subtracted });
        }
        terms.sort_by_key(|term| term.is_subtracted);
        let (&first, others) = terms.split_first()?;
        let shifts = terms.iter().filter(|term| term.power > 0).count();
        let additions = others.len() + usize::from(first.is_subtracted);
        if costs.of(0, shifts, additions) >= costs.multiply.into() {
            return None;
        }
        Some(SumOfShifts { first, others: others.into() })
    }

    /// `x` times the factor.
    pub fn times(&self, g: &mut Edit<'_>, x: Node) -> Node {
        let mut sum = g.shift_by(Op::Shl, x, self.first.power);
        if self.first.is_subtracted {
            sum = g.minus(sum);
        }
        for term in &self.others {
            let shifted = g.shift_by(Op::Shl, x, term.power);
            sum = if term.is_subtracted { g.sub(sum, shifted) } else { g.add(sum, shifted) };
        }
        sum
    }
}

/// `x` times `factor`, in the cheaper way.
pub fn of(g: &mut Edit<'_>, x: Node, factor: Value, costs: &Costs) -> Node {
    if let Some(sum) = SumOfShifts::if_cheaper(factor, costs) {
        return sum.times(g, x);
    }
    let factor = g.constant(factor);
    g.mul(x, factor)
}
