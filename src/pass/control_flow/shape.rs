//! Straightening, empty blocks, and branches that choose nothing but values.

use smallvec::SmallVec;

use super::branches::{branch_of, keep_only};
use super::phis::remove_trivial;
use super::{BRANCH_TO_MUX, JOIN_BLOCKS, SKIP_BLOCK, USELESS_BRANCH};
use crate::ir::{Edit, Graph, Make, Mode, Node, Op, proj};
use crate::transform::{add_predecessor, through_phi};

/// The most Muxes that one branch becomes.
const MOST_MUXES: usize = 2;
/// The most nodes of one way that are computed on the other too.
const MOST_SPECULATED: usize = 2;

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

/// One way out of a branch, up to where it may meet the others.
#[derive(Clone, Copy)]
struct Way {
    edge: Node,
    /// The Jmp of a block on the way that only computes a little.
    arm: Option<Node>,
    target: Node,
    index: usize,
}

fn is_word(mode: Mode) -> bool {
    mode.is_pointer() || mode.is_int() && mode <= Mode::I64
}

fn way(g: &Graph, edge: Node) -> Option<Way> {
    let (block, index) = g.target(edge)?;
    let is_light = |(count, n): (usize, Node)| {
        count <= MOST_SPECULATED && (g.op(n) == Op::Jmp || is_word(g.mode(n)) && g.floats(n) && g.op(n) != Op::Opaque)
    };
    let is_arm = g.inputs(block).len() == 1
        && g.label(block).is_none()
        && !g.is_used(block)
        && g.members(block).enumerate().all(is_light);
    let arm = is_arm.then(|| g.terminator(block)).flatten();
    let (target, index) = arm.map_or(Some((block, index)), |jump| g.target(jump))?;
    Some(Way { edge, arm, target, index })
}

/// Removes a branch all of whose ways meet at once. What little they compute is then computed on all of them.
#[inline]
fn remove_branch(g: &mut Edit<'_>, block: Node) {
    let Some(branch) = branch_of(g, block) else { return };
    let mut all = g.users(branch).map(|edge| way(g, edge));
    let Some(Some(first)) = all.next() else { return };
    let others = all.map(|way| way.filter(|way| way.target == first.target));
    let Some(others) = others.collect::<Option<SmallVec<[Way; 2]>>>() else { return };
    let differs = |&phi: &Node| others.iter().any(|other| g.input(phi, other.index) != g.input(phi, first.index));
    let choices: SmallVec<[Node; 2]> = g.phis(first.target).filter(differs).collect();
    let can_choose =
        g.op(branch) == Op::Cond && choices.len() <= MOST_MUXES && choices.iter().all(|&phi| is_word(g.mode(phi)));
    if !choices.is_empty() && !can_choose {
        return;
    }
    let is_removed = g.rewrite(if choices.is_empty() { USELESS_BRANCH } else { BRANCH_TO_MUX }, branch, |g| {
        for (way, jump) in others.iter().chain([&first]).filter_map(|way| Some((way, way.arm?))) {
            let arm = g.block(jump);
            g.set_input(way.target, way.index, way.edge);
            g.drop_node(jump);
            g.replace(arm, block);
        }
        for &phi in &choices {
            let (this, that) = (g.input(phi, first.index), g.input(phi, others[0].index));
            let (no, yes) = if g.proj_number(first.edge) == Some(proj::TRUE) { (that, this) } else { (this, that) };
            let mux = g.mux(g.input(branch, 0), no, yes);
            g.set_input(phi, first.index, mux);
        }
        keep_only(g, branch, first.edge);
    });
    if is_removed {
        remove_trivial(g, first.target);
        g.drop_unused(|_, _| {});
    }
}
