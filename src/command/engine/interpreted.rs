//! Running a program in the interpreter.

use std::ffi::OsStr;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use signal_hook::consts::{SIGABRT, SIGPIPE};

use super::run::{Ending, Finished, Trial};
use crate::command::arguments::Execution;
use crate::command::choice;
use crate::command::output;
use crate::interp::{Files, Interpreter, Stop, Trap};
use crate::ir::{Entity, Mode, Program, Value};
use crate::toolchain::about;
use crate::{Error, Result};

/// Runs it on the command's own standard streams, files, environment and clock.
pub fn run(execution: &Execution, program: &Program, checks_promises: bool) -> Result<Finished> {
    let stdout = io::stdout();
    let sink: Box<dyn Write> = if stdout.is_terminal() { Box::new(stdout) } else { Box::new(BufWriter::new(stdout)) };
    let mut interpreter = Interpreter::new(program)
        .fuel(execution.fuel.unwrap_or(u64::MAX))
        .depth(execution.depth)
        .checking(checks_promises)
        .read_from(io::stdin())
        .print_to(sink)
        .errors_to(io::stderr())
        .files(Files::Real)
        .environment(std::env::vars_os())
        .real_clock();
    let Returned { mut ending, results } = call_entry(execution, program, &mut interpreter)?;
    match interpreter.flush() {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => ending = Ending::Signal(SIGPIPE),
        flushed => flushed.map_err(about(Path::new("standard output")))?,
    }
    output::write_bytes(None, results)?;
    Ok(finished(&interpreter, ending, Vec::new()))
}

/// Runs it within limits, and keeps what it prints. It can read files, but what it writes stays in memory.
pub fn try_out(execution: &Execution, program: &Program, checks_promises: bool, trial: Trial) -> Result<Finished> {
    let mut interpreter = Interpreter::new(program)
        .fuel(trial.most_nodes)
        .depth(execution.depth)
        .checking(checks_promises)
        .read_from(trial.input)
        .errors_to(io::sink())
        .files(Files::ReadOnly)
        .environment(std::env::vars_os());
    let Returned { ending, results } = call_entry(execution, program, &mut interpreter)?;
    Ok(finished(&interpreter, ending, [interpreter.output(), results.as_bytes()].concat()))
}

fn finished(interpreter: &Interpreter<'_>, ending: Ending, output: Vec<u8>) -> Finished {
    Finished { ending, output, profile: interpreter.profile(), nodes: interpreter.executed(), time: Duration::ZERO }
}

struct Returned {
    ending: Ending,
    /// The results of an entry other than C's `main`, a line each.
    results: String,
}

fn call_entry(execution: &Execution, program: &Program, interpreter: &mut Interpreter<'_>) -> Result<Returned> {
    let mut results = String::new();
    let status = match c_main(execution, program) {
        Some(main) => {
            let mut argv = vec![&b"main"[..]];
            argv.extend(execution.arguments.iter().map(|word| word.as_encoded_bytes()));
            interpreter.main(main, &argv)
        }
        None => {
            let entry = choice::only_function(program, &execution.entry)?;
            let g = program.function(&program[entry].name.to_string())?;
            let modes: Vec<Mode> = g.signature().params.iter().map(|param| param.mode).collect();
            let returned = interpreter.call(g.entity(), &numbers(execution, &modes)?);
            results.extend(returned.iter().flatten().map(|value| format!("{value}\n")));
            returned.map(|_| 0)
        }
    };
    let ending = match status {
        Ok(status) | Err(Trap { stop: Stop::Exit(status), .. }) => Ending::Exit(status as u8),
        Err(Trap { stop: Stop::Output(ErrorKind::BrokenPipe), .. }) => Ending::Signal(SIGPIPE),
        Err(Trap { stop: Stop::Aborted, .. }) => Ending::Signal(SIGABRT),
        Err(trap) => Ending::Trap(trap),
    };
    Ok(Returned { ending, results })
}

/// The entry, if it is a `main` that takes words as C's does. It may be an alias.
fn c_main(execution: &Execution, program: &Program) -> Option<Entity> {
    if execution.entry != "main" {
        return None;
    }
    let main = program.lookup("main")?;
    let second_parameter = program.graph(main).and_then(|g| g.signature().params.get(1).map(|param| param.mode));
    second_parameter.is_none_or(Mode::is_pointer).then_some(main)
}

/// The arguments as numbers of these modes.
fn numbers(execution: &Execution, modes: &[Mode]) -> Result<Vec<Value>> {
    let parsed = execution.arguments.iter().zip(modes).map(|(word, &mode)| number(word, mode));
    match parsed.collect::<Option<Vec<Value>>>() {
        Some(numbers) if execution.arguments.len() == modes.len() => Ok(numbers),
        _ => Err(Error::Misuse(format!("`{}` takes numbers of the modes {modes:?}", execution.entry))),
    }
}

fn number(word: &OsStr, mode: Mode) -> Option<Value> {
    let text = word.to_str()?;
    match mode {
        Mode::F32 => text.parse::<f32>().ok().map(Value::from),
        Mode::F64 => text.parse::<f64>().ok().map(Value::from),
        _ if mode.is_int() || mode.is_pointer() => Some(Value::int(mode, text.parse().ok()?)),
        _ => None,
    }
}
