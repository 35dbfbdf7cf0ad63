//! Removing the functions and variables that nothing visible from outside the module leads to.

use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::{Pass, Run};
use crate::ir::{Definition, Entity, Map, Op, Text, View};
use crate::{Result, rewrites};

rewrites! { ALL:
    REMOVE "remove-unused" Dead "Functions and variables that nothing uses, and no other module can see, are removed.";
}

pub(super) fn pass() -> Pass {
    Pass::on_program("unused-functions", run).making(ALL, "Removes the functions and variables that nothing uses.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let program = run.program();
    let graphs: Vec<_> = program.graphs().collect();
    let addressed =
        |g: &View<'_>| (g.entity(), g.nodes_of(Op::Address).into_iter().filter_map(|n| g.addressed(n)).collect());
    let addressed: SecondaryMap<Entity, Vec<Entity>> =
        graphs.par_iter().map(addressed).collect::<Vec<_>>().into_iter().collect();
    // The linker keeps or drops a comdat as a whole, and a function's blocks name their labels.
    let (mut comdats, mut labels) = (Map::<Text, Vec<Entity>>::default(), Map::<Entity, Vec<Entity>>::default());
    let mut pending = Vec::new();
    for (entity, global) in program.globals() {
        if global.spelling.comdat != Text::EMPTY {
            comdats.entry(global.spelling.comdat).or_default().push(entity);
        }
        match global.definition {
            Definition::Label(function) => labels.entry(function).or_default().push(entity),
            _ if !global.linkage.is_discardable() => pending.push(entity),
            _ => {}
        }
    }
    let mut used = SecondaryMap::new();
    while let Some(entity) = pending.pop() {
        if let Some(global) = program.get(entity).filter(|_| used.insert(entity, ()).is_none()) {
            pending.extend(global.references());
            pending.extend(addressed.get(entity).into_iter().flatten());
            pending.extend(comdats.remove(&global.spelling.comdat).into_iter().chain(labels.remove(&entity)).flatten());
        }
    }
    let unused: Vec<Entity> = program.globals().map(|row| row.0).filter(|&entity| !used.contains_key(entity)).collect();
    run.remove(REMOVE, &unused).map(drop)
}
