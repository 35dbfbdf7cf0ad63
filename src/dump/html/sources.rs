//! Finding and reading the source files that debug information names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::pack::packed;
use crate::ir::Map;

/// A larger file is left out of the page.
const LARGEST_FILE: u64 = 32 << 20;

/// A file as debug information names it.
#[derive(Clone, Debug)]
pub(super) struct NamedFile {
    pub name: String,
    /// The compiler's working directory, which may itself be relative.
    pub directory: String,
}

impl NamedFile {
    /// Looks where the compiler had the file, and then beside the `input`, with which it may have moved.
    fn find(&self, input: &Path) -> Option<PathBuf> {
        let folder = if input.is_dir() { input } else { input.parent()? };
        let compiled = Path::new(&self.directory).join(&self.name);
        let candidates = [folder.join(&compiled), compiled, folder.join(&self.name)];
        candidates.iter().find(|path| is_source(path))?.canonicalize().ok()
    }
}

/// A device or a pipe might never end. An empty file has no line to show.
fn is_source(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && (1..=LARGEST_FILE).contains(&file.len()))
}

/// The texts that a page holds, each once.
#[derive(Default)]
pub(super) struct Sources {
    /// The packed texts, by their numbers.
    pub texts: Vec<String>,
    numbers: Map<PathBuf, Option<usize>>,
}

impl Sources {
    /// Reads those of an input's files that can be found, and gives the number of each by its name.
    pub fn add<'f>(&mut self, input: &str, files: &'f [NamedFile]) -> BTreeMap<&'f str, usize> {
        let mut numbers = BTreeMap::new();
        for file in files {
            if let Some(path) = file.find(Path::new(input))
                && let Some(number) = self.number_of(path)
            {
                numbers.insert(file.name.as_str(), number);
            }
        }
        numbers
    }

    fn number_of(&mut self, path: PathBuf) -> Option<usize> {
        *self.numbers.entry(path).or_insert_with_key(|path| {
            let bytes = fs::read(path).ok()?;
            self.texts.push(packed(&String::from_utf8_lossy(&bytes)));
            Some(self.texts.len() - 1)
        })
    }
}
