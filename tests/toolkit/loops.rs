//! The parts of loops, and their counts against real runs.

use irscope::ir::Set;
use irscope::prelude::*;
use irscope::random::flows;

use crate::{call, edit, for_all, read};

#[test]
fn the_parts_of_a_loop_fit_together() {
    for_all(flows(), 200, |flow| {
        let program = flow.build();
        let g = program.function("flow").unwrap();
        let loops = g.loops();
        for around in loops.all() {
            let blocks = g.blocks_of(around);
            let expected: Set<Node> = g.cfg().body().filter(|&block| loops.contains(*around, block)).collect();
            assert_eq!(blocks[0], around.header);
            assert_eq!(blocks.len(), expected.len());
            assert!(blocks.iter().all(|block| expected.contains(block)));
            assert_eq!(around.is_innermost(), blocks.iter().all(|&block| loops.depth(block) == around.depth));

            assert!(g.entries(around).iter().all(|entry| entry.block == around.header));
            let latches = g.latches(around);
            let back_edges = g.cfg().predecessors(around.header).filter(|source| latches.contains(source)).count();
            assert!(back_edges > 0);
            assert_eq!(g.entries(around).len() + back_edges, g.cfg().predecessors(around.header).count());
            for exit in g.exits(around) {
                assert!(expected.contains(&g.block(exit.edge)) && !expected.contains(&exit.block));
            }
        }
    });
}

/// A loop over a variable of some bits. `f` returns how often its header ran.
struct Counting {
    bits: u32,
    start: String,
    /// The instruction and the constant, such as `add` and 1.
    op: &'static str,
    step: i128,
    /// `%i` or `%next`.
    tested: &'static str,
    predicate: &'static str,
    bound: String,
}

impl Counting {
    fn program(&self) -> Program {
        let Counting { bits, start, op, step, tested, predicate, bound } = self;
        read(&format!(
            "define i32 @f(i32 %both) {{
             entry:
               %low = trunc i32 %both to i{bits}
               %shifted = lshr i32 %both, 4
               %high = trunc i32 %shifted to i{bits}
               br label %head
             head:
               %i = phi i{bits} [{start}, %entry], [%next, %head]
               %rounds = phi i32 [1, %entry], [%more, %head]
               %more = add i32 %rounds, 1
               %next = {op} i{bits} %i, {step}
               %goes_on = icmp {predicate} i{bits} {tested}, {bound}
               br i1 %goes_on, label %head, label %done
             done:
               ret i32 %rounds
             }}"
        ))
    }
}

const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

fn trip_count(program: &Program) -> Option<u128> {
    let g = program.function("f").unwrap();
    g.trip_count(&g.loops().all()[0])
}

#[test]
fn trip_counts_are_exact_for_all_numbers_of_three_bits() {
    let mode = Mode::int(3).unwrap();
    for (predicate, comparison) in PREDICATES.into_iter().zip(Comparison::INTEGER) {
        for numbers in 0..512 {
            let [start, step, bound] = [numbers & 7, numbers >> 3 & 7, numbers >> 6];
            let value_in = |round: i128| Value::int(mode, start + step * (round - 1));
            let number = |value: Value| if comparison.is_signed() { value.signed() } else { value.bits() as i128 };
            let holds_in =
                |round| comparison.holds(Some(number(value_in(round)).cmp(&number(Value::int(mode, bound)))));
            let expected = (1..=8).find(|&round| !holds_in(round));
            let counting = Counting {
                bits: 3,
                start: start.to_string(),
                op: "add",
                step,
                tested: "%i",
                predicate,
                bound: bound.to_string(),
            };
            let found = trip_count(&counting.program()).map(|count| count as i128);
            // Only an ordered comparison may give up on a loop that ends, and not on one that counts up by one.
            let may_give_up = !comparison.is_equality() && (step != 1 || predicate.contains('g'));
            assert!(found == expected || found.is_none() && may_give_up, "{start} + {step} {predicate} {bound}");
        }
    }
}

#[test]
fn trip_counts_follow_the_tested_value_and_reach_wide_numbers() {
    let count = |bits, start: i128, op, step, tested, predicate, bound: i128| {
        let counting =
            Counting { bits, start: start.to_string(), op, step, tested, predicate, bound: bound.to_string() };
        trip_count(&counting.program())
    };
    assert_eq!(count(32, 0, "add", 1, "%next", "slt", 10), Some(10));
    assert_eq!(count(32, 0, "add", 1, "%i", "slt", 10), Some(11));
    assert_eq!(count(32, 10, "sub", 3, "%next", "sgt", -5), Some(5));
    assert_eq!(count(64, 0, "add", 1, "%next", "ne", 0), Some(1 << 64));
    assert_eq!(count(128, 0, "add", 3, "%i", "ne", 3 << 100), Some((1 << 100) + 1));
    assert_eq!(count(32, 0, "add", 2, "%i", "ne", 7), None);
    assert_eq!(count(32, 1, "mul", 2, "%i", "slt", 100), None);
}

#[test]
fn a_loop_with_a_second_exit_has_a_test_but_no_trip_count() {
    let program = read(
        "define void @f(i1 %leaves) {
         entry:
           br label %head
         head:
           %i = phi i32 [0, %entry], [%next, %latch]
           %is_done = icmp sle i32 8, %i
           br i1 %is_done, label %done, label %latch
         latch:
           %next = add i32 2, %i
           br i1 %leaves, label %done, label %head
         done:
           ret void
         }",
    );
    let g = program.function("f").unwrap();
    let around = g.loops().all()[0];
    let [test] = g.exit_tests(&around)[..] else { panic!("the loop has one test") };
    assert_eq!(g.inductions(&around), [test.variable]);
    assert_eq!(test.goes_on_while, Comparison::SLT);
    assert_eq!(test.last_round(&g), Some(5));
    assert_eq!(g.trip_count(&around), None);
}

#[test]
fn computed_repeats_are_those_of_the_run() {
    let shapes = [("add", "ne"), ("add", "ult"), ("add", "slt"), ("sub", "ne"), ("sub", "ugt"), ("sub", "sgt")];
    for (op, predicate) in shapes {
        for tested in ["%i", "%next"] {
            let counting =
                Counting { bits: 4, start: "%low".into(), op, step: 1, tested, predicate, bound: "%high".into() };
            let original = counting.program();
            let mut program = original.clone();
            edit(&mut program, |g| {
                let repeats = g.compute_repeats(&g.loops().all()[0]).unwrap();
                let exit = g.nodes_of(Op::Return)[0];
                let wide = g.at(exit).conv(repeats, Mode::I32, false);
                let one = g.int(Mode::I32, 1);
                let rounds = g.add(wide, one);
                g.set_input(exit, ops::Return::RESULTS, rounds);
            });
            for both in 0..256 {
                assert_eq!(call(&program, both), call(&original, both), "{op} {predicate} {tested} {both}");
            }
        }
    }
}

#[test]
fn repeats_are_not_computed_where_the_loop_may_be_endless() {
    for (step, predicate) in [(1, "sle"), (2, "ne"), (2, "ult")] {
        let counting =
            Counting { bits: 4, start: "%low".into(), op: "add", step, tested: "%i", predicate, bound: "%high".into() };
        assert_eq!(edit(&mut counting.program(), |g| g.compute_repeats(&g.loops().all()[0])), None);
    }
}
