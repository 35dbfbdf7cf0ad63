//! What becomes of the parts of an LLVM module: modelled, carried and respected, or dropped.

mod common;

use irscope::format::{llvm, text};
use irscope::ir::{CallFlags, Global, GlobalFlags, Linkage, Text, VaList};
use irscope::prelude::*;

fn read(text: &str) -> Program {
    Format::Llvm.read("test.ll", text, ()).unwrap_or_else(|error| panic!("{error}"))
}

/// The program as LLVM, which is checked to be readable again.
fn written(program: &Program) -> String {
    let mut out = Vec::new();
    llvm::write(program, &mut out).unwrap();
    let text = String::from_utf8(out).unwrap();
    read(&text);
    text
}

fn run(passes: &str, text: &str) -> (Program, Report) {
    let mut program = read(text);
    let mut stats = Stats::default();
    passes.parse::<Pipeline>().unwrap().verifying(true).run(&mut program, &mut stats).unwrap();
    let report = stats.report(&program);
    (program, report)
}

fn optimised(text: &str) -> String {
    let (program, _) = run("default", text);
    written(&program)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` in\n{text}");
}

// Syntax

#[test]
fn what_we_do_not_model_is_written_back() {
    insta::assert_snapshot!(written(&read(&common::read("tests/data/odd.ll"))));
}

#[test]
fn text_written_by_hand_is_read() {
    let text = r#"
        /* A comment; with } and " in it. */
        %Pair = type [2x i32]
        %Unary = type i32 (i32)
        @pair = global %Pair [i32 5, i32 6]
        define i32 @second(i32 %unused) align 8 nounwind {
          %at = getelementptr %Pair, ptr @pair, i32 0, i32 1 /* } */ ; /* is no comment here
          %value = load i32, ptr %at
          ret i32 %value
        }
        define i32 @f(i32 %x) {
          %six = call %Unary @second(i32 0)
          %most = call i32 @llvm.smax(i32 %six, i32/**/%x)
          ret i32 %most
        }
        ^0 = module: (path: "", hash: (0, 0, 0, 0, 0))
        ^1 = flags: 8"#;
    let (program, _) = common::check("default", Format::Llvm, text, ());
    assert_eq!(common::results(&program), [6, 6, 6, 6, 6, 77].map(|result| vec![Value::from(result)]));
    assert_has(&written(&program), " align 8 {");
}

#[test]
fn names_of_metadata_keep_their_escapes() {
    let text = r"
        @g = global i8 0, !on\2Fglobal !0
        define void @f() { store i8 1, ptr @g, !on\20store !0 ret void }
        !a\2Flist = !{!0}
        !0 = !{}";
    let output = written(&Format::Llvm.read("names.ll", text, &mut ()).unwrap());
    assert_has(&output, r", !on\2Fglobal !");
    assert_has(&output, r", !on\20store !");
    assert_has(&output, r"!a\2Flist = !{!0}");
}

#[test]
fn carried_text_spells_out_what_is_only_short_for_a_type() {
    let text = optimised("%Pair = type [2 x i64] declare void @g(ptr byval(%Pair)) @use = global ptr @g");
    assert_has(&text, "byval([2 x i64])");
}

#[test]
fn an_intrinsic_that_we_do_not_model_needs_no_declaration() {
    let text = optimised("define i8 @f(i8 %x) { %y = call i8 @llvm.bitreverse(i8 %x) ret i8 %y }");
    assert_has(&text, "call i8 @llvm.bitreverse(i8 %a0)");
}

// Inlining

/// What the inliner says about the call of a function that has `callee` after its parameters and `body` before its
/// return, from one that has `caller` there.
fn verdict(caller: &str, callee: &str, body: &str) -> String {
    let text = format!(
        "declare void @effect()
         declare void @wide(<8 x float>)
         declare void @barrier() convergent
         declare i32 @backtrace(ptr, i32)
         declare ptr @llvm.returnaddress(i32)
         declare void @llvm.mine()
         declare void @llvm.x86.sse2.pause()
         define void @callee() {callee} {{ {body} ret void }}
         define void @caller() {caller} {{ call void @callee() ret void }}"
    );
    let (_, report) = run("inline", &text);
    report.function("caller").unwrap().remarks[0].outcome.to_string()
}

#[test]
fn attributes_decide_about_inlining() {
    let cases = [
        ("", "uwtable optsize \"frame-pointer\"=\"all\"", "inlined"),
        ("sanitize_address", "sanitize_address", "inlined"),
        ("sanitize_address", "", "attributes"),
        ("", "sanitize_address", "attributes"),
        ("ssp", "sspreq", "attributes"),
        ("", "gc \"shadow-stack\"", "attributes"),
        ("", "section \"fast\"", "attributes"),
        ("section \"fast\"", "", "inlined"),
        ("\"no-builtins\"", "", "inlined"),
        ("", "\"no-builtins\"", "attributes"),
        ("\"no-nans-fp-math\"=\"true\"", "", "attributes"),
        ("", "\"no-nans-fp-math\"=\"true\"", "inlined"),
        ("", "\"denormal-fp-math\"=\"preserve-sign\"", "attributes"),
        ("\"unheard-of\"=\"1\"", "\"unheard-of\"=\"1\"", "inlined"),
        ("\"unheard-of\"=\"1\"", "\"unheard-of\"=\"2\"", "attributes"),
        ("", "!unheard.of !{}", "attributes"),
        ("", "\"instrument-function-entry\"=\"hook\"", "instrumented"),
        ("", "prologue i8 144", "instrumented"),
        ("", "presplitcoroutine", "unmodelled"),
    ];
    for (caller, callee, expected) in cases {
        assert_eq!(verdict(caller, callee, ""), expected, "`{callee}` into `{caller}`");
    }
}

#[test]
fn target_features_are_compared_as_sets() {
    let features = |list: &str| format!("\"target-cpu\"=\"x86-64\" \"target-features\"=\"{list}\"");
    let cases = [
        ("+avx,+avx2,+sse2", "+sse2", "inlined"),
        ("+avx2", "+sse4.1", "inlined"),
        ("", "+sse,+sse2", "inlined"),
        ("+bmi,+avx", "+avx,+bmi", "inlined"),
        ("+sse2", "+avx2", "target-features"),
        ("-mmx", "", "target-features"),
        ("+thumb-mode", "", "attributes"),
    ];
    for (caller, callee, expected) in cases {
        assert_eq!(verdict(&features(caller), &features(callee), ""), expected, "`{callee}` into `{caller}`");
    }
    // With AVX the vector would go in another register.
    let passes_a_vector = "call void @wide(<8 x float> zeroinitializer)";
    assert_eq!(verdict(&features("+avx"), &features(""), passes_a_vector), "target-features");
    assert_eq!(verdict(&features("+avx"), &features("+avx"), passes_a_vector), "inlined");
}

#[test]
fn the_body_decides_about_inlining() {
    let cases = [
        ("call void @llvm.x86.sse2.pause()", "inlined"),
        ("fence seq_cst", "inlined"),
        ("tail call void @effect()", "inlined"),
        ("tail call tailcc void @effect()", "musttail"),
        ("call ptr @llvm.returnaddress(i32 0)", "own-frame"),
        ("call i32 @backtrace(ptr null, i32 0)", "own-frame"),
        ("call void @llvm.mine()", "own-frame"),
        ("call void @effect() [\"unheard-of\"()]", "own-frame"),
        ("call void @barrier()", "no-duplicate"),
    ];
    for (body, expected) in cases {
        assert_eq!(verdict("", "", body), expected, "{body}");
    }
}

#[test]
fn white_space_does_not_decide_whether_a_handler_stays() {
    for bundle in ["[\"kcfi\"(i32 1)]", "[ \"kcfi\"(i32 1) ]"] {
        let text = optimised(&format!(
            "declare i32 @personality(...)
             define internal void @callee(ptr %f) {{ call void %f() {bundle} ret void }}
             define i32 @caller(ptr %f) personality ptr @personality {{
               invoke void @callee(ptr %f) to label %ok unwind label %pad
             ok: ret i32 0
             pad: landingpad {{ ptr, i32 }} catch ptr null ret i32 1
             }}"
        ));
        assert_has(&text, "landingpad");
    }
}

// Calls

#[test]
fn tail_markers_survive_where_they_are_true() {
    let text = optimised(
        "declare void @g(ptr)
         declare tailcc void @h()
         define internal void @passes_on(ptr %p) { tail call void @g(ptr %p) ret void }
         define void @frameless(ptr %p) { call void @passes_on(ptr %p) ret void }
         define void @framed() { %slot = alloca i8 call void @passes_on(ptr %slot) ret void }
         define void @never() { notail call void @g(ptr null) ret void }
         define tailcc void @sure() { %slot = alloca i8 call void @g(ptr %slot) tail call tailcc void @h() ret void }",
    );
    assert_has(&text, "  tail call void @g(ptr %a0)");
    assert_lacks(&text, "tail call void @g(ptr %s");
    assert_has(&text, "notail call void @g(ptr null)");
    assert_has(&text, "  tail call tailcc void @h()\n  ret void");
}

#[test]
fn an_attribute_on_a_call_of_an_intrinsic_is_kept() {
    let text = optimised(
        "declare void @llvm.trap()
         define internal void @handler() { ret void }
         define void @f() { call void @llvm.trap() #0 unreachable }
         attributes #0 = { \"trap-func-name\"=\"handler\" }",
    );
    assert_has(&text, "@llvm.trap() \"trap-func-name\"=\"handler\"");
    assert_has(&text, "define internal void @handler");
}

// Lifetimes

/// How many markers are written for a function with `%slot` and this body, without any pass.
fn markers(body: &str) -> usize {
    let text = format!("declare void @use(ptr) define void @f(i1 %c) {{ %slot = alloca i64 {body} ret void }}");
    written(&read(&text)).matches("call void @llvm.lifetime").count()
}

#[test]
fn markers_stay_on_slots_whose_address_is_used() {
    let around = |size: &str, pointer: &str, inside: &str| {
        format!(
            "call void @llvm.lifetime.start.p0({size} ptr {pointer}) {inside} call void @llvm.lifetime.end.p0({size} ptr {pointer})"
        )
    };
    let escape = "call void @use(ptr %slot)";
    assert_eq!(markers(&around("", "%slot", escape)), 2);
    assert_eq!(markers(&around("i64 8,", "%slot", escape)), 2);
    assert_eq!(markers(&around("i64 -1,", "%slot", escape)), 2);
    assert_eq!(markers(&format!("%raw = bitcast i64* %slot to i8* {}", around("i64 8,", "%raw", escape))), 2);

    assert_eq!(markers(&around("", "%slot", "store i64 1, ptr %slot")), 0);
    assert_eq!(markers(&around("i64 4,", "%slot", escape)), 0);
    let unknown = format!("%either = select i1 %c, ptr %slot, ptr null {}", around("i64 8,", "%either", escape));
    assert_eq!(markers(&format!("{unknown} {}", around("i64 8,", "%slot", escape))), 0);
}

// Globals

#[test]
fn what_a_later_step_may_need_is_kept() {
    let text = optimised(
        r#"module asm "jmp by_module"
        @unused = internal global i8 0
        @in_section = internal global i8 0, section "registry"
        @described = internal global i8 0, !unheard.of !{}
        @listed = internal global i8 0
        @__llvm_coverage_names = internal global i8 0
        define internal void @by_module() { ret void }
        define internal void @by_function() { ret void }
        define internal void @attributed() "unheard-of" { ret void }
        define internal void @memcpy() { ret void }
        define void @f() { call void asm "nop\0Acall by_function", ""() ret void }
        !mine = !{!0}
        !0 = !{ptr @listed}"#,
    );
    assert_lacks(&text, "@unused");
    for variable in ["in_section", "described", "listed", "__llvm_coverage_names"] {
        assert_has(&text, &format!("@{variable} = internal"));
    }
    for function in ["by_module", "by_function", "attributed", "memcpy"] {
        assert_has(&text, &format!("define internal void @{function}("));
    }
}

#[test]
fn a_module_flag_lets_the_loader_replace_definitions() {
    let definitions = "define void @open() { ret void } define dso_local void @bound() { ret void }";
    let is_interposable = |program: &Program, name| program[program.lookup(name).unwrap()].is_interposable();
    assert!(!is_interposable(&read(definitions), "open"));
    let program =
        read(&format!("{definitions} !llvm.module.flags = !{{!0}} !0 = !{{i32 1, !\"SemanticInterposition\", i32 1}}"));
    assert!(is_interposable(&program, "open"));
    assert!(!is_interposable(&program, "bound"));
}

#[test]
fn flags_and_linkage_decide_the_words_of_a_global() {
    let mut program = read("$g = comdat any @g = hidden unnamed_addr global i8 0, comdat");
    assert_has(&written(&program), "@g = hidden unnamed_addr global i8 0, comdat($g)");
    let change = |global: &mut Global| {
        global.linkage = Linkage::Internal;
        global.flags |= GlobalFlags::THREAD_LOCAL | GlobalFlags::EMITTED;
        global.spelling.comdat = Text::EMPTY;
    };
    program.update(program.lookup("g").unwrap(), change).unwrap();
    let text = written(&program);
    assert_has(&text, "@g = internal thread_local unnamed_addr global i8 0\n");
    assert_has(&text, "@llvm.compiler.used = appending global [1 x ptr] [ptr @g]");
}

// Targets

#[test]
fn each_address_space_has_its_own_pointer_size() {
    let program = read("target datalayout = \"e-p270:32:32\" @s = external global { ptr addrspace(270), i32 }");
    let ty = program[program.lookup("s").unwrap()].variable().unwrap().ty;
    assert_eq!(program.context().layout(ty).size, 8);
}

#[test]
fn a_later_llvm_cannot_lay_our_types_out_again() {
    let text = written(&read(
        "target datalayout = \"e-i64:64\"
         %S = type { i64, i128 }
         @s = global %S { i64 1, i128 2 }
         declare void @g(ptr byval(%S))
         define void @f() { %slot = alloca %S call void @g(ptr byval(%S) %slot) ret void }",
    ));
    assert_has(&text, "<{ i64 1, i128 2, [0 x i8] zeroinitializer }>, align 8");
    assert_has(&text, "alloca [24 x i8], align 8");
    assert_has(&text, "byval([24 x i8]) align 8");
}

#[test]
fn the_triple_says_what_the_layout_does_not() {
    let target = |triple: &str, layout: &str| {
        let program = read(&format!("target datalayout = \"{layout}\" target triple = \"{triple}\""));
        assert_eq!(llvm::triple(&program).as_deref(), Some(triple));
        let stored = text::parse(&text::to_string(&program)).unwrap();
        stored.context().target().clone()
    };
    assert_eq!(target("bpfel", "e").mulh_bits, 32);
    assert_eq!(target("aarch64-linux-gnu", "e").va_list, VaList::AArch64);
    assert_eq!(target("arm64-apple-macosx", "e").va_list, VaList::Pointer);
    assert_eq!(target("i686-pc-linux-gnu", "").pointer.bits(), 32);
}

// The marks of -O0

const AT_O0: &str = r#"noinline optnone "frame-pointer"="all" "stack-protector-buffer-size"="8""#;

/// The marks that `@f` has after a pipeline, in a module that has more text.
fn marks_left(attributes: &str, more: &str) -> CallFlags {
    let (program, _) = run("simplify", &format!("define void @f() {attributes} {{ ret void }} {more}"));
    program.function("f").unwrap().signature().flags & (CallFlags::OPT_NONE | CallFlags::NO_INLINE)
}

#[test]
fn only_clangs_own_marks_are_lifted() {
    let both = CallFlags::OPT_NONE | CallFlags::NO_INLINE;
    assert_eq!(marks_left(AT_O0, ""), CallFlags::empty());
    assert_eq!(marks_left("noinline optnone", ""), both);
    assert_eq!(marks_left(&AT_O0.replace("all", "none"), ""), both);
    assert_eq!(marks_left(AT_O0, "!0 = !{!\"Simple C/C++ TBAA\"}"), both);
    assert_eq!(marks_left(AT_O0, "define void @g() \"stack-protector-buffer-size\"=\"8\" { ret void }"), both);
    assert_eq!(marks_left(AT_O0, "declare ptr @llvm.returnaddress(i32)"), CallFlags::NO_INLINE);
}

#[test]
fn typed_pointers_keep_their_optimiser_away() {
    for (pointer, is_marked) in [("i32*", true), ("ptr", false)] {
        let text = optimised(&format!("define i32 @f({pointer} %p) {AT_O0} {{ %x = add i32 1, 2 ret i32 %x }}"));
        assert_has(&text, "ret i32 3");
        assert_eq!(text.contains("optnone"), is_marked, "{text}");
    }
}

// Metadata, and bodies that are carried whole

#[test]
fn odd_bodies_are_carried_whole_and_counted() {
    let (program, report) = run("default", &common::read("tests/llvm/carried.ll"));
    for g in program.graphs() {
        let name = g.name().to_string();
        let expected = if name == "helper" || name == "modelled" { None } else { Some(name.as_str()) };
        assert_eq!(g.unmodelled().map(|reason| reason.name()), expected);
    }
    assert_eq!(report.attempts.skipped.total(), 9);
    insta::assert_snapshot!(written(&program));
}

// Source positions

/// The function and the line of each link in the chain of the call of `@use`.
fn chain_of_use(program: &Program, function: &str) -> Vec<(String, u32)> {
    let g = program.function(function).unwrap();
    let cx = program.context();
    let mut links = Vec::new();
    for link in g.position(g.calls_to("use")[0]).unwrap().chain(cx) {
        let name = link.function(cx).map_or(&[][..], |function| &cx[function.name]);
        links.push((String::from_utf8_lossy(name).into_owned(), link.line));
    }
    links
}

#[test]
fn positions_keep_their_inlined_calls() {
    let (program, _) = run("default", &common::read("tests/llvm/lines.ll"));
    let expected = [("inner".to_owned(), 2), ("middle".to_owned(), 6), ("outer".to_owned(), 11)];
    assert_eq!(chain_of_use(&program, "outer"), expected);
    assert_eq!(chain_of_use(&read(&written(&program)), "outer"), expected);
    assert_eq!(chain_of_use(&text::parse(&text::to_string(&program)).unwrap(), "outer"), expected);
    assert_eq!(chain_of_use(&program, "without_lines"), [(String::new(), 2)]);
}

#[test]
fn line_tables_are_written_if_they_are_wanted() {
    let mut program = read(&common::read("tests/llvm/lines.ll"));
    assert_eq!(llvm::clang_version(&program), Some(19));
    assert_has(&written(&program), "!DIFile(filename: \"a.h\", directory: \"/include\")");
    program.preamble.line_tables = false;
    assert_lacks(&written(&program), "!dbg");
}

// What passes make of vectors and intrinsics

#[test]
fn the_lanes_of_a_vector_are_written_with_its_own_instructions() {
    let program = text::parse(
        "fir 2  function @f(<2 x f32>) -> <2 x f32> {
          memory = Proj M 0 (Start)  arguments = Proj T 2 (Start)  pair = Proj <2 x f32> 0 (arguments)
          first = Extract f32 0 (pair)  twice = Insert <2 x f32> 1 (pair, first)
          done = Return X (memory, twice)
        end: (done) }",
    );
    let text = written(&program.unwrap());
    assert_has(&text, "extractelement <2 x float> %a0, i32 0");
    assert_has(&text, "insertelement <2 x float> %a0, float %n");
}

#[test]
fn intrinsics_that_become_nodes_compute_what_llvm_says() {
    for (call, expected) in [
        ("call i8 @llvm.sadd.sat.i8(i8 100, i8 100)", 127),
        ("call i8 @llvm.sadd.sat.i8(i8 -100, i8 -100)", -128),
        ("call i8 @llvm.ssub.sat.i8(i8 0, i8 -128)", 127),
        ("call i8 @llvm.ssub.sat.i8(i8 -2, i8 127)", -128),
        ("call i8 @llvm.uadd.sat.i8(i8 200, i8 100)", -1),
        ("call i8 @llvm.usub.sat.i8(i8 3, i8 4)", 0),
        ("call i8 @llvm.usub.sat.i8(i8 9, i8 4)", 5),
        ("call i8 @llvm.scmp.i8.i32(i32 -1, i32 1)", -1),
        ("call i8 @llvm.ucmp.i8.i32(i32 -1, i32 1)", 1),
        ("call i8 @llvm.ucmp.i8.i32(i32 7, i32 7)", 0),
    ] {
        let program = read(&format!("define i8 @f() {{ %r = {call}  ret i8 %r }}"));
        let results = Interpreter::new(&program).call(program.lookup("f").unwrap(), &[]);
        assert_eq!(results.unwrap(), [Value::int(Mode::I8, expected)], "{call}");
    }
}

#[test]
fn a_vector_is_bitcast_as_memory_holds_it() {
    for (layout, expected) in [("e", 2), ("E", 1)] {
        let program = read(&format!(
            "target datalayout = \"{layout}\"
            define i32 @f() {{
                %slot = alloca <2 x i32>  %lanes = bitcast i64 4294967298 to <2 x i32>
                store <2 x i32> %lanes, ptr %slot  %first = load i32, ptr %slot  ret i32 %first }}"
        ));
        let results = Interpreter::new(&program).call(program.lookup("f").unwrap(), &[]);
        assert_eq!(results.unwrap(), [expected.into()], "{layout}");
    }
}

#[test]
fn only_code_that_must_be_inlined_waits_for_a_constant() {
    let function = |mark: &str| {
        written(&read(&format!(
            "define i1 @f(i32 %x) {mark} {{ %r = call i1 @llvm.is.constant.i32(i32 %x)  ret i1 %r }}"
        )))
    };
    assert_has(&function(""), "ret i1 false");
    assert_has(&function("alwaysinline"), "call i1 @llvm.is.constant.i32");
}

#[test]
fn assuming_the_impossible_ends_the_block() {
    let text = written(&read(
        "declare i32 @complain()
        define i32 @f(i1 %c) {
        entry:
            call void @llvm.assume(i1 %c)
            br i1 %c, label %join, label %never
        never:
            call void @llvm.assume(i1 false)
            %x = call i32 @complain()
            br label %join
        join:
            %r = phi i32 [ 1, %entry ], [ %x, %never ]
            ret i32 %r
        }",
    ));
    assert_has(&text, "unreachable");
    assert_lacks(&text, "call");
}

#[test]
fn an_access_leaves_the_padding_of_its_type_alone() {
    for (ty, bytes) in [("i136", 17), ("<3 x i32>", 12)] {
        let program = read(&format!(
            "@from = global [{bytes} x i8] zeroinitializer
            @to = global <{{ [{bytes} x i8], i8 }}> <{{ [{bytes} x i8] zeroinitializer, i8 7 }}>
            define i8 @f() {{
                %value = load {ty}, ptr @from, align 1  store {ty} %value, ptr @to, align 1
                %next = load i8, ptr getelementptr (i8, ptr @to, i64 {bytes})  ret i8 %next }}"
        ));
        let results = Interpreter::new(&program).call(program.lookup("f").unwrap(), &[]);
        assert_eq!(results.unwrap(), [Value::int(Mode::I8, 7)], "{ty}");
    }
}
