//! How often a loop jumps back before it takes an exit, as a formula of what is known before the loop.

use std::cmp::Ordering;

use super::affine::{Evolution, Precision};
use super::sum::{Number, Sum};
use super::variables::inverse_of_odd;
use crate::ir::{Comparison, Graph, Make, Mode, Node, Op, Value, ops, proj};

/// An edge out of a loop, behind a test that each round makes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountedExit {
    /// The edge.
    pub exit: Node,
    /// The Cmp that decides on it.
    pub test: Node,
    /// The operand of the test that changes.
    pub tested: Node,
    /// The operand that does not.
    pub bound: Node,
    /// The loop goes on while this holds, with `tested` on the left.
    pub goes_on_while: Comparison,
    /// What each round adds to `tested`.
    pub step: i64,
    /// How often the loop jumps back before it takes the edge, unless it is left in another way first.
    pub repeats: Repeats,
}

/// The number of a round, counted from 0. An exit is taken in this round or not at all.
#[derive(Clone, Debug)]
pub struct Repeats {
    /// The integer mode of the number, which is unsigned.
    pub mode: Mode,
    /// The test may never fail, as when a `!=` is stepped over. Without this, it is sure to fail in that round.
    pub may_miss: bool,
    distance: Sum,
    division: Division,
    /// The number is 0 unless this holds.
    first_test: Option<FirstTest>,
}

/// How a distance becomes a number of steps of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Division {
    /// It is rounded down.
    Floor(u64),
    /// The steps meet it exactly, if need be after wrapping round.
    Exact(u64),
}

/// The test of the first round.
#[derive(Clone, Debug)]
struct FirstTest {
    comparison: Comparison,
    value: Sum,
    bound: Node,
}

impl Repeats {
    /// The number as a linear form modulo [`mode`](Self::mode), if it needs no division and no test.
    pub fn as_sum(&self) -> Option<&Sum> {
        let takes_single_steps = matches!(self.division, Division::Floor(1) | Division::Exact(1));
        (takes_single_steps && self.first_test.is_none()).then_some(&self.distance)
    }

    /// The number, if constants decide it.
    pub fn constant(&self) -> Option<u64> {
        if self.first_test.is_some() {
            return None;
        }
        let distance = Value::int(self.mode, self.distance.as_constant()?);
        let steps = match self.division {
            Division::Floor(size) => distance.bits() / u128::from(size),
            Division::Exact(size) => {
                let zeros = size.trailing_zeros();
                ((distance * self.inverse(size)) >> zeros).bits()
            }
        };
        steps.try_into().ok()
    }

    /// What undoes a product with the odd part of `size`.
    fn inverse(&self, size: u64) -> Value {
        Value::from_bits(self.mode, inverse_of_odd((size >> size.trailing_zeros()).into()))
    }

    /// Computes the number in the current block, which may be any that comes after all that is computed before the loop.
    pub fn build(&self, g: &mut impl Make) -> Node {
        if let Some(constant) = self.constant() {
            return g.int(self.mode, constant.into());
        }
        let distance = self.distance.build(g, self.mode);
        let steps = match self.division {
            Division::Floor(size) | Division::Exact(size) if size.is_power_of_two() => {
                g.shift_by(Op::Shr, distance, size.ilog2())
            }
            Division::Floor(size) => {
                let memory = g.no_memory();
                let size = g.int(self.mode, size.into());
                g.divide(Op::Div, memory, distance, size, false)
            }
            Division::Exact(size) => {
                let inverse = g.constant(self.inverse(size));
                let multiple = g.mul(distance, inverse);
                g.shift_by(Op::Shr, multiple, size.trailing_zeros())
            }
        };
        let Some(FirstTest { comparison, value, bound }) = &self.first_test else { return steps };
        let mode = g.graph().mode(*bound);
        let value = value.build(g, mode);
        let repeats_at_all = g.cmp(*comparison, value, *bound);
        let zero = g.int(self.mode, 0);
        g.mux(repeats_at_all, zero, steps)
    }
}

/// A test that lets a loop go on while `tested` stands in a relation to the invariant `bound`.
#[derive(Clone, Copy)]
struct Test {
    tested: Node,
    comparison: Comparison,
    bound: Node,
}

/// What is found out about a [`Test`].
struct Count {
    step: i64,
    repeats: Repeats,
}

impl Evolution {
    /// The edges that leave the loop.
    pub fn exits(&self) -> impl Iterator<Item = Node> + '_ {
        let loops = self.loops();
        let successors = loops.blocks(self.around()).iter().flat_map(|&block| loops.cfg().successors(block));
        successors.filter(|successor| !loops.contains(self.around(), successor.block)).map(|successor| successor.edge)
    }

    /// The edge that leaves the loop from a branch on `test`, if that branch is its only user.
    pub fn exit_behind(&self, g: &Graph, test: Node) -> Option<Node> {
        let cond = g.only_user(test).filter(|&user| g.op(user) == Op::Cond && self.contains(g.block(user)))?;
        g.users(cond).find(|&edge| g.target(edge).is_some_and(|(block, _)| !self.contains(block)))
    }

    /// The exits for which it is known in which round they are taken.
    pub fn counted_exits(&self, g: &Graph) -> Vec<CountedExit> {
        self.exits().filter_map(|exit| self.counted_exit(g, exit)).collect()
    }

    /// The counted exit of a loop that has no other edge out.
    pub fn only_counted_exit(&self, g: &Graph) -> Option<CountedExit> {
        let mut exits = self.exits();
        let first = exits.next()?;
        if exits.next().is_none() { self.counted_exit(g, first) } else { None }
    }

    /// Is the loop sure not to jump back for ever? This says nothing of the loops and calls inside it.
    pub fn is_finite(&self, g: &Graph) -> bool {
        let dom = self.prover().dominators();
        for counter in self.counters(g) {
            // A counter that never wraps round has only so many values.
            let moves = |signed| counter.promised_step(g, dom, signed)?.as_constant().filter(|&step| step != 0);
            if moves(true).is_some() || moves(false).is_some() {
                return true;
            }
        }
        self.counted_exits(g).iter().any(|exit| !exit.repeats.may_miss)
    }

    /// In which round the loop takes this edge out of it, if that is known.
    pub fn counted_exit(&self, g: &Graph, exit: Node) -> Option<CountedExit> {
        let ops::Cond { selector } = g.parts(g.producer(exit))?;
        let ops::Cmp { left, right, comparison } = g.parts(selector)?;
        let leaves_if_true = g.proj_number(exit) == Some(proj::TRUE);
        let comparison = if leaves_if_true { comparison.negated(g.mode(left)) } else { comparison };
        let test = if self.is_invariant(g, right) {
            Test { tested: left, comparison, bound: right }
        } else if self.is_invariant(g, left) {
            Test { tested: right, comparison: comparison.swapped(), bound: left }
        } else {
            return None;
        };
        if !self.runs_each_round(g.block(exit)) {
            return None;
        }
        let Count { step, repeats } = self.count(g, test)?;
        let Test { tested, comparison, bound } = test;
        Some(CountedExit { exit, test: selector, tested, bound, goes_on_while: comparison, step, repeats })
    }

    fn count(&self, g: &Graph, test: Test) -> Option<Count> {
        let mode = g.mode(test.tested);
        let wrapping = self.split(g, Number { node: test.tested, signed: false }, Precision::Modulo(mode))?;
        let step: i64 = wrapping.step.modulo(g, mode).as_constant()?.try_into().ok()?;
        let nears_bound = match test.comparison.unsigned() {
            Comparison::NE => step != 0,
            Comparison::ULT | Comparison::ULE => step > 0,
            Comparison::UGT | Comparison::UGE => step < 0,
            _ => false,
        };
        if !nears_bound {
            return None;
        }
        let repeats = if test.comparison == Comparison::NE {
            repeats_until_equal(g, test, &wrapping.start, step)?
        } else {
            self.repeats_until_passed(g, test, wrapping.start, step)?
        };
        Some(Count { step, repeats })
    }

    fn repeats_until_passed(&self, g: &Graph, test: Test, wrapping_first: Sum, step: i64) -> Option<Repeats> {
        let mode = g.mode(test.tested).as_int();
        let size = step.unsigned_abs();
        let is_strict = !test.comparison.holds(Some(Ordering::Equal));
        let tested = Number { node: test.tested, signed: test.comparison.is_signed() };
        let exact = self.split(g, tested, Precision::Exact).filter(|exact| exact.constant_step() == Some(step));
        // Only single steps towards a strict bound are sure to meet it before they wrap round.
        if exact.is_none() && !(is_strict && size == 1) {
            return None;
        }
        let is_exact = exact.is_some();
        let first = exact.map_or(wrapping_first, |exact| exact.start);
        let way = distance(g, &first, test, step)?;
        // So far it is to the first value beyond the bound, rounded up to whole steps.
        let rounded_up = way.clone().offset(i128::from(size) - i128::from(is_strict))?;
        let entry = self.entry();
        let count = Number { node: test.tested, signed: false };
        let needs_no_test = is_exact && self.prover().fits(g, &rounded_up, count, entry);
        let first_test = FirstTest { comparison: test.comparison, value: first, bound: test.bound };
        let mut repeats = Repeats {
            mode,
            may_miss: false,
            distance: plainest(g, &rounded_up, mode),
            division: Division::Floor(size),
            first_test: None,
        };
        if needs_no_test {
            return Some(repeats);
        }
        if way.as_constant().is_some_and(|way| is_exact && way < 0) {
            return Some(Repeats { distance: Sum::default(), ..repeats });
        }
        // Once the first test has passed, the way fits the mode. Rounding it up may not.
        let has_room = is_strict && size == 1 || {
            let room = Sum::from(count.greatest(g)).minus(&rounded_up)?;
            self.prover().is_natural(g, room, entry)
        };
        repeats.first_test = Some(first_test);
        has_room.then_some(repeats)
    }
}

fn repeats_until_equal(g: &Graph, test: Test, first: &Sum, step: i64) -> Option<Repeats> {
    let mode = g.mode(test.tested).as_int();
    let size = step.unsigned_abs();
    let distance = plainest(g, &distance(g, first, test, step)?, mode);
    // An odd step visits every value. The low bits that an even one leaves alone must agree from the start.
    let unfolded = distance.clone().unfolded(g, mode);
    let is_whole = |factor: i128| factor.trailing_zeros() >= size.trailing_zeros();
    let is_met = is_whole(unfolded.constant()) && unfolded.terms().iter().all(|term| is_whole(term.factor));
    if !is_met && unfolded.as_constant().is_some() {
        return None;
    }
    Some(Repeats { mode, may_miss: !is_met, distance, division: Division::Exact(size), first_test: None })
}

/// How far the bound of a test lies ahead of `first`, in the direction of `step`.
fn distance(g: &Graph, first: &Sum, test: Test, step: i64) -> Option<Sum> {
    Sum::reading(g, test.bound, test.comparison.is_signed()).minus(first)?.times(step.signum().into())
}

/// The same modulo `mode`, taken apart if that leaves no more terms, as when a pointer cancels.
fn plainest(g: &Graph, sum: &Sum, mode: Mode) -> Sum {
    let unfolded = sum.clone().unfolded(g, mode);
    if unfolded.terms().len() <= sum.terms().len() { unfolded } else { sum.modulo(g, mode) }
}
