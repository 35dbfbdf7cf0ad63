//! The graph of a function: how it is stored, and all the ways to read it.

pub(super) mod cache;
mod control;
mod node;
mod numbering;
mod query;
mod read;
pub(super) mod storage;
mod view;
mod visit;
mod walk;

pub use cache::{Analysis, Depends};
pub use node::{Node, NodeMap, NodeSet};
pub use numbering::ValueNumbers;
pub(super) use read::ANCHORS;
pub use read::{Graph, Local, Slot};
pub use view::View;
pub use visit::{Edge, EdgeKind};
pub use walk::Order;
