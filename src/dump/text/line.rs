//! A line of source code that a user asks about.

use std::path::{Component, Path, PathBuf};

use crate::ir::{Context, Name, Position};
use crate::stats::FunctionReport;

/// A line of one file, or of any if the function does not say which is its own.
pub(super) struct SourceLine {
    /// The last parts of the file's path.
    file: PathBuf,
    line: u32,
}

impl SourceLine {
    /// The line in `file`, or else in the file that defines the function.
    pub fn new(file: Option<&str>, line: u32, function: &FunctionReport) -> SourceLine {
        let own_file = function.source.rsplit_once(':').map_or("", |(file, _line)| file);
        SourceLine { file: without_dots(file.unwrap_or(own_file)), line }
    }

    /// Either path may be the longer one, since compilers and users name a file from different folders.
    pub fn is(&self, file: &str, line: u32) -> bool {
        if line != self.line {
            return false;
        }
        let file = without_dots(file);
        file.ends_with(&self.file) || self.file.ends_with(&file)
    }

    pub fn is_at(&self, position: Position, cx: &Context) -> bool {
        position.line == self.line && self.is(&Name::from(&cx[position.file]).to_string(), position.line)
    }
}

/// The path without its `.` and `..`, so that only its end counts.
fn without_dots(path: &str) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in Path::new(path).components() {
        if component == Component::ParentDir {
            plain.pop();
        } else if component != Component::CurDir {
            plain.push(component);
        }
    }
    plain
}
