//! Inputs: files of IR, sources, folders, compilation databases and cargo manifests. Each stands for some units.

pub mod cargo;
mod database;
mod folder;
mod selection;
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
pub use unit::{Content, Origin, Unit, read};

use super::messages;
use super::overlap::Claims;
use crate::format::{Format, link};
use crate::ir::Set;
use crate::toolchain::{CommandLine, Language};
use crate::{Error, Result};

/// The beginnings of the flags in a database that also concern the back end or the linker.
const BACK_END_PREFIXES: [&str; 10] =
    ["-fPI", "-fpi", "-fsanitize", "-march", "-mcpu", "-mabi", "-mfloat-abi", "-stdlib", "--sysroot", "-pthread"];

/// Does this name look like that of a program or a project?
pub fn is_program(path: &Path) -> bool {
    let is_project = path.ends_with("Cargo.toml") || path.ends_with("compile_commands.json");
    is_project || Format::of_path(path).is_some() || Language::of_path(path).is_some()
}

/// The last part of a path, by which one report names another.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What the command line says about the inputs.
pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    /// The flags after `--`.
    pub flags: &'a [OsString],
    /// The program to choose from a project.
    pub program: Option<&'a str>,
    /// The report that the command will write, which a folder of reports does not stand for.
    pub merged_report: Option<&'a Path>,
}

/// The units that the inputs of a command stand for.
pub struct Inputs {
    pub units: Vec<Unit>,
    /// The flags with which clang turns the linked units into machine code, and links that.
    pub back_end_flags: Vec<OsString>,
    /// The inputs as the user has named them.
    paths: Vec<PathBuf>,
    /// The program that is still to be chosen from the units.
    program: Option<String>,
    /// The units were found for the user, and may belong to several programs.
    is_project: bool,
}

impl Inputs {
    /// Finds the units. This builds a cargo package, but compiles nothing else yet.
    pub fn gather(request: &Request<'_>) -> Result<Inputs> {
        let mut inputs = Inputs {
            units: Vec::new(),
            back_end_flags: Vec::new(),
            paths: request.paths.to_vec(),
            program: request.program.map(str::to_owned),
            is_project: false,
        };
        for path in request.paths {
            inputs.add(path, request)?;
        }

        // The flags after `--` are clang's, unless they are for Rust.
        let has_manifest = request.paths.iter().any(|path| path.ends_with("Cargo.toml"));
        if inputs.units.iter().any(|unit| Language::of_path(&unit.path()) == Some(Language::Rust)) {
            let line = CommandLine::parse(request.flags, Path::new("."))?;
            inputs.back_end_flags.extend(line.flags(|name| name.starts_with("-l") || name.starts_with("-L")));
        } else if !has_manifest {
            inputs.back_end_flags.extend_from_slice(request.flags);
        }
        Ok(inputs)
    }

    fn add(&mut self, path: &Path, request: &Request<'_>) -> Result<()> {
        if path.is_dir() {
            let files = folder::files_in(path, request.merged_report)?;
            self.units.extend(files.iter().map(|file| Unit::of_file(file, request.flags)));
        } else if path.ends_with("Cargo.toml") {
            let crates = cargo::build(path, request.program, request.flags)?;
            // With one executable, cargo has chosen already, and knows better what that is made of.
            if crates.executables == [request.program.unwrap_or_default()] {
                self.program = None;
            }
            self.units.extend(crates.units);
            self.back_end_flags.extend(crates.libraries);
        } else if is_database(path) {
            let units = database::units_of(path, request.flags)?;
            if let Origin::Database(first) = &units[0].origin {
                let line = CommandLine::parse(&first.flags, &first.folder)?;
                self.back_end_flags.extend(line.flags(|name| BACK_END_PREFIXES.iter().any(|it| name.starts_with(it))));
            }
            self.units.extend(units);
        } else {
            self.units.push(Unit::of_file(path, request.flags));
            return Ok(());
        }
        self.is_project = true;
        Ok(())
    }

    /// The files that are read, to which a command adds those that it writes.
    pub fn claims(&self) -> Result<Claims> {
        let mut claims = Claims::default();
        for path in self.paths.iter().cloned().chain(self.units.iter().map(Unit::path)) {
            claims.read(&path)?;
        }
        Ok(claims)
    }

    /// The name of the linked program in messages and reports.
    pub fn name(&self) -> String {
        if let [unit] = &self.units[..] {
            return unit.name.clone();
        }
        self.paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" ")
    }

    /// The units to report on one by one. A file that a database builds for several targets counts once.
    pub fn distinct_units(&self) -> Vec<&Unit> {
        let mut seen = Set::default();
        let is_new = |unit: &&Unit| !matches!(unit.origin, Origin::Database(_)) || seen.insert(unit.name.clone());
        self.units.iter().filter(is_new).collect()
    }

    /// Compiles all units in parallel, and gives those that are to be linked.
    pub fn compile(&self) -> Result<Vec<link::Unit>> {
        if let [unit] = &self.units[..]
            && self.program.is_none()
        {
            return Ok(vec![unit.program()?]);
        }
        let texts = for_each_unit("Compiling", &self.units.iter().collect::<Vec<_>>(), Unit::program);
        let failed = self.units.len() - texts.len();
        if failed > 0 {
            return Err(Error::Misuse(format!("{failed} of {} inputs failed", self.units.len())));
        }
        if self.is_project || self.program.is_some() {
            return selection::select(&self.units, texts, self.program.as_deref());
        }
        Ok(texts)
    }
}

/// Works on units in parallel, with a progress bar, and gives the results in order. A unit that fails is named on
/// standard error, and has no result.
pub fn for_each_unit<T: Send>(
    activity: &'static str,
    units: &[&Unit],
    work: impl Fn(&Unit) -> Result<T> + Sync,
) -> Vec<T> {
    let bar = messages::progress(activity, units.len());
    let work_on = |unit: &&Unit| {
        let result = work(unit).inspect_err(messages::complain);
        bar.inc(1);
        result.ok()
    };
    units.par_iter().with_max_len(1).filter_map(work_on).collect()
}

/// A database under another name than the usual one is told from a report by its beginning.
fn is_database(path: &Path) -> bool {
    if path.ends_with("compile_commands.json") {
        return true;
    }
    if !unit::has_extension(path, "json") || !path.is_file() {
        return false;
    }
    database::is_database(&unit::beginning_of(path))
}
