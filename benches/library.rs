//! Each part of the library on one thread: `cargo bench --bench library`.
//!
//! The small input is the sample program. The large one is the file in `$LARGE`, or else a generated one.

mod common;

use std::io::sink;
use std::sync::LazyLock;

use divan::Bencher;
use irscope::analysis::{self, Cfg, Dominators, Loops};
use irscope::dump::{Csv, Dot, Html, Json, Simple, Vcg};
use irscope::format::{llvm, text};
use irscope::ir::Analysis;
use irscope::prelude::*;

const SIZES: [&str; 2] = ["small", "large"];

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    divan::Divan::default().max_time(std::time::Duration::from_millis(500)).config_with_args().main();
}

fn input(size: &str) -> &'static [u8] {
    static LARGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        std::env::var_os("LARGE")
            .map_or_else(|| common::generate("branches", 20_000).into(), |file| std::fs::read(file).unwrap())
    });
    if size == "small" { include_bytes!("../examples/sample.ll") } else { &LARGE }
}

fn program(size: &str, passes: &str, mut hooks: impl Hooks) -> Program {
    let source = Format::Llvm.open(size, input(size), &mut hooks).unwrap();
    passes.parse::<Pipeline>().unwrap().read_and_run(source, hooks).unwrap().0
}

/// Each of some names with each size, as `name/size`.
fn cases(names: &[&str]) -> Vec<String> {
    names.iter().flat_map(|name| SIZES.map(|size| format!("{name}/{size}"))).collect()
}

#[divan::bench(args = [10, 100_000])]
fn building(operations: i32) -> Program {
    let mut program = Program::default();
    let f = program.declare("f", &Signature::new(&[Mode::I32], &[Mode::I32])).unwrap();
    let body = |b: &mut Builder| {
        let x = b.param(0);
        let result = (0..operations).fold(x, |value, number| {
            let (number, product) = (b.constant(number), b.mul(value, x));
            b.eor(product, number)
        });
        b.ret(&[result]);
    };
    Builder::build(&mut program, f, (), body).unwrap();
    program
}

#[divan::bench(args = cases(&["walk", "block-wise", "users", "cfg", "dominators", "loops", "verify"]))]
fn analyses(bencher: Bencher, case: &str) {
    let (name, size) = case.split_once('/').unwrap();
    let program = program(size, "none", ());
    let work: fn(View) = match name {
        "walk" => |g| drop(g.depth_first(Order::Post)),
        "block-wise" => |g| drop(g.block_wise()),
        "users" => |g| drop(g.along_users(Order::Post)),
        "cfg" => |g| drop(Cfg::compute(&g)),
        "dominators" => |g| drop(Dominators::compute(&g)),
        "loops" => |g| drop(Loops::compute(&g)),
        _ => |g| analysis::verify(g).unwrap(),
    };
    bencher.bench(|| program.graphs().for_each(divan::black_box(work)));
}

/// Each pass, on what the passes before it in `default` leave.
#[divan::bench(args = cases(&Pass::built_in().iter().map(Pass::name).collect::<Vec<_>>()))]
fn passes(bencher: Bencher, case: &str) {
    let (name, size) = case.split_once('/').unwrap();
    let earlier: Vec<_> =
        Pipeline::standard().passes().iter().map(Pass::name).take_while(|&other| other != name).collect();
    let (program, pass) = (program(size, &earlier.join(","), ()), name.parse::<Pipeline>().unwrap());
    bencher.with_inputs(|| program.clone()).bench_refs(|program| pass.run(program, ()).unwrap());
}

#[divan::bench(args = cases(&["no-observer", "empty", "statistics"]))]
fn observers(case: &str) {
    struct Empty;
    impl Hooks for Empty {}
    match case.split_once('/').unwrap() {
        ("no-observer", size) => drop(program(size, "default", ())),
        ("empty", size) => drop(program(size, "default", Empty)),
        (_, size) => drop(program(size, "default", Stats::default())),
    }
}

#[divan::bench(args = cases(&["census", "simple", "csv", "json", "html", "dot", "vcg", "ll", "fir"]))]
fn writing(bencher: Bencher, case: &str) {
    let ((name, size), mut stats) = (case.split_once('/').unwrap(), Stats::default());
    let program = program(size, "default", &mut stats);
    let largest = program.graphs().max_by_key(|g| g.node_count()).unwrap();
    let subject = Subject { report: &stats.report(&program), graphs: &[largest] };
    bencher.bench_local(|| match name {
        "census" => {
            divan::black_box(stats.report(&program));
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
fn reading(bencher: Bencher, case: &str) {
    let (format, text) = match case.split_once('/').unwrap() {
        ("ll", size) => (Format::Llvm, input(size).to_vec()),
        ("fir", size) => (Format::Text, text::to_string(&program(size, "none", ())).into()),
        (_, size) => {
            let more = (100..if size == "small" { 100 } else { 200_000 })
                .map(|n| format!("Add {n} 60 {} 30\n", if n == 100 { 64 } else { n - 1 }));
            (
                Format::Firm,
                include_str!("../tests/data/kinds.ir")
                    .replace("Return 70", &(more.collect::<String>() + "Return 70"))
                    .into(),
            )
        }
    };
    bencher.bench(|| format.read(case, &text, ()).unwrap());
}

/// `weighted_sum` of the sample on so many numbers.
#[divan::bench(args = [10, 100_000])]
fn interpreting(bencher: Bencher, count: i32) {
    let program = program("small", "default", ());
    bencher.bench(|| {
        let mut interpreter = Interpreter::new(&program);
        let array = interpreter.memory().allocate(4 * count as u64).unwrap();
        let arguments = [interpreter.memory().pointer(array), count.into()];
        interpreter.call(program.lookup("weighted_sum").unwrap(), &arguments).unwrap()
    });
}
