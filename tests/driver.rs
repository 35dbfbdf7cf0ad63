//! What the driver does for the passes of users: checks, options, repeated groups, and rewrites of the whole program.

mod common;

use std::sync::Mutex;

use irscope::analysis::Callers;
use irscope::format::text;
use irscope::ir::{CallFlags, Init, Linkage, Variable};
use irscope::pass::{Catalog, Culprit, Finding, bisect};
use irscope::prelude::*;

const PROGRAM: &str = "
    define internal i32 @double(i32 %x, i32 %unused) {
      %sum = add i32 %x, %x
      ret i32 %sum
    }
    define i32 @f(i32 %x) {
      %twice = call i32 @double(i32 %x, i32 0)
      %product = mul i32 %twice, 3
      ret i32 %product
    }";

fn program() -> Program {
    Format::Llvm.read("test.ll", PROGRAM, ()).unwrap()
}

fn error_of(pipeline: impl Into<Pipeline>) -> String {
    pipeline.into().run(&mut program(), ()).unwrap_err().to_string()
}

/// Runs a pipeline, and checks that `f` computes what it did and that the books balance.
fn report_of(pipeline: impl Into<Pipeline>) -> (Program, Report) {
    let mut stats = Stats::default();
    let mut optimised = Format::Llvm.read("test.ll", PROGRAM, &mut stats).unwrap();
    pipeline.into().verifying(true).run(&mut optimised, &mut stats).unwrap();
    assert_eq!(common::results(&optimised), common::results(&program()));
    let report = stats.report(&optimised);
    common::assert_books_balance(&report);
    (optimised, report)
}

fn culprit_of(pipeline: &Pipeline) -> Culprit {
    let expected = common::results(&program());
    match bisect(pipeline, &program(), |program| Ok(common::results(program) == expected)).unwrap() {
        Finding::Culprit(culprit) => *culprit,
        other => panic!("{other:?}"),
    }
}

fn replace_by_own_user(g: &mut Edit) {
    for n in g.walk_op(Op::Add) {
        g.rewrite("negate", n, |g| {
            let negated = g.minus(n);
            g.replace(n, negated);
        });
    }
}

#[test]
fn a_pass_that_breaks_a_rule_is_named_without_verifying() {
    let pipeline = Pipeline::standard().before("inline", pass!(replace_by_own_user)).unwrap();
    let message = error_of(pipeline.clone());
    assert!(message.starts_with("pass `replace_by_own_user`, function `double`"), "{message}");
    assert!(message.contains("no node needs its own value"), "{message}");

    let culprit = culprit_of(&pipeline);
    assert_eq!(culprit.cause.rule, "negate");
    assert_eq!(culprit.error, Some(message));
}

#[test]
fn a_graph_that_was_broken_outside_of_any_pass_is_refused() {
    let mut program = program();
    program.edit(program.lookup("double").unwrap(), (), replace_by_own_user).unwrap();
    let message = Pipeline::standard().run(&mut program, ()).unwrap_err().to_string();
    assert!(message.starts_with("function `double`") && message.contains("its own value"), "{message}");
}

fn multiply_by_four(g: &mut Edit) {
    for n in g.walk_op(Op::Mul) {
        let four = g.constant(4);
        g.set_input(n, ops::Mul::RIGHT, four);
    }
}

#[test]
fn a_change_outside_of_any_rewrite_gets_one_of_its_own() {
    let pipeline = Pipeline::light().then(pass!(multiply_by_four)).then(Catalog::default().pass("inline").unwrap());
    let culprit = culprit_of(&pipeline);
    assert_eq!((culprit.cause.pass, culprit.cause.rule), ("multiply_by_four", "unnamed-edit"));
    assert_eq!(culprit.function, "f");

    // When it is switched off, neither the program nor the books show it.
    let (_, report) = report_of(pipeline.disable("unnamed-edit").unwrap());
    assert_eq!(report.rules()["unnamed-edit"], 0);
}

#[test]
fn no_built_in_pass_makes_a_change_outside_of_a_rewrite() {
    let mut stats = Stats::default();
    let mut program = load(common::path("examples/sample.ll"), ()).unwrap();
    Pipeline::standard().run(&mut program, &mut stats).unwrap();
    assert_eq!(stats.report(&program).rules()["unnamed-edit"], 0);
}

#[test]
#[should_panic(expected = "stale handle")]
fn dominators_from_before_a_compaction_do_not_answer() {
    let stale = Pass::new("stale", |g| {
        let dom = g.dominators();
        g.compact();
        dom.dominates(g.start_block(), g.end_block());
    });
    Pipeline::from(stale).run(&mut program(), ()).unwrap();
}

#[test]
#[should_panic(expected = "stale handle")]
fn a_side_table_refuses_a_handle_from_before_a_compaction() {
    let stale = Pass::new("stale", |g| {
        let old = g.start();
        g.compact();
        NodeSet::new(g).insert(old);
    });
    Pipeline::from(stale).run(&mut program(), ()).unwrap();
}

#[test]
fn a_function_pass_reads_its_callees_after_it_has_done_them() {
    static SEEN: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    let measure = Pass::new("measure", |g| {
        for call in g.walk_op(Op::Call) {
            let callee = g.program().graph(g.callee(call).unwrap()).unwrap();
            SEEN.lock().unwrap().push(callee.nodes_of(Op::Shl).len());
        }
        for n in g.walk_op(Op::Add) {
            let Binary { left, .. } = g.unpack(n);
            g.rewrite("add-to-shift", n, |g| {
                let shifted = g.shift_by(Op::Shl, left, 1);
                g.replace(n, shifted);
            });
        }
    });
    let source = Format::Llvm.open("test.ll", PROGRAM.as_bytes(), ()).unwrap();
    Pipeline::from(measure).read_and_run(source, ()).unwrap();
    assert_eq!(*SEEN.lock().unwrap(), [1]);
}

mod mine {
    use irscope::prelude::*;

    /// Adds 0 to each product, once in each run, until `most` such sums stand in the function.
    pub fn pad(g: &mut Edit, settings: &Settings) {
        let most: usize = settings.option("most");
        let is_padding = |n: Node| g.value(g.unpack::<Binary>(n).right).is_some_and(Value::is_zero);
        if g.nodes_of(Op::Add).into_iter().filter(|&n| is_padding(n)).count() >= most {
            return;
        }
        for product in g.walk_op(Op::Mul) {
            g.rewrite("pad", product, |g| {
                let Binary { left, .. } = g.unpack(product);
                let zero = g.constant(0);
                let padded = g.add(left, zero);
                g.set_input(product, Binary::LEFT, padded);
            });
        }
    }
}

fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add_pass(pass!(mine::pad).option("most", 3usize, "The most sums.")).unwrap();
    catalog
}

#[test]
fn a_group_repeats_until_nothing_changes_and_options_reach_their_pass() {
    let pads = |pipeline: Pipeline| report_of(pipeline).1.rules()["pad"];
    let parse = |text: &str| catalog().parse(text).unwrap();
    assert_eq!(pads(parse("pad")), 1);
    assert_eq!(pads(parse("repeat(pad)")), 3);
    assert_eq!(pads(parse("repeat(pad(most=5), dead-nodes)")), 5);
    assert_eq!(pads(parse("repeat(pad)").set("pad.most", 7).unwrap()), 7);

    // These two undo each other.
    let (_, report) = report_of(parse("repeat(pad, simplify)"));
    assert_eq!(report.rules()["pad"], i64::from(Pass::MOST_ROUNDS));
    assert_eq!(report.pass("repeat").unwrap().declined["does-not-settle"], 1);

    let local = pass!(mine::pad).option("most", 4usize, "").self_contained();
    assert_eq!(pads(Pass::repeat([local]).into()), 4);
}

#[test]
fn bisect_finds_a_fault_in_a_later_round() {
    let late_fault = Pass::new("late-fault", |g| {
        if g.nodes_of(Op::Add).len() == 3 {
            for n in g.walk_op(Op::Mul) {
                let Binary { left, .. } = g.unpack(n);
                g.merge("drop-product", n, left);
            }
        }
    });
    let pipeline = Pipeline::from(Pass::repeat([catalog().pass("pad").unwrap(), late_fault]));
    let culprit = culprit_of(&pipeline);
    assert_eq!((culprit.number, culprit.cause.rule), (4, "drop-product"));
}

#[test]
fn a_wrong_pipeline_text_says_what_is_wrong() {
    let cases = [
        ("gnv", "unknown pass `gnv`"),
        ("repeat(gvn", "never closed"),
        ("gvn)", "closes nothing"),
        ("repeat", "in brackets"),
        ("repeat(gvn) place", "a comma is missing"),
        ("pad(mots=1)", "did you mean `pad.most`?"),
        ("pad(most=-1)", "`-1` is no value for the option `most`"),
        ("pad(most)", "NAME=VALUE"),
        ("repeat(repeat(repeat(repeat(gvn))))", "nested more than 3 deep"),
    ];
    for (text, expected) in cases {
        let message = catalog().parse(text).err().unwrap().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn disabling_an_undeclared_rewrite_says_how_to_declare_it() {
    let message = catalog().parse("pad").unwrap().disable("drop-product").err().unwrap().to_string();
    assert!(message.contains("rewrites!") && message.contains("Pass::making"), "{message}");
}

#[test]
fn a_built_in_pass_runs_inside_an_own_one() {
    let pad_and_tidy = Pass::with_settings("pad-and-tidy", |g, settings| {
        mine::pad(g, settings);
        Pipeline::light().run_on(g);
    });
    let (program, report) = report_of(pad_and_tidy.option("most", 1usize, ""));
    assert_eq!(report.pass("simplify").unwrap().rules["add-zero"], 1);
    assert_eq!(program.function("f").unwrap().nodes_of(Op::Add), []);

    let whole_program = Pass::new("outer", |g| Pipeline::standard().run_on(g));
    assert!(error_of(whole_program).contains("needs the whole program"));
}

/// Gives `f` a copy of `double` of its own, and retires the original.
fn specialise(run: &mut Run) -> irscope::Result<()> {
    let original = run.program().lookup("double").unwrap();
    let calls = Callers::of(run.program()).all(original).unwrap().to_vec();
    run.rewrite("specialise", original, |program| {
        let copy = program.clone_entity(original, "double")?;
        for caller in calls {
            program.edit(caller.function, |g| {
                let address = g.address(copy);
                g.set_input(caller.call, ops::Call::CALLEE, address);
            })?;
        }
        program.remove(original)?;
        program.rename(copy, "twice")?;
        program.set_flags(copy, CallFlags::NO_INLINE)?;
        program.set_linkage(copy, Linkage::External)?;
        program.add_variable("count", Variable::new(Type::of(Mode::I32), Init::Zero))?;
        Ok(())
    })?;
    Ok(())
}

#[test]
fn a_pass_clones_renames_and_removes_entities() {
    let (program, report) = report_of(pass!(specialise));
    let written = text::to_string(&program);
    assert!(written.contains("function @twice(i32, i32) -> i32 no_inline {"), "{written}");
    assert!(written.contains("variable @count i32 = zero internal"), "{written}");
    assert_eq!(program.lookup("double"), None);
    assert_eq!(report.rules()["specialise"], 1);

    let (untouched, _) = report_of(Pipeline::from(pass!(specialise)).skip("specialise"));
    assert!(untouched.lookup("double").is_some());
}

fn on_double(name: &'static str, change: fn(&mut irscope::ir::ProgramEdit, Entity) -> irscope::Result<()>) -> Pass {
    Pass::on_program(name, move |run| {
        let double = run.program().lookup("double").unwrap();
        run.rewrite(name, double, |program| change(program, double))?;
        Ok(())
    })
}

#[test]
fn a_rewrite_of_the_whole_program_is_checked_and_bisected() {
    let remove = on_double("remove", |program, double| program.remove(double));
    let message = error_of(remove.clone());
    assert!(message.starts_with("pass `remove`, function `f`") && message.contains("names an entity"), "{message}");
    let culprit = culprit_of(&Pipeline::light().then(remove));
    assert_eq!((culprit.cause.rule, &*culprit.function), ("remove", "double"));

    let forget_calls =
        on_double("narrow", |program, double| program.retype(double, &Signature::new(&[Mode::I32], &[Mode::I32])));
    assert!(error_of(forget_calls).contains("a Call fits the new signature of its callee"));

    let forget_body = on_double("widen", |program, double| {
        let copy = program.clone_entity(double, "wide")?;
        program.retype(copy, &Signature::new(&[Mode::I64], &[Mode::I32]))
    });
    assert!(error_of(forget_body).contains("function `wide`"));
}

#[test]
fn callers_says_why_a_signature_must_stay() {
    let text = "
        @table = global ptr @stored
        declare void @declared()
        define void @exported() { ret void }
        define internal void @stored() { ret void }
        define internal void @misused() { ret void }
        define internal void @jumped_to() { ret void }
        define internal void @plain() { ret void }
        define void @caller() {
          call void @plain()
          call void @misused(i32 1)
          musttail call void @jumped_to()
          ret void
        }";
    let program = Format::Llvm.read("test.ll", text, ()).unwrap();
    let callers = Callers::of(&program);
    let all = |name: &str| callers.all(program.lookup(name).unwrap()).map(<[_]>::len);
    assert_eq!(all("plain"), Ok(1));
    assert_eq!(all("declared"), Err("no-body"));
    assert_eq!(all("exported"), Err("visible-outside"));
    assert_eq!(all("stored"), Err("address-taken"));
    assert_eq!(all("misused"), Err("signature"));
    assert_eq!(all("jumped_to"), Err("musttail"));
}

#[test]
fn an_option_reaches_the_namesake_that_has_it() {
    let own = Pass::new("rotate", |_| {}).option("most", 8u32, "The most rounds.");
    let pipeline = Pipeline::standard().then(own).set("rotate.most", 2).unwrap();
    assert!(pipeline.to_string().ends_with(",rotate(most=2)"), "{pipeline}");
    assert!(pipeline.set("rotate.least", 2).is_err());
}

#[test]
fn a_bookmark_gives_the_nodes_that_have_changed_since() {
    let text = "define i32 @f(i32 %x) { %a = add i32 %x, 1  %b = mul i32 %a, %x  ret i32 %b }";
    let mut program = Format::Llvm.read("f.ll", text, ()).unwrap();
    let changed_ops =
        |g: &Graph| g.changed_since("mine").map(|nodes| nodes.iter().map(|&n| g.op(n)).collect::<Vec<_>>());
    let edit = |g: &mut Edit| {
        assert_eq!(changed_ops(g), None);
        g.bookmark("mine");
        assert_eq!(changed_ops(g), Some(vec![]));
        let sum = g.nodes_of(Op::Add)[0];
        let x = g.param(0);
        let negated = g.at(sum).minus(x);
        g.replace(sum, negated);
        g.bookmark("another");
        g.compact();
        assert_eq!(changed_ops(g), Some(vec![Op::Mul, Op::Minus]));
    };
    program.edit(program.lookup("f").unwrap(), (), edit).unwrap();
}
