//! The sizes that a program really has while a pipeline runs.
//!
//! Passes over functions take turns on each function, so there is no moment at which all functions have seen one of
//! them and none the next. Only before and after a pass over the whole program do all functions stand still.

use serde::Serialize;

use crate::ir::{Cause, Fork, Hooks, Node, Phase, View};

/// The nodes of the program around one run of a pass over all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SizeChange {
    /// The pass.
    pub pass: &'static str,
    /// The nodes when it began.
    pub before: i64,
    /// The nodes when it had ended.
    pub after: i64,
}

/// Counts the nodes of a program around each pass over all of it. It must see the program being read or built.
#[derive(Clone, Debug, Default)]
pub struct Sizes {
    now: i64,
    changes: Vec<SizeChange>,
}

impl Sizes {
    /// The nodes that the program has now.
    pub fn now(&self) -> i64 {
        self.now
    }

    /// The runs of passes over the whole program, in order.
    pub fn changes(&self) -> &[SizeChange] {
        &self.changes
    }

    /// Adds the sizes of another program, as far as both went through the same passes.
    pub fn add(&mut self, other: &Sizes) {
        let pairs = self.changes.iter().zip(&other.changes);
        let shared = pairs.take_while(|(ours, theirs)| ours.pass == theirs.pass).count();
        self.changes.truncate(shared);
        for (ours, theirs) in self.changes.iter_mut().zip(&other.changes) {
            ours.before += theirs.before;
            ours.after += theirs.after;
        }
        self.now += other.now;
    }
}

fn is_pass_over_program(phase: Phase<'_>) -> bool {
    phase.is_pass && phase.graph.is_none()
}

impl Hooks for Sizes {
    fn node_created(&mut self, _: View<'_>, _: Node, _: Cause) {
        self.now += 1;
    }

    fn node_replaced(&mut self, _: View<'_>, _: Node, _: Node, _: Cause) {
        self.now -= 1;
    }

    fn node_dropped(&mut self, _: View<'_>, _: Node, _: Cause) {
        self.now -= 1;
    }

    fn graph_freed(&mut self, g: View<'_>, _: Cause) {
        self.now -= g.nodes().count() as i64;
    }

    fn phase_begun(&mut self, phase: Phase<'_>) {
        if is_pass_over_program(phase) {
            self.changes.push(SizeChange { pass: phase.name, before: self.now, after: self.now });
        }
    }

    fn phase_ended(&mut self, phase: Phase<'_>) {
        if is_pass_over_program(phase)
            && let Some(change) = self.changes.last_mut()
        {
            change.after = self.now;
        }
    }

    fn fork(&self) -> Option<Fork> {
        Some(Fork::new(Sizes::default()))
    }

    fn merge(&mut self, fork: Fork) {
        self.now += fork.into_inner::<Sizes>().now;
    }
}
