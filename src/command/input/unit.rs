//! One unit of a program: where it comes from, and its text.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::command::messages;
use crate::format::{Format, link};
use crate::toolchain::{CommandLine, Compilation, Language, about};
use crate::{Error, Result};

/// How the text of a unit is got.
#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    /// It is in a file of IR or a saved report, or on standard input for `-`.
    File(PathBuf),
    /// A compiler makes it.
    Source(Compilation),
    /// Clang makes it, from flags that may be meant for another compiler.
    Database(Compilation),
}

/// One file of a program, or a saved report.
#[derive(Clone)]
pub struct Unit {
    /// Its name in messages and reports.
    pub name: String,
    pub origin: Origin,
    /// The executable or library of its project that it is built for, if that is known.
    pub target: Option<String>,
    /// Its line tables are the user's wish, and not only ours for the positions in reports.
    pub keeps_lines: bool,
}

/// What a unit holds.
pub enum Content {
    Program(link::Unit),
    Report(Vec<u8>),
}

impl Unit {
    /// A file that is named on the command line or found in a folder. `flags` are for its compiler, if it needs one.
    pub fn of_file(path: &Path, flags: &[OsString]) -> Unit {
        let origin = match Language::of_path(path) {
            Some(language) => {
                Origin::Source(Compilation { language, file: path.into(), folder: ".".into(), flags: flags.to_vec() })
            }
            None => Origin::File(path.into()),
        };
        let name = if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() };
        let keeps_lines = match Language::of_path(path) {
            None | Some(Language::Bitcode) => true,
            Some(Language::Rust) => flags.iter().any(|it| it == "-g" || it.to_string_lossy().contains("debuginfo=")),
            Some(_) => CommandLine::parse(flags, Path::new(".")).is_ok_and(|line| line.wants_debug_information()),
        };
        Unit { name, origin, target: None, keeps_lines }
    }

    /// The file that it comes from.
    pub fn path(&self) -> PathBuf {
        match &self.origin {
            Origin::File(path) => path.clone(),
            Origin::Source(compilation) => compilation.file.clone(),
            Origin::Database(compilation) => compilation.folder.join(&compilation.file),
        }
    }

    pub fn content(&self) -> Result<Content> {
        let text = match &self.origin {
            Origin::File(path) => return self.content_of_file(path),
            Origin::Source(compilation) => {
                compilation.file.metadata().map_err(about(&compilation.file))?;
                compilation.llvm_text()?
            }
            Origin::Database(compilation) => compile_for_another_compiler(compilation)?,
        };
        Ok(Content::Program(link::Unit { file: self.name.clone(), format: Format::Llvm, text }))
    }

    /// Its content, which must be a program.
    pub fn program(&self) -> Result<link::Unit> {
        match self.content()? {
            Content::Program(program) => Ok(program),
            Content::Report(_) => Err(Error::Misuse(format!("{}: this is a report, and not a program", self.name))),
        }
    }

    fn content_of_file(&self, path: &Path) -> Result<Content> {
        let text = read(path)?;
        let format = match Format::of_path(path) {
            Some(format) => format,
            None if has_extension(path, "json") || text.starts_with(b"{") => return Ok(Content::Report(text)),
            None => Format::of_text(&text),
        };
        Ok(Content::Program(link::Unit { file: self.name.clone(), format, text }))
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual == extension)
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    if path != Path::new("-") {
        return Ok(read_file(path).map_err(about(path))?);
    }
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text).map_err(about(Path::new("standard input")))?;
    Ok(text)
}

/// Most of the time for a large file goes into getting fresh memory, which all threads can do at once.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    const PIECE: usize = 1 << 20;
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    let mut text = Vec::new();
    if metadata.is_file() && (2 * PIECE as u64..u32::MAX.into()).contains(&metadata.len()) {
        text = vec![0; metadata.len() as usize];
        let pieces = text.par_chunks_mut(PIECE).enumerate();
        pieces.try_for_each(|(index, piece)| file.read_exact_at(piece, (index * PIECE) as u64))?;
    } else {
        file.read_to_end(&mut text)?;
    }
    Ok(text)
}

/// The first bytes of a file, which tell what it is. If it cannot be read there are none, and using it will say why.
pub fn beginning_of(path: &Path) -> Vec<u8> {
    const LENGTH: u64 = 4096;
    let mut beginning = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LENGTH).read_to_end(&mut beginning));
    if read.is_ok() { beginning } else { Vec::new() }
}

/// Compiles without the flags that clang rejects, and tells the user of each of them once.
fn compile_for_another_compiler(compilation: &Compilation) -> Result<Vec<u8>> {
    static TOLD: Mutex<BTreeSet<OsString>> = Mutex::new(BTreeSet::new());

    let mut accepted = compilation.clone();
    let text = accepted.llvm_text_without_foreign_flags()?;
    for flag in compilation.flags.iter().filter(|flag| !accepted.flags.contains(flag)) {
        if TOLD.lock().unwrap_or_else(PoisonError::into_inner).insert(flag.clone()) {
            messages::say(format_args!("note: clang does not take `{}`, so it is left out", flag.display()));
        }
    }
    Ok(text)
}
