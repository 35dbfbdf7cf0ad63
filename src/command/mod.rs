//! The `irscope` command.

mod arguments;
mod commands;
mod input;
mod output;
mod session;
mod watch;

use std::io::{ErrorKind, IsTerminal};
use std::process::ExitCode;

use crate::Error;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use clap::Parser;

/// The `irscope` command.
#[derive(Default)]
pub struct Command {}

impl Command {
    /// The command as it is installed.
    pub fn new() -> Command {
        Command::default()
    }

    /// Runs it on the arguments of the process.
    pub fn main(self) -> ExitCode {
        main()
    }
}

fn main() -> ExitCode {
    match commands::run(arguments::Arguments::parse().command) {
        Ok(status) => status,
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            ExitCode::FAILURE
        }
    }
}

/// Prints a line on standard error, whether or not anything still reads that.
fn note(line: impl std::fmt::Display) {
    let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{line}\n"));
}

fn complain(error: &Error) {
    let Error::Input(fault) = error else { return note(format_args!("error: {error}")) };
    let title = format!("{}:{}:{}: {}", fault.file, fault.line, fault.column, fault.message);
    let mark = fault.mark.min(fault.excerpt.len());
    let token = fault.excerpt[mark..].find([' ', ',']).unwrap_or(fault.excerpt.len() - mark);
    let snippet = Snippet::source(&fault.excerpt)
        .line_start(fault.line)
        .annotation(AnnotationKind::Primary.span(mark..mark + token));
    let renderer = if std::io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    note(renderer.render(&[Level::ERROR.primary_title(title).element(snippet)]));
}
