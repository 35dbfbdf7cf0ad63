//! Induction variables, the tests on them that end a loop, and how often a loop runs.
//!
//! Arithmetic wraps, so a count is given only where it is exact with wrapping.

use crate::analysis::dominators::Dominators;
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::region;
use crate::ir::ops::{self, Binary};
use crate::ir::{Comparison, Graph, Node, Op, Value, proj};

/// An integer or pointer that changes by the same amount in each round of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Induction {
    /// Its value in this round: a Phi of the header.
    pub phi: Node,
    /// Its value in the next round: an Add or Sub of `phi` and `step`.
    pub next: Node,
    /// Its value in the first round.
    pub start: Node,
    /// The amount. It is computed outside of the loop.
    pub step: Node,
    /// `next` is a Sub.
    pub subtracts: bool,
}

impl Induction {
    /// The induction variable that a Phi of the loop's header is, if it is one.
    pub fn of(g: &Graph, loops: &Loops, around: Loop, phi: Node) -> Option<Induction> {
        let mode = g.mode(phi);
        if g.op(phi) != Op::Phi || g.block(phi) != around.header || !(mode.is_int() || mode.is_pointer()) {
            return None;
        }
        let mut start = None;
        let mut next = None;
        for (index, &value) in g.inputs(phi).iter().enumerate() {
            let Some(source) = g.predecessor(around.header, index) else { continue };
            if !loops.cfg().is_reachable(source) {
                continue;
            }
            let known = if loops.contains(around, source) { next.replace(value) } else { start.replace(value) };
            if known.is_some_and(|known| known != value) {
                return None;
            }
        }
        let next = next?;
        let Binary { left, right } = g.parts(next)?;
        let step = match g.op(next) {
            Op::Add | Op::Sub if left == phi => right,
            Op::Add if right == phi => left,
            _ => return None,
        };
        if loops.contains(around, g.block(step)) {
            return None;
        }
        Some(Induction { phi, next, start: start?, step, subtracts: g.op(next) == Op::Sub })
    }

    /// What each round adds, if that is a constant. It is negative for a variable that counts down.
    pub fn constant_step(&self, g: &Graph) -> Option<Value> {
        let step = g.value(self.step)?;
        Some(if self.subtracts { Value::zero(step.mode()) - step } else { step })
    }
}

/// A test that each round makes: the loop goes on while an induction variable stands in a relation to a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExitTest {
    /// The variable.
    pub variable: Induction,
    /// The test is on the variable's `next` value, and not on its `phi`.
    pub tests_next: bool,
    /// The loop goes on while this holds, with the variable on the left.
    pub goes_on_while: Comparison,
    /// The right side. It is computed outside of the loop.
    pub bound: Node,
    /// The edge that leaves the loop.
    pub exit: Node,
}

impl ExitTest {
    /// The test behind an edge out of the loop, if there is one.
    fn of(g: &Graph, loops: &Loops, around: Loop, exit: Node) -> Option<ExitTest> {
        let ops::Cond { selector } = g.parts(g.producer(exit))?;
        let ops::Cmp { left, right, comparison } = g.parts(selector)?;
        let leaves_if_true = g.proj_number(exit) == Some(proj::TRUE);
        let stays = if leaves_if_true { comparison.negated(g.mode(left)) } else { comparison };
        let is_invariant = |n: Node| !loops.contains(around, g.block(n));
        let (tested, goes_on_while, bound) = if is_invariant(right) {
            (left, stays, right)
        } else if is_invariant(left) {
            (right, stays.swapped(), left)
        } else {
            return None;
        };
        let mut variables = g.phis(around.header).filter_map(|phi| Induction::of(g, loops, around, phi));
        let variable = variables.find(|variable| variable.phi == tested || variable.next == tested)?;
        Some(ExitTest { variable, tests_next: variable.next == tested, goes_on_while, bound, exit })
    }

    /// The round in which the test first fails, counted from 1, if constants decide that.
    pub fn last_round(&self, g: &Graph) -> Option<u128> {
        let start = g.value(self.variable.start)?;
        let step = self.variable.constant_step(g)?;
        let bound = g.value(self.bound)?;
        if !start.mode().is_int() {
            return None;
        }
        let first = if self.tests_next { start + step } else { start };
        steps_while(first, step, self.goes_on_while, bound)?.checked_add(1)
    }
}

/// The exit tests of a loop.
pub(in crate::analysis) fn exit_tests(g: &Graph, around: Loop) -> Vec<ExitTest> {
    let loops = g.analysis::<Loops>();
    let dom = g.analysis::<Dominators>();
    // Each round that goes on to another passes this block, and those that dominate it.
    let latches = loops.latches(around).into_iter();
    let Some(last_common) = latches.reduce(|a, b| dom.common(a, b).unwrap_or(around.header)) else {
        return Vec::new();
    };
    let mut exits = region::exits(g, loops.blocks(around));
    exits.retain(|exit| dom.dominates(g.block(exit.edge), last_common));
    exits.iter().filter_map(|exit| ExitTest::of(g, &loops, around, exit.edge)).collect()
}

/// The exit test of a loop that has no other edge out.
pub(in crate::analysis) fn only_exit_test(g: &Graph, around: Loop) -> Option<ExitTest> {
    let exits = region::exits(g, g.analysis::<Loops>().blocks(around));
    if exits.len() != 1 {
        return None;
    }
    exit_tests(g, around).pop()
}

/// How often `step` is added to `value` before the comparison with `bound` fails. `None` if it never does, or if an
/// ordered comparison still holds when the value wraps round.
fn steps_while(value: Value, step: Value, comparison: Comparison, bound: Value) -> Option<u128> {
    let mode = value.mode();
    if comparison.is_signed() {
        // Flipping the sign bit turns the signed order into the unsigned one, and leaves each step as it is.
        let sign = Value::signed_min(mode);
        return steps_while(value ^ sign, step, comparison.unsigned(), bound ^ sign);
    }
    if !comparison.holds(Some(value.bits().cmp(&bound.bits()))) {
        return Some(0);
    }
    if step.is_zero() {
        return None;
    }
    match comparison {
        Comparison::EQ => Some(1),
        Comparison::NE => steps_to_cover(bound - value, step),
        // The complement reverses the order.
        Comparison::UGT | Comparison::UGE => {
            steps_while(!value, Value::zero(mode) - step, comparison.swapped(), !bound)
        }
        Comparison::ULE if !bound.is_all_ones() => {
            steps_while(value, step, Comparison::ULT, bound + Value::int(mode, 1))
        }
        Comparison::ULT => {
            let steps = (bound - value).bits().div_ceil(step.bits());
            let room = (!value).bits();
            (steps.checked_mul(step.bits())? <= room).then_some(steps)
        }
        _ => None,
    }
}

/// The least number whose wrapping product with `step` is `distance`. Neither of the two is zero.
fn steps_to_cover(distance: Value, step: Value) -> Option<u128> {
    let zeros = step.bits().trailing_zeros();
    if distance.bits().trailing_zeros() < zeros {
        return None;
    }
    let inverse = inverse_of_odd(step.bits() >> zeros);
    let width = step.mode().bits() - zeros;
    Some((distance.bits() >> zeros).wrapping_mul(inverse) & (u128::MAX >> (128 - width)))
}

/// The number whose wrapping product with `odd` is 1.
pub fn inverse_of_odd(odd: u128) -> u128 {
    // An odd number is its own inverse in the low three bits, and each round of Newton's method doubles those.
    let mut inverse = odd;
    for _ in 0..6 {
        inverse = inverse.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}
