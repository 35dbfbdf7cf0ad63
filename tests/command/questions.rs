//! One test for each question that the command answers.

use serde_json::Value as Json;

use crate::folder::{DIVIDING, Folder, has, lacks};

const NAMES: &str = include_str!("../data/names.ll");

#[test]
fn optimised_programs_run_the_same_and_execute_less() {
    let f = Folder::new();
    f.run("opt sample.ll --verify -o better.fir");
    assert_eq!(f.run("run sample.ll -p none --stats a.json"), "21 45 1001 3\n");
    assert_eq!(f.run("run better.fir -p none --stats b.json"), "21 45 1001 3\n");
    assert!(f.report("b.json").total.executed.total() * 2 < f.report("a.json").total.executed.total());
    assert_eq!(f.run("run sample.ll --entry square -7"), "49\n");

    let text = f.run("stats sample.ll --full -f gcd");
    has(&text, &["functions attempted 7, done 7 (100.0%)", "Phase, flat", "Function gcd, leaf"]);
}

#[test]
fn what_is_there() {
    let f = Folder::new();
    has(&f.run("list passes"), &["load-store", "Pipelines:", "light"]);
    has(&f.run("list rules"), &["Add(x, Const(0)) => x"]);
    has(&f.run("list ops"), &["DivMod("]);
    has(&f.run("list facts"), &["known-bits", "ranges"]);
    has(&f.run("completions bash"), &["ablate", "--whole-program"]);
}

#[test]
fn what_did_each_pass_do() {
    let f = Folder::new();
    has(&f.run("stats sample.ll --per-pass --format csv"), &["sample.ll,digit_sum,divmod,pass_created,DivModC,1\n"]);
    f.run("stats sample.ll -f square -p scalars,lower --dump-after all --dump-dir after");
    assert_eq!(f.files("after"), ["square.00.read.fir", "square.01.scalars.fir"]);
}

#[test]
fn which_rewrites_made_this_node() {
    let f = Folder::new();
    let graph = f.run(&format!("dump {DIVIDING} -f digit_sum --format fir"));
    let line = graph.lines().find(|line| line.contains("= Mulh")).unwrap();
    let node = line.split_whitespace().next().unwrap();
    let chain =
        ["made by constant-operations/divide-by-multiplying from", "made by divmod/fuse-divmod from", "made by read"];
    has(&f.run(&format!("explain {DIVIDING} -f digit_sum --node {node}")), &chain);
}

#[test]
fn where_did_my_instruction_go() {
    let text = Folder::new().run("explain sample.ll -p light,strength-reduce -f weighted_sum --line 28");
    has(&text, &["replaced by scalars/promote with", "replaced by strength-reduce/reduce-product with"]);
}

#[test]
fn why_was_this_call_not_inlined() {
    let f = Folder::new();
    let options = "sample.ll -f main -p light,inline --inline-callee 1 --inline-tiny 1 --inline-caller 0";
    has(&f.run(&format!("explain {options}")), &["node-budget (", "--set inline.", "sample.c:44:30", "no-body"]);
    let lines = f.run(&format!("stats {options} --remarks"));
    has(&lines, &["outcome=node-budget caller=\"main\" callee=\"gcd\"", "outcome=no-body"]);
}

#[test]
fn what_does_an_analysis_know() {
    let f = Folder::new();
    f.write("low.ll", "define i32 @f(i32 %x) { %low = and i32 %x, 15 ret i32 %low }");
    lacks(&f.run("dump low.ll -f f"), &["ranges"]);
    has(&f.run("dump low.ll -f f --facts ranges"), &["ranges"]);
    has(&f.run("dump low.ll -f f --facts ranges --format fir"), &["ranges"]);
    has(&f.run("explain low.ll -f f --facts known-bits"), &["known-bits"]);
    has(&f.fail("dump low.ll -f f --facts range"), &["did you mean `ranges`?"]);
}

#[test]
fn what_is_this_rule_worth() {
    let f = Folder::new();
    f.run(&format!("run {DIVIDING} --stats a.json"));
    f.run(&format!("run {DIVIDING} --disable divide-by-multiplying --stats b.json"));
    has(&f.run("diff a.json b.json"), &["divide-by-multiplying", "Opcode, executed", "Mulh", "Phase, self ms"]);
    has(&f.run("diff a.json a.json"), &["The counts are the same."]);
    f.run("diff a.json b.json -o change.json");
    assert_eq!(f.report("change.json").function("digit_sum").unwrap().alive["Mulh"], -1);
    has(&f.fail("stats sample.ll --disable add-zer"), &["did you mean `add-zero`?"]);
}

#[test]
fn what_happened_in_order() {
    let f = Folder::new();
    let trace = |options: &str| {
        f.run(&format!("stats sample.ll --trace t.jsonl {options}"));
        f.read("t.jsonl")
    };
    assert_eq!(trace("-j 1"), trace("-j 3"));

    let lines = trace("-f gcd --trace-pass tail-recursion --trace-kind rewrite_begun --timeline time.json");
    let event: Json = serde_json::from_str(&lines).unwrap();
    assert_eq!(event["rule"], "tail-recursion-to-loop");
    assert_eq!(event["op"], "Call");
    let spans: Vec<Json> = serde_json::from_str(&f.read("time.json")).unwrap();
    assert!(spans.iter().any(|span| span["name"] == "gvn" && span["ph"] == "X" && span["args"]["function"] == "gcd"));
}

#[test]
fn which_shapes_are_common() {
    let f = Folder::new();
    f.write("one.ll", "define i32 @f(i32 %x) { %a = mul i32 %x, 300 %b = add i32 %a, %a ret i32 %b }");
    f.run("stats one.ll -p none --shapes -o shapes.json");
    let shapes = f.report("shapes.json").shapes.unwrap();
    assert_eq!(shapes.patterns.largest(), [("Add(Mul(Const, _), Mul(Const, _))", 1), ("Mul(Const, _)", 1)]);
    assert_eq!(shapes.dags.count, 1);
    assert_eq!(shapes.dags.trees, 0);
    assert_eq!(shapes.dags.nodes, 2);
    assert_eq!(shapes.constant_bits["9"], 1);
    graphviz_rust::parse(&f.run("stats shapes.json --format dot")).unwrap();
    has(&f.run("stats sample.ll --shapes=3"), &["Pattern", "Arguments"]);
}

#[test]
fn and_over_a_whole_build() {
    let f = Folder::new();
    f.write("names.ll", NAMES);
    f.run("stats names.ll -o a.json");
    f.run("stats sample.ll -o b.json");
    f.run("stats a.json b.json -o saved.json");
    f.run("stats names.ll sample.ll -o direct.json");
    let direct = f.report("direct.json");
    let mut saved = f.report("saved.json");
    assert_eq!(std::mem::take(&mut saved.made_from), ["a.json", "b.json"]);
    saved.timers = direct.timers.clone();
    assert_eq!(saved, direct);

    f.write("bad.ll", "define");
    has(&f.fail("stats . -o rest.json"), &["bad.ll:1:1", "1 of 3 inputs failed"]);
    assert_eq!(f.report("rest.json").total, direct.total);
}

#[test]
fn cpp_functions_answer_to_their_bare_names() {
    let f = Folder::new();
    let template = "define i32 @_ZN1n5twiceIiEET_S1_(i32 %x) { ret i32 %x }";
    let anonymous = "define void @_ZN12_GLOBAL__N_11gEv() { ret void }";
    f.write("a.ll", &format!("{template}\n{anonymous}"));
    has(&f.run("dump a.ll -f 'n::twice<int>'"), &["int n::twice<int>(int)"]);
    has(&f.run("dump a.ll -f '*::g'"), &["(anonymous namespace)::g()"]);
}

#[test]
fn names_stay_text_in_tables() {
    let f = Folder::new();
    f.write("names.ll", NAMES);
    let table = f.run("stats names.ll -p none --format csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let names: Vec<String> = reader.records().map(|row| row.unwrap()[1].to_owned()).collect();
    assert!(names.contains(&"'=1+2".to_owned()));
    assert!(names.contains(&"say \"hi\", back\\".to_owned()));
    lacks(&f.run("stats names.ll -p none -f * --remarks"), &["\u{1b}"]);
}

#[test]
fn names_stay_text_in_graphs_pages_and_file_names() {
    let f = Folder::new();
    f.write("names.ll", NAMES);
    has(&f.run("dump names.ll -p none -f shape::area"), &["shape::area(int) (_ZN5shape4areaEi)"]);
    for graph in f.run("dump names.ll -p none -f *").split("digraph").skip(1) {
        graphviz_rust::parse(&format!("digraph{graph}")).unwrap();
    }
    for line in f.run("dump names.ll -p none -f * --format vcg").lines() {
        let unescaped_quotes = line.replace("\\\\", "").replace("\\\"", "").matches('"').count();
        assert_eq!(unescaped_quotes % 2, 0, "{line}");
    }
    lacks(&f.run("report names.ll -p light"), &["<img"]);

    f.run("stats names.ll --dump-after read --dump-dir after");
    assert_eq!(f.files("after").len(), 6);
    assert_eq!(f.files("."), ["after", "names.ll", "sample.ll"]);
}
