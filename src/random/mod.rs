//! Random programs and control-flow graphs as proptest strategies, and a checker for passes (feature `proptest`).
//!
//! The programs are valid, never trap and always end. They shrink, so a failure comes with a short `.fir` text.
//!
//! ```
//! use irscope::prelude::*;
//!
//! fn swap_sums(g: &mut Edit) {
//!     for sum in g.walk_op(Op::Add) {
//!         let ops::Add { left, right, .. } = g.unpack(sum);
//!         g.rewrite("swap", sum, |g| {
//!             let swapped = g.add(right, left);
//!             g.replace(sum, swapped);
//!         });
//!     }
//! }
//!
//! irscope::random::check_pass(pass!(swap_sums));
//! ```
//!
//! A program begins as a *recipe*, which `generate` draws, `shrink` makes simpler, and `building` turns into graphs.

mod behaviour;
mod building;
mod changes;
mod checker;
mod domain;
mod flow;
mod generate;
mod recipe;
mod sample;
mod shrink;

pub use behaviour::Behaviour;
pub use checker::{Checker, Counterexample, Failure, check_pass, find_counterexample};
pub use domain::{Refutation, check_domain, check_domain_on, find_wrong_fact};
pub use flow::{Flow, flows};
pub use sample::{Sample, programs};
