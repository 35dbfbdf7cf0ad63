//! Code placement (Click, "Global Code Motion, Global Value Numbering").
//!
//! A node that floats may lie anywhere between its operands and its users on the dominator tree. It goes to the least
//! deeply nested loop there, and otherwise as late as it can. What may trap does not float, so it is never speculated.

use smallvec::SmallVec;

use super::Pass;
use super::gvn::is_nearly_free;
use crate::analysis::{Analyses, Dominators, Loops, Pointer};
use crate::ir::{Edit, Graph, Mode, Node, NodeMap, NodeSet, Op};
use crate::rewrites;

rewrites! { ALL:
    HOIST "hoist" Other "A computation moves out of a loop, with the operands that it needs.";
    SINK "sink" Other "A computation moves down to the paths that need it.";
}

/// The most loops that a node leaves.
const MOST_LOOPS: usize = 32;

pub(super) fn pass() -> Pass {
    Pass::new("place", run).making(ALL, "Moves computations out of loops, and down to the paths that need them.")
}

fn run(g: &mut Edit<'_>) {
    let (dom, loops) = (g.dominators(), g.loops());
    let is_movable = |g: &Graph, n: Node| !g.inputs(n).is_empty() && g.floats(n);
    let may_float = |op| {
        !matches!(
            op,
            Op::Block
                | Op::Proj
                | Op::Phi
                | Op::Const
                | Op::Address
                | Op::Load
                | Op::Store
                | Op::Call
                | Op::Cond
                | Op::Jmp
        )
    };
    let mut pending = g.walk_where(|op, _| may_float(op));
    pending.retain(|&n| loops.depth(g.block(n)) == 0);
    let (mut placed, mut in_loops) = (NodeSet::new(g), Vec::new());
    for &block in dom.cfg().blocks().iter().filter(|&&block| loops.depth(block) > 0) {
        g.order_block(block, &mut placed, &mut in_loops);
    }
    in_loops.retain(|&n| is_movable(g, n));
    let earliest = earliest(g, &dom, &in_loops);

    // Users nearly always come first, so that each node sees them where they will stay.
    pending.append(&mut in_loops);
    while let Some(n) = pending.pop() {
        // Outside of loops a node can only sink.
        if earliest[n].is_none() && (is_held(g, n) || !is_movable(g, n)) {
            continue;
        }
        let (home, Some(late)) = (g.block(n), latest(g, &dom, n)) else { continue };
        let is_free = is_nearly_free(g, n) && stays_in_loops(g, n);
        let best = if is_free { late } else { least_nested(&dom, &loops, earliest[n].unwrap_or(home), late) };
        let gain = loops.depth(home).cmp(&loops.depth(best));
        if best == home || gain.is_lt() || gain.is_eq() && !is_worth_sinking(g, n) || !dom.cfg().is_reachable(home) {
            continue;
        }
        let is_down = dom.dominates(home, best);
        if g.rewrite(if is_down { SINK } else { HOIST }, n, |g| move_with_operands(g, &dom, n, best)) && is_down {
            // An operand that is newer than its user has had its turn too early.
            pending.extend(
                g.inputs(n)
                    .iter()
                    .filter(|&&input| input > n && earliest[input].is_none() && g.only_user(input).is_some()),
            );
        }
    }
}

/// Is `n` needed in its own block? Only its newest user is asked.
#[inline]
fn is_held(g: &Graph, n: Node) -> bool {
    g.users(n).next().is_some_and(|user| g.block(user) == g.block(n) && !matches!(g.op(user), Op::Phi | Op::Proj))
}

/// The highest block in which each of `nodes`, which follow their operands, could be computed.
fn earliest(g: &Graph, dom: &Dominators, nodes: &[Node]) -> NodeMap<Option<Node>> {
    let mut earliest = NodeMap::<Option<Node>>::new(g);
    for &n in nodes {
        let available = |&input: &Node| {
            let source = g.producer(input);
            // A result of what ends a block is not there until the block has ended.
            let is_late = || matches!(g.op(source), Op::Call | Op::Opaque) && g.has_control_projs(source);
            earliest[source].unwrap_or_else(|| g.block(if is_late() { n } else { input }))
        };
        earliest[n] = g.inputs(n).iter().map(available).max_by_key(|&block| dom.depth(block));
    }
    earliest
}

/// A comparison belongs with its branch, and a constant offset with its access.
fn stays_in_loops(g: &Graph, n: Node) -> bool {
    g.op(n) == Op::Cmp || g.slot(n).is_some() || Pointer::step(g, n).is_some_and(|step| step.1.is_some())
}

/// Sinking keeps the operands alive in place of the result, which pays only if they are not more.
fn is_worth_sinking(g: &Graph, n: Node) -> bool {
    g.slot(n).is_none()
        && g.inputs(n).iter().filter(|&&input| !g.is_leaf(input) && g.only_user(input).is_some()).count() <= 1
}

/// The lowest block that dominates every use.
#[inline]
fn latest(g: &Graph, dom: &Dominators, n: Node) -> Option<Node> {
    let mut late = None;
    let mut need = |(user, index): (Node, usize)| {
        if let Some(block) = g.use_block(user, index).filter(|&block| dom.cfg().is_reachable(block)) {
            late = late.map_or(Some(block), |late| dom.common(late, block));
        }
    };
    match g.mode(n) {
        Mode::T => g.users(n).flat_map(|result| g.uses(result)).for_each(&mut need),
        _ => g.uses(n).for_each(&mut need),
    }
    late
}

/// The latest of the blocks from `late` up to `early` that are in the fewest loops.
#[inline]
fn least_nested(dom: &Dominators, loops: &Loops, early: Node, late: Node) -> Node {
    let leave = |&block: &Node| dom.parent(loops.of(block)?.header).filter(|&above| dom.dominates(early, above));
    std::iter::successors(Some(late), leave).take(MOST_LOOPS).min_by_key(|&block| loops.depth(block)).unwrap_or(late)
}

/// Moves `n`, and takes along the operands that would no longer dominate it. They float, or `block` were too early.
fn move_with_operands(g: &mut Edit<'_>, dom: &Dominators, n: Node, block: Node) {
    let mut pending: SmallVec<[Node; 8]> = smallvec::smallvec![n];
    while let Some(n) = pending.pop() {
        if g.block(n) != block {
            g.move_to(n, block);
            let left_behind = g.inputs(n).iter().filter(|&&input| !dom.dominates(g.block(input), block));
            pending.extend(left_behind.map(|&input| g.producer(input)));
        }
    }
}
