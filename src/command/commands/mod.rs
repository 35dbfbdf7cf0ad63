//! The commands.

mod execution;
mod list;
mod programs;
mod reports;

use std::io::Write;
use std::process::ExitCode;

use crate::Result;
use clap::CommandFactory;

use crate::command::arguments::{Arguments, Command};
use crate::command::output;

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Stats(arguments) => return reports::stats(arguments),
        Command::Opt(arguments) => programs::opt(arguments)?,
        Command::Dump(arguments) => programs::dump(arguments)?,
        Command::Run(arguments) => return execution::run(arguments),
        Command::Report(arguments) => return reports::report(arguments),
        Command::Explain(arguments) => programs::explain(arguments)?,
        Command::Diff(arguments) => reports::diff(arguments)?,
        Command::Bisect(arguments) => return execution::bisect(arguments),
        Command::List { what } => output::write(None, |out| Ok(list::list(what, out)?))?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "irscope", &mut script);
            output::write(None, |out| Ok(out.write_all(&script)?))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
