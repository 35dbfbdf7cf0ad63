//! Peeling: the first round of a loop runs on its own, where the other rounds become simpler by that.

use std::cmp::Ordering;

use super::forecast::{self, Forecast};
use super::select::{body_of, loops_to_copy, unless, unless_optimised_for_size};
use super::size::size_of;
use crate::analysis::{Induction, Loop, Loops};
use crate::ir::{Comparison, Edit, Graph, Make, Mode, Node, Op, Promises, Reason, Unroll, Value, ops};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::rules::remove_trivial_phis_of;
use crate::transform::{LoopBody, LoopTools};

rewrites! { ALL:
    PEEL "peel-first-round" Other "The first round of a loop runs on its own, so the others need a Phi or a test less.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("peel-loops", run)
        .making(ALL, "Runs the first round of a loop on its own, where that removes a Phi or a test from the others.")
        .option("size", 40usize, "The most operations of the loop.")
}

/// A comparison that has the same outcome in all rounds but the first.
struct LaterTest {
    test: Node,
    outcome: Value,
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let Some(loops) = loops_to_copy(g) else { return };
    let most_size = settings.option("size");
    let mut plans = Vec::new();
    for around in loops.innermost() {
        let tests = later_tests(g, &loops, around);
        if !tests.is_empty() || g.phis(around.header).any(|phi| settles(g, &loops, around, phi)) {
            plans.push((around, tests));
        }
    }
    for (around, tests) in plans {
        match body_to_peel(g, &loops, around, most_size) {
            Ok(body) => {
                g.rewrite(PEEL, around.header, |g| peel(g, &body, &tests));
            }
            Err(reason) => g.decline(around.header, reason),
        }
    }
}

/// Is this a flag that the loop sets for good in its first round, and that decides something in it?
fn settles(g: &Graph, loops: &Loops, around: Loop, phi: Node) -> bool {
    let is_inside = |n: Node| loops.contains(around, g.block(n));
    let operands = g.inputs(around.header).iter().zip(g.inputs(phi));
    let mut later = operands.filter(|&(&edge, _)| is_inside(edge)).map(|(_, &value)| value);
    let Some(settled) = later.next() else { return false };
    let is_fixed = g.mode(phi) != Mode::M && !is_inside(settled) && later.all(|value| value == settled);
    let differs_at_first = g.inputs(phi).iter().any(|&value| value != settled);
    is_fixed && differs_at_first && g.users(phi).any(|user| is_inside(user) && g.op(user) != Op::Phi)
}

/// The comparisons of rising counters with their own first values, such as `i == 0`.
fn later_tests(g: &Graph, loops: &Loops, around: Loop) -> Vec<LaterTest> {
    let mut tests = Vec::new();
    for counter in g.phis(around.header).filter_map(|phi| Induction::of(g, loops, around, phi)) {
        for test in g.users(counter.phi).filter(|&user| loops.contains(around, g.block(user))) {
            if let Some(ops::Cmp { left, right, comparison }) = g.parts(test)
                && left == counter.phi
                && right == counter.start
                && rises(g, &counter, comparison)
            {
                tests.push(LaterTest { test, outcome: comparison.holds(Some(Ordering::Greater)).into() });
            }
        }
    }
    tests
}

/// Does the counter only grow, in the order that a comparison uses?
fn rises(g: &Graph, counter: &Induction, comparison: Comparison) -> bool {
    let order = if comparison.is_equality() {
        Promises::NO_WRAP
    } else if comparison.is_signed() {
        Promises::NO_SIGNED_WRAP
    } else {
        Promises::NO_UNSIGNED_WRAP
    };
    let adds = !counter.subtracts && counter.constant_step(g).is_some_and(|step| step.signed() > 0);
    adds && g.mode(counter.phi).is_int() && g.promises(counter.next).intersects(order)
}

fn body_to_peel(g: &Edit<'_>, loops: &Loops, around: Loop, most_size: usize) -> Result<LoopBody, Reason> {
    unless_optimised_for_size(g)?;
    if g.loop_hints(around.header).unroll == Unroll::Disable {
        return Err("disabled-by-hint".into());
    }
    let body = body_of(loops, around)?;
    let size = size_of(g, body.members(g));
    if size > most_size {
        return Err(Reason::new("too-large")
            .measured(size, "operations", most_size)
            .admitted_by("peel-loops.size", size));
    }
    unless(body.obstacle_to_peeling(g.view()))?;
    Ok(body)
}

fn peel(g: &mut Edit<'_>, body: &LoopBody, tests: &[LaterTest]) {
    let first = Forecast::of(g.view(), &body.members_in_order(g), forecast::on_entry(g, body));
    let entries: Vec<Node> = body.entries(g).iter().map(|entry| entry.edge).collect();
    g.peel_rounds(body, &entries, &[first.known]);
    for &LaterTest { test, outcome } in tests {
        let outcome = g.constant(outcome);
        g.replace(test, outcome);
    }
    if !body.entries(g).is_empty() {
        remove_trivial_phis_of(g, body.header());
    }
}
