//! A view for each op, which names the operands and the attribute of its nodes.
//!
//! [`Graph::parts`](crate::ir::Graph::parts) gives a view if the node has that op. The pattern picks the view:
//!
//! ```
//! use irscope::prelude::*;
//!
//! let text = "define void @f(ptr %p) { store i32 7, ptr %p  ret void }";
//! let program = Format::Llvm.read("f.ll", text, ())?;
//! let g = program.function("f")?;
//! let mut stored = Vec::new();
//! for n in g.nodes() {
//!     if let Some(ops::Store { value, access, .. }) = g.parts(n) {
//!         assert_eq!(access.mode, Mode::I32);
//!         stored.push(g.value(value));
//!     }
//! }
//! assert_eq!(stored, [Some(7.into())]);
//! # Ok::<(), irscope::Error>(())
//! ```
//!
//! Each view has a constant for the place of each operand, such as [`Store::VALUE`]. [`Binary`], [`Shift`],
//! [`Division`], [`MemoryAccess`] and [`Branch`] are views of several ops each. [`op!`](crate::op!) defines an op of
//! your own with its view.

pub(super) mod attr;
mod classes;
pub(super) mod info;
mod own;
mod parts;
mod table;
mod typing;

pub use classes::{Binary, Branch, Division, MemoryAccess, Shift};
pub use own::OwnOp;
pub use parts::{Attribute, MemberOf, Parts};
pub use table::*;
