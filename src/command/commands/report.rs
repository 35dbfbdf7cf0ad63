//! `report`: the HTML page.

use std::process::ExitCode;

use super::subjects::{Examiner, Survey};
use crate::Result;
use crate::command::arguments::ReportArguments;
use crate::command::extensions::Extensions;
use crate::command::output;
use crate::command::session::Session;
use crate::dump::{Dumper, Html};
use crate::format::Source;
use crate::ir::Program;
use crate::stats::{History, Report, Stats};

pub fn report(arguments: ReportArguments, extensions: &Extensions) -> Result<ExitCode> {
    let path = arguments.output.as_deref();
    let mut session = Session::new(arguments.common, extensions)?;
    let survey = Survey::new(&mut session, &arguments.subjects, path, false)?;
    let findings = survey.examine(&session, &Filming { session: &session, profile: survey.profile() })?;

    let page = findings.extras.into_iter().fold(Html::default(), Html::join);
    output::write(path, |out| page.dump((&findings.report).into(), out))?;
    Ok(findings.status)
}

/// Records some functions after each pass, for the page to step through.
struct Filming<'a> {
    session: &'a Session<'a>,
    profile: Option<&'a Report>,
}

impl Examiner for Filming<'_> {
    type Extra = Html;

    fn stats(&self) -> Stats {
        Stats::default().follow_calls()
    }

    fn optimise(&self, source: Source<'_>, count: usize, stats: &mut Stats) -> Result<(Program, Html)> {
        let name = source.bodies.file().to_owned();
        let choice = &self.session.choice;
        let chosen = match self.profile {
            _ if choice.is_given() => choice.filter(),
            Some(run) => Html::hottest_few(&source, run),
            None => Html::sensible_few(&source, count),
        };
        let mut history = History::new(chosen).with_frames();
        let program = self.session.optimise(source, (stats, &mut history))?;
        let page = Html::default().with_history(&name, &history.into_chronicles(), program.context());
        Ok((program, page))
    }
}
