//! What the sparse solver finds out, and that it ends.

use std::cell::Cell;

use irscope::analysis::dataflow::{FactSource, KnownBits, ValueRange};
use irscope::prelude::*;

/// Solves a function of `%x` and `%y`. Each line `see VALUE ; FACT` in it states what must be known there.
#[track_caller]
fn check<D: Domain>(body: &str) {
    let mut text = "declare void @see(i32, i32)\ndefine void @f(i32 %x, i32 %y) {\nentry:\n".to_owned();
    let mut expected = Vec::new();
    for line in body.lines() {
        match line.trim().strip_prefix("see ").and_then(|rest| rest.split_once(" ; ")) {
            Some((value, fact)) => {
                text += &format!("call void @see(i32 {}, i32 {value})\n", expected.len());
                expected.push(fact);
            }
            None => text += &format!("{line}\n"),
        }
    }
    let program = Format::Llvm.read("f.ll", &(text + "}"), ()).unwrap();
    let g = program.function("f").unwrap();
    let facts = g.solve::<D>();
    let mut found = vec![String::new(); expected.len()];
    for call in g.calls_to("see") {
        let &[number, value] = g.args(call) else { unreachable!() };
        found[g.value(number).unwrap().bits() as usize] = if facts.can_run(g.block(call)) {
            format!("{:?}", facts.at(value, g.block(call)).unwrap())
        } else {
            "never runs".to_owned()
        };
    }
    assert_eq!(found, expected);
}

#[test]
fn ranges_of_arithmetic() {
    check::<ValueRange>(
        "%digit = urem i32 %x, 10
        see %digit ; 0..=9
        %signed = srem i32 %x, 10
        see %signed ; -9..=9
        %product = mul i32 %digit, -3
        see %product ; -27..=0
        %difference = sub i32 %digit, %product
        see %difference ; 0..=36
        %quotient = sdiv i32 %product, 4
        see %quotient ; -6..=0
        %top = lshr i32 %x, 24
        see %top ; 0..=255
        %byte = trunc i32 %x to i8
        %wide = sext i8 %byte to i32
        see %wide ; -128..=127
        %power = shl i32 1, %digit
        see %power ; 1..=512
        %is_small = icmp ult i32 %x, 50
        %clamped = select i1 %is_small, i32 %x, i32 50
        see %clamped ; 0..=50
        %wraps = add i32 %digit, 2147483646
        see %wraps ; -2147483648..=-2147483641 | 2147483646..=2147483647
        ret void",
    );
}

#[test]
fn known_bits_of_arithmetic() {
    check::<KnownBits>(
        "%low = and i32 %x, 12
        see %low ; 0…0??00
        %odd = or i32 %low, 1
        see %odd ; 0…0??01
        %sum = add i32 %odd, 2
        see %sum ; 0…0??11
        %product = mul i32 %x, 24
        see %product ; ?…?000
        %negative = sub i32 -1, %low
        see %negative ; 1…1??11
        %shifted = ashr i32 %negative, 2
        see %shifted ; 1…1??
        %digit = urem i32 %x, 10
        see %digit ; 0…0????
        ret void",
    );
}

const BRANCHES: &str = "
        %is_positive = icmp sgt i32 %x, 0
        %is_small = icmp slt i32 %x, 8
        %is_both = and i1 %is_positive, %is_small
        br i1 %is_both, label %inside, label %done
    inside:
        see %x ; INSIDE
        %is_below = icmp ult i32 %y, %x
        br i1 %is_below, label %below, label %again
    below:
        see %y ; BELOW
        br label %done
    again:
        %is_large = icmp ugt i32 %x, 100
        br i1 %is_large, label %dead, label %done
    dead:
        see %x ; never runs
        br label %done
    done:
        see %x ; AFTER
        ret void";

#[test]
fn a_branch_refines_what_it_dominates() {
    check::<ValueRange>(&BRANCHES.replace("INSIDE", "1..=7").replace("BELOW", "0..=6").replace("AFTER", "any"));
    check::<KnownBits>(&BRANCHES.replace("INSIDE", "0…0???").replace("BELOW", "0…0???").replace("AFTER", "?…?"));
}

#[test]
fn a_switch_refines_its_selector() {
    check::<ValueRange>(
        "%low = and i32 %x, 7
        switch i32 %low, label %other [i32 3, label %three  i32 9, label %nine]
    three:
        see %low ; 3
        switch i32 %low, label %never [i32 3, label %other]
    nine:
        see %low ; never runs
        ret void
    never:
        see %low ; never runs
        ret void
    other:
        see %low ; 0..=7
        ret void",
    );
}

#[test]
fn loops_are_widened_and_narrowed_again() {
    check::<ValueRange>(
        "br label %head
    head:
        %i = phi i32 [0, %entry], [%next, %latch]
        see %i ; 0..=1000000
        %more = icmp slt i32 %i, 1000000
        br i1 %more, label %inner, label %done
    inner:
        %j = phi i32 [%i, %head], [%less, %inner]
        see %j ; 0..=999999
        %less = add i32 %j, -1
        %again = icmp sge i32 %less, 0
        br i1 %again, label %inner, label %latch
    latch:
        see %less ; -1
        %next = add i32 %i, 1
        br label %head
    done:
        see %i ; 1000000
        ret void",
    );
}

#[test]
fn the_solver_is_optimistic_about_loops() {
    check::<KnownBits>(
        "br label %head
    head:
        %flag = phi i32 [1, %entry], [%same, %latch]
        %even = phi i32 [0, %entry], [%next, %latch]
        %has_changed = icmp ne i32 %flag, 1
        br i1 %has_changed, label %change, label %latch
    change:
        see %flag ; never runs
        br label %latch
    latch:
        %same = phi i32 [%x, %change], [%flag, %head]
        %next = add i32 %even, 4
        %more = icmp ne i32 %next, %y
        br i1 %more, label %head, label %done
    done:
        see %same ; 0…01
        see %next ; ?…?00
        ret void",
    );
}

#[test]
fn a_loop_with_two_entries_is_solved() {
    check::<ValueRange>(
        "%which = icmp eq i32 %x, 0
        br i1 %which, label %a, label %b
    a:
        %i = phi i32 [0, %entry], [%j, %b]
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 100
        br i1 %more, label %b, label %done
    b:
        %j = phi i32 [5, %entry], [%next, %a]
        see %j ; 1..=99
        br label %a
    done:
        see %next ; 100
        ret void",
    );
}

#[test]
fn a_confirm_refines_its_value_and_sources_show_it() {
    let text = "fir 1
        function @f(i8) -> i8 {
        start:
          memory = Proj M 0 (Start)
          arguments = Proj T 2 (Start)
          x = Proj i8 0 (arguments)
          ten = Const i8 10
          digit = Confirm i8 lt (x, ten)
          done = Return X (memory, digit)
        end: (done)
        }";
    let program = Format::Text.read("f.fir", text, ()).unwrap();
    let g = program.function("f").unwrap();
    let confirm = g.nodes_of(Op::Confirm)[0];
    let mut shown = Vec::new();
    for source in FactSource::built_in() {
        let texts = source.describe(g);
        assert_eq!(g.nodes().filter(|&n| texts[n].is_some()).collect::<Vec<_>>(), [confirm]);
        shown.push(format!("{}: {}", source.name(), texts[confirm].as_ref().unwrap()));
    }
    assert_eq!(shown, ["known-bits: 0000????", "ranges: 0..=9"]);
}

thread_local! {
    static TRANSFERS: Cell<usize> = const { Cell::new(0) };
}

/// An upper bound on a value. Its chains are far too long to climb, and it does not widen.
#[derive(Clone, Copy, Debug, PartialEq)]
struct AtMost(u128);

impl Domain for AtMost {
    fn any(mode: Mode) -> AtMost {
        AtMost(Value::all_ones(mode).bits())
    }

    fn join(self, other: AtMost) -> AtMost {
        AtMost(self.0.max(other.0))
    }

    fn transfer(g: &Graph, n: Node, of: impl Fn(Node) -> AtMost) -> AtMost {
        TRANSFERS.set(TRANSFERS.get() + 1);
        let most = AtMost::any(g.mode(n));
        match (g.value(n), g.parts(n)) {
            (Some(value), _) => AtMost(value.bits()),
            (_, Some(ops::Add { left, right })) => AtMost(most.0.min(of(left).0 + of(right).0)),
            _ => most,
        }
    }

    fn admits(self, value: Value) -> bool {
        value.bits() <= self.0
    }
}

/// A loop with a chain of Phis, each of which takes the value of the one before it. All are summed in each round.
/// A change moves on by one Phi in a round, and makes the whole sum change.
fn delay_line(length: usize) -> Program {
    let mut program = Program::default();
    let f = program.declare("f", &Signature::new(&[Mode::B], &[Mode::I64])).unwrap();
    let body = |b: &mut Builder| {
        b.use_rules(None);
        let zero = b.constant(0i64);
        let variables: Vec<_> = (0..length).map(|_| b.variable(zero)).collect();
        let head = b.new_block();
        let done = b.new_block();
        b.jump(head);
        b.switch_to(head);
        let mut sum = zero;
        let mut previous = b.constant(1i64);
        for variable in variables {
            let value = b.get(variable);
            sum = b.add(sum, value);
            let copy = b.add(previous, zero);
            b.set(variable, copy);
            previous = value;
        }
        let more = b.param(0);
        b.branch(more, head, done);
        b.switch_to(done);
        b.ret(&[sum]);
    };
    Builder::build(&mut program, f, (), body).unwrap();
    program
}

/// The bound on what `f` returns.
fn bound_on_result(program: &Program) -> AtMost {
    let g = program.function("f").unwrap();
    let ops::Return { results, .. } = g.unpack(g.nodes_of(Op::Return)[0]);
    g.solve().of(results[0]).unwrap()
}

#[test]
fn a_lattice_without_widening_ends_too() {
    let text = "define i64 @f(i1 %more) {
        entry:
          br label %head
        head:
          %i = phi i64 [0, %entry], [%next, %head]
          %next = add i64 %i, 1
          br i1 %more, label %head, label %done
        done:
          ret i64 %i
        }";
    assert_eq!(bound_on_result(&Format::Llvm.read("f.ll", text, ()).unwrap()), AtMost::any(Mode::I64));
}

#[test]
fn the_work_is_bounded_and_giving_up_stays_true() {
    assert_eq!(bound_on_result(&delay_line(10)), AtMost(10));
    let long = delay_line(4000);
    TRANSFERS.set(0);
    assert!(bound_on_result(&long).admits(4000i64.into()));
    assert!(TRANSFERS.get() < 50 * long.function("f").unwrap().node_count(), "{}", TRANSFERS.get());
}
