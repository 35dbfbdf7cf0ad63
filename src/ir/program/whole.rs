//! A whole program: its entities and the graphs of its functions.

use std::ops::Index;
use std::sync::Arc;

use slotmap::{SecondaryMap, SlotMap};

use crate::ir::{
    Cause, Context, Definition, Entity, Global, Graph, Hooks, Map, Name, Op, OpInfo, Signature, Target, Text, Type,
    View,
};
use crate::{Error, Result};

/// What an LLVM module says outside of its entities.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preamble {
    /// The lines on the source file, the target, module-level assembly and comdats.
    pub header: Text,
    /// The named types, in the order of their definitions.
    pub types: Vec<Type>,
    /// The lines of metadata that decide how the module is compiled.
    pub metadata: Text,
}

/// Entities, and a [`Graph`] for each defined function. Index it with an [`Entity`].
///
/// A clone is independent, except that it shares the [`Context`], which only grows.
#[derive(Clone)]
pub struct Program {
    pub(in crate::ir) cx: Arc<Context>,
    globals: SlotMap<Entity, Global>,
    names: Map<Name, Entity>,
    pub(in crate::ir) graphs: SecondaryMap<Entity, Box<Graph>>,
    /// What an LLVM module says outside of its entities.
    pub preamble: Preamble,
}

impl Default for Program {
    fn default() -> Program {
        Program::new(Target::default())
    }
}

impl Program {
    /// An empty program for a target.
    ///
    /// # Panics
    ///
    /// If one of the target's alignments is no power of two.
    pub fn new(target: Target) -> Program {
        Program {
            cx: Arc::new(Context::new(target)),
            globals: SlotMap::with_key(),
            names: Map::default(),
            graphs: SecondaryMap::new(),
            preamble: Preamble::default(),
        }
    }

    /// The target, and the types, signatures and texts.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// The context, for use while the program is being changed.
    pub fn shared_context(&self) -> Arc<Context> {
        Arc::clone(&self.cx)
    }

    /// Adds an entity. It fails if the name is taken.
    pub fn add(&mut self, global: Global) -> Result<Entity> {
        match self.names.entry(global.name.clone()) {
            hashbrown::hash_map::Entry::Occupied(_) => {
                Err(Error::Misuse(format!("`{}` is defined twice", global.name)))
            }
            hashbrown::hash_map::Entry::Vacant(entry) => Ok(*entry.insert(self.globals.insert(global))),
        }
    }

    /// Adds a function without a body. It fails if the name is taken.
    pub fn declare(&mut self, name: &str, signature: &Signature) -> Result<Entity> {
        self.add(Global::new(name, Definition::Function(self.cx.signature(signature))))
    }

    /// Changes everything about an entity but its name. A function with a graph must keep its parameters and results.
    pub fn update(&mut self, entity: Entity, change: impl FnOnce(&mut Global)) -> Result<()> {
        let global = self.globals.get_mut(entity).ok_or_else(stale)?;
        let (name, graph) = (global.name.clone(), self.graphs.get_mut(entity));
        let before = graph.is_some().then(|| global.definition.clone());
        change(global);
        let mut is_sound = std::mem::replace(&mut global.name, name) == global.name;
        if let (Some(graph), Some(before)) = (graph, before) {
            match global.signature().filter(|&new| self.cx[new].accepts(graph.signature())) {
                Some(signature) => graph.signature = signature,
                None => (global.definition, is_sound) = (before, false),
            }
        }
        let complaint = || format!("`{}` must keep its name, and a defined function its signature", global.name);
        if is_sound { Ok(()) } else { Err(Error::Misuse(complaint())) }
    }

    /// Removes an entity, and frees its graph. Nothing may name it any more; the verifier checks that.
    pub fn remove(&mut self, entity: Entity, cause: Cause, mut hooks: impl Hooks) -> Result<()> {
        if let Some(g) = self.graph(entity) {
            hooks.graph_freed(g, cause);
        }
        self.graphs.remove(entity);
        if self.get(entity).is_some() {
            hooks.entity_removed(self, entity, cause);
        }
        self.names.remove(&self.globals.remove(entity).ok_or_else(stale)?.name);
        Ok(())
    }

    /// The entity behind a handle, unless it was removed.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Global> {
        self.globals.get(entity)
    }

    /// The entity of this name.
    #[inline]
    pub fn lookup(&self, name: impl AsRef<[u8]>) -> Option<Entity> {
        self.names.get(name.as_ref()).copied()
    }

    /// A name that no entity has: `wanted` itself, or with a number after it.
    pub fn unused_name(&self, wanted: &[u8]) -> Name {
        let mut name = wanted.to_vec();
        for number in self.globals.len().. {
            if self.lookup(&name).is_none() {
                break;
            }
            name = [wanted, format!(".{number}").as_bytes()].concat();
        }
        name.as_slice().into()
    }

    /// All entities, in a fixed order.
    pub fn globals(&self) -> impl Iterator<Item = (Entity, &Global)> {
        self.globals.iter()
    }

    /// The graph of a defined function.
    #[inline]
    pub fn graph(&self, function: Entity) -> Option<View<'_>> {
        self.graphs.get(function).map(|graph| View::new(self, graph))
    }

    /// The graph of the function of this name, or an error that suggests a similar name.
    pub fn function(&self, name: &str) -> Result<View<'_>> {
        let unknown = || Error::unknown_name("function", name, self.graphs().map(|g| g.name().to_string()));
        self.lookup(name).and_then(|function| self.graph(function)).ok_or_else(unknown)
    }

    /// The graphs of all defined functions, in the order of their entities.
    pub fn graphs(&self) -> impl Iterator<Item = View<'_>> {
        self.graphs.values().map(|graph| View::new(self, graph))
    }

    /// The defined functions.
    pub fn functions(&self) -> Vec<Entity> {
        self.graphs.keys().collect()
    }

    /// Adds an op. It fails if the name is taken.
    pub fn register_op(&mut self, info: OpInfo, mut hooks: impl Hooks) -> Result<Op> {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let complaint = if !info.name.starts_with(|c: char| c.is_ascii_alphabetic()) || !info.name.chars().all(is_word)
        {
            "needs a name of letters, digits and `_`"
        } else if self.cx.op_named(&info.name).is_some() {
            "exists already"
        } else if !info.is_consistent() {
            "has flags that contradict each other or its number of operands"
        } else if let Some(op) = self.cx.add_op(info.clone()) {
            hooks.op_registered(op, self.cx.op_info(op));
            return Ok(op);
        } else {
            "is one too many"
        };
        Err(Error::Misuse(format!("op `{}` {complaint}", info.name)))
    }

    /// Frees a registered op. It fails while a node has that op.
    pub fn free_op(&mut self, op: Op, mut hooks: impl Hooks) -> Result<()> {
        let info = self.cx.op_info(op);
        if op.built_in().is_some() || self.cx.is_freed(op) || self.graphs().any(|g| !g.nodes_of(op).is_empty()) {
            return Err(Error::Misuse(format!("op `{}` is built in, freed or still in use", info.name)));
        }
        self.cx.free_op(op);
        hooks.op_freed(op, info);
        Ok(())
    }
}

pub(in crate::ir) fn stale() -> Error {
    Error::Misuse("stale handle: the entity was removed, or belongs to another program".to_owned())
}

impl Index<Entity> for Program {
    type Output = Global;

    /// # Panics
    ///
    /// If the entity was removed.
    #[inline]
    fn index(&self, entity: Entity) -> &Global {
        self.get(entity).unwrap_or_else(|| panic!("{}", stale()))
    }
}
