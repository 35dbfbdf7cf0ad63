//! Whether a value that we can compute is also the one that the machine would.

use smallvec::SmallVec;

use crate::ir::{Builtin, CallFlags, Graph, Node, Op, Value, divide, proj};

type Operands = SmallVec<[Value; 3]>;

/// The constant that may take the place of `n`, given the operands' values that `known` knows.
///
/// `n` is a pure scalar node, or the result Proj of a division or a pure Builtin. Unlike [`Graph::evaluate`], this
/// gives `None` wherever the machine may compute something else in this function:
///
/// - The result is a NaN, whose bits differ between machines.
/// - The function has [`CallFlags::STRICT_FP`], and the node computes on floats.
/// - The function has [`CallFlags::FLUSHES_DENORMALS`], and a denormal may be involved.
/// - The division traps, or the target decides how often an `fmuladd` rounds.
pub fn fold(g: &Graph, n: Node, known: impl Fn(Node) -> Option<Value>) -> Option<Value> {
    if !g.mode(n).is_scalar() {
        return None;
    }
    let source = g.producer(n);
    let is_proj = source != n;
    let inputs = if is_proj { value_operands(g, source)? } else { g.inputs(n) };
    let mut operands = Operands::new();
    for &input in inputs {
        operands.push(known(input)?);
    }
    let result = if is_proj { element(g, n, &operands)? } else { g.evaluate(n, &operands)? };
    if only_moves_bits(g, source) || is_portable(g, &operands, result) { Some(result) } else { None }
}

/// Does the function round to nearest, keep denormals, and ignore floating-point exceptions?
pub fn has_plain_floats(g: &Graph) -> bool {
    !g.signature().flags.intersects(CallFlags::STRICT_FP | CallFlags::FLUSHES_DENORMALS)
}

/// The operands but memory of a division or a pure Builtin.
pub(super) fn value_operands(g: &Graph, tuple: Node) -> Option<&[Node]> {
    if !g.op(tuple).is_division() && !g.builtin(tuple).is_some_and(Builtin::is_pure) {
        return None;
    }
    let (_memory, operands) = g.inputs(tuple).split_first()?;
    Some(operands)
}

/// Is this Proj the remainder of a division, or the overflow flag of a Builtin?
pub fn is_second_result(g: &Graph, n: Node) -> bool {
    g.op(g.producer(n)) == Op::Mod || g.proj_number(n) == Some(proj::SECOND)
}

/// The value of a Proj of a division or a pure Builtin.
fn element(g: &Graph, n: Node, operands: &[Value]) -> Option<Value> {
    let tuple = g.producer(n);
    let (first, second) = match (g.builtin(tuple), operands) {
        (Some(Builtin::FMulAdd), _) => return None,
        (Some(builtin), _) => {
            let (value, overflows) = builtin.evaluate(operands)?;
            (value, overflows.into())
        }
        (None, &[dividend, divisor]) => divide(dividend, divisor, g.is_signed(tuple))?,
        (None, _) => return None,
    };
    let value = if is_second_result(g, n) { second } else { first };
    // libFirm's bit counts yield an int whatever they count in.
    Some(value.resize(g.mode(n), false))
}

/// Does the node pass on the bits of a float, but for its sign, whatever number they stand for?
fn only_moves_bits(g: &Graph, n: Node) -> bool {
    matches!(g.op(n), Op::Const | Op::Unknown | Op::Bitcast | Op::Minus | Op::Mux | Op::Pin | Op::Confirm)
        || matches!(g.builtin(n), Some(Builtin::FAbs | Builtin::CopySign))
}

/// Does every machine that may run this function get `result` from `operands`?
fn is_portable(g: &Graph, operands: &[Value], result: Value) -> bool {
    let has_floats = result.mode().is_float() || operands.iter().any(|operand| operand.mode().is_float());
    if !has_floats {
        return true;
    }
    let flags = g.signature().flags;
    if result.is_nan() || flags.contains(CallFlags::STRICT_FP) {
        return false;
    }
    // A result that was rounded up to the smallest normal number may be flushed too, and one that was rounded to -0
    // may be flushed to +0. Only +0 itself is safe.
    let may_be_flushed = |value: &Value| value.is_tiny() && !value.is_zero();
    !flags.contains(CallFlags::FLUSHES_DENORMALS) || !(may_be_flushed(&result) || operands.iter().any(may_be_flushed))
}
