//! LLVM assembly, as LLVM 14 to 22 write it.
//!
//! Read it with [`Format::Llvm`](super::Format::Llvm). There is no poison in our IR: the reader drops the flags and
//! attributes that create it, and the writer takes care not to bring it back.
//!
//! Everything else is modelled, or carried as text and respected. The tables in `attributes`, `intrinsics` and
//! `attachments` give each thing its fate, and `facts` turns carried text into the typed facts that passes ask for.

mod attachments;
mod attributes;
mod effects;
pub(super) mod facts;
mod features;
mod flags;
mod holes;
mod intrinsics;
mod opcodes;
mod origin;
mod read;
mod target;
mod write;

pub use origin::{clang_version, triple};
pub(super) use read::{Ident, Item, ItemKind, open, split};
pub use write::{Writer, write};
