//! The graph IR: what programs are made of, how they are read, and the one way to change them.
//!
//! A [`Program`] holds entities, and a [`Graph`] for each defined function. A graph runs from its End node back to
//! Start; blocks are nodes, and memory is a value. [`Graph`] only reads. Every change goes through [`Edit`], which
//! keeps the use-lists current and tells the [`Hooks`].

mod edit;
mod events;
mod graph;
pub mod ops;
mod program;
mod values;

pub use edit::*;
pub use events::*;
pub use graph::*;
pub use ops::attr::*;
pub use ops::info::*;
pub use program::*;
pub use values::*;

/// A hash map with a fast hash for handles. Let no result depend on its order.
pub type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
/// A hash set with a fast hash for handles. Let no result depend on its order.
pub type Set<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;

/// Widens a stored hash for a `HashTable`, which takes its buckets from the low bits and its tags from the high ones.
pub(crate) fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
