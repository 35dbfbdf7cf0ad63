//! The API: events, misuse, the interpreter's guards, and bisecting.

mod common;

use irscope::interp::Stop;
use irscope::pass::{Finding, bisect};
use irscope::prelude::*;

fn build(body: impl FnOnce(&mut Builder)) -> irscope::Result<(Program, Report)> {
    let (mut program, mut stats) = (Program::default(), Stats::default());
    let f = program.declare("f", &Signature::new(&[Mode::I32], &[Mode::I32]))?;
    Builder::build(&mut program, f, &mut stats, body)?;
    let report = stats.report(&program);
    Ok((program, report))
}

#[test]
fn the_builder_folds_merges_and_reports_phi0() {
    let (program, report) = build(|b| {
        let (x, two, head, done) = (b.param(0), b.constant(2), b.new_block(), b.new_block());
        let (four, unchanged) = (b.mul(two, two), b.variable(x));
        b.jump(head);
        b.switch_to(head);
        let early = b.get(unchanged);
        let (sum, again) = (b.add(early, four), b.add(four, early));
        assert_eq!(sum, again);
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
    assert_eq!(
        [total.created["Phi0"], total.alive["Phi"], total.removed["MulC"], total.created["Add"], total.alive["Add"]],
        [2, 0, 1, 2, 1]
    );
    common::assert_books_balance(&report);
}

#[test]
fn misuse_gives_an_error_that_names_the_rule() {
    let message = |body: fn(&mut Builder)| build(body).err().unwrap().to_string();
    let mixed = message(|b| {
        let (x, wide) = (b.param(0), b.constant(1i64));
        let sum = b.add(x, wide);
        b.ret(&[sum]);
    });
    assert!(
        mixed.contains("pass `build`, function `f`")
            && mixed.contains("Add i32")
            && mixed.contains("operands have the node's mode"),
        "{mixed}"
    );
    assert!(message(|_| {}).contains("a block ends in a jump"));

    let mut program = irscope::format::text::parse(&common::read("tests/passes/simplify.fir")).unwrap();
    let stale = Pass::new("stale", |g| {
        let old = g.nodes_of(Op::Mul)[0];
        g.compact();
        g.minus(old);
    });
    assert!(
        Pipeline::from(stale).run(&mut program.clone(), ()).unwrap_err().to_string().contains("before a compaction")
    );
    let f = program.lookup("f").unwrap();
    program.remove(f, Cause::default(), ()).unwrap();
    assert!(program.edit(f, (), |_| ()).unwrap_err().to_string().contains("stale handle"));
    assert!(Pipeline::standard().disable("gnv").is_err());
}

#[test]
fn the_interpreter_stops_and_names_the_node() {
    let stop = |body: &str| {
        let text = format!("declare ptr @malloc(i64) declare void @free(ptr) define i32 @f(i32 %x) {{ {body} }}");
        let program = Format::Llvm.read("it", text, ()).unwrap();
        let trap = Interpreter::new(&program)
            .fuel(10_000)
            .depth(50)
            .call(program.lookup("f").unwrap(), &[0.into()])
            .unwrap_err();
        (trap.stop, trap.node.split(' ').nth(1).unwrap().to_owned())
    };
    assert_eq!(stop("%q = sdiv i32 1, %x ret i32 %q"), (Stop::Division, "Div".into()));
    assert_eq!(stop("%r = call i32 @f(i32 0) ret i32 %r"), (Stop::TooDeep, "Call".into()));
    assert_eq!(stop("br label %a a: br label %a"), (Stop::OutOfFuel, "Jmp".into()));
    assert!(
        matches!(stop("%p = alloca i16 %v = load i32, ptr %p ret i32 %v"), (Stop::WildAccess { size: 4, .. }, op) if op == "Load")
    );
    let after_free = "%p = call ptr @malloc(i64 4) call void @free(ptr %p) store i32 1, ptr %p ret i32 0";
    assert!(matches!(stop(after_free), (Stop::WildAccess { .. }, op) if op == "Store"));
    assert!(matches!(stop("fence seq_cst ret i32 0"), (Stop::Unsupported(_), op) if op == "Opaque"));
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
    let program = load(common::path("examples/sample.ll"), ()).unwrap();
    let prints_right = |program: &Program| {
        let mut interpreter = Interpreter::new(program);
        Ok(interpreter.main(program.lookup("main").unwrap(), &[]).is_ok() && interpreter.output() == b"21 45 1001 3\n")
    };
    let find = || bisect(&Pipeline::standard().with_rules(WRONG), &program, prints_right).unwrap();
    let Finding::Culprit(culprit) = common::on_threads(1, find) else { panic!("nothing was found") };
    assert_eq!((culprit.cause.rule, &*culprit.function), ("seven-is-eight", "weighted_sum"));
    assert!(
        culprit.node.contains("Mul i32 at sample.c:28")
            && !culprit.before.contains("Shl")
            && culprit.after.contains("Shl"),
        "{culprit}"
    );
    assert_eq!(common::on_threads(3, find), Finding::Culprit(culprit));
    assert!(matches!(bisect(&Pipeline::standard(), &program, prints_right).unwrap(), Finding::Good(50..)));
}

#[test]
fn the_costs_decide_whether_a_division_stays() {
    use irscope::pass::Costs;
    let divisions = |costs| {
        let (mut program, mut stats) = (load(common::path("examples/sample.ll"), ()).unwrap(), Stats::default());
        "light,constant-operations"
            .parse::<Pipeline>()
            .unwrap()
            .with_costs(costs)
            .run(&mut program, &mut stats)
            .unwrap();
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
        let (text, mut stats) = ([&functions[first..], &functions[..first]].concat().join("\n"), Stats::default());
        let mut program = Format::Llvm.read("cycle", text, &mut stats).unwrap();
        "inline".parse::<Pipeline>().unwrap().run(&mut program, &mut stats).unwrap();
        let report = stats.report(&program);
        assert_eq!(["small", "slow"].map(|name| report.function(name).unwrap().times_inlined), [20, 0]);
    }
}
