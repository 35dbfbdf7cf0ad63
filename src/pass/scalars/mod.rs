//! Scalar replacement: locals, and the fields of structs and small arrays, move from the frame into SSA values.
//!
//! A slot qualifies if it is only accessed at constant offsets. Copies and aggregate accesses are first split into
//! scalar ones (`split`). Accesses that overlap then make up one variable (`slots`), and each variable is rewritten
//! on its own (`ssa`).

mod slots;
mod split;
mod ssa;

use self::slots::Usage;
use super::Pass;
use crate::ir::{Edit, Local, Make, Slot};
use crate::rewrites;
use crate::transform::{fill_slot, redirect};

rewrites! { ALL:
    PROMOTE "promote" ScalarReplacement "The loads and stores of one variable become SSA values.";
    SPLIT "split-access" ScalarReplacement "A copy, fill or aggregate access of a local becomes scalar ones.";
    SPILL_PARAMETER "spill-parameter" ScalarReplacement "A slot that holds an argument on entry gets a Store that says so.";
}

/// Promoting a pointer frees the slot that it pointed to for the next round.
const ROUNDS: usize = 6;

pub(super) fn pass() -> Pass {
    Pass::new("scalars", run).making(ALL, "Moves locals, and the parts of structs and small arrays, into SSA values.")
}

pub(super) fn run(g: &mut Edit<'_>) {
    for slot in g.slots().filter(|&slot| g.local(slot).parameter.is_some()).collect::<Vec<_>>() {
        spill_parameter(g, slot);
    }
    for round in 1..=ROUNDS {
        let mut usage = Usage::of(g);
        // Splitting a copy between two slots changes the accesses of both.
        for _ in 0..ROUNDS {
            if !split::run(g, &usage) {
                break;
            }
            g.drop_unused(|_, _| {});
            usage = Usage::of(g);
        }
        let (variables, refused) = usage.variables(g);
        let has_freed = !variables.is_empty() && ssa::promote(g, &variables);
        if round == ROUNDS || !has_freed || refused.is_empty() {
            return refused.into_iter().for_each(|(address, reason)| {
                if g.is_live(address) {
                    g.decline(address, reason);
                }
            });
        }
        g.drop_unused(|_, _| {});
    }
}

fn spill_parameter(g: &mut Edit<'_>, slot: Slot) {
    let local = g.local(slot);
    let Some((index, param)) = local.parameter.and_then(|i| Some((i, *g.signature().params.get(i as usize)?))) else {
        return;
    };
    g.rewrite(SPILL_PARAMETER, g.start(), |g| {
        g.set_slot(slot, Local { parameter: None, ..local });
        let (before, argument, first_new) = (g.initial_memory(), g.param(index as usize), g.id_bound());
        let after = fill_slot(g, before, slot, argument, param.by_value);
        redirect(g, before, after, |_, user, _| user.index() < first_new);
    });
}
