//! Strength reduction (after Cooper, Simpson and Vick, "Operator Strength Reduction"): a product that changes by the
//! same amount in each round becomes a counter of its own. The loop's test then becomes an inequality, on the new
//! counter if nothing else needs the old one.
//!
//! `(i + step) * c` equals `i * c + step * c` also where the arithmetic wraps, so only an extension needs a proof.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::visit::{block_before, followers, is_stepped, loops_with};
use crate::analysis::{Affine, CountedExit, Counter, Evolution, Sum};
use crate::ir::{Comparison, Edit, Fact, Graph, Make, Node, Reason, ops, proj};
use crate::pass::{Pass, Settings};
use crate::rewrites;

rewrites! { ALL:
    REDUCE "reduce-product" StrengthReduction "An induction variable times an invariant is stepped by addition.";
    REPLACE_TEST "replace-test" StrengthReduction "A loop's test moves to the reduced variable, and the old one dies.";
    TEST_FOR_END "test-for-end" StrengthReduction "A loop that is sure to meet its bound goes on while it has not.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("strength-reduce", run)
        .making(ALL, "Turns products of induction variables into sums, and simplifies the tests of loops.")
        .option("counters", 4usize, "The most new counters for one loop. Each takes a register.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let most_counters = settings.option("counters");
    for evolution in loops_with(g, is_stepped) {
        let Some(before) = block_before(g, &evolution) else { continue };
        let mut reducer = Reducer { evolution: &evolution, before, made: Vec::new(), most_counters };
        for counter in evolution.counters(g) {
            let made_before = reducer.made.len();
            reducer.reduce_products(g, &counter);
            reducer.simplify_tests(g, &counter, made_before);
        }
    }
}

/// A counter that stands for a product.
struct Scaled {
    value: Affine,
    phi: Node,
    next: Node,
}

struct Reducer<'e> {
    evolution: &'e Evolution,
    /// Where starts, steps and ends are computed.
    before: Node,
    made: Vec<Scaled>,
    most_counters: usize,
}

impl Reducer<'_> {
    fn reduce_products(&mut self, g: &mut Edit<'_>, counter: &Counter) {
        for product in followers(g, counter.phi) {
            if !g.is_live(product) || !is_costly_product(g, product) || !self.is_in_each_round(g, product) {
                continue;
            }
            let Some(value) = self.evolution.affine(g, product) else { continue };
            // The rounds of an unrolled loop would each take one register for the product and one for its step.
            let takes_single_steps = counter.step.as_constant().is_some_and(|step| step.abs() == 1);
            if value.constant_step().is_none() && !takes_single_steps {
                continue;
            }
            let known = self.made.iter().find_map(|made| Some((made.phi, made.value.distance_to(&value)?)));
            if known.is_none() && self.made.len() >= self.most_counters {
                let wanted = self.made.len() + 1;
                let reason = Reason::new("too-many-counters").measured(wanted, "counters", self.most_counters);
                g.decline(product, reason.admitted_by("strength-reduce.counters", wanted));
                continue;
            }
            g.rewrite(REDUCE, product, |g| {
                g.announce(Fact::StrengthReduced(product));
                let (phi, distance) = known.unwrap_or_else(|| (self.make_counter(g, counter, value), 0));
                let sum = g.at(product).offset(phi, distance);
                g.replace(product, sum);
            });
        }
    }

    /// A counter is stepped in each round, which pays only if the product is needed as often.
    fn is_in_each_round(&self, g: &Graph, product: Node) -> bool {
        let block = g.block(product);
        let loops = self.evolution.loops();
        let around = self.evolution.around();
        self.evolution.contains(block) && (self.evolution.runs_each_round(block) || loops.depth(block) > around.depth)
    }

    /// Makes a counter with this value, which is stepped beside `old`.
    fn make_counter(&mut self, g: &mut Edit<'_>, old: &Counter, value: Affine) -> Node {
        g.in_block(self.before);
        let start = value.start.build(g, value.mode);
        let step = value.step.build(g, value.mode);
        let phi = g.new_phi(g.block(old.phi), value.mode, &vec![start; g.inputs(old.phi).len()]);
        let next = g.at(old.next).add(phi, step);
        for index in 0..g.inputs(phi).len() {
            if g.input(old.phi, index) == old.next {
                g.set_input(phi, index, next);
            }
        }
        self.made.push(Scaled { value, phi, next });
        phi
    }

    /// Turns the exit tests of `counter` into inequalities. The new counters from `first_made` on may take them over.
    fn simplify_tests(&self, g: &mut Edit<'_>, counter: &Counter, first_made: usize) {
        g.drop_unused(|_, _| {});
        if !g.is_live(counter.phi) {
            return;
        }
        let users = g.users(counter.phi).chain(g.users(counter.next));
        let others: SmallVec<[Node; 8]> = users.filter(|&user| user != counter.phi && user != counter.next).collect();
        for &test in &others {
            let heir = self.made[first_made..].first().filter(|_| others.len() == 1);
            if !g.is_live(test) || g.comparison(test).is_none_or(|how| how.is_equality() && heir.is_none()) {
                continue;
            }
            let Some(exit) = self.sure_exit(g, test) else { continue };
            if let Some(scaled) = heir
                && let Some(end) = self.end_of_scaled(g, scaled, &exit, exit.tested == counter.next)
            {
                let tested = if exit.tested == counter.next { scaled.next } else { scaled.phi };
                g.rewrite(REPLACE_TEST, test, |g| self.test_for(g, &exit, tested, &end));
            } else if let Some(end) = self.end_of_tested(g, &exit) {
                g.rewrite(TEST_FOR_END, test, |g| self.test_for(g, &exit, exit.tested, &end));
            }
        }
    }

    /// The counted exit on which only `test` decides, and which is sure to be taken in its round.
    fn sure_exit(&self, g: &Graph, test: Node) -> Option<CountedExit> {
        let exit = self.evolution.exit_behind(g, test)?;
        self.evolution.counted_exit(g, exit).filter(|exit| !exit.repeats.may_miss)
    }

    /// The value at which an ordered test first fails. A counter that does not wrap has it in no earlier round.
    fn end_of_tested(&self, g: &Graph, exit: &CountedExit) -> Option<Sum> {
        let mode = g.mode(exit.tested);
        if exit.goes_on_while == Comparison::NE || !mode.is_int() {
            return None;
        }
        if let Some(rounds) = exit.repeats.constant() {
            let first = self.evolution.affine(g, exit.tested)?.start;
            return first.offset(i128::from(rounds) * i128::from(exit.step));
        }
        // A linear count means single steps that start no further than at the end.
        exit.repeats.as_sum()?;
        let passes_bound = exit.goes_on_while.holds(Some(Ordering::Equal));
        Sum::reading(g, exit.bound, false).offset(if passes_bound { exit.step.into() } else { 0 })
    }

    /// What a new counter is when the loop takes `exit`, if it has that value in no earlier round.
    fn end_of_scaled(&self, g: &Graph, scaled: &Scaled, exit: &CountedExit, is_next: bool) -> Option<Sum> {
        let Affine { mode, start, step } = &scaled.value;
        let step = step.as_constant().filter(|&step| step != 0)?;
        // A counter comes back to a value after so many steps.
        let period = 1u128 << (mode.bits() - step.trailing_zeros());
        let (rounds, most) = match exit.repeats.constant() {
            Some(constant) => (Sum::from(i128::from(constant)), constant.into()),
            None if exit.repeats.mode == *mode => (exit.repeats.as_sum()?.clone(), u128::MAX >> (128 - mode.bits())),
            None => return None,
        };
        let end = start.clone().plus_multiple(&rounds.offset(is_next.into())?, step)?;
        (most < period).then(|| end.modulo(g, *mode))
    }

    /// Lets the loop take `exit` when `tested` is `end`.
    fn test_for(&self, g: &mut Edit<'_>, exit: &CountedExit, tested: Node, end: &Sum) {
        let mode = g.mode(tested);
        let end = end.build(g.in_block(self.before), mode);
        let leaves_if_true = g.proj_number(exit.exit) == Some(proj::TRUE);
        let test = g.at(exit.test).cmp(if leaves_if_true { Comparison::EQ } else { Comparison::NE }, tested, end);
        g.replace(exit.test, test);
    }
}

/// A product with a power of two is a shift, or a part of an address.
fn is_costly_product(g: &Graph, n: Node) -> bool {
    let Some(ops::Mul { left, right }) = g.parts(n) else { return false };
    let is_shift = |factor: Node| g.value(factor).is_some_and(|value| value.exact_log2().is_some());
    !is_shift(left) && !is_shift(right)
}
