//! Telling which pass has changed a function.

use crate::ir::Phase;

/// Follows the phase events of an observer, and says at each whether a pass has changed the function since the last
/// time that it said so. What a pass did before an inner one began counts for the outer one.
#[derive(Clone, Debug, Default)]
pub struct PassBoundaries {
    running: Vec<&'static str>,
    epoch: u64,
}

impl PassBoundaries {
    /// Call this from [`Hooks::phase_begun`](crate::ir::Hooks::phase_begun).
    pub fn begun(&mut self, phase: Phase<'_>) -> Option<&'static str> {
        let (epoch, outer) = (phase.graph.filter(|_| phase.is_pass)?.epoch(), self.running.last().copied());
        self.running.push(phase.name);
        let has_changed = std::mem::replace(&mut self.epoch, epoch) != epoch;
        outer.filter(|_| has_changed)
    }

    /// Call this from [`Hooks::phase_ended`](crate::ir::Hooks::phase_ended).
    pub fn ended(&mut self, phase: Phase<'_>) -> Option<&'static str> {
        let epoch = phase.graph.filter(|_| phase.is_pass)?.epoch();
        self.running.pop().filter(|_| std::mem::replace(&mut self.epoch, epoch) != epoch)
    }
}
