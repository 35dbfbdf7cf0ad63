//! Values that a branch has found to equal a constant.

use smallvec::SmallVec;

use super::rewrites::{PHI_OF_EQUALS, TESTED_VALUE};
use crate::analysis::Dominators;
use crate::analysis::dataflow::{Oracle, Site};
use crate::ir::{Comparison, Edit, Graph, Make, Node, Op, Value, ops, proj};

/// The most uses of a tested value that are looked at for one branch.
const MOST_USES: usize = 64;
/// A Switch with more cases tells nothing, and neither does a Phi with more operands.
const MOST_WAYS: usize = 64;

/// Lets the nodes behind each way of a branch use the constants that the way stands for.
pub fn use_constants(g: &mut Edit<'_>, dom: &Dominators, branch: Node) {
    let ops::Branch { selector } = g.unpack(branch);
    if g.op(branch) == Op::Switch {
        return replace_uses(g, dom, branch, selector, |g, way| only_value_of(g, branch, way));
    }
    replace_uses(g, dom, branch, selector, |_, way| Some((way == proj::TRUE).into()));
    let Some(ops::Cmp { left, right, comparison }) = g.parts(selector) else { return };
    let Some(constant) = g.value(right).filter(|&constant| may_stand_for_its_equals(constant)) else { return };
    if comparison.is_equality() {
        let equal_way = if comparison == Comparison::EQ { proj::TRUE } else { proj::FALSE };
        replace_uses(g, dom, branch, left, |_, way| (way == equal_way).then_some(constant));
    }
}

/// Equal floats may differ in their sign, and equal pointers in the object that they may reach.
fn may_stand_for_its_equals(constant: Value) -> bool {
    constant.mode().is_int() || constant.mode().is_pointer() && constant.is_zero()
}

/// The value of the selector, if only one takes this way of a Switch.
fn only_value_of(g: &Graph, switch: Node, way: u32) -> Option<Value> {
    let ops::Branch { selector } = g.unpack(switch);
    let cases = g.table(switch)?.cases();
    if way == proj::DEFAULT || cases.len() > MOST_WAYS {
        return None;
    }
    let mut of_way = cases.iter().filter(|case| case.proj == way);
    let case = of_way.next().filter(|case| case.low == case.high)?;
    if of_way.next().is_some() { None } else { Some(Value::from_bits(g.mode(selector), case.low)) }
}

/// Gives each use of `value` that only one way of `branch` leads to the constant for the number of that way.
///
/// A Phi keeps the value, which is in a register already.
fn replace_uses(
    g: &mut Edit<'_>,
    dom: &Dominators,
    branch: Node,
    value: Node,
    constant_on: impl Fn(&Graph, u32) -> Option<Value>,
) {
    if g.is_leaf(value) || g.only_user(value).is_some() {
        return;
    }
    let constant_for = |user: Node| {
        let below = dom.child_towards(g.block(branch), g.block(user))?;
        match *g.inputs(below) {
            [edge] if g.producer(edge) == branch => constant_on(g, g.proj_number(edge)?),
            _ => None,
        }
    };
    let mut changes = SmallVec::<[(Node, usize, Value); 4]>::new();
    for (user, index) in g.uses(value).take(MOST_USES) {
        if g.op(user) != Op::Phi
            && let Some(constant) = constant_for(user)
        {
            changes.push((user, index, constant));
        }
    }
    if changes.is_empty() {
        return;
    }
    g.rewrite(TESTED_VALUE, value, |g| {
        for (user, index, constant) in changes {
            let constant = g.constant(constant);
            g.set_equal_input(user, index, constant);
        }
    });
}

/// Replaces a Phi by its one operand that is no constant, if that equals each constant on the constant's edge.
pub fn merge_phi(g: &mut Edit<'_>, dom: &Dominators, oracle: &Oracle, phi: Node) {
    let operands = g.inputs(phi);
    let Some(&value) = operands.iter().take(MOST_WAYS).find(|&&operand| !g.is_const(operand)) else { return };
    let may_be_equal = |&operand: &Node| operand == value || g.value(operand).is_some_and(may_stand_for_its_equals);
    if !operands.iter().all(may_be_equal) || !dom.strictly_dominates(g.block(value), g.block(phi)) {
        return;
    }
    let is_equal = |(index, &operand): (usize, &Node)| {
        let test = ops::Cmp { left: value, right: operand, comparison: Comparison::EQ };
        operand == value || oracle.compare(g.view(), test, Site::of_use(g, phi, index)) == Some(true)
    };
    if !g.arrives_after_block(value) && operands.iter().enumerate().all(is_equal) {
        g.merge(PHI_OF_EQUALS, phi, value);
    }
}
