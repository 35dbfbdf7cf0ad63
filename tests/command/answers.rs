//! Answers that are true and readable: reasons with their chains, the author's names, sums, and pictures.

use irscope::stats::{CallReport, Link};

use crate::folder::{Folder, has, lacks};

const HEADER: &str = include_str!("cases/header.ll");

/// Two instances of a template, a constructor with an alias, and a function that link-time optimisation has renamed.
const CPP: &str = "
    define linkonce_odr i32 @_ZN1n5twiceIiEET_S1_(i32 %x) noinline { %y = add i32 %x, %x ret i32 %y }
    define linkonce_odr i64 @_ZN1n5twiceIlEET_S1_(i64 %x) noinline { %y = add i64 %x, %x ret i64 %y }
    define void @_ZN1AC2Ev() { ret void }
    @make_a = alias void (), ptr @_ZN1AC2Ev
    define i32 @helper.llvm.123456() { ret i32 1 }
    define i32 @f(i32 %x) {
      %wide = call i64 @_ZN1n5twiceIlEET_S1_(i64 1)
      %y = call i32 @_ZN1n5twiceIiEET_S1_(i32 %x)
      ret i32 %y
    }";

fn folder_with(name: &str, text: &str) -> Folder {
    let f = Folder::new();
    f.write(name, text);
    f
}

/// The only call that the inliner leaves in a function.
fn call_left(f: &Folder, arguments: &str, function: &str) -> CallReport {
    f.run(&format!("stats {arguments} -o r.json"));
    let calls = f.report("r.json").function(function).unwrap().calls_left.clone();
    assert_eq!(calls.len(), 1, "{calls:?}");
    calls[0].clone()
}

/// The sum of a measure in a CSV report.
fn sum(table: &str, measure: &str) -> i64 {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let rows = reader.records().map(Result::unwrap).filter(|row| &row[3] == measure);
    rows.map(|row| row[5].parse::<i64>().unwrap()).sum()
}

#[test]
fn a_call_that_arrived_by_inlining_has_its_reason_and_its_chain() {
    let f = folder_with("a.ll", HEADER);
    let call = call_left(&f, "a.ll", "hot");
    assert_eq!(call.reason, "no-body");
    assert_eq!(call.chain, [Link::at("inner", "./h.h:3:3"), Link::at("outer", "a.c:2:28"), Link::at("hot", "a.c:4:3")]);
    has(&f.run("explain a.ll -f outer"), &["inlined into hot"]);
    has(&f.run("explain a.ll -f hot"), &["call of ext  no-body  a.c:4:3  outer → inner at ./h.h:3:3"]);
    has(
        &f.run("stats a.ll --remarks"),
        &[r#"left=no-body caller="hot" callee="ext""#, r#"inlined_at="a.c:4:3" in="hot""#],
    );
}

#[test]
fn a_chain_needs_no_debug_information() {
    let text = "declare void @ext()
        define internal void @inner() { call void @ext() ret void }
        define internal void @outer() { call void @inner() ret void }
        define void @hot() { call void @outer() ret void }";
    let call = call_left(&folder_with("a.ll", text), "a.ll", "hot");
    assert_eq!(call.chain, ["inner", "outer", "hot"].map(|function| Link::at(function, "")));
}

#[test]
fn the_option_that_a_refusal_names_admits_the_call() {
    let text = "declare void @use(ptr)
        define internal void @g() { %b = alloca [2000 x i8] call void @use(ptr %b) ret void }
        define void @f() { call void @g() ret void }";
    let f = folder_with("a.ll", text);
    let call = call_left(&f, "a.ll -p inline --inline-frame 1024", "f");
    assert_eq!(call.reason, "frame-budget");
    assert_eq!(call.grounds.to_string(), "2000 bytes, limit 1024; --set inline.frame=2000 would admit it");
    assert_eq!(call_left(&f, "a.ll -p inline --set inline.frame=1999", "f").callee, "g");
    assert_eq!(call_left(&f, &format!("a.ll -p inline --set {}", call.grounds.option), "f").callee, "use");
}

#[test]
fn a_line_is_one_of_a_file_and_covers_what_was_inlined_there() {
    let f = folder_with("a.ll", HEADER);
    let own = f.run("explain a.ll -f hot --line 3");
    has(&own, &["Mul"]);
    lacks(&own, &["ext"]);
    let of_header = f.run("explain a.ll -f hot --line h.h:3");
    has(&of_header, &["Call @ext", "no-body"]);
    lacks(&of_header, &["Mul"]);
    for line in ["4", "2", "/src/a.c:2"] {
        has(&f.run(&format!("explain a.ll -f hot --line {line}")), &["outer at a.c:2:28 → inner at ./h.h:3:3"]);
    }
    has(&f.fail("explain a.ll -f hot --line other.h:3"), &["line 3 of other.h"]);
}

#[test]
fn people_read_the_authors_names() {
    let f = folder_with("a.ll", CPP);
    for command in ["explain a.ll -f f", "stats a.ll -f f --remarks", "dump a.ll -f f", "dump a.ll -f f --blocks"] {
        let text = f.run(&format!("{command} -p inline"));
        has(&text, &["n::twice<int>"]);
        lacks(&text, &["_ZN"]);
    }
    has(&f.run("stats a.ll -p none --format csv"), &[",title,int n::twice<int>(int),1", ",generic,n::twice,1"]);
}

#[test]
fn people_type_the_authors_names() {
    let f = folder_with("a.ll", CPP);
    let chosen = |name: &str| f.run(&format!("explain a.ll -p none -f '{name}'")).matches("Function ").count();
    for name in ["n::twice<int>", "int n::twice< int >(int)", "A::A", "make_a", "helper"] {
        assert_eq!(chosen(name), 1, "{name}");
    }
    assert_eq!(chosen("n::twice"), 2);
    has(&f.run("stats a.ll -f make_a"), &["Function A::A() (_ZN1AC2Ev), also called make_a"]);
    has(&f.fail("dump a.ll -f twice"), &["did you mean `n::twice`?"]);
    assert_eq!(f.run("run a.ll --entry n::twice<int> 21"), "42\n");
    has(&f.fail("run a.ll -p none --entry n::twice 21"), &["names 2 functions", "long n::twice<long>(long)"]);
}

#[test]
fn the_instances_of_a_generic_add_up() {
    let f = folder_with("a.ll", CPP);
    f.run("stats a.ll -p none -o each.json");
    f.run("stats a.ll -p none --by-generic -o grouped.json");
    let grouped = f.report("grouped.json");
    let twice = grouped.function("n::twice").unwrap();
    assert_eq!(twice.instances, 2);
    assert_eq!(twice.alive["Add"], 2);
    assert_eq!(grouped.total, f.report("each.json").total);
    assert_eq!(grouped.functions.iter().map(|row| row.edges).sum::<i64>(), grouped.total.edges);
    has(&f.run("stats a.ll -p none --by-generic"), &["instances", "\nn::twice  "]);
}

#[test]
fn the_lines_of_a_table_add_up_to_the_totals() {
    let f = folder_with("a.ll", HEADER);
    f.run("stats a.ll -o r.json");
    let report = f.report("r.json");
    assert!(report.function("inner").unwrap().deleted);
    for options in ["", "--by-generic"] {
        let table = f.run(&format!("stats a.ll --format csv {options}"));
        assert_eq!(sum(&table, "calls"), 1);
        assert_eq!(sum(&table, "edges"), report.total.edges);
        assert_eq!(sum(&table, "blocks"), report.total.alive["Block"]);
    }
    assert_eq!(sum(&f.run("stats a.ll --format csv"), "calls_left"), 1);
}

#[test]
fn a_folder_does_not_count_what_was_made_from_it() {
    let f = folder_with("a.ll", CPP);
    f.run("stats a.ll -p none -o reports/a.json");
    f.run("stats sample.ll -p none -o reports/b.json");
    f.run("diff reports/a.json reports/b.json -o reports/change.json");
    for output in ["reports/all.json", "reports/all.json", "reports/again.json", "outside.json"] {
        f.run(&format!("stats reports -o {output}"));
        assert_eq!(f.report(output).functions.len(), 5 + 7, "{output}");
    }
}

#[test]
fn a_unit_in_several_forms_counts_once() {
    let f = folder_with("src/a.ll", HEADER);
    f.run("opt src/a.ll -o src/a.fir");
    f.run("opt src/a.ll -o src/a.optimised.ll");
    std::os::unix::fs::symlink("a.ll", f.path("src/link.ll")).unwrap();
    // The same name in another folder is another unit.
    f.write("src/other/a.ll", HEADER);
    f.run("stats src -o r.json");
    let report = f.report("r.json");
    let files: Vec<&str> = report.live_functions().map(|row| row.file.as_str()).collect();
    assert_eq!(files, ["src/a.ll", "src/other/a.ll"]);
}

#[test]
fn a_function_of_a_header_says_how_often_it_counts() {
    let f = folder_with("a.ll", HEADER);
    f.write("b.ll", HEADER);
    f.write("c.ll", CPP);
    f.write("d.ll", CPP);
    f.run("stats a.ll b.ll c.ll d.ll -o r.json");
    let report = f.report("r.json");
    let copies = |name: &str| report.function(name).unwrap().copies;
    assert_eq!(copies("inner"), 2);
    assert_eq!(copies("_ZN1n5twiceIiEET_S1_"), 2);
    assert_eq!(copies("outer"), 0);
    has(&f.run("stats r.json -f inner"), &["6 of these are 3 functions that several units define", "counted 2 times"]);
}

#[test]
fn bisect_blames_the_removal_of_a_function_on_that_function() {
    let text = "define internal void @a() { ret void } define internal void @_Z1bv() { ret void }";
    let f = folder_with("a.ll", text);
    let blame = f.run("bisect a.ll -p unused-functions --test 'grep -q define.*@_Z1bv {}'");
    has(&blame, &["about `b()`"]);
}

#[test]
fn pictures_show_blocks_and_the_outcomes_of_calls() {
    let f = folder_with("a.ll", HEADER);
    let blocks = f.run("dump sample.ll -p scalars -f weighted_sum --blocks");
    has(&blocks, &["loop of depth 1", "sample.c:2", "\"true\""]);
    lacks(&blocks, &["Phi"]);
    let calls = f.run("dump a.ll --calls");
    assert_eq!(calls.matches("\"1 inlined\"").count(), 2, "{calls}");
    let around = f.run("dump a.ll --calls -f hot");
    has(&around, &["outer\\nremoved", "\"1 no-body\""]);
    lacks(&around, &["inner"]);
    for picture in [blocks, calls, around] {
        graphviz_rust::parse(&picture).unwrap();
    }
    has(&f.run("dump a.ll --calls --format vcg"), &["left_to_right", "\"1 inlined\""]);
    has(&f.fail("dump a.ll --calls --format fir"), &["dot, svg or vcg"]);
}

/// Graphviz's time grows with the lengths of the edges.
#[test]
fn a_large_picture_has_every_edge_and_no_long_one() {
    let mut text = "define i32 @f(i32 %v0) {\n".to_owned();
    for next in 1..=200 {
        text += &format!("%v{next} = xor i32 %v{}, %v0\n", next - 1);
    }
    let f = folder_with("a.ll", &(text + "ret i32 %v200 }"));
    let picture = f.run("dump a.ll -p none -f f");
    f.run("stats a.ll -p none -o r.json");
    let drawn = picture.lines().filter(|line| line.contains(" -> ") && !line.contains("invis"));
    assert_eq!(drawn.count() as i64, f.report("r.json").total.edges);
    let nodes = picture.lines().filter(|line| line.trim_start().starts_with('n') && line.contains("[label="));
    assert_eq!(nodes.count() as i64, f.report("r.json").total.alive.total());
    let targets: Vec<&str> = picture.lines().filter_map(|line| line.split(" -> ").nth(1)?.split('[').next()).collect();
    let most_users = targets.iter().map(|target| targets.iter().filter(|&other| other == target).count()).max();
    assert!(most_users < Some(10), "{most_users:?}");
}
