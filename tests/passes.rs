//! Each pass on the small graphs in `passes/`, whose heads say which rewrites it must make, and how often.

mod common;

use std::collections::BTreeSet;

use irscope::format::text;
use irscope::pass::inline::Budgets;
use irscope::prelude::*;

#[test]
fn every_pass_and_kind_makes_its_rewrites_and_keeps_the_results() {
    let (mut kinds, mut passes, mut wrong) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for entry in common::path("tests/passes").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let (name, before) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let (program, report) = common::check(common::header(&before, "passes"), Format::Text, &before, ());
        for (rule, count) in common::header(&before, "makes").split(' ').map(|pair| pair.split_once('=').unwrap()) {
            if report.rules()[rule] != count.parse::<i64>().unwrap() {
                wrong.push(format!("{name}: {:?}", report.rules()));
            }
            kinds.insert(Pipeline::standard().rewrites().iter().find(|it| it.name == rule).unwrap().kind);
        }
        passes.extend(report.passes.iter().map(|pass| pass.name.to_string()));
        let removed = report.optimisations.iter().map(|kind| format!("; {} {:?}\n", kind.name, kind.removed.largest()));
        insta::assert_snapshot!(name, removed.collect::<String>() + &text::to_string(&program));
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(Vec::from_iter(kinds), Kind::ALL);
    assert_eq!(passes, Pass::built_in().iter().map(|pass| pass.name().to_owned()).collect());
}

/// `x op c` for each constant, as it is after `constant-operations`, against Rust's arithmetic.
fn check_constants(mode: Mode, constants: impl Iterator<Item = i128>, dividends: &[i128]) {
    let pipeline: Pipeline = "divmod,constant-operations".parse().unwrap();
    for (c, signed) in constants.flat_map(|c| [(c, false), (c, true)]).filter(|&(c, _)| c != 0) {
        let mut program = Program::default();
        let f = program.declare("f", &Signature::new(&[mode], &[mode; 3])).unwrap();
        let body = |b: &mut Builder| {
            b.use_rules(None);
            let (x, c) = (b.param(0), b.int(mode, c));
            let results = [b.div(x, c, signed), b.rem(x, c, signed), b.mul(x, c)];
            b.ret(&results);
        };
        Builder::build(&mut program, f, (), body).unwrap();
        pipeline.run(&mut program, ()).unwrap();
        let g = program.graph(f).unwrap();
        assert!(g.nodes().all(|n| !g.op(n).is_division()));
        let read =
            |value| if signed { Value::int(mode, value).signed() } else { Value::int(mode, value).bits() as i128 };
        let mut interpreter = Interpreter::new(&program);
        for &x in dividends.iter().chain(&[c - 1, c, 1 - c, -1 - read(-1) % read(c), -2 - read(-1) % read(c)]) {
            let expected =
                [read(x) / read(c), read(x) % read(c), x.wrapping_mul(c)].map(|value| Value::int(mode, value));
            assert_eq!(interpreter.call(f, &[Value::int(mode, x)]).unwrap(), expected, "{x} by {c}, signed: {signed}");
        }
    }
}

#[test]
fn constant_operations_are_exact() {
    check_constants(Mode::I8, 0..256, &Vec::from_iter(0..256));
    check_constants(Mode::I16, 0..65536, &[0, 1, 32766, 32767, 32768, 32769, 65534, 65535]);
    check_constants(Mode::I16, [3, 7, 10, 641, -7, 32767].into_iter(), &Vec::from_iter(0..65536));
    for (mode, top) in [(Mode::I32, 1 << 31), (Mode::I64, 1 << 63)] {
        check_constants(
            mode,
            (-300..300).chain(top - 3..top + 3),
            &[0, 1, -1, top - 1, top, top + 1, 0x1234_5678_9ABC_DEF1],
        );
    }
}

#[test]
#[ignore = "2^33 cases: run it in release mode after changing the pass"]
fn constant_operations_are_exact_for_all_16_bit_pairs() {
    use rayon::prelude::*;
    (0..256)
        .into_par_iter()
        .for_each(|high| check_constants(Mode::I16, high * 256..(high + 1) * 256, &Vec::from_iter(0..65536)));
}

#[test]
fn the_inliner_names_each_refusal() {
    let mut stats = Stats::default();
    let mut program = load(common::path("tests/data/refusals.ll"), ()).unwrap();
    let budgets = Budgets { callee: 30, tiny: 0, recursion: 0, ..Budgets::default() };
    "inline".parse::<Pipeline>().unwrap().with_inlining(budgets).verifying(true).run(&mut program, &mut stats).unwrap();
    let report = stats.report(&program);
    let remarks = &report.function("caller").unwrap().remarks;
    assert_eq!(remarks.len(), 19);
    // Each callee is named after what must become of its call.
    for remark in remarks {
        let expected =
            [("", "indirect"), ("caller", "recursion-budget")].into_iter().find(|row| row.0 == remark.callee);
        assert_eq!(remark.outcome, expected.map_or(&*remark.callee, |row| row.1));
    }
}

#[test]
fn inlining_leads_unwinding_to_the_outer_pad() {
    let mut program = load(common::path("tests/data/unwinding.ll"), ()).unwrap();
    Pipeline::standard().verifying(true).run(&mut program, ()).unwrap();
    let mut text = Vec::new();
    irscope::format::llvm::write(&program, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!((text.matches("invoke void @throws").count(), text.matches("define").count()), (3, 1));
    assert!(text.contains("cleanup catch ptr null") && !text.contains("resume"), "{text}");
}
