//! The door through which a pass changes the entities of a program.

use std::ops::Deref;

use super::{Cause, Edit, RewriteId};
use crate::ir::program::stale;
use crate::ir::{
    CallFlags, Definition, Entity, Global, GlobalFlags, Graph, Hooks, Linkage, Name, Op, Original, Program, Signature,
    Text, Variable,
};
use crate::{Error, Result};

/// Changes a [`Program`], to which it dereferences, as one rewrite. Each change is reported to the observer.
///
/// [`Run::rewrite`](crate::pass::Run::rewrite) hands one to a pass. The program may break the rules of the IR between
/// two changes, but not when the rewrite ends.
pub struct ProgramEdit<'p> {
    program: &'p mut Program,
    hooks: &'p mut dyn Hooks,
    cause: Cause,
    mend: fn(&mut Edit<'_>),
}

impl Deref for ProgramEdit<'_> {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.program
    }
}

impl Program {
    /// Makes `change` as the rewrite `id` of the whole program, which is about the entity `id.function`. `mend` runs
    /// at the end of each edit of a graph.
    pub fn rewrite(
        &mut self,
        id: RewriteId,
        cause: Cause,
        hooks: &mut dyn Hooks,
        mend: fn(&mut Edit<'_>),
        change: impl FnOnce(&mut ProgramEdit<'_>) -> Result<()>,
    ) -> Result<()> {
        self.get(id.function).ok_or_else(stale)?;
        hooks.program_rewrite_begun(self, id.function, id, cause);
        let result = change(&mut ProgramEdit { program: self, hooks, cause, mend });
        hooks.program_rewrite_ended(self, cause);
        result
    }
}

impl ProgramEdit<'_> {
    /// Adds an entity. It fails if the name is taken; [`Program::unused_name`] gives one that is not.
    pub fn add(&mut self, global: Global) -> Result<Entity> {
        let entity = self.program.add(global)?;
        self.hooks.entity_added(self.program, entity, self.cause);
        Ok(entity)
    }

    /// Adds a function that other modules can see. It has no body until you [`edit`](Self::edit) it.
    pub fn declare(&mut self, name: &str, signature: &Signature) -> Result<Entity> {
        let signature = self.context().signature(signature);
        self.add(Global::new(name, Definition::Function(signature)))
    }

    /// Adds a variable that no other module can see, under this name or a similar one that is not taken.
    ///
    /// It is [`KEPT`](GlobalFlags::KEPT), since you may look at it from outside of the program, as at a counter. So no
    /// later pass drops its stores, or takes it for a constant.
    pub fn add_variable(&mut self, name: &str, variable: Variable) -> Result<Entity> {
        let global = Global::new(self.unused_name(name.as_bytes()), Definition::Variable(variable));
        self.add(Global { linkage: Linkage::Internal, flags: GlobalFlags::KEPT, ..global })
    }

    /// Adds a copy of an entity that no other module can see, under this name or a similar one that is not taken.
    ///
    /// The copy of a function gets a copy of its graph, in which each node has the same handle as in the original.
    /// That fails if the function has blocks whose address is taken.
    pub fn clone_entity(&mut self, original: Entity, name: &str) -> Result<Entity> {
        self.check_modelled(original)?;
        let mut global = self.get(original).ok_or_else(stale)?.clone();
        let graph = self.graph(original).map(|g| g.graph().clone());
        if let Some(reason) = why_not_cloned(&global, graph.as_ref()) {
            return Err(Error::Misuse(format!("`{}` cannot be cloned: {reason}", global.name)));
        }
        global.name = self.unused_name(name.as_bytes());
        global.linkage = Linkage::Internal;
        // The linker may drop the original's group in favour of another module's, which has no such copy.
        global.spelling.comdat = Text::EMPTY;
        let copy = self.add(global)?;
        if let Some(graph) = graph {
            self.install_copy(copy, graph);
        }
        Ok(copy)
    }

    fn install_copy(&mut self, function: Entity, mut graph: Graph) {
        let original = std::mem::replace(&mut graph.entity, function);
        let mut g = Edit::new(&mut graph, self.program, self.hooks, self.cause);
        g.tell_created();
        for n in g.live_nodes() {
            g.note_copy(n, Original { function: original, node: n });
        }
        self.program.put_graph(function, Some(Box::new(graph)));
    }

    /// Gives an entity another name. It fails if that is taken.
    pub fn rename(&mut self, entity: Entity, name: impl Into<Name>) -> Result<()> {
        self.change(entity, |program| program.rename(entity, name.into()))
    }

    /// Changes an entity's linkage, flags or content, or the type of a variable. See [`Program::update`].
    pub fn update(&mut self, entity: Entity, change: impl FnOnce(&mut Global)) -> Result<()> {
        self.change(entity, |program| program.update(entity, change))
    }

    /// Changes who can see an entity.
    pub fn set_linkage(&mut self, entity: Entity, linkage: Linkage) -> Result<()> {
        self.update(entity, |global| global.linkage = linkage)
    }

    /// Changes what is known about, or demanded of, a function.
    pub fn set_flags(&mut self, function: Entity, flags: CallFlags) -> Result<()> {
        let signature = self.signature_handle(function)?;
        let changed = Signature { flags, ..self.context()[signature].clone() };
        let changed = self.context().signature(&changed);
        self.update(function, |global| global.definition = Definition::Function(changed))
    }

    /// Gives a function other parameters or results. The rewrite must then [`edit`](Self::edit) its graph and its calls
    /// to fit.
    pub fn retype(&mut self, function: Entity, signature: &Signature) -> Result<()> {
        self.check_modelled(function)?;
        let signature = self.context().signature(signature);
        self.change(function, |program| program.retype(function, signature))
    }

    /// Fails for a function whose body is only carried.
    fn check_modelled(&self, function: Entity) -> Result<()> {
        match self.graph(function).and_then(|g| g.unmodelled()) {
            Some(why) => Err(Error::Misuse(format!("`{}` is only carried: {}", self[function].name, why.name()))),
            None => Ok(()),
        }
    }

    fn change(&mut self, entity: Entity, change: impl FnOnce(&mut Program) -> Result<()>) -> Result<()> {
        let old = self.get(entity).ok_or_else(stale)?.clone();
        let result = change(self.program);
        self.hooks.entity_changed(self.program, entity, &old, self.cause);
        result
    }

    /// Removes an entity with its graph. When the rewrite ends, nothing may name it any more.
    pub fn remove(&mut self, entity: Entity) -> Result<()> {
        self.program.remove(entity, self.cause, &mut self.hooks)
    }

    /// Frees the graph of a function, which is only declared after that.
    pub fn remove_body(&mut self, function: Entity) -> Result<()> {
        self.program.remove_body(function, self.cause, &mut self.hooks)
    }

    /// Edits the graph of a function, which gets an empty one if it has none. All other graphs can be read meanwhile.
    pub fn edit<T>(&mut self, function: Entity, work: impl FnOnce(&mut Edit<'_>) -> T) -> Result<T> {
        self.check_modelled(function)?;
        let mend = self.mend;
        self.program.edit_for(self.cause, function, self.hooks, |g| {
            let result = work(g);
            if g.fault().is_none() {
                mend(g);
            }
            Ok(result)
        })
    }
}

fn why_not_cloned(global: &Global, graph: Option<&Graph>) -> Option<&'static str> {
    match (&global.definition, graph) {
        (Definition::Function(_), Some(g)) => {
            let has_labels = g.nodes_of(Op::Block).into_iter().any(|block| g.label(block).is_some());
            has_labels.then_some("the address of one of its blocks is taken")
        }
        (Definition::Variable(variable), _) if variable.init.is_some() => None,
        _ => Some("it is no defined function or variable"),
    }
}
