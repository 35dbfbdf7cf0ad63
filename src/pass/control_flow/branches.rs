//! Branches whose way is known.
//!
//! One sweep in reverse postorder knows which edges before the current block are dead, so it also decides a branch on
//! a Phi that has only one value on the others.

use std::sync::Arc;

use super::focus::Focus;
use super::rewrites::CONSTANT_BRANCH;
use crate::analysis::Dominators;
use crate::analysis::dataflow::{Oracle, Site, fold};
use crate::ir::ops::{self, Branch};
use crate::ir::{Edit, Graph, Node, NodeMap, NodeSet, Op, OpFlags, Value, proj};
use crate::transform::keep_only;

/// The most nodes between a branch and the constants that decide it.
const MOST_STEPS: u32 = 4;
/// The most users of a value that are searched for another test of it.
const MOST_USERS: usize = 8;

/// The Cond or Switch that ends a block.
pub fn branch_of(g: &Graph, block: Node) -> Option<Node> {
    g.terminator(block).filter(|&last| g.is(last, OpFlags::BRANCH))
}

/// Does the block end in a branch on a constant?
pub fn has_constant_selector(g: &Graph, block: Node) -> bool {
    let Some(branch) = branch_of(g, block) else { return false };
    let Branch { selector } = g.unpack(branch);
    g.is_const(selector)
}

/// The value of `n`, if it follows in a few steps from constants and from what `value_of_phi` knows.
pub fn evaluate(g: &Graph, n: Node, value_of_phi: &impl Fn(Node) -> Option<Value>) -> Option<Value> {
    evaluate_within(g, n, MOST_STEPS, value_of_phi)
}

fn evaluate_within(g: &Graph, n: Node, steps: u32, value_of_phi: &impl Fn(Node) -> Option<Value>) -> Option<Value> {
    match g.op(n) {
        Op::Const => g.value(n),
        Op::Phi => value_of_phi(n),
        // This spares most tests a closer look.
        Op::Cmp if g.inputs(n).iter().any(|&operand| g.op(operand) == Op::Proj) => None,
        _ if steps > 0 && g.floats(n) => fold(g, n, |operand| evaluate_within(g, operand, steps - 1, value_of_phi)),
        _ => None,
    }
}

/// The number of the Proj by which a Cond or Switch leaves for this value of its selector.
pub fn way_taken(g: &Graph, branch: Node, selector: Value) -> u32 {
    match g.table(branch) {
        Some(table) => table.lookup(selector),
        None if selector.is_zero() => proj::FALSE,
        None => proj::TRUE,
    }
}

/// Turns each branch whose way is known into a jump, and gives their blocks.
pub fn decide(g: &mut Edit<'_>, dom: &Arc<Dominators>, focus: &Focus) -> Vec<Node> {
    let oracle = Oracle::shallow(Arc::clone(dom));
    let mut decided = Vec::new();
    let mut known = Known::default();
    for &block in dom.cfg().blocks() {
        if known.touched.contains(block) {
            if !known.enter(g, dom, block) {
                continue;
            }
        } else if !focus.contains(block) {
            continue;
        }
        let Some(branch) = branch_of(g, block) else { continue };
        let Branch { selector } = g.unpack(branch);
        let Some(value) = known.value(g, selector).or_else(|| decided_above(g, &oracle, branch)) else { continue };
        if let Some(taken) = g.proj(branch, way_taken(g, branch, value)) {
            known.touch_successors(dom, block);
            g.rewrite(CONSTANT_BRANCH, branch, |g| keep_only(g, branch, taken));
            decided.push(block);
        }
    }
    decided
}

/// What the sweep has learnt about the blocks that it has passed.
#[derive(Default)]
struct Known {
    dead_blocks: NodeSet,
    /// The blocks that may have lost an edge, or that use a Phi whose value has become known.
    touched: NodeSet,
    phi_values: NodeMap<Option<Value>>,
}

impl Known {
    fn value(&self, g: &Graph, n: Node) -> Option<Value> {
        evaluate(g, n, &|phi| self.phi_values[phi])
    }

    fn touch_successors(&mut self, dom: &Dominators, block: Node) {
        for successor in dom.cfg().successors(block) {
            self.touched.insert(successor.block);
        }
    }

    /// The edges into `block` that may be taken, each as its index and its source. Those from later blocks may.
    fn open_edges<'a>(&'a self, g: &'a Graph, block: Node) -> impl Iterator<Item = (usize, Node)> + 'a {
        (0..g.inputs(block).len()).filter_map(move |index| {
            let source = g.predecessor(block, index)?;
            (!self.dead_blocks.contains(source)).then_some((index, source))
        })
    }

    /// Learns what the edges into `block` tell, and says whether it can still run.
    fn enter(&mut self, g: &Graph, dom: &Dominators, block: Node) -> bool {
        // An edge from a block that this one dominates cannot be the first to enter it.
        if block != g.start_block() && self.open_edges(g, block).all(|(_, source)| dom.dominates(block, source)) {
            self.dead_blocks.insert(block);
            self.touch_successors(dom, block);
            return false;
        }
        for phi in g.phis(block) {
            if g.mode(phi).is_int()
                && let Some(value) = self.common_value(g, phi)
            {
                self.phi_values[phi] = Some(value);
                for user in g.users(phi) {
                    self.touched.insert(g.block(user));
                }
            }
        }
        true
    }

    /// The constant that a Phi has on every edge that may be taken.
    fn common_value(&self, g: &Graph, phi: Node) -> Option<Value> {
        let mut common = None;
        for (index, _) in self.open_edges(g, g.block(phi)) {
            let value = self.value(g, g.input(phi, index))?;
            if common.is_some_and(|other| other != value) {
                return None;
            }
            common = Some(value);
        }
        common
    }
}

/// The selector of a Cond that only one way of an earlier test leads to, of the same selector or the same operands.
fn decided_above(g: &Graph, oracle: &Oracle, branch: Node) -> Option<Value> {
    let ops::Cond { selector } = g.parts(branch)?;
    let is_shared = |n: Node| g.only_user(n).is_none();
    let is_compared_again = |cmp: ops::Cmp| {
        g.users(cmp.left)
            .take(MOST_USERS)
            .any(|user| user != selector && g.parts(user).is_some_and(|other: ops::Cmp| other.right == cmp.right))
    };
    if !is_shared(selector) && !g.parts(selector).is_some_and(is_compared_again) {
        return None;
    }
    oracle.tested_outcome(g, selector, Site::EndOf(g.block(branch))).map(Value::from)
}
