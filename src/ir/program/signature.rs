//! Signatures: what a function takes and gives, and what is known about calling it.

use super::environment::Environment;
use super::facts::ValueFacts;
use super::text::Text;
use super::types::{Layout, Type};
use crate::ir::Mode;

bitflags::bitflags! {
    /// What is known about, or demanded of, a function or one call.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CallFlags: u32 {
        /// Never inline it.
        const NO_INLINE = 1;
        /// Inline it whatever its size.
        const ALWAYS_INLINE = 1 << 1;
        /// The author declared it `inline`.
        const INLINE_HINT = 1 << 2;
        /// Leave its body as it is.
        const OPT_NONE = 1 << 3;
        /// It has no prologue; its body is assembly.
        const NAKED = 1 << 4;
        /// It never returns normally.
        const NO_RETURN = 1 << 5;
        /// It never unwinds.
        const NO_UNWIND = 1 << 6;
        /// It may return twice, as `setjmp` does.
        const RETURNS_TWICE = 1 << 7;
        /// It writes no memory.
        const READ_ONLY = 1 << 8;
        /// It rarely runs.
        const COLD = 1 << 9;
        /// The call must be compiled as a tail call.
        const MUST_TAIL = 1 << 10;
        /// Its floating-point code depends on the rounding mode or raises exceptions.
        const STRICT_FP = 1 << 11;
        /// The call must not become a jump. On a function: no call of it by itself may.
        const NO_TAIL = 1 << 12;
        /// Its floating-point code may take denormal numbers for zero, or give zero in their place.
        const FLUSHES_DENORMALS = 1 << 13;
        /// An object may lie at the null address.
        const NULL_IS_VALID = 1 << 14;
        /// The call may be compiled as a tail call. The writer drops this hint wherever the caller has a frame, so
        /// passes need not care.
        const MAY_TAIL = 1 << 15;
        /// The call is a tail call under a convention that guarantees it, and the program relies on that.
        const GUARANTEED_TAIL = 1 << 16;
        /// Something sees each entry, such as a profiler's hook, so a call must stay a call.
        const OBSERVED_ENTRY = 1 << 17;
        /// It looks at the frames of its callers, as `backtrace` does.
        const INSPECTS_STACK = 1 << 18;
        /// No second copy of the call may be made.
        const NO_DUPLICATE = 1 << 19;
        /// `OPT_NONE` is, or was, only the mark that clang puts on everything at `-O0`.
        const DEFAULT_OPT_NONE = 1 << 20;
        /// So is, or was, `NO_INLINE`. The author may have asked for it too; the text does not tell.
        const DEFAULT_NO_INLINE = 1 << 21;
        /// We do not know how the machine passes its arguments, so it cannot be written for a back end.
        const UNKNOWN_ABI = 1 << 22;
        /// It returns or unwinds, or else it has a volatile or atomic access or does input or output.
        /// For its loops, which may have come from elsewhere, ask their [`LoopHints`](super::LoopHints).
        const MUST_PROGRESS = 1 << 23;
        /// On a call or a declaration: the name of the callee does not tell what it does. On a definition: that is so
        /// for the calls in it, and it must get no new call of `memcpy` or the like.
        const NO_BUILTIN = 1 << 24;
        /// The call does what the name of its callee tells, although that is `NO_BUILTIN`.
        const BUILTIN = 1 << 25;
        /// Its code is to be small rather than fast.
        const OPT_SIZE = 1 << 26;
    }
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    /// Its mode.
    pub mode: Mode,
    /// It is a pointer to an object of this layout, and the receiver gets a copy of its own.
    pub by_value: Option<Layout>,
    /// That object travels as one value of this type, which is no larger, and not in memory.
    pub in_registers: Option<Type>,
    /// LLVM attributes that say how it is passed, each after a space.
    pub abi: Text,
    /// What is promised about its value.
    pub facts: ValueFacts,
}

impl From<Mode> for Param {
    fn from(mode: Mode) -> Param {
        Param { mode, by_value: None, in_registers: None, abi: Text::EMPTY, facts: ValueFacts::default() }
    }
}

/// The signature of a function, or of one call with its actual arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The parameters.
    pub params: Vec<Param>,
    /// The results.
    pub results: Vec<Param>,
    /// For a variadic function, the number of parameters before the `...`.
    pub fixed: Option<u32>,
    /// What is known about the function or call.
    pub flags: CallFlags,
    /// The LLVM calling convention after a space; empty for C's.
    pub convention: Text,
    /// The LLVM attributes that select instructions, each after a space.
    pub features: Text,
    /// The other LLVM attributes that are kept, each after a space.
    pub attributes: Text,
    /// For a defined function, what those attributes demand of a function that it is inlined into.
    pub environment: Environment,
}

impl Signature {
    /// A plain signature of these modes.
    pub fn new(params: &[Mode], results: &[Mode]) -> Signature {
        let convert = |modes: &[Mode]| modes.iter().map(|&mode| mode.into()).collect();
        Signature { params: convert(params), results: convert(results), ..Signature::default() }
    }

    /// Does a call with the signature `call` pass and expect just what this function takes and gives?
    pub fn accepts(&self, call: &Signature) -> bool {
        let mut passed = &call.params[..];
        if self.fixed.is_some() {
            passed = &passed[..self.params.len().min(passed.len())];
        }
        are_passed_alike(&self.params, passed)
            && are_passed_alike(&self.results, &call.results)
            && self.convention == call.convention
    }

    /// The signature without the marks that clang puts on every function at `-O0`; `None` if it has no such marks.
    pub fn without_default_marks(&self) -> Option<Signature> {
        if !self.flags.contains(CallFlags::OPT_NONE | CallFlags::DEFAULT_OPT_NONE) {
            return None;
        }
        let mut flags = self.flags - CallFlags::OPT_NONE;
        if flags.contains(CallFlags::DEFAULT_NO_INLINE) {
            flags -= CallFlags::NO_INLINE;
        }
        Some(Signature { flags, ..self.clone() })
    }
}

fn are_passed_alike(ours: &[Param], theirs: &[Param]) -> bool {
    let is_alike = |(ours, theirs): (&Param, &Param)| ours.mode == theirs.mode && ours.by_value == theirs.by_value;
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_alike)
}
