//! Removing allocations that nothing reads.
//!
//! C, C++ and Rust all let a compiler serve an allocation by other means than the allocator, so it may be taken to
//! succeed. An object that is only written and freed then needs no memory at all.

use super::endings::make_plain;
use super::rewrites::{FREE_OF_NULL, UNUSED_ALLOCATION};
use crate::analysis::{PointerUse, allocates, for_each_pointer_use, frees};
use crate::ir::{Comparison, Edit, Graph, Make, Node, View, ops};

/// Removes a call if it is a needless allocation or frees nothing. Says whether a landing pad has lost an edge.
pub fn remove_if_needless(g: &mut Edit<'_>, call: Node) -> bool {
    if frees(g.view(), call).is_some_and(|pointer| is_null(g, pointer)) && !g.has_control_projs(call) {
        g.rewrite(FREE_OF_NULL, call, |g| g.bypass(call));
        return false;
    }
    if !allocates(g.view(), call) {
        return false;
    }
    let Some(mut object) = UnreadObject::of(g.view(), call) else { return false };
    object.effects.push(call);
    let cuts_edges = object.effects.iter().any(|&effect| g.has_control_projs(effect));
    g.rewrite(UNUSED_ALLOCATION, call, |g| object.remove(g)) && cuts_edges
}

/// All that is done with an object which is never read.
#[derive(Default)]
struct UnreadObject {
    /// What writes or frees it.
    effects: Vec<Node>,
    /// The comparisons of its address with null.
    tests: Vec<Node>,
}

impl UnreadObject {
    fn of(g: View<'_>, allocation: Node) -> Option<UnreadObject> {
        let mut object = UnreadObject::default();
        let Some(pointer) = g.call_result(allocation, 0) else { return Some(object) };
        let mut is_needed = false;
        for_each_pointer_use(&g, pointer, |user, kind| match kind {
            PointerUse::Write => object.effects.push(user),
            PointerUse::Argument(0) if frees(g, user).is_some() => object.effects.push(user),
            PointerUse::Compare if is_null_test(&g, user, pointer) => object.tests.push(user),
            _ => is_needed = true,
        });
        if is_needed { None } else { Some(object) }
    }

    fn remove(self, g: &mut Edit<'_>) {
        for test in self.tests {
            let outcome = g.constant(g.comparison(test) == Some(Comparison::NE));
            g.replace(test, outcome);
        }
        for effect in self.effects {
            make_plain(g, effect);
            g.bypass(effect);
        }
        g.drop_unused(|_, _| {});
    }
}

fn is_null(g: &Graph, pointer: Node) -> bool {
    g.value(pointer).is_some_and(|value| value.is_zero())
}

fn is_null_test(g: &Graph, test: Node, pointer: Node) -> bool {
    let ops::Cmp { left, right, comparison } = g.unpack(test);
    comparison.is_equality() && (left == pointer && is_null(g, right) || right == pointer && is_null(g, left))
}
