//! Running an executable.

use std::io::{self, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::Instant;

use super::run::{Ending, Finished, Trial};
use crate::command::arguments::Execution;
use crate::interp::Profile;
use crate::native::Executable;
use crate::toolchain::run_within;
use crate::{Error, Result};

/// Runs it on the command's own standard streams.
pub fn run(execution: &Execution, executable: Executable, counts: bool) -> Result<Finished> {
    let start = Instant::now();
    let ending = ending_of(executable.command().args(&execution.arguments).status()?);
    let time = start.elapsed();
    let profile = if counts {
        executable
            .take_profile()
            .map_err(|error| Error::Misuse(format!("the program has no counts; {ending}: {error}")))?
    } else {
        Profile::default()
    };
    Ok(Finished { ending, output: Vec::new(), profile, nodes: 0, time })
}

/// Runs it within limits, and keeps what it prints.
pub fn try_out(execution: &Execution, executable: Executable, counts: bool, trial: Trial) -> Result<Finished> {
    let Trial { mut input, most_time, most_output, .. } = trial;
    let (its_input, mut feeder) = io::pipe()?;
    let (collector, its_output) = io::pipe()?;
    // Nobody waits for this thread: it may be blocked on an input that the program does not want.
    thread::spawn(move || io::copy(&mut input, &mut feeder));
    let collecting = thread::spawn(move || {
        let mut output = Vec::new();
        collector.take(most_output).read_to_end(&mut output).map(|_| output)
    });

    let mut command = executable.command();
    command.args(&execution.arguments).stdin(its_input).stdout(its_output).stderr(Stdio::null());
    let start = Instant::now();
    let status = run_within(&mut command, most_time)?;
    let time = start.elapsed();
    // The command holds an end of the pipe, which must be closed for the output to end.
    drop(command);
    let output = collecting.join().expect("reading a pipe does not panic")?;

    let ending = status.map_or(Ending::TimeLimit, ending_of);
    let has_counts = counts && matches!(ending, Ending::Exit(_));
    let profile = if has_counts { executable.take_profile()? } else { Profile::default() };
    Ok(Finished { ending, output, profile, nodes: 0, time })
}

fn ending_of(status: ExitStatus) -> Ending {
    match status.signal() {
        Some(signal) => Ending::Signal(signal),
        None => Ending::Exit(status.code().unwrap_or_default() as u8),
    }
}
