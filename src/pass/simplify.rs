//! Folding, rules and common subexpressions, to a fixed point.
//!
//! One sweep down the dominator tree visits operands before their users. A rewrite puts what it made, and the users
//! that the sweep has passed, on a worklist. Control flow stays as it is, so the dominators stay true.

use super::Pass;
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Edit, Graph, Node, NodeMap, Op, ValueNumbers, proj};
use crate::rewrites;
use crate::rules::{CSE, RuleSet, is_mergeable, merge_equal};

rewrites! { ALL:
    UNUSED_LOAD "unused-load" Dead "A Load or Alloc whose result nothing needs leaves the memory chain.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("simplify", |g, settings| run(g, &settings.rules))
        .making(ALL, "Folds constants, applies the rules, and merges a node with an equal one that dominates it.")
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unvisited,
    Visited,
    Queued,
}

struct Simplifier<'s> {
    rules: &'s RuleSet,
    dom: &'s Dominators,
    numbers: ValueNumbers,
    states: NodeMap<State>,
    queue: Vec<Node>,
    /// The rewrites that are left. Rules of a user may undo each other.
    budget: usize,
}

pub(super) fn run(g: &mut Edit<'_>, rules: &RuleSet) {
    let dom = g.dominators();
    let mut simplifier = Simplifier {
        rules,
        dom: &dom,
        numbers: ValueNumbers::with_capacity(g.node_count() / 3),
        states: NodeMap::new(g),
        queue: Vec::new(),
        budget: 16 * g.node_count() + 256,
    };
    let is_settled = settled_leaves(g);
    for n in g.walk_members(dom.preorder(), |op| may_simplify(op) & !is_settled(op)) {
        simplifier.visit(g, n);
        while let Some(next) = simplifier.queue.pop() {
            simplifier.visit(g, next);
        }
    }
}

/// Tells the ops whose nodes need no look: constants, unless the graph may have equal ones.
pub(super) fn settled_leaves(g: &Graph) -> impl Fn(Op) -> bool + use<> {
    let are_unique = !g.may_repeat_leaves();
    move |op| are_unique & matches!(op, Op::Const | Op::Address)
}

/// Is `other`, which is equal to `n`, sure to be computed by the time that `n` is?
#[inline]
pub(super) fn is_available(g: &Graph, dom: &Dominators, other: Node, n: Node) -> bool {
    match g.block(other) == g.block(n) {
        // Two divisions of one block may wait for different effects, and we do not know which comes first.
        true => !g.op(n).is_division() || g.input(n, 0) == g.input(other, 0),
        false => dom.dominates(g.block(other), g.block(n)),
    }
}

/// A Proj is only visited after a tuple that computes something.
#[inline]
fn may_simplify(op: Op) -> bool {
    !matches!(op, Op::Proj | Op::Store | Op::Call | Op::Jmp | Op::Return | Op::Deleted)
}

impl Simplifier<'_> {
    #[inline]
    fn visit(&mut self, g: &mut Edit<'_>, n: Node) {
        let (op, first_new) = (g.op(n), g.id_bound());
        if !may_simplify(op) && op != Op::Proj || self.budget == 0 {
            return;
        }
        self.states[n] = State::Visited;
        if self.improve(g, n) {
            self.budget -= 1;
            if self.budget == 0 {
                g.decline(g.end(), "rules-do-not-settle");
            }
            self.follow_up(g, n, first_new);
        } else if op.is_division() || matches!(op, Op::Builtin | Op::Tuple) {
            self.queue.extend(g.users(n));
        }
    }

    #[inline]
    fn improve(&mut self, g: &mut Edit<'_>, n: Node) -> bool {
        if matches!(g.op(n), Op::Load | Op::Alloc) {
            let is_needed = g.proj(n, proj::RESULT).is_some() || g.access(n).is_some_and(|access| access.volatile);
            return !is_needed && g.rewrite(UNUSED_LOAD, n, |g| g.bypass(n));
        }
        self.rules.simplify(g, n) || is_mergeable(g, n) && self.merge(g, n)
    }

    #[inline]
    fn merge(&mut self, g: &mut Edit<'_>, n: Node) -> bool {
        let known = self.numbers.representative(g, n);
        let other = *known;
        let is_merged =
            other != n && is_available(g, self.dom, other, n) && g.rewrite(CSE, n, |g| merge_equal(g, n, other));
        if !is_merged {
            *known = n;
        }
        is_merged
    }

    /// Queues what may simplify now that `n` has been rewritten.
    fn follow_up(&mut self, g: &mut Edit<'_>, n: Node, first_new: usize) {
        let (states, queue) = (&mut self.states, &mut self.queue);
        let mut enqueue = |n: Node, is_off_the_sweep: bool| {
            if states[n] == State::Visited || is_off_the_sweep {
                states[n] = State::Queued;
                queue.push(n);
            }
        };
        let rewired = g.rewired().iter().chain([&n]).filter(|&&user| g.is_live(user));
        rewired.for_each(|&user| enqueue(user, g.op(user) == Op::Proj));
        (first_new..g.id_bound()).rev().filter_map(|index| g.node(index)).for_each(|new| enqueue(new, true));
        g.drop_unused(|g, operand| {
            if matches!(g.op(operand), Op::Load | Op::Alloc) {
                enqueue(operand, false);
            }
        });
    }
}
