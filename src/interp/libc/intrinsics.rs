//! The intrinsics that the IR carries as opaque nodes, and that stand for no library function.

use super::call::{Call, NOTHING, Outcome, Returned, Table, number, truth};
use super::variadic;
use crate::ir::Value;

pub(super) const FUNCTIONS: Table = &[
    ("llvm.va_start", variadic::va_start),
    ("llvm.va_copy", variadic::va_copy),
    ("llvm.va_end llvm.prefetch llvm.sideeffect llvm.assume llvm.invariant.end llvm.fake.use", |_| NOTHING),
    ("llvm.lifetime.start llvm.lifetime.end", |_| NOTHING),
    ("llvm.invariant.start", |_| number(0)),
    // There is one thread.
    ("llvm.threadlocal.address", |c| c.first_argument()),
    ("llvm.launder.invariant.group llvm.strip.invariant.group", |c| c.first_argument()),
    // These two give what a back end answers when nothing has worked the question out.
    ("llvm.is.constant", |_| truth(false)),
    ("llvm.objectsize", |c| number(if c.word(1)? == 0 { -1 } else { 0 })),
    ("llvm.get.rounding", |_| number(1)),
    ("llvm.ptrmask", |c| Ok(Returned::Scalar(c.value(0)? & c.value(1)?))),
    ("llvm.bitreverse", bit_reverse),
    ("llvm.uadd.sat", |c| unsigned_saturated(c, u128::saturating_add)),
    ("llvm.usub.sat", |c| unsigned_saturated(c, u128::saturating_sub)),
    ("llvm.sadd.sat", |c| signed_saturated(c, i128::saturating_add)),
    ("llvm.ssub.sat", |c| signed_saturated(c, i128::saturating_sub)),
    ("llvm.ucmp", |c| number(c.value(0)?.bits().cmp(&c.value(1)?.bits()) as i64)),
    ("llvm.scmp", |c| number(c.value(0)?.signed().cmp(&c.value(1)?.signed()) as i64)),
];

fn bit_reverse(c: &mut Call) -> Outcome {
    let value = c.value(0)?;
    let reversed = value.bits().reverse_bits() >> (128 - value.mode().bits());
    Ok(Returned::Scalar(Value::from_bits(value.mode(), reversed)))
}

fn unsigned_saturated(c: &mut Call, operation: fn(u128, u128) -> u128) -> Outcome {
    let mode = c.value(0)?.mode();
    let largest = !Value::zero(mode);
    let exact = operation(c.value(0)?.bits(), c.value(1)?.bits());
    Ok(Returned::Scalar(Value::from_bits(mode, exact.min(largest.bits()))))
}

fn signed_saturated(c: &mut Call, operation: fn(i128, i128) -> i128) -> Outcome {
    let mode = c.value(0)?.mode();
    let least = Value::signed_min(mode).signed();
    let exact = operation(c.value(0)?.signed(), c.value(1)?.signed());
    Ok(Returned::Scalar(Value::int(mode, exact.clamp(least, !least))))
}
