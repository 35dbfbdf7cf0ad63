//! Floating-point arithmetic in software, so that no result depends on the host.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::ir::{Conversion, Mode, Op, Value};

/// Evaluates `$body` with `$F` naming the format of `$mode`.
macro_rules! in_format {
    ($mode:expr, $F:ident => $body:expr) => {
        in_format!($mode, $F => $body; F16 Half, BF16 BFloat, F32 Single, F64 Double, F80 X87DoubleExtended, _ Quad)
    };
    ($mode:expr, $F:ident => $body:expr; $($name:ident $format:ty,)* _ $last:ty) => {
        match $mode {
            $(Mode::$name => {
                type $F = $format;
                $body
            })*
            _ => {
                type $F = $last;
                $body
            }
        }
    };
}

/// The result of Add, Sub, Mul, Div or Mod; `None` for any other op.
pub(super) fn binary(op: Op, left: Value, right: Value) -> Option<Value> {
    in_format!(left.mode(), F => {
        let x = F::from_bits(left.bits());
        let y = F::from_bits(right.bits());
        let result = match op {
            Op::Add => x + y,
            Op::Sub => x - y,
            Op::Mul => x * y,
            Op::Div => x / y,
            Op::Mod => x % y,
            _ => return None,
        };
        Some(Value::from_bits(left.mode(), result.value.to_bits()))
    })
}

/// The order of two floats; `None` if one is not a number.
pub(super) fn compare(left: Value, right: Value) -> Option<Ordering> {
    in_format!(left.mode(), F => F::from_bits(left.bits()).partial_cmp(&F::from_bits(right.bits())))
}

/// Is the float no further from zero than the smallest normal number?
pub(super) fn is_tiny(value: Value) -> bool {
    in_format!(value.mode(), F => F::from_bits(value.bits()).abs() <= F::smallest_normalized())
}

/// The float rounded to a whole number.
pub(super) fn round(value: Value, direction: Round) -> Value {
    let bits = in_format!(value.mode(), F => F::from_bits(value.bits()).round_to_integral(direction).value.to_bits());
    Value::from_bits(value.mode(), bits)
}

/// The same number in Quad, which holds every other format exactly.
fn to_quad(value: Value) -> Quad {
    in_format!(value.mode(), F => F::from_bits(value.bits()).convert(&mut false).value)
}

/// The nearest float of another format.
pub(super) fn convert(value: Value, to: Mode) -> Value {
    let bits = in_format!(to, F => FloatConvert::<F>::convert(to_quad(value), &mut false).value.to_bits());
    Value::from_bits(to, bits)
}

/// The float that is nearest to an integer.
pub(super) fn from_int(value: Value, to: Mode, signed: bool) -> Value {
    let bits = in_format!(to, F => {
        let nearest = if signed { F::from_i128(value.signed()) } else { F::from_u128(value.bits()) };
        nearest.value.to_bits()
    });
    Value::from_bits(to, bits)
}

/// The float rounded toward zero. One that is out of range and does not saturate gives the least integer.
pub(super) fn to_int(value: Value, to: Mode, how: Conversion) -> Value {
    // We convert to 128 bits and narrow afterwards, since the library has no signed integer of one bit.
    let float = to_quad(value);
    let converted = if how.signed { float.to_i128(128).map(i128::cast_unsigned) } else { float.to_u128(128) };
    let wide = Value::from_bits(Mode::I128, converted.value);
    let is_in_range = !converted.status.contains(Status::INVALID_OP) && wide.fits(to, how.signed);
    if is_in_range {
        wide.resize(to, how.signed)
    } else if !how.saturating {
        Value::least(to, how.signed)
    } else if float.is_nan() {
        Value::zero(to)
    } else if float.is_negative() {
        Value::least(to, how.signed)
    } else {
        Value::greatest(to, how.signed)
    }
}
