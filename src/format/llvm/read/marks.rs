//! Telling clang's `optnone` from an author's.
//!
//! At `-O0` clang marks every function `optnone noinline`, which nobody has asked for. An author may write the same on
//! every function of a file, so counting proves nothing. The marks are taken as clang's only if the module looks like
//! its work at `-O0`, and nothing in it speaks of a higher level.

use memchr::memmem;

use crate::Result;
use crate::format::llvm::attributes::Attribute;
use crate::format::llvm::facts::note_default_marks;
use crate::ir::{CallFlags, Definition, Entity, Program, Signature};

/// What else the module says about the level at which it was compiled.
pub(super) struct Evidence<'t> {
    /// The text of each `DICompileUnit`.
    pub units: &'t [&'t [u8]],
    /// The text from the first metadata node on.
    pub metadata: &'t [u8],
    pub has_typed_pointers: bool,
}

fn says(text: &[u8], words: &str) -> bool {
    memmem::find(text, words.as_bytes()).is_some()
}

/// Notes on the `defined` functions whose marks they have.
pub(super) fn judge(program: &mut Program, defined: &[Entity], evidence: &Evidence<'_>) -> Result<()> {
    let mut marked = defined.to_vec();
    marked.retain(|&function| signature(program, function).is_some_and(|it| it.flags.contains(CallFlags::OPT_NONE)));
    if marked.is_empty() || !is_unoptimised(program, defined, evidence) {
        return Ok(());
    }
    note_default_marks(program, &marked)?;
    if evidence.has_typed_pointers {
        for &function in &marked {
            pin_marks(program, function)?;
        }
    }
    Ok(())
}

fn signature(program: &Program, function: Entity) -> Option<&Signature> {
    Some(&program.context()[program[function].signature()?])
}

fn is_unoptimised(program: &Program, defined: &[Entity], evidence: &Evidence<'_>) -> bool {
    let cx = program.context();
    let mut keeps_frame_pointers = false;
    let mut needs_lifetimes = false;
    let mut is_by_clang = false;
    for &function in defined {
        let Some(signature) = signature(program, function) else { continue };
        let attributes: Vec<Attribute<'_>> = Attribute::all_in(&cx[signature.attributes]).collect();
        let value_of = |name: &[u8]| attributes.iter().find(|it| it.name == name).map(|it| it.value);
        // Clang gives this to every function that it compiles.
        if value_of(b"stack-protector-buffer-size").is_none() {
            continue;
        }
        let is_marked = signature.flags.intersects(CallFlags::NO_INLINE | CallFlags::ALWAYS_INLINE);
        if !is_marked && value_of(b"minsize").is_none() && !is_generated(program, function) {
            return false;
        }
        is_by_clang = true;
        keeps_frame_pointers |= value_of(b"frame-pointer").is_some_and(|value| value != b"none");
        needs_lifetimes |= attributes.iter().any(|it| it.name.starts_with(b"sanitize_") || says(it.name, "coroutine"));
    }
    let has_lifetimes = program.globals().any(|(_, global)| global.name.as_bytes().starts_with(b"llvm.lifetime."));
    let speaks_of_optimising = says(evidence.metadata, " TBAA\"")
        || evidence.units.iter().any(|unit| says(unit, "isOptimized: true"))
        || has_lifetimes && !needs_lifetimes;
    // Without debug information, the last sign of `-O0` is that frame pointers are kept.
    is_by_clang && !speaks_of_optimising && (keeps_frame_pointers || !evidence.units.is_empty())
}

/// Is this one of the helpers that clang makes up, and does not always mark?
fn is_generated(program: &Program, function: Entity) -> bool {
    const PREFIXES: [&[u8]; 5] = [b"__", b".", b"_ZT", b"_GLOBAL_", b"??_"];
    let name = program[function].name.as_bytes();
    PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || name.contains(&b'.')
}

/// Makes the marks a part of the text that is written back, even if our own pipeline lifts them. The versions of LLVM
/// that write typed pointers crash on opaque ones, or miscompile them, once their optimiser runs; in the input the marks
/// kept it away.
fn pin_marks(program: &mut Program, function: Entity) -> Result<()> {
    let cx = program.shared_context();
    let Some(old) = signature(program, function) else { return Ok(()) };
    let attributes = cx.text([&cx[old.attributes], b" noinline optnone"].concat());
    let pinned = cx.signature(&Signature { attributes, ..old.clone() });
    program.update(function, |global| global.definition = Definition::Function(pinned))
}
