//! Telling which pass has changed a function.

use crate::ir::Phase;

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
