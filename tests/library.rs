//! The API: events, misuse, the interpreter's guards, and bisecting.

mod common;

use std::sync::Arc;

use irscope::interp::Stop;
use irscope::ir::{Depends, Query};
use irscope::pass::{Costs, Finding, bisect};
use irscope::prelude::*;

fn build(body: impl FnOnce(&mut Builder)) -> irscope::Result<(Program, Report)> {
    let mut program = Program::default();
    let mut stats = Stats::default();
    let f = program.declare("f", &Signature::new(&[Mode::I32], &[Mode::I32]))?;
    Builder::build(&mut program, f, &mut stats, body)?;
    let report = stats.report(&program);
    Ok((program, report))
}

#[test]
fn the_builder_folds_merges_and_reports_phi0() {
    let (program, report) = build(|b| {
        let x = b.param(0);
        let two = b.constant(2);
        let four = b.mul(two, two);
        let unchanged = b.variable(x);
        let head = b.new_block();
        let done = b.new_block();
        b.jump(head);
        b.switch_to(head);
        let early = b.get(unchanged);
        let sum = b.add(early, four);
        assert_eq!(b.add(four, early), sum);
        let never = b.cmp(Comparison::SLT, sum, x);
        b.branch(never, head, done);
        b.seal(head);
        b.seal(done);
        b.switch_to(done);
        let result = b.eor(early, sum);
        b.ret(&[result]);
    })
    .unwrap();
    assert_eq!(common::results(&program)[4], [(6 ^ 10).into()]);
    let total = &report.total;
    assert_eq!(total.created["Phi0"], 2);
    assert_eq!(total.alive["Phi"], 0);
    assert_eq!(total.removed["MulC"], 1);
    assert_eq!(total.created["Add"], 2);
    assert_eq!(total.alive["Add"], 1);
    common::assert_books_balance(&report);
}

fn sample() -> Program {
    load(common::path("examples/sample.ll"), ()).unwrap()
}

#[test]
fn a_wrong_build_names_the_node_the_rule_and_the_modes() {
    let mixed = build(|b| {
        let x = b.param(0);
        let wide = b.constant(1i64);
        let sum = b.add(x, wide);
        b.ret(&[sum]);
    });
    let message = mixed.err().unwrap().to_string();
    for part in ["pass `build`, function `f`", "Add i32", "operands have the node's mode", "i32, i64"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(build(|_| {}).err().unwrap().to_string().contains("a block ends in a jump"));
}

#[test]
fn stale_handles_give_errors() {
    let stale = Pass::new("stale", |g| {
        let old = g.initial_memory();
        g.compact();
        g.keep_alive(old);
    });
    let message = Pipeline::from(stale).run(&mut sample(), ()).unwrap_err().to_string();
    assert!(message.contains("before a compaction"), "{message}");

    let mut program = sample();
    let main = program.lookup("main").unwrap();
    program.remove(main, Cause::default(), ()).unwrap();
    assert!(program.edit(main, (), |_| ()).unwrap_err().to_string().contains("stale handle"));
}

#[test]
fn an_answer_is_kept_until_the_program_changes() {
    #[derive(PartialEq)]
    struct NameWith(&'static str);

    impl Query for NameWith {
        type Answer = String;
        const DEPENDS: Depends = Depends::ControlFlow;

        fn answer(&self, g: View) -> String {
            format!("{}{}", g.name(), self.0)
        }
    }

    let mut program = sample();
    let gcd = program.lookup("gcd").unwrap();
    let ask = |program: &Program, suffix| program.graph(gcd).unwrap().ask(NameWith(suffix));
    let first = ask(&program, "!");
    assert_eq!(*ask(&program, "?"), "gcd?");
    assert!(Arc::ptr_eq(&first, &ask(&program, "!")));

    program.rename(gcd, "euclid".into()).unwrap();
    assert_eq!(*ask(&program, "!"), "euclid!");
}

/// Why a function with this body stops on the argument 0, and the op of the node at which it does.
fn stop_of(body: &str) -> (Stop, String) {
    let text = format!("declare ptr @malloc(i64) declare void @free(ptr) define i32 @f(i32 %x) {{ {body} }}");
    let program = Format::Llvm.read("it", text, ()).unwrap();
    let mut interpreter = Interpreter::new(&program).fuel(10_000).depth(50);
    let trap = interpreter.call(program.lookup("f").unwrap(), &[0.into()]).unwrap_err();
    let op = trap.node.split(' ').nth(1).unwrap().to_owned();
    (trap.stop, op)
}

#[test]
fn the_interpreter_stops_and_names_the_node() {
    assert_eq!(stop_of("%q = sdiv i32 1, %x ret i32 %q"), (Stop::Division, "Div".into()));
    assert_eq!(stop_of("%r = call i32 @f(i32 0) ret i32 %r"), (Stop::TooDeep, "Call".into()));
    assert_eq!(stop_of("br label %a a: br label %a"), (Stop::OutOfFuel, "Jmp".into()));
    assert!(
        matches!(stop_of("%p = alloca i16 %v = load i32, ptr %p ret i32 %v"), (Stop::WildAccess { size: 4, .. }, op) if op == "Load")
    );
    let after_free = "%p = call ptr @malloc(i64 4) call void @free(ptr %p) store i32 1, ptr %p ret i32 0";
    assert!(matches!(stop_of(after_free), (Stop::WildAccess { .. }, op) if op == "Store"));
    assert!(matches!(stop_of("fence seq_cst ret i32 0"), (Stop::Unsupported(_), op) if op == "Opaque"));
}

#[test]
fn printf_and_host_functions() {
    let text = r#"@format = constant [44 x i8] c"%5d|%-4x|%03u|%+.2f|%g|%.1e|%a|%c%.2s|%hhd\0A\00"
        declare i32 @printf(ptr, ...) declare i32 @answer()
        define i32 @main() {
          %n = call i32 @answer()
          call i32 (ptr, ...) @printf(ptr @format, i32 %n, i32 255, i32 7, double 2.5, double 1.0e-5, double 1234.0, double 0.75, i32 65, ptr @format, i32 511)
          ret i32 3
        }"#;
    let program = Format::Llvm.read("it", text, ()).unwrap();
    let mut interpreter = Interpreter::new(&program).host("answer", |_| Ok(Some((-42).into())));
    assert_eq!(interpreter.main(program.lookup("main").unwrap(), &[]), Ok(3));
    assert_eq!(interpreter.output(), b"  -42|ff  |007|+2.50|1e-05|1.2e+03|0x1.8p-1|A%5|-1\n");
}

#[test]
fn bisect_names_a_planted_rule_and_its_node_on_any_number_of_threads() {
    rules! { WRONG for Int: "seven-is-eight": Mul(x, Const(7)) => Shl(x, Const(3)); }
    let program = sample();
    let prints_right = |program: &Program| {
        let mut interpreter = Interpreter::new(program);
        Ok(interpreter.main(program.lookup("main").unwrap(), &[]).is_ok() && interpreter.output() == b"21 45 1001 3\n")
    };
    let find = || bisect(&Pipeline::standard().with_rules(WRONG), &program, prints_right).unwrap();
    let Finding::Culprit(culprit) = common::on_threads(1, find) else { panic!("nothing was found") };
    assert_eq!((culprit.cause.rule, &*culprit.function), ("seven-is-eight", "weighted_sum"));
    assert!(culprit.node.contains("Mul i32 at sample.c:28"), "{culprit}");
    assert!(!culprit.before.contains("Shl") && culprit.after.contains("Shl"), "{culprit}");
    assert_eq!(common::on_threads(3, find), Finding::Culprit(culprit));
    assert!(matches!(bisect(&Pipeline::standard(), &program, prints_right).unwrap(), Finding::Good(50..)));
}

#[test]
fn the_costs_decide_whether_a_division_stays() {
    let divisions = |costs| {
        let mut program = sample();
        let mut stats = Stats::default();
        let pipeline: Pipeline = "light,constant-operations".parse().unwrap();
        pipeline.with_costs(costs).run(&mut program, &mut stats).unwrap();
        let alive = stats.report(&program).total.alive;
        alive["DivC"] + alive["ModC"] + alive["DivModC"]
    };
    assert_eq!(divisions(Costs::default()), 0);
    // `digit_sum` has a quotient and a remainder by 10.
    assert_eq!(divisions(Costs { divide: 1, ..Costs::default() }), 2);
}

#[test]
fn a_small_function_on_a_cycle_stays_small_and_is_inlined() {
    let stores = "store volatile i32 1, ptr %p\n".repeat(100);
    let calls = "call void @small(ptr %p)\n".repeat(20);
    let functions = [
        "define internal void @small(ptr %p) { call void @slow(ptr %p) ret void }".to_owned(),
        format!(
            "define internal void @slow(ptr %p) {{ {stores} call void @large(ptr %p) call void @large(ptr %p) ret void }}"
        ),
        format!("define void @large(ptr %p) {{ {stores} {calls} ret void }}"),
    ];
    for first in 0..3 {
        let text = [&functions[first..], &functions[..first]].concat().join("\n");
        let mut stats = Stats::default();
        let mut program = Format::Llvm.read("cycle", text, &mut stats).unwrap();
        "inline".parse::<Pipeline>().unwrap().run(&mut program, &mut stats).unwrap();
        let report = stats.report(&program);
        assert_eq!(["small", "slow"].map(|name| report.function(name).unwrap().times_inlined), [20, 0]);
    }
}
