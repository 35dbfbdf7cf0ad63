//! The writer. A node's value is named after the node, so `%n12` is `n12` in a dump.

mod function;
mod module;
mod operations;
mod printer;

use std::collections::BTreeSet;
use std::io::Write;

use self::printer::Printer;
use crate::Result;
use crate::ir::{Definition, Entity, Map, Program, View};
use crate::parallel::map_in_order;

/// The nodes of the functions that are printed together, on one thread.
const BATCH: usize = 4_000;

/// Writes a program as LLVM assembly with opaque pointers. The text does not depend on the number of threads.
pub fn write(program: &Program, mut out: impl Write) -> Result<()> {
    let mut labels: Map<Entity, Vec<Entity>> = Map::default();
    for (label, global) in program.globals() {
        if let Definition::Label(function) = global.definition {
            labels.entry(function).or_default().push(label);
        }
    }
    let graphs: Vec<View<'_>> = program.graphs().collect();
    let mut size = 0;
    let batches: Vec<_> = graphs
        .split_inclusive(|g| {
            size = if size >= BATCH { 0 } else { size } + g.node_count();
            size >= BATCH
        })
        .collect();
    let print = |batch: &[View<'_>]| {
        let mut printer = Printer::new(program);
        printer.out.reserve(batch.iter().map(|g| g.node_count() * 32).sum());
        batch
            .iter()
            .try_for_each(|&g| function::write(&mut printer, g, labels.get(&g.entity()).map_or(&[], Vec::as_slice)))?;
        Ok((printer.out, printer.intrinsics))
    };

    out.write_all(&module::head(program))?;
    let mut intrinsics = BTreeSet::new();
    map_in_order(batches, print, |batch: Result<_>| {
        let (text, used) = batch?;
        intrinsics.extend(used);
        Ok(out.write_all(&text)?)
    })?;
    out.write_all(&module::tail(program, &intrinsics))?;
    Ok(out.flush()?)
}
