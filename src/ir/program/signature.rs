//! Signatures: what a function takes and gives, and what is known about calling it.

use crate::ir::{Layout, Mode, Text};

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
        /// The call must not be compiled as a tail call.
        const NO_TAIL = 1 << 12;
        /// Its floating-point code may take denormal numbers for zero, or give zero in their place.
        const FLUSHES_DENORMALS = 1 << 13;
        /// An object may lie at the null address.
        const NULL_IS_VALID = 1 << 14;
    }
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    /// Its mode.
    pub mode: Mode,
    /// It is a pointer to an object of this layout, and the receiver gets a copy of its own.
    pub by_value: Option<Layout>,
    /// LLVM attributes that say how it is passed, each after a space.
    pub abi: Text,
}

impl From<Mode> for Param {
    fn from(mode: Mode) -> Param {
        Param { mode, by_value: None, abi: Text::EMPTY }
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
}

impl Signature {
    /// A plain signature of these modes.
    pub fn new(params: &[Mode], results: &[Mode]) -> Signature {
        let convert = |modes: &[Mode]| modes.iter().map(|&mode| mode.into()).collect();
        Signature { params: convert(params), results: convert(results), ..Signature::default() }
    }

    /// Does a call with the signature `call` pass and expect just what this function takes and gives?
    pub fn accepts(&self, call: &Signature) -> bool {
        let same = |ours: &[Param], theirs: &[Param]| {
            ours.iter().map(|p| (p.mode, p.by_value)).eq(theirs.iter().map(|p| (p.mode, p.by_value)))
        };
        let passed = if self.fixed.is_some() { call.params.get(..self.params.len()) } else { Some(&call.params[..]) };
        passed.is_some_and(|passed| same(&self.params, passed))
            && same(&self.results, &call.results)
            && self.convention == call.convention
    }
}
