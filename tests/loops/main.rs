//! The passes that change the shape of loops, on random programs and on hard shapes. Their fixtures are in
//! `tests/passes/`.

mod reasons;
mod scale;
mod unrolling;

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
    "unroll-partly(size=500,factor=2,exits=9)",
    "unroll-partly(size=900,factor=4,defer=false)",
];

fn pipeline(text: &str) -> Pipeline {
    text.parse().unwrap()
}

/// Runs some passes with the verifier, and says how often they have made a rewrite.
fn rewrites_made(program: &mut Program, passes: &str, rewrite: &str) -> usize {
    let mut stats = Stats::default();
    pipeline(passes).verifying(true).run(program, &mut stats).unwrap();
    stats.report(program).rules()[rewrite] as usize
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

#[test]
fn rotation_makes_no_phi_for_what_no_round_changes() {
    let text = "define void @f(ptr %reader) {
                entry:
                  br label %head
                head:
                  %field = getelementptr i8, ptr %reader, i64 16
                  %at = load i32, ptr %field
                  %has_more = icmp slt i32 %at, 9
                  br i1 %has_more, label %body, label %done
                body:
                  %next = add i32 %at, 1
                  store i32 %next, ptr %field
                  br label %head
                done:
                  ret void
                }";
    let mut program = Format::Llvm.read("f.ll", text, ()).unwrap();
    assert_eq!(rewrites_made(&mut program, "rotate", "rotate-loop"), 1);
    let g = program.function("f").unwrap();
    let around = g.loops().all()[0];
    assert_eq!(g.blocks_of(&around), [around.header]);
    assert!(g.preheader(&around).is_some());
    assert!(g.phis(around.header).all(|phi| !g.mode(phi).is_pointer()));
}
