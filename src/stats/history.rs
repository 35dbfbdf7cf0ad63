//! The life of every node of some functions: what made it, what changed it, and what became of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{FunctionFilter, PassBoundaries};
use crate::ir::{Attr, Cause, Entity, Fork, Hooks, Map, Mode, Name, Node, NodeMap, Phase, Position, RewriteId, View};

/// The place of a node in [`Chronicle::nodes`]. Unlike a [`Node`], it outlasts compaction.
pub type LifeId = u32;

/// A rewrite, or what a pass did outside of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its pass and rule.
    pub cause: Cause,
    /// The node that the rewrite was about.
    pub subject: Option<LifeId>,
}

/// One node, from its creation on. Steps are places in [`Chronicle::steps`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Life {
    /// Its index now, or when it was removed.
    pub index: u32,
    /// Its op, mode and attribute when it was created.
    pub label: String,
    /// Its mode.
    pub mode: Mode,
    /// Where it comes from in the source code.
    pub position: Option<Position>,
    /// The step that created it.
    pub born: u32,
    /// The steps that moved it, or changed its operands or attribute.
    pub changes: Vec<u32>,
    /// Why passes left it alone.
    pub declined: Vec<(Cause, &'static str)>,
    /// The step that removed it, and the node that replaced it.
    pub end: Option<(u32, Option<LifeId>)>,
    /// The nodes that it replaced.
    pub replaces: Vec<LifeId>,
    /// Its block and operands in the last frame.
    shape: Vec<LifeId>,
}

/// How a function differs after a pass that changed it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The pass.
    pub pass: &'static str,
    /// The number of steps so far. The nodes that those removed are gone.
    pub steps: u32,
    /// Each node that is new or has changed: itself, its block, and then its operands.
    pub nodes: Vec<Vec<LifeId>>,
    /// The nodes that have an address mark now but had another or none, each with 1 for a pointer, 2 for a node that
    /// only feeds one, or 0.
    pub marks: Vec<(LifeId, u8)>,
}

/// The history of one function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Chronicle {
    /// The function's name.
    pub name: Name,
    /// Every node that it ever had.
    pub nodes: Vec<Life>,
    /// What happened, in order.
    pub steps: Vec<Step>,
    /// The passes that changed it, if they were [asked for](History::with_frames).
    pub frames: Vec<Frame>,
    /// Its graph has been freed.
    pub is_deleted: bool,
    /// By node index.
    current: Vec<Option<LifeId>>,
    marks: Vec<u8>,
}

impl Chronicle {
    /// The node that has this index now.
    pub fn life_of(&self, index: usize) -> Option<LifeId> {
        self.current.get(index).copied().flatten()
    }

    /// The step of an event. Outside of rewrites, each cause in a row is one step.
    fn step(&mut self, cause: Cause) -> u32 {
        let is_framed = self.frames.last().is_some_and(|frame| frame.steps as usize == self.steps.len());
        if is_framed || self.steps.last().is_none_or(|last| last.cause != cause) {
            self.steps.push(Step { cause, subject: None });
        }
        self.steps.len() as u32 - 1
    }

    fn add(&mut self, g: View<'_>, n: Node, cause: Cause) {
        let (born, (changes, declined, replaces, shape)) = (self.step(cause), Default::default());
        self.current.resize(self.current.len().max(n.index() + 1), None);
        self.current[n.index()] = Some(self.nodes.len() as LifeId);
        let (index, label, mode, position) = (n.index() as u32, g.describe(n), g.mode(n), g.position(n));
        self.nodes.push(Life { index, label, mode, position, born, changes, declined, end: None, replaces, shape });
    }

    fn life(&mut self, n: Node) -> Option<&mut Life> {
        self.life_of(n.index()).map(|life| &mut self.nodes[life as usize])
    }

    fn change(&mut self, n: Node, cause: Cause) {
        let step = self.step(cause);
        if let Some(life) = self.life(n).filter(|life| life.born != step && life.changes.last() != Some(&step)) {
            life.changes.push(step);
        }
    }

    fn remove(&mut self, n: Node, replacement: Option<Node>, cause: Cause) {
        let (step, heir) = (self.step(cause), replacement.and_then(|new| self.life_of(new.index())));
        if let Some(life) = self.current.get_mut(n.index()).and_then(Option::take) {
            self.nodes[life as usize].end = Some((step, heir));
            heir.into_iter().for_each(|heir| self.nodes[heir as usize].replaces.push(life));
        }
    }

    fn take_frame(&mut self, g: View<'_>, pass: &'static str) {
        use crate::analysis::{AddressMarks, Mark};
        use crate::ir::Analysis;
        let mut frame = Frame { pass, steps: self.steps.len() as u32, nodes: Vec::new(), marks: Vec::new() };
        let (marks, mut shape) = (AddressMarks::compute(&g), Vec::new());
        self.marks.resize(self.nodes.len(), 0);
        for n in g.nodes() {
            shape.clear();
            shape.extend([n, g.block(n)].iter().chain(g.inputs(n)).filter_map(|other| self.life_of(other.index())));
            let Some(&life) = shape.first() else { continue };
            if self.nodes[life as usize].shape != shape {
                self.nodes[life as usize].shape.clone_from(&shape);
                frame.nodes.push(shape.clone());
            }
            let mark = marks.of(n).map_or(0, |mark| 1 + u8::from(mark == Mark::AddressOnly));
            if std::mem::replace(&mut self.marks[life as usize], mark) != mark {
                frame.marks.push((life, mark));
            }
        }
        self.frames.push(frame);
    }
}

type Shared = Arc<Mutex<Chronicle>>;

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a [`Chronicle`] of each chosen function. Nodes that it did not see created count as created before all else.
#[derive(Clone)]
pub struct History {
    chosen: FunctionFilter,
    has_frames: bool,
    /// Only one thread works on a function at a time, so forks can share these.
    functions: Arc<Mutex<Map<Entity, Option<Shared>>>>,
    last: (Entity, Option<Shared>),
    boundaries: PassBoundaries,
}

impl History {
    /// Follows the chosen functions.
    pub fn new(chosen: FunctionFilter) -> History {
        History {
            chosen,
            has_frames: false,
            functions: Arc::default(),
            last: Default::default(),
            boundaries: PassBoundaries::default(),
        }
    }

    /// Also keeps the graph after each pass that changes it.
    pub fn with_frames(self) -> History {
        History { has_frames: true, ..self }
    }

    /// The chronicles, in the order of their functions.
    pub fn into_chronicles(self) -> Vec<Chronicle> {
        let mut all: Vec<_> =
            lock(&self.functions).drain().filter_map(|(function, shared)| Some((function, shared?))).collect();
        all.sort_unstable_by_key(|entry| entry.0);
        all.into_iter().map(|(_, shared)| std::mem::take(&mut *lock(&shared))).collect()
    }

    #[inline]
    fn record(&mut self, g: View<'_>, event: impl FnOnce(&mut Chronicle)) {
        if self.last.0 != g.entity() {
            self.switch_to(g, false);
        }
        if let Some(chronicle) = &self.last.1 {
            event(&mut lock(chronicle));
        }
    }

    fn switch_to(&mut self, g: View<'_>, is_new: bool) {
        let begin = || {
            let mut chronicle = Chronicle { name: g.name().clone(), ..Chronicle::default() };
            g.nodes().filter(|_| !is_new).for_each(|n| chronicle.add(g, n, Cause::default()));
            Arc::new(Mutex::new(chronicle))
        };
        self.last = (
            g.entity(),
            lock(&self.functions).entry(g.entity()).or_insert_with(|| (self.chosen)(g.name()).then(begin)).clone(),
        );
    }

    fn boundary(&mut self, phase: Phase<'_>, changed: Option<&'static str>) {
        let changed = changed.filter(|_| self.has_frames);
        phase.graph.into_iter().for_each(|g| {
            self.record(g, |chronicle| changed.into_iter().for_each(|pass| chronicle.take_frame(g, pass)))
        });
    }
}

impl Hooks for History {
    fn graph_created(&mut self, g: View<'_>) {
        self.switch_to(g, true);
    }

    fn graph_freed(&mut self, g: View<'_>, _: Cause) {
        self.record(g, |chronicle| chronicle.is_deleted = true);
    }

    fn graph_compacted(&mut self, g: View<'_>, _: &NodeMap<Option<Node>>, _: Cause) {
        // Compaction keeps the order.
        self.record(g, |chronicle| {
            chronicle.current.retain(Option::is_some);
            chronicle
                .current
                .iter()
                .flatten()
                .zip(0..)
                .for_each(|(&life, index)| chronicle.nodes[life as usize].index = index);
        });
    }

    fn node_created(&mut self, g: View<'_>, n: Node, cause: Cause) {
        self.record(g, |chronicle| {
            if chronicle.life_of(n.index()).is_none() {
                chronicle.add(g, n, cause);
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
        self.record(g, |chronicle| chronicle.steps.push(Step { cause, subject: chronicle.life_of(subject.index()) }));
    }

    fn declined(&mut self, g: View<'_>, n: Node, reason: &'static str, cause: Cause) {
        self.record(g, |chronicle| {
            chronicle
                .life(n)
                .filter(|life| !life.declined.contains(&(cause, reason)))
                .into_iter()
                .for_each(|life| life.declined.push((cause, reason)));
        });
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        let changed = self.boundaries.begun(phase);
        self.boundary(phase, changed);
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        let changed = self.boundaries.ended(phase);
        self.boundary(phase, changed);
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(self.clone()))
    }
}
