//! `x / c`, `x % c` and `x * c` after `constant-operations`, against Rust's arithmetic.

use irscope::prelude::*;
use rayon::prelude::*;

/// A program whose function `f` returns the quotient, the remainder and the product, and divides no more.
fn optimised(mode: Mode, constant: i128, signed: bool, pipeline: &Pipeline) -> (Program, Entity) {
    let mut program = Program::default();
    let f = program.declare("f", &Signature::new(&[mode], &[mode; 3])).unwrap();
    let body = |b: &mut Builder| {
        b.use_rules(None);
        let x = b.param(0);
        let c = b.int(mode, constant);
        let results = [b.div(x, c, signed), b.rem(x, c, signed), b.mul(x, c)];
        b.ret(&results);
    };
    Builder::build(&mut program, f, (), body).unwrap();
    pipeline.run(&mut program, ()).unwrap();
    let g = program.graph(f).unwrap();
    assert!(g.nodes_of_class(OpFlags::DIVISION).is_empty());
    (program, f)
}

fn check_constant(mode: Mode, c: i128, signed: bool, dividends: &[i128], pipeline: &Pipeline) {
    let (program, f) = optimised(mode, c, signed, pipeline);
    let read = |number: i128| {
        let value = Value::int(mode, number);
        if signed { value.signed() } else { value.bits() as i128 }
    };
    // A reciprocal that is too coarse fails first just below the last multiple of the divisor.
    let last_multiple = -1 - read(-1) % read(c);
    let critical = [c - 1, c, 1 - c, last_multiple, last_multiple - 1];
    let mut interpreter = Interpreter::new(&program);
    for &x in dividends.iter().chain(&critical) {
        let expected = [read(x) / read(c), read(x) % read(c), x.wrapping_mul(c)].map(|n| Value::int(mode, n));
        assert_eq!(interpreter.call(f, &[Value::int(mode, x)]).unwrap(), expected, "{x} by {c}, signed: {signed}");
    }
}

fn check_constants(mode: Mode, constants: impl IntoIterator<Item = i128>, dividends: &[i128]) {
    let pipeline: Pipeline = "divmod,constant-operations".parse().unwrap();
    for c in constants {
        if c != 0 {
            check_constant(mode, c, false, dividends, &pipeline);
            check_constant(mode, c, true, dividends, &pipeline);
        }
    }
}

#[test]
fn constant_operations_are_exact() {
    check_constants(Mode::I8, 0..256, &Vec::from_iter(0..256));
    check_constants(Mode::I16, 0..65536, &[0, 1, 32766, 32767, 32768, 32769, 65534, 65535]);
    check_constants(Mode::I16, [3, 7, 10, 641, -7, 32767], &Vec::from_iter(0..65536));
    for mode in [Mode::I32, Mode::I64] {
        let top = 1 << (mode.bits() - 1);
        let dividends = [0, 1, -1, top - 1, top, top + 1, 0x1234_5678_9ABC_DEF1];
        check_constants(mode, -300..300, &dividends);
        check_constants(mode, top - 3..top + 3, &dividends);
    }
}

#[test]
#[ignore = "2^33 cases: run it in release mode after changing the pass"]
fn constant_operations_are_exact_for_all_16_bit_pairs() {
    let dividends = Vec::from_iter(0..65536);
    (0..256).into_par_iter().for_each(|high| check_constants(Mode::I16, high * 256..(high + 1) * 256, &dividends));
}
