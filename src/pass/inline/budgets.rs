//! The default policy.

use super::legality::Refusal;
use super::policy::{Candidate, Policy, Verdict};
use crate::ir::{CallFlags, Reason};
use crate::pass::heat::UNLIKELY;

/// The default [`Policy`]. Sizes are in [operations](crate::analysis::operations_in).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// How much one caller may grow, beyond half of its own size. Copies that save nothing but their calls get a 16th.
    pub caller: usize,
    /// The largest callee. A call in a loop gets as much again, and so do an `inline` hint and a leaf. What the
    /// arguments fold away does not count. The only use of a local function gets more, and one of very many less.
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
        Budgets { caller: 2000, callee: 30, tiny: 10, recursion: 25, frame: 1024 }
    }
}

/// On a long chain of only uses, each function would be copied into all that come before it. So the chain is cut at
/// this [`Candidate::callee_nesting`], which keeps time and memory in proportion to the program.
const MOST_NESTING: u32 = 8;

/// Nobody looks for the savings in a larger callee, since that takes time in its size for each call.
const LARGEST_TO_FOLD: usize = 400;

/// The unit of sizes, as users read it.
const OPERATIONS: &str = "operations";

/// All copies of a callee together may be so many times [`Budgets::callee`]. Each sign of a hot call multiplies that.
const ALL_COPIES: usize = 3;

/// A copy that saves nothing but the call gets only this fraction of [`Budgets::caller`].
const PLAIN_COPIES: usize = 16;

/// The only use of a function is worth so many times [`Budgets::callee`] outside of loops. A larger body gains little
/// from losing one call. It is worth six times that if a local of the caller may then stay out of memory.
const ONLY_USE: usize = 4;

/// How much of [`Budgets::callee`] an ordinary call is worth, in percent.
fn ordinary_percent(it: &Candidate<'_>, is_small: bool) -> usize {
    let flags = it.flags();
    if it.callee_calls_itself && !it.is_recursive {
        return 0;
    }
    if it.is_rare || flags.contains(CallFlags::COLD) {
        // A destructor on the way out would keep its object in memory on all other paths too.
        return if it.passes_local { 50 } else { 0 };
    }
    let is_hinted = flags.contains(CallFlags::INLINE_HINT);
    let is_pressing = it.loop_depth > 0 || is_hinted;
    if !is_pressing && !it.passes_local && it.likelihood <= UNLIKELY {
        return 0;
    }
    let signs = [it.loop_depth > 0, is_hinted, it.is_leaf];
    let count = signs.iter().filter(|&&sign| sign).count();
    let mut shares = 1 + count + usize::from(it.passes_local);
    if it.loop_depth > 0 && it.callee_uses <= 2 && it.is_discardable {
        shares += 3;
    }
    let mut for_all_copies = ALL_COPIES * 4usize.pow(count as u32);
    if is_pressing {
        for_all_copies *= 2;
    }
    if it.is_leaf && is_small {
        // Its callers may then need no frame, and keep their values in any register.
        for_all_copies *= 2;
    }
    (100 * shares).min(100 * for_all_copies / it.callee_uses.max(1))
}

impl Budgets {
    /// Is the call the only use of its callee, and a good place to move that to?
    fn absorbs(&self, it: &Candidate<'_>) -> bool {
        // A small caller that many call is better inlined itself than grown beyond that.
        let stays_small = it.caller_uses > 2 && it.caller_size <= self.callee;
        it.is_only_use && !it.is_recursive && !stays_small && it.callee_nesting < MOST_NESTING
    }

    fn percent(&self, it: &Candidate<'_>) -> usize {
        if !self.absorbs(it) {
            ordinary_percent(it, it.callee_size <= self.callee)
        } else if it.passes_local {
            600 * ONLY_USE
        } else {
            100 * ONLY_USE
        }
    }

    /// What the call is worth before its arguments are looked at.
    fn share(&self, it: &Candidate<'_>) -> usize {
        self.callee.saturating_mul(self.percent(it)) / 100
    }

    /// The largest callee that is worth inlining at this call.
    fn worth(&self, it: &Candidate<'_>) -> usize {
        if it.loop_depth > 0 && self.absorbs(it) {
            return usize::MAX;
        }
        let share = self.share(it);
        let may_fold = share < it.callee_size && it.callee_size <= LARGEST_TO_FOLD;
        if may_fold { share + it.savings() } else { share }
    }

    /// How much the caller may still grow.
    fn room(&self, it: &Candidate<'_>) -> usize {
        let allowance = self.caller / self.thrift(it);
        allowance.saturating_add(it.caller_size / 2).saturating_sub(it.caller_growth)
    }

    /// By what [`Budgets::caller`] is divided for this call.
    fn thrift(&self, it: &Candidate<'_>) -> usize {
        let is_plain_copy = !self.absorbs(it) && !it.passes_local && !it.flags().contains(CallFlags::INLINE_HINT);
        if is_plain_copy { PLAIN_COPIES } else { 1 }
    }

    /// The largest callee that is worth inlining, and that the caller can still afford.
    fn budget(&self, it: &Candidate<'_>) -> usize {
        let budget = self.worth(it).min(self.room(it));
        if it.is_revealed { budget } else { budget.max(self.tiny) }
    }

    /// The reason for a callee beyond its budget, with the option that has set that.
    fn too_large(&self, it: &Candidate<'_>, budget: usize) -> Reason {
        let size = it.callee_size;
        let reason = Reason::new(Refusal::NodeBudget.name()).measured(size, OPERATIONS, budget);
        let percent = self.percent(it);
        // A budget below the caller's room is what the call is worth, unless that of a tiny callee is more.
        let worth = if self.tiny < budget && budget < self.room(it) { budget } else { self.worth(it) };
        if size <= worth {
            let allowance = (it.caller_growth + size).saturating_sub(it.caller_size / 2);
            reason.admitted_by("inline.caller", allowance * self.thrift(it))
        } else if percent > 0 && size <= self.room(it) {
            let savings = worth - self.share(it);
            reason.admitted_by("inline.callee", (100 * (size - savings)).div_ceil(percent))
        } else if !it.is_revealed {
            reason.admitted_by("inline.tiny", size)
        } else {
            reason
        }
    }
}

impl Policy for Budgets {
    fn judge(&self, it: &Candidate<'_>) -> Verdict {
        let size = it.callee_size;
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
        } else if it.callee_frame > 0 && it.frame_with_callee() > self.frame {
            Some(Refusal::FrameBudget)
        } else {
            None
        };
        Verdict { budget, refusal }
    }

    fn explain(&self, it: &Candidate<'_>, refusal: Refusal, budget: usize) -> Reason {
        let reason = Reason::new(refusal.name());
        match refusal {
            Refusal::NodeBudget => self.too_large(it, budget),
            Refusal::RecursionBudget => {
                let growth = it.recursion_so_far + it.callee_size;
                reason.measured(growth, OPERATIONS, self.recursion).admitted_by("inline.recursion", growth)
            }
            Refusal::FrameBudget => {
                let frame = it.frame_with_callee();
                reason.measured(frame, "bytes", self.frame).admitted_by("inline.frame", frame)
            }
            _ => reason,
        }
    }
}
