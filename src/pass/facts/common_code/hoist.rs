//! Accesses with which both ways of a Cond begin.

use super::rewrites::HOIST_ACCESS;
use crate::analysis::Pointer;
use crate::ir::{Edit, Graph, Node, Op, OpFlags, ops};
use crate::rules::merge_equal;

/// The most accesses that move before one Cond.
const MOST_HOISTED: usize = 4;
/// The most members at the start of a block that are searched for its first access.
const MOST_MEMBERS: usize = 6;

pub fn common_accesses(g: &mut Edit<'_>, cond: Node) {
    for _ in 0..MOST_HOISTED {
        let mut firsts = g.users(cond).map(|way| first_access(g, way));
        let Some(Some(kept)) = firsts.next() else { return };
        let Some(Some(other)) = firsts.next() else { return };
        drop(firsts);
        if !are_equal(g, kept, other) || !g.rewrite(HOIST_ACCESS, other, |g| hoist(g, kept, other, g.block(cond))) {
            return;
        }
    }
}

/// The Load or Store that is the first effect of a block that only `way` enters.
fn first_access(g: &Graph, way: Node) -> Option<Node> {
    let (block, _) = g.target(way)?;
    if g.inputs(block).len() != 1 || g.label(block).is_some() {
        return None;
    }
    let first = g.members(block).take(MOST_MEMBERS).find(|&n| g.is(n, OpFlags::MEMORY))?;
    let ops::MemoryAccess { memory, pointer, stored, access } = g.parts(first)?;
    let is_ready = |&operand: &Node| g.block(operand) != block;
    let is_address_ready =
        is_ready(&pointer) || Pointer::step(g, pointer).is_some() && g.inputs(pointer).iter().all(is_ready);
    let is_on_chain = g.op(memory) != Op::NoMem && g.memory_output(first).is_some();
    (is_on_chain && !access.volatile && is_ready(&memory) && is_address_ready && stored.iter().all(is_ready))
        .then_some(first)
}

fn are_equal(g: &Graph, a: Node, b: Node) -> bool {
    let ours: ops::MemoryAccess = g.unpack(a);
    let theirs: ops::MemoryAccess = g.unpack(b);
    let is_alike = ours.memory == theirs.memory && ours.stored == theirs.stored && ours.access == theirs.access;
    is_alike && (ours.pointer == theirs.pointer || g.equal_nodes(ours.pointer).any(|equal| equal == theirs.pointer))
}

fn hoist(g: &mut Edit<'_>, kept: Node, other: Node, fork: Node) {
    let ours = g.unpack::<ops::MemoryAccess>(kept).pointer;
    let theirs = g.unpack::<ops::MemoryAccess>(other).pointer;
    if g.block(ours) == g.block(kept) {
        g.move_to(ours, fork);
    }
    if g.block(theirs) == g.block(other) {
        g.replace(theirs, ours);
    }
    g.keep_common_promises(kept, other);
    g.move_keeping_promises(kept, fork);
    merge_equal(g, other, kept);
}
