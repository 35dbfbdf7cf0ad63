//! Checked arithmetic that cannot overflow, and minima and maxima of values whose order is known.

use super::rewrites::{KNOWN_EXTREME, NO_OVERFLOW};
use crate::analysis::dataflow::{Oracle, Site, ValueRange};
use crate::ir::{Attr, Builtin, Comparison, Edit, Make, Node, Op, Promises, Value, ops, proj};

/// A sum, difference or product, with the sign in which it may overflow.
#[derive(Clone, Copy)]
struct Checked {
    builtin: Builtin,
    op: Op,
    signed: bool,
}

const CHECKED: [Checked; 6] = [
    Checked { builtin: Builtin::SAddOverflow, op: Op::Add, signed: true },
    Checked { builtin: Builtin::UAddOverflow, op: Op::Add, signed: false },
    Checked { builtin: Builtin::SSubOverflow, op: Op::Sub, signed: true },
    Checked { builtin: Builtin::USubOverflow, op: Op::Sub, signed: false },
    Checked { builtin: Builtin::SMulOverflow, op: Op::Mul, signed: true },
    Checked { builtin: Builtin::UMulOverflow, op: Op::Mul, signed: false },
];

impl Checked {
    /// Each of these ops has its extremes where its operands have theirs.
    fn cannot_overflow(self, left: ValueRange, right: ValueRange) -> bool {
        let ends = |range: ValueRange| [range.least(self.signed), range.greatest(self.signed)];
        let is_exact = |a: Value, b: Value| matches!(self.builtin.evaluate(&[a, b]), Some((_, false)));
        ends(left).into_iter().all(|a| ends(right).into_iter().all(|b| is_exact(a, b)))
    }

    fn promise(self) -> Promises {
        if self.signed { Promises::NO_SIGNED_WRAP } else { Promises::NO_UNSIGNED_WRAP }
    }
}

pub fn simplify(g: &mut Edit<'_>, oracle: &Oracle, n: Node) {
    let ops::Builtin { builtin, arguments: &[left, right], .. } = g.unpack(n) else { return };
    let comparison = match builtin {
        Builtin::SMin => Comparison::SLE,
        Builtin::SMax => Comparison::SGE,
        Builtin::UMin => Comparison::ULE,
        Builtin::UMax => Comparison::UGE,
        _ => return remove_check(g, oracle, n),
    };
    let site = Site::In(g.block(n));
    let holds = |left, right| oracle.compare(g.view(), ops::Cmp { left, right, comparison }, site) == Some(true);
    if holds(left, right) {
        g.rewrite(KNOWN_EXTREME, n, |g| g.replace_result(n, left));
    } else if holds(right, left) {
        g.rewrite(KNOWN_EXTREME, n, |g| g.replace_result(n, right));
    }
}

fn remove_check(g: &mut Edit<'_>, oracle: &Oracle, n: Node) {
    let ops::Builtin { builtin, arguments: &[left, right], .. } = g.unpack(n) else { return };
    let Some(checked) = CHECKED.into_iter().find(|checked| checked.builtin == builtin) else { return };
    let site = Site::In(g.block(n));
    let is_no_less = ops::Cmp { left, right, comparison: Comparison::UGE };
    let is_safe = checked.cannot_overflow(oracle.range(g, left, site), oracle.range(g, right, site))
        || builtin == Builtin::USubOverflow && oracle.compare(g.view(), is_no_less, site) == Some(true);
    if !is_safe {
        return;
    }
    g.rewrite(NO_OVERFLOW, n, |g| {
        let result = g.create(checked.op, g.mode(left), &[left, right], Attr::None);
        g.promise(result, checked.promise());
        let overflows = g.constant(false);
        g.replace_proj(n, proj::SECOND, overflows);
        g.replace_result(n, result);
    });
}

/// What a sum, difference or product of values in these ranges can promise.
pub fn no_wrap(op: Op, left: ValueRange, right: ValueRange) -> Promises {
    let mut proved = Promises::empty();
    for checked in CHECKED {
        if checked.op == op && checked.cannot_overflow(left, right) {
            proved |= checked.promise();
        }
    }
    proved
}
