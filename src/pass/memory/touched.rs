//! A rough record of the bytes that accesses have touched. It spares most of the searches that would find nothing.

use crate::analysis::{Base, Range};
use crate::ir::{Map, Node};

/// One bit stands for so many bytes, and for those at every multiple of 64 times that from there.
const GRAIN: u64 = 4;

/// For each pointer from which addresses are computed, a mask of the offsets that were touched.
#[derive(Default)]
pub struct Touched {
    masks: Map<Node, u64>,
}

impl Touched {
    /// Notes a range, and says whether one that was noted before may have the same bytes by the same pointer.
    pub fn note(&mut self, range: &Range) -> bool {
        let mask = mask_of(range);
        let known = self.masks.entry(range.start.origin).or_default();
        // A slot may have several addresses.
        let is_repeated = *known & mask != 0 || matches!(range.start.base, Base::Frame(_));
        *known |= mask;
        is_repeated
    }

    /// Notes all that is computed from a pointer.
    pub fn note_all(&mut self, origin: Node) {
        self.masks.insert(origin, u64::MAX);
    }
}

fn mask_of(range: &Range) -> u64 {
    let start = range.start.offset as u64;
    match range.size {
        Some(size) if size < 32 * GRAIN && range.start.root == range.start.origin => {
            let grains = (start % GRAIN + size).div_ceil(GRAIN);
            ((1u64 << grains) - 1).rotate_left((start / GRAIN % 64) as u32)
        }
        _ => u64::MAX,
    }
}
