//! What an [`Edit`] knows: its graph, its observer, where new nodes go, and the first broken rule.

use std::ops::Deref;
use std::sync::Arc;

use super::rewrite::Rewriting;
use super::stray::Strays;
use super::sweep::Litter;
use crate::ir::{Cause, Graph, Hooks, Node, Op, Position, Program, Query, Topics, View};
use crate::{Result, Violation};

/// Changes a [`Graph`], to which it dereferences. Each change keeps the use-lists current, expires the analyses that
/// it touches, and is reported to the observer. [`Make`](crate::ir::Make) adds a constructor for each op.
///
/// A change that breaks a rule of the IR, such as one with a deleted node or with operands of different modes, is
/// remembered, and fails the pass or the call of [`Program::edit`] with an error that names the node and the rule.
pub struct Edit<'a> {
    pub(super) graph: &'a mut Graph,
    pub(super) program: &'a Program,
    pub(super) hooks: &'a mut dyn Hooks,
    /// The events that are reported now.
    pub(super) topics: Topics,
    /// The running pass and rewrite.
    pub(super) cause: Cause,
    pub(super) cursor: Cursor,
    pub(super) rewriting: Rewriting<'a>,
    pub(super) strays: Strays,
    pub(super) litter: Litter,
    pub(super) phases: Phases,
    pub(super) fault: Option<Box<Violation>>,
    /// Whoever makes these changes has vouched for them.
    pub(super) vouches: bool,
    /// The graph is freed when the edit ends.
    pub(super) is_last: bool,
    /// The changes up to this epoch keep the graph's promises.
    trusted_epoch: u64,
}

/// Where new nodes go.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub block: Node,
    /// New nodes go before this one while it lies in `block`, which keeps the members nearly in order.
    pub before: Option<Node>,
    /// One more than the number of the interned source position; 0 for none.
    pub position: u32,
}

/// Where the edit stands among its phases.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phases {
    NoneYet,
    InsideOne,
    /// An outermost phase has ended, and no other has begun.
    AfterOne,
}

impl Deref for Edit<'_> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        self.graph
    }
}

impl<'a> Edit<'a> {
    pub(super) fn new(graph: &'a mut Graph, program: &'a Program, hooks: &'a mut dyn Hooks, cause: Cause) -> Edit<'a> {
        Edit {
            cursor: Cursor { block: graph.start_block(), before: None, position: 0 },
            rewriting: Rewriting::new(graph.entity()),
            litter: Litter::none(graph),
            trusted_epoch: graph.epoch(),
            topics: hooks.topics(),
            graph,
            program,
            hooks,
            cause,
            strays: Strays::Ignored,
            phases: Phases::NoneYet,
            fault: None,
            vouches: false,
            is_last: false,
        }
    }

    /// The graph and its program, for reading.
    pub fn view(&self) -> View<'_> {
        View::new(self.program, self.graph)
    }

    /// The program. The graphs that are being edited, this one among them, are absent from it.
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

    /// See [`View::ask`].
    pub fn ask<Q: Query>(&self, query: Q) -> Arc<Q::Answer> {
        self.view().ask(query)
    }

    /// Reports an event to the observer.
    #[inline(always)]
    pub(super) fn tell(&mut self, event: impl FnOnce(&mut dyn Hooks, View<'_>, Cause)) {
        self.tell_about(Topics::OTHER, event);
    }

    /// The same for an event of this topic.
    #[inline(always)]
    pub(super) fn tell_about(&mut self, topic: Topics, event: impl FnOnce(&mut dyn Hooks, View<'_>, Cause)) {
        if self.topics.intersects(topic) {
            event(self.hooks, View::new(self.program, self.graph), self.cause);
        }
    }

    /// Remembers that `n` breaks `rule`, unless an earlier fault is known.
    #[cold]
    pub fn fail(&mut self, n: Node, rule: &'static str) {
        let violation = self.view().violation(n, rule);
        self.fail_with(violation);
    }

    /// Like [`fail`](Self::fail), with a few words on how the rule is broken, such as `i32 and i64`.
    #[cold]
    pub fn fail_because(&mut self, n: Node, rule: &'static str, detail: String) {
        let violation = self.view().violation(n, rule);
        self.fail_with(Violation { detail, ..violation });
    }

    /// Remembers a broken rule, unless an earlier fault is known. It is charged to the running pass, and to the source
    /// position that is set.
    #[cold]
    pub fn fail_with(&mut self, mut violation: Violation) {
        if self.fault.is_some() {
            return;
        }
        violation.pass = self.cause.pass;
        if let Some(position) = self.position_of_number(self.cursor.position) {
            violation.place = position.describe(self.context());
        }
        self.fault = Some(Box::new(violation));
    }

    /// The first rule that a change has broken.
    pub fn fault(&self) -> Option<&Violation> {
        self.fault.as_deref()
    }

    /// Fails with the first rule that a change has broken, or else drops what the changes have left unused.
    pub(super) fn finish(&mut self) -> Result<()> {
        if let Some(fault) = self.fault() {
            return Err(fault.clone().into());
        }
        self.clean_up();
        Ok(())
    }

    /// Is `n` live? If not, that is a fault.
    #[inline(always)]
    pub(super) fn check_live(&mut self, n: Node) -> bool {
        let is_live = self.is_live(n);
        if !is_live {
            self.fail(n, "a handle names a live node of this graph, and none from before a compaction");
        }
        is_live
    }

    /// Promises that the graph keeps every rule of the IR after this edit, and that End keeps its loops. A pipeline
    /// mends and verifies each graph without this promise before its first pass. A later edit ends the promise.
    pub fn vouch(&mut self) {
        self.vouches = true;
        self.graph.is_vouched_for = true;
    }

    /// Frees the graph as soon as this edit ends, so that the next function can have its memory. The function is only
    /// declared after that.
    pub fn free_when_done(&mut self) {
        self.is_last = true;
    }

    /// Says that the changes so far break no promise: they have replaced values only by equal ones, and have let code
    /// run on more paths only by [`move_to`](Self::move_to). Otherwise the function loses all its promises when this
    /// edit or the running pass ends.
    pub fn trust_promises(&mut self) {
        self.trusted_epoch = self.epoch();
    }

    /// Withdraws all promises if anything has changed since they were last [trusted](Self::trust_promises).
    pub fn withdraw_doubtful_promises(&mut self) {
        if self.epoch() != self.trusted_epoch && self.fault.is_none() {
            self.withdraw_all_promises();
        }
        self.trust_promises();
    }

    /// From now on, new nodes go to the block of `n` and get its source position.
    #[inline]
    pub fn at(&mut self, n: Node) -> &mut Self {
        if self.check_live(n) {
            let before = if self.op(n) == Op::Phi { None } else { Some(n) };
            self.cursor = Cursor { block: self.block(n), before, position: self.position_number(n) };
        }
        self
    }

    /// From now on, new nodes go to `block`. Their source position stays.
    pub fn in_block(&mut self, block: Node) -> &mut Self {
        self.cursor.block = block;
        self
    }

    /// The block to which new nodes go.
    pub fn current_block(&self) -> Node {
        self.cursor.block
    }

    /// From now on, new nodes get this source position.
    #[inline]
    pub fn set_position(&mut self, position: Option<Position>) {
        self.cursor.position = self.number_of_position(position);
    }

    /// Makes room for about so many more nodes, and no more. Call it once before a large addition.
    pub fn reserve(&mut self, nodes: usize) {
        // Real programs have about one and a half operands for each node.
        self.graph.reserve(nodes, nodes * 3 / 2 + 8);
    }
}
