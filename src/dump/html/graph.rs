//! A chronicle as `scripts/chronicle.js` reads it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::facts::kind_name;
use super::pack::{Column, Differences, NONE, Table, or_none};
use super::places::Places;
use crate::analysis::Mark;
use crate::ir::{Context, Mode, Name, Op};
use crate::stats::{self, Chronicle, Life, LifeId, short_title, title};

/// So many of the copies that are left of a node are named. The others are counted.
const MOST_SURVIVORS: usize = 8;

/// A function or variable.
#[derive(Serialize)]
struct Symbol {
    name: String,
    title: String,
    short: String,
}

#[derive(Default, Serialize)]
#[serde(transparent)]
struct Symbols<'c>(Table<&'c [u8], Symbol>);

impl<'c> Symbols<'c> {
    fn number_of(&mut self, name: &'c [u8]) -> i64 {
        self.0.number_of(name, || {
            let name = Name::from(name).to_string();
            Symbol { title: title(&name), short: short_title(&name), name }
        })
    }
}

#[derive(Serialize)]
struct Label<'c> {
    op: &'c str,
    /// The op, the mode and the attribute.
    words: &'c str,
    /// What a Call or an Address names.
    symbol: i64,
    sort: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Cause {
    name: String,
    is_rewrite: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Nodes {
    label: Column,
    place: Differences,
    /// Only of those that are left.
    index: Differences,
    born: Differences,
    ended: Differences,
    /// Counted from the node itself; 0 for none.
    heir: Column,
    /// The other function from which it was copied.
    home: Differences,
    /// The node of which it is a copy, in its `home` or else in this function.
    original: Differences,
    /// [`NONE`] if it was never copied.
    copies_left: Column,
}

#[derive(Default, Serialize)]
struct Steps {
    cause: Column,
    subject: Differences,
}

/// The rewrites that moved a node, or changed its operands or attribute.
#[derive(Default, Serialize)]
struct Changes {
    node: Differences,
    step: Differences,
}

#[derive(Default, Serialize)]
struct Survivors {
    node: Differences,
    home: Column,
    index: Differences,
}

#[derive(Serialize)]
struct Note {
    node: LifeId,
    kind: &'static str,
    pass: &'static str,
    outcome: &'static str,
    details: String,
}

#[derive(Default, Serialize)]
struct Shapes {
    node: Differences,
    block: Differences,
    arity: Column,
    /// Those of all nodes in a row, each counted from its user.
    operands: Column,
}

#[derive(Default, Serialize)]
struct Frame {
    pass: &'static str,
    steps: u32,
    shapes: Shapes,
    labels: Vec<(LifeId, i64)>,
    pointers: Differences,
    feeders: Differences,
    unmarked: Differences,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PackedGraph<'c> {
    symbols: Symbols<'c>,
    labels: Table<&'c str, Label<'c>>,
    causes: Table<(&'static str, &'static str, bool), Cause>,
    pub places: Places,
    nodes: Nodes,
    steps: Steps,
    changes: Changes,
    survivors: Survivors,
    notes: Vec<Note>,
    frames: Vec<Frame>,
    /// What passes did to the function as a whole.
    events: Vec<String>,
    /// The other functions that got copies of its nodes.
    copied_into: BTreeSet<i64>,
}

impl<'c> PackedGraph<'c> {
    pub fn of(chronicle: &'c Chronicle, cx: &Context) -> PackedGraph<'c> {
        let mut graph = PackedGraph::default();
        for (id, life) in (0..).zip(&chronicle.nodes) {
            graph.add_node(id, life, cx);
            graph.add_lineage(chronicle, id, life);
            graph.add_events(chronicle, id, life);
        }
        for step in &chronicle.steps {
            let describe = || Cause { name: step.cause.to_string(), is_rewrite: step.is_rewrite };
            let key = (step.cause.pass, step.cause.rule, step.is_rewrite);
            graph.steps.cause.push(graph.causes.number_of(key, describe));
            graph.steps.subject.push(or_none(step.subject));
        }
        for frame in &chronicle.frames {
            graph.add_frame(chronicle, frame);
        }
        for change in &chronicle.entity_changes {
            graph.events.push(format!("{} by {}", change.what(), change.cause()));
        }
        graph.events.extend(chronicle.notes.iter().map(ToString::to_string));
        graph
    }

    fn label_number(&mut self, life: &Life, label: &'c str) -> i64 {
        self.labels.number_of(label, || {
            let named = label.split_once(" @").filter(|_| matches!(life.op, Op::Call | Op::Address));
            let (words, symbol) = match named {
                Some((words, name)) => (words, self.symbols.number_of(name.as_bytes())),
                None => (label, NONE),
            };
            Label { op: words.split(' ').next().unwrap_or(words), words, symbol, sort: sort_of(life.mode) }
        })
    }

    fn add_node(&mut self, id: LifeId, life: &'c Life, cx: &Context) {
        let label = self.label_number(life, &life.label);
        let heir = life.end.and_then(|end| end.heir).unwrap_or(id);
        self.nodes.label.push(label);
        self.nodes.place.push(life.position.map_or(NONE, |position| self.places.number_of(position, cx)));
        if life.end.is_none() {
            self.nodes.index.push(life.index);
        }
        self.nodes.born.push(life.born);
        self.nodes.ended.push(or_none(life.end.map(|end| end.step)));
        self.nodes.heir.push(i64::from(heir) - i64::from(id));
    }

    fn add_lineage(&mut self, chronicle: &Chronicle, id: LifeId, life: &'c Life) {
        let origin = life.copy_of.as_ref();
        let foreign = origin.filter(|origin| origin.function != chronicle.function);
        self.nodes.home.push(foreign.map_or(NONE, |origin| self.symbols.number_of(origin.name.as_bytes())));
        self.nodes.original.push(or_none(origin.and_then(|origin| origin.life)));
        self.nodes.copies_left.push(if life.copies.is_empty() { NONE } else { life.survivors.len() as i64 });
        for survivor in life.survivors.iter().take(MOST_SURVIVORS) {
            self.survivors.node.push(id);
            self.survivors.home.push(self.symbols.number_of(survivor.function.as_bytes()));
            self.survivors.index.push(survivor.index);
        }
        for copy in life.copies.iter().filter(|copy| copy.life.is_none()) {
            self.copied_into.insert(self.symbols.number_of(copy.into.as_bytes()));
        }
    }

    fn add_events(&mut self, chronicle: &Chronicle, id: LifeId, life: &Life) {
        for &step in life.changes.iter().filter(|&&step| !chronicle.step(step).cause.rule.is_empty()) {
            self.changes.node.push(id);
            self.changes.step.push(step);
        }
        for note in &life.notes {
            self.notes.push(Note {
                node: id,
                kind: kind_name(note.kind()),
                pass: note.pass(),
                outcome: note.outcome(),
                details: note.details(),
            });
        }
    }

    fn add_frame(&mut self, chronicle: &'c Chronicle, frame: &'c stats::Frame) {
        // A pass that only renumbers the nodes has nothing to show.
        let has_no_steps = self.frames.last().is_some_and(|last| last.steps == frame.steps);
        if has_no_steps && frame.nodes.is_empty() && frame.marks.is_empty() {
            return;
        }
        let mut packed = Frame { pass: frame.pass, steps: frame.steps, ..Frame::default() };
        for shape in &frame.nodes {
            packed.shapes.node.push(shape.life);
            packed.shapes.block.push(shape.block);
            packed.shapes.arity.push(shape.operands.len() as i64);
            for &operand in &shape.operands {
                packed.shapes.operands.push(i64::from(operand) - i64::from(shape.life));
            }
        }
        for (id, label) in &frame.labels {
            packed.labels.push((*id, self.label_number(chronicle.life(*id), label)));
        }
        for &(id, mark) in &frame.marks {
            match mark {
                Some(Mark::Address) => packed.pointers.push(id),
                Some(Mark::AddressOnly) => packed.feeders.push(id),
                None => packed.unmarked.push(id),
            }
        }
        self.frames.push(packed);
    }
}

fn sort_of(mode: Mode) -> &'static str {
    match mode {
        Mode::BB => "block",
        Mode::X => "control",
        Mode::M => "memory",
        Mode::T => "tuple",
        _ => "data",
    }
}
