//! Floating-point arithmetic whose results do not depend on the host.
//!
//! IEEE 754 fixes every result on `f32` and `f64` but the bits of a NaN, so the host computes the common ones. All else
//! is done in software, which takes about ten times as long.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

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

fn as_f32(value: Value) -> f32 {
    f32::from_bits(value.bits() as u32)
}

fn as_f64(value: Value) -> f64 {
    f64::from_bits(value.bits() as u64)
}

/// The result of Add, Sub, Mul, Div or Mod; `None` for any other op.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn binary(op: Op, left: Value, right: Value) -> Option<Value> {
    match left.mode() {
        Mode::F32
            if let Some(result) = on_host(op, as_f32(left), as_f32(right))
                && !result.is_nan() =>
        {
            Some(result.into())
        }
        Mode::F64
            if let Some(result) = on_host(op, as_f64(left), as_f64(right))
                && !result.is_nan() =>
        {
            Some(result.into())
        }
        _ => binary_in_software(op, left, right),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn on_host<F>(op: Op, x: F, y: F) -> Option<F>
where
    F: Add<Output = F> + Sub<Output = F> + Mul<Output = F> + Div<Output = F>,
{
    match op {
        Op::Add => Some(x + y),
        Op::Sub => Some(x - y),
        Op::Mul => Some(x * y),
        Op::Div => Some(x / y),
        _ => None,
    }
}

fn binary_in_software(op: Op, left: Value, right: Value) -> Option<Value> {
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
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compare(left: Value, right: Value) -> Option<Ordering> {
    match left.mode() {
        Mode::F32 => as_f32(left).partial_cmp(&as_f32(right)),
        Mode::F64 => as_f64(left).partial_cmp(&as_f64(right)),
        _ => compare_in_software(left, right),
    }
}

fn compare_in_software(left: Value, right: Value) -> Option<Ordering> {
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
    match (value.mode(), to) {
        (Mode::F32, Mode::F64) if !value.is_nan() => f64::from(as_f32(value)).into(),
        (Mode::F64, Mode::F32) if !value.is_nan() => (as_f64(value) as f32).into(),
        _ => {
            let bits = in_format!(to, F => FloatConvert::<F>::convert(to_quad(value), &mut false).value.to_bits());
            Value::from_bits(to, bits)
        }
    }
}

/// The float that is nearest to an integer.
pub(super) fn from_int(value: Value, to: Mode, signed: bool) -> Value {
    let small = if signed { i64::try_from(value.signed()) } else { i64::try_from(value.bits()) };
    match (small, to) {
        (Ok(number), Mode::F32) => (number as f32).into(),
        (Ok(number), Mode::F64) => (number as f64).into(),
        _ => from_int_in_software(value, to, signed),
    }
}

fn from_int_in_software(value: Value, to: Mode, signed: bool) -> Value {
    let bits = in_format!(to, F => {
        let nearest = if signed { F::from_i128(value.signed()) } else { F::from_u128(value.bits()) };
        nearest.value.to_bits()
    });
    Value::from_bits(to, bits)
}

/// The float rounded toward zero. One that is out of range and does not saturate gives the least integer.
pub(super) fn to_int(value: Value, to: Mode, how: Conversion) -> Value {
    let Some(whole) = whole_part(value, how.signed) else { return out_of_range(value, to, how) };
    if whole.fits(to, how.signed) { whole.resize(to, how.signed) } else { out_of_range(value, to, how) }
}

/// The float rounded toward zero, if 128 bits hold that.
fn whole_part(value: Value, signed: bool) -> Option<Value> {
    // Near zero, a cast on the host is exact.
    if value.mode() == Mode::F64 && (0.0..1e18).contains(&as_f64(value)) {
        return Some(Value::int(Mode::I128, (as_f64(value) as i64).into()));
    }
    let float = to_quad(value);
    let whole = if signed { float.to_i128(128).map(i128::cast_unsigned) } else { float.to_u128(128) };
    if whole.status.contains(Status::INVALID_OP) { None } else { Some(Value::from_bits(Mode::I128, whole.value)) }
}

fn out_of_range(value: Value, to: Mode, how: Conversion) -> Value {
    if how.saturating && value.is_nan() {
        Value::zero(to)
    } else if how.saturating && !value.is_negative() {
        Value::greatest(to, how.signed)
    } else {
        Value::least(to, how.signed)
    }
}
