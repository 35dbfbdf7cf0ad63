//! Removing the functions and variables that nothing visible from outside the module leads to.
//!
//! A graph names an entity only through an Address, also inside carried text. Whatever is needed in a way that we
//! cannot see is not [discardable](crate::ir::Global::is_discardable).

use rayon::prelude::*;
use slotmap::SecondaryMap;

use crate::ir::{Definition, Entity, Map, Op, Program, Text, View};
use crate::pass::{Pass, Run};
use crate::{Result, rewrites};

rewrites! { ALL:
    REMOVE "remove-unused" Dead "Functions and variables that nothing uses, and no other module can see, are removed.";
}

pub(super) fn pass() -> Pass {
    Pass::on_program("unused-functions", run).making(ALL, "Removes the functions and variables that nothing uses.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let unused = unused_entities(run.program());
    run.remove(REMOVE, &unused)?;
    Ok(())
}

fn unused_entities(program: &Program) -> Vec<Entity> {
    let mut needs = needs_of_graphs(program);
    // The linker keeps or drops a comdat as a whole.
    let mut comdats = Map::<Text, Vec<Entity>>::default();
    let mut pending = Vec::new();
    for (entity, global) in program.globals() {
        if global.spelling.comdat != Text::EMPTY {
            comdats.entry(global.spelling.comdat).or_default().push(entity);
        }
        if let Definition::Label(function) = global.definition {
            // A function's blocks name their labels.
            if let Some(needed) = needs.get_mut(function) {
                needed.push(entity);
            }
        } else if !global.is_discardable() {
            pending.push(entity);
        }
    }

    let mut used = SecondaryMap::new();
    while let Some(entity) = pending.pop() {
        let Some(global) = program.get(entity) else { continue };
        if used.insert(entity, ()).is_none() {
            pending.extend(global.references());
            pending.extend(needs.remove(entity).unwrap_or_default());
            pending.extend(comdats.remove(&global.spelling.comdat).unwrap_or_default());
        }
    }
    program.globals().map(|(entity, _)| entity).filter(|&entity| !used.contains_key(entity)).collect()
}

/// For each defined function, the entities whose addresses its graph takes.
fn needs_of_graphs(program: &Program) -> SecondaryMap<Entity, Vec<Entity>> {
    let graphs: Vec<View<'_>> = program.graphs().collect();
    let addressed = |g: &View<'_>| g.nodes_of(Op::Address).into_iter().filter_map(|n| g.addressed(n)).collect();
    let needs: Vec<Vec<Entity>> = graphs.par_iter().map(addressed).collect();
    graphs.iter().map(|g| g.entity()).zip(needs).collect()
}
