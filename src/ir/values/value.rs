//! Constant values.

use std::cmp::Ordering;
use std::{fmt, ops};

use super::float;
use crate::ir::Mode;

/// A scalar of some mode, held as its bits. A value of an opaque mode stands for all zeros.
///
/// The operators wrap at the width of the left operand, and are meant for integers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value {
    bits: u128,
    mode: Mode,
}

impl Value {
    /// The value whose bits are the low ones of `bits`.
    #[inline]
    pub fn from_bits(mode: Mode, bits: u128) -> Value {
        Value { bits: bits & mode.mask(), mode }
    }

    /// The same for bits that fit the mode.
    #[inline(always)]
    pub(in crate::ir) fn from_clean_bits(mode: Mode, bits: u128) -> Value {
        Value { bits, mode }
    }

    /// The integer `number`, wrapped to the mode's width.
    #[inline]
    pub fn int(mode: Mode, number: i128) -> Value {
        Value::from_bits(mode, number as u128)
    }

    /// All bits clear: 0, null or +0.0.
    pub fn zero(mode: Mode) -> Value {
        Value { bits: 0, mode }
    }

    /// The most negative integer of a mode.
    pub fn signed_min(mode: Mode) -> Value {
        Value::from_bits(mode, (mode.mask() >> 1) + 1)
    }

    /// All bits set.
    pub fn all_ones(mode: Mode) -> Value {
        Value::int(mode, -1)
    }

    /// The least integer of a mode, read as signed or as unsigned.
    pub fn least(mode: Mode, signed: bool) -> Value {
        if signed { Value::signed_min(mode) } else { Value::zero(mode) }
    }

    /// The greatest integer of a mode, read as signed or as unsigned.
    pub fn greatest(mode: Mode, signed: bool) -> Value {
        !Value::least(mode, signed)
    }

    /// The mode.
    #[inline]
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// The bits, which for an integer are its unsigned reading.
    #[inline]
    pub fn bits(self) -> u128 {
        self.bits
    }

    /// The two's-complement reading.
    #[inline]
    pub fn signed(self) -> i128 {
        let mask = self.mode.mask();
        (if self.bits > mask >> 1 { self.bits | !mask } else { self.bits }) as i128
    }

    /// An integer as a signed or an unsigned number. An unsigned one of 128 bits may wrap.
    pub fn number(self, signed: bool) -> i128 {
        if signed { self.signed() } else { self.bits as i128 }
    }

    /// The nearest `f64` to a float.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(float::convert(self, Mode::F64).bits as u64)
    }

    /// Are all bits clear?
    #[inline]
    pub fn is_zero(self) -> bool {
        self.bits == 0
    }

    /// Are all bits set?
    pub fn is_all_ones(self) -> bool {
        (!self).is_zero()
    }

    /// Is the top bit set?
    pub fn is_negative(self) -> bool {
        self.bits > self.mode.mask() >> 1
    }

    /// Is this a float that is not a number?
    pub fn is_nan(self) -> bool {
        self.mode.is_float() && float::compare(self, self).is_none()
    }

    /// Is this a float that is no further from zero than the smallest normal one? Both zeros are.
    pub fn is_tiny(self) -> bool {
        self.mode.is_float() && float::is_tiny(self)
    }

    /// The order of two integers, read as signed or as unsigned.
    pub fn order(self, other: Value, signed: bool) -> Ordering {
        if signed { self.signed().cmp(&other.signed()) } else { self.bits.cmp(&other.bits) }
    }

    /// Shifts to the right, and fills with the sign.
    pub fn shift_right_signed(self, count: u32) -> Value {
        Value::int(self.mode, self.signed() >> count.min(127))
    }

    /// The `k` for which this is 2 to the power `k`.
    pub fn exact_log2(self) -> Option<u32> {
        self.bits.is_power_of_two().then(|| self.bits.trailing_zeros())
    }

    /// This value as a shift count, if it is below the width of `mode`.
    pub fn as_count(self, mode: Mode) -> Option<u32> {
        (self.bits < mode.bits().into()).then_some(self.bits as u32)
    }

    /// Truncates to `mode`, or extends to it with zeros or with the sign.
    #[inline]
    pub fn resize(self, mode: Mode, signed: bool) -> Value {
        Value::from_bits(mode, if signed { self.signed() as u128 } else { self.bits })
    }

    /// Does truncating to `mode` and extending again give this value back?
    pub fn fits(self, mode: Mode, signed: bool) -> bool {
        self.resize(mode, signed).resize(self.mode, signed) == self
    }

    /// Reads a scalar from the bytes that a Store of it writes.
    pub fn from_memory(mode: Mode, bytes: &[u8], big_endian: bool) -> Value {
        let append = |bits: u128, byte: &u8| bits << 8 | u128::from(*byte);
        let bits = if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        Value::from_bits(mode, bits)
    }

    /// Fills `bytes`, of which there are [`Mode::bytes`], as a Store of this scalar does.
    pub fn to_memory(self, bytes: &mut [u8], big_endian: bool) {
        bytes.copy_from_slice(&self.bits.to_le_bytes()[..bytes.len()]);
        if big_endian {
            bytes.reverse();
        }
    }
}

macro_rules! from_primitive {
    ($($from:ty => $mode:ident, $bits:expr;)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Value {
                Value::from_bits(Mode::$mode, $bits(value) as u128)
            }
        }
    )*};
}

from_primitive! {
    bool => B, u8::from;
    i8 => I8, i8::cast_unsigned;
    i16 => I16, i16::cast_unsigned;
    i32 => I32, i32::cast_unsigned;
    i64 => I64, i64::cast_unsigned;
    f32 => F32, f32::to_bits;
    f64 => F64, f64::to_bits;
}

macro_rules! wrapping_operator {
    ($($trait:ident $method:ident $on_bits:ident;)*) => {$(
        impl ops::$trait for Value {
            type Output = Value;
            #[inline]
            fn $method(self, other: Value) -> Value {
                Value::from_bits(self.mode, self.bits.$on_bits(other.bits))
            }
        }

        impl ops::$trait<i128> for Value {
            type Output = Value;
            #[inline]
            fn $method(self, other: i128) -> Value {
                Value::from_bits(self.mode, self.bits.$on_bits(other as u128))
            }
        }
    )*};
}

wrapping_operator! {
    Add add wrapping_add;
    Sub sub wrapping_sub;
    Mul mul wrapping_mul;
    BitAnd bitand bitand;
    BitOr bitor bitor;
    BitXor bitxor bitxor;
}

impl ops::Neg for Value {
    type Output = Value;
    fn neg(self) -> Value {
        Value::from_bits(self.mode, self.bits.wrapping_neg())
    }
}

impl ops::Not for Value {
    type Output = Value;
    fn not(self) -> Value {
        Value::from_bits(self.mode, !self.bits)
    }
}

impl ops::Shl<u32> for Value {
    type Output = Value;
    fn shl(self, count: u32) -> Value {
        Value::from_bits(self.mode, self.bits.unbounded_shl(count))
    }
}

/// Fills with zeros.
impl ops::Shr<u32> for Value {
    type Output = Value;
    fn shr(self, count: u32) -> Value {
        Value::from_bits(self.mode, self.bits.unbounded_shr(count))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mode {
            Mode::B => write!(f, "{}", self.bits),
            Mode::F32 if !self.is_nan() => write!(f, "{:?}", f32::from_bits(self.bits as u32)),
            Mode::F64 if !self.is_nan() => write!(f, "{:?}", f64::from_bits(self.bits as u64)),
            mode if mode.is_float() => write!(f, "{:#x}", self.bits),
            _ => write!(f, "{}", self.signed()),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.mode)
    }
}
