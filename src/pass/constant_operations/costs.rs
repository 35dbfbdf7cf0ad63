//! What operations cost on the target.

/// What operations cost on the target, in any one unit. The default is about that of x86-64 and AArch64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    /// An addition, subtraction or negation.
    pub add: u32,
    /// A shift by a constant.
    pub shift: u32,
    /// A Mul or Mulh.
    pub multiply: u32,
    /// A division.
    pub divide: u32,
    /// The widest mode whose Mulh costs no more than that. No Mulh is made above 64 bits, or above
    /// [`Target::mulh_bits`](crate::ir::Target::mulh_bits).
    pub mulh_bits: u32,
}

impl Default for Costs {
    fn default() -> Costs {
        Costs { add: 1, shift: 1, multiply: 3, divide: 20, mulh_bits: 64 }
    }
}

impl Costs {
    /// What the instructions cost together.
    pub(super) fn of(&self, multiplications: usize, shifts: usize, additions: usize) -> u64 {
        u64::from(self.multiply) * multiplications as u64
            + u64::from(self.shift) * shifts as u64
            + u64::from(self.add) * additions as u64
    }
}
