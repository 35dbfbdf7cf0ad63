//! Where each function is called from, for passes that change a function together with its calls.

use slotmap::SecondaryMap;

use crate::ir::{CallFlags, Entity, Node, Op, Program, View, ops};

/// A Call in some function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The function that holds it.
    pub function: Entity,
    /// The Call.
    pub call: Node,
}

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
        for g in program.graphs() {
            callers.look_at_body(g);
            for address in g.nodes_of(Op::Address) {
                callers.look_at_uses(g, address);
            }
        }
        callers
    }

    fn look_at_body(&mut self, g: View<'_>) {
        // Such a call must have the signature of the function that it stands in.
        let has_tail_call = g.nodes_of(Op::Call).into_iter().any(|call| must_be_tail_call(g, call));
        let holds_arguments = g.slots().any(|slot| g.local(slot).parameter.is_some());
        let obstacle = if has_tail_call {
            Some("musttail")
        } else if g.signature().fixed.is_some() {
            Some("variadic")
        } else if holds_arguments {
            Some("argument-in-slot")
        } else {
            g.reason_to_skip()
        };
        if let Some(obstacle) = obstacle {
            self.obstacles.insert(g.entity(), obstacle);
        }
    }

    fn look_at_uses(&mut self, g: View<'_>, address: Node) {
        let ops::Address { entity } = g.unpack(address);
        let Some(signature) = g.program().signature(entity) else { return };
        for (user, index) in g.uses(address) {
            let Some(passed) = g.call_signature(user).filter(|_| index == ops::Call::CALLEE) else {
                self.obstacles.insert(entity, "address-taken");
                continue;
            };
            if !signature.accepts(passed) {
                self.obstacles.insert(entity, "signature");
            } else if must_be_tail_call(g, user) {
                self.obstacles.insert(entity, "musttail");
            } else if g.reason_to_skip().is_some() {
                self.obstacles.insert(entity, "caller-is-skipped");
            }
            if let Some(calls) = self.calls.entry(entity) {
                calls.or_default().push(Caller { function: g.entity(), call: user });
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

fn must_be_tail_call(g: View<'_>, call: Node) -> bool {
    g.call_flags(call).contains(CallFlags::MUST_TAIL)
}
