//! Building the program of a recipe.
//!
//! It ends, because each counted loop has a small bound, each jump backwards spends one of a few laps, and each
//! recursive call one of a few levels. Nothing in it is undefined or unspecified: divisors, indices and shift counts are
//! masked or tested, slots are filled before they are read, and the bits of a NaN are never looked at. Each
//! promise is true in every run.
//!
//! Only what the recipe needs is built, so that a small recipe makes a short text.

mod body;
mod calls;
mod control;
mod elements;
mod memory;
mod program;
mod shared;
mod statements;
mod values;

pub(super) use program::build;
pub(super) use shared::{EXPORTED, OBJECT_SIZE};
