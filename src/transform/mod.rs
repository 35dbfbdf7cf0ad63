//! The toolkit that passes are made of.

mod bytes;
mod surgery;

pub use bytes::{extract, insert, int_of_bytes, splat};
pub use surgery::{
    add_predecessor, align_after, fill_slot, redirect, slot_for, split_start_block, take_label, through_phi,
};
