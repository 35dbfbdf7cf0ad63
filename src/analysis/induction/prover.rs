//! Proofs of inequalities, on demand (after Bodík, Gupta and Sarkar, "ABCD: Eliminating Array Bounds Checks on Demand").
//!
//! Each question becomes the claim that a linear form is not negative. The prover replaces the number that is computed
//! last by one of its bounds, which can only make the form less, until a constant is left.

use std::cmp::Ordering;
use std::sync::Arc;

use super::bounds::{Bounds, Claim, Side};
use super::counter::Counter;
use super::sum::{Number, Sum, is_countable, multiply_add};
use crate::analysis::dominators::Dominators;
use crate::ir::{Comparison, Graph, Node, ops};

/// The most numbers whose bounds one proof looks up. This also bounds the depth of its recursion.
const MOST_STEPS: u32 = 12;

/// Decides comparisons of integers by the tests that control has passed, the ranges of counters, and promises.
///
/// A *place* is a block or a control edge. The prover keeps nothing but the dominators, so it stays right while
/// control flow does not change.
#[derive(Clone, Debug)]
pub struct Prover {
    dom: Arc<Dominators>,
}

impl Prover {
    /// The prover for a graph.
    pub fn new(g: &Graph) -> Prover {
        Prover { dom: g.analysis() }
    }

    /// The dominators that it goes by.
    pub fn dominators(&self) -> &Dominators {
        &self.dom
    }

    /// What a Cmp yields whenever its block runs, if that can be proved.
    pub fn decide(&self, g: &Graph, cmp: Node) -> Option<bool> {
        let ops::Cmp { left, right, comparison } = g.parts(cmp)?;
        if self.holds(g, comparison, left, right, g.block(cmp)) {
            return Some(true);
        }
        self.holds(g, comparison.negated(g.mode(left)), left, right, g.block(cmp)).then_some(false)
    }

    /// Can it be proved that two nodes, which both dominate `place`, stand in this relation there?
    pub fn holds(&self, g: &Graph, comparison: Comparison, left: Node, right: Node, place: Node) -> bool {
        if !is_countable(g.mode(left)) {
            return false;
        }
        let is_below = |low: Node, high: Node, signed: bool, gap: i128| {
            let room = Sum::reading(g, high, signed).minus(&Sum::reading(g, low, signed));
            room.and_then(|room| room.offset(-gap)).is_some_and(|room| self.is_natural(g, room, place))
        };
        let signed = comparison.is_signed();
        let gap = i128::from(!comparison.holds(Some(Ordering::Equal)));
        match comparison.unsigned() {
            Comparison::ULT | Comparison::ULE => is_below(left, right, signed, gap),
            Comparison::UGT | Comparison::UGE => is_below(right, left, signed, gap),
            Comparison::NE => is_below(left, right, false, 1) || is_below(right, left, false, 1),
            _ => false,
        }
    }

    /// Can it be proved that a form is not negative at `place`?
    pub fn is_natural(&self, g: &Graph, natural: Sum, place: Node) -> bool {
        let mut proof = Proof { g, dom: &self.dom, steps_left: MOST_STEPS, open: Vec::new() };
        proof.proves(Claim { natural, place })
    }

    /// Can it be proved that the mode of `number`, read like it, has room for `value` at `place`?
    pub fn fits(&self, g: &Graph, value: &Sum, number: Number, place: Node) -> bool {
        let stays_within = |side: Side| {
            let claim = side.claim(value, &side.limit(g, number).into(), place);
            claim.is_some_and(|claim| self.is_natural(g, claim.natural, place))
        };
        stays_within(Side::Upper) && stays_within(Side::Lower)
    }

    /// A number as a form of its node's operands, if the node is promised or proved not to wrap.
    pub fn exact_definition(&self, g: &Graph, number: Number) -> Option<Sum> {
        if !is_countable(g.mode(number.node)) {
            return None;
        }
        let definition = number.definition(g)?;
        (definition.is_exact || self.fits(g, &definition.sum, number, g.block(number.node))).then_some(definition.sum)
    }

    /// What each round adds to the signed or the unsigned reading of a counter, if that never wraps round.
    pub fn exact_step(&self, g: &Graph, counter: &Counter, signed: bool) -> Option<Sum> {
        if let Some(step) = counter.promised_step(g, &self.dom, signed) {
            return Some(step);
        }
        let own = Number { node: counter.phi, signed };
        let next = Sum::from(own).plus(&counter.step)?;
        self.fits(g, &next, own, counter.back).then(|| counter.step.clone())
    }
}

/// One search for a proof.
struct Proof<'g> {
    g: &'g Graph,
    dom: &'g Dominators,
    steps_left: u32,
    /// The claims that are being proved. None may rest on itself.
    open: Vec<Claim>,
}

impl Proof<'_> {
    fn proves(&mut self, claim: Claim) -> bool {
        if is_plainly_natural(self.g, &claim.natural) {
            return true;
        }
        if self.steps_left == 0 || self.open.contains(&claim) {
            return false;
        }
        self.open.push(claim.clone());
        let is_proved = self.eliminate(&claim.natural, claim.place, &mut Vec::new());
        self.open.pop();
        is_proved
    }

    /// Is `goal` not negative? `replaced` has the numbers that were replaced on the way to it, so that no two bounds
    /// lead in a circle.
    fn eliminate(&mut self, goal: &Sum, place: Node, replaced: &mut Vec<(Number, Side)>) -> bool {
        let g = self.g;
        if is_plainly_natural(g, goal) {
            return true;
        }
        if self.steps_left == 0 || extreme(g, goal, Side::Upper).is_some_and(|greatest| greatest < 0) {
            return false;
        }
        let depth = |number: Number| self.dom.depth(g.block(number.node));
        let Some(&last) = goal.terms().iter().max_by_key(|term| depth(term.number)) else { return false };
        let side = if last.factor > 0 { Side::Lower } else { Side::Upper };
        if replaced.contains(&(last.number, side)) {
            return false;
        }
        self.steps_left -= 1;
        replaced.push((last.number, side));
        let mut is_proved = false;
        for bound in Bounds::of(g, self.dom, last.number, side, place) {
            let Some(less) = goal.substituted(last, &bound.sum) else { continue };
            if self.eliminate(&less, place, replaced) && bound.provided.is_none_or(|claim| self.proves(claim)) {
                is_proved = true;
                break;
            }
        }
        replaced.pop();
        is_proved
    }
}

fn is_plainly_natural(g: &Graph, sum: &Sum) -> bool {
    extreme(g, sum, Side::Lower).is_some_and(|least| least >= 0)
}

/// The least or the greatest value of a form, going by the modes of its nodes alone.
fn extreme(g: &Graph, sum: &Sum, side: Side) -> Option<i128> {
    let mut total = sum.constant();
    for term in sum.terms() {
        let side = if term.factor > 0 { side } else { side.other() };
        total = multiply_add(side.limit(g, term.number), term.factor, total)?;
    }
    Some(total)
}
