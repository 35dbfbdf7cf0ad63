//! Records of the accesses that a pass has come by, which spare it most searches and shorten the others.

use crate::analysis::{Base, Effects, Range};
use crate::ir::{Graph, Node, NodeMap, Op, View};

/// One bit stands for so many bytes, and for those at every multiple of 64 times that from there.
const GRAIN: u64 = 4;

/// The places of Loads and Stores, each worked out once.
pub struct Places {
    numbers: NodeMap<Option<u32>>,
    ranges: Vec<Range>,
}

impl Places {
    pub fn new(g: &Graph) -> Places {
        Places { numbers: NodeMap::new(g), ranges: Vec::new() }
    }

    /// The place of a Load or Store.
    pub fn add(&mut self, g: &Graph, n: Node) -> Range {
        let range = Range::of_access(g, n);
        if g.access(n).is_some_and(|access| !access.volatile && access.mode.is_scalar()) {
            self.numbers[n] = Some(self.ranges.len() as u32);
            self.ranges.push(range);
        }
        range
    }

    /// [`Effects::of`], from the record unless the pointer has been replaced since.
    #[inline]
    pub fn effects_of(&self, g: View<'_>, n: Node) -> Effects {
        let known = self.numbers[n].map(|number| self.ranges[number as usize]);
        match known.filter(|range| g.is_live(range.start.root) && g.is_live(range.start.origin)) {
            Some(_) if g.op(n) == Op::Load => Effects::Ranges { reads: known, writes: None },
            Some(_) => Effects::Ranges { reads: None, writes: known },
            None => Effects::of(g, n),
        }
    }
}

/// For each pointer from which addresses are computed, a mask of the offsets that were touched.
pub struct Touched {
    masks: NodeMap<u64>,
}

impl Touched {
    pub fn new(g: &Graph) -> Touched {
        Touched { masks: NodeMap::new(g) }
    }

    /// Notes a range, and says whether one that was noted before may have the same bytes by the same pointer.
    pub fn note(&mut self, range: &Range) -> bool {
        let mask = mask_of(range);
        let known = &mut self.masks[range.start.origin];
        // A slot may have several addresses.
        let is_repeated = *known & mask != 0 || matches!(range.start.base, Base::Frame(_));
        *known |= mask;
        is_repeated
    }

    /// Notes all that is computed from a pointer.
    pub fn note_all(&mut self, origin: Node) {
        self.masks[origin] = u64::MAX;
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
