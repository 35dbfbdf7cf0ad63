//! Values that change by the same amount in each round of a loop: the chains of recurrences of Bachmann, Wang and Zima,
//! of the first degree.

use std::sync::Arc;

use super::counter::Counter;
use super::prover::Prover;
use super::sum::{Number, Sum, is_countable};
use crate::analysis::loops::{Loop, Loops};
use crate::ir::{Graph, Mode, Node, Op, ops};

/// A value that is `start + step * round`, modulo its mode. Rounds are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Affine {
    /// An integer or pointer mode.
    pub mode: Mode,
    /// The value in the first round. All its nodes are computed before the loop.
    pub start: Sum,
    /// What each round adds, likewise. It is 0 for a value that does not change.
    pub step: Sum,
}

impl Affine {
    /// What each round adds, if that is a constant.
    pub fn constant_step(&self) -> Option<i64> {
        self.step.as_constant()?.try_into().ok()
    }

    /// How much `other` exceeds this value in the same round, if that is one constant in all rounds.
    pub fn distance_to(&self, other: &Affine) -> Option<i64> {
        if self.mode == other.mode && self.step == other.step { self.start.distance_to(&other.start) } else { None }
    }

    fn invariant(mode: Mode, start: Sum) -> Affine {
        Affine { mode, start, step: Sum::default() }
    }

    fn plus_multiple(self, other: &Affine, factor: i128) -> Option<Affine> {
        let start = self.start.plus_multiple(&other.start, factor)?;
        let step = self.step.plus_multiple(&other.step, factor)?;
        Some(Affine { mode: self.mode, start, step })
    }
}

/// How the values of one loop change from round to round.
///
/// It keeps no tables: each question is a bounded search. So it stays right while control flow does not change.
#[derive(Clone, Debug)]
pub struct Evolution {
    around: Loop,
    loops: Arc<Loops>,
    prover: Prover,
    entry: Node,
    /// The last block that all jumps back come after.
    before_latches: Node,
}

/// In how many bits a form must agree with a value.
#[derive(Clone, Copy)]
pub(super) enum Precision {
    Modulo(Mode),
    Exact,
}

impl Precision {
    /// May the node of a number wrap without harm?
    fn lets_wrap(self, g: &Graph, number: Number) -> bool {
        matches!(self, Precision::Modulo(mode) if g.mode(number.node).bits() >= mode.bits())
    }
}

impl Evolution {
    /// The most products of two nodes that lie between a value and its counter.
    const MOST_PRODUCTS: u32 = 2;

    /// The evolution of one of the graph's loops.
    pub fn of(g: &Graph, around: Loop) -> Evolution {
        let prover = Prover::new(g);
        let dom = prover.dominators();
        let mut entry = None;
        let mut back = None;
        for &edge in g.inputs(around.header) {
            if g.op(edge) != Op::Bad && dom.cfg().is_reachable(g.block(edge)) {
                let known = if dom.dominates(around.header, g.block(edge)) { &mut back } else { &mut entry };
                *known = known.map_or(Some(edge), |place| dom.common(g.block(place), g.block(edge)));
            }
        }
        let entry = entry.unwrap_or(around.header);
        let before_latches = g.block(back.unwrap_or(around.header));
        Evolution { around, loops: g.analysis(), prover, entry, before_latches }
    }

    /// The edge into the loop; if there are several, the last block that they all come after.
    pub fn entry(&self) -> Node {
        self.entry
    }

    /// Does each round that goes on to another run this block of the loop, and just once?
    pub fn runs_each_round(&self, block: Node) -> bool {
        self.loops.of(block).is_some_and(|innermost| innermost.header == self.around.header)
            && self.prover.dominators().dominates(block, self.before_latches)
    }

    /// The loop.
    pub fn around(&self) -> Loop {
        self.around
    }

    /// All loops of the graph.
    pub fn loops(&self) -> &Loops {
        &self.loops
    }

    /// The prover for the graph.
    pub fn prover(&self) -> &Prover {
        &self.prover
    }

    /// Does the loop hold this block?
    pub fn contains(&self, block: Node) -> bool {
        self.loops.contains(self.around, block)
    }

    /// Is `n` computed before the loop?
    pub fn is_invariant(&self, g: &Graph, n: Node) -> bool {
        self.prover.dominators().strictly_dominates(g.block(n), self.around.header)
    }

    /// The counter that `n` is, if it is one of this loop.
    pub fn counter(&self, g: &Graph, n: Node) -> Option<Counter> {
        if g.block(n) == self.around.header { Counter::of(g, self.prover.dominators(), n) } else { None }
    }

    /// The counters of the loop.
    pub fn counters(&self, g: &Graph) -> Vec<Counter> {
        g.phis(self.around.header).filter_map(|phi| self.counter(g, phi)).collect()
    }

    /// What `n` is in each round that computes it, if it changes by the same amount in each.
    pub fn affine(&self, g: &Graph, n: Node) -> Option<Affine> {
        let mode = g.mode(n);
        let found = self.split(g, Number { node: n, signed: false }, Precision::Modulo(mode))?;
        Some(Affine { mode, start: found.start.unfolded(g, mode), step: found.step.unfolded(g, mode) })
    }

    /// Like [`affine`](Self::affine), but it leaves whole what is computed before the loop.
    pub(super) fn split(&self, g: &Graph, number: Number, precision: Precision) -> Option<Affine> {
        if is_countable(g.mode(number.node)) { self.split_up(g, number, precision, Self::MOST_PRODUCTS) } else { None }
    }

    fn split_up(&self, g: &Graph, number: Number, precision: Precision, products: u32) -> Option<Affine> {
        let sum = Sum::reading(g, number.node, number.signed).expanded(|part| {
            if self.is_invariant(g, part.node) {
                None
            } else if precision.lets_wrap(g, part) {
                part.definition(g).map(|definition| definition.sum)
            } else {
                self.prover.exact_definition(g, part)
            }
        });
        let mode = g.mode(number.node);
        let mut total = Affine::invariant(mode, sum.constant().into());
        for term in sum.terms() {
            let part = if self.is_invariant(g, term.number.node) {
                Affine::invariant(mode, term.number.into())
            } else if let Some(counter) = self.counter(g, term.number.node) {
                self.split_counter(g, counter, term.number, precision)?
            } else {
                self.split_product(g, term.number, precision, products.checked_sub(1)?)?
            };
            total = total.plus_multiple(&part, term.factor)?;
        }
        Some(total)
    }

    fn split_counter(&self, g: &Graph, counter: Counter, number: Number, precision: Precision) -> Option<Affine> {
        let start = Sum::reading(g, counter.start, number.signed);
        let step = if precision.lets_wrap(g, number) {
            counter.step
        } else {
            self.prover.exact_step(g, &counter, number.signed)?
        };
        Some(Affine { mode: g.mode(number.node), start, step })
    }

    /// A product of an invariant and a value whose start and step are constants.
    fn split_product(&self, g: &Graph, number: Number, precision: Precision, products: u32) -> Option<Affine> {
        let ops::Mul { left, right } = g.parts(number.node)?;
        if !precision.lets_wrap(g, number) && !number.is_promised_to_fit(g) {
            return None;
        }
        let (changing, fixed) = if self.is_invariant(g, left) { (right, left) } else { (left, right) };
        if !self.is_invariant(g, fixed) {
            return None;
        }
        let Affine { mode, start, step } =
            self.split_up(g, Number { node: changing, ..number }, precision, products)?;
        let factor = Sum::reading(g, fixed, number.signed);
        Some(Affine { mode, start: start.product(&factor)?, step: step.product(&factor)? })
    }
}
