//! Ops that users define.

use super::info::{Op, OpInfo};
use crate::ir::Context;

/// The view of an op that [`op!`](crate::op!) has defined.
pub trait OwnOp {
    /// The op's name.
    const NAME: &'static str;

    /// Its row, for [`Program::register_op`](crate::ir::Program::register_op).
    fn info() -> OpInfo;

    /// Its number in a program, if it is registered there.
    fn op(cx: &Context) -> Option<Op> {
        cx.op_named(Self::NAME)
    }
}

/// Defines ops of your own, each with a view like those in [`ops`](crate::ir::ops).
///
/// A row has the op's name, its operands and its [`OpFlags`](crate::ir::OpFlags). After `=>` it may say what a pure op
/// computes from the [`Value`](crate::ir::Value)s of its operands, so that it can be folded and interpreted. Besides the
/// operands, the view has the field `word`, which is the node's [`Attr::Word`](crate::ir::Attr::Word).
///
/// ```
/// use irscope::prelude::*;
///
/// op! {
///     /// The complement of a bitwise and.
///     Nand(left, right) PURE COMMUTATIVE => !(left & right);
/// }
///
/// let mut program = Program::default();
/// program.register_op(Nand::info(), ())?;
/// let f = program.declare("f", &Signature::new(&[Mode::I8; 2], &[Mode::I8]))?;
/// let nand = Builder::build(&mut program, f, (), |b| {
///     let (left, right) = (b.param(0), b.param(1));
///     let nand = Nand { left, right, word: 0 }.make(b, Mode::I8);
///     b.ret(&[nand]);
///     nand
/// })?;
///
/// let g = program.function("f")?;
/// let Nand { right, .. } = g.unpack(nand);
/// assert_eq!(g.parameter(right), Some(1));
/// assert_eq!(Interpreter::new(&program).call(f, &[12i8.into(), 10i8.into()])?, [(!8i8).into()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! op {
    ($(
        $(#[doc = $summary:literal])*
        $visibility:vis $name:ident($($input:ident),*) $($flag:ident)* $(=> $result:expr)?;
    )*) => {$(
        $crate::op_part! {
            view $(#[doc = $summary])* $visibility $name($($input),*) [word: u64]
            if |g, n| g.op(n).built_in().is_none() && g.info(n).name == stringify!($name)
        }

        impl $name {
            /// Makes such a node, which yields `mode`. The op must be registered.
            #[allow(dead_code, reason = "a user may only look at such nodes")]
            pub fn make(self, g: &mut impl $crate::ir::Make, mode: $crate::ir::Mode) -> $crate::ir::Node {
                let op = <$name as $crate::ir::ops::OwnOp>::op(g.graph().context());
                let op = op.unwrap_or($crate::ir::Op::Deleted);
                g.make(op, mode, &[$(self.$input),*], $crate::ir::Attr::Word(self.word))
            }
        }

        impl $crate::ir::ops::OwnOp for $name {
            const NAME: &'static str = stringify!($name);

            fn info() -> $crate::ir::OpInfo {
                let inputs: &[&str] = &[$(stringify!($input)),*];
                let plain = $crate::ir::OpInfo::new(Self::NAME, inputs.len(), $crate::op_part!(flags $(, $flag)*));
                $crate::ir::OpInfo {
                    summary: concat!($($summary),*).trim_ascii(),
                    inputs,
                    eval: $crate::op_evaluator!(($($input),*) $($result)?),
                    ..plain
                }
            }
        }
    )*};
}

/// The evaluator in a row of [`op!`], if the row has one.
#[doc(hidden)]
#[macro_export]
macro_rules! op_evaluator {
    (($($input:ident),*)) => { None };
    (($($input:ident),*) $result:expr) => {
        Some(|_mode, _word, operands| {
            #[allow(unused_variables, reason = "a result need not depend on every operand")]
            let &[$($input),*] = operands else { unreachable!("a node has as many operands as its op takes") };
            $crate::ir::Value::from($result)
        })
    };
}
