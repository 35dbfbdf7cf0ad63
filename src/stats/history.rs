//! The observer that keeps chronicles.
//!
//! A function that gets a copy of a followed node is followed from then on, chosen or not. That is how a chronicle
//! knows whether the copies of its nodes are still there.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::boundaries::{EditedFunctions, PassBoundaries};
use super::chronicle::{Chronicle, Copied, LifeId, Note, Origin, Survivor, add_note};
use super::entities::{self, Change};
use super::names::FunctionFilter;
use super::report::Grounds;
use super::spot::Spot;
use crate::ir::{
    Attr, CallSite, Cause, Entity, Fork, Global, Hooks, Map, Node, NodeMap, Original, Phase, Program, Reason,
    RewriteId, Set, View,
};

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A function that is followed.
#[derive(Clone)]
struct Followed {
    chronicle: Arc<Mutex<Chronicle>>,
    /// It is followed for its own sake, and not for the copies that it got.
    is_chosen: bool,
}

impl Followed {
    fn new(chronicle: Chronicle, is_chosen: bool) -> Followed {
        Followed { chronicle: Arc::new(Mutex::new(chronicle)), is_chosen }
    }
}

/// A chronicle that begins with the nodes that a graph has now.
fn chronicle_from(g: View<'_>) -> Chronicle {
    let mut chronicle = Chronicle::new(g.entity(), g.name().clone());
    for n in g.nodes() {
        chronicle.add(g, n, Cause::default());
    }
    chronicle
}

/// Keeps a [`Chronicle`] of each chosen function. Nodes that it did not see created count as created before all else.
#[derive(Clone)]
pub struct History {
    chosen: FunctionFilter,
    has_frames: bool,
    /// Each function that was seen, with `None` if it is not followed. Only one thread works on a function at a time,
    /// so forks can share these.
    functions: Arc<Mutex<Map<Entity, Option<Followed>>>>,
    /// The function of the last event, and its entry in `functions`.
    function: Entity,
    followed: Option<Followed>,
    /// The cause of the last graph that was freed.
    freed_by: Cause,
    boundaries: PassBoundaries,
    edited: EditedFunctions,
    /// The functions that have a frame of the running pass over the whole program.
    framed: Set<Entity>,
}

impl History {
    /// Follows the chosen functions. A function stays chosen if a pass renames it.
    pub fn new(chosen: FunctionFilter) -> History {
        History {
            chosen,
            has_frames: false,
            functions: Arc::default(),
            function: Entity::default(),
            followed: None,
            freed_by: Cause::default(),
            boundaries: PassBoundaries::default(),
            edited: EditedFunctions::default(),
            framed: Set::default(),
        }
    }

    /// Also keeps the graph after each pass that changes it.
    pub fn with_frames(self) -> History {
        History { has_frames: true, ..self }
    }

    /// The chronicles of the chosen functions, in the order of their entities.
    pub fn into_chronicles(self) -> Vec<Chronicle> {
        let mut chronicles = Vec::new();
        let mut chosen = Vec::new();
        for (function, followed) in lock(&self.functions).drain() {
            let Some(followed) = followed else { continue };
            chronicles.push(std::mem::take(&mut *lock(&followed.chronicle)));
            if followed.is_chosen {
                chosen.push(function);
            }
        }
        chosen.sort_unstable();
        chronicles.sort_unstable_by_key(|chronicle| chronicle.function);
        tell_originals(&mut chronicles);
        // A function that a pass only declared has no nodes.
        chronicles.retain(|chronicle| chosen.binary_search(&chronicle.function).is_ok() && !chronicle.nodes.is_empty());
        chronicles
    }

    fn turn_to(&mut self, g: View<'_>, begin: impl FnOnce() -> Chronicle) {
        let mut functions = lock(&self.functions);
        let entry = functions.entry(g.entity());
        let followed = entry.or_insert_with(|| (self.chosen)(g.name()).then(|| Followed::new(begin(), true)));
        self.followed = followed.clone();
        self.function = g.entity();
    }

    fn follow(&mut self, g: View<'_>) -> Option<&Followed> {
        if self.function != g.entity() {
            self.turn_to(g, || chronicle_from(g));
        }
        self.followed.as_ref()
    }

    fn record(&mut self, g: View<'_>, event: impl FnOnce(&mut Chronicle)) {
        let begins_rewrite = self.edited.changed(g.entity());
        if let Some(followed) = self.follow(g) {
            let mut chronicle = lock(&followed.chronicle);
            if let Some(cause) = begins_rewrite {
                chronicle.begin_rewrite(None, cause);
            }
            event(&mut chronicle);
        }
    }

    /// Records an event about a function as a whole. It may have no graph yet, or no longer, or a new name.
    fn record_entity(&mut self, program: &Program, entity: Entity, event: impl FnOnce(&mut Chronicle)) {
        let global = &program[entity];
        if global.signature().is_none() {
            return;
        }
        let mut functions = lock(&self.functions);
        let entry = functions.entry(entity).or_default();
        if (self.chosen)(&global.name) {
            let begin = || program.graph(entity).map_or(Chronicle::new(entity, global.name.clone()), chronicle_from);
            entry.get_or_insert_with(|| Followed::new(begin(), true)).is_chosen = true;
        }
        if let Some(followed) = entry {
            event(&mut lock(&followed.chronicle));
        }
        self.function = Entity::default();
    }

    /// The life of a node that is being copied, if its function is followed.
    fn life_of(&mut self, original: Original, program: &Program) -> Option<LifeId> {
        let known = lock(&self.functions).get(&original.function).cloned();
        let followed = match known {
            Some(followed) => followed?,
            None => self.follow(program.graph(original.function)?)?.clone(),
        };
        lock(&followed.chronicle).life_of(original.node.index())
    }

    /// Asking this also begins the chronicle of a function, which must happen before its first change.
    fn wants_frames(&mut self, g: View<'_>) -> Option<Followed> {
        let has_frames = self.has_frames;
        self.follow(g).filter(|followed| has_frames && followed.is_chosen).cloned()
    }

    fn take_frame(&mut self, phase: Phase<'_>, changed_by: Option<&'static str>) {
        if let Some(g) = phase.graph
            && let Some(followed) = self.wants_frames(g)
            && let Some(pass) = changed_by
        {
            lock(&followed.chronicle).take_frame(g, pass);
        }
    }
}

/// A node among several chronicles.
#[derive(Clone, Copy)]
struct Place {
    chronicle: usize,
    life: LifeId,
}

/// Fills in the copies and survivors of each node. The chronicles are sorted by their functions.
fn tell_originals(chronicles: &mut [Chronicle]) {
    for chronicle in 0..chronicles.len() {
        for life in 0..chronicles[chronicle].nodes.len() as LifeId {
            let copy = Place { chronicle, life };
            let Some(original) = original_of(chronicles, copy) else { continue };
            let home = &chronicles[chronicle];
            let copied = Copied {
                into: home.name.clone(),
                cause: home.step(home.life(life).born).cause,
                life: (original.chronicle == chronicle).then_some(life),
            };
            let survivor = Survivor { function: home.name.clone(), index: home.life(life).index };
            let is_alive = home.is_alive(life);
            chronicles[original.chronicle].nodes[original.life as usize].copies.push(copied);
            if is_alive {
                tell_ancestors(chronicles, original, &survivor);
            }
        }
    }
}

/// Each node is younger than its original, so the line of ancestors ends.
fn tell_ancestors(chronicles: &mut [Chronicle], first: Place, survivor: &Survivor) {
    let mut next = Some(first);
    while let Some(ancestor) = next {
        chronicles[ancestor.chronicle].nodes[ancestor.life as usize].survivors.push(survivor.clone());
        next = original_of(chronicles, ancestor);
    }
}

fn original_of(chronicles: &[Chronicle], copy: Place) -> Option<Place> {
    let origin = chronicles[copy.chronicle].life(copy.life).copy_of.as_ref()?;
    let chronicle = chronicles.binary_search_by_key(&origin.function, |chronicle| chronicle.function).ok()?;
    Some(Place { chronicle, life: origin.life? })
}

impl Hooks for History {
    fn entity_added(&mut self, program: &Program, entity: Entity, cause: Cause) {
        let change = entities::describe(&program[entity], Change::Added, cause);
        self.record_entity(program, entity, |chronicle| chronicle.entity_changes.push(change));
    }

    fn entity_changed(&mut self, program: &Program, entity: Entity, old: &Global, cause: Cause) {
        let new = &program[entity];
        self.record_entity(program, entity, |chronicle| {
            chronicle.name = new.name.clone();
            for change in Change::between(old, new, program.context()) {
                chronicle.entity_changes.push(entities::describe(new, change, cause));
            }
        });
    }

    fn entity_removed(&mut self, program: &Program, entity: Entity, cause: Cause) {
        let change = entities::describe(&program[entity], Change::Removed, cause);
        self.record_entity(program, entity, |chronicle| chronicle.entity_changes.push(change));
    }

    fn entity_declined(&mut self, program: &Program, entity: Entity, reason: &'static str, cause: Cause) {
        self.entity_declined_because(program, entity, &reason.into(), cause);
    }

    fn entity_declined_because(&mut self, program: &Program, entity: Entity, reason: &Reason, cause: Cause) {
        let note = || Note::Declined { cause, reason: reason.name, grounds: Grounds::of(reason, None) };
        self.record_entity(program, entity, |chronicle| add_note(&mut chronicle.notes, note()));
    }

    fn program_rewrite_begun(&mut self, _: &Program, _: Entity, _: RewriteId, cause: Cause) {
        self.edited.begun(cause);
    }

    fn program_rewrite_ended(&mut self, program: &Program, cause: Cause) {
        for function in self.edited.ended() {
            if let Some(g) = program.graph(function)
                && let Some(followed) = self.wants_frames(g)
            {
                let mut chronicle = lock(&followed.chronicle);
                chronicle.take_frame(g, cause.pass);
                if !self.framed.insert(function) {
                    chronicle.join_last_frames();
                }
            }
        }
    }

    fn graph_created(&mut self, g: View<'_>) {
        self.turn_to(g, || Chronicle::new(g.entity(), g.name().clone()));
        let freed_by = self.freed_by;
        self.record(g, |chronicle| {
            if chronicle.is_deleted {
                chronicle.restart(freed_by);
            }
        });
    }

    fn graph_freed(&mut self, g: View<'_>, cause: Cause) {
        self.freed_by = cause;
        self.record(g, |chronicle| chronicle.is_deleted = true);
    }

    fn graph_compacted(&mut self, g: View<'_>, _: &NodeMap<Option<Node>>, _: Cause) {
        self.record(g, Chronicle::renumber);
    }

    fn node_created(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.record(g, |chronicle| chronicle.add(g, n, cause));
    }

    fn node_copied(&mut self, g: View<'_>, copy: Node, original: Original, cause: Cause) {
        let life = self.life_of(original, g.program());
        if self.follow(g).is_none() {
            if life.is_none() {
                return;
            }
            let mut chronicle = Chronicle::new(g.entity(), g.name().clone());
            chronicle.add(g, copy, cause);
            for n in g.nodes() {
                chronicle.add(g, n, Cause::default());
            }
            self.followed = Some(Followed::new(chronicle, false));
            lock(&self.functions).insert(g.entity(), self.followed.clone());
        }
        let name = g.program().get(original.function).map(|global| global.name.clone()).unwrap_or_default();
        self.record(g, |chronicle| {
            // A node that is older than its original was there already, and only stands in for a copy.
            let is_older = original.function == g.entity() && chronicle.life_of(copy.index()) <= life;
            if let Some(copy) = chronicle.life_mut(copy)
                && !is_older
            {
                copy.copy_of = Some(Origin { function: original.function, name, life });
            }
        });
    }

    fn node_moved(&mut self, g: View<'_>, n: Node, _: Node, cause: Cause) {
        self.record(g, |chronicle| chronicle.change(n, cause));
    }

    fn input_changed(&mut self, g: View<'_>, n: Node, _: usize, _: Option<Node>, cause: Cause) {
        self.record(g, |chronicle| chronicle.change(n, cause));
    }

    fn attr_changed(&mut self, g: View<'_>, n: Node, _: Attr, cause: Cause) {
        self.record(g, |chronicle| chronicle.change(n, cause));
    }

    fn node_replaced(&mut self, g: View<'_>, old: Node, new: Node, cause: Cause) {
        self.record(g, |chronicle| chronicle.remove(old, Some(new), cause));
    }

    fn node_dropped(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.record(g, |chronicle| chronicle.remove(n, None, cause));
    }

    fn rewrite_begun(&mut self, g: View<'_>, subject: Node, _: RewriteId, cause: Cause) {
        self.record(g, |chronicle| chronicle.begin_rewrite(Some(subject), cause));
    }

    fn declined(&mut self, g: View<'_>, n: Node, reason: &'static str, cause: Cause) {
        self.declined_because(g, n, &reason.into(), cause);
    }

    fn declined_because(&mut self, g: View<'_>, n: Node, reason: &Reason, cause: Cause) {
        self.record(g, |chronicle| {
            let name_of = |callee: Entity| g.program().get(callee).map(|it| it.name.to_string()).unwrap_or_default();
            let obstacle = reason.obstacle.filter(|&obstacle| g.is_live(obstacle));
            let obstacle = obstacle.map(|obstacle| Spot::of(&g, obstacle).describe(g.context(), name_of));
            chronicle.note(n, Note::Declined { cause, reason: reason.name, grounds: Grounds::of(reason, obstacle) });
        });
    }

    fn call_inlined(&mut self, g: View<'_>, site: &CallSite, cause: Cause) {
        self.record(g, |chronicle| chronicle.note(site.call, Note::Inlined { cause, size: site.callee_size }));
    }

    fn call_refused_because(&mut self, g: View<'_>, site: &CallSite, reason: &Reason, cause: Cause) {
        self.declined_because(g, site.call, reason, cause);
    }

    fn remarked(&mut self, g: View<'_>, n: Node, name: &'static str, values: &[(&'static str, i64)], cause: Cause) {
        self.record(g, |chronicle| chronicle.note(n, Note::Remark { cause, name, values: values.to_vec() }));
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        let changed_by = self.boundaries.begun(phase);
        self.take_frame(phase, changed_by);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        self.framed.clear();
        let changed_by = self.boundaries.ended(phase);
        self.take_frame(phase, changed_by);
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(self.clone()))
    }

    fn merge(&mut self, _: Fork) {
        // The fork may have begun to follow the function of our last event.
        self.function = Entity::default();
        self.framed.clear();
    }
}
