//! The report: its census, its books, what passes add to it, and how reports are merged.

mod common;

use irscope::dump::{Csv, Diff, Json, Simple};
use irscope::ir::Fact;
use irscope::ir::ops::Binary;
use irscope::prelude::*;
use irscope::stats::Counts;

irscope::rewrites! { REWRITES:
    COMMUTE "commute" Own("shuffling") "The operands of an Add change places.";
}

fn optimise(text: &str, pipeline: &Pipeline) -> Report {
    let mut stats = Stats::default().per_pass().follow_calls();
    let mut program = Format::Llvm.read("test.ll", text, &mut stats).unwrap();
    pipeline.run(&mut program, &mut stats).unwrap();
    stats.report(&program)
}

fn report_after(text: &str, passes: &str) -> Report {
    optimise(text, &passes.parse().unwrap())
}

fn counts<const N: usize>(entries: [(&'static str, i64); N]) -> Counts {
    Counts::from_iter(entries)
}

/// The words of each line, so that a test does not depend on the widths of columns.
fn squeezed(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    lines.join("\n")
}

#[test]
fn the_census_counts_nodes_and_edges_by_block() {
    let text = "fir 1
        variable @v i32 = 1
        function @f(P) -> i32 {
        start:
          memory = Proj M 0 (Start)
          arguments = Proj T 2 (Start)
          p = Proj P 0 (arguments)
          global = Address P @v
          jump = Jmp X
        next: (jump)
          load = Load T i32 (memory, p)
          loaded = Proj M 0 (load)
          x = Proj i32 1 (load)
          store = Store T i32 (loaded, global, x)
          stored = Proj M 0 (store)
          done = Return X (stored, x)
        end: (done)
        }";
    let program = irscope::format::text::parse(text).unwrap();
    let report = Stats::default().report(&program);
    let f = report.function("f").unwrap();
    let blocks: Vec<_> = f.blocks.iter().map(|it| [it.nodes, it.internal, it.incoming, it.outgoing]).collect();
    // The start block, the end block, and `next`.
    assert_eq!(blocks, [[6, 3, 0, 4], [1, 0, 1, 0], [6, 7, 4, 1]]);
    assert_eq!(f.edges, 15);
    assert_eq!(f.loads, counts([("parameter", 1)]));
    assert_eq!(f.stores, counts([("global", 1)]));
    assert_eq!(f.address_nodes, 2);
}

const CALLS: &str = "
    declare i32 @outside(i32)
    define internal i32 @big(i32 %x) noinline { %y = mul i32 %x, %x ret i32 %y }
    define internal i32 @wrap(i32 %x) { %y = call i32 @big(i32 %x) %z = add i32 %y, 1 ret i32 %z }
    define i32 @f(i32 %x, ptr %p) {
      %a = call i32 @wrap(i32 %x)
      %b = call i32 @wrap(i32 %a)
      %c = call i32 @outside(i32 %b)
      %d = call i32 %p(i32 %c)
      ret i32 %d
    }";

#[test]
fn every_call_of_the_input_is_attempted_and_has_an_outcome() {
    let report = report_after(CALLS, "default");
    assert_eq!(report.inlining.attempted, CALLS.matches("call i32").count() as i64);
    assert_eq!(report.inlining.inlined, 2);
    assert_eq!(report.inlining.refused, counts([("noinline", 1), ("no-body", 1), ("indirect", 1)]));
    assert_eq!(report.function("wrap").unwrap().times_inlined, 2);
    common::assert_books_balance(&report);
}

#[test]
fn a_call_that_is_taken_up_and_forgotten_shows_in_the_books() {
    let forgetful = Pass::new("forgetful", |g| {
        for call in g.nodes_of(Op::Call) {
            g.announce(Fact::CallConsidered(call));
        }
    });
    let inlining = optimise(CALLS, &forgetful.into()).inlining;
    assert_eq!(inlining.attempted, 5);
    assert_eq!(inlining.inlined + inlining.refused.total(), 0);
}

#[test]
fn an_edit_that_the_observer_missed_shows_in_the_books() {
    let mut stats = Stats::default();
    let mut program = Format::Llvm.read("test.ll", CALLS, &mut stats).unwrap();
    "inline".parse::<Pipeline>().unwrap().run(&mut program, ()).unwrap();
    let total = stats.report(&program).total;
    assert_eq!(total.created["Add"] - total.removed["Add"], 1);
    assert_eq!(total.alive["Add"], 3);
}

#[test]
fn a_call_that_arrived_by_inlining_keeps_its_reason() {
    let report = report_after(CALLS, "default");
    let calls = &report.function("f").unwrap().calls_left;
    let mut found: Vec<_> = calls.iter().map(|call| [&*call.callee, &call.reason, &call.written_in]).collect();
    found.sort_unstable();
    let big = ["big", "noinline", "wrap"];
    assert_eq!(found, [["", "indirect", ""], big, big, ["outside", "no-body", ""]]);

    let unconsidered = report_after(CALLS, "light");
    assert_eq!(unconsidered.function("wrap").unwrap().calls_left[0].reason, "not-considered");
}

#[test]
fn a_refusal_for_the_frame_shows_its_bytes() {
    let text = "
        declare void @use(ptr)
        define internal void @roomy() { %buffer = alloca [2000 x i8] call void @use(ptr %buffer) ret void }
        define void @f() { call void @roomy() ret void }";
    let report = report_after(text, "default");
    let line = report.function("f").unwrap().remarks[0].line("f");
    assert!(line.starts_with("outcome=frame-budget") && line.contains(" frame_bytes=2000 "), "{line}");
}

#[test]
fn skipped_functions_have_their_reason() {
    let text = "
        define i32 @plain() { ret i32 1 }
        define i32 @other() { ret i32 2 }
        define i32 @kept() noinline optnone { ret i32 3 }
        define <vscale x 4 x i32> @odd(<vscale x 4 x i32> %v) { ret <vscale x 4 x i32> %v }";
    let report = report_after(text, "default");
    assert_eq!([report.attempts.attempted, report.attempts.optimised], [4, 2]);
    let carried = report.function("odd").unwrap().skipped.as_deref().unwrap();
    assert!(carried.contains("scalable"), "{carried}");
    assert_eq!([report.attempts.skipped["optnone"], report.attempts.skipped[carried]], [1, 1]);
    assert_eq!(report.function("kept").unwrap().skipped.as_deref(), Some("optnone"));
    assert_eq!(report.function("plain").unwrap().skipped, None);
    common::assert_books_balance(&report);
}

/// A pass with a counter, a remark and a kind of its own.
fn shuffle(g: &mut Edit) {
    for add in g.nodes_of(Op::Add) {
        g.count("adds-seen", 2);
        g.remark(add, "weighed", &[("cost", 7), ("gain", 0)]);
        g.rewrite(COMMUTE, add, |g| {
            let Binary { left, right, .. } = g.unpack(add);
            let swapped = g.add(right, left);
            g.replace(add, swapped);
        });
    }
}

#[test]
fn a_pass_brings_its_own_counters_remarks_and_kind() {
    let pass = pass!(shuffle).making(REWRITES, "Commutes additions.");
    let report = optimise(CALLS, &pass.into());
    common::assert_books_balance(&report);
    assert_eq!(report.total.counters, counts([("adds-seen", 2)]));
    assert_eq!(report.pass("shuffle").unwrap().counters, counts([("adds-seen", 2)]));
    assert_eq!(report.pass("shuffle").unwrap().remarks, counts([("weighed", 1)]));
    let wrap = report.function("wrap").unwrap();
    assert_eq!(wrap.counters["adds-seen"], 2);
    assert_eq!(wrap.pass_remarks[0].values, [("cost".into(), 7), ("gain".into(), 0)].into());
    let kind = report.optimisations.iter().find(|kind| kind.name == "shuffling").unwrap();
    assert_eq!([kind.rewrites, kind.removed["Add"]], [1, 1]);

    assert_eq!(Report::from_json("a.json", Json.text(&report).unwrap().as_bytes()).unwrap(), report);
    let csv = Csv.text(&report).unwrap();
    for line in [
        ",wrap,,counter,adds-seen,2",
        ",,shuffle,pass_counter,adds-seen,2",
        ",wrap,shuffle,remark_value,weighed.cost,7",
    ] {
        assert!(csv.lines().any(|found| found == line), "{line} is not in\n{csv}");
    }
    let text = squeezed(&Simple::default().remarks(true).text(&report).unwrap());
    for part in
        ["shuffle: adds-seen 2", "shuffling 1", "remark=weighed pass=shuffle function=\"wrap\"", "cost=7 gain=0"]
    {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
    let diff = squeezed(&Diff { before: &report_after(CALLS, "none"), rows: 9 }.text(&report).unwrap());
    assert!(diff.contains("shuffle: adds-seen 0 2 +2") && diff.contains("shuffle: weighed 0 1 +1"), "{diff}");
}

#[test]
fn no_count_depends_on_the_number_of_threads() {
    let text = common::read("examples/sample.ll");
    let pipeline = Pipeline::standard().after("gvn", pass!(shuffle)).unwrap();
    let [serial, parallel] = [1, 3].map(|threads| {
        let mut report = common::on_threads(threads, || optimise(&text, &pipeline));
        report.timers = Default::default();
        report
    });
    assert!(serial.total.counters["adds-seen"] > 0);
    assert_eq!(serial, parallel);
}

#[test]
fn the_lines_of_a_measure_add_up_to_its_total() {
    let report = report_after(CALLS, "default");
    assert!(report.function("wrap").unwrap().deleted);
    let csv = Csv.text(&report).unwrap();
    let sum = |measure: &str| -> i64 {
        let rows = csv.lines().map(|line| line.split(',').collect::<Vec<_>>());
        rows.filter(|row| row[3] == measure).map(|row| row[5].parse::<i64>().unwrap()).sum()
    };
    assert_eq!(sum("calls"), 4);
    for (measure, total) in report.total.scalars() {
        assert_eq!(sum(measure), total, "{measure}");
    }
    assert_eq!(sum("alive"), report.total.alive.total());
    assert_eq!(sum("blocks"), report.total.alive["Block"]);
}

/// The report on a unit whose local function `helper` makes so many additions.
fn unit(file: &str, additions: usize) -> Report {
    let body: String = (0..additions).map(|index| format!("%v{} = add i32 %v{index}, %v0\n", index + 1)).collect();
    let text = format!("define internal i32 @helper(i32 %v0) {{ {body} ret i32 %v{additions} }}");
    report_after(&text, "none").of_file(file)
}

fn merged(mut first: Report, second: Report) -> Report {
    first.merge(second);
    first
}

#[test]
fn units_with_equal_local_names_stay_apart() {
    let before = merged(unit("a.c", 1), unit("b.c", 5));
    common::assert_books_balance(&before);
    assert_eq!(before.total.alive["Add"], 6);
    let timed: Vec<&str> = before.timers.functions.iter().map(|time| time.file.as_str()).collect();
    assert_eq!(timed, ["a.c", "b.c"]);

    // The units come in another order, and only `b.c` has changed.
    let after = merged(unit("b.c", 3), unit("a.c", 1));
    let change = after.since(&before);
    let additions: Vec<_> = change.functions.iter().map(|row| (row.file.as_str(), row.alive["Add"])).collect();
    assert_eq!(additions, [("b.c", -2), ("a.c", 0)]);
    let diff = Diff { before: &before, rows: 9 }.text(&after).unwrap();
    assert!(diff.contains("helper of b.c") && !diff.contains("helper of a.c"), "{diff}");
}

#[test]
fn a_function_is_paired_by_name_when_its_input_has_moved() {
    let change = unit("new/a.c", 4).since(&unit("old/a.c", 1));
    assert_eq!(change.functions.len(), 1);
    assert_eq!(change.functions[0].alive["Add"], 3);
}

#[test]
fn a_streamed_report_equals_a_dumped_one_and_follows_later_edits() {
    let mut stats = Stats::default();
    let mut program = load(common::path("examples/sample.ll"), &mut stats).unwrap();
    Pipeline::standard().run(&mut program, &mut stats).unwrap();
    let mut streamed = Vec::new();
    Json::stream(&mut stats, &program, "a \"b\".ll", &mut streamed).unwrap();
    let before = stats.report(&program).of_file("a \"b\".ll");
    assert_eq!(Report::from_json("a.json", &streamed).unwrap(), before);
    assert_eq!(String::from_utf8(streamed).unwrap(), Json.text(&before).unwrap());

    let keep_a_constant = |g: &mut Edit| {
        let constant = g.constant(123_456);
        g.keep_alive(constant);
    };
    program.edit(program.lookup("gcd").unwrap(), (), keep_a_constant).unwrap();
    assert_eq!(stats.report(&program).total.alive["Const"], before.total.alive["Const"] + 1);
}
