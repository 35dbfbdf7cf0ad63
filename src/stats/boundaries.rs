//! Telling which pass has changed a function.

use crate::ir::{Cause, Entity, Phase, Set};

/// Follows the phase events of an observer, and says at each whether a pass has changed the function since the last
/// time that it said so. What a pass did before an inner one began counts for the outer one.
#[derive(Clone, Debug, Default)]
pub struct PassBoundaries {
    running: Vec<&'static str>,
    /// The graph's epoch at the last boundary.
    epoch: u64,
}

impl PassBoundaries {
    /// Call this from [`Hooks::phase_begun`](crate::ir::Hooks::phase_begun).
    pub fn begun(&mut self, phase: Phase<'_>) -> Option<&'static str> {
        let g = phase.graph?;
        if !phase.is_pass {
            return None;
        }
        let outer = self.running.last().copied();
        self.running.push(phase.name);
        if self.advance_to(g.epoch()) { outer } else { None }
    }

    /// Call this from [`Hooks::phase_ended`](crate::ir::Hooks::phase_ended).
    pub fn ended(&mut self, phase: Phase<'_>) -> Option<&'static str> {
        let g = phase.graph?;
        if !phase.is_pass {
            return None;
        }
        let pass = self.running.pop();
        if self.advance_to(g.epoch()) { pass } else { None }
    }

    /// Says whether the graph has changed since the last boundary.
    fn advance_to(&mut self, epoch: u64) -> bool {
        let has_changed = self.epoch != epoch;
        self.epoch = epoch;
        has_changed
    }
}

/// Notes which functions a rewrite of the whole program changes. No phase on those functions surrounds its edits.
#[derive(Clone, Debug, Default)]
pub struct EditedFunctions {
    rewrite: Option<Cause>,
    edited: Set<Entity>,
}

impl EditedFunctions {
    /// Call this from [`Hooks::program_rewrite_begun`](crate::ir::Hooks::program_rewrite_begun).
    pub fn begun(&mut self, cause: Cause) {
        self.rewrite = Some(cause);
    }

    /// Call this at each change of a graph. If that is the rewrite's first change there, it gives the rewrite's cause.
    pub fn changed(&mut self, function: Entity) -> Option<Cause> {
        let cause = self.rewrite?;
        if self.edited.insert(function) { Some(cause) } else { None }
    }

    /// Call this from [`Hooks::program_rewrite_ended`](crate::ir::Hooks::program_rewrite_ended). It gives the functions
    /// that were changed, in order.
    pub fn ended(&mut self) -> Vec<Entity> {
        self.rewrite = None;
        let mut functions: Vec<Entity> = self.edited.drain().collect();
        functions.sort_unstable();
        functions
    }
}
