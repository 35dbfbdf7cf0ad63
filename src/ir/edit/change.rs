//! The primitives that change nodes and slots.

use smallvec::SmallVec;

use super::Edit;
use crate::ir::{Attr, Local, Mode, Node, Op, OpFlags, Slot, Topics};

impl Edit<'_> {
    /// Makes `new` operand `index` of `n`, which withdraws what `n` promises about that operand.
    pub fn set_input(&mut self, n: Node, index: usize, new: Node) {
        let epoch = self.epoch();
        self.set_equal_input(n, index, new);
        if self.epoch() != epoch {
            self.promises_after_new_operand(n, index);
            self.promises_after_use(n, new);
        }
    }

    /// Like [`set_input`](Self::set_input), for a `new` that has the value of the old operand. Promises stay.
    pub fn set_equal_input(&mut self, n: Node, index: usize, new: Node) {
        if !self.check_live(n) || !self.check_live(new) {
            return;
        }
        let Some(&old) = self.inputs(n).get(index) else { return self.fail(n, "the operand exists") };
        if old == new {
            return;
        }
        self.note_change(n);
        self.graph.set_input(n, index, new);
        // End keeps nodes of any mode. What a Proj may be depends on more than the mode of its tuple.
        let may_misfit = self.mode(old) != self.mode(new) && self.op(n) != Op::End;
        if may_misfit || self.op(n) == Op::Proj {
            self.check(n);
        }
        self.input_changed(n, index, Some(old), Some(new));
    }

    /// Gives a Block, Phi, End or Sync one more operand.
    pub fn push_input(&mut self, n: Node, new: Node) {
        if !self.check_live(n) || !self.check_live(new) {
            return;
        }
        match self.op(n) {
            _ if !self.is(n, OpFlags::RESIZABLE) => {
                return self.fail(n, "only a Block, Phi, End or Sync changes its number of operands");
            }
            Op::Phi | Op::Sync if self.mode(new) != self.mode(n) => {
                return self.fail_because(n, "operands have the node's mode", self.clash(n, new));
            }
            Op::Block if self.mode(new) != Mode::X => return self.fail(n, "predecessors are control edges"),
            _ => {}
        }
        self.note_change(n);
        let index = self.inputs(n).len();
        self.graph.append_input(n, new);
        self.promises_after_use(n, new);
        self.input_changed(n, index, None, Some(new));
    }

    /// Removes operand `index` of a Block, Phi, End or Sync. The last operand takes its place.
    pub fn swap_remove_input(&mut self, n: Node, index: usize) {
        if !self.check_live(n) {
            return;
        }
        let count = self.inputs(n).len();
        if index >= count || !self.is(n, OpFlags::RESIZABLE) {
            return self.fail(n, "only a Block, Phi, End or Sync loses an operand, and one that it has");
        }
        self.note_change(n);
        let last = count - 1;
        self.set_equal_input(n, index, self.input(n, last));
        let old = self.graph.pop_input(n);
        self.input_changed(n, last, Some(old), None);
    }

    #[inline(always)]
    fn input_changed(&mut self, n: Node, index: usize, old: Option<Node>, new: Option<Node>) {
        let steers = |input: Node| match self.mode(input) {
            Mode::T => self.mode(n) == Mode::X,
            mode => mode == Mode::X,
        };
        let of_control_flow = old.is_some_and(steers) || new.is_some_and(steers);
        self.graph.cache.note_edit(of_control_flow);
        self.graph.runs.note_change(n);
        if let Some(old) = old {
            self.note_if_unused(old);
        }
        self.tell_about(Topics::EDGES, |hooks, g, cause| hooks.input_changed(g, n, index, old, cause));
    }

    /// Changes the attribute of `n`.
    pub fn set_attr(&mut self, n: Node, attr: Attr) {
        if !self.check_live(n) {
            return;
        }
        let Some(word) = self.pack(self.op(n), self.mode(n), attr) else {
            return self.fail(n, "a node has the attribute that its op takes");
        };
        self.note_change(n);
        let old = self.attr(n);
        self.graph.data_mut(n).attr = word;
        self.graph.runs.note_change(n);
        let only_aligns = matches!((old, attr), (Attr::Access(old), Attr::Access(new)) if old.mode == new.mode);
        if !only_aligns && !matches!(self.op(n), Op::Block | Op::Proj) {
            self.withdraw_promises(n);
        }
        if self.is_leaf(n) {
            self.graph.remember_leaf(n);
        }
        // The number of a control Proj and the table of a Switch decide which edge is taken.
        self.graph.cache.note_edit(self.mode(n) == Mode::X || self.op(n) == Op::Switch);
        self.check(n);
        self.tell(|hooks, g, cause| hooks.attr_changed(g, n, old, cause));
    }

    /// Moves `n`, with its Projs, to `block`. A computation then keeps its promises only
    /// [where it is used](crate::ir::Graph::promises_where_used), since that block may run when the old one does not.
    pub fn move_to(&mut self, n: Node, block: Node) {
        if !self.check_live(n) || !self.check_live(block) {
            return;
        }
        let from = self.block(n);
        let keeps_promises = self.always_follows(from, block) || self.always_follows(block, from);
        self.relocate(n, block, keeps_promises);
    }

    /// Like [`move_to`](Self::move_to), for a block that never runs without the old one: one that it dominates, or
    /// from which control is sure to reach it. Promises stay.
    pub fn move_keeping_promises(&mut self, n: Node, block: Node) {
        self.relocate(n, block, true);
    }

    fn relocate(&mut self, n: Node, block: Node, keeps_promises: bool) {
        if !self.check_live(n) || !self.check_live(block) || self.block(n) == block {
            return;
        }
        if self.op(block) != Op::Block || self.is_anchor(n) || self.op(n) == Op::Block {
            return self.fail(n, "a node moves to a Block; Blocks, Start and End do not move");
        }
        self.note_change(n);
        let from = self.block(n);
        self.graph.move_to(n, block);
        if self.mode(n) == Mode::X {
            self.graph.runs.note_change(n);
        }
        self.graph.cache.note_edit(self.mode(n) == Mode::X);
        self.tell_about(Topics::EDGES, |hooks, g, cause| hooks.node_moved(g, n, from, cause));
        if !keeps_promises {
            self.promises_after_move(n);
        }
        if self.mode(n) == Mode::T {
            self.move_projs(n, block, keeps_promises);
        }
    }

    fn move_projs(&mut self, tuple: Node, block: Node, keeps_promises: bool) {
        let projs: SmallVec<[Node; 4]> = self.users(tuple).filter(|&user| self.op(user) == Op::Proj).collect();
        // The newest user comes first, so this keeps their order.
        for &proj in projs.iter().rev() {
            self.relocate(proj, block, keeps_promises);
        }
    }

    /// Gives the users of `old` the node `new` instead, and deletes `old`. The members of a Block move to the new
    /// one, and so do the Projs of a tuple.
    ///
    /// Unless a Phi lies between them, `new` must not be computed from `old`: it would then need its own value. To
    /// put a node between `old` and its users, see [`redirect`](crate::transform::redirect).
    pub fn replace(&mut self, old: Node, new: Node) {
        if !self.check_live(old) || !self.check_live(new) || old == new {
            return;
        }
        if self.mode(old) != self.mode(new) {
            return self.fail_because(old, "a replacement has the mode of what it replaces", self.clash(old, new));
        }
        if self.is_anchor(old) {
            return self.fail(old, "the start and end blocks, Start and End stay");
        }
        if self.mode(old) == Mode::T && self.producer(new) == old {
            return self.fail(old, "a tuple is not replaced by a part of itself");
        }
        self.note_change(old);
        self.promises_before_replacement(old, new);
        match self.mode(old) {
            Mode::BB => self.move_members(old, new),
            Mode::T if self.block(old) != self.block(new) => self.move_projs(old, self.block(new), true),
            _ => {}
        }
        self.tell_about(Topics::NODES, |hooks, g, cause| hooks.node_replaced(g, old, new, cause));
        self.note_replacement(old, new);
        if self.graph.move_uses(old, new, &mut self.rewriting.rewired) {
            self.graph.cache.note_edit(true);
        }
        self.delete(old, Some(new));
        self.note_if_unused(new);
    }

    fn move_members(&mut self, from: Node, to: Node) {
        loop {
            let Some(member) = self.members(from).next() else { return };
            self.move_to(member, to);
        }
    }

    #[inline(always)]
    pub(super) fn delete(&mut self, n: Node, replacement: Option<Node>) {
        self.graph.cache.note_edit(self.mode(n).shapes_control_flow());
        self.graph.delete(n, replacement, &mut self.litter.orphans);
    }

    /// Adds a slot to the frame.
    pub fn add_slot(&mut self, local: Local) -> Slot {
        self.note_change(self.start());
        let slot = Slot(self.frame.len() as u32);
        self.graph.frame.push(local);
        self.slot_changed(slot);
        slot
    }

    /// Changes the frame entity in a slot.
    pub fn set_slot(&mut self, slot: Slot, local: Local) {
        if slot.index() >= self.frame.len() {
            return self.fail(self.start(), "a handle names a slot of this frame");
        }
        self.note_change(self.start());
        self.graph.frame[slot.index()] = local;
        self.slot_changed(slot);
    }

    fn slot_changed(&mut self, slot: Slot) {
        self.graph.cache.note_edit(false);
        self.tell(|hooks, g, cause| hooks.slot_changed(g, slot, cause));
    }

    /// Fails if `n` breaks a rule on operands, modes and attributes.
    fn check(&mut self, n: Node) {
        if let Err(rule) = self.check_node(n) {
            self.fail(n, rule);
        }
    }

    #[cold]
    fn clash(&self, wanted: Node, given: Node) -> String {
        format!("{given} has mode {}, not {}", self.mode(given), self.mode(wanted))
    }
}
