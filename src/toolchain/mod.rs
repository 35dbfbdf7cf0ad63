//! Finding and starting the user's compilers.
//!
//! A front end turns a source into LLVM assembly without optimising it, and clang's back end turns a
//! [`Program`](crate::ir::Program) into machine code without optimising it again. So what happens in between is
//! irscope's work alone. No LLVM library is linked: all of this starts other programs.

mod back_end;
mod cleanup;
mod command_line;
mod front_end;
mod libraries;
mod tool;

pub use back_end::{Product, build_executable, compile};
pub use cleanup::{Scratch, clean_up_on_interrupt, run_within};
pub use command_line::{CommandLine, Word};
pub use front_end::{Compilation, Language, RUSTC_WITHOUT_PASSES};
pub use tool::{Tool, about};
