//! The reference interpreter.
//!
//! It computes with the evaluator that constant folding uses, checks every access to memory, and counts what it
//! executes: a measure of a pass's gain that has no noise. It has the C standard library. A division by zero, a wild
//! access or something that it lacks stops it with a [`Trap`] that names the node.
//!
//! On its first call a function becomes a *plan* of steps on registers, which the *machine* then executes.

mod interpreter;
mod libc;
mod machine;
mod memory;
mod plan;
mod profile;
mod stop;
mod trace;

pub use interpreter::Interpreter;
pub use libc::{Files, library_functions};
pub use machine::Host;
pub use memory::Memory;
pub use profile::Profile;
pub use stop::{Stop, Trap};
pub use trace::{Event, Observed};
