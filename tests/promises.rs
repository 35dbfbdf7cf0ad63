//! Promises: which are read, what edits do to them, how they are checked, and that they are written back.

mod common;

use irscope::format::{llvm, text};
use irscope::interp::Stop;
use irscope::ir::{Bounds, May, Promises, Unroll, ValueFlags};
use irscope::prelude::*;

const CLANG_22: &str = "!llvm.ident = !{!99}\n!99 = !{!\"clang version 22.1.0\"}\n";

fn read(text: &str) -> Program {
    Format::Llvm.read("test.ll", text, ()).unwrap_or_else(|error| panic!("{error}"))
}

fn to_llvm(program: &Program) -> String {
    let mut out = Vec::new();
    llvm::write(program, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// The text after reading and writing. The way through a `.fir` file must give the same promises.
fn round_trip(input: &str) -> String {
    let stored = text::to_string(&read(input));
    let opened = text::parse(&stored).unwrap_or_else(|error| panic!("{error}\n{stored}"));
    assert_eq!(text::to_string(&opened), stored);
    let written = to_llvm(&opened);
    read(&written);
    written
}

fn after(pass: Pass, input: &str) -> String {
    let mut program = read(input);
    Pipeline::none().then(pass).verifying(true).run(&mut program, ()).unwrap();
    to_llvm(&program)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` in\n{text}");
    }
}

fn only(g: &Graph, op: Op) -> Node {
    let [n] = g.nodes_of(op)[..] else { panic!("there is not just one {op:?}") };
    n
}

// Reading and writing

const FLAGS: &str = "define noundef i64 @f(ptr %p, i32 %x, i32 %y) {
    %a = add nuw nsw i32 %x, %y
    %b = lshr exact i32 %a, 2
    %c = or disjoint i32 %b, %y
    %d = shl nsw i32 %c, %x
    %e = zext nneg i32 %d to i64
    %f = getelementptr inbounds nuw i32, ptr %p, i64 %e
    %g = load i64, ptr %f
    ret i64 %g
}
";

#[test]
fn flags_whose_poison_would_be_a_fault_come_back() {
    let written = round_trip(&format!("{FLAGS}{CLANG_22}"));
    let flags = ["add nuw nsw i32", "lshr exact", "or disjoint", "shl nsw", "zext nneg", "getelementptr inbounds nuw"];
    assert_has(&written, &flags);
    assert_lacks(&written, &["masked"]);
}

#[test]
fn an_input_without_a_compiler_gets_back_the_flags_that_it_has() {
    assert_has(&round_trip(FLAGS), &["or disjoint", "zext nneg"]);
}

#[test]
fn an_old_llvm_gets_only_the_flags_that_it_knows() {
    let mut program = read("define i64 @f(i32 %x) { %y = or i32 %x, 1  %z = zext i32 %y to i64  ret i64 %z }");
    let promise = |g: &mut Edit<'_>| {
        g.promise(only(g, Op::Or), Promises::DISJOINT);
        g.promise(only(g, Op::Conv), Promises::NON_NEGATIVE);
        g.trust_promises();
    };
    program.edit(program.lookup("f").unwrap(), (), promise).unwrap();
    assert_has(&text::to_string(&program), &["disjoint", "non_negative"]);
    assert_lacks(&to_llvm(&program), &["disjoint", "nneg"]);
}

#[test]
fn a_flag_that_a_defined_run_may_break_is_no_promise() {
    for user in [
        "%r = select i1 %c, i32 %a, i32 0  ret i32 %r",
        "%r = freeze i32 %a  ret i32 %r",
        "store i32 %a, ptr %p  ret i32 0",
        "call void @g(i32 %a)  ret i32 0",
        "br i1 %c, label %yes, label %no  yes: ret i32 %a  no: ret i32 0",
    ] {
        let body = format!("%a = add nsw i32 %x, 1  {user}");
        let input = format!("declare void @g(i32)  define noundef i32 @f(i32 %x, i1 %c, ptr %p) {{ {body} }}");
        assert_lacks(&round_trip(&input), &["nsw"]);
    }
}

#[test]
fn a_front_ends_flags_are_promises_unless_a_select_excuses_them() {
    let function = |rest: &str| {
        format!(
            r#"define i32 @f(i32 %x, i1 %c) "target-cpu"="x86-64" {{
                %slot = alloca i32  %a = add nsw i32 %x, 1  {rest}  %v = load i32, ptr %slot  ret i32 %v }}"#
        )
    };
    assert_has(&round_trip(&function("store i32 %a, ptr %slot")), &["add nsw"]);
    assert_lacks(&round_trip(&function("%r = select i1 %c, i32 %a, i32 0  store i32 %r, ptr %slot")), &["nsw"]);
}

#[test]
fn liberties_with_floats_always_come_back() {
    let written = round_trip(
        "declare double @sin(double)  declare double @llvm.fabs.f64(double)
        define noundef double @f(double %x, ptr %p) {
            %doubtful = fmul fast double %x, %x
            store double %doubtful, ptr %p
            %a = fadd fast double %x, %x
            %b = fdiv arcp double %a, %x
            %c = call nsz double @llvm.fabs.f64(double %b)
            %d = call afn double @sin(double noundef %c)
            ret double %d
        }",
    );
    let flags = ["fmul reassoc nsz arcp contract afn double", "fadd fast", "fdiv arcp", "call nsz", "call afn double"];
    assert_has(&written, &flags);
}

const TYPED: &str = r#"define void @f(ptr %p) {
    store i32 0, ptr %p, !tbaa !10
    store i32 1, ptr %p, !tbaa !11
    store i32 2, ptr %p, !tbaa !12
    store i32 3, ptr %p, !tbaa !13
    store i32 4, ptr %p, !tbaa !14
    store i32 5, ptr %p, !tbaa !15
    store i32 6, ptr %p, !tbaa !16
    ret void
}
!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"int", !{!"another language"}, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !2, i64 8}
!16 = !{!6, !6, i64 0}
"#;

#[test]
fn types_tell_accesses_apart_before_and_after_writing() {
    // char, int, float, pair.0, pair.1, outer.pair.1, and the int of another language.
    let expected = ["1111111", "1101111", "1010001", "1101001", "1100111", "1100111", "1111111"];
    for program in [read(TYPED), read(&round_trip(TYPED))] {
        let g = program.function("f").unwrap();
        let stores = g.nodes_of(Op::Store);
        let row = |&a: &Node| stores.iter().map(|&b| if g.types_may_alias(a, b) { '1' } else { '0' }).collect();
        let table: Vec<String> = stores.iter().map(row).collect();
        assert_eq!(table, expected);
    }
}

#[test]
fn a_malformed_tag_promises_nothing() {
    for nodes in [
        "!0 = !{!1, !1, i64 0}  !1 = !{!\"loop\", !1, i64 0}",
        "!0 = !{!1, !1, i64 0}  !1 = !{!\"a\", !2, i64 8, !2, i64 0}  !2 = !{!\"root\"}",
        "!0 = !{!1, !1, i64 0, i64 4}  !1 = !{!2, i64 4, !\"int\"}  !2 = !{!\"root\"}",
        "!0 = !{!\"int\", !1}  !1 = !{!\"root\"}",
        "!0 = !{}",
    ] {
        let input = format!("define void @f(ptr %p) {{ store i32 0, ptr %p, !tbaa !0  ret void }}  {nodes}");
        assert_lacks(&round_trip(&input), &["tbaa"]);
    }
}

#[test]
fn facts_about_values_are_typed_and_come_back() {
    let input = format!(
        "define noundef nonnull ptr @f(ptr noalias readonly captures(none) align 8 dereferenceable(24) %p,
                i8 noundef range(i8 -1, 2) %x, ptr nonnull %doubtful) {{
            %a = load volatile i8, ptr %p, !range !{{i8 0, i8 2}}, !noundef !{{}}
            %b = load volatile i8, ptr %p, !range !{{i8 0, i8 9}}
            %c = load ptr, ptr %p, !nonnull !{{}}, !noundef !{{}}, !invariant.load !{{}}
            ret ptr %c
        }}  {CLANG_22}"
    );
    let program = read(&input);
    let params = &program.function("f").unwrap().graph().signature().params;
    assert_eq!(params[0].facts.flags, ValueFlags::NO_ALIAS | ValueFlags::READ_ONLY | ValueFlags::NO_CAPTURE);
    assert_eq!(params[1].facts.bounds, Some(Bounds { first: 255, last: 1 }));
    assert!(params[2].facts.is_empty());

    let written = round_trip(&input);
    assert_has(&written, &["nonnull ptr @f(ptr noalias nocapture readonly align 8 dereferenceable(24) %a0"]);
    assert_has(&written, &["range(i8 -1, 2) %a1, ptr %a2", "!range !{i8 0, i8 2}", "!invariant.load !{}, !nonnull"]);
    assert_lacks(&written, &["i8 9"]);
}

#[test]
fn a_declaration_says_what_its_calls_may_do() {
    let program = read(
        "declare noalias ptr @new(ptr readonly nocapture, ptr) willreturn memory(argmem: readwrite, inaccessiblemem: write)
        declare i32 @old(ptr) argmemonly readonly",
    );
    let new = program.summary(program.lookup("new").unwrap());
    assert_eq!(new.possible, May::WRITE_HIDDEN | May::UNWIND | May::RETURN);
    assert!(new.read.contains(0) && !new.written.contains(0) && !new.captured.contains(0));
    assert!(new.written.contains(1) && new.captured.contains(1));
    let old = program.summary(program.lookup("old").unwrap());
    assert!(old.reads() && !old.writes() && old.only_touches_arguments() && old.may(May::HANG));
}

#[test]
fn hints_lie_on_the_header_and_come_back_on_the_latch() {
    let input = r#"define void @f(i1 %c) {
            br label %head
        head:
            br i1 %c, label %latch, label %done
        latch:
            br label %head, !llvm.loop !0
        done:
            ret void
        }
        !0 = distinct !{!0, !1, !{!"llvm.loop.unroll.count", i32 4}, !2, !{!"llvm.loop.parallel_accesses", !3}}
        !1 = !{!"llvm.loop.mustprogress"}
        !2 = !{!"llvm.loop.vectorize.enable", i1 true}
        !3 = distinct !{}"#;
    for program in [read(input), read(&round_trip(input))] {
        let g = program.function("f").unwrap();
        let hints = g.loop_hints(g.block(only(&g, Op::Cond)));
        assert_eq!((hints.unroll, hints.must_progress), (Unroll::Count(4), true));
        assert_eq!(&g.context()[hints.carried], br#", !{!"llvm.loop.vectorize.enable", i1 true}"#);
    }
}

#[test]
fn expectations_and_weights_mark_the_rare_edges() {
    let weights = |branch: &str| {
        let written = round_trip(&format!(
            "define i32 @f(i64 %x, i1 %c) {{ {branch}  a: ret i32 1  b: ret i32 2  d: ret i32 3 }}
            declare i64 @llvm.expect.i64(i64, i64)"
        ));
        let (_, rest) = written.split_once("\"branch_weights\", ")?;
        Some(rest.split('}').next()?.to_owned())
    };
    let expecting = |value: i64| {
        let test = format!("%e = call i64 @llvm.expect.i64(i64 %x, i64 {value})  %t = icmp ne i64 %e, 0");
        weights(&format!("{test}  br i1 %t, label %a, label %b"))
    };
    assert_eq!(expecting(0).unwrap(), "i32 1, i32 2000");
    assert_eq!(expecting(1).unwrap(), "i32 2000, i32 1");
    let branch = r#"br i1 %c, label %a, label %b, !prof !{!"branch_weights", "#;
    assert_eq!(weights(&format!(r#"{branch}!"expected", i32 3, i32 999}}"#)).unwrap(), "i32 1, i32 2000");
    assert_eq!(weights(&format!("{branch}i32 30, i32 70}}")), None);
    let switch = r#"switch i64 %x, label %a [i64 9, label %b  i64 2, label %d], !prof !{!"branch_weights", "#;
    assert_eq!(weights(&format!("{switch}i32 500, i32 1, i32 500}}")).unwrap(), "i32 2000, i32 2000, i32 1");
}

#[test]
fn only_what_can_make_poison_is_frozen() {
    let is_frozen = |operation: &str| {
        let input = format!("define <2 x i8> @f(<2 x i8> %x, i32 %i) {{ %y = {operation}  ret <2 x i8> %y }}");
        round_trip(&input).contains("freeze")
    };
    assert!(!is_frozen("add <2 x i8> %x, %x"));
    assert!(!is_frozen("shl <2 x i8> %x, splat (i8 7)"));
    assert!(!is_frozen("insertelement <2 x i8> %x, i8 0, i32 1"));
    assert!(is_frozen("add nsw <2 x i8> %x, %x"));
    assert!(is_frozen("add <2 x i8> %x, <i8 1, i8 poison>"));
    assert!(is_frozen("shl <2 x i8> %x, splat (i8 8)"));
    assert!(is_frozen("insertelement <2 x i8> %x, i8 0, i32 2"));
    assert!(is_frozen("insertelement <2 x i8> %x, i8 0, i32 %i"));
}

// Edits

/// The sum cannot wrap where it is, and would wrap before the branch.
const GUARDED: &str = "fir 2
function @f(i32) -> i32 {
start:
  memory = Proj M 0 (Start)
  arguments = Proj T 2 (Start)
  x = Proj i32 0 (arguments)
  one = Const i32 1
  most = Const i32 2147483647
  test = Cmp b slt (x, most)
  branch = Cond T (test)
  no = Proj X 0 (branch)
  yes = Proj X 1 (branch)
small: (yes)
  sum = Add i32 (x, one) no_signed_wrap
  first = Return X (memory, sum)
large: (no)
  second = Return X (memory, most)
end: (first, second)
}";

/// Edits `GUARDED`, and says whether LLVM still gets the flag. No run may break what is promised then.
fn keeps_flag(edit: impl FnOnce(&mut Edit<'_>, Node)) -> bool {
    let mut program = text::parse(GUARDED).unwrap();
    let f = program.lookup("f").unwrap();
    let work = |g: &mut Edit<'_>| {
        edit(g, only(g, Op::Add));
        g.trust_promises();
    };
    program.edit(f, (), work).unwrap();
    for x in [0, i32::MAX - 1, i32::MAX] {
        Interpreter::new(&program).checking(true).call(f, &[x.into()]).unwrap();
    }
    to_llvm(&program).contains("add nsw")
}

/// Lets the Return for the largest number give `value`.
fn return_for_largest(g: &mut Edit<'_>, value: Node) {
    let exit = g.inputs(g.end_block())[1];
    g.set_input(exit, ops::Return::RESULTS, value);
}

#[test]
fn another_operand_withdraws_a_promise() {
    assert!(keeps_flag(|_, _| {}));
    assert!(!keeps_flag(|g, sum| {
        let two = g.int(Mode::I32, 2);
        g.set_input(sum, ops::Add::RIGHT, two);
    }));
}

#[test]
fn a_hoisted_node_keeps_its_promise_until_it_gets_a_new_use() {
    assert!(keeps_flag(|g, sum| {
        g.move_to(sum, g.start_block());
        assert_eq!(g.promises(sum), Promises::empty());
        assert_eq!(g.promises_where_used(sum), Promises::NO_SIGNED_WRAP);
    }));
    assert!(!keeps_flag(|g, sum| {
        g.move_to(sum, g.start_block());
        return_for_largest(g, sum);
    }));
    assert!(!keeps_flag(|g, sum| {
        g.move_to(sum, g.start_block());
        let complement = g.at(sum).not(sum);
        return_for_largest(g, complement);
    }));
}

#[test]
fn a_merge_keeps_what_both_promise() {
    assert!(!keeps_flag(|g, sum| {
        let ops::Add { left, right } = g.unpack(sum);
        let twin = g.in_block(g.start_block()).add(right, left);
        return_for_largest(g, twin);
        g.move_to(sum, g.start_block());
        g.replace(twin, sum);
    }));
}

#[test]
fn a_pass_that_knows_nothing_of_promises_costs_the_function_all_of_them() {
    let input = "define noundef i32 @f(ptr noalias %p, i32 %x) {
        %low = and i32 %x, 255  %sum = add nsw i32 %low, 1  %byte = trunc i32 %sum to i8
        %wide = zext i8 %byte to i32  ret i32 %wide }";
    // Only the low byte of the sum is needed, so the mask may go. The sum can then wrap.
    fn unmask(g: &mut Edit<'_>) {
        let mask = only(g, Op::And);
        g.replace(mask, g.unpack::<ops::And>(mask).left);
    }
    assert_lacks(&after(Pass::new("unmask", unmask), input), &["nsw", "noalias"]);
    assert_has(&after(Pass::new("look", |_: &mut Edit<'_>| {}), input), &["nsw", "noalias"]);
}

#[test]
fn an_inlined_body_keeps_its_promises() {
    let mut program = read(
        r#"define internal i32 @element(ptr %p, i64 %i) {
            %at = getelementptr inbounds i32, ptr %p, i64 %i
            %value = load i32, ptr %at, !tbaa !{!0, !0, i64 0}
            ret i32 %value
        }
        define i32 @f(ptr %p, i64 %i) { %r = call i32 @element(ptr %p, i64 %i)  ret i32 %r }
        !0 = !{!"int", !{!"C"}, i64 0}"#,
    );
    Pipeline::standard().run(&mut program, ()).unwrap();
    let written = to_llvm(&program);
    assert_has(&written, &["getelementptr inbounds [4 x i8], ptr %a0, i64 %a1", "!tbaa"]);
    assert_lacks(&written, &["@element", "mul", "shl"]);
}

// Checking

/// The promise that breaks when `f` gets `x`. `node` computes from `x`, `two` and the address `array` of 8 bytes.
fn broken(node: &str, x: i8) -> Option<String> {
    let mode = node.split(' ').nth(1).unwrap();
    let program = text::parse(&format!(
        "fir 2  variable @array [8 x i8] = zero
        function @f(i8) -> {mode} {{
          memory = Proj M 0 (Start)  arguments = Proj T 2 (Start)  x = Proj i8 0 (arguments)
          two = Const i8 2  array = Address P @array
          value = {node}
          done = Return X (memory, value)
        end: (done) }}"
    ))
    .unwrap();
    let f = program.lookup("f").unwrap();
    let argument = Value::int(Mode::I8, x.into());
    assert!(Interpreter::new(&program).call(f, &[argument]).is_ok());
    match Interpreter::new(&program).checking(true).call(f, &[argument]).err()?.stop {
        Stop::BrokenPromise(name) => Some(name),
        other => panic!("{other}"),
    }
}

#[test]
fn the_interpreter_stops_at_the_first_value_that_breaks_a_promise() {
    for (node, promise, last_good, first_bad) in [
        ("Add i8 (x, two)", "no_signed_wrap", 125, 126),
        ("Add i8 (x, two)", "no_unsigned_wrap", -3, -2),
        ("Sub i8 (x, two)", "no_unsigned_wrap", 2, 1),
        ("Mul i8 (x, two)", "no_signed_wrap", -64, -65),
        ("Minus i8 (x)", "no_signed_wrap", -127, -128),
        ("Shl i8 (x, two)", "no_signed_wrap", 31, 32),
        ("Shl i8 (x, two)", "no_unsigned_wrap", 63, 64),
        ("Shl i8 (two, x)", "small_count", 7, 8),
        ("Shrs i8 (x, two)", "exact", -4, -3),
        ("Or i8 (x, two)", "disjoint", 1, 2),
        ("Conv i32 (x)", "non_negative", 0, -1),
        ("Conv i4 (x)", "no_signed_wrap", 7, 8),
        ("Add P (array, x)", "in_bounds", 8, 9),
        ("Add P (array, x)", "in_bounds", 0, -1),
    ] {
        let line = format!("{node} {promise}");
        assert_eq!(broken(&line, last_good), None, "{line}");
        assert_eq!(broken(&line, first_bad).as_deref(), Some(promise), "{line}");
    }
}

#[test]
fn the_interpreter_checks_facts_and_floats() {
    let program = read(
        "define noundef float @f(i32 noundef range(i32 0, 9) %x) {
            %y = sitofp i32 %x to float  %z = fdiv ninf float 1.0, %y  ret float %z }",
    );
    let f = program.lookup("f").unwrap();
    let stop = |x: i32| Interpreter::new(&program).checking(true).call(f, &[x.into()]).err().map(|trap| trap.stop);
    assert_eq!(stop(8), None);
    assert_eq!(stop(9), Some(Stop::BrokenPromise("within".to_owned())));
    assert_eq!(stop(0), Some(Stop::BrokenPromise("no_infinities".to_owned())));
}

#[test]
fn a_promise_need_not_hold_after_a_call_that_does_not_return() {
    let program = read(
        "declare void @exit(i32)
        define noundef i32 @f(i32 %x) { %y = add nsw i32 %x, 1  call void @exit(i32 3)  ret i32 %y }",
    );
    let trap = Interpreter::new(&program).checking(true).call(program.lookup("f").unwrap(), &[i32::MAX.into()]);
    assert_eq!(trap.unwrap_err().stop, Stop::Exit(3));
}

#[test]
fn a_user_that_moves_before_its_operands_is_hoisted_too() {
    let text = "define noundef i32 @f(i32 noundef %x, i1 noundef %small) {
                  br i1 %small, label %yes, label %no
                yes:
                  %sum = add nsw i32 %x, 1
                  %mixed = xor i32 %sum, 5
                  %masked = and i32 %mixed, 12
                  ret i32 %masked
                no:
                  ret i32 0
                }";
    let mut program = Format::Llvm.read("f.ll", text, ()).unwrap();
    let f = program.lookup("f").unwrap();
    let hoist = |g: &mut Edit| {
        for op in [Op::And, Op::Eor, Op::Add] {
            g.move_to(g.nodes_of(op)[0], g.start_block());
        }
        g.trust_promises();
    };
    program.edit(f, (), hoist).unwrap();
    let g = program.function("f").unwrap();
    assert!(g.is_hoisted(g.nodes_of(Op::And)[0]));
    let result = Interpreter::new(&program).checking(true).call(f, &[i32::MAX.into(), false.into()]);
    assert_eq!(result.unwrap(), [0.into()]);
}
