//! Where the lines of a linked text came from, so that an error names the unit and not the whole.

use crate::Error;

/// A run of lines that was copied from one unit.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// Its first line in the linked text.
    pub line: usize,
    /// The index of the unit.
    pub unit: usize,
    /// Its first line in the unit.
    pub original_line: usize,
}

/// The origins of the lines of a text. It is empty for a text that was not linked.
#[derive(Default)]
pub(in crate::format) struct Origins {
    pub(super) files: Vec<String>,
    /// In the order of their lines.
    pub(super) runs: Vec<Run>,
}

impl Origins {
    /// Gives an error in the linked text the file and line that it has in its unit.
    pub(in crate::format) fn relocate(&self, mut error: Error) -> Error {
        if let Error::Input(input) = &mut error {
            let begun = self.runs.partition_point(|run| run.line <= input.line);
            if let Some(run) = self.runs[..begun].last() {
                input.file.clone_from(&self.files[run.unit]);
                input.line = run.original_line + (input.line - run.line);
            }
        }
        error
    }
}
