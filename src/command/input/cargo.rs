//! A cargo manifest, `Cargo.toml`, as an input.
//!
//! Cargo builds the package for release, with this program as its wrapper of rustc. The wrapper makes each crate leave
//! its LLVM assembly behind. The build has a folder of its own, so it neither disturbs nor reuses the user's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, ArtifactDebuginfo, BuildScript, Message, Metadata};

use super::unit::{Origin, Unit};
use crate::toolchain::{Tool, about};
use crate::{Error, Result};

/// With this variable set, the wrapper of rustc only asks for LLVM assembly.
pub const EMIT_ONLY: &str = "IRSCOPE_EMIT_ONLY";

/// The flags that tell cargo which targets of a package to build.
const TARGET_FLAGS: [&str; 9] =
    ["--bin", "--bins", "--example", "--examples", "--test", "--tests", "--bench", "--benches", "--all-targets"];

/// The crates of a build.
#[derive(Default)]
pub struct Crates {
    pub units: Vec<Unit>,
    /// The names of those that are executables.
    pub executables: Vec<String>,
    /// The linker's flags for the native libraries that build scripts ask for.
    pub libraries: Vec<OsString>,
}

/// Builds a package with what it depends on. `flags` are for `cargo build`, and `program` names one of its binaries.
pub fn build(manifest: &Path, program: Option<&str>, flags: &[OsString]) -> Result<Crates> {
    manifest.metadata().map_err(about(manifest))?;
    run_cargo(manifest, program, flags).map_err(|error| Error::Misuse(format!("{}: {error}", manifest.display())))
}

fn run_cargo(manifest: &Path, program: Option<&str>, flags: &[OsString]) -> Result<Crates> {
    let is_given = |name: &str| flags.iter().any(|flag| flag.to_string_lossy().split('=').next() == Some(name));
    let folder = target_folder(manifest)?.join("irscope");

    let mut cargo = Tool::CARGO.command()?;
    cargo.args(["build", "--message-format=json-render-diagnostics", "--manifest-path"]).arg(manifest);
    cargo.arg("--target-dir").arg(&folder);
    if !is_given("--profile") && !is_given("--release") {
        cargo.arg("--release");
    }
    // With a target, cargo keeps the program's crates apart from those of build scripts and procedural macros.
    if !is_given("--target") {
        cargo.arg("--target=host-tuple");
    }
    if let Some(program) = program
        && !TARGET_FLAGS.into_iter().any(is_given)
    {
        cargo.args(["--bin", program]);
    }
    cargo.args(flags).env("RUSTC_WRAPPER", std::env::current_exe()?).env(EMIT_ONLY, "1");
    let printed = Tool::output_of(&mut cargo)?;

    let mut crates = Crates::default();
    for message in Message::parse_stream(printed.as_slice()) {
        match message? {
            Message::CompilerArtifact(artifact) => {
                crates.units.extend(unit_of(&artifact)?);
                crates.executables.extend(artifact.executable.map(|_| artifact.target.name));
            }
            Message::BuildScriptExecuted(script) => crates.libraries.extend(libraries_of(&script)),
            _ => {}
        }
    }
    if crates.units.is_empty() {
        return Err(Error::Misuse("cargo built no crate that runs on the target".to_owned()));
    }
    // Cargo tells of the crates as they happen to finish.
    crates.units.sort_by_key(|unit| (unit.name.clone(), unit.path()));
    Ok(crates)
}

fn target_folder(manifest: &Path) -> Result<PathBuf> {
    let mut cargo = Tool::CARGO.command()?;
    cargo.args(["metadata", "--format-version=1", "--no-deps", "--manifest-path"]).arg(manifest);
    let metadata: Metadata = serde_json::from_slice(&Tool::output_of(&mut cargo)?).map_err(std::io::Error::from)?;
    Ok(metadata.target_directory.into())
}

/// The unit of a crate, unless that runs only during the build.
fn unit_of(artifact: &Artifact) -> Result<Option<Unit>> {
    let crate_name = artifact.target.name.replace('-', "_");
    for product in &artifact.filenames {
        if let Some(assembly) = assembly_of(product.as_std_path(), &crate_name)? {
            let source = artifact.target.src_path.as_std_path();
            let name = source.strip_prefix(std::env::current_dir()?).unwrap_or(source).display().to_string();
            let target = Some(artifact.target.name.clone());
            let keeps_lines = artifact.profile.debuginfo != ArtifactDebuginfo::None;
            return Ok(Some(Unit { name, origin: Origin::File(assembly), target, keeps_lines }));
        }
    }
    Ok(None)
}

/// Where rustc has left the LLVM assembly of a library or an executable.
///
/// It writes `NAME-HASH.ll` beside `NAME-HASH` or `libNAME-HASH.rlib`. But for the packages that were asked for, cargo
/// names only its own link to that file, which has no hash.
fn assembly_of(product: &Path, crate_name: &str) -> Result<Option<PathBuf>> {
    let beside = |original: &Path| {
        let stem = original.file_stem()?.to_str()?;
        let stem = stem.strip_prefix("lib").filter(|rest| rest.starts_with(crate_name)).unwrap_or(stem);
        Some(original.with_file_name(format!("{stem}.ll"))).filter(|assembly| assembly.is_file())
    };
    if let Some(assembly) = beside(product) {
        return Ok(Some(assembly));
    }
    let folder = product.parent().unwrap_or(product);
    let deps = folder.join("deps");
    let originals = if deps.is_dir() { &deps } else { folder };
    for entry in originals.read_dir().map_err(about(originals))? {
        let original = entry?.path();
        if let Some(assembly) = beside(&original)
            && has_same_content(&original, product)?
        {
            return Ok(Some(assembly));
        }
    }
    Ok(None)
}

/// Cargo's link is a copy on some systems, so only the content tells what it stands for.
fn has_same_content(first: &Path, second: &Path) -> Result<bool> {
    Ok(first.metadata()?.len() == second.metadata()?.len() && std::fs::read(first)? == std::fs::read(second)?)
}

/// Cargo spells these as `KIND=NAME:RENAME` and `KIND=FOLDER`, where the kind and the new name are optional.
fn libraries_of(script: &BuildScript) -> Vec<OsString> {
    let without_kind = |text: &str| text.split_once('=').map_or(text, |(_kind, rest)| rest).to_owned();
    let mut flags = Vec::new();
    for folder in &script.linked_paths {
        flags.push(format!("-L{}", without_kind(folder.as_str())).into());
    }
    for library in &script.linked_libs {
        let name = without_kind(library.as_str());
        flags.push(format!("-l{}", name.rsplit(':').next().unwrap_or(&name)).into());
    }
    flags
}
