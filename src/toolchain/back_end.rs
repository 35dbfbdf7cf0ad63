//! From a program to machine code, through clang's back end alone.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cleanup::Scratch;
use super::command_line::{CommandLine, Word};
use super::libraries::standard_libraries;
use super::tool::{Tool, about};
use crate::Result;
use crate::format::llvm;
use crate::ir::{CallFlags, Linkage, Program};

/// The flags that ask for instrumentation which passes of LLVM insert.
const INSTRUMENTING_FLAGS: [&str; 4] = ["-fsanitize", "-fprofile-", "--coverage", "-finstrument-function"];

/// The beginnings of the flags that change what a source means.
const FRONT_END_FLAGS: [&str; 9] =
    ["-std=", "--std=", "-ansi", "-D", "-U", "-include", "-nostdinc", "-Xclang", "-finstrument-function"];

/// The intrinsics that a pass of LLVM must spell out before its back end can take them.
const HIGH_LEVEL_INTRINSICS: [&str; 2] = ["llvm.coro.", "llvm.instrprof."];

/// What the back end makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// An object file, `.o`.
    Object,
    /// Assembly for the target, `.s`.
    Assembly,
    /// LLVM bitcode, `.bc`.
    Bitcode,
}

/// Compiles a program with the back end of the clang that it came from, at `-O2` unless `flags` name another level.
///
/// None of LLVM's optimising passes runs. `flags` are clang's; inputs among them, and what only a front end or a linker
/// needs, are ignored.
pub fn compile(program: &Program, product: Product, flags: &[OsString]) -> Result<Vec<u8>> {
    Clang::matching(program)?.compile(program, product, flags)
}

/// [Compiles](compile) a program, and links it with the standard libraries of its languages.
///
/// `flags` may name further libraries, objects and C sources.
pub fn build_executable(program: &Program, flags: &[OsString], executable: &Path) -> Result<()> {
    let clang = Clang::matching(program)?;
    let scratch = Scratch::folder()?;
    let object = scratch.path().join("program.o");
    fs::write(&object, clang.compile(program, Product::Object, flags)?).map_err(about(&object))?;

    let mut linker = clang.command();
    linker.arg("-O2").arg(&object).args(for_linker(flags)?).args(standard_libraries(program, &scratch)?);
    Tool::output_of(linker.arg("-o").arg(executable))?;
    Ok(())
}

/// The inputs and flags, without those that were meant for the program's own sources and may not suit another.
fn for_linker(flags: &[OsString]) -> Result<Vec<OsString>> {
    let mut kept = Vec::new();
    for word in CommandLine::parse(flags, Path::new("."))?.words {
        match word {
            Word::Input { path, .. } => kept.push(path.into()),
            _ if FRONT_END_FLAGS.iter().any(|start| word.name().starts_with(start)) => {}
            _ => kept.extend(word.spelt()),
        }
    }
    Ok(kept)
}

/// An installed clang, set to the target of a program.
struct Clang {
    path: PathBuf,
    version: u32,
    triple: Option<String>,
}

impl Clang {
    /// The clang of the version that made the program. Failing that it is the newest, which reads the most.
    fn matching(program: &Program) -> Result<Clang> {
        let wanted = llvm::clang_version(program);
        let triple = llvm::triple(program);
        let mut newest: Option<Clang> = None;
        for path in Tool::CLANG.installed() {
            let clang = Clang { version: version_of(&path)?, path, triple: triple.clone() };
            if Some(clang.version) == wanted {
                return Ok(clang);
            }
            if newest.as_ref().is_none_or(|newest| clang.version > newest.version) {
                newest = Some(clang);
            }
        }
        newest.ok_or_else(|| Tool::CLANG.missing())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(["-w", "-Qunused-arguments"]);
        // Without this, clang replaces the program's target by its own.
        command.args(self.triple.as_ref().map(|triple| format!("--target={triple}")));
        command
    }

    fn compile(&self, program: &Program, product: Product, flags: &[OsString]) -> Result<Vec<u8>> {
        let line = CommandLine::parse(flags, Path::new("."))?;
        let flags = line.flags(|name| !["-o", "-c", "-S", "-v", "-gsplit-dwarf"].contains(&name));
        let scratch = Scratch::folder()?;
        let mut module = scratch.path().join("program.ll");
        let file = File::create(&module).map_err(about(&module))?;
        llvm::write(program, file)?;

        // What LLVM runs at `-O0` is just what a program cannot do without.
        if line.has_prefix(&INSTRUMENTING_FLAGS) || needs_lowering(program) {
            let lowered = scratch.path().join("lowered.bc");
            self.translate(&module, &flags, &["-O0", "-c", "-emit-llvm"], &lowered)?;
            module = lowered;
        }
        let mode: &[&str] = match product {
            Product::Object => &["-c"],
            Product::Assembly => &["-S"],
            Product::Bitcode => &["-c", "-emit-llvm"],
        };
        let code = scratch.path().join("code");
        self.translate(&module, &flags, &[mode, &["-Xclang", "-disable-llvm-passes"]].concat(), &code)?;
        Ok(fs::read(&code).map_err(about(&code))?)
    }

    /// Sends a module through clang. `mode` says what to make of it, and wins over the user's `flags`.
    fn translate(&self, module: &Path, flags: &[OsString], mode: &[&str], output: &Path) -> Result<()> {
        let mut clang = self.command();
        if self.version <= 14 {
            // We write `ptr`, which is the default only from LLVM 15 on.
            clang.args(["-mllvm", "-opaque-pointers"]);
        }
        clang.arg("-O2").args(flags).args(mode).arg("-o").arg(output);
        // As standard input the module has no name, so no temporary one can get into the code.
        clang.args(["-x", "ir", "-"]).stdin(File::open(module).map_err(about(module))?);
        Tool::output_of(&mut clang)?;
        Ok(())
    }
}

/// The major version of a clang. Starting it takes as long as compiling a small file, so a name like `clang-22` counts.
fn version_of(clang: &Path) -> Result<u32> {
    let name = clang.file_name().unwrap_or_default().to_string_lossy();
    if let Some(version) = name.strip_prefix("clang-").and_then(|version| version.parse().ok()) {
        return Ok(version);
    }
    let printed = Tool::output_of(Command::new(clang).arg("-dumpversion"))?;
    let major = String::from_utf8_lossy(&printed).split('.').next().and_then(|major| major.trim().parse().ok());
    Ok(major.unwrap_or(u32::MAX))
}

/// Does the program hold something that the back end alone cannot take?
fn needs_lowering(program: &Program) -> bool {
    program.globals().any(|(_, global)| {
        let Some(signature) = global.signature() else { return false };
        let is_high_level =
            HIGH_LEVEL_INTRINSICS.iter().any(|name| global.name.as_bytes().starts_with(name.as_bytes()));
        // No object file has to define such a function, so its calls must be inlined.
        let is_only_inline = global.linkage == Linkage::AvailableExternally
            && program.context()[signature].flags.contains(CallFlags::ALWAYS_INLINE);
        is_high_level || is_only_inline
    })
}
