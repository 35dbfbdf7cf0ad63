//! Copying some blocks of a function.
//!
//! However the edges are shared out between a region and its copy, each path through the new graph does what a path
//! through the old one did. So values from outside still dominate their uses. Only each value of the region now has two
//! definitions, and gets Phis where they meet.

use super::steps::{add_predecessor, cut_unreachable, goes_by_label};
use super::{memory, ssa};
use crate::analysis::Analyses;
use crate::ir::{Edit, Effect, Graph, Map, Mode, Node, NodeSet, Op, Original, Set, View, ops};

/// A copy of some blocks, from [`copy_region`](super::Toolkit::copy_region).
#[derive(Clone, Debug)]
#[must_use = "no edge leads into the copy or out of it until it is connected"]
pub struct RegionCopy {
    /// The original blocks, in reverse postorder.
    blocks: Vec<Node>,
    /// Their members.
    nodes: Vec<Node>,
    copies: Map<Node, Node>,
}

impl RegionCopy {
    /// The copy of a block or node of the region. Any other node stands for itself.
    pub fn of(&self, n: Node) -> Node {
        self.copies.get(&n).copied().unwrap_or(n)
    }

    /// Was this block or node copied?
    pub fn covers(&self, n: Node) -> bool {
        self.copies.contains_key(&n)
    }

    /// The new blocks.
    pub fn blocks(&self) -> Vec<Node> {
        self.blocks.iter().map(|&block| self.of(block)).collect()
    }
}

/// An edge into a block of a copied region, which may lead to the original block or to its copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The edge, or the one of which it is the copy.
    pub edge: Node,
    /// The original block that `edge` enters.
    pub target: Node,
    /// `edge` comes from a block of the region.
    pub is_inner: bool,
    /// The question is about the copy of `edge`.
    pub is_copy: bool,
}

/// Why these blocks cannot be copied.
pub(super) fn obstacle(g: View<'_>, blocks: &[Node]) -> Option<&'static str> {
    if blocks.iter().any(|&block| !g.is_live(block) || g.op(block) != Op::Block) {
        Some("not-a-block")
    } else if blocks.iter().any(|&block| block == g.start_block() || block == g.end_block()) {
        Some("start-or-end-block")
    } else if blocks.iter().any(|&block| g.members(block).any(|n| !g.may_duplicate(n))) {
        Some("no-duplicate")
    } else {
        None
    }
}

/// Copies those of `blocks` that can run. The new blocks have no predecessors, and their Phis no operands.
pub(super) fn copy(g: &mut Edit<'_>, mut blocks: Vec<Node>) -> RegionCopy {
    if obstacle(g.view(), &blocks).is_some() {
        let subject = blocks.first().copied().unwrap_or(g.end());
        g.fail(subject, "a region is copied only if `obstacle_to_copy` finds nothing against it");
        blocks.clear();
    }
    let cfg = g.cfg();
    blocks.retain(|&block| cfg.is_reachable(block));
    // In this order each node but a Phi comes after its operands.
    blocks.sort_by_key(|&block| cfg.number(block));

    let mut copy = RegionCopy { blocks: blocks.clone(), nodes: Vec::new(), copies: Map::default() };
    let mut placed = NodeSet::new(g);
    let mut members = Vec::new();
    for block in blocks {
        // The label stays with the original.
        let new_block = g.at(block).new_block(&[]);
        g.note_copy(new_block, Original { function: g.entity(), node: block });
        copy.copies.insert(block, new_block);
        g.order_block(block, &mut placed, &mut members);
        for n in members.drain(..) {
            if must_stay_one(g, n) {
                g.move_to(n, g.start_block());
                continue;
            }
            let operands = if g.op(n) == Op::Phi { &[] } else { g.inputs(n) };
            let operands: Vec<Node> = operands.iter().map(|&operand| copy.of(operand)).collect();
            let new = g.in_block(new_block).copy(n, &operands);
            copy.copies.insert(n, new);
            copy.nodes.push(n);
        }
    }
    copy
}

/// Some users need the address of a slot or a constant expression itself, and would not take a Phi of two copies.
fn must_stay_one(g: &Graph, n: Node) -> bool {
    let is_constant = matches!(g.parts(n), Some(ops::Opaque { opaque, .. }) if opaque.effect == Effect::Constant);
    is_constant || g.slot(n).is_some()
}

/// Gives the copy its edges, and repairs the graph. `enters_copy` decides on each edge into a block of the region.
pub(super) fn connect(g: &mut Edit<'_>, copy: &RegionCopy, enters_copy: &dyn Fn(Link) -> bool) {
    if g.fault().is_some() {
        return;
    }
    copy_exits(g, copy);
    let mut doors = 0;
    for &block in &copy.blocks {
        if share_out_edges(g, copy, block, enters_copy) {
            doors += 1;
        }
    }
    let cfg = g.cfg();
    cut_unreachable(g, &cfg);

    // If one block is the only door, all that runs between it and a use inside is on one side, and so is the definition.
    let mut settled = Set::default();
    if doors <= 1 {
        settled.extend(copy.blocks.iter().flat_map(|&block| [block, copy.of(block)]));
    }
    for &n in &copy.nodes {
        if g.mode(n).is_data() {
            ssa::repair(g, &[n, copy.of(n)], |block| settled.contains(&block) || !cfg.is_reachable(block));
        }
    }
    memory::repair(g);
}

/// Lets the copy leave to where the region does, and End keep of it what it keeps of the region.
fn copy_exits(g: &mut Edit<'_>, copy: &RegionCopy) {
    for &n in copy.blocks.iter().chain(&copy.nodes) {
        let uses: Vec<(Node, usize)> = g.uses(n).collect();
        for (user, index) in uses {
            if g.op(user) == Op::Block && !copy.covers(user) {
                add_predecessor(g, user, copy.of(n), index, |_, value| copy.of(value));
            } else if user == g.end() && g.mode(n) != Mode::M {
                g.keep_alive(copy.of(n));
            }
        }
    }
}

/// Leads each edge into `block`, and each copy of one, to that block or to its copy. It says whether the block is a
/// door: one that is entered from outside, or from the other side.
fn share_out_edges(g: &mut Edit<'_>, copy: &RegionCopy, block: Node, enters_copy: &dyn Fn(Link) -> bool) -> bool {
    let phis: Vec<Node> = g.phis(block).collect();
    let mut is_door = false;
    // Going backwards, the edges that are added or that fill a gap have all been seen.
    for index in (0..g.inputs(block).len()).rev() {
        let edge = g.input(block, index);
        let is_inner = copy.covers(edge);
        let is_free = g.op(edge) != Op::Bad && !goes_by_label(g, edge, block);
        let link = Link { edge, target: block, is_inner, is_copy: false };
        is_door |= !is_inner;
        if is_inner {
            let stays_inside = is_free && enters_copy(Link { is_copy: true, ..link });
            is_door |= !stays_inside;
            for &join in phis.iter().chain([&block]) {
                let target = if stays_inside { copy.of(join) } else { join };
                g.push_input(target, copy.of(g.input(join, index)));
            }
        }
        if is_free && enters_copy(link) {
            is_door = true;
            for &join in phis.iter().chain([&block]) {
                g.push_input(copy.of(join), g.input(join, index));
            }
            g.remove_predecessor(block, index);
        }
    }
    is_door
}
