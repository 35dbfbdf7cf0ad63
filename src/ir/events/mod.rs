//! What observers hear.

mod hooks;
mod kind;

pub use hooks::{CallSite, Fact, Fork, Hooks, Phase, Walk};
pub use kind::Kind;
