//! Global value numbering: equal computations are merged wherever they lie (Click, "Global Code Motion, Global Value
//! Numbering"). Where neither dominates the other, the survivor moves up to where their paths part.

use super::Pass;
use super::simplify::{is_available, settled_leaves};
use crate::analysis::Analyses;
use crate::ir::{Edit, Graph, Node, Op, ValueNumbers};
use crate::rewrites;
use crate::rules::{CSE, is_mergeable, merge_equal};

rewrites! { ALL:
    HOIST_EQUAL "hoist-equal" Cse "Equal computations on different paths become one where the paths part.";
}

pub(super) fn pass() -> Pass {
    Pass::new("gvn", run).making(ALL, "Merges equal computations, also where neither dominates the other.")
}

/// Is this node as cheap to compute again as to keep in a register? Machines fold such nodes into their users.
#[inline]
pub(super) fn is_nearly_free(g: &Graph, n: Node) -> bool {
    match g.op(n) {
        Op::Cmp | Op::Member => true,
        Op::Conv => g.mode(n).is_int() && g.mode(g.input(n, 0)).is_int(),
        Op::Add | Op::Sub | Op::And | Op::Or | Op::Shl | Op::Shr | Op::Shrs | Op::Sel => {
            g.mode(n).is_pointer() || g.inputs(n).iter().any(|&input| g.is_const(input))
        }
        _ => false,
    }
}

fn run(g: &mut Edit<'_>) {
    let (dom, mut numbers) = (g.dominators(), ValueNumbers::with_capacity(g.node_count() / 3));
    let is_settled = settled_leaves(g);
    let may_merge =
        |op| !matches!(op, Op::Proj | Op::Load | Op::Store | Op::Call | Op::Jmp | Op::Cond) & !is_settled(op);
    for n in g.walk_members(dom.preorder(), may_merge) {
        if !g.is_live(n) || !is_mergeable(g, n) {
            continue;
        }
        let known = numbers.representative(g, n);
        let first = *known;
        let is_merged = match (first != n).then(|| dom.common(g.block(first), g.block(n))).flatten() {
            Some(_) if is_available(g, &dom, first, n) => g.rewrite(CSE, n, |g| merge_equal(g, n, first)),
            // The operands dominate both nodes, and so the place where their paths part.
            Some(common) if g.floats(n) && !is_nearly_free(g, n) => g.rewrite(HOIST_EQUAL, n, |g| {
                g.move_to(first, common);
                merge_equal(g, n, first);
            }),
            _ => false,
        };
        if !is_merged {
            *known = n;
        }
    }
}
