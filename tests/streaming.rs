//! The short ways through reading, observing and writing give what the long ways give.

mod common;

use irscope::analysis::may_have_dead_nodes;
use irscope::format::llvm;
use irscope::ir::Topics;
use irscope::prelude::*;

const SAMPLES: [&str; 5] = [
    "examples/sample.ll",
    "tests/data/odd.ll",
    "tests/data/promises.ll",
    "tests/data/refusals.ll",
    "tests/data/unwinding.ll",
];

fn read(text: &str) -> Program {
    Format::Llvm.read("test.ll", text, ()).unwrap_or_else(|error| panic!("{error}"))
}

fn written(program: &Program) -> String {
    let mut out = Vec::new();
    llvm::write(program, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

// Reading by patterns

/// Lines that differ only in their numbers, or in little else.
const REPEATS: &str = r#"
%0 = type { i8, i32 }
%1 = type { i64, i32 }
@g = global [2 x i64] zeroinitializer
declare i32 @other(i32)
define i32 @f(i32 %0, ptr %1) {
  %3 = add nsw i32 %0, %0
  %4 = add nsw i32 %3, %0
  %5 = add i32 %4, %3
  %6 = add i32 %5, 1
  %7 = add i32 %6, 2
  %8 = getelementptr %0, ptr %1, i32 0, i32 1
  %9 = getelementptr %1, ptr %1, i32 0, i32 1
  %10 = getelementptr %0, ptr %9, i32 0, i32 1
  store i32 %7, ptr %8, align 4
  store i32 %6, ptr %9, align 4
  store i32 %5, ptr %10, align 4, !nontemporal !0
  store i32 %4, ptr %10, align 4, !nontemporal !0
  store i32 %3, ptr %10, align 4, !ours !0
  store i32 %3, ptr %8, align 4, !ours !0
  %11 = load i32, ptr %8
  %12 = load i32, ptr %9
    , align 1
  %13 = call i32 @other(i32 %11)
  %14 = call i32 @other(i32 %12)
    nounwind
  call i32 @other(i32 %13)
  %16 = icmp slt i32 %14, %15
  %17 = icmp slt i32 %13, %14
  %18 = select i1 %16, i32 %11, i32 %12
  %19 = select i1 %17, i32 %18, i32 %15
  br label %20
20:
  ret i32 %19
}
define i64 @wider(i64 %0, ptr %1) {
  %3 = add nsw i64 %0, %0
  %4 = getelementptr %1, ptr %1, i32 0, i32 1
  store i64 %3, ptr %4, align 4
  store i64 %3, ptr getelementptr (i8, ptr @g, i64 8), align 4
  store i64 %0, ptr getelementptr (i8, ptr @g, i64 8), align 4
  br label %5
5:
  ret i64 %3
}
!0 = !{i32 1}
"#;

#[test]
fn repeated_lines_mean_what_they_mean_alone() {
    for text in [REPEATS.to_owned(), common::read("examples/sample.ll")] {
        // Only lines with the indentation of a compiler have patterns.
        let expected = written(&read(&text.replace("\n  ", "\n ")));
        assert_eq!(written(&read(&text)), expected);
        assert_eq!(written(&read(&text.replace('\n', "\r\n"))), expected);
    }
}

#[test]
fn a_fault_in_a_repeated_line_is_found_there() {
    let faults = [
        ("%4 = add nsw i32 %3, %0", "%4 = add nsw i32 %3, %77", "test.ll:8:"),
        ("%4 = add nsw i32 %3, %0", "%4 = add nsw i32 %3, %1", "test.ll:8:"),
        ("%4 = add nsw i32 %3, %0", "%3 = add nsw i32 %3, %0", "test.ll:8:"),
        ("store i32 %6, ptr %9, align 4", "%99 = store i32 %6, ptr %9, align 4", "test.ll:16:"),
    ];
    for (right, wrong, place) in faults {
        let error = Format::Llvm.read("test.ll", REPEATS.replace(right, wrong), ()).err().unwrap().to_string();
        assert!(error.contains(place), "{wrong}: {error}");
    }
}

// Writing each function as soon as it is done

#[test]
fn writing_at_once_gives_the_same_text() {
    for sample in SAMPLES {
        let text = common::read(sample);
        for passes in ["none", "light", "default"] {
            let pipeline: Pipeline = passes.parse().unwrap();
            let mut program = read(&text);
            pipeline.run(&mut program, ()).unwrap();
            for threads in [1, 3] {
                let source = Format::Llvm.open("test.ll", text.as_bytes(), ()).unwrap();
                let mut out = Vec::new();
                common::on_threads(threads, || pipeline.read_run_and_write(source, &mut out)).unwrap();
                assert_eq!(String::from_utf8(out).unwrap(), written(&program), "{sample} {passes}");
            }
        }
    }
}

#[test]
fn nothing_is_written_if_a_late_function_is_bad() {
    let text = REPEATS.replace("ret i64 %3", "ret i64 %77");
    let source = Format::Llvm.open("test.ll", text.as_bytes(), ()).unwrap();
    let mut out = Vec::new();
    assert!("light".parse::<Pipeline>().unwrap().read_run_and_write(source, &mut out).is_err());
    assert!(out.is_empty());
}

#[test]
fn a_function_that_the_writer_has_taken_may_be_freed() {
    let mut program = read(REPEATS);
    let expected = written(&program);
    let f = program.lookup("f").unwrap();
    let writer = llvm::Writer::new(&program);
    let hand_over = |g: &mut Edit<'_>| {
        assert!(writer.take(g.view()).unwrap());
        g.free_when_done();
    };
    program.edit(f, (), hand_over).unwrap();
    assert!(program.graph(f).is_none());

    let mut out = Vec::new();
    writer.write(&program, &mut out).unwrap();
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

// Topics

#[derive(Clone, Copy, Debug, PartialEq)]
struct Heard {
    topics: Topics,
    creations: usize,
    changes: usize,
}

impl Hooks for Heard {
    fn topics(&self) -> Topics {
        self.topics
    }

    fn node_created(&mut self, _: View<'_>, _: Node, _: Cause) {
        self.creations += 1;
    }

    fn input_changed(&mut self, _: View<'_>, _: Node, _: usize, _: Option<Node>, _: Cause) {
        self.changes += 1;
    }
}

#[test]
fn an_observer_hears_its_topics_whatever_the_others_need() {
    let run = |hooks: &mut dyn Hooks| {
        Pipeline::standard().run(&mut read(&common::read("examples/sample.ll")), hooks).unwrap();
    };
    let fresh = |topics| Heard { topics, creations: 0, changes: 0 };
    let mut all = fresh(Topics::all());
    run(&mut all);
    assert!(all.creations > 0 && all.changes > 0);

    let mut nodes = fresh(Topics::NODES);
    run(&mut nodes);
    assert_eq!((nodes.creations, nodes.changes), (all.creations, 0));

    let mut pair = (fresh(Topics::NODES), Some(fresh(Topics::EDGES)));
    run(&mut pair);
    assert_eq!((pair.0.creations, pair.1.unwrap().changes), (all.creations, all.changes));
}

// Dead cycles

#[test]
fn a_dead_cycle_of_any_length_is_suspected() {
    for length in [1, 10, 200] {
        let chain: String = (0..length).map(|i| format!("%v{} = mul i32 %v{i}, %n\n", i + 1)).collect();
        let text = format!(
            "define i32 @f(i32 %n) {{
             entry:
               br label %loop
             loop:
               %i = phi i32 [0, %entry], [%next, %loop]
               %v0 = phi i32 [1, %entry], [%v{length}, %loop]
               {chain}
               %next = add i32 %i, 1
               %more = icmp slt i32 %next, 4
               br i1 %more, label %loop, label %done
             done:
               ret i32 %v0
             }}"
        );
        let mut program = read(&text);
        let f = program.lookup("f").unwrap();
        let cut_off = |g: &mut Edit<'_>| {
            assert!(!may_have_dead_nodes(g));
            let exit = g.nodes_of(Op::Return)[0];
            let counter = g.nodes_of(Op::Add)[0];
            g.set_input(exit, 1, counter);
            assert!(may_have_dead_nodes(g));
        };
        program.edit(f, (), cut_off).unwrap();
        assert!(program.graph(f).unwrap().nodes_of(Op::Mul).is_empty());
    }
}
