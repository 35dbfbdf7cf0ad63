//! What is counted for each function, pass and kind while the events come in.

use std::ops::AddAssign;

use super::census::Census;
use crate::ir::{CallSite, Entity, Graph, Kind, Node, Reason};
use crate::stats::names::place_among;
use crate::stats::opcode::{ByOpcode, OpcodeNames};
use crate::stats::report::{Changes, Counts, KindReport, PassReport};
use crate::stats::spot::Spot;

/// What happened to the nodes of one opcode.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct NodeEvents {
    pub created: u32,
    pub replaced: u32,
    pub dropped: u32,
}

impl AddAssign for NodeEvents {
    fn add_assign(&mut self, other: NodeEvents) {
        self.created += other.created;
        self.replaced += other.replaced;
        self.dropped += other.dropped;
    }
}

impl NodeEvents {
    pub fn removed(&self) -> i64 {
        i64::from(self.replaced) + i64::from(self.dropped)
    }
}

/// What one pass did to one function.
pub(super) struct PassFlow {
    pass: &'static str,
    flow: ByOpcode<NodeEvents>,
}

impl PassFlow {
    pub fn report(&self, names: &OpcodeNames) -> Changes {
        let used = names.used(&self.flow);
        Changes {
            name: self.pass.into(),
            created: used.counts(|it| it.created.into()),
            removed: used.counts(NodeEvents::removed),
        }
    }
}

/// The events of one function that are only counted.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrences {
    pub walks: u32,
    pub block_wise_walks: u32,
    pub block_walks: u32,
    pub tail_recursions: u32,
    pub strength_reductions: u32,
    pub constant_operations: u32,
}

impl AddAssign for Occurrences {
    fn add_assign(&mut self, other: Occurrences) {
        self.walks += other.walks;
        self.block_wise_walks += other.block_wise_walks;
        self.block_walks += other.block_walks;
        self.tail_recursions += other.tail_recursions;
        self.strength_reductions += other.strength_reductions;
        self.constant_operations += other.constant_operations;
    }
}

/// What the inliner decided about a call.
pub(super) struct Decision {
    pub site: CallSite,
    /// `None` if it was inlined.
    pub refusal: Option<Box<Reason>>,
}

/// What a pass said about a node.
pub(super) struct Statement {
    pub node: Node,
    pub pass: &'static str,
    pub name: &'static str,
    pub values: Vec<(&'static str, i64)>,
    pub spot: Spot,
}

/// The events of one function.
#[derive(Default)]
pub(super) struct FunctionRow {
    pub function: Entity,
    /// The last census.
    pub census: Option<Box<Census>>,
    /// The epoch of the graph at that census; `None` once that graph is freed.
    census_epoch: Option<u64>,
    pub nodes: ByOpcode<NodeEvents>,
    /// The nodes that went with a graph of this function. A function can get another graph after that.
    pub freed: ByOpcode<u32>,
    pub occurrences: Occurrences,
    pub skipped: Option<&'static str>,
    pub counters: Tally,
    pub decisions: Vec<Decision>,
    pub statements: Vec<Statement>,
    pub passes: Vec<PassFlow>,
}

impl FunctionRow {
    pub fn new(function: Entity) -> FunctionRow {
        FunctionRow { function, ..FunctionRow::default() }
    }

    /// The census of the function's graph, which is taken unless the last one still holds.
    pub fn census_of(&mut self, g: &Graph, with_pseudo: bool) -> &Census {
        if self.census_epoch != Some(g.epoch()) {
            self.census = None;
            self.census_epoch = Some(g.epoch());
        }
        self.census.get_or_insert_with(|| Box::new(Census::take(g, with_pseudo)))
    }

    /// Takes the last census of a graph, and gives the nodes that go with it.
    pub fn free(&mut self, g: &Graph, with_pseudo: bool) -> ByOpcode<u32> {
        let alive = self.census_of(g, with_pseudo).alive.clone();
        self.census_epoch = None;
        self.freed.add(&alive);
        alive
    }

    /// What a pass did to the function. A new pass goes to the end of the list.
    pub fn flow_of(&mut self, pass: &'static str) -> &mut ByOpcode<NodeEvents> {
        let place = place_among(self.passes.iter().map(|it| it.pass), pass).unwrap_or(self.passes.len());
        if place == self.passes.len() {
            self.passes.push(PassFlow { pass, flow: ByOpcode::default() });
        }
        &mut self.passes[place].flow
    }

    /// Adds what happened to the function later.
    pub fn merge(&mut self, later: FunctionRow) {
        if self.nodes.is_empty() {
            self.nodes = later.nodes;
        } else {
            self.nodes.add(&later.nodes);
        }
        if later.census.is_some() {
            self.census = later.census;
            self.census_epoch = later.census_epoch;
        }
        self.skipped = later.skipped.or(self.skipped);
        self.freed.add(&later.freed);
        self.occurrences += later.occurrences;
        self.counters.merge(&later.counters);
        self.decisions.extend(later.decisions);
        self.statements.extend(later.statements);
        for PassFlow { pass, flow } in &later.passes {
            self.flow_of(pass).add(flow);
        }
    }
}

/// The events of one pass.
#[derive(Default)]
pub(super) struct PassRow {
    pub name: &'static str,
    pub runs: i64,
    pub flow: ByOpcode<NodeEvents>,
    pub rules: Tally,
    pub declined: Tally,
    pub counters: Tally,
    pub remarks: Tally,
}

impl PassRow {
    pub fn new(name: &'static str) -> PassRow {
        PassRow { name, ..PassRow::default() }
    }

    pub fn merge(&mut self, other: &PassRow) {
        self.runs += other.runs;
        self.flow.add(&other.flow);
        self.rules.merge(&other.rules);
        self.declined.merge(&other.declined);
        self.counters.merge(&other.counters);
        self.remarks.merge(&other.remarks);
    }

    pub fn report(&self, names: &OpcodeNames) -> PassReport {
        let flow = names.used(&self.flow);
        PassReport {
            name: self.name.into(),
            runs: self.runs,
            rules: self.rules.counts(),
            declined: self.declined.counts(),
            counters: self.counters.counts(),
            remarks: self.remarks.counts(),
            created: flow.counts(|it| it.created.into()),
            removed: flow.counts(NodeEvents::removed),
        }
    }
}

/// The events of one kind of optimisation.
pub(super) struct KindRow {
    pub kind: Kind,
    pub rewrites: i64,
    pub removed: ByOpcode<i64>,
}

impl KindRow {
    pub fn new(kind: Kind) -> KindRow {
        KindRow { kind, rewrites: 0, removed: ByOpcode::default() }
    }

    pub fn report(&self, names: &OpcodeNames) -> KindReport {
        KindReport { name: self.kind.name().into(), rewrites: self.rewrites, removed: names.counts(&self.removed) }
    }
}

struct Tallied {
    name: &'static str,
    count: i64,
}

/// Counts of names that come again and again. A name is found by its address, which spares comparing text at each
/// event. Should one text have two addresses, its entries are added up at the end.
#[derive(Default)]
pub(super) struct Tally {
    entries: Vec<Tallied>,
}

impl Tally {
    pub fn add(&mut self, name: &'static str, count: i64) {
        let Some(place) = self.entries.iter().position(|entry| std::ptr::eq(entry.name, name)) else {
            self.entries.push(Tallied { name, count });
            return;
        };
        self.entries[place].count = self.entries[place].count.wrapping_add(count);
        // Frequent names move to the front, where the search begins.
        if place > 0 && self.entries[place].count > self.entries[place - 1].count {
            self.entries.swap(place, place - 1);
        }
    }

    pub fn merge(&mut self, other: &Tally) {
        for entry in &other.entries {
            self.add(entry.name, entry.count);
        }
    }

    pub fn counts(&self) -> Counts {
        self.entries.iter().map(|entry| (entry.name, entry.count)).collect()
    }
}
