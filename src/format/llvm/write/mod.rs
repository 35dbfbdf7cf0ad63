//! The writer. A node's value is named after the node, so `%n12` is `n12` in a dump.

mod addresses;
mod builtins;
mod calls;
mod control;
mod function;
mod lines;
mod module;
mod operands;
mod operations;
mod poison;
mod printer;
mod promises;
mod whole;

use std::io::Write;

use self::lines::LineTables;
use self::printer::{Mentioned, Printer};
use self::promises::PromiseTables;
use super::origin::has_newer_flags;
use crate::Result;
use crate::ir::{Definition, Entity, Map, Program, View};
use crate::parallel::map_in_order;

/// The nodes of the functions that are printed together, on one thread.
const BATCH: usize = 4_000;

/// Writes a program as LLVM assembly with opaque pointers. The text does not depend on the number of threads.
///
/// Source positions become line tables if [`Preamble::line_tables`](crate::ir::Preamble::line_tables) says so.
pub fn write(program: &Program, mut out: impl Write) -> Result<()> {
    let graphs: Vec<View<'_>> = program.graphs().collect();
    let labels = labels_by_function(program);
    let lines = LineTables::of(program, &graphs);
    let promises = PromiseTables::of(program, &graphs, lines.next_number(program));
    let has_newer_flags = has_newer_flags(program);
    let print = |batch: &[View<'_>]| {
        let mut p = Printer { has_newer_flags, ..Printer::new(program) };
        p.out.reserve(batch.iter().map(|g| g.node_count() * 32).sum());
        for &g in batch {
            let lines = lines.of_function(g.entity());
            if g.unmodelled().is_some() {
                whole::write(&mut p, g, lines);
            } else {
                function::write(&mut p, g, labels.get(&g.entity()).map_or(&[], Vec::as_slice), lines, &promises)?;
            }
        }
        Ok((p.out, p.mentioned))
    };

    let mut p = Printer { has_newer_flags, ..Printer::new(program) };
    module::head(&mut p);
    out.write_all(&std::mem::take(&mut p.out))?;
    map_in_order(batches(&graphs), print, |batch: Result<(Vec<u8>, Mentioned)>| {
        let (text, mentioned) = batch?;
        p.mentioned.add(mentioned);
        Ok(out.write_all(&text)?)
    })?;
    module::tail(&mut p);
    out.write_all(&p.out)?;
    out.write_all(&lines.text)?;
    out.write_all(&promises.text)?;
    Ok(out.flush()?)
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

fn batches<'a, 'p>(graphs: &'a [View<'p>]) -> Vec<&'a [View<'p>]> {
    let mut batches = Vec::new();
    let mut first = 0;
    let mut size = 0;
    for (index, g) in graphs.iter().enumerate() {
        size += g.node_count();
        if size >= BATCH || index + 1 == graphs.len() {
            batches.push(&graphs[first..=index]);
            first = index + 1;
            size = 0;
        }
    }
    batches
}
