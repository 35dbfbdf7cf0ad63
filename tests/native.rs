//! Native runs. The instrumentation is checked in the interpreter, so only the last tests need clang.

mod common;

use std::cell::Cell;
use std::io::Write;
use std::process::Stdio;

use irscope::analysis::verify_program;
use irscope::format::Format;
use irscope::interp::{Profile, Stop};
use irscope::ir::Entity;
use irscope::native::{BlockCounters, Executable};
use irscope::prelude::*;
use irscope::toolchain::{Compilation, Language};
use proptest::prelude::*;

/// The blocks that ran, in an order that does not depend on who counted.
fn entries(program: &Program, profile: &Profile) -> Vec<(Entity, Node, u64)> {
    let mut all = Vec::new();
    for function in program.functions() {
        all.extend(profile.blocks(function).iter().map(|&(block, entered)| (function, block, entered)));
    }
    all.sort();
    all
}

/// Interprets a function, with and without counters, and checks that they say what the interpreter does. Gives how
/// many counters that took.
fn assert_counts_are_exact(program: &Program, function: &str, arguments: &[Value]) -> usize {
    let function = program.lookup(function).unwrap();
    let mut plain = Interpreter::new(program);
    let expected = plain.call(function, arguments).map_err(|trap| trap.stop);

    let mut instrumented = program.clone();
    let counters = BlockCounters::instrument(&mut instrumented, ()).unwrap();
    verify_program(&instrumented).unwrap();
    let pointer = instrumented.lookup(BlockCounters::POINTER).unwrap();
    let array = Cell::new(0);
    let mut counting = Interpreter::new(&instrumented).host(BlockCounters::ATTACH, |host| {
        array.set(host.memory.allocate(8 * counters.count() as u64)?);
        host.memory.store(host.memory.address_of(pointer), host.memory.pointer(array.get()))?;
        Ok(None)
    });
    assert_eq!(counting.call(function, arguments).map_err(|trap| trap.stop), expected);
    assert_eq!(counting.output(), plain.output());

    // A trap in the middle of a block is the one case in which the counts of its function may be short.
    if matches!(expected, Ok(_) | Err(Stop::Exit(_))) {
        let value = |index| counting.memory().load(array.get() + 8 * index, Mode::I64).unwrap().bits() as u64;
        let values: Vec<u64> = (0..counters.count() as u64).map(value).collect();
        assert_eq!(entries(program, &counters.profile(&values)), entries(program, &plain.profile()));
    }
    counters.count()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn counts_of_random_programs_are_exact(sample in irscope::random::programs()) {
        let mut program = sample.build(());
        for pipeline in [Pipeline::none(), Pipeline::standard()] {
            pipeline.run(&mut program, ()).unwrap();
            for arguments in sample.calls() {
                assert_counts_are_exact(&program, "main", &arguments);
            }
        }
    }

    #[test]
    fn any_control_flow_can_be_instrumented(flow in irscope::random::flows()) {
        let mut program = flow.build();
        BlockCounters::instrument(&mut program, ()).unwrap();
        verify_program(&program).unwrap();
    }
}

/// A loop with a branch in it. `rare` is the instruction on its one side.
fn counting_loop(attributes: &str, rare: &str) -> Program {
    let text = format!(
        "declare void @exit(i32)
         define i32 @f(i32 %n) {attributes} {{
         entry:
           br label %head
         head:
           %i = phi i32 [ 0, %entry ], [ %next, %latch ]
           %is_rare = icmp eq i32 %i, 5
           br i1 %is_rare, label %rare, label %latch
         rare:
           {rare}
           br label %latch
         latch:
           %next = add i32 %i, 1
           %goes_on = icmp slt i32 %next, %n
           br i1 %goes_on, label %head, label %done
         done:
           ret i32 %i
         }}"
    );
    Format::Llvm.read("loop.ll", text, ()).unwrap()
}

#[test]
fn a_loop_without_calls_has_few_counters_and_stores_none() {
    let mut program = counting_loop("", "");
    assert_eq!(assert_counts_are_exact(&program, "f", &[9.into()]), 3);
    BlockCounters::instrument(&mut program, ()).unwrap();
    let g = program.function("f").unwrap();
    let depths: Vec<u32> = g.nodes_of(Op::Store).iter().map(|&store| g.loops().depth(g.block(store))).collect();
    assert_eq!(depths, [0, 0, 0]);
}

#[test]
fn counts_are_exact_if_a_call_ends_the_program() {
    assert_counts_are_exact(&counting_loop("", "call void @exit(i32 1)"), "f", &[9.into()]);
}

#[test]
fn functions_that_are_not_optimised_are_counted() {
    assert_counts_are_exact(&counting_loop("noinline optnone", ""), "f", &[9.into()]);
}

#[test]
fn the_resolver_of_an_ifunc_is_left_alone() {
    let text = "@f = ifunc void (), ptr @choose  declare void @fast()  define ptr @choose() { ret ptr @fast }";
    let mut program = Format::Llvm.read("ifunc.ll", text, ()).unwrap();
    assert_eq!(BlockCounters::instrument(&mut program, ()).unwrap().count(), 0);
}

fn compile(file: &str) -> Program {
    let file = common::path(file);
    let language = Language::of_path(&file).unwrap();
    let text = Compilation { language, file, folder: ".".into(), flags: vec!["-w".into()] }.llvm_text().unwrap();
    let mut program = Format::Llvm.read("source", text, ()).unwrap();
    Pipeline::standard().run(&mut program, ()).unwrap();
    program
}

/// How often the runs since the last question have called `tick`.
fn ticks(program: &Program, executable: &Executable) -> u64 {
    let profile = executable.take_profile().unwrap();
    profile.blocks(program.lookup("tick").unwrap()).iter().map(|&(_, entered)| entered).sum()
}

#[test]
#[ignore = "needs clang"]
fn counts_survive_every_way_to_end() {
    let program = compile("tests/native/endings.c");
    let executable = Executable::counting(&program, &[]).unwrap();
    for how in ["threads", "many-threads", "longjmp", "fork", "atexit", "_exit", "abort"] {
        let status = executable.command().arg(how).status().unwrap();
        assert_eq!(status.code(), (how != "abort").then_some(3), "{how}");
        assert_eq!(ticks(&program, &executable), 1000, "{how}");
    }

    let mut child = executable.command().arg("input").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"41\n").unwrap();
    child.wait().unwrap();
    assert_eq!(ticks(&program, &executable), 42);
}

#[test]
#[ignore = "needs clang"]
fn counts_are_exact_while_threads_unwind() {
    let program = compile("tests/native/unwinding.cpp");
    let executable = Executable::counting(&program, &[]).unwrap();
    assert_eq!(executable.command().status().unwrap().code(), Some(3));
    assert_eq!(ticks(&program, &executable), 1000);
}

#[test]
#[ignore = "needs clang"]
fn a_native_run_counts_what_the_interpreter_does() {
    let program = compile("examples/sample.c");
    let mut interpreter = Interpreter::new(&program);
    interpreter.main(program.lookup("main").unwrap(), &[b"main"]).unwrap();
    let executable = Executable::counting(&program, &[]).unwrap();
    assert_eq!(executable.command().output().unwrap().stdout, interpreter.output());
    assert_eq!(entries(&program, &executable.take_profile().unwrap()), entries(&program, &interpreter.profile()));
}
