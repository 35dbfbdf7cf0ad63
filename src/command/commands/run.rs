//! `run`: executing the optimised program.

use std::process::ExitCode;

use signal_hook::consts::SIGPIPE;

use crate::command::arguments::RunArguments;
use crate::command::engine::{Ending, Engine};
use crate::command::extensions::Extensions;
use crate::command::formats::ReportOutput;
use crate::command::messages;
use crate::command::session::Session;
use crate::dump::Simple;
use crate::stats::Stats;
use crate::{Error, Result};

pub fn run(arguments: RunArguments, extensions: &Extensions) -> Result<ExitCode> {
    let execution = &arguments.execution;
    let mut session = Session::new(arguments.common, extensions)?;
    let inputs = session.prepare_to_run(execution, None, arguments.stats.as_deref())?;

    let mut stats = arguments.stats.is_some().then(|| Stats::default().follow_calls());
    let engine = Engine::new(execution, &inputs.back_end_flags, &session.options).counting(stats.is_some());
    let source = session.open(&inputs, &mut stats)?;
    let program = session.optimise(source, &mut stats)?;
    let finished = engine.run(&program)?;

    let name = inputs.name();
    if let Some(mut stats) = stats {
        let mut report = stats.report(&program).of_file(&name);
        report.add_execution(&program, &finished.profile);
        let output = ReportOutput::new(extensions, arguments.stats.as_deref(), None);
        output.write(&report, Some(&program), &Simple::default())?;
    }
    match finished.ending {
        Ending::Exit(status) => Ok(status.into()),
        // This is what a shell says and does.
        Ending::Signal(signal) => {
            if signal != SIGPIPE {
                messages::say(format_args!("{name}: {}", finished.ending));
            }
            Ok((128 + signal as u8).into())
        }
        ending => Err(Error::Misuse(format!("{name}: {ending}"))),
    }
}
