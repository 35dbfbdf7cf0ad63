//! The life of every node of one function: what made it, what changed it, and what became of it.

use super::names::is_surely_same;
use super::report::{EntityChange, FindingKind, Grounds, Remark};
use super::shown::Shown;
use crate::analysis::{AddressMarks, Mark};
use crate::ir::{Analysis, Cause, Entity, Mode, Name, Node, Op, Position, Set, View};

/// The place of a node in [`Chronicle::nodes`]. Unlike a [`Node`], it outlasts compaction.
pub type LifeId = u32;

/// A rewrite, or what a pass did outside of any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its pass and rule.
    pub cause: Cause,
    /// It is a rewrite, of this function or of the whole program.
    pub is_rewrite: bool,
    /// The node that the rewrite was about.
    pub subject: Option<LifeId>,
}

/// How a node's life ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The step that removed it.
    pub step: u32,
    /// The node that replaced it.
    pub heir: Option<LifeId>,
}

/// What a pass has said about a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// It left the node alone.
    Declined {
        /// The pass.
        cause: Cause,
        /// Why.
        reason: &'static str,
        /// The details of that.
        grounds: Grounds,
    },
    /// It inlined the node, which is a Call.
    Inlined {
        /// The pass.
        cause: Cause,
        /// The size of the callee.
        size: usize,
    },
    /// It made a remark.
    Remark {
        /// The pass.
        cause: Cause,
        /// The name of the remark.
        name: &'static str,
        /// Its numbers.
        values: Vec<(&'static str, i64)>,
    },
}

impl Note {
    /// The pass.
    pub fn pass(&self) -> &'static str {
        let (Note::Declined { cause, .. } | Note::Inlined { cause, .. } | Note::Remark { cause, .. }) = self;
        cause.pass
    }

    /// The name of the reason, or of the remark.
    pub fn outcome(&self) -> &'static str {
        match self {
            Note::Declined { reason, .. } => reason,
            Note::Inlined { .. } => Remark::INLINED,
            Note::Remark { name, .. } => name,
        }
    }

    /// What it tells. The inliner's word on a call that it refuses is [`FindingKind::Declined`] here.
    pub fn kind(&self) -> FindingKind {
        match self {
            Note::Declined { .. } => FindingKind::Declined,
            Note::Inlined { .. } => FindingKind::Inlined,
            Note::Remark { .. } => FindingKind::Remark,
        }
    }

    /// The grounds in words, or the numbers of a remark.
    pub fn details(&self) -> String {
        match self {
            Note::Declined { grounds, .. } => grounds.to_string(),
            Note::Inlined { size, .. } => format!("size {size}"),
            Note::Remark { values, .. } => {
                let pairs: Vec<String> = values.iter().map(|(key, value)| format!("{key}={value}")).collect();
                pairs.join(" ")
            }
        }
    }

    /// Does `later` say anew what this note says?
    fn is_superseded_by(&self, later: &Note) -> bool {
        let both_decline = matches!((self, later), (Note::Declined { .. }, Note::Declined { .. }));
        self == later || both_decline && self.pass() == later.pass()
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let details = self.details();
        match self {
            Note::Declined { cause, reason, .. } if details.is_empty() => write!(f, "left alone by {cause}: {reason}"),
            Note::Declined { cause, reason, .. } => write!(f, "left alone by {cause}: {reason} ({details})"),
            Note::Inlined { .. } => write!(f, "inlined, with {details}"),
            Note::Remark { cause, name, .. } if details.is_empty() => write!(f, "remark of {cause}: {name}"),
            Note::Remark { cause, name, .. } => write!(f, "remark of {cause}: {name} {details}"),
        }
    }
}

/// Adds a note, which replaces the earlier word of its pass.
pub(super) fn add_note(notes: &mut Vec<Note>, note: Note) {
    notes.retain(|earlier| !earlier.is_superseded_by(&note));
    notes.push(note);
}

/// The node of which another is a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its function, which may be the same.
    pub function: Entity,
    /// The name of that function.
    pub name: Name,
    /// Its place in the chronicle of that function, if that was followed.
    pub life: Option<LifeId>,
}

/// That a node was copied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Copied {
    /// The function that got the copy.
    pub into: Name,
    /// The rewrite that made it.
    pub cause: Cause,
    /// The copy, if it is in the same function.
    pub life: Option<LifeId>,
}

/// A copy of a node, or of one of its copies, that is still in the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survivor {
    /// The function that has it.
    pub function: Name,
    /// Its index there.
    pub index: u32,
}

/// One node, from its creation on. Steps are places in [`Chronicle::steps`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Life {
    /// Its index now, or when it was removed.
    pub index: u32,
    /// Its op.
    pub op: Op,
    /// Its op, mode and attribute when it was created.
    pub label: String,
    /// Its mode.
    pub mode: Mode,
    /// Where it comes from in the source code.
    pub position: Option<Position>,
    /// The step that created it.
    pub born: u32,
    /// The node of which it is a copy.
    pub copy_of: Option<Origin>,
    /// The steps that moved it, or changed its operands or attribute.
    pub changes: Vec<u32>,
    /// What passes said about it.
    pub notes: Vec<Note>,
    /// How it ended.
    pub end: Option<Ending>,
    /// The nodes that it replaced.
    pub replaces: Vec<LifeId>,
    /// The copies that were made of it.
    pub copies: Vec<Copied>,
    /// Those of its copies, and of theirs, that are left.
    pub survivors: Vec<Survivor>,
}

/// Where a node lies, and what it uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The node.
    pub life: LifeId,
    /// Its block.
    pub block: LifeId,
    /// Its operands.
    pub operands: Vec<LifeId>,
}

/// How a function differs after a pass that changed it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The pass.
    pub pass: &'static str,
    /// The number of steps so far. The nodes that those removed are gone.
    pub steps: u32,
    /// The nodes that are new or have changed. Of two shapes of one node, the later holds.
    pub nodes: Vec<Shape>,
    /// The nodes whose address mark has changed, each with the one that it has now.
    pub marks: Vec<(LifeId, Option<Mark>)>,
    /// The nodes whose label has changed, such as a Call that was made direct. Of two labels, the later holds.
    pub labels: Vec<(LifeId, String)>,
}

/// The history of one function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Chronicle {
    /// The function.
    pub function: Entity,
    /// Its last name.
    pub name: Name,
    /// Every node that it ever had.
    pub nodes: Vec<Life>,
    /// What happened, in order.
    pub steps: Vec<Step>,
    /// The passes that changed it, if they were [asked for](super::History::with_frames).
    pub frames: Vec<Frame>,
    /// What passes did to the function as a whole.
    pub entity_changes: Vec<EntityChange>,
    /// Why passes left the function as a whole alone.
    pub notes: Vec<Note>,
    /// Its graph has been freed.
    pub is_deleted: bool,
    /// By node index.
    current: Vec<Option<LifeId>>,
    shown: Shown,
}

impl Chronicle {
    /// An empty chronicle.
    pub(super) fn new(function: Entity, name: Name) -> Chronicle {
        Chronicle { function, name, ..Chronicle::default() }
    }

    /// The node that has this index now.
    pub fn life_of(&self, index: usize) -> Option<LifeId> {
        self.current.get(index).copied().flatten()
    }

    /// The life of a node.
    pub fn life(&self, id: LifeId) -> &Life {
        &self.nodes[id as usize]
    }

    /// A step.
    pub fn step(&self, step: u32) -> Step {
        self.steps[step as usize]
    }

    /// Is the node still in the program?
    pub fn is_alive(&self, id: LifeId) -> bool {
        !self.is_deleted && self.life(id).end.is_none()
    }

    pub(super) fn life_mut(&mut self, n: Node) -> Option<&mut Life> {
        let id = self.life_of(n.index())?;
        Some(&mut self.nodes[id as usize])
    }

    /// The step of an event. Outside of rewrites, each cause in a row is one step.
    fn step_for(&mut self, cause: Cause) -> u32 {
        let is_framed = self.frames.last().is_some_and(|frame| frame.steps as usize == self.steps.len());
        let goes_on = self.steps.last().is_some_and(|last| is_surely_same(last.cause, cause) || last.cause == cause);
        if is_framed || !goes_on {
            self.steps.push(Step { cause, is_rewrite: false, subject: None });
        }
        self.steps.len() as u32 - 1
    }

    pub(super) fn begin_rewrite(&mut self, subject: Option<Node>, cause: Cause) {
        let subject = subject.and_then(|n| self.life_of(n.index()));
        if let Some(id) = subject {
            // The pass does not leave the node alone after all.
            let is_taken_back = |note: &Note| note.kind() == FindingKind::Declined && note.pass() == cause.pass;
            self.nodes[id as usize].notes.retain(|note| !is_taken_back(note));
        }
        self.steps.push(Step { cause, is_rewrite: true, subject });
    }

    /// Begins the life of a node, unless it is known.
    pub(super) fn add(&mut self, g: View<'_>, n: Node, cause: Cause) {
        if self.life_of(n.index()).is_some() {
            return;
        }
        if self.current.len() <= n.index() {
            self.current.resize(n.index() + 1, None);
        }
        self.current[n.index()] = Some(self.nodes.len() as LifeId);
        let born = self.step_for(cause);
        self.nodes.push(Life {
            index: n.index() as u32,
            op: g.op(n),
            label: g.describe(n),
            mode: g.mode(n),
            position: g.position(n),
            born,
            copy_of: None,
            changes: Vec::new(),
            notes: Vec::new(),
            end: None,
            replaces: Vec::new(),
            copies: Vec::new(),
            survivors: Vec::new(),
        });
    }

    pub(super) fn change(&mut self, n: Node, cause: Cause) {
        let step = self.step_for(cause);
        if let Some(life) = self.life_mut(n)
            && life.born != step
            && life.changes.last() != Some(&step)
        {
            life.changes.push(step);
        }
    }

    pub(super) fn note(&mut self, n: Node, note: Note) {
        if let Some(life) = self.life_mut(n) {
            add_note(&mut life.notes, note);
        }
    }

    pub(super) fn remove(&mut self, n: Node, replacement: Option<Node>, cause: Cause) {
        let step = self.step_for(cause);
        let heir = replacement.and_then(|new| self.life_of(new.index()));
        let Some(id) = self.life_of(n.index()) else { return };
        self.current[n.index()] = None;
        self.nodes[id as usize].end = Some(Ending { step, heir });
        if let Some(heir) = heir {
            self.nodes[heir as usize].replaces.push(id);
        }
    }

    /// Follows a compaction, which closes the gaps and keeps the order.
    pub(super) fn renumber(&mut self) {
        self.current.retain(Option::is_some);
        for (index, &id) in self.current.iter().flatten().enumerate() {
            self.nodes[id as usize].index = index as u32;
        }
    }

    /// Ends the lives of the nodes of a freed graph, since the function gets a new one.
    pub(super) fn restart(&mut self, cause: Cause) {
        let step = self.step_for(cause);
        for id in std::mem::take(&mut self.current).into_iter().flatten() {
            self.nodes[id as usize].end = Some(Ending { step, heir: None });
        }
        self.is_deleted = false;
    }

    /// Notes how the graph differs from the last frame.
    pub(super) fn take_frame(&mut self, g: View<'_>, pass: &'static str) {
        let steps = self.steps.len() as u32;
        let steps_before = self.frames.last().map_or(0, |frame| frame.steps);
        let mut frame = Frame { pass, steps, nodes: Vec::new(), marks: Vec::new(), labels: Vec::new() };
        let marks = AddressMarks::compute(&g);
        self.shown.make_room(self.nodes.len());
        let mut operands = Vec::new();
        for n in g.nodes() {
            let Some(id) = self.life_of(n.index()) else { continue };
            let Some(block) = self.life_of(g.block(n).index()) else { continue };
            operands.clear();
            operands.extend(g.inputs(n).iter().filter_map(|operand| self.life_of(operand.index())));

            let life = &self.nodes[id as usize];
            let has_new_shape = self.shown.reshape(id, block, &operands);
            if has_new_shape {
                frame.nodes.push(Shape { life: id, block, operands: operands.clone() });
            }
            let was_changed = life.changes.last().is_some_and(|&step| step >= steps_before);
            // The label of a Call names what its operand addresses.
            if was_changed || g.op(n) == Op::Call && has_new_shape {
                let label = g.describe(n);
                if self.shown.relabel(id, &life.label, &label) {
                    frame.labels.push((id, label));
                }
            }
            if self.shown.mark(id, marks.of(n)) {
                frame.marks.push((id, marks.of(n)));
            }
        }
        self.frames.push(frame);
    }

    /// Makes one frame of the last two.
    pub(super) fn join_last_frames(&mut self) {
        let [.., earlier, later] = &mut self.frames[..] else { return };
        let marked_again: Set<LifeId> = later.marks.iter().map(|&(life, _)| life).collect();
        earlier.marks.retain(|(life, _)| !marked_again.contains(life));
        earlier.marks.append(&mut later.marks);
        earlier.nodes.append(&mut later.nodes);
        earlier.labels.append(&mut later.labels);
        earlier.steps = later.steps;
        self.frames.pop();
    }
}
