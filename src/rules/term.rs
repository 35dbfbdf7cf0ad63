//! The right side of a rule, and how it becomes nodes.

use smallvec::SmallVec;

use super::bindings::Operand;
use super::form::Form;
use crate::ir::{Attr, Comparison, Edit, Make, Mode, Node, Op, OpFlags, Value};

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
    fn operands(&self) -> &[Term] {
        match self {
            Term::Operand(_) | Term::Value(_) | Term::Number(_) => &[],
            Term::Cmp(_, operands) => operands.as_slice(),
            Term::Form(_, operands) => operands,
        }
    }

    /// The number of nodes that it makes, constants left out.
    pub(super) fn size(&self) -> usize {
        let own = usize::from(matches!(self, Term::Cmp(..) | Term::Form(..)));
        own + self.operands().iter().map(Term::size).sum::<usize>()
    }

    /// Adds the forms that it holds to a list.
    pub(super) fn list_forms(&self, forms: &mut Vec<Form>) {
        if let Term::Form(form, _) = self {
            forms.push(*form);
        }
        for operand in self.operands() {
            operand.list_forms(forms);
        }
    }

    /// Its mode, if that does not depend on its place.
    fn mode(&self) -> Option<Mode> {
        match self {
            Term::Operand(operand) => Some(operand.mode()),
            Term::Value(value) => Some(value.mode()),
            Term::Number(_) => None,
            Term::Cmp(..) => Some(Mode::B),
            Term::Form(form, _) if form.is_comparison() => Some(Mode::B),
            Term::Form(form, _) if form.is_conversion() => None,
            Term::Form(Form::Mux, operands) => operands.iter().skip(1).find_map(Term::mode),
            Term::Form(_, operands) => operands.iter().find_map(Term::mode),
        }
    }

    /// Makes the nodes, in a place that needs `mode`.
    pub(super) fn emit(&self, g: &mut Edit<'_>, mode: Mode) -> Node {
        match self {
            Term::Operand(operand) => operand.node(),
            Term::Value(value) => g.constant(*value),
            Term::Number(number) => g.int(mode, *number),
            Term::Cmp(comparison, _) => self.emit_comparison(g, *comparison, mode),
            Term::Form(form, _) if let Some(comparison) = form.comparison() => {
                self.emit_comparison(g, comparison, mode)
            }
            Term::Form(form, operands) => {
                let mut inputs = SmallVec::<[Node; 3]>::new();
                for (index, operand) in operands.iter().enumerate() {
                    let needed = if form.has_selector_at(index) {
                        Mode::B
                    } else if form.is_conversion() {
                        operand.mode().unwrap_or(mode)
                    } else {
                        mode
                    };
                    inputs.push(operand.emit(g, needed));
                }
                make_operation(g, *form, mode, &inputs)
            }
        }
    }

    fn emit_comparison(&self, g: &mut Edit<'_>, comparison: Comparison, mode: Mode) -> Node {
        let compared = self.operands().iter().find_map(Term::mode).unwrap_or(mode);
        let inputs: SmallVec<[Node; 2]> = self.operands().iter().map(|operand| operand.emit(g, compared)).collect();
        g.make(Op::Cmp, Mode::B, &inputs, Attr::Compare(comparison))
    }
}

/// Makes the node for any form but a comparison.
pub(super) fn make_operation(g: &mut Edit<'_>, form: Form, mode: Mode, inputs: &[Node]) -> Node {
    match (form.op(g.context()), inputs) {
        (Some(Op::Conv), &[value]) => g.conv(value, mode, matches!(form, Form::Sext)),
        (Some(op), _) if op.is(OpFlags::SHIFT) => g.make(op, mode, inputs, Attr::Shift(None)),
        (Some(op), _) => g.make(op, mode, inputs, Attr::None),
        (None, _) => {
            let stand_in = g.make(Op::Bad, mode, &[], Attr::None);
            g.fail(stand_in, "an op that a rule makes is registered");
            stand_in
        }
    }
}
