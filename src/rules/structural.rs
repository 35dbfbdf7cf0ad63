//! Constant folding, and the rewrites that an equation over integers cannot express.

use smallvec::SmallVec;

use super::{PHI_OF_ONE_VALUE, sole_operand};
use crate::analysis::{Base, Pointer};
use crate::ir::{
    Attr, Builtin, Comparison, Definition, Edit, Graph, Linkage, Make, Mode, Node, Op, Value, divide, proj,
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

#[inline]
pub(super) fn simplify(g: &mut Edit<'_>, n: Node) -> bool {
    let op = g.op(n);
    match op {
        Op::Const | Op::Address | Op::Load | Op::Store | Op::Call | Op::Jmp | Op::Block => return false,
        Op::Proj => return simplify_proj(g, n),
        Op::Phi => return sole_operand(g, n).is_some_and(|value| g.merge(PHI_OF_ONE_VALUE, n, value)),
        _ => {}
    }
    if g.mode(n).is_scalar()
        && let Some(value) = constants(g, g.inputs(n)).and_then(|operands| g.evaluate(n, &operands))
        && fold(g, n, value)
    {
        return true;
    }
    match (op, g.inputs(n)) {
        (Op::Pin | Op::Confirm | Op::Conv | Op::Bitcast, &[value, ..]) if g.mode(value) == g.mode(n) => {
            g.merge(IDENTITY, n, value)
        }
        (Op::Bitcast, &[inner]) if g.op(inner) == Op::Bitcast && g.mode(g.input(inner, 0)) == g.mode(n) => {
            // A pointer that went through an integer is not the pointer that it was.
            !g.mode(n).is_pointer() && g.merge(BITCAST_TWICE, n, g.input(inner, 0))
        }
        (Op::Mux, &[selector, if_false, if_true]) if g.is_const(selector) || if_false == if_true => {
            let is_false = g.value(selector).is_some_and(Value::is_zero);
            g.merge(MUX_DECIDED, n, if is_false { if_false } else { if_true })
        }
        (Op::Shl | Op::Shr | Op::Shrs, _) => reduce_count(g, n),
        (Op::Cmp, &[left, right]) if g.is_const(left) && !g.is_const(right) => g.rewrite(CONSTANT_RIGHT, n, |g| {
            let swapped = g.comparison(n).map_or(Attr::None, |test| Attr::Compare(test.swapped()));
            let new = g.create(Op::Cmp, Mode::B, &[right, left], swapped);
            g.replace(n, new);
        }),
        (Op::Cmp, &[left, right]) if g.mode(left).is_pointer() => compare_pointers(g, n, left, right),
        (Op::Add, _) if g.mode(n).is_pointer() => join_offsets(g, n),
        (Op::Extract, _) => extract(g, n),
        (Op::Cond, &[selector]) if g.op(selector) == Op::Not => g.rewrite(BRANCH_ON_NOT, n, |g| {
            g.set_input(n, 0, g.input(selector, 0));
            let ways: SmallVec<[_; 2]> = g.users(n).filter_map(|way| Some((way, g.proj_number(way)?))).collect();
            ways.into_iter().for_each(|(way, number)| g.set_attr(way, Attr::Number(number ^ 1)));
        }),
        _ => false,
    }
}

#[inline]
fn constants(g: &Graph, nodes: &[Node]) -> Option<SmallVec<[Value; 3]>> {
    nodes.iter().all(|&n| g.is_const(n)).then(|| nodes.iter().filter_map(|&n| g.value(n)).collect())
}

/// The bits of a computed NaN differ between machines, so those are left to the machine.
fn fold(g: &mut Edit<'_>, n: Node, value: Value) -> bool {
    (!value.is_nan() || g.op(n) == Op::Bitcast)
        && g.rewrite(FOLD, n, |g| {
            let constant = g.constant(value);
            g.replace(n, constant);
        })
}

#[inline]
fn simplify_proj(g: &mut Edit<'_>, n: Node) -> bool {
    let (tuple, number) = (g.input(n, 0), g.proj_number(n).unwrap_or(0));
    let op = g.op(tuple);
    if op == Op::Tuple {
        return g.mode(n) != Mode::X && g.merge(PROJ_OF_TUPLE, n, g.input(tuple, number as usize));
    }
    if !op.is_division() && !g.builtin(tuple).is_some_and(Builtin::is_pure) {
        return false;
    }
    if number == proj::MEMORY {
        return g.merge(NO_EFFECT, n, g.input(tuple, 0));
    }
    let is_second = op == Op::Mod || number == proj::SECOND;
    let value = match (g.builtin(tuple), constants(g, &g.inputs(tuple)[1..])) {
        // The target decides whether this rounds once or twice.
        (Some(Builtin::FMulAdd), _) | (Some(_), None) => None,
        (Some(builtin), Some(arguments)) => builtin.evaluate(&arguments).map(|(value, flag)| (value, flag.into())),
        (None, Some(operands)) => divide(operands[0], operands[1], g.is_signed(tuple)),
        (None, None) => {
            let is_one = g.mode(n).is_int() && g.value(g.input(tuple, 2)).is_some_and(|divisor| divisor.signed() == 1);
            return is_one
                && g.rewrite(DIVIDE_BY_ONE, n, |g| {
                    let result = if is_second { g.int(g.mode(n), 0) } else { g.input(tuple, 1) };
                    g.replace(n, result);
                });
        }
    };
    value.is_some_and(|(first, second)| fold(g, n, if is_second { second } else { first }.resize(g.mode(n), false)))
}

/// Brings a shift by a constant into the form that rules match.
fn reduce_count(g: &mut Edit<'_>, n: Node) -> bool {
    let (mode, Some(count), Attr::Shift(modulus)) = (g.mode(n), g.value(g.input(n, 1)), g.attr(n)) else {
        return false;
    };
    if modulus.is_none() && count.mode() == mode && count.as_count(mode).is_some() {
        return false;
    }
    let count = (count.bits() % modulus.map_or(mode.bits().next_power_of_two().into(), u128::from)) as u32;
    g.rewrite(CONSTANT_COUNT, n, |g| {
        let new = match g.op(n) {
            Op::Shl | Op::Shr if count >= mode.bits() => g.int(mode, 0),
            op => g.shift_by(op, g.input(n, 0), count.min(mode.bits() - 1)),
        };
        g.replace(n, new);
    })
}

fn compare_pointers(g: &mut Edit<'_>, n: Node, left: Node, right: Node) -> bool {
    let Some(test) = g.comparison(n).filter(|test| test.is_equality()) else { return false };
    let pointer = Pointer::of(g, left);
    let are_equal = match g.value(right) {
        Some(constant) => {
            let size = match pointer.base {
                Base::Frame(slot) => g.context().layout(g.local(slot).ty).size,
                Base::Global(entity) => match &g.program()[entity] {
                    global if global.linkage == Linkage::ExternWeak => return false,
                    global if let Definition::Variable(variable) = &global.definition => {
                        g.context().layout(variable.ty).size
                    }
                    global if let Definition::Function(_) = global.definition => 0,
                    _ => return false,
                },
                Base::Parameter | Base::Other => return false,
            };
            (constant.is_zero() && pointer.is_exact && pointer.offset as u64 <= size).then_some(false)
        }
        None => pointer.distance_to(&Pointer::of(g, right)).map(|distance| distance == 0),
    };
    are_equal.is_some_and(|are_equal| {
        g.rewrite(POINTERS_COMPARED, n, |g| {
            let outcome = g.constant(are_equal == (test == Comparison::EQ));
            g.replace(n, outcome);
        })
    })
}

fn join_offsets(g: &mut Edit<'_>, n: Node) -> bool {
    match Pointer::step(g, n) {
        Some((pointer, Some(0))) => g.merge(OFFSET_ZERO, n, pointer),
        Some((inner, Some(second))) if g.op(inner) == Op::Add => {
            let Some((pointer, Some(first))) = Pointer::step(g, inner) else { return false };
            g.rewrite(OFFSETS_JOINED, n, |g| {
                let new = g.offset(pointer, first.wrapping_add(second));
                g.replace(n, new);
            })
        }
        _ => false,
    }
}

fn extract(g: &mut Edit<'_>, n: Node) -> bool {
    let aggregate = g.input(n, 0);
    match g.op(aggregate) {
        Op::Const | Op::Unknown => fold(g, n, Value::zero(g.mode(n))),
        Op::Insert if g.attr(aggregate) == g.attr(n) => g.merge(EXTRACT_INSERTED, n, g.input(aggregate, 1)),
        Op::Insert => g.rewrite(EXTRACT_INSERTED, n, |g| g.set_input(n, 0, g.input(aggregate, 0))),
        _ => false,
    }
}
