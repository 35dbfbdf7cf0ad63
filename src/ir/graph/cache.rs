//! Analyses that a graph computes on demand and that edits expire.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::ir::Graph;

/// Which edits make an analysis out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depends {
    /// Those of blocks and control edges.
    ControlFlow,
    /// All.
    Everything,
}

/// A fact about a whole graph that [`Graph::analysis`] computes when asked and keeps while it holds.
pub trait Analysis: Any + Send + Sync {
    /// Which edits make it out of date.
    const DEPENDS: Depends;

    /// Computes it afresh.
    fn compute(g: &Graph) -> Self;
}

struct Entry {
    depends: Depends,
    epoch: u64,
    result: Arc<dyn Any + Send + Sync>,
}

#[derive(Default)]
pub(in crate::ir) struct Cache {
    /// The number of edits so far.
    pub edits: u64,
    /// The number of edits of control flow so far.
    pub control_edits: u64,
    /// The value of `edits` when unreachable nodes were last dropped.
    pub swept: u64,
    entries: Mutex<Vec<Entry>>,
}

impl Cache {
    #[inline]
    pub fn note_edit(&mut self, of_control_flow: bool) {
        self.edits += 1;
        self.control_edits += u64::from(of_control_flow);
    }

    fn epoch(&self, depends: Depends) -> u64 {
        if depends == Depends::ControlFlow { self.control_edits } else { self.edits }
    }

    /// The entries that still hold.
    fn current(&self) -> MutexGuard<'_, Vec<Entry>> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.epoch == self.epoch(entry.depends));
        entries
    }

    pub fn drop_expired(&self) {
        drop(self.current());
    }
}

impl Clone for Cache {
    fn clone(&self) -> Cache {
        Cache { entries: Mutex::default(), ..*self }
    }
}

impl Graph {
    /// The analysis `A` of the graph as it is now. The result is a snapshot: later edits do not change it.
    pub fn analysis<A: Analysis>(&self) -> Arc<A> {
        let is_it = |entry: &&Entry| entry.result.is::<A>();
        let known = self.cache.current().iter().find(is_it).and_then(|entry| Arc::clone(&entry.result).downcast().ok());
        known.unwrap_or_else(|| {
            let result = Arc::new(A::compute(self));
            let entry = Entry { depends: A::DEPENDS, epoch: self.cache.epoch(A::DEPENDS), result: result.clone() };
            self.cache.current().push(entry);
            result
        })
    }

    /// A number that grows with every edit. Compare two of them to learn whether anything changed in between.
    #[inline]
    pub fn epoch(&self) -> u64 {
        self.cache.edits
    }
}
