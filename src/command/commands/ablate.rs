//! `ablate`: what each pass or rule is worth, found by running the program without it.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::process::ExitCode;

use rayon::prelude::*;
use serde::Serialize;

use crate::Result;
use crate::command::arguments::{AblateArguments, TableFormat, format_of};
use crate::command::engine::{Ending, Engine, Finished, Reference};
use crate::command::extensions::Extensions;
use crate::command::session::Session;
use crate::command::{messages, output};
use crate::ir::Program;
use crate::pass::{Pass, Pipeline};
use crate::stats::{Report, Stats};

pub fn ablate(arguments: AblateArguments, extensions: &Extensions) -> Result<ExitCode> {
    let execution = &arguments.execution;
    let path = arguments.output.as_deref();
    let mut session = Session::new(arguments.common, extensions)?;
    let inputs = session.prepare_to_run(execution, path, None)?;

    let engine = Engine::new(execution, &inputs.back_end_flags, &session.options).counting(true);
    let program = session.open(&inputs, ())?.finish(())?;
    let mut stats = Stats::default();
    let optimised = session.optimise_copy(&inputs.name(), &program, &mut stats)?;
    let reference = engine.reference(&optimised, arguments.time_limit)?;
    let report = report_on(&optimised, stats, &reference.run);

    let mut names: Vec<String> = if arguments.rules {
        report.rules().iter().map(|(rule, _times)| rule.to_owned()).collect()
    } else {
        session.pipeline.all_passes().into_iter().map(Pass::name).map(str::to_owned).collect()
    };
    names.retain(|name| !session.options.optimising.disable.contains(name));
    names.sort();
    names.dedup();

    let baseline = Size::of(&report);
    let study = Study { pipeline: &session.pipeline, program: &program, engine, reference, baseline };
    let rows = study.rows(&names);
    match arguments.format.or(path.and_then(format_of)).unwrap_or(TableFormat::Simple) {
        TableFormat::Simple => {
            let heading = if arguments.rules { "Without rule" } else { "Without pass" };
            output::write(path, |out| Ok(write_text(heading, baseline, &rows, out)?))?;
        }
        TableFormat::Csv => output::write(path, |out| Ok(write_csv(baseline, &rows, out)?))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn report_on(program: &Program, mut stats: Stats, run: &Finished) -> Report {
    let mut report = stats.report(program);
    report.add_execution(program, &run.profile);
    report
}

/// How much a version of the program executes, and how large it is.
#[derive(Clone, Copy)]
struct Size {
    executed: i64,
    nodes: i64,
}

impl Size {
    fn of(report: &Report) -> Size {
        Size { executed: report.total.executed.total(), nodes: report.total.alive.total() }
    }
}

/// How the output and status of a run compare with those of the whole pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Same,
    Differs,
    /// The version could not be made, or could not be run.
    Failed,
}

/// The program without one pass or rule. The fields are the columns of the CSV.
#[derive(Serialize)]
struct Row {
    without: String,
    executed: Option<i64>,
    executed_change: Option<i64>,
    nodes: Option<i64>,
    nodes_change: Option<i64>,
    output: Verdict,
}

impl Row {
    fn new(without: &str, size: Option<Size>, baseline: Size, output: Verdict) -> Row {
        Row {
            without: without.to_owned(),
            executed: size.map(|size| size.executed),
            executed_change: size.map(|size| size.executed - baseline.executed),
            nodes: size.map(|size| size.nodes),
            nodes_change: size.map(|size| size.nodes - baseline.nodes),
            output,
        }
    }
}

struct Study<'a> {
    pipeline: &'a Pipeline,
    /// The program as it was read.
    program: &'a Program,
    engine: Engine<'a>,
    reference: Reference,
    baseline: Size,
}

impl Study<'_> {
    /// A row for each name, the most valuable first.
    fn rows(&self, names: &[String]) -> Vec<Row> {
        let bar = messages::progress("Running", names.len());
        let measure = |name: &String| {
            let row = self.without(name);
            bar.inc(1);
            row
        };
        let first_tries: Vec<Result<Row>> = names.par_iter().with_max_len(1).map(measure).collect();

        let mut rows = Vec::new();
        for (name, mut row) in names.iter().zip(first_tries) {
            // Native runs at the same time may have met in a file, so a difference counts only in a run on its own.
            if self.engine.execution.native && row.as_ref().is_ok_and(|row| row.output != Verdict::Same) {
                row = self.without(name);
            }
            rows.push(row.unwrap_or_else(|error| {
                messages::say(format_args!("note: without `{name}`: {error}"));
                Row::new(name, None, self.baseline, Verdict::Failed)
            }));
        }
        rows.sort_by_key(|row| Reverse((row.output != Verdict::Same, row.executed_change, row.nodes_change)));
        rows
    }

    fn without(&self, name: &str) -> Result<Row> {
        let mut program = self.program.clone();
        let mut stats = Stats::default();
        self.pipeline.clone().skip(name).run(&mut program, &mut stats)?;
        let run = self.engine.repeat(&program, &self.reference)?;

        // The counts of a run that was cut short say nothing.
        let is_complete = matches!(run.ending, Ending::Exit(_));
        let size = is_complete.then(|| Size::of(&report_on(&program, stats, &run)));
        let verdict = if self.reference.agrees_with(&run) { Verdict::Same } else { Verdict::Differs };
        Ok(Row::new(name, size, self.baseline, verdict))
    }
}

fn write_text(heading: &str, baseline: Size, rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "The whole pipeline: {} operations executed, {} nodes\n", baseline.executed, baseline.nodes)?;
    let width = rows.iter().map(|row| row.without.len()).fold(heading.len(), usize::max);
    writeln!(out, "{heading:<width$} {:>24} {:>20}", "executed", "nodes")?;
    for row in rows {
        let executed = describe_change(row.executed_change, baseline.executed);
        let nodes = describe_change(row.nodes_change, baseline.nodes);
        let flag = match row.output {
            Verdict::Same => "",
            Verdict::Differs => "  output differs",
            Verdict::Failed => "  failed",
        };
        writeln!(out, "{:<width$} {executed:>24} {nodes:>20}{flag}", row.without)?;
    }
    Ok(())
}

fn describe_change(change: Option<i64>, baseline: i64) -> String {
    match change {
        Some(change) => format!("{change:+} {:>+7.1}%", 100.0 * change as f64 / baseline.max(1) as f64),
        None => "-".to_owned(),
    }
}

/// The first row is the whole pipeline, and has no name.
fn write_csv(baseline: Size, rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.serialize(Row::new("", Some(baseline), baseline, Verdict::Same))?;
    for row in rows {
        table.serialize(row)?;
    }
    table.flush()
}
