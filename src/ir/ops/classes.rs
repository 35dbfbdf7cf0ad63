//! Views that several ops share.

use super::attr::Access;
use super::info::OpFlags;
use crate::op_part;

op_part! {
    view
    /// An Add, Sub, Mul, Mulh, And, Or, Eor or Cmp.
    pub Binary(left, right) if |g, n| g.op(n).is(OpFlags::BINARY)
}

op_part! {
    view
    /// A Shl, Shr or Shrs.
    pub Shift(value, count) [modulus: Option<u16>] if |g, n| g.op(n).is(OpFlags::SHIFT)
}

op_part! {
    view
    /// A Div, Mod or DivMod.
    pub Division(memory, dividend, divisor) [signed: bool] if |g, n| g.op(n).is(OpFlags::DIVISION)
}

op_part! {
    view
    /// A Load, or a Store, which has one value that it stores.
    pub MemoryAccess(memory, pointer; stored) [access: Access] if |g, n| g.op(n).is(OpFlags::ACCESS)
}

op_part! {
    view
    /// A Cond or Switch.
    pub Branch(selector) if |g, n| g.op(n).is(OpFlags::BRANCH)
}
