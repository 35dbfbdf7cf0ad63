//! Each part of the library on one thread: `cargo bench --bench library`.
//!
//! The small input is the sample program. The large one is the file in `$LARGE`, or else a generated one.

mod common;

use std::fmt;
use std::io::sink;
use std::sync::LazyLock;

use divan::{Bencher, black_box};
use irscope::analysis::dataflow::{KnownBits, ValueRange};
use irscope::analysis::{self, Cfg, Dominators, Loops};
use irscope::dump::{Csv, Dot, Html, Json, Simple, Vcg};
use irscope::format::{llvm, text};
use irscope::ir::Analysis;
use irscope::prelude::*;

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    divan::Divan::default().max_time(std::time::Duration::from_millis(500)).config_with_args().main();
}

/// What is measured, and on which input. It prints as `name/small` or `name/large`.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    is_large: bool,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.name, if self.is_large { "large" } else { "small" })
    }
}

/// Each of some names with each input.
fn cases(names: &[&'static str]) -> Vec<Case> {
    names.iter().flat_map(|&name| [false, true].map(|is_large| Case { name, is_large })).collect()
}

const SMALL: &[u8] = include_bytes!("../examples/sample.ll");

static LARGE: LazyLock<Vec<u8>> = LazyLock::new(|| match std::env::var_os("LARGE") {
    Some(file) => std::fs::read(file).unwrap(),
    None => common::generate("branches", 20_000).into(),
});

impl Case {
    fn input(self) -> &'static [u8] {
        if self.is_large { &LARGE } else { SMALL }
    }
}

/// Reads an input, and runs these passes on it.
fn program(input: &[u8], passes: &str, mut hooks: impl Hooks) -> Program {
    let pipeline: Pipeline = passes.parse().unwrap();
    let source = Format::Llvm.open("input.ll", input, &mut hooks).unwrap();
    let (program, _) = pipeline.read_and_run(source, hooks).unwrap();
    program
}

#[divan::bench(args = [10, 100_000])]
fn building(operations: i32) -> Program {
    let mut program = Program::default();
    let f = program.declare("f", &Signature::new(&[Mode::I32], &[Mode::I32])).unwrap();
    let body = |b: &mut Builder| {
        let x = b.param(0);
        let mut result = x;
        for number in 0..operations {
            let number = b.constant(number);
            let product = b.mul(result, x);
            result = b.eor(product, number);
        }
        b.ret(&[result]);
    };
    Builder::build(&mut program, f, (), body).unwrap();
    program
}

#[divan::bench(args = cases(&["walk", "block-wise", "users", "cfg", "dominators", "loops", "verify"]))]
fn analyses(bencher: Bencher, case: Case) {
    let program = program(case.input(), "none", ());
    let work: fn(View) = match case.name {
        "walk" => |g| drop(g.depth_first(Order::Post)),
        "block-wise" => |g| drop(g.block_wise()),
        "users" => |g| drop(g.along_users(Order::Post)),
        "cfg" => |g| drop(Cfg::compute(&g)),
        "dominators" => |g| drop(Dominators::compute(&g)),
        "loops" => |g| drop(Loops::compute(&g)),
        _ => |g| analysis::verify(g).unwrap(),
    };
    bench_each_function(bencher, &program, work);
}

fn bench_each_function(bencher: Bencher, program: &Program, work: fn(View)) {
    bencher.bench(|| {
        for g in program.graphs() {
            black_box(work)(g);
        }
    });
}

/// The sparse solver, on what `default` leaves.
#[divan::bench(args = cases(&["known-bits", "ranges"]))]
fn dataflow(bencher: Bencher, case: Case) {
    let program = program(case.input(), "default", ());
    let work: fn(View) = match case.name {
        "known-bits" => |g| drop(g.solve::<KnownBits>()),
        _ => |g| drop(g.solve::<ValueRange>()),
    };
    bench_each_function(bencher, &program, work);
}

/// Each pass, on what the passes before it in `default` leave.
#[divan::bench(args = cases(&Pass::built_in().iter().map(Pass::name).collect::<Vec<_>>()))]
fn passes(bencher: Bencher, case: Case) {
    let standard = Pipeline::standard();
    let earlier: Vec<&str> = standard.passes().iter().map(Pass::name).take_while(|&name| name != case.name).collect();
    let program = program(case.input(), &earlier.join(","), ());
    let pass: Pipeline = case.name.parse().unwrap();
    bencher.with_inputs(|| program.clone()).bench_refs(|program| pass.run(program, ()).unwrap());
}

#[divan::bench(args = cases(&["no-observer", "empty", "statistics"]))]
fn observers(case: Case) {
    struct Empty;
    impl Hooks for Empty {}
    match case.name {
        "no-observer" => drop(program(case.input(), "default", ())),
        "empty" => drop(program(case.input(), "default", Empty)),
        _ => drop(program(case.input(), "default", Stats::default())),
    }
}

#[divan::bench(args = cases(&["census", "simple", "csv", "json", "html", "dot", "vcg", "ll", "fir"]))]
fn writing(bencher: Bencher, case: Case) {
    let mut stats = Stats::default();
    let program = program(case.input(), "default", &mut stats);
    let largest = program.graphs().max_by_key(|g| g.node_count()).unwrap();
    let subject = Subject { report: &stats.report(&program), graphs: &[largest] };
    bencher.bench_local(|| match case.name {
        "census" => {
            black_box(stats.report(&program));
            Ok(())
        }
        "simple" => Simple::default().dump(subject, &mut sink()),
        "csv" => Csv.dump(subject, &mut sink()),
        "json" => Json.dump(subject, &mut sink()),
        "html" => Html::default().dump(subject, &mut sink()),
        "dot" => Dot::default().dump(subject, &mut sink()),
        "vcg" => Vcg::default().dump(subject, &mut sink()),
        "ll" => llvm::write(&program, sink()),
        _ => text::write(&program, sink()),
    });
}

#[divan::bench(args = cases(&["ll", "fir", "ir"]))]
fn reading(bencher: Bencher, case: Case) {
    let (format, text) = match case.name {
        "ll" => (Format::Llvm, case.input().to_vec()),
        "fir" => (Format::Text, text::to_string(&program(case.input(), "none", ())).into()),
        _ => (Format::Firm, firm_input(if case.is_large { 200_000 } else { 0 }).into()),
    };
    bencher.bench(|| format.read(case.name, &text, ()).unwrap());
}

/// A libFirm file of the tests, with a chain of so many more Adds before its Return.
fn firm_input(adds: usize) -> String {
    // The file has the block 60, the values 30 and 64, and no number from 100 on.
    let mut chain = String::new();
    let mut previous = 64;
    for number in 100..100 + adds {
        chain += &format!("Add {number} 60 {previous} 30\n");
        previous = number;
    }
    include_str!("../tests/data/kinds.ir").replace("Return 70", &(chain + "Return 70"))
}

/// `weighted_sum` of the sample on so many numbers.
#[divan::bench(args = [10, 100_000])]
fn interpreting(bencher: Bencher, count: i32) {
    let program = program(SMALL, "default", ());
    bencher.bench(|| {
        let mut interpreter = Interpreter::new(&program);
        let array = interpreter.memory().allocate(4 * count as u64).unwrap();
        let arguments = [interpreter.memory().pointer(array), count.into()];
        interpreter.call(program.lookup("weighted_sum").unwrap(), &arguments).unwrap()
    });
}
