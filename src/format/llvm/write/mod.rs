//! The writer. A node's value is named after the node, so `%n12` is `n12` in a dump.

mod addresses;
mod builtins;
mod calls;
mod control;
mod drafts;
mod function;
mod lines;
mod module;
mod operands;
mod operations;
mod poison;
mod printer;
mod promises;
mod whole;

use std::cell::Cell;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use self::drafts::{Draft, Filler};
use self::printer::Printer;
use super::origin::has_newer_flags;
use crate::Result;
use crate::ir::{Definition, Entity, Map, Op, Program, View};
use crate::parallel::map_in_order;

/// The nodes of the functions that are printed together, on one thread.
const BATCH: usize = 4_000;

/// The bytes that are gathered before they are written.
const PIECE: usize = 1 << 16;

/// Writes a program as LLVM assembly with opaque pointers. The text does not depend on the number of threads.
///
/// Source positions become line tables if [`Preamble::line_tables`](crate::ir::Preamble::line_tables) says so.
pub fn write(program: &Program, out: impl Write) -> Result<()> {
    Writer::new(program).write(program, out)
}

/// Does what [`write()`] does, but can take functions ahead of the rest. Their graphs can then be freed.
pub struct Writer {
    has_newer_flags: bool,
    has_lines: bool,
    labels: Map<Entity, Vec<Entity>>,
    taken: Mutex<Map<Entity, Draft>>,
}

/// Functions that follow each other in the module.
enum Batch<'p> {
    Taken(Draft),
    Graphs(Vec<View<'p>>),
}

impl Writer {
    /// A writer for a program whose entities will stay as they are.
    pub fn new(program: &Program) -> Writer {
        Writer {
            has_newer_flags: has_newer_flags(program),
            has_lines: lines::are_wanted(program),
            labels: labels_by_function(program),
            taken: Mutex::default(),
        }
    }

    /// Takes a function that will not change any more, on any thread. It says whether it did; if not, the graph must
    /// still be in the program when that is written.
    pub fn take(&self, g: View<'_>) -> Result<bool> {
        // The name of a label depends on whether its function is carried, which only the graph tells.
        let is_label = |n| g.addressed(n).is_some_and(|it| matches!(g.program()[it].definition, Definition::Label(_)));
        if g.unmodelled().is_some() || !self.labels.is_empty() && g.nodes_of(Op::Address).into_iter().any(is_label) {
            return Ok(false);
        }
        let draft = self.draft(g.program(), &[g])?.shrunk();
        self.taken.lock().unwrap_or_else(PoisonError::into_inner).insert(g.entity(), draft);
        Ok(true)
    }

    /// Writes the program, with the functions that it has taken.
    pub fn write(mut self, program: &Program, mut out: impl Write) -> Result<()> {
        let taken = std::mem::take(self.taken.get_mut().unwrap_or_else(PoisonError::into_inner));
        let is_bodiless = |&entity: &Entity| !program.is_defined(entity) && !taken.contains_key(&entity);
        let bodiless: Vec<Entity> = program.globals().map(|(entity, _)| entity).filter(is_bodiless).collect();
        // Carried text may name the first unit, even where there is none.
        let next_number = Cell::new(program.preamble.metadata_bound + 1);
        let mut filler = Filler::new(program, &next_number);

        let mut p = self.printer(program);
        module::head(&mut p);
        let draft = |batch: Batch<'_>| match batch {
            Batch::Taken(draft) => Ok(draft),
            Batch::Graphs(graphs) => self.draft(program, &graphs),
        };
        map_in_order(batches(program, taken), draft, |draft| {
            filler.fill(draft?, &mut p);
            if p.out.len() >= PIECE {
                out.write_all(&p.out)?;
                p.out.clear();
            }
            Ok(())
        })?;
        module::tail(&mut p, &bodiless);
        out.write_all(&p.out)?;
        for text in filler.definitions() {
            out.write_all(&text)?;
        }
        Ok(out.flush()?)
    }

    fn printer<'p>(&self, program: &'p Program) -> Printer<'p> {
        Printer { has_newer_flags: self.has_newer_flags, has_lines: self.has_lines, ..Printer::new(program) }
    }

    fn draft(&self, program: &Program, graphs: &[View<'_>]) -> Result<Draft> {
        let nodes: usize = graphs.iter().map(|g| g.node_count()).sum();
        let mut p = self.printer(program);
        p.out.reserve(nodes * 32);
        p.gaps.reserve(nodes / 4);
        for &g in graphs {
            if g.unmodelled().is_some() {
                whole::write(&mut p, g);
            } else {
                function::write(&mut p, g, self.labels.get(&g.entity()).map_or(&[], Vec::as_slice))?;
            }
        }
        Ok(Draft::of(p))
    }
}

fn labels_by_function(program: &Program) -> Map<Entity, Vec<Entity>> {
    let mut labels: Map<Entity, Vec<Entity>> = Map::default();
    for (label, global) in program.globals() {
        if let Definition::Label(function) = global.definition {
            labels.entry(function).or_default().push(label);
        }
    }
    labels
}

fn batches(program: &Program, mut taken: Map<Entity, Draft>) -> Vec<Batch<'_>> {
    let mut batches = Vec::new();
    let mut size = 0;
    for (entity, _) in program.globals() {
        if let Some(draft) = taken.remove(&entity) {
            batches.push(Batch::Taken(draft));
        } else if let Some(g) = program.graph(entity) {
            match batches.last_mut() {
                Some(Batch::Graphs(graphs)) if size < BATCH => graphs.push(g),
                _ => {
                    batches.push(Batch::Graphs(vec![g]));
                    size = 0;
                }
            }
            size += g.node_count();
        }
    }
    batches
}
