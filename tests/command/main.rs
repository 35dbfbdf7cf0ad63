//! The command, from outside. What needs a real clang is in `cases/`, for the acceptance checks.
#![cfg(feature = "cli")]

mod answers;
mod files;
mod folder;
mod own;
mod projects;
mod questions;
mod running;
