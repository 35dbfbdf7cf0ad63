//! Partial unrolling: which loops get a [`main_loop`] that runs several rounds for each test, and how many.
//!
//! That saves two or three instructions of a round, and costs several copies of the body. So it is for small loops that
//! count, and that seem to run often.

use super::cold::unless_cold;
use super::forecast::selector_for;
use super::main_loop::{self, Plan};
use super::periodic::known_in_copies;
use super::select::{body_of, loops_to_copy, unless, unless_calling, unless_optimised_for_size};
use super::size::size_of;
use crate::analysis::{CountedExit, Evolution, Loop, Loops, Successor};
use crate::ir::{Builtin, Edit, Graph, Mode, Node, Reason, Unroll, ops};
use crate::pass::heat::HeatMap;
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::transform::LoopBody;

rewrites! { ALL:
    UNROLL "unroll-loop" Other "A new loop runs several rounds at a time, and the old one those that are left.";
}

/// The operations that the copies share: the step of the counter, its test, and the branch.
const SHARED: usize = 3;
/// The limits for a loop whose author asks for unrolling.
const ASKED: Limits = Limits { factor: 64, size: 8192, exits: usize::MAX };

pub(super) fn pass() -> Pass {
    Pass::with_settings("unroll-partly", run)
        .making(ALL, "Lets small counted loops run several rounds for each test.")
        .option("size", 32usize, "The most operations of the unrolled loop.")
        .option("factor", 8usize, "The most rounds at a time.")
        .option("exits", 1usize, "The most edges out of the loop. Each copy repeats all but one.")
        .option("defer", true, "Whether LLVM's optimiser, if it runs afterwards, finds the loop as it was.")
}

#[derive(Clone, Copy)]
struct Limits {
    factor: usize,
    size: usize,
    exits: usize,
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let Some(loops) = loops_to_copy(g) else { return };
    let limits = Limits {
        factor: settings.option::<usize>("factor").min(ASKED.factor),
        size: settings.option("size"),
        exits: settings.option("exits"),
    };
    let defers = settings.option("defer");
    let heat = HeatMap::of(g);
    let mut plans = Vec::new();
    for around in loops.innermost() {
        match plan(g, &loops, &heat, around, limits) {
            Ok(plan) => plans.push(plan),
            Err(reason) => g.decline(around.header, reason),
        }
    }
    // A count may name values of earlier loops, so those are changed later.
    for plan in plans.iter().rev() {
        g.rewrite(UNROLL, plan.body.header(), |g| {
            main_loop::build(g, plan, defers);
        });
    }
}

fn plan(g: &Edit<'_>, loops: &Loops, heat: &HeatMap, around: Loop, limits: Limits) -> Result<Plan, Reason> {
    let hint = g.loop_hints(around.header).unroll;
    if matches!(hint, Unroll::Disable | Unroll::Count(0 | 1)) {
        return Err("disabled-by-hint".into());
    }
    if hint == Unroll::Unspecified {
        unless_optimised_for_size(g)?;
        unless_calling(g, loops, around)?;
    }
    let body = body_of(loops, around)?;
    let most = match hint {
        Unroll::Count(factor) => most_factor(g, &body, Limits { factor: ASKED.factor.min(factor as usize), ..ASKED })?,
        Unroll::Enable | Unroll::Full => most_factor(g, &body, Limits { factor: limits.factor, ..ASKED })?,
        _ => most_factor(g, &body, limits)?,
    };
    let exits = body.exits(g);
    if exits.len() > limits.exits && hint == Unroll::Unspecified {
        let reason = Reason::new("several-exits").measured(exits.len(), "exits", limits.exits);
        return Err(reason.admitted_by("unroll-partly.exits", exits.len()));
    }
    let exit = exit_at_bottom(g, &body, around, &exits)?;
    if is_remainder(g, &body) {
        return Err("already-unrolled".into());
    }
    if hint == Unroll::Unspecified {
        unless_cold(g.view(), loops, heat, around)?;
    }
    unless(body.obstacle_to_peeling(g.view()))?;
    let factor = fitting_factor(most, exit.repeats.constant()).ok_or("too-few-rounds")?;
    let mut rounds = known_in_copies(g, &body, around, factor);
    // The last copy keeps its branch.
    for known in &mut rounds[..factor - 1] {
        known.insert(exit.test, !selector_for(g, exit.exit));
    }
    Ok(Plan { body, exit, factor, rounds })
}

/// The most copies that the limits allow.
fn most_factor(g: &Graph, body: &LoopBody, limits: Limits) -> Result<usize, Reason> {
    let each = size_of(g, body.members(g)).saturating_sub(SHARED).max(1);
    let least = 2 * each + SHARED;
    if least > limits.size {
        return Err(Reason::new("too-large")
            .measured(least, "operations", limits.size)
            .admitted_by("unroll-partly.size", least));
    }
    Ok(limits.factor.min((limits.size - SHARED) / each))
}

/// The counted exit whose other way is the only one back to the header.
fn exit_at_bottom(g: &Graph, body: &LoopBody, around: Loop, exits: &[Successor]) -> Result<CountedExit, Reason> {
    let [back] = body.back_edges(g)[..] else { return Err("not-rotated".into()) };
    let branch = g.producer(back.edge);
    let exit = exits.iter().find(|exit| g.producer(exit.edge) == branch).ok_or("not-rotated")?;
    let counted = Evolution::of(g, around).counted_exit(g, exit.edge);
    // The mode must hold the factor.
    counted.filter(|exit| exit.repeats.mode.bits() >= Mode::I8.bits()).ok_or("unknown-count".into())
}

/// Is this the old loop behind one that an earlier run has made?
fn is_remainder(g: &Graph, body: &LoopBody) -> bool {
    let asks = |n: Node| g.builtin(g.producer(n)) == Some(Builtin::OptimisedAgain);
    body.entries(g).iter().any(|entry| {
        let Some(ops::Cond { selector }) = g.parts(g.producer(entry.edge)) else { return false };
        asks(selector) || g.inputs(selector).iter().any(|&operand| asks(operand))
    })
}

/// The factor, up to `most`, for a loop that repeats so often. One that leaves no rounds over is best.
fn fitting_factor(most: usize, repeats: Option<u64>) -> Option<usize> {
    let rounds = repeats.map(|repeats| u128::from(repeats) + 1);
    let most = rounds.map_or(most, |rounds| rounds.min(most as u128) as usize);
    if most < 2 {
        return None;
    }
    let power_of_two = 1 << most.ilog2();
    let divisor =
        rounds.and_then(|rounds| ((power_of_two / 2).max(2)..=most).rfind(|&factor| rounds % factor as u128 == 0));
    Some(divisor.unwrap_or(power_of_two))
}
