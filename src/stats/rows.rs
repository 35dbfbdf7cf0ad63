//! What is counted for each function and each pass while the events come in.

use super::PassReport;
use super::census::Census;
use super::counts::add;
use super::opcode::{self, Names};
use crate::ir::{CallSite, Entity, Graph, Name};

/// Nodes that were created, replaced and dropped.
pub(super) type Events = [u32; 3];

/// By opcode, the nodes that were created and removed.
type Flow = Vec<[i64; 2]>;

pub(super) fn add_flow(into: &mut Flow, flow: &Flow) {
    opcode::add_table(into, flow, add);
}

/// The flow of the pass of this name, which is added at the end if there is none.
pub(super) fn flow_of<'f>(passes: &'f mut Vec<(&'static str, Flow)>, pass: &'static str) -> &'f mut Flow {
    let at = passes.iter().position(|row| row.0 == pass).unwrap_or_else(|| {
        passes.push((pass, Flow::new()));
        passes.len() - 1
    });
    &mut passes[at].1
}

/// The events of one function.
#[derive(Default)]
pub(super) struct Row {
    pub function: Entity,
    /// Kept when the graph was freed.
    pub name: Name,
    /// The last census, and the graph's epoch at that time.
    pub census: Option<(Box<Census>, u64)>,
    /// By opcode.
    pub events: Vec<Events>,
    /// By kind of walk.
    pub walks: [u32; 3],
    /// Tail recursions, strength reductions and constant operations.
    pub facts: [u32; 3],
    /// The calls that were considered, each with the reason if it was not inlined.
    pub sites: Vec<(CallSite, Option<&'static str>)>,
    pub passes: Vec<(&'static str, Flow)>,
}

impl Row {
    /// The census of the function's graph, which is taken unless the last one still holds.
    pub fn census_of(&mut self, g: &Graph, pseudo_opcodes: bool) -> &Census {
        self.census.take_if(|census| census.1 != g.epoch());
        &self.census.get_or_insert_with(|| (Box::new(Census::take(g, pseudo_opcodes)), g.epoch())).0
    }

    pub fn merge(&mut self, mut other: Row) {
        if self.events.is_empty() {
            self.events = std::mem::take(&mut other.events);
        }
        opcode::add_table(&mut self.events, &other.events, add);
        self.census = other.census.or(self.census.take());
        add(&mut self.walks, other.walks);
        add(&mut self.facts, other.facts);
        self.sites.extend(other.sites);
        other.passes.iter().for_each(|(pass, flow)| add_flow(flow_of(&mut self.passes, pass), flow));
    }
}

/// The events of one pass.
#[derive(Default)]
pub(super) struct PassRow {
    pub name: &'static str,
    pub runs: i64,
    pub flow: Flow,
    pub rules: Tally,
    pub declined: Tally,
}

impl PassRow {
    pub fn merge(&mut self, other: &PassRow) {
        self.runs += other.runs;
        add_flow(&mut self.flow, &other.flow);
        other.rules.entries().for_each(|(name, count)| self.rules.add(name, count));
        other.declined.entries().for_each(|(name, count)| self.declined.add(name, count));
    }

    pub fn report(&self, names: &Names) -> PassReport {
        let [created, removed] = names.columns(&self.flow);
        PassReport {
            name: self.name.into(),
            runs: self.runs,
            rules: self.rules.entries().collect(),
            declined: self.declined.entries().collect(),
            created,
            removed,
        }
    }
}

/// Counts of names, found by their address rather than their text. Frequent names move to the front.
#[derive(Default)]
pub(super) struct Tally(Vec<(&'static str, i64)>);

impl Tally {
    #[inline]
    pub fn add(&mut self, name: &'static str, count: i64) {
        let Some(at) = self.0.iter().position(|entry| std::ptr::eq(entry.0, name)) else {
            return self.0.push((name, count));
        };
        self.0[at].1 += count;
        if at > 0 && self.0[at].1 > self.0[at - 1].1 {
            self.0.swap(at, at - 1);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'static str, i64)> + '_ {
        self.0.iter().copied()
    }
}
