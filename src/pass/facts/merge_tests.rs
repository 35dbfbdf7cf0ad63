//! Several tests of one integer against constants become one: a test of a range, or a Switch.

use super::cases::{Destination, cases_of};
use super::value_set::Test;
use crate::ir::{Attr, Case, Edit, Graph, Make, Map, Mode, Node, Op, OpFlags, Set, SwitchTable, ops, proj};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::transform::{keep_only, remove_edge};

rewrites! { ALL:
    JOIN_TESTS "join-tests" Algebraic "An And or Or of tests of one value becomes a test of a range.";
    JOIN_BRANCHES "join-branches" IfSimplification "Two branches on one value become a test of a range.";
    TESTS_TO_SWITCH "tests-to-switch" IfSimplification "A chain of tests of one value becomes a Switch.";
}

/// The most branches that become one Switch at a time.
const MOST_LINKS: usize = 64;
/// A Cond that singles out more values is no part of a Switch.
const MOST_VALUES: u128 = 8;
/// A Switch with more cases gets no further ones.
const MOST_CASES: usize = 256;
/// The most members of a block that does nothing but test.
const MOST_MEMBERS: usize = 24;

pub(super) fn pass() -> Pass {
    Pass::with_settings("merge-tests", run)
        .making(ALL, "Merges tests of one value into tests of ranges, and into Switches.")
        .option("cases", 4usize, "The fewest values for a new Switch.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    for n in g.walk_ops(&[Op::And, Op::Or]) {
        if g.mode(n) == Mode::B {
            join_tests(g, n);
        }
    }
    let mut branches = g.walk_class(OpFlags::BRANCH);
    branches.retain(|&branch| subject_of(g, branch).is_some_and(|value| may_be_tested_twice(g, value)));
    if branches.is_empty() {
        return;
    }
    for &branch in &branches {
        for _ in 0..MOST_LINKS {
            if g.op(branch) != Op::Cond || !join_branches(g, branch) {
                break;
            }
        }
    }
    let fewest_cases = settings.option("cases");
    for &branch in &branches {
        if g.is_live(branch) {
            make_switch(g, branch, fewest_cases);
        }
    }
}

fn may_be_tested_twice(g: &Graph, value: Node) -> bool {
    let may_test = |&user: &Node| matches!(g.op(user), Op::Cmp | Op::Switch | Op::Add);
    let mut users = g.users(value);
    users.by_ref().take(MOST_LINKS).filter(may_test).nth(1).is_some() || users.next().is_some()
}

fn subject_of(g: &Graph, branch: Node) -> Option<Node> {
    let ops::Branch { selector } = g.unpack(branch);
    if g.op(branch) == Op::Switch { Some(selector) } else { Test::subject(g, selector) }
}

fn join_tests(g: &mut Edit<'_>, n: Node) {
    let Some(test) = Test::of(g, n) else { return };
    let Some(form) = test.set.form() else { return };
    g.rewrite(JOIN_TESTS, n, |g| {
        let joined = form.build(g, test.value);
        g.replace(n, joined);
    });
}

/// The branch of a block that only `edge` enters, if the block does nothing but test `value`.
fn test_after(g: &Graph, edge: Node, value: Node) -> Option<Node> {
    let (block, _) = g.target(edge)?;
    let branch = g.terminator(block).filter(|&last| g.is(last, OpFlags::BRANCH))?;
    if g.inputs(block).len() != 1 || g.label(block).is_some() || g.is_loop_header(block) {
        return None;
    }
    if subject_of(g, branch) != Some(value) || block == g.block(edge) {
        return None;
    }
    let is_local = |user: Node| g.block(user) == block;
    let mut others = g.members(block).filter(|&n| g.producer(n) != branch).enumerate();
    others.all(|(count, n)| count < MOST_MEMBERS && g.floats(n) && g.users(n).all(is_local)).then_some(branch)
}

/// The test that holds just if a Cond takes this way.
fn test_for(g: &Graph, way: Node) -> Option<Test> {
    let ops::Cond { selector } = g.parts(g.producer(way))?;
    let test = Test::of(g, selector)?;
    Some(if g.proj_number(way) == Some(proj::TRUE) { test } else { test.negated() })
}

fn other_way(g: &Graph, way: Node) -> Option<Node> {
    g.users(g.producer(way)).find(|&other| other != way)
}

/// Lets `first` test for all that leads past the Cond after it too, if their other ways meet.
fn join_branches(g: &mut Edit<'_>, first: Node) -> bool {
    let Some(value) = subject_of(g, first) else { return false };
    let Some((into, onward)) = g.users(first).find_map(|into| Some((into, way_past(g, into, value)?))) else {
        return false;
    };
    let (Some(outer), Some(inner)) = (test_for(g, into), test_for(g, onward)) else { return false };
    let passing = outer.set.intersection(&inner.set);
    let set = if g.proj_number(into) == Some(proj::TRUE) { passing } else { passing.complement() };
    let Some(form) = set.form() else { return false };
    g.rewrite(JOIN_BRANCHES, first, |g| {
        let joined = form.build(g, value);
        g.set_input(first, ops::Cond::SELECTOR, joined);
        let second = g.producer(onward);
        let block = g.block(second);
        keep_only(g, second, onward);
        g.drop_unused(|_, _| {});
        remove_empty(g, block, into);
    })
}

/// The way on from a Cond on `value` after `into`, whose other way leads to where that of the first Cond does.
fn way_past(g: &Graph, into: Node, value: Node) -> Option<Node> {
    let second = test_after(g, into, value).filter(|&second| g.op(second) == Op::Cond)?;
    let shared = Destination::of(g, other_way(g, into)?)?;
    let failing = g.users(second).find(|&way| Destination::of(g, way).as_ref() == Some(&shared))?;
    other_way(g, failing)
}

/// Removes a block that only `edge` enters, and that holds nothing but a Jmp.
fn remove_empty(g: &mut Edit<'_>, block: Node, edge: Node) {
    let Some(jump) = g.terminator(block) else { return };
    g.replace(jump, edge);
    g.drop_node(block);
}

/// One branch of a chain, as a Switch.
struct Link {
    branch: Node,
    /// The numbers in them are those of the branch's own Projs.
    cases: Vec<Case>,
    default: Node,
}

impl Link {
    fn of(g: &Graph, branch: Node) -> Option<Link> {
        if let Some(table) = g.table(branch) {
            let is_plain = |case: &Case| case.low == case.high && case.proj != proj::DEFAULT;
            let default = g.proj(branch, proj::DEFAULT)?;
            let fits = table.cases().len() <= MOST_CASES && table.cases().iter().all(is_plain);
            return fits.then(|| Link { branch, cases: cases_of(g, branch), default });
        }
        g.users(branch).find_map(|way| {
            let proj = g.proj_number(way)?;
            let values = test_for(g, way)?.set.values(MOST_VALUES)?;
            let cases = values.into_iter().map(|value| Case { low: value, high: value, proj }).collect();
            Some(Link { branch, cases, default: other_way(g, way)? })
        })
    }
}

fn make_switch(g: &mut Edit<'_>, head: Node, fewest_cases: usize) {
    let Some(value) = subject_of(g, head) else { return };
    // A Cond on one Cmp has no gain alone, and most have no test after them.
    let ops::Branch { selector } = g.unpack(head);
    let is_compound = g.op(head) == Op::Cond && g.op(selector) != Op::Cmp;
    if !is_compound && !g.users(head).any(|way| test_after(g, way, value).is_some()) {
        return;
    }
    let mut links = Vec::new();
    let mut next = Some(head);
    while let Some(link) = next.and_then(|branch| Link::of(g, branch)) {
        next = test_after(g, link.default, value).filter(|&branch| links.len() < MOST_LINKS && branch != head);
        links.push(link);
    }
    let cases: usize = links.iter().map(|link| link.cases.len()).sum();
    if cases >= fewest_cases && links.len() > usize::from(!is_compound) {
        g.rewrite(TESTS_TO_SWITCH, head, |g| replace_chain(g, value, &links));
    }
}

fn replace_chain(g: &mut Edit<'_>, value: Node, links: &[Link]) {
    let Some(last) = links.last() else { return };
    // The old edges that live on, by the number of their new Proj.
    let mut ways = vec![last.default];
    let mut numbers = Map::default();
    numbers.insert(Destination::of(g, last.default), proj::DEFAULT);
    let mut seen = Set::default();
    let mut cases = Vec::new();
    for link in links {
        for case in link.cases.iter().filter(|case| seen.insert(case.low)) {
            let Some(way) = g.proj(link.branch, case.proj) else { continue };
            let proj = *numbers.entry(Destination::of(g, way)).or_insert_with(|| {
                ways.push(way);
                ways.len() as u32 - 1
            });
            if proj != proj::DEFAULT {
                cases.push(Case { proj, ..*case });
            }
        }
    }
    let table = g.context().table(&SwitchTable::new(cases).expect("each value was taken once"));
    let switch = g.create(Op::Switch, Mode::T, &[value], Attr::Switch(table));
    for (way, number) in ways.into_iter().zip(0..) {
        let new = g.new_proj(switch, number, Mode::X);
        g.replace(way, new);
    }
    let blocks: Vec<Node> = links[1..].iter().map(|link| g.block(link.branch)).collect();
    for link in links {
        let unused: Vec<Node> = g.users(link.branch).collect();
        for way in unused {
            remove_edge(g, way);
        }
        g.drop_node(link.branch);
    }
    g.drop_unused(|_, _| {});
    for block in blocks {
        g.drop_node(block);
    }
}
