//! Removing the functions and variables that nothing visible from outside the module leads to.
//!
//! A graph names an entity only through an Address, also inside carried text. Whatever is needed in a way that we
//! cannot see is not [discardable](crate::ir::Global::is_discardable).
//!
//! Each entity goes in a rewrite of its own, after all that name it. Those that name each other go together.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use slotmap::SecondaryMap;

use crate::analysis::Mentions;
use crate::ir::{Definition, Entity, Map, Program, Set, Text};
use crate::pass::{Pass, Run};
use crate::{Result, rewrites};

rewrites! { ALL:
    REMOVE "remove-unused" Dead "A function or variable that nothing uses, and no other module can see, is removed.";
}

/// For each entity, those that must stay if it does.
type Needs = SecondaryMap<Entity, Vec<Entity>>;

pub(super) fn pass() -> Pass {
    Pass::on_program("unused-functions", run).making(ALL, "Removes the functions and variables that nothing uses.")
}

fn run(run: &mut Run<'_>) -> Result<()> {
    let mut needs = needs_of(run.program());
    forget_used(run.program(), &mut needs);
    // The driver may skip a rewrite, and then what that group needs stays too.
    let mut still_needed = Set::<Entity>::default();
    for group in groups_from_the_top(&needs) {
        let is_needed = group.iter().any(|entity| still_needed.contains(entity));
        if is_needed || !run.remove(REMOVE, &group)? {
            still_needed.extend(group.iter().flat_map(|&entity| &needs[entity]));
        }
    }
    Ok(())
}

fn needs_of(program: &Program) -> Needs {
    let mut needs: Needs = program.globals().map(|(entity, global)| (entity, global.references())).collect();
    for (g, mentions) in Mentions::of_all(program) {
        needs[g.entity()].extend(mentions.addresses.iter().map(|mention| mention.entity));
    }
    let mut last_of_comdat = Map::<Text, Entity>::default();
    for (entity, global) in program.globals() {
        // A function's blocks name their labels.
        if let Definition::Label(function) = global.definition
            && let Some(needed) = needs.get_mut(function)
        {
            needed.push(entity);
        }
        // The linker keeps or drops a comdat as a whole.
        if global.spelling.comdat != Text::EMPTY
            && let Some(other) = last_of_comdat.insert(global.spelling.comdat, entity)
        {
            needs[entity].push(other);
            needs[other].push(entity);
        }
    }
    needs
}

/// Leaves only the entities that nothing visible leads to.
fn forget_used(program: &Program, needs: &mut Needs) {
    let mut pending = Vec::new();
    for (entity, global) in program.globals() {
        if !global.is_discardable() && !matches!(global.definition, Definition::Label(_)) {
            pending.push(entity);
        }
    }
    while let Some(entity) = pending.pop() {
        pending.extend(needs.remove(entity).unwrap_or_default());
    }
}

/// The entities in groups that need each other. Each group comes before those that it needs.
fn groups_from_the_top(needs: &Needs) -> Vec<Vec<Entity>> {
    let mut graph = DiGraph::<Entity, ()>::new();
    let vertices: SecondaryMap<Entity, NodeIndex> =
        needs.keys().map(|entity| (entity, graph.add_node(entity))).collect();
    for (entity, needed) in needs {
        for &vertex in needed.iter().filter_map(|&other| vertices.get(other)) {
            graph.add_edge(vertices[entity], vertex, ());
        }
    }
    let mut groups = Vec::new();
    for mut component in kosaraju_scc(&graph).into_iter().rev() {
        component.sort_unstable();
        groups.push(component.into_iter().map(|vertex| graph[vertex]).collect());
    }
    groups
}
