//! The operations behind the Builtin op.

use rustc_apfloat::Round;

use super::arith::{compare, multiply_high};
use super::float;
use crate::ir::{Comparison, Op, Value};

/// What the table says about one builtin.
struct Row {
    name: &'static str,
    arity: usize,
    is_pure: bool,
}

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
            const ROWS: &[Row] = &[$(Row { name: $name, arity: $arity, is_pure: $pure }),*];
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
    /// The signed sum, or the nearest number that fits.
    SAddSaturating "sadd.sat" 2 true;
    /// The unsigned sum, or the greatest number.
    UAddSaturating "uadd.sat" 2 true;
    /// The signed difference, or the nearest number that fits.
    SSubSaturating "ssub.sat" 2 true;
    /// The unsigned difference, or 0.
    USubSaturating "usub.sat" 2 true;
    /// Some truth value, the same throughout a run. It is true if LLVM's optimiser runs over the written code, and false
    /// if only its back end does.
    OptimisedAgain "optimised.again" 0 true;
}

impl Builtin {
    /// The name in dumps and in `.fir` files.
    pub fn name(self) -> &'static str {
        Builtin::ROWS[self as usize].name
    }

    /// The number of arguments.
    pub fn arity(self) -> usize {
        Builtin::ROWS[self as usize].arity
    }

    /// Do the results depend on the arguments alone, with no effect?
    pub fn is_pure(self) -> bool {
        Builtin::ROWS[self as usize].is_pure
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(self, arguments: &[Value]) -> Option<(Value, bool)> {
        let value = match *arguments {
            [a] => self.of_one(a),
            [a, b] if self.reports_overflow() => return self.with_overflow(a, b),
            [a, b] => self.of_two(a, b),
            [a, b, c] => self.of_three(a, b, c),
            _ => None,
        };
        Some((value?, false))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of_one(self, a: Value) -> Option<Value> {
        let mode = a.mode();
        let unused_bits = 128 - mode.bits();
        let number = |count: u32| Value::from_bits(mode, count.into());
        Some(match self {
            Builtin::Clz => number(a.bits().leading_zeros() - unused_bits),
            Builtin::Ctz => number(a.bits().trailing_zeros().min(mode.bits())),
            Builtin::Popcount => number(a.bits().count_ones()),
            Builtin::Parity => number(a.bits().count_ones() & 1),
            Builtin::Ffs if a.is_zero() => a,
            Builtin::Ffs => number(a.bits().trailing_zeros() + 1),
            Builtin::Bswap => Value::from_bits(mode, a.bits().swap_bytes() >> unused_bits),
            Builtin::FAbs => without_sign(a),
            Builtin::Floor => float::round(a, Round::TowardNegative),
            Builtin::Ceil => float::round(a, Round::TowardPositive),
            Builtin::Trunc => float::round(a, Round::TowardZero),
            Builtin::Round => float::round(a, Round::NearestTiesToAway),
            _ => return None,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of_two(self, a: Value, b: Value) -> Option<Value> {
        let first_if = |comparison| if compare(comparison, a, b) { a } else { b };
        Some(match self {
            Builtin::SMin => first_if(Comparison::SLT),
            Builtin::SMax => first_if(Comparison::SGT),
            Builtin::UMin => first_if(Comparison::ULT),
            Builtin::UMax => first_if(Comparison::UGT),
            Builtin::SAddSaturating => Builtin::SAddOverflow.or_on_overflow(a, b, signed_limit(a))?,
            Builtin::SSubSaturating => Builtin::SSubOverflow.or_on_overflow(a, b, signed_limit(a))?,
            Builtin::UAddSaturating => Builtin::UAddOverflow.or_on_overflow(a, b, Value::all_ones(a.mode()))?,
            Builtin::USubSaturating => Builtin::USubOverflow.or_on_overflow(a, b, Value::zero(a.mode()))?,
            Builtin::CopySign => without_sign(a) | (b & Value::signed_min(b.mode())),
            _ => return None,
        })
    }

    fn or_on_overflow(self, a: Value, b: Value, limit: Value) -> Option<Value> {
        let (result, overflows) = self.with_overflow(a, b)?;
        Some(if overflows { limit } else { result })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of_three(self, a: Value, b: Value, c: Value) -> Option<Value> {
        let width = a.mode().bits();
        let count = || (c.bits() % u128::from(width)) as u32;
        match self {
            Builtin::FunnelLeft => Some((a << count()) | (b >> (width - count()))),
            Builtin::FunnelRight => Some((a << (width - count())) | (b >> count())),
            Builtin::FMulAdd => float::binary(Op::Add, float::binary(Op::Mul, a, b)?, c),
            _ => None,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_overflow(self, a: Value, b: Value) -> Option<(Value, bool)> {
        let result = match self {
            Builtin::SAddOverflow | Builtin::UAddOverflow => a + b,
            Builtin::SSubOverflow | Builtin::USubOverflow => a - b,
            _ => a * b,
        };
        let have_same_sign = a.is_negative() == b.is_negative();
        let has_changed_sign = result.is_negative() != a.is_negative();
        let overflows = match self {
            Builtin::SAddOverflow => have_same_sign && has_changed_sign,
            Builtin::SSubOverflow => !have_same_sign && has_changed_sign,
            Builtin::UAddOverflow => result.bits() < a.bits(),
            Builtin::USubOverflow => a.bits() < b.bits(),
            // A product fits if its high half only repeats the sign of the low one.
            Builtin::SMulOverflow => multiply_high(a, b, true) != result.shift_right_signed(a.mode().bits()),
            Builtin::UMulOverflow => !multiply_high(a, b, false).is_zero(),
            _ => return None,
        };
        Some((result, overflows))
    }
}

/// A signed sum or difference overflows on the side of its first operand.
fn signed_limit(first: Value) -> Value {
    if first.is_negative() { Value::least(first.mode(), true) } else { Value::greatest(first.mode(), true) }
}

fn without_sign(float: Value) -> Value {
    float & !Value::signed_min(float.mode())
}
