//! What the world outside can see of a run, in a form that no correct pass changes.

use std::fmt;

use super::memory::Memory;
use crate::ir::{Name, Program, Value};

/// One step of a run that must happen exactly so, and in this order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A volatile read.
    Read {
        /// From where.
        address: Observed,
        /// What was read.
        value: Observed,
    },
    /// A volatile write.
    Write {
        /// To where.
        address: Observed,
        /// What was written.
        value: Observed,
    },
    /// A call of a function from [`Interpreter::host`](super::Interpreter::host).
    Call {
        /// Its name.
        function: Name,
        /// Its arguments.
        arguments: Vec<Observed>,
    },
}

/// A value, without what may differ between two correct runs: where objects lie, and the bits of a NaN.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observed {
    /// A number, or the null pointer.
    Number(Value),
    /// Any NaN.
    NotANumber,
    /// A pointer so many bytes into a global entity.
    Global(Name, u64),
    /// Any other pointer.
    Pointer,
    /// An aggregate, or a range of memory, of so many bytes.
    Bytes(u64),
}

impl Observed {
    /// What can be seen of a value of a program that runs in this memory.
    pub fn of(value: Value, program: &Program, memory: &Memory) -> Observed {
        if value.mode().is_opaque() {
            return Observed::Bytes(program.context().access_size(value.mode()));
        }
        if value.is_nan() {
            return Observed::NotANumber;
        }
        if !value.mode().is_pointer() || value.is_zero() {
            return Observed::Number(value);
        }
        let address = value.bits() as u64;
        match memory.entity_around(address) {
            Some(entity) => Observed::Global(program[entity].name.clone(), address - memory.address_of(entity)),
            None => Observed::Pointer,
        }
    }
}

impl fmt::Display for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Observed::Number(value) => write!(f, "{value}"),
            Observed::NotANumber => write!(f, "NaN"),
            Observed::Global(name, 0) => write!(f, "@{name}"),
            Observed::Global(name, offset) => write!(f, "@{name} + {offset}"),
            Observed::Pointer => write!(f, "a pointer"),
            Observed::Bytes(size) => write!(f, "{size} bytes"),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Event::Read { address, value } => write!(f, "a volatile read of {value} from {address}"),
            Event::Write { address, value } => write!(f, "a volatile write of {value} to {address}"),
            Event::Call { function, arguments } => {
                let arguments: Vec<String> = arguments.iter().map(Observed::to_string).collect();
                write!(f, "the call {function}({})", arguments.join(", "))
            }
        }
    }
}
