//! Global value numbering: equal computations are merged wherever they lie (Click, "Global Code Motion, Global Value
//! Numbering"). Where neither dominates the other, the survivor moves up to where their paths part.

use super::cheap::is_nearly_free;
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Edit, Node, Op, OpFlags};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::rules::{Cse, merge_equal};

rewrites! { ALL:
    HOIST_EQUAL "hoist-equal" Cse "Equal computations on different paths become one where the paths part.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("gvn", run)
        .making(ALL, "Merges equal computations, also where neither dominates the other.")
        .option("quick", false, "Look only at products and divisions. Other values are rarely worth a register.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let nodes = if settings.option("quick") {
        costly_nodes(g)
    } else {
        let dom = g.dominators();
        g.walk_class_in(dom.preorder(), OpFlags::MAY_MERGE)
    };
    if nodes.is_empty() {
        return;
    }
    let dom = g.dominators();
    let mut cse = Cse::for_nodes(3 * nodes.len());
    let has_unique_leaves = !g.may_repeat_leaves();
    for n in nodes {
        if !g.is_live(n) || has_unique_leaves && g.is_leaf(n) {
            continue;
        }
        cse.merge_or(g, &dom, n, |g, equal| hoist_and_merge(g, &dom, n, equal));
    }
}

/// The products of two variables and the divisions, by the preorder of their blocks.
fn costly_nodes(g: &mut Edit<'_>) -> Vec<Node> {
    let mut nodes = g.walk_ops(&[Op::Mul, Op::Mulh, Op::Div, Op::Mod, Op::DivMod]);
    let is_costly = |n: Node| g.op(n) != Op::Mul || !g.inputs(n).iter().any(|&factor| g.is_const(factor));
    nodes.retain(|&n| is_costly(n));
    if nodes.len() < 2 {
        return Vec::new();
    }
    let dom = g.dominators();
    nodes.retain(|&n| dom.cfg().is_reachable(g.block(n)));
    nodes.sort_by_key(|&n| dom.subtree(g.block(n)).start);
    nodes
}

/// Moves `equal` up to where it dominates `n`, and merges the two. Says whether it did.
fn hoist_and_merge(g: &mut Edit<'_>, dom: &Dominators, n: Node, equal: Node) -> bool {
    // The node will also run on paths that had neither, so it must not trap.
    if !g.floats(n) || is_nearly_free(g, n) {
        return false;
    }
    let Some(fork) = dom.common(g.block(equal), g.block(n)) else { return false };
    // The operands dominate both nodes, and so the fork. But one that the fork's last node yields comes too late.
    if g.inputs(n).iter().any(|&input| g.block(input) == fork && g.arrives_after_block(input)) {
        return false;
    }
    g.rewrite(HOIST_EQUAL, n, |g| {
        g.move_to(equal, fork);
        merge_equal(g, n, equal);
    })
}
