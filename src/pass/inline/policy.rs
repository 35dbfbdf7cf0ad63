//! Whether a call that can be inlined should be.

use super::Refusal;
use crate::ir::{CallFlags, Node, View};

/// A call that can be inlined. Sizes are numbers of nodes.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The caller, before any of its calls is inlined.
    pub caller: View<'a>,
    /// The Call.
    pub call: Node,
    /// The callee.
    pub callee: View<'a>,
    /// The bytes of the callee's frame.
    pub callee_frame: u64,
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
    /// Inlining another call made this one direct. That can go on for ever, so a policy must bound these.
    pub is_revealed: bool,
    /// The number of loops around the call.
    pub loop_depth: u32,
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
}

impl<F: Fn(&Candidate<'_>) -> Verdict + Send + Sync> Policy for F {
    fn judge(&self, candidate: &Candidate<'_>) -> Verdict {
        self(candidate)
    }
}

/// The default [`Policy`]. Sizes are numbers of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// How much one caller may grow, beyond half of its own size.
    pub caller: usize,
    /// The largest callee. A call in a loop gets as much again, as does an `inline` hint, and a leaf twice as much. There
    /// is no limit for the only use of a local function, unless the caller is within this size and has many uses.
    pub callee: usize,
    /// A callee up to this size costs about as much as its call, and is inlined whatever else the caller has spent.
    pub tiny: usize,
    /// How much one caller may grow through recursive calls.
    pub recursion: usize,
    /// The bytes up to which a caller's frame may grow.
    pub frame: u64,
}

impl Default for Budgets {
    fn default() -> Budgets {
        Budgets { caller: 3000, callee: 45, tiny: 30, recursion: 60, frame: 1024 }
    }
}

impl Policy for Budgets {
    fn judge(&self, it: &Candidate<'_>) -> Verdict {
        let (size, flags) = (it.callee.node_count(), it.caller.call_flags(it.call) | it.callee.signature().flags);
        let left = self.caller.saturating_add(it.caller_size / 2).saturating_sub(it.caller_growth);
        let is_demanded = flags.contains(CallFlags::ALWAYS_INLINE) && !it.is_recursive && !it.is_revealed;
        // A small caller that many call is better inlined itself than grown beyond that.
        let stays_small = it.caller_uses > 2 && it.caller_size <= self.callee;
        let shares = 1
            + usize::from(it.loop_depth > 0)
            + usize::from(flags.contains(CallFlags::INLINE_HINT))
            + 2 * usize::from(it.is_leaf);
        let worth = match () {
            () if it.is_only_use && !it.is_recursive && !stays_small => usize::MAX,
            () if flags.contains(CallFlags::COLD) => 0,
            () => self.callee.saturating_mul(shares),
        };
        let budget = if is_demanded { size } else { worth.min(left).max(if it.is_revealed { 0 } else { self.tiny }) };
        // Another function that is too large anyway would stay out even without the cycle.
        let blames_cycle = it.is_recursive && (size <= budget || it.callee.entity() == it.caller.entity());
        let refusal = if blames_cycle && it.recursion_so_far + size > self.recursion {
            Some(Refusal::RecursionBudget)
        } else if size > budget {
            Some(Refusal::NodeBudget)
        } else if !is_demanded && it.callee_frame > 0 && it.caller_frame.saturating_add(it.callee_frame) > self.frame {
            Some(Refusal::FrameBudget)
        } else {
            None
        };
        Verdict { budget, refusal }
    }
}
