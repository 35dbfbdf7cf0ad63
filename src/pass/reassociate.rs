//! Reassociation of integer sums, products and bit operations. Floats are never regrouped.
//!
//! A tree of one op is rebuilt with the operands that change least often innermost, so that they can leave the loop,
//! and with one constant outermost, where it folds into an address or a comparison.

use smallvec::SmallVec;

use super::Pass;
use crate::analysis::{Analyses, Loops, Pointer};
use crate::ir::{Attr, Edit, Graph, Make, Node, Op};
use crate::rewrites;

rewrites! { ALL:
    REGROUP "regroup" Reassociation "A tree of one operation gathers its constants, and what a loop does not change.";
    OFFSET_LAST "offset-last" Reassociation "The constant part of an address is added last.";
}

/// The most operands of a tree.
const MOST_LEAVES: usize = 16;

pub(super) fn pass() -> Pass {
    Pass::new("reassociate", run).making(ALL, "Regroups integer operations around constants and loop invariants.")
}

/// Is `n` a part of a tree that `user` goes on with?
#[inline]
fn is_inner(g: &Graph, n: Node) -> bool {
    g.only_user(n).is_some_and(|user| g.op(user) == g.op(n) && g.mode(user) == g.mode(n) && g.block(user) == g.block(n))
}

fn run(g: &mut Edit<'_>) {
    let is_associative = |op| matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Eor);
    let candidates = g.walk_where(|op, mode| is_associative(op) & !mode.is_float());
    let (cfg, mut loops) = (g.cfg(), None);
    for n in candidates {
        if !g.is_live(n) || !cfg.is_reachable(g.block(n)) {
            continue;
        }
        if g.mode(n).is_pointer() {
            put_offset_last(g, n);
        } else if !is_inner(g, n) && g.inputs(n).iter().any(|&input| is_inner(g, input)) {
            let loops = loops.get_or_insert_with(|| g.loops());
            regroup(g, loops, n);
        }
    }
}

fn regroup(g: &mut Edit<'_>, loops: &Loops, root: Node) {
    let (op, mode, depth) = (g.op(root), g.mode(root), loops.depth(g.block(root)));
    let mut leaves: SmallVec<[Node; MOST_LEAVES]> = g.inputs(root).into();
    let is_invariant = |g: &Graph, n: Node| !g.is_const(n) && loops.depth(g.block(n)) < depth;
    // The number of additions that only have invariant operands already.
    let mut hoistable = 0;
    while let Some(index) = leaves.iter().position(|&leaf| is_inner(g, leaf)).filter(|_| leaves.len() < MOST_LEAVES) {
        let inner = leaves.swap_remove(index);
        hoistable += usize::from(g.inputs(inner).iter().all(|&input| is_invariant(g, input)));
        leaves.extend_from_slice(g.inputs(inner));
    }
    let constants = leaves.iter().filter(|&&leaf| g.is_const(leaf)).count();
    let invariants = leaves.iter().filter(|&&leaf| is_invariant(g, leaf)).count();
    if constants == leaves.len() || constants < 2 && (invariants < 2 || hoistable > 0) {
        return;
    }
    g.rewrite(REGROUP, root, |g| {
        let folded =
            leaves.iter().filter_map(|&leaf| g.value(leaf)).reduce(|a, b| g.evaluate(root, &[a, b]).unwrap_or(a));
        leaves.retain(|leaf| !g.is_const(*leaf));
        leaves.sort_unstable_by_key(|&leaf| (loops.depth(g.block(leaf)), leaf));
        leaves.extend(folded.map(|value| g.constant(value)));
        let tree = leaves[1..].iter().fold(leaves[0], |tree, &leaf| g.create(op, mode, &[tree, leaf], Attr::None));
        g.replace(root, tree);
    });
}

/// `(p + c) + x` and `p + (x + c)` become `(p + x) + c`.
fn put_offset_last(g: &mut Edit<'_>, n: Node) {
    let Some((pointer, offset)) = g.pointer_and_offset(n).filter(|&(_, offset)| !g.is_const(offset)) else { return };
    let is_own_sum = |part: Node| g.op(part) == Op::Add && g.only_user(part).is_some();
    let (base, variable, constant) = match (Pointer::step(g, pointer), g.inputs(offset)) {
        (Some((base, Some(constant))), _) if is_own_sum(pointer) && g.op(base) != Op::Address => {
            (base, offset, constant)
        }
        // A narrower offset would wrap before it is extended.
        (_, &[x, c])
            if is_own_sum(offset)
                && g.mode(offset) == g.mode(n).as_int()
                && let Some(c) = g.value(c) =>
        {
            (pointer, x, c.signed() as i64)
        }
        _ => return,
    };
    g.rewrite(OFFSET_LAST, n, |g| {
        let moved = g.add(base, variable);
        let address = g.offset(moved, constant);
        g.replace(n, address);
    });
}
