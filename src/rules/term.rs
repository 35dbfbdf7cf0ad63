//! The right side of a rule, and how it becomes nodes.

use smallvec::SmallVec;

use super::{Form, Operand};
use crate::ir::{Attr, Comparison, Edit, Make, Mode, Node, Op, Value};

/// What a rule makes of a match.
#[derive(Clone, Debug)]
pub enum Term {
    /// A node that the pattern matched.
    Operand(Operand),
    /// A Const.
    Value(Value),
    /// An integer Const in the mode of its place.
    Number(i128),
    /// A Cmp.
    Cmp(Comparison, Box<[Term; 2]>),
    /// Any other operation.
    Form(Form, Vec<Term>),
}

macro_rules! terms_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Term {
            fn from(value: $from) -> Term {
                Term::$variant(value.into())
            }
        }
    )*};
}

terms_from!(Operand => Operand, Value => Value, bool => Value, i32 => Number, u32 => Number, i128 => Number);

impl Term {
    /// The number of nodes that it makes, constants left out.
    pub(super) fn size(&self) -> usize {
        match self {
            Term::Operand(_) | Term::Value(_) | Term::Number(_) => 0,
            Term::Cmp(_, operands) => 1 + operands.iter().map(Term::size).sum::<usize>(),
            Term::Form(_, operands) => 1 + operands.iter().map(Term::size).sum::<usize>(),
        }
    }

    /// Its mode, if that does not depend on its place.
    fn mode(&self) -> Option<Mode> {
        match self {
            Term::Operand(operand) => Some(operand.mode()),
            Term::Value(value) => Some(value.mode()),
            Term::Number(_) | Term::Form(Form::Zext | Form::Sext | Form::Trunc, _) => None,
            Term::Cmp(..) | Term::Form(Form::Eq | Form::Ne, _) => Some(Mode::B),
            Term::Form(form, operands) => operands.iter().skip(usize::from(*form == Form::Mux)).find_map(Term::mode),
        }
    }

    /// Makes the nodes, in a place that needs `mode`.
    pub(super) fn emit(&self, g: &mut Edit<'_>, mode: Mode) -> Node {
        let compare = |g: &mut Edit<'_>, comparison, operands: &[Term]| {
            let mode = operands.iter().find_map(Term::mode).unwrap_or(mode);
            let (left, right) = (operands[0].emit(g, mode), operands[1].emit(g, mode));
            g.cmp(comparison, left, right)
        };
        match self {
            Term::Operand(operand) => operand.node(),
            Term::Value(value) => g.constant(*value),
            Term::Number(number) => g.int(mode, *number),
            Term::Cmp(comparison, operands) => compare(g, *comparison, &operands[..]),
            Term::Form(form, operands) if let Some(comparison) = form.comparison() => compare(g, comparison, operands),
            Term::Form(form @ (Form::Zext | Form::Sext | Form::Trunc), operands) => {
                let value = operands[0].emit(g, operands[0].mode().unwrap_or(mode));
                g.conv(value, mode, *form == Form::Sext)
            }
            Term::Form(form, operands) => {
                let place = |index| if *form == Form::Mux && index == 0 { Mode::B } else { mode };
                let inputs: SmallVec<[Node; 3]> = (0..).zip(operands).map(|(i, term)| term.emit(g, place(i))).collect();
                let is_shift = matches!(form.op(), Op::Shl | Op::Shr | Op::Shrs);
                g.create(form.op(), mode, &inputs, if is_shift { Attr::Shift(None) } else { Attr::None })
            }
        }
    }
}
