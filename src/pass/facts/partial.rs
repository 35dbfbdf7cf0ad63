//! Partial redundancy of values (Morel and Renvoise, "Global Optimization by Suppression of Partial Redundancies").
//!
//! A computation on the Phis of its block stands for another one on each edge, with the operands for that edge. Where
//! that is a constant or was computed already, nothing is left to do. If at most one edge lacks it, it is computed
//! there, and a Phi takes the place of the node. So no path computes more than before.

use smallvec::SmallVec;

use crate::analysis::dataflow::fold;
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Edit, Graph, Make, Mode, Node, Op, OpFlags, Value, ops};
use crate::pass::Pass;
use crate::pass::cheap::is_nearly_free;
use crate::rewrites;
use crate::transform::through_phi;

rewrites! { ALL:
    PARTIALLY_REDUNDANT "partially-redundant" Cse "A computation that all edges but one have done moves to that one.";
}

/// The most edges into a block whose nodes are looked at.
const MOST_EDGES: usize = 16;
/// The most users of a Phi, or of one of its operands, that are looked at.
const MOST_USERS: usize = 16;
/// The most Inserts that an Extract looks through.
const MOST_INSERTS: usize = 8;

type Operands = SmallVec<[Node; 3]>;

pub(super) fn pass() -> Pass {
    Pass::new("pre", run)
        .making(ALL, "Removes computations on Phis that are constant or done on the edges before them.")
}

fn run(g: &mut Edit<'_>) {
    let mut pending = g.walk_where(|op, mode| (op == Op::Phi) & mode.is_data());
    pending.retain(|&phi| !g.is_loop_header(g.block(phi)) && g.inputs(phi).len() <= MOST_EDGES);
    if pending.is_empty() {
        return;
    }
    let dom = g.dominators();
    // Each step moves a node up or removes it, and a node that has moved is not looked at again.
    let first_new = g.id_bound();
    while let Some(phi) = pending.pop() {
        let is_candidate = |&n: &Node| n.index() < first_new && g.floats(n) && g.mode(n).is_data();
        let users: SmallVec<[Node; 4]> = g.users(phi).take(MOST_USERS).filter(is_candidate).collect();
        for n in users {
            if g.is_live(n) {
                pending.extend(move_into_edges(g, &dom, n, phi));
            }
        }
    }
}

/// What a node is on one edge.
#[derive(Clone, Copy)]
enum OnEdge {
    Constant(Value),
    Computed(Node),
    Missing,
}

/// Replaces `n` by a new Phi beside its operand `phi`, and gives that.
fn move_into_edges(g: &mut Edit<'_>, dom: &Dominators, n: Node, phi: Node) -> Option<Node> {
    let block = g.block(phi);
    if !may_move(g, dom, n, phi) {
        return None;
    }
    let mut on_edges = SmallVec::<[OnEdge; 4]>::new();
    let mut missing = 0;
    for (index, &edge) in g.inputs(block).iter().enumerate() {
        let on_edge = on_edge(g, dom, n, block, index);
        if matches!(on_edge, OnEdge::Missing) {
            missing += 1;
            // Before a Jmp, the node runs only on the way here.
            if missing > 1 || g.op(edge) != Op::Jmp || g.block(n) != block {
                return None;
            }
        }
        on_edges.push(on_edge);
    }
    if missing == on_edges.len() {
        return None;
    }
    let mut new_phi = None;
    g.rewrite(PARTIALLY_REDUNDANT, n, |g| {
        let mut values = SmallVec::<[Node; 4]>::new();
        for (index, on_edge) in on_edges.into_iter().enumerate() {
            values.push(match on_edge {
                OnEdge::Constant(value) => g.constant(value),
                OnEdge::Computed(node) if g.op(node) != g.op(n) => node,
                OnEdge::Computed(node) => {
                    g.keep_common_promises(node, n);
                    node
                }
                OnEdge::Missing => {
                    let operands = operands_on_edge(g, n, block, index);
                    let source = g.block(g.input(block, index));
                    g.in_block(source).copy(n, &operands)
                }
            });
        }
        let joined = g.new_phi(block, g.mode(n), &values);
        g.replace(n, joined);
        new_phi = Some(joined);
    });
    new_phi
}

/// Would a Phi be no worse than `n`, and are its other operands there on the edges?
fn may_move(g: &Graph, dom: &Dominators, n: Node, phi: Node) -> bool {
    let block = g.block(phi);
    // A truth value costs more in a register than in the flags, and an offset nothing in an access.
    if g.op(n) == Op::Cmp || g.op(n) == Op::Opaque || g.is(n, OpFlags::MOVES_POINTER) && g.mode(n).is_pointer() {
        return false;
    }
    let decides_mux = || g.only_user(n).is_some_and(|user| g.op(user) == Op::Mux);
    if g.mode(n) == Mode::B && g.op(n) != Op::Extract && !decides_mux() {
        return false;
    }
    // Unless the old Phi goes, the new one takes a register more.
    if (is_nearly_free(g, n) || g.block(n) != block) && g.only_user(phi).is_none() && g.op(n) != Op::Extract {
        return false;
    }
    let is_there = |&operand: &Node| {
        let home = g.block(operand);
        if home == block {
            g.op(operand) == Op::Phi
        } else {
            dom.dominates(home, block) && !g.arrives_after_block(operand)
        }
    };
    g.inputs(n).iter().all(is_there) && g.inputs(block).iter().all(|&edge| dom.cfg().is_reachable(g.block(edge)))
}

fn operands_on_edge(g: &Graph, n: Node, block: Node, index: usize) -> Operands {
    g.inputs(n).iter().map(|&operand| through_phi(g, operand, block, index)).collect()
}

fn on_edge(g: &Graph, dom: &Dominators, n: Node, block: Node, index: usize) -> OnEdge {
    let translate = |operand: Node| through_phi(g, operand, block, index);
    if let Some(value) = fold(g, n, |operand| g.value(translate(operand))) {
        return OnEdge::Constant(value);
    }
    if let Some(ops::Mux { selector, if_false, if_true }) = g.parts(n)
        && let Some(outcome) = g.value(translate(selector))
    {
        return OnEdge::Computed(translate(if outcome.is_zero() { if_false } else { if_true }));
    }
    if let Some(ops::Extract { aggregate, index }) = g.parts(n)
        && let Some(element) = element_of(g, translate(aggregate), index, g.mode(n))
    {
        return element;
    }
    let operands = operands_on_edge(g, n, block, index);
    let source = g.block(g.input(block, index));
    let is_equal = |&other: &Node| {
        let is_alike = g.op(other) == g.op(n) && g.mode(other) == g.mode(n) && g.attr(other) == g.attr(n);
        is_alike && g.inputs(other) == &operands[..] && dom.dominates(g.block(other), source)
    };
    let variable = operands.iter().find(|&&operand| !g.is_leaf(operand));
    match variable.and_then(|&operand| g.users(operand).take(MOST_USERS).find(is_equal)) {
        Some(equal) if equal != n => OnEdge::Computed(equal),
        _ => OnEdge::Missing,
    }
}

/// The element of an aggregate that was put together just before.
fn element_of(g: &Graph, mut aggregate: Node, index: u32, mode: Mode) -> Option<OnEdge> {
    for _ in 0..MOST_INSERTS {
        // The only constant aggregate is all zeros, which is also how an Unknown reads.
        if matches!(g.op(aggregate), Op::Const | Op::Unknown) {
            return Some(OnEdge::Constant(Value::zero(mode)));
        }
        let insert: ops::Insert = g.parts(aggregate)?;
        if insert.index == index {
            return Some(OnEdge::Computed(insert.element));
        }
        aggregate = insert.aggregate;
    }
    None
}
