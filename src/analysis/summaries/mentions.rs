//! Which entities a function names, and what it does with them.
//!
//! Every pass over the whole program needs this of every function. It is an [`Analysis`], so they share it, and only
//! the graphs that have changed in between are read again.

use std::sync::Arc;

use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::pointers::{PointerUse, for_each_pointer_use};
use crate::ir::{Analysis, Arguments, Depends, Entity, Graph, Node, Op, Program, Sig, View, ops, proj};

bitflags::bitflags! {
    /// What is done with the address of an entity.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        /// A Call names it as its callee.
        const CALLED = 1;
        /// Something is read through it.
        const READ = 1 << 1;
        /// Something is written through it.
        const WRITTEN = 1 << 2;
        /// It is compared.
        const COMPARED = 1 << 3;
        /// A Phi or Mux may yield it.
        const JOINED = 1 << 4;
        /// Anything else, after which anything may be done with it.
        const ESCAPES = 1 << 5;
    }
}

/// An Address node.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// The entity that it names.
    pub entity: Entity,
    /// The node.
    pub address: Node,
    /// What the function does with it.
    pub usage: Usage,
}

/// A Call that names its callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The function that holds it.
    pub function: Entity,
    /// The callee.
    pub callee: Entity,
    /// The Call.
    pub call: Node,
    /// Its signature.
    pub signature: Sig,
    /// The arguments that are constants or addresses of entities.
    pub constants: Arguments,
    /// The arguments that are parameters of the caller.
    pub forwarded: Arguments,
    /// Something needs a result of the call.
    pub has_used_result: bool,
}

/// All that one function names.
#[derive(Debug)]
pub struct Mentions {
    /// Its Address nodes.
    pub addresses: Vec<Mention>,
    /// Its direct calls.
    pub calls: Vec<Caller>,
}

impl Analysis for Mentions {
    const DEPENDS: Depends = Depends::Everything;

    fn compute(g: &Graph) -> Mentions {
        let nodes = g.nodes_of(Op::Address);
        let mut addresses = Vec::with_capacity(nodes.len());
        let mut calls = Vec::with_capacity(nodes.len() * 2);
        for address in nodes {
            let ops::Address { entity } = g.unpack(address);
            let mut usage = Usage::empty();
            for_each_pointer_use(g, address, |user, kind| {
                usage |= match kind {
                    PointerUse::Callee if g.callee(user).is_some() => {
                        calls.push(Caller::of(g, user, entity));
                        Usage::CALLED
                    }
                    PointerUse::Read => Usage::READ,
                    PointerUse::Write => Usage::WRITTEN,
                    PointerUse::Compare => Usage::COMPARED,
                    PointerUse::Join => Usage::JOINED,
                    _ => Usage::ESCAPES,
                };
            });
            addresses.push(Mention { entity, address, usage });
        }
        Mentions { addresses, calls }
    }
}

impl Caller {
    fn of(g: &Graph, call: Node, callee: Entity) -> Caller {
        let ops::Call { arguments, signature, .. } = g.unpack(call);
        let mut constants = Arguments::NONE;
        let mut forwarded = Arguments::NONE;
        for (place, &argument) in arguments.iter().enumerate() {
            if matches!(g.op(argument), Op::Const | Op::Address) {
                constants = constants.with(place);
            } else if g.parameter(argument).is_some() {
                forwarded = forwarded.with(place);
            }
        }
        let has_used_result = g.proj(call, proj::RESULT).is_some();
        Caller { function: g.entity(), callee, call, signature, constants, forwarded, has_used_result }
    }
}

impl Mentions {
    /// Each defined function with its mentions. Those that are not known yet are found in parallel.
    pub fn of_all(program: &Program) -> Vec<(View<'_>, Arc<Mentions>)> {
        let graphs: Vec<View<'_>> = program.graphs().collect();
        graphs.into_par_iter().map(|g| (g, g.analysis())).collect()
    }
}

/// What a whole program does with the address of each entity.
#[derive(Debug)]
pub struct Usages(SecondaryMap<Entity, Usage>);

impl Usages {
    /// Adds up the [`Mentions`] of all functions. An entity escapes if another names it outside of a graph, or if
    /// something outside of the module may.
    pub fn of(program: &Program) -> Usages {
        let mut usages = SecondaryMap::new();
        for (entity, global) in program.globals() {
            let is_hidden = global.linkage.is_local() && global.is_discardable();
            usages.insert(entity, if is_hidden { Usage::empty() } else { Usage::ESCAPES });
        }
        let mut note = |entity: Entity, usage: Usage| {
            if let Some(known) = usages.get_mut(entity) {
                *known |= usage;
            }
        };
        for (_, global) in program.globals() {
            for named in global.references() {
                note(named, Usage::ESCAPES);
            }
        }
        for (_, mentions) in Mentions::of_all(program) {
            for mention in &mentions.addresses {
                note(mention.entity, mention.usage);
            }
        }
        Usages(usages)
    }

    /// What is done with the address of an entity.
    pub fn get(&self, entity: Entity) -> Usage {
        self.0.get(entity).copied().unwrap_or(Usage::ESCAPES)
    }
}
