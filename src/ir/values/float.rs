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

/// Add, Sub, Mul, Div or Mod.
pub(in crate::ir) fn binary(op: Op, a: Value, b: Value) -> Option<Value> {
    in_format!(a.mode(), F => {
        let (x, y) = (F::from_bits(a.bits()), F::from_bits(b.bits()));
        let result = match op {
            Op::Add => x + y,
            Op::Sub => x - y,
            Op::Mul => x * y,
            Op::Div => x / y,
            Op::Mod => x % y,
            _ => return None,
        };
        Some(Value::from_bits(a.mode(), result.value.to_bits()))
    })
}

pub(in crate::ir) fn compare(a: Value, b: Value) -> Option<Ordering> {
    in_format!(a.mode(), F => F::from_bits(a.bits()).partial_cmp(&F::from_bits(b.bits())))
}

pub(in crate::ir) fn round(value: Value, direction: Round) -> Value {
    let bits = in_format!(value.mode(), F => F::from_bits(value.bits()).round_to_integral(direction).value.to_bits());
    Value::from_bits(value.mode(), bits)
}

pub(in crate::ir) fn convert(value: Value, to: Mode) -> Value {
    // Quad holds every other format exactly, so going through it rounds once.
    let wide: Quad = in_format!(value.mode(), F => F::from_bits(value.bits()).convert(&mut false).value);
    Value::from_bits(to, in_format!(to, F => FloatConvert::<F>::convert(wide, &mut false).value.to_bits()))
}

pub(in crate::ir) fn from_int(value: Value, to: Mode, signed: bool) -> Value {
    let bits = in_format!(to, F => {
        if signed { F::from_i128(value.signed()) } else { F::from_u128(value.bits()) }.value.to_bits()
    });
    Value::from_bits(to, bits)
}

pub(in crate::ir) fn to_int(value: Value, to: Mode, how: Conversion) -> Value {
    let width = to.bits() as usize;
    let result = in_format!(value.mode(), F => {
        let x = F::from_bits(value.bits());
        if how.signed { x.to_i128(width).map(i128::cast_unsigned) } else { x.to_u128(width) }
    });
    match result.status.contains(Status::INVALID_OP) && !how.saturating {
        true if how.signed => Value::signed_min(to),
        true => Value::zero(to),
        false => Value::from_bits(to, result.value),
    }
}
