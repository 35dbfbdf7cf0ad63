//! The dataflow solvers, the analyses that are built on them, and their checker.

mod blocks;
mod checker;
mod lattices;
mod sparse;
