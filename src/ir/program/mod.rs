//! A program, and all of it that lies outside of graphs: entities, signatures, types and the target.

mod context;
mod entity;
mod signature;
mod target;
mod types;
mod whole;

pub use context::{Context, Position, Sig, Table, Text};
pub use entity::{Definition, Entity, Global, GlobalFlags, Init, Linkage, Name, Snippet, Spelling, Variable};
pub use signature::{CallFlags, Param, Signature};
pub use target::Target;
pub use types::{Field, Layout, Packing, Type, TypeKind};
pub(super) use whole::stale;
pub use whole::{Preamble, Program};
