//! Whether a call that can be inlined should be.

use super::legality::Refusal;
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
    /// How often some code of the callee has been copied already, as a part of a callee of more than 50 nodes.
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
    /// Inlining another call made this one direct.
    pub is_revealed: bool,
    /// The number of loops around the call.
    pub loop_depth: u32,
}

impl Candidate<'_> {
    /// What is known about the call and about its callee.
    pub fn flags(&self) -> CallFlags {
        self.caller.call_flags(self.call) | self.callee.signature().flags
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
    /// The largest callee. A call in a loop gets as much again. So does an `inline` hint, and a leaf gets twice as much.
    /// The only use of a local function is usually inlined whatever its size.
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

/// On a long chain of only uses, each function would be copied into all that come before it. So the chain is cut at
/// this [`Candidate::callee_nesting`], which keeps time and memory in proportion to the program.
const MOST_NESTING: u32 = 8;

impl Budgets {
    /// Is the call the only use of its callee, and a good place to move that to?
    fn absorbs(&self, it: &Candidate<'_>) -> bool {
        // A small caller that many call is better inlined itself than grown beyond that.
        let stays_small = it.caller_uses > 2 && it.caller_size <= self.callee;
        it.is_only_use && !it.is_recursive && !stays_small && it.callee_nesting < MOST_NESTING
    }

    /// The largest callee that is worth inlining at this call.
    fn worth(&self, it: &Candidate<'_>) -> usize {
        if self.absorbs(it) {
            return usize::MAX;
        }
        if it.flags().contains(CallFlags::COLD) {
            return 0;
        }
        let mut shares = 1;
        if it.loop_depth > 0 {
            shares += 1;
        }
        if it.flags().contains(CallFlags::INLINE_HINT) {
            shares += 1;
        }
        if it.is_leaf {
            shares += 2;
        }
        self.callee.saturating_mul(shares)
    }

    /// The largest callee that is worth inlining, and that the caller can still afford.
    fn budget(&self, it: &Candidate<'_>) -> usize {
        let left = self.caller.saturating_add(it.caller_size / 2).saturating_sub(it.caller_growth);
        let budget = self.worth(it).min(left);
        if it.is_revealed { budget } else { budget.max(self.tiny) }
    }
}

impl Policy for Budgets {
    fn judge(&self, it: &Candidate<'_>) -> Verdict {
        let size = it.callee.node_count();
        if it.is_demanded() {
            return Verdict { budget: size, refusal: None };
        }
        let budget = self.budget(it);
        // Another function that is too large anyway would stay out even without the cycle.
        let blames_cycle = it.is_recursive && (size <= budget || it.callee.entity() == it.caller.entity());
        let refusal = if blames_cycle && it.recursion_so_far + size > self.recursion {
            Some(Refusal::RecursionBudget)
        } else if size > budget {
            Some(Refusal::NodeBudget)
        } else if it.callee_frame > 0 && it.caller_frame.saturating_add(it.callee_frame) > self.frame {
            Some(Refusal::FrameBudget)
        } else {
            None
        };
        Verdict { budget, refusal }
    }
}
