//! Loads through a Phi or Mux of addresses, as `std::min` leaves them. A Load of each address, and a Phi or Mux of the
//! values, lets the slots among them be promoted.

use smallvec::{SmallVec, smallvec};

use super::edges::{can_load_on_edge, load_on_edge};
use super::rewrites::{LOAD_BOTH, LOAD_NOT_NULL, LOAD_ON_EDGES};
use crate::analysis::{Aliasing, Effects, Pointer, Range, UseKind, address_uses};
use crate::ir::{Access, CallFlags, Edit, Graph, Make, Node, Op, View, ops};

/// The most Phis and Muxes that the address of one slot may reach, the most Loads through each, and the most operands.
const MOST: usize = 8;

/// Frees the slot with these addresses from Phis and Muxes, if nothing else keeps it in memory.
pub fn resolve(g: &mut Edit<'_>, aliasing: &Aliasing, addresses: &[Node]) {
    let Some(merges) = merges_of(g, addresses) else { return };
    // A Load through a later merge becomes one through an earlier one.
    for &merge in merges.iter().rev() {
        let is_load = |kind| matches!(kind, UseKind::Load(_));
        let loads: Vec<Node> = address_uses(g, merge).filter(|it| is_load(it.kind)).map(|it| it.user).collect();
        for load in loads {
            if g.op(merge) == Op::Mux {
                load_both(g, aliasing, load, merge);
            } else {
                load_on_edges(g, load, merge);
            }
        }
    }
}

/// The Phis and Muxes that may yield a pointer into the slot, if only Loads use them and the slot does not escape.
fn merges_of(g: &Graph, addresses: &[Node]) -> Option<SmallVec<[Node; MOST]>> {
    let mut pointers = SmallVec::<[Node; MOST]>::from_slice(addresses);
    let mut searched = 0;
    while let Some(&pointer) = pointers.get(searched) {
        let is_merge = searched >= addresses.len();
        searched += 1;
        for (count, found) in address_uses(g, pointer).enumerate() {
            if found.offset.is_none() || is_merge && count >= MOST {
                return None;
            }
            match found.kind {
                UseKind::Escape if matches!(g.op(found.user), Op::Phi | Op::Mux) => {
                    // A Phi that is among its own operands walks through the slot.
                    if found.user == pointer || pointers.len() > MOST || g.inputs(found.user).len() > MOST {
                        return None;
                    }
                    if !pointers.contains(&found.user) {
                        pointers.push(found.user);
                    }
                }
                UseKind::Escape | UseKind::Volatile | UseKind::Compare => return None,
                UseKind::Load(_) => {}
                _ if is_merge => return None,
                _ => {}
            }
        }
    }
    Some(SmallVec::from_slice(&pointers[addresses.len()..]))
}

fn load_both(g: &mut Edit<'_>, aliasing: &Aliasing, load: Node, mux: Node) {
    let ops::Load { memory, access, .. } = g.unpack(load);
    let ops::Mux { selector, if_false, if_true } = g.unpack(mux);
    let range = Range::of_access(g, load);
    if let Some(address) = choice_beside_null(g, mux).filter(|_| range.start.root == mux) {
        g.rewrite(LOAD_NOT_NULL, load, |g| {
            let address = g.offset(address, range.start.offset);
            g.set_equal_input(load, ops::Load::POINTER, address);
        });
        return;
    }
    let Some(align) = readable_alignment(g.view(), aliasing, &range, memory).filter(|_| range.start.root == mux) else {
        return;
    };
    g.rewrite(LOAD_BOTH, load, |g| {
        let access = Access { align: access.align.min(align), ..access };
        let mut memory = memory;
        let [if_false, if_true] = [if_false, if_true].map(|choice| {
            let address = g.offset(choice, range.start.offset);
            let (after, value) = g.load_from(memory, address, access);
            memory = after;
            value
        });
        let value = g.mux(selector, if_false, if_true);
        g.set_input(load, ops::Load::MEMORY, memory);
        g.replace_result(load, value);
    });
}

/// The other choice of a Mux that may yield null, through which no defined run loads.
fn choice_beside_null(g: &Graph, mux: Node) -> Option<Node> {
    let ops::Mux { if_false, if_true, .. } = g.unpack(mux);
    let is_null = |choice: Node| g.value(choice).is_some_and(|value| value.is_zero());
    if g.signature().flags.contains(CallFlags::NULL_IS_VALID) {
        None
    } else if is_null(if_false) {
        Some(if_true)
    } else {
        is_null(if_true).then_some(if_false)
    }
}

/// If the range can be read whatever the Muxes that its pointer comes from choose: the alignment that it then has.
fn readable_alignment(g: View<'_>, aliasing: &Aliasing, range: &Range, memory: Node) -> Option<u32> {
    let mut choices: SmallVec<[Pointer; 4]> = smallvec![range.start];
    let mut align = u32::MAX;
    for _ in 0..2 * MOST {
        let Some(start) = choices.pop() else { return Some(align) };
        match g.parts(start.root) {
            Some(ops::Mux { if_false, if_true, .. }) => {
                choices.extend([if_false, if_true].map(|choice| Pointer::of(&g, choice).moved_by(start.offset)));
            }
            None => align = align.min(aliasing.readable_alignment(g, &Range { start, ..*range }, memory)?),
        }
    }
    None
}

fn load_on_edges(g: &mut Edit<'_>, load: Node, phi: Node) {
    let block = g.block(phi);
    let mut edges = 0..g.inputs(block).len();
    if g.block(load) != block || !follows_only_reads(g.view(), load) {
        return;
    }
    if !edges.all(|edge| can_load_on_edge(g, load, edge)) {
        return;
    }
    g.rewrite(LOAD_ON_EDGES, load, |g| {
        let values: Vec<Node> = (0..g.inputs(block).len()).map(|edge| load_on_edge(g, load, edge)).collect();
        let value = g.new_phi(block, g.mode(values[0]), &values);
        g.replace_result(load, value);
    });
}

/// Does nothing but a few Loads come between the start of its block and `load`?
fn follows_only_reads(g: View<'_>, load: Node) -> bool {
    let mut n = load;
    for _ in 0..MOST {
        let Some(memory) = g.memory_input(n) else { return false };
        n = g.producer(memory);
        if g.op(n) == Op::Phi || g.block(n) != g.block(load) {
            return true;
        }
        if !matches!(Effects::of(g, n), Effects::Ranges { writes: None, .. }) {
            return false;
        }
    }
    false
}
