//! A quotient by a constant (Granlund and Montgomery, "Division by Invariant Integers using Multiplication").
//!
//! For a divisor `d` and `m = floor(2^p / d) + 1`, the product `x * m / 2^p` exceeds `x / d` by `x * e / (d * 2^p)`,
//! where `e = m * d - 2^p`. That is less than `1 / d`, and so cannot reach the next integer, as long as `x * e < 2^p`.

use crate::analysis::inverse_of_odd;
use crate::ir::{Attr, Comparison, Edit, Make, Node, Op, Promises, Value};

/// The most bits of a divisor that is no power of two. Above that, `2^p` does not fit a `u128`.
pub const WIDEST: u32 = 64;

/// `x` divided by `divisor`, which is not zero, and rounded toward zero.
pub fn of(g: &mut Edit<'_>, x: Node, divisor: Value, signed: bool) -> Node {
    if !signed {
        return unsigned_quotient(g, x, divisor);
    }
    let magnitude = divisor.signed().unsigned_abs();
    let quotient = if magnitude.is_power_of_two() {
        signed_quotient_by_shift(g, x, magnitude.ilog2())
    } else {
        signed_quotient_by_reciprocal(g, x, magnitude)
    };
    if divisor.is_negative() { g.minus(quotient) } else { quotient }
}

/// The same where nothing is rounded off. A shift then undoes the even part of the divisor, and the wrapping product with
/// its inverse undoes the odd part.
pub fn exact(g: &mut Edit<'_>, x: Node, divisor: Value, signed: bool) -> Node {
    let zeros = divisor.bits().trailing_zeros();
    let odd = if signed { divisor.shift_right_signed(zeros) } else { divisor >> zeros };
    let shifted = g.shift_by(if signed { Op::Shrs } else { Op::Shr }, x, zeros);
    if zeros > 0 {
        g.promise(shifted, Promises::EXACT);
    }
    if odd.bits() == 1 {
        return shifted;
    }
    let inverse = g.constant(Value::from_bits(odd.mode(), inverse_of_odd(odd.bits())));
    g.mul(shifted, inverse)
}

struct Reciprocal {
    /// `m` above.
    factor: u128,
    /// `e` above.
    excess: u128,
}

impl Reciprocal {
    fn of(divisor: u128, power: u32) -> Reciprocal {
        let whole = 1 << power;
        Reciprocal { factor: whole / divisor + 1, excess: divisor - whole % divisor }
    }

    /// The high half of `x` times as many low bits of the factor as `x` has.
    fn times(&self, g: &mut Edit<'_>, x: Node, signed: bool) -> Node {
        let mode = g.mode(x);
        let factor = g.constant(Value::from_bits(mode, self.factor));
        g.create(Op::Mulh, mode, &[x, factor], Attr::Signed(signed))
    }
}

fn unsigned_quotient(g: &mut Edit<'_>, x: Node, divisor: Value) -> Node {
    if let Some(power) = divisor.exact_log2() {
        return g.shift_by(Op::Shr, x, power);
    }
    // A divisor with its top bit set goes into any dividend once or not at all.
    if divisor.is_negative() {
        let divisor = g.constant(divisor);
        let fits = g.cmp(Comparison::UGE, x, divisor);
        return g.conv(fits, g.mode(x), false);
    }
    let width = divisor.mode().bits();
    let log = divisor.bits().ilog2();
    let reciprocal = Reciprocal::of(divisor.bits(), width + log);
    if reciprocal.excess <= 1 << log {
        let high = reciprocal.times(g, x, false);
        return g.shift_by(Op::Shr, high, log);
    }
    // One more bit always suffices. The factor's top bit no longer fits, and adds `x`; halving first keeps the carry.
    let high = Reciprocal::of(divisor.bits(), width + log + 1).times(g, x, false);
    let difference = g.sub(x, high);
    let half = g.shift_by(Op::Shr, difference, 1);
    let mean = g.add(half, high);
    g.shift_by(Op::Shr, mean, log)
}

fn signed_quotient_by_shift(g: &mut Edit<'_>, x: Node, power: u32) -> Node {
    if power == 0 {
        return x;
    }
    // A shift rounds down, so a negative dividend is first raised by one less than the divisor.
    let width = g.mode(x).bits();
    let sign = g.shift_by(Op::Shrs, x, width - 1);
    let bias = g.shift_by(Op::Shr, sign, width - power);
    let raised = g.add(x, bias);
    g.shift_by(Op::Shrs, raised, power)
}

fn signed_quotient_by_reciprocal(g: &mut Edit<'_>, x: Node, divisor: u128) -> Node {
    let width = g.mode(x).bits();
    let log = divisor.ilog2();
    let reciprocal = Reciprocal::of(divisor, width + log - 1);
    let floor = if reciprocal.excess < 1 << log {
        let high = reciprocal.times(g, x, true);
        g.shift_by(Op::Shrs, high, log - 1)
    } else {
        // With one more bit the factor reads as negative, which takes `x` away.
        let high = Reciprocal::of(divisor, width + log).times(g, x, true);
        let restored = g.add(high, x);
        g.shift_by(Op::Shrs, restored, log)
    };
    // For a negative dividend the product lies just below the exact quotient, so one more than its floor rounds up.
    let is_negative = g.shift_by(Op::Shr, x, width - 1);
    g.add(floor, is_negative)
}
