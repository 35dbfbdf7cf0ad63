//! Executed counts: what they rank, which profiles are refused, and a policy that reads them.

mod common;

use irscope::dump::{Diff, Explain, Html, Json};
use irscope::pass::inline::{Budgets, Candidate, Policy, Refusal};
use irscope::prelude::*;
use irscope::stats::{CallCounts, History, Hotness};

/// `main` calls `rare` once, and `often` by way of `wrap` in 4 times 10 rounds. Each line has its own number.
const PROGRAM: &str = r#"
    define internal i32 @rare(i32 %x) noinline { %y = add i32 %x, 1 ret i32 %y }
    define internal i32 @often(i32 %x) noinline { %y = xor i32 %x, 3 ret i32 %y }
    define internal i32 @wrap(i32 %x) !dbg !3 { %y = call i32 @often(i32 %x), !dbg !10 ret i32 %y }
    define i32 @main(i32 %n) !dbg !4 {
    entry:
      %first = call i32 @rare(i32 %n), !dbg !11
      br label %outer
    outer:
      %i = phi i32 [0, %entry], [%next_i, %latch]
      %outer_sum = phi i32 [%first, %entry], [%next_sum, %latch]
      br label %inner
    inner:
      %j = phi i32 [0, %outer], [%next_j, %inner]
      %sum = phi i32 [%outer_sum, %outer], [%next_sum, %inner]
      %next_sum = call i32 @wrap(i32 %sum), !dbg !12
      %next_j = add i32 %j, 1, !dbg !13
      %more_j = icmp ult i32 %next_j, 10, !dbg !13
      br i1 %more_j, label %inner, label %latch, !dbg !13
    latch:
      %next_i = add i32 %i, 1
      %more_i = icmp ult i32 %next_i, 4
      br i1 %more_i, label %outer, label %done
    done:
      ret i32 %next_sum
    }
    !llvm.dbg.cu = !{!1}
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: LineTablesOnly)
    !2 = !DIFile(filename: "hot.c", directory: ".")
    !3 = distinct !DISubprogram(name: "wrap", scope: !2, file: !2, line: 3, spFlags: DISPFlagDefinition, unit: !1)
    !4 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 4, spFlags: DISPFlagDefinition, unit: !1)
    !10 = !DILocation(line: 3, column: 1, scope: !3)
    !11 = !DILocation(line: 5, column: 1, scope: !4)
    !12 = !DILocation(line: 7, column: 1, scope: !4)
    !13 = !DILocation(line: 6, column: 1, scope: !4)
"#;

/// Passes that leave the loops as they are.
const INLINING: &str = "inline,dead-nodes,unused-functions";

fn optimise(text: &str, passes: &str, hooks: impl Hooks) -> (Program, Report) {
    let mut stats = Stats::default().follow_calls();
    let mut both = (&mut stats, hooks);
    let mut program = Format::Llvm.read("hot.ll", text, &mut both).unwrap();
    passes.parse::<Pipeline>().unwrap().run(&mut program, both).unwrap();
    let report = stats.report(&program);
    (program, report)
}

/// The report of a run, as it comes back from a file.
fn run(text: &str, passes: &str) -> Report {
    let (program, mut report) = optimise(text, passes, ());
    let mut interpreter = Interpreter::new(&program);
    interpreter.call(program.lookup("main").unwrap(), &[1.into()]).unwrap();
    report.add_execution(&program, &interpreter.profile());
    assert_eq!(report.total.executed.total() as u64, interpreter.executed());
    Report::from_json("run.json", Json.text(&report).unwrap().as_bytes()).unwrap()
}

#[test]
fn functions_loops_lines_and_calls_are_ranked() {
    let report = run(PROGRAM, INLINING);
    let hot = Hotness::of(&report.functions);
    let functions: Vec<_> = hot.functions.iter().map(|row| (row.title(), row.entries())).collect();
    assert_eq!(functions, [("main", 1), ("often", 40), ("rare", 1)]);

    let [outer, inner] = &hot.loops[..] else { panic!("there are two loops") };
    assert_eq!((outer.item.depth, outer.item.rounds), (1, 4));
    assert_eq!((inner.item.depth, inner.item.rounds, &*inner.item.position), (2, 40, "hot.c:6:1"));
    let blocks = &report.function("main").unwrap().blocks;
    let nodes_that_ran = |times: u64| -> u64 {
        blocks.iter().filter(|block| block.executed == times).map(|block| u64::from(block.nodes + 1) * times).sum()
    };
    assert_eq!(inner.item.executed, nodes_that_ran(40));
    assert_eq!(outer.item.executed, nodes_that_ran(40) + nodes_that_ran(4));

    // A Call has three Projs. The test of the loop is an Add, a Cmp, and a Cond with two.
    assert_eq!([hot.lines["hot.c:3"], hot.lines["hot.c:5"], hot.lines["hot.c:6"]], [4 * 40, 4, 5 * 40]);

    let calls: Vec<_> = hot.calls.iter().map(|call| call.item).collect();
    let calls: Vec<_> = calls.iter().map(|it| (&*it.callee, &*it.reason, &*it.written_in, it.executed)).collect();
    assert_eq!(calls, [("often", "noinline", "wrap", 40), ("rare", "noinline", "", 1)]);
}

#[test]
fn a_stored_profile_gives_the_numbers_of_the_run_and_leads_every_answer() {
    let recorded = run(PROGRAM, INLINING);
    let mut history = History::new(std::sync::Arc::new(|name| name.as_bytes() == b"main"));
    let (program, mut report) = optimise(PROGRAM, INLINING, &mut history);
    report.add_profile(&program, &recorded).unwrap();
    assert_eq!(report.functions, recorded.functions);
    assert_eq!(report.total, recorded.total);

    let explanation = Explain::new(&program, &history.into_chronicles()).text(&report).unwrap();
    let summary = report.to_string();
    for text in [&explanation, &summary[summary.find("Call not inlined").unwrap()..]] {
        let first = text.lines().find(|line| line.contains("often") || line.contains("rare")).unwrap();
        assert!(first.starts_with("often") && first.contains("noinline") && first.ends_with(" 40"), "{text}");
        assert!(first.contains("main, from wrap"), "{text}");
    }
    let page = Html::default().text(&report).unwrap();
    assert!(page.contains("often") && page.contains("noinline"));
}

#[test]
fn a_profile_of_other_code_is_refused() {
    let complaint = |recorded: &Report| {
        let (program, mut report) = optimise(PROGRAM, INLINING, ());
        let error = report.add_profile(&program, recorded).unwrap_err();
        assert!(report.total.executed.is_empty());
        error.to_string()
    };
    let other_constant = run(&PROGRAM.replace("xor i32 %x, 3", "xor i32 %x, 5"), INLINING);
    assert!(complaint(&other_constant).contains("`often` has other code"));
    let other_name = run(&PROGRAM.replace("@rare", "@seldom"), INLINING);
    assert!(complaint(&other_name).contains("`rare` is not in it"));
    let one_more = run(&format!("{PROGRAM} define void @extra() {{ ret void }}"), INLINING);
    assert!(complaint(&one_more).contains("`extra` is only there"));
    assert!(complaint(&run(PROGRAM, "none")).contains("other passes"));
    let (_, never_ran) = optimise(PROGRAM, INLINING, ());
    assert!(complaint(&never_ran).contains("no executed counts"));
}

#[test]
fn a_profile_fits_after_the_source_has_moved_and_without_fingerprints() {
    let moved = run(&PROGRAM.replace("hot.c", "elsewhere.c"), INLINING);
    let mut early = moved.clone();
    for function in &mut early.functions {
        function.fingerprint.clear();
    }
    for recorded in [moved, early] {
        let (program, mut report) = optimise(PROGRAM, INLINING, ());
        report.add_profile(&program, &recorded).unwrap();
        assert_eq!(report.function("main").unwrap().lines["hot.c:5"], 4);
    }
}

#[test]
fn the_difference_of_two_runs_leads_with_what_they_executed() {
    let before = run(PROGRAM, "none");
    let after = run(PROGRAM, INLINING);
    let [was, is] = [&before, &after].map(|report| report.total.executed.total());
    assert!(is < was && is < 1000);
    let text = Diff { before: &before, rows: 12 }.text(&after).unwrap().replace(',', "");
    assert!(text.starts_with(&format!("Executed {was} -> {is} nodes: {}", is - was)), "{text}");
    assert!(text.find("Opcode executed").unwrap() < text.find("Opcode alive").unwrap());
}

#[test]
fn a_policy_inlines_only_the_calls_that_ran_often() {
    let text = PROGRAM.replace(" noinline", "");
    let counts = CallCounts::of(&run(&text, "none")).unwrap();
    let mut stats = Stats::default();
    let mut program = Format::Llvm.read("hot.ll", text, &mut stats).unwrap();
    counts.check(&program).unwrap();
    assert!(counts.check(&load(common::path("examples/sample.ll"), ()).unwrap()).is_err());
    assert_eq!(counts.entries("often"), Some(40));

    let only_hot = move |candidate: &Candidate<'_>| {
        let mut verdict = Budgets::default().judge(candidate);
        if counts.of_call(candidate.caller, candidate.call).unwrap() < 40 {
            verdict.refusal = Some(Refusal::NodeBudget);
        }
        verdict
    };
    "inline".parse::<Pipeline>().unwrap().with_inlining(only_hot).run(&mut program, &mut stats).unwrap();
    let report = stats.report(&program);
    assert_eq!(["often", "wrap", "rare"].map(|name| report.function(name).unwrap().times_inlined), [1, 1, 0]);
}
