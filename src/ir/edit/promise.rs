//! Making promises, and withdrawing those that an edit could break.

use smallvec::{SmallVec, smallvec};

use super::Edit;
use crate::Result;
use crate::ir::graph::promises::{DISTURBED, HOISTED, Holds};
use crate::ir::ops::MemoryAccess;
use crate::ir::{
    AccessPromises, AccessWord, AliasTag, CallFlags, Definition, LoopHints, Mode, Node, Op, Program, Promises,
    ValueFacts,
};

impl Edit<'_> {
    /// Adds to what a computation promises. You have proved that it holds whenever the node's block runs.
    pub fn promise(&mut self, n: Node, promises: Promises) {
        if self.check_holds(n, Holds::Flags) && !self.is_leaf(n) {
            self.write_promises(n, self.promise_word(n) | u32::from(promises.bits()));
        }
    }

    /// Lets `new` promise those of `which` that `old` does, on the same terms: it computes the same in another way.
    pub fn promise_like(&mut self, new: Node, old: Node, which: Promises) {
        let promises = self.promises_where_used(old) & which;
        self.promise(new, promises);
        if !promises.is_empty() && self.is_hoisted(old) {
            self.mark_hoisted(new);
        }
    }

    /// Takes back all that a node promises.
    pub fn withdraw_promises(&mut self, n: Node) {
        if self.check_live(n) {
            let mark = if self.is_hoisted(n) { HOISTED } else { 0 };
            self.write_promises(n, mark);
        }
    }

    /// Takes back all that the function promises, and leaves only hints and liberties.
    ///
    /// No single edit shows that a block now runs on more paths, or that a replacement is equal only in the bits that
    /// matter. So this follows each pass that has changed the function without saying that it keeps promises.
    pub fn withdraw_all_promises(&mut self) {
        let harmless = Promises::LIBERTIES | Promises::UNLIKELY;
        let nodes: Vec<Node> = self.nodes_with_promises().collect();
        for n in nodes {
            match Holds::of(self.op(n)) {
                Holds::Flags => self.write_promises(n, (self.promises_where_used(n) & harmless).bits().into()),
                Holds::Access => self.write_promises(n, 0),
                Holds::Hints => self.set_loop_hints(n, LoopHints { must_progress: false, ..self.loop_hints(n) }),
            }
        }
        self.write_promises(self.start(), DISTURBED);
    }

    /// Sets what a Load, Store or CopyB promises.
    pub fn set_access_promises(&mut self, n: Node, promises: AccessPromises) {
        if self.check_holds(n, Holds::Access) && *self.access_promises(n) != promises {
            self.write_promises(n, self.context().access_promises.intern(promises));
        }
    }

    /// The same for a reader, which has interned them once for many accesses.
    #[inline]
    pub(crate) fn set_access_word(&mut self, n: Node, word: AccessWord) {
        if Holds::of(self.op(n)) == Holds::Access {
            self.write_promises(n, word.0);
        }
    }

    /// Sets the type through which a Load, Store or CopyB reaches memory.
    pub fn set_alias_tag(&mut self, n: Node, tag: Option<AliasTag>) {
        if self.check_live(n) {
            self.set_access_promises(n, AccessPromises { tag, ..*self.access_promises(n) });
        }
    }

    /// Sets what is said about the loop with this header. A pass that gives a loop another header moves the hints.
    pub fn set_loop_hints(&mut self, header: Node, hints: LoopHints) {
        if self.check_holds(header, Holds::Hints) && self.loop_hints(header) != hints {
            self.write_promises(header, self.context().loop_hints.intern(hints));
        }
    }

    /// Lets `kept` promise only what `other` does too, since it is to stand for both.
    pub fn keep_common_promises(&mut self, kept: Node, other: Node) {
        let ours = self.promise_word(kept);
        let theirs = if self.op(kept) == self.op(other) { self.promise_word(other) } else { 0 };
        if ours == 0 || ours == theirs {
            return;
        }
        match Holds::of(self.op(kept)) {
            Holds::Flags => self.write_promises(kept, ours & (theirs | HOISTED)),
            Holds::Access => {
                let ours = self.access_promises(kept);
                let theirs = self.access_promises(other);
                let tag = ours.tag.zip(theirs.tag).and_then(|(ours, theirs)| ours.common(theirs));
                self.set_access_promises(kept, AccessPromises { tag, loaded: ours.loaded.common(theirs.loaded) });
            }
            Holds::Hints => {}
        }
    }

    fn check_holds(&mut self, n: Node, kind: Holds) -> bool {
        if !self.check_live(n) {
            return false;
        }
        let fits = Holds::of(self.op(n)) == kind;
        if !fits {
            self.fail(n, "a node makes the kind of promises that its op has");
        }
        fits
    }

    #[inline]
    fn write_promises(&mut self, n: Node, word: u32) {
        if self.promise_word(n) != word {
            self.graph.data_mut(n).promised = word;
            self.graph.cache.note_edit(false);
        }
    }

    pub(crate) fn mark_hoisted(&mut self, n: Node) {
        self.graph.has_hoisted = true;
        self.write_promises(n, self.promise_word(n) | HOISTED);
    }

    /// `copy` has just been made, and promises what this word says.
    #[inline]
    pub(super) fn promises_after_copy(&mut self, copy: Node, word: u32) {
        if word != 0 && self.fault().is_none() {
            self.graph.data_mut(copy).promised |= word;
            self.graph.has_hoisted |= self.is_hoisted(copy);
        }
    }

    /// `user` has got the operand `value`.
    #[inline]
    pub(super) fn promises_after_use(&mut self, user: Node, value: Node) {
        if self.graph.has_hoisted && self.is_hoisted(value) {
            self.use_hoisted(user, value);
        }
    }

    /// `user` is new, or lies in a new place.
    pub(super) fn promises_after_uses(&mut self, user: Node) {
        for index in 0..self.inputs(user).len() {
            self.promises_after_use(user, self.input(user, index));
        }
    }

    fn use_hoisted(&mut self, user: Node, value: Node) {
        if self.passes_value_on(user) { self.mark_hoisted(user) } else { self.settle(value) }
    }

    /// Does the node only compute, so that its operands matter just where its own value does?
    pub(super) fn passes_value_on(&self, n: Node) -> bool {
        self.floats(n) || self.op(n) == Op::Proj && self.floats(self.producer(n))
    }

    /// Withdraws what does not hold in its block from each hoisted node that `value` is computed from.
    fn settle(&mut self, value: Node) {
        let mut open: SmallVec<[Node; 8]> = smallvec![value];
        while let Some(n) = open.pop() {
            if self.is_hoisted(n) {
                self.write_promises(n, self.promises(n).bits().into());
                open.extend_from_slice(self.inputs(n));
            }
        }
    }

    /// Operand `index` of `n` has got another value.
    pub(super) fn promises_after_new_operand(&mut self, n: Node, index: usize) {
        let is_affected = match Holds::of(self.op(n)) {
            Holds::Flags => self.op(n) != Op::Proj && self.mode(self.input(n, index)) != Mode::M,
            Holds::Access if self.op(n) == Op::CopyB => index != MemoryAccess::MEMORY,
            Holds::Access => index == MemoryAccess::POINTER,
            Holds::Hints => false,
        };
        if is_affected && self.promise_word(n) != 0 {
            self.withdraw_promises(n);
        }
    }

    /// A pass may move a user before its operands. The users in the new block of `first` have come there in that way.
    fn mark_hoisted_with_users(&mut self, first: Node) {
        let block = self.block(first);
        let mut open: SmallVec<[Node; 8]> = smallvec![first];
        while let Some(n) = open.pop() {
            self.mark_hoisted(n);
            let has_moved = |&user: &Node| self.block(user) == block && self.passes_value_on(user);
            open.extend(self.users(n).filter(has_moved).filter(|&user| !self.is_hoisted(user)));
        }
    }

    /// `n` has moved to a block that may run when its old one does not.
    pub(super) fn promises_after_move(&mut self, n: Node) {
        if self.passes_value_on(n) {
            let uses_hoisted = self.inputs(n).iter().any(|&input| self.promise_word(input) != 0);
            if self.promise_word(n) != 0 || uses_hoisted {
                self.mark_hoisted_with_users(n);
            }
            return;
        }
        self.promises_after_uses(n);
        match Holds::of(self.op(n)) {
            Holds::Flags if self.op(n) == Op::Proj => {}
            Holds::Flags => self.write_promises(n, (self.promises(n) & Promises::LIBERTIES).bits().into()),
            Holds::Access => {
                // A Load that runs for nothing may yield anything. If its value is needed, its type is right.
                let tag = self.alias_tag(n);
                self.set_access_promises(n, AccessPromises { tag, loaded: ValueFacts::default() });
            }
            Holds::Hints => {}
        }
    }

    /// `new` is about to get the users of `old`.
    #[inline]
    pub(super) fn promises_before_replacement(&mut self, old: Node, new: Node) {
        if self.op(old) == Op::Block {
            // A block with one predecessor heads no loop any more.
            if self.inputs(old).len() > 1 && self.promise_word(new) == 0 {
                self.write_promises(new, self.promise_word(old));
            }
        } else if self.promise_word(new) != 0 {
            self.merge_promises(old, new);
        }
    }

    fn merge_promises(&mut self, old: Node, new: Node) {
        if self.is_twin(old, new) {
            self.keep_common_promises(new, old);
        } else if !self.passes_value_on(old) {
            // The users of `old` may run where those of `new` do not.
            self.settle(new);
        }
    }

    /// Do the two nodes have one op and the same operands?
    fn is_twin(&self, a: Node, b: Node) -> bool {
        let theirs = self.inputs(b);
        self.op(a) == self.op(b) && theirs.len() <= 3 && self.inputs(a).iter().all(|input| theirs.contains(input))
    }

    /// Does `block` run exactly when `before` has, as its only predecessor is a Jmp from there?
    pub(super) fn always_follows(&self, block: Node, before: Node) -> bool {
        matches!(*self.inputs(block), [edge] if self.op(edge) == Op::Jmp && self.block(edge) == before)
    }
}

impl Program {
    /// If any function has [lost all its promises](Edit::withdraw_all_promises), takes back what each defined function
    /// promises about its parameters and results. That function may now pass other values, or do more with its own.
    pub fn settle_promises(&mut self) -> Result<()> {
        if !self.graphs().any(|g| g.is_disturbed()) {
            return Ok(());
        }
        let cx = self.shared_context();
        for function in self.functions() {
            let Some(mut signature) = self.signature(function).cloned() else { continue };
            for param in signature.params.iter_mut().chain(&mut signature.results) {
                param.facts = ValueFacts::default();
            }
            signature.flags -= CallFlags::MUST_PROGRESS;
            if self.signature(function) != Some(&signature) {
                self.update(function, |global| global.definition = Definition::Function(cx.signature(&signature)))?;
            }
        }
        Ok(())
    }
}
