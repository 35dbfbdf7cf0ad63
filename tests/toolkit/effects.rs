//! Inserted effects happen just when they should, also after the optimiser has been over them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use irscope::ir::proj;
use irscope::prelude::*;
use irscope::random::programs;

use crate::{UNWINDING, edit, for_all, read, run, stress, written};

fn declare_tick(program: &mut Program) {
    program.declare("tick", &Signature::new(&[Mode::I64], &[])).unwrap();
}

/// Calls `tick` with a number, and gives the memory after that.
fn tick(g: &mut Edit, memory: Node, number: usize) -> Node {
    let function = g.program().lookup("tick").unwrap();
    let number = g.int(Mode::I64, number as i128);
    g.call_function(memory, function, &[number])
}

/// The numbers with which a call of `name` calls `tick`, in order.
fn ticks(program: &Program, name: &str, arguments: &[Value]) -> Vec<usize> {
    let ticks = RefCell::new(Vec::new());
    let mut interpreter = Interpreter::new(program).host("tick", |host| {
        ticks.borrow_mut().push(host.argument(0)?.bits() as usize);
        Ok(None)
    });
    interpreter.call(program.lookup(name).unwrap(), arguments).unwrap();
    drop(interpreter);
    ticks.into_inner()
}

#[test]
fn effects_at_the_entries_of_blocks_count_what_the_interpreter_does() {
    for_all(programs(), 60, |sample| {
        let mut program = sample.build(());
        run(Pipeline::light(), &mut program);
        let mut interpreter = Interpreter::new(&program);
        interpreter.call(program.lookup("main").unwrap(), &sample.arguments).unwrap();
        let profile = interpreter.profile();
        drop(interpreter);

        declare_tick(&mut program);
        let mut expected = BTreeMap::new();
        for (place, function) in program.functions().into_iter().enumerate() {
            let number = |block: Node| place << 32 | block.index();
            let instrument = |g: &mut Edit| {
                let ran = profile.blocks(function).iter().filter(|&&(block, _)| block != g.end_block());
                expected.extend(ran.map(|&(block, count)| (number(block), count)));
                let points: Vec<Point> = g.cfg().body().map(Point::Entry).collect();
                g.insert_effects(&points, |g, index, memory| tick(g, memory, number(points[index].node())));
            };
            program.edit(function, (), instrument).unwrap();
        }
        irscope::analysis::verify_program(&program).unwrap();
        run(Pipeline::standard(), &mut program);

        let mut counted = BTreeMap::new();
        for number in ticks(&program, "main", &sample.arguments) {
            *counted.entry(number).or_insert(0) += 1;
        }
        assert_eq!(counted, expected);
    });
}

#[test]
fn one_effect_after_the_other_does_what_all_at_once_do() {
    let points_in = |g: &Graph| {
        let mut points: Vec<Point> = stress::inner_edges(g).into_iter().step_by(3).map(Point::Edge).collect();
        points.retain(|point| g.op(point.node()) != Op::IJmp);
        points.extend(g.cfg().body().step_by(4).map(Point::Entry));
        points.extend(g.nodes_of(Op::Store).into_iter().step_by(2).map(Point::After));
        points.extend(g.nodes_of(Op::Load).into_iter().step_by(2).map(Point::Before));
        points
    };
    for_all(programs(), 30, |sample| {
        let mut together = sample.build(());
        declare_tick(&mut together);
        let mut apart = together.clone();
        for function in together.functions() {
            let points = points_in(&together.graph(function).unwrap());
            let at_once = |g: &mut Edit| g.insert_effects(&points, |g, index, memory| tick(g, memory, index));
            let one_by_one = |g: &mut Edit| {
                for (index, &point) in points.iter().enumerate() {
                    g.insert_effect(point, |g, memory| tick(g, memory, index));
                }
            };
            together.edit(function, (), at_once).unwrap();
            apart.edit(function, (), one_by_one).unwrap();
        }
        let [together, apart] = [together, apart].map(|mut program| {
            irscope::analysis::verify_program(&program).unwrap();
            run(Pipeline::standard(), &mut program);
            // Two points may be the same moment, which leaves their order open.
            let mut ticks = ticks(&program, "main", &sample.arguments);
            ticks.sort_unstable();
            ticks
        });
        assert_eq!(together, apart);
    });
}

#[test]
fn points_come_in_the_order_of_the_run() {
    let mut program = read(
        "declare void @tick(i64)
         define void @f(i1 %again) {
           call void @tick(i64 100)
           br i1 %again, label %more, label %done
         more:
           br label %done
         done:
           ret void
         }",
    );
    edit(&mut program, |g| {
        let own = g.calls_to("tick")[0];
        let start = g.start_block();
        let taken = g.proj(g.terminator(start).unwrap(), proj::TRUE).unwrap();
        let points = [Point::Edge(taken), Point::Exit(start), Point::Before(own), Point::Entry(start)];
        g.insert_effects(&points[..3], |g, index, memory| tick(g, memory, index));
        g.insert_effect(points[3], |g, memory| tick(g, memory, 3));
        g.insert_effect(Point::After(own), |g, memory| tick(g, memory, 4));
    });
    assert_eq!(ticks(&program, "f", &[true.into()]), [3, 2, 100, 4, 1, 0]);
    assert_eq!(ticks(&program, "f", &[false.into()]), [3, 2, 100, 4, 1]);
}

#[test]
fn an_effect_in_an_empty_endless_loop_stays() {
    let mut program = read("define void @f() { br label %spin\nspin: br label %spin }");
    run(Pipeline::standard(), &mut program);
    declare_tick(&mut program);
    edit(&mut program, |g| g.insert_effect(Point::Entry(g.loops().all()[0].header), |g, memory| tick(g, memory, 0)));
    run(Pipeline::standard(), &mut program);
    let g = program.function("f").unwrap();
    assert_eq!(g.loops().depth(g.block(g.calls_to("tick")[0])), 1);
}

#[test]
fn effects_follow_a_landing_pad_and_the_return_of_an_invoke() {
    let mut program = read(UNWINDING);
    declare_tick(&mut program);
    edit(&mut program, |g| {
        let pad = g.nodes_of(Op::LandingPad)[0];
        let invoke = g.calls_to("throws")[0];
        g.insert_effects(&[Point::Entry(g.block(pad)), Point::After(invoke)], |g, index, memory| {
            tick(g, memory, index)
        });
        let before = |tick: Node| g.producer(g.memory_input(tick).unwrap());
        let mut befores: Vec<Node> = g.calls_to("tick").into_iter().map(before).collect();
        befores.sort_unstable();
        assert_eq!(befores, [invoke, pad]);
        let after_invoke = g.target(g.proj(invoke, proj::NORMAL).unwrap()).unwrap().0;
        assert!(g.members(after_invoke).any(|n| g.view().is_call_to(n, "tick")));
    });
    read(&written(&program));
}

#[test]
fn nothing_comes_between_a_tail_call_and_its_return() {
    let text = "declare void @tick(i64)
                declare void @next()
                define void @f() { musttail call void @next() ret void }";
    let mut program = read(text);
    edit(&mut program, |g| g.insert_effect(Point::Exit(g.start_block()), |g, memory| tick(g, memory, 0)));
    let text_after = written(&program);
    assert!(text_after.find("call void @tick").unwrap() < text_after.find("musttail").unwrap());

    let mut program = read(text);
    let after_call =
        |g: &mut Edit| g.insert_effect(Point::After(g.calls_to("next")[0]), |g, memory| tick(g, memory, 0));
    let error = program.edit(program.lookup("f").unwrap(), (), after_call).unwrap_err();
    assert!(error.to_string().contains("tail call"), "{error}");
}
