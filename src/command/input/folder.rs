//! A folder as an input.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::unit::has_extension;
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
    Ok(without_translations(files))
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
