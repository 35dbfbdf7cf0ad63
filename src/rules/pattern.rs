//! What a rule is made of. [`rules!`](crate::rules!) writes these values.

use super::{Bindings, Term};
use crate::ir::{Attr, Comparison, Graph, Mode, Node, Op, Rewrite};

/// The modes on which a rule computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Integers of any width, `b` included.
    Int,
    /// Floats.
    Float,
}

impl Domain {
    #[inline]
    pub(super) fn has(self, mode: Mode) -> bool {
        if self == Domain::Int { mode.is_int() } else { mode.is_float() }
    }
}

/// An operation in a rule. Most are the op of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "those without a comment are the op of the same name")]
pub enum Form {
    Add,
    Sub,
    Mul,
    Minus,
    And,
    Or,
    Eor,
    Not,
    /// A constant count is below the width, in this shift and in the next two.
    Shl,
    Shr,
    Shrs,
    /// `Mux(selector, if_false, if_true)`.
    Mux,
    /// A Conv that extends with zeros. In a result, this and the next two convert to whatever mode is needed.
    Zext,
    /// A Conv that extends with the sign.
    Sext,
    /// A Conv to a narrower integer.
    Trunc,
    /// Any Cmp, written `Cmp[r](x, y)`, where `r` is its [`Comparison`].
    Cmp,
    /// A Cmp for equality.
    Eq,
    /// A Cmp for inequality.
    Ne,
}

impl Form {
    pub(super) fn op(self) -> Op {
        match self {
            Form::Add => Op::Add,
            Form::Sub => Op::Sub,
            Form::Mul => Op::Mul,
            Form::Minus => Op::Minus,
            Form::And => Op::And,
            Form::Or => Op::Or,
            Form::Eor => Op::Eor,
            Form::Not => Op::Not,
            Form::Shl => Op::Shl,
            Form::Shr => Op::Shr,
            Form::Shrs => Op::Shrs,
            Form::Mux => Op::Mux,
            Form::Zext | Form::Sext | Form::Trunc => Op::Conv,
            Form::Cmp | Form::Eq | Form::Ne => Op::Cmp,
        }
    }

    /// The number of operands.
    pub const fn arity(self) -> usize {
        match self {
            Form::Minus | Form::Not | Form::Zext | Form::Sext | Form::Trunc => 1,
            Form::Mux => 3,
            _ => 2,
        }
    }

    /// The comparison that the form itself fixes.
    pub(super) fn comparison(self) -> Option<Comparison> {
        match self {
            Form::Eq => Some(Comparison::EQ),
            Form::Ne => Some(Comparison::NE),
            _ => None,
        }
    }

    /// Is `n`, which has this form's op, of this form?
    #[inline]
    pub(super) fn describes(self, g: &Graph, n: Node, domain: Domain) -> bool {
        let (mode, from) = (g.mode(n), g.mode(g.input(n, usize::from(self == Form::Mux))));
        domain.has(from)
            && match self {
                Form::Zext | Form::Sext => mode.is_int() && from < mode && g.is_signed(n) == (self == Form::Sext),
                Form::Trunc => mode.is_int() && from > mode,
                Form::Cmp => true,
                Form::Eq | Form::Ne => g.comparison(n) == self.comparison(),
                Form::Shl | Form::Shr | Form::Shrs => {
                    let count = g.input(n, 1);
                    g.attr(n) == Attr::Shift(None)
                        && g.mode(count) == mode
                        && g.value(count).is_none_or(|count| count.as_count(mode).is_some())
                }
                _ => from == mode,
            }
    }
}

/// The left side of a rule.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// Any node. A repeated name means the same node.
    Any(&'static str),
    /// Any Const.
    Const(&'static str),
    /// The integer Const of this value, wrapped to its width.
    Literal(i128),
    /// An operation, the name of its comparison if it is a [`Form::Cmp`], and its operands.
    Form(Form, &'static str, &'static [Pattern]),
}

/// A named equation.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// Its name, and as summary its equation.
    pub rewrite: Rewrite,
    /// The modes on which it computes.
    pub domain: Domain,
    /// What it matches.
    pub pattern: Pattern,
    /// What a match becomes, if the guard holds.
    pub result: fn(&Bindings<'_>) -> Option<Term>,
}
