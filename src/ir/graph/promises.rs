//! Promises: facts beside a node that no run breaks. They never change what a node computes.
//!
//! Each node has one word for them. Its op says what the word holds: [`Promises`], or the number of interned
//! [`AccessPromises`] or [`LoopHints`]. The word 0 promises nothing.

use crate::ir::{AccessPromises, AccessWord, AliasTag, Graph, LoopHints, Node, Op, ValueFacts};

bitflags::bitflags! {
    /// What a computation promises about its operands and its result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Promises: u16 {
        /// Add, Sub, Mul, Minus, Shl and a Conv that truncates: the true signed result fits the mode.
        const NO_SIGNED_WRAP = 1;
        /// The same for the unsigned result. For a step of a pointer: its offset, read as unsigned, does not wrap it.
        const NO_UNSIGNED_WRAP = 1 << 1;
        /// Shr, Shrs and Div: nothing is rounded off.
        const EXACT = 1 << 2;
        /// Or: no bit is set in both operands.
        const DISJOINT = 1 << 3;
        /// A Conv that reads an integer as unsigned: its sign bit is clear.
        const NON_NEGATIVE = 1 << 4;
        /// Add of a pointer, Sel and Member: unless the step is 0, both pointers lie in one object or at its end.
        const IN_BOUNDS = 1 << 5;
        /// No operand and no result is a NaN.
        const NO_NANS = 1 << 6;
        /// No operand and no result is infinite.
        const NO_INFINITIES = 1 << 7;
        /// The sign of a zero does not matter.
        const NO_SIGNED_ZEROS = 1 << 8;
        /// A division may become a product with the reciprocal.
        const RECIPROCAL = 1 << 9;
        /// It may be fused with another operation, without rounding between them.
        const CONTRACT = 1 << 10;
        /// A function such as `sin` may be approximated.
        const APPROXIMATE = 1 << 11;
        /// It may be regrouped as if floats were real numbers.
        const REASSOCIATE = 1 << 12;
        /// A Proj of a Cond or Switch: the edge is rarely taken. This is only a hint.
        const UNLIKELY = 1 << 13;
        /// A shift: its count is below the width.
        const SMALL_COUNT = 1 << 14;
    }
}

impl Promises {
    /// Neither the signed nor the unsigned result wraps.
    pub const NO_WRAP: Promises = Promises::NO_SIGNED_WRAP.union(Promises::NO_UNSIGNED_WRAP);
    /// The liberties with floats. They hold wherever the node lies, and no run can break them.
    pub const LIBERTIES: Promises = Promises::NO_SIGNED_ZEROS
        .union(Promises::RECIPROCAL)
        .union(Promises::CONTRACT)
        .union(Promises::APPROXIMATE)
        .union(Promises::REASSOCIATE);
    /// All that `-ffast-math` gives.
    pub const FAST_MATH: Promises = Promises::LIBERTIES.union(Promises::NO_NANS).union(Promises::NO_INFINITIES);
}

/// In the word of a computation: it has been hoisted, or is made from something that has.
pub(in crate::ir) const HOISTED: u32 = 1 << 16;

/// In the word of Start: a change that nobody has vouched for may have broken what signatures promise.
pub(in crate::ir) const DISTURBED: u32 = 1 << 17;

/// What the word of a node holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ir) enum Holds {
    Flags,
    Access,
    Hints,
}

impl Holds {
    pub fn of(op: Op) -> Holds {
        match op {
            Op::Load | Op::Store | Op::CopyB => Holds::Access,
            Op::Block => Holds::Hints,
            _ => Holds::Flags,
        }
    }
}

impl Graph {
    #[inline]
    pub(in crate::ir) fn promise_word(&self, n: Node) -> u32 {
        self.data(n).promised
    }

    /// The word of `n` if it holds this kind of promises, and else 0.
    #[inline]
    fn word_holding(&self, n: Node, kind: Holds) -> u32 {
        if Holds::of(self.op(n)) == kind { self.promise_word(n) } else { 0 }
    }

    /// What a computation promises in its block. Conclude from it only what its own value is, never what its operands
    /// are elsewhere: a call earlier in the block may not return.
    #[inline]
    pub fn promises(&self, n: Node) -> Promises {
        let promises = self.promises_where_used(n);
        if self.is_hoisted(n) { promises & Promises::LIBERTIES } else { promises }
    }

    /// Those, and what it promised before it was hoisted. That still holds at each effect, branch and Phi that needs
    /// the value. So it justifies computing the value in another way for the same users, but no new use.
    #[inline]
    pub fn promises_where_used(&self, n: Node) -> Promises {
        Promises::from_bits_retain(self.word_holding(n, Holds::Flags) as u16)
    }

    /// May the value come from a computation whose promises do not hold in this block?
    #[inline]
    pub fn is_hoisted(&self, n: Node) -> bool {
        self.word_holding(n, Holds::Flags) & HOISTED != 0
    }

    /// Is this control edge said to be rarely taken?
    pub fn is_unlikely(&self, edge: Node) -> bool {
        self.promises(edge).contains(Promises::UNLIKELY)
    }

    /// The nodes that may promise something, by index.
    pub fn nodes_with_promises(&self) -> impl Iterator<Item = Node> + '_ {
        self.nodes.iter().enumerate().filter(|(_, data)| data.promised != 0).filter_map(|(index, _)| self.node(index))
    }

    #[inline]
    pub(crate) fn access_word(&self, n: Node) -> AccessWord {
        AccessWord(self.word_holding(n, Holds::Access))
    }

    /// What a Load, Store or CopyB promises.
    #[inline]
    pub fn access_promises(&self, n: Node) -> &AccessPromises {
        self.cx.access_promises.get(self.word_holding(n, Holds::Access))
    }

    /// The type through which a Load, Store or CopyB reaches memory.
    #[inline]
    pub fn alias_tag(&self, n: Node) -> Option<AliasTag> {
        self.access_promises(n).tag
    }

    /// May two accesses touch the same bytes, as far as their types tell? Any node without a tag may.
    pub fn types_may_alias(&self, a: Node, b: Node) -> bool {
        match (self.alias_tag(a), self.alias_tag(b)) {
            (Some(a), Some(b)) => a.may_alias(b, &self.cx),
            _ => true,
        }
    }

    /// What is promised about a parameter or the result of a Load. [`View::value_facts`](crate::ir::View::value_facts)
    /// knows the results of calls too.
    pub fn local_value_facts(&self, value: Node) -> ValueFacts {
        if self.op(value) != Op::Proj || !self.mode(value).is_data() {
            return ValueFacts::default();
        }
        match self.parameter(value) {
            Some(_) if self.is_disturbed() => ValueFacts::default(),
            Some(index) => self.signature().params[index as usize].facts,
            None => self.access_promises(self.producer(value)).loaded,
        }
    }

    pub(in crate::ir) fn is_disturbed(&self) -> bool {
        self.promise_word(self.start()) & DISTURBED != 0
    }

    /// Does the input say anything about the loop with this header?
    #[inline]
    pub fn has_loop_hints(&self, header: Node) -> bool {
        self.word_holding(header, Holds::Hints) != 0
    }

    /// What the input says about the loop with this header.
    pub fn loop_hints(&self, header: Node) -> LoopHints {
        *self.cx.loop_hints.get(self.word_holding(header, Holds::Hints))
    }
}
