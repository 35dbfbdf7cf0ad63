//! The trace of every event, and what the observers make of rewrites of the whole program.

mod common;

use std::sync::Arc;

use irscope::dump::{AfterPasses, Csv, Explain, Fir, Html, Question, Simple};
use irscope::ir::{CallFlags, Linkage, Local, OpFlags, OpInfo};
use irscope::prelude::*;
use irscope::stats::{Counts, History, Trace, TraceFilter};
use serde_json::{Value as Json, json};

/// The events that occur while `work` runs.
fn trace_of(filter: TraceFilter, work: impl FnOnce(&mut Trace)) -> Vec<Json> {
    let mut text = Vec::new();
    let mut trace = Trace::new(&mut text, filter);
    work(&mut trace);
    trace.finish().unwrap();
    str::from_utf8(&text).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn count_events(work: impl FnOnce(&mut Trace)) -> Counts {
    let events = trace_of(TraceFilter::default(), work);
    events.iter().map(|event| (event["event"].as_str().unwrap().to_owned(), 1)).collect()
}

fn edit_by_hand(g: &mut Edit) {
    let memory = g.initial_memory();
    let one = g.constant(1);
    let two = g.constant(2);
    let test = g.cmp(Comparison::EQ, one, two);
    let jump = g.new_jump(g.start_block());
    let block = g.new_block(&[jump]);
    let exit = g.in_block(block).create(Op::Return, Mode::X, &[memory, test], Attr::None);
    g.push_input(g.end_block(), exit);
    g.move_to(test, block);
    g.set_attr(test, Attr::Compare(Comparison::NE));
    g.add_slot(Local { name: Default::default(), ty: Type::VOID, align: 1, parameter: None });
    g.phase("looking", |g| {
        g.walk(Order::Post);
        g.walk_blocks(Order::Pre);
        g.walk_block_wise();
        g.decline(test, "why");
        g.count("looks", 3);
        g.remark(test, "seen", &[]);
    });
    g.rewrite("fold", test, |g| {
        let truth = g.constant(true);
        g.replace(test, truth);
    });
    g.compact();
}

#[test]
fn every_event_fires_as_often_as_expected() {
    let by_hand = count_events(|trace| {
        let mut program = Program::default();
        let op = program.register_op(OpInfo::new("Own", 1, OpFlags::PURE), &mut *trace).unwrap();
        let f = program.declare("f", &Signature::new(&[], &[Mode::B])).unwrap();
        program.edit(f, &mut *trace, edit_by_hand).unwrap();
        program.remove(f, Cause::default(), &mut *trace).unwrap();
        program.free_op(op, trace).unwrap();
    });
    let mut expected = Counts::from_iter([("node_created", 12), ("node_dropped", 2), ("walked", 3)]);
    let once = "op_registered op_freed entity_removed graph_created graph_freed graph_compacted slot_changed node_moved \
        input_changed attr_changed node_replaced nodes_merged rewrite_begun rewrite_ended declined counted remarked \
        phase_begun phase_ended";
    for event in once.split_whitespace() {
        expected.add(event, 1);
    }
    assert_eq!(by_hand, expected);

    let by_passes = [
        ("lower", "node_lowered", 2),
        ("inline", "call_considered", 2),
        ("inline", "call_inlined", 1),
        ("inline", "call_refused", 1),
        ("inline", "function_attempted", 2),
        ("inline", "function_finished", 1),
        ("tail-recursion", "tail_recursion_removed", 1),
        ("strength-reduce", "strength_reduced", 1),
        ("constant-operations", "constant_operation_replaced", 2),
    ];
    for (file, event, count) in by_passes {
        let text = common::read(&format!("tests/passes/{file}.fir"));
        let events = count_events(|trace| {
            common::check(common::header(&text, "passes"), Format::Text, &text, trace);
        });
        assert_eq!(events[event], count, "{event}");
        expected.add(event, count);
    }

    let by_program_pass = count_events(|trace| {
        run_reshape(trace);
    });
    let of_programs = [
        ("program_rewrite_begun", 5),
        ("program_rewrite_ended", 5),
        ("entity_added", 1),
        ("entity_changed", 4),
        ("entity_declined", 1),
        ("node_copied", 10),
    ];
    for (event, count) in of_programs {
        assert_eq!(by_program_pass[event], count, "{event}");
        expected.add(event, count);
    }
    for event in Trace::EVENTS {
        assert!(expected[event] > 0, "no test makes {event} happen");
    }
}

const PROGRAM: &str = r#"fir 1
    variable @unused i32 = 1 internal
    function @square(i32) -> i32 internal {
    start:
      memory = Proj M 0 (Start)
      arguments = Proj T 2 (Start)
      x = Proj i32 0 (arguments)
      product = Mul i32 (x, x) ! "a.c" 2 7
      sum = Add i32 (product, x) ! "a.c" 3 7
      done = Return X (memory, sum)
    end: (done)
    }
    function @spare() {
    start:
      memory = Proj M 0 (Start)
      done = Return X (memory)
    end: (done)
    }"#;

/// Makes each sort of change to a program, in five rewrites.
fn reshape(run: &mut Run) -> irscope::Result<()> {
    let [square, spare, unused] = ["square", "spare", "unused"].map(|name| run.program().lookup(name).unwrap());
    run.rewrite("clone", square, |program| {
        program.clone_entity(square, "twin")?;
        Ok(())
    })?;
    let twin = run.program().lookup("twin").unwrap();
    run.rewrite("widen", twin, |program| {
        program.retype(twin, &Signature::new(&[Mode::I32, Mode::I32], &[Mode::I32]))?;
        program.edit(twin, |g| g.replace(g.nodes_of(Op::Add)[0], g.nodes_of(Op::Mul)[0]))
    })?;
    run.rewrite("publish", twin, |program| {
        program.rename(twin, "wide")?;
        program.set_linkage(twin, Linkage::External)?;
        program.set_flags(twin, CallFlags::NO_INLINE)
    })?;
    run.remove("sweep", &[square, unused])?;
    run.rewrite("empty", spare, |program| program.remove_body(spare))?;
    run.decline(twin, "seen-enough");
    run.count("reshapings", 1);
    Ok(())
}

fn run_reshape(mut hooks: impl Hooks) -> Program {
    let mut program = Format::Text.read("a.fir", PROGRAM, &mut hooks).unwrap();
    Pipeline::from(pass!(reshape)).verifying(true).run(&mut program, hooks).unwrap();
    program
}

#[test]
fn rewrites_of_the_whole_program_are_counted_and_the_books_balance() {
    let mut stats = Stats::default().per_pass();
    let program = run_reshape(&mut stats);
    let report = stats.report(&program);
    common::assert_books_balance(&report);

    let changes: Vec<String> =
        report.entities.iter().map(|it| format!("{} {}: {}", it.name, it.what(), it.cause())).collect();
    let expected = [
        "twin added: reshape/clone",
        "twin retyped: reshape/widen",
        "wide renamed from twin: reshape/publish",
        "wide changed: reshape/publish",
        "wide changed: reshape/publish",
        "square removed: reshape/sweep",
        "unused removed: reshape/sweep",
    ];
    assert_eq!(changes, expected);

    let pass = report.pass("reshape").unwrap();
    assert_eq!(pass.rules, ["clone", "widen", "publish", "sweep", "empty"].map(|rule| (rule, 1)).into_iter().collect());
    assert_eq!(
        [pass.declined["seen-enough"], pass.counters["reshapings"], report.total.counters["reshapings"]],
        [1; 3]
    );
    // The clone's ten nodes; its Add, the ten of the original and the six of `spare`.
    assert_eq!([pass.created.total(), pass.removed.total()], [10, 17]);
    let rows: Vec<_> = report.functions.iter().map(|row| (&*row.name, row.deleted, row.alive.total())).collect();
    assert_eq!(rows, [("square", true, 10), ("spare", true, 6), ("wide", false, 9)]);

    assert!(Simple::default().text(&report).unwrap().contains("function changed 2, function added 1"));
    assert!(Csv.text(&report).unwrap().contains(",unused,reshape,entity,variable removed,1\n"));
}

#[test]
fn the_books_balance_when_a_function_gets_a_second_body() {
    let rebuild = Pass::on_program("rebuild", |run| {
        let spare = run.program().lookup("spare").unwrap();
        run.rewrite("rebuild", spare, |program| {
            program.remove_body(spare)?;
            program.edit(spare, |g| {
                let memory = g.initial_memory();
                let exit = g.in_block(g.start_block()).create(Op::Return, Mode::X, &[memory], Attr::None);
                g.push_input(g.end_block(), exit);
            })
        })?;
        Ok(())
    });
    let mut stats = Stats::default();
    let mut history = History::new(Arc::new(|name| name.as_bytes() == b"spare"));
    let mut program = Format::Text.read("a.fir", PROGRAM, (&mut stats, &mut history)).unwrap();
    Pipeline::from(rebuild).run(&mut program, (&mut stats, &mut history)).unwrap();
    let report = stats.report(&program);
    common::assert_books_balance(&report);
    let spare = report.function("spare").unwrap();
    assert_eq!([spare.created.total(), spare.removed.total(), spare.alive.total()], [12, 6, 6]);
    let chronicle = &history.into_chronicles()[0];
    let alive: Vec<_> = (0..12).filter(|&life| chronicle.is_alive(life)).collect();
    assert_eq!(alive, [6, 7, 8, 9, 10, 11]);
}

#[test]
fn rewrites_of_the_whole_program_are_traced() {
    let kinds = ["entity_changed", "entity_removed"].map(str::to_owned).into();
    let events = trace_of(TraceFilter { kinds, ..TraceFilter::default() }, |trace| {
        run_reshape(trace);
    });
    let renaming = json!({
        "event": "entity_changed", "function": "wide", "pass": "reshape", "rule": "publish",
        "changes": ["renamed"], "old_name": "twin",
    });
    assert_eq!(events[1], renaming);
    assert_eq!(events[5], json!({"event": "entity_removed", "variable": "unused", "pass": "reshape", "rule": "sweep"}));
}

#[test]
fn rewrites_of_the_whole_program_are_explained_shown_and_dumped() {
    let mut stats = Stats::default();
    let mut history = History::new(Arc::new(|_| true)).with_frames();
    let mut dumped = Vec::new();
    let mut dumps = AfterPasses::new(&["reshape"], Arc::new(|_| true), Arc::new(Fir), |snapshot| {
        dumped.push(String::from_utf8(snapshot.text).unwrap());
        Ok(())
    });
    let program = run_reshape((&mut stats, &mut history, &mut dumps));
    dumps.finish().unwrap();
    let [clone] = &dumped[..] else { panic!("only the clone was changed: {dumped:?}") };
    assert!(clone.contains("Mul") && !clone.contains("Add"), "{clone}");

    let report = stats.report(&program);
    let chronicles = history.into_chronicles();
    let explain = Explain::new(&program, &chronicles);
    let text = explain.text(&report).unwrap() + &explain.about(Question::Line(2)).text(&report).unwrap();
    let parts = [
        "added by reshape/clone",
        "retyped by reshape/widen",
        "renamed from twin by reshape/publish",
        "left alone by reshape: seen-enough",
        "reshape/widen     1",
        "copied into wide by reshape/clone",
        "its function is gone; lives on in 1 copy: n7 in wide",
    ];
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in\n{text}");
    }

    let wide = &chronicles[2];
    assert_eq!(wide.frames.iter().map(|frame| frame.pass).collect::<Vec<_>>(), ["reshape"]);
    let page = Html::default().with_history("", &chronicles, program.context()).text(&report).unwrap();
    assert!(page.contains(r#""name":"wide""#) && !page.contains(r#""graph":null"#));
}
