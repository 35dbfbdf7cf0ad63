//! The toolkit, on random programs, on random control flow, and on the hard shapes of C and C++.

mod effects;
mod loops;
mod stress;

use irscope::format::llvm;
use irscope::ir::Original;
use irscope::prelude::*;
use irscope::random::{Checker, flows, programs};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn for_all<S: Strategy>(strategy: S, cases: u32, property: impl Fn(S::Value)) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap();
}

fn read(text: &str) -> Program {
    Format::Llvm.read("test.ll", text, ()).unwrap()
}

fn run(pipeline: impl Into<Pipeline>, program: &mut Program) {
    pipeline.into().verifying(true).run(program, ()).unwrap();
}

fn written(program: &Program) -> String {
    let mut text = Vec::new();
    llvm::write(program, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Edits the function `f` without a driver, which might repair something, and verifies the result.
fn edit<T>(program: &mut Program, work: impl FnOnce(&mut Edit) -> T) -> T {
    let result = program.edit(program.lookup("f").unwrap(), (), work).unwrap();
    irscope::analysis::verify_program(program).unwrap();
    result
}

fn call(program: &Program, argument: i32) -> Vec<Value> {
    Interpreter::new(program).call(program.lookup("f").unwrap(), &[argument.into()]).unwrap()
}

const UNWINDING: &str = include_str!("unwinding.ll");
const COMPUTED_GOTO: &str = include_str!("computed_goto.ll");

#[test]
fn each_tool_keeps_what_random_programs_do() {
    for pass in stress::all() {
        if let Err(failure) = Checker::default().cases(40).check(pass) {
            panic!("{failure}");
        }
    }
}

#[test]
fn each_tool_keeps_endless_and_irreducible_flow_valid() {
    for_all(flows(), 60, |flow| {
        for pass in stress::all() {
            let mut program = flow.build();
            run(Pipeline::from(pass).preceded_by(&Pipeline::light()), &mut program);
            run(Pipeline::standard(), &mut program);
        }
    });
}

#[test]
fn each_tool_keeps_what_a_computed_goto_does() {
    let original = read(COMPUTED_GOTO);
    for pass in stress::all() {
        let mut program = original.clone();
        run(pass.clone(), &mut program);
        let program = read(&written(&program));
        for argument in 0..8 {
            assert_eq!(call(&program, argument), call(&original, argument), "{pass:?}");
        }
    }
}

#[test]
fn each_tool_leads_unwinding_to_a_landing_pad() {
    for pass in stress::all() {
        let mut program = read(UNWINDING);
        run(pass.clone(), &mut program);
        // The reader checks the landing pads and the dominance of what was written.
        let program = read(&written(&program));
        let g = program.function("f").unwrap();
        assert!(g.calls_to("throws").iter().all(|&call| g.has_control_projs(call)), "{pass:?}");
    }
}

#[test]
fn a_split_unwind_edge_gets_a_pad_of_its_own() {
    let mut program = read(UNWINDING);
    edit(&mut program, |g| {
        let edge = g.proj(g.calls_to("throws")[0], irscope::ir::proj::UNWIND).unwrap();
        let block = g.split_edge(edge).unwrap();
        assert_eq!(g.inputs(block), [edge]);
        assert_eq!(g.nodes_of(Op::LandingPad).len(), 2);
    });
}

#[test]
fn a_label_moves_only_with_all_the_jumps_that_need_it() {
    let mut program = read(COMPUTED_GOTO);
    edit(&mut program, |g| {
        let jumps = g.nodes_of(Op::IJmp);
        let (target, _) = g.target(jumps[0]).unwrap();
        assert_eq!(g.split_edge(jumps[0]), None);
        assert_eq!(g.gather_edges(target, &jumps[..1]), None);
        let block = g.gather_edges(target, &jumps).unwrap();
        assert!(g.label(block).is_some() && g.label(target).is_none());
    });
    assert_eq!(call(&program, 5), call(&read(COMPUTED_GOTO), 5));
}

#[test]
fn a_redirected_edge_can_make_an_endless_loop() {
    let mut program = read(
        "declare void @use(i32)
         define i32 @f(i32 %x) {
           br label %again
         again:
           %y = phi i32 [%x, %0]
           call void @use(i32 %y)
           br label %done
         done:
           ret i32 0
         }",
    );
    edit(&mut program, |g| {
        let block = g.block(g.calls_to("use")[0]);
        g.redirect_edge(g.terminator(block).unwrap(), block, |g, _| g.int(Mode::I32, 7));
    });
    run(Pipeline::standard(), &mut program);
    let g = program.function("f").unwrap();
    let around = g.loops().all()[0];
    assert!(g.loops().contains(around, g.block(g.calls_to("use")[0])));
    assert!(g.nodes_of(Op::Return).is_empty());
}

#[test]
fn a_call_that_must_not_be_duplicated_is_an_obstacle() {
    let mut program = read(&UNWINDING.replace("declare i32 @throws(i32)", "declare i32 @throws(i32) noduplicate"));
    let outcome = program.edit(program.lookup("f").unwrap(), (), |g| {
        let around = g.loops().all()[0];
        assert_eq!(g.obstacle_to_copy(&around), Some("no-duplicate"));
        assert_eq!(g.obstacle_to_copy(&g.start_block()), Some("start-or-end-block"));
        let copy = g.copy_region(&around);
        g.enter_through(&copy, &around);
    });
    assert!(outcome.unwrap_err().to_string().contains("obstacle_to_copy"));
}

#[test]
fn copies_keep_their_lineage() {
    #[derive(Default)]
    struct Lineage(Vec<Node>);
    impl Hooks for Lineage {
        fn node_copied(&mut self, g: View<'_>, copy: Node, original: Original, _: Cause) {
            assert_eq!(g.op(copy), g.op(original.node));
            self.0.push(original.node);
        }
    }
    let mut program = read(UNWINDING);
    let mut lineage = Lineage::default();
    let size = program.edit(program.lookup("f").unwrap(), &mut lineage, |g| {
        let size = g.size_of(&g.loops().all()[0]);
        stress::peel(g);
        size
    });
    assert_eq!(lineage.0.len(), size.unwrap());
}

#[test]
fn the_address_of_a_slot_does_not_become_a_phi() {
    let mut program = read(
        "declare void @use(ptr)
         define void @f(i1 %again) {
           %slot = alloca i32
           br label %loop
         loop:
           call void @use(ptr %slot)
           br i1 %again, label %loop, label %done
         done:
           call void @use(ptr %slot)
           ret void
         }",
    );
    edit(&mut program, |g| {
        let address = g.arg(g.calls_to("use")[0], 0);
        g.move_to(address, g.loops().all()[0].header);
        stress::peel(g);
        assert_eq!(g.calls_to("use").len(), 3);
        assert!(g.calls_to("use").iter().all(|&call| g.arg(call, 0) == address));
    });
}

#[test]
fn a_split_block_has_just_what_follows_the_point() {
    let mut program = read(
        "declare void @a()
         declare void @b()
         define void @f() { call void @a() call void @b() ret void }",
    );
    edit(&mut program, |g| {
        let first = g.calls_to("a")[0];
        let rest = g.split_block(Point::After(first));
        assert_eq!(g.block(first), g.start_block());
        assert_eq!(g.block(g.calls_to("b")[0]), rest);
        assert_eq!(g.predecessor(rest, 0), Some(g.start_block()));
    });
}

/// Adds the function `copy`, which has the body of `original`, and its parameters in reverse order.
fn add_reversed_copy(program: &mut Program, original: &str) -> Entity {
    let mut signature = program.function(original).unwrap().signature().clone();
    signature.params.reverse();
    let copy = program.declare("copy", &signature).unwrap();
    let fill = |g: &mut Edit| {
        let arguments: Vec<Node> = (0..signature.params.len()).rev().map(|index| g.param(index)).collect();
        g.copy_function(&g.program().function(original).unwrap(), &arguments);
    };
    program.edit(copy, (), fill).unwrap();
    irscope::analysis::verify_program(program).unwrap();
    copy
}

#[test]
fn a_copied_function_does_what_the_original_does() {
    for_all(programs(), 50, |sample| {
        let mut program = sample.build(());
        let copy = add_reversed_copy(&mut program, "main");
        let mut arguments = sample.arguments.to_vec();
        let expected = Interpreter::new(&program).call(program.lookup("main").unwrap(), &arguments).unwrap();
        arguments.reverse();
        assert_eq!(Interpreter::new(&program).call(copy, &arguments).unwrap(), expected);
    });
    for_all(flows(), 50, |flow| {
        let mut program = flow.build();
        let copy = add_reversed_copy(&mut program, "flow");
        let count_loops = |g: View| g.loops().all().len();
        assert_eq!(count_loops(program.graph(copy).unwrap()), count_loops(program.function("flow").unwrap()));
    });
}

#[test]
fn a_function_with_labels_is_not_copied() {
    let mut program = read(COMPUTED_GOTO);
    let copy = program.declare("copy", &Signature::new(&[], &[Mode::I32])).unwrap();
    let outcome = program.edit(copy, (), |g| {
        let five = g.int(Mode::I32, 5);
        g.copy_function(&g.program().function("f").unwrap(), &[five]);
    });
    assert!(outcome.unwrap_err().to_string().contains("address is taken"));
}
