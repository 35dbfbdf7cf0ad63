//! A program, and all of it that lies outside of graphs: entities, signatures, types, positions and the target.

mod alias_tags;
mod carried;
mod context;
mod entity;
mod environment;
mod facts;
mod inlined;
mod position;
mod signature;
mod summary;
mod target;
mod text;
mod types;
mod whole;

pub use alias_tags::{AliasMember, AliasTag, AliasType, AliasTypeInfo};
pub use context::{Context, Sig, Table};
pub use entity::{Definition, Entity, Global, GlobalFlags, Init, Linkage, Snippet, Spelling, Variable};
pub(crate) use environment::Conditions;
pub use environment::Environment;
pub(crate) use facts::AccessWord;
pub use facts::{AccessPromises, Bounds, LoopHints, Unroll, ValueFacts, ValueFlags};
pub use inlined::InlinedPositions;
pub use position::{Position, Scope, ScopeInfo, SourceFile, SourceFunction, SourceUnit};
pub use signature::{CallFlags, Param, Signature};
pub use summary::{Arguments, May, Summary};
pub use target::{Target, VaList};
pub use text::{Name, Text};
pub use types::{Field, Layout, Packing, Type, TypeKind};
pub(super) use whole::stale;
pub use whole::{Preamble, Program};
