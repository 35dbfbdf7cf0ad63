//! Scalar replacement: locals, and the fields of structs and small arrays, move from the frame into SSA values.
//!
//! A slot qualifies if it is only accessed at constant offsets (`slots`). Loads through a choice of
//! addresses become a choice of Loads (`merges`), and wide accesses are split along the narrow ones (`split`).
//! Accesses that overlap then make up one variable, and each variable is rewritten
//! on its own (`ssa`). Last, a slot that is no longer accessed loses its lifetime markers (`lifetimes`).

mod edges;
mod events;
mod frontier;
mod lifetimes;
mod merges;
mod pieces;
mod rewrites;
mod slots;
mod split;
mod ssa;
mod wide;
mod words;

pub(super) use self::edges::{can_load_on_edge, load_on_edge};
pub(super) use self::lifetimes::drop_idle_markers;
use self::rewrites::{ALL, SPILL_PARAMETER};
use self::slots::{Frame, MERGED, Refusal, Usage};
pub(super) use self::wide::fill_bytes;
use crate::analysis::Aliasing;
use crate::ir::{Edit, Local, Make, Slot};
use crate::pass::Pass;
use crate::transform::{fill_slot, redirect};

/// The most times that promoting is repeated.
const MOST_ROUNDS: usize = 6;

pub(super) fn pass() -> Pass {
    Pass::new("scalars", run).making(ALL, "Moves locals, and the parts of structs and small arrays, into SSA values.")
}

pub(super) fn run(g: &mut Edit<'_>) {
    if g.slots().len() == 0 {
        return;
    }
    // After a second return a local must still hold what it held. An SSA value may by then have lost its register.
    if g.view().calls_returns_twice() {
        g.decline(g.start(), "returns-twice");
        return;
    }
    for slot in g.slots() {
        spill_parameter(g, slot);
    }
    // A slot whose address is stored in another escapes only until that one is promoted, so it takes a further round.
    for round in 1..=MOST_ROUNDS {
        let mut frame = Frame::of(g);
        let usage = prepare(g, &mut frame);
        let (variables, refusals) = usage.variables(g.context(), &frame);
        let may_free_a_slot = !refusals.is_empty() && variables.iter().any(|variable| variable.holds_slot_address(g));
        ssa::promote(g, &variables);
        if round == MOST_ROUNDS || !may_free_a_slot {
            for Refusal { slot, mut reason } in refusals {
                // The Store that took the address may just have been promoted.
                reason.obstacle = reason.obstacle.filter(|&obstacle| g.is_live(obstacle));
                g.decline(frame.addresses(slot)[0], reason);
            }
            break;
        }
        g.drop_unused(|_, _| {});
    }
    drop_idle_markers(g);
}

/// Brings the accesses of the slots into a form that can be promoted, and gives them.
fn prepare(g: &mut Edit<'_>, frame: &mut Frame) -> Usage {
    let mut usage = Usage::of(g, frame);
    let epoch = g.epoch();
    let aliasing = Aliasing::of(g);
    for refusal in usage.refusals.iter().filter(|refusal| refusal.reason.name == MERGED) {
        merges::resolve(g, &aliasing, frame.addresses(refusal.slot));
    }
    if g.epoch() != epoch {
        g.drop_unused(|_, _| {});
        *frame = Frame::of(g);
        usage = Usage::of(g, frame);
    }
    if split::run(g, frame, &usage) {
        usage = Usage::of(g, frame);
    }
    usage
}

/// If the slot holds an argument on entry, says so with a Store, which makes it a slot like any other.
fn spill_parameter(g: &mut Edit<'_>, slot: Slot) {
    let local = g.local(slot);
    let Some(index) = local.parameter else { return };
    let Some(&param) = g.signature().params.get(index as usize) else { return };
    g.rewrite(SPILL_PARAMETER, g.start(), |g| {
        g.set_slot(slot, Local { parameter: None, ..local });
        let before = g.initial_memory();
        let argument = g.param(index as usize);
        let first_new = g.id_bound();
        let after = fill_slot(g, before, slot, argument, param.by_value);
        redirect(g, before, after, |_, user, _| user.index() < first_new);
    });
}
