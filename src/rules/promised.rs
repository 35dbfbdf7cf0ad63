//! Rewrites that hold only because a node promises that it loses no bits.
//!
//! Most come from the length of an array between two pointers: the distance is divided by the size of an element, then
//! compared, or multiplied by that size again.

use crate::ir::{Comparison, Edit, Graph, Make, Node, Op, Promises, Value, ops, proj};
use crate::rewrites;

rewrites! { pub(super) ALL:
    DIVISION_UNDONE "division-undone" Algebraic "A product undoes a division or shift that leaves no remainder.";
    PRODUCT_UNDONE "product-undone" Algebraic "A shift to the right undoes a product that does not wrap.";
    QUOTIENT_COMPARED "quotient-compared" Algebraic "A quotient without remainder is compared by way of its dividend.";
    SUM_COMPARED "sum-compared" Algebraic "A constant moves from a sum that does not wrap to the other side of a Cmp.";
}

/// A value and a positive constant that it is multiplied or divided by.
struct Scaled {
    value: Node,
    by: Value,
    signed: bool,
}

/// The power of two that a shift by a constant stands for, if that is positive as a signed number too.
fn power_of(g: &Graph, shift: Node) -> Option<Value> {
    let ops::Shift { count, .. } = g.parts(shift)?;
    let mode = g.mode(shift);
    let power = Value::int(mode, 1) << g.value(count)?.as_count(mode)?;
    (!power.is_negative()).then_some(power)
}

/// `n` as a quotient that has no remainder.
fn exact_quotient(g: &Graph, n: Node) -> Option<Scaled> {
    let source = g.producer(n);
    if !g.mode(n).is_int() || !g.promises(source).contains(Promises::EXACT) {
        return None;
    }
    if let Some(ops::Div { dividend, divisor, signed, .. }) = g.parts(source) {
        let by = g.value(divisor).filter(|by| by.signed() > 0 && g.proj_number(n) == Some(proj::RESULT))?;
        return Some(Scaled { value: dividend, by, signed });
    }
    let ops::Shift { value, .. } = g.parts(n)?;
    Some(Scaled { value, by: power_of(g, n)?, signed: g.op(n) == Op::Shrs })
}

/// The operands of a Mul by a constant, or of a Shl that stands for one.
fn product(g: &Graph, n: Node) -> Option<(Node, Value)> {
    if let Some(ops::Shl { value, .. }) = g.parts(n) {
        return Some((value, power_of(g, n)?));
    }
    let ops::Mul { left, right } = g.parts(n)?;
    match g.value(right) {
        Some(factor) => Some((left, factor)),
        None => Some((right, g.value(left)?)),
    }
}

/// `multiple / by`, if that is whole and both are positive.
fn ratio(multiple: Value, by: Value) -> Option<i128> {
    (multiple.signed() > 0 && multiple.signed() % by.signed() == 0).then(|| multiple.signed() / by.signed())
}

fn replace_by_product(g: &mut Edit<'_>, n: Node, value: Node, factor: i128) {
    let factor = g.int(g.mode(n), factor);
    let new = g.mul(value, factor);
    g.replace(n, new);
}

/// `n` is a Mul or a Shl.
pub(super) fn undo_division(g: &mut Edit<'_>, n: Node) -> bool {
    let Some((operand, factor)) = product(g, n) else { return false };
    let Some(quotient) = exact_quotient(g, operand) else { return false };
    let Some(rest) = ratio(factor, quotient.by) else { return false };
    g.rewrite(DIVISION_UNDONE, n, |g| replace_by_product(g, n, quotient.value, rest))
}

pub(super) fn undo_shift(g: &mut Edit<'_>, n: Node) -> bool {
    let needed = match g.op(n) {
        Op::Shl => return undo_division(g, n),
        Op::Shr => Promises::NO_UNSIGNED_WRAP,
        _ => Promises::NO_SIGNED_WRAP,
    };
    let ops::Shift { value, .. } = g.unpack(n);
    if !g.promises(value).contains(needed) {
        return false;
    }
    let (Some((operand, factor)), Some(power)) = (product(g, value), power_of(g, n)) else { return false };
    let Some(rest) = ratio(factor, power) else { return false };
    g.rewrite(PRODUCT_UNDONE, n, |g| replace_by_product(g, n, operand, rest))
}

pub(super) fn simplify_comparison(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(n);
    let Some(bound) = g.value(right).filter(|bound| bound.mode().is_int() && bound.mode().bits() <= 64) else {
        return false;
    };
    let (rewrite, moved) = match g.op(left) {
        Op::Add => (SUM_COMPARED, bound_for_term(g, left, comparison, bound)),
        _ => (QUOTIENT_COMPARED, bound_for_dividend(g, left, comparison, bound)),
    };
    let Some((value, bound)) = moved else { return false };
    g.rewrite(rewrite, n, |g| {
        let bound = g.constant(bound);
        let test = g.cmp(comparison, value, bound);
        g.replace(n, test);
    })
}

/// The value for this number in the mode of `like`, if there is one.
fn fitting(wanted: i128, like: Value, signed: bool) -> Option<Value> {
    let value = Value::int(like.mode(), wanted);
    (value.number(signed) == wanted).then_some(value)
}

/// A sum that has other users stays in the test, since its operand would have to live longer.
fn bound_for_term(g: &Graph, sum: Node, comparison: Comparison, bound: Value) -> Option<(Node, Value)> {
    let ops::Add { left, right } = g.unpack(sum);
    let signed = comparison.is_signed();
    let needed = if signed { Promises::NO_SIGNED_WRAP } else { Promises::NO_UNSIGNED_WRAP };
    if !g.promises(sum).contains(needed) || g.only_user(sum).is_none() {
        return None;
    }
    let moved = bound.number(signed) - g.value(right)?.number(signed);
    Some((left, fitting(moved, bound, signed)?))
}

/// Multiplying both sides keeps their order, in the reading that the division has.
fn bound_for_dividend(g: &Graph, n: Node, comparison: Comparison, bound: Value) -> Option<(Node, Value)> {
    let Scaled { value, by, signed } = exact_quotient(g, n)?;
    if !comparison.is_equality() && comparison.is_signed() != signed {
        return None;
    }
    let scaled = bound.number(signed).checked_mul(by.signed())?;
    Some((value, fitting(scaled, bound, signed)?))
}
