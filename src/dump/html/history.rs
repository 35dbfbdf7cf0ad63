//! A chronicle as the page's scripts read it. `history.js` has the same types.
//!
//! The nodes and steps are stored as columns, since keys would be most of the text otherwise.

use serde::Serialize;

use crate::analysis::Mark;
use crate::dump::words::{readable, survivors};
use crate::ir::{Context, Map, Mode};
use crate::stats::{self, Chronicle, Life, LifeId};

/// In a column, this stands for no node, step or text.
const NONE: i64 = -1;

/// Of the changes of a node, so many of the last are kept.
const MOST_CHANGES: usize = 8;

/// The different texts of a function. Columns hold their places.
#[derive(Default, Serialize)]
#[serde(transparent)]
struct Texts {
    list: Vec<String>,
    #[serde(skip)]
    places: Map<String, i64>,
}

impl Texts {
    fn place_of(&mut self, text: &str) -> i64 {
        if let Some(&place) = self.places.get(text) {
            return place;
        }
        let place = self.list.len() as i64;
        self.places.insert(text.to_owned(), place);
        self.list.push(text.to_owned());
        place
    }

    fn place_or_none(&mut self, text: Option<String>) -> i64 {
        text.map_or(NONE, |text| self.place_of(&text))
    }
}

fn or_none(number: Option<u32>) -> i64 {
    number.map_or(NONE, i64::from)
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Nodes {
    /// A letter for each: `M`emory, control (`X`), `B`lock or `D`ata.
    sort: String,
    label: Vec<i64>,
    source: Vec<i64>,
    index: Vec<u32>,
    born: Vec<u32>,
    ended: Vec<i64>,
    heir: Vec<i64>,
    /// The node of this function of which it is a copy.
    original: Vec<i64>,
    /// The name of the other function from which it was copied.
    copied_from: Vec<i64>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Steps {
    cause: Vec<i64>,
    /// 1 or 0.
    is_rewrite: Vec<u8>,
    subject: Vec<i64>,
}

/// What only a few nodes have.
#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// What became of its copies.
    #[serde(skip_serializing_if = "Option::is_none")]
    copies: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lives_on: bool,
}

#[derive(Serialize)]
struct Frame {
    pass: &'static str,
    steps: u32,
    /// Each is a node, its block, and then its operands.
    shapes: Vec<Vec<LifeId>>,
    pointers: Vec<LifeId>,
    feeders: Vec<LifeId>,
    unmarked: Vec<LifeId>,
}

impl Frame {
    fn of(frame: &stats::Frame) -> Frame {
        let marked = |wanted: Option<Mark>| {
            let nodes = frame.marks.iter().filter(|&&(_, mark)| mark == wanted);
            nodes.map(|&(life, _)| life).collect()
        };
        Frame {
            pass: frame.pass,
            steps: frame.steps,
            shapes: frame
                .nodes
                .iter()
                .map(|shape| [&[shape.life, shape.block], &shape.operands[..]].concat())
                .collect(),
            pointers: marked(Some(Mark::Address)),
            feeders: marked(Some(Mark::AddressOnly)),
            unmarked: marked(None),
        }
    }
}

#[derive(Default, Serialize)]
pub(super) struct Packed {
    texts: Texts,
    nodes: Nodes,
    steps: Steps,
    details: Vec<(LifeId, Details)>,
    frames: Vec<Frame>,
    /// What passes did to the function as a whole.
    notes: Vec<String>,
}

impl Packed {
    pub fn of(chronicle: &Chronicle, cx: &Context) -> Packed {
        let mut packed = Packed::default();
        for (id, life) in (0..).zip(&chronicle.nodes) {
            packed.add_node(chronicle, life, cx);
            let details = details(chronicle, life);
            if details != Details::default() {
                packed.details.push((id, details));
            }
        }
        for step in &chronicle.steps {
            packed.steps.cause.push(packed.texts.place_of(&step.cause.to_string()));
            packed.steps.is_rewrite.push(step.is_rewrite.into());
            packed.steps.subject.push(or_none(step.subject));
        }
        packed.frames = chronicle.frames.iter().map(Frame::of).collect();
        for change in &chronicle.entity_changes {
            packed.notes.push(format!("{} by {}", change.what(), change.cause()));
        }
        packed.notes.extend(chronicle.notes.iter().map(ToString::to_string));
        packed
    }

    fn add_node(&mut self, chronicle: &Chronicle, life: &Life, cx: &Context) {
        let Packed { texts, nodes, .. } = self;
        nodes.sort.push(match life.mode {
            Mode::M => 'M',
            Mode::X => 'X',
            Mode::BB => 'B',
            _ => 'D',
        });
        nodes.label.push(texts.place_of(&life.label));
        nodes.source.push(texts.place_or_none(life.position.map(|position| position.describe(cx))));
        nodes.index.push(life.index);
        nodes.born.push(life.born);
        nodes.ended.push(or_none(life.end.map(|end| end.step)));
        nodes.heir.push(or_none(life.end.and_then(|end| end.heir)));
        match &life.copy_of {
            Some(origin) if origin.function == chronicle.function => {
                nodes.original.push(or_none(origin.life));
                nodes.copied_from.push(NONE);
            }
            origin => {
                nodes.original.push(NONE);
                nodes.copied_from.push(texts.place_or_none(origin.as_ref().map(|origin| readable(&origin.name))));
            }
        }
    }
}

fn details(chronicle: &Chronicle, life: &Life) -> Details {
    let mut changes = life.changes.clone();
    changes.retain(|&step| !chronicle.step(step).cause.rule.is_empty());
    changes.drain(..changes.len().saturating_sub(MOST_CHANGES));
    Details {
        changes,
        notes: life.notes.iter().map(ToString::to_string).collect(),
        copies: survivors(chronicle, life),
        lives_on: !life.survivors.is_empty(),
    }
}
