//! Folding, rules and common subexpressions, to a fixed point.
//!
//! One sweep down the dominator tree visits operands before their users. A rewrite puts what it made, and the users
//! that the sweep has passed, on a worklist. Control flow stays as it is, so the dominators stay true.

use super::Pass;
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Edit, Mode, Node, NodeMap, Op, ValueNumbers, Walk, proj};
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
    users: Vec<Node>,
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
        users: Vec::new(),
        budget: 16 * g.node_count() + 256,
    };
    g.note_walk(Walk::BlockWise);
    let mut members = Vec::new();
    for &block in dom.preorder() {
        members.clear();
        members.extend(g.members(block));
        for &n in &members {
            simplifier.visit(g, n);
            while let Some(next) = simplifier.queue.pop() {
                simplifier.visit(g, next);
            }
        }
    }
}

impl Simplifier<'_> {
    #[inline]
    fn visit(&mut self, g: &mut Edit<'_>, n: Node) {
        match g.op(n) {
            Op::Deleted | Op::Store | Op::Call | Op::Jmp | Op::Return => return,
            Op::Proj if matches!(g.op(g.input(n, 0)), Op::Load | Op::Store | Op::Call | Op::Cond | Op::Proj) => return,
            _ => self.states[n] = State::Visited,
        }
        let first_new = g.id_bound();
        if self.budget > 0 && self.improve(g, n) {
            self.budget -= 1;
            if self.budget == 0 {
                g.decline(g.end(), "rules-do-not-settle");
            }
            self.follow_up(g, n, first_new);
        }
    }

    #[inline]
    fn improve(&mut self, g: &mut Edit<'_>, n: Node) -> bool {
        self.users.clear();
        if matches!(g.op(n), Op::Load | Op::Alloc) {
            let is_needed = g.proj(n, proj::RESULT).is_some() || g.access(n).is_some_and(|access| access.volatile);
            if is_needed {
                return false;
            }
            self.users.extend(g.memory_output(n).into_iter().flat_map(|memory| g.users(memory)));
            return g.rewrite(UNUSED_LOAD, n, |g| g.bypass(n));
        }
        if !g.is_leaf(n) {
            self.users.extend(g.users(n));
        }
        self.rules.simplify(g, n) || is_mergeable(g, n) && self.merge(g, n)
    }

    #[inline]
    fn merge(&mut self, g: &mut Edit<'_>, n: Node) -> bool {
        let known = self.numbers.representative(g, n);
        let (other, here, there) = (*known, g.block(n), g.block(*known));
        // Two divisions of one block may wait for different effects, and we do not know which comes first.
        let is_earlier = other != n
            && if here == there {
                !g.op(n).is_division() || g.input(n, 0) == g.input(other, 0)
            } else {
                self.dom.dominates(there, here)
            };
        if is_earlier && g.mode(n) == Mode::T {
            self.users.extend(g.users(n).flat_map(|result| g.users(result)));
        }
        let is_merged = is_earlier && g.rewrite(CSE, n, |g| merge_equal(g, n, other));
        if !is_merged {
            *known = n;
        }
        is_merged
    }

    /// Queues what may simplify now that `n` has been rewritten.
    fn follow_up(&mut self, g: &mut Edit<'_>, n: Node, first_new: usize) {
        let (states, queue) = (&mut self.states, &mut self.queue);
        let mut enqueue = |n: Node, is_new: bool| {
            if states[n] == State::Visited || is_new {
                states[n] = State::Queued;
                queue.push(n);
            }
        };
        for &user in self.users.iter().chain([&n]).filter(|&&user| g.is_live(user)) {
            enqueue(user, false);
            // What a division or Builtin computes is simplified in its Projs.
            if g.op(user).is_division() || g.op(user) == Op::Builtin {
                g.users(user).for_each(|result| enqueue(result, false));
            }
        }
        (first_new..g.id_bound()).rev().filter_map(|index| g.node(index)).for_each(|new| enqueue(new, true));
        g.drop_unused(|g, operand| {
            if matches!(g.op(operand), Op::Load | Op::Alloc) {
                enqueue(operand, false);
            }
        });
    }
}
