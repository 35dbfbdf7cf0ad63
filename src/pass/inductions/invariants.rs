//! Loop-invariant code motion, as a preparation: the other passes on loops take for invariant only what lies before
//! the loop. Unlike `place`, it looks at nothing but the loops, and sinks nothing.

use crate::analysis::{Analyses, Dominators, Loops, Pointer};
use crate::ir::{Edit, Graph, Node, Op, OpFlags};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    HOIST "hoist-invariant" Other "A computation whose operands a loop does not change moves before that loop.";
}

/// The most loops that a node leaves.
const MOST_LOOPS: usize = 8;

pub(super) fn pass() -> Pass {
    Pass::new("invariants", run).making(ALL, "Moves what a loop does not change before the loop.")
}

fn run(g: &mut Edit<'_>) {
    if !g.has_loops() || g.view().calls_returns_twice() {
        return;
    }
    let dom = g.dominators();
    let loops = g.loops();
    // Operands nearly always come first, so a whole expression moves in one sweep.
    for n in g.walk_class_in(&loops.blocks_in_loops(), OpFlags::MAY_FLOAT) {
        // Most nodes have an operand in their own block.
        if g.inputs(n).iter().any(|&input| g.block(input) == g.block(n)) {
            continue;
        }
        if let Some(block) = block_outside(g, &dom, &loops, n)
            && g.floats(n)
            && !is_part_of_its_users(g, n)
        {
            g.rewrite(HOIST, n, |g| g.move_to(n, block));
        }
    }
}

/// The block before the outermost loop around `n` that changes none of its operands.
fn block_outside(g: &Graph, dom: &Dominators, loops: &Loops, n: Node) -> Option<Node> {
    let mut best = None;
    let mut around = loops.of(g.block(n));
    for _ in 0..MOST_LOOPS {
        let Some(left) = around else { break };
        let Some(before) = dom.parent(left.header) else { break };
        let is_there = |&input: &Node| {
            dom.dominates(g.block(input), before) && !(g.block(input) == before && g.arrives_after_block(input))
        };
        if !g.inputs(n).iter().all(is_there) {
            break;
        }
        // The block before a loop may lie in a loop beside it.
        if loops.depth(before) < left.depth {
            best = Some(before);
        }
        around = left.parent.and_then(|header| loops.of(header));
    }
    best
}

/// A machine folds a comparison into its branch, and a constant offset into its access.
fn is_part_of_its_users(g: &Graph, n: Node) -> bool {
    let is_constant_offset = g.slot(n).is_some() || matches!(Pointer::step(g, n), Some((_, Some(_))));
    g.op(n) == Op::Cmp || is_constant_offset && g.users(n).all(|user| g.is(user, OpFlags::ACCESS))
}
