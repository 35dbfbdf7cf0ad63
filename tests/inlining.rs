//! The inliner, and the removal of what it leaves unused.

mod common;

use irscope::ir::{Builtin, GlobalFlags, Set, Slot};
use irscope::pass::inline::{Budgets, Candidate, Verdict};
use irscope::prelude::*;

fn read(text: &str) -> Program {
    Format::Llvm.read("test.ll", text, ()).unwrap()
}

fn inliner() -> Pipeline {
    "inline,unused-functions".parse().unwrap()
}

fn run(pipeline: Pipeline, program: &mut Program) -> Report {
    let mut stats = Stats::default();
    pipeline.verifying(true).run(program, &mut stats).unwrap();
    stats.report(program)
}

/// What became of each call of the function `f`.
fn outcomes(report: &Report) -> Vec<String> {
    report.function("f").unwrap().remarks.iter().map(|remark| remark.outcome.to_string()).collect()
}

fn set_flags(program: &mut Program, name: &str, flags: GlobalFlags) {
    program.update(program.lookup(name).unwrap(), |global| global.flags |= flags).unwrap();
}

#[test]
fn the_inliner_names_each_refusal() {
    let mut program = load(common::path("tests/data/refusals.ll"), ()).unwrap();
    let calls = program.function("caller").unwrap().nodes_of(Op::Call).len();
    let budgets = Budgets { callee: 30, tiny: 0, recursion: 0, ..Budgets::default() };
    let report = run("inline".parse::<Pipeline>().unwrap().with_inlining(budgets), &mut program);
    let remarks = &report.function("caller").unwrap().remarks;
    assert_eq!(remarks.len(), calls);
    for remark in remarks {
        // Each callee is named after what must become of its call.
        let expected = match &*remark.callee {
            "" => "indirect",
            "caller" => "recursion-budget",
            name => name,
        };
        assert_eq!(remark.outcome, expected);
    }
}

#[test]
fn inlining_leads_unwinding_to_the_outer_pad() {
    let mut program = load(common::path("tests/data/unwinding.ll"), ()).unwrap();
    run(Pipeline::standard(), &mut program);
    let mut text = Vec::new();
    irscope::format::llvm::write(&program, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!(text.matches("invoke void @throws").count(), 3);
    assert_eq!(text.matches("define").count(), 1);
    assert!(text.contains("cleanup catch ptr null") && !text.contains("resume"), "{text}");
}

/// The slot whose lifetime this node starts or ends, as `marker` says.
fn marked_slot(g: &Graph, n: Node, marker: Builtin) -> Option<Slot> {
    let ops::Builtin { builtin, arguments, .. } = g.parts(n)?;
    if builtin == marker { g.slot(arguments[0]) } else { None }
}

fn count_markers(g: &Graph, marker: Builtin) -> usize {
    g.nodes().filter(|&n| marked_slot(g, n, marker).is_some()).count()
}

/// The last markers of a slot on the paths to `user`. `None` stands for a path without any.
fn last_markers(g: &Graph, user: Node, slot: Slot) -> Set<Option<Builtin>> {
    let mut found = Set::default();
    let mut seen = NodeSet::new(g);
    let mut pending = vec![g.memory_input(user).unwrap()];
    while let Some(memory) = pending.pop() {
        let n = g.producer(memory);
        if !seen.insert(n) {
            continue;
        }
        let marker = g.builtin(n).filter(|&marker| marker.marks_lifetime() && marked_slot(g, n, marker) == Some(slot));
        if marker.is_some() || n == g.start() {
            found.insert(marker);
        } else if g.op(n) == Op::Phi {
            pending.extend(g.inputs(n));
        } else {
            pending.extend(g.memory_input(n));
        }
    }
    found
}

/// Inlines all into `f`, which has no slots of its own. Each slot must then live at each call of `use` that gets it,
/// and none as `f` is left. It gives the number of markers that start a lifetime.
fn check_lifetimes(text: &str) -> usize {
    let mut program = read(&format!("declare void @use(ptr)\ndeclare i32 @personality(...)\n{text}"));
    let report = run(inliner(), &mut program);
    assert!(outcomes(&report).iter().all(|outcome| outcome == "inlined"));
    let g = program.function("f").unwrap();
    assert!(!g.calls_to("use").is_empty());
    for call in g.calls_to("use") {
        let slot = g.slot(g.arg(call, 0)).unwrap();
        assert_eq!(Vec::from_iter(last_markers(&g, call, slot)), [Some(Builtin::LifetimeStart)]);
        for &exit in g.inputs(g.end_block()) {
            assert!(!last_markers(&g, exit, slot).contains(&Some(Builtin::LifetimeStart)));
        }
    }
    count_markers(&g, Builtin::LifetimeStart)
}

#[test]
fn inlined_frames_live_only_during_their_calls() {
    let text = "define void @g(i1 %early) {
                  %a = alloca [64 x i8]
                  br i1 %early, label %out, label %more
                more:
                  call void @use(ptr %a)
                  ret void
                out:
                  ret void
                }
                define void @f(i1 %x, i1 %y) { call void @g(i1 %x) call void @g(i1 %y) ret void }";
    assert_eq!(check_lifetimes(text), 2);
}

#[test]
fn so_do_the_copies_of_arguments() {
    let text = "define void @g(ptr byval([64 x i8]) %a) { call void @use(ptr %a) ret void }
                define void @f(ptr %p) { call void @g(ptr byval([64 x i8]) %p) ret void }";
    assert_eq!(check_lifetimes(text), 1);
}

#[test]
fn a_slot_with_markers_of_its_own_gets_no_more() {
    let text = "define void @h() { %a = alloca [64 x i8] call void @use(ptr %a) ret void }
                define void @g() { call void @h() ret void }
                define void @f() { call void @g() ret void }";
    assert_eq!(check_lifetimes(text), 1);
}

const CLEANS_UP: &str = "
    define void @g() personality ptr @personality {
      %a = alloca [64 x i8]
      call void @use(ptr %a)
      invoke void @use(ptr %a) to label %done unwind label %pad
    pad:
      %exception = landingpad { ptr, i32 } cleanup
      resume { ptr, i32 } %exception
    done:
      ret void
    }";

const CATCHES: &str = "
    define i32 @f() personality ptr @personality {
      invoke void @g() to label %done unwind label %pad
    pad:
      landingpad { ptr, i32 } catch ptr null
      ret i32 1
    done:
      ret i32 0
    }";

#[test]
fn unwinding_ends_the_lifetimes_too() {
    assert_eq!(check_lifetimes(&format!("{CLEANS_UP}\ndefine void @f() {{ call void @g() ret void }}")), 1);
    assert_eq!(check_lifetimes(&format!("{CLEANS_UP}{CATCHES}")), 1);
}

#[test]
fn unwinding_ends_the_lifetimes_of_frames_that_were_inlined_before() {
    let text = "define void @h() { %a = alloca [64 x i8] call void @use(ptr %a) ret void }
                define void @g() { call void @h() ret void }";
    assert_eq!(check_lifetimes(&format!("{text}{CATCHES}")), 1);
}

#[test]
fn what_the_loader_may_replace_is_not_inlined() {
    let text = "@other = alias i32 (), ptr @g
                define i32 @g() { ret i32 1 }
                define i32 @f() { %a = call i32 @g() %b = call i32 @other() %sum = add i32 %a, %b ret i32 %sum }";
    assert_eq!(outcomes(&run(inliner(), &mut read(text))), ["inlined", "inlined"]);
    for (name, reason) in [("g", "interposable"), ("other", "unresolved")] {
        let mut program = read(text);
        set_flags(&mut program, name, GlobalFlags::PREEMPTIBLE);
        assert!(outcomes(&run(inliner(), &mut program)).contains(&reason.to_owned()));
        assert_eq!(program.function("f").unwrap().calls_to(name).len(), 1);
    }
}

#[test]
fn only_a_function_that_goes_away_counts_as_used_once() {
    let body = "call void @use() ".repeat(30);
    let text = format!(
        "declare void @use()
         define internal void @g() {{ {body} ret void }}
         define void @f() {{ call void @g() ret void }}"
    );
    let mut program = read(&text);
    assert_eq!(outcomes(&run(inliner(), &mut program)), ["inlined"]);
    assert_eq!(program.lookup("g"), None);

    let mut program = read(&text);
    set_flags(&mut program, "g", GlobalFlags::KEPT);
    assert_eq!(outcomes(&run(inliner(), &mut program)), ["node-budget"]);
}

#[test]
fn only_what_nothing_can_need_is_removed() {
    let mut program = read(
        "$group = comdat any
         @table = global ptr @in_table
         @unused_table = internal global ptr @unused_cycle
         define internal void @in_table() { ret void }
         define internal void @unused_cycle() { call void @unused_cycle() ret void }
         define linkonce_odr void @unused_inline() { ret void }
         define internal void @kept() { call void @behind_kept() ret void }
         define internal void @behind_kept() { ret void }
         define weak_odr void @group() comdat { ret void }
         define linkonce_odr void @in_group() comdat($group) { ret void }",
    );
    set_flags(&mut program, "kept", GlobalFlags::KEPT);
    let pipeline: Pipeline = "unused-functions".parse().unwrap();
    run(pipeline.clone(), &mut program);
    let mut names: Vec<String> = program.globals().map(|(_, global)| global.name.to_string()).collect();
    names.sort();
    assert_eq!(names, ["behind_kept", "group", "in_group", "in_table", "kept", "table"]);
    assert_eq!(run(pipeline, &mut program).rules()["remove-unused"], 0);
}

#[test]
fn a_disabled_rewrite_inlines_nothing() {
    let mut program = read("define void @g() { ret void }\ndefine void @f() { call void @g() ret void }");
    assert_eq!(outcomes(&run(inliner().disable("inline-call").unwrap(), &mut program)), ["disabled"]);
    assert_eq!(program.function("f").unwrap().calls_to("g").len(), 1);
}

#[test]
fn a_chain_of_only_uses_is_not_copied_over_and_over() {
    const LENGTH: i64 = 1000;
    let mut text = "declare void @use(i32)\ndefine internal void @g0() { ret void }\n".to_owned();
    for link in 1..=LENGTH {
        let before = link - 1;
        text += &format!(
            "define internal void @g{link}() {{ call void @use(i32 {link}) call void @g{before}() ret void }}\n"
        );
    }
    text += &format!("define void @f() {{ call void @g{LENGTH}() ret void }}");
    let report = run(inliner(), &mut read(&text));
    assert!(report.inlining.inlined > LENGTH * 9 / 10);
    assert!(report.total.created.total() < 100 * LENGTH);
}

/// Each of 30 functions calls the one before it twice.
fn tree_over(leaf: &str) -> Program {
    let mut text =
        format!("declare i32 @use(i32)\ndefine internal i32 @g0(i32 %x) alwaysinline {{ %y = {leaf} ret i32 %y }}\n");
    for level in 1..=30 {
        let below = level - 1;
        text += &format!(
            "define internal i32 @g{level}(i32 %x) alwaysinline {{
               %y = call i32 @g{below}(i32 %x)
               %z = call i32 @g{below}(i32 %y)
               ret i32 %z
             }}\n"
        );
    }
    read(&(text + "define i32 @f(i32 %x) { %y = call i32 @g30(i32 %x) ret i32 %y }"))
}

#[test]
fn a_tree_of_always_inline_calls_meets_the_limit() {
    let error = inliner().run(&mut tree_over("call i32 @use(i32 %x)"), ()).unwrap_err().to_string();
    assert!(error.contains("inlining exceeds its limit"), "{error}");
}

#[test]
fn such_a_tree_is_fine_if_it_folds() {
    let mut program = tree_over("add i32 %x, 1");
    run(inliner(), &mut program);
    let f = program.lookup("f").unwrap();
    assert_eq!(Interpreter::new(&program).call(f, &[1.into()]).unwrap(), [((1 << 30) + 1).into()]);
}

#[test]
fn calls_that_reveal_themselves_come_to_an_end_under_any_policy() {
    let mut program = read(
        "define internal void @apply(ptr %to) { call void %to(ptr %to) ret void }
         define void @f() { call void @apply(ptr @apply) ret void }",
    );
    let everything = |_: &Candidate| Verdict { budget: usize::MAX, refusal: None };
    let report = run(inliner().with_inlining(everything), &mut program);
    assert!(outcomes(&report).len() > 1);
    assert_eq!(program.function("f").unwrap().calls_to("apply").len(), 1);
}

#[test]
fn an_inlined_node_knows_the_calls_that_led_to_it() {
    let mut program = load(common::path("examples/sample.ll"), ()).unwrap();
    run(Pipeline::standard(), &mut program);
    let g = program.function("nearest").unwrap();
    let lines = |n: Node| Some(g.position(n)?.chain(g.context()).map(|position| position.line).collect::<Vec<_>>());
    // The product in `square`, by way of `distance2`.
    let chains: Vec<_> = g.nodes_of(Op::Mul).into_iter().filter_map(lines).collect();
    assert!(chains.contains(&vec![8, 10, 35]), "{chains:?}");
}

#[test]
fn the_body_of_a_call_that_is_off_the_chain_joins_it() {
    let text = "fir 1
        variable @v i32 = 7
        function @g() -> i32 read_only {
        start:
          memory = Proj M 0 (Start)
          address = Address P @v
          load = Load T i32 (memory, address)
          after = Proj M 0 (load)
          value = Proj i32 1 (load)
          done = Return X (after, value)
        end: (done)
        }
        function @f() -> i32 {
        start:
          memory = Proj M 0 (Start)
          callee = Address P @g
          call = Call T () -> i32 (memory, callee)
          results = Proj T 1 (call)
          value = Proj i32 0 (results)
          done = Return X (memory, value)
        end: (done)
        }";
    let mut program = irscope::format::text::parse(text).unwrap();
    assert_eq!(outcomes(&run(inliner(), &mut program)), ["inlined"]);
    assert_eq!(Interpreter::new(&program).call(program.lookup("f").unwrap(), &[]).unwrap(), [7.into()]);
}

/// A function that calls `@use` so many times, for four operations each.
fn of_calls(name: &str, count: usize) -> String {
    format!(
        "define void @{name}(i1 %skip) {{ br i1 %skip, label %out, label %work
             work: {} br label %out
             out: ret void }}\n",
        "call void @use(i32 1) ".repeat(count)
    )
}

fn outcomes_of_calls(text: &str) -> Vec<String> {
    let mut program = read(&format!("declare void @use(i32)\n{text}"));
    let mut outcomes = outcomes(&run(inliner(), &mut program));
    outcomes.retain(|outcome| outcome != "no-body");
    outcomes
}

#[test]
fn what_a_constant_argument_folds_away_does_not_count() {
    for (argument, outcome) in [("true", "inlined"), ("false", "node-budget"), ("%x", "node-budget")] {
        let text = of_calls("g", 20) + &format!("define void @f(i1 %x) {{ call void @g(i1 {argument}) ret void }}");
        assert_eq!(outcomes_of_calls(&text), [outcome], "{argument}");
    }
}

#[test]
fn a_call_on_the_way_to_a_failure_gets_no_budget() {
    for (end, outcome) in [("ret void", "inlined"), ("call void @use(i32 0) unreachable", "node-budget")] {
        let text = of_calls("g", 5) + &format!("define void @f(i1 %x) {{ call void @g(i1 %x) {end} }}");
        assert_eq!(outcomes_of_calls(&text), [outcome], "{end}");
    }
}

#[test]
fn a_call_behind_three_branches_gets_no_budget() {
    for (branches, outcome) in [(2, "inlined"), (3, "node-budget")] {
        let test = |i| format!("%c{i} = icmp eq i32 %n, {i}  br i1 %c{i}, label %done, label %b{i}\nb{i}:\n");
        let tests: String = (0..branches).map(test).collect();
        let caller = format!("define void @f(i1 %x, i32 %n) {{ {tests} call void @g(i1 %x) ret void done: ret void }}");
        assert_eq!(outcomes_of_calls(&(of_calls("g", 5) + &caller)), [outcome], "{branches}");
    }
}

#[test]
fn plain_copies_get_a_part_of_what_the_caller_may_grow() {
    let inlined = |hint: &str| {
        let callees: String = (0..30).map(|i| of_calls(&format!("g{i}"), 5)).collect();
        let calls: String = (0..30).map(|i| format!("call void @g{i}(i1 %x) {hint}\n")).collect();
        let text = format!("{callees} define void @f(i1 %x) {{ {calls} ret void }}");
        outcomes_of_calls(&text).iter().filter(|&outcome| outcome == "inlined").count()
    };
    assert_eq!(inlined("inlinehint"), 30);
    assert!((5..25).contains(&inlined("")));
}

#[test]
fn a_call_that_inlining_brings_into_a_loop_is_considered_again() {
    let text = of_calls("g", 12)
        + "define void @wrapper(i1 %x) { call void @g(i1 %x) ret void }
           define void @f(i1 %x) { br label %loop
           loop: call void @wrapper(i1 %x) br i1 %x, label %loop, label %out
           out: ret void }";
    assert_eq!(outcomes_of_calls(&text), ["inlined", "inlined"]);
}

#[test]
fn a_call_through_a_constant_table_is_inlined_once_it_is_direct() {
    let text = "@table = constant [1 x ptr] [ptr @method]
                define void @method() { call void @use(i32 1) ret void }
                define void @dispatch(ptr %table) { %to = load ptr, ptr %table  call void %to() ret void }
                define void @f() { call void @dispatch(ptr @table) ret void }";
    assert_eq!(outcomes_of_calls(text), ["inlined", "inlined"]);
}
