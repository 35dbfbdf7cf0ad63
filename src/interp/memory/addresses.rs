//! Giving out addresses, and finding the object that an address belongs to.
//!
//! Objects are known by their numbers, which are used again. Addresses come from a cursor that only moves forward, so
//! those of a dead object stay unused until the cursor has gone all the way round.

use std::collections::BTreeMap;

/// The unused bytes after each object.
const GAP: u64 = 16;
/// No object lies this close to null.
const LOWEST: u64 = 256;
/// With 64-bit pointers, the bits above these hold the object's number.
const WINDOW_BITS: u32 = 32;

/// The addresses of one object, from the key that it is stored under.
struct Extent {
    end: u64,
    number: usize,
}

pub(super) struct Addresses {
    cursor: u64,
    /// Narrow pointers have no bits to spare for the number, so their objects are listed by address.
    narrow: Option<BTreeMap<u64, Extent>>,
    /// Where the cursor turns round.
    limit: u64,
}

impl Addresses {
    pub fn new(pointer_bits: u32) -> Addresses {
        if pointer_bits == 64 {
            // An object starts in the lower half of its window, and so ends within it.
            Addresses { cursor: LOWEST, narrow: None, limit: 1 << (WINDOW_BITS - 1) }
        } else {
            Addresses { cursor: LOWEST, narrow: Some(BTreeMap::new()), limit: 1 << pointer_bits }
        }
    }

    /// The number of the only object that could hold this address.
    #[inline]
    pub fn number_at(&self, address: u64) -> usize {
        match &self.narrow {
            None => (address >> WINDOW_BITS) as usize,
            Some(extents) => last_at_or_before(extents, address).map_or(0, |extent| extent.number),
        }
    }

    /// The first address of a new object; `None` if there is no room.
    pub fn take(&mut self, number: usize, size: u64, align: u64) -> Option<u64> {
        let length = size + GAP;
        let Some(extents) = &mut self.narrow else {
            let from = if self.cursor < self.limit { self.cursor } else { LOWEST };
            let offset = from.next_multiple_of(align);
            self.cursor = offset + length;
            return Some((number as u64) << WINDOW_BITS | offset);
        };
        let start = first_fit(extents, self.cursor..self.limit, length, align)
            .or_else(|| first_fit(extents, LOWEST..self.limit, length, align))?;
        self.cursor = start + length;
        extents.insert(start, Extent { end: self.cursor, number });
        Some(start)
    }

    pub fn give_back(&mut self, start: u64) {
        if let Some(extents) = &mut self.narrow {
            extents.remove(&start);
        }
    }
}

#[inline(never)]
fn last_at_or_before(extents: &BTreeMap<u64, Extent>, address: u64) -> Option<&Extent> {
    let (_, extent) = extents.range(..=address).next_back()?;
    Some(extent)
}

/// The first free and aligned stretch of this length within `range`.
fn first_fit(extents: &BTreeMap<u64, Extent>, range: std::ops::Range<u64>, length: u64, align: u64) -> Option<u64> {
    let mut start = range.start.next_multiple_of(align);
    while start + length <= range.end {
        match last_at_or_before(extents, start + length - 1) {
            Some(extent) if extent.end > start => start = extent.end.next_multiple_of(align),
            _ => return Some(start),
        }
    }
    None
}
