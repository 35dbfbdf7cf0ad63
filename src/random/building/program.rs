//! The program as a whole.

use super::body::{Body, Promised};
use super::shared::Shared;
use crate::Result;
use crate::build::Builder;
use crate::ir::{Cause, Edit, Entity, Hooks, LoopHints, Program, Set};
use crate::random::recipe::Recipe;

pub(in crate::random) fn build(recipe: &Recipe, mut hooks: impl Hooks) -> Result<Program> {
    let mut program = Program::default();
    let shared = Shared::declare(&mut program, recipe)?;
    for (index, &function) in shared.functions.iter().enumerate() {
        let promised = Builder::build(&mut program, function, &mut hooks, |b| {
            b.use_rules(None);
            Body::new(b, &shared, index).build()
        })?;
        if recipe.makes_promises {
            program.edit(function, &mut hooks, |g| make_promises(g, &promised))?;
        }
    }
    if !recipe.has_unused_entities {
        let used = addressed_entities(&program);
        for entity in shared.optional().into_iter().filter(|entity| !used.contains(entity)) {
            program.remove(entity, Cause::default(), &mut hooks)?;
        }
    }
    Ok(program)
}

/// The builder has dropped the nodes that nothing needs.
fn make_promises(g: &mut Edit<'_>, promised: &Promised) {
    for &(n, promises) in &promised.nodes {
        if g.is_live(n) {
            g.promise(n, promises);
        }
    }
    for &header in &promised.headers {
        if g.is_live(header) {
            g.set_loop_hints(header, LoopHints { must_progress: true, ..LoopHints::default() });
        }
    }
}

fn addressed_entities(program: &Program) -> Set<Entity> {
    let mut used = Set::default();
    for g in program.graphs() {
        used.extend(g.nodes().filter_map(|n| g.addressed(n)));
    }
    used
}
