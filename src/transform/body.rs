//! A loop's blocks, noted once so that the loop can be changed without another analysis.

use super::area::Area;
use super::kept::{self, keep};
use super::region;
use super::steps::landing_pad;
use crate::analysis::{Loop, Loops, Region, Successor};
use crate::ir::{Edit, Graph, Mode, Node, Op, View};

/// The blocks of a loop. Its questions look only at those, and stay right while you change other loops.
///
/// So a pass asks for the [`Loops`] once, and then changes them all. Change an outer loop before those inside it, since
/// their new blocks are not noted here.
#[derive(Clone, Debug)]
pub struct LoopBody {
    around: Loop,
    is_in_reducible_flow: bool,
    pub(super) area: Area,
}

impl LoopBody {
    /// The blocks that one of `loops` has.
    pub fn of(loops: &Loops, around: Loop) -> LoopBody {
        let area = loops.blocks(around).iter().copied().collect();
        LoopBody { around, is_in_reducible_flow: loops.is_reducible(), area }
    }

    /// The block that dominates all of the loop.
    pub fn header(&self) -> Node {
        self.around.header
    }

    /// The blocks, the header first. Those of an innermost loop are in reverse postorder.
    pub fn blocks(&self) -> &[Node] {
        self.area.blocks()
    }

    /// Does this node or block lie in the loop?
    pub fn contains(&self, g: &Graph, n: Node) -> bool {
        self.area.contains(g.block(n))
    }

    /// The members of all its blocks.
    pub fn members<'a>(&'a self, g: &'a Graph) -> impl Iterator<Item = Node> + 'a {
        self.blocks().iter().flat_map(|&block| g.members(block))
    }

    /// The members, each but a Phi after its operands.
    pub fn members_in_order(&self, g: &Graph) -> Vec<Node> {
        self.area.members_in_order(g)
    }

    /// The edges into the header from outside.
    pub fn entries(&self, g: &Graph) -> Vec<Successor> {
        self.edges_into_header(g, |edge| self.area.is_from_outside(g, edge))
    }

    /// The edges into the header from inside.
    pub fn back_edges(&self, g: &Graph) -> Vec<Successor> {
        self.edges_into_header(g, |edge| self.contains(g, edge))
    }

    fn edges_into_header(&self, g: &Graph, is_wanted: impl Fn(Node) -> bool) -> Vec<Successor> {
        let block = self.header();
        let numbered = g.inputs(block).iter().zip(0..);
        numbered.filter(|&(&edge, _)| is_wanted(edge)).map(|(&edge, index)| Successor { block, index, edge }).collect()
    }

    /// The edges out of the loop.
    pub fn exits(&self, g: &Graph) -> Vec<Successor> {
        self.area.exits(g)
    }

    /// Forgets the blocks that have left the loop since some of its edges were removed. It says whether a loop is left.
    pub fn shrink(&mut self, g: &Graph) -> bool {
        let mut kept = Area::from_iter([self.header()]);
        let mut pending: Vec<Node> = self.back_edges(g).iter().map(|back| g.block(back.edge)).collect();
        let is_loop = !pending.is_empty();
        while let Some(block) = pending.pop() {
            if self.area.contains(block) && !kept.contains(block) {
                kept.add(block);
                pending.extend(g.inputs(block).iter().map(|&edge| g.block(edge)));
            }
        }
        self.area = self.blocks().iter().copied().filter(|&block| kept.contains(block)).collect();
        is_loop
    }

    /// Why the loop cannot be [rotated](super::LoopTools::rotate_loop) or [skipped](super::LoopTools::skip_loop), as a
    /// reason for [`decline`](Edit::decline).
    pub fn obstacle(&self, g: &Graph) -> Option<&'static str> {
        let header = self.header();
        if !g.is_loop_header(header) {
            return Some("header-not-kept");
        }
        for &block in self.blocks() {
            if g.label(block).is_some() || g.terminator(block).is_some_and(|last| g.op(last) == Op::IJmp) {
                return Some("computed-goto");
            }
            let is_dead = |&edge: &Node| g.op(edge) == Op::Bad || block != header && !self.contains(g, edge);
            if g.inputs(block).iter().any(is_dead) {
                return Some("entered-by-dead-code");
            }
        }
        if g.phis(header).filter(|&phi| g.mode(phi) == Mode::M).count() > 1 {
            return Some("parallel-memory");
        }
        landing_pad(g, header).map(|_| "entered-by-unwinding")
    }

    /// Why its rounds cannot be [peeled](super::LoopTools::peel_rounds).
    pub fn obstacle_to_peeling(&self, g: View<'_>) -> Option<&'static str> {
        if self.blocks().iter().skip(1).any(|&block| g.is_loop_header(block)) {
            return Some("has-inner-loop");
        }
        self.obstacle(&g).or_else(|| region::obstacle(g, self.blocks()))
    }

    /// A cycle around the loop may rely on End keeping this header. Such a cycle gets a kept block of its own, so that
    /// paths may then avoid the header.
    pub(super) fn secure_outer_cycles(&self, g: &mut Edit<'_>) {
        let is_secure = self.around.parent.is_none_or(|parent| g.is_live(parent) && g.is_loop_header(parent));
        if is_secure && self.is_in_reducible_flow {
            return;
        }
        for entry in self.entries(g) {
            let source = g.block(entry.edge);
            if kept::has_unkept_path(g, self.header(), source) {
                keep(g, source);
                if let Some(phi) = kept::memory_phi(g, self.header()) {
                    keep(g, g.input(phi, entry.index as usize));
                }
            }
        }
    }
}

impl Region for LoopBody {
    fn blocks_in(&self, _: &Graph) -> Vec<Node> {
        self.blocks().to_vec()
    }

    fn entries_in(&self, g: &Graph) -> Vec<Successor> {
        self.entries(g)
    }
}
