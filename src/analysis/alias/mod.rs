//! Aliasing: which bytes a node touches, and whether two ranges of bytes can be the same.
//!
//! A [`Pointer`] is split into the object that it points into, a node whose value is unknown, and a constant offset.
//! [`Effects`] says which ranges a node reads and writes. [`Aliasing`] compares two ranges, from four facts:
//!
//! - Pointers keep their provenance, so different objects never overlap (`objects`).
//! - An object of the function's own is reached only by pointers that visibly come from it, until it escapes (`exposure`).
//! - In one object, indices that differ by a known amount lead to different bytes (`indices`).
//! - Accesses that promise different types do not overlap.

mod chain;
mod effects;
mod escape;
mod exposure;
mod indices;
mod objects;
mod overlap;
mod pointer;
mod safety;

pub use chain::{Step, every_path_back};
pub use effects::{BulkAccess, BulkSource, Effects, Range, always_continues, lifetime_marked_by};
pub use escape::{AddressUse, UseKind, address_uses};
pub use indices::Overlap;
pub use objects::Object;
pub use overlap::Aliasing;
pub use pointer::{Base, Pointer};
