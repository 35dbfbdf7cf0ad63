//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  irscope stats program.c                         what the optimiser does to it
  irscope opt program.ll -o better.ll             the optimised program
  irscope dump program.ll -f main -o main.svg     one function as a picture
  irscope explain program.c -f main --line 12     what became of a line

An input is LLVM assembly (.ll), a libFirm export (.ir), our own text (.fir) or `-`. Sources (.c, .cpp, .rs) and
bitcode (.bc) go through your clang, rustc or llvm-dis, which gets the flags after `--`.";

/// Optimises real programs on a graph IR, and shows what happened, why, and at what cost.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the statistics of one or more programs, or merge saved reports
    #[command(
        after_help = "Examples:\n  irscope stats a.ll -f 'parse*'\n  irscope stats src/ -o all.json -- -Iinclude"
    )]
    Stats(StatsArguments),
    /// Write the optimised program
    #[command(after_help = "Example:\n  irscope opt a.ll -p light,gvn -o b.ll --stats b.json")]
    Opt(OptArguments),
    /// Draw functions
    #[command(after_help = "Example:\n  irscope dump a.ll -p none -f main -o main.svg")]
    Dump(DumpArguments),
    /// Interpret a program, and count what it executes
    #[command(
        after_help = "Examples:\n  irscope run a.c -p none --stats before.json\n  irscope run a.fir --entry gcd 12 18"
    )]
    Run(RunArguments),
    /// Write one HTML page that shows what the optimiser did
    #[command(after_help = "Example:\n  irscope report a.ll -f 'parse*' -o report.html")]
    Report(ReportArguments),
    /// Tell the rewrites behind a function, a node or a source line, and why its calls were not inlined
    #[command(
        after_help = "Examples:\n  irscope explain a.ll -f main --node 42\n  irscope explain a.c -f main --line 12"
    )]
    Explain(ExplainArguments),
    /// Show what differs between two JSON reports, the largest changes first
    #[command(
        after_help = "Example:\n  irscope stats a.ll -o with.json\n  irscope stats a.ll --disable gvn -o without.json\n  irscope diff with.json without.json"
    )]
    Diff(DiffArguments),
    /// Find the first rewrite that breaks a program
    #[command(
        after_help = "Example:\n  irscope bisect a.ll --test 'clang -w {} -o a.out && ./a.out | cmp -s - expected'"
    )]
    Bisect(BisectArguments),
    /// List the passes, rules or ops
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

/// What every command that runs a pipeline takes.
#[derive(Args)]
#[command(next_help_heading = "Pipeline")]
pub struct Common {
    /// Passes and pipelines (none, light, default), separated by commas
    #[arg(short, long, default_value = "default")]
    pub pipeline: String,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Verify each function after every pass
    #[arg(long)]
    pub verify: bool,
    /// Skip a rule or a pass
    #[arg(long, value_name = "RULE|PASS", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// The nodes by which inlining may grow one caller, beyond half of its size
    #[arg(long, value_name = "NODES", default_value_t = crate::pass::inline::Budgets::default().caller)]
    pub inline_caller: usize,
    /// The largest callee; more in a loop, with `inline`, and for a leaf
    #[arg(long, value_name = "NODES", default_value_t = crate::pass::inline::Budgets::default().callee)]
    pub inline_callee: usize,
    /// A callee up to this size is inlined whatever the caller has spent
    #[arg(long, value_name = "NODES", default_value_t = crate::pass::inline::Budgets::default().tiny)]
    pub inline_tiny: usize,
    /// The nodes by which recursive calls may grow one caller
    #[arg(long, value_name = "NODES", default_value_t = crate::pass::inline::Budgets::default().recursion)]
    pub inline_recursion: usize,
    /// The size up to which inlining may grow a frame
    #[arg(long, value_name = "BYTES", default_value_t = crate::pass::inline::Budgets::default().frame)]
    pub inline_frame: u64,
    /// The functions to look at, by the linker's or the author's name; `*` and `?` are wildcards
    #[arg(short, long, value_name = "GLOB", help_heading = "Options")]
    pub function: Vec<String>,
    /// Dump a function after each of these passes that changes it; `read` and `all` are passes too
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = "Watching")]
    pub dump_after: Vec<String>,
    /// Write those dumps into this folder, a file each [default: standard error]
    #[arg(long, value_name = "FOLDER", requires = "dump_after", help_heading = "Watching")]
    pub dump_dir: Option<PathBuf>,
    /// Their format
    #[arg(long, value_name = "FORMAT", default_value = "fir", help_heading = "Watching")]
    pub dump_format: GraphFormat,
    /// Write every event as a line of JSON
    #[arg(long, value_name = "FILE", help_heading = "Watching")]
    pub trace: Option<PathBuf>,
    /// Trace only these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', requires = "trace", help_heading = "Watching")]
    pub trace_pass: Vec<String>,
    /// Trace only these events, kinds of optimisation or rules
    #[arg(long, value_name = "KIND", value_delimiter = ',', requires = "trace", help_heading = "Watching")]
    pub trace_kind: Vec<String>,
    /// Write the phases in Chrome's trace format
    #[arg(long, value_name = "FILE", help_heading = "Watching")]
    pub timeline: Option<PathBuf>,
    /// Flags for the compiler of a source
    #[arg(last = true, value_name = "FLAG")]
    pub flags: Vec<OsString>,
}

#[derive(Args)]
pub struct StatsArguments {
    /// Programs, saved JSON reports, or folders of either
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or simple]
    #[arg(long)]
    pub format: Option<ReportFormat>,
    /// Show every row, and the tree of timers
    #[arg(long)]
    pub full: bool,
    /// Show a line for each call that the inliner considered
    #[arg(long)]
    pub remarks: bool,
    /// Count what each pass did to each function
    #[arg(long)]
    pub per_pass: bool,
    /// Count common expressions of up to DEPTH levels, DAGs, constants and calls
    #[arg(long, value_name = "DEPTH", num_args = 0..=1, require_equals = true, default_missing_value = "2",
        value_parser = clap::value_parser!(u32).range(1..=i64::from(crate::stats::Shapes::DEEPEST)))]
    pub shapes: Option<u32>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct OptArguments {
    /// The program
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or ll]
    #[arg(long)]
    pub emit: Option<ProgramFormat>,
    /// Also write the statistics, in the format that the extension names
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("function", |function| function.required(true)))]
pub struct DumpArguments {
    /// The program
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format [default: by the file's extension, or dot]
    #[arg(long)]
    pub format: Option<GraphFormat>,
    #[command(flatten)]
    pub common: Common,
}

/// How to interpret a program.
#[derive(Args)]
pub struct Execution {
    /// The arguments: words for `main`, and numbers for any other function
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    pub arguments: Vec<OsString>,
    /// The function to call. The results of any but `main` are printed
    #[arg(long, value_name = "NAME", default_value = "main")]
    pub entry: String,
    /// Stop after so many nodes
    #[arg(long, value_name = "NODES", default_value_t = 1 << 32)]
    pub fuel: u64,
    /// Stop at so many open calls
    #[arg(long, value_name = "CALLS", default_value_t = 100_000)]
    pub depth: usize,
}

#[derive(Args)]
pub struct RunArguments {
    /// The program
    #[arg(value_name = "IN")]
    pub input: PathBuf,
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
    /// Programs, saved JSON reports, or folders of either
    #[arg(required = true, value_name = "IN")]
    pub inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(mut_arg("function", |function| function.required(true)))]
pub struct ExplainArguments {
    /// The program
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// A node of the optimised function, as `dump` and `opt` number them
    #[arg(long, value_name = "N", value_parser = |text: &str| text.trim_start_matches(['%', 'n']).parse::<usize>())]
    pub node: Option<usize>,
    /// A line of the source code; the input needs debug information
    #[arg(long, value_name = "LINE", conflicts_with = "node")]
    pub line: Option<u32>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct DiffArguments {
    /// The earlier report
    #[arg(value_name = "A.json")]
    pub before: PathBuf,
    /// The later report
    #[arg(value_name = "B.json")]
    pub after: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format; CSV and JSON hold B less A [default: by the file's extension, or simple]
    #[arg(long)]
    pub format: Option<ReportFormat>,
    /// Show every row
    #[arg(long)]
    pub full: bool,
}

#[derive(Args)]
pub struct BisectArguments {
    /// The program
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// A shell command that succeeds if the `.ll` file `{}`, or else its last argument, is good [default: the
    /// interpreter must print and return what it did at first]
    #[arg(long, value_name = "COMMAND")]
    pub test: Option<String>,
    #[command(flatten)]
    pub execution: Execution,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    /// Aligned text
    Simple,
    /// One tidy table
    Csv,
    /// The whole report
    Json,
    /// The most frequent patterns, for Graphviz
    Dot,
    /// The most frequent patterns, for yComp
    Vcg,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProgramFormat {
    /// LLVM assembly
    Ll,
    /// Our text format
    Fir,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GraphFormat {
    /// For Graphviz
    Dot,
    /// For yComp
    Vcg,
    /// A picture; needs Graphviz
    Svg,
    /// Our text format
    Fir,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Listing {
    Passes,
    Rules,
    Ops,
}
