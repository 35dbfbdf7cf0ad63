//! What the inliner knows about each defined function, and the order in which it takes them.

use std::ops::Index;
use std::sync::OnceLock;

use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::heat::HeatMap;
use super::legality::Traits;
use crate::analysis::CallGraph;
use crate::ir::{Definition, Entity, Graph, Node, Op, Program, View, ops};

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
        let graphs: Vec<View<'_>> = program.graphs().collect();
        let mentions: Vec<Mentions> = graphs.par_iter().map(|&g| Mentions::in_graph(g)).collect();
        let mut known: SecondaryMap<Entity, Known> = graphs.iter().map(|g| (g.entity(), Known::default())).collect();
        let in_code = mentions.iter().flat_map(|mentions| mentions.calls.iter().chain(&mentions.others)).copied();
        let in_data = program.globals().flat_map(|(_, global)| global.references());
        for entity in in_code.chain(in_data) {
            if let Some(function) = known.get_mut(entity) {
                function.uses += 1;
            }
        }

        let calls = graphs.iter().zip(mentions).map(|(g, mentions)| (g.entity(), mentions.calls));
        let calls = CallGraph::from_calls(calls.collect());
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

/// The entities that a graph names, once for each use.
#[derive(Default)]
struct Mentions {
    calls: Vec<Entity>,
    others: Vec<Entity>,
}

impl Mentions {
    fn in_graph(g: View<'_>) -> Mentions {
        g.prefetch();
        let mut mentions = Mentions::default();
        for address in g.nodes_of(Op::Address) {
            let ops::Address { entity } = g.unpack(address);
            let entity = behind_aliases(g.program(), entity);
            for (user, index) in g.uses(address) {
                if g.op(user) == Op::Call && index == ops::Call::CALLEE {
                    mentions.calls.push(entity);
                } else {
                    mentions.others.push(entity);
                }
            }
        }
        mentions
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
