//! Splitting and redirecting control edges.

use super::chain::Followers;
use super::kept::{is_kept, memory_phi};
use super::point::Point;
use super::steps::{add_predecessor, goes_by_label, landing_pad, merged, successors, take_label};
use super::{blocks, memory, region};
use crate::analysis::Analyses;
use crate::ir::{Attr, Edit, Graph, Make, Mode, Node, Op, Set, proj};

/// The two edges of a Cond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ways {
    /// The edge that is taken if the condition does not hold.
    pub if_false: Node,
    /// The edge that is taken if it holds.
    pub if_true: Node,
}

/// A block that runs just when `edge` is taken, and that ends in a Jmp.
pub(super) fn split(g: &mut Edit<'_>, edge: Node) -> Option<Node> {
    if matches!(g.op(edge), Op::IJmp | Op::Bad) {
        return None;
    }
    let (target, index) = g.target(edge)?;
    if target == g.end_block() || landing_pad(g, target).is_some() || goes_by_label(g, edge, target) {
        return gather(g, target, &[edge]);
    }
    let block = g.at(edge).new_block(&[edge]);
    let jump = g.new_jump(block);
    g.set_input(target, index, jump);
    Some(block)
}

/// A block that runs just when one of `edges` enters `target`, and that ends in a Jmp.
pub(super) fn gather(g: &mut Edit<'_>, target: Node, edges: &[Node]) -> Option<Node> {
    let block = gather_from_one_side(g, target, edges)?;
    // With edges from both sides of a loop, the new block is its header.
    if edges.len() > 1 && block != target && g.is_loop_header(target) && g.cfg().is_loop_entry(block) {
        memory::repair(g);
    }
    Some(block)
}

/// The block whose Jmp stands for all `entries` into a loop. It is made if there is none.
pub(super) fn common_jump(g: &mut Edit<'_>, header: Node, entries: &[Node]) -> Option<Node> {
    match *entries {
        [only] if g.op(only) == Op::Jmp => Some(g.block(only)),
        // No Jmp can enter the block of a LandingPad.
        _ if landing_pad(g, header).is_some() => None,
        _ => gather_from_one_side(g, header, entries),
    }
}

/// Like [`gather`], for edges that all enter a loop or all lie in it.
fn gather_from_one_side(g: &mut Edit<'_>, target: Node, edges: &[Node]) -> Option<Node> {
    let edges: Set<Node> = edges.iter().copied().collect();
    let all = 0..g.inputs(target).len();
    let (chosen, others): (Vec<usize>, Vec<usize>) = all.partition(|&index| edges.contains(&g.input(target, index)));
    if chosen.is_empty() || target == g.end_block() {
        return None;
    }
    if let Some(pad) = landing_pad(g, target) {
        return Some(gather_unwinding(g, pad, &edges));
    }
    let is_by_label = |&index: &usize| goes_by_label(g, g.input(target, index), target);
    let needs_label = chosen.iter().any(is_by_label);
    if needs_label && others.iter().any(is_by_label) {
        return None;
    }

    let chosen_operands = |g: &Graph, join: Node| chosen.iter().map(|&index| g.input(join, index)).collect::<Vec<_>>();
    let label = if needs_label { take_label(g, target) } else { Attr::None };
    let predecessors = chosen_operands(g, target);
    let block = g.at(target).create(Op::Block, Mode::BB, &predecessors, label);
    let phis: Vec<Node> = g.phis(target).collect();
    for phi in phis {
        let value = merged(g, block, &chosen_operands(g, phi));
        g.push_input(phi, value);
    }
    let jump = g.new_jump(block);
    g.push_input(target, jump);
    for &index in chosen.iter().rev() {
        g.remove_predecessor(target, index);
    }
    Some(block)
}

/// Unwinding must arrive at a LandingPad. So the pad gets a block to itself, and the edges get a copy of that.
fn gather_unwinding(g: &mut Edit<'_>, pad: Node, edges: &Set<Node>) -> Node {
    let block = g.block(pad);
    let is_bare = g.members(block).all(|n| g.producer(n) == pad || matches!(g.op(n), Op::Phi | Op::Jmp));
    if !is_bare {
        blocks::split_at(g, Point::Entry(block));
    }
    if g.inputs(block).iter().all(|edge| edges.contains(edge)) {
        return block;
    }
    let copy = region::copy(g, vec![block]);
    region::connect(g, &copy, &|link| edges.contains(&link.edge));
    copy.of(block)
}

/// Puts a Cond on an edge. Both of its ways lead to where the edge did.
pub(super) fn branch_on(g: &mut Edit<'_>, edge: Node, condition: Node) -> Option<Ways> {
    let block = split(g, edge)?;
    branch_instead(g, g.terminator(block)?, condition)
}

/// Replaces a Jmp by a Cond, both of whose ways lead to where it did. `None` if it leads nowhere.
pub fn branch_instead(g: &mut Edit<'_>, jump: Node, condition: Node) -> Option<Ways> {
    let (target, index) = g.target(jump)?;
    let branch = g.at(jump).create(Op::Cond, Mode::T, &[condition], Attr::None);
    let if_false = g.new_proj(branch, proj::FALSE, Mode::X);
    let if_true = g.new_proj(branch, proj::TRUE, Mode::X);
    g.replace(jump, if_false);
    add_predecessor(g, target, if_true, index, |_, value| value);
    Some(Ways { if_false, if_true })
}

/// Leads `edge` to `target`. `operand` gives what each Phi there, other than that of memory, is on the edge.
pub(super) fn redirect<'g>(
    g: &mut Edit<'g>,
    edge: Node,
    target: Node,
    operand: &mut dyn FnMut(&mut Edit<'g>, Node) -> Node,
) {
    let Some((old_target, index)) = g.target(edge) else {
        return g.fail(edge, "a redirected edge is a control edge that enters a block");
    };
    if g.op(edge) == Op::IJmp || goes_by_label(g, edge, old_target) {
        return g.fail(edge, "an edge that goes by a label is not redirected");
    }
    let shortcut = Shortcut::of(g, old_target, index, target);
    let phis: Vec<Node> = g.phis(target).collect();
    let mut values = Vec::with_capacity(phis.len());
    for &phi in &phis {
        // A memory Phi stands for its own operand until memory is repaired.
        let value = if g.mode(phi) == Mode::M { phi } else { operand(g.at(edge), phi) };
        values.push(value);
    }
    g.remove_predecessor(old_target, index);
    g.push_input(target, edge);
    for (phi, value) in phis.into_iter().zip(values) {
        g.push_input(phi, value);
    }
    match shortcut {
        Some(shortcut) => shortcut.repair_memory(g),
        None => memory::repair(g),
    }
}

/// A new edge that skips one block without effects, as in jump threading. It closes no cycle, and only the memory Phi of
/// that block can cease to dominate a use.
struct Shortcut {
    skipped: Node,
    target: Node,
    /// The place among the predecessors of `target` of an edge from `skipped`.
    like: usize,
    /// The operand that the memory Phi of `skipped` had for the edge.
    memory: Option<Node>,
}

impl Shortcut {
    /// The shortcut that predecessor `index` of `skipped` would be if it entered `target`.
    fn of(g: &Graph, skipped: Node, index: usize, target: Node) -> Option<Shortcut> {
        let phi = memory_phi(g, skipped);
        let has_effects = g.members(skipped).any(|n| g.mode(n) == Mode::M && Some(n) != phi);
        let is_in_doubt = g.is_loop_header(skipped) || phi.is_some_and(|phi| is_kept(g, phi));
        if has_effects || is_in_doubt || skipped == target || g.inputs(skipped).len() < 2 {
            return None;
        }
        let way = successors(g, skipped).into_iter().find(|way| way.block == target)?;
        Some(Shortcut { skipped, target, like: way.index as usize, memory: phi.map(|phi| g.input(phi, index)) })
    }

    /// The new edge is the last into the target by now.
    fn repair_memory(self, g: &mut Edit<'_>) {
        let last = g.inputs(self.target).len() - 1;
        let old_phi = memory_phi(g, self.skipped);
        let on_edge = |value: Node| self.memory.filter(|_| Some(value) == old_phi).unwrap_or(value);
        let mut phis: Vec<Node> = g.phis(self.target).filter(|&phi| g.mode(phi) == Mode::M).collect();
        if let Some(old_phi) = old_phi
            && phis.is_empty()
        {
            phis.push(g.new_phi(self.target, Mode::M, &vec![old_phi; last + 1]));
        }
        for &phi in &phis {
            g.set_input(phi, last, on_edge(g.input(phi, self.like)));
        }
        match (old_phi, &phis[..]) {
            (None, _) => {}
            (Some(old_phi), &[phi]) => Followers::of(g, old_phi).follow(g, phi, self.target, true),
            _ => memory::repair(g),
        }
    }
}
