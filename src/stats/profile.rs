//! What a run of the program executed, as a part of the report.
//!
//! An engine only counts how often each block is entered. All else follows from those counts and the graphs, so the
//! interpreter, a native run and a stored report of either give the same numbers.

use std::hash::{Hash, Hasher};

use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::opcode::{ByOpcode, Opcode, OpcodeNames};
use super::report::{Combine, Counts, FunctionReport, LoopReport, Report};
use super::spot::position_of_loop;
use crate::analysis::Analyses;
use crate::interp::Profile;
use crate::ir::{Map, Name, Node, Op, Program, Text, View};
use crate::{Error, Result};

impl Report {
    /// Adds what a run of `program` executed to this report on it: nodes by opcode, and blocks, loops, lines and calls.
    pub fn add_execution(&mut self, program: &Program, profile: &Profile) {
        let names = OpcodeNames::of(program.context());
        let graphs: Map<String, View<'_>> = program.graphs().map(|g| (g.name().to_string(), g)).collect();
        self.functions.par_iter_mut().for_each(|row| {
            if let Some(&g) = graphs.get(&row.name)
                && !row.deleted
            {
                add_counts(row, g, profile, &names);
            }
        });
        self.total.executed = Counts::default();
        for row in &self.functions {
            self.total.executed.combine(&row.executed, 1);
        }
    }

    /// Like [`add_execution`](Self::add_execution), with the counts in the report of an earlier run.
    ///
    /// It fails, and changes nothing, unless that run was of the same code: the same input after the same passes.
    pub fn add_profile(&mut self, program: &Program, run: &Report) -> Result<()> {
        run.check_is_run()?;
        let mut recorded: Map<&str, &FunctionReport> = Map::default();
        for row in run.live_functions() {
            if recorded.insert(&row.name, row).is_some() {
                return Err(other_program(row, "is in it twice"));
            }
        }
        let graphs: Map<String, View<'_>> = program.graphs().map(|g| (g.name().to_string(), g)).collect();
        let mut profile = Profile::default();
        for row in self.live_functions() {
            let Some(&g) = graphs.get(&row.name) else { continue };
            let Some(theirs) = recorded.remove(row.name.as_str()) else {
                return Err(other_program(row, "is not in it"));
            };
            if !is_same_code(row, g, theirs) {
                return Err(other_program(row, "has other code there"));
            }
            let blocks = theirs.blocks.iter().filter_map(|block| Some((g.node(block.id as usize)?, block.executed)));
            profile.set_blocks(g.entity(), blocks);
        }
        if let Some(extra) = recorded.into_values().min_by_key(|row| &row.name) {
            return Err(other_program(extra, "is only there"));
        }
        self.add_execution(program, &profile);
        Ok(())
    }

    pub(super) fn check_is_run(&self) -> Result<()> {
        if self.total.executed.is_empty() {
            let message = "the profile holds no executed counts; `irscope run --stats RUN.json` writes one";
            return Err(Error::Misuse(message.to_owned()));
        }
        Ok(())
    }
}

fn other_program(function: &FunctionReport, difference: &str) -> Error {
    Error::Misuse(format!(
        "the profile is of another program, or was made with other passes or options: function `{}` {difference}",
        function.title().escape_debug()
    ))
}

/// Do the counts in `theirs` belong to the graph `g`, whose row is `ours`?
fn is_same_code(ours: &FunctionReport, g: View<'_>, theirs: &FunctionReport) -> bool {
    let layout = |row: &FunctionReport| -> Vec<[u32; 5]> {
        row.blocks.iter().map(|it| [it.id, it.nodes, it.internal, it.incoming, it.outgoing]).collect()
    };
    // The first reports had no fingerprints.
    let has_same_nodes = theirs.fingerprint.is_empty() || theirs.fingerprint == fingerprint(g);
    has_same_nodes && layout(ours) == layout(theirs) && ours.alive.real() == theirs.alive.real()
}

/// A hash of the nodes with their attributes and edges. Source positions are left out, so a file may move.
fn fingerprint(g: View<'_>) -> String {
    let mut hasher = FxHasher::default();
    for n in g.nodes() {
        // The name of a slot is no part of the code.
        if let Some(slot) = g.slot(n) {
            slot.index().hash(&mut hasher);
        } else {
            g.describe(n).hash(&mut hasher);
        }
        for neighbour in [g.block(n)].iter().chain(g.inputs(n)) {
            neighbour.index().hash(&mut hasher);
        }
    }
    format!("{:016x}", hasher.finish())
}

fn add_counts(row: &mut FunctionReport, g: View<'_>, profile: &Profile, names: &OpcodeNames) {
    row.fingerprint = fingerprint(g);
    let blocks = profile.blocks(g.entity());
    if blocks.is_empty() {
        return;
    }
    for &(block, entered) in blocks {
        if let Ok(place) = row.blocks.binary_search_by_key(&block.index(), |it| it.id as usize) {
            row.blocks[place].executed = row.blocks[place].executed.wrapping_add(entered);
        }
    }
    let ran = Ran::new(g, row);
    row.numbers.executed = names.counts(&ran.opcodes());
    row.lines = ran.lines();
    row.loops = ran.loops();
    for call in &mut row.calls_left {
        if let Some(n) = g.node(call.node as usize) {
            call.executed = ran.entered(g.block(n));
        }
    }
}

/// A graph with the counts of its blocks. Sums wrap around, since a stored report may hold any number.
struct Ran<'g> {
    g: View<'g>,
    /// The blocks that ran, and how often.
    blocks: Map<Node, u64>,
}

impl<'g> Ran<'g> {
    fn new(g: View<'g>, row: &FunctionReport) -> Ran<'g> {
        let ran = row.blocks.iter().filter(|block| block.executed > 0);
        let blocks = ran.filter_map(|block| Some((g.node(block.id as usize)?, block.executed))).collect();
        Ran { g, blocks }
    }

    fn entered(&self, block: Node) -> u64 {
        self.blocks.get(&block).copied().unwrap_or(0)
    }

    /// Each node that ran, and how often. All nodes of a block, and the Block, count each time it is entered.
    fn nodes(&self) -> impl Iterator<Item = (Node, i64)> {
        self.blocks.iter().flat_map(|(&block, &entered)| {
            let nodes = self.g.members(block).chain([block]);
            nodes.map(move |n| (n, entered as i64))
        })
    }

    fn opcodes(&self) -> ByOpcode<i64> {
        let mut table = ByOpcode::<i64>::default();
        for (n, times) in self.nodes() {
            table.entry(Opcode::of(&self.g, n, true)).combine(&times, 1);
        }
        table
    }

    fn lines(&self) -> Counts {
        let mut lines = Map::<(Text, u32), i64>::default();
        for (n, times) in self.nodes() {
            // A Block is no code of any line, though it may have the position of what was read before it.
            if let Some(position) = self.g.position(n)
                && self.g.op(n) != Op::Block
            {
                lines.entry((position.file, position.line)).or_default().combine(&times, 1);
            }
        }
        let spell = |file: Text, line: u32| format!("{}:{line}", Name::from(&self.g.context()[file]));
        lines.into_iter().map(|((file, line), nodes)| (spell(file, line), nodes)).collect()
    }

    fn loops(&self) -> Vec<LoopReport> {
        let loops = self.g.loops();
        let mut executed = Map::<Node, u64>::default();
        for (n, times) in self.nodes() {
            if let Some(innermost) = loops.of(self.g.block(n)) {
                let sum = executed.entry(innermost.header).or_default();
                *sum = sum.wrapping_add(times as u64);
            }
        }
        // Going backwards, a loop comes after those inside it, which have added their nodes to it by then.
        let mut reports = Vec::new();
        for around in loops.all().iter().rev() {
            let Some(&nodes) = executed.get(&around.header) else { continue };
            if let Some(parent) = around.parent {
                let sum = executed.entry(parent).or_default();
                *sum = sum.wrapping_add(nodes);
            }
            let position = position_of_loop(&self.g, &loops, *around);
            reports.push(LoopReport {
                header: around.header.index() as u32,
                depth: around.depth,
                rounds: self.entered(around.header),
                executed: nodes,
                position: position.map(|it| it.describe(self.g.context())).unwrap_or_default(),
            });
        }
        reports.reverse();
        reports
    }
}
