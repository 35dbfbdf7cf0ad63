//! Modes, constants, and what operations on constants compute.

mod arith;
mod builtin;
mod float;
mod mode;
mod value;

pub use arith::{divide, evaluate, shift_distance, shift_modulus};
pub use builtin::Builtin;
pub use mode::Mode;
pub use value::Value;
