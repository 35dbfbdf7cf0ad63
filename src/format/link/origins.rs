//! Where the lines of a linked text came from, so that an error names the unit and not the whole.

use crate::Error;

/// A unit within a linked text. It has all of its lines there, although some are left empty.
struct Part {
    file: String,
    /// The lines of the linked text that come before it.
    lines_before: usize,
}

/// The origins of the lines of a text. It is empty for a text that was not linked.
#[derive(Default)]
pub(in crate::format) struct Origins {
    parts: Vec<Part>,
}

impl Origins {
    /// Notes that `file` begins after so many lines, and after all that was noted before.
    pub(super) fn push(&mut self, file: &str, lines_before: usize) {
        self.parts.push(Part { file: file.to_owned(), lines_before });
    }

    /// Gives an error in the linked text the file and line that it has in its unit.
    pub(in crate::format) fn relocate(&self, mut error: Error) -> Error {
        if let Error::Input(input) = &mut error
            && let Some(part) = self.parts.iter().rfind(|part| part.lines_before < input.line)
        {
            input.file.clone_from(&part.file);
            input.line -= part.lines_before;
        }
        error
    }
}
