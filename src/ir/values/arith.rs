//! What the arithmetic ops compute. Constant folding and the interpreter both use this one evaluator.
//!
//! The interpreter calls it with a constant op and mode. Inlined there, it shrinks to an instruction or two.

use super::float;
use crate::ir::{Attr, Comparison, Conversion, Mode, Op, Value};

/// The result of a side-effect-free op of mode `mode` on constant operands; `None` if the op is not arithmetic.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn evaluate(op: Op, mode: Mode, attr: Attr, operands: &[Value]) -> Option<Value> {
    let result = match (op, attr, operands) {
        (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Mod, _, &[a, b]) if mode.is_float() => float::binary(op, a, b)?,
        // An offset may be narrower than the pointer that it moves, and either operand of Add may be the pointer.
        (Op::Add, _, &[a, b]) => Value::int(mode, a.signed().wrapping_add(b.signed())),
        (Op::Sub, _, &[a, b]) => Value::int(mode, a.signed().wrapping_sub(b.signed())),
        (Op::Mul, _, &[a, b]) => a * b,
        (Op::Mulh, Attr::Signed(signed), &[a, b]) => multiply_high(a, b, signed),
        (Op::And, _, &[a, b]) => a & b,
        (Op::Or, _, &[a, b]) => a | b,
        (Op::Eor, _, &[a, b]) => a ^ b,
        (Op::Not, _, &[a]) => !a,
        (Op::Minus, _, &[a]) if mode.is_float() => a ^ Value::signed_min(mode),
        (Op::Minus, _, &[a]) => -a,
        (Op::Shl | Op::Shr | Op::Shrs, Attr::Shift(modulus), &[a, count]) => shift(op, a, count, modulus),
        (Op::Cmp, Attr::Compare(comparison), &[a, b]) => compare(comparison, a, b).into(),
        (Op::Conv, Attr::Convert(how), &[a]) => convert(a, mode, how),
        (Op::Bitcast, _, &[a]) if mode.is_scalar() && a.mode().is_scalar() => Value::from_bits(mode, a.bits()),
        (Op::Mux, _, &[selector, if_false, _]) if selector.is_zero() => if_false,
        (Op::Mux, _, &[_, _, if_true]) => if_true,
        (Op::Pin | Op::Confirm, _, &[a, ..]) => a,
        _ => return None,
    };
    Some(result)
}

/// The quotient, rounded toward zero, and the remainder, which has the dividend's sign. `None` if the division traps:
/// an integer is divided by zero, or the most negative one by -1.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn divide(dividend: Value, divisor: Value, signed: bool) -> Option<(Value, Value)> {
    let mode = dividend.mode();
    if mode.is_float() {
        let quotient = float::binary(Op::Div, dividend, divisor)?;
        let remainder = float::binary(Op::Mod, dividend, divisor)?;
        return Some((quotient, remainder));
    }
    let overflows = signed && divisor.is_all_ones() && dividend == Value::signed_min(mode);
    if divisor.is_zero() || overflows {
        return None;
    }
    let quotient = if signed {
        Value::int(mode, dividend.signed() / divisor.signed())
    } else {
        Value::from_bits(mode, dividend.bits() / divisor.bits())
    };
    Some((quotient, dividend - quotient * divisor))
}

/// The high half of the double-width product.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn multiply_high(a: Value, b: Value, signed: bool) -> Value {
    let width = a.mode().bits();
    let (low, high) = a.bits().carrying_mul(b.bits(), 0);
    let mut result = Value::from_bits(a.mode(), high.unbounded_shl(128 - width) | low.unbounded_shr(width));
    // Read as unsigned, a negative factor is too large by 2^width, which adds the other factor to the high half.
    if signed && a.is_negative() {
        result = result - b;
    }
    if signed && b.is_negative() {
        result = result - a;
    }
    result
}

/// The power of two modulo which a shift of `mode` takes its count. `stated` is what its [`Attr::Shift`] holds.
///
/// A shift that states none may give any value for an oversized count. Folding, the interpreter and the writers all
/// pick the same one, by asking here. The reduced count may still reach the width, and then shifts every bit out.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn shift_modulus(mode: Mode, stated: Option<u16>) -> u32 {
    match stated {
        Some(modulus) => u32::from(modulus).max(1),
        None => mode.bits().next_power_of_two(),
    }
}

/// By how many bits a shift of `mode` moves its value: `count` modulo the [`shift_modulus`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn shift_distance(mode: Mode, stated: Option<u16>, count: Value) -> u32 {
    count.bits() as u32 % shift_modulus(mode, stated)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn shift(op: Op, value: Value, count: Value, modulus: Option<u16>) -> Value {
    let distance = shift_distance(value.mode(), modulus, count);
    match op {
        Op::Shl => value << distance,
        Op::Shr => value >> distance,
        _ => value.shift_right_signed(distance),
    }
}

/// Do two values stand in this relation?
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compare(comparison: Comparison, a: Value, b: Value) -> bool {
    if a.mode().is_float() {
        comparison.holds(float::compare(a, b))
    } else {
        comparison.holds(Some(a.order(b, comparison.is_signed())))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn convert(value: Value, to: Mode, how: Conversion) -> Value {
    if value.mode() == to {
        return value;
    }
    match (value.mode().is_float(), to.is_float()) {
        (true, true) => float::convert(value, to),
        (true, false) => float::to_int(value, to, how),
        (false, true) => float::from_int(value, to, how.signed),
        (false, false) => value.resize(to, how.signed),
    }
}
