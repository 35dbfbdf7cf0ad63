//! Reassociation: operands that change least often are combined first, so that they can leave the loop, and a constant
//! comes last, where it folds into an address or a comparison.
//!
//! Integers wrap, so any grouping gives the same bits. Floats are regrouped only where that is promised to be harmless.

mod addresses;
mod trees;

use crate::analysis::Analyses;
use crate::ir::{Edit, Make, Node, Op, Promises, Value, ops};
use crate::pass::Pass;
use crate::rewrites;

use self::addresses::Address;
use self::trees::Tree;

rewrites! { ALL:
    REGROUP "regroup" Reassociation "A tree of one operation gathers its constants, common factors, and what a loop does not change.";
    OFFSET_LAST "offset-last" Reassociation "The constant part of an address is added last.";
    INVARIANT_FIRST "invariant-first" Reassociation "The parts of an address that a loop does not change are added first.";
    RECIPROCAL "multiply-by-reciprocal" Reassociation "With fast math, a division by an invariant is a product.";
}

/// The most parts that are taken out of one address.
const MOST_PARTS: usize = 3;

pub(super) fn pass() -> Pass {
    Pass::new("reassociate", run).making(ALL, "Regroups operations around constants and loop invariants.")
}

fn run(g: &mut Edit<'_>) {
    for n in g.walk_ops(&[Op::Add, Op::Sub, Op::Mul, Op::Div, Op::And, Op::Or, Op::Eor]) {
        if !g.is_live(n) {
            continue;
        }
        if g.op(n) == Op::Div {
            multiply_by_reciprocal(g, n);
        } else if g.mode(n).is_pointer() {
            regroup_address(g, n);
        } else if let Some(tree) = Tree::worth_regrouping(g, n) {
            g.rewrite(REGROUP, n, |g| tree.regroup(g));
        }
    }
}

fn regroup_address(g: &mut Edit<'_>, mut n: Node) {
    for _ in 0..MOST_PARTS {
        let Some(address) = Address::worth_regrouping(g, n) else { return };
        let rewrite = if address.ends_in_constant(g) { OFFSET_LAST } else { INVARIANT_FIRST };
        if !g.rewrite(rewrite, n, |g| n = address.regroup(g, n)) {
            return;
        }
    }
}

/// The reciprocal is a constant, or it can leave the loop.
fn multiply_by_reciprocal(g: &mut Edit<'_>, n: Node) {
    let promises = g.promises(n);
    if !promises.contains(Promises::RECIPROCAL) || !g.floats(n) {
        return;
    }
    let ops::Div { memory, dividend, divisor, .. } = g.unpack(n);
    let loops = g.loops();
    let is_invariant = |operand: Node| loops.depth(g.block(operand)) < loops.depth(g.block(n));
    if !is_invariant(divisor) || is_invariant(dividend) {
        return;
    }
    g.rewrite(RECIPROCAL, n, |g| {
        let one = g.constant(Value::from(1i8));
        let one = g.conv(one, g.mode(divisor), true);
        let reciprocal = g.divide(Op::Div, memory, one, divisor, false);
        let product = g.mul(dividend, reciprocal);
        g.promise(product, promises & Promises::LIBERTIES);
        g.replace_result(n, product);
    });
}
