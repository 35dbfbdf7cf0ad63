//! Mul, Div, Mod and DivMod by constants become shifts, additions and Mulh, where the target's [`Costs`] favour that.

mod costs;
mod product;
mod quotient;

pub use self::costs::Costs;
use self::product::SumOfShifts;
use crate::ir::ops::{self, Division};
use crate::ir::{Edit, Fact, Graph, Make, Node, Op, OpFlags, Promises, Value, proj};
use crate::pass::{Pass, Settings};
use crate::rewrites;

rewrites! { ALL:
    MULTIPLY "multiply-by-shifts" ArchitectureDependent "A product with a constant is a few shifts and additions.";
    DIVIDE "divide-by-multiplying" ArchitectureDependent "A division by a constant is shifts, or a Mulh by its reciprocal.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("constant-operations", run)
        .making(ALL, "Replaces Mul, Div, Mod and DivMod by constants with shifts, additions and Mulh.")
        .option(
            "only-shifts",
            false,
            "Replace only the divisions that are one shift or mask. A back end does the rest.",
        )
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    if settings.option("only-shifts") {
        for n in g.walk_class(OpFlags::DIVISION) {
            if is_one_shift_or_mask(g, n) {
                replace_division(g, n, &settings.costs);
            }
        }
        return;
    }
    for n in g.walk_ops(&[Op::Mul, Op::Div, Op::Mod, Op::DivMod]) {
        if g.op(n) == Op::Mul {
            replace_product(g, n, &settings.costs);
        } else {
            replace_division(g, n, &settings.costs);
        }
    }
}

fn is_one_shift_or_mask(g: &Graph, n: Node) -> bool {
    let Division { divisor, signed, .. } = g.unpack(n);
    let Some(divisor) = nonzero_integer(g, divisor) else { return false };
    is_mask(divisor, signed) || is_exact(g, n) && divisor.exact_log2().is_some()
}

/// Is this a quotient of which nothing is rounded off?
fn is_exact(g: &Graph, n: Node) -> bool {
    g.op(n) == Op::Div && g.promises(n).contains(Promises::EXACT)
}

/// The value of an integer Const other than zero.
fn nonzero_integer(g: &Graph, n: Node) -> Option<Value> {
    g.value(n).filter(|value| value.mode().is_int() && !value.is_zero())
}

fn replace_product(g: &mut Edit<'_>, n: Node, costs: &Costs) {
    let ops::Mul { mut left, mut right } = g.unpack(n);
    if g.is_const(left) {
        std::mem::swap(&mut left, &mut right);
    }
    let Some(factor) = nonzero_integer(g, right) else { return };
    let Some(sum) = SumOfShifts::if_cheaper(factor, costs) else { return };
    g.rewrite(MULTIPLY, n, |g| {
        g.announce(Fact::ConstantOperationReplaced(n));
        let product = sum.times(g, left);
        // A shift wraps where the product does, unless the factor is negative.
        if factor.signed() > 1 && factor.exact_log2().is_some() {
            g.promise_like(product, n, Promises::NO_WRAP);
        }
        g.replace(n, product);
    });
}

fn replace_division(g: &mut Edit<'_>, n: Node, costs: &Costs) {
    let Division { dividend, divisor, signed, .. } = g.unpack(n);
    let Some(divisor) = nonzero_integer(g, divisor) else { return };
    let op = g.op(n);
    let is_exact = is_exact(g, n);
    if !is_exact && !is_worth_replacing(g, divisor, signed, costs) {
        return;
    }
    g.rewrite(DIVIDE, n, |g| {
        g.announce(Fact::ConstantOperationReplaced(n));
        if op == Op::Mod && is_mask(divisor, signed) {
            let remainder = low_bits(g, dividend, divisor);
            g.replace_result(n, remainder);
            return;
        }
        let divide = if is_exact { quotient::exact } else { quotient::of };
        let quotient = divide(g, dividend, divisor, signed);
        if op == Op::Div {
            g.replace_result(n, quotient);
            return;
        }
        let remainder = if is_mask(divisor, signed) {
            low_bits(g, dividend, divisor)
        } else {
            let multiple = product::of(g, quotient, divisor, costs);
            g.sub(dividend, multiple)
        };
        if op == Op::Mod {
            g.replace_result(n, remainder);
        } else {
            g.replace_proj(n, proj::SECOND, remainder);
            g.replace_result(n, quotient);
        }
    });
}

fn is_worth_replacing(g: &Graph, divisor: Value, signed: bool, costs: &Costs) -> bool {
    let magnitude = if signed && divisor.is_negative() { -divisor } else { divisor };
    if magnitude.exact_log2().is_some() {
        return true;
    }
    let widest = quotient::WIDEST.min(costs.mulh_bits).min(g.context().target().mulh_bits);
    divisor.mode().bits() <= widest && costs.of(1, 2, 2) < costs.divide.into()
}

/// Is the remainder by this divisor just the dividend's low bits?
fn is_mask(divisor: Value, signed: bool) -> bool {
    !signed && divisor.exact_log2().is_some()
}

fn low_bits(g: &mut Edit<'_>, x: Node, power_of_two: Value) -> Node {
    let mask = g.constant(power_of_two - 1);
    g.and(x, mask)
}
