//! Which carried instructions need no `freeze`: they make no poison, and their operands bring none.

use memchr::memmem;

use crate::format::llvm::flags::promised_by;
use crate::format::scan::{Scanner, decimal};
use crate::ir::{Effect, Graph, Node, OpaqueFlags, Promises, TypeKind, View, ops};

/// The beginnings of the names of intrinsics that have a result for all arguments.
#[rustfmt::skip]
const TOTAL_INTRINSICS: [&str; 29] = [
    "sqrt.", "fabs.", "fma.", "fmuladd.", "floor.", "ceil.", "trunc.", "rint.", "round.", "copysign.", "minnum.",
    "maxnum.", "sin.", "cos.", "pow", "exp.", "log.", "bitreverse.", "bswap.", "ctpop.", "smin.", "smax.", "umin.",
    "umax.", "sadd.", "uadd.", "ssub.", "usub.", "threadlocal.address",
];

/// May this opaque node yield poison?
#[rustfmt::skip]
pub(super) fn may_yield_poison(g: View<'_>, n: Node) -> bool {
    let ops::Opaque { operands, opaque } = g.unpack(n);
    if opaque.flags.contains(OpaqueFlags::ATOMIC_LOAD) {
        return false;
    }
    let mut s = Scanner::new(&g.context()[opaque.text]);
    let instruction = s.word();
    let has_flag = s.peek_word() == b"samesign" || has_poison_flag(s);
    if has_flag || operands.iter().any(|&operand| has_undefined_lane(&g, operand)) {
        return true;
    }
    match (instruction, operands) {
        (
            | b"add" | b"sub" | b"mul" | b"and" | b"or" | b"xor" | b"icmp" | b"fcmp" | b"select" | b"bitcast" | b"sext"
            | b"zext" | b"trunc" | b"fadd" | b"fsub" | b"fmul" | b"fdiv" | b"fneg" | b"fpext" | b"fptrunc" | b"sitofp"
            | b"uitofp" | b"shufflevector" | b"atomicrmw" | b"cmpxchg",
            _,
        ) => false,
        (b"insertelement" | b"extractelement", &[vector, .., index]) => {
            let TypeKind::Vector(_, lanes) = g.context()[g.context().type_of(g.mode(vector))] else { return true };
            g.value(index).is_none_or(|index| index.bits() >= lanes.into())
        }
        (b"shl" | b"lshr" | b"ashr", &[_, counts]) => !is_small_splat(&g, counts),
        (b"call", _) => !operands.iter().take(2).any(|&callee| is_total_intrinsic(g, callee)),
        _ => true,
    }
}

fn has_poison_flag(mut s: Scanner<'_>) -> bool {
    while let Some(promises) = promised_by(s.word()) {
        if !Promises::LIBERTIES.contains(promises) {
            return true;
        }
    }
    false
}

fn constant_text(g: &Graph, n: Node) -> Option<&[u8]> {
    let ops::Opaque { opaque, .. } = g.parts(n)?;
    (opaque.effect == Effect::Constant).then(|| &g.context()[opaque.text])
}

fn has_undefined_lane(g: &Graph, n: Node) -> bool {
    let says = |text: &[u8], word: &str| memmem::find(text, word.as_bytes()).is_some();
    constant_text(g, n).is_some_and(|text| says(text, "poison") || says(text, "undef"))
}

/// Is this a constant like `splat (i32 5)`, whose number is below its width?
fn is_small_splat(g: &Graph, n: Node) -> bool {
    let mut s = Scanner::new(constant_text(g, n).unwrap_or_default());
    if !s.eat_word("splat") || !s.eat(b'(') {
        return false;
    }
    let width = s.peek_word().get(1..).and_then(decimal);
    s.typed_integer().is_some_and(|count| Some(count) < width)
}

fn is_total_intrinsic(g: View<'_>, callee: Node) -> bool {
    let name = g.addressed(callee).and_then(|entity| g.program()[entity].name.as_bytes().strip_prefix(b"llvm."));
    name.is_some_and(|name| TOTAL_INTRINSICS.iter().any(|start| name.starts_with(start.as_bytes())))
}
