//! Known bits and value ranges against the evaluator: every fact and value at small widths, and edges at large ones.

use irscope::analysis::dataflow::{KnownBits, ValueRange, fold};
use irscope::ir::{Builtin, evaluate, proj};
use irscope::prelude::*;

/// Every value of a narrow mode, and some of a wide one.
fn values(mode: Mode) -> Vec<Value> {
    if mode.bits() <= 4 {
        return (0..1 << mode.bits()).map(|bits| Value::from_bits(mode, bits)).collect();
    }
    let min = Value::signed_min(mode).signed();
    let width = i128::from(mode.bits());
    [0, 1, 6, width - 1, 1 << (width / 2), !min, min, min + 1, -3, -1].map(|number| Value::int(mode, number)).to_vec()
}

/// A fact, and the places of the values that it admits.
struct Sample<D> {
    fact: D,
    members: Vec<usize>,
}

/// Every fact of a narrow mode. For a wide one, the joins of two values.
fn samples<D: Domain + Copy>(mode: Mode) -> Vec<Sample<D>> {
    let values = values(mode);
    let mut facts: Vec<D> = values.iter().map(|&value| D::exactly(value)).collect();
    let mut next = 0;
    while next < if mode.bits() <= 4 { facts.len() } else { values.len() } {
        for &value in &values {
            let joined = facts[next].join(D::exactly(value));
            if !facts.contains(&joined) {
                facts.push(joined);
            }
        }
        next += 1;
    }
    let members = |fact: D| (0..values.len()).filter(|&place| fact.admits(values[place])).collect();
    facts.into_iter().map(|fact| Sample { fact, members: members(fact) }).collect()
}

/// One node of each kind on the two parameters.
fn every_operation(g: &mut Edit, mode: Mode) -> Vec<Node> {
    let operands = [g.param(0), g.param(1)];
    let [x, y] = operands;
    let memory = g.initial_memory();
    let mut nodes = vec![g.minus(x), g.not(x)];
    for op in [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Eor] {
        nodes.push(g.make(op, mode, &operands, Attr::None));
    }
    for modulus in [None, Some(2), Some(256)] {
        nodes.extend([Op::Shl, Op::Shr, Op::Shrs].map(|op| g.make(op, mode, &operands, Attr::Shift(modulus))));
    }
    nodes.extend(Comparison::INTEGER.map(|comparison| g.cmp(comparison, x, y)));
    for signed in [false, true] {
        nodes.extend([Op::Div, Op::Mod].map(|op| g.divide(op, memory, x, y, signed)));
        nodes.push(g.make(Op::Mulh, mode, &operands, Attr::Signed(signed)));
        let others = [1, 2, 5, 128].into_iter().filter_map(Mode::int).filter(|&other| other != mode);
        nodes.extend(others.map(|other| g.conv(x, other, signed)));
    }
    use Builtin::{Clz, Ctz, Ffs, Popcount, SMax, SMin, UAddOverflow, UMax, UMin};
    for builtin in [Clz, Ctz, Ffs, Popcount, SMin, SMax, UMin, UMax, UAddOverflow] {
        let tuple = g.new_builtin(builtin, memory, &operands[..builtin.arity()]);
        nodes.push(g.project(tuple, proj::RESULT, mode));
    }
    nodes
}

fn check_operation<D: Domain + Copy>(g: View<'_>, n: Node, values: &[Value], samples: &[Sample<D>]) {
    let is_first = |operand| g.parameter(operand) == Some(0);
    let result_of = |x: Value, y: Value| fold(&g, n, |operand| Some(if is_first(operand) { x } else { y }));
    let results: Vec<Vec<_>> = values.iter().map(|&x| values.iter().map(|&y| result_of(x, y)).collect()).collect();
    for left in samples {
        for right in samples {
            let fact = D::transfer(&g, n, |operand| if is_first(operand) { left.fact } else { right.fact });
            let case = || format!("{} of {:?} and {:?} is {fact:?}", g.describe(g.producer(n)), left.fact, right.fact);
            for &x in &left.members {
                for result in right.members.iter().filter_map(|&y| results[x][y]) {
                    assert!(fact.admits(result), "{}, without {result}", case());
                }
            }
        }
    }
}

fn check_pair<D: Domain + Copy>(left: &Sample<D>, right: &Sample<D>, values: &[Value]) {
    let joined = left.fact.join(right.fact);
    let widened = left.fact.widen(joined);
    assert_eq!(joined, right.fact.join(left.fact));
    for &member in left.members.iter().chain(&right.members) {
        assert!(joined.admits(values[member]) && widened.admits(values[member]), "{joined:?} {widened:?}");
    }
    for comparison in Comparison::INTEGER {
        let refined = left.fact.refine(comparison, right.fact);
        let holds = |x, y| evaluate(Op::Cmp, Mode::B, Attr::Compare(comparison), &[x, y]) == Some(true.into());
        for x in left.members.iter().map(|&member| values[member]) {
            if right.members.iter().any(|&member| holds(x, values[member])) {
                let case = || format!("{:?} {} {:?}", left.fact, comparison.name(), right.fact);
                assert!(refined.is_some_and(|refined| refined.admits(x)), "{} loses {x}", case());
            }
        }
    }
}

/// Returns the number of facts that it has tried.
fn check_width<D: Domain + Copy>(width: u32) -> usize {
    let mode = Mode::int(width).unwrap();
    let values = values(mode);
    let samples = samples::<D>(mode);
    for &value in &values {
        assert_eq!(D::exactly(value).constant(), Some(value));
        assert!(D::any(mode).admits(value));
    }
    for left in &samples {
        assert_eq!(left.fact.constant().is_some(), left.members.len() == 1, "{:?}", left.fact);
        for right in &samples {
            check_pair(left, right, &values);
        }
    }
    let mut program = Program::default();
    let f = program.declare("f", &Signature::new(&[mode; 2], &[])).unwrap();
    let check = |g: &mut Edit| {
        for n in every_operation(g, mode) {
            check_operation(g.view(), n, &values, &samples);
        }
    };
    program.edit(f, (), check).unwrap();
    samples.len()
}

#[test]
fn known_bits_hold_for_every_fact_of_up_to_four_bits() {
    // Each bit is clear, set or unknown.
    assert_eq!([1, 2, 3, 4].map(check_width::<KnownBits>), [3, 9, 27, 81]);
}

#[test]
fn ranges_hold_for_every_fact_of_up_to_three_bits() {
    // Each sign has one of its 1, 3 or 10 intervals, or none; but not both have none.
    assert_eq!([1, 2, 3].map(check_width::<ValueRange>), [3, 15, 120]);
}

#[test]
#[ignore = "takes minutes: run it in release mode after changing the ranges"]
fn ranges_hold_for_every_fact_of_four_bits() {
    assert_eq!(check_width::<ValueRange>(4), 37 * 37 - 1);
}

#[test]
fn both_hold_at_the_edges_of_wide_modes() {
    for width in [33, 64, 128] {
        check_width::<KnownBits>(width);
        check_width::<ValueRange>(width);
    }
}
