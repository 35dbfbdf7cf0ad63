//! The intrinsics that we model.

use crate::ir::Builtin;

/// What a call of an intrinsic is to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intrinsic {
    /// A hint or a marker, which is dropped.
    Nothing,
    /// Its first argument.
    First,
    /// A Builtin.
    Builtin(Builtin),
    /// The absolute value of an integer.
    Abs,
    /// A Conv from a float that saturates, to a signed integer or not.
    Saturate(bool),
}

/// The name after `llvm.`, without the types that follow it.
pub(super) fn name_of(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::Clz => "ctlz",
        Builtin::Ctz | Builtin::Ffs => "cttz",
        Builtin::Popcount | Builtin::Parity => "ctpop",
        _ => builtin.name(),
    }
}

/// The meaning of the intrinsic whose name follows `llvm.`.
pub(super) fn meaning(name: &[u8]) -> Option<Intrinsic> {
    // What may follow the name proper: nothing, or the overloaded types.
    let is = |stem: &str| {
        matches!(name.strip_prefix(stem.as_bytes()), Some([] | [b'.', b'p' | b'i' | b'f', b'0'..=b'9', ..] | b".bf16"))
    };
    let nothing = ["lifetime.start", "lifetime.end", "assume", "donothing", "experimental.noalias.scope.decl"];
    Some(if name.starts_with(b"dbg.") || nothing.into_iter().any(is) {
        Intrinsic::Nothing
    } else if ["expect", "expect.with.probability", "ssa.copy"].into_iter().any(is) {
        Intrinsic::First
    } else if is("abs") {
        Intrinsic::Abs
    } else if is("fptosi.sat") || is("fptoui.sat") {
        Intrinsic::Saturate(is("fptosi.sat"))
    } else {
        // Ffs and Parity come after the builtins whose names they share.
        Intrinsic::Builtin(Builtin::ALL.iter().copied().find(|&builtin| is(name_of(builtin)))?)
    })
}
