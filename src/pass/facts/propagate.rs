//! Conditional propagation: tests, branches and Phis whose outcome follows from ranges, bits and earlier branches.
//!
//! A decided branch only gets a constant selector, and `control-flow` does the rest. So the dominators stay true.

use super::cases::{cases_of, leave_out, make_default};
use super::rewrites::{ALL, DEAD_CASE, KNOWN_CHOICE, KNOWN_PHI, KNOWN_TEST, KNOWN_WAY, TEST_OF_CHOICE};
use super::{builtins, equalities};
use crate::analysis::dataflow::{Domain, Oracle, Site, ValueRange};
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Edit, Graph, Make, Mode, Node, NodeSet, Op, OpFlags, Rewrite, Set, Value, ops, proj};
use crate::pass::{Pass, Settings};

/// The most uses of a Mux that are asked about one by one.
const MOST_USES: usize = 16;

pub(super) fn pass() -> Pass {
    Pass::with_settings("propagate", run)
        .making(ALL, "Decides tests and branches by ranges, bits and the branches before them.")
        .option("quick", false, "Look only at functions with loops, and not for constants that go round those.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let is_quick: bool = settings.option("quick");
    if is_quick && !g.has_loops() {
        return;
    }
    let changed = g.changed_since("propagate");
    if changed.as_ref().is_some_and(Vec::is_empty) {
        return;
    }
    g.bookmark("propagate");
    let dom = g.dominators();
    let blocks = match changed {
        Some(changed) => blocks_near(g, &dom, &changed),
        None => dom.preorder().to_vec(),
    };
    let oracle = Oracle::new(dom.clone());
    let is_wanted = |op: Op| matches!(op, Op::Cmp | Op::Cond | Op::Switch | Op::Mux | Op::Phi | Op::Builtin);
    let mut choices = Vec::new();
    for n in g.walk_members(&blocks, is_wanted) {
        match g.op(n) {
            Op::Cmp => decide_test(g, &oracle, n),
            Op::Builtin => builtins::simplify(g, &oracle, n),
            Op::Mux => choices.push(n),
            Op::Phi if !g.is_loop_header(g.block(n)) => equalities::merge_phi(g, &dom, &oracle, n),
            Op::Phi if !is_quick => decide_phi(g, &oracle, n),
            Op::Cond => {
                decide_cond(g, &oracle, n);
                equalities::use_constants(g, &dom, n);
            }
            Op::Switch => {
                decide_switch(g, &oracle, n);
                equalities::use_constants(g, &dom, n);
            }
            _ => {}
        }
    }
    // By now the branches that tested a Mux are on its selector.
    for mux in choices {
        decide_choice(g, &oracle, mux);
    }
}

/// The blocks of the nodes that have changed, and those just below them, in the preorder of the dominator tree.
fn blocks_near(g: &Graph, dom: &Dominators, changed: &[Node]) -> Vec<Node> {
    let mut has_changed = NodeSet::new(g);
    // What only has to do with memory tells nothing new.
    for &n in changed.iter().filter(|&&n| g.mode(n) != Mode::M && !g.is(n, OpFlags::MEMORY)) {
        has_changed.insert(g.block(n));
    }
    let is_near =
        |&block: &Node| has_changed.contains(block) || dom.parent(block).is_some_and(|it| has_changed.contains(it));
    dom.preorder().iter().copied().filter(is_near).collect()
}

fn replace_by_constant(g: &mut Edit<'_>, rewrite: Rewrite, n: Node, value: Value) {
    g.rewrite(rewrite, n, |g| {
        let constant = g.constant(value);
        g.replace(n, constant);
    });
}

fn decide_test(g: &mut Edit<'_>, oracle: &Oracle, cmp: Node) {
    if test_selector(g, oracle, cmp) {
        return;
    }
    // At least as much is known where its branch lies.
    if g.only_user(cmp).is_some_and(|user| g.op(user) == Op::Cond) {
        return;
    }
    if let Some(holds) = oracle.truth(g.view(), cmp, Site::In(g.block(cmp))) {
        replace_by_constant(g, KNOWN_TEST, cmp, holds.into());
    }
}

/// Replaces a comparison of a Mux by its selector, if it holds for just one of the choices.
fn test_selector(g: &mut Edit<'_>, oracle: &Oracle, n: Node) -> bool {
    let cmp: ops::Cmp = g.unpack(n);
    let Some(ops::Mux { selector, if_false, if_true }) = g.parts(cmp.left) else { return false };
    let outcome = |left: Node| oracle.compare(g.view(), ops::Cmp { left, ..cmp }, Site::In(g.block(n)));
    match (outcome(if_false), outcome(if_true)) {
        (Some(false), Some(true)) => g.merge(TEST_OF_CHOICE, n, selector),
        (Some(true), Some(false)) => g.rewrite(TEST_OF_CHOICE, n, |g| {
            let opposite = g.not(selector);
            g.replace(n, opposite);
        }),
        _ => false,
    }
}

fn decide_phi(g: &mut Edit<'_>, oracle: &Oracle, phi: Node) {
    if !g.mode(phi).is_int() || !may_stay_constant(g, phi) {
        return;
    }
    if let Some(value) = oracle.range(g, phi, Site::In(g.block(phi))).constant() {
        replace_by_constant(g, KNOWN_PHI, phi, value);
    }
}

/// This rules out counters, and Phis that no constant enters, at little cost.
fn may_stay_constant(g: &Graph, phi: Node) -> bool {
    let is_step = |&operand: &Node| g.parts(operand).is_some_and(|sum: ops::Add| g.is_const(sum.right));
    g.inputs(phi).iter().any(|&operand| g.is_const(operand)) && !g.inputs(phi).iter().any(is_step)
}

fn decide_choice(g: &mut Edit<'_>, oracle: &Oracle, mux: Node) {
    let ops::Mux { selector, if_false, if_true } = g.unpack(mux);
    let uses: Vec<(Node, usize)> = g.uses(mux).take(MOST_USES).collect();
    for (user, index) in uses {
        if let Some(holds) = oracle.tested_outcome(g, selector, Site::of_use(g, user, index)) {
            g.rewrite(KNOWN_CHOICE, mux, |g| g.set_equal_input(user, index, if holds { if_true } else { if_false }));
        }
    }
}

fn decide_cond(g: &mut Edit<'_>, oracle: &Oracle, cond: Node) {
    let ops::Cond { selector } = g.unpack(cond);
    if !g.is_const(selector)
        && let Some(holds) = oracle.truth(g.view(), selector, Site::EndOf(g.block(cond)))
    {
        set_selector(g, cond, holds.into());
    }
}

fn set_selector(g: &mut Edit<'_>, branch: Node, value: Value) {
    g.rewrite(KNOWN_WAY, branch, |g| {
        let constant = g.constant(value);
        g.set_input(branch, ops::Branch::SELECTOR, constant);
    });
}

fn decide_switch(g: &mut Edit<'_>, oracle: &Oracle, switch: Node) {
    let ops::Branch { selector } = g.unpack(switch);
    if g.is_const(selector) {
        return;
    }
    let site = Site::EndOf(g.block(switch));
    let range = oracle.range(g, selector, site);
    if let Some(value) = range.constant() {
        return set_selector(g, switch, value);
    }
    let bits = oracle.bits(g, selector, site);
    let mut taken = Set::default();
    let mut values_covered = 0u128;
    for case in cases_of(g, switch) {
        let is_single = case.low == case.high;
        if range.meets(&case) && (!is_single || bits.admits(Value::from_bits(range.mode(), case.low))) {
            taken.insert(case.proj);
            values_covered += u128::from(is_single && case.proj != proj::DEFAULT);
        }
    }
    let is_dead = |&way: &Node| g.proj_number(way).is_some_and(|it| it != proj::DEFAULT && !taken.contains(&it));
    let dead: Vec<Node> = g.users(switch).filter(is_dead).collect();
    if !dead.is_empty() && !g.rewrite(DEAD_CASE, switch, |g| leave_out(g, switch, &dead)) {
        return;
    }
    let any_case = g.users(switch).find(|&way| g.proj_number(way) != Some(proj::DEFAULT));
    if values_covered > span_of(range)
        && let Some(way) = any_case
    {
        g.rewrite(DEAD_CASE, switch, |g| make_default(g, switch, way));
    }
}

/// At most how many values follow the first.
fn span_of(range: ValueRange) -> u128 {
    let span = |signed: bool| (range.greatest(signed) - range.least(signed)).bits();
    span(false).min(span(true))
}
