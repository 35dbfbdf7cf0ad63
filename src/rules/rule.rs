//! What a rule is made of. [`rules!`](crate::rules!) writes these values.

use super::bindings::Bindings;
use super::form::{Family, Form};
use super::term::Term;
use crate::ir::Rewrite;

/// The left side of a rule.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// Any node. A repeated name means the same node.
    Any(&'static str),
    /// Any Const.
    Const(&'static str),
    /// The integer Const of this value, wrapped to its width.
    Literal(i128),
    /// An operation.
    Form {
        /// Which one.
        form: Form,
        /// The name of its comparison if it is a [`Form::Cmp`]; otherwise empty.
        comparison: &'static str,
        /// Its operands.
        operands: &'static [Pattern],
    },
}

/// A named equation.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// Its name, and as summary its equation.
    pub rewrite: Rewrite,
    /// The modes on which it computes.
    pub family: Family,
    /// What it matches.
    pub pattern: Pattern,
    /// What a match becomes, if the guard holds.
    pub result: fn(&Bindings<'_>) -> Option<Term>,
}
