//! What observers hear.

mod facts;
mod hooks;
mod kind;
mod reason;

pub use facts::{CallSite, Fact, Original, Phase, Walk};
pub use hooks::{Fork, Hooks, Topics};
pub use kind::Kind;
pub use reason::{Quantity, Reason, Remedy};
