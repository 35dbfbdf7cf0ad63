//! What is inferred about functions, how long it holds, and the passes across functions on whole programs.

mod common;

use irscope::ir::{Access, Arguments, Init, May, RewriteId, Summary, Variable};
use irscope::prelude::*;

fn after(passes: &str, text: &str) -> Program {
    let mut program = Format::Llvm.read("test.ll", text, ()).unwrap();
    passes.parse::<Pipeline>().unwrap().verifying(true).run(&mut program, ()).unwrap();
    program
}

fn summary(program: &Program, name: &str) -> Summary {
    program.summary(program.lookup(name).unwrap())
}

#[test]
fn effects_on_arguments_are_followed_around_a_cycle_of_calls() {
    let text = "
        @kept = global ptr null
        define void @even(ptr %from, ptr %to, ptr %idle, i1 %again) {
          %v = load i32, ptr %from
          br i1 %again, label %more, label %done
        more:
          call void @odd(ptr %idle, ptr %to, ptr %from)
          br label %done
        done:
          ret void
        }
        define void @odd(ptr %idle, ptr %to, ptr %from) {
          %next = getelementptr i32, ptr %to, i64 1
          store i32 1, ptr %next
          call void @even(ptr %from, ptr %next, ptr %idle, i1 false)
          ret void
        }
        define void @on_a_variable() { call void @odd(ptr null, ptr @kept, ptr null)  ret void }
        define void @keeps(ptr %p) {
          store ptr %p, ptr @kept
          %back = load ptr, ptr @kept
          store i32 1, ptr %back
          ret void
        }";
    let program = after("effects", text);
    let even = summary(&program, "even");
    assert_eq!(even.read, Arguments::at(&[0]));
    assert_eq!(even.written, Arguments::at(&[1]));
    assert_eq!(even.captured, Arguments::NONE);
    assert_eq!(even.possible, May::RETURN | May::RETURN_OLD | May::HANG);
    assert!(summary(&program, "on_a_variable").may(May::WRITE_OTHER));
    assert_eq!(summary(&program, "keeps").captured, Arguments::at(&[0]));
    assert_eq!(summary(&program, "keeps").written, Arguments::at(&[0]));
}

#[test]
fn a_result_is_fresh_only_if_no_other_copy_is_kept() {
    let text = "
        @last = global ptr null
        declare ptr @malloc(i64)
        define ptr @wraps() { %p = call ptr @malloc(i64 4)  store i32 0, ptr %p  ret ptr %p }
        define ptr @wraps_twice() { %p = call ptr @wraps()  ret ptr %p }
        define ptr @remembers() { %p = call ptr @malloc(i64 4)  store ptr %p, ptr @last  ret ptr %p }
        define ptr @wraps_that() { %p = call ptr @remembers()  ret ptr %p }";
    let program = after("effects", text);
    let fresh = ["wraps", "wraps_twice", "remembers", "wraps_that"].map(|name| summary(&program, name).returns_fresh());
    assert_eq!(fresh, [true, true, false, false]);
}

#[test]
fn code_after_a_needless_landing_pad_does_not_count_as_unwinding() {
    let function = |name: &str, callee: &str| {
        format!(
            "define void @{name}() personality ptr @personality {{
               invoke void @{callee}() to label %done unwind label %pad
             done:
               ret void
             pad:
               %e = landingpad {{ptr, i32}} cleanup
               call void @unknown()
               resume {{ptr, i32}} %e
             }}"
        )
    };
    let shared = "declare i32 @personality(...)  declare void @unknown()  define void @idle() { ret void }";
    let program = after("effects", &[shared, &function("quiet", "idle"), &function("loud", "unknown")].join("\n"));
    assert!(!summary(&program, "quiet").may(May::UNWIND));
    assert!(summary(&program, "loud").may(May::UNWIND));
}

#[test]
fn a_variable_is_confined_unless_its_address_gets_out() {
    let text = "
        @loaded = internal global i32 0
        @passed = internal global i32 0
        @named = internal global i32 0
        @visible = global ptr @named
        declare void @take(ptr)
        define i32 @f() { call void @take(ptr @passed)  %v = load i32, ptr @loaded  ret i32 %v }";
    let program = after("effects", text);
    let confined =
        ["loaded", "passed", "named", "visible"].map(|name| program.is_confined(program.lookup(name).unwrap()));
    assert_eq!(confined, [true, false, false, false]);
}

const IDLE_CALLS: &str = "
    @count = global i32 0
    define void @idle() noinline { ret void }
    define void @between() noinline { call void @idle()  ret void }
    define i32 @f(i32 %n) {
      store i32 %n, ptr @count
      call void @between()
      %v = load i32, ptr @count
      ret i32 %v
    }";

fn count_entries_of_idle(g: &mut Edit) {
    let count = g.program().lookup("count").unwrap();
    if g.view().name().as_bytes() == b"idle" {
        g.rewrite("count", g.start(), |g| {
            g.insert_effect(Point::Entry(g.start_block()), |g, memory| {
                let pointer = g.address(count);
                let value = g.int(Mode::I32, 42);
                g.store_to(memory, pointer, value, Access { mode: Mode::I32, align: 4, volatile: false })
            });
        });
    }
}

#[test]
fn an_effect_that_a_later_pass_adds_is_not_optimised_away() {
    let plain = pass!(count_entries_of_idle);
    for adding in [plain.clone(), plain.unchecked().self_contained()] {
        let mut program = Format::Llvm.read("test.ll", IDLE_CALLS, ()).unwrap();
        let mut pipeline = "effects".parse::<Pipeline>().unwrap().then(adding);
        for name in ["calls", "load-store"] {
            pipeline = pipeline.then(Pass::built_in().into_iter().find(|pass| pass.name() == name).unwrap());
        }
        pipeline.run(&mut program, ()).unwrap();
        assert_eq!(common::results(&program)[0], [42.into()]);
        assert!(summary(&program, "between").may(May::WRITE_OTHER));
        assert!(summary(&program, "between").always_returns(), "what still holds is inferred again");
    }
}

#[test]
fn an_edit_by_hand_withdraws_what_was_inferred() {
    let mut program = after("effects", IDLE_CALLS);
    assert!(summary(&program, "between").is_removable());
    program.edit(program.lookup("idle").unwrap(), (), count_entries_of_idle).unwrap();
    assert!(summary(&program, "between").writes());
}

/// The body of `f` after `calls`, which must leave no call, and must not change what it returns.
fn assert_is_folded(body: &str) {
    let text = format!(
        "@hello = constant [6 x i8] c\"hello\\00\"
         @help = constant <{{ i8, [5 x i8] }}> <{{ i8 1, [5 x i8] c\"help\\00\" }}>
         @short = constant [3 x i8] c\"M\\01\\00\"
         @close = constant [4 x i8] c\"MNa\\00\"
         @empty = constant [1 x i8] zeroinitializer
         declare i64 @strlen(ptr)  declare i32 @strcmp(ptr, ptr)  declare i32 @strncmp(ptr, ptr, i64)
         declare i32 @memcmp(ptr, ptr, i64)  declare ptr @strchr(ptr, i32)  declare ptr @memchr(ptr, i32, i64)
         declare ptr @strcpy(ptr, ptr)  declare i32 @isdigit(i32)
         define i32 @f(i32 %n) {{
           %help = getelementptr i8, ptr @help, i64 1
           %s = alloca i64
           %low = and i32 %n, 255
           %bytes = or i32 %low, 256
           %wide = zext i32 %bytes to i64
           store i64 %wide, ptr %s
           {body}
           ret i32 %r
         }}"
    );
    let (program, _) = common::check("calls", Format::Llvm, &text, ());
    assert_eq!(program.function("f").unwrap().nodes_of(Op::Call), [], "{body}");
}

#[test]
fn comparisons_of_strings_keep_their_sign() {
    for call in [
        "@strcmp(ptr @hello, ptr %help)",
        "@strcmp(ptr %help, ptr @hello)",
        "@strncmp(ptr @hello, ptr %help, i64 3)",
        "@memcmp(ptr @hello, ptr %help, i64 4)",
        "@strcmp(ptr %s, ptr %s)",
        "@strcmp(ptr %s, ptr @empty)",
        "@strcmp(ptr %s, ptr @short)",
        "@strcmp(ptr @short, ptr %s)",
        "@strncmp(ptr %s, ptr @close, i64 2)",
        "@memcmp(ptr %s, ptr @close, i64 1)",
    ] {
        assert_is_folded(&format!(
            "%order = call i32 {call}
             %is_less = icmp slt i32 %order, 0
             %is_more = icmp sgt i32 %order, 0
             %more = zext i1 %is_more to i32
             %r = select i1 %is_less, i32 -1, i32 %more"
        ));
    }
}

#[test]
fn other_library_calls_keep_their_results() {
    let is_zero = |call: &str, ty: &str| {
        format!("%v = call {ty} {call}  %zero = icmp eq {ty} %v, zeroinitializer  %r = zext i1 %zero to i32")
    };
    assert_is_folded(&is_zero("@strlen(ptr %s)", "i64"));
    assert_is_folded(&is_zero("@memcmp(ptr %s, ptr @short, i64 2)", "i32"));
    assert_is_folded(&is_zero("@strcmp(ptr %s, ptr @short)", "i32"));
    assert_is_folded(&is_zero("@strcmp(ptr @close, ptr %s)", "i32"));
    assert_is_folded(&is_zero("@isdigit(i32 %low)", "i32"));
    assert_is_folded(&is_zero("@strchr(ptr @close, i32 %n)", "ptr"));
    assert_is_folded(&is_zero("@memchr(ptr @close, i32 %n, i64 3)", "ptr"));
    assert_is_folded(&is_zero("@strchr(ptr @hello, i32 120)", "ptr"));
    assert_is_folded("%p = call ptr @strchr(ptr @hello, i32 108)  %v = load i16, ptr %p  %r = zext i16 %v to i32");
    assert_is_folded("%p = call ptr @strcpy(ptr %s, ptr @short)  %r = load i32, ptr %p");
}

const DEAD_CHAIN: &str = "
    define internal void @leaf() { ret void }
    define internal void @ping() { call void @pong()  call void @leaf()  ret void }
    define internal void @pong() { call void @ping()  ret void }
    define internal void @top() { call void @ping()  ret void }
    define internal void @apart() { ret void }";

#[test]
fn each_unused_function_or_cycle_goes_in_a_rewrite_of_its_own() {
    let mut program = Format::Llvm.read("test.ll", DEAD_CHAIN, ()).unwrap();
    let mut stats = Stats::default();
    "unused-functions".parse::<Pipeline>().unwrap().verifying(true).run(&mut program, &mut stats).unwrap();
    assert_eq!(stats.report(&program).rules()["remove-unused"], 4);
    assert_eq!(program.functions(), []);
}

#[test]
fn what_a_skipped_removal_names_stays() {
    let mut program = Format::Llvm.read("test.ll", DEAD_CHAIN, ()).unwrap();
    let ping = program.lookup("ping").unwrap();
    let pipeline = "unused-functions".parse::<Pipeline>().unwrap().verifying(true);
    pipeline.gated(move |id: RewriteId, _| id.function != ping).run(&mut program, ()).unwrap();
    let left: Vec<String> = program.graphs().map(|g| g.name().to_string()).collect();
    assert_eq!(left, ["leaf", "ping", "pong"]);
}

const SORTS: &str = "
    $fold = comdat any
    define i32 @twice(i32 %x) { %r = shl i32 %x, 1  ret i32 %r }
    define i32 @negate(i32 %x) { %r = sub i32 0, %x  ret i32 %r }
    define internal i32 @step(ptr %work, i32 %x) {
      br label %loop
    loop:
      %round = phi i32 [0, %0], [%next, %loop]
      %value = phi i32 [%x, %0], [%r, %loop]
      %r = call i32 %work(i32 %value)
      %next = add i32 %round, 1
      %again = icmp ult i32 %next, 3
      br i1 %again, label %loop, label %end
    end:
      ret i32 %r
    }
    define linkonce_odr hidden i32 @fold(ptr %work, i32 %n) comdat {
      %done = icmp slt i32 %n, 0
      br i1 %done, label %end, label %more
    more:
      %less = sub i32 %n, 5
      %rest = call i32 @fold(ptr %work, i32 %less)
      %sum = add i32 %rest, %n
      %r = call i32 @step(ptr %work, i32 %sum)
      ret i32 %r
    end:
      ret i32 1
    }
    define i32 @f(i32 %n) {
      %a = call i32 @fold(ptr @twice, i32 %n)
      %b = call i32 @fold(ptr @negate, i32 %n)
      %r = xor i32 %a, %b
      ret i32 %r
    }";

#[test]
fn a_copy_calls_itself_and_hands_its_constant_on() {
    let (program, report) = common::check("specialise,unused-functions,parameters", Format::Llvm, SORTS, ());
    assert_eq!(report.rules()["specialise-function"], 4);
    assert_eq!(program.lookup("fold"), None);
    for g in program.graphs() {
        assert!(g.nodes_of(Op::Call).into_iter().all(|call| g.callee(call).is_some()), "{}", g.name());
        assert_eq!(program[g.entity()].spelling.comdat, irscope::ir::Text::EMPTY);
    }
}

#[test]
fn the_options_bound_the_copies() {
    let copies = |passes: &str| common::check(passes, Format::Llvm, SORTS, ()).1.rules()["specialise-function"];
    assert_eq!(copies("specialise(copies=1)"), 2);
    assert_eq!(copies("specialise(size=5)"), 0);
    assert_eq!(copies("specialise(growth=0)"), 0);
}

#[test]
fn the_books_balance_when_signatures_change() {
    let mut stats = Stats::default();
    let mut program = Format::Llvm.read("test.ll", SORTS, &mut stats).unwrap();
    let pipeline: Pipeline = "specialise,constant-arguments,unused-functions,parameters".parse().unwrap();
    pipeline.verifying(true).run(&mut program, &mut stats).unwrap();
    let report = stats.report(&program);
    assert_eq!(report.rules()["unused-parameters"], 4);
    common::assert_books_balance(&report);
}

#[test]
fn random_programs_do_what_they_did() {
    for passes in [
        "effects,calls,tail-calls",
        "tail-recursion",
        "constant-arguments,specialise,parameters,constant-variables,unused-functions",
        "effects,parameters,constant-arguments,effects,calls,load-store",
    ] {
        irscope::random::check_pass(passes.parse::<Pipeline>().unwrap());
    }
}

#[test]
fn a_variable_that_a_pass_adds_keeps_its_stores() {
    fn note_entries(run: &mut Run) -> irscope::Result<()> {
        let idle = run.program().lookup("idle").unwrap();
        run.rewrite("note", idle, |program| {
            program.add_variable("count", Variable::new(Type::of(Mode::I32), Init::Zero))?;
            program.edit(idle, count_entries_of_idle)
        })?;
        Ok(())
    }
    let mut program = Format::Llvm.read("test.ll", "define void @idle() { ret void }", ()).unwrap();
    Pipeline::standard().before("inline", pass!(note_entries)).unwrap().run(&mut program, ()).unwrap();
    assert_eq!(program.function("idle").unwrap().nodes_of(Op::Store).len(), 1);
}
