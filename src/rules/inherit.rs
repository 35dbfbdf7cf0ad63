//! The promises that the result of a rule inherits.
//!
//! A rule holds with wrapping, and says nothing of promises. But many only gather constants, as in `(x + 1) + 2` to
//! `x + 3`. If nothing wrapped in the old node, it is `factor * x + offset` over the true integers. A new node with the
//! same factor and offset then has the same true value, so it does not wrap either.

use crate::ir::{Edit, Graph, Node, Op, Promises, Value, ops};

/// The most operations of the old node that are looked through.
const MOST_STEPS: usize = 3;

/// `factor * variable + offset`, without wrapping.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Line {
    variable: Node,
    factor: i128,
    offset: i128,
}

/// Gives `new`, which has just been made to replace `old`, the promises not to wrap that follow from those of `old`.
pub(super) fn inherit_no_wrap(g: &mut Edit<'_>, old: Node, new: Node) {
    for promise in (g.promises_where_used(old) & Promises::NO_WRAP).iter() {
        let signed = promise == Promises::NO_SIGNED_WRAP;
        if let Some(wanted) = Line::of(g, new, signed)
            && Line::through_promises(g, old, wanted.variable, promise) == Some(wanted)
        {
            g.promise_like(new, old, promise);
        }
    }
}

impl Line {
    /// The line of one operation with a constant.
    fn of(g: &Graph, n: Node, signed: bool) -> Option<Line> {
        if !g.mode(n).is_int() || g.mode(n).bits() > 64 {
            return None;
        }
        let number = |value: Value| value.number(signed);
        if let Some(ops::Minus { value }) = g.parts(n) {
            return Some(Line { variable: value, factor: -1, offset: 0 });
        }
        if let Some(ops::Shl { value, count, .. }) = g.parts(n) {
            let count = g.value(count)?.as_count(g.mode(n))?;
            return Some(Line { variable: value, factor: 1 << count, offset: 0 });
        }
        let ops::Binary { left, right, .. } = g.parts(n)?;
        let (variable, constant) = match g.value(right) {
            Some(constant) => (left, number(constant)),
            None => (right, number(g.value(left)?)),
        };
        match g.op(n) {
            Op::Add => Some(Line { variable, factor: 1, offset: constant }),
            Op::Sub if variable == left => Some(Line { variable, factor: 1, offset: -constant }),
            Op::Sub => Some(Line { variable, factor: -1, offset: constant }),
            Op::Mul => Some(Line { variable, factor: constant, offset: 0 }),
            _ => None,
        }
    }

    /// `n` as a line over `variable`, if operations that all make this promise lead there.
    fn through_promises(g: &Graph, n: Node, variable: Node, promise: Promises) -> Option<Line> {
        let mut line = Line { variable: n, factor: 1, offset: 0 };
        for _ in 0..MOST_STEPS {
            if !g.promises_where_used(line.variable).contains(promise) {
                return None;
            }
            let inner = Line::of(g, line.variable, promise == Promises::NO_SIGNED_WRAP)?;
            line = Line {
                variable: inner.variable,
                factor: line.factor.checked_mul(inner.factor)?,
                offset: line.factor.checked_mul(inner.offset)?.checked_add(line.offset)?,
            };
            if line.variable == variable {
                return Some(line);
            }
        }
        None
    }
}
