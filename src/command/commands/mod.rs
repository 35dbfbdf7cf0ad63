//! The subcommands.

mod ablate;
mod bisect;
mod build_unit;
mod cc;
mod diff;
mod dump;
mod explain;
mod list;
mod opt;
mod report;
mod run;
mod rustc;
mod stats;
mod subjects;
mod test_script;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use super::arguments::{self, Task};
use super::extensions::Extensions;
use super::output;
use crate::Result;
use crate::toolchain::Language;

/// Does what a command line asks for. Its first word is the command's name.
pub fn run(words: &[OsString], extensions: &Extensions) -> Result<ExitCode> {
    // Cargo and rustc start us with command lines of their own.
    if let [_, rest @ ..] = words
        && rustc::is_linker_call()
    {
        return rustc::link(rest, extensions);
    }
    if let [_, compiler, rest @ ..] = words
        && rustc::is_compiler(Path::new(compiler))
    {
        return rustc::wrap(compiler, rest, extensions);
    }

    match arguments::parse(words, extensions) {
        Task::Stats(arguments) => stats::stats(arguments, extensions),
        Task::Opt(arguments) => opt::opt(arguments, extensions),
        Task::Dump(arguments) => dump::dump(arguments, extensions),
        Task::Run(arguments) => run::run(arguments, extensions),
        Task::Report(arguments) => report::report(arguments, extensions),
        Task::Explain(arguments) => explain::explain(arguments, extensions),
        Task::Diff(arguments) => diff::diff(&arguments, extensions),
        Task::Ablate(arguments) => ablate::ablate(arguments, extensions),
        Task::Bisect(arguments) => bisect::bisect(arguments, extensions),
        Task::Cc(arguments) => cc::cc(Language::C, &arguments.words, extensions),
        Task::Cxx(arguments) => cc::cc(Language::Cpp, &arguments.words, extensions),
        Task::List { what } => list::list(what, extensions),
        Task::Completions { shell } => completions(shell, Path::new(&words[0]), extensions),
    }
}

fn completions(shell: clap_complete::Shell, called_as: &Path, extensions: &Extensions) -> Result<ExitCode> {
    let name = called_as.file_name().unwrap_or_default().to_string_lossy();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut arguments::grammar(extensions), name, &mut script);
    output::write_bytes(None, script)?;
    Ok(ExitCode::SUCCESS)
}
