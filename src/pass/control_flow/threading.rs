//! Jump threading through blocks that do nothing but branch on their Phis, as `&&` and scoped locals leave them.
//!
//! Afterwards such a block no longer dominates its successors, so its Phis may only be used where a Phi in one
//! successor can take their place. Blocks are taken in reverse postorder, so the successors that are asked about have
//! not been threaded through yet, and still dominate what they did.

use super::branches::{branch_of, evaluate, way_taken};
use super::rewrites::THREAD_JUMP;
use super::straighten::has_room_for;
use crate::analysis::Dominators;
use crate::ir::ops::Branch;
use crate::ir::{Edit, Graph, Map, Mode, Node, Op};
use crate::transform::{add_predecessor, through_phi};

/// The most nodes between the Phis and the branch.
const MOST_STEPS: usize = 3;

/// In a chain of such blocks, the same edges and uses are passed on from each to the next. So one run looks at only so
/// many of them for each node of the function, and so many more.
const WORK_PER_NODE: usize = 1;
const SPARE_WORK: usize = 4096;

/// A use of a Phi after its block.
#[derive(Clone, Copy)]
struct LaterUse {
    phi: Node,
    user: Node,
    index: usize,
}

/// For a successor, the uses that it dominates, Phi by Phi.
type LaterUses = Map<Node, Vec<LaterUse>>;

pub fn run(g: &mut Edit<'_>, dom: &Dominators) {
    let budget = WORK_PER_NODE * g.node_count() + SPARE_WORK;
    let mut work = 0;
    for &block in dom.cfg().blocks() {
        if !is_candidate(g, block) || dom.cfg().is_loop_entry(block) {
            continue;
        }
        for phi in g.phis(block) {
            work += g.inputs(phi).len() + g.users(phi).count();
        }
        if work > budget {
            g.decline(block, "too-much-threading");
            return;
        }
        thread(g, dom, block);
    }
}

/// Does the block only branch, in a way that some edge into it decides?
pub fn is_candidate(g: &Graph, block: Node) -> bool {
    // An edge around the header of a loop would be a second entry.
    if g.inputs(block).len() < 2 || g.is_loop_header(block) || g.phis(block).all(|phi| g.mode(phi) == Mode::M) {
        return false;
    }
    let Some(branch) = branch_of(g, block) else { return false };
    only_computes_selector(g, branch) && (0..g.inputs(block).len()).any(|index| way_after(g, branch, index).is_some())
}

/// Does the block of `branch` hold, beside Phis, only a few pure nodes that nothing after it needs?
fn only_computes_selector(g: &Graph, branch: Node) -> bool {
    let block = g.block(branch);
    let mut steps = 0;
    for n in g.members(block) {
        if g.op(n) == Op::Phi || g.producer(n) == branch {
            continue;
        }
        steps += 1;
        let is_local = |user: Node| g.block(user) == block && g.op(user) != Op::Phi;
        if steps > MOST_STEPS || !g.floats(n) || !g.users(n).all(is_local) {
            return false;
        }
    }
    true
}

/// The number of the Proj that `branch` takes when its block is entered by predecessor `index`, if that is known and
/// the edge can be led elsewhere.
fn way_after(g: &Graph, branch: Node, index: usize) -> Option<u32> {
    let block = g.block(branch);
    if !g.is_plain_edge(g.input(block, index)) {
        return None;
    }
    let Branch { selector } = g.unpack(branch);
    let on_edge = |phi: Node| if g.block(phi) == block { g.value(g.input(phi, index)) } else { None };
    Some(way_taken(g, branch, evaluate(g, selector, &on_edge)?))
}

/// Leads each edge into `block` that decides its branch straight to where that goes.
fn thread(g: &mut Edit<'_>, dom: &Dominators, block: Node) {
    let Some(branch) = branch_of(g, block) else { return };
    let Some(mut later_uses) = later_uses(g, dom, block) else {
        g.decline(branch, "phi-used-after-join");
        return;
    };
    let ways: Map<u32, Node> = g.users(branch).filter_map(|edge| Some((g.proj_number(edge)?, edge))).collect();
    // Backwards, because the last edge takes the place of one that is removed.
    for index in (0..g.inputs(block).len()).rev() {
        let Some(&way) = way_after(g, branch, index).and_then(|number| ways.get(&number)) else { continue };
        let Some((target, like)) = g.target(way) else { continue };
        if !has_room_for(g, target, 1) {
            continue;
        }
        g.rewrite(THREAD_JUMP, branch, |g| {
            if let Some(uses) = later_uses.remove(&target) {
                move_uses_to_phis_of(g, target, &uses);
            }
            add_predecessor(g, target, g.input(block, index), like, |g, value| through_phi(g, value, block, index));
            g.remove_predecessor(block, index);
        });
    }
}

/// The uses of the Phis of `block` that lie after it. `None` if one does not lie under a successor that only this
/// block enters: it would need Phis at further joins.
fn later_uses(g: &Graph, dom: &Dominators, block: Node) -> Option<LaterUses> {
    let mut found = LaterUses::default();
    for phi in g.phis(block) {
        for (user, index) in g.uses(phi) {
            if g.op(user) == Op::End {
                return None;
            }
            let at = g.use_block(user, index)?;
            if at == block {
                continue;
            }
            let successor = dom.child_towards(block, at)?;
            if !matches!(*g.inputs(successor), [edge] if g.block(edge) == block) {
                return None;
            }
            found.entry(successor).or_default().push(LaterUse { phi, user, index });
        }
    }
    Some(found)
}

/// Gives `successor`, which has one edge so far, a Phi for each one that is used under it, and moves the uses there.
fn move_uses_to_phis_of(g: &mut Edit<'_>, successor: Node, uses: &[LaterUse]) {
    for of_one_phi in uses.chunk_by(|a, b| a.phi == b.phi) {
        let old = of_one_phi[0].phi;
        let new = g.new_phi(successor, g.mode(old), &[old]);
        for &LaterUse { user, index, .. } in of_one_phi {
            g.set_input(user, index, new);
        }
    }
}
