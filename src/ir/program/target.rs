//! The facts about a machine that decide how data lies in memory.

use crate::ir::Mode;

/// Byte order, pointer width and alignments. The default is x86-64's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The most significant byte comes first.
    pub big_endian: bool,
    /// The mode of pointers.
    pub pointer: Mode,
    /// The alignments, in bytes, of integer, float and pointer modes. An integer that is not listed is aligned like
    /// the next wider one, or else like the widest; any other mode is aligned to its size.
    pub alignments: Vec<(Mode, u32)>,
    /// The alignments, in bytes, of vectors of so many bits. Others are aligned to their size.
    pub vector_alignments: Vec<(u32, u32)>,
    /// The widest integer, in bits, for which the back end can compute a Mulh.
    pub mulh_bits: u32,
    /// What C's `va_list` is.
    pub va_list: VaList,
}

/// How a variadic function finds its further arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VaList {
    /// By the struct of the System V ABI for x86-64.
    #[default]
    X86_64,
    /// By the struct of Arm's standard for AArch64, which Apple and Windows do not follow.
    AArch64,
    /// By a pointer that walks over them.
    Pointer,
    /// In some other way.
    Other,
}

impl Default for Target {
    fn default() -> Target {
        Target {
            big_endian: false,
            pointer: Mode::P,
            alignments: vec![(Mode::I8, 1), (Mode::I16, 2), (Mode::I32, 4), (Mode::I64, 8), (Mode::I128, 16)],
            vector_alignments: Vec::new(),
            mulh_bits: 64,
            va_list: VaList::default(),
        }
    }
}

impl Target {
    /// The alignment of a scalar mode, in bytes.
    pub fn align_of(&self, mode: Mode) -> u32 {
        let is_alike = |listed: Mode| listed == mode || listed.is_int() && mode.is_int();
        let alike = self.alignments.iter().copied().filter(|&(listed, _)| is_alike(listed));
        let next_wider = alike.clone().filter(|&(listed, _)| listed >= mode).min();
        match next_wider.or(alike.max()) {
            Some((_, align)) => align,
            None => (mode.bytes() as u32).next_power_of_two(),
        }
    }

    /// The alignment of a vector of so many bits, in bytes.
    pub fn align_of_vector(&self, bits: u32) -> u32 {
        match self.vector_alignments.iter().find(|&&(listed, _)| listed == bits) {
            Some(&(_, align)) => align,
            None => bits.div_ceil(8).next_power_of_two(),
        }
    }

    /// The integer mode of offsets and sizes.
    pub fn offset(&self) -> Mode {
        self.pointer.as_int()
    }
}
