//! `explain`: the rewrites behind a function, a node or a line.

use std::process::ExitCode;

use super::subjects::SavedRun;
use crate::Result;
use crate::command::arguments::ExplainArguments;
use crate::command::extensions::Extensions;
use crate::command::output;
use crate::command::session::Session;
use crate::dump::{Dumper, Explain, Question};
use crate::stats::{History, Stats};

pub fn explain(arguments: ExplainArguments, extensions: &Extensions) -> Result<ExitCode> {
    let path = arguments.output.as_deref();
    let mut session = Session::new(arguments.common, extensions)?;
    let inputs = session.gather(&arguments.inputs)?;
    let mut claims = inputs.claims()?;
    let saved_run = SavedRun::read(arguments.profile.as_deref(), &mut claims)?;
    claims.write("-o", path)?;
    session.protect(claims)?;

    let mut stats = Stats::default().follow_calls();
    let source = session.open(&inputs, &mut stats)?;
    let mut history = History::new(session.chosen_in(&source)?.filter());
    let program = session.optimise(source, (&mut stats, &mut history))?;
    let mut report = stats.report(&program);
    if let Some(saved_run) = saved_run {
        saved_run.add_to(&mut report, &program)?;
    }

    let question = match (arguments.node, &arguments.line) {
        (Some(node), _) => Question::Node(node),
        (None, Some(line)) => Question::Line(line.number),
        (None, None) => Question::Function,
    };
    let chronicles = history.into_chronicles();
    let mut explanation = Explain::new(&program, &chronicles).about(question).with_facts(&session.analyses);
    if let Some(file) = arguments.line.as_ref().and_then(|line| line.file.as_ref()) {
        explanation = explanation.in_file(file);
    }
    output::write(path, |out| explanation.dump((&report).into(), out))?;
    Ok(ExitCode::SUCCESS)
}
