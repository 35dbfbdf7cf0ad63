//! Analyses that a graph computes on demand and that edits expire.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Graph, View};

/// Which edits make an analysis out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depends {
    /// Those of blocks and control edges.
    ControlFlow,
    /// All.
    Everything,
}

/// A fact about a whole graph that [`Graph::analysis`] computes when asked and keeps while it holds. For one that
/// takes parameters or looks at the program, see [`Query`].
pub trait Analysis: Any + Send + Sync {
    /// Which edits make it out of date.
    const DEPENDS: Depends;

    /// Computes it afresh.
    fn compute(g: &Graph) -> Self;
}

/// A question about a function in its program. The fields of the type are its parameters.
///
/// [`View::ask`] keeps the answer to each question until the graph or the rest of the program changes.
///
/// ```
/// use irscope::ir::{Depends, Query};
/// use irscope::prelude::*;
///
/// /// The Calls of functions whose names begin so.
/// #[derive(PartialEq)]
/// struct CallsWithPrefix(&'static str);
///
/// impl Query for CallsWithPrefix {
///     type Answer = Vec<Node>;
///     const DEPENDS: Depends = Depends::Everything;
///
///     fn answer(&self, g: View) -> Vec<Node> {
///         let has_prefix = |callee: Entity| g.program()[callee].name.to_string().starts_with(self.0);
///         g.nodes().filter(|&n| g.callee(n).is_some_and(has_prefix)).collect()
///     }
/// }
///
/// let program = load("examples/sample.ll", ())?;
/// assert_eq!(program.function("main")?.ask(CallsWithPrefix("print")).len(), 1);
/// # Ok::<(), irscope::Error>(())
/// ```
pub trait Query: Any + Send + Sync + PartialEq {
    /// What it finds out.
    type Answer: Any + Send + Sync;

    /// Which edits of the graph make the answer out of date.
    const DEPENDS: Depends;

    /// Computes the answer afresh.
    fn answer(&self, g: View<'_>) -> Self::Answer;
}

/// A question with its answer.
struct Answered<Q: Query> {
    query: Arc<Q>,
    program_epoch: u64,
    answer: Arc<Q::Answer>,
}

struct Entry {
    /// The type of `result`.
    kind: TypeId,
    depends: Depends,
    epoch: u64,
    /// An [`Analysis`] or an [`Answered`].
    result: Arc<dyn Any + Send + Sync>,
}

#[derive(Default)]
pub(in crate::ir) struct Cache {
    /// The number of edits so far.
    edits: u64,
    /// The number of edits of control flow so far.
    control_edits: u64,
    /// The value of `edits` when unreachable nodes were last dropped.
    swept: u64,
    entries: Mutex<Vec<Entry>>,
}

impl Cache {
    #[inline(always)]
    pub fn note_edit(&mut self, of_control_flow: bool) {
        self.edits += 1;
        self.control_edits += u64::from(of_control_flow);
    }

    pub fn note_sweep(&mut self) {
        self.swept = self.edits;
    }

    /// Has nothing changed since unreachable nodes were last dropped?
    pub fn is_swept(&self) -> bool {
        self.swept == self.edits
    }

    pub fn drop_expired(&self) {
        self.lock().retain(|entry| entry.epoch == self.epoch(entry.depends));
    }

    fn epoch(&self, depends: Depends) -> u64 {
        match depends {
            Depends::ControlFlow => self.control_edits,
            Depends::Everything => self.edits,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The result of type `T` that `is_wanted`. No lock is held while one is computed, so analyses can ask for others.
    fn get_or_compute<T: Any + Send + Sync>(
        &self,
        depends: Depends,
        is_wanted: impl Fn(&T) -> bool,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let epoch = self.epoch(depends);
        for entry in self.lock().iter().filter(|entry| entry.kind == TypeId::of::<T>() && entry.epoch == epoch) {
            if entry.result.downcast_ref().is_some_and(&is_wanted)
                && let Ok(known) = Arc::clone(&entry.result).downcast()
            {
                return known;
            }
        }
        // The new result can then have the memory of the old one, which is still in the processor's cache.
        self.drop_expired();
        let result = Arc::new(compute());
        self.lock().push(Entry { kind: TypeId::of::<T>(), depends, epoch, result: result.clone() });
        result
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
        self.cache.get_or_compute(A::DEPENDS, |_| true, || A::compute(self))
    }

    /// Frees every cached analysis but `A`. Nothing is lost: one that is asked for again is computed again.
    pub fn forget_analyses_but<A: Analysis>(&self) {
        self.cache.drop_expired();
        self.cache.lock().retain(|entry| entry.kind == TypeId::of::<A>());
    }

    /// A number that grows with every edit. Compare two of them to learn whether anything changed in between.
    pub fn epoch(&self) -> u64 {
        self.cache.edits
    }
}

impl View<'_> {
    /// The answer to a question about the function as it is now. It is a snapshot: later edits do not change it.
    pub fn ask<Q: Query>(self, query: Q) -> Arc<Q::Answer> {
        let program_epoch = self.program().epoch();
        let query = Arc::new(query);
        let is_it = |known: &Answered<Q>| known.program_epoch == program_epoch && known.query == query;
        let compute = || Answered { answer: Arc::new(query.answer(self)), query: Arc::clone(&query), program_epoch };
        Arc::clone(&self.cache.get_or_compute(Q::DEPENDS, is_it, compute).answer)
    }
}
