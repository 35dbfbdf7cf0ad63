//! The toolkit that passes are made of.
//!
//! The methods of [`Toolkit`] and [`LoopTools`] take a valid graph and leave a valid one: they see to Phis, memory and keep-alives
//! themselves. The free functions are the small steps below them, and leave the rest of a change to their caller.

mod area;
mod blocks;
mod body;
mod bytes;
mod chain;
mod closing;
mod edges;
mod effects;
mod function;
mod funnel;
mod kept;
mod loop_tools;
mod loops;
mod memory;
mod point;
mod region;
mod rotation;
mod rounds;
mod skipping;
mod slots;
mod ssa;
mod steps;
mod toolkit;

pub use blocks::split_start_block;
pub use body::LoopBody;
pub use bytes::{extract, insert, int_of_bytes, splat};
pub use edges::{Ways, branch_instead};
pub use kept::memory_phi;
pub use loop_tools::LoopTools;
pub use point::Point;
pub use region::{Link, RegionCopy, must_stay_one};
pub use rounds::{Known, Round};
pub use slots::{align_after, fill_slot, slot_for};
pub use ssa::Definitions;
pub use steps::{
    add_predecessor, cut_unreachable, keep_only, landing_pad, merged, redirect, remove_edge, successors, take_label,
    through_phi, way_taken,
};
pub use toolkit::Toolkit;
