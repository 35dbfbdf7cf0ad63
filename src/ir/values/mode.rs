//! Modes: what kind of thing a node yields.

use std::fmt;
use std::str::FromStr;

/// The kind and width of a node's result.
///
/// Integers have a width and no sign. Vectors, aggregates and wider integers have *opaque* modes, which
/// [`Context::mode_of`](crate::ir::Context::mode_of) hands out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mode(pub(in crate::ir) u16);

/// A mode that is no integer.
struct Named {
    name: &'static str,
    bits: u8,
}

/// The modes after the integers, in the order of their numbers.
const NAMED: [Named; 13] = [
    Named { name: "P16", bits: 16 },
    Named { name: "P32", bits: 32 },
    Named { name: "P", bits: 64 },
    Named { name: "f16", bits: 16 },
    Named { name: "bf16", bits: 16 },
    Named { name: "f32", bits: 32 },
    Named { name: "f64", bits: 64 },
    Named { name: "f80", bits: 80 },
    Named { name: "f128", bits: 128 },
    Named { name: "M", bits: 0 },
    Named { name: "X", bits: 0 },
    Named { name: "T", bits: 0 },
    Named { name: "BB", bits: 0 },
];

const ROWS: usize = Mode::F128.0 as usize + 2;

/// Nearly every step on a value needs one of these two, and a table is faster than a shift of 128 bits.
static WIDTHS: [u8; ROWS] = {
    let mut widths = [0; ROWS];
    let mut row = 0;
    while row < ROWS {
        widths[row] = if row <= 128 { row as u8 } else { NAMED[row - 129].bits };
        row += 1;
    }
    widths
};

static MASKS: [u128; ROWS] = {
    let mut masks = [0; ROWS];
    let mut row = 0;
    while row < ROWS {
        masks[row] = u128::MAX.unbounded_shr(128 - WIDTHS[row] as u32);
        row += 1;
    }
    masks
};

impl Mode {
    /// A truth value: the integer of one bit.
    pub const B: Mode = Mode(1);
    /// An 8-bit integer.
    pub const I8: Mode = Mode(8);
    /// A 16-bit integer.
    pub const I16: Mode = Mode(16);
    /// A 32-bit integer.
    pub const I32: Mode = Mode(32);
    /// A 64-bit integer.
    pub const I64: Mode = Mode(64);
    /// A 128-bit integer.
    pub const I128: Mode = Mode(128);
    /// A 16-bit pointer.
    pub const P16: Mode = Mode(129);
    /// A 32-bit pointer.
    pub const P32: Mode = Mode(130);
    /// A 64-bit pointer.
    pub const P: Mode = Mode(131);
    /// IEEE half precision.
    pub const F16: Mode = Mode(132);
    /// The 16-bit "brain" float.
    pub const BF16: Mode = Mode(133);
    /// IEEE single precision.
    pub const F32: Mode = Mode(134);
    /// IEEE double precision.
    pub const F64: Mode = Mode(135);
    /// x87 extended precision.
    pub const F80: Mode = Mode(136);
    /// IEEE quadruple precision.
    pub const F128: Mode = Mode(137);
    /// The state of memory.
    pub const M: Mode = Mode(138);
    /// Control flow.
    pub const X: Mode = Mode(139);
    /// A tuple, read by Projs.
    pub const T: Mode = Mode(140);
    /// A block.
    pub const BB: Mode = Mode(141);

    pub(in crate::ir) const FIRST_OPAQUE: u16 = 142;

    /// The integer mode of 1 to 128 bits.
    pub const fn int(bits: u32) -> Option<Mode> {
        if matches!(bits, 1..=128) { Some(Mode(bits as u16)) } else { None }
    }

    /// The pointer mode of 16, 32 or 64 bits.
    pub fn pointer(bits: u32) -> Option<Mode> {
        [Mode::P16, Mode::P32, Mode::P].into_iter().find(|mode| mode.bits() == bits)
    }

    /// The width of a scalar mode; 0 for any other.
    #[inline]
    pub fn bits(self) -> u32 {
        WIDTHS[self.row()].into()
    }

    /// The value in which just so many low bits are set.
    #[inline(always)]
    pub(super) fn mask(self) -> u128 {
        MASKS[self.row()]
    }

    /// Has it more than 64 bits?
    #[inline(always)]
    pub(in crate::ir) fn is_wide(self) -> bool {
        self.bits() > 64
    }

    /// Its place in the tables, where one stands for all modes that are no scalars.
    #[inline(always)]
    fn row(self) -> usize {
        usize::from(self.0).min(ROWS - 1)
    }

    /// The bytes that a Load or Store of this scalar mode touches.
    #[inline]
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    /// The integer mode as wide as this scalar mode.
    pub fn as_int(self) -> Mode {
        Mode(self.bits().max(1) as u16)
    }

    /// Is this an integer mode, `b` included?
    #[inline]
    pub const fn is_int(self) -> bool {
        self.0 <= Mode::I128.0
    }

    /// Is this a pointer mode?
    #[inline]
    pub const fn is_pointer(self) -> bool {
        self.0 >= Mode::P16.0 && self.0 <= Mode::P.0
    }

    /// Is this a floating-point mode?
    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 >= Mode::F16.0 && self.0 <= Mode::F128.0
    }

    /// Is this an integer, a pointer or a float?
    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.0 <= Mode::F128.0
    }

    /// Is this a scalar other than `b`? Address marks spread through such nodes only.
    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.is_scalar() && self.0 != Mode::B.0
    }

    /// Is this the mode of a vector, an aggregate or another value that we carry without computing on it?
    #[inline]
    pub const fn is_opaque(self) -> bool {
        self.0 >= Mode::FIRST_OPAQUE
    }

    /// Is this a value that a program can pass around: a scalar or an opaque one?
    #[inline]
    pub const fn is_data(self) -> bool {
        self.is_scalar() || self.is_opaque()
    }

    #[inline]
    fn named(self) -> Option<&'static Named> {
        NAMED.get(usize::from(self.0.wrapping_sub(Mode::P16.0)))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.named() {
            Some(named) => f.write_str(named.name),
            None if *self == Mode::B => f.write_str("b"),
            None if self.is_int() => write!(f, "i{}", self.0),
            None => f.write_str("opaque"),
        }
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Mode {
    type Err = ();

    fn from_str(name: &str) -> Result<Mode, ()> {
        if name == "b" {
            return Ok(Mode::B);
        }
        if let Some(index) = NAMED.iter().position(|named| named.name == name) {
            return Ok(Mode(Mode::P16.0 + index as u16));
        }
        let digits = name.strip_prefix('i').ok_or(())?;
        digits.parse().ok().and_then(Mode::int).ok_or(())
    }
}
