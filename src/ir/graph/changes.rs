//! Which nodes have changed since a pass last looked.
//!
//! Each bookmark begins a new period, and each node has the number of the period of its last change. A node that was
//! made after the newest bookmark has no number yet, so making one costs nothing here.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Graph, Node};

#[derive(Clone, Copy)]
struct Bookmark {
    key: u64,
    /// The period that it began.
    period: u8,
}

#[derive(Clone, Default)]
pub(in crate::ir) struct Changes {
    /// By node index.
    periods: Vec<u8>,
    now: u8,
    bookmarks: SmallVec<[Bookmark; 3]>,
}

impl Changes {
    #[inline]
    pub fn note(&mut self, n: Node) {
        if let Some(period) = self.periods.get_mut(n.index()) {
            *period = self.now;
        }
    }

    /// Sets the bookmark `key` in a graph whose nodes have indices below `id_bound`.
    pub fn bookmark(&mut self, key: impl Hash, id_bound: usize) {
        if self.now == u8::MAX {
            *self = Changes::default();
        }
        let key = FxBuildHasher.hash_one(key);
        self.periods.resize(id_bound, self.now);
        self.now += 1;
        self.bookmarks.retain(|bookmark| bookmark.key != key);
        self.bookmarks.push(Bookmark { key, period: self.now });
    }

    /// The same changes, for a graph that has only these nodes, in this order.
    pub fn compacted(&self, kept: &[Node]) -> Changes {
        let periods = kept.iter().map_while(|n| self.periods.get(n.index()).copied()).collect();
        Changes { periods, now: self.now, bookmarks: self.bookmarks.clone() }
    }
}

impl Graph {
    /// The live nodes that have changed since [`Edit::bookmark`](crate::ir::Edit::bookmark) was last called with this
    /// key, by index. `None` if there is no such bookmark; then look at all nodes.
    ///
    /// A node has changed if it is new, or has another operand or attribute. So has a control edge that has moved, and a
    /// tuple that has lost a Proj. The search takes far less time than a walk, so a pass that runs again can skip what it has seen.
    pub fn changed_since(&self, key: impl Hash) -> Option<Vec<Node>> {
        let key = FxBuildHasher.hash_one(key);
        let Changes { periods, bookmarks, .. } = &self.changes;
        let since = bookmarks.iter().find(|bookmark| bookmark.key == key)?.period;
        let mut changed = Vec::new();
        for (number, run) in periods.chunks(32).enumerate() {
            // Most runs have no change, and the processor checks a whole run at once.
            if run.iter().copied().max() >= Some(since) {
                let places = (0..run.len()).filter(|&place| run[place] >= since);
                changed.extend(places.filter_map(|place| self.node(number * 32 + place)));
            }
        }
        changed.extend((periods.len()..self.id_bound()).filter_map(|index| self.node(index)));
        Some(changed)
    }
}
