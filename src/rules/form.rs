//! The operations that rules speak of.

use crate::ir::ops::{self, OwnOp};
use crate::ir::{Attr, Comparison, Context, Graph, Mode, Node, Op, OpFlags, OpInfo};

/// The modes on which a rule computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Integers of any width, `b` included.
    Int,
    /// Floats.
    Float,
}

impl Family {
    fn has(self, mode: Mode) -> bool {
        match self {
            Family::Int => mode.is_int(),
            Family::Float => mode.is_float(),
        }
    }
}

/// A type whose name may stand for an operation in [`rules!`](crate::rules!). Every [`OwnOp`] is one.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither a built-in form of a rule nor an op of your own")]
pub trait Operation {
    /// The operation.
    const FORM: Form;
}

impl<T: OwnOp> Operation for T {
    const FORM: Form = Form::Own { name: T::NAME, info: T::info };
}

macro_rules! forms {
    ($(#[doc = $summary:literal] $name:ident: $op:ident, $arity:literal;)*) => {
        /// An operation in a rule.
        #[derive(Clone, Copy, Debug)]
        pub enum Form {
            $(#[doc = $summary] $name,)*
            /// A pure op of your own. A rule matches the nodes whose word is 0 and whose operands have their mode.
            Own {
                /// The name under which it is registered.
                name: &'static str,
                /// Its row.
                info: fn() -> OpInfo,
            },
        }

        /// An [`Operation`] for each built-in form.
        #[doc(hidden)]
        pub mod operations {
            $(
                pub struct $name;

                impl super::Operation for $name {
                    const FORM: super::Form = super::Form::$name;
                }
            )*
        }

        impl Form {
            /// The op of its nodes, unless it is an op of your own.
            pub(super) fn built_in_op(self) -> Option<Op> {
                match self {
                    $(Form::$name => Some(Op::$op),)*
                    Form::Own { .. } => None,
                }
            }

            /// May it have so many operands? Those of an op of your own are counted when the rule is checked.
            pub const fn may_take(self, operands: usize) -> bool {
                match self {
                    $(Form::$name => operands == $arity,)*
                    Form::Own { .. } => true,
                }
            }
        }
    };
}

forms! {
    /// A sum.
    Add: Add, 2;
    /// A difference.
    Sub: Sub, 2;
    /// A product.
    Mul: Mul, 2;
    /// A negation.
    Minus: Minus, 1;
    /// Bitwise and.
    And: And, 2;
    /// Bitwise or.
    Or: Or, 2;
    /// Bitwise exclusive or.
    Eor: Eor, 2;
    /// The bitwise complement.
    Not: Not, 1;
    /// A shift to the left. A constant count is below the width, in this shift and in the next two.
    Shl: Shl, 2;
    /// A shift to the right that fills with zeros.
    Shr: Shr, 2;
    /// A shift to the right that fills with the sign.
    Shrs: Shrs, 2;
    /// `Mux(selector, if_false, if_true)`.
    Mux: Mux, 3;
    /// A Conv that extends with zeros. In a result, this and the next two convert to whatever mode is needed.
    Zext: Conv, 1;
    /// A Conv that extends with the sign.
    Sext: Conv, 1;
    /// A Conv to a narrower integer.
    Trunc: Conv, 1;
    /// Any Cmp, written `Cmp[r](x, y)`, where `r` is its [`Comparison`].
    Cmp: Cmp, 2;
    /// A Cmp for equality.
    Eq: Cmp, 2;
    /// A Cmp for inequality.
    Ne: Cmp, 2;
}

impl Form {
    /// The op of its nodes in a program; `None` for an op of your own that is not registered there.
    pub(super) fn op(self, cx: &Context) -> Option<Op> {
        match self {
            Form::Own { name, .. } => cx.op_named(name),
            _ => self.built_in_op(),
        }
    }

    pub(super) fn is_conversion(self) -> bool {
        self.built_in_op() == Some(Op::Conv)
    }

    pub(super) fn is_comparison(self) -> bool {
        self.built_in_op() == Some(Op::Cmp)
    }

    /// Is operand `index` a truth value, whatever the mode of the operation?
    pub(super) fn has_selector_at(self, index: usize) -> bool {
        matches!(self, Form::Mux) && index == ops::Mux::SELECTOR
    }

    /// May its two operands be swapped?
    pub(super) fn commutes(self) -> bool {
        match self {
            Form::Eq | Form::Ne => true,
            Form::Own { info, .. } => info().flags.contains(OpFlags::COMMUTATIVE),
            _ => self.built_in_op().is_some_and(|op| op.is(OpFlags::COMMUTATIVE)),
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

    /// Is `n` of this form, and does it compute on modes of `family`?
    pub(super) fn describes(self, g: &Graph, n: Node, family: Family) -> bool {
        if let Form::Own { name, .. } = self {
            return family.has(g.mode(n)) && is_own(g, n, name);
        }
        if Some(g.op(n)) != self.built_in_op() {
            return false;
        }
        let mode = g.mode(n);
        match self {
            Form::Zext | Form::Sext | Form::Trunc => family == Family::Int && self.describes_conversion(g, n),
            Form::Cmp | Form::Eq | Form::Ne => {
                let ops::Cmp { left, comparison, .. } = g.unpack(n);
                family.has(g.mode(left)) && self.comparison().is_none_or(|fixed| fixed == comparison)
            }
            Form::Shl | Form::Shr | Form::Shrs => family.has(mode) && is_plain_shift(g, n),
            // The difference of two pointers is an integer too.
            _ => family.has(mode) && g.inputs(n).last().is_some_and(|&operand| g.mode(operand) == mode),
        }
    }

    fn describes_conversion(self, g: &Graph, n: Node) -> bool {
        let ops::Conv { value, how } = g.unpack(n);
        let from = g.mode(value);
        let to = g.mode(n);
        if !from.is_int() || !to.is_int() {
            return false;
        }
        match self {
            Form::Zext => from < to && !how.signed,
            Form::Sext => from < to && how.signed,
            _ => from > to,
        }
    }
}

fn is_own(g: &Graph, n: Node, name: &str) -> bool {
    g.attr(n) == Attr::Word(0)
        && g.info(n).name == name
        && g.floats(n)
        && g.inputs(n).iter().all(|&operand| g.mode(operand) == g.mode(n))
}

/// Does the shift state no modulus, and have a count of its own mode that is below the width if it is constant?
pub(super) fn is_plain_shift(g: &Graph, n: Node) -> bool {
    let ops::Shift { count, modulus, .. } = g.unpack(n);
    let mode = g.mode(n);
    modulus.is_none() && g.mode(count) == mode && g.value(count).is_none_or(|count| count.as_count(mode).is_some())
}
