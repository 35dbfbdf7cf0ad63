//! Branches whose way is known.
//!
//! One sweep in reverse postorder knows which edges before the current block are dead, so it also decides a branch on
//! a Phi that has only one value on the others.

use smallvec::SmallVec;

use super::CONSTANT_BRANCH;
use crate::analysis::Dominators;
use crate::ir::{Edit, Graph, Node, NodeMap, NodeSet, Op, Value, proj};

/// The most nodes between a branch and the constants that decide it.
const DEPTH: u32 = 4;
/// The most other users of a selector that are searched for a branch on it.
const USERS: usize = 8;

/// The Cond or Switch that ends a block.
#[inline]
pub(super) fn branch_of(g: &Graph, block: Node) -> Option<Node> {
    g.terminator(block).filter(|&last| matches!(g.op(last), Op::Cond | Op::Switch))
}

pub(super) fn is_constant(g: &Graph, block: Node) -> bool {
    branch_of(g, block).is_some_and(|branch| g.is_const(g.input(branch, 0)))
}

/// The value of `n`, if it follows from constants and from what `phi` knows.
pub(super) fn evaluate(g: &Graph, n: Node, depth: u32, phi: &impl Fn(Node) -> Option<Value>) -> Option<Value> {
    match g.op(n) {
        Op::Const => g.value(n),
        Op::Phi => phi(n),
        Op::Proj => None,
        _ if depth == DEPTH || !g.floats(n) => None,
        _ => {
            let operands = g.inputs(n).iter().map(|&input| evaluate(g, input, depth + 1, phi));
            g.evaluate(n, &operands.collect::<Option<SmallVec<[Value; 3]>>>()?).filter(|value| !value.is_nan())
        }
    }
}

/// The edge that a Cond or Switch takes for this selector.
pub(super) fn way(g: &Graph, branch: Node, selector: Value) -> Option<Node> {
    g.proj(branch, g.table(branch).map_or(selector.bits() as u32, |table| table.lookup(selector)))
}

/// Replaces a branch by a jump along `taken`.
pub(super) fn keep_only(g: &mut Edit<'_>, branch: Node, taken: Node) {
    let others: SmallVec<[Node; 4]> = g.users(branch).filter(|&edge| edge != taken).collect();
    for edge in others {
        if let Some((block, index)) = g.target(edge) {
            g.remove_predecessor(block, index);
        }
        g.drop_node(edge);
    }
    let jump = g.new_jump(g.block(branch));
    g.replace(taken, jump);
    g.drop_node(branch);
}

pub(super) fn decide(g: &mut Edit<'_>, dom: &Dominators) {
    // Nothing is dead, and no Phi is known, until the first branch is decided.
    let (mut dead, mut known, mut has_cut) = (NodeSet::default(), NodeMap::<Option<Value>>::default(), false);
    for &block in dom.cfg().blocks() {
        if has_cut {
            let is_taken = |index: &usize| g.predecessor(block, *index).is_some_and(|source| !dead.contains(source));
            let taken = || (0..g.inputs(block).len()).filter(is_taken);
            if taken().all(|index| dom.dominates(block, g.block(g.input(block, index)))) {
                dead.insert(block);
                continue;
            }
            for phi in g.phis(block).filter(|&phi| g.mode(phi).is_int()) {
                let mut values = taken().map(|index| evaluate(g, g.input(phi, index), 0, &|phi| known[phi]));
                let first = values.next().flatten();
                if let Some(value) = first.filter(|_| values.all(|value| value == first)) {
                    known[phi] = Some(value);
                }
            }
        }
        let Some(branch) = branch_of(g, block) else { continue };
        let selector = evaluate(g, g.input(branch, 0), 0, &|phi| known[phi]).or_else(|| decided_above(g, dom, branch));
        if let Some(taken) = selector.and_then(|selector| way(g, branch, selector)) {
            has_cut |= g.rewrite(CONSTANT_BRANCH, branch, |g| keep_only(g, branch, taken));
        }
    }
}

/// The selector of a Cond that only one way of another Cond on the same selector leads to.
fn decided_above(g: &Graph, dom: &Dominators, branch: Node) -> Option<Value> {
    let others = g.users(g.input(branch, 0)).take(USERS).filter(|&other| other != branch && g.op(other) == Op::Cond);
    let leads_here = |&edge: &Node| {
        g.target(edge).is_some_and(|(block, _)| g.inputs(block).len() == 1 && dom.dominates(block, g.block(branch)))
    };
    let edge = others.flat_map(|other| g.users(other)).find(leads_here)?;
    Some(Value::from(g.proj_number(edge) == Some(proj::TRUE)))
}
