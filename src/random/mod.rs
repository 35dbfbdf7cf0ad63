//! Random programs and control-flow graphs, as proptest strategies (feature `proptest`).
//!
//! The programs are valid, never trap and always end. They have loops (irreducible ones too), switches, memory,
//! calls, recursion, and integers of every width. They shrink, so a failure comes with a small `.fir` text.
//!
//! ```
//! use irscope::prelude::*;
//!
//! fn swap_sums(g: &mut Edit) {
//!     for sum in g.walk_op(Op::Add) {
//!         let (left, right) = (g.input(sum, 0), g.input(sum, 1));
//!         g.rewrite("swap", sum, |g| {
//!             let swapped = g.add(right, left);
//!             g.replace(sum, swapped);
//!         });
//!     }
//! }
//!
//! irscope::random::check_pass(pass!(swap_sums));
//! ```

mod builder;
mod recipe;

use std::fmt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::build::Builder;
use crate::interp::{Interpreter, Stop};
use crate::ir::{Hooks, Make, Mode, Program, Signature, Value};
use crate::pass::Pipeline;

/// A random program. Its function `main` takes two `i64`, prints with `putchar`, and returns an `i64` that depends on
/// all that it has computed. It debug-prints as `.fir`.
#[derive(Clone)]
pub struct Sample {
    functions: Vec<recipe::Function>,
    /// The arguments to try it with.
    pub arguments: [Value; 2],
}

impl Sample {
    /// Builds the program, with nothing folded.
    pub fn build(&self, hooks: impl Hooks) -> Program {
        builder::build(&self.functions, hooks).expect("every recipe makes a valid program")
    }

    /// What this program, or one made from it, returns and prints for the sample's arguments.
    pub fn behaviour(&self, program: &Program) -> (Result<Vec<Value>, Stop>, Vec<u8>) {
        let mut interpreter = Interpreter::new(program).fuel(50_000_000);
        let main = program.lookup("main").unwrap_or_default();
        (interpreter.call(main, &self.arguments).map_err(|trap| trap.stop), interpreter.output().to_vec())
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "; main{:?}\n{}", self.arguments, crate::format::text::to_string(&self.build(())))
    }
}

/// Random programs.
pub fn programs() -> impl Strategy<Value = Sample> {
    let argument = || recipe::number().prop_map(|number| Value::int(Mode::I64, number));
    (proptest::collection::vec(recipe::function(), 1..4), [argument(), argument()])
        .prop_map(|(functions, arguments)| Sample { functions, arguments })
}

/// A random control-flow graph: for each block, its successors. A block without any returns; block 0 is the first.
#[derive(Clone, Debug)]
pub struct Flow(pub Vec<Vec<usize>>);

impl Flow {
    /// A program whose one function, `flow`, has these blocks and computes nothing. It need not end.
    pub fn build(&self) -> Program {
        let mut program = Program::default();
        let body = |b: &mut Builder<'_, '_>| {
            let (selector, blocks) = (b.param(0), self.0.iter().map(|_| b.new_block()).collect::<Vec<_>>());
            b.jump(blocks[0]);
            for (&block, successors) in blocks.iter().zip(&self.0) {
                b.switch_to(block);
                match successors[..] {
                    [] => b.ret(&[]),
                    [only] => b.jump(blocks[only]),
                    [default, ref others @ ..] => {
                        b.switch(
                            selector,
                            &(0..).zip(others.iter().map(|&other| blocks[other])).collect::<Vec<_>>(),
                            blocks[default],
                        );
                    }
                }
            }
        };
        let function = program.declare("flow", &Signature::new(&[Mode::I32], &[]));
        function
            .and_then(|function| Builder::build(&mut program, function, (), body))
            .expect("every flow makes a valid graph");
        program
    }
}

/// Random control-flow graphs, with endless loops, irreducible loops and blocks that cannot be reached.
pub fn flows() -> impl Strategy<Value = Flow> {
    proptest::collection::vec(proptest::collection::vec(0..64usize, 0..4), 1..40).prop_map(|blocks| {
        Flow(
            blocks
                .iter()
                .map(|successors| successors.iter().map(|successor| successor % blocks.len()).collect())
                .collect(),
        )
    })
}

/// A small program on which a pipeline goes wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}\n\n{sample:?}")]
pub struct Counterexample {
    /// What goes wrong.
    pub reason: String,
    /// The program, shrunk.
    pub sample: Sample,
}

/// Runs a pipeline on `cases` random programs, which depend on `seed` alone. It looks for one that no longer verifies,
/// or no longer behaves the same.
pub fn find_counterexample(pipeline: &Pipeline, cases: u32, seed: u64) -> Option<Counterexample> {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 4000,
        ..Config::default()
    };
    let pipeline = pipeline.clone().verifying(true);
    let outcome = TestRunner::new(config).run(&programs(), |sample| {
        let mut program = sample.build(());
        let before = sample.behaviour(&program);
        pipeline.run(&mut program, ()).map_err(|error| TestCaseError::fail(error.to_string()))?;
        match sample.behaviour(&program) {
            after if after == before => Ok(()),
            after => Err(TestCaseError::fail(format!("`main` gave {before:?} before, and {after:?} after"))),
        }
    });
    match outcome {
        Err(TestError::Fail(reason, sample)) => Some(Counterexample { reason: reason.to_string(), sample }),
        Ok(()) | Err(TestError::Abort(_)) => None,
    }
}

/// Checks a pass or a pipeline on 200 random programs, both as they are built and after [`Pipeline::light`].
///
/// # Panics
///
/// With a minimal program, if one no longer verifies or no longer behaves the same.
pub fn check_pass(pipeline: impl Into<Pipeline>) {
    let pipeline = pipeline.into();
    for (seed, pipeline) in [(1, pipeline.clone()), (2, pipeline.preceded_by(&Pipeline::light()))] {
        if let Some(counterexample) = find_counterexample(&pipeline, 100, seed) {
            panic!("{:?} goes wrong: {counterexample}", pipeline.passes());
        }
    }
}
