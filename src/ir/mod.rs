//! The graph IR: what programs are made of, how they are read, and the one way to change them.
//!
//! A [`Program`] holds entities, and a [`Graph`] for each defined function. A graph runs from its End node back to
//! Start; blocks are nodes, and memory is a value. [`Graph`] only reads. Every change goes through [`Edit`], which
//! keeps the use-lists current and tells the [`Hooks`].

mod arith;
mod attr;
mod batch;
mod builtin;
mod cache;
mod context;
mod edit;
mod entity;
mod float;
mod graph;
mod hooks;
mod make;
mod mode;
mod node;
mod numbering;
mod op;
mod program;
mod query;
mod rewrite;
mod signature;
mod storage;
mod sweep;
mod target;
mod types;
mod typing;
mod value;
mod view;
mod visit;
mod walk;

pub use arith::{divide, evaluate};
pub use attr::{Access, Attr, Case, Comparison, Conversion, Copying, Effect, Opaque, SwitchTable, proj};
pub use builtin::Builtin;
pub use cache::{Analysis, Depends};
pub use context::{Context, Position, Sig, Table, Text};
pub use edit::Edit;
pub use entity::{Definition, Entity, Global, Init, Linkage, Name, Snippet, Spelling, Variable};
pub use graph::{Graph, Local, Slot};
pub use hooks::{CallSite, Fact, Fork, Hooks, Phase, Walk};
pub use make::Make;
pub use mode::Mode;
pub use node::{Node, NodeMap, NodeSet};
pub use numbering::ValueNumbers;
pub use op::{AttrKind, CustomEval, Op, OpFlags, OpInfo};
pub use program::{Preamble, Program};
pub use rewrite::{Cause, Gate, Kind, Rewrite, RewriteId};
pub use signature::{CallFlags, Param, Signature};
pub use target::Target;
pub use types::{Field, Layout, Packing, Type, TypeKind};
pub use value::Value;
pub use view::View;
pub use visit::{Edge, EdgeKind};
pub use walk::Order;

/// The hash map of this crate. Its order never reaches any output.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
/// The hash set of this crate.
pub(crate) type Set<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;

/// Widens a stored hash for a `HashTable`, which takes its buckets from the low bits and its tags from the high ones.
#[inline]
pub(crate) fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Appends an item if it is wanted. Taking it back needs no branch, which a processor would often guess wrongly.
#[inline(always)]
pub(crate) fn push_if<T: Copy>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    let length = list.len() + usize::from(is_wanted);
    list.push(item);
    list.truncate(length);
}
