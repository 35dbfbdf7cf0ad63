//! Variables that nobody writes become constants, and those that nobody reads lose their stores.
//!
//! Both need a variable that no other module can name, and whose address is used only by accesses that we see.

use super::tidy::{is_worth_tidying, tidy};
use crate::analysis::{Mentions, PointerUse, Usage, Usages, for_each_pointer_use};
use crate::ir::{Definition, Edit, Entity, Global, Graph, Node, Program, Set, ops};
use crate::pass::{Pass, Run};
use crate::{Result, rewrites};

rewrites! { ALL:
    NEVER_WRITTEN "variable-never-written" ReadConstant "A variable that nothing writes becomes a constant.";
    NEVER_READ "variable-never-read" WriteAfterWrite "A store to a variable that nothing reads is removed.";
}

pub(super) fn pass() -> Pass {
    Pass::on_program("constant-variables", run)
        .making(ALL, "Makes constants of the variables that nothing writes, and drops the stores that nothing reads.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let usages = Usages::of(run.program());
    let mut constants = Set::default();
    let mut unread = Set::default();
    for variable in writable_variables(run.program()) {
        let usage = usages.get(variable);
        if usage.intersects(Usage::ESCAPES | Usage::CALLED) {
            continue;
        }
        if usage.contains(Usage::READ) && !usage.contains(Usage::WRITTEN) {
            if run.rewrite(NEVER_WRITTEN, variable, |program| program.update(variable, make_constant))? {
                constants.insert(variable);
            }
        } else if usage.contains(Usage::WRITTEN) && !usage.intersects(Usage::READ | Usage::JOINED) {
            // After a join, a store might be meant for another object.
            unread.insert(variable);
        }
    }
    if constants.is_empty() && unread.is_empty() {
        return Ok(());
    }

    // A pointer to a function must be read before the inliner runs, however large its reader is.
    let program = run.program();
    let is_urgent = |variable: &Entity| !program[*variable].references().is_empty();
    let urgent: Set<Entity> = constants.iter().copied().filter(is_urgent).collect();
    let mut writers = Vec::new();
    let mut readers = Vec::new();
    for (g, mentions) in Mentions::of_all(program) {
        let names = |variables: &Set<Entity>| mentions.addresses.iter().any(|it| variables.contains(&it.entity));
        if names(&unread) {
            writers.push(g.entity());
        }
        if names(if is_worth_tidying(&g) { &constants } else { &urgent }) {
            readers.push(g.entity());
        }
    }
    let settings = run.settings();
    run.edit_each(&writers, |g| remove_stores(g, &unread))?;
    run.edit_each(&readers, |g| tidy(g, settings))
}

/// The variables that are no constants, and whose first content we know.
fn writable_variables(program: &Program) -> Vec<Entity> {
    let is_writable = |global: &Global| global.variable().is_some_and(|variable| !variable.constant);
    let wanted = program.globals().filter(|(_, global)| is_writable(global) && global.initial_content().is_some());
    wanted.map(|(entity, _)| entity).collect()
}

fn make_constant(global: &mut Global) {
    if let Definition::Variable(variable) = &mut global.definition {
        variable.constant = true;
    }
}

fn remove_stores(g: &mut Edit<'_>, unread: &Set<Entity>) {
    let mut stores = Vec::new();
    for mention in &g.analysis::<Mentions>().addresses {
        if unread.contains(&mention.entity) {
            for_each_pointer_use(g, mention.address, |user, kind| {
                if kind == PointerUse::Write {
                    stores.push(user);
                }
            });
        }
    }
    for store in stores {
        if may_store_an_allocation(g, store) {
            g.decline(store, "keeps-an-object-reachable");
        } else {
            g.rewrite(NEVER_READ, store, |g| g.bypass(store));
        }
    }
}

/// A leak checker or a garbage collector reads variables, to find the objects that are still in use.
fn may_store_an_allocation(g: &Graph, store: Node) -> bool {
    match g.parts(store) {
        Some(ops::Store { value, .. }) => {
            (g.mode(value).is_pointer() || g.mode(value).is_opaque()) && !g.is_leaf(value)
        }
        None => true,
    }
}
