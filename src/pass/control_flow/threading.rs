//! Jump threading through blocks that do nothing but branch on their Phis, as `&&` and scoped locals leave them.
//!
//! Afterwards such a block no longer dominates its successors, so its Phis may only be used where a Phi in one
//! successor can take their place. Blocks are taken in reverse postorder, so the successors that are asked about have
//! not been threaded through yet, and still dominate what they did.

use smallvec::SmallVec;

use super::THREAD_JUMP;
use super::branches::{branch_of, evaluate, way};
use super::shape::is_movable;
use crate::analysis::Dominators;
use crate::ir::{Edit, Graph, Mode, Node, Op};
use crate::transform::{add_predecessor, redirect, through_phi};

/// The most nodes between the Phis and the branch.
const MOST_STEPS: usize = 3;

/// The edge out of `block` that its predecessor `index` decides on.
fn decided(g: &Graph, branch: Node, index: usize) -> Option<Node> {
    let known = |phi: Node| (g.block(phi) == g.block(branch)).then(|| g.value(g.input(phi, index)))?;
    let selector =
        evaluate(g, g.input(branch, 0), 0, &known).filter(|_| is_movable(g, g.input(g.block(branch), index)))?;
    way(g, branch, selector)
}

/// Does the block only branch, in a way that some edge into it decides?
#[inline]
pub(super) fn is_candidate(g: &Graph, block: Node) -> bool {
    // A block that End keeps alive is the header of a loop, which would get a second entry.
    if g.inputs(block).len() < 2 || g.is_used(block) || !g.phis(block).any(|phi| g.mode(phi) != Mode::M) {
        return false;
    }
    let Some(branch) = branch_of(g, block) else { return false };
    let mut steps = g.members(block).filter(|&n| g.op(n) != Op::Phi && g.producer(n) != branch).enumerate();
    let is_local = |n: Node| g.floats(n) && g.users(n).all(|user| g.block(user) == block && g.op(user) != Op::Phi);
    steps.all(|(count, n)| count < MOST_STEPS && is_local(n))
        && (0..g.inputs(block).len()).any(|index| decided(g, branch, index).is_some())
}

pub(super) fn run(g: &mut Edit<'_>, dom: &Dominators) {
    for &block in dom.cfg().blocks() {
        if is_candidate(g, block) && !dom.cfg().is_loop_entry(block) {
            thread(g, dom, block);
        }
    }
}

fn thread(g: &mut Edit<'_>, dom: &Dominators, block: Node) {
    let Some(branch) = branch_of(g, block) else { return };
    let phis: SmallVec<[Node; 8]> = g.phis(block).collect();
    // The successor through which alone a block is reached from here.
    let is_own = |g: &Graph, successor: Node| matches!(*g.inputs(successor), [edge] if g.block(edge) == block);
    let region = |g: &Graph, user: Node, index: usize| {
        let at = g.use_block(user, index).filter(|_| g.op(user) != Op::End)?;
        if at == block { Some(block) } else { dom.child_towards(block, at).filter(|&child| is_own(g, child)) }
    };
    if !phis.iter().all(|&phi| g.uses(phi).all(|(user, index)| region(g, user, index).is_some())) {
        return g.decline(branch, "phi-used-after-join");
    }
    for index in (0..g.inputs(block).len()).rev() {
        let Some((target, like)) = decided(g, branch, index).and_then(|edge| g.target(edge)) else { continue };
        g.rewrite(THREAD_JUMP, branch, |g| {
            for &phi in phis.iter().filter(|_| is_own(g, target)).collect::<SmallVec<[_; 8]>>() {
                let is_beyond =
                    |g: &Edit<'_>, user, index| g.use_block(user, index).is_some_and(|at| dom.dominates(target, at));
                if g.uses(phi).any(|(user, index)| is_beyond(g, user, index)) {
                    let successor = g.new_phi(target, g.mode(phi), &[phi]);
                    redirect(g, phi, successor, is_beyond);
                }
            }
            add_predecessor(g, target, g.input(block, index), like, |g, value| through_phi(g, value, block, index));
            g.remove_predecessor(block, index);
        });
    }
}
