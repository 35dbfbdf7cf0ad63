//! Reading and writing programs: LLVM's `.ll`, libFirm's `.ir` and our own `.fir`.

pub mod firm;
pub mod link;
pub mod llvm;
mod scan;
pub mod text;

use std::borrow::Cow;
use std::path::Path;

pub use self::scan::NESTING_LIMIT;
use crate::Result;
use crate::ir::{Edit, Entity, Hooks, Phase, Program};

/// The name of the pass in which graphs are read.
pub const READ: &str = "read";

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

/// Builds the graph of the function of some index.
type ReadBody<'t> = Box<dyn Fn(&mut Edit<'_>, usize) -> scan::Parsed<()> + Send + Sync + 't>;

self_cell::self_cell! {
    /// A text, and the reader of its bodies.
    struct Reader<'t> {
        owner: Cow<'t, [u8]>,
        #[covariant]
        dependent: ReadBody,
    }
}

/// What a reader makes of everything outside of function bodies.
struct Opened<'t> {
    program: Program,
    /// Each function that has a body, with the bytes of its text.
    functions: Vec<(Entity, usize)>,
    read_body: ReadBody<'t>,
}

/// A program whose function bodies are still text.
///
/// [`Pipeline::read_and_run`](crate::pass::Pipeline::read_and_run) takes each function through its first passes as
/// soon as it is read, while it is in the cache, which is faster than reading all first.
pub struct Source<'t> {
    /// The program so far: every entity, and no graph.
    pub program: Program,
    /// The bodies.
    pub bodies: Bodies<'t>,
}

/// The unread bodies of a [`Source`].
pub struct Bodies<'t> {
    file: String,
    functions: Vec<Entity>,
    lengths: Vec<usize>,
    reader: Reader<'t>,
    origins: link::Origins,
}

impl<'t> Source<'t> {
    /// Opens a text as the phase [`READ`].
    fn open(
        file: &str,
        text: Cow<'t, [u8]>,
        mut hooks: impl Hooks,
        open: impl for<'a> FnOnce(&'a [u8], &mut dyn Hooks) -> scan::Parsed<Opened<'a>>,
    ) -> Result<Source<'t>> {
        let phase = Phase { name: READ, is_pass: false, follows: false, graph: None };
        hooks.phase_begun(phase);
        let source = Source::new(file, text, |text| open(text, &mut hooks));
        hooks.phase_ended(phase);
        source
    }

    fn new(
        file: &str,
        text: Cow<'t, [u8]>,
        open: impl FnOnce(&[u8]) -> scan::Parsed<Opened<'_>>,
    ) -> Result<Source<'t>> {
        let mut head = None;
        let reader = Reader::try_new(text, |text| {
            let Opened { program, functions, read_body } = open(text).map_err(|fault| fault.locate(file, text))?;
            head = Some((program, functions.into_iter().unzip()));
            Result::<_>::Ok(read_body)
        })?;
        let (program, (functions, lengths)) = head.expect("the text was opened");
        Ok(Source {
            program,
            bodies: Bodies { file: file.to_owned(), functions, lengths, reader, origins: link::Origins::default() },
        })
    }

    /// Reads the bodies, in parallel if the observer allows.
    pub fn finish(self, mut hooks: impl Hooks) -> Result<Program> {
        let Source { mut program, bodies } = self;
        program.edit_each(bodies.functions(), &mut hooks, &bodies, |g, index, bodies| bodies.read(g, index))?;
        Ok(program)
    }
}

impl Bodies<'_> {
    /// The name of their text in errors.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The functions that have a body.
    pub fn functions(&self) -> &[Entity] {
        &self.functions
    }

    /// For each of them, the bytes of its text.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// Builds the body of `functions()[index]` in its empty graph, as the pass [`READ`].
    pub fn read(&self, g: &mut Edit<'_>, index: usize) -> Result<()> {
        let text = self.reader.borrow_owner();
        let read_body = self.reader.borrow_dependent();
        g.run_pass(READ, 0, None, |g| {
            read_body(g, index).map_err(|fault| self.origins.relocate(fault.locate(&self.file, text)))
        })
    }
}
