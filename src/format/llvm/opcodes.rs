//! The ops for LLVM's arithmetic instructions and predicates.

use crate::ir::{Attr, Comparison, Conversion, Op};

/// An operation that is both an instruction and a constant expression.
#[derive(Clone, Copy)]
pub(super) enum Arithmetic {
    Binary {
        op: Op,
        attr: Attr,
        is_float: bool,
    },
    Cast {
        op: Op,
        attr: Attr,
    },
    /// A cast that we do not model.
    OtherCast,
}

pub(super) fn arithmetic(word: &[u8]) -> Option<Arithmetic> {
    let int = |op, attr| Arithmetic::Binary { op, attr, is_float: false };
    let float = |op, attr| Arithmetic::Binary { op, attr, is_float: true };
    let conv =
        |signed| Arithmetic::Cast { op: Op::Conv, attr: Attr::Convert(Conversion { signed, saturating: false }) };
    Some(match word {
        b"add" => int(Op::Add, Attr::None),
        b"sub" => int(Op::Sub, Attr::None),
        b"mul" => int(Op::Mul, Attr::None),
        b"and" => int(Op::And, Attr::None),
        b"or" => int(Op::Or, Attr::None),
        b"xor" => int(Op::Eor, Attr::None),
        b"shl" => int(Op::Shl, Attr::Shift(None)),
        b"lshr" => int(Op::Shr, Attr::Shift(None)),
        b"ashr" => int(Op::Shrs, Attr::Shift(None)),
        b"sdiv" => int(Op::Div, Attr::Signed(true)),
        b"udiv" => int(Op::Div, Attr::Signed(false)),
        b"srem" => int(Op::Mod, Attr::Signed(true)),
        b"urem" => int(Op::Mod, Attr::Signed(false)),
        b"fadd" => float(Op::Add, Attr::None),
        b"fsub" => float(Op::Sub, Attr::None),
        b"fmul" => float(Op::Mul, Attr::None),
        b"fdiv" => float(Op::Div, Attr::Signed(false)),
        b"frem" => float(Op::Mod, Attr::Signed(false)),
        b"sext" | b"fptosi" | b"sitofp" => conv(true),
        b"zext" | b"trunc" | b"fptoui" | b"uitofp" | b"fpext" | b"fptrunc" | b"ptrtoint" | b"inttoptr" => conv(false),
        b"bitcast" => Arithmetic::Cast { op: Op::Bitcast, attr: Attr::None },
        b"addrspacecast" | b"ptrtoaddr" => Arithmetic::OtherCast,
        _ => return None,
    })
}

/// The comparison for a predicate of `icmp`.
pub(super) fn integer_predicate(word: &[u8]) -> Option<Comparison> {
    Some(match word {
        b"eq" => Comparison::EQ,
        b"ne" => Comparison::NE,
        b"ult" => Comparison::ULT,
        b"ule" => Comparison::ULE,
        b"ugt" => Comparison::UGT,
        b"uge" => Comparison::UGE,
        b"slt" => Comparison::SLT,
        b"sle" => Comparison::SLE,
        b"sgt" => Comparison::SGT,
        b"sge" => Comparison::SGE,
        _ => return None,
    })
}

/// The predicates of `fcmp`, by their [relations](Comparison::relation).
pub(super) const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "olt", "ole", "ogt", "oge", "one", "ord", "uno", "ueq", "ult", "ule", "ugt", "uge", "une", "true"];

/// The comparison for a predicate of `fcmp`.
pub(super) fn float_predicate(word: &[u8]) -> Option<Comparison> {
    let relation = FLOAT_PREDICATES.iter().position(|name| name.as_bytes() == word)?;
    Some(Comparison::new(relation as u8, false))
}
