//! The command as a value, to which a user adds passes and other things of their own.

use std::ffi::OsString;
use std::fmt::Display;
use std::process::ExitCode;
use std::sync::Arc;

use super::extensions::{Extensions, OwnFormat};
use super::{commands, messages};
use crate::analysis::dataflow::FactSource;
use crate::dump::Dumper;
use crate::ir::{Hooks, OpInfo};
use crate::pass::Pass;
use crate::rules::Rule;
use crate::{Result, toolchain};

/// The whole `irscope` command, with whatever you add. Every subcommand and option then knows the additions.
///
/// ```no_run
/// use irscope::prelude::*;
///
/// fn peel(g: &mut Edit) { /* .. */ }
///
/// fn main() -> std::process::ExitCode {
///     irscope::Command::new().pass(pass!(peel)).pipeline("mine", "default,peel,simplify").main()
/// }
/// ```
#[derive(Default)]
#[must_use = "a command does nothing until `main` is called"]
pub struct Command {
    extensions: Extensions,
    passes: Vec<Pass>,
    /// The name and the text of each own pipeline. They may name passes that are added later.
    pipelines: Vec<(&'static str, String)>,
}

impl Command {
    /// The command as it is installed.
    pub fn new() -> Command {
        Command::default()
    }

    /// Adds a pass, which runs where `-p` or a [pipeline](Self::pipeline) names it.
    pub fn pass(mut self, pass: Pass) -> Command {
        self.passes.push(pass);
        self
    }

    /// Gives a name to a pipeline, whose text is like that of `-p`. With the name `default` it runs without `-p`.
    pub fn pipeline(mut self, name: &'static str, text: &str) -> Command {
        self.pipelines.push((name, text.to_owned()));
        self
    }

    /// Adds rules to `simplify`, in every pipeline.
    pub fn rules(mut self, rules: &[Rule]) -> Command {
        self.extensions.rules.extend_from_slice(rules);
        self
    }

    /// Registers an op in each program that is read.
    pub fn op(mut self, op: OpInfo) -> Command {
        self.extensions.ops.push(op);
        self
    }

    /// Lets an observer from `make` watch the pipeline on each program. Afterwards it is printed to standard error.
    pub fn observer<H: Hooks + Display + 'static>(mut self, make: impl Fn() -> H + Send + Sync + 'static) -> Command {
        self.extensions.observers.push(Box::new(move || Box::new(make())));
        self
    }

    /// Adds a format for reports and graphs. `--format`, `--dump-format` and a file's extension choose it by `name`.
    pub fn dumper(mut self, name: &'static str, dumper: impl Dumper + Send + Sync + 'static) -> Command {
        self.extensions.formats.push(OwnFormat { name, dumper: Arc::new(dumper) });
        self
    }

    /// Adds an analysis, whose facts `--facts NAME` shows on the nodes.
    pub fn analysis(mut self, analysis: FactSource) -> Command {
        self.extensions.analyses.push(analysis);
        self
    }

    /// Runs the command on the arguments of the process, and gives its exit status.
    ///
    /// This is the whole of a `main`: it sets up rayon's global threads, and the handling of signals.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// The same for other arguments, of which the first is the command's name.
    pub fn main_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let words: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        self.run(&words).unwrap_or_else(|error| {
            messages::complain(&error);
            ExitCode::FAILURE
        })
    }

    fn run(self, words: &[OsString]) -> Result<ExitCode> {
        let Command { mut extensions, passes, pipelines } = self;
        for pass in passes {
            extensions.catalog.add_pass(pass)?;
        }
        for (name, text) in pipelines {
            extensions.catalog.add_pipeline(name, &text)?;
        }
        toolchain::clean_up_on_interrupt()?;
        commands::run(words, &extensions)
    }
}
