//! The evaluator of constant folding, specialised for the common ops and modes.
//!
//! Nothing is computed here. Each closure calls the one evaluator with an op, a mode and an attribute that are
//! constants, and the compiler reduces that call to the few instructions which this case needs.

use crate::ir::{Attr, Builtin, Comparison, Conversion, Mode, Op, Value, divide, evaluate};

/// Runs `$body` if `$value` is one of the cases, with the constant `$name` standing for it.
macro_rules! with_constant {
    ($name:ident: $ty:ty = $value:expr, [$($case:expr),*], $body:block) => {$(
        if $value == $case {
            const $name: $ty = $case;
            $body
        }
    )*};
}

macro_rules! with_integer {
    ($name:ident = $mode:expr, $body:block) => {
        with_constant!($name: Mode = $mode, [Mode::B, Mode::I8, Mode::I16, Mode::I32, Mode::I64], $body)
    };
}

macro_rules! with_float {
    ($name:ident = $mode:expr, $body:block) => {
        with_constant!($name: Mode = $mode, [Mode::F32, Mode::F64], $body)
    };
}

macro_rules! with_number {
    ($name:ident = $mode:expr, $body:block) => {
        with_integer!($name = $mode, $body);
        with_float!($name = $mode, $body);
    };
}

/// The closure for a pure op of two operands of one mode.
macro_rules! of_two {
    ($op:expr, $attr:expr, $operands:expr => $result:expr) => {
        Some(|left, right| word(evaluate($op, $result, $attr, &[value($operands, left), value($operands, right)])))
    };
}

macro_rules! of_one {
    ($op:expr, $attr:expr, $operand:expr => $result:expr) => {
        Some(|operand, _| word(evaluate($op, $result, $attr, &[value($operand, operand)])))
    };
}

type Compute = fn(u64, u64) -> u64;

#[inline]
fn value(mode: Mode, word: u64) -> Value {
    Value::from_bits(mode, word.into())
}

/// The evaluator has a result for every op that is specialised here.
#[inline]
fn word(result: Option<Value>) -> u64 {
    result.map_or(0, |value| value.bits() as u64)
}

/// A pointer computes as an integer of its width does.
pub(super) fn as_number(mode: Mode) -> Mode {
    if mode.is_pointer() { mode.as_int() } else { mode }
}

/// For an op whose two operands and result have this mode.
pub(super) fn arithmetic(op: Op, attr: Attr, mode: Mode) -> Option<Compute> {
    with_number!(MODE = mode, {
        with_constant!(OP: Op = op, [Op::Add, Op::Sub, Op::Mul], {
            return of_two!(OP, Attr::None, MODE => MODE);
        });
    });
    with_integer!(MODE = mode, {
        with_constant!(OP: Op = op, [Op::And, Op::Or, Op::Eor], {
            return of_two!(OP, Attr::None, MODE => MODE);
        });
    });
    with_constant!(MODE: Mode = mode, [Mode::I32, Mode::I64], {
        if attr == Attr::Shift(None) {
            with_constant!(OP: Op = op, [Op::Shl, Op::Shr, Op::Shrs], {
                return of_two!(OP, Attr::Shift(None), MODE => MODE);
            });
        }
        if op == Op::Mulh {
            with_constant!(ATTR: Attr = attr, [Attr::Signed(false), Attr::Signed(true)], {
                return of_two!(Op::Mulh, ATTR, MODE => MODE);
            });
        }
    });
    None
}

pub(super) fn comparison(comparison: Comparison, mode: Mode) -> Option<Compute> {
    use Comparison as C;
    with_integer!(MODE = mode, {
        with_constant!(TEST: C = comparison, [C::EQ, C::NE, C::ULT, C::ULE, C::UGT, C::UGE], {
            return of_two!(Op::Cmp, Attr::Compare(TEST), MODE => Mode::B);
        });
        with_constant!(TEST: C = comparison, [C::SLT, C::SLE, C::SGT, C::SGE], {
            return of_two!(Op::Cmp, Attr::Compare(TEST), MODE => Mode::B);
        });
    });
    with_float!(MODE = mode, {
        with_constant!(RELATION: u8 = comparison.relation(), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14], {
            return of_two!(Op::Cmp, Attr::Compare(C::new(RELATION, false)), MODE => Mode::B);
        });
    });
    None
}

/// For Not and Minus.
pub(super) fn negation(op: Op, mode: Mode) -> Option<Compute> {
    with_number!(MODE = mode, {
        with_constant!(OP: Op = op, [Op::Not, Op::Minus], {
            return of_one!(OP, Attr::None, MODE => MODE);
        });
    });
    None
}

pub(super) fn conversion(how: Conversion, from: Mode, to: Mode) -> Option<Compute> {
    if how.saturating {
        return None;
    }
    with_constant!(SIGNED: bool = how.signed, [false, true], {
        const ATTR: Attr = Attr::Convert(Conversion { signed: SIGNED, saturating: false });
        with_number!(FROM = from, {
            with_number!(TO = to, {
                return of_one!(Op::Conv, ATTR, FROM => TO);
            });
        });
    });
    None
}

/// For a Sel, from its pointer, index and stride.
pub(super) fn element_address(mode: Mode) -> Option<fn(u64, u64, u64) -> u64> {
    with_constant!(MODE: Mode = mode, [Mode::I32, Mode::I64], {
        return Some(|pointer, index, stride| {
            let distance = word(evaluate(Op::Mul, MODE, Attr::None, &[value(MODE, index), value(MODE, stride)]));
            word(evaluate(Op::Add, MODE, Attr::None, &[value(MODE, pointer), value(MODE, distance)]))
        });
    });
    None
}

/// For Div and Mod.
pub(super) fn division(op: Op, signed: bool, mode: Mode) -> Option<fn(u64, u64) -> Option<u64>> {
    with_float!(MODE = mode, {
        with_constant!(OP: Op = op, [Op::Div, Op::Mod], {
            return Some(|dividend, divisor| {
                Some(word(evaluate(OP, MODE, Attr::None, &[value(MODE, dividend), value(MODE, divisor)])))
            });
        });
    });
    with_constant!(MODE: Mode = mode, [Mode::I32, Mode::I64], {
        with_constant!(SIGNED: bool = signed, [false, true], {
            with_constant!(OP: Op = op, [Op::Div, Op::Mod], {
                return Some(|dividend, divisor| {
                    let (quotient, remainder) = divide(value(MODE, dividend), value(MODE, divisor), SIGNED)?;
                    Some(word(Some(if OP == Op::Div { quotient } else { remainder })))
                });
            });
        });
    });
    None
}

/// For a pure builtin with one result, of the mode of its arguments.
pub(super) fn builtin(builtin: Builtin, mode: Mode) -> Option<fn(u64, u64, u64) -> u64> {
    use Builtin as B;
    macro_rules! specialise {
        ($mode:ident, $arity:literal, [$($case:expr),*]) => {
            with_constant!(BUILTIN: B = builtin, [$($case),*], {
                return Some(|first, second, third| {
                    let arguments = [value($mode, first), value($mode, second), value($mode, third)];
                    word(BUILTIN.evaluate(&arguments[..$arity]).map(|(result, _)| result))
                });
            })
        };
    }
    with_constant!(MODE: Mode = mode, [Mode::I32, Mode::I64], {
        specialise!(MODE, 1, [B::Clz, B::Ctz, B::Popcount, B::Bswap]);
        specialise!(MODE, 2, [B::SMin, B::SMax, B::UMin, B::UMax]);
        specialise!(MODE, 3, [B::FunnelLeft, B::FunnelRight]);
    });
    with_float!(MODE = mode, {
        specialise!(MODE, 1, [B::FAbs]);
        specialise!(MODE, 3, [B::FMulAdd]);
    });
    None
}
