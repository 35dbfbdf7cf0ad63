//! The commands that execute programs: `run` and `bisect`.

use std::io::{IsTerminal, Write};
use std::process::{Command, ExitCode, Stdio};

use crate::dump::Simple;
use crate::interp::{Stop, Trap};
use crate::pass::Finding;
use crate::prelude::*;
use crate::{Error, Result};

use super::reports::write_report;
use crate::command::arguments::{BisectArguments, Execution, RunArguments};
use crate::command::output::{self, Output};
use crate::command::session::Session;

impl Execution {
    fn interpreter<'p>(&self, program: &'p Program) -> Interpreter<'p> {
        Interpreter::new(program).fuel(self.fuel).depth(self.depth)
    }

    /// Keeps the pipeline from removing the entry, even if it is local to the program.
    fn expose(&self, program: &mut Program) -> Result<()> {
        let Some(entry) = program.lookup(&self.entry).filter(|&entry| program[entry].linkage.is_discardable()) else {
            return Ok(());
        };
        program.update(entry, |global| global.linkage = crate::ir::Linkage::External)
    }

    /// Calls the entry, and gives the exit status and the results to print.
    fn call(&self, program: &Program, interpreter: &mut Interpreter<'_>) -> Result<Result<(i32, Vec<Value>), Trap>> {
        let g = program.function(&self.entry)?;
        if self.entry == "main" && g.signature().params.get(1).is_none_or(|param| param.mode.is_pointer()) {
            let words: Vec<&[u8]> =
                [&b"main"[..]].into_iter().chain(self.arguments.iter().map(|word| word.as_encoded_bytes())).collect();
            return Ok(interpreter.main(g.entity(), &words).map(|status| (status, Vec::new())));
        }
        let modes: Vec<Mode> = g.signature().params.iter().map(|param| param.mode).collect();
        let number = |(word, &mode): (&std::ffi::OsString, &Mode)| match mode {
            Mode::F32 => word.to_str()?.parse::<f32>().ok().map(Value::from),
            Mode::F64 => word.to_str()?.parse::<f64>().ok().map(Value::from),
            _ => Some(Value::int(mode, word.to_str()?.parse().ok()?)).filter(|_| mode.is_int() || mode.is_pointer()),
        };
        let numbers: Option<Vec<Value>> = self.arguments.iter().zip(&modes).map(number).collect();
        let numbers = numbers.filter(|_| modes.len() == self.arguments.len());
        let numbers =
            numbers.ok_or_else(|| Error::Misuse(format!("`{}` takes numbers of the modes {modes:?}", self.entry)))?;
        Ok(match interpreter.call(g.entity(), &numbers) {
            Err(Trap { stop: Stop::Exit(status), .. }) => Ok((status, Vec::new())),
            outcome => outcome.map(|results| (0, results)),
        })
    }
}

pub fn run(arguments: RunArguments) -> Result<ExitCode> {
    let (session, execution) = (Session::new(arguments.common)?, &arguments.execution);
    let (input, mut stats) = (session.read(&arguments.input)?, arguments.stats.is_some().then(Stats::default));
    let (name, mut source) = (input.name.clone(), input.open(&mut stats)?);
    execution.expose(&mut source.program)?;
    let program = session.optimise_source(source, &mut stats)?;
    let sink: Box<dyn Write> =
        if std::io::stdout().is_terminal() { Box::new(std::io::stdout()) } else { Box::new(Output::create(None)?) };
    let mut interpreter = execution.interpreter(&program).print_to(sink);
    let (outcome, profile) = (execution.call(&program, &mut interpreter)?, interpreter.profile());
    interpreter.flush()?;
    if let Ok((_, results)) = &outcome {
        output::write(None, |out| Ok(results.iter().try_for_each(|result| writeln!(out, "{result}"))?))?;
    }
    if let Some(stats) = &mut stats {
        let mut report = stats.report(&program).of_file(&name);
        report.add_execution(&program, &profile);
        write_report(&report, arguments.stats.as_deref(), None, Simple::default())?;
    }
    match outcome {
        Ok((status, _)) => Ok(ExitCode::from(status as u8)),
        Err(Trap { stop: Stop::Output(kind), .. }) => Err(Error::Io(kind.into())),
        Err(trap) => Err(Error::Misuse(format!("{name}: {trap}"))),
    }
}

/// Does the user's command take the program for good? The file's name is an argument, and never a part of the script.
fn passes(command: &str, program: &Program) -> Result<bool> {
    let file = tempfile::Builder::new().prefix("irscope").suffix(".ll").tempfile()?;
    crate::format::llvm::write(program, file.as_file())?;
    let script = if command.contains("{}") { command.replace("{}", "\"$1\"") } else { format!("{command} \"$1\"") };
    let status = Command::new("sh")
        .args(["-c", &script, "sh"])
        .arg(file.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .status()?;
    Ok(status.success())
}

pub fn bisect(arguments: BisectArguments) -> Result<ExitCode> {
    let (session, execution) = (Session::new(arguments.common)?, &arguments.execution);
    if session.common.is_watched() {
        return Err(Error::Misuse("`bisect` runs the pipeline many times, and cannot dump or trace".to_owned()));
    }
    let input = session.read(&arguments.input)?;
    let (name, mut program) = (input.name.clone(), input.open(())?.finish(())?);
    let finding = match &arguments.test {
        Some(command) => crate::pass::bisect(&session.pipeline, &program, |program| passes(command, program))?,
        None => {
            execution.expose(&mut program)?;
            let mut first = execution.interpreter(&program);
            let judge = |trap| {
                Error::Misuse(format!("{name}: the interpreter cannot judge this program, so use `--test`: {trap}"))
            };
            let expected = execution.call(&program, &mut first)?.map_err(judge)?;
            crate::pass::bisect(&session.pipeline, &program, |program| {
                // A wrong rewrite may make a loop endless.
                let mut interpreter =
                    execution.interpreter(program).fuel(first.executed().saturating_mul(10).saturating_add(1_000_000));
                Ok(execution.call(program, &mut interpreter)?.as_ref() == Ok(&expected)
                    && interpreter.output() == first.output())
            })?
        }
    };
    let text = match &finding {
        Finding::Good(rewrites) => format!("The program is good after all {rewrites} rewrites.\n"),
        Finding::BadAlready => return Err(Error::Misuse("the program is bad before any rewrite".to_owned())),
        Finding::Culprit(culprit) => culprit.to_string(),
    };
    output::write(arguments.output.as_deref(), |out| Ok(out.write_all(text.as_bytes())?)).map(|()| ExitCode::SUCCESS)
}
