//! Rewrites of pointers: their offsets, their comparisons, and their conversions to integers.
//!
//! A pointer that went through an integer is not the pointer that it was, since it may reach other objects. So only its
//! address is looked through to.

use super::constants::replace_by_constant;
use crate::analysis::Pointer;
use crate::analysis::dataflow::is_never_null;
use crate::ir::{Comparison, Edit, Graph, Make, Node, Op, Promises, Value, View, ops};
use crate::rewrites;

rewrites! { pub(super) ALL:
    POINTERS_COMPARED "pointers-compared" ConstantEvaluation "No object is at null, and known offsets decide equality.";
    OFFSETS_COMPARED "offsets-compared" Algebraic "Two steps from one pointer are equal if their offsets are.";
    CONVERSIONS_COMPARED "conversions-compared" Algebraic "Addresses compare alike as pointers and as integers.";
    CHOICE_COMPARED "choice-compared" Algebraic "A test that each choice of a Mux decides is a test of its selector.";
    OFFSET_ZERO "offset-zero" Algebraic "A pointer moved by 0 is that pointer.";
    OFFSETS_JOINED "offsets-joined" Algebraic "A pointer moved by two constants is moved by their sum.";
    OFFSETS_SUBTRACTED "offsets-subtracted" Algebraic "Two steps from one pointer are as far apart as their offsets.";
    ADDRESS_RESTORED "address-restored" Algebraic "An integer that goes through a pointer stays the same.";
    NULL_CHOSEN "null-chosen" Algebraic "A Mux that gives null in place of a null pointer is that pointer.";
}

/// The operand of a Conv between a pointer and an integer of the same width, in either direction.
fn converted(g: &Graph, n: Node) -> Option<Node> {
    let ops::Conv { value, .. } = g.parts(n)?;
    let from = g.mode(value);
    let to = g.mode(n);
    let keeps_address = from.is_pointer() && to == from.as_int() || to.is_pointer() && from == to.as_int();
    keeps_address.then_some(value)
}

pub(super) fn undo_conversion(g: &mut Edit<'_>, n: Node) -> bool {
    let Some(original) = converted(g, n).and_then(|between| converted(g, between)) else { return false };
    g.mode(n).is_int() && g.merge(ADDRESS_RESTORED, n, original)
}

pub(super) fn choose_null(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Mux { selector, if_false, if_true } = g.unpack(n);
    let Some(ops::Cmp { left, right, comparison }) = g.parts(selector) else { return false };
    if !g.mode(n).is_pointer() || !g.value(right).is_some_and(Value::is_zero) {
        return false;
    }
    let is_same = match comparison {
        Comparison::EQ => if_false == left && if_true == right,
        Comparison::NE => if_true == left && if_false == right,
        _ => false,
    };
    is_same && g.merge(NULL_CHOSEN, n, left)
}

/// The offsets of two pointers from a third. `None` stands for a pointer that is the third itself.
struct Offsets {
    left: Option<Node>,
    right: Option<Node>,
}

impl Offsets {
    fn between(g: &Graph, left: Node, right: Node) -> Option<Offsets> {
        let step = |n: Node| g.pointer_and_offset(n).filter(|&(_, offset)| g.mode(offset) == g.mode(n).as_int());
        match (step(left), step(right)) {
            (Some((base, offset)), _) if base == right => Some(Offsets { left: Some(offset), right: None }),
            (_, Some((base, offset))) if base == left => Some(Offsets { left: None, right: Some(offset) }),
            (Some((ours, left)), Some((theirs, right))) if ours == theirs => {
                Some(Offsets { left: Some(left), right: Some(right) })
            }
            _ => None,
        }
    }

    /// Both as nodes, for steps from a pointer like this one.
    fn make(&self, g: &mut Edit<'_>, pointer: Node) -> (Node, Node) {
        let zero = g.int(g.mode(pointer).as_int(), 0);
        (self.left.unwrap_or(zero), self.right.unwrap_or(zero))
    }
}

pub(super) fn subtract(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Sub { left, right } = g.unpack(n);
    let as_pointer = |n: Node| if g.mode(n).is_pointer() { Some(n) } else { converted(g, n) };
    let (Some(left), Some(right)) = (as_pointer(left), as_pointer(right)) else { return false };
    if g.mode(n) != g.mode(left).as_int() {
        return false;
    }
    let Some(offsets) = Offsets::between(g, left, right) else { return false };
    g.rewrite(OFFSETS_SUBTRACTED, n, |g| {
        let (left, right) = offsets.make(g, left);
        let distance = g.sub(left, right);
        g.replace(n, distance);
    })
}

pub(super) fn simplify_comparison(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(n);
    if !comparison.is_signed() && compare_unconverted(g, n) {
        return true;
    }
    if !g.mode(left).is_pointer() || !comparison.is_equality() {
        return false;
    }
    if let Some(are_equal) = are_equal_pointers(g.view(), left, right) {
        let holds = are_equal == (comparison == Comparison::EQ);
        return replace_by_constant(g, POINTERS_COMPARED, n, holds.into());
    }
    if g.op(left) == Op::Mux {
        return test_choice(g, n);
    }
    let Some(offsets) = Offsets::between(g, left, right) else { return false };
    g.rewrite(OFFSETS_COMPARED, n, |g| {
        let (left, right) = offsets.make(g, left);
        let test = g.cmp(comparison, left, right);
        g.replace(n, test);
    })
}

/// `n` tests a Mux for equality.
fn test_choice(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(n);
    let ops::Mux { selector, if_false, if_true } = g.unpack(left);
    let is_equal = |choice: Node| are_equal_pointers(g.view(), choice, right);
    let (Some(when_false), Some(when_true)) = (is_equal(if_false), is_equal(if_true)) else { return false };
    g.rewrite(CHOICE_COMPARED, n, |g| {
        let wants_equal = comparison == Comparison::EQ;
        let if_false = g.constant(when_false == wants_equal);
        let if_true = g.constant(when_true == wants_equal);
        let outcome = g.mux(selector, if_false, if_true);
        g.replace(n, outcome);
    })
}

fn compare_unconverted(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(n);
    let Some(left) = converted(g, left) else { return false };
    let other = converted(g, right).filter(|&other| g.mode(other) == g.mode(left));
    if other.is_none() && !g.value(right).is_some_and(Value::is_zero) {
        return false;
    }
    g.rewrite(CONVERSIONS_COMPARED, n, |g| {
        let right = other.unwrap_or_else(|| g.constant(Value::zero(g.mode(left))));
        let test = g.cmp(comparison, left, right);
        g.replace(n, test);
    })
}

/// Whether two pointers are equal, if that is known. Those into different objects may be: one can end where the other
/// begins, and the linker may give two names one address.
fn are_equal_pointers(g: View<'_>, left: Node, right: Node) -> Option<bool> {
    if left == right {
        return Some(true);
    }
    let pointer = Pointer::of(&g, left);
    match g.value(right) {
        Some(constant) if constant.is_zero() && is_never_null(g, pointer) => Some(false),
        Some(_) => None,
        None => pointer.distance_to(&Pointer::of(&g, right)).map(|distance| distance == 0),
    }
}

pub(super) fn join_offsets(g: &mut Edit<'_>, n: Node) -> bool {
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
