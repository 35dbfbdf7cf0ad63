//! The one door through which graphs change.

use std::ops::Deref;

use smallvec::SmallVec;

use crate::ir::ops::Checked;
use crate::ir::{
    Attr, Cause, Fact, Gate, Graph, Hooks, Local, Mode, Node, Op, OpFlags, Original, Phase, Position, Program,
    RewriteId, Slot, View,
};
use crate::{Result, Violation};

/// Changes a [`Graph`], to which it dereferences. Each change keeps the use-lists current, expires the analyses that
/// it touches, and is reported to the observer. [`Make`](crate::ir::Make) adds a constructor for each op.
///
/// A change that breaks a rule of the IR, such as one with a deleted node or with operands of different modes, is
/// remembered, and fails the pass or the call of [`Program::edit`] with an error that names the node and the rule.
pub struct Edit<'a> {
    pub(in crate::ir) graph: &'a mut Graph,
    pub(in crate::ir) program: &'a Program,
    pub(in crate::ir) hooks: &'a mut dyn Hooks,
    pub(in crate::ir) gate: Option<&'a dyn Gate>,
    pub(in crate::ir) cause: Cause,
    pub(in crate::ir) next_rewrite: RewriteId,
    /// What the running rewrite has replaced, and by what.
    pub(in crate::ir) merged: (Vec<Node>, Vec<Node>),
    /// The users that got another operand through those replacements.
    pub(in crate::ir) rewired: Vec<Node>,
    /// Nodes that lost their last user since `drop_unused` ran.
    pub(in crate::ir) orphans: Vec<Node>,
    /// The nodes from this index on were made since `drop_unused` ran.
    pub(in crate::ir) first_fresh: usize,
    /// A block was left without a way on, so it and those before it may be dead.
    pub(in crate::ir) has_lost_control: bool,
    pub(in crate::ir) cursor: Node,
    /// New nodes go before this one while it lies in the current block, which keeps the members nearly in order.
    pub(in crate::ir) subject: Option<Node>,
    is_in_phase: bool,
    /// An outermost phase has ended, and no other has begun.
    has_ended_phase: bool,
    position: u32,
    fault: Option<Violation>,
}

impl Deref for Edit<'_> {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        self.graph
    }
}

impl<'a> Edit<'a> {
    pub(in crate::ir) fn new(graph: &'a mut Graph, program: &'a Program, hooks: &'a mut dyn Hooks) -> Edit<'a> {
        Edit {
            next_rewrite: RewriteId { step: 0, function: graph.entity(), index: 0 },
            first_fresh: graph.id_bound(),
            cursor: graph.start_block(),
            graph,
            program,
            hooks,
            gate: None,
            cause: Cause::default(),
            merged: Default::default(),
            rewired: Vec::new(),
            subject: None,
            orphans: Vec::new(),
            has_lost_control: false,
            is_in_phase: false,
            has_ended_phase: false,
            position: 0,
            fault: None,
        }
    }

    /// The graph and its program, for reading.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self.program, self.graph)
    }

    /// The program. The graphs that the running pass is working on are absent from it.
    #[inline]
    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// See [`View::calls_to`].
    pub fn calls_to(&self, name: &str) -> Vec<Node> {
        self.view().calls_to(name)
    }

    /// See [`View::is_call_to`].
    pub fn is_call_to(&self, n: Node, name: &str) -> bool {
        self.view().is_call_to(n, name)
    }

    #[inline]
    pub(in crate::ir) fn tell(&mut self, event: impl FnOnce(&mut dyn Hooks, View<'_>, Cause)) {
        event(self.hooks, View::new(self.program, self.graph), self.cause);
    }

    /// Remembers that `n` breaks `rule`, unless an earlier fault is known.
    #[cold]
    pub fn fail(&mut self, n: Node, rule: &'static str) {
        if self.fault.is_none() {
            self.fault = Some(Violation { pass: self.cause.pass, ..self.view().violation(n, rule) });
        }
    }

    /// The first rule that a change has broken.
    #[inline]
    pub fn fault(&self) -> Option<&Violation> {
        self.fault.as_ref()
    }

    #[inline]
    pub(in crate::ir) fn check_live(&mut self, n: Node) -> bool {
        let is_live = self.is_live(n);
        if !is_live {
            self.fail(n, "a handle names a live node of this graph, and none from before a compaction");
        }
        is_live
    }

    #[inline]
    fn check(&mut self, n: Node) {
        if let Err(rule) = self.check_node(n) {
            self.fail(n, rule);
        }
    }

    /// Runs `work` as the pass `name`, at place `step` of its pipeline, and then drops what became unreachable.
    pub fn run_pass<T>(
        &mut self,
        name: &'static str,
        step: u32,
        gate: Option<&'a dyn Gate>,
        work: impl FnOnce(&mut Edit<'a>) -> Result<T>,
    ) -> Result<T> {
        let outer = (self.cause, self.gate, self.next_rewrite);
        self.cause = Cause { pass: name, ..Cause::default() };
        self.gate = gate;
        self.next_rewrite = RewriteId { step, index: 0, ..self.next_rewrite };
        let result = self.in_phase(name, true, |g| work(g).and_then(|result| g.finish().map(|()| result)));
        (self.cause, self.gate, self.next_rewrite) = outer;
        result
    }

    /// Runs `work` as the pass `name` inside the running one, whose numbering of rewrites goes on.
    pub fn run_inner_pass(&mut self, name: &'static str, work: impl FnOnce(&mut Edit<'a>)) {
        let outer = std::mem::replace(&mut self.cause.pass, name);
        self.in_phase(name, true, |g| {
            work(g);
            if g.fault.is_none() {
                g.clean_up();
            }
        });
        self.cause.pass = outer;
    }

    pub(in crate::ir) fn finish(&mut self) -> Result<()> {
        match &self.fault {
            Some(fault) => return Err(fault.clone().into()),
            None => self.clean_up(),
        }
        Ok(())
    }

    /// Runs `work` as a phase, which gets a timer of its own inside that of the running pass.
    pub fn phase<T>(&mut self, name: &'static str, work: impl FnOnce(&mut Edit<'a>) -> T) -> T {
        self.in_phase(name, false, work)
    }

    #[inline]
    fn in_phase<T>(&mut self, name: &'static str, is_pass: bool, work: impl FnOnce(&mut Edit<'a>) -> T) -> T {
        let (is_outermost, follows) =
            (!std::mem::replace(&mut self.is_in_phase, true), std::mem::take(&mut self.has_ended_phase));
        self.tell(|hooks, g, _| hooks.phase_begun(Phase { name, is_pass, follows, graph: Some(g) }));
        let result = work(self);
        self.tell(|hooks, g, _| hooks.phase_ended(Phase { name, is_pass, follows, graph: Some(g) }));
        (self.is_in_phase, self.has_ended_phase) = (!is_outermost, is_outermost);
        result
    }

    /// Reports that the pass leaves `n` alone, and why.
    pub fn decline(&mut self, n: Node, reason: &'static str) {
        self.tell(|hooks, g, cause| hooks.declined(g, n, reason, cause));
    }

    /// Adds to a counter of the pass's own, which the report shows under the pass.
    pub fn count(&mut self, name: &'static str, amount: i64) {
        self.tell(|hooks, g, cause| hooks.counted(Some(g), name, amount, cause));
    }

    /// States a fact of the pass's own about `n`, with named numbers such as `[("trips", 8)]`.
    pub fn remark(&mut self, n: Node, name: &'static str, values: &[(&'static str, i64)]) {
        if self.check_live(n) {
            self.tell(|hooks, g, cause| hooks.remarked(g, n, name, values, cause));
        }
    }

    /// Reports something that only the pass knows.
    pub fn announce(&mut self, fact: Fact) {
        self.tell(|hooks, g, cause| match fact {
            Fact::CallConsidered(call) => hooks.call_considered(g, call, cause),
            Fact::CallInlined(site) => hooks.call_inlined(g, &site, cause),
            Fact::CallRefused(site, reason) => hooks.call_refused(g, &site, reason, cause),
            Fact::TailRecursionRemoved(call) => hooks.tail_recursion_removed(g, call, cause),
            Fact::StrengthReduced(n) => hooks.strength_reduced(g, n, cause),
            Fact::ConstantOperationReplaced(n) => hooks.constant_operation_replaced(g, n, cause),
            Fact::FunctionAttempted(skipped) => hooks.function_attempted(g, skipped),
            Fact::FunctionFinished => hooks.function_finished(g),
        });
    }

    /// From now on, new nodes go to the block of `n` and get its source position.
    #[inline]
    pub fn at(&mut self, n: Node) -> &mut Self {
        if self.check_live(n) {
            (self.cursor, self.position) = (self.block(n), self.data(n).position);
            self.subject = Some(n).filter(|&n| self.op(n) != Op::Phi);
        }
        self
    }

    /// From now on, new nodes go to `block`. Their source position stays.
    #[inline]
    pub fn in_block(&mut self, block: Node) -> &mut Self {
        self.cursor = block;
        self
    }

    /// The block to which new nodes go.
    pub fn current_block(&self) -> Node {
        self.cursor
    }

    /// From now on, new nodes get this source position.
    #[inline]
    pub fn set_position(&mut self, position: Option<Position>) {
        self.position = position.map_or(0, |position| self.cx.positions.intern(position) + 1);
    }

    /// Makes room for about so many more nodes, and no more. Call it once before a large addition.
    pub fn reserve(&mut self, nodes: usize) {
        self.graph.reserve(nodes);
    }

    /// Creates a node in the current block, just as given. A Proj goes to the block of its tuple, and a leaf such as
    /// a Const to the start block.
    #[inline(always)]
    pub fn create(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node {
        match attr.pack(self.cx.op_info(op).attr, mode, &self.cx) {
            Some(word) => self.create_packed(op, mode, inputs, word),
            None => self.misfit("a node has the attribute that its op takes"),
        }
    }

    /// Creates a node like `n` of the graph `source`, which belongs to the same program, with other operands.
    #[inline]
    pub fn create_like(&mut self, source: &Graph, n: Node, inputs: &[Node]) -> Node {
        let data = source.data(n);
        self.position = data.position;
        self.create_packed(data.op, data.mode, inputs, data.attr)
    }

    /// Creates a copy of `n` of the graph `source`, which belongs to the same program, with other operands. It gets
    /// the source position of `n`, and observers hear where it comes from.
    #[inline]
    pub fn copy_of(&mut self, source: &Graph, n: Node, inputs: &[Node]) -> Node {
        let data = source.data(n);
        self.position = data.position;
        let copy = self.create_packed(data.op, data.mode, inputs, data.attr);
        self.note_copy(copy, Original { function: source.entity(), node: n });
        copy
    }

    /// Like [`copy_of`](Self::copy_of), for a node of this graph.
    pub fn copy(&mut self, n: Node, inputs: &[Node]) -> Node {
        if !self.check_live(n) {
            return self.misfit("operands are live");
        }
        let data = *self.data(n);
        self.position = data.position;
        let copy = self.create_packed(data.op, data.mode, inputs, data.attr);
        self.note_copy(copy, Original { function: self.entity(), node: n });
        copy
    }

    /// Reports that `copy`, which the pass has made in a way of its own, stands for `original`.
    pub fn note_copy(&mut self, copy: Node, original: Original) {
        self.tell(|hooks, g, cause| hooks.node_copied(g, copy, original, cause));
    }

    /// The leaf of this op, mode and attribute; it is created only if the graph has none.
    #[inline]
    pub fn leaf(&mut self, op: Op, mode: Mode, attr: Attr) -> Node {
        let word = attr.pack(self.cx.op_info(op).attr, mode, &self.cx);
        word.and_then(|word| self.leaves.find_leaf(self, op, mode, word))
            .unwrap_or_else(|| self.create(op, mode, &[], attr))
    }

    /// Fails, and stands in for a node that cannot be made.
    #[cold]
    fn misfit(&mut self, rule: &'static str) -> Node {
        let bad = self.create_packed(Op::Bad, Mode::T, &[], 0);
        self.fail(bad, rule);
        bad
    }

    #[inline(always)]
    fn create_packed(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64) -> Node {
        match (op, inputs) {
            (Op::Proj, &[tuple]) => self.create_proj(mode, tuple, attr),
            _ => self.create_other(op, mode, inputs, attr),
        }
    }

    /// Two nodes in five are Projs, so they get a copy of `add_node` in which the op is a constant.
    #[inline(never)]
    fn create_proj(&mut self, mode: Mode, tuple: Node, number: u64) -> Node {
        self.add_node(Op::Proj, mode, &[tuple], number, Graph::check_proj)
    }

    #[inline(never)]
    fn create_other(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64) -> Node {
        self.add_node(op, mode, inputs, attr, Graph::check_node)
    }

    #[inline(always)]
    fn add_node(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64, check: fn(&Graph, Node) -> Checked) -> Node {
        if let Some(&stale) = inputs.iter().find(|&&input| !self.is_live(input)) {
            self.check_live(stale);
            return self.misfit("operands are live");
        }
        let is_leaf = self.cx.op_info(op).flags.contains(OpFlags::LEAF);
        let block = match (op, inputs) {
            (Op::Proj, &[tuple]) => self.block(tuple),
            (Op::Deleted, _) => return self.misfit("an op is registered before it is used"),
            (Op::Start | Op::End, _) => return self.misfit("a graph has one Start and one End"),
            _ if is_leaf || op == Op::Block => self.start_block(),
            _ if self.is_live(self.cursor) && self.op(self.cursor) == Op::Block => self.cursor,
            _ => return self.misfit("a node lies in a live Block"),
        };
        let position = if is_leaf { 0 } else { self.position };
        let before = self.subject.filter(|&subject| self.is_live(subject) && self.block(subject) == block);
        let n = self.graph.push_node(op, mode, (block, before.unwrap_or(block)), inputs, attr, position);
        self.graph.cache.note_edit(matches!(mode, Mode::X | Mode::BB));
        if is_leaf {
            self.graph.remember_leaf(n);
        }
        if let Err(rule) = check(self, n) {
            // Observers may rely on the rules, so they never see this node.
            self.fail(n, rule);
            self.graph.delete(n, Node::NONE, |_, _| {});
            return self.misfit(rule);
        }
        self.tell(|hooks, g, cause| hooks.node_created(g, n, cause));
        n
    }

    #[inline]
    fn released(&mut self, n: Node) {
        if !self.is_used(n) {
            self.orphans.push(n);
        }
    }

    #[inline]
    fn input_changed(&mut self, n: Node, index: usize, old: Option<Node>, new: Option<Node>) {
        let steers = |input: Node| match self.mode(input) {
            Mode::T => self.mode(n) == Mode::X,
            mode => mode == Mode::X,
        };
        let of_control_flow = old.is_some_and(steers) || new.is_some_and(steers);
        self.graph.cache.note_edit(of_control_flow);
        old.into_iter().for_each(|old| self.released(old));
        self.tell(|hooks, g, cause| hooks.input_changed(g, n, index, old, cause));
    }

    /// Makes `new` operand `index` of `n`.
    pub fn set_input(&mut self, n: Node, index: usize, new: Node) {
        if !self.check_live(n) || !self.check_live(new) {
            return;
        }
        let Some(at) = self.data(n).inputs().nth(index) else { return self.fail(n, "the operand exists") };
        let old = self.graph.inputs[at];
        if old != new {
            self.graph.unlink(at);
            self.graph.link(at, new);
            if self.mode(old) != self.mode(new) && self.op(n) != Op::End || self.op(n) == Op::Proj {
                self.check(n);
            }
            self.input_changed(n, index, Some(old), Some(new));
        }
    }

    /// Gives a Block, Phi, End or Sync one more operand.
    #[inline]
    pub fn push_input(&mut self, n: Node, new: Node) {
        if !self.check_live(n) || !self.check_live(new) {
            return;
        }
        match self.op(n) {
            Op::Phi | Op::Sync if self.mode(new) != self.mode(n) => {
                return self.fail(n, "operands have the node's mode");
            }
            Op::Block if self.mode(new) != Mode::X => return self.fail(n, "predecessors are control edges"),
            Op::Block | Op::Phi | Op::End | Op::Sync => self.graph.append_input(n, new),
            _ => return self.fail(n, "only a Block, Phi, End or Sync changes its number of operands"),
        }
        self.input_changed(n, self.inputs(n).len() - 1, None, Some(new));
    }

    /// Removes operand `index` of a Block, Phi, End or Sync. The last operand takes its place.
    pub fn swap_remove_input(&mut self, n: Node, index: usize) {
        if !self.check_live(n) {
            return;
        }
        match self.inputs(n) {
            inputs @ [.., last]
                if index < inputs.len() && matches!(self.op(n), Op::Block | Op::Phi | Op::End | Op::Sync) =>
            {
                self.set_input(n, index, *last);
                let old = self.graph.pop_input(n);
                self.input_changed(n, self.inputs(n).len(), Some(old), None);
            }
            _ => self.fail(n, "only a Block, Phi, End or Sync loses an operand, and one that it has"),
        }
    }

    /// Changes the attribute of `n`.
    pub fn set_attr(&mut self, n: Node, attr: Attr) {
        if !self.check_live(n) {
            return;
        }
        let old = self.attr(n);
        let Some(word) = attr.pack(self.info(n).attr, self.mode(n), &self.cx) else {
            return self.fail(n, "a node has the attribute that its op takes");
        };
        self.graph.data_mut(n).attr = word;
        if self.is_leaf(n) {
            self.graph.remember_leaf(n);
        }
        self.graph.cache.note_edit(false);
        self.check(n);
        self.tell(|hooks, g, cause| hooks.attr_changed(g, n, old, cause));
    }

    /// Moves `n`, with its Projs, to `block`.
    #[inline]
    pub fn move_to(&mut self, n: Node, block: Node) {
        if !self.check_live(n) || !self.check_live(block) || self.block(n) == block {
            return;
        }
        if self.op(block) != Op::Block || n.index() < crate::ir::graph::ANCHORS.len() || self.op(n) == Op::Block {
            return self.fail(n, "a node moves to a Block; Blocks, Start and End do not move");
        }
        let from = self.block(n);
        self.graph.leave(n);
        self.graph.enter(n, block, block);
        self.graph.cache.note_edit(self.mode(n) == Mode::X);
        self.tell(|hooks, g, cause| hooks.node_moved(g, n, from, cause));
        if self.mode(n) == Mode::T {
            self.move_projs(n, block);
        }
    }

    fn move_projs(&mut self, tuple: Node, block: Node) {
        let projs: SmallVec<[Node; 4]> = self.users(tuple).filter(|&user| self.op(user) == Op::Proj).collect();
        for &proj in projs.iter().rev() {
            self.move_to(proj, block);
        }
    }

    /// Gives the users of `old` the node `new` instead, and deletes `old`. The members of a Block move to the new
    /// one, and so do the Projs of a tuple.
    #[inline]
    pub fn replace(&mut self, old: Node, new: Node) {
        if !self.check_live(old) || !self.check_live(new) || old == new {
            return;
        }
        match self.mode(old) {
            mode if mode != self.mode(new) => return self.fail(old, "a replacement has the mode of what it replaces"),
            _ if old.index() < crate::ir::graph::ANCHORS.len() => {
                return self.fail(old, "the start and end blocks, Start and End stay");
            }
            Mode::BB => {
                while let Some(member) = { self.members(old).next() } {
                    self.move_to(member, new);
                }
            }
            Mode::T if self.block(old) != self.block(new) => self.move_projs(old, self.block(new)),
            _ => {}
        }
        self.tell(|hooks, g, cause| hooks.node_replaced(g, old, new, cause));
        if self.cause.rule.is_empty() {
            self.rewired.clear();
        } else {
            self.merged.0.push(old);
            self.merged.1.push(new);
        }
        if self.graph.move_uses(old, new, &mut self.rewired) {
            self.graph.cache.note_edit(true);
        }
        self.delete(old, new);
        self.released(new);
    }

    #[inline]
    pub(in crate::ir) fn delete(&mut self, n: Node, replacement: Node) {
        self.graph.cache.note_edit(matches!(self.mode(n), Mode::X | Mode::BB));
        self.graph.delete(n, replacement, |g, input| {
            if !g.is_used(input) {
                self.orphans.push(input);
            }
        });
    }

    /// Adds a slot to the frame.
    pub fn add_slot(&mut self, local: Local) -> Slot {
        let slot = Slot(self.frame.len() as u32);
        self.graph.frame.push(local);
        self.set_slot(slot, local);
        slot
    }

    /// Changes the frame entity in a slot.
    pub fn set_slot(&mut self, slot: Slot, local: Local) {
        self.graph.frame[slot.index()] = local;
        self.graph.cache.note_edit(false);
        self.tell(|hooks, g, cause| hooks.slot_changed(g, slot, cause));
    }
}
