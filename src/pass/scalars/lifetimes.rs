//! Lifetime markers of slots that nothing else uses.

use super::rewrites::DROP_LIFETIME;
use crate::analysis::{UseKind, address_uses};
use crate::ir::{Edit, Graph, Node, Slot};

#[derive(Clone, Copy)]
struct Marker {
    slot: Slot,
    node: Node,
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
