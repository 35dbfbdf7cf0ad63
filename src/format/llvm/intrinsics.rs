//! The tables that say what becomes of each intrinsic, and of each operand bundle.

use crate::ir::{Builtin, OpaqueFlags, Unmodelled};

/// What a call of an intrinsic is to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intrinsic {
    /// A hint, or debug information on a variable. It is dropped.
    Nothing,
    /// A promise that its argument is true. It is dropped, unless that is the literal `false`.
    Assume,
    /// Its first argument.
    First,
    /// Its first argument, which is expected to equal the second.
    Expect,
    /// The start or the end of a slot's lifetime.
    Lifetime(Builtin),
    /// A Builtin.
    Builtin(Builtin),
    /// The absolute value of an integer.
    Abs,
    /// Whether its argument is a constant to the compiler.
    IsConstant,
    /// -1, 0 or 1, as one integer is below, at or above another.
    Order { signed: bool },
    /// A Conv from a float that saturates.
    Saturate { signed: bool },
    /// An opaque node with these flags.
    Opaque(OpaqueFlags),
    /// The body that calls it is carried whole.
    Unmodelled(Unmodelled),
}

/// The flags of an intrinsic that just computes something, or touches the memory that it is given.
pub(super) const ORDINARY: OpaqueFlags = OpaqueFlags::PORTABLE.union(OpaqueFlags::NO_UNWIND);

/// The name of a builtin's intrinsic, after `llvm.` and without the types that follow it.
pub(super) fn name_of(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::Clz => "ctlz",
        Builtin::Ctz | Builtin::Ffs => "cttz",
        Builtin::Popcount | Builtin::Parity => "ctpop",
        _ => builtin.name(),
    }
}

/// A name without the overloaded types at its end.
fn stem(name: &[u8]) -> &[u8] {
    let is_type = |rest: &[u8]| {
        matches!(rest, [b'p' | b'i' | b'f' | b'v', b'0'..=b'9', ..])
            || [&b"bf16"[..], b"ppcf128", b"nxv"].iter().any(|prefix| rest.starts_with(prefix))
    };
    let end = (0..name.len()).find(|&at| name[at] == b'.' && is_type(&name[at + 1..]));
    &name[..end.unwrap_or(name.len())]
}

/// The meaning of the intrinsic whose name follows `llvm.`.
#[rustfmt::skip]
pub(super) fn meaning(name: &[u8]) -> Intrinsic {
    let name = stem(name);
    match name {
        b"lifetime.start" => Intrinsic::Lifetime(Builtin::LifetimeStart),
        b"lifetime.end" => Intrinsic::Lifetime(Builtin::LifetimeEnd),
        b"assume" => Intrinsic::Assume,
        b"donothing" | b"experimental.noalias.scope.decl" => Intrinsic::Nothing,
        b"expect" => Intrinsic::Expect,
        b"expect.with.probability" | b"ssa.copy" => Intrinsic::First,
        b"abs" => Intrinsic::Abs,
        b"is.constant" => Intrinsic::IsConstant,
        b"scmp" => Intrinsic::Order { signed: true },
        b"ucmp" => Intrinsic::Order { signed: false },
        b"optimised.again" => Intrinsic::Opaque(OpaqueFlags::empty()),
        b"fptosi.sat" => Intrinsic::Saturate { signed: true },
        b"fptoui.sat" => Intrinsic::Saturate { signed: false },
        b"va_start" => Intrinsic::Opaque(OpaqueFlags::STARTS_VARARGS | OpaqueFlags::NO_UNWIND),

        // These must stand in the entry block, or just before a return, or they return twice.
        | b"localescape" | b"gcroot" | b"experimental.deoptimize" | b"icall.branch.funnel" | b"eh.sjlj.setjmp"
        | b"eh.return" | b"callbr.landingpad" | b"stackprotector"
        => Intrinsic::Unmodelled(Unmodelled::FixedPlace),

        // Ffs and Parity come after the builtins whose names they share.
        _ => match Builtin::ALL.iter().find(|&&builtin| name_of(builtin).as_bytes() == name) {
            Some(&builtin) => Intrinsic::Builtin(builtin),
            None => meaning_of_family(name),
        },
    }
}

/// The meaning of an intrinsic by the first part of its name.
#[rustfmt::skip]
fn meaning_of_family(name: &[u8]) -> Intrinsic {
    let name = name.strip_prefix(b"experimental.").unwrap_or(name);
    match name.split(|&byte| byte == b'.').next().unwrap_or(name) {
        b"dbg" => Intrinsic::Nothing,
        b"coro" => Intrinsic::Unmodelled(Unmodelled::Coroutine),
        b"seh" => Intrinsic::Unmodelled(Unmodelled::WindowsExceptions),

        // Floating point.
        | b"sqrt" | b"pow" | b"powi" | b"sin" | b"cos" | b"tan" | b"asin" | b"acos" | b"atan" | b"atan2" | b"sinh"
        | b"cosh" | b"tanh" | b"sincos" | b"sincospi" | b"modf" | b"exp" | b"exp2" | b"exp10" | b"ldexp" | b"frexp"
        | b"log" | b"log2" | b"log10" | b"fma" | b"minnum" | b"maxnum" | b"minimum" | b"maximum" | b"minimumnum"
        | b"maximumnum" | b"rint" | b"nearbyint" | b"roundeven" | b"lround" | b"llround" | b"lrint" | b"llrint"
        | b"canonicalize" | b"fptrunc" | b"convert" | b"arithmetic" | b"constrained" | b"flt"
        // Integers and vectors.
        | b"bitreverse" | b"clmul" | b"sadd" | b"uadd" | b"ssub" | b"usub" | b"sshl" | b"ushl"
        | b"smul" | b"umul" | b"sdiv" | b"udiv" | b"cttz" | b"vector" | b"vp" | b"masked" | b"matrix" | b"stepvector"
        // Memory and pointers.
        | b"memcpy" | b"memmove" | b"memset" | b"prefetch" | b"clear_cache" | b"ptrmask" | b"objectsize" | b"load"
        | b"threadlocal" | b"invariant" | b"launder" | b"strip" | b"ptrauth" | b"va_end" | b"va_copy" | b"preserve"
        // Questions, marks and stops.
        | b"is" | b"type" | b"public" | b"allow" | b"var" | b"ptr" | b"annotation" | b"sideeffect" | b"fake"
        | b"debugtrap" | b"ubsantrap" | b"readcyclecounter" | b"readsteadycounter" | b"thread"
        => Intrinsic::Opaque(ORDINARY),
        | b"get" | b"set" | b"reset"
        if name.ends_with(b"rounding") || name.ends_with(b"fpenv") || name.ends_with(b"fpmode")
        => Intrinsic::Opaque(ORDINARY),
        b"eh" if name == b"eh.typeid.for" => Intrinsic::Opaque(ORDINARY),

        // Instructions of some machine. Their declarations say whether they unwind.
        | b"x86" | b"aarch64" | b"arm" | b"riscv" | b"ppc" | b"s390" | b"mips" | b"loongarch" | b"wasm" | b"bpf"
        | b"hexagon" | b"nvvm" | b"amdgcn" | b"ve" | b"objc"
        => Intrinsic::Opaque(OpaqueFlags::PORTABLE),

        // The rest stays in its function: return and frame addresses, registers, profile counters, stack maps, and
        // whatever we have not heard of.
        _ => Intrinsic::Opaque(OpaqueFlags::empty()),
    }
}

/// Does a call with this operand bundle do the same in any frame?
pub(super) fn is_portable_bundle(tag: &[u8]) -> bool {
    matches!(tag, b"kcfi" | b"ptrauth" | b"cfguardtarget" | b"clang.arc.attachedcall")
}

/// Does the function of this name look at the frames of its callers?
pub(super) fn inspects_stack(name: &[u8]) -> bool {
    match name.strip_prefix(b"llvm.") {
        Some(intrinsic) => {
            matches!(stem(intrinsic), b"returnaddress" | b"addressofreturnaddress" | b"frameaddress" | b"sponentry")
        }
        None => matches!(name, b"backtrace" | b"_Unwind_Backtrace" | b"unw_backtrace" | b"RtlCaptureStackBackTrace"),
    }
}
