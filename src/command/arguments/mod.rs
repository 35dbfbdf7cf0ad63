//! The command line.

mod shared;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, value_parser};
use shared::parse_seconds;
pub use shared::{Common, Execution, Optimising, Watching};

use super::extensions::Extensions;
use super::formats::{GRAPHS, REPORTS};
use crate::stats::Shapes;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  irscope stats program.c                         what the optimiser does to it
  irscope opt program.ll -o better.ll             the optimised program
  irscope dump program.ll -f main -o main.svg     one function as a picture
  irscope explain program.c -f main --line 12     what became of a line
  irscope run compile_commands.json --native      a whole project, linked and run
  make CC='irscope cc'                            a build that goes through irscope
  RUSTC_WRAPPER=irscope cargo build --release     the same for Rust

An input is LLVM assembly (.ll), a libFirm export (.ir), our own text (.fir) or `-`. Sources (.c, .cpp, .rs) and
bitcode (.bc) go through your clang, rustc or llvm-dis, which gets the flags after `--`. A folder, a
compile_commands.json and a Cargo.toml stand for all their units.";

const COMPILER_HELP: &str = "\
Example:
  IRSCOPE_REPORTS=$PWD/reports make CC='irscope cc' CXX='irscope c++'
  irscope stats reports

$IRSCOPE_FLAGS may hold options of `opt`, such as `-p light --verify`.";

/// Optimises real programs on a graph IR, and shows what happened, why, and at what cost.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    task: Task,
}

/// The grammar of the command line, which knows the formats of own dumpers.
pub fn grammar(extensions: &Extensions) -> clap::Command {
    CommandLine::command().mut_subcommands(|subcommand| with_formats(subcommand, extensions))
}

fn with_formats(command: clap::Command, extensions: &Extensions) -> clap::Command {
    command.mut_args(|argument| match argument.get_id().as_str() {
        "report_format" => argument.value_parser(REPORTS.parser(extensions)),
        "graph_format" | "dump_format" => argument.value_parser(GRAPHS.parser(extensions)),
        _ => argument,
    })
}

/// The task that a command line asks for. For `--help` or a wrong command line, the process ends here.
pub fn parse(words: &[OsString], extensions: &Extensions) -> Task {
    let matches = grammar(extensions).get_matches_from(words);
    let mut task = Task::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Task::Run(RunArguments { execution, .. })
    | Task::Bisect(BisectArguments { execution, .. })
    | Task::Ablate(AblateArguments { execution, .. }) = &mut task
        && let Some((_name, matches)) = matches.subcommand()
    {
        execution.sort_out(matches);
    }
    if let Task::Report(ReportArguments { subjects, against, .. }) = &mut task {
        subjects.also_read.extend(against.clone());
    }
    task
}

/// The options in `$IRSCOPE_FLAGS`, for where the command line belongs to a compiler.
pub fn from_environment(extensions: &Extensions) -> Result<Common> {
    let text = std::env::var("IRSCOPE_FLAGS").unwrap_or_default();
    let Some(words) = shlex::split(&text) else {
        return Err(Error::Misuse("$IRSCOPE_FLAGS: a quotation mark is not closed".to_owned()));
    };
    let grammar = Common::augment_args(clap::Command::new("$IRSCOPE_FLAGS").no_binary_name(true));
    let matches = with_formats(grammar, extensions).get_matches_from(words);
    Ok(Common::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
}

#[derive(Subcommand)]
pub enum Task {
    /// Print the statistics of one or more programs, or merge saved reports
    #[command(after_help = "Examples:
  irscope stats a.ll -f 'parse*'
  irscope stats src/ -o all.json -- -Iinclude
  irscope stats build/compile_commands.json --link")]
    Stats(StatsArguments),
    /// Write the optimised program
    #[command(after_help = "Examples:
  irscope opt a.ll -p light,gvn -o b.ll --stats b.json
  irscope opt main.c util.c --whole-program -o all.o")]
    Opt(OptArguments),
    /// Draw functions, their blocks, or the call graph
    #[command(after_help = "Examples:
  irscope dump a.ll -p none -f main -o main.svg
  irscope dump a.ll -f main --blocks -o flow.svg
  irscope dump a.cpp -f 'Parser::*' --calls -o calls.svg")]
    Dump(DumpArguments),
    /// Run a program, and count what it executes
    #[command(after_help = "Examples:
  irscope run a.c -p none --stats before.json
  irscope run a.fir --entry gcd 12 18
  irscope run main.c util.c --native --arg=-v data.txt -- -lz")]
    Run(RunArguments),
    /// Write one HTML page that shows what the optimiser did
    #[command(after_help = "Example:
  irscope report a.ll -f 'parse*' -o report.html")]
    Report(ReportArguments),
    /// Tell the rewrites behind a function, a node or a source line, and why calls, loops and loads were left alone
    #[command(after_help = "Examples:
  irscope explain a.ll -f main --node 42
  irscope explain a.c -f main --line 12")]
    Explain(ExplainArguments),
    /// Show what differs between two JSON reports, the largest changes first
    #[command(after_help = "Example:
  irscope stats a.ll -o with.json
  irscope stats a.ll --disable gvn -o without.json
  irscope diff with.json without.json")]
    Diff(DiffArguments),
    /// Run a program once with each pass or rule off, and print what each is worth
    #[command(after_help = "Examples:
  irscope ablate a.c
  irscope ablate a.cpp --native --rules -o rules.csv")]
    Ablate(AblateArguments),
    /// Find the first rewrite that breaks a program
    #[command(after_help = "Examples:
  irscope bisect a.cpp --native
  irscope bisect a.ll --test 'clang -w {} -o a.out && ./a.out | cmp -s - expected'")]
    Bisect(BisectArguments),
    /// Stand in for the C compiler of a build
    #[command(after_help = COMPILER_HELP)]
    Cc(CompilerArguments),
    /// Stand in for the C++ compiler of a build
    #[command(name = "c++", after_help = COMPILER_HELP)]
    Cxx(CompilerArguments),
    /// List the passes, rules, ops or analyses
    List {
        /// What to list
        what: Listing,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What `stats` and `report` are about.
#[derive(Args)]
pub struct Subjects {
    /// Programs, projects, saved JSON reports, or folders of them
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// Link the inputs into one program, instead of merging their reports
    #[arg(long)]
    pub link: bool,
    /// Rank by what was executed in this report of `run`; the inputs are linked
    #[arg(long, value_name = "RUN.json")]
    pub profile: Option<PathBuf>,
    /// Further files that the command reads, and that no output may replace.
    #[arg(skip)]
    pub also_read: Vec<PathBuf>,
}

#[derive(Args)]
pub struct StatsArguments {
    #[command(flatten)]
    pub subjects: Subjects,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or simple]
    #[arg(long = "format", value_name = "FORMAT")]
    pub report_format: Option<String>,
    /// Show every row, and the tree of timers
    #[arg(long)]
    pub full: bool,
    /// Show a line for each decision on a call, for each thing that a pass declined, and for each remark
    #[arg(long)]
    pub remarks: bool,
    /// Sum up the instances of each generic or template; CSV and JSON then have one row for them
    #[arg(long)]
    pub by_generic: bool,
    /// Count what each pass did to each function
    #[arg(long)]
    pub per_pass: bool,
    /// Count common expressions of up to DEPTH levels, DAGs, constants and calls
    #[arg(long, value_name = "DEPTH", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Shapes::DEEPEST)))]
    pub shapes: Option<u32>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct OptArguments {
    /// The files of the program, a folder or a project
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or ll]
    #[arg(long)]
    pub emit: Option<ProgramFormat>,
    /// Also write the statistics, in the format that the extension names
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Let the statistics give the reason of each call that is left, and of each thing that a pass declined
    #[arg(long, requires = "stats")]
    pub remarks: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("function", |function| function.required_unless_present("calls")))]
pub struct DumpArguments {
    /// The files of the program, a folder or a project
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or dot]
    #[arg(long = "format", value_name = "FORMAT")]
    pub graph_format: Option<String>,
    /// Draw only the blocks, and the control flow between them
    #[arg(long)]
    pub blocks: bool,
    /// Draw the call graph with the outcomes of inlining: around the functions of `-f`, or else whole
    #[arg(long, conflicts_with = "blocks")]
    pub calls: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub execution: Execution,
    /// Write the statistics with what was executed, in the format that the extension names
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct ReportArguments {
    #[command(flatten)]
    pub subjects: Subjects,
    /// Compare with the report of another run
    #[arg(long, value_name = "BEFORE.json")]
    pub against: Option<PathBuf>,
    /// Leave the text of the source files out of the page
    #[arg(long)]
    pub no_source: bool,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("function", |function| function.required(true)))]
pub struct ExplainArguments {
    /// The files of the program, a folder or a project
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// A node of the optimised function, as `dump` and `opt` number them
    #[arg(long, value_name = "N", value_parser = |text: &str| text.trim_start_matches(['%', 'n']).parse::<usize>())]
    pub node: Option<usize>,
    /// A line of the function's own file, or of another such as a header; the input needs debug information
    #[arg(long, value_name = "[FILE:]LINE", conflicts_with = "node", value_parser = parse_line)]
    pub line: Option<Line>,
    /// Rank by what was executed in this report of `run`
    #[arg(long, value_name = "RUN.json")]
    pub profile: Option<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

/// The value of `--line`.
#[derive(Clone)]
pub struct Line {
    pub file: Option<String>,
    pub number: u32,
}

fn parse_line(text: &str) -> Result<Line, &'static str> {
    let (file, digits) = match text.rsplit_once(':') {
        Some((file, digits)) => (Some(file.to_owned()), digits),
        None => (None, text),
    };
    Ok(Line { file, number: digits.parse().map_err(|_| "expected LINE or FILE:LINE")? })
}

#[derive(Args)]
pub struct DiffArguments {
    /// The earlier report
    #[arg(value_name = "A.json")]
    pub before: PathBuf,
    /// The later report
    #[arg(value_name = "B.json")]
    pub after: PathBuf,
    /// The file to write; one that ends in `.html` gets a page [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format; CSV and JSON hold B less A [default: by the file's extension, or simple]
    #[arg(long = "format", value_name = "FORMAT")]
    pub report_format: Option<String>,
    /// Show every row
    #[arg(long)]
    pub full: bool,
}

#[derive(Args)]
pub struct AblateArguments {
    #[command(flatten)]
    pub execution: Execution,
    /// Turn off each rule that has fired, instead of each pass
    #[arg(long)]
    pub rules: bool,
    /// Stop a native run after so long [default: ten times what the first run took, and ten seconds]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or simple]
    #[arg(long)]
    pub format: Option<TableFormat>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct BisectArguments {
    #[command(flatten)]
    pub execution: Execution,
    /// A shell command that succeeds if the `.ll` file `{}`, or else its last argument, is good [default: the
    /// program must print and return what it did before any rewrite]
    #[arg(long, value_name = "COMMAND", conflicts_with = "native")]
    pub test: Option<String>,
    /// A test or a native run that takes longer is bad [default: ten times what the first took, and ten seconds]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct CompilerArguments {
    /// The arguments of clang
    #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
    pub words: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProgramFormat {
    /// LLVM assembly
    Ll,
    /// Our text format
    Fir,
    /// An object file, from clang's back end
    #[value(alias = "obj")]
    O,
    /// Assembly, from clang's back end
    #[value(alias = "asm")]
    S,
    /// LLVM bitcode
    Bc,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    /// Aligned text
    Simple,
    /// One tidy table
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    /// The passes with their options, and the pipelines
    Passes,
    /// The rules and other rewrites
    Rules,
    /// The ops, with their operands
    Ops,
    /// The analyses for `--facts`
    Facts,
}

/// The format that the extension of a file names.
pub fn format_of<F: ValueEnum>(path: &Path) -> Option<F> {
    F::from_str(path.extension()?.to_str()?, true).ok()
}
