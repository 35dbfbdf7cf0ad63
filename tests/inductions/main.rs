//! The analyses and passes on induction variables.

mod answers;
#[path = "../common/mod.rs"]
mod common;
mod counted;
mod generator;
