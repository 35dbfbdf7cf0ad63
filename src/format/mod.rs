//! Reading and writing programs: LLVM's `.ll`, libFirm's `.ir` and our own `.fir`.

pub mod firm;
pub mod link;
pub mod llvm;
mod scan;
mod source;
pub mod text;

use std::borrow::Cow;
use std::path::Path;

pub use self::scan::NESTING_LIMIT;
use self::source::Opened;
pub use self::source::{Bodies, READ, Source};
use crate::Result;
use crate::ir::{Hooks, Program};

/// A format of programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// LLVM assembly, `.ll`.
    Llvm,
    /// libFirm's export format, `.ir`.
    Firm,
    /// Our text format, `.fir`.
    Text,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()? {
            "ll" => Some(Format::Llvm),
            "ir" => Some(Format::Firm),
            "fir" => Some(Format::Text),
            _ => None,
        }
    }

    /// The format that a text begins like.
    pub fn of_text(text: &[u8]) -> Format {
        let mut first = scan::Scanner::new(text);
        match first.word() {
            b"fir" => Format::Text,
            b"modes" => Format::Firm,
            b"" if first.peek() == b'#' => Format::Firm,
            _ => Format::Llvm,
        }
    }

    /// Reads all of `text` but the bodies of its functions. `file` names it in errors. A text that is handed over
    /// is freed as soon as the bodies are read, and the passes then use its memory.
    pub fn open<'t>(self, file: &str, text: impl Into<Cow<'t, [u8]>>, hooks: impl Hooks) -> Result<Source<'t>> {
        Source::open(file, text.into(), hooks, |text, hooks| match self {
            Format::Llvm => llvm::open(text),
            Format::Firm => firm::open(text),
            Format::Text => text::open(text, hooks),
        })
    }

    /// Reads a program. `file` names it in errors.
    pub fn read(self, file: &str, text: impl AsRef<[u8]>, mut hooks: impl Hooks) -> Result<Program> {
        self.open(file, text.as_ref(), &mut hooks)?.finish(hooks)
    }
}

/// Reads the program in a file, in the format that its extension or else its first word names.
pub fn load(path: impl AsRef<Path>, hooks: impl Hooks) -> Result<Program> {
    let path = path.as_ref();
    let name = path.display().to_string();
    let text = std::fs::read(path).map_err(|error| std::io::Error::new(error.kind(), format!("{name}: {error}")))?;
    Format::of_path(path).unwrap_or_else(|| Format::of_text(&text)).read(&name, text, hooks)
}
