//! Running a program in the interpreter or natively: once for the user, or many times to compare the runs.

mod interpreted;
mod native;
mod replay;
mod run;

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use replay::Recording;
use run::Trial;
pub use run::{Ending, Finished};

use super::arguments::{Common, Execution};
use crate::ir::Program;
use crate::native::Executable;
use crate::{Error, Result};

/// The run with which the others are compared.
pub struct Reference {
    pub run: Finished,
    /// What it has read from standard input, which the others get too.
    input: Vec<u8>,
    time_limit: Duration,
}

impl Reference {
    /// Did another run print the same, and end in the same way?
    pub fn agrees_with(&self, other: &Finished) -> bool {
        other.ending == self.run.ending && other.output == self.run.output
    }
}

/// The time after which we take a repetition of some work for endless.
pub fn patience_after(first: Duration) -> Duration {
    first * 10 + Duration::from_secs(10)
}

/// The way in which the command runs programs.
pub struct Engine<'a> {
    pub execution: &'a Execution,
    /// The flags for the back end and the linker of a native run.
    flags: &'a [OsString],
    /// Is a profile wanted?
    counts: bool,
    /// Does the interpreter stop at a broken promise?
    checks_promises: bool,
}

impl<'a> Engine<'a> {
    /// The engine that the options ask for. It takes no profile.
    pub fn new(execution: &'a Execution, flags: &'a [OsString], options: &Common) -> Engine<'a> {
        Engine { execution, flags, counts: false, checks_promises: options.optimising.verify }
    }

    /// Takes a profile, or not.
    pub fn counting(self, counts: bool) -> Engine<'a> {
        Engine { counts, ..self }
    }

    /// Runs a program on the command's own standard streams and files.
    pub fn run(&self, program: &Program) -> Result<Finished> {
        if self.execution.native {
            native::run(self.execution, self.build(program)?, self.counts)
        } else {
            interpreted::run(self.execution, program, self.checks_promises)
        }
    }

    /// Runs a program to learn what it should do. It must come to an end by itself.
    pub fn reference(&self, program: &Program, time_limit: Option<Duration>) -> Result<Reference> {
        let recording = Recording::default();
        let trial = Trial {
            input: recording.of_standard_input(),
            most_nodes: self.execution.fuel.unwrap_or(u64::MAX),
            most_time: time_limit,
            most_output: u64::MAX,
        };
        let run = self.try_out(program, trial)?;
        if !matches!(run.ending, Ending::Exit(_)) {
            return Err(Error::Misuse(format!("the first run gives nothing to compare with: {}", run.ending)));
        }
        Ok(Reference { input: recording.so_far(), time_limit: time_limit.unwrap_or(patience_after(run.time)), run })
    }

    /// Runs another version of the program like the reference. A wrong rewrite may make a loop endless, so the run is
    /// stopped once it takes many times as long, or prints more.
    pub fn repeat(&self, program: &Program, reference: &Reference) -> Result<Finished> {
        let trial = Trial {
            input: Box::new(io::Cursor::new(reference.input.clone())),
            most_nodes: reference.run.nodes.saturating_mul(100).saturating_add(1_000_000),
            most_time: Some(reference.time_limit),
            most_output: reference.run.output.len() as u64 + (1 << 24),
        };
        self.try_out(program, trial)
    }

    fn try_out(&self, program: &Program, trial: Trial) -> Result<Finished> {
        if self.execution.native {
            native::try_out(self.execution, self.build(program)?, self.counts, trial)
        } else {
            interpreted::try_out(self.execution, program, self.checks_promises, trial)
        }
    }

    fn build(&self, program: &Program) -> Result<Executable> {
        if program.lookup("main").is_none() {
            return Err(Error::Misuse("the program has no `main`".to_owned()));
        }
        if self.counts { Executable::counting(program, self.flags) } else { Executable::plain(program, self.flags) }
    }
}
