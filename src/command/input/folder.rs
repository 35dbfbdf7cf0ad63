//! A folder as an input.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::unit::{beginning_of, has_extension};
use crate::command::messages;
use crate::command::overlap::is_same_file;
use crate::format::Format;
use crate::ir::Map;
use crate::toolchain::Language;
use crate::{Error, Result};

/// The programs below a folder, in order, or else the reports below it. A report that is the command's own `output`
/// is left out, so that merging twice counts nothing twice.
pub fn files_in(folder: &Path, output: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    let mut reports = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.map_err(io::Error::from)?;
        let path = entry.path();
        if path.is_dir() {
            continue;
        }
        if Format::of_path(path).is_some() || Language::of_path(path).is_some() {
            programs.push(path.to_owned());
        } else if is_report(path) && !output.is_some_and(|output| is_same_file(path, output)) {
            reports.push(path.to_owned());
        }
    }

    let mut files = if programs.is_empty() { reports } else { programs };
    if files.is_empty() {
        return Err(Error::Misuse(format!("{}: this folder holds no program and no report", folder.display())));
    }
    files.sort();
    Ok(without_repeats(without_translations(files)))
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn is_report(path: &Path) -> bool {
    has_extension(path, "json") && !path.ends_with("compile_commands.json")
}

/// `u.c` and `u.ll` are one unit in two forms, of which this keeps the one nearest to the source.
fn without_translations(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut nearest = Map::<PathBuf, u8>::default();
    for file in &files {
        let distance = nearest.entry(file.with_extension("")).or_insert(u8::MAX);
        *distance = distance_from_source(file).min(*distance);
    }
    files.retain(|file| distance_from_source(file) == nearest[&file.with_extension("")]);
    files
}

fn distance_from_source(file: &Path) -> u8 {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("ll") => 1,
        Some("bc") => 2,
        Some("fir") => 3,
        _ => 0,
    }
}

/// Leaves out a link to another of the files, and LLVM assembly whose source is there, or has other assembly beside it.
fn without_repeats(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    // Sources come first, and `u.ll` before `u.opt.ll`.
    files.sort_by_key(|file| (distance_from_source(file), file.as_os_str().len()));
    let mut units = Units::default();
    let mut kept = Vec::new();
    for file in &files {
        match units.add(file) {
            Some(first) => {
                let first = first.display();
                messages::say(format_args!(
                    "note: {} is left out, since it is the same unit as {first}",
                    file.display()
                ));
            }
            None => kept.push(file.clone()),
        }
    }
    kept.sort();
    kept
}

/// The files that were taken so far.
#[derive(Default)]
struct Units<'f> {
    by_whole_path: Map<PathBuf, &'f Path>,
    /// Assembly by its folder and the source that it names.
    by_source: Map<(PathBuf, PathBuf), &'f Path>,
}

impl<'f> Units<'f> {
    /// Takes a file, or gives the earlier one that is the same unit.
    fn add(&mut self, file: &'f Path) -> Option<&'f Path> {
        let path = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        if let Some(source) = source_named_in(file) {
            // The compiler may have run in any folder above its output.
            let mut places = path.ancestors().skip(1).filter_map(|folder| folder.join(&source).canonicalize().ok());
            if let Some(&first) = places.find_map(|place| self.by_whole_path.get(&place)) {
                return Some(first);
            }
            let first = *self.by_source.entry((path.with_file_name(""), source)).or_insert(file);
            if first != file {
                return Some(first);
            }
        }
        let first = *self.by_whole_path.entry(path).or_insert(file);
        if first == file { None } else { Some(first) }
    }
}

/// The source from which a file of LLVM assembly says that it was compiled.
fn source_named_in(file: &Path) -> Option<PathBuf> {
    if !has_extension(file, "ll") {
        return None;
    }
    let beginning = beginning_of(file);
    let text = String::from_utf8_lossy(&beginning);
    let name = text.lines().find_map(|line| line.strip_prefix("source_filename = \""))?.strip_suffix('"')?;
    Language::of_path(Path::new(name)).map(|_| PathBuf::from(name))
}
