//! `stats`: the report on some programs.

use std::process::ExitCode;

use super::subjects::{Examiner, Survey};
use crate::Result;
use crate::command::arguments::StatsArguments;
use crate::command::extensions::Extensions;
use crate::command::formats::ReportOutput;
use crate::command::session::Session;
use crate::dump::Simple;
use crate::format::Source;
use crate::ir::Program;
use crate::stats::Stats;

pub fn stats(arguments: StatsArguments, extensions: &Extensions) -> Result<ExitCode> {
    let output = ReportOutput::new(extensions, arguments.output.as_deref(), arguments.report_format.as_deref());
    let mut session = Session::new(arguments.common, extensions)?;
    let survey = Survey::new(&mut session, &arguments.subjects, output.path, output.is("json"))?;

    let choice = &session.choice;
    let counting = Counting {
        session: &session,
        per_pass: arguments.per_pass || choice.is_given(),
        follows_calls: arguments.remarks
            || choice.is_given()
            || arguments.subjects.profile.is_some()
            || !output.is("simple"),
        shapes: arguments.shapes,
    };
    let mut findings = survey.examine(&session, &counting)?;

    let mut simple = Simple::default().full(arguments.full).remarks(arguments.remarks).by_generic(arguments.by_generic);
    if choice.is_given() {
        simple = simple.functions(|function| choice.has_row(function));
    }
    if arguments.by_generic && !output.is("simple") {
        findings.report = findings.report.by_generic();
    }
    output.write(&findings.report, findings.program.as_ref(), &simple)?;
    let status = findings.status;
    // The process is about to end, which frees this faster.
    std::mem::forget(findings);
    Ok(status)
}

/// What is to be counted.
struct Counting<'a> {
    session: &'a Session<'a>,
    per_pass: bool,
    follows_calls: bool,
    /// The depth of the patterns.
    shapes: Option<u32>,
}

impl Examiner for Counting<'_> {
    type Extra = ();

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        if self.session.choice.is_given() {
            stats = stats.focus(self.session.choice.filter());
        }
        if self.per_pass {
            stats = stats.per_pass();
        }
        if self.follows_calls {
            stats = stats.follow_calls();
        }
        if let Some(depth) = self.shapes {
            stats = stats.with_shapes(depth);
        }
        stats
    }

    fn optimise(&self, source: Source<'_>, _count: usize, stats: &mut Stats) -> Result<(Program, ())> {
        Ok((self.session.optimise(source, stats)?, ()))
    }
}
