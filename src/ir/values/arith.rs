//! What the arithmetic ops compute. Constant folding and the interpreter both use this one evaluator.

use super::float;
use crate::ir::{Attr, Comparison, Conversion, Mode, Op, Value};

/// The result of a side-effect-free op of mode `mode` on constant operands; `None` if the op is not arithmetic.
pub fn evaluate(op: Op, mode: Mode, attr: Attr, operands: &[Value]) -> Option<Value> {
    Some(match (op, attr, operands) {
        (Op::Add | Op::Sub | Op::Mul, _, &[a, b]) if mode.is_float() => float::binary(op, a, b)?,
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
    })
}

/// The quotient, rounded toward zero, and the remainder, which has the dividend's sign. `None` if the division traps:
/// an integer is divided by zero, or the most negative one by -1.
pub fn divide(a: Value, b: Value, signed: bool) -> Option<(Value, Value)> {
    let mode = a.mode();
    if mode.is_float() {
        Some((float::binary(Op::Div, a, b)?, float::binary(Op::Mod, a, b)?))
    } else if b.is_zero() || signed && b.is_all_ones() && a == Value::signed_min(mode) {
        None
    } else if signed {
        Some((Value::int(mode, a.signed() / b.signed()), Value::int(mode, a.signed() % b.signed())))
    } else {
        Some((Value::from_bits(mode, a.bits() / b.bits()), Value::from_bits(mode, a.bits() % b.bits())))
    }
}

pub(in crate::ir) fn multiply_high(a: Value, b: Value, signed: bool) -> Value {
    let (mode, width) = (a.mode(), a.mode().bits());
    let (low, high) = a.bits().carrying_mul(b.bits(), 0);
    let unsigned = Value::from_bits(mode, high.unbounded_shl(128 - width) | low.unbounded_shr(width));
    // Read as unsigned, a negative factor is too large by 2^width, which adds the other factor to the high half.
    let excess = |factor: Value, other| if signed && factor.is_negative() { other } else { Value::zero(mode) };
    unsigned - excess(a, b) - excess(b, a)
}

fn shift(op: Op, value: Value, count: Value, modulus: Option<u16>) -> Value {
    // Where the result is unspecified we pick the one that the LLVM writer's masking gives.
    let modulus = modulus.map_or(value.mode().bits().next_power_of_two(), u32::from);
    let count = (count.bits() % u128::from(modulus.max(1))) as u32;
    match op {
        Op::Shl => value << count,
        Op::Shr => value >> count,
        _ => Value::int(value.mode(), value.signed() >> count.min(127)),
    }
}

pub(in crate::ir) fn compare(comparison: Comparison, a: Value, b: Value) -> bool {
    comparison.holds(match a.mode().is_float() {
        true => float::compare(a, b),
        false if comparison.is_signed() => Some(a.signed().cmp(&b.signed())),
        false => Some(a.bits().cmp(&b.bits())),
    })
}

fn convert(value: Value, to: Mode, how: Conversion) -> Value {
    match (value.mode().is_float(), to.is_float()) {
        _ if value.mode() == to => value,
        (true, true) => float::convert(value, to),
        (true, false) => float::to_int(value, to, how),
        (false, true) => float::from_int(value, to, how.signed),
        (false, false) => value.resize(to, how.signed),
    }
}
