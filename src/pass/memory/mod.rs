//! Loads and stores that are not needed, found by walking the memory chain with [`Aliasing`].

mod constant;
mod loads;
mod stores;

use super::Pass;
use crate::analysis::{Aliasing, Analyses, Dominators, Effects, Pointer, Range};
use crate::ir::{Edit, Graph, Node, Op, View};
use crate::rewrites;

rewrites! { ALL:
    READ_AFTER_WRITE "read-after-write" ReadAfterWrite "A Load gets the value that was stored.";
    READ_AFTER_READ "read-after-read" ReadAfterRead "A Load gets the value that was loaded before.";
    READ_CONSTANT "read-a-constant" ReadConstant "A Load from a constant gets its initial value.";
    WRITE_AFTER_WRITE "write-after-write" WriteAfterWrite "A store is overwritten, or its slot dies, before anything reads it.";
    WRITE_AFTER_READ "write-after-read" WriteAfterRead "A Store writes what is there already.";
    DIRECT_CALL "direct-call" CallMadeDirect "A Call through a loaded pointer gets the function that it must be.";
}

pub(super) fn local_pass() -> Pass {
    Pass::new("forward", forward).making(ALL, "Removes needless loads and stores where no paths join between them.")
}

pub(super) fn global_pass() -> Pass {
    Pass::new("load-store", |g| run(g, true)).making(ALL, "Removes needless loads and stores, across joins and loops.")
}

pub(super) fn forward(g: &mut Edit<'_>) {
    run(g, false);
}

/// What both halves of the pass know.
struct Facts<'d> {
    aliasing: Aliasing,
    dom: &'d Dominators,
    crosses_joins: bool,
}

impl Facts<'_> {
    /// Does this pointer have one value on all edges into `block` and in it?
    fn is_fixed_at(&self, g: &Graph, pointer: &Pointer, block: Node) -> bool {
        pointer.is_exact || self.dom.strictly_dominates(g.block(pointer.root), block)
    }
}

/// The bytes that a node which is not volatile writes, or else reads.
#[inline]
fn range_of(g: View<'_>, n: Node) -> Option<Range> {
    if let Effects::Ranges { reads, writes } = Effects::of(g, n) { writes.or(reads) } else { None }
}

fn run(g: &mut Edit<'_>, crosses_joins: bool) {
    let dom = g.dominators();
    let facts = Facts { aliasing: Aliasing::of(g), dom: &dom, crosses_joins };
    let mut accesses =
        g.walk_members(dom.preorder(), |op| matches!(op, Op::Load | Op::Store | Op::CopyB | Op::Builtin));
    // Loads go first: one that is gone no longer keeps a store alive.
    let mut search = loads::Search::new(&facts);
    accesses.retain(|&n| match g.op(n) {
        Op::Load => (search.forward(g, n), false).1,
        Op::Store => !search.remove_if_unchanged(g, n),
        _ => true,
    });
    accesses.into_iter().for_each(|n| stores::remove_if_dead(g, &facts, n));
}
