//! The commands.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;
use irscope::dump::{Csv, Dot, Json, Simple, Svg, Vcg};
use irscope::prelude::*;
use irscope::{Error, Result};
use rayon::prelude::*;

use crate::arguments::*;
use crate::session::Session;
use crate::{input, output};

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Stats(arguments) => return stats(arguments),
        Command::Opt(arguments) => opt(arguments)?,
        Command::Dump(arguments) => dump(arguments)?,
        Command::List { what } => output::write(None, |out| Ok(list(what, out)?))?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "irscope", &mut script);
            output::write(None, |out| Ok(out.write_all(&script)?))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_report(report: &Report, path: Option<&Path>, format: Option<ReportFormat>, simple: Simple<'_>) -> Result<()> {
    let dumper: &dyn Dumper = match output::format(format, path).unwrap_or(ReportFormat::Simple) {
        ReportFormat::Simple => &simple,
        ReportFormat::Csv => &Csv,
        ReportFormat::Json => &Json,
        _ if report.shapes.is_none() => {
            return Err(Error::Misuse("DOT and VCG show the patterns of `stats --shapes`".to_owned()));
        }
        ReportFormat::Dot => &Dot::default(),
        ReportFormat::Vcg => &Vcg::default(),
    };
    output::write(path, |out| dumper.dump(report.into(), out))
}

/// The report on each input, merged. An input that fails is named, and fails the status.
fn merged_reports(
    inputs: &[std::path::PathBuf],
    report_on: impl Fn(&Path) -> Result<Report> + Sync,
) -> Result<(Report, ExitCode)> {
    let paths = input::expand(inputs)?;
    if let [path] = &paths[..] {
        return Ok((report_on(path)?, ExitCode::SUCCESS));
    }
    let bar = indicatif::ProgressBar::new(paths.len() as u64).with_finish(indicatif::ProgressFinish::AndClear);
    let each = |path: &std::path::PathBuf| {
        let report = report_on(path).map_err(|error| bar.suspend(|| crate::complain(&error))).ok();
        bar.inc(1);
        report
    };
    let reports: Vec<Report> = paths.par_iter().with_max_len(1).filter_map(each).collect();
    drop(bar);
    let status = match paths.len() - reports.len() {
        0 => ExitCode::SUCCESS,
        failed if reports.is_empty() => return Err(Error::Misuse(format!("all {failed} inputs failed"))),
        failed => {
            crate::note(format_args!("error: {failed} of {} inputs failed, and are not in the report", paths.len()));
            ExitCode::FAILURE
        }
    };
    let mut all = Report::default();
    reports.into_iter().for_each(|report| all.merge(report));
    Ok((all, status))
}

fn stats(arguments: StatsArguments) -> Result<ExitCode> {
    let StatsArguments { inputs, output, format, full, remarks, per_pass, shapes, common } = arguments;
    let session = Session::new(common)?;
    let choice = &session.choice;
    let (report, status) = merged_reports(&inputs, |path| {
        let input = session.read(path)?;
        if input.format.is_none() {
            return Report::from_json(&input.name, &input.text);
        }
        let mut stats = if choice.is_given() { Stats::default().focus(choice.filter()) } else { Stats::default() };
        stats = if per_pass { stats.per_pass() } else { stats };
        stats = shapes.into_iter().fold(stats, Stats::with_shapes);
        let (program, _) = session.optimise(&input, &mut stats)?;
        let mut report = stats.report(&program);
        report.set_file(&input.name);
        Ok(report)
    })?;
    choice.check(&report.functions.iter().map(|function| function.name.clone()).collect::<Vec<_>>())?;
    let simple = Simple::default().full(full).remarks(remarks);
    let simple = if choice.is_given() { simple.functions(|function| choice.has(&function.name)) } else { simple };
    write_report(&report, output.as_deref(), format, simple).map(|()| status)
}

fn opt(arguments: OptArguments) -> Result<()> {
    let (session, path) = (Session::new(arguments.common)?, arguments.output.as_deref());
    let (input, mut stats) = (session.read(&arguments.input)?, arguments.stats.is_some().then(Stats::default));
    let (program, _) = match &mut stats {
        Some(stats) => session.optimise(&input, stats),
        None => session.optimise(&input, ()),
    }?;
    output::write(path, |out| match output::format(arguments.emit, path).unwrap_or(ProgramFormat::Ll) {
        ProgramFormat::Ll => irscope::format::llvm::write(&program, out),
        ProgramFormat::Fir => irscope::format::llvm::write(&program, out),
    })?;
    if let Some(stats) = &mut stats {
        let mut report = stats.report(&program);
        report.set_file(&input.name);
        write_report(&report, arguments.stats.as_deref(), None, Simple::default())?;
        std::mem::forget(report);
    }
    // The process is about to end, which frees these faster.
    std::mem::forget((program, stats));
    Ok(())
}

fn dump(arguments: DumpArguments) -> Result<()> {
    let (session, path) = (Session::new(arguments.common)?, arguments.output.as_deref());
    let (program, names) = session.optimise(&session.read(&arguments.input)?, ())?;
    session.choice.check(&names)?;
    let graphs: Vec<View<'_>> = program.graphs().filter(|g| session.choice.has(&g.name().to_string())).collect();
    if graphs.is_empty() {
        return Err(Error::Misuse(
            "the pipeline removed that function as unused; add `--disable unused-functions`".to_owned(),
        ));
    }
    let dumper: &dyn Dumper = match output::format(arguments.format, path).unwrap_or(GraphFormat::Dot) {
        GraphFormat::Dot | GraphFormat::Fir => &Dot::default(),
        GraphFormat::Vcg => &Vcg::default(),
        GraphFormat::Svg => &Svg::default(),
    };
    output::write(path, |out| dumper.dump(graphs[..].into(), out))
}

fn list(what: Listing, out: &mut dyn Write) -> std::io::Result<()> {
    match what {
        Listing::Passes => {
            Pass::built_in().iter().try_for_each(|pass| writeln!(out, "{:<21}{}", pass.name(), pass.summary()))?;
            writeln!(out, "\nPipelines:")?;
            Pipeline::names().filter_map(|name| Some((name, name.parse::<Pipeline>().ok()?))).try_for_each(
                |(name, pipeline)| {
                    let passes: Vec<_> = pipeline.passes().iter().map(Pass::name).collect();
                    writeln!(out, "{}", format!("{name:<21}{}", passes.join(",")).trim_end())
                },
            )
        }
        Listing::Rules => Pipeline::standard().rewrites().iter().try_for_each(|rule| {
            let summary: Vec<&str> = rule.summary.split_whitespace().collect();
            writeln!(out, "{:<24}{:<24}{}", rule.name, rule.kind.name(), summary.join(" "))
        }),
        Listing::Ops => {
            let program = Program::default();
            program.context().ops().map(|op| program.context().op_info(op)).try_for_each(|info| {
                let more = if info.inputs.len() > info.arity { ".." } else { "" };
                writeln!(out, "{:<44}{}", format!("{}({}{more})", info.name, info.inputs.join(", ")), info.summary)
            })
        }
    }
}
