//! Mul, Div, Mod and DivMod by constants become shifts, additions and Mulh, where the target's [`Costs`] favour that.
//!
//! Division follows Granlund and Montgomery, "Division by Invariant Integers using Multiplication". For a divisor `d`
//! and `m = floor(2^p / d) + 1`, the product `x * m / 2^p` exceeds `x / d` by `x * e / (d * 2^p)`, where
//! `e = m * d - 2^p`. That is less than `1 / d`, and so cannot reach the next integer, as long as `x * e < 2^p`.

use smallvec::SmallVec;

use super::Pass;
use crate::ir::{Attr, Comparison, Edit, Fact, Make, Node, Op, Value, proj};
use crate::rewrites;

rewrites! { ALL:
    MULTIPLY "multiply-by-shifts" ArchitectureDependent "A product with a constant is a few shifts and additions.";
    DIVIDE "divide-by-multiplying" ArchitectureDependent "A division by a constant is shifts, or a Mulh by its reciprocal.";
}

/// What operations cost on the target, in any one unit. The default is about that of x86-64 and AArch64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    /// An addition, subtraction or negation.
    pub add: u32,
    /// A shift by a constant.
    pub shift: u32,
    /// A Mul or Mulh.
    pub multiply: u32,
    /// A division.
    pub divide: u32,
    /// The widest mode that has a Mulh, at most 64 bits.
    pub mulh_bits: u32,
}

impl Default for Costs {
    fn default() -> Costs {
        Costs { add: 1, shift: 1, multiply: 3, divide: 20, mulh_bits: 64 }
    }
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("constant-operations", |g, settings| run(g, &settings.costs))
        .making(ALL, "Replaces Mul, Div, Mod and DivMod by constants with shifts, additions and Mulh.")
}

fn run(g: &mut Edit<'_>, costs: &Costs) {
    for n in g.walk_where(|op, _| op == Op::Mul || op.is_division()) {
        let (left, right) = (g.input(n, g.inputs(n).len() - 2), g.input(n, g.inputs(n).len() - 1));
        let (x, constant) = if g.op(n) == Op::Mul && g.is_const(left) { (right, left) } else { (left, right) };
        let Some(constant) = g.value(constant).filter(|constant| constant.mode().is_int() && !constant.is_zero())
        else {
            continue;
        };
        if g.op(n) == Op::Mul {
            if let Some(terms) = cheap_terms(constant, costs) {
                g.rewrite(MULTIPLY, n, |g| {
                    g.announce(Fact::ConstantOperationReplaced(n));
                    let product = sum_of_shifts(g, x, &terms);
                    g.replace(n, product);
                });
            }
            continue;
        }
        let magnitude = if g.is_signed(n) && constant.is_negative() { -constant } else { constant };
        let has_mulh = constant.mode().bits() <= costs.mulh_bits.min(64);
        if magnitude.exact_log2().is_some() || has_mulh && costs.multiply + 2 * (costs.shift + costs.add) < costs.divide
        {
            g.rewrite(DIVIDE, n, |g| replace_division(g, n, x, constant, costs));
        }
    }
}

/// Powers of two, each with whether it is subtracted. One that is added comes first, if there is one.
type Terms = SmallVec<[(u32, bool); 4]>;

/// The non-adjacent form of a factor, which has the fewest terms, if it is cheaper than a Mul.
fn cheap_terms(factor: Value, costs: &Costs) -> Option<Terms> {
    let (mut terms, mut rest) = (Terms::new(), factor);
    while !rest.is_zero() {
        let power = rest.bits().trailing_zeros();
        let (is_subtracted, term) = ((rest >> power).bits() & 3 == 3, Value::int(factor.mode(), 1) << power);
        rest = if is_subtracted { rest + term } else { rest - term };
        terms.push((power, is_subtracted));
    }
    terms.sort_by_key(|term| term.1);
    let shifts = terms.iter().filter(|term| term.0 > 0).count() as u32;
    let additions = terms.len() as u32 - u32::from(!terms.first()?.1);
    (shifts * costs.shift + additions * costs.add < costs.multiply).then_some(terms)
}

fn sum_of_shifts(g: &mut Edit<'_>, x: Node, terms: &Terms) -> Node {
    let sum = terms.iter().fold(None, |sum, &(power, is_subtracted)| {
        let term = g.shift_by(Op::Shl, x, power);
        Some(match (sum, is_subtracted) {
            (None, false) => term,
            (None, true) => g.minus(term),
            (Some(sum), false) => g.add(sum, term),
            (Some(sum), true) => g.sub(sum, term),
        })
    });
    sum.unwrap_or(x)
}

fn replace_division(g: &mut Edit<'_>, n: Node, x: Node, divisor: Value, costs: &Costs) {
    g.announce(Fact::ConstantOperationReplaced(n));
    let (op, signed) = (g.op(n), g.is_signed(n));
    let is_mask = !signed && divisor.exact_log2().is_some();
    let quotient = (op != Op::Mod || !is_mask)
        .then(|| if signed { signed_quotient(g, x, divisor) } else { unsigned_quotient(g, x, divisor) });
    if op != Op::Div {
        let remainder = match quotient.filter(|_| !is_mask) {
            None => {
                let mask = g.constant(divisor - 1);
                g.and(x, mask)
            }
            Some(quotient) => {
                let multiple = match cheap_terms(divisor, costs) {
                    Some(terms) => sum_of_shifts(g, quotient, &terms),
                    None => {
                        let divisor = g.constant(divisor);
                        g.mul(quotient, divisor)
                    }
                };
                g.sub(x, multiple)
            }
        };
        g.replace_proj(n, if op == Op::Mod { proj::RESULT } else { proj::SECOND }, remainder);
    }
    if let Some(quotient) = quotient.filter(|_| op != Op::Mod) {
        g.replace_proj(n, proj::RESULT, quotient);
    }
    g.bypass(n);
}

fn multiply_high(g: &mut Edit<'_>, x: Node, factor: u128, signed: bool) -> Node {
    let factor = g.constant(Value::from_bits(g.mode(x), factor));
    g.create(Op::Mulh, g.mode(x), &[x, factor], Attr::Signed(signed))
}

/// `floor(2^power / divisor) + 1`, and by how much that times the divisor exceeds `2^power`.
fn reciprocal(divisor: u128, power: u32) -> (u128, u128) {
    ((1 << power) / divisor + 1, divisor - (1 << power) % divisor)
}

fn unsigned_quotient(g: &mut Edit<'_>, x: Node, divisor: Value) -> Node {
    if let Some(power) = divisor.exact_log2() {
        return g.shift_by(Op::Shr, x, power);
    }
    if divisor.is_negative() {
        let divisor = g.constant(divisor);
        let fits = g.cmp(Comparison::UGE, x, divisor);
        return g.conv(fits, g.mode(x), false);
    }
    let (width, log) = (divisor.mode().bits(), divisor.bits().ilog2());
    let (factor, excess) = reciprocal(divisor.bits(), width + log);
    if excess <= 1 << log {
        let high = multiply_high(g, x, factor, false);
        return g.shift_by(Op::Shr, high, log);
    }
    // One more bit always suffices. The factor's top bit no longer fits, and adds `x`; halving first keeps the carry.
    let high = multiply_high(g, x, reciprocal(divisor.bits(), width + log + 1).0, false);
    let difference = g.sub(x, high);
    let half = g.shift_by(Op::Shr, difference, 1);
    let mean = g.add(half, high);
    g.shift_by(Op::Shr, mean, log)
}

fn signed_quotient(g: &mut Edit<'_>, x: Node, divisor: Value) -> Node {
    let (width, magnitude) = (divisor.mode().bits(), divisor.signed().unsigned_abs());
    let log = magnitude.ilog2();
    let quotient = if magnitude == 1 {
        x
    } else if magnitude.is_power_of_two() {
        // A shift rounds down, so a negative dividend is first raised by one less than the divisor.
        let sign = g.shift_by(Op::Shrs, x, width - 1);
        let bias = g.shift_by(Op::Shr, sign, width - log);
        let raised = g.add(x, bias);
        g.shift_by(Op::Shrs, raised, log)
    } else {
        let (factor, excess) = reciprocal(magnitude, width + log - 1);
        let floor = if excess < 1 << log {
            let high = multiply_high(g, x, factor, true);
            g.shift_by(Op::Shrs, high, log - 1)
        } else {
            // With one more bit the factor reads as negative, which takes `x` away.
            let high = multiply_high(g, x, reciprocal(magnitude, width + log).0, true);
            let restored = g.add(high, x);
            g.shift_by(Op::Shrs, restored, log)
        };
        let is_negative = g.shift_by(Op::Shr, x, width - 1);
        g.add(floor, is_negative)
    };
    if divisor.is_negative() { g.minus(quotient) } else { quotient }
}
