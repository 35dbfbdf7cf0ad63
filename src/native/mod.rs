//! Running a program as machine code, and counting exactly what it executes.
//!
//! The counts are the [`Profile`](crate::interp::Profile) that the interpreter would give, for any program that can be
//! written as LLVM. `flow` chooses the blocks that need a counter, `instrument` adds the counters, and `runtime.c` keeps
//! them in files.
//!
//! ```no_run
//! use irscope::native::Executable;
//! use irscope::prelude::*;
//!
//! let program = irscope::format::load("program.ll", ())?;
//! let executable = Executable::counting(&program, &["-lz".into()])?;
//! executable.command().arg("input.txt").status()?;
//! let mut report = Stats::default().report(&program);
//! report.add_execution(&program, &executable.take_profile()?);
//! # Ok::<(), irscope::Error>(())
//! ```

mod counters;
mod executable;
mod flow;
mod instrument;

pub use counters::BlockCounters;
pub use executable::Executable;
