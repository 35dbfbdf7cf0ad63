//! One call of a library function: its arguments, what it may use, and what it gives.

use super::process::Process;
use crate::interp::memory::Memory;
use crate::interp::stop::Stop;
use crate::ir::{Mode, Value};

/// What a library function gives. An integer is converted to the mode that the call expects.
pub(in crate::interp) enum Returned {
    Nothing,
    Scalar(Value),
    /// A struct of two like fields.
    Pair([Value; 2]),
}

pub(super) type Outcome = Result<Returned, Stop>;
pub(super) type Function = fn(&mut Call<'_, '_>) -> Outcome;
/// Functions with their names. A row may have several names, with spaces between them.
pub(super) type Table = &'static [(&'static str, Function)];

/// Calls the program's function at an address, and gives its first result.
pub(in crate::interp) type CallBack<'c, 'p> =
    dyn FnMut(&mut Process<'p>, u64, &[Value]) -> Result<Option<Value>, Stop> + 'c;

/// Where the calling function stands.
#[derive(Clone, Copy)]
pub(in crate::interp) struct Caller {
    /// Tells this call of the function from all others.
    pub serial: u64,
    /// The index of the step that calls.
    pub step: u64,
    /// How many objects all open calls own.
    pub objects: u64,
    /// The address of its own variadic arguments.
    pub variadic_area: u64,
}

pub(in crate::interp) struct Call<'c, 'p> {
    pub process: &'c mut Process<'p>,
    pub arguments: &'c [Value],
    /// The mode of the result that the call expects.
    pub result: Option<Mode>,
    pub caller: Caller,
    pub call_back: &'c mut CallBack<'c, 'p>,
}

/// A limit on the length of a string that is none.
pub(super) const WHOLE: u64 = u64::MAX;

impl Call<'_, '_> {
    pub(super) fn memory(&mut self) -> &mut Memory {
        &mut self.process.memory
    }

    pub(super) fn value(&self, index: usize) -> Result<Value, Stop> {
        self.arguments.get(index).copied().ok_or_else(too_few_arguments)
    }

    /// An argument that is a pointer or a size.
    pub(super) fn word(&self, index: usize) -> Result<u64, Stop> {
        Ok(self.value(index)?.bits() as u64)
    }

    /// An argument that is a signed integer.
    pub(super) fn int(&self, index: usize) -> Result<i64, Stop> {
        Ok(self.value(index)?.signed() as i64)
    }

    pub(super) fn byte(&self, index: usize) -> Result<u8, Stop> {
        Ok(self.value(index)?.bits() as u8)
    }

    /// The string that an argument points to.
    pub(super) fn text(&self, index: usize) -> Result<&[u8], Stop> {
        self.process.memory.string(self.word(index)?, WHOLE)
    }

    /// Gives the first argument back, as `strcpy` and its like do.
    pub(super) fn first_argument(&self) -> Outcome {
        Ok(Returned::Scalar(self.value(0)?))
    }

    /// Sets `errno`, and gives `result`.
    pub(super) fn fail(&mut self, error: i32, result: i64) -> Outcome {
        self.process.set_errno(error)?;
        number(result)
    }

    /// Calls a function of the program.
    pub(super) fn call(&mut self, function: u64, arguments: &[Value]) -> Result<Option<Value>, Stop> {
        (self.call_back)(self.process, function, arguments)
    }
}

pub(super) fn too_few_arguments() -> Stop {
    Stop::Unsupported("the call has too few arguments".to_owned())
}

pub(super) fn number(value: i64) -> Outcome {
    Ok(Returned::Scalar(value.into()))
}

/// A pointer or a size.
pub(super) fn word(value: u64) -> Outcome {
    number(value.cast_signed())
}

pub(super) fn truth(holds: bool) -> Outcome {
    number(holds.into())
}

pub(super) const NOTHING: Outcome = Ok(Returned::Nothing);
