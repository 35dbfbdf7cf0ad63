//! Instrumentation says where an effect goes, and the toolkit threads memory through it.
//!
//! It runs on the file that its argument names: `cargo run --example own_instrumentation -- program.ll`.

use irscope::ir::{Access, Init, Variable};
use irscope::prelude::*;

const COUNTER: Access = Access { mode: Mode::I64, align: 8, volatile: false };

/// Gives each function an array `counts`, and lets each block add one to its element as it begins.
fn count_blocks(run: &mut Run) -> irscope::Result<()> {
    for function in run.program().functions() {
        let Some(g) = run.program().graph(function).filter(|g| g.reason_to_skip().is_none()) else { continue };
        let entries: Vec<Point> = g.cfg().body().map(Point::Entry).collect();
        let array = g.context().array(Type::of(Mode::I64), entries.len() as u64).expect("it is smaller than the graph");
        run.rewrite("count-blocks", function, |program| {
            let counts = program.add_variable("counts", Variable::new(array, Init::Zero))?;
            program.edit(function, |g| g.insert_effects(&entries, |g, at, memory| add_one(g, memory, counts, at)))
        })?;
    }
    Ok(())
}

/// Adds one to an element of `counts`, and gives the memory after that.
fn add_one(g: &mut Edit, memory: Node, counts: Entity, index: usize) -> Node {
    let first = g.address(counts);
    let counter = g.offset(first, 8 * index as i64);
    let (memory, count) = g.load_from(memory, counter, COUNTER);
    let one = g.int(Mode::I64, 1);
    let more = g.add(count, one);
    g.store_to(memory, counter, more, COUNTER)
}

fn main() -> irscope::Result<()> {
    irscope::random::check_pass(pass!(count_blocks));

    let mut program = load(std::env::args().nth(1).unwrap_or_else(|| "examples/sample.ll".to_owned()), ())?;
    Pipeline::standard().then(pass!(count_blocks)).verifying(true).run(&mut program, ())?;
    println!("instrumented {} functions", program.functions().len());
    Ok(())
}
