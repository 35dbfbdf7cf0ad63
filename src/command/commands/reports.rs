//! The commands that write reports: `stats`, `diff` and `report`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::dump::{Csv, Diff, Dot, Html, Json, Simple, Vcg};
use crate::prelude::*;
use crate::stats::History;
use crate::{Error, Result};
use rayon::prelude::*;

use crate::command::arguments::{DiffArguments, ReportArguments, ReportFormat, StatsArguments};
use crate::command::input::{self, Input};
use crate::command::output;
use crate::command::session::Session;

pub fn write_report(
    report: &Report,
    path: Option<&Path>,
    format: Option<ReportFormat>,
    simple: Simple<'_>,
) -> Result<()> {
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

/// The reports on all inputs, merged. `report_on` gets each program and the number of inputs. An input that fails is
/// named, and fails the status.
fn merged_reports(
    session: &Session,
    inputs: &[PathBuf],
    report_on: impl Fn(Input, usize) -> Result<Report> + Sync,
) -> Result<(Report, ExitCode)> {
    let paths = input::expand(inputs)?;
    if paths.len() > 1 && session.common.is_watched() {
        return Err(Error::Misuse("`--dump-after`, `--trace` and `--timeline` take one input".to_owned()));
    }
    let read = |path: &PathBuf| match session.read(path)? {
        input if input.format.is_none() => Report::from_json(&input.name, &input.text),
        input => {
            let name = input.name.clone();
            report_on(input, paths.len()).map(|report| report.of_file(&name))
        }
    };
    let reports: Vec<Report> = match &paths[..] {
        [path] => vec![read(path)?],
        _ => {
            let bar = indicatif::ProgressBar::new(paths.len() as u64).with_finish(indicatif::ProgressFinish::AndClear);
            let each = |path| {
                read(path)
                    .map_err(|error| bar.suspend(|| crate::command::complain(&error)))
                    .ok()
                    .inspect(|_| bar.inc(1))
            };
            paths.par_iter().with_max_len(1).filter_map(each).collect()
        }
    };
    let failed = paths.len() - reports.len();
    let merged = reports.into_iter().reduce(|mut all, report| (all.merge(report), all).1);
    let report = merged.ok_or_else(|| Error::Misuse(format!("all {failed} inputs failed")))?;
    if failed > 0 {
        crate::command::note(format_args!(
            "error: {failed} of {} inputs failed, and are not in the report",
            paths.len()
        ));
    } else if session.choice.is_given() {
        session.choice.check(&report.functions.iter().map(|function| function.name.clone()).collect::<Vec<_>>())?;
    }
    Ok((report, if failed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }))
}

pub fn stats(arguments: StatsArguments) -> Result<ExitCode> {
    let StatsArguments { inputs, output, format, full, remarks, per_pass, shapes, common } = arguments;
    let session = Session::new(common)?;
    let choice = &session.choice;
    let (report, status) = merged_reports(&session, &inputs, |input, _| {
        let mut stats = if choice.is_given() { Stats::default().focus(choice.filter()) } else { Stats::default() };
        stats = if per_pass || choice.is_given() { stats.per_pass() } else { stats };
        stats = shapes.into_iter().fold(stats, Stats::with_shapes);
        let (program, _) = session.optimise(input, &mut stats)?;
        Ok(stats.report(&program))
    })?;
    let simple = Simple::default().full(full).remarks(remarks);
    let simple = if choice.is_given() { simple.functions(|function| choice.has(&function.name)) } else { simple };
    write_report(&report, output.as_deref(), format, simple).map(|()| status)
}

pub fn diff(arguments: DiffArguments) -> Result<()> {
    let read = |path: &Path| Input::read(path, &[]).and_then(|input| Report::from_json(&input.name, &input.text));
    let (before, after) = rayon::join(|| read(&arguments.before), || read(&arguments.after));
    let (before, after, path) = (before?, after?, arguments.output.as_deref());
    match output::format(arguments.format, path) {
        None | Some(ReportFormat::Simple) => {
            let diff = Diff { before: &before, rows: if arguments.full { usize::MAX } else { 12 } };
            output::write(path, |out| diff.dump((&after).into(), out))
        }
        format => write_report(&after.since(&before), path, format, Simple::default()),
    }
}

pub fn report(arguments: ReportArguments) -> Result<ExitCode> {
    let (session, pages) = (Session::new(arguments.common)?, std::sync::Mutex::new(Vec::new()));
    let (report, status) = merged_reports(&session, &arguments.inputs, |input, count| {
        let (name, mut stats) = (input.name.clone(), Stats::default());
        let source = input.open(&mut stats)?;
        let chosen =
            if session.choice.is_given() { session.choice.filter() } else { Html::sensible_few(&source, count) };
        let mut history = History::new(chosen).with_frames();
        let program = session.optimise_source(source, (&mut stats, &mut history))?;
        let page = Html::default().with_history(&name, &history.into_chronicles(), program.context());
        pages.lock().unwrap_or_else(std::sync::PoisonError::into_inner).push((name, page));
        Ok(stats.report(&program))
    })?;
    let mut pages = pages.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
    pages.sort_by(|a, b| a.0.cmp(&b.0));
    let page = pages.into_iter().fold(Html::default(), |all, (_, page)| all.join(page));
    output::write(arguments.output.as_deref(), |out| page.dump((&report).into(), out)).map(|()| status)
}
