//! The places of Loads and Stores. Searches pass the same ones again and again, so each is worked out once.

use crate::analysis::{Pointer, Range};
use crate::ir::ops::MemoryAccess;
use crate::ir::{Graph, Node, NodeMap};

pub struct Places {
    /// One more than the index in `ranges`.
    numbers: NodeMap<u32>,
    ranges: Vec<Range>,
}

impl Places {
    pub fn new(g: &Graph) -> Places {
        Places { numbers: NodeMap::new(g), ranges: Vec::with_capacity(g.node_count() / 6) }
    }

    /// The bytes of a Load or Store of a scalar that is not volatile. They lack its tag, which rewrites may change.
    #[inline(always)]
    pub fn of(&mut self, g: &Graph, n: Node) -> Option<&Range> {
        let known = self.numbers[n].checked_sub(1).map(|index| index as usize);
        match known {
            // A Load that the pointer came from may have been replaced since.
            Some(index) if is_current(g, &self.ranges[index].start) => Some(&self.ranges[index]),
            _ => self.add(g, n),
        }
    }

    #[inline(never)]
    fn add(&mut self, g: &Graph, n: Node) -> Option<&Range> {
        let MemoryAccess { pointer, access, .. } = g.parts(n)?;
        if access.volatile || !access.mode.is_scalar() {
            return None;
        }
        self.ranges.push(Range::at(g, pointer, Some(access.mode.bytes())));
        self.numbers[n] = self.ranges.len() as u32;
        self.ranges.last()
    }
}

fn is_current(g: &Graph, pointer: &Pointer) -> bool {
    g.is_live(pointer.origin) && (pointer.root == pointer.origin || g.is_live(pointer.root))
}
