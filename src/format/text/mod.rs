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

mod graph;
mod read;
mod write;

pub(super) use read::open;
pub use write::{write, write_graph};

use super::Source;
use crate::Result;
use crate::ir::{Hooks, Program};

/// The version that is written. Every earlier one can be read.
const VERSION: u32 = 1;

/// Reads a program from its text.
pub fn parse(text: &str) -> Result<Program> {
    super::Format::Text.read("<text>", text, ())
}

/// The text of a program.
pub fn to_string(program: &Program) -> String {
    let mut out = Vec::new();
    write(program, &mut out).expect("a Vec takes any bytes");
    String::from_utf8(out).expect("all that is not ASCII is escaped")
}

/// Adds what a text defines to a program for the same target. The text may name the program's entities, and its ops
/// that have the same names are the program's, so they keep their [`eval`](crate::ir::OpInfo::eval).
pub fn read_into(program: Program, file: &str, text: impl AsRef<[u8]>, mut hooks: impl Hooks) -> Result<Program> {
    Source::new(file, text.as_ref().into(), |text| open(text, Some(program), &mut hooks))?.finish(hooks)
}
