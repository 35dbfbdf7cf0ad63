//! Where each function is called from, for passes that change a function together with its calls.

use slotmap::SecondaryMap;

use super::summaries::{Caller, Mentions, REQUIRED_TAIL, Usage, has_required_tail_call};
use crate::ir::{Entity, Program, View};

/// The direct calls of each function. It is a snapshot, whose handles hold until those Calls are replaced or their
/// graphs compacted.
#[derive(Debug, Default)]
pub struct Callers {
    calls: SecondaryMap<Entity, Vec<Caller>>,
    /// Why the signature of a function must stay.
    obstacles: SecondaryMap<Entity, &'static str>,
}

impl Callers {
    /// Looks at every use of every function.
    pub fn of(program: &Program) -> Callers {
        let mut callers = Callers::default();
        for (entity, global) in program.globals() {
            for named in global.references() {
                callers.obstacles.insert(named, "address-taken");
            }
            if !program.is_defined(entity) {
                callers.obstacles.insert(entity, "no-body");
            } else if !global.linkage.is_local() || !global.is_discardable() {
                callers.obstacles.insert(entity, "visible-outside");
            }
        }
        for (g, mentions) in Mentions::of_all(program) {
            if let Some(obstacle) = obstacle_in_body(g) {
                callers.obstacles.insert(g.entity(), obstacle);
            }
            callers.add(g, &mentions);
        }
        callers
    }

    fn add(&mut self, g: View<'_>, mentions: &Mentions) {
        for mention in &mentions.addresses {
            if !(mention.usage - Usage::CALLED).is_empty() && g.program().is_defined(mention.entity) {
                self.obstacles.insert(mention.entity, "address-taken");
            }
        }
        let is_skipped = g.reason_to_skip().is_some();
        for &caller in &mentions.calls {
            let Some(signature) = g.program().signature(caller.callee) else { continue };
            let passed = &g.context()[caller.signature];
            if !signature.accepts(passed) {
                self.obstacles.insert(caller.callee, "signature");
            } else if passed.flags.intersects(REQUIRED_TAIL) {
                self.obstacles.insert(caller.callee, "musttail");
            } else if is_skipped {
                self.obstacles.insert(caller.callee, "caller-is-skipped");
            }
            if let Some(calls) = self.calls.entry(caller.callee) {
                calls.or_default().push(caller);
            }
        }
    }

    /// The Calls that name a function directly.
    pub fn direct(&self, function: Entity) -> &[Caller] {
        self.calls.get(function).map_or(&[], Vec::as_slice)
    }

    /// Every way into a function, if a pass may change its signature along with these Calls. Otherwise the reason why
    /// not, such as `address-taken` or `visible-outside`.
    pub fn all(&self, function: Entity) -> Result<&[Caller], &'static str> {
        match self.obstacles.get(function) {
            Some(&obstacle) => Err(obstacle),
            None => Ok(self.direct(function)),
        }
    }
}

fn obstacle_in_body(g: View<'_>) -> Option<&'static str> {
    if has_required_tail_call(g) {
        Some("musttail")
    } else if g.signature().fixed.is_some() {
        Some("variadic")
    } else if g.slots().any(|slot| g.local(slot).parameter.is_some()) {
        Some("argument-in-slot")
    } else {
        g.reason_to_skip()
    }
}
