//! Stores to one place at the end of both arms of a branch.

use super::rewrites::JOIN_STORES;
use crate::ir::{Edit, Graph, Make, Mode, Node, Op, ops, proj};
use crate::transform::{merged, redirect};

/// Replaces the Store, and its like on the other way into the next block, by one Store there.
pub fn join_stores(g: &mut Edit<'_>, store: Node) {
    let Some(phi) = g.memory_output(store).and_then(|after| g.only_user(after)) else { return };
    let Some(stores) = stores_before(g, phi) else { return };
    let values = stores.map(|store| g.unpack::<ops::Store>(store).value);
    // Two different constants need no register as long as each has its own Store.
    if values[0] != values[1] && values.iter().all(|&value| g.is_const(value)) {
        return;
    }
    g.rewrite(JOIN_STORES, store, |g| {
        let ops::Store { pointer, .. } = g.unpack(store);
        let block = g.block(phi);
        let value = merged(g, block, &values);
        let first = g.members(block).find(|&n| g.op(n) != Op::Phi).unwrap_or(block);
        let joined = g.at(first).copy(store, &[phi, pointer, value]);
        let after = g.new_proj(joined, proj::MEMORY, Mode::M);
        redirect(g, phi, after, |_, user, _| user != joined);
        for store in stores {
            g.keep_common_promises(joined, store);
            g.bypass(store);
        }
    });
}

/// The two operands of a memory Phi, if they are Stores to one place that run just when their edge is taken.
fn stores_before(g: &Graph, phi: Node) -> Option<[Node; 2]> {
    let block = g.block(phi);
    let ops::Phi { values: &[first, second] } = g.parts(phi)? else { return None };
    let stores = [g.producer(first), g.producer(second)];
    let one: ops::Store = g.parts(stores[0])?;
    let other: ops::Store = g.parts(stores[1])?;
    if one.pointer != other.pointer || one.access != other.access || one.access.volatile || g.is_loop_header(block) {
        return None;
    }
    for (&memory, &edge) in g.inputs(phi).iter().zip(g.inputs(block)) {
        if g.op(edge) != Op::Jmp || g.block(edge) != g.block(memory) || g.only_user(memory).is_none() {
            return None;
        }
    }
    (g.block(one.pointer) != block).then_some(stores)
}
