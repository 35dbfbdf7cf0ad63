//! The standard libraries that an executable is linked with.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use super::cleanup::Scratch;
use super::tool::{Tool, about};
use crate::Result;
use crate::ir::Program;

/// How the names begin that only the library of C++ has.
const CPP_PREFIXES: [&str; 4] = ["_Z", "__cxa_", "__gxx_", "__dynamic_cast"];

/// A crate that rustc turns into an archive of Rust's standard library, with the glue that it adds when it links.
///
/// The allocator is the default one. Naming it puts it in a member of its own, which the linker leaves out if the
/// program brings another.
const RUST_RUNTIME: &str = "#[global_allocator] static DEFAULT: std::alloc::System = std::alloc::System;";

/// The crates of Rust's harness for tests, each before those that it uses.
const RUST_HARNESS: [&str; 2] = ["libtest-", "libgetopts-"];

/// The linker's arguments for the libraries that the names in a program call for. Some are made in `scratch`.
pub(super) fn standard_libraries(program: &Program, scratch: &Scratch) -> Result<Vec<OsString>> {
    let mut has_rust = false;
    let mut has_cpp = false;
    for (_, global) in program.globals() {
        let name = global.name.to_string();
        if is_rust_symbol(&name) {
            has_rust = true;
        } else if CPP_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            has_cpp = true;
        }
    }

    let mut libraries = Vec::new();
    if has_rust {
        libraries.extend(rust_harness()?.into_iter().map(OsString::from));
        libraries.extend([rust_runtime(scratch)?.into(), "-ldl".into()]);
    }
    if has_cpp {
        // Clang takes this name for whichever C++ library is in use.
        libraries.push("-lstdc++".into());
    }
    libraries.extend(["-lm".into(), "-pthread".into()]);
    Ok(libraries)
}

/// Rust's older names are also names of C++, but end in a hash that its demangler can leave out.
fn is_rust_symbol(name: &str) -> bool {
    match rustc_demangle::try_demangle(name) {
        Ok(demangled) => name.starts_with("_R") || format!("{demangled:#}") != format!("{demangled}"),
        Err(_) => name == "rust_eh_personality",
    }
}

/// The shared form of the standard library would not do, since it keeps to its own allocator.
fn rust_runtime(scratch: &Scratch) -> Result<PathBuf> {
    let source = scratch.path().join("runtime.rs");
    let archive = scratch.path().join("runtime.a");
    fs::write(&source, RUST_RUNTIME).map_err(about(&source))?;
    let mut rustc = Tool::RUSTC.command()?;
    rustc.args(["--edition=2021", "--crate-type=staticlib", "-O", "-Ccodegen-units=1"]);
    Tool::output_of(rustc.arg(source).arg("-o").arg(&archive))?;
    Ok(archive)
}

fn rust_harness() -> Result<Vec<PathBuf>> {
    let printed = Tool::output_of(Tool::RUSTC.command()?.args(["--print", "target-libdir"]))?;
    let folder = PathBuf::from(String::from_utf8_lossy(&printed).trim_end());
    let mut archives = Vec::new();
    for prefix in RUST_HARNESS {
        for entry in folder.read_dir().map_err(about(&folder))? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(prefix) && name.ends_with(".rlib") {
                archives.push(path);
            }
        }
    }
    Ok(archives)
}
