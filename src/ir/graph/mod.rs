//! The graph of a function: how it is stored, and all the ways to read it.
//!
//! [`Graph`] is defined in `read`, and laid out as `storage` says. Nothing public here changes one.

mod cache;
mod compact;
mod control;
mod node;
mod numbering;
pub(super) mod promises;
mod query;
mod reach;
mod read;
mod runs;
mod select;
pub(super) mod storage;
mod view;
mod visit;
mod walk;

pub use cache::{Analysis, Depends, Query};
pub use node::{Node, NodeMap, NodeSet};
pub use numbering::ValueNumbers;
pub use promises::Promises;
pub use read::{Graph, Local, Slot};
pub use view::View;
pub use visit::{Edge, EdgeKind};
pub use walk::Order;
