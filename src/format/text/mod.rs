//! Our own text format, `.fir`: one node on each line, and nothing lost.
//!
//! ```text
//! fir 1
//!
//! function @twice(i32) -> i32 {
//! start:
//!   memory = Proj M 0 (Start)
//!   arguments = Proj T 2 (Start)
//!   x = Proj i32 0 (arguments)
//!   sum = Add i32 (x, x)
//!   done = Return X (memory, sum)
//! end: (done)
//! }
//! ```

mod attributes;
mod graph;
mod outline;
mod parser;
mod printer;
mod promises;
mod words;
mod write;

pub use write::{write, write_graph};

use self::outline::Start;
use super::scan::Parsed;
use super::source::{Opened, Source};
use crate::Result;
use crate::ir::{Hooks, OpInfo, Program};

/// Reads a program from its text.
pub fn parse(text: &str) -> Result<Program> {
    Source::open("<text>", text.as_bytes().into(), (), open)?.finish(())
}

/// The text of a program.
pub fn to_string(program: &Program) -> String {
    let mut out = Vec::new();
    write(program, &mut out).expect("a Vec takes any bytes");
    String::from_utf8(out).expect("all that is not ASCII is escaped")
}

/// Adds what a text defines to a program for the same target. The text may name the program's entities, and its ops
/// that have the same names are the program's, so they keep their [`eval`](OpInfo::eval).
pub fn read_into(program: Program, file: &str, text: impl AsRef<[u8]>, mut hooks: impl Hooks) -> Result<Program> {
    let start = Start { program: Some(program), ops: &[] };
    Source::new(file, text.as_ref().into(), |text| outline::open(text, start, &mut hooks))?.finish(hooks)
}

/// Like [`Format::open`](super::Format::open), for a program in which `ops` are registered first. An op that the text declares under one of
/// their names keeps its [`eval`](OpInfo::eval).
pub fn open_with_ops(file: &str, text: Vec<u8>, ops: &[OpInfo], hooks: impl Hooks) -> Result<Source<'static>> {
    Source::open(file, text.into(), hooks, |text, hooks| outline::open(text, Start { program: None, ops }, hooks))
}

pub(super) fn open<'t>(text: &'t [u8], hooks: &mut dyn Hooks) -> Parsed<Opened<'t>> {
    outline::open(text, Start { program: None, ops: &[] }, hooks)
}
