//! What passes decline, as reports and observers get it; and the names that people read.

use irscope::dump::Json;
use irscope::ir::Reason;
use irscope::prelude::*;
use irscope::stats::{CallReport, Declined, bare_name, generic_name, short_title, title};

const LOOP: &str = "
    declare void @ext()
    define i32 @f(ptr %p, i32 %n) {
    entry:
      %unused = add i32 %n, 0
      br label %head
    head:
      %i = phi i32 [0, %entry], [%next, %head]
      call void @ext()
      %step = load i32, ptr %p
      %next = add i32 %i, %step
      %more = icmp slt i32 %next, %n
      br i1 %more, label %head, label %exit
    exit:
      %same = add i32 %i, 0
      ret i32 %same
    }";

fn load_of(g: &Graph) -> Node {
    g.nodes_of(Op::Load)[0]
}

fn picky(g: &mut Edit) {
    let header = g.loops().all()[0].header;
    g.decline(header, Reason::new("too-large").measured(12, "nodes", 10).admitted_by("picky.size", 12));
    g.decline(load_of(g), Reason::new("may-be-written").because_of(g.nodes_of(Op::Call)[0]));
}

fn report_of(input: &str, passes: Vec<Pass>) -> Report {
    let mut stats = Stats::default().follow_calls();
    let mut program = Format::Llvm.read("a.ll", input, &mut stats).unwrap();
    for pass in passes {
        Pipeline::from(pass).run(&mut program, &mut stats).unwrap();
    }
    stats.report(&program)
}

fn declined_after(passes: Vec<Pass>) -> Vec<Declined> {
    report_of(LOOP, passes).function("f").unwrap().declined.clone()
}

fn built_in(name: &str) -> Pass {
    name.parse::<Pipeline>().unwrap().passes()[0].clone()
}

#[test]
fn a_decline_keeps_its_quantity_option_and_obstacle() {
    let report = report_of(LOOP, vec![pass!(picky), built_in("simplify"), built_in("dead-nodes")]);
    let function = report.function("f").unwrap();
    let mut sentences: Vec<String> = function.findings().iter().map(ToString::to_string).collect();
    sentences.sort();
    let expected = [
        "Load: left alone by picky, may-be-written (because of the call of ext)",
        "call of ext: not inlined, not-considered",
        "loop: left alone by picky, too-large (12 nodes, limit 10; --set picky.size=12 would admit it)",
    ];
    assert_eq!(sentences, expected);
    let header = function.declined.iter().find(|declined| declined.subject == "loop").unwrap();
    assert!(function.blocks.iter().any(|block| block.id == header.node));
    assert_eq!(Report::from_json("stored", Json.text(&report).unwrap().as_bytes()).unwrap(), report);
}

#[test]
fn the_text_of_a_row_is_that_of_serde_json() {
    let names = report_of(include_str!("data/names.ll"), vec![built_in("inline")]);
    for report in [names, report_of(LOOP, vec![pass!(picky)])] {
        let text = Json.text(&report).unwrap();
        for row in &report.functions {
            assert!(text.contains(&serde_json::to_string(row).unwrap()), "{}", row.name);
        }
    }
}

#[test]
fn only_the_last_word_of_a_pass_on_what_is_still_there_counts() {
    let says = |reason: &'static str| Pass::new("mine", move |g| g.decline(load_of(g), reason));
    let reasons = |passes| -> Vec<String> { declined_after(passes).iter().map(|it| it.reason.to_string()).collect() };
    assert_eq!(reasons(vec![says("first"), says("second")]), ["second"]);

    let does_it = |name| {
        Pass::new(name, |g| {
            g.rewrite("touch", load_of(g), |_| {});
        })
    };
    assert!(reasons(vec![says("first"), does_it("mine")]).is_empty());
    assert_eq!(reasons(vec![says("first"), does_it("another")]), ["first"]);

    let declines_sums = Pass::new("mine", |g| {
        for sum in g.nodes_of(Op::Add) {
            g.decline(sum, "sum");
        }
    });
    assert_eq!(reasons(vec![declines_sums.clone()]).len(), 2);
    assert_eq!(reasons(vec![declines_sums, built_in("simplify")]).len(), 1);
}

#[test]
fn a_deleted_function_keeps_what_was_declined_in_it() {
    let unused = LOOP.replace("define i32", "define internal i32");
    let report = report_of(&unused, vec![pass!(picky), built_in("unused-functions")]);
    let function = report.function("f").unwrap();
    assert!(function.deleted);
    assert_eq!(function.declined.len(), 2);
}

#[test]
fn an_observer_of_plain_declines_hears_those_with_details() {
    #[derive(Default)]
    struct Names(Vec<&'static str>);

    impl Hooks for Names {
        fn declined(&mut self, _: View, _: Node, reason: &'static str, _: Cause) {
            self.0.push(reason);
        }
    }

    let mut names = Names::default();
    let mut program = Format::Llvm.read("a.ll", LOOP, ()).unwrap();
    Pipeline::from(pass!(picky)).run(&mut program, (&mut names, Stats::default())).unwrap();
    assert_eq!(names.0, ["too-large", "may-be-written"]);
}

#[test]
fn a_call_that_is_direct_now_is_not_called_indirect() {
    let input = "define void @g() { ret void }
        define void @f(ptr %p) { call void %p() ret void }";
    let make_direct = Pass::new("guess", |g| {
        for call in g.nodes_of(Op::Call) {
            let target = g.program().lookup("g").unwrap();
            let address = g.address(target);
            g.set_input(call, ops::Call::CALLEE, address);
        }
    });
    let reason = |passes| report_of(input, passes).function("f").unwrap().calls_left[0].reason.clone();
    assert_eq!(reason(vec![built_in("inline")]), "indirect");
    assert_eq!(reason(vec![built_in("inline"), make_direct]), CallReport::MADE_DIRECT_LATER);
}

#[test]
fn a_symbol_has_a_title_a_short_one_and_a_generic_name() {
    let names = [
        ["main", "main", "main", "main"],
        ["runtime.main", "runtime.main", "runtime.main", "runtime.main"],
        ["helper.1", "helper.1", "helper.1", "helper"],
        ["helper.llvm.123", "helper", "helper", "helper"],
        ["a<no template at all>", "a<no template at all>", "a<no template at all>", "a<no template at all>"],
        ["_Rbad", "_Rbad", "_Rbad", "_Rbad"],
        ["\u{1}__Z4sidei", "side(int)", "side", "side"],
        ["_Z4areai.cold.1", "area(int) [clone .cold.1]", "area.cold.1", "area"],
        ["_ZN1n5twiceIiEET_S1_", "int n::twice<int>(int)", "n::twice<int>", "n::twice"],
        ["_ZN12_GLOBAL__N_11gEv", "(anonymous namespace)::g()", "g", "(anonymous namespace)::g"],
        ["_ZltIiEbT_S0_", "bool operator< <int>(int, int)", "operator< <int>", "operator<"],
        ["_ZN1AIiElsEi", "A<int>::operator<<(int)", "A<int>::operator<<", "A::operator<<"],
        ["_ZN1AIiEptEv", "A<int>::operator->()", "A<int>::operator->", "A::operator->"],
        [
            "_ZNSt6vectorIiSaIiEE4sizeEv",
            "std::vector<int, std::allocator<int> >::size()",
            "std::vector<…>::size",
            "std::vector::size",
        ],
        ["_ZN4demo5inner17h0123456789abcdefE.llvm.123456", "demo::inner", "demo::inner", "demo::inner"],
        [
            "_ZN36_$LT$T$u20$as$u20$core..any..Any$GT$7type_id17h0123456789abcdefE.17",
            "<T as core::any::Any>::type_id [clone .17]",
            "<T as Any>::type_id.17",
            "<T as core::any::Any>::type_id",
        ],
        ["_RINvC4demo5twicehEB2_", "demo::twice::<u8>", "demo::twice<u8>", "demo::twice"],
        ["_RNvMC4demoNtB2_1W3new", "demo::W::new", "demo::W::new", "demo::W::new"],
    ];
    for [symbol, whole, short, generic] in names {
        assert_eq!([title(symbol), short_title(symbol), generic_name(symbol)], [whole, short, generic]);
    }
    assert_eq!(bare_name("main"), None);
    let unclosed = "a<".repeat(100_000);
    assert_eq!(generic_name(&format!("{unclosed}.1")), unclosed);
}
