//! Cheaper ops for values that are known to be small, or not negative.
//!
//! Each new node equals the old one in the block where it lies, and so for all the old one's users.

use super::builtins::no_wrap;
use crate::analysis::Analyses;
use crate::analysis::dataflow::{Oracle, Site, ValueRange};
use crate::ir::{Attr, Comparison, Edit, Graph, Make, Mode, Node, Op, Promises, ops};
use crate::pass::{Pass, Settings};
use crate::rewrites;

rewrites! { ALL:
    KNOWN_BITS "known-bits" ConstantEvaluation "An And or Or whose bits are all known is a constant.";
    NEEDLESS_MASK "needless-mask" Algebraic "An And or Or that changes no bit is its operand.";
    NEEDLESS_EXTENSION "needless-extension" Algebraic "A value that fits is not cut and extended again.";
    UNSIGNED "unsigned" Algebraic "An extension, shift or division of what is not negative needs no sign.";
    NARROW_DIVISION "narrow-division" Algebraic "A division of 64-bit values that fit in 32 bits is made there.";
    NEEDLESS_DIVISION "needless-division" Algebraic "Dividing by more than the dividend leaves it as the remainder.";
    PROVE_NO_WRAP "prove-no-wrap" Other "A sum, difference or product that cannot wrap promises so.";
}

pub(super) fn pass() -> Pass {
    Pass::with_settings("narrow", run)
        .making(ALL, "Removes masks, extensions and signs that values do not need.")
        .option("quick", false, "Look only at loops, and prove no promises.")
}

fn run(g: &mut Edit<'_>, settings: &Settings) {
    let is_quick: bool = settings.option("quick");
    if is_quick && !g.has_loops() {
        return;
    }
    let dom = g.dominators();
    let mut blocks = dom.preorder().to_vec();
    if is_quick {
        let loops = g.loops();
        blocks.retain(|&block| loops.depth(block) > 0);
    }
    let oracle = Oracle::new(dom.clone());
    let may_wrap = |op: Op| matches!(op, Op::Add | Op::Sub | Op::Mul);
    let may_narrow = |op: Op| op.is_division() | matches!(op, Op::And | Op::Or | Op::Conv | Op::Shrs);
    for n in g.walk_members(&blocks, |op| may_narrow(op) | may_wrap(op) & !is_quick) {
        let at = At { oracle: &oracle, site: Site::In(g.block(n)) };
        match g.op(n) {
            op if op.is_division() => simplify_division(g, at, n),
            _ if !g.mode(n).is_int() || g.mode(n) == Mode::B => {}
            Op::And | Op::Or => simplify_mask(g, at, n),
            Op::Conv => simplify_extension(g, at, n),
            Op::Shrs => simplify_shift(g, at, n),
            _ => prove_no_wrap(g, at, n),
        }
    }
}

/// What is known in the block of one node.
#[derive(Clone, Copy)]
struct At<'a> {
    oracle: &'a Oracle,
    site: Site,
}

impl At<'_> {
    fn range(self, g: &Graph, n: Node) -> ValueRange {
        self.oracle.range(g, n, self.site)
    }
}

fn fits(range: ValueRange, mode: Mode, signed: bool) -> bool {
    range.least(signed).fits(mode, signed) && range.greatest(signed).fits(mode, signed)
}

fn simplify_mask(g: &mut Edit<'_>, at: At<'_>, n: Node) {
    let ops::Binary { left, right } = g.unpack(n);
    let Some(mask) = g.value(right) else { return };
    let bits = at.oracle.bits(g, left, at.site);
    let (forced, already_so) = if g.op(n) == Op::And { (!mask, bits.zeros()) } else { (mask, bits.ones()) };
    if (forced & !already_so).is_zero() {
        g.merge(NEEDLESS_MASK, n, left);
    } else if (forced | bits.known()).is_all_ones() {
        let value = if g.op(n) == Op::And { bits.ones() & mask } else { bits.ones() | mask };
        g.rewrite(KNOWN_BITS, n, |g| {
            let constant = g.constant(value);
            g.replace(n, constant);
        });
    }
}

fn simplify_extension(g: &mut Edit<'_>, at: At<'_>, n: Node) {
    let ops::Conv { value, how } = g.unpack(n);
    let narrow = g.mode(value);
    if !narrow.is_int() || narrow.bits() >= g.mode(n).bits() {
        return;
    }
    if let Some(ops::Conv { value: whole, .. }) = g.parts(value)
        && g.mode(whole) == g.mode(n)
        && fits(at.range(g, whole), narrow, how.signed)
    {
        g.merge(NEEDLESS_EXTENSION, n, whole);
    } else if how.signed && at.range(g, value).is_non_negative() {
        g.rewrite(UNSIGNED, n, |g| {
            let extended = g.conv(value, g.mode(n), false);
            g.promise(extended, Promises::NON_NEGATIVE);
            g.replace(n, extended);
        });
    }
}

fn simplify_shift(g: &mut Edit<'_>, at: At<'_>, n: Node) {
    let ops::Shift { value, count, .. } = g.unpack(n);
    if at.range(g, value).is_non_negative() {
        g.rewrite(UNSIGNED, n, |g| {
            let shifted = g.create(Op::Shr, g.mode(n), &[value, count], g.attr(n));
            g.replace(n, shifted);
        });
    }
}

fn simplify_division(g: &mut Edit<'_>, at: At<'_>, n: Node) {
    let ops::Division { dividend, divisor, signed, .. } = g.unpack(n);
    let mode = g.mode(dividend);
    if !mode.is_int() {
        return;
    }
    let of_dividend = at.range(g, dividend);
    let of_divisor = at.range(g, divisor);
    if signed {
        let needs_no_sign = of_dividend.is_non_negative() && of_divisor.is_non_negative();
        if !needs_no_sign || !g.rewrite(UNSIGNED, n, |g| g.set_attr(n, Attr::Signed(false))) {
            return;
        }
    }
    if g.op(n) == Op::DivMod {
        return;
    }
    let is_below = ops::Cmp { left: dividend, right: divisor, comparison: Comparison::ULT };
    if at.oracle.compare(g.view(), is_below, at.site) == Some(true) {
        g.rewrite(NEEDLESS_DIVISION, n, |g| {
            let result = if g.op(n) == Op::Mod { dividend } else { g.int(mode, 0) };
            g.replace_result(n, result);
        });
    } else if mode == Mode::I64 && fits(of_dividend, Mode::I32, false) && fits(of_divisor, Mode::I32, false) {
        g.rewrite(NARROW_DIVISION, n, |g| divide_in(g, n, Mode::I32));
    }
}

fn divide_in(g: &mut Edit<'_>, n: Node, narrow: Mode) {
    let ops::Division { memory, dividend, divisor, .. } = g.unpack(n);
    let wide = g.mode(dividend);
    let mut cut = |operand: Node| match g.value(operand) {
        Some(value) => g.constant(value.resize(narrow, false)),
        None => g.conv(operand, narrow, false),
    };
    let dividend = cut(dividend);
    let divisor = cut(divisor);
    let result = g.divide(g.op(n), memory, dividend, divisor, false);
    let extended = g.conv(result, wide, false);
    g.replace_result(n, extended);
}

/// Only what is extended or goes round a loop gains from the promise.
fn prove_no_wrap(g: &mut Edit<'_>, at: At<'_>, n: Node) {
    let gains = |user: Node| g.op(user) == Op::Conv || g.op(user) == Op::Phi && g.is_loop_header(g.block(user));
    if g.is_hoisted(n) || g.promises(n).contains(Promises::NO_WRAP) || !g.users(n).take(4).any(gains) {
        return;
    }
    let ops::Binary { left, right } = g.unpack(n);
    if !g.mode(left).is_int() {
        return;
    }
    let of_left = at.range(g, left);
    if of_left.is_any() {
        return;
    }
    let proved = no_wrap(g.op(n), of_left, at.range(g, right));
    if !g.promises(n).contains(proved) {
        g.rewrite(PROVE_NO_WRAP, n, |g| g.promise(n, proved));
    }
}
