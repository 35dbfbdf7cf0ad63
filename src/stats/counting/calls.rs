//! Following each Call from the inliner's decision to the end of the run, through copies and compactions.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::ir::{CallSite, Entity, Map, Node, NodeMap, Original};

/// The inliner's last word on a Call, or on the one of which it is a copy.
#[derive(Clone, Copy)]
pub(super) struct Refusal {
    pub site: CallSite,
    pub reason: &'static str,
}

/// What is known about one Call.
#[derive(Clone, Copy)]
pub(super) struct Followed {
    /// The function that had the first of this line of copies.
    pub written_in: Entity,
    pub refusal: Option<Refusal>,
}

type Calls = Map<Node, Followed>;

/// The Calls of all functions. Forks share it, since a copy comes from a function that another fork has seen.
///
/// Only one thread works on a function at a time, and none on a function that is being copied from. So the content
/// does not depend on the order in which threads come.
#[derive(Clone, Default)]
pub(super) struct CallLedger {
    functions: Arc<Mutex<Map<Entity, Calls>>>,
}

impl CallLedger {
    fn lock(&self) -> MutexGuard<'_, Map<Entity, Calls>> {
        self.functions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, function: Entity, call: Node) -> Followed {
        let known = self.lock().get(&function).and_then(|calls| calls.get(&call)).copied();
        known.unwrap_or(Followed { written_in: function, refusal: None })
    }

    fn set(&self, function: Entity, call: Node, followed: Followed) {
        self.lock().entry(function).or_default().insert(call, followed);
    }

    pub fn refused(&self, function: Entity, refusal: Refusal) {
        let call = refusal.site.call;
        let followed = Followed { refusal: Some(refusal), ..self.get(function, call) };
        self.set(function, call, followed);
    }

    pub fn copied(&self, function: Entity, copy: Node, original: Original) {
        self.set(function, copy, self.get(original.function, original.node));
    }

    /// A Call that replaces another stands for it, unless it has a past of its own.
    pub fn replaced(&self, function: Entity, old: Node, new: Node) {
        let followed = self.get(function, old);
        self.lock().entry(function).or_default().entry(new).or_insert(followed);
    }

    pub fn compacted(&self, function: Entity, new: &NodeMap<Option<Node>>) {
        if let Some(calls) = self.lock().get_mut(&function) {
            let old = std::mem::take(calls);
            for (call, followed) in old {
                if let Some(renumbered) = new[call] {
                    calls.insert(renumbered, followed);
                }
            }
        }
    }

    /// The handles of a new graph have nothing to do with those of an earlier one of the same function.
    pub fn forget(&self, function: Entity) {
        self.lock().remove(&function);
    }
}
