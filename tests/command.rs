//! The command, from outside: one test for each question that it answers.
#![cfg(feature = "cli")]

mod common;

use std::process::{Command, Output, Stdio};

use irscope::prelude::*;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("sample.ll", &common::read("examples/sample.ll"));
        folder.write("names.ll", &common::read("tests/data/names.ll"));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn report(&self, name: &str) -> Report {
        Report::from_json(name, self.read(name).as_bytes()).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_irscope"));
        command.args(words.split(' ')).current_dir(&self.0).env("CLANG", "no-such-clang");
        command
    }

    fn run(&self, words: &str) -> String {
        let Output { status, stdout, stderr } = self.command(words).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn fail(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = self
            .0
            .path()
            .join(folder)
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn optimised_programs_run_the_same_and_execute_less() {
    let f = Folder::new();
    f.run("opt sample.ll --verify -o better.fir");
    assert_eq!(f.run("run sample.ll -p none --stats a.json"), "21 45 1001 3\n");
    assert_eq!(f.run("run better.fir -p none --stats b.json"), "21 45 1001 3\n");
    assert!(f.report("b.json").total.executed.total() * 2 < f.report("a.json").total.executed.total());
    assert_eq!(f.run("run sample.ll --entry square -7"), "49\n");
    has(
        &f.run("stats sample.ll --full -f gcd"),
        &["functions attempted 7, done 7 (100.0%)", "Phase, flat", "Function gcd, leaf"],
    );
    has(
        &(f.run("list passes") + &f.run("list rules") + &f.run("list ops")),
        &["load-store", "Add(x, Const(0)) => x", "DivMod("],
    );
}

#[test]
fn what_did_each_pass_do() {
    let f = Folder::new();
    has(&f.run("stats sample.ll --per-pass --format csv"), &["sample.ll,digit_sum,divmod,pass_created,DivModC,1\n"]);
    f.run("stats sample.ll -f square -p scalars,lower --dump-after all --dump-dir after");
    assert_eq!(f.files("after"), ["square.00.read.fir", "square.01.scalars.fir"]);
}

#[test]
fn which_rewrites_made_this_node_and_where_did_my_instruction_go() {
    let f = Folder::new();
    let graph = f.run("dump sample.ll -f digit_sum --format fir");
    let node = graph.lines().find(|line| line.contains("= Mulh")).unwrap().split_whitespace().next().unwrap();
    let chain =
        ["made by constant-operations/divide-by-multiplying from", "made by divmod/fuse-divmod from", "made by read"];
    has(&f.run(&format!("explain sample.ll -f digit_sum --node {node}")), &chain);
    has(
        &f.run("explain sample.ll -f weighted_sum --line 28"),
        &["replaced by scalars/promote with", "replaced by strength-reduce/reduce-product with"],
    );
}

#[test]
fn why_was_this_call_not_inlined() {
    let text = Folder::new().run("explain sample.ll -f main --inline-callee 5 --inline-tiny 5");
    has(
        &text,
        &[
            "outcome=node-budget caller=\"main\" callee=\"gcd\"",
            "budget=15 at=\"sample.c:44:30\"",
            "budget=5 at=\"sample.c:44:93\"",
            "outcome=no-body",
        ],
    );
    assert_eq!(text.matches("outcome=").count(), 5);
}

#[test]
fn what_is_this_rule_worth() {
    let f = Folder::new();
    f.run("run sample.ll --stats a.json");
    f.run("run sample.ll --disable divide-by-multiplying --stats b.json");
    has(&f.run("diff a.json b.json"), &["divide-by-multiplying", "Opcode, executed", "Mulh", "Phase, self ms"]);
    has(&f.run("diff a.json a.json"), &["The counts are the same."]);
    f.run("diff a.json b.json -o change.json");
    assert_eq!(f.report("change.json").function("digit_sum").unwrap().alive["Mulh"], -1);
    has(&f.fail("stats sample.ll --disable add-zer"), &["did you mean `add-zero`?"]);
}

#[test]
fn which_rewrite_breaks_my_program() {
    let f = Folder::new();
    has(&f.run("bisect sample.ll"), &["The program is good after all"]);
    let output = f.command("bisect sample.ll --test").arg("grep -q udiv {}").output().unwrap();
    has(
        &String::from_utf8(output.stdout).unwrap(),
        &["rule `divide-by-multiplying` of pass `constant-operations`", "Before:", "After:"],
    );
}

#[test]
fn what_happened_in_order() {
    let f = Folder::new();
    let trace = |options: &str| (f.run(&format!("stats sample.ll --trace t.jsonl {options}")), f.read("t.jsonl")).1;
    assert_eq!(trace("-j 1"), trace("-j 3"));
    let lines = trace("-f gcd --trace-pass tail-recursion --trace-kind rewrite_begun --timeline time.json");
    let event: serde_json::Value = serde_json::from_str(&lines).unwrap();
    assert_eq!((&event["rule"], &event["op"]), (&"tail-recursion-to-loop".into(), &"Call".into()));
    let spans: Vec<serde_json::Value> = serde_json::from_str(&f.read("time.json")).unwrap();
    assert!(spans.iter().any(|span| span["name"] == "gvn" && span["ph"] == "X" && span["args"]["function"] == "gcd"));
}

#[test]
fn which_shapes_are_common() {
    let f = Folder::new();
    f.write("one.ll", "define i32 @f(i32 %x) { %a = mul i32 %x, 300 %b = add i32 %a, %a ret i32 %b }");
    f.run("stats one.ll -p none --shapes -o shapes.json");
    let shapes = f.report("shapes.json").shapes.unwrap();
    assert_eq!(shapes.patterns.largest(), [("Add(Mul(Const, _), Mul(Const, _))", 1), ("Mul(Const, _)", 1)]);
    assert_eq!((shapes.dags.count, shapes.dags.trees, shapes.dags.nodes, shapes.constant_bits["9"]), (1, 0, 2, 1));
    graphviz_rust::parse(&f.run("stats shapes.json --format dot")).unwrap();
    has(&f.run("stats sample.ll --shapes=3"), &["Pattern", "Arguments"]);
}

#[test]
fn and_over_a_whole_build() {
    let f = Folder::new();
    for words in [
        "stats names.ll -o a.json",
        "stats sample.ll -o b.json",
        "stats a.json b.json -o saved.json",
        "stats names.ll sample.ll -o direct.json",
    ] {
        f.run(words);
    }
    let [mut saved, direct] = ["saved.json", "direct.json"].map(|name| f.report(name));
    saved.timers = direct.timers.clone();
    assert_eq!(saved, direct);
    f.write("bad.ll", "define");
    has(&f.fail("stats . -o rest.json"), &["bad.ll:1:1", "1 of 3 inputs failed"]);
    assert_eq!(f.report("rest.json").total, direct.total);
}

#[test]
fn a_failure_leaves_the_old_output() {
    let f = Folder::new();
    f.write("bad.ll", "define void @f() {\n  frobnicate\n}");
    f.write("old.ll", "old");
    has(&f.fail("opt bad.ll -o old.ll"), &["bad.ll:2:3: expected an instruction, found `frobnicate`"]);
    f.write("kinds.ir", &common::read("tests/data/kinds.ir"));
    has(&f.fail("opt kinds.ir -o old.ll"), &["cannot be written as LLVM"]);
    assert_eq!((f.read("old.ll"), f.files(".").len()), ("old".to_owned(), 5));
    f.write("a.c", "");
    has(&f.fail("stats a.c"), &["install clang"]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (f, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = f.command("opt sample.ll").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn rust_sources_go_through_rustc() {
    let f = Folder::new();
    f.write(
        "my lib.rs".replace(' ', "-").as_str(),
        "#[cfg(on)] #[inline(never)] pub fn thrice(x: u32) -> u32 { x.wrapping_mul(3) }",
    );
    has(&f.run("stats my-lib.rs -f *::thrice -- --cfg on"), &["Function input::thrice ("]);
}

#[test]
fn names_stay_text() {
    let f = Folder::new();
    let table = f.run("stats names.ll -p none --format csv");
    let names: Vec<String> =
        csv::Reader::from_reader(table.as_bytes()).records().map(|row| row.unwrap()[1].to_owned()).collect();
    assert!(["'=1+2", "say \"hi\", back\\"].iter().all(|name| names.iter().any(|it| it == name)));
    assert!(!f.run("stats names.ll -p none -f * --remarks").contains('\u{1b}'));
    has(&f.run("dump names.ll -p none -f shape::area"), &["shape::area(int) (_ZN5shape4areaEi)"]);
    for graph in f.run("dump names.ll -p none -f *").split("digraph").skip(1) {
        graphviz_rust::parse(&format!("digraph{graph}")).unwrap();
    }
    let unescaped = |line: &str| line.replace("\\\\", "").replace("\\\"", "").matches('"').count();
    assert!(f.run("dump names.ll -p none -f * --format vcg").lines().all(|line| unescaped(line) % 2 == 0));
    assert!(!f.run("report names.ll -p light").contains("<img"));
    f.run("stats names.ll --dump-after read --dump-dir after");
    assert_eq!((f.files("after").len(), f.files(".").len()), (6, 3));
}
