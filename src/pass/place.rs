//! Code placement (Click, "Global Code Motion, Global Value Numbering").
//!
//! A node that floats may lie anywhere between its operands and its users on the dominator tree. It goes to the least
//! deeply nested loop there, and otherwise as late as it can. What may trap does not float, so it is never speculated.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::cheap::is_nearly_free;
use crate::analysis::{Analyses, Dominators, Loops, Pointer};
use crate::ir::{Edit, Graph, Mode, Node, NodeMap, NodeSet, Op, OpFlags};
use crate::pass::{Pass, Settings};
use crate::rewrites;

rewrites! { ALL:
    HOIST "hoist" Other "A computation moves out of a loop, with the operands that it needs.";
    SINK "sink" Other "A computation moves down to the paths that need it.";
}

/// The most loops that a node leaves.
const MOST_LOOPS: usize = 31;

pub(super) fn pass() -> Pass {
    Pass::with_settings("place", run)
        .making(ALL, "Moves computations out of loops, and down to the paths that need them.")
        .option("quick", false, "Only sink, and only in loops. `invariants` hoists, and a back end sinks the rest.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let is_quick: bool = settings.option("quick");
    if is_quick && !g.has_loops() {
        return;
    }
    // A node that sinks past `setjmp` would read its operands after the second return, when they may have changed.
    if g.view().calls_returns_twice() {
        g.decline(g.start(), "returns-twice");
        return;
    }
    let dom = g.dominators();
    let loops = g.loops();
    let mut placer = Placer { dom: &dom, loops: &loops, earliest: NodeMap::default() };
    // Taken from the back, users nearly always come first, so that each node sees them where they will stay.
    let mut pending;
    if is_quick {
        pending = g.walk_class_in(&loops.blocks_in_loops(), OpFlags::MAY_FLOAT);
    } else {
        let in_loops = movable_nodes_in_loops(g, &loops);
        placer.earliest = earliest_blocks(g, &dom, &in_loops);
        pending = g.walk_class(OpFlags::MAY_FLOAT);
        pending.retain(|&n| !g.is_leaf(n) && loops.depth(g.block(n)) == 0);
        pending.extend(in_loops);
    }
    while let Some(n) = pending.pop() {
        let Some(block) = placer.better_block(g, n) else { continue };
        if !dom.dominates(g.block(n), block) {
            g.rewrite(HOIST, n, |g| move_with_operands(g, &dom, n, block));
        } else if g.rewrite(SINK, n, |g| g.move_keeping_promises(n, block)) {
            // An operand that is newer than its user has had its turn too early.
            let may_follow = |&input: &Node| input > n && !placer.may_rise(input) && g.only_user(input).is_some();
            pending.extend(g.inputs(n).iter().copied().filter(may_follow));
        }
    }
}

#[inline]
fn is_movable(g: &Graph, n: Node) -> bool {
    !g.inputs(n).is_empty() && g.floats(n)
}

/// Each comes after its operands.
fn movable_nodes_in_loops(g: &Graph, loops: &Loops) -> Vec<Node> {
    let mut placed = NodeSet::new(g);
    let mut nodes = Vec::with_capacity(g.node_count());
    for block in loops.blocks_in_loops() {
        g.order_block(block, &mut placed, &mut nodes);
    }
    nodes.retain(|&n| is_movable(g, n));
    nodes
}

/// The highest block in which each of `nodes`, which follow their operands, could be computed.
fn earliest_blocks(g: &Graph, dom: &Dominators, nodes: &[Node]) -> NodeMap<Option<Node>> {
    let mut earliest = NodeMap::<Option<Node>>::new(g);
    for &n in nodes {
        let first_block_with = |&input: &Node| match earliest[g.producer(input)] {
            Some(block) => block,
            // The block of the operand is too early, and that of `n` is known not to be.
            None if g.arrives_after_block(input) => g.block(n),
            None => g.block(input),
        };
        // All of these dominate `n`, so the deepest lies below the others.
        earliest[n] = g.inputs(n).iter().map(first_block_with).max_by_key(|&block| dom.depth(block));
    }
    earliest
}

struct Placer<'a> {
    dom: &'a Dominators,
    loops: &'a Loops,
    /// Only for the nodes that were in loops. The others have no reason to rise.
    earliest: NodeMap<Option<Node>>,
}

impl Placer<'_> {
    fn may_rise(&self, n: Node) -> bool {
        self.earliest[n].is_some()
    }

    /// The block to which `n` should move.
    fn better_block(&self, g: &Graph, n: Node) -> Option<Node> {
        let home = g.block(n);
        if !self.may_rise(n) && (is_needed_at_home(g, n) || !is_movable(g, n) || !self.dom.cfg().is_reachable(home)) {
            return None;
        }
        let mut best = self.latest_block(g, n)?;
        if !belongs_with_its_users(g, n) {
            best = self.least_nested(self.earliest[n].unwrap_or(home), best);
        }
        let is_better = match self.loops.depth(best).cmp(&self.loops.depth(home)) {
            Ordering::Less => true,
            Ordering::Equal => best != home && is_worth_sinking(g, n),
            Ordering::Greater => false,
        };
        is_better.then_some(best)
    }

    /// The lowest block that dominates every use that can run. For a tuple, those of its Projs count.
    fn latest_block(&self, g: &Graph, n: Node) -> Option<Node> {
        if g.mode(n) != Mode::T {
            return self.raise_above_uses(g, None, n);
        }
        let mut latest = None;
        for result in g.users(n) {
            latest = self.raise_above_uses(g, latest, result);
        }
        latest
    }

    /// The lowest block that dominates `latest` and the uses of `value`.
    fn raise_above_uses(&self, g: &Graph, mut latest: Option<Node>, value: Node) -> Option<Node> {
        for (user, index) in g.uses(value) {
            let Some(block) = g.use_block(user, index) else { continue };
            if self.dom.cfg().is_reachable(block) {
                latest = match latest {
                    Some(other) => self.dom.common(other, block),
                    None => Some(block),
                };
            }
        }
        latest
    }

    /// The latest of the blocks from `late` up to `early` that are in the fewest loops.
    fn least_nested(&self, early: Node, late: Node) -> Node {
        let mut best = late;
        let mut block = late;
        for _ in 0..MOST_LOOPS {
            let Some(around) = self.loops.of(block) else { break };
            let Some(before_loop) = self.dom.parent(around.header) else { break };
            if !self.dom.dominates(early, before_loop) {
                break;
            }
            block = before_loop;
            if self.loops.depth(block) < self.loops.depth(best) {
                best = block;
            }
        }
        best
    }
}

/// Is `n` needed in its own block? Only its newest user is asked, which rules out most nodes at little cost.
fn is_needed_at_home(g: &Graph, n: Node) -> bool {
    let Some(user) = g.users(n).next() else { return false };
    g.block(user) == g.block(n) && g.op(user) != Op::Phi && g.op(user) != Op::Proj
}

/// A comparison belongs with its branch, and a constant offset with its access, even in a loop.
fn belongs_with_its_users(g: &Graph, n: Node) -> bool {
    let is_constant_offset = || matches!(Pointer::step(g, n), Some((_, Some(_))));
    is_nearly_free(g, n) && (g.op(n) == Op::Cmp || g.slot(n).is_some() || is_constant_offset())
}

/// Sinking keeps the operands alive in place of the result, which pays only if they are not more.
fn is_worth_sinking(g: &Graph, n: Node) -> bool {
    let lives_only_for_it = |&&input: &&Node| !g.is_leaf(input) && g.only_user(input).is_some();
    g.slot(n).is_none() && g.inputs(n).iter().filter(lives_only_for_it).count() <= 1
}

/// Moves `n`, and takes along the operands that would no longer dominate it. They float, or `block` were too early.
fn move_with_operands(g: &mut Edit<'_>, dom: &Dominators, n: Node, block: Node) {
    let mut pending: SmallVec<[Node; 8]> = smallvec![n];
    while let Some(n) = pending.pop() {
        if g.block(n) == block {
            continue;
        }
        g.move_to(n, block);
        for &input in g.inputs(n) {
            if !dom.dominates(g.block(input), block) {
                pending.push(g.producer(input));
            }
        }
    }
}
