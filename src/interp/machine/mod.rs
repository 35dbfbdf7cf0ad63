//! The machine that executes plans. It keeps a stack of its own, so a deep program does not make it recurse.
//!
//! `words` runs the common steps in one tight loop. `run` takes over for all others, and hands them to `calls` and
//! `general`.

mod calls;
mod general;
mod promises;
mod run;
mod state;
mod words;

pub use state::Host;
pub(super) use state::Machine;
