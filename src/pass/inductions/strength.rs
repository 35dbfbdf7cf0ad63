//! Strength reduction (after Cooper, Simpson and Vick, "Operator Strength Reduction"): a product of an induction
//! variable and a loop invariant becomes an induction variable of its own. If the old variable then only serves the
//! loop's test, the test moves to the new one.
//!
//! `(i + step) * c` equals `i * c + step * c` also where the arithmetic wraps, so the first step needs no proof.

use smallvec::SmallVec;

use crate::analysis::{Analyses, Dominators, Induction, Loop, Loops};
use crate::ir::{Comparison, Edit, Fact, Graph, Make, Node, Op, Value, Walk, ops, proj};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    REDUCE "reduce-product" StrengthReduction "An induction variable times an invariant is stepped by addition.";
    REPLACE_TEST "replace-test" StrengthReduction "A loop's test moves to the reduced variable, and the old one dies.";
}

pub(super) fn pass() -> Pass {
    Pass::new("strength-reduce", run).making(ALL, "Turns products of induction variables into sums.")
}

fn run(g: &mut Edit<'_>) {
    // Most functions need no search for their loops.
    if !g.loop_headers().any(|header| g.phis(header).any(|phi| is_multiplied(g, phi))) {
        return;
    }
    let dom = g.dominators();
    let loops = g.loops();
    g.note_walk(Walk::Blocks);
    for &around in loops.all() {
        let Some(reducer) = Reducer::new(g, &dom, &loops, around) else { continue };
        let candidates: SmallVec<[Node; 4]> = g.phis(around.header).filter(|&phi| is_multiplied(g, phi)).collect();
        for phi in candidates {
            if let Some(variable) = Induction::of(g, &loops, around, phi)
                && !variable.subtracts
            {
                reducer.reduce(g, variable);
            }
        }
    }
}

fn is_multiplied(g: &Graph, phi: Node) -> bool {
    g.mode(phi).is_int() && g.users(phi).any(|user| g.op(user) == Op::Mul)
}

/// A new induction variable, which is always an old one times `factor`.
#[derive(Clone, Copy)]
struct Scaled {
    phi: Node,
    next: Node,
    factor: Node,
}

/// Works on a loop with one edge into it and one that comes round.
struct Reducer<'r> {
    dom: &'r Dominators,
    loops: &'r Loops,
    around: Loop,
    /// The source of the edge into the loop, where the invariants are multiplied.
    before: Node,
    /// The source of the other edge, and its index.
    latch: Node,
    latch_index: usize,
}

impl<'r> Reducer<'r> {
    fn new(g: &Graph, dom: &'r Dominators, loops: &'r Loops, around: Loop) -> Option<Reducer<'r>> {
        let (entry, back_edge, latch_index) = match *g.inputs(around.header) {
            [first, second] if loops.contains(around, g.block(first)) => (second, first, 0),
            [first, second] => (first, second, 1),
            _ => return None,
        };
        // After a Call that ends its block there is no room for code.
        if !g.is_plain_edge(entry) {
            return None;
        }
        Some(Reducer { dom, loops, around, before: g.block(entry), latch: g.block(back_edge), latch_index })
    }

    fn is_invariant(&self, g: &Graph, n: Node) -> bool {
        self.dom.strictly_dominates(g.block(n), self.around.header)
    }

    /// What `n` multiplies `phi` by, if that product is worth a variable of its own.
    fn costly_factor(&self, g: &Graph, n: Node, phi: Node) -> Option<Node> {
        let ops::Mul { left, right } = g.parts(n)?;
        let factor = if left == phi { right } else { left };
        // A power of two is a shift, or a part of an address.
        let is_shift = g.value(factor).is_some_and(|value| value.exact_log2().is_some());
        let is_in_loop = self.loops.contains(self.around, g.block(n));
        (is_in_loop && self.is_invariant(g, factor) && !is_shift).then_some(factor)
    }

    fn reduce(&self, g: &mut Edit<'_>, variable: Induction) {
        let users: SmallVec<[Node; 8]> = g.users(variable.phi).collect();
        let mut newest = None;
        for product in users {
            let Some(factor) = self.costly_factor(g, product, variable.phi) else { continue };
            g.rewrite(REDUCE, product, |g| {
                g.announce(Fact::StrengthReduced(product));
                let scaled = self.scale(g, variable, factor);
                g.replace(product, scaled.phi);
                newest = Some(scaled);
            });
        }
        if let Some(scaled) = newest {
            self.replace_test(g, variable, scaled);
        }
    }

    fn scale(&self, g: &mut Edit<'_>, variable: Induction, factor: Node) -> Scaled {
        g.in_block(self.before);
        let start = times(g, variable.start, factor);
        let step = times(g, variable.step, factor);
        let phi = g.new_phi(self.around.header, g.mode(variable.phi), &[start, start]);
        g.in_block(g.block(variable.next));
        let next = g.add(phi, step);
        g.set_input(phi, self.latch_index, next);
        Scaled { phi, next, factor }
    }

    /// If nothing but one comparison needs the old variable, compares the new one instead.
    fn replace_test(&self, g: &mut Edit<'_>, old: Induction, new: Scaled) {
        let Some(factor) = g.value(new.factor) else { return };
        let Some(test) = only_other_user(g, old) else { return };
        let Some(ops::Cmp { left: tested, right: bound, comparison }) = g.parts(test) else { return };
        // Multiplying by an odd number maps different values to different ones.
        let keeps_equality = comparison.is_equality() && factor.bits() % 2 == 1 && self.is_invariant(g, bound);
        let keeps_order = || self.stays_in_loop_while(g, test) && never_wraps(g, old, test, factor);
        if !keeps_equality && !keeps_order() {
            return;
        }
        g.rewrite(REPLACE_TEST, test, |g| {
            let bound = times(g.in_block(self.before), bound, new.factor);
            let scaled = if tested == old.phi { new.phi } else { new.next };
            g.in_block(g.block(test));
            let new_test = g.cmp(comparison, scaled, bound);
            g.replace(test, new_test);
        });
    }

    /// Does every round make this test, and is the loop left once it fails?
    fn stays_in_loop_while(&self, g: &Graph, test: Node) -> bool {
        let Some(cond) = g.only_user(test).filter(|&user| g.op(user) == Op::Cond) else { return false };
        let Some((on_false, _)) = g.proj(cond, proj::FALSE).and_then(|edge| g.target(edge)) else { return false };
        !self.loops.contains(self.around, on_false) && self.dom.dominates(g.block(cond), self.latch)
    }
}

/// The user of the one use that an induction variable has beside stepping itself.
fn only_other_user(g: &Graph, Induction { phi, next, .. }: Induction) -> Option<Node> {
    let mut others = g.users(phi).chain(g.users(next)).filter(|&user| user != phi && user != next);
    let first = others.next()?;
    others.next().is_none().then_some(first)
}

/// Does the variable count up from a constant to the constant bound of `test`, so that on the way its product with
/// `factor` is never negative? Multiplying then keeps the order, both signed and unsigned.
fn never_wraps(g: &Graph, variable: Induction, test: Node, factor: Value) -> bool {
    let ops::Cmp { right: bound, comparison, .. } = g.unpack(test);
    let is_upper_bound = matches!(comparison.unsigned(), Comparison::ULT | Comparison::ULE);
    let signed_max = (!Value::signed_min(factor.mode())).signed();
    let largest = largest_value(g, variable, bound).and_then(|value| value.checked_mul(factor.signed()));
    is_upper_bound && largest.is_some_and(|product| (1..=signed_max).contains(&product))
}

/// What a variable that counts up to `bound` cannot exceed. `None` unless all its numbers are constant and not negative.
fn largest_value(g: &Graph, variable: Induction, bound: Node) -> Option<i128> {
    let natural = |n: Node| g.value(n).map(Value::signed).filter(|&number| number >= 0);
    let last_to_pass = natural(variable.start)?.max(natural(bound)?);
    // The round that fails the test may still compute the next value.
    last_to_pass.checked_add(natural(variable.step)?.checked_mul(2)?)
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
