//! Straightening, empty blocks, and branches that choose nothing but values.

use smallvec::SmallVec;

use super::branches::{branch_of, keep_only};
use super::phis::remove_trivial;
use super::{BRANCH_TO_MUX, JOIN_BLOCKS, SKIP_BLOCK, USELESS_BRANCH};
use crate::ir::{Edit, Graph, Make, Mode, Node, Op, proj};
use crate::pass::surgery::{add_predecessor, through_phi};

/// The most Muxes that one branch becomes.
const MOST_MUXES: usize = 2;

/// `blocks` is in reverse postorder. Joining goes forwards and skipping backwards, so that no node or edge moves twice.
pub(super) fn tidy(g: &mut Edit<'_>, blocks: &[Node]) {
    blocks.iter().for_each(|&block| join(g, block));
    let epoch = g.epoch();
    for &block in blocks.iter().rev() {
        if g.is_live(block) {
            remove_branch(g, block);
            skip(g, block);
        }
    }
    if g.epoch() != epoch {
        blocks.iter().for_each(|&block| join(g, block));
    }
}

#[inline]
fn join(g: &mut Edit<'_>, block: Node) {
    let &[jump] = g.inputs(block) else { return };
    if g.op(jump) == Op::Jmp && g.block(jump) != block && g.label(block).is_none() {
        remove_trivial(g, block);
        if g.phis(block).next().is_none() {
            g.rewrite(JOIN_BLOCKS, block, |g| {
                g.replace(block, g.block(jump));
                g.drop_node(jump);
            });
        }
    }
}

/// Can this edge lead somewhere else? Unwinding and indirect edges cannot, and neither can that of a result.
pub(super) fn is_movable(g: &Graph, edge: Node) -> bool {
    matches!(g.op(g.producer(edge)), Op::Jmp | Op::Cond | Op::Switch)
}

#[inline]
fn skip(g: &mut Edit<'_>, block: Node) {
    let Some(jump) = g.members(block).find(|&n| g.op(n) != Op::Phi).filter(|&n| g.op(n) == Op::Jmp) else { return };
    let Some((target, index)) = g.target(jump) else { return };
    let edges = g.inputs(block);
    // A loop keeps its header, and one edge for all the ways into it.
    let shapes_a_loop = g.is_used(block) || g.is_used(target) && edges.len() > 1;
    let only_passes_on = |n: Node| {
        n == jump
            || g.op(n) == Op::Phi
                && g.uses(n).all(|(user, at)| g.op(user) == Op::Phi && g.block(user) == target && at == index)
    };
    if edges.is_empty() || target == block || shapes_a_loop || g.label(block).is_some() {
        return;
    }
    if !edges.iter().all(|&edge| is_movable(g, edge)) || !g.members(block).all(only_passes_on) {
        return;
    }
    g.rewrite(SKIP_BLOCK, block, |g| {
        for from in 1..g.inputs(block).len() {
            add_predecessor(g, target, g.input(block, from), index, |g, value| through_phi(g, value, block, from));
        }
        g.set_input(target, index, g.input(block, 0));
        g.drop_node(jump);
        while let Some(phi) = { g.phis(block).next() } {
            g.replace(phi, g.input(phi, 0));
        }
        g.drop_node(block);
    });
}

/// Removes a branch all of whose edges enter one block.
#[inline]
fn remove_branch(g: &mut Edit<'_>, block: Node) {
    let Some(branch) = branch_of(g, block) else { return };
    let mut ways = g.users(branch).map(|edge| g.target(edge));
    let Some(Some((target, first))) = ways.next() else { return };
    let others = ways.map(|way| way.filter(|way| way.0 == target).map(|way| way.1));
    let Some(others) = others.collect::<Option<SmallVec<[usize; 2]>>>() else { return };
    let differs = |&phi: &Node| others.iter().any(|&other| g.input(phi, other) != g.input(phi, first));
    let choices: SmallVec<[Node; 2]> = g.phis(target).filter(differs).collect();
    let is_cheap = |&phi: &Node| g.mode(phi).is_pointer() || g.mode(phi).is_int() && g.mode(phi) <= Mode::I64;
    if !choices.is_empty() && (g.op(branch) != Op::Cond || choices.len() > MOST_MUXES || !choices.iter().all(is_cheap))
    {
        return;
    }
    let is_removed = g.rewrite(if choices.is_empty() { USELESS_BRANCH } else { BRANCH_TO_MUX }, branch, |g| {
        let taken = g.input(target, first);
        for &phi in &choices {
            let (this, that) = (g.input(phi, first), g.input(phi, others[0]));
            let (no, yes) = if g.proj_number(taken) == Some(proj::TRUE) { (that, this) } else { (this, that) };
            let mux = g.mux(g.input(branch, 0), no, yes);
            g.set_input(phi, first, mux);
        }
        keep_only(g, branch, taken);
    });
    if is_removed {
        remove_trivial(g, target);
        g.drop_unused(|_, _| {});
    }
}
