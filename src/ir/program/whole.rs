//! A whole program: its entities and the graphs of its functions.

use std::ops::Index;
use std::sync::Arc;

use hashbrown::hash_map::Entry;
use slotmap::{SecondaryMap, SlotMap};

use crate::ir::{
    Cause, Context, Definition, Entity, Global, Graph, Hooks, Linkage, Map, Name, Op, OpInfo, Sig, Signature, Summary,
    Target, Text, Type, View,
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
    /// The entities that the metadata names, in the order of their places.
    pub metadata_entities: Vec<Entity>,
    /// No metadata that is carried has this number or a higher one.
    pub metadata_bound: u32,
    /// The source positions are written back as line tables.
    pub line_tables: bool,
    /// The input names no compiler, but uses flags that came with LLVM 18 and 19. So the output may use them.
    pub has_newer_flags: bool,
}

/// Entities, and a [`Graph`] for each defined function. Index it with an [`Entity`].
///
/// A clone is independent, except that it shares the [`Context`], which only grows.
#[derive(Clone)]
pub struct Program {
    pub(in crate::ir) cx: Arc<Context>,
    globals: SlotMap<Entity, Global>,
    names: Map<Name, Entity>,
    bodies: SecondaryMap<Entity, Body>,
    /// What calls of declared functions may do.
    declared_summaries: SecondaryMap<Entity, Summary>,
    /// The same for defined functions. Each rests on the graphs of others, so they are forgotten together.
    inferred_summaries: SecondaryMap<Entity, Summary>,
    /// The variables that are known to be [confined](Self::is_confined). They are forgotten with those summaries.
    confined: SecondaryMap<Entity, ()>,
    /// Whoever edits now has promised to add no effect to any function.
    keeps_summaries: bool,
    /// The number of changes so far.
    epoch: u64,
    /// What an LLVM module says outside of its entities.
    pub preamble: Preamble,
}

#[derive(Clone)]
enum Body {
    Present(Box<Graph>),
    /// An [`Edit`](crate::ir::Edit) has the graph.
    BeingEdited,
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
            bodies: SecondaryMap::new(),
            declared_summaries: SecondaryMap::new(),
            inferred_summaries: SecondaryMap::new(),
            confined: SecondaryMap::new(),
            keeps_summaries: false,
            epoch: 0,
            preamble: Preamble::default(),
        }
    }

    /// The target, and the types, signatures and texts.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// The context, for use while the program is being changed.
    pub fn shared_context(&self) -> Arc<Context> {
        Arc::clone(&self.cx)
    }

    /// A number that grows with every change of an entity or of a graph.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Makes room for so many more entities.
    pub fn reserve(&mut self, entities: usize) {
        self.globals.reserve(entities);
        self.names.reserve(entities);
    }

    /// Adds an entity. It fails if the name is taken.
    pub fn add(&mut self, global: Global) -> Result<Entity> {
        let Entry::Vacant(entry) = self.names.entry(global.name.clone()) else { return Err(taken(&global.name)) };
        self.epoch += 1;
        Ok(*entry.insert(self.globals.insert(global)))
    }

    /// Adds a function without a body. It fails if the name is taken.
    pub fn declare(&mut self, name: &str, signature: &Signature) -> Result<Entity> {
        self.add(Global::new(name, Definition::Function(self.cx.signature(signature))))
    }

    /// Changes everything about an entity but its name. A function with a graph must keep its parameters and results.
    /// Otherwise it fails, and those stay as they were.
    pub fn update(&mut self, entity: Entity, change: impl FnOnce(&mut Global)) -> Result<()> {
        let global = self.globals.get_mut(entity).ok_or_else(stale)?;
        let name = global.name.clone();
        let signature = global.signature();
        change(global);
        self.epoch += 1;
        let mut keeps_shape = global.name == name;
        global.name = name;
        if let Some(Body::Present(graph)) = self.bodies.get_mut(entity) {
            match global.signature() {
                Some(new) if self.cx[new].accepts(graph.signature()) => graph.signature = new,
                _ => {
                    global.definition = Definition::Function(graph.signature);
                    keeps_shape = false;
                }
            }
        }
        if global.signature() != signature {
            self.declared_summaries.remove(entity);
        }
        self.note_possible_effect();
        if !keeps_shape {
            let complaint = format!("`{}` must keep its name, and a defined function its signature", self[entity].name);
            return Err(Error::Misuse(complaint));
        }
        Ok(())
    }

    /// Gives an entity another name. It fails if that is taken.
    pub fn rename(&mut self, entity: Entity, name: Name) -> Result<()> {
        let global = self.globals.get_mut(entity).ok_or_else(stale)?;
        if self.names.get(&name).is_some_and(|&other| other != entity) {
            return Err(taken(&name));
        }
        self.names.remove(&global.name);
        self.names.insert(name.clone(), entity);
        global.name = name;
        self.declared_summaries.remove(entity);
        self.note_possible_effect();
        self.epoch += 1;
        Ok(())
    }

    /// Gives a function any other signature. Its graph then breaks the rules of the IR until it is made to fit.
    pub(in crate::ir) fn retype(&mut self, function: Entity, signature: Sig) -> Result<()> {
        self.signature_handle(function)?;
        self.globals[function].definition = Definition::Function(signature);
        self.forget_summary(function);
        if let Some(Body::Present(graph)) = self.bodies.get_mut(function) {
            graph.signature = signature;
            graph.is_vouched_for = false;
            graph.cache.note_edit(false);
        }
        self.epoch += 1;
        Ok(())
    }

    /// Removes an entity, and frees its graph. Nothing may name it any more; the verifier checks that.
    pub fn remove(&mut self, entity: Entity, cause: Cause, mut hooks: impl Hooks) -> Result<()> {
        self.remove_body(entity, cause, &mut hooks)?;
        hooks.entity_removed(self, entity, cause);
        let global = self.globals.remove(entity).ok_or_else(stale)?;
        self.names.remove(&global.name);
        Ok(())
    }

    /// Frees the graph of an entity, if it has one. A function is only declared after that.
    pub fn remove_body(&mut self, entity: Entity, cause: Cause, mut hooks: impl Hooks) -> Result<()> {
        self.get(entity).ok_or_else(stale)?;
        if let Some(g) = self.graph(entity) {
            hooks.graph_freed(g, cause);
        }
        self.bodies.remove(entity);
        self.forget_summary(entity);
        self.epoch += 1;
        Ok(())
    }

    /// Takes the graph of a function out for editing. The function counts as defined until `put_graph` says otherwise.
    pub(in crate::ir) fn take_graph(&mut self, function: Entity) -> Result<Option<Box<Graph>>> {
        self.signature_handle(function)?;
        self.declared_summaries.remove(function);
        self.note_possible_effect();
        self.epoch += 1;
        match self.bodies.insert(function, Body::BeingEdited) {
            None => Ok(None),
            Some(Body::Present(graph)) => Ok(Some(graph)),
            Some(Body::BeingEdited) => Err(Error::Misuse(format!("`{}` is edited twice at once", self[function].name))),
        }
    }

    pub(in crate::ir) fn put_graph(&mut self, function: Entity, graph: Option<Box<Graph>>) {
        self.epoch += 1;
        match graph {
            Some(graph) => self.bodies.insert(function, Body::Present(graph)),
            None => self.bodies.remove(function),
        };
    }

    /// The interned signature of a function; an error for any other entity.
    pub(in crate::ir) fn signature_handle(&self, function: Entity) -> Result<Sig> {
        let global = self.get(function).ok_or_else(stale)?;
        global.signature().ok_or_else(|| Error::Misuse(format!("`{}` is no function", global.name)))
    }

    /// The signature of an entity, if it is a function.
    pub fn signature(&self, function: Entity) -> Option<&Signature> {
        Some(&self.cx[self.get(function)?.signature()?])
    }

    /// What a call of a function may do, if it passes what the function takes.
    pub fn summary(&self, function: Entity) -> Summary {
        let Some(signature) = self.signature(function) else { return Summary::UNKNOWN };
        let stored = self.stored_summary(function).filter(|_| !signature.flags.intersects(Summary::UNSEEN_EFFECTS));
        stored.unwrap_or(Summary::UNKNOWN).given(signature.flags)
    }

    pub(in crate::ir) fn stored_summary(&self, function: Entity) -> Option<Summary> {
        self.inferred_summaries.get(function).or_else(|| self.declared_summaries.get(function)).copied()
    }

    /// Says what a call of a function may do.
    ///
    /// For a declaration that holds until it gets a body, another name or another signature. For a defined function it
    /// holds until any graph or entity is changed outside of [`keeping_summaries`](Self::keeping_summaries).
    pub fn set_summary(&mut self, function: Entity, mut summary: Summary) {
        let Some(signature) = self.signature(function) else { return };
        for (place, param) in signature.params.iter().enumerate() {
            // The call itself reads the object, to copy it.
            if param.by_value.is_some() {
                summary.read = summary.read.with(place);
            }
        }
        if self.is_defined(function) {
            self.inferred_summaries.insert(function, summary);
        } else {
            self.declared_summaries.insert(function, summary);
        }
        self.epoch += 1;
    }

    /// Is it known that only pointers which a function computes from the Address of this variable point into it? Then
    /// no pointer does that is loaded, passed as an argument or returned by a call.
    pub fn is_confined(&self, variable: Entity) -> bool {
        self.confined.contains_key(variable)
    }

    /// Says that a variable is [confined](Self::is_confined). That holds as long as the summary of a definition does.
    pub fn set_confined(&mut self, variable: Entity) {
        self.confined.insert(variable, ());
        self.epoch += 1;
    }

    /// Does any defined function have a summary now, or is any variable known to be confined?
    pub fn has_inferred_summaries(&self) -> bool {
        !self.inferred_summaries.is_empty() || !self.confined.is_empty()
    }

    /// Forgets the summaries of all defined functions, and which variables are confined.
    pub fn forget_inferred(&mut self) {
        self.inferred_summaries.clear();
        self.confined.clear();
        self.epoch += 1;
    }

    /// Does `work`, which promises that no call does anything afterwards that its summary rules out. An optimisation
    /// can promise that, and instrumentation cannot.
    pub fn keeping_summaries<T>(&mut self, work: impl FnOnce(&mut Program) -> T) -> T {
        let before = std::mem::replace(&mut self.keeps_summaries, true);
        let result = work(self);
        self.keeps_summaries = before;
        result
    }

    /// Notes a change that may give some function a new effect, and with it all that call it.
    fn note_possible_effect(&mut self) {
        if !self.keeps_summaries && self.has_inferred_summaries() {
            self.forget_inferred();
        }
    }

    /// Forgets what calls of one function may do.
    pub fn forget_summary(&mut self, function: Entity) {
        self.declared_summaries.remove(function);
        self.inferred_summaries.remove(function);
        self.epoch += 1;
        self.note_possible_effect();
    }

    /// Is each call of this function sure to run the very body that we see?
    ///
    /// The linker may take a `linkonce_odr` function from another module. That one has the same source, but another
    /// compiler may have left effects in it that were removed here.
    pub fn has_exact_body(&self, function: Entity) -> bool {
        self.is_defined(function) && {
            let global = &self[function];
            !global.is_interposable() && (global.linkage.is_local() || global.linkage == Linkage::External)
        }
    }

    /// Is this a function with a body? Unlike [`graph`](Self::graph), it also knows those that are being edited.
    pub fn is_defined(&self, function: Entity) -> bool {
        self.bodies.contains_key(function)
    }

    /// The entity behind a handle, unless it was removed.
    pub fn get(&self, entity: Entity) -> Option<&Global> {
        self.globals.get(entity)
    }

    /// The entity of this name.
    pub fn lookup(&self, name: impl AsRef<[u8]>) -> Option<Entity> {
        self.names.get(name.as_ref()).copied()
    }

    /// A name that no entity has: `wanted` itself, or with a number after it.
    pub fn unused_name(&self, wanted: &[u8]) -> Name {
        let mut name = wanted.to_vec();
        let mut number = self.globals.len();
        while self.lookup(&name).is_some() {
            name = [wanted, format!(".{number}").as_bytes()].concat();
            number += 1;
        }
        name.as_slice().into()
    }

    /// All entities, in a fixed order.
    pub fn globals(&self) -> impl Iterator<Item = (Entity, &Global)> {
        self.globals.iter()
    }

    /// The graph of a defined function, unless that is being edited.
    pub fn graph(&self, function: Entity) -> Option<View<'_>> {
        match self.bodies.get(function)? {
            Body::Present(graph) => Some(View::new(self, graph)),
            Body::BeingEdited => None,
        }
    }

    /// The graph of the function of this name, or an error that suggests a similar name.
    pub fn function(&self, name: &str) -> Result<View<'_>> {
        let unknown = || Error::unknown_name("function", name, self.graphs().map(|g| g.name().to_string()));
        self.lookup(name).and_then(|function| self.graph(function)).ok_or_else(unknown)
    }

    /// The graphs of all defined functions, in the order of their entities.
    pub fn graphs(&self) -> impl Iterator<Item = View<'_>> {
        self.bodies.keys().filter_map(|function| self.graph(function))
    }

    /// The defined functions.
    pub fn functions(&self) -> Vec<Entity> {
        self.bodies.keys().collect()
    }

    /// Adds an op. It fails if the name is taken.
    pub fn register_op(&mut self, info: OpInfo, mut hooks: impl Hooks) -> Result<Op> {
        let refuse = |complaint: &str| Err(Error::Misuse(format!("op `{}` {complaint}", info.name)));
        let is_word = info.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || !info.name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return refuse("needs a name of letters, digits and `_`");
        }
        if self.cx.op_named(&info.name).is_some() {
            return refuse("exists already");
        }
        if !info.is_consistent() {
            return refuse("has flags that contradict each other or its number of operands, or only fit a built-in op");
        }
        let Some(op) = self.cx.add_op(info.clone()) else { return refuse("is one too many") };
        hooks.op_registered(op, self.cx.op_info(op));
        Ok(op)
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

fn taken(name: &Name) -> Error {
    Error::Misuse(format!("`{name}` is defined twice"))
}

pub(in crate::ir) fn stale() -> Error {
    Error::Misuse("stale handle: the entity was removed, or belongs to another program".to_owned())
}

impl Index<Entity> for Program {
    type Output = Global;

    /// # Panics
    ///
    /// If the entity was removed.
    fn index(&self, entity: Entity) -> &Global {
        self.get(entity).unwrap_or_else(|| panic!("{}", stale()))
    }
}
