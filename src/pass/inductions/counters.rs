//! What the counters of a loop make needless: other counters, tests, and the signs of divisions.

use smallvec::SmallVec;

use super::visit::{followers, is_stepped, loops_with};
use crate::analysis::{Counter, Evolution, Number, Sum};
use crate::ir::{Attr, Edit, Graph, Make, Mode, Node, Op, ops, proj};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    MERGE "merge-counters" Phi "A counter that keeps a constant distance to another is computed from that one.";
    DECIDE "decide-by-counter" ConstantEvaluation "The range of a counter decides a comparison, such as a bounds check.";
    UNSIGNED "divide-counter-unsigned" Algebraic "A counter that is never negative is divided as unsigned.";
}

/// The most counters of one loop that are looked at.
const MOST_COUNTERS: usize = 16;
/// The most users of a counter's follower that are looked at.
const MOST_USERS: usize = 32;

pub(super) fn pass() -> Pass {
    Pass::new("counters", run).making(ALL, "Merges counters, and decides tests by their ranges.")
}

fn run(g: &mut Edit<'_>) {
    for evolution in loops_with(g, is_stepped) {
        let mut counters = evolution.counters(g);
        counters.truncate(MOST_COUNTERS);
        merge_counters(g, &mut counters);
        for counter in &counters {
            simplify_users(g, &evolution, counter);
        }
    }
}

/// Keeps one of each family of counters that go in step: the widest, and of those one that is tested.
fn merge_counters(g: &mut Edit<'_>, counters: &mut Vec<Counter>) {
    if counters.len() < 2 {
        return;
    }
    let is_tested = |n: Node| g.users(n).take(MOST_USERS).any(|user| g.op(user) == Op::Cmp);
    counters.sort_by_key(|counter| (g.mode(counter.phi).bits(), is_tested(counter.phi) || is_tested(counter.next)));
    let mut kept: Vec<Counter> = Vec::new();
    while let Some(counter) = counters.pop() {
        let twin = kept.iter().find_map(|other| Some((other.phi, distance(g, other, &counter)?)));
        let is_merged = twin.is_some_and(|(other, distance)| {
            g.rewrite(MERGE, counter.phi, |g| {
                let mode = g.mode(counter.phi);
                let low_bits = g.conv(other, mode, false);
                let value = g.offset(low_bits, distance);
                g.replace(counter.phi, value);
            })
        });
        if !is_merged {
            kept.push(counter);
        }
    }
    // A merged Phi may have been the next value of another.
    kept.retain(|counter| g.is_live(counter.next));
    *counters = kept;
}

/// By how much `counter` exceeds the low bits of `other` in every round, if that is a constant.
fn distance(g: &Graph, other: &Counter, counter: &Counter) -> Option<i64> {
    let mode = g.mode(counter.phi);
    let are_alike = g.mode(other.phi) == mode || g.mode(other.phi).is_int() && mode.is_int();
    if !are_alike || other.step.modulo(g, mode) != counter.step {
        return None;
    }
    Sum::of(g, other.start).modulo(g, mode).distance_to(&Sum::of(g, counter.start))
}

fn simplify_users(g: &mut Edit<'_>, evolution: &Evolution, counter: &Counter) {
    let mut users = SmallVec::<[Node; 8]>::new();
    for follower in followers(g, counter.phi) {
        for user in g.users(follower).take(MOST_USERS) {
            let is_wanted = g.op(user) == Op::Cmp || g.op(user).is_division() && g.is_signed(user);
            if is_wanted && evolution.contains(g.block(user)) && !users.contains(&user) {
                users.push(user);
            }
        }
    }
    let is_alone = users.len() == 1;
    for user in users {
        if g.op(user).is_division() {
            divide_unsigned(g, evolution, user);
        } else if let Some(holds) = outcome(g, evolution, counter, user, is_alone) {
            g.rewrite(DECIDE, user, |g| {
                let outcome = g.int(Mode::B, holds.into());
                g.replace(user, outcome);
            });
        }
    }
}

/// What a comparison yields in every round. A search for a proof that fails takes long, so only likely ones are tried.
fn outcome(g: &Graph, evolution: &Evolution, counter: &Counter, test: Node, is_alone: bool) -> Option<bool> {
    let ops::Cmp { left, right, comparison } = g.unpack(test);
    let has_fixed_side = if comparison.is_equality() {
        g.is_const(right)
    } else {
        evolution.is_invariant(g, left) || evolution.is_invariant(g, right)
    };
    if !has_fixed_side || g.mode(left).is_pointer() {
        return None;
    }
    let Some(exit) = evolution.exit_behind(g, test) else { return evolution.prover().decide(g, test) };
    // A counter's only test, or its last, is the one that bounds it. Another may never fail.
    if is_alone || g.block(exit) == g.block(counter.back) {
        return None;
    }
    let stays_if = g.proj_number(exit) != Some(proj::TRUE);
    let stays = if stays_if { comparison } else { comparison.negated(g.mode(left)) };
    evolution.prover().holds(g, stays, left, right, g.block(test)).then_some(stays_if)
}

/// An unsigned division by a constant needs no correction for negative dividends.
fn divide_unsigned(g: &mut Edit<'_>, evolution: &Evolution, n: Node) {
    let ops::Division { dividend, divisor, .. } = g.unpack(n);
    let is_positive = g.value(divisor).is_some_and(|divisor| divisor.signed() > 0);
    let number = Number { node: dividend, signed: true };
    if is_positive && g.mode(dividend).bits() <= 64 && evolution.prover().is_natural(g, number.into(), g.block(n)) {
        g.rewrite(UNSIGNED, n, |g| g.set_attr(n, Attr::Signed(false)));
    }
}
