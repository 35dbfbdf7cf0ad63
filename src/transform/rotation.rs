//! Rotation: the test at the top of a loop moves to its bottom, and a copy of it guards the loop.
//!
//! The header is copied for the entries, and the original then runs only after a round. The block after it is the new
//! header. There each value of the old one gets a Phi, since it now comes from the guard or from the round before.

use super::area::Area;
use super::body::LoopBody;
use super::closing::close;
use super::kept::{keep, release};
use super::region::{is_value, take_out_singletons};
use super::rounds::{Copier, Known, attach, detach};
use super::ssa::{Use, far_uses};
use super::steps::successors;
use super::{edges, memory};
use crate::ir::{Edit, Graph, LoopHints, Mode, Node, Op};
use crate::rules::remove_trivial_phis_of;

/// The edge by which the header goes on into the loop, if it ends in a Cond whose other edge leaves.
pub(super) fn way_in(g: &Graph, body: &LoopBody) -> Option<Node> {
    let header = body.header();
    let mut ways = successors(g, header);
    ways.retain(|way| body.contains(g, way.block));
    match ways[..] {
        [way] if way.block != header && g.op(g.producer(way.edge)) == Op::Cond => Some(way.edge),
        _ => None,
    }
}

/// Rotates a loop, and gives its new header.
pub(super) fn rotate(g: &mut Edit<'_>, body: &LoopBody, first_round: &Known) -> Option<Node> {
    let old_header = body.header();
    let new_header = block_of_its_own(g, way_in(g, body)?)?;
    let mut area = body.area.clone();
    area.add(new_header);
    body.secure_outer_cycles(g);
    let just_header = Area::from_iter([old_header]);
    take_out_singletons(g, &just_header);
    hoist_invariants(g, &area, &just_header.members_in_order(g));
    let closed = close(g, &area, &[old_header]);
    let members = just_header.members_in_order(g);
    move_uses_to_phis(g, &members, new_header);
    release(g, old_header);
    keep(g, new_header);
    g.set_loop_hints(new_header, g.loop_hints(old_header));
    g.set_loop_hints(old_header, LoopHints::default());

    let arrivals = detach(g, &entries(g, old_header, &area));
    let mut copier = Copier::new(&area, first_round);
    copier.copy_block(g, old_header, &members, &arrivals);
    attach(g, new_header, copier.take_arrivals(new_header));

    let is_plain = keep_memory_at(g, new_header, &members);
    edges::common_jump(g, new_header, &entries(g, new_header, &area));
    closed.reopen(g);
    remove_trivial_phis_of(g, old_header);
    remove_trivial_phis_of(g, new_header);
    join_to_latch(g, old_header);
    if !is_plain {
        memory::repair(g);
    }
    Some(new_header)
}

/// The block that `edge` enters, or a new one on the edge if that has other edges or Phis.
fn block_of_its_own(g: &mut Edit<'_>, edge: Node) -> Option<Node> {
    let (block, _) = g.target(edge)?;
    let is_its_own = g.inputs(block).len() == 1 && g.phis(block).next().is_none() && !g.is_loop_header(block);
    if is_its_own { Some(block) } else { edges::split(g, edge) }
}

fn entries(g: &Graph, header: Node, area: &Area) -> Vec<Node> {
    g.inputs(header).iter().copied().filter(|&edge| area.is_from_outside(g, edge)).collect()
}

/// Moves those of the header's `members` that no round changes in front of the loop. A Phi of two copies would hide that.
fn hoist_invariants(g: &mut Edit<'_>, area: &Area, members: &[Node]) {
    let mut preheader = None;
    for &n in members {
        if !g.floats(n) || g.inputs(n).iter().any(|&operand| area.contains(g.block(operand))) {
            continue;
        }
        let header = g.block(n);
        preheader = preheader.or_else(|| edges::common_jump(g, header, &entries(g, header, area)));
        if let Some(preheader) = preheader {
            g.move_keeping_promises(n, preheader);
        }
    }
}

/// Gives the new header a Phi for each of the old one's `members` that the rest of the loop uses.
fn move_uses_to_phis(g: &mut Edit<'_>, members: &[Node], new_header: Node) {
    for &value in members {
        let uses = if is_value(g, value) { far_uses(g, value, |_| false) } else { Vec::new() };
        if uses.is_empty() {
            continue;
        }
        let mode = g.mode(value);
        let phi = g.at(value).new_phi(new_header, mode, &[value]);
        for Use { user, index } in uses {
            g.set_equal_input(user, index, phi);
        }
    }
}

/// Makes End keep the memory of the new header instead of the old one's, and says whether there is at most one.
fn keep_memory_at(g: &mut Edit<'_>, new_header: Node, old_members: &[Node]) -> bool {
    let phis: Vec<Node> = g.phis(new_header).filter(|&phi| g.mode(phi) == Mode::M).collect();
    for &phi in &phis {
        keep(g, phi);
    }
    for &n in old_members {
        if g.mode(n) == Mode::M && !phis.is_empty() {
            release(g, n);
        }
    }
    phis.len() <= 1
}

/// Appends the old header to the block before it, if only a Jmp enters it.
fn join_to_latch(g: &mut Edit<'_>, block: Node) {
    if let [jump] = *g.inputs(block)
        && g.op(jump) == Op::Jmp
        && g.phis(block).next().is_none()
    {
        g.replace(block, g.block(jump));
        g.drop_node(jump);
    }
}
