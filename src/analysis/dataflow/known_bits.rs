//! Known bits: those that are the same in every value of a node.

use std::cmp::Ordering;
use std::fmt;

use super::domain::{Domain, generic_transfer};
use super::ranges::{ValueRange, distances};
use crate::ir::{Comparison, Graph, Mode, Node, Op, Value, ops};

/// The bits of an integer that are always clear, and those that are always set. It knows nothing about pointers and
/// floats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KnownBits {
    zeros: Value,
    ones: Value,
}

impl KnownBits {
    /// The bits of `value` that `mask` selects are known, and the others are not.
    pub fn new(value: Value, mask: Value) -> KnownBits {
        KnownBits { zeros: !value & mask, ones: value & mask }
    }

    /// The bits that are always clear.
    pub fn zeros(self) -> Value {
        self.zeros
    }

    /// The bits that are always set.
    pub fn ones(self) -> Value {
        self.ones
    }

    /// The bits that are always the same.
    pub fn known(self) -> Value {
        self.zeros | self.ones
    }

    /// The mode of the values.
    pub fn mode(self) -> Mode {
        self.ones.mode()
    }

    /// What both say; `None` if they contradict each other.
    fn meet(self, other: KnownBits) -> Option<KnownBits> {
        let both = KnownBits { zeros: self.zeros | other.zeros, ones: self.ones | other.ones };
        (both.zeros & both.ones).is_zero().then_some(both)
    }

    /// The range from the least value to the greatest, of each sign that is possible.
    fn range(self) -> ValueRange {
        let sign = Value::signed_min(self.mode());
        let with_sign = |sign_bit| ValueRange::between(self.ones & !sign | sign_bit, !self.zeros & !sign | sign_bit);
        let non_negative = with_sign(Value::zero(self.mode()));
        if self.zeros.is_negative() {
            non_negative
        } else if self.ones.is_negative() {
            with_sign(sign)
        } else {
            non_negative.join(with_sign(sign))
        }
    }

    /// The high bits that all values of a range share.
    fn of_range(range: ValueRange) -> KnownBits {
        if range.is_any() {
            return KnownBits::any(range.mode());
        }
        let of_intervals = range.intervals().map(|interval| KnownBits::new(interval.low, !interval.free_bits()));
        of_intervals.reduce(KnownBits::join).unwrap_or(KnownBits::any(range.mode()))
    }

    fn complement(self) -> KnownBits {
        KnownBits { zeros: self.ones, ones: self.zeros }
    }

    /// The bits after an op that only moves or copies them, and fills with zeros.
    fn move_bits(self, apply: impl Fn(Value) -> Value) -> KnownBits {
        KnownBits { zeros: !apply(!self.zeros), ones: apply(self.ones) }
    }

    /// The sum of both and `carry`. A carry into a bit can only grow with the operands, so it is known where it is the
    /// same in the least sum and in the greatest.
    fn add(self, other: KnownBits, carry: i128) -> KnownBits {
        let carries = |a: Value, b: Value| (a + b + carry) ^ a ^ b;
        let known_carries = !(carries(self.ones, other.ones) ^ carries(!self.zeros, !other.zeros));
        KnownBits::new(self.ones + other.ones + carry, self.known() & other.known() & known_carries)
    }

    fn subtract(self, other: KnownBits) -> KnownBits {
        self.add(other.complement(), 1)
    }

    /// The low bits of a product. The unknown part of each factor is a multiple of its lowest unknown bit, and is
    /// multiplied by a number with the trailing zeros of the other factor.
    fn multiply(self, other: KnownBits) -> KnownBits {
        let exact_bits = |a: KnownBits, b: KnownBits| a.known().bits().trailing_ones() + b.zeros.bits().trailing_ones();
        let count = exact_bits(self, other).min(exact_bits(other, self));
        KnownBits::new(self.ones * other.ones, !(Value::all_ones(self.mode()) << count))
    }
}

impl Domain for KnownBits {
    fn any(mode: Mode) -> KnownBits {
        KnownBits { zeros: Value::zero(mode), ones: Value::zero(mode) }
    }

    fn join(self, other: KnownBits) -> KnownBits {
        KnownBits { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    fn transfer(g: &Graph, n: Node, of: impl Fn(Node) -> KnownBits) -> KnownBits {
        let mode = g.mode(n);
        if !mode.is_int() {
            return KnownBits::any(mode);
        }
        // Ranges know the high bits of products, quotients and the results of Builtins.
        let high_bits = || KnownBits::of_range(ValueRange::transfer(g, n, |operand| of(operand).range()));
        let bits = match (g.op(n), g.inputs(n)) {
            (Op::Proj, _) => Some(high_bits()),
            (_, inputs) if inputs.iter().any(|&input| !g.mode(input).is_int()) => None,
            (Op::Add, &[left, right]) => Some(of(left).add(of(right), 0)),
            (Op::Sub, &[left, right]) => Some(of(left).subtract(of(right))),
            (Op::Minus, &[value]) => Some(KnownBits::exactly(Value::zero(mode)).subtract(of(value))),
            (Op::Mul, &[left, right]) => of(left).multiply(of(right)).meet(high_bits()),
            (op @ (Op::And | Op::Or | Op::Eor), &[left, right]) => Some(bitwise(op, of(left), of(right))),
            (Op::Not, &[value]) => Some(of(value).complement()),
            (Op::Conv, &[value]) => Some(of(value).move_bits(|bits| bits.resize(mode, g.is_signed(n)))),
            (op, _) => g.parts(n).and_then(|parts| shift(op, parts, &of)),
        };
        bits.unwrap_or_else(|| generic_transfer(g, n, &of))
    }

    fn admits(self, value: Value) -> bool {
        value & self.known() == self.ones
    }

    fn exactly(value: Value) -> KnownBits {
        let mode = value.mode();
        if mode.is_int() { KnownBits::new(value, Value::all_ones(mode)) } else { KnownBits::any(mode) }
    }

    fn constant(self) -> Option<Value> {
        (self.mode().is_int() && self.known().is_all_ones()).then_some(self.ones)
    }

    fn refine(self, comparison: Comparison, bound: KnownBits) -> Option<KnownBits> {
        if !self.mode().is_int() {
            return Some(self);
        }
        let may_differ = comparison.holds(Some(Ordering::Less)) || comparison.holds(Some(Ordering::Greater));
        let start = if may_differ { self } else { self.meet(bound)? };
        start.meet(KnownBits::of_range(start.range().refine(comparison, bound.range())?))
    }

    /// A counter loses one more bit in each round, so all that lie above a lost one are given up.
    fn widen(self, larger: KnownBits) -> KnownBits {
        let lost = self.known() & !larger.known();
        let below_lost = (lost - 1) & !lost;
        KnownBits::new(larger.ones, larger.known() & below_lost)
    }
}

fn bitwise(op: Op, a: KnownBits, b: KnownBits) -> KnownBits {
    match op {
        Op::And => KnownBits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones },
        Op::Or => KnownBits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones },
        _ => KnownBits::new(a.ones ^ b.ones, a.known() & b.known()),
    }
}

/// What holds for each count that the shift may have.
fn shift(op: Op, shift: ops::Shift, of: &impl Fn(Node) -> KnownBits) -> Option<KnownBits> {
    let value = of(shift.value);
    let count = of(shift.count);
    let (fewest, most) = distances(count.range(), value.mode(), shift.modulus)?;
    let possible = (fewest..=most).filter(|&distance| count.admits(Value::from_bits(count.mode(), distance.into())));
    let shifted = possible.map(|distance| match op {
        Op::Shl => value.move_bits(|bits| bits << distance),
        Op::Shr => value.move_bits(|bits| bits >> distance),
        _ => value.move_bits(|bits| bits.shift_right_signed(distance)),
    });
    shifted.reduce(KnownBits::join)
}

/// It prints from the highest bit down, with `?` for an unknown one. Long runs are shortened: `0…0??10`, `0?{31}`.
impl fmt::Debug for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |bit: u32| match (self.zeros.bits() >> bit & 1, self.ones.bits() >> bit & 1) {
            (1, _) => '0',
            (_, 1) => '1',
            _ => '?',
        };
        let digits: Vec<char> = (0..self.mode().bits()).rev().map(digit).collect();
        for (index, run) in digits.chunk_by(char::eq).enumerate() {
            match *run {
                [first, ..] if run.len() > 8 && index == 0 => write!(f, "{first}…{first}")?,
                [first, ..] if run.len() > 8 => write!(f, "{first}{{{}}}", run.len())?,
                _ => f.write_str(&String::from_iter(run))?,
            }
        }
        Ok(())
    }
}
