//! Which nodes have changed since a pass last looked.
//!
//! Each bookmark begins a new period, and each node has the number of the period of its last change. A node that was
//! made after the newest bookmark has no number yet, so making one costs nothing here.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Graph, Node};
use crate::ir::Op;

/// So many periods fit into one vector register.
const RUN: usize = 16;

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
        for (number, run) in periods.chunks(RUN).enumerate() {
            // Most runs have no change, and the processor checks a whole run at once.
            let latest = <&[u8; RUN]>::try_from(run).map_or(since, |run| run.iter().fold(0, |a, &b| a.max(b)));
            if latest < since {
                continue;
            }
            for (place, &period) in run.iter().enumerate() {
                if period >= since {
                    changed.extend(self.node(number * RUN + place));
                }
            }
        }
        changed.reserve(self.id_bound() - periods.len());
        for (index, data) in self.nodes.iter().enumerate().skip(periods.len()) {
            if data.op != Op::Deleted {
                changed.push(self.handle(index));
            }
        }
        Some(changed)
    }
}
