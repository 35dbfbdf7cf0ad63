//! All that can be seen of a run from outside.

use std::fmt::Display;

use crate::interp::{Event, Interpreter, Observed, Stop};
use crate::ir::Value;

/// What a program did. No correct pass changes it.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// The results of the calls that returned, one after the other.
    pub results: Vec<Observed>,
    /// What ended the run early.
    pub stop: Option<Stop>,
    /// What was printed.
    pub output: Vec<u8>,
    /// The volatile accesses, and the calls of host functions.
    pub trace: Vec<Event>,
    /// The bytes of the exported variables at the end.
    pub variables: Vec<u8>,
    /// The nodes that it took. They are no part of what is compared.
    pub(super) executed: u64,
}

impl PartialEq for Behaviour {
    fn eq(&self, other: &Behaviour) -> bool {
        self.difference(other).is_none()
    }
}

impl Behaviour {
    /// Calls a function with each list of arguments, and then looks at the variables of these names and sizes.
    pub(super) fn of_calls(
        interpreter: Interpreter<'_>,
        function: &str,
        calls: &[Vec<Value>],
        variables: &[(&str, u64)],
    ) -> Behaviour {
        let mut interpreter = interpreter.tracing();
        let program = interpreter.program();
        let function = program.lookup(function).unwrap_or_default();
        let mut behaviour = Behaviour::default();
        for arguments in calls {
            match interpreter.call(function, arguments) {
                Ok(results) => {
                    let memory = interpreter.memory();
                    behaviour.results.extend(results.into_iter().map(|value| Observed::of(value, program, memory)));
                }
                Err(trap) => {
                    behaviour.stop = Some(trap.stop);
                    break;
                }
            }
        }
        for &(name, size) in variables {
            let memory = interpreter.memory();
            let address = program.lookup(name).map_or(0, |variable| memory.address_of(variable));
            behaviour.variables.extend(memory.read(address, size).unwrap_or_default());
        }
        behaviour.with_effects_of(&interpreter)
    }

    /// Runs `main` as C does. Its exit status is the result.
    pub(super) fn of_main(interpreter: Interpreter<'_>) -> Behaviour {
        let mut interpreter = interpreter.tracing();
        let main = interpreter.program().lookup("main").unwrap_or_default();
        let mut behaviour = Behaviour::default();
        match interpreter.main(main, &[b"main"]) {
            Ok(status) => behaviour.results.push(Observed::Number(status.into())),
            Err(trap) => behaviour.stop = Some(trap.stop),
        }
        behaviour.with_effects_of(&interpreter)
    }

    fn with_effects_of(self, interpreter: &Interpreter<'_>) -> Behaviour {
        let output = [interpreter.output(), interpreter.error_output()].concat();
        Behaviour { output, trace: interpreter.trace().to_vec(), executed: interpreter.executed(), ..self }
    }

    /// A sentence on the first thing that differs in `after`.
    pub fn difference(&self, after: &Behaviour) -> Option<String> {
        first_difference("the stop", self.stop.as_slice(), after.stop.as_slice())
            .or_else(|| first_difference("the result", &self.results, &after.results))
            .or_else(|| first_difference("the effect", &self.trace, &after.trace))
            .or_else(|| first_difference("the printed line", &lines(&self.output), &lines(&after.output)))
            .or_else(|| first_difference("a byte of an exported variable", &self.variables, &after.variables))
    }
}

fn lines(text: &[u8]) -> Vec<String> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| format!("\"{}\"", line.escape_ascii())).collect()
}

fn first_difference<T: PartialEq + Display>(what: &str, before: &[T], after: &[T]) -> Option<String> {
    let index = (0..before.len().max(after.len())).find(|&index| before.get(index) != after.get(index))?;
    let describe = |items: &[T]| items.get(index).map_or("none".to_owned(), T::to_string);
    Some(format!("{what} was {}, and now is {}", describe(before), describe(after)))
}
