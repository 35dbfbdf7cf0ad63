//! Counters: the Phis of a loop's header to which each round adds the same amount.

use super::sum::{Number, Sum, is_countable};
use crate::analysis::dominators::Dominators;
use crate::ir::{Graph, Node, Op, Value, ops};

/// The most edges into the header of a loop that has counters.
const MOST_EDGES: usize = 32;

/// A Phi of a loop's header that has one value on all edges into the loop, and one on all edges back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Recurrence {
    pub start: Node,
    pub next: Node,
    /// The edge into the loop; of several, the last block that they all come after.
    pub entry: Node,
    /// The same for the edges back.
    pub back: Node,
}

impl Recurrence {
    pub fn of(g: &Graph, dom: &Dominators, phi: Node) -> Option<Recurrence> {
        if g.op(phi) != Op::Phi || g.inputs(phi).len() > MOST_EDGES {
            return None;
        }
        let header = g.block(phi);
        let mut from_outside = None;
        let mut from_inside = None;
        for (&edge, &value) in g.inputs(header).iter().zip(g.inputs(phi)) {
            if g.op(edge) == Op::Bad || !dom.cfg().is_reachable(g.block(edge)) {
                continue;
            }
            let known = if dom.dominates(header, g.block(edge)) { &mut from_inside } else { &mut from_outside };
            *known = match *known {
                None => Some((value, edge)),
                Some((same, place)) if same == value => Some((value, dom.common(g.block(place), g.block(edge))?)),
                Some(_) => return None,
            };
        }
        let (start, entry) = from_outside?;
        let (next, back) = from_inside?;
        Some(Recurrence { start, next, entry, back })
    }
}

/// An integer or pointer to which each round of a loop adds the same amount, by however many operations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counter {
    /// Its value in this round: a Phi of the header.
    pub phi: Node,
    /// Its value in the first round.
    pub start: Node,
    /// Its value in the next round.
    pub next: Node,
    /// The amount, modulo its mode. All its nodes are computed before the loop.
    pub step: Sum,
    /// Where the loop is entered: the edge, or of several the last block that they all come after.
    pub entry: Node,
    /// The same for the way back to the header.
    pub back: Node,
}

impl Counter {
    /// The counter that `phi` is, if it is one.
    pub fn of(g: &Graph, dom: &Dominators, phi: Node) -> Option<Counter> {
        let mode = g.mode(phi);
        if !is_countable(mode) {
            return None;
        }
        let Recurrence { start, next, entry, back } = Recurrence::of(g, dom, phi)?;
        if let Some(step) = added_constant(g, phi, next) {
            return Some(Counter { phi, start, next, step: step.signed().into(), entry, back });
        }
        let own = Number { node: phi, signed: false };
        let step = difference(g, dom, own, next, |number| number.definition_modulo(g, mode))?;
        let step = step.modulo(g, mode);
        is_invariant(g, dom, &step, g.block(phi)).then_some(Counter { phi, start, next, step, entry, back })
    }

    /// What each round adds to the signed or the unsigned reading, if that is promised not to wrap.
    pub fn promised_step(&self, g: &Graph, dom: &Dominators, signed: bool) -> Option<Sum> {
        if let Some(step) = added_constant(g, self.phi, self.next).filter(|_| g.mode(self.phi).is_int()) {
            let is_promised = Number { node: self.next, signed }.is_promised_to_fit(g);
            return is_promised.then(|| Sum::from(if signed { step.signed() } else { step.bits() as i128 }));
        }
        let promised = |number: Number| number.definition(g).filter(|known| known.is_exact).map(|known| known.sum);
        let step = difference(g, dom, Number { node: self.phi, signed }, self.next, promised)?;
        is_invariant(g, dom, &step, g.block(self.phi)).then_some(step)
    }
}

/// The constant that `next` adds to `phi`. Nearly all counters are of this kind, which needs no search.
fn added_constant(g: &Graph, phi: Node, next: Node) -> Option<Value> {
    let ops::Add { left, right } = g.parts(next)?;
    g.value(right).filter(|step| left == phi && step.mode() == g.mode(phi).as_int())
}

/// `next` less the Phi `own`, with the numbers inside the loop replaced by their `meaning`.
fn difference(
    g: &Graph,
    dom: &Dominators,
    own: Number,
    next: Node,
    meaning: impl Fn(Number) -> Option<Sum>,
) -> Option<Sum> {
    let header = g.block(own.node);
    let meaning_inside = |number: Number| {
        if dom.strictly_dominates(g.block(number.node), header) { None } else { meaning(number) }
    };
    Sum::reading(g, next, own.signed).expanded(meaning_inside).minus(&own.into())
}

/// Are all nodes of the form computed before the loop with this header?
fn is_invariant(g: &Graph, dom: &Dominators, sum: &Sum, header: Node) -> bool {
    sum.terms().iter().all(|term| dom.strictly_dominates(g.block(term.number.node), header))
}
