//! `check_domain`: it passes the built-in analyses, and catches each kind of wrong one.

use irscope::analysis::dataflow::{KnownBits, ValueRange};
use irscope::prelude::*;
use irscope::random::{Checker, check_domain, check_domain_on, find_wrong_fact};

#[test]
fn known_bits_hold_in_random_programs() {
    check_domain::<KnownBits>();
}

#[test]
fn ranges_hold_in_random_programs() {
    check_domain::<ValueRange>();
}

const FORGETS_WRAPPING: u8 = 0;
const JOINS_WRONGLY: u8 = 1;
const REFINES_WRONGLY: u8 = 2;
const INVENTS_CONSTANTS: u8 = 3;

/// Value ranges with one fault.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Faulty<const FAULT: u8>(ValueRange);

impl<const FAULT: u8> Domain for Faulty<FAULT> {
    fn any(mode: Mode) -> Self {
        Faulty(ValueRange::any(mode))
    }

    fn join(self, other: Self) -> Self {
        if FAULT == JOINS_WRONGLY { self } else { Faulty(self.0.join(other.0)) }
    }

    fn transfer(g: &Graph, n: Node, of: impl Fn(Node) -> Self) -> Self {
        let mode = g.mode(n);
        if FAULT == FORGETS_WRAPPING
            && mode.is_int()
            && let Some(ops::Add { right, .. }) = g.parts(n)
        {
            return Faulty(ValueRange::between(of(right).0.least(false), Value::all_ones(mode)));
        }
        Faulty(ValueRange::transfer(g, n, |operand| of(operand).0))
    }

    fn admits(self, value: Value) -> bool {
        self.0.admits(value)
    }

    fn constant(self) -> Option<Value> {
        if FAULT == INVENTS_CONSTANTS { Some(self.0.least(false)) } else { self.0.constant() }
    }

    fn refine(self, comparison: Comparison, bound: Self) -> Option<Self> {
        let comparison = if FAULT == REFINES_WRONGLY { comparison.unsigned() } else { comparison };
        self.0.refine(comparison, bound.0).map(Faulty)
    }
}

#[track_caller]
fn assert_caught<const FAULT: u8>() {
    let message = find_wrong_fact::<Faulty<FAULT>>(&Checker::default()).expect("the fault is found").to_string();
    assert!(message.contains("but the analysis claims"), "{message}");
}

#[test]
fn each_kind_of_fault_is_caught() {
    assert_caught::<FORGETS_WRAPPING>();
    assert_caught::<JOINS_WRONGLY>();
    assert_caught::<REFINES_WRONGLY>();
    assert_caught::<INVENTS_CONSTANTS>();
}

#[test]
fn a_given_program_is_checked_on_its_own_runs() {
    let text = "define i8 @f(i8 %x) { %sum = add i8 %x, 100  ret i8 %sum }";
    let program = Format::Llvm.read("f.ll", text, ()).unwrap();
    let f = program.lookup("f").unwrap();
    let check = |x: i8| {
        check_domain_on::<Faulty<FORGETS_WRAPPING>, _>(&program, |mut interpreter| interpreter.call(f, &[x.into()]))
    };
    assert!(check(1).unwrap() >= 2);
    let refutation = check(-1).unwrap_err();
    assert_eq!(refutation.value, 99i8.into());
    assert!(refutation.node.contains("Add i8"), "{refutation}");
}
