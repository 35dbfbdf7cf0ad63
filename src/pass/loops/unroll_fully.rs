//! Full unrolling: a loop becomes one copy of its body for each round.
//!
//! A [`Forecast`] runs the rounds until one cannot jump back. So the loop need not count in even steps, and it may have
//! other exits, which stay in the copies. Only what does not fold counts towards the size.

use super::forecast::{self, Forecast, selector_for};
use super::select::{body_of, loops_to_copy, unless};
use super::size::size_of;
use crate::analysis::{Evolution, Loop, Loops};
use crate::ir::ops::Branch;
use crate::ir::{CallFlags, Edit, Graph, Node, Reason, Unroll, Value, ops};
use crate::pass::{Pass, Settings};
use crate::rewrites;
use crate::transform::{Known, LoopBody, LoopTools, successors};

rewrites! { ALL:
    EXPAND "expand-loop" Other "A loop of few rounds becomes a copy of its body for each.";
}

/// The most levels of a nest of loops that one run unrolls.
const MOST_LEVELS: usize = 4;

/// The limits for a loop whose author asks for unrolling.
const ASKED: Limits = Limits { size: 8192, rounds: 1024 };

pub(super) fn pass() -> Pass {
    Pass::with_settings("unroll-fully", run)
        .making(ALL, "Replaces a loop of few rounds by a copy of its body for each.")
        .option("size", 150usize, "The most operations of all copies together, without those that fold.")
        .option("rounds", 64usize, "The most rounds.")
}

#[derive(Clone, Copy)]
struct Limits {
    size: usize,
    rounds: usize,
}

/// The exit that a loop takes after a constant number of rounds, unless it has taken another before.
#[derive(Clone, Copy)]
struct LastExit {
    test: Node,
    leaves_on: Value,
    repeats: u64,
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let limits = Limits { size: settings.option("size"), rounds: settings.option("rounds") };
    // After the first level, only the loops around those that are gone can have become small enough.
    let mut parents: Option<Vec<Node>> = None;
    for _ in 0..MOST_LEVELS {
        let Some(loops) = loops_to_copy(g) else { return };
        let mut candidates = loops.innermost();
        if let Some(parents) = &parents {
            candidates.retain(|around| parents.binary_search(&around.header).is_ok());
        }
        let mut freed = unroll_all(g, &loops, &candidates, limits);
        if freed.is_empty() {
            return;
        }
        freed.sort_unstable();
        parents = Some(freed);
    }
}

/// Unrolls those of some innermost loops that are worth it, and gives the headers of the loops around those.
fn unroll_all(g: &mut Edit<'_>, loops: &Loops, candidates: &[Loop], limits: Limits) -> Vec<Node> {
    // Counts need the analyses, so all are found before the first change.
    let mut counted = Vec::new();
    for &around in candidates {
        if may_have_constant_count(g, loops, around) {
            counted.push((around, last_exit(g, around)));
        } else {
            g.decline(around.header, "unknown-count");
        }
    }
    let mut parents = Vec::new();
    for (around, last_exit) in counted {
        match plan(g, loops, around, last_exit, limits) {
            Ok(Plan { body, rounds }) => {
                let entries: Vec<Node> = body.entries(g).iter().map(|entry| entry.edge).collect();
                let is_gone = g.rewrite(EXPAND, around.header, |g| {
                    g.peel_rounds(&body, &entries, &rounds);
                });
                if is_gone {
                    parents.extend(around.parent);
                }
            }
            Err(reason) => g.decline(around.header, reason),
        }
    }
    parents
}

/// Does some exit depend on constants alone, or compare with a bound that may lie a constant away from a first value?
fn may_have_constant_count(g: &Graph, loops: &Loops, around: Loop) -> bool {
    let is_inside = |n: Node| loops.contains(around, g.block(n));
    let mut first_values = Vec::new();
    for phi in g.phis(around.header) {
        first_values.extend(g.inputs(phi).iter().filter(|&&value| !is_inside(value)));
    }
    let is_near_a_first = |bound: Node| first_values.iter().any(|&first| base_of(g, first) == base_of(g, bound));
    let may_decide = |selector: Node| match g.parts(selector) {
        Some(ops::Cmp { left, right, .. }) => [left, right].into_iter().any(|it| !is_inside(it) && is_near_a_first(it)),
        None => first_values.iter().any(|&first| g.is_const(first)),
    };
    loops.blocks(around).iter().any(|&block| {
        let selector = g.terminator(block).and_then(|last| g.parts(last)).map(|Branch { selector }| selector);
        selector.is_some_and(may_decide) && successors(g, block).iter().any(|way| !is_inside(way.block))
    })
}

/// The value without the constant that is added to it; `None` for a constant.
fn base_of(g: &Graph, n: Node) -> Option<Node> {
    match g.parts(n) {
        Some(ops::Add { left, right }) if g.is_const(right) => Some(left),
        _ => (!g.is_const(n)).then_some(n),
    }
}

fn last_exit(g: &Graph, around: Loop) -> Option<LastExit> {
    let exits = Evolution::of(g, around).counted_exits(g);
    let constant_exits = exits.iter().filter(|exit| !exit.repeats.may_miss).filter_map(|exit| {
        Some(LastExit { test: exit.test, leaves_on: selector_for(g, exit.exit), repeats: exit.repeats.constant()? })
    });
    constant_exits.min_by_key(|exit| exit.repeats)
}

struct Plan {
    body: LoopBody,
    rounds: Vec<Known>,
}

fn plan(g: &Edit<'_>, loops: &Loops, around: Loop, last: Option<LastExit>, limits: Limits) -> Result<Plan, Reason> {
    let body = body_of(loops, around)?;
    let limits = limits_for(g, &body, last, limits)?;
    if let Some(last) = last
        && last.repeats >= limits.rounds as u64
    {
        let rounds = last.repeats.saturating_add(1);
        let reason = Reason::new("too-many-rounds").measured(rounds, "rounds", limits.rounds);
        return Err(reason.admitted_by("unroll-fully.rounds", rounds));
    }
    let first = forecast::on_entry(g, &body);
    if last.is_none() && first.is_empty() {
        return Err("unknown-count".into());
    }
    unless(body.obstacle_to_peeling(g.view()))?;
    let rounds = foresee_rounds(g, &body, first, last, limits)?;
    Ok(Plan { body, rounds })
}

/// The limits as the hints of a loop change them.
fn limits_for(g: &Graph, body: &LoopBody, last: Option<LastExit>, limits: Limits) -> Result<Limits, Reason> {
    match g.loop_hints(body.header()).unroll {
        Unroll::Disable => Err("disabled-by-hint".into()),
        Unroll::Count(factor) if last.is_none_or(|last| last.repeats >= factor.into()) => Err("factor-by-hint".into()),
        Unroll::Full | Unroll::Enable | Unroll::Count(_) => {
            Ok(Limits { size: limits.size.max(ASKED.size), rounds: limits.rounds.max(ASKED.rounds) })
        }
        Unroll::Unspecified => {
            let allowed = if g.signature().flags.contains(CallFlags::OPT_SIZE) { 0 } else { limits.size };
            // Copies that are no larger than the loop are always welcome.
            Ok(Limits { size: allowed.max(size_of(g, body.members(g))), ..limits })
        }
    }
}

/// What is known in each round, if the loop ends within the limits.
fn foresee_rounds(
    g: &Edit<'_>,
    body: &LoopBody,
    first: Known,
    last: Option<LastExit>,
    limits: Limits,
) -> Result<Vec<Known>, Reason> {
    let members = body.members_in_order(g);
    let exits = body.exits(g);
    let mut rounds = Vec::new();
    let mut size = 0;
    let mut next = Some(first);
    while let Some(mut known) = next {
        if let Some(LastExit { test, leaves_on, repeats }) = last {
            known.insert(test, if rounds.len() as u64 == repeats { leaves_on } else { !leaves_on });
        }
        let round = Forecast::of(g.view(), &members, known);
        size += round.size;
        next = round.next(g, body);
        // Without a count, the search goes on only while constants steer the loop.
        let is_steered = next.is_none() || exits.iter().any(|exit| !round.may_take(exit.edge));
        rounds.push(round.known);
        match last {
            None if !is_steered || size > limits.size || rounds.len() > limits.rounds => {
                return Err("unknown-count".into());
            }
            Some(last) if size > limits.size => {
                let rounds_left = (last.repeats as usize + 1).saturating_sub(rounds.len());
                let at_most = size + rounds_left * size_of(g, members.iter().copied());
                let reason =
                    Reason::new("too-large").measured(size + rounds_left * round.size, "operations", limits.size);
                return Err(reason.admitted_by("unroll-fully.size", at_most));
            }
            _ => {}
        }
    }
    Ok(rounds)
}
