//! Copying some blocks of a function.
//!
//! However the edges are shared out between a region and its copy, each path through the new graph does what a path
//! through the old one did. So values from outside still dominate their uses. Only each value of the region now has two
//! definitions, and gets Phis where they meet. That goes for its states of memory too.

use super::area::Area;
use super::funnel::Funnel;
use super::kept::{self, is_kept};
use super::ssa::{Definitions, Guide, far_uses};
use super::steps::{add_predecessor, goes_by_label};
use super::{chain, memory};
use crate::ir::{Edit, Effect, Graph, LoopHints, Map, Mode, Node, Op, Original, View, ops};

/// A copy of some blocks, from [`copy_region`](super::Toolkit::copy_region).
#[derive(Clone, Debug)]
#[must_use = "no edge leads into the copy or out of it until it is connected"]
pub struct RegionCopy {
    /// The original blocks.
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

/// Copies `blocks`. The new blocks have no predecessors, and their Phis no operands.
pub(super) fn copy(g: &mut Edit<'_>, mut blocks: Vec<Node>) -> RegionCopy {
    if obstacle(g.view(), &blocks).is_some() {
        let subject = blocks.first().copied().unwrap_or(g.end());
        g.fail(subject, "a region is copied only if `obstacle_to_copy` finds nothing against it");
        blocks.clear();
    }
    let mut copies = Map::default();
    for &block in &blocks {
        // The label stays with the original.
        let new_block = g.at(block).new_block(&[]);
        g.note_copy(new_block, Original { function: g.entity(), node: block });
        g.set_loop_hints(new_block, g.loop_hints(block));
        copies.insert(block, new_block);
    }
    let area = blocks.iter().copied().collect();
    take_out_singletons(g, &area);
    let nodes = area.members_in_order(g);
    copies.reserve(nodes.len());
    let mut copy = RegionCopy { blocks, nodes: Vec::new(), copies };
    for &n in &nodes {
        let operands = if g.op(n) == Op::Phi { &[] } else { g.inputs(n) };
        let operands: Vec<Node> = operands.iter().map(|&operand| copy.of(operand)).collect();
        let new = g.in_block(copy.of(g.block(n))).copy(n, &operands);
        copy.copies.insert(n, new);
    }
    RegionCopy { nodes, ..copy }
}

/// Moves the members of an area that must not be copied to the start block.
pub(super) fn take_out_singletons(g: &mut Edit<'_>, area: &Area) {
    if area.blocks().iter().any(|&block| g.members(block).any(|n| must_stay_one(g, n))) {
        for n in area.members_in_order(g) {
            if must_stay_one(g, n) {
                g.move_to(n, g.start_block());
            }
        }
    }
}

/// Must this node not be copied? Some users need the address of a slot or a constant expression itself, and would not
/// take a Phi of two copies. Move it to the start block instead.
pub fn must_stay_one(g: &Graph, n: Node) -> bool {
    let is_constant = matches!(g.parts(n), Some(ops::Opaque { opaque, .. }) if opaque.effect == Effect::Constant);
    is_constant || g.slot(n).is_some()
}

/// Can a Phi stand for this node?
pub(super) fn is_value(g: &Graph, n: Node) -> bool {
    g.mode(n).is_data() || g.mode(n) == Mode::M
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
    let both: Area = copy.blocks.iter().flat_map(|&block| [block, copy.of(block)]).collect();
    let dead = both.unentered(g);
    kept::cut_off(g, &dead);

    // If one block is the only door, all that runs between it and a use inside is on one side, and so is the definition.
    let settled = if doors <= 1 { &both } else { &dead };
    if !repair_values(g, copy, &both, settled) {
        memory::repair(g);
    }
}

/// Gives each use outside of the `settled` blocks the original, the copy or a Phi. It says whether that has left the
/// chain of memory a single line.
fn repair_values(g: &mut Edit<'_>, copy: &RegionCopy, both: &Area, settled: &Area) -> bool {
    let funnel = Funnel::after(both);
    let mut is_plain = true;
    for &n in &copy.nodes {
        let twins = [n, copy.of(n)];
        if twins.iter().any(|&twin| !g.is_live(twin)) || !is_value(g, n) {
            continue;
        }
        let uses: Vec<_> = twins.iter().flat_map(|&twin| far_uses(g, twin, |block| settled.contains(block))).collect();
        if uses.is_empty() {
            continue;
        }
        let mut definitions = Definitions::new(g.mode(n));
        for twin in twins {
            definitions.define(g.block(twin), twin);
        }
        definitions.rewire_equal(g, &uses, Guide { funnel: Some(&funnel), phi_blocks: None });
        if g.mode(n) == Mode::M {
            is_plain &= chain::adopt_phis(g, &definitions);
        }
    }
    is_plain
}

/// Lets the copy leave to where the region does, and End keep of it what it keeps of the region.
fn copy_exits(g: &mut Edit<'_>, copy: &RegionCopy) {
    for &n in copy.blocks.iter().chain(&copy.nodes) {
        if g.mode(n) == Mode::X {
            let exits: Vec<(Node, usize)> = g.uses(n).filter(|&(user, _)| g.op(user) == Op::Block).collect();
            for (target, index) in exits {
                if !copy.covers(target) {
                    add_predecessor(g, target, copy.of(n), index, |_, value| copy.of(value));
                }
            }
        }
        if is_kept(g, n) {
            g.keep_alive(copy.of(n));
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

/// Makes End give up the copy of a loop's header, unless a cycle depends on it.
pub(super) fn release_header(g: &mut Edit<'_>, copy: &RegionCopy, header: Node) {
    if g.fault().is_some() || !copy.covers(header) {
        return;
    }
    let block = copy.of(header);
    if g.inputs(block).iter().any(|&edge| kept::has_unkept_path(g, block, g.block(edge))) {
        return;
    }
    kept::release(g, block);
    g.set_loop_hints(block, LoopHints::default());
    if let Some(phi) = kept::memory_phi(g, block)
        && kept::blocks_served(g, phi).is_empty()
    {
        kept::release(g, phi);
    }
}
