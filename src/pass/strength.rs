//! Strength reduction (after Cooper, Simpson and Vick, "Operator Strength Reduction"): a product of an induction
//! variable and a loop invariant becomes an induction variable of its own. If the old variable then only serves the
//! loop's test, the test moves to the new one.

use smallvec::SmallVec;

use super::Pass;
use crate::analysis::{Analyses, Dominators, Loop, Loops};
use crate::ir::{Comparison, Edit, Fact, Graph, Make, Node, Op, Value, Walk, proj};
use crate::rewrites;

rewrites! { ALL:
    REDUCE "reduce-product" StrengthReduction "An induction variable times an invariant is stepped by addition.";
    REPLACE_TEST "replace-test" StrengthReduction "A loop's test moves to the reduced variable, and the old one dies.";
}

pub(super) fn pass() -> Pass {
    Pass::new("strength-reduce", run).making(ALL, "Turns products of induction variables into sums.")
}

/// `phi` is `start` on the way into the loop, and `next`, which is `phi + step`, on the way round.
#[derive(Clone, Copy)]
struct Induction {
    phi: Node,
    next: Node,
    start: Node,
    step: Node,
    /// The index of the edge into the loop. The other of the header's two edges comes round.
    entry: usize,
}

struct Reducer<'r> {
    dom: &'r Dominators,
    loops: &'r Loops,
    around: Loop,
}

fn run(g: &mut Edit<'_>) {
    let is_scaled = |g: &Graph, phi: Node| g.mode(phi).is_int() && g.users(phi).any(|user| g.op(user) == Op::Mul);
    let headers = g.inputs(g.end()).iter().filter(|&&kept| g.op(kept) == Op::Block);
    if !headers.flat_map(|&header| g.phis(header)).any(|phi| is_scaled(g, phi)) {
        return;
    }
    let (dom, loops) = (g.dominators(), g.loops());
    g.note_walk(Walk::Blocks);
    for &around in loops.all() {
        let reducer = Reducer { dom: &dom, loops: &loops, around };
        for phi in g.phis(around.header).filter(|&phi| is_scaled(g, phi)).collect::<SmallVec<[_; 4]>>() {
            if let Some(variable) = reducer.induction(g, phi) {
                reducer.reduce(g, variable);
            }
        }
    }
}

/// The other operand of a binary node.
fn other(g: &Graph, n: Node, known: Node) -> Node {
    g.input(n, usize::from(g.input(n, 0) == known))
}

impl Reducer<'_> {
    fn is_invariant(&self, g: &Graph, n: Node) -> bool {
        self.dom.strictly_dominates(g.block(n), self.around.header)
    }

    fn induction(&self, g: &Graph, phi: Node) -> Option<Induction> {
        let &[first, second] = g.inputs(self.around.header) else { return None };
        let entry = usize::from(self.loops.contains(self.around, g.block(first)));
        let (start, next, way_in) = (g.input(phi, entry), g.input(phi, 1 - entry), [first, second][entry]);
        // The new variable's start is computed before the edge into the loop, which must not be that of a Call.
        let is_plain = matches!(g.op(g.producer(way_in)), Op::Jmp | Op::Cond | Op::Switch);
        (is_plain
            && self.dom.cfg().is_reachable(g.block(way_in))
            && g.op(next) == Op::Add
            && g.inputs(next).contains(&phi))
        .then(|| Induction { phi, next, start, step: other(g, next, phi), entry })
        .filter(|variable| self.is_invariant(g, variable.step))
    }

    fn reduce(&self, g: &mut Edit<'_>, variable: Induction) {
        let Induction { phi, next, start, step, entry } = variable;
        // A power of two is a shift, or a part of an address.
        let is_costly =
            |factor: Node| self.is_invariant(g, factor) && g.value(factor).is_none_or(|c| c.exact_log2().is_none());
        let is_product = |&n: &Node| {
            g.op(n) == Op::Mul && self.loops.contains(self.around, g.block(n)) && is_costly(other(g, n, phi))
        };
        let mut reduced = None;
        for product in g.users(phi).filter(is_product).collect::<SmallVec<[_; 4]>>() {
            let factor = other(g, product, phi);
            g.rewrite(REDUCE, product, |g| {
                g.announce(Fact::StrengthReduced(product));
                g.in_block(g.block(g.input(self.around.header, entry)));
                let (start, step) = (times(g, start, factor), times(g, step, factor));
                let phi = g.new_phi(self.around.header, g.mode(phi), &[start, start]);
                let next = g.in_block(g.block(next)).add(phi, step);
                g.set_input(phi, 1 - entry, next);
                g.replace(product, phi);
                reduced = g.value(factor).map(|factor| (Induction { phi, next, start, step, entry }, factor));
            });
        }
        if let Some((new, factor)) = reduced {
            self.replace_test(g, variable, new, factor);
        }
    }

    fn replace_test(&self, g: &mut Edit<'_>, old: Induction, new: Induction, factor: Value) -> Option<()> {
        let mut uses =
            [old.phi, old.next].into_iter().flat_map(|n| g.users(n)).filter(|&n| n != old.phi && n != old.next);
        let test = uses.next().filter(|_| uses.next().is_none())?;
        drop(uses);
        let (comparison, tested, bound) = (g.comparison(test)?, g.input(test, 0), g.input(test, 1));
        // Multiplying by an odd number maps different values to different ones.
        let is_sound = comparison.is_equality() && factor.bits() & 1 == 1 && self.is_invariant(g, bound)
            || self.never_wraps(g, old, test, factor).is_some();
        is_sound.then(|| {
            g.rewrite(REPLACE_TEST, test, |g| {
                let (factor, here) = (g.constant(factor), g.block(test));
                let bound = times(g.in_block(g.block(g.input(self.around.header, old.entry))), bound, factor);
                let scaled =
                    g.in_block(here).cmp(comparison, if tested == old.phi { new.phi } else { new.next }, bound);
                g.replace(test, scaled);
            });
        })
    }

    /// `Some` if the variable counts up from a constant, the loop ends once `test` fails, and up to there the variable
    /// times `factor` stays positive.
    fn never_wraps(&self, g: &Graph, variable: Induction, test: Node, factor: Value) -> Option<()> {
        let number = |n: Node| g.value(n).map(Value::signed).filter(|&number| number >= 0);
        let (start, step, bound) = (number(variable.start)?, number(variable.step)?, number(g.input(test, 1))?);
        let largest = start.max(bound).checked_add(step.checked_mul(2)?)?.checked_mul(factor.signed())?;
        let cond = g.only_user(test).filter(|&user| g.op(user) == Op::Cond)?;
        let (exit, latch) =
            (g.target(g.proj(cond, proj::FALSE)?)?.0, g.predecessor(self.around.header, 1 - variable.entry)?);
        (matches!(g.comparison(test)?.unsigned(), Comparison::ULT | Comparison::ULE)
            && (1..=(!Value::signed_min(factor.mode())).signed()).contains(&largest)
            && !self.loops.contains(self.around, exit)
            && self.dom.dominates(g.block(cond), latch))
        .then_some(())
    }
}

/// A product, folded if it is of constants.
fn times(g: &mut Edit<'_>, a: Node, b: Node) -> Node {
    match (g.value(a), g.value(b)) {
        (Some(a), Some(b)) => g.constant(a * b),
        (Some(zero), _) if zero.is_zero() => a,
        (Some(one), _) if one.bits() == 1 => b,
        _ => g.mul(a, b),
    }
}
