//! The operations behind the Builtin op.

use rustc_apfloat::Round;

use super::arith::{compare, multiply_high};
use super::float;
use crate::ir::{Comparison, Op, Value};

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident $name:literal $arity:literal $pure:literal;)*) => {
        /// What a Builtin node does. Its operands are memory and the arguments; its results are Projs from 1 on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Builtin {
            $($(#[$doc])* $variant,)*
        }

        impl Builtin {
            /// Every builtin.
            pub const ALL: &[Builtin] = &[$(Builtin::$variant),*];
            const ROWS: &[(&str, usize, bool)] = &[$(($name, $arity, $pure)),*];
        }
    };
}

builtins! {
    /// Copies bytes between ranges that are equal or apart: destination, source, length.
    MemCopy "memcpy" 3 false;
    /// Copies bytes between any two ranges: destination, source, length.
    MemMove "memmove" 3 false;
    /// Fills a range: destination, byte, length.
    MemSet "memset" 3 false;
    /// Yields a mark for the memory that Alloc has handed out so far.
    StackSave "stacksave" 0 false;
    /// Frees what Alloc has handed out since the mark.
    StackRestore "stackrestore" 1 false;
    /// The slot at this address is in use from here on. Its content is unspecified until it is written.
    LifetimeStart "lifetime.start" 1 false;
    /// The slot at this address is not used until its lifetime starts again, so another may share its place.
    LifetimeEnd "lifetime.end" 1 false;
    /// Stops the program.
    Trap "trap" 0 false;
    /// The number of leading zeros; the width for 0.
    Clz "clz" 1 true;
    /// The number of trailing zeros; the width for 0.
    Ctz "ctz" 1 true;
    /// The number of set bits.
    Popcount "popcount" 1 true;
    /// The lowest bit of the number of set bits.
    Parity "parity" 1 true;
    /// One more than the number of trailing zeros; 0 for 0.
    Ffs "ffs" 1 true;
    /// The bytes in reverse order.
    Bswap "bswap" 1 true;
    /// The high half of the first two arguments, joined and shifted left by the third modulo the width.
    FunnelLeft "fshl" 3 true;
    /// The low half of the first two arguments, joined and shifted right by the third modulo the width.
    FunnelRight "fshr" 3 true;
    /// The signed minimum.
    SMin "smin" 2 true;
    /// The signed maximum.
    SMax "smax" 2 true;
    /// The unsigned minimum.
    UMin "umin" 2 true;
    /// The unsigned maximum.
    UMax "umax" 2 true;
    /// The sum, and whether it overflows as signed.
    SAddOverflow "sadd.with.overflow" 2 true;
    /// The sum, and whether it overflows as unsigned.
    UAddOverflow "uadd.with.overflow" 2 true;
    /// The difference, and whether it overflows as signed.
    SSubOverflow "ssub.with.overflow" 2 true;
    /// The difference, and whether it overflows as unsigned.
    USubOverflow "usub.with.overflow" 2 true;
    /// The product, and whether it overflows as signed.
    SMulOverflow "smul.with.overflow" 2 true;
    /// The product, and whether it overflows as unsigned.
    UMulOverflow "umul.with.overflow" 2 true;
    /// A float with its sign cleared.
    FAbs "fabs" 1 true;
    /// The first float with the sign of the second.
    CopySign "copysign" 2 true;
    /// A float rounded down.
    Floor "floor" 1 true;
    /// A float rounded up.
    Ceil "ceil" 1 true;
    /// A float rounded toward zero.
    Trunc "trunc" 1 true;
    /// A float rounded to the nearest integer, halves away from zero.
    Round "round" 1 true;
    /// `a * b + c`, which the target may round once or twice.
    FMulAdd "fmuladd" 3 true;
}

impl Builtin {
    /// The name in dumps and in `.fir` files.
    pub fn name(self) -> &'static str {
        Builtin::ROWS[self as usize].0
    }

    /// The number of arguments.
    pub fn arity(self) -> usize {
        Builtin::ROWS[self as usize].1
    }

    /// Do the results depend on the arguments alone, with no effect?
    pub fn is_pure(self) -> bool {
        Builtin::ROWS[self as usize].2
    }

    /// Does it start or end the lifetime of a slot?
    pub fn marks_lifetime(self) -> bool {
        matches!(self, Builtin::LifetimeStart | Builtin::LifetimeEnd)
    }

    /// Is there a second result, of mode `b`?
    pub fn reports_overflow(self) -> bool {
        (Builtin::SAddOverflow as u8..=Builtin::UMulOverflow as u8).contains(&(self as u8))
    }

    /// The result of a pure builtin, in the mode of its first argument, and whether it overflowed.
    pub fn evaluate(self, arguments: &[Value]) -> Option<(Value, bool)> {
        use Builtin as B;
        let a = *arguments.first()?;
        let (mode, width) = (a.mode(), a.mode().bits());
        let count = |count: u32| Value::from_bits(mode, count.into());
        let pick = |comparison, b| if compare(comparison, a, b) { a } else { b };
        let sign = Value::signed_min(mode);
        let value = match (self, &arguments[1..]) {
            (B::Clz, []) => count(a.bits().leading_zeros() - (128 - width)),
            (B::Ctz, []) => count(a.bits().trailing_zeros().min(width)),
            (B::Popcount, []) => count(a.bits().count_ones()),
            (B::Parity, []) => count(a.bits().count_ones() & 1),
            (B::Ffs, []) => count(if a.is_zero() { 0 } else { a.bits().trailing_zeros() + 1 }),
            (B::Bswap, []) => Value::from_bits(mode, a.bits().swap_bytes() >> (128 - width)),
            (B::FunnelLeft | B::FunnelRight, &[b, by]) => {
                let by = (by.bits() % u128::from(width)) as u32;
                let left = if self == B::FunnelLeft { by } else { width - by };
                a << left | b >> (width - left)
            }
            (B::SMin, &[b]) => pick(Comparison::SLT, b),
            (B::SMax, &[b]) => pick(Comparison::SGT, b),
            (B::UMin, &[b]) => pick(Comparison::ULT, b),
            (B::UMax, &[b]) => pick(Comparison::UGT, b),
            (B::SAddOverflow, &[b]) => return Some((a + b, (!(a ^ b) & (a ^ (a + b))).is_negative())),
            (B::UAddOverflow, &[b]) => return Some((a + b, (a + b).bits() < a.bits())),
            (B::SSubOverflow, &[b]) => return Some((a - b, ((a ^ b) & (a ^ (a - b))).is_negative())),
            (B::USubOverflow, &[b]) => return Some((a - b, a.bits() < b.bits())),
            (B::SMulOverflow, &[b]) => {
                return Some((a * b, multiply_high(a, b, true).signed() != (a * b).signed() >> 127));
            }
            (B::UMulOverflow, &[b]) => return Some((a * b, !multiply_high(a, b, false).is_zero())),
            (B::FAbs, []) => a & !sign,
            (B::CopySign, &[b]) => a & !sign | b & sign,
            (B::Floor, []) => float::round(a, Round::TowardNegative),
            (B::Ceil, []) => float::round(a, Round::TowardPositive),
            (B::Trunc, []) => float::round(a, Round::TowardZero),
            (B::Round, []) => float::round(a, Round::NearestTiesToAway),
            (B::FMulAdd, &[b, c]) => float::binary(Op::Add, float::binary(Op::Mul, a, b)?, c)?,
            _ => return None,
        };
        Some((value, false))
    }
}
