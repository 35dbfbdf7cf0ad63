//! The options that several subcommands have.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgMatches, Args};

use crate::command::input;

/// What every command that runs a pipeline takes.
#[derive(Args)]
pub struct Common {
    /// The functions to look at, by the linker's or the author's name; `*` and `?` are wildcards
    #[arg(short, long, value_name = "GLOB")]
    pub function: Vec<String>,
    /// Flags for the compiler of a source, for `cargo build`, and for the linker of a native run
    #[arg(last = true, value_name = "FLAG")]
    pub flags: Vec<OsString>,
    #[command(flatten)]
    pub optimising: Optimising,
    #[command(flatten)]
    pub linking: Linking,
    #[command(flatten)]
    pub watching: Watching,
}

#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
pub struct Optimising {
    /// Passes and pipelines, separated by commas; `repeat(a,b)` goes on until nothing changes
    #[arg(short, long, default_value = "default")]
    pub pipeline: String,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Verify each function after every pass, and each promise in the interpreter
    #[arg(long)]
    pub verify: bool,
    /// Skip a rule or a pass
    #[arg(long, value_name = "RULE|PASS", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Set an option of a pass; `list passes` shows them
    #[arg(long, value_name = "PASS.OPTION=VALUE", value_parser = parse_setting)]
    pub set: Vec<Setting>,
    /// Short for `--set inline.callee=SIZE`
    #[arg(long, value_name = "SIZE")]
    inline_callee: Option<u64>,
    /// Short for `--set inline.caller=SIZE`
    #[arg(long, value_name = "SIZE")]
    inline_caller: Option<u64>,
    /// Short for `--set inline.tiny=SIZE`
    #[arg(long, value_name = "SIZE")]
    inline_tiny: Option<u64>,
    /// Short for `--set inline.recursion=SIZE`
    #[arg(long, value_name = "SIZE")]
    inline_recursion: Option<u64>,
    /// Short for `--set inline.frame=BYTES`
    #[arg(long, value_name = "BYTES")]
    inline_frame: Option<u64>,
}

impl Optimising {
    /// The options of the inliner that were given in their short form, with their values.
    pub fn inliner_settings(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let all = [
            ("inline.callee", self.inline_callee),
            ("inline.caller", self.inline_caller),
            ("inline.tiny", self.inline_tiny),
            ("inline.recursion", self.inline_recursion),
            ("inline.frame", self.inline_frame),
        ];
        all.into_iter().filter_map(|(option, value)| Some((option, value?)))
    }
}

/// One use of `--set`.
#[derive(Clone)]
pub struct Setting {
    pub option: String,
    pub value: String,
}

fn parse_setting(text: &str) -> Result<Setting, &'static str> {
    let (option, value) = text.split_once('=').ok_or("expected PASS.OPTION=VALUE")?;
    Ok(Setting { option: option.to_owned(), value: value.to_owned() })
}

#[derive(Args)]
#[command(next_help_heading = "Linking")]
pub struct Linking {
    /// The program to take from a project that has several: a target, or the file with its `main`
    #[arg(long, value_name = "NAME")]
    pub program: Option<String>,
    /// Make everything local but `main` and the exports
    #[arg(long)]
    pub whole_program: bool,
    /// What stays visible with `--whole-program`; `*` and `?` are wildcards
    #[arg(long, value_name = "GLOB", value_delimiter = ',', requires = "whole_program")]
    pub export: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Watching")]
pub struct Watching {
    /// Show what these analyses know of each node, in dumps and explanations; `list facts` shows them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub facts: Vec<String>,
    /// Dump a function after each of these passes that changes it; `read` and `all` are passes too
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub dump_after: Vec<String>,
    /// Write those dumps into this folder, a file each [default: standard error]
    #[arg(long, value_name = "FOLDER", requires = "dump_after")]
    pub dump_dir: Option<PathBuf>,
    /// Their format
    #[arg(long, value_name = "FORMAT", default_value = "fir")]
    pub dump_format: String,
    /// Write every event as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Trace only these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', requires = "trace")]
    pub trace_pass: Vec<String>,
    /// Trace only these events, kinds of optimisation or rules
    #[arg(long, value_name = "KIND", value_delimiter = ',', requires = "trace")]
    pub trace_kind: Vec<String>,
    /// Write the phases in Chrome's trace format
    #[arg(long, value_name = "FILE")]
    pub timeline: Option<PathBuf>,
}

impl Watching {
    /// Does any of the options need an observer?
    pub fn is_on(&self) -> bool {
        !self.dump_after.is_empty() || self.trace.is_some() || self.timeline.is_some()
    }
}

/// What to run, and how.
#[derive(Args)]
pub struct Execution {
    /// The program: a file, a folder or a project
    #[arg(value_name = "IN")]
    first_input: PathBuf,
    /// Further files of the program, and then its arguments: words for `main`, and numbers for any other function
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    words: Vec<OsString>,
    /// An argument that looks like an option or an input, as in `--arg=-t`
    #[arg(long = "arg", value_name = "ARG", allow_hyphen_values = true)]
    marked_arguments: Vec<OsString>,
    /// Build the program with clang and run that, instead of interpreting it
    #[arg(long, conflicts_with_all = ["entry", "fuel", "depth"])]
    pub native: bool,
    /// The function to call. The results of any but `main` are printed
    #[arg(long, value_name = "NAME", default_value = "main")]
    pub entry: String,
    /// Stop after so many nodes [default: never]
    #[arg(long, value_name = "NODES")]
    pub fuel: Option<u64>,
    /// Stop at so many open calls
    #[arg(long, value_name = "CALLS", default_value_t = 100_000)]
    pub depth: usize,
    /// The files of the program.
    #[arg(skip)]
    pub inputs: Vec<PathBuf>,
    /// The arguments for the program.
    #[arg(skip)]
    pub arguments: Vec<OsString>,
}

impl Execution {
    /// Divides the words of the command line among the inputs and the arguments, which keep their order.
    pub(super) fn sort_out(&mut self, matches: &ArgMatches) {
        let places_of = |id| matches.indices_of(id).into_iter().flatten();
        let input_count = self.words.iter().take_while(|word| input::is_program(Path::new(word))).count();
        self.inputs = vec![self.first_input.clone()];
        self.inputs.extend(self.words[..input_count].iter().map(PathBuf::from));

        let plain = places_of("words").zip(&self.words).skip(input_count);
        let marked = places_of("marked_arguments").zip(&self.marked_arguments);
        let mut placed: Vec<(usize, &OsString)> = plain.chain(marked).collect();
        placed.sort();
        self.arguments = placed.into_iter().map(|(_place, word)| word.clone()).collect();
    }
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}
