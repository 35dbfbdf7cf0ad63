//! Whether a call that can be inlined should be.

use super::legality::Refusal;
use super::savings::savings;
use crate::ir::{CallFlags, Node, Reason, View};

/// A call that can be inlined. Sizes are in [operations](crate::analysis::operations_in).
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The caller, before any of its calls is inlined.
    pub caller: View<'a>,
    /// The Call.
    pub call: Node,
    /// The callee.
    pub callee: View<'a>,
    /// The callee's size.
    pub callee_size: usize,
    /// The bytes of the callee's frame.
    pub callee_frame: u64,
    /// How often some code of the callee has been copied already, as a part of a callee whose size is above 60.
    pub callee_nesting: u32,
    /// The callee makes no call that returns, so the cost of calling it weighs more.
    pub is_leaf: bool,
    /// The caller's size before any of its calls is inlined.
    pub caller_size: usize,
    /// How often the program names the caller.
    pub caller_uses: usize,
    /// The sizes of the callees that have been accepted for this caller so far.
    pub caller_growth: usize,
    /// The bytes of the caller's frame, with those callees.
    pub caller_frame: u64,
    /// The part of `caller_growth` that recursive calls brought.
    pub recursion_so_far: usize,
    /// The callee is the caller, or the call closes a cycle of calls.
    pub is_recursive: bool,
    /// Nothing else names the callee, so it goes away if this call is inlined.
    pub is_only_use: bool,
    /// The callee has a call of itself, which inlining it cannot remove.
    pub callee_calls_itself: bool,
    /// An argument points to a local of the caller.
    pub passes_local: bool,
    /// How often the program names the callee.
    pub callee_uses: usize,
    /// The program need not keep the callee, though other units may have their own, as of an inline function in C++.
    pub is_discardable: bool,
    /// Inlining another call brought this one into the caller, or made it direct.
    pub is_revealed: bool,
    /// The number of loops around the call.
    pub loop_depth: u32,
    /// Every path from the call ends in unwinding, or in a call that does not return.
    pub is_rare: bool,
    /// A guess at the share of the caller's runs that come to the call, from 0 to 1. Each branch before it divides that.
    pub likelihood: f32,
}

impl Candidate<'_> {
    /// What is known about the call and about its callee.
    pub fn flags(&self) -> CallFlags {
        self.caller.call_flags(self.call) | self.callee.signature().flags
    }

    /// The bytes that the caller's frame would have with the callee's in it.
    pub fn frame_with_callee(&self) -> u64 {
        self.caller_frame.saturating_add(self.callee_frame)
    }

    /// The part of the callee's size that the arguments of this call would fold away. It takes time to find out.
    pub fn savings(&self) -> usize {
        savings(&self.caller, self.call, &self.callee)
    }

    /// Does `always_inline` ask for it? On a cycle of calls that could go on for ever, so there it does not count.
    pub fn is_demanded(&self) -> bool {
        self.flags().contains(CallFlags::ALWAYS_INLINE) && !self.is_recursive && !self.is_revealed
    }
}

/// The answer of a [`Policy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The largest callee that would be accepted here, for the remark.
    pub budget: usize,
    /// `None` to inline the call.
    pub refusal: Option<Refusal>,
}

/// Decides which calls to inline. It is asked about a caller's calls in the order of their callees' sizes.
pub trait Policy: Send + Sync {
    /// Decides on one call.
    fn judge(&self, candidate: &Candidate<'_>) -> Verdict;

    /// What users are told about a call that it has refused, with this budget.
    fn explain(&self, _candidate: &Candidate<'_>, refusal: Refusal, _budget: usize) -> Reason {
        refusal.into()
    }
}

impl<F: Fn(&Candidate<'_>) -> Verdict + Send + Sync> Policy for F {
    fn judge(&self, candidate: &Candidate<'_>) -> Verdict {
        self(candidate)
    }
}
