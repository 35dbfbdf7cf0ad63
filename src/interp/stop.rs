//! The ways in which a run ends early.

use std::fmt::Display;

/// Why a program stopped before it returned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It called `exit`.
    #[error("exit with status {0}")]
    Exit(i32),
    /// It called `abort`, failed an `assert`, or raised a signal that it does not handle.
    #[error("aborted")]
    Aborted,
    /// It divided an integer by zero, or the most negative one by -1.
    #[error("division by zero, or of the most negative integer by -1")]
    Division,
    /// It touched memory outside of any live object, wrote to a constant, or freed what it had not allocated.
    #[error("wild access of {size} bytes at {address:#x}")]
    WildAccess {
        /// The first byte.
        address: u64,
        /// The number of bytes.
        size: u64,
    },
    /// It executed as many nodes as it was allowed.
    #[error("out of fuel")]
    OutOfFuel,
    /// Its calls are nested as deeply as they were allowed.
    #[error("calls nested too deeply")]
    TooDeep,
    /// It needs more memory than it was allowed.
    #[error("out of memory")]
    OutOfMemory,
    /// It reached an Unreachable or a trap.
    #[error("reached what must not be reached")]
    Unreachable,
    /// A node broke the promise of this name. Only an interpreter that is [checking](super::Interpreter::checking) sees it.
    #[error("broke its promise `{0}`")]
    BrokenPromise(String),
    /// An exception reached no landing pad. A host function throws by giving this, with the pointer that pads receive.
    #[error("an exception was not caught")]
    Exception(u64),
    /// It called `longjmp`, and the function that had called `setjmp` is no longer running.
    #[error("`longjmp` to a call of `setjmp` whose function has returned")]
    LongJump {
        /// The address of the `jmp_buf`.
        buffer: u64,
        /// What `setjmp` was to return.
        value: i32,
    },
    /// Its output could not be written.
    #[error("cannot write the output: {0}")]
    Output(std::io::ErrorKind),
    /// It needs something that the interpreter does not have, or breaks a rule of calling.
    #[error("{0}")]
    Unsupported(String),
}

impl Stop {
    /// The stop for something that a real machine has, and the interpreter has not.
    pub(super) fn lacking(what: impl Display) -> Stop {
        Stop::Unsupported(format!("the interpreter does not have {what}; `--native` runs any program"))
    }
}

/// A [`Stop`], and where it happened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("function `{function}`, {node}: {stop}")]
pub struct Trap {
    /// What happened.
    pub stop: Stop,
    /// The function.
    pub function: String,
    /// The node, such as `n12 Div signed`, with its source position if it has one.
    pub node: String,
}
