//! `report`: the HTML page.

use std::process::ExitCode;

use super::subjects::{Examiner, Survey};
use crate::Result;
use crate::command::arguments::ReportArguments;
use crate::command::extensions::Extensions;
use crate::command::session::Session;
use crate::command::{input, output};
use crate::dump::{Dumper, Html};
use crate::format::Source;
use crate::ir::Program;
use crate::stats::{History, Report, Sizes, Stats};

pub fn report(arguments: ReportArguments, extensions: &Extensions) -> Result<ExitCode> {
    let path = arguments.output.as_deref();
    let mut session = Session::new(arguments.common, extensions)?;
    let survey = Survey::new(&mut session, &arguments.subjects, path, false)?;
    let mut page = Html::default();
    if let Some(path) = &arguments.against {
        page = page.against(Report::from_json(&path.display().to_string(), &input::read(path)?)?);
    }
    if !arguments.no_source {
        page = page.with_sources();
    }
    let findings = survey.examine(&session, &Filming { session: &session, profile: survey.profile() })?;

    let page = findings.extras.into_iter().fold(page, Html::join);
    output::write(path, |out| page.dump((&findings.report).into(), out))?;
    Ok(findings.status)
}

/// Records the functions after each pass, for the page to step through.
struct Filming<'a> {
    session: &'a Session<'a>,
    profile: Option<&'a Report>,
}

impl Examiner for Filming<'_> {
    type Extra = Html;

    fn stats(&self) -> Stats {
        Stats::default().follow_calls()
    }

    fn optimise(&self, source: Source<'_>, _: usize, stats: &mut Stats) -> Result<(Program, Html)> {
        let name = source.bodies.file().to_owned();
        let choice = &self.session.choice;
        let chosen = if choice.is_given() {
            choice.in_program(&source.program).filter()
        } else {
            Html::affordable(&source, self.profile)
        };
        let mut observers = (History::new(chosen).with_frames(), Sizes::default());
        let mut copy = source.program.clone();
        let bodies = &source.bodies;
        copy.edit_each(bodies.functions(), &mut observers, bodies, |g, index, bodies| bodies.read(g, index))?;

        // Recording takes several times as long as the passes do. It gets a run of its own, so the times stay true.
        let program = self.session.optimise(source, stats)?;
        self.session.pipeline.run(&mut copy, &mut observers)?;

        let (history, sizes) = observers;
        let page = Html::default().with_history(&name, &history.into_chronicles(), copy.context()).with_sizes(sizes);
        Ok((program, page))
    }
}
