//! The built-in rules, for the shapes that C, C++ and Rust front ends leave behind.
//!
//! They lead towards one form, so that none undoes another. Constants are gathered. Subtracting a constant is adding
//! its negation. A complement is a Not. Work is done in the narrowest mode that the operands came from.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, RangeInclusive};

use super::intervals::{Interval, combined};
use super::rule::Rule;
use crate::ir::{Comparison, Mode, Value};
use crate::rules;

pub(super) const ALL: [&[Rule]; 7] = [ARITHMETIC, BITWISE, SHIFTS, CONVERSIONS, COMPARISONS, SELECTIONS, FLOATS];

rules! {
    /// Rules on sums and products.
    pub ARITHMETIC for Int:
    "add-zero": Add(x, Const(0)) => x;
    "add-add-const": Add(Add(x, Const(a)), Const(b)) => Add(x, Const(a + b));
    "add-sub-const": Add(Sub(Const(a), x), Const(b)) => Sub(Const(a + b), x);
    "add-minus": Add(x, Minus(y)) => Sub(x, y);
    "add-undoes-sub": Add(Sub(x, y), y) => x;
    "add-not-const": Add(Not(x), Const(c)) => Sub(Const(c - 1), x);
    "add-mul-same": Add(Mul(x, Const(c)), x) => Mul(x, Const(c + 1));
    "add-mul-mul": Add(Mul(x, Const(a)), Mul(x, Const(b))) => Mul(x, Const(a + b));
    "sub-self": Sub(x, x) => Const(0);
    "sub-const": Sub(x, Const(c)) => Add(x, Const(-c));
    "sub-from-zero": Sub(Const(0), x) => Minus(x);
    "sub-minus": Sub(x, Minus(y)) => Add(x, y);
    "sub-undoes-add": Sub(Add(x, y), y) => x;
    "sub-own-sum": Sub(x, Add(x, y)) => Minus(y);
    "sub-own-difference": Sub(x, Sub(x, y)) => y;
    "sub-common-term": Sub(Add(x, y), Add(x, z)) => Sub(y, z);
    "sub-add-const": Sub(Const(a), Add(x, Const(b))) => Sub(Const(a - b), x);
    "sub-own-multiple": Sub(Mul(x, Const(c)), x) => Mul(x, Const(c - 1));
    "sub-mul-mul": Sub(Mul(x, Const(a)), Mul(x, Const(b))) => Mul(x, Const(a - b));
    "sub-from-difference": Sub(Sub(x, y), x) => Minus(y);
    "sub-const-difference": Sub(Const(a), Sub(Const(b), x)) => Add(x, Const(a - b));
    "add-differences": Add(Sub(x, y), Sub(y, z)) => Sub(x, z);
    "minus-mul-const": Minus(Mul(x, Const(c))) => Mul(x, Const(-c));
    "minus-minus": Minus(Minus(x)) => x;
    "minus-sub": Minus(Sub(x, y)) => Sub(y, x);
    "mul-zero": Mul(x, Const(0)) => Const(0);
    "mul-one": Mul(x, Const(1)) => x;
    "mul-minus-one": Mul(x, Const(-1)) => Minus(x);
    "mul-mul-const": Mul(Mul(x, Const(a)), Const(b)) => Mul(x, Const(a * b));
    "mul-minus-const": Mul(Minus(x), Const(c)) => Mul(x, Const(-c));
}

rules! {
    /// Rules on And, Or, Eor and Not.
    pub BITWISE for Int:
    "and-zero": And(x, Const(0)) => Const(0);
    "and-ones": And(x, Const(-1)) => x;
    "and-self": And(x, x) => x;
    "and-complement": And(x, Not(x)) => Const(0);
    "and-and-const": And(And(x, Const(a)), Const(b)) => And(x, Const(a & b));
    "and-or-const": And(Or(x, Const(a)), Const(b)) if (a & b).is_zero() => And(x, Const(b));
    "and-absorbs-or": And(x, Or(x, y)) => x;
    "or-zero": Or(x, Const(0)) => x;
    "or-ones": Or(x, Const(-1)) => Const(-1);
    "or-self": Or(x, x) => x;
    "or-complement": Or(x, Not(x)) => Const(-1);
    "or-or-const": Or(Or(x, Const(a)), Const(b)) => Or(x, Const(a | b));
    "or-and-const": Or(And(x, Const(a)), Const(b)) if (a | b).is_all_ones() => Or(x, Const(b));
    "or-absorbs-and": Or(x, And(x, y)) => x;
    "or-of-masks": Or(And(x, Const(a)), And(x, Const(b))) => And(x, Const(a | b));
    "eor-zero": Eor(x, Const(0)) => x;
    "eor-ones": Eor(x, Const(-1)) => Not(x);
    "eor-self": Eor(x, x) => Const(0);
    "eor-eor-const": Eor(Eor(x, Const(a)), Const(b)) => Eor(x, Const(a ^ b));
    "eor-undoes-eor": Eor(Eor(x, y), y) => x;
    "and-repeated": And(And(x, y), y) => And(x, y);
    "or-repeated": Or(Or(x, y), y) => Or(x, y);
    "not-not": Not(Not(x)) => x;
    "not-cmp": Not(Cmp[r](x, y)) => Cmp[r.negated(x.mode())](x, y);
}

/// A shift count that a pattern has matched, which is below the width.
fn count(value: Value) -> u32 {
    value.bits() as u32
}

rules! {
    /// Rules on shifts.
    pub SHIFTS for Int:
    "shl-zero": Shl(x, Const(0)) => x;
    "shr-zero": Shr(x, Const(0)) => x;
    "shrs-zero": Shrs(x, Const(0)) => x;
    "shl-shl": Shl(Shl(x, Const(a)), Const(b)) if count(a) + count(b) < x.bits() => Shl(x, Const(a + b));
    "shr-shr": Shr(Shr(x, Const(a)), Const(b)) if count(a) + count(b) < x.bits() => Shr(x, Const(a + b));
    "shrs-shrs": Shrs(Shrs(x, Const(a)), Const(b)) => Shrs(x, Const((count(a) + count(b)).min(x.bits() - 1)));
    "shr-undoes-shl": Shr(Shl(x, Const(k)), Const(k)) => And(x, Const(Value::all_ones(x.mode()) >> count(k)));
    "shl-undoes-shr": Shl(Shr(x, Const(k)), Const(k)) => And(x, Const(Value::all_ones(x.mode()) << count(k)));
    "shl-mul-const": Shl(Mul(x, Const(c)), Const(k)) => Mul(x, Const(c << count(k)));
    "mul-shl-const": Mul(Shl(x, Const(k)), Const(c)) => Mul(x, Const(c << count(k)));
    /// The shift has cleared every bit that the mask would.
    "mask-after-shr": And(Shr(x, Const(k)), Const(m)) if (!m << count(k)).is_zero() => Shr(x, Const(k));
    "mask-after-shl": And(Shl(x, Const(k)), Const(m)) if (!m >> count(k)).is_zero() => Shl(x, Const(k));
    /// The mask drops every bit that the sign has filled.
    "masked-shrs": And(Shrs(x, Const(k)), Const(m))
        if m << count(k) >> count(k) == m => And(Shr(x, Const(k)), Const(m));
    /// Bit fields are read like this.
    "shrs-of-zext": Shrs(Zext(x), Const(k)) => Shr(Zext(x), Const(k));
}

rules! {
    /// Rules on changes of width.
    pub CONVERSIONS for Int:
    "zext-zext": Zext(Zext(x)) => Zext(x);
    "sext-sext": Sext(Sext(x)) => Sext(x);
    /// The top bit of a value that was extended with zeros is clear.
    "sext-zext": Sext(Zext(x)) => Zext(x);
    "trunc-trunc": Trunc(Trunc(x)) => Trunc(x);
    "trunc-zext": Trunc(Zext(x)) => Zext(x);
    "trunc-sext": Trunc(Sext(x)) => Sext(x);
    /// The mask keeps every bit that the operand has.
    "mask-after-zext": And(Zext(x), Const(m)) if m.resize(x.mode(), false).is_all_ones() => Zext(x);
    /// C promotes narrow operands to int; these four undo that where only the low bits are kept.
    "narrow-and": Trunc(And(Zext(x), Const(c))) => Zext(And(x, Const(c.resize(x.mode(), false))));
    "narrow-or": Trunc(Or(Zext(x), Const(c)))
        if c.fits(x.mode(), false) => Zext(Or(x, Const(c.resize(x.mode(), false))));
    "narrow-add": Trunc(Add(Zext(x), Const(c))) => Add(Zext(x), Trunc(c));
    "narrow-signed-add": Trunc(Add(Sext(x), Const(c))) => Add(Sext(x), Trunc(c));
}

/// The integers of mode `from`, extended to mode `to`.
fn all_of(from: Mode, to: Mode, signed: bool) -> RangeInclusive<Value> {
    Value::least(from, signed).resize(to, signed)..=Value::greatest(from, signed).resize(to, signed)
}

/// Whether `r` holds between each of `values` and `c`, if that is the same for all of them.
fn decided(r: Comparison, values: RangeInclusive<Value>, c: Value) -> Option<bool> {
    let at_start = values.start().order(c, r.is_signed());
    let at_end = values.end().order(c, r.is_signed());
    let holds = r.holds(Some(at_start));
    let passes_c = at_start == Ordering::Less && at_end == Ordering::Greater;
    let changes = r.holds(Some(at_end)) != holds || passes_c && r.holds(Some(Ordering::Equal)) != holds;
    if changes { None } else { Some(holds) }
}

rules! {
    /// Rules on comparisons of integers.
    pub COMPARISONS for Int:
    "cmp-self": Cmp[r](x, x) => Const(r.holds(Some(Ordering::Equal)));
    "cmp-bound": Cmp[r](x, Const(c))
        if let Some(holds) = decided(r, all_of(x.mode(), x.mode(), r.is_signed()), c) => Const(holds);
    "cmp-zext-bound": Cmp[r](Zext(x), Const(c))
        if let Some(holds) = decided(r, all_of(x.mode(), c.mode(), false), c) => Const(holds);
    "cmp-zext-const": Cmp[r](Zext(x), Const(c))
        if c.fits(x.mode(), false) => Cmp[r.unsigned()](x, Const(c.resize(x.mode(), false)));
    /// Extending with the sign keeps the unsigned order as well.
    "cmp-sext-const": Cmp[r](Sext(x), Const(c)) if c.fits(x.mode(), true) => Cmp[r](x, Const(c.resize(x.mode(), true)));
    "cmp-zext-zext": Cmp[r](Zext(x), Zext(y)) if x.mode() == y.mode() => Cmp[r.unsigned()](x, y);
    "cmp-sext-sext": Cmp[r](Sext(x), Sext(y)) if x.mode() == y.mode() => Cmp[r](x, y);
    "truth-is-set": Ne(x, Const(c)) if x.mode() == Mode::B => Eor(x, Const(c));
    "truth-is-clear": Eq(x, Const(c)) if x.mode() == Mode::B => Eor(x, Const(!c));
    "above-zero": Cmp[r](x, Const(0)) if r == Comparison::UGT => Ne(x, Const(0));
    "below-one": Cmp[r](x, Const(1)) if r == Comparison::ULT => Eq(x, Const(0));
    "equal-add-const": Cmp[r](Add(x, Const(a)), Const(b)) if r.is_equality() => Cmp[r](x, Const(b - a));
    "equal-eor-const": Cmp[r](Eor(x, Const(a)), Const(b)) if r.is_equality() => Cmp[r](x, Const(a ^ b));
    "equal-difference": Cmp[r](Sub(x, y), Const(0)) if r.is_equality() => Cmp[r](x, y);
    "equal-eor-zero": Cmp[r](Eor(x, y), Const(0)) if r.is_equality() => Cmp[r](x, y);
    "equal-minus-const": Cmp[r](Minus(x), Const(c)) if r.is_equality() => Cmp[r](x, Const(-c));
    "equal-sub-const": Cmp[r](Sub(Const(a), x), Const(b)) if r.is_equality() => Cmp[r](x, Const(a - b));
    "equal-own-sum": Eq(Add(x, y), x) => Eq(y, Const(0));
    "unequal-own-sum": Ne(Add(x, y), x) => Ne(y, Const(0));
    "equal-sums": Cmp[r](Add(x, y), Add(x, z)) if r.is_equality() => Cmp[r](y, z);
    "test-shifted-bits": Cmp[r](And(Shr(x, Const(k)), Const(m)), Const(0))
        if r.is_equality() => Cmp[r](And(x, Const(m << count(k))), Const(0));
    "test-sext-bits": Cmp[r](And(Sext(x), Const(m)), Const(0))
        if r.is_equality(), m.fits(x.mode(), false) => Cmp[r](And(x, Const(m.resize(x.mode(), false))), Const(0));
    "both-comparisons": And(Cmp[r](x, y), Cmp[q](x, y)) if let Some(both) = combined(r, q, u8::bitand) => Cmp[both](x, y);
    "either-comparison": Or(Cmp[r](x, y), Cmp[q](x, y)) if let Some(any) = combined(r, q, u8::bitor) => Cmp[any](x, y);
    "inside-interval": And(Cmp[r](x, Const(a)), Cmp[q](x, Const(b))) if let Some(it) = Interval::of_both(r, a, q, b)
        => Cmp[Comparison::ULE](Add(x, Const(-it.first)), Const(it.span));
    "outside-interval": Or(Cmp[r](x, Const(a)), Cmp[q](x, Const(b))) if let Some(it) = Interval::of_neither(r, a, q, b)
        => Cmp[Comparison::UGT](Add(x, Const(-it.first)), Const(it.span));
    "no-flag-set": And(Eq(And(x, Const(a)), Const(0)), Eq(And(x, Const(b)), Const(0)))
        => Eq(And(x, Const(a | b)), Const(0));
    "some-flag-set": Or(Ne(And(x, Const(a)), Const(0)), Ne(And(x, Const(b)), Const(0)))
        => Ne(And(x, Const(a | b)), Const(0));
    "equal-masked-out": Cmp[r](And(x, Const(m)), Const(c))
        if r.is_equality(), !(c & !m).is_zero() => Const(r == Comparison::NE);
    /// Flags of narrow fields are tested like this.
    "test-zext-bits": Cmp[r](And(Zext(x), Const(m)), Const(0))
        if r.is_equality() => Cmp[r](And(x, Const(m.resize(x.mode(), false))), Const(0));
    "cmp-mux-const": Cmp[r](Mux(s, Const(a), Const(b)), Const(c))
        if let (Some(no), Some(yes)) = (decided(r, a..=a, c), decided(r, b..=b, c)) => Mux(s, Const(no), Const(yes));
}

rules! {
    /// Rules on Mux.
    pub SELECTIONS for Int:
    "mux-not": Mux(Not(s), x, y) => Mux(s, y, x);
    "mux-zero-one": Mux(s, Const(0), Const(1)) => Zext(s);
    "mux-one-zero": Mux(s, Const(1), Const(0)) => Zext(Not(s));
    "mux-is-and": Mux(s, Const(0), x) if x.mode() == Mode::B => And(s, x);
    "mux-is-or": Mux(s, x, Const(1)) if x.mode() == Mode::B => Or(s, x);
    "mux-is-and-not": Mux(s, x, Const(0)) if x.mode() == Mode::B => And(Not(s), x);
    "mux-is-or-not": Mux(s, Const(1), x) if x.mode() == Mode::B => Or(Not(s), x);
    "mux-of-equals": Mux(Eq(x, y), x, y) => x;
    "mux-of-unequals": Mux(Ne(x, y), y, x) => x;
    "mux-in-false-way": Mux(s, Mux(s, x, y), z) => Mux(s, x, z);
    "mux-in-true-way": Mux(s, x, Mux(s, y, z)) => Mux(s, x, z);
    /// Counting what passes a test needs no choice.
    "mux-increment": Mux(s, x, Add(x, Const(1))) => Add(x, Zext(s));
    "mux-increment-unless": Mux(s, Add(x, Const(1)), x) => Add(x, Zext(Not(s)));
}

rules! {
    /// The few rules that hold for NaN, infinities and both zeros.
    pub FLOATS for Float:
    "float-minus-minus": Minus(Minus(x)) => x;
}
