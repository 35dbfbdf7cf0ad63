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
    /// The nodes by which inlining may grow one caller
    #[arg(long, value_name = "NODES", default_value_t = irscope::pass::inline::Budgets::default().caller)]
    pub inline_caller: usize,
    /// The largest callee; twice that in a loop
    #[arg(long, value_name = "NODES", default_value_t = irscope::pass::inline::Budgets::default().callee)]
    pub inline_callee: usize,
    /// A callee up to this size is inlined whatever the caller has spent
    #[arg(long, value_name = "NODES", default_value_t = irscope::pass::inline::Budgets::default().tiny)]
    pub inline_tiny: usize,
    /// The nodes by which recursive calls may grow one caller
    #[arg(long, value_name = "NODES", default_value_t = irscope::pass::inline::Budgets::default().recursion)]
    pub inline_recursion: usize,
    /// The size up to which inlining may grow a frame
    #[arg(long, value_name = "BYTES", default_value_t = irscope::pass::inline::Budgets::default().frame)]
    pub inline_frame: u64,
    /// The functions to look at, by the linker's or the author's name; `*` and `?` are wildcards
    #[arg(short, long, value_name = "GLOB", help_heading = "Options")]
    pub function: Vec<String>,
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
        value_parser = clap::value_parser!(u32).range(1..=i64::from(irscope::stats::Shapes::DEEPEST)))]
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
