//! The toolkit that passes are made of.
//!
//! The methods of [`Toolkit`] take a valid graph and leave a valid one: they see to Phis, memory and keep-alives
//! themselves. The free functions are the small steps below them, and leave the rest of a change to their caller.

mod blocks;
mod bytes;
mod edges;
mod effects;
mod function;
mod loops;
mod memory;
mod point;
mod region;
mod slots;
mod ssa;
mod steps;
mod toolkit;

pub use blocks::split_start_block;
pub use bytes::{extract, insert, int_of_bytes, splat};
pub use edges::Ways;
pub use point::Point;
pub use region::{Link, RegionCopy};
pub use slots::{align_after, fill_slot, slot_for};
pub use ssa::Definitions;
pub use steps::{add_predecessor, cut_unreachable, keep_only, landing_pad, merged, redirect, take_label, through_phi};
pub use toolkit::Toolkit;
