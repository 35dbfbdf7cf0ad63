//! Dropping dead nodes, and closing the gaps that they leave.

use smallvec::SmallVec;

use super::Edit;
use crate::ir::{Cause, Graph, Kind, Mode, Node, NodeSet, Op, Topics};

/// The signs of dead nodes that the edits since the last sweep have left.
#[derive(Clone)]
pub(super) struct Litter {
    /// Nodes that have lost their last user.
    pub orphans: Vec<Node>,
    /// The nodes from this index on are new, and may never have had a user.
    first_fresh: usize,
    /// A block was left without a way on, so it and those before it may be dead.
    has_lost_control: bool,
    /// The epoch of the last clean-up.
    cleaned_at: u64,
}

impl Litter {
    pub fn none(g: &Graph) -> Litter {
        Litter {
            orphans: Vec::with_capacity(128),
            first_fresh: g.id_bound(),
            has_lost_control: false,
            cleaned_at: g.epoch(),
        }
    }
}

impl Edit<'_> {
    #[inline(always)]
    pub(super) fn note_if_unused(&mut self, n: Node) {
        if !self.is_used(n) {
            self.litter.orphans.push(n);
        }
    }

    #[inline(always)]
    fn tell_dropped(&mut self, n: Node) {
        let kind = if self.is_in_rewrite() { self.cause.kind } else { Kind::Dead };
        self.tell_about(Topics::NODES, |hooks, g, cause| hooks.node_dropped(g, n, Cause { kind, ..cause }));
    }

    /// Drops `n`, which must have no users.
    pub fn drop_node(&mut self, n: Node) {
        if !self.check_live(n) {
            return;
        }
        if self.is_used(n) || self.is_anchor(n) || self.members(n).next().is_some() {
            return self.fail(n, "a node is dropped only when nothing uses it or lies in it");
        }
        self.tell_dropped(n);
        self.delete(n, None);
    }

    /// Drops the nodes that have no users any more, and in turn their operands. It takes time only for those, but
    /// leaves dead cycles and blocks to [`drop_unreachable`](Self::drop_unreachable).
    ///
    /// `weakened` hears of each operand of a dropped node, just before that node goes.
    pub fn drop_unused(&mut self, mut weakened: impl FnMut(&Graph, Node)) {
        let fresh = self.litter.first_fresh..self.id_bound();
        self.litter.first_fresh = fresh.end;
        self.litter.orphans.extend(self.graph.blocks_and_unused_among(fresh));
        while let Some(n) = self.litter.orphans.pop() {
            match self.op(n) {
                Op::Deleted | Op::Start | Op::End => {}
                Op::Block if self.litter.has_lost_control => {}
                Op::Block => {
                    self.litter.has_lost_control = self.terminator(n).is_none() && n != self.start_block();
                }
                _ if self.is_used(n) => {}
                _ => {
                    self.litter.has_lost_control |= self.mode(n) == Mode::X;
                    for &input in self.inputs(n) {
                        weakened(self, input);
                    }
                    self.tell_dropped(n);
                    self.delete(n, None);
                }
            }
        }
    }

    /// Drops what a pass has left behind. Once the unused nodes are gone, only dead blocks and dead cycles can remain. The
    /// whole graph is searched only on a sign of dead blocks. A large dead cycle stays until the next such search.
    pub(super) fn clean_up(&mut self) {
        if self.cache.is_swept() || self.epoch() == self.litter.cleaned_at {
            return;
        }
        self.drop_unused(|_, _| {});
        if !self.litter.has_lost_control {
            self.drop_dead_cycles();
        }
        if self.litter.has_lost_control {
            self.drop_unreachable();
        }
        self.litter.cleaned_at = self.epoch();
    }

    /// Drops the values of loops that only serve each other, such as a counter that nothing reads.
    fn drop_dead_cycles(&mut self) {
        let mut phis = SmallVec::<[Node; 32]>::new();
        for header in self.loop_headers() {
            phis.extend(self.phis(header).filter(|&phi| self.mode(phi) != Mode::M));
        }
        let mut kept = NodeSet::default();
        for phi in phis {
            if self.is_live(phi)
                && let Some(cycle) = self.dead_cycle_at(phi, &mut kept)
            {
                self.drop_together(&cycle);
                self.drop_unused(|_, _| {});
            }
        }
    }

    /// Drops nodes that only use each other. All are reported first, so that an observer finds each with its operands.
    fn drop_together(&mut self, dead: &[Node]) {
        for &n in dead {
            self.tell_dropped(n);
        }
        for &n in dead {
            self.delete(n, None);
        }
    }

    /// Drops every node that End does not reach.
    pub fn drop_unreachable(&mut self) {
        if !self.cache.is_swept() {
            let dead = self.unreachable_nodes();
            self.drop_together(&dead);
            self.graph.cache.note_sweep();
        }
        self.litter.orphans.clear();
        self.litter.has_lost_control = false;
        self.litter.first_fresh = self.id_bound();
    }

    /// Drops what is unreachable and renumbers the rest, in the same order. Every older handle becomes stale.
    pub fn compact(&mut self) {
        self.drop_unreachable();
        self.close_gaps();
    }

    /// Like [`compact`](Self::compact), without the search of the whole graph. A large dead cycle may then stay.
    pub fn close_gaps(&mut self) {
        self.clean_up();
        let was_swept = self.cache.is_swept();
        self.tell_merged_early();
        let new_handles = self.graph.compact();
        if was_swept {
            self.graph.cache.note_sweep();
        }
        self.litter.orphans.clear();
        self.litter.first_fresh = self.id_bound();
        self.litter.cleaned_at = self.epoch();
        self.cursor.block = self.start_block();
        self.cursor.before = None;
        self.tell(|hooks, g, cause| hooks.graph_compacted(g, &new_handles, cause));
    }

    /// Reports what a running rewrite has replaced so far, while the handles still hold.
    fn tell_merged_early(&mut self) {
        if self.is_in_rewrite() {
            self.tell_merged();
        }
        self.rewriting.forget_nodes();
    }
}
