//! Aliasing: which bytes a node touches, and whether two ranges of bytes can be the same.
//!
//! A [`Pointer`] is split into the object that it points into, a node whose value is unknown, and a constant offset.
//! [`Effects`] says which ranges a node reads and writes. [`Aliasing`] compares two ranges, from two facts. Pointers
//! keep their provenance, so different objects never overlap. And a frame slot whose address never escapes can only
//! be reached through pointers that visibly come from it. There is no type-based reasoning.

mod effects;
mod escape;
mod overlap;
mod pointer;

pub use effects::{BulkAccess, BulkSource, Effects, Range, lifetime_marked_by};
pub use escape::{AddressUse, UseKind, address_uses};
pub use overlap::{Aliasing, Overlap};
pub use pointer::{Base, Pointer};
