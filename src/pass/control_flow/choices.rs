//! Branches whose ways meet again at once, and so choose nothing, or nothing but values.

use smallvec::SmallVec;

use super::rewrites::{BRANCH_TO_MUX, USELESS_BRANCH};
use crate::ir::ops::Branch;
use crate::ir::{Edit, Graph, Make, Mode, Node, Op, proj};
use crate::rules::remove_trivial_phis_of;
use crate::transform::keep_only;

/// The most Muxes that one branch becomes.
const MOST_MUXES: usize = 2;
/// The most nodes of one way that are computed on the other too.
const MOST_SPECULATED: usize = 2;
/// The Phis of a block with more edges are not looked at again for each branch that it loses.
const MOST_EDGES_RECHECKED: usize = 64;

/// One way out of a branch, up to where it may meet the others.
#[derive(Clone, Copy)]
struct Way {
    edge: Node,
    /// The Jmp of a block on the way that only computes a little.
    arm: Option<Node>,
    target: Node,
    /// Its place among the predecessors of `target`.
    index: usize,
}

impl Way {
    fn along(g: &Graph, edge: Node) -> Option<Way> {
        let (block, index) = g.target(edge)?;
        let Some(jump) = jump_of_light_arm(g, block) else {
            return Some(Way { edge, arm: None, target: block, index });
        };
        let (target, index) = g.target(jump)?;
        Some(Way { edge, arm: Some(jump), target, index })
    }

    /// The operand that a Phi of the target has for this way.
    fn value_of(&self, g: &Graph, phi: Node) -> Node {
        g.input(phi, self.index)
    }
}

/// Do machines choose between values of this mode, and compute them, in about one instruction?
fn is_word(mode: Mode) -> bool {
    mode.is_pointer() || mode.is_int() && mode <= Mode::I64
}

/// The Jmp of a block that may as well run always: it has one entry, and a few cheap nodes that cannot trap.
fn jump_of_light_arm(g: &Graph, block: Node) -> Option<Node> {
    if g.inputs(block).len() != 1 || g.label(block).is_some() || g.is_loop_header(block) {
        return None;
    }
    for (count, n) in g.members(block).enumerate() {
        let is_cheap = is_word(g.mode(n)) && g.floats(n) && g.op(n) != Op::Opaque;
        if count > MOST_SPECULATED || !(is_cheap || g.op(n) == Op::Jmp) {
            return None;
        }
    }
    g.terminator(block)
}

/// The ways of a branch, if they all meet in one block.
fn meeting_ways(g: &Graph, branch: Node) -> Option<SmallVec<[Way; 2]>> {
    let mut ways = SmallVec::<[Way; 2]>::new();
    for edge in g.users(branch) {
        let way = Way::along(g, edge)?;
        if ways.first().is_some_and(|first| first.target != way.target) {
            return None;
        }
        ways.push(way);
    }
    Some(ways)
}

/// Removes a branch if all its ways meet at once. What little they compute then runs on all.
pub fn remove_branch(g: &mut Edit<'_>, branch: Node) {
    let block = g.block(branch);
    let Some(ways) = meeting_ways(g, branch) else { return };
    let Some((kept, others)) = ways.split_first() else { return };

    let differs = |&phi: &Node| others.iter().any(|other| other.value_of(g, phi) != kept.value_of(g, phi));
    let choices: SmallVec<[Node; MOST_MUXES]> = g.phis(kept.target).filter(differs).collect();
    let rewrite = if choices.is_empty() {
        USELESS_BRANCH
    } else if g.op(branch) == Op::Cond && choices.len() <= MOST_MUXES && choices.iter().all(|&phi| is_word(g.mode(phi)))
    {
        BRANCH_TO_MUX
    } else {
        return;
    };

    let is_removed = g.rewrite(rewrite, branch, |g| {
        for way in others.iter().chain([kept]) {
            hoist_arm(g, way, block);
        }
        for &phi in &choices {
            choose_by_mux(g, branch, phi, kept, &others[0]);
        }
        keep_only(g, branch, kept.edge);
    });
    if is_removed {
        // This may empty the target, so that an enclosing branch goes too.
        if g.inputs(kept.target).len() <= MOST_EDGES_RECHECKED {
            remove_trivial_phis_of(g, kept.target);
        }
        g.drop_unused(|_, _| {});
    }
}

/// Moves what the way computes into `block`, and leads its edge straight to the target.
fn hoist_arm(g: &mut Edit<'_>, way: &Way, block: Node) {
    let Some(jump) = way.arm else { return };
    let arm = g.block(jump);
    g.set_input(way.target, way.index, way.edge);
    g.drop_node(jump);
    g.replace(arm, block);
}

/// Gives `phi`, on the way that is kept, the value that it has on whichever way the Cond takes.
fn choose_by_mux(g: &mut Edit<'_>, cond: Node, phi: Node, kept: &Way, other: &Way) {
    let Branch { selector } = g.unpack(cond);
    let on_kept = kept.value_of(g, phi);
    let on_other = other.value_of(g, phi);
    let mux = if g.proj_number(kept.edge) == Some(proj::TRUE) {
        g.mux(selector, on_other, on_kept)
    } else {
        g.mux(selector, on_kept, on_other)
    };
    g.set_input(phi, kept.index, mux);
}
