//! Cargo's wrapper of rustc: `RUSTC_WRAPPER=irscope cargo build`.
//!
//! rustc cannot take a module back, so it runs to its end without LLVM's passes, and leaves the crate's LLVM assembly
//! for us. We make an object of that, and put it in the place of rustc's own. In a library that is a member of an
//! archive. For an executable it must happen before the linker runs, so rustc starts this program as its linker.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde::{Deserialize, Serialize};

use super::build_unit::{self, status_of};
use crate::command::extensions::Extensions;
use crate::command::input::{self, cargo};
use crate::toolchain::{self, Product, RUSTC_WITHOUT_PASSES, Scratch, Tool, about};
use crate::{Error, Result};

/// When rustc starts us as its linker, this variable holds the [`Crate`] as JSON.
const LINKED_CRATE: &str = "IRSCOPE_LINKED_CRATE";

/// How rustc ends the name of the object of a crate that is one module.
const OBJECT_SUFFIX: &str = "-cgu.0.rcgu.o";

/// The `-C` options that would split a crate, or leave its code to be made at link time.
const DROPPED_OPTIONS: [&str; 5] = ["codegen-units", "incremental", "lto", "linker-plugin-lto", "embed-bitcode"];

/// What rustc asks of its own back end.
const BACK_END_FLAGS: [&str; 3] = ["-fPIC", "-ffunction-sections", "-fdata-sections"];

/// Is this a program that cargo gives to its wrapper?
pub fn is_compiler(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("rustc") || name.starts_with("clippy-driver")
}

pub fn is_linker_call() -> bool {
    env::var_os(LINKED_CRATE).is_some()
}

/// The arguments of rustc, as cargo spells them.
struct Call {
    /// Each `-C` is joined with its option.
    words: Vec<String>,
}

impl Call {
    fn new(arguments: &[OsString]) -> Call {
        let mut words: Vec<String> = Vec::new();
        for argument in arguments {
            match words.last_mut() {
                Some(last) if last == "-C" => last.push_str(&argument.to_string_lossy()),
                _ => words.push(argument.to_string_lossy().into_owned()),
            }
        }
        Call { words }
    }

    /// The values of an option, after a `=` or as the next word.
    fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.words.iter().enumerate().filter_map(move |(place, word)| match word.strip_prefix(option)? {
            "" => self.words.get(place + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
    }

    fn value<'a>(&'a self, option: &'a str) -> Option<&'a str> {
        self.values(option).last()
    }

    fn has_crate_type(&self, types: &[&str]) -> bool {
        self.values("--crate-type").any(|crate_type| types.contains(&crate_type))
    }

    fn source(&self) -> Option<&str> {
        self.words.iter().map(String::as_str).find(|word| word.ends_with(".rs"))
    }

    /// Does it make code that is more than a step of the build? Build scripts also try rustc out, without cargo's
    /// hash in the options.
    fn makes_code(&self) -> bool {
        let links = self.values("--emit").any(|kinds| kinds.split(',').any(|kind| kind == "link"));
        let is_build_script = self.value("--crate-name").is_some_and(|name| name.starts_with("build_script_"));
        let is_cargos = self.value("-Cmetadata").is_some() && self.source().is_some();
        links && is_cargos && !is_build_script && !self.has_crate_type(&["proc-macro"])
    }

    /// The same call, but for one module that LLVM has not optimised.
    fn without_passes(&self, compiler: &OsStr, needs_lines: bool) -> Command {
        let is_dropped = |word: &str| {
            let option = word.strip_prefix("-C").and_then(|option| option.split('=').next());
            option.is_some_and(|option| DROPPED_OPTIONS.contains(&option))
        };
        let mut rustc = Command::new(compiler);
        rustc.args(self.words.iter().filter(|word| !is_dropped(word)));
        rustc.args(RUSTC_WITHOUT_PASSES).arg("-Cembed-bitcode=no");
        // Line tables are all the debug information that we keep.
        if needs_lines || self.value("-Cdebuginfo").is_some_and(|level| level != "0" && level != "none") {
            rustc.arg("-Cdebuginfo=line-tables-only");
        }
        rustc
    }

    /// The crate's name with its hash, after which rustc names its files.
    fn stem(&self) -> String {
        [self.value("--crate-name"), self.value("-Cextra-filename")].into_iter().flatten().collect()
    }

    fn in_output_folder(&self, name: &str) -> PathBuf {
        Path::new(self.value("--out-dir").unwrap_or(".")).join(name)
    }

    /// The archives that rustc puts the crate's object into.
    fn archives(&self) -> Vec<PathBuf> {
        let mut archives = Vec::new();
        if self.has_crate_type(&["lib", "rlib"]) {
            archives.push(self.in_output_folder(&format!("lib{}.rlib", self.stem())));
        }
        if self.has_crate_type(&["staticlib"]) {
            archives.push(self.in_output_folder(&format!("lib{}.a", self.stem())));
        }
        archives
    }
}

/// A crate on its way through rustc.
#[derive(Serialize, Deserialize)]
struct Crate {
    /// Its root file.
    source: String,
    /// How the name of its object begins.
    stem: String,
    /// A temporary folder.
    scratch: PathBuf,
    report: Option<PathBuf>,
    /// The linker that the user wants.
    linker: String,
}

impl Crate {
    fn assembly(&self) -> PathBuf {
        self.scratch.join("crate.ll")
    }

    fn is_object(&self, file_name: &str) -> bool {
        file_name.starts_with(&self.stem) && file_name.ends_with(OBJECT_SUFFIX)
    }

    /// Our object for the crate, unless we cannot read it. A crate of several types asks several times.
    fn object(&self, extensions: &Extensions) -> Result<Option<PathBuf>> {
        let object = self.scratch.join("crate.o");
        if self.assembly().exists() {
            let text = input::read(&self.assembly())?;
            fs::remove_file(self.assembly())?;
            let session = build_unit::session(extensions)?;
            if let Some(program) = build_unit::optimise(&session, &self.source, text, self.report.as_deref())? {
                let code = toolchain::compile(&program, Product::Object, &BACK_END_FLAGS.map(OsString::from))?;
                fs::write(&object, code).map_err(about(&object))?;
            }
        }
        Ok(object.exists().then_some(object))
    }

    fn replace_member(&self, archive: &Path, object: &Path) -> Result<()> {
        let listing = Tool::output_of(Tool::AR.command()?.arg("t").arg(archive))?;
        let listing = String::from_utf8_lossy(&listing);
        let member = self.scratch.join(listing.lines().find(|name| self.is_object(name)).ok_or_else(|| self.lost())?);
        fs::copy(object, &member).map_err(about(&member))?;
        Tool::output_of(Tool::AR.command()?.arg("rs").arg(archive).arg(member))?;
        Ok(())
    }

    fn lost(&self) -> Error {
        Error::Misuse(format!(
            "{}: rustc has made no object that is named `{}*{OBJECT_SUFFIX}`",
            self.source, self.stem
        ))
    }
}

/// Runs `compiler` for cargo.
pub fn wrap(compiler: &OsStr, arguments: &[OsString], extensions: &Extensions) -> Result<ExitCode> {
    let call = Call::new(arguments);
    let emits_only = env::var_os(cargo::EMIT_ONLY).is_some();
    if !call.makes_code() || (emits_only && call.value("--target").is_none()) {
        return status_of(Command::new(compiler).args(arguments));
    }
    if emits_only {
        return status_of(call.without_passes(compiler, true).arg("--emit=llvm-ir"));
    }

    let scratch = Scratch::folder()?;
    let source = call.source().unwrap_or_default();
    let stem = call.stem();
    let compiled = Crate {
        source: source.to_owned(),
        report: build_unit::report_path(Path::new(source), &call.in_output_folder(&stem))?,
        stem,
        scratch: scratch.path().to_owned(),
        linker: call.value("-Clinker").unwrap_or("cc").to_owned(),
    };
    let mut rustc = call.without_passes(compiler, compiled.report.is_some());
    rustc.arg(format!("--emit=llvm-ir={}", compiled.assembly().display()));
    rustc.arg(format!("-Clinker={}", env::current_exe()?.display()));
    rustc.env(LINKED_CRATE, serde_json::to_string(&compiled).map_err(std::io::Error::from)?);
    let status = status_of(&mut rustc)?;

    if status == ExitCode::SUCCESS {
        for archive in call.archives() {
            if let Some(object) = compiled.object(extensions)? {
                compiled.replace_member(&archive, &object)?;
            }
        }
    }
    Ok(status)
}

/// Runs the linker for rustc, after replacing the crate's object.
pub fn link(arguments: &[OsString], extensions: &Extensions) -> Result<ExitCode> {
    let description = env::var(LINKED_CRATE).unwrap_or_default();
    let linked: Crate = serde_json::from_str(&description).map_err(std::io::Error::from)?;
    if let Some(ours) = linked.object(extensions)? {
        let is_object = |path: &&Path| linked.is_object(&path.file_name().unwrap_or_default().to_string_lossy());
        let theirs = arguments.iter().map(Path::new).find(is_object).ok_or_else(|| linked.lost())?;
        fs::copy(ours, theirs).map_err(about(theirs))?;
    }
    status_of(Command::new(&linked.linker).args(arguments).env_remove(LINKED_CRATE))
}
