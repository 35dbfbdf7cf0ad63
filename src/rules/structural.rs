//! Constant folding, and the rewrites that an equation over integers cannot express.
//!
//! Each function here tries to rewrite one node, and says whether it did.

use smallvec::SmallVec;

use super::form::is_plain_shift;
use super::phis::{PHI_OF_ONE_VALUE, sole_operand};
use crate::analysis::dataflow::{fold, is_second_result};
use crate::analysis::{Base, Pointer};
use crate::ir::{
    Attr, Builtin, CallFlags, Comparison, Definition, Edit, GlobalFlags, Linkage, Make, Mode, Node, Op, OpFlags,
    Promises, Rewrite, Value, View, ops, proj, shift_distance,
};
use crate::rewrites;

rewrites! { pub(super) ALL:
    FOLD "fold" ConstantEvaluation "An operation on constants is computed.";
    PROJ_OF_TUPLE "proj-of-tuple" Tuple "A Proj of a Tuple is that Tuple's operand.";
    IDENTITY "identity" Algebraic "A Pin, a Confirm, or a Conv or Bitcast to the same mode is its operand.";
    NO_EFFECT "no-effect" Algebraic "Memory after a division or a pure Builtin is the memory before it.";
    DIVIDE_BY_ONE "divide-by-one" Algebraic "Dividing by 1 gives the dividend, and no remainder.";
    MUX_DECIDED "mux-decided" Algebraic "A Mux with a constant selector or equal choices is that choice.";
    CONSTANT_COUNT "constant-count" Algebraic "A constant shift count is reduced to below the width.";
    CONSTANT_RIGHT "constant-right" Algebraic "A Cmp has its constant on the right.";
    POINTERS_COMPARED "pointers-compared" ConstantEvaluation "No object is at null, and known offsets decide equality.";
    OFFSET_ZERO "offset-zero" Algebraic "A pointer moved by 0 is that pointer.";
    OFFSETS_JOINED "offsets-joined" Algebraic "A pointer moved by two constants is moved by their sum.";
    BITCAST_TWICE "bitcast-twice" Algebraic "Two Bitcasts are one.";
    EXTRACT_INSERTED "extract-inserted" Algebraic "An Extract looks through Inserts to its element.";
    BRANCH_ON_NOT "branch-on-not" Algebraic "A Cond on a Not swaps its ways.";
}

pub(super) fn simplify(g: &mut Edit<'_>, n: Node) -> bool {
    match g.op(n) {
        Op::Const => false,
        Op::Proj => simplify_proj(g, n),
        Op::Phi => sole_operand(g, n).is_some_and(|value| g.merge(PHI_OF_ONE_VALUE, n, value)),
        _ => fold_constants(g, n) || simplify_operation(g, n),
    }
}

fn simplify_operation(g: &mut Edit<'_>, n: Node) -> bool {
    match g.op(n) {
        Op::Pin | Op::Confirm | Op::Conv => remove_identity(g, n),
        Op::Bitcast => remove_identity(g, n) || remove_round_trip(g, n),
        Op::Mux => decide_mux(g, n),
        Op::Cmp => simplify_comparison(g, n),
        Op::Add if g.mode(n).is_pointer() => join_offsets(g, n),
        Op::Extract => extract_inserted(g, n),
        Op::Cond => swap_ways(g, n),
        op if op.is(OpFlags::SHIFT) => reduce_count(g, n),
        _ => false,
    }
}

fn fold_constants(g: &mut Edit<'_>, n: Node) -> bool {
    fold(g, n, |operand| g.value(operand)).is_some_and(|value| replace_by_constant(g, FOLD, n, value))
}

fn replace_by_constant(g: &mut Edit<'_>, rewrite: Rewrite, n: Node, value: Value) -> bool {
    g.rewrite(rewrite, n, |g| {
        let constant = g.constant(value);
        g.replace(n, constant);
    })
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
    fold_constants(g, n) || divide_by_one(g, n, tuple)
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
    if !g.mode(left).is_pointer() || !comparison.is_equality() {
        return false;
    }
    let Some(are_equal) = are_equal_pointers(g.view(), left, right) else { return false };
    let holds = are_equal == (comparison == Comparison::EQ);
    replace_by_constant(g, POINTERS_COMPARED, n, holds.into())
}

/// Whether two pointers are equal, if that is known. Those into different objects may be: one can end where the other
/// begins, and the linker may give two names one address.
fn are_equal_pointers(g: View<'_>, left: Node, right: Node) -> Option<bool> {
    let pointer = Pointer::of(&g, left);
    match g.value(right) {
        Some(constant) if constant.is_zero() && is_never_null(g, pointer) => Some(false),
        Some(_) => None,
        None => pointer.distance_to(&Pointer::of(&g, right)).map(|distance| distance == 0),
    }
}

/// Does the pointer lie in, or just past, an object that is sure to exist and not to touch null?
fn is_never_null(g: View<'_>, pointer: Pointer) -> bool {
    if !pointer.is_exact || g.signature().flags.contains(CallFlags::NULL_IS_VALID) {
        return false;
    }
    let size = match pointer.base {
        Base::Frame(slot) => g.context().layout(g.local(slot).ty).size,
        Base::Global(entity) => {
            let global = &g.program()[entity];
            // A weak declaration is null if nothing defines it. A kept symbol may be an absolute one, with any value.
            if global.linkage == Linkage::ExternWeak || global.flags.contains(GlobalFlags::KEPT) {
                return false;
            }
            match &global.definition {
                // The definition that the linker picks may be smaller than ours.
                Definition::Variable(_) if global.is_interposable() => 0,
                Definition::Variable(variable) => g.context().layout(variable.ty).size,
                Definition::Function(_) => 0,
                _ => return false,
            }
        }
        _ => return false,
    };
    u64::try_from(pointer.offset).is_ok_and(|offset| offset <= size)
}

fn join_offsets(g: &mut Edit<'_>, n: Node) -> bool {
    let Some((inner, outer_offset)) = constant_offset(g, n) else { return false };
    if outer_offset == 0 {
        return g.merge(OFFSET_ZERO, n, inner);
    }
    let Some((pointer, inner_offset)) = constant_offset(g, inner) else { return false };
    g.rewrite(OFFSETS_JOINED, n, |g| {
        let joined = g.offset(pointer, inner_offset.wrapping_add(outer_offset));
        if joined != pointer {
            let of_inner = g.promises_where_used(inner);
            g.promise_like(joined, n, of_inner & Promises::IN_BOUNDS);
        }
        g.replace(n, joined);
    })
}

/// The pointer and the offset, if `n` is an Add of a pointer and a constant.
fn constant_offset(g: &Edit<'_>, n: Node) -> Option<(Node, i64)> {
    let (pointer, offset) = g.pointer_and_offset(n)?;
    Some((pointer, g.offset_value(offset)?))
}

fn extract_inserted(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Extract { aggregate, index } = g.unpack(n);
    // The only constant aggregate is all zeros, which is also how an Unknown reads.
    if matches!(g.op(aggregate), Op::Const | Op::Unknown) {
        return replace_by_constant(g, FOLD, n, Value::zero(g.mode(n)));
    }
    let Some(insert) = g.parts::<ops::Insert>(aggregate) else { return false };
    if insert.index == index {
        g.merge(EXTRACT_INSERTED, n, insert.element)
    } else {
        g.rewrite(EXTRACT_INSERTED, n, |g| g.set_input(n, ops::Extract::AGGREGATE, insert.aggregate))
    }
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
