//! Checked memory. Every object has bytes and addresses of its own, so an access beyond it or after its end is caught.

mod addresses;
mod globals;
mod objects;

pub(super) use globals::load;
pub use objects::Memory;
pub(super) use objects::{LIMIT, Origin};
