//! Scalar replacement: locals, and the fields of structs and small arrays, move from the frame into SSA values.
//!
//! A slot qualifies if it is only accessed at constant offsets (`slots`). Copies and aggregate accesses are first
//! split into scalar ones (`split`). Accesses that overlap then make up one variable, and each variable is rewritten
//! on its own (`ssa`). Last, a slot that is no longer accessed loses its lifetime markers (`lifetimes`).

mod events;
mod frontier;
mod lifetimes;
mod rewrites;
mod slots;
mod split;
mod ssa;

pub(super) use self::lifetimes::drop_idle_markers;
use self::rewrites::{ALL, SPILL_PARAMETER};
use self::slots::{Refusal, Usage};
use crate::ir::{Edit, Local, Make, Slot};
use crate::pass::Pass;
use crate::transform::{fill_slot, redirect};

/// The most times that splitting, or promoting, is repeated.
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
    for Refusal { address, reason } in promote_in_rounds(g) {
        if g.is_live(address) {
            g.decline(address, reason);
        }
    }
    drop_idle_markers(g);
}

/// Promotes what it can, and gives the slots that stay in memory.
///
/// A slot whose address is stored in another escapes only until that one is promoted, so it takes a further round.
fn promote_in_rounds(g: &mut Edit<'_>) -> Vec<Refusal> {
    let mut round = 1;
    loop {
        let usage = split_accesses(g);
        let (variables, refusals) = usage.variables();
        let may_free_a_slot = variables.iter().any(|variable| variable.holds_slot_address(g));
        ssa::promote(g, &variables);
        if round == MOST_ROUNDS || refusals.is_empty() || !may_free_a_slot {
            return refusals;
        }
        g.drop_unused(|_, _| {});
        round += 1;
    }
}

/// Splits copies and aggregate accesses, and gives the accesses that there are afterwards.
fn split_accesses(g: &mut Edit<'_>) -> Usage {
    let mut usage = Usage::of(g);
    // Splitting a copy between two slots changes the accesses of both.
    for _ in 0..MOST_ROUNDS {
        if !split::run(g, &usage) {
            break;
        }
        g.drop_unused(|_, _| {});
        usage = Usage::of(g);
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
