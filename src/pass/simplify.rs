//! Folding, rules and common subexpressions, to a fixed point.
//!
//! One sweep down the dominator tree visits operands before their users. A rewrite puts what it made, and the users
//! that the sweep has passed, on a worklist. Control flow stays as it is, so the dominators stay true.
//!
//! When the pass runs again, it looks only at what has changed since, unless that is a large part of the function.

use crate::analysis::{Analyses, Dominators};
use crate::ir::{Builtin, Edit, Graph, Node, NodeMap, Op, OpFlags, proj};
use crate::pass::Pass;
use crate::rewrites;
use crate::rules::{Cse, RuleSet, merge_nearby};

rewrites! { ALL:
    UNUSED_LOAD "unused-load" Dead "A Load or Alloc whose result nothing needs leaves the memory chain.";
}

/// Rules of a user may undo each other. So a function gets so many rewrites for each node, and so many more.
const REWRITES_PER_NODE: usize = 16;
const SPARE_REWRITES: usize = 256;

/// A node with more operands is not visited again for each one that changes, which would take quadratic time.
const WIDE: usize = 64;

pub(super) fn pass() -> Pass {
    Pass::with_settings("simplify", |g, settings| run(g, &settings.rules))
        .making(ALL, "Folds constants, applies the rules, and merges a node with an equal one that dominates it.")
}

pub(super) fn run(g: &mut Edit<'_>, rules: &RuleSet) {
    let bookmark = ("simplify", rules);
    match g.changed_since(bookmark) {
        Some(changed) if changed.is_empty() => return,
        Some(changed) if changed.len() < g.node_count() / 2 => simplify_changed(g, rules, &changed),
        _ => simplify_all(g, rules),
    }
    g.drop_unused(|_, _| {});
    g.bookmark(bookmark);
}

fn simplify_all(g: &mut Edit<'_>, rules: &RuleSet) {
    let dom = g.dominators();
    // A Proj is only visited after a tuple that computes something, and a constant only if it may have a twin.
    let has_unique_constants = !g.may_repeat_leaves();
    let is_settled = |op: Op| has_unique_constants & matches!(op, Op::Const | Op::Address);
    // With `&&` the walk would branch on each node's op.
    let sweep = g.walk_members(dom.preorder(), |op| (op != Op::Proj) & !op.is(OpFlags::INERT) & !is_settled(op));
    let cse = Cse::for_nodes(g.node_count());
    Simplifier::new(g, rules, &dom, Some(cse), NodeMap::new(g)).run(g, sweep);
}

/// Visits the changed nodes, and their users, since a rule also looks at the operands of operands.
fn simplify_changed(g: &mut Edit<'_>, rules: &RuleSet, changed: &[Node]) {
    let mut states = NodeMap::filled(g, State::Visited);
    let mut sweep = Vec::with_capacity(changed.len() * 2);
    let mut add = |n: Node| {
        if g.op(n) != Op::Proj && !g.is(n, OpFlags::INERT) && states[n] == State::Visited {
            states[n] = State::Unvisited;
            sweep.push(n);
        }
    };
    for &n in changed {
        add(n);
        if g.is(n, OpFlags::PURE) && !g.is_leaf(n) {
            for user in g.users(n) {
                add(user);
            }
        }
    }
    if !sweep.is_empty() {
        sweep.sort_unstable();
        let dom = g.dominators();
        Simplifier::new(g, rules, &dom, None, states).run(g, sweep);
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unvisited,
    Visited,
    Queued,
}

/// The nodes to visit again.
struct Worklist {
    states: NodeMap<State>,
    /// Those to visit before the sweep goes on.
    next: Vec<Node>,
    /// Those that wait for the end of the sweep.
    wide: Vec<Node>,
}

impl Worklist {
    fn add(&mut self, g: &Graph, n: Node) {
        self.states[n] = State::Queued;
        if g.inputs(n).len() > WIDE {
            self.wide.push(n);
        } else {
            self.next.push(n);
        }
    }

    /// Adds `n`, unless it is still to be visited anyway.
    fn add_if_passed(&mut self, g: &Graph, n: Node) {
        if self.states[n] == State::Visited {
            self.add(g, n);
        }
    }
}

struct Simplifier<'s> {
    rules: &'s RuleSet,
    dom: &'s Dominators,
    /// A table of equal nodes, which pays only if all are visited.
    cse: Option<Cse>,
    worklist: Worklist,
    rewrites_left: usize,
}

/// Is this node on the memory chain only for the sake of its result?
fn only_yields_result(g: &Graph, n: Node) -> bool {
    g.op(n) == Op::Load || g.op(n) == Op::Alloc
}

impl<'s> Simplifier<'s> {
    fn new(
        g: &Graph,
        rules: &'s RuleSet,
        dom: &'s Dominators,
        cse: Option<Cse>,
        states: NodeMap<State>,
    ) -> Simplifier<'s> {
        let worklist = Worklist { states, next: Vec::with_capacity(32), wide: Vec::new() };
        Simplifier { rules, dom, cse, worklist, rewrites_left: REWRITES_PER_NODE * g.node_count() + SPARE_REWRITES }
    }

    fn run(mut self, g: &mut Edit<'_>, mut sweep: Vec<Node>) {
        while !sweep.is_empty() {
            for n in sweep {
                self.visit(g, n);
                while let Some(next) = self.worklist.next.pop() {
                    self.visit(g, next);
                }
            }
            sweep = std::mem::take(&mut self.worklist.wide);
        }
    }

    fn visit(&mut self, g: &mut Edit<'_>, n: Node) {
        let op = g.op(n);
        if op.is(OpFlags::INERT) || self.rewrites_left == 0 {
            return;
        }
        // Code that cannot run may be circular.
        if self.cse.is_none() && !self.dom.cfg().is_reachable(g.block(n)) {
            return;
        }
        self.worklist.states[n] = State::Visited;
        let first_new = g.id_bound();
        if self.improve(g, n) {
            self.rewrites_left -= 1;
            if self.rewrites_left == 0 {
                g.decline(g.end(), "rules-do-not-settle");
            }
            self.follow_up(g, n, first_new);
        } else if op.is_division() || g.builtin(n).is_some_and(Builtin::is_pure) || op == Op::Tuple {
            // These are simplified by way of their Projs.
            self.worklist.next.extend(g.users(n));
        }
    }

    /// Makes one rewrite of `n`, and says whether there was any.
    fn improve(&mut self, g: &mut Edit<'_>, n: Node) -> bool {
        if only_yields_result(g, n) {
            let is_needed = g.proj(n, proj::RESULT).is_some() || g.access(n).is_some_and(|access| access.volatile);
            return !is_needed && g.rewrite(UNUSED_LOAD, n, |g| g.bypass(n));
        }
        if self.rules.simplify(g, n) {
            return true;
        }
        match &mut self.cse {
            Some(cse) => cse.merge(g, self.dom, n),
            None => merge_nearby(g, self.dom, n),
        }
    }

    /// Queues what may simplify now that `n` has been rewritten. The nodes from the index `first_new` on are new.
    fn follow_up(&mut self, g: &mut Edit<'_>, n: Node, first_new: usize) {
        let worklist = &mut self.worklist;
        for &changed in g.rewired().iter().chain([&n]) {
            match g.op(changed) {
                Op::Deleted => {}
                Op::Proj => worklist.add(g, changed),
                _ => worklist.add_if_passed(g, changed),
            }
        }
        for index in (first_new..g.id_bound()).rev() {
            if let Some(new) = g.node(index) {
                worklist.add(g, new);
            }
        }
        // A Load may lose its result here.
        g.drop_unused(|g, operand| {
            if only_yields_result(g, operand) {
                worklist.add_if_passed(g, operand);
            }
        });
    }
}
