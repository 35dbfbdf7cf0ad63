//! Value ranges: what each op does to them.
//!
//! An op is applied to each interval of its operands, or each pair of them. Inside an interval the sign is fixed, so
//! most ops are monotone there, and the ends of the operands give those of the result.

mod set;

pub(super) use self::set::Interval;
pub use self::set::ValueRange;
use self::set::{greater, lesser};
use super::domain::{Domain, generic_transfer};
use super::folding::{fold, is_second_result, value_operands};
use crate::ir::{
    Bounds, Builtin, Case, Comparison, Graph, Mode, Node, Op, Promises, Value, divide, ops, proj, shift_modulus,
};

impl Domain for ValueRange {
    fn any(mode: Mode) -> ValueRange {
        ValueRange::all(mode)
    }

    fn join(self, other: ValueRange) -> ValueRange {
        self.union(other)
    }

    fn transfer(g: &Graph, n: Node, of: impl Fn(Node) -> ValueRange) -> ValueRange {
        if !g.mode(n).is_int() {
            return ValueRange::all(g.mode(n));
        }
        if g.op(n) == Op::Proj && value_operands(g, g.producer(n)).is_none() {
            return promised(g, n);
        }
        if let Some(value) = fold(g, n, |operand| of(operand).constant()) {
            return ValueRange::exactly(value);
        }
        arithmetic(g, n, &of).unwrap_or_else(|| generic_transfer(g, n, of))
    }

    fn admits(self, value: Value) -> bool {
        self.meets(&Case { low: value.bits(), high: value.bits(), proj: proj::DEFAULT })
    }

    fn exactly(value: Value) -> ValueRange {
        if value.mode().is_int() { ValueRange::between(value, value) } else { ValueRange::all(value.mode()) }
    }

    fn constant(self) -> Option<Value> {
        self.only_value().filter(|_| self.mode().is_int())
    }

    fn refine(self, comparison: Comparison, bound: ValueRange) -> Option<ValueRange> {
        if self.mode().is_int() { self.related_to(comparison, bound).unless_empty() } else { Some(self) }
    }

    fn widen(self, larger: ValueRange) -> ValueRange {
        self.extrapolate(larger)
    }
}

/// The range of an integer node, if its op has a rule here.
fn arithmetic(g: &Graph, n: Node, of: &impl Fn(Node) -> ValueRange) -> Option<ValueRange> {
    let mode = g.mode(n);
    match (g.op(n), g.inputs(n)) {
        (Op::Proj, _) => element(g, n, of),
        (_, inputs) if inputs.iter().any(|&input| !g.mode(input).is_int()) => None,
        (op @ (Op::Add | Op::Sub | Op::Mul), &[left, right]) => Some(wrapping(op, of(left), of(right), g.promises(n))),
        (op @ (Op::And | Op::Or | Op::Eor), &[left, right]) => {
            Some(each_pair(of(left), of(right), |a, b| bitwise(op, a, b)))
        }
        (Op::Minus, &[value]) => Some(each(of(value), mode, |it| ValueRange::between(-it.high, -it.low))),
        (Op::Not, &[value]) => Some(each(of(value), mode, |it| ValueRange::between(!it.high, !it.low))),
        (Op::Conv, &[value]) => {
            let signed = g.is_signed(n);
            Some(each(of(value), mode, |it| ValueRange::spanning(it.low.resize(mode, signed), Some(it.span()))))
        }
        (op, _) => shift(op, g.parts(n)?, g.promises(n), of),
    }
}

/// The range of an Add, Sub or Mul, without the results that it promises not to wrap to.
fn wrapping(op: Op, left: ValueRange, right: ValueRange, promises: Promises) -> ValueRange {
    let has_any = left.is_any() || right.is_any();
    if has_any && op != Op::Mul && !promises.contains(Promises::NO_UNSIGNED_WRAP) {
        return ValueRange::all(left.mode());
    }
    let mut range = match op {
        Op::Add => each_pair(left, right, add),
        Op::Sub => each_pair(left, right, subtract),
        _ => each_pair(left, right, multiply),
    };
    for (promise, signed) in [(Promises::NO_SIGNED_WRAP, true), (Promises::NO_UNSIGNED_WRAP, false)] {
        // A result of one sign has not wrapped in part.
        if promises.contains(promise) && range.intervals().count() > 1 && range.mode().bits() <= 64 {
            range = range.intersection(saturating(op, left, right, signed)).unless_empty().unwrap_or(range);
        }
    }
    range
}

/// The range of an Add, Sub or Mul of up to 64 bits that stops at the ends of the mode.
fn saturating(op: Op, left: ValueRange, right: ValueRange, signed: bool) -> ValueRange {
    let mode = left.mode();
    let number = |value: Value| value.number(signed);
    let ends = |range: ValueRange| [number(range.least(signed)), number(range.greatest(signed))];
    let mut least = i128::MAX;
    let mut greatest = i128::MIN;
    for a in ends(left) {
        for b in ends(right) {
            let exact = match op {
                Op::Add => a + b,
                Op::Sub => a - b,
                _ => a.saturating_mul(b),
            };
            least = least.min(exact);
            greatest = greatest.max(exact);
        }
    }
    let [lowest, highest] = ends(ValueRange::all(mode));
    ValueRange::between(
        Value::int(mode, least.clamp(lowest, highest)),
        Value::int(mode, greatest.clamp(lowest, highest)),
    )
}

/// The union of what becomes of each interval, in `mode`.
fn each(range: ValueRange, mode: Mode, apply: impl Fn(Interval) -> ValueRange) -> ValueRange {
    range.intervals().map(apply).fold(ValueRange::empty(mode), ValueRange::union)
}

fn each_pair(left: ValueRange, right: ValueRange, apply: impl Fn(Interval, Interval) -> ValueRange) -> ValueRange {
    each(left, left.mode(), |a| each(right, left.mode(), |b| apply(a, b)))
}

fn add(a: Interval, b: Interval) -> ValueRange {
    ValueRange::spanning(a.low + b.low, a.span().checked_add(b.span()))
}

fn subtract(a: Interval, b: Interval) -> ValueRange {
    ValueRange::spanning(a.low - b.high, a.span().checked_add(b.span()))
}

fn multiply(a: Interval, b: Interval) -> ValueRange {
    let product = |builtin: Builtin, x, y| match builtin.evaluate(&[x, y]) {
        Some((product, false)) => Some(product),
        _ => None,
    };
    from_corners(a, b, true, |x, y| product(Builtin::SMulOverflow, x, y))
        .or_else(|| from_corners(a, b, false, |x, y| product(Builtin::UMulOverflow, x, y)))
        .unwrap_or(ValueRange::all(a.low.mode()))
}

/// The range of a function that is monotone in each operand; `None` if it has no value at one of the four corners.
fn from_corners(
    a: Interval,
    b: Interval,
    signed: bool,
    apply: impl Fn(Value, Value) -> Option<Value>,
) -> Option<ValueRange> {
    let mut corners = [apply(a.low, b.low)?, apply(a.low, b.high)?, apply(a.high, b.low)?, apply(a.high, b.high)?];
    corners.sort_unstable_by(|x, y| x.order(*y, signed));
    let [least, .., greatest] = corners;
    Some(ValueRange::between(least, greatest))
}

fn bitwise(op: Op, a: Interval, b: Interval) -> ValueRange {
    let free_in_a = a.free_bits();
    let free_in_b = b.free_bits();
    let set_in_a = a.low & !free_in_a;
    let set_in_b = b.low & !free_in_b;
    let free = free_in_a | free_in_b;
    match op {
        Op::And => ValueRange::between(set_in_a & set_in_b, lesser(a.high, b.high)),
        Op::Or => ValueRange::between(greater(a.low, b.low), a.high | b.high | free),
        _ => ValueRange::between((a.low ^ b.low) & !free, (a.low ^ b.low) | free),
    }
}

/// The least and the greatest count of a shift, if none reaches the width or the modulus.
pub(super) fn distances(count: ValueRange, mode: Mode, modulus: Option<u16>) -> Option<(u32, u32)> {
    let most = count.greatest(false).as_count(mode)?;
    (most < shift_modulus(mode, modulus)).then_some((count.least(false).bits() as u32, most))
}

fn shift(op: Op, shift: ops::Shift, promises: Promises, of: &impl Fn(Node) -> ValueRange) -> Option<ValueRange> {
    let value = of(shift.value);
    let mode = value.mode();
    let (fewest, most) = distances(of(shift.count), mode, shift.modulus)?;
    if op == Op::Shl {
        let one = Value::int(mode, 1);
        let factors = ValueRange::between(one << fewest, one << most);
        return Some(wrapping(Op::Mul, value, factors, promises & Promises::NO_UNSIGNED_WRAP));
    }
    Some(each(value, mode, |Interval { low, high }| {
        if op == Op::Shrs && low.is_negative() {
            ValueRange::between(low.shift_right_signed(fewest), high.shift_right_signed(most))
        } else {
            ValueRange::between(low >> most, high >> fewest)
        }
    }))
}

/// The range that is promised of a parameter or of the result of a Load.
fn promised(g: &Graph, n: Node) -> ValueRange {
    let value = |bits: u64| Value::from_bits(g.mode(n), bits.into());
    match g.local_value_facts(n).bounds {
        Some(Bounds { first, last }) => ValueRange::between(value(first), value(last)),
        None => ValueRange::all(g.mode(n)),
    }
}

/// The range of a result of a division or a Builtin.
fn element(g: &Graph, n: Node, of: &impl Fn(Node) -> ValueRange) -> Option<ValueRange> {
    let tuple = g.producer(n);
    if let Some(ops::Division { dividend, divisor, signed, .. }) = g.parts(tuple) {
        // A division by zero traps, and so has no result.
        let divisor = of(divisor).refine(Comparison::NE, ValueRange::exactly(Value::zero(g.mode(n))))?;
        let apply = if is_second_result(g, n) { remainder } else { quotient };
        return Some(each_pair(of(dividend), divisor, |a, b| apply(a, b, signed)));
    }
    let ops::Builtin { builtin, arguments, .. } = g.parts(tuple)?;
    match (builtin, arguments) {
        _ if g.proj_number(n) != Some(proj::RESULT) => None,
        (Builtin::Clz | Builtin::Ctz | Builtin::Popcount | Builtin::Ffs, &[value]) => {
            Some(ValueRange::spanning(Value::zero(g.mode(n)), Some(g.mode(value).bits().into())))
        }
        (Builtin::SAddOverflow | Builtin::UAddOverflow, &[a, b]) => Some(each_pair(of(a), of(b), add)),
        (Builtin::SSubOverflow | Builtin::USubOverflow, &[a, b]) => Some(each_pair(of(a), of(b), subtract)),
        (Builtin::SMulOverflow | Builtin::UMulOverflow, &[a, b]) => Some(each_pair(of(a), of(b), multiply)),
        (Builtin::SMin | Builtin::SMax | Builtin::UMin | Builtin::UMax, &[a, b]) if g.mode(a) == g.mode(n) => {
            let signed = matches!(builtin, Builtin::SMin | Builtin::SMax);
            let apply = |x, y| builtin.evaluate(&[x, y]).map(|(value, _)| value);
            let low = apply(of(a).least(signed), of(b).least(signed))?;
            let high = apply(of(a).greatest(signed), of(b).greatest(signed))?;
            Some(ValueRange::between(low, high))
        }
        _ => None,
    }
}

fn quotient(a: Interval, b: Interval, signed: bool) -> ValueRange {
    let apply = |x, y| divide(x, y, signed).map(|(quotient, _)| quotient);
    from_corners(a, b, signed, apply).unwrap_or(ValueRange::all(a.low.mode()))
}

/// A remainder has the sign of the dividend, is no further from zero than that, and is nearer to it than the divisor.
fn remainder(a: Interval, b: Interval, signed: bool) -> ValueRange {
    let zero = Value::zero(a.low.mode());
    let largest_divisor = if signed && b.low.is_negative() { -b.low } else { b.high };
    let limit = largest_divisor - 1;
    if signed && a.low.is_negative() {
        ValueRange::between(-lesser(-a.low, limit), zero)
    } else {
        ValueRange::between(zero, lesser(a.high, limit))
    }
}
