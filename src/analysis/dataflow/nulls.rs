//! Pointers that are not null.

use super::guards::{Guards, Site};
use crate::analysis::{Base, Dominators, Pointer};
use crate::ir::{
    CallFlags, Comparison, Definition, GlobalFlags, Graph, Linkage, Node, Op, Promises, Value, ValueFlags, View, ops,
};

/// The most Phis, Muxes and offsets that are looked through, one after the other.
const MOST_DEPTH: u32 = 2;
/// A Phi with more operands may be null.
const MOST_OPERANDS: usize = 4;
/// The most users of a pointer, and of each offset from it, that are searched for an access.
const MOST_USERS: usize = 16;
/// No object lies below this address, so an access at such an offset from null is never made.
const NULL_PAGE: i64 = 4096;

/// Does the pointer lie in, or just past, an object that is sure to exist and not to touch null?
pub fn is_never_null(g: View<'_>, pointer: Pointer) -> bool {
    if !pointer.is_exact || is_null_valid(&g) {
        return false;
    }
    let size = match pointer.base {
        Base::Frame(slot) => g.context().layout(g.local(slot).ty).size,
        Base::Global(entity) => {
            let global = &g.program()[entity];
            // A weak declaration is null if nothing defines it. A kept symbol may be an absolute one, with any value.
            if global.linkage == Linkage::ExternWeak || global.flags.contains(GlobalFlags::KEPT) {
                return false;
            }
            match &global.definition {
                // The definition that the linker picks may be smaller than ours.
                Definition::Variable(_) if global.is_interposable() => 0,
                Definition::Variable(variable) => g.context().layout(variable.ty).size,
                Definition::Function(_) => 0,
                _ => return false,
            }
        }
        _ => return false,
    };
    u64::try_from(pointer.offset).is_ok_and(|offset| offset <= size)
}

pub(super) fn is_non_null(g: View<'_>, dom: &Dominators, pointer: Node, site: Site) -> bool {
    is_non_null_within(g, dom, pointer, site, MOST_DEPTH)
}

fn is_non_null_within(g: View<'_>, dom: &Dominators, pointer: Node, site: Site, depth: u32) -> bool {
    let (pointer, site) = site.step_out(&g, pointer);
    if let Some(value) = g.value(pointer) {
        return !value.is_zero();
    }
    let guards = Guards { g: &g, dom, site };
    let is_promised = g.value_facts(pointer).has(ValueFlags::NON_NULL);
    if is_promised
        || is_never_null(g, Pointer::of(&g, pointer))
        || was_tested(guards, pointer)
        || was_accessed(guards, pointer)
    {
        return true;
    }
    let holds_for = |operand: Node, site: Site| depth > 0 && is_non_null_within(g, dom, operand, site, depth - 1);
    match g.op(pointer) {
        Op::Phi if g.inputs(pointer).len() <= MOST_OPERANDS => {
            let mut operands = g.inputs(pointer).iter().enumerate();
            operands.all(|(index, &operand)| holds_for(operand, Site::of_use(&g, pointer, index)))
        }
        Op::Mux => {
            let ops::Mux { if_false, if_true, .. } = g.unpack(pointer);
            holds_for(if_false, site) && holds_for(if_true, site)
        }
        // A pointer that stays inside its object does not come to null.
        _ if g.promises(pointer).contains(Promises::IN_BOUNDS) && !is_null_valid(&g) => {
            Pointer::step(&g, pointer).is_some_and(|(from, _)| holds_for(from, site))
        }
        _ => false,
    }
}

fn is_null_valid(g: &Graph) -> bool {
    g.signature().flags.contains(CallFlags::NULL_IS_VALID)
}

fn was_tested(guards: Guards<'_>, pointer: Node) -> bool {
    guards.on(pointer).iter().any(|condition| {
        let is_null = condition.bound.constant(guards.g).is_some_and(Value::is_zero);
        condition.comparison == Comparison::UGT || condition.comparison == Comparison::NE && is_null
    })
}

/// Has a Load or Store gone through the pointer on every way to the site?
fn was_accessed(guards: Guards<'_>, pointer: Node) -> bool {
    let g = guards.g;
    if is_null_valid(g) {
        return false;
    }
    g.users(pointer).take(MOST_USERS).any(|user| match Pointer::step(g, user) {
        Some((from, Some(0..NULL_PAGE))) if from == pointer => {
            g.users(user).take(MOST_USERS).any(|access| has_run(guards, access) && is_access_of(g, access, user))
        }
        _ => is_access_of(g, user, pointer) && has_run(guards, user),
    })
}

fn is_access_of(g: &Graph, n: Node, address: Node) -> bool {
    matches!(g.parts(n), Some(ops::MemoryAccess { pointer, access, .. }) if pointer == address && !access.volatile)
}

/// Inside its own block a node may come after a call that does not return, so there it counts only at the end.
fn has_run(guards: Guards<'_>, n: Node) -> bool {
    let Guards { g, dom, site } = guards;
    match site {
        Site::In(block) | Site::Entered { block, .. } => dom.strictly_dominates(g.block(n), block),
        Site::EndOf(_) | Site::Along(_) => dom.dominates(g.block(n), site.block(g)),
    }
}
