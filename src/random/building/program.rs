//! The program as a whole.

use super::body::Body;
use super::shared::Shared;
use crate::Result;
use crate::build::Builder;
use crate::ir::{Cause, Entity, Hooks, Program, Set};
use crate::random::recipe::Recipe;

pub(in crate::random) fn build(recipe: &Recipe, mut hooks: impl Hooks) -> Result<Program> {
    let mut program = Program::default();
    let shared = Shared::declare(&mut program, recipe)?;
    for (index, &function) in shared.functions.iter().enumerate() {
        Builder::build(&mut program, function, &mut hooks, |b| {
            b.use_rules(None);
            Body::new(b, &shared, index).build();
        })?;
    }
    if !recipe.has_unused_entities {
        let used = addressed_entities(&program);
        for entity in shared.optional().into_iter().filter(|entity| !used.contains(entity)) {
            program.remove(entity, Cause::default(), &mut hooks)?;
        }
    }
    Ok(program)
}

fn addressed_entities(program: &Program) -> Set<Entity> {
    let mut used = Set::default();
    for g in program.graphs() {
        used.extend(g.nodes().filter_map(|n| g.addressed(n)));
    }
    used
}
