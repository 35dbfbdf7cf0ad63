//! The dumpers: the sample dumps, stored reports, explanations, and facts on nodes.

mod common;

use std::sync::Arc;

use irscope::Error;
use irscope::analysis::dataflow::FactSource;
use irscope::dump::{Csv, Diff, Dot, Explain, Fir, Html, Json, Question, Simple, Vcg, WithFacts};
use irscope::format::text;
use irscope::ir::ops::Load;
use irscope::ir::{Name, proj};
use irscope::prelude::*;
use irscope::stats::{Chronicle, History};
use serde_json::Value as JsonValue;

/// All that the dumpers are given after a run.
struct Run {
    program: Program,
    report: Report,
    chronicles: Vec<Chronicle>,
}

impl Run {
    /// Follows the function of this name, or all if it is empty.
    fn new(format: Format, input: &str, pipeline: &Pipeline, chosen: &'static str) -> Run {
        let mut stats = Stats::default().follow_calls();
        let is_chosen = move |name: &Name| chosen.is_empty() || name.as_bytes() == chosen.as_bytes();
        let mut history = History::new(Arc::new(is_chosen)).with_frames();
        let mut program = format.read("input", input, (&mut stats, &mut history)).unwrap();
        pipeline.run(&mut program, (&mut stats, &mut history)).unwrap();
        Run { report: stats.report(&program), chronicles: history.into_chronicles(), program }
    }

    fn explain(&self, question: Question) -> String {
        Explain::new(&self.program, &self.chronicles).about(question).text(&self.report).unwrap()
    }

    fn page(&self) -> String {
        let page = Html::default().with_history("examples/sample.ll", &self.chronicles, self.program.context());
        page.with_sources().text(&self.report).unwrap()
    }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in\n{text}");
    }
}

/// `IRSCOPE_BLESS=1` writes them anew.
#[test]
fn the_sample_dumps_are_current() {
    let mut run = Run::new(Format::Llvm, &common::read("examples/sample.ll"), &Pipeline::standard(), "");
    run.report = run.report.of_file("examples/sample.ll");
    // Times differ from run to run.
    run.report.timers = Default::default();
    let g = run.program.function("weighted_sum").unwrap();
    let simple = Simple::default().functions(|function| function.name == "nearest").remarks(true);
    let dumps = [
        ("dumps/sample.txt", simple.text(&run.report).unwrap()),
        ("dumps/sample.csv", Csv.text(&run.report).unwrap()),
        ("dumps/sample.json", Json.text(&run.report).unwrap()),
        ("dumps/sample.html", run.page()),
        ("dumps/sample.fir", text::to_string(&run.program)),
        ("dumps/weighted_sum.dot", Dot::default().text(&g).unwrap()),
        ("dumps/weighted_sum.vcg", Vcg::default().text(&g).unwrap()),
    ];
    for (name, text) in dumps {
        if std::env::var_os("IRSCOPE_BLESS").is_some() {
            std::fs::write(common::path(name), &text).unwrap();
        }
        assert!(common::read(name) == text, "{name} is out of date; run this test with IRSCOPE_BLESS=1");
    }
}

#[test]
fn a_stored_report_of_version_1_opens_whole() {
    let stored = common::read("tests/data/version1.json");
    let report = Report::from_json("stored", stored.as_bytes()).unwrap();
    let content = |text: &str| serde_json::from_str::<JsonValue>(text).unwrap();
    assert!(content(&Json.text(&report).unwrap()) == content(&stored));
}

#[test]
fn a_bad_report_names_its_line() {
    let Err(Error::Input(error)) = Report::from_json("bad", b"{\n\"version\": 9}") else { panic!("it was read") };
    assert_eq!(error.line, 2);
    assert_says(&error.message, &["version 9"]);
}

/// Each number of a report in turn gets an extreme value, and then the report is merged, compared and dumped.
#[test]
fn no_number_in_a_stored_report_makes_a_dumper_panic() {
    let input = "define i32 @f(i32 %x) { %y = call i32 @f(i32 %x) ret i32 1 } define i32 @g() { ret i32 2 }";
    let Run { program, mut report, .. } = Run::new(Format::Llvm, input, &"inline".parse().unwrap(), "");
    let mut interpreter = Interpreter::new(&program);
    interpreter.call(program.lookup("g").unwrap(), &[]).unwrap();
    report.add_execution(&program, &interpreter.profile());
    let stored = Json.text(&report).unwrap();

    let mut opened = 0;
    for (colon, _) in stored.match_indices("\":") {
        let (head, rest) = stored.split_at(colon + 2);
        let tail = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if tail.len() == rest.len() {
            continue;
        }
        for extreme in [i128::from(i64::MIN), i64::MAX.into(), u32::MAX.into(), u64::MAX.into()] {
            let Ok(mut odd) = Report::from_json("odd", format!("{head}{extreme}{tail}").as_bytes()) else { continue };
            opened += 1;
            // It may be refused.
            report.clone().add_profile(&program, &odd).ok();
            Diff { before: &report, rows: 9 }.text(&odd).unwrap();
            odd.merge(odd.since(&report));
            odd.merge(odd.clone());
            Simple::default().full(true).functions(|_| true).text(&odd).unwrap();
            Csv.text(&odd).unwrap();
        }
    }
    assert!(opened > 300, "{opened}");
}

const ONE_LOAD: &str = r#"fir 1
    function @f(P) -> i32 {
    start:
      memory = Proj M 0 (Start)
      arguments = Proj T 2 (Start)
      p = Proj P 0 (arguments)
      load = Load T i32 (memory, p) ! "a.c" 3 12
      x = Proj i32 1 (load) ! "a.c" 3 12
      after = Proj M 0 (load)
      done = Return X (after, x) ! "a.c" 4 1
    end: (done)
    }"#;

/// Gives the Return the sum of three copies of the Load in a row, so that the Load itself dies.
fn triple(g: &mut Edit) {
    let load = g.nodes_of(Op::Load)[0];
    let Load { mut memory, pointer, .. } = g.unpack(load);
    let value = g.proj(load, proj::RESULT).unwrap();
    let after = g.proj(load, proj::MEMORY).unwrap();
    g.remark(load, "tripled", &[("copies", 3)]);
    g.rewrite("triple", load, |g| {
        let mut sum = g.constant(0);
        for _ in 0..3 {
            let copy = g.copy(load, &[memory, pointer]);
            let copied_value = g.copy(value, &[copy]);
            memory = g.copy(after, &[copy]);
            sum = g.add(sum, copied_value);
        }
        g.replace(value, sum);
        g.replace(after, memory);
    });
}

#[test]
fn a_load_whose_copies_live_is_not_called_removed() {
    let run = Run::new(Format::Text, ONE_LOAD, &pass!(triple).into(), "f");
    let g = run.program.function("f").unwrap();
    let loads = g.nodes_of(Op::Load);
    let living = format!("lives on in 3 copies: {}, {}, {}", loads[0], loads[1], loads[2]);

    let fate = run.explain(Question::Line(3));
    assert_says(&fate, &["remark of triple: tripled copies=3", "copied by triple/triple, 3 times", &living]);
    assert!(!fate.contains("removed") && !fate.contains("dead"), "{fate}");
    assert_says(&run.explain(Question::Node(loads[1].index())), &["copied by triple/triple from (n", "made by read"]);
}

const WRAPPED: &str = r#"fir 1
    function @_Z3bigi(i32) -> i32 no_inline {
    start:
      memory = Proj M 0 (Start)
      one = Const i32 1
      done = Return X (memory, one)
    end: (done)
    }
    function @wrap(i32) -> i32 internal {
    start:
      memory = Proj M 0 (Start)
      two = Const i32 2
      callee = Address P @_Z3bigi
      call = Call T (i32) -> i32 (memory, callee, two) ! "a.c" 2 5
      after = Proj M 0 (call)
      done = Return X (after, two)
    end: (done)
    }
    function @hot(i32) -> i32 {
    start:
      memory = Proj M 0 (Start)
      three = Const i32 3
      callee = Address P @wrap
      call = Call T (i32) -> i32 (memory, callee, three) ! "a.c" 9 5
      after = Proj M 0 (call)
      done = Return X (after, three)
    end: (done)
    }"#;

#[test]
fn an_inlined_line_is_followed_from_both_of_its_functions() {
    let pipeline: Pipeline = "inline,unused-functions".parse().unwrap();
    let callee = Run::new(Format::Text, WRAPPED, &pipeline, "wrap");
    let call = callee.program.function("hot").unwrap().nodes_of(Op::Call)[0];
    assert_eq!(callee.chronicles.len(), 1);
    let fate = callee.explain(Question::Line(2));
    assert_says(&fate, &["copied into hot by inline/inline-call", &format!("lives on in 1 copy: {call} in hot")]);
    assert_says(&fate, &["removed by unused-functions/"]);

    let caller = Run::new(Format::Text, WRAPPED, &pipeline, "hot");
    assert_says(&caller.explain(Question::Line(2)), &["which is still there", "call of big  noinline"]);
    assert_says(&caller.explain(Question::Node(call.index())), &["copied from wrap by inline/inline-call"]);
    let summary = caller.explain(Question::Function);
    assert_says(&summary, &["call of big  noinline", "Inlined", "call of wrap"]);
    assert!(!summary.contains("_Z3bigi"), "{summary}");
}

#[test]
fn a_question_about_nothing_is_an_error() {
    let run = Run::new(Format::Text, ONE_LOAD, &Pipeline::light(), "f");
    let complaint = |question| {
        let explain = Explain::new(&run.program, &run.chronicles).about(question);
        explain.text(&run.report).unwrap_err().to_string()
    };
    assert_says(&complaint(Question::Node(999)), &["no node n999"]);
    assert_says(&complaint(Question::Line(77)), &["line 77"]);
}

#[test]
fn the_facts_of_any_analysis_are_shown_on_their_nodes() {
    let facts = [FactSource::new("mine", "Knows the Loads.", |g| {
        let mut facts = NodeMap::new(&g);
        for load in g.nodes_of(Op::Load) {
            facts[load] = Some("reads \"p\"\n".to_owned());
        }
        facts
    })];
    let run = Run::new(Format::Text, ONE_LOAD, &Pipeline::light(), "f");
    let g = run.program.function("f").unwrap();
    let explain = Explain::new(&run.program, &run.chronicles).with_facts(&facts);
    let shown = [
        (WithFacts::new(Dot::default(), &facts).text(&g), r"Load i32\nmine: reads &quot;p&quot;\\n"),
        (WithFacts::new(Vcg::default(), &facts).text(&g), r#"Load i32\nmine: reads \"p\"\\n"#),
        (WithFacts::new(Fir, &facts).text(&g), r#"3 12  ; mine: reads "p"\n"#),
        (explain.text(&run.report), r#"Load i32  mine: reads "p"\n"#),
        (explain.about(Question::Line(3)).text(&run.report), r#"Load i32  mine: reads "p"\n"#),
    ];
    for (text, fact) in shown {
        let text = text.unwrap();
        assert_says(&text, &[fact]);
        assert_eq!(text.matches("mine:").count(), 1, "{text}");
    }
    assert!(!explain.about(Question::Line(4)).text(&run.report).unwrap().contains("mine:"));
    assert_eq!(WithFacts::new(Dot::default(), &[]).text(&g).unwrap(), Dot::default().text(&g).unwrap());
}
