//! What the inliner knows about each defined function, and the order in which it takes them.

use std::ops::Index;
use std::sync::OnceLock;

use slotmap::SecondaryMap;

use super::legality::Traits;
use crate::analysis::{CallGraph, Mentions, Usage};
use crate::ir::{Definition, Entity, Graph, Node, Program};
use crate::pass::heat::HeatMap;

/// A cycle of calls is cut at a function of more nodes than this, so that the small ones on it are done before their callers.
const RARELY_INLINED: usize = 150;

/// The most aliases that are followed to a function.
const MOST_ALIASES: usize = 16;

/// What is known about a defined function.
#[derive(Default)]
pub(super) struct Known {
    /// How often the program names it.
    pub uses: usize,
    /// Its own calls have been considered.
    pub is_done: bool,
    /// See [`Candidate::callee_nesting`](super::Candidate::callee_nesting). It is set as the function is done.
    pub nesting: OnceLock<u32>,
    /// They are found when a call first needs them.
    pub traits: OnceLock<Traits>,
    /// So is this, when a copy of one of its calls is looked at again.
    pub heat: OnceLock<HeatMap>,
    /// It calls itself, directly or not.
    pub is_on_cycle: bool,
}

/// The defined functions.
pub(super) struct Functions(SecondaryMap<Entity, Known>);

impl Functions {
    /// The functions of a program; and groups of them, callees first, in each of which none calls another.
    pub fn in_groups(program: &Program) -> (Functions, Vec<Vec<Entity>>) {
        let mentions = Mentions::of_all(program);
        let mut known: SecondaryMap<Entity, Known> =
            mentions.iter().map(|(g, _)| (g.entity(), Known::default())).collect();
        let mut count_use = |entity: Entity| {
            if let Some(function) = known.get_mut(entity) {
                function.uses += 1;
            }
        };
        let mut calls = Vec::with_capacity(mentions.len());
        for (g, mentions) in &mentions {
            let callees: Vec<Entity> = mentions.calls.iter().map(|it| behind_aliases(program, it.callee)).collect();
            for &callee in &callees {
                count_use(callee);
            }
            for mention in mentions.addresses.iter().filter(|mention| mention.usage != Usage::CALLED) {
                count_use(behind_aliases(program, mention.entity));
            }
            calls.push((g.entity(), callees));
        }
        for entity in program.globals().flat_map(|(_, global)| global.references()) {
            count_use(entity);
        }

        let calls = CallGraph::from_calls(calls);
        for (function, known) in &mut known {
            let calls_itself = calls.callees(function).any(|callee| callee == function);
            known.is_on_cycle = calls_itself || calls.is_mutually_recursive(function);
        }
        let groups = calls.bottom_up(|function| {
            let is_large = program.graph(function).is_some_and(|g| g.node_count() > RARELY_INLINED);
            is_large && known[function].uses > 1
        });
        (Functions(known), groups)
    }

    /// Notes that the calls of these functions have been considered, which may have changed their bodies.
    pub fn finish(&mut self, group: &[Entity]) {
        for &function in group {
            let known = &mut self.0[function];
            known.is_done = true;
            known.traits.take();
            known.heat.take();
        }
    }

    /// Is this a defined function that another thread may be working on, so that its graph is not in the program?
    pub fn is_checked_out(&self, program: &Program, function: Entity) -> bool {
        self.0.contains_key(function) && program.graph(function).is_none()
    }
}

impl Index<Entity> for Functions {
    type Output = Known;

    fn index(&self, function: Entity) -> &Known {
        &self.0[function]
    }
}

/// The entity that a direct call is sure to reach.
pub(super) fn callee_of(program: &Program, g: &Graph, call: Node) -> Option<Entity> {
    Some(behind_aliases(program, g.callee(call)?))
}

/// The entity behind any aliases that the linker and the loader cannot replace.
fn behind_aliases(program: &Program, mut entity: Entity) -> Entity {
    for _ in 0..MOST_ALIASES {
        match program[entity].definition {
            Definition::Alias(target) if !program[entity].is_interposable() => entity = target,
            _ => break,
        }
    }
    entity
}
