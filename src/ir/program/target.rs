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
}

impl Default for Target {
    fn default() -> Target {
        let alignments = vec![(Mode::I8, 1), (Mode::I16, 2), (Mode::I32, 4), (Mode::I64, 8), (Mode::I128, 16)];
        Target { big_endian: false, pointer: Mode::P, alignments, vector_alignments: Vec::new(), mulh_bits: 64 }
    }
}

impl Target {
    /// The alignment of a scalar mode, in bytes.
    pub fn align_of(&self, mode: Mode) -> u32 {
        let candidates = || self.alignments.iter().filter(|row| row.0 == mode || mode.is_int() && row.0.is_int());
        let row = candidates().filter(|row| row.0 >= mode).min().or_else(|| candidates().max());
        row.map_or((mode.bytes() as u32).next_power_of_two(), |row| row.1)
    }

    /// The integer mode of offsets and sizes.
    pub fn offset(&self) -> Mode {
        self.pointer.as_int()
    }
}
