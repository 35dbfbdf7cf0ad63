//! LLVM assembly, as LLVM 14 to 22 write it.
//!
//! Read it with [`Format::Llvm`](super::Format::Llvm). There is no poison in our IR: the reader drops the flags and
//! attributes that create it, and the writer takes care not to bring it back. What we do not model is carried as text.

mod attributes;
mod intrinsics;
mod read;
mod write;

#[allow(unused_imports)]
pub(super) use read::items::{Item, ItemKind, split};
#[allow(unused_imports)]
pub(super) use read::{Ident, open};
pub use write::write;

/// Stands for an operand, or for an entity, in text that we carry. LLVM has it only inside of strings.
const HOLE: u8 = b'`';
/// Stands for a successor.
const LABEL_HOLE: u8 = b'^';
