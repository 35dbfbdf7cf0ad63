//! The inliner.
//!
//! Callees come before their callers, so a callee has had its own calls inlined, and has been optimised, by the time
//! it is measured. Every call that is considered ends as inlined or with a [`Refusal`]. Whether a call *can* be inlined
//! is decided by [`obstacle`], whether it *should* by a [`Policy`], and [`splice`] does it.
//!
//! What the splice relies on, and what makes it so:
//!
//! - The body is the one that the call would run, and does the same in another frame. [`obstacle`] asks the entity,
//!   the signatures and the nodes.
//! - The callee has a path to a Return, and an unwind edge of the call leads to a LandingPad. [`obstacle`] checks both.
//! - End keeps the callee's loops, and its effects are on the chain of memory. The verifier checks both.
//! - The call is on the chain of memory. If it is not, the splice repairs the chain.
//! - No other thread edits the callee. No function calls another of its group.

mod budgets;
mod choice;
mod copier;
mod exits;
mod frame;
mod functions;
mod legality;
mod limits;
mod policy;
mod restricted;
mod rounds;
mod savings;
mod splice;
mod unwinding;

pub use budgets::Budgets;
pub use legality::{Refusal, Traits, obstacle};
pub use policy::{Candidate, Policy, Verdict};
pub use splice::splice;

use self::choice::Inliner;
use self::functions::Functions;
use self::limits::Limits;
use super::{Catalog, Pass, Run, Settings};
use crate::Result;
use crate::analysis::Mentions;

pub(super) fn pass() -> Pass {
    let summary = "Inlines calls, callees first, and optimises each small caller again.";
    let usual = Budgets::default();
    Pass::on_program("inline", run)
        .making(rounds::ALL, summary)
        .option("callee", usual.callee, "The size of the largest callee at an ordinary call.")
        .option("tiny", usual.tiny, "The size of a callee that is inlined whatever the caller has spent.")
        .option("caller", usual.caller, "How much one caller may grow, beyond half of its own size.")
        .option("recursion", usual.recursion, "How much one caller may grow through recursive calls.")
        .option("frame", usual.frame, "The bytes up to which a caller's frame may grow.")
}

fn budgets_in_options(settings: &Settings) -> Budgets {
    Budgets {
        caller: settings.option("caller"),
        callee: settings.option("callee"),
        tiny: settings.option("tiny"),
        recursion: settings.option("recursion"),
        frame: settings.option("frame"),
    }
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let (mut functions, groups) = Functions::in_groups(run.program());
    let limits = Limits::of(run.program());
    let settings = run.settings();
    // An option that is set takes the place of the pipeline's policy.
    let budgets = budgets_in_options(settings);
    let policy = if budgets == Budgets::default() { &*settings.inlining } else { &budgets };
    let catalog = Catalog::built_in();
    let loop_passes = [catalog.pass("rotate")?, catalog.pass("loop-memory")?];
    for group in groups {
        let inliner = Inliner { functions: &functions, limits: &limits, policy, settings, loop_passes: &loop_passes };
        run.edit_each(&group, |g| {
            rounds::inline_into(g, &inliner);
            restricted::use_promises(g, &inliner);
            // The next pass will ask this of every function, and the graph is still in the cache now.
            g.analysis::<Mentions>();
        })?;
        limits.check(run.program(), &functions)?;
        functions.finish(&group);
    }
    Ok(())
}
