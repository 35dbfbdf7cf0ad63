//! The passes on memory: their reasons, their options, and random programs in the forms that they work on.

use irscope::analysis::Analyses;
use irscope::prelude::*;
use irscope::random::Checker;
use irscope::stats::Declined;

/// A function whose loop holds `body`, and which may leave it early just before that if `guard` is a branch.
fn with_loop(guard: &str, body: &str) -> Program {
    let text = format!(
        "@g = global i32 0
         @h = global i32 0
         declare void @unknown()
         declare i32 @look(ptr) memory(argmem: read) nounwind willreturn
         declare void @stall() memory(none) nounwind
         define void @f(ptr %p, i1 %c) {{
         entry:
           br label %loop
         loop:
           %i = phi i32 [0, %entry], [%next, %body]
           {guard}
         body:
           {body}
           %next = add i32 %i, 1
           %again = icmp slt i32 %next, 9
           br i1 %again, label %loop, label %done
         done:
           ret void
         }}"
    );
    Format::Llvm.read("loop.ll", &text, ()).unwrap()
}

const ALWAYS: &str = "br label %body";
const SOMETIMES: &str = "br i1 %c, label %body, label %done";

fn declined(mut program: Program, pipeline: Pipeline) -> Vec<Declined> {
    let mut stats = Stats::default().follow_calls();
    pipeline.verifying(true).run(&mut program, &mut stats).unwrap();
    stats.report(&program).function("f").unwrap().declined.clone()
}

fn loop_memory() -> Pipeline {
    "loop-memory".parse().unwrap()
}

#[test]
fn what_stays_in_a_loop_has_its_reason() {
    for (reason, guard, body) in [
        ("may-be-written", ALWAYS, "%v = load i32, ptr @g  call void @unknown()"),
        ("may-be-written", ALWAYS, "%v = call i32 @look(ptr @g)  store i32 %v, ptr @g"),
        ("may-trap", SOMETIMES, "%v = load i32, ptr %p"),
        ("may-not-run", SOMETIMES, "%v = call i32 @look(ptr @h)  store i32 %v, ptr @g"),
        ("may-race", SOMETIMES, "store i32 %i, ptr @g"),
        ("may-be-read", ALWAYS, "store i32 %i, ptr @g  %at = getelementptr i8, ptr %p, i32 %i  %v = load i8, ptr %at"),
        ("may-not-return", ALWAYS, "store i32 %i, ptr @g  call void @stall()"),
        ("volatile", ALWAYS, "%v = load volatile i32, ptr @g"),
    ] {
        let found = declined(with_loop(guard, body), loop_memory());
        assert!(found.iter().any(|it| it.reason == reason), "{reason}: {found:?}");
    }
}

#[test]
fn a_reason_names_what_is_in_the_way() {
    let found = declined(with_loop(ALWAYS, "%v = load i32, ptr @g  call void @unknown()"), loop_memory());
    assert!(found[0].grounds.obstacle.contains("unknown"), "{found:?}");
}

#[test]
fn the_option_that_a_reason_names_admits_the_loop() {
    for option in ["loop-memory.blocks", "loop-memory.accesses"] {
        let program = || with_loop(ALWAYS, "store i32 %i, ptr @g");
        let found = declined(program(), loop_memory().set(option, 0).unwrap());
        let (named, value) = found[0].grounds.option.split_once('=').unwrap();
        assert_eq!(named, option);

        let mut admitted = program();
        loop_memory().set(option, value).unwrap().run(&mut admitted, ()).unwrap();
        let g = admitted.function("f").unwrap();
        let [store] = g.nodes_of(Op::Store)[..] else { panic!("one Store is left") };
        assert_eq!(g.loops().depth(g.block(store)), 0);
    }
}

/// `IRSCOPE_CASES` makes the search longer.
#[test]
fn random_programs_keep_their_results() {
    let cases = std::env::var("IRSCOPE_CASES").map_or(100, |number| number.parse().unwrap());
    for passes in [
        "effects,loop-memory,load-store,scalars,loop-memory",
        "lower,scalars,simplify,control-flow,inline,effects,scalars,simplify,rotate,loop-memory,load-store,\
         unroll-fully,load-store(only-changes=true)",
    ] {
        if let Err(failure) = Checker::default().cases(cases).check(passes.parse::<Pipeline>().unwrap()) {
            panic!("{passes}: {failure}");
        }
    }
}
