//! What lifetime markers say about a slot, and the markers of slots that nothing else uses.

use super::rewrites::DROP_LIFETIME;
use crate::analysis::{Base, Pointer, UseKind, address_uses};
use crate::ir::{Builtin, Edit, Graph, Node, Slot, ops};

/// The most nodes of the memory chain between the start of a block and a marker that counts.
const MOST_BEFORE: usize = 32;

#[derive(Clone, Copy)]
struct Marker {
    slot: Slot,
    node: Node,
}

/// The block in which the lifetime of the slot at `address` starts, before anything there loads from it.
pub fn block_of_start(g: &Graph, address: Node) -> Option<Node> {
    let marker = g.users(address).find(|&user| g.builtin(user) == Some(Builtin::LifetimeStart))?;
    let slot = Base::Frame(g.slot(address)?);
    let block = g.block(marker);
    let mut n = marker;
    for _ in 0..MOST_BEFORE {
        let before = g.memory_input(n).map(|memory| g.producer(memory));
        let Some(before) = before.filter(|&before| g.block(before) == block) else { return Some(block) };
        if g.parts(before).is_some_and(|load: ops::Load| Pointer::of(g, load.pointer).base == slot) {
            break;
        }
        n = before;
    }
    None
}

/// Removes the lifetime markers of each slot that has no other use.
///
/// The markers of a slot go in one rewrite. An end without its start would leave the slot dead in a loop's next round.
pub fn drop_idle_markers(g: &mut Edit<'_>) {
    let markers = idle_markers(g);
    for of_one_slot in markers.chunk_by(|a, b| a.slot == b.slot) {
        g.rewrite(DROP_LIFETIME, of_one_slot[0].node, |g| {
            for marker in of_one_slot {
                g.bypass(marker.node);
            }
        });
    }
}

/// The markers of the slots that have no other use, slot by slot.
fn idle_markers(g: &Graph) -> Vec<Marker> {
    let mut is_accessed = vec![false; g.slots().len()];
    let mut markers = Vec::new();
    for address in g.frame_users() {
        // Any other user of the frame pointer may reach every slot.
        let Some(slot) = g.slot(address) else { return Vec::new() };
        for found in address_uses(g, address) {
            if found.kind != UseKind::Lifetime {
                is_accessed[slot.index()] = true;
                break;
            }
            markers.push(Marker { slot, node: found.user });
        }
    }
    markers.retain(|marker| !is_accessed[marker.slot.index()]);
    markers.sort_unstable_by_key(|marker| (marker.slot, marker.node));
    markers
}
