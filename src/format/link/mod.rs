//! Linking several units into one program, by the rules of the system's linker.
//!
//! Units are linked before any function body is read. `outline` finds the items of each unit, `resolve` and `types`
//! decide which survive and under which names, and `copy` writes those into one text of LLVM assembly. The ordinary
//! reader then opens that. So a definition that loses is never parsed, whatever the reader can carry can be linked,
//! and observers see one program, each of whose graphs is created once.
//!
//! ```
//! use irscope::format::Format;
//! use irscope::format::link::{self, Unit};
//! use irscope::prelude::*;
//!
//! let main = "declare i32 @seven()  define i32 @main() { %x = call i32 @seven()  ret i32 %x }";
//! let library = "define i32 @seven() { ret i32 7 }";
//! let units = vec![Unit::new("main.ll", Format::Llvm, main), Unit::new("library.ll", Format::Llvm, library)];
//! let mut source = link::open("program", units, ())?;
//! link::internalize(&mut source, |_| false)?;
//! let (program, _) = Pipeline::standard().read_and_run(source, ())?;
//! assert_eq!(program.functions().len(), 1);
//! # Ok::<(), irscope::Error>(())
//! ```

mod arrays;
mod copy;
mod header;
mod internal;
mod metadata;
mod names;
mod origins;
mod outline;
mod resolve;
mod symbol;
mod types;

pub use internal::internalize;
pub(super) use origins::Origins;
use rayon::prelude::*;

use self::copy::{Copier, count_lines};
use self::outline::Outline;
use self::resolve::Tentative;
use super::llvm::{self, Ident, ItemKind};
use super::{Format, READ, Source};
use crate::ir::{Cause, Definition, Hooks, Phase, Program};
use crate::parallel::map_in_order;
use crate::{Error, Result};

/// The text of one translation unit.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Its name in errors.
    pub file: String,
    /// Its format.
    pub format: Format,
    /// Its text.
    pub text: Vec<u8>,
}

impl Unit {
    /// A unit of this name, format and text.
    pub fn new(file: impl Into<String>, format: Format, text: impl Into<Vec<u8>>) -> Unit {
        Unit { file: file.into(), format, text: text.into() }
    }

    /// Reads the unit, and replaces its text by what our writer of LLVM assembly makes of it.
    fn rewrite(&mut self) -> Result<()> {
        let program = self.format.read(&self.file, &self.text, ())?;
        self.format = Format::Llvm;
        self.text.clear();
        llvm::write(&program, &mut self.text).map_err(|error| Error::Unwritable(format!("{}: {error}", self.file)))
    }
}

/// Links the units, in their order, and reads all but the bodies of the functions. `name` is that of the whole.
///
/// Every unit counts, as an object file does, and none is left out as an archive's member would be. An error names
/// the unit's file and line, and a clash names both files. A single unit is just opened.
pub fn open(name: &str, mut units: Vec<Unit>, mut hooks: impl Hooks) -> Result<Source<'static>> {
    if units.len() == 1 {
        let Unit { file, format, text } = units.remove(0);
        return format.open(&file, text, hooks);
    }
    let phase = Phase { name: READ, is_pass: false, follows: false, graph: None };
    hooks.phase_begun(phase);
    let linked = link(units);
    hooks.phase_ended(phase);

    let Linked { text, origins, tentative } = linked?;
    let mut source = Format::Llvm.open(name, text, hooks).map_err(|error| origins.relocate(error))?;
    source.bodies.origins = origins;
    for definitions in &tentative {
        merge_tentative(&mut source.program, definitions)?;
    }
    Ok(source)
}

struct Linked {
    text: Vec<u8>,
    origins: Origins,
    tentative: Vec<Tentative>,
}

fn link(mut units: Vec<Unit>) -> Result<Linked> {
    for unit in units.iter_mut().filter(|unit| unit.format != Format::Llvm) {
        unit.rewrite()?;
    }
    let outlines = outline_all(&units)?;
    let with_numbered_types: Vec<usize> =
        (0..units.len()).filter(|&index| has_numbered_types(&outlines[index])).collect();
    if with_numbered_types.is_empty() {
        return join(&outlines);
    }
    drop(outlines);
    // Without parsing a body, we cannot tell the type `%0` from the value `%0`. Our writer numbers no values.
    for index in with_numbered_types {
        units[index].rewrite()?;
    }
    join(&outline_all(&units)?)
}

fn outline_all(units: &[Unit]) -> Result<Vec<Outline<'_>>> {
    let outlines: Vec<_> = units.par_iter().map(|unit| Outline::read(&unit.file, &unit.text)).collect();
    outlines.into_iter().collect()
}

fn has_numbered_types(unit: &Outline<'_>) -> bool {
    unit.named(ItemKind::Type).any(|(name, _)| matches!(name, Ident::Number(_)))
}

/// Writes what the units have in common, and then what survives of each.
fn join(units: &[Outline<'_>]) -> Result<Linked> {
    let mut text = Vec::with_capacity(units.iter().map(|unit| unit.text.len()).sum());
    header::write(units, &mut text)?;
    let (resolution, types) = rayon::join(|| resolve::resolve(units), || types::merge(units));
    let resolution = resolution?;
    let types = types?;

    let mut copiers = Vec::new();
    let mut first_metadata = 0;
    let mut first_attributes = 0;
    for ((unit, symbols), types) in units.iter().zip(&resolution.plans).zip(&types) {
        copiers.push(Copier { unit, symbols, types, first_metadata, first_attributes });
        first_metadata += unit.metadata_bound;
        first_attributes += unit.attribute_bound;
    }
    text.extend(&resolution.comdats);
    for parts in &resolution.arrays {
        arrays::join(parts, &copiers, &mut text)?;
    }
    metadata::write(&copiers, first_metadata, &mut text)?;

    let mut origins = Origins::default();
    let mut lines = count_lines(&text);
    map_in_order(
        copiers,
        |copier| (copier.unit, copier.copy_unit()),
        |(unit, copy)| {
            let copy = copy.map_err(|fault| unit.locate(fault))?;
            origins.push(unit.file, lines);
            lines += count_lines(&copy);
            text.extend(copy);
            Ok(())
        },
    )?;
    Ok(Linked { text, origins, tentative: resolution.tentative })
}

/// Gives a tentative definition the largest size and alignment that any unit asks for, and removes its rivals.
fn merge_tentative(program: &mut Program, tentative: &Tentative) -> Result<()> {
    let cx = program.shared_context();
    let Some(entity) = program.lookup(&tentative.name) else { return Ok(()) };
    let Some(mut merged) = program[entity].variable().cloned() else { return Ok(()) };
    for name in &tentative.rivals {
        let Some(rival) = program.lookup(name) else { continue };
        if let Some(variable) = program[rival].variable() {
            let alignments = [&merged, variable].map(|it| it.align.unwrap_or(cx.layout(it.ty).align));
            if cx.layout(variable.ty).size > cx.layout(merged.ty).size {
                merged = variable.clone();
            }
            merged.align = alignments.into_iter().max();
        }
        program.remove(rival, Cause::default(), ())?;
    }
    program.update(entity, |global| global.definition = Definition::Variable(merged))
}
