//! The evaluator against Rust's own arithmetic.

use irscope::ir::{Builtin, Conversion, divide, evaluate, shift_modulus};
use irscope::prelude::*;

/// Defines a function that checks each integer op on two operands of one of Rust's types.
macro_rules! check_against {
    ($name:ident, $signed:ty, $unsigned:ty) => {
        fn $name(a: $signed, b: $signed) {
            let mode = Mode::int(<$signed>::BITS).unwrap();
            let value = |x: $signed| Value::int(mode, x.into());
            let unsigned = |x: $unsigned| value(x.cast_signed());
            let operands = [value(a), value(b)];
            let binary = |op, attr| evaluate(op, mode, attr, &operands).unwrap();
            let ua = a.cast_unsigned();
            let ub = b.cast_unsigned();

            assert_eq!(binary(Op::Add, Attr::None), value(a.wrapping_add(b)));
            assert_eq!(binary(Op::Sub, Attr::None), value(a.wrapping_sub(b)));
            assert_eq!(binary(Op::Mul, Attr::None), value(a.wrapping_mul(b)));
            assert_eq!(binary(Op::And, Attr::None), value(a & b));
            assert_eq!(binary(Op::Or, Attr::None), value(a | b));
            assert_eq!(binary(Op::Eor, Attr::None), value(a ^ b));

            let modulo_width = Attr::Shift(Some(mode.bits() as u16));
            assert_eq!(binary(Op::Shl, modulo_width), value(a.wrapping_shl(b as u32)));
            assert_eq!(binary(Op::Shr, modulo_width), unsigned(ua.wrapping_shr(b as u32)));
            assert_eq!(binary(Op::Shrs, modulo_width), value(a.wrapping_shr(b as u32)));

            let (_, high) = ua.carrying_mul(ub, 0);
            assert_eq!(binary(Op::Mulh, Attr::Signed(false)), unsigned(high));
            if let Some(product) = i128::from(a).checked_mul(b.into()) {
                assert_eq!(binary(Op::Mulh, Attr::Signed(true)).signed(), product >> mode.bits().min(127));
            }

            let signed_division = a.checked_div(b).map(|quotient| (value(quotient), value(a % b)));
            let unsigned_division = ua.checked_div(ub).map(|quotient| (unsigned(quotient), unsigned(ua % ub)));
            assert_eq!(divide(value(a), value(b), true), signed_division);
            assert_eq!(divide(value(a), value(b), false), unsigned_division);

            let outcomes = [a == b, a != b, ua < ub, ua <= ub, ua > ub, ua >= ub, a < b, a <= b, a > b, a >= b];
            for (comparison, holds) in Comparison::INTEGER.into_iter().zip(outcomes) {
                assert_eq!(binary(Op::Cmp, Attr::Compare(comparison)), holds.into());
            }

            assert_eq!(overflows(Builtin::SAddOverflow, operands), a.checked_add(b).is_none());
            assert_eq!(overflows(Builtin::SSubOverflow, operands), a.checked_sub(b).is_none());
            assert_eq!(overflows(Builtin::SMulOverflow, operands), a.checked_mul(b).is_none());
            assert_eq!(overflows(Builtin::UAddOverflow, operands), ua.checked_add(ub).is_none());
            assert_eq!(overflows(Builtin::USubOverflow, operands), ua.checked_sub(ub).is_none());
            assert_eq!(overflows(Builtin::UMulOverflow, operands), ua.checked_mul(ub).is_none());

            assert_eq!(result(Builtin::Clz, &[value(a)]).bits(), a.leading_zeros().into());
            assert_eq!(result(Builtin::Ctz, &[value(a)]).bits(), a.trailing_zeros().into());
            assert_eq!(result(Builtin::Popcount, &[value(a)]).bits(), a.count_ones().into());
            assert_eq!(result(Builtin::Bswap, &[value(a)]), value(a.swap_bytes()));
            assert_eq!(result(Builtin::SMin, &operands), value(a.min(b)));
            assert_eq!(result(Builtin::UMax, &operands), unsigned(ua.max(ub)));
            let rotation = [value(a), value(a), value(b)];
            assert_eq!(result(Builtin::FunnelLeft, &rotation), value(a.rotate_left(b as u32)));
            assert_eq!(result(Builtin::FunnelRight, &rotation), value(a.rotate_right(b as u32)));
        }
    };
}

check_against!(check_i8, i8, u8);
check_against!(check_i32, i32, u32);
check_against!(check_i64, i64, u64);
check_against!(check_i128, i128, u128);

fn result(builtin: Builtin, arguments: &[Value]) -> Value {
    let (value, _) = builtin.evaluate(arguments).unwrap();
    value
}

fn overflows(builtin: Builtin, arguments: [Value; 2]) -> bool {
    let (_, overflows) = builtin.evaluate(&arguments).unwrap();
    overflows
}

fn each_pair<T: Copy>(items: &[T], check: impl Fn(T, T)) {
    for &a in items {
        for &b in items {
            check(a, b);
        }
    }
}

fn convert(value: Value, to: Mode, signed: bool) -> Value {
    evaluate(Op::Conv, to, Attr::Convert(Conversion { signed, saturating: true }), &[value]).unwrap()
}

#[test]
fn integers() {
    each_pair(&Vec::from_iter(i8::MIN..=i8::MAX), check_i8);
    each_pair(&[0, 1, -1, 7, 33, i32::MIN, i32::MAX, 0x1234_5678], check_i32);
    each_pair(&[0, 1, -1, 7, 65, i64::MIN, i64::MAX, -0x1234_5678_9ABC], check_i64);
    each_pair(&[0, 1, -1, 7, 129, i128::MIN, i128::MAX, 3 << 100], check_i128);
}

/// Rust has no such types, so the exact result is computed in a wide one.
#[test]
fn integers_of_odd_widths() {
    for width in [1, 2, 3, 5, 7] {
        let mode = Mode::int(width).unwrap();
        let values: Vec<Value> = (0..1 << width).map(|bits| Value::from_bits(mode, bits)).collect();
        each_pair(&values, |a, b| {
            check_odd_width(a, b, true, [Builtin::SAddOverflow, Builtin::SSubOverflow, Builtin::SMulOverflow]);
            check_odd_width(a, b, false, [Builtin::UAddOverflow, Builtin::USubOverflow, Builtin::UMulOverflow]);
            let joined = a.bits() << width | b.bits();
            let count = b.bits() as u32 % width;
            assert_eq!(result(Builtin::FunnelRight, &[a, b, b]), Value::from_bits(mode, joined >> count));
            assert_eq!(result(Builtin::FunnelLeft, &[a, b, b]), Value::from_bits(mode, joined << count >> width));
            let distance = b.bits() as u32 % shift_modulus(mode, None);
            let shift = |op| evaluate(op, mode, Attr::Shift(None), &[a, b]).unwrap();
            assert_eq!(shift(Op::Shl), Value::from_bits(mode, a.bits() << distance));
            assert_eq!(shift(Op::Shrs), Value::int(mode, a.signed() >> distance));
        });
    }
}

fn check_odd_width(a: Value, b: Value, signed: bool, checked: [Builtin; 3]) {
    let mode = a.mode();
    let read = |value: Value| value.resize(Mode::I128, signed).signed();
    let fits = |number| read(Value::int(mode, number)) == number;
    let x = read(a);
    let y = read(b);
    for (builtin, exact) in checked.into_iter().zip([x + y, x - y, x * y]) {
        assert_eq!(builtin.evaluate(&[a, b]), Some((Value::int(mode, exact), !fits(exact))), "{builtin:?} {a:?} {b}");
    }
    assert_eq!(evaluate(Op::Mulh, mode, Attr::Signed(signed), &[a, b]), Some(Value::int(mode, (x * y) >> mode.bits())));
    let quotient = x.checked_div(y).filter(|&quotient| fits(quotient));
    assert_eq!(divide(a, b, signed), quotient.map(|quotient| (Value::int(mode, quotient), Value::int(mode, x % y))));
}

const FLOATS: [f64; 14] =
    [0.0, -0.0, 1.0, 0.1, -0.9, -1.0, 2.0, -2.75, 1e308, 5e-324, 3e9, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

#[track_caller]
fn assert_same(ours: Value, native: impl Into<Value>) {
    let native = native.into();
    assert!(ours == native || ours.is_nan() && native.is_nan(), "{ours:?} is not {native:?}");
}

#[test]
fn floats() {
    each_pair(&FLOATS, |a, b| {
        // The host computes in `f64`, and software in `f128`, which is wide enough for rounding twice to do no harm.
        for mode in [Mode::F64, Mode::F128] {
            let operands = [a, b].map(|x| convert(x.into(), mode, false));
            for (op, native) in [(Op::Add, a + b), (Op::Sub, a - b), (Op::Mul, a * b), (Op::Div, a / b)] {
                let ours = evaluate(op, mode, Attr::None, &operands).unwrap();
                assert_same(convert(ours, Mode::F64, false), native);
            }
            let compare = |comparison| evaluate(Op::Cmp, Mode::B, Attr::Compare(comparison), &operands).unwrap();
            assert_same(compare(Comparison::ULT), a < b);
            assert_same(compare(Comparison::EQ.negated(mode)), a != b);
        }
        let (quotient, remainder) = divide(a.into(), b.into(), false).unwrap();
        assert_same(quotient, a / b);
        assert_same(remainder, a % b);
        assert_same(result(Builtin::CopySign, &[a.into(), b.into()]), a.copysign(b));
    });
    for a in FLOATS {
        assert_same(result(Builtin::Floor, &[a.into()]), a.floor());
        assert_same(result(Builtin::Ceil, &[a.into()]), a.ceil());
        assert_same(result(Builtin::Round, &[a.into()]), a.round());
        assert_same(convert(a.into(), Mode::F32, true), a as f32);
        assert_same(convert((a as i64).into(), Mode::F32, true), a as i64 as f32);
        assert_same(convert((a as i64).into(), Mode::F64, false), (a as i64).cast_unsigned() as f64);
    }
}

#[test]
fn conversions_saturate_at_every_width() {
    for width in 1..=128 {
        let mode = Mode::int(width).unwrap();
        let unused = 128 - width;
        for a in FLOATS {
            let signed = (a as i128).clamp(i128::MIN >> unused, i128::MAX >> unused);
            let unsigned = (a as u128).min(u128::MAX >> unused);
            assert_eq!(convert(a.into(), mode, true), Value::int(mode, signed), "{a}");
            assert_eq!(convert(a.into(), mode, false), Value::from_bits(mode, unsigned), "{a}");
        }
    }
}
