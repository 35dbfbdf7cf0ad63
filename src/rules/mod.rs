//! Constant folding and the named rewrite rules.
//!
//! A rule is its equation: see [`rules!`](crate::rules!). [`RuleSet`] applies rules to a node, together with the
//! rewrites that are ordinary functions because they look at more than operands. [`check_rules`] tests rules. [`Cse`]
//! merges equal nodes, and [`remove_trivial_phis`] removes the Phis that have only one value.

mod aggregates;
mod algebra;
mod bindings;
mod bits;
mod check;
mod constants;
mod cse;
mod form;
mod inherit;
mod intervals;
mod macros;
mod matcher;
mod phis;
mod pointers;
mod promised;
mod rule;
mod set;
mod structural;
mod term;

pub use algebra::{ARITHMETIC, BITWISE, COMPARISONS, CONVERSIONS, FLOATS, SELECTIONS, SHIFTS};
pub use bindings::{Bindings, Operand};
pub use check::{RuleFailure, check_rule, check_rules};
pub use cse::{CSE, Cse, merge_equal, merge_nearby};
#[doc(hidden)]
pub use form::operations;
pub use form::{Family, Form, Operation};
pub use phis::{PHI_OF_ONE_VALUE, remove_trivial_phis, remove_trivial_phis_of};
pub use rule::{Pattern, Rule};
pub use set::RuleSet;
pub use term::Term;
