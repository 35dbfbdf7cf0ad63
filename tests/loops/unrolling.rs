//! Partial unrolling against real runs, and the hints that steer it.

use irscope::ir::{Builtin, LoopHints, Unroll, proj};
use irscope::prelude::*;

use crate::{pipeline, rewrites_made};

/// A loop over eight bits, from the low byte of `f`'s argument to a bound in the next. `f` hashes the rounds.
fn counting(start: &str, step: i32, predicate: &str, bound: &str) -> Program {
    let text = format!(
        "define i32 @f(i32 %both) {{
         entry:
           %low = trunc i32 %both to i8
           %shifted = lshr i32 %both, 8
           %high = trunc i32 %shifted to i8
           br label %loop
         loop:
           %i = phi i8 [{start}, %entry], [%next, %loop]
           %hash = phi i32 [1, %entry], [%more, %loop]
           %phase = and i8 %i, 3
           %mixed = add i8 %phase, %i
           %wide = zext i8 %mixed to i32
           %scaled = mul i32 %hash, 31
           %more = add i32 %scaled, %wide
           %next = add i8 %i, {step}
           %again = icmp {predicate} i8 %next, {bound}
           br i1 %again, label %loop, label %done
         done:
           ret i32 %more
         }}"
    );
    Format::Llvm.read("counting.ll", text, ()).unwrap()
}

/// Does what LLVM's optimiser would: answers that it runs.
fn optimise_again(g: &mut Edit) {
    for question in g.walk_op(Op::Builtin) {
        if g.builtin(question) == Some(Builtin::OptimisedAgain) {
            g.rewrite("answer", question, |g| {
                let yes = g.constant(true);
                g.replace_proj(question, proj::RESULT, yes);
            });
        }
    }
}

/// Checks that the loop is unrolled, and computes what it did whichever way the guard for LLVM goes.
fn check(original: &Program, factor: usize) {
    let mut unrolled = original.clone();
    assert_eq!(rewrites_made(&mut unrolled, &format!("unroll-partly(size=99,factor={factor})"), "unroll-loop"), 1);
    let mut deferred = unrolled.clone();
    Pipeline::from(pass!(optimise_again)).run(&mut deferred, ()).unwrap();

    let f = original.lookup("f").unwrap();
    let mut runs = [original, &unrolled, &deferred].map(Interpreter::new);
    for low in [0, 1, 6, 127, 128, 250, 255] {
        for high in (0..12).chain(124..131).chain(250..256) {
            let [before, after, again] = runs.each_mut().map(|run| run.call(f, &[(high << 8 | low).into()]).unwrap());
            assert_eq!([&after, &again], [&before; 2], "from {low} to {high} by {factor}");
        }
    }
}

#[test]
fn every_count_is_shared_out_rightly_even_where_it_wraps() {
    for (step, predicate) in [(1, "ne"), (1, "ult"), (1, "slt"), (-1, "ne"), (-1, "sgt"), (3, "ne")] {
        for factor in [2, 4, 8] {
            check(&counting("%low", step, predicate, "%high"), factor);
            check(&counting("1", step, predicate, "%high"), factor);
        }
    }
}

#[test]
fn so_is_a_constant_count() {
    for rounds in [0, 2, 7, 9, 15, 17, 23, 255] {
        check(&counting("0", 1, "ne", &rounds.to_string()), 8);
    }
}

#[test]
fn the_low_bits_of_the_counter_are_constants_in_each_copy() {
    let mut program = counting("0", 1, "ne", "100");
    pipeline("unroll-partly(size=99,factor=4,defer=false),simplify,control-flow").run(&mut program, ()).unwrap();
    let g = program.function("f").unwrap();
    assert_eq!(g.loops().all().len(), 1);
    assert!(g.nodes_of(Op::And).is_empty());
}

#[test]
fn a_second_run_leaves_both_loops_alone() {
    for passes in ["unroll-partly,simplify,unroll-partly", "unroll-partly(defer=false),simplify,unroll-partly"] {
        assert_eq!(rewrites_made(&mut counting("0", 1, "ne", "%high"), passes, "unroll-loop"), 1);
    }
}

fn with_hint(bound: &str, unroll: Unroll) -> Program {
    let mut program = counting("0", 1, "ne", bound);
    let set = |g: &mut Edit| {
        g.set_loop_hints(g.loops().all()[0].header, LoopHints { unroll, ..LoopHints::default() });
        g.trust_promises();
    };
    program.edit(program.lookup("f").unwrap(), (), set).unwrap();
    program
}

#[test]
fn hints_forbid_and_demand_unrolling() {
    let products_after = |bound, unroll| {
        let mut program = with_hint(bound, unroll);
        pipeline("unroll-fully,unroll-partly").verifying(true).run(&mut program, ()).unwrap();
        let g = program.function("f").unwrap();
        (g.nodes_of(Op::Mul).len(), g.loops().all().len())
    };
    assert_eq!(products_after("4", Unroll::Disable), (1, 1));
    assert_eq!(products_after("%high", Unroll::Disable), (1, 1));
    assert_eq!(products_after("%high", Unroll::Count(16)), (17, 2));
    assert_eq!(products_after("200", Unroll::Unspecified).1, 2);
    assert_eq!(products_after("200", Unroll::Full).1, 0);
}
