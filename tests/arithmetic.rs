//! The evaluator against Rust's own arithmetic, and the rules against the evaluator.

use irscope::ir::{Builtin, Conversion, divide, evaluate};
use irscope::prelude::*;
use irscope::rules::{ARITHMETIC, BITWISE, COMPARISONS, CONVERSIONS, FLOATS, SELECTIONS, SHIFTS, check_rule};

macro_rules! agrees_with_rust {
    ($signed:ty, $unsigned:ty, $values:expr) => {
        let mode = Mode::int(<$signed>::BITS).unwrap();
        let value = |x: $signed| Value::int(mode, x.into());
        for (a, b) in $values.flat_map(|a: $signed| $values.map(move |b: $signed| (a, b))) {
            let (operands, ua, ub) = ([value(a), value(b)], a as $unsigned, b as $unsigned);
            let binary = |op, attr| evaluate(op, mode, attr, &operands).unwrap();
            let plain = [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a & b, a | b, a ^ b];
            assert_eq!(
                [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Eor].map(|op| binary(op, Attr::None)),
                plain.map(value)
            );
            let shifted = [a.wrapping_shl(b as u32), ua.wrapping_shr(b as u32) as $signed, a.wrapping_shr(b as u32)];
            assert_eq!(
                [Op::Shl, Op::Shr, Op::Shrs].map(|op| binary(op, Attr::Shift(Some(mode.bits() as u16)))),
                shifted.map(value)
            );
            assert_eq!(binary(Op::Mulh, Attr::Signed(false)), value(ua.carrying_mul(ub, 0).1 as $signed));
            if let Some(product) = i128::from(a).checked_mul(b.into()) {
                assert_eq!(binary(Op::Mulh, Attr::Signed(true)).signed(), product >> mode.bits().min(127));
            }
            assert_eq!(divide(value(a), value(b), true), a.checked_div(b).map(|q| (value(q), value(a % b))));
            assert_eq!(
                divide(value(a), value(b), false),
                ua.checked_div(ub).map(|q| (value(q as _), value((ua % ub) as _)))
            );
            let outcomes = [a == b, a != b, ua < ub, ua <= ub, ua > ub, ua >= ub, a < b, a <= b, a > b, a >= b];
            assert_eq!(Comparison::INTEGER.map(|test| binary(Op::Cmp, Attr::Compare(test))), outcomes.map(Value::from));
            let checked = [
                Builtin::SAddOverflow,
                Builtin::SSubOverflow,
                Builtin::SMulOverflow,
                Builtin::UAddOverflow,
                Builtin::UMulOverflow,
            ];
            let overflows = [
                a.overflowing_add(b).1,
                a.overflowing_sub(b).1,
                a.overflowing_mul(b).1,
                ua.overflowing_add(ub).1,
                ua.overflowing_mul(ub).1,
            ];
            assert_eq!(checked.map(|builtin| builtin.evaluate(&operands).unwrap().1), overflows);
            let counted = [Builtin::Clz, Builtin::Ctz, Builtin::Popcount]
                .map(|builtin| builtin.evaluate(&operands[..1]).unwrap().0.bits() as u32);
            assert_eq!(counted, [a.leading_zeros(), a.trailing_zeros(), a.count_ones()]);
        }
    };
}

#[test]
fn integers() {
    agrees_with_rust!(i8, u8, (i8::MIN..=i8::MAX));
    agrees_with_rust!(i32, u32, [0, 1, -1, 7, 33, i32::MIN, i32::MAX, 0x1234_5678].into_iter());
    agrees_with_rust!(i64, u64, [0, 1, -1, 7, 65, i64::MIN, i64::MAX, -0x1234_5678_9ABC].into_iter());
    agrees_with_rust!(i128, u128, [0, 1, -1, 7, 129, i128::MIN, i128::MAX, 3 << 100].into_iter());
}

#[test]
fn floats() {
    let values = [0.0, -0.0, 1.0, 0.1, -2.75, 1e308, 5e-324, 3e9, f64::INFINITY, f64::NAN];
    let same = |ours: Option<Value>, native: Value| {
        ours.is_some_and(|ours| ours == native || ours.is_nan() && native.is_nan())
    };
    for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
        let binary = |op, attr| evaluate(op, Mode::F64, attr, &[a.into(), b.into()]);
        for (op, native) in [(Op::Add, a + b), (Op::Sub, a - b), (Op::Mul, a * b)] {
            assert!(same(binary(op, Attr::None), native.into()), "{op:?} {a} {b}");
        }
        assert!(same(divide(a.into(), b.into(), false).map(|both| both.0), (a / b).into()));
        assert_eq!(binary(Op::Cmp, Attr::Compare(Comparison::ULT)), Some((a < b).into()));
        assert_eq!(binary(Op::Cmp, Attr::Compare(Comparison::EQ.negated(Mode::F64))), Some((a != b).into()));
        let convert = |to, value: Value| {
            evaluate(Op::Conv, to, Attr::Convert(Conversion { signed: true, saturating: true }), &[value])
        };
        assert!(
            same(convert(Mode::F32, a.into()), (a as f32).into())
                && same(convert(Mode::I32, a.into()), (a as i32).into())
        );
        assert!(same(convert(Mode::F32, (a as i64).into()), (a as i64 as f32).into()));
    }
}

#[test]
fn the_built_in_rules_hold() {
    check_rules(&[ARITHMETIC, BITWISE, SHIFTS, CONVERSIONS, COMPARISONS, SELECTIONS, FLOATS].concat());
}

#[test]
#[ignore = "takes minutes: run it in release mode after changing a rule"]
fn the_built_in_rules_hold_for_three_whole_bytes() {
    use rayon::prelude::*;
    let rules = [ARITHMETIC, BITWISE, SHIFTS, CONVERSIONS, COMPARISONS, SELECTIONS].concat();
    rules.par_iter().for_each(|rule| _ = check_rule(rule, 24).unwrap());
}

#[test]
fn wrong_rules_do_not() {
    rules! { WRONG for Int:
        "no-wrapping": Cmp[r](Add(x, Const(1)), x) if r == Comparison::SGT => Const(true);
        "one-byte-wrong": And(x, Const(c)) if c.bits() == 0x5B => x;
        "guard-never-holds": Not(x) if x.bits() > 200 => x;
        "mixes-modes": Zext(x) => x;
    }
    let reasons: Vec<String> = WRONG.iter().map(|rule| check_rule(rule, 16).unwrap_err().reason).collect();
    for (reason, start) in reasons.iter().zip(["turns 0 into 1", "turns", "never fires", "mixes modes"]) {
        assert!(reason.starts_with(start), "{reason}");
    }
}
