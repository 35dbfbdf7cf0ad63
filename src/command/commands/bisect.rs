//! `bisect`: the first rewrite that breaks a program.

use std::process::ExitCode;
use std::time::Duration;

use super::test_script::TestScript;
use crate::command::arguments::BisectArguments;
use crate::command::engine::Engine;
use crate::command::extensions::Extensions;
use crate::command::session::Session;
use crate::command::{messages, output};
use crate::ir::Program;
use crate::pass::{self, Finding, Pipeline};
use crate::stats::title;
use crate::{Error, Result};

pub fn bisect(arguments: BisectArguments, extensions: &Extensions) -> Result<ExitCode> {
    let execution = &arguments.execution;
    let path = arguments.output.as_deref();
    let mut session = Session::new(arguments.common, extensions)?;
    let inputs = session.prepare_to_run(execution, path, None)?;

    let program = session.open(&inputs, ())?.finish(())?;
    // The observers see one whole run. If that fails, the search will say why.
    if session.is_observed()
        && let Err(error) = session.optimise_copy(&inputs.name(), &program, ())
    {
        if matches!(error, Error::Invalid(_)) {
            messages::say(format_args!("note: the observed run failed: {error}"));
        } else {
            return Err(error);
        }
    }

    let finding = match &arguments.test {
        Some(command) => {
            let script = TestScript::try_on(command, &program, arguments.time_limit)?;
            pass::bisect(&session.pipeline, &program, |candidate| script.accepts(candidate))?
        }
        None => {
            let engine = Engine::new(execution, &inputs.back_end_flags, &session.options);
            by_running(&engine, &session.pipeline, &program, arguments.time_limit)?
        }
    };
    let text = match finding {
        Finding::Good(rewrites) => format!("The program is good after all {rewrites} rewrites.\n"),
        Finding::BadAlready => return Err(Error::Misuse("the program is bad before any rewrite".to_owned())),
        Finding::Culprit(mut culprit) => {
            culprit.function = title(&culprit.function);
            culprit.to_string()
        }
    };
    output::write_bytes(path, text)?;
    Ok(ExitCode::SUCCESS)
}

/// A version is good if it prints and returns what the unoptimised program does.
fn by_running(engine: &Engine<'_>, pipeline: &Pipeline, program: &Program, limit: Option<Duration>) -> Result<Finding> {
    let reference = engine.reference(program, limit).map_err(|error| {
        let other_judges = if engine.execution.native { "`--test`" } else { "`--native` or `--test`" };
        Error::Misuse(format!("{error}\nnote: {other_judges} can judge the program in another way"))
    })?;
    pass::bisect(pipeline, program, |candidate| match engine.repeat(candidate, &reference) {
        Ok(run) => Ok(reference.agrees_with(&run)),
        // The unoptimised program could be built and started, so a rewrite is to blame.
        Err(Error::Misuse(_) | Error::Unwritable(_) | Error::UnknownName { .. }) => Ok(false),
        Err(error) => Err(error),
    })
}
