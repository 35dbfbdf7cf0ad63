//! A program between its two readings: all is known but the bodies of its functions, which can be read in parallel.

use std::borrow::Cow;

use super::link::Origins;
use super::scan::Parsed;
use crate::Result;
use crate::ir::{Edit, Entity, Hooks, Phase, Program};

/// The name of the pass in which graphs are read.
pub const READ: &str = "read";

/// Builds the graph of the function of some index.
type ReadBody<'t> = Box<dyn Fn(&mut Edit<'_>, usize) -> Parsed<()> + Send + Sync + 't>;

self_cell::self_cell! {
    /// A text, and the reader of its bodies.
    struct Reader<'t> {
        owner: Cow<'t, [u8]>,
        #[covariant]
        dependent: ReadBody,
    }
}

/// What a reader makes of everything outside of function bodies.
pub(super) struct Opened<'t> {
    pub program: Program,
    /// Each function that has a body, with the bytes of its text.
    pub functions: Vec<(Entity, usize)>,
    pub read_body: ReadBody<'t>,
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
    pub(super) origins: Origins,
}

impl<'t> Source<'t> {
    /// Opens a text as the phase [`READ`].
    pub(super) fn open(
        file: &str,
        text: Cow<'t, [u8]>,
        mut hooks: impl Hooks,
        open: impl for<'a> FnOnce(&'a [u8], &mut dyn Hooks) -> Parsed<Opened<'a>>,
    ) -> Result<Source<'t>> {
        let phase = Phase { name: READ, is_pass: false, follows: false, graph: None };
        hooks.phase_begun(phase);
        let source = Source::new(file, text, |text| open(text, &mut hooks));
        hooks.phase_ended(phase);
        source
    }

    pub(super) fn new(
        file: &str,
        text: Cow<'t, [u8]>,
        open: impl FnOnce(&[u8]) -> Parsed<Opened<'_>>,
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
            bodies: Bodies { file: file.to_owned(), functions, lengths, reader, origins: Origins::default() },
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
