//! Following a pointer through one function: forwards to its uses, and backwards to where it comes from.
//!
//! Both walks take the same steps, which are offsets, Phis and Muxes. So an access whose pointer leads back to a
//! parameter is among the uses of that parameter.

use smallvec::{SmallVec, smallvec};

use crate::analysis::alias::{BulkAccess, Pointer};
use crate::ir::ops::{self, MemoryAccess};
use crate::ir::{Graph, Node, Op};

/// The most Phis and Muxes that one walk passes.
const MOST_JOINS: usize = 64;

/// The most uses that a walk looks at once it has passed a Phi or Mux. Before that, no two walks share a node.
const MOST_SHARED_USES: usize = 2048;

/// Asking what a call does takes time for each of its arguments. So a pointer is not followed into one with more.
const MOST_ARGUMENTS: usize = 64;

/// The most nodes that a walk backwards visits.
const MOST_STEPS_BACK: usize = 96;

/// What a node does with a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerUse {
    /// It reads through it, and is not volatile.
    Read,
    /// It writes through it, and is not volatile.
    Write,
    /// It compares it.
    Compare,
    /// It is a Phi or Mux that may yield it. The uses of that follow.
    Join,
    /// It is a Call of it.
    Callee,
    /// It is a Call that has it as the argument at this place.
    Argument(usize),
    /// It returns it.
    Return,
    /// It does anything else.
    Escape,
    /// The walk has reached its bound here, so there may be further uses of any kind.
    Lost,
}

/// Calls `visit` with each user of `pointer`, and of the pointers that are computed from it.
pub fn for_each_pointer_use(g: &Graph, pointer: Node, mut visit: impl FnMut(Node, PointerUse)) {
    let mut pending: SmallVec<[Node; 8]> = smallvec![pointer];
    let mut joins = SmallVec::<[Node; 8]>::new();
    let mut joins_done = 0;
    let mut shared_uses = 0;
    loop {
        let current = match pending.pop() {
            Some(derived) => derived,
            None if joins_done == joins.len() => return,
            None => {
                joins_done += 1;
                joins[joins_done - 1]
            }
        };
        for (user, index) in g.uses(current) {
            shared_uses += usize::from(joins_done > 0);
            if shared_uses > MOST_SHARED_USES {
                return visit(user, PointerUse::Lost);
            }
            if Pointer::step(g, user).is_some() {
                pending.push(user);
                continue;
            }
            match kind_of_use(g, user, index) {
                PointerUse::Join if joins.contains(&user) => {}
                PointerUse::Join if joins.len() == MOST_JOINS => visit(user, PointerUse::Lost),
                PointerUse::Join => {
                    joins.push(user);
                    visit(user, PointerUse::Join);
                }
                kind => visit(user, kind),
            }
        }
    }
}

/// What `user` does with the pointer that is its operand `index`.
fn kind_of_use(g: &Graph, user: Node, index: usize) -> PointerUse {
    if let Some(MemoryAccess { access, .. }) = g.parts(user) {
        return if access.volatile || index != MemoryAccess::POINTER {
            PointerUse::Escape
        } else if g.op(user) == Op::Load {
            PointerUse::Read
        } else {
            PointerUse::Write
        };
    }
    match g.op(user) {
        Op::Call if index == ops::Call::CALLEE => PointerUse::Callee,
        Op::Call if g.args(user).len() > MOST_ARGUMENTS => PointerUse::Lost,
        Op::Call => PointerUse::Argument(index - ops::Call::ARGUMENTS),
        Op::Cmp => PointerUse::Compare,
        Op::Phi | Op::Mux => PointerUse::Join,
        Op::Return => PointerUse::Return,
        _ if BulkAccess::of(g, user).is_none() => PointerUse::Escape,
        _ if index == BulkAccess::SOURCE => PointerUse::Read,
        _ => PointerUse::Write,
    }
}

/// Does `is_wanted` hold for each node that `pointer` may be computed from? Past the bound, the answer is no.
pub(super) fn all_origins(g: &Graph, pointer: Node, mut is_wanted: impl FnMut(Node) -> bool) -> bool {
    let mut pending: SmallVec<[Node; 8]> = smallvec![pointer];
    let mut joins = SmallVec::<[Node; 8]>::new();
    for _ in 0..MOST_STEPS_BACK {
        let Some(n) = pending.pop() else { return true };
        if let Some((from, _)) = Pointer::step(g, n) {
            pending.push(from);
        } else if joins.contains(&n) {
            continue;
        } else if let Some(ops::Mux { if_false, if_true, .. }) = g.parts(n) {
            joins.push(n);
            pending.extend([if_false, if_true]);
        } else if let Some(ops::Phi { values }) = g.parts(n) {
            if values.len() > MOST_STEPS_BACK {
                return false;
            }
            joins.push(n);
            pending.extend_from_slice(values);
        } else if !is_wanted(n) {
            return false;
        }
    }
    false
}
