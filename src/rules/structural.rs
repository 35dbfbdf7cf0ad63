//! The rewrites that an equation over integers cannot express.
//!
//! Each function here, and in the files that this one calls, tries to rewrite one node, and says whether it did.

use smallvec::SmallVec;

use super::constants::{FOLD, fold_constants, replace_by_constant};
use super::form::is_plain_shift;
use super::phis::{PHI_OF_ONE_VALUE, sole_operand};
use super::{aggregates, bits, pointers, promised};
use crate::analysis::dataflow::is_second_result;
use crate::ir::{
    Attr, Builtin, Edit, Make, Mode, Node, Op, OpFlags, Promises, Rewrite, Value, ops, proj, shift_distance,
};
use crate::rewrites;

pub(super) const ALL: [&[Rewrite]; 6] = [&[FOLD], OWN, aggregates::ALL, bits::ALL, pointers::ALL, promised::ALL];

rewrites! { OWN:
    PROJ_OF_TUPLE "proj-of-tuple" Tuple "A Proj of a Tuple is that Tuple's operand.";
    IDENTITY "identity" Algebraic "A Pin, a Confirm, or a Conv or Bitcast to the same mode is its operand.";
    NO_EFFECT "no-effect" Algebraic "Memory after a division or a pure Builtin is the memory before it.";
    DIVIDE_BY_ONE "divide-by-one" Algebraic "Dividing by 1 gives the dividend, and no remainder.";
    EXACT_DIVISION "exact-division" Algebraic "A division by a power of two that leaves no remainder is a shift.";
    OVERFLOW_IGNORED "overflow-ignored" Algebraic "Arithmetic whose overflow flag nothing reads is plain arithmetic.";
    MUX_DECIDED "mux-decided" Algebraic "A Mux with a constant selector or equal choices is that choice.";
    CONSTANT_COUNT "constant-count" Algebraic "A constant shift count is reduced to below the width.";
    CONSTANT_RIGHT "constant-right" Algebraic "A Cmp has its constant on the right.";
    BITCAST_TWICE "bitcast-twice" Algebraic "Two Bitcasts are one.";
    BRANCH_ON_NOT "branch-on-not" Algebraic "A Cond on a Not swaps its ways.";
}

pub(super) fn simplify(g: &mut Edit<'_>, n: Node) -> bool {
    match g.op(n) {
        Op::Const => false,
        Op::Proj => simplify_proj(g, n),
        Op::Phi => sole_operand(g, n).is_some_and(|value| g.merge(PHI_OF_ONE_VALUE, n, value)),
        _ => g.inputs(n).iter().all(|&input| g.is_const(input)) && fold_constants(g, n) || simplify_operation(g, n),
    }
}

fn simplify_operation(g: &mut Edit<'_>, n: Node) -> bool {
    match g.op(n) {
        Op::Pin | Op::Confirm => remove_identity(g, n),
        Op::Conv => remove_identity(g, n) || pointers::undo_conversion(g, n) || bits::skip_unneeded(g, n),
        Op::And => bits::skip_unneeded(g, n),
        Op::Sub => pointers::subtract(g, n),
        Op::Mul => promised::undo_division(g, n),
        Op::Bitcast => remove_identity(g, n) || remove_round_trip(g, n),
        Op::Mux => decide_mux(g, n) || pointers::choose_null(g, n),
        Op::Cmp => simplify_comparison(g, n),
        Op::Add if g.mode(n).is_pointer() => pointers::join_offsets(g, n),
        Op::Extract => aggregates::extract(g, n),
        Op::Insert => aggregates::find_original(g, n),
        Op::Cond => swap_ways(g, n),
        op if op.is(OpFlags::SHIFT) => reduce_count(g, n) || promised::undo_shift(g, n) || bits::skip_unneeded(g, n),
        _ => false,
    }
}

fn simplify_proj(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Proj { tuple, number } = g.unpack(n);
    if let Some(ops::Tuple { elements }) = g.parts(tuple) {
        let element = elements[number as usize];
        return g.mode(n) != Mode::X && g.merge(PROJ_OF_TUPLE, n, element);
    }
    if !g.op(tuple).is_division() && !g.builtin(tuple).is_some_and(Builtin::is_pure) {
        return false;
    }
    if number == proj::MEMORY {
        return g.memory_input(tuple).is_some_and(|before| g.merge(NO_EFFECT, n, before));
    }
    fold_constants(g, n)
        || divide_by_one(g, n, tuple)
        || divide_by_power_of_two(g, n, tuple)
        || ignore_overflow(g, n, tuple)
}

/// `n` is a result of `tuple`.
fn divide_by_one(g: &mut Edit<'_>, n: Node, tuple: Node) -> bool {
    let Some(ops::Division { dividend, divisor, .. }) = g.parts(tuple) else { return false };
    // The signed reading leaves out mode `b`, where 1 is also -1 and the division may trap.
    let is_one = g.mode(n).is_int() && g.value(divisor).is_some_and(|divisor| divisor.signed() == 1);
    if !is_one {
        false
    } else if is_second_result(g, n) {
        replace_by_constant(g, DIVIDE_BY_ONE, n, Value::zero(g.mode(n)))
    } else {
        g.merge(DIVIDE_BY_ONE, n, dividend)
    }
}

/// Other divisions by constants wait for `constant-operations`. The difference of two pointers has this one.
fn divide_by_power_of_two(g: &mut Edit<'_>, n: Node, tuple: Node) -> bool {
    let Some(ops::Div { dividend, divisor, signed, .. }) = g.parts(tuple) else { return false };
    if !g.mode(n).is_int() || !g.promises(tuple).contains(Promises::EXACT) {
        return false;
    }
    let Some(count) = g.value(divisor).filter(|it| !it.is_negative()).and_then(Value::exact_log2) else { return false };
    g.rewrite(EXACT_DIVISION, n, |g| {
        let shifted = g.shift_by(if signed { Op::Shrs } else { Op::Shr }, dividend, count);
        if shifted != dividend {
            g.promise(shifted, Promises::EXACT);
        }
        g.replace(n, shifted);
    })
}

/// `n` is a result of `tuple`.
fn ignore_overflow(g: &mut Edit<'_>, n: Node, tuple: Node) -> bool {
    let Some(ops::Builtin { builtin, arguments: &[left, right], .. }) = g.parts(tuple) else { return false };
    let op = match builtin {
        Builtin::SAddOverflow | Builtin::UAddOverflow => Op::Add,
        Builtin::SSubOverflow | Builtin::USubOverflow => Op::Sub,
        Builtin::SMulOverflow | Builtin::UMulOverflow => Op::Mul,
        _ => return false,
    };
    if g.proj(tuple, proj::SECOND).is_some() || g.mode(n) != g.mode(left) {
        return false;
    }
    g.rewrite(OVERFLOW_IGNORED, n, |g| {
        let plain = g.make(op, g.mode(n), &[left, right], Attr::None);
        g.replace(n, plain);
    })
}

fn remove_identity(g: &mut Edit<'_>, n: Node) -> bool {
    let &[value, ..] = g.inputs(n) else { return false };
    g.mode(value) == g.mode(n) && g.merge(IDENTITY, n, value)
}

fn remove_round_trip(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Bitcast { value: inner } = g.unpack(n);
    let Some(ops::Bitcast { value }) = g.parts(inner) else { return false };
    // A pointer that went through an integer is not the pointer that it was: it may reach other objects.
    g.mode(value) == g.mode(n) && !g.mode(n).is_pointer() && g.merge(BITCAST_TWICE, n, value)
}

fn decide_mux(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Mux { selector, if_false, if_true } = g.unpack(n);
    let choice = match g.value(selector) {
        Some(selector) if selector.is_zero() => if_false,
        Some(_) => if_true,
        None if if_false == if_true => if_true,
        None => return false,
    };
    g.merge(MUX_DECIDED, n, choice)
}

/// Brings a shift by a constant into the form that rules match.
fn reduce_count(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Shift { value, count, modulus } = g.unpack(n);
    let Some(count) = g.value(count) else { return false };
    if is_plain_shift(g, n) {
        return false;
    }
    let mode = g.mode(n);
    let distance = shift_distance(mode, modulus, count);
    g.rewrite(CONSTANT_COUNT, n, |g| {
        let new = match g.op(n) {
            Op::Shl | Op::Shr if distance >= mode.bits() => g.int(mode, 0),
            op => g.shift_by(op, value, distance.min(mode.bits() - 1)),
        };
        g.replace(n, new);
    })
}

fn simplify_comparison(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(n);
    if g.is_const(left) && !g.is_const(right) {
        return g.rewrite(CONSTANT_RIGHT, n, |g| {
            let swapped = g.cmp(comparison.swapped(), right, left);
            g.replace(n, swapped);
        });
    }
    pointers::simplify_comparison(g, n) || promised::simplify_comparison(g, n)
}

fn swap_ways(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Cond { selector } = g.unpack(n);
    let Some(ops::Not { value }) = g.parts(selector) else { return false };
    g.rewrite(BRANCH_ON_NOT, n, |g| {
        g.set_input(n, ops::Cond::SELECTOR, value);
        let users: SmallVec<[Node; 2]> = g.users(n).collect();
        for way in users {
            match g.proj_number(way) {
                Some(proj::FALSE) => g.set_attr(way, Attr::Number(proj::TRUE)),
                Some(proj::TRUE) => g.set_attr(way, Attr::Number(proj::FALSE)),
                _ => {}
            }
        }
    })
}
