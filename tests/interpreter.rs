//! The interpreter: its checks, its counts, and its C library.

use std::cell::RefCell;
use std::error::Error;

use irscope::interp::{Files, Stop, Trap};
use irscope::prelude::*;

fn read(text: &str) -> Program {
    Format::Llvm.read("test.ll", text, ()).unwrap()
}

fn entity(program: &Program, name: &str) -> Entity {
    program.lookup(name).unwrap()
}

fn run_main(text: &str) -> Result<i32, Trap> {
    let program = read(text);
    Interpreter::new(&program).fuel(100_000_000).depth(50).main(entity(&program, "main"), &[b"main"])
}

/// What stops a `main` with this body.
fn stop_of(declarations: &str, body: &str) -> Stop {
    run_main(&format!("{declarations}\ndefine i32 @main() {{\n{body}\nret i32 0\n}}")).unwrap_err().stop
}

#[test]
fn the_library_does_what_glibc_does() {
    for pipeline in [Pipeline::none(), Pipeline::standard()] {
        let mut program = read(include_str!("interpreter/library.ll"));
        pipeline.run(&mut program, ()).unwrap();
        let mut interpreter = Interpreter::new(&program).read_from(&b"12 0x1f 2.5e1 word\nrest"[..]);
        assert_eq!(interpreter.main(entity(&program, "main"), &[b"main"]), Ok(7));
        let printed = String::from_utf8_lossy(interpreter.output());
        let expected = include_str!("interpreter/library.out");
        for (printed, expected) in printed.lines().zip(expected.lines()) {
            assert_eq!(printed, expected);
        }
        assert_eq!(printed.lines().count(), expected.lines().count());
    }
}

#[test]
fn static_objects_are_made_once_and_destroyed_in_reverse() {
    let program = read(include_str!("interpreter/statics.ll"));
    let mut interpreter = Interpreter::new(&program);
    assert_eq!(interpreter.main(entity(&program, "main"), &[]), Ok(0));
    assert_eq!(interpreter.output(), b"+global +local +heap -heap -local -global ");
}

#[test]
fn a_library_function_that_calls_itself_back_is_stopped() {
    let declarations = "declare void @abort() declare ptr @signal(i32, ptr)";
    assert_eq!(stop_of(declarations, "call void @abort()"), Stop::Aborted);
    assert_eq!(stop_of(declarations, "call ptr @signal(i32 6, ptr @abort)  call void @abort()"), Stop::TooDeep);
}

#[test]
fn a_long_jump_needs_its_function_to_be_running() {
    let declarations = "declare i32 @_setjmp(ptr) returns_twice  declare void @longjmp(ptr, i32)
        @buffer = global [200 x i8] zeroinitializer
        define void @set() { call i32 @_setjmp(ptr @buffer)  ret void }";
    let stop = stop_of(declarations, "call void @set()  call void @longjmp(ptr @buffer, i32 1)");
    assert!(matches!(stop, Stop::LongJump { value: 1, .. }), "{stop}");
}

#[test]
fn what_it_lacks_is_named_with_the_way_out() {
    let cases = [
        ("declare i32 @getppid()", "call i32 @getppid()", "the function `getppid`"),
        ("@environ = external global ptr", "load volatile ptr, ptr @environ", "the variable `environ`"),
        (
            "declare i64 @llvm.readcyclecounter()",
            "call i64 @llvm.readcyclecounter()",
            "intrinsic `llvm.readcyclecounter`",
        ),
    ];
    for (declaration, body, name) in cases {
        let message = stop_of(declaration, body).to_string();
        assert!(message.contains(name) && message.contains("--native"), "{message}");
    }
}

#[test]
fn faulty_accesses_stop_the_run() {
    let declarations = "declare ptr @malloc(i64) declare void @free(ptr) @fixed = constant i32 1
        declare void @llvm.lifetime.start.p0(ptr) declare void @llvm.lifetime.end.p0(ptr)
        define ptr @dangle() { %p = alloca i32  ret ptr %p }";
    let bodies = [
        "store i32 1, ptr null",
        "store i32 2, ptr @fixed",
        "%p = alloca i32  %q = getelementptr i8, ptr %p, i64 -1  store i8 1, ptr %q",
        "%p = call ptr @dangle()  call ptr @dangle()  store i32 1, ptr %p",
        "%p = call ptr @malloc(i64 4)  call void @free(ptr %p)  call ptr @malloc(i64 4)  store i32 1, ptr %p",
        "%p = call ptr @malloc(i64 4)  call void @free(ptr %p)  call void @free(ptr %p)",
        "%p = alloca i32  call void @free(ptr %p)",
    ];
    for layout in ["", "target datalayout = \"e-p:32:32\""] {
        for body in bodies {
            let stop = stop_of(&format!("{layout}\n{declarations}"), body);
            assert!(matches!(stop, Stop::WildAccess { .. }), "{body}: {stop}");
        }
    }
}

#[test]
fn a_slot_can_be_written_only_during_its_lifetime() {
    use irscope::ir::Builtin::{LifetimeEnd, LifetimeStart};
    let store_after = |before: &[irscope::ir::Builtin], after: &[irscope::ir::Builtin]| {
        let mut program = Program::default();
        let function = program.declare("f", &Signature::new(&[], &[])).unwrap();
        Builder::build(&mut program, function, (), |b| {
            let slot = b.local("x", Type::of(Mode::I32));
            for &marker in before {
                b.effect(Op::Builtin, &[slot], Attr::Builtin(marker));
            }
            let one = b.constant(1);
            b.store(slot, one);
            for &marker in after {
                b.effect(Op::Builtin, &[slot], Attr::Builtin(marker));
            }
            b.ret(&[]);
        })
        .unwrap();
        Interpreter::new(&program).call(function, &[]).is_ok()
    };
    assert!(store_after(&[LifetimeStart], &[LifetimeEnd]));
    assert!(store_after(&[LifetimeStart, LifetimeEnd, LifetimeStart], &[]));
    assert!(store_after(&[], &[LifetimeEnd]));
    assert!(!store_after(&[LifetimeStart, LifetimeEnd], &[]));
    assert!(!store_after(&[], &[LifetimeStart]));
}

#[test]
fn narrow_pointers_get_freed_addresses_back() {
    let text = r#"target datalayout = "e-p:16:16"
        @kept = global i32 5
        define void @use() { %p = alloca [4000 x i8]  store volatile i8 1, ptr %p  ret void }
        define i32 @main() {
        entry: br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          call void @use()
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 1000
          br i1 %more, label %loop, label %done
        done: %kept = load i32, ptr @kept  ret i32 %kept
        }"#;
    assert_eq!(run_main(text), Ok(5));
}

#[test]
fn the_memory_limit_counts_the_record_of_each_object() {
    let program = Program::default();
    let mut interpreter = Interpreter::new(&program);
    let memory = interpreter.memory();
    memory.allocate((1 << 30) - (1 << 16)).unwrap();
    let single_bytes = (0..1 << 16).take_while(|_| memory.allocate(1).is_ok()).count();
    assert!((100..1000).contains(&single_bytes), "{single_bytes}");
}

#[test]
fn phis_switch_together_and_blocks_are_counted() {
    let program = read(
        "define i128 @f(i32 %n) {
        entry: br label %loop
        loop:
          %a = phi i128 [1, %entry], [%b, %loop]
          %b = phi i128 [18446744073709551616, %entry], [%a, %loop]
          %i = phi i32 [1, %entry], [%next, %loop]
          %next = add i32 %i, 1
          %more = icmp ult i32 %i, %n
          br i1 %more, label %loop, label %done
        done: ret i128 %a
        }",
    );
    let f = entity(&program, "f");
    let mut interpreter = Interpreter::new(&program);
    assert_eq!(interpreter.call(f, &[4.into()]).unwrap(), [Value::int(Mode::I128, 1 << 64)]);
    let profile = interpreter.profile();
    let g = program.graph(f).unwrap();
    let mut executed = 0;
    for &(block, entered) in profile.blocks(f) {
        assert_eq!(entered, if g.is_loop_header(block) { 4 } else { 1 });
        executed += entered * (g.members(block).count() as u64 + 1);
    }
    assert_eq!(interpreter.executed(), executed);
}

#[test]
fn a_call_that_must_be_a_tail_call_takes_no_room() {
    let text = "define i32 @down(i32 %n) {
          %done = icmp eq i32 %n, 0
          br i1 %done, label %end, label %more
        more: %less = sub i32 %n, 1  %r = musttail call i32 @down(i32 %less)  ret i32 %r
        end: ret i32 3
        }
        define i32 @main() { %r = call i32 @down(i32 1000)  ret i32 %r }";
    assert_eq!(run_main(text), Ok(3));
}

#[test]
fn an_exception_runs_the_landing_pads_on_its_way() {
    let program = read(
        "declare void @throw() declare void @note(ptr) declare i32 @personality(...)
        define void @plain() { call void @throw()  ret void }
        define void @cleaning() personality ptr @personality {
          invoke void @plain() to label %fine unwind label %pad
        fine: ret void
        pad: %e = landingpad {ptr, i32} cleanup
          call void @note(ptr null)
          resume {ptr, i32} %e
        }
        define i64 @catching() personality ptr @personality {
          invoke void @cleaning() to label %fine unwind label %pad
        fine: ret i64 0
        pad: %e = landingpad {ptr, i32} catch ptr null
          %p = extractvalue {ptr, i32} %e, 0
          %n = ptrtoint ptr %p to i64
          ret i64 %n
        }",
    );
    let throwing = Interpreter::new(&program).host("throw", |_| Err(Stop::Exception(77)));
    let mut interpreter = throwing.host("note", |_| Ok(None)).tracing();
    assert_eq!(interpreter.call(entity(&program, "catching"), &[]).unwrap(), [77i64.into()]);
    let trace: Vec<String> = interpreter.trace().iter().map(ToString::to_string).collect();
    assert_eq!(trace, ["the call throw()", "the call note(0)"]);
    assert_eq!(interpreter.call(entity(&program, "cleaning"), &[]).unwrap_err().stop, Stop::Exception(77));
}

#[test]
fn the_trace_has_the_volatile_accesses() {
    let program = read(
        "@port = global [2 x i32] [i32 1, i32 2]
        define void @f() {
          %p = getelementptr i32, ptr @port, i64 1
          %v = load volatile i32, ptr %p
          store i32 9, ptr %p
          store volatile i32 %v, ptr @port
          ret void
        }",
    );
    let mut interpreter = Interpreter::new(&program).tracing();
    interpreter.call(entity(&program, "f"), &[]).unwrap();
    let trace: Vec<String> = interpreter.trace().iter().map(ToString::to_string).collect();
    assert_eq!(trace, ["a volatile read of 2 from @port + 4", "a volatile write of 2 to @port"]);
}

#[test]
fn a_watcher_sees_each_value() {
    let program = read("define i32 @f(i32 %x) { %y = mul i32 %x, %x  %z = udiv i32 %y, %x  ret i32 %z }");
    let seen = RefCell::new(Vec::new());
    let mut interpreter = Interpreter::new(&program).watch(|g, n, value| seen.borrow_mut().push((g.op(n), value)));
    interpreter.call(entity(&program, "f"), &[5.into()]).unwrap();
    assert_eq!(*seen.borrow(), [(Op::Proj, 5.into()), (Op::Mul, 25.into()), (Op::Proj, 5.into())]);
}

#[test]
fn real_files_are_touched_only_on_request() -> Result<(), Box<dyn Error>> {
    // It reads the first byte of a file, and overwrites the file.
    let program = read(
        r#"@r = constant [2 x i8] c"r\00"  @w = constant [2 x i8] c"w\00"
        declare ptr @fopen(ptr, ptr) declare i32 @fgetc(ptr) declare i32 @fputc(i32, ptr)
        define i32 @main(i32 %argc, ptr %argv) {
          %name = load ptr, ptr %argv
          %in = call ptr @fopen(ptr %name, ptr @r)
          %absent = icmp eq ptr %in, null
          br i1 %absent, label %write, label %read
        read: %byte = call i32 @fgetc(ptr %in)  br label %write
        write:
          %status = phi i32 [0, %0], [%byte, %read]
          %out = call ptr @fopen(ptr %name, ptr @w)
          call i32 @fputc(i32 66, ptr %out)
          ret i32 %status
        }"#,
    );
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("file");
    std::fs::write(&path, "A")?;
    for (access, status, content) in [(Files::Private, 0, "A"), (Files::ReadOnly, 65, "A"), (Files::Real, 65, "B")] {
        let mut interpreter = Interpreter::new(&program).files(access);
        assert_eq!(interpreter.main(entity(&program, "main"), &[path.as_os_str().as_encoded_bytes()])?, status);
        assert_eq!(std::fs::read_to_string(&path)?, content);
    }
    Ok(())
}

#[test]
fn the_entry_may_be_an_alias() {
    assert_eq!(run_main("@main = alias i32 (), ptr @start  define private i32 @start() { ret i32 9 }"), Ok(9));
}
