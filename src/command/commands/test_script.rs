//! The shell command of `bisect --test`, which judges a program.

use std::fs::{self, File};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::command::engine::patience_after;
use crate::command::{messages, output};
use crate::format::llvm;
use crate::ir::Program;
use crate::toolchain::{Scratch, run_within};
use crate::{Error, Result};

/// The name under which the shell runs, and with which its own complaints begin.
const SHELL_NAME: &str = "irscope-test";

/// How long the first test may take, unless the user gives a limit.
const FIRST_LIMIT: Duration = Duration::from_secs(60);

/// The statuses with which a shell says that a command cannot be executed, or is not found.
const CANNOT_START: [i32; 2] = [126, 127];

pub struct TestScript {
    /// The command, in which `$1` is the file.
    script: String,
    scratch: Scratch,
    time_limit: Duration,
}

impl TestScript {
    /// Tries the command on the unoptimised program, to learn that it works at all and how long it takes.
    pub fn try_on(command: &str, program: &Program, time_limit: Option<Duration>) -> Result<TestScript> {
        let mut test = TestScript {
            script: with_file_argument(command),
            scratch: Scratch::folder()?,
            time_limit: time_limit.unwrap_or(FIRST_LIMIT),
        };
        let log = test.scratch.path().join("errors");
        let start = Instant::now();
        let Some(status) = test.run(program, File::create(&log)?.into())? else {
            return Err(Error::Misuse(format!(
                "the test does not end within {:?} on the unoptimised program; `--time-limit` gives it longer",
                test.time_limit
            )));
        };
        test.time_limit = time_limit.unwrap_or(patience_after(start.elapsed()));

        // The status does not show a command that is missing in the middle of a pipeline, but the shell complains.
        let errors = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        let has_complaint = errors.lines().any(|line| line.starts_with(SHELL_NAME));
        if status.code().is_some_and(|code| CANNOT_START.contains(&code)) || (has_complaint && !status.success()) {
            return Err(Error::Misuse(format!("the test cannot be started ({status})\n{}", errors.trim_end())));
        }
        Ok(test)
    }

    /// Does the command succeed on a program, and in time?
    pub fn accepts(&self, program: &Program) -> Result<bool> {
        let Some(status) = self.run(program, Stdio::inherit())? else {
            messages::say(format_args!("note: a test reached the time limit of {:.1?}, and is bad", self.time_limit));
            return Ok(false);
        };
        Ok(status.success())
    }

    fn run(&self, program: &Program, errors: Stdio) -> Result<Option<ExitStatus>> {
        let file = self.scratch.path().join("program.ll");
        output::write(Some(&file), |out| llvm::write(program, out))?;
        let mut shell = Command::new("sh");
        shell.args(["-c", &self.script, SHELL_NAME]).arg(file);
        shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors);
        Ok(run_within(&mut shell, Some(self.time_limit))?)
    }
}

/// What a place in a shell command is enclosed in.
#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    SingleQuotes,
    DoubleQuotes,
    Parentheses,
}

/// The command with `$1` for each `{}`, or else at its end. So the file's name is never a part of the script, and it is
/// one word whether or not the user has quoted the braces.
fn with_file_argument(command: &str) -> String {
    if !command.contains("{}") {
        return format!("{command} \"$1\"");
    }
    let mut script = String::new();
    let mut open = Vec::new();
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        let innermost = open.last().copied().unwrap_or(Enclosure::Parentheses);
        if character == '{' && characters.next_if_eq(&'}').is_some() {
            script += match innermost {
                Enclosure::SingleQuotes => "'\"$1\"'",
                Enclosure::DoubleQuotes => "${1}",
                Enclosure::Parentheses => "\"$1\"",
            };
            continue;
        }
        let follows_dollar = script.ends_with('$');
        script.push(character);
        match (innermost, character) {
            (Enclosure::SingleQuotes, '\'') | (Enclosure::DoubleQuotes, '"') | (Enclosure::Parentheses, ')') => {
                open.pop();
            }
            (Enclosure::SingleQuotes, _) => {}
            (_, '\\') => script.extend(characters.next()),
            (Enclosure::DoubleQuotes, '(') if follows_dollar => open.push(Enclosure::Parentheses),
            (Enclosure::Parentheses, '(') => open.push(Enclosure::Parentheses),
            (Enclosure::Parentheses, '\'') => open.push(Enclosure::SingleQuotes),
            (Enclosure::Parentheses, '"') => open.push(Enclosure::DoubleQuotes),
            _ => {}
        }
    }
    script
}
