//! Closing a program: what nobody outside needs becomes local, so that passes may change or remove it.

use crate::Result;
use crate::format::Source;
use crate::ir::{Definition, Entity, Global, GlobalFlags, Linkage, Name, Set, Text};

/// What the system calls if the program defines it: its entry, the allocator, and what back ends emit calls of.
const CALLED_FROM_OUTSIDE: [&str; 18] = [
    "main",
    "_start",
    "malloc",
    "calloc",
    "realloc",
    "free",
    "aligned_alloc",
    "memalign",
    "posix_memalign",
    "valloc",
    "pvalloc",
    "malloc_usable_size",
    "memcpy",
    "memmove",
    "memset",
    "memcmp",
    "bcmp",
    "rust_eh_personality",
];

/// The same by their beginnings: C++'s `new` and `delete`, and the names that C reserves for its runtime.
const RUNTIME_PREFIXES: [&str; 5] = ["_Znw", "_Zna", "_Zdl", "_Zda", "__"];

/// Rust mangles the hooks of its runtime as members of this crate.
const RUST_RUNTIME: &[u8] = b"___rustc";

/// Makes every definition local, but `main` and those that `is_exported` names. Gives how many it changed.
///
/// What the system's libraries call stays visible too, such as an own `malloc` or `operator new`. So does what is marked
/// as used, and what shares a comdat with any of these.
pub fn internalize(source: &mut Source<'_>, is_exported: impl Fn(&Name) -> bool) -> Result<usize> {
    let bodies: Set<Entity> = source.bodies.functions().iter().copied().collect();
    let program = &mut source.program;
    let mut candidates = Vec::new();
    let mut open_comdats = Set::default();
    for (entity, global) in program.globals() {
        if !is_definition(global, bodies.contains(&entity)) {
            continue;
        }
        if global.linkage.is_local() || !(is_exported(&global.name) || is_needed_outside(global)) {
            candidates.push(entity);
        } else if let Definition::Alias(target) = global.definition {
            open_comdats.insert(program[target].spelling.comdat);
        } else {
            open_comdats.insert(global.spelling.comdat);
        }
    }
    open_comdats.remove(&Text::EMPTY);
    candidates.retain(|&entity| !open_comdats.contains(&program[entity].spelling.comdat));

    let mut changed = 0;
    for entity in candidates {
        program.update(entity, |global| {
            // In a comdat, the system's linker could still drop it for a library's copy that we cannot name any more.
            global.spelling.comdat = Text::EMPTY;
            if !global.linkage.is_local() {
                global.linkage = Linkage::Internal;
                global.flags -= GlobalFlags::PREEMPTIBLE;
                changed += 1;
            }
        })?;
    }
    Ok(changed)
}

/// Is this the program's own definition, and not a declaration, a copy of a library's, or a list for the linker?
fn is_definition(global: &Global, has_body: bool) -> bool {
    match &global.definition {
        _ if matches!(global.linkage, Linkage::AvailableExternally | Linkage::Appending) => false,
        Definition::Function(_) => has_body,
        Definition::Variable(variable) => variable.init.is_some(),
        Definition::Alias(_) => true,
        Definition::Label(_) | Definition::Foreign(_) => false,
    }
}

fn is_needed_outside(global: &Global) -> bool {
    let name = global.name.as_bytes();
    global.flags.contains(GlobalFlags::KEPT)
        || CALLED_FROM_OUTSIDE.iter().any(|called| called.as_bytes() == name)
        || RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
        || memchr::memmem::find(name, RUST_RUNTIME).is_some()
}
