//! The C standard library, as glibc has it in the "C" locale, and the intrinsics that stand for its functions.
//!
//! Each file with functions lists them in a table `FUNCTIONS`; `catalog` finds them by name.

mod call;
mod catalog;
mod control;
mod ctype;
mod decimal;
mod errno;
mod files;
mod format;
mod heap;
mod intrinsics;
mod math;
mod numbers;
mod printf;
mod process;
mod random;
mod scanf;
mod stdio;
mod stdlib;
mod stream;
mod string;
mod time;
mod variadic;

pub(super) use call::{Call, Caller, Returned};
pub use catalog::library_functions;
pub(super) use catalog::{Provided, find};
pub(super) use control::{JumpPoint, run_exit_handlers};
pub use files::Files;
pub(super) use process::{ExitHandler, Process, is_standard_stream};
pub(super) use variadic::{Passed, pack};
