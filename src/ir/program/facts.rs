//! What is promised about a parameter, a result or a loaded value, and what the author says about a loop.

use super::alias_tags::AliasTag;
use super::text::Text;
use crate::ir::Mode;

bitflags::bitflags! {
    /// The promises about a value that need no number. [`ValueFacts`] has the others.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ValueFlags: u16 {
        /// The pointer is not null.
        const NON_NULL = 1;
        /// A parameter: memory that is written during the call is reached either only through this pointer, or never
        /// through it, as with C's `restrict`. A result: it points to a fresh object, as that of `malloc` does.
        const NO_ALIAS = 1 << 1;
        /// No copy of the pointer outlives the call, not even in its result.
        const NO_CAPTURE = 1 << 2;
        /// The function writes nothing through the pointer.
        const READ_ONLY = 1 << 3;
        /// The function reads nothing through the pointer.
        const WRITE_ONLY = 1 << 4;
        /// A Load: its memory holds the same value for as long as it can be read.
        const INVARIANT = 1 << 5;
    }
}

/// The integers from `first` up to `last`, as bits. If `last` is below `first`, they wrap around through zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The first value.
    pub first: u64,
    /// The last value.
    pub last: u64,
}

impl Bounds {
    /// Is the integer with these bits among them?
    pub fn contains(self, bits: u64) -> bool {
        bits.wrapping_sub(self.first) <= self.last.wrapping_sub(self.first)
    }
}

/// What is promised about a parameter, a result or a loaded value. The default promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueFacts {
    /// The promises that need no number.
    pub flags: ValueFlags,
    /// So many bytes can be read at the pointer without a trap, at the time when it is passed or loaded.
    pub dereferenceable: u32,
    /// The power of two that divides the pointer; 0 if none is promised.
    pub align: u32,
    /// The values of an integer of at most 64 bits.
    pub bounds: Option<Bounds>,
}

impl ValueFacts {
    /// Is nothing promised?
    pub fn is_empty(&self) -> bool {
        *self == ValueFacts::default()
    }

    /// Are all of these flags set?
    pub fn has(&self, flags: ValueFlags) -> bool {
        self.flags.contains(flags)
    }

    /// Those of the facts that say something about a value of this mode.
    pub fn fitted_to(self, mode: Mode) -> ValueFacts {
        if mode.is_pointer() {
            let align = if self.align.is_power_of_two() && self.align > 1 { self.align } else { 0 };
            return ValueFacts { align, bounds: None, ..self };
        }
        let mut fitted = ValueFacts { flags: self.flags & ValueFlags::INVARIANT, ..ValueFacts::default() };
        if let Some(Bounds { first, last }) = self.bounds.filter(|_| mode.is_int() && mode.bits() <= 64) {
            let mask = u64::MAX >> (64 - mode.bits());
            let is_everything = last.wrapping_sub(first) & mask == mask;
            fitted.bounds = (!is_everything).then_some(Bounds { first: first & mask, last: last & mask });
        }
        fitted
    }

    /// What both promise.
    pub fn common(self, other: ValueFacts) -> ValueFacts {
        ValueFacts {
            flags: self.flags & other.flags,
            dereferenceable: self.dereferenceable.min(other.dereferenceable),
            align: self.align.min(other.align),
            bounds: if self.bounds == other.bounds { self.bounds } else { None },
        }
    }
}

/// What a Load, Store or CopyB promises. The default promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AccessPromises {
    /// The type through which it reaches memory.
    pub tag: Option<AliasTag>,
    /// What is known about the value of a Load.
    pub loaded: ValueFacts,
}

/// Interned [`AccessPromises`]. The default promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AccessWord(pub(in crate::ir) u32);

impl AccessWord {
    /// A small number for tables. It depends on timing, so it must reach no output.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the author of a loop asks of unrolling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unroll {
    /// Nothing.
    #[default]
    Unspecified,
    /// The loop is not to be unrolled.
    Disable,
    /// It is to be unrolled, by any factor.
    Enable,
    /// It is to be unrolled fully.
    Full,
    /// It is to be unrolled by this factor.
    Count(u32),
}

/// What the input says about a loop. It lies on the loop's header. The default says nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoopHints {
    /// What is asked of unrolling.
    pub unroll: Unroll,
    /// The loop ends, or else it has a volatile or atomic access or does input or output.
    pub must_progress: bool,
    /// The other hints, such as those for a vectoriser, as LLVM text.
    pub carried: Text,
}
