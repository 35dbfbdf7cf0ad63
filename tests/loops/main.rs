//! The passes that change the shape of loops, on random programs and on hard shapes. Their fixtures are in
//! `tests/passes/`.

use irscope::prelude::*;
use irscope::random::{Checker, flows};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Each pass with limits so wide that it takes nearly every loop.
const EAGER: [&str; 7] = [
    "rotate(size=500,calls=true)",
    "empty-loops",
    "unroll-fully(size=2000)",
    "unswitch(size=500)",
    "peel-loops(size=500)",
    "unroll(size=500,factor=2,exits=9)",
    "unroll(size=900,factor=4,defer=false)",
];

fn pipeline(text: &str) -> Pipeline {
    text.parse().unwrap()
}

fn check(text: &str) {
    let cases = std::env::var("IRSCOPE_CASES").map_or(40, |number| number.parse().unwrap());
    if let Err(failure) = Checker::default().cases(cases).check(pipeline(text)) {
        panic!("{text}: {failure}");
    }
}

#[test]
fn each_pass_keeps_what_random_programs_do() {
    for pass in EAGER {
        check(&format!("scalars,simplify,{pass},{pass}"));
    }
}

#[test]
fn each_pass_keeps_what_rotated_loops_do() {
    for pass in EAGER {
        check(&format!("light,rotate(size=500,calls=true),{pass},simplify,control-flow"));
    }
}

#[test]
fn the_passes_keep_endless_and_irreducible_flow_valid() {
    let config = Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let all = pipeline(&format!("light,{0},light,{0}", EAGER.join(",")));
    let outcome = TestRunner::new(config).run(&flows(), |flow| {
        all.clone().verifying(true).run(&mut flow.build(), ()).unwrap();
        Ok(())
    });
    outcome.unwrap();
}
