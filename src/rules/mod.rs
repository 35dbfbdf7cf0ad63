//! Constant folding and the named rewrite rules.
//!
//! A rule is its equation: see [`rules!`](crate::rules!). [`RuleSet`] applies rules to a node, together with the
//! rewrites that are ordinary functions because they look at more than operands. [`check_rules`] tests rules.

mod algebra;
mod check;
mod cse;
mod macros;
mod matcher;
mod pattern;
mod phis;
mod set;
mod structural;
mod term;

pub use algebra::{ARITHMETIC, BITWISE, COMPARISONS, CONVERSIONS, FLOATS, SELECTIONS, SHIFTS};
pub use check::{RuleFailure, check_rule, check_rules};
pub use cse::{CSE, Cse, is_mergeable, merge_equal};
pub use matcher::{Bindings, Operand};
pub use pattern::{Domain, Form, Pattern, Rule};
pub use phis::{PHI_OF_ONE_VALUE, remove_trivial_phis, remove_trivial_phis_of, sole_operand};
pub use set::RuleSet;
pub use term::Term;
