//! The rewrites that follow from knowing what a place in memory holds.

use smallvec::SmallVec;

use super::constant::Content;
use super::rewrites::{
    DIRECT_CALL, PARTLY_REDUNDANT_LOAD, READ_AFTER_READ, READ_AFTER_WRITE, READ_CONSTANT, WRITE_AFTER_READ,
};
use super::search::{Search, Source, fills_its_bytes};
use crate::analysis::Range;
use crate::ir::{Edit, Entity, Graph, Make, Node, Op, ops, proj};
use crate::pass::scalars::load_on_edge;

/// A loop with more Phis than this does not carry what it has only loaded into the next round.
const MOST_PHIS: usize = 5;

/// Replaces a Load by what its place is known to hold.
pub fn forward(g: &mut Edit<'_>, search: &mut Search<'_>, load: Node, place: Range) {
    let Some(source) = search.content_before(g.view(), load, place) else { return };
    if search.lacking_edge().is_some() && !search.has_met_store() && !is_worth_keeping(g, load) {
        return;
    }
    if let Some(function) = entity_of(g, source) {
        make_calls_direct(g, load, function);
    }
    let rewrite = if search.lacking_edge().is_some() {
        PARTLY_REDUNDANT_LOAD
    } else if search.has_met_store() {
        READ_AFTER_WRITE
    } else if matches!(source, Source::Constant(_)) {
        READ_CONSTANT
    } else {
        READ_AFTER_READ
    };
    g.rewrite(rewrite, load, |g| {
        let reloaded = search.lacking_edge().map(|edge| load_on_edge(g, load, edge));
        let value = search.materialise(g.at(load), source, reloaded);
        // Around a loop the Load may find itself. Replacing it then leaves a Phi that has itself as an operand.
        g.replace_result(load, value);
    });
}

/// Is it better to keep a loaded value in a register, across the join before this Load, than to load it again?
fn is_worth_keeping(g: &Graph, load: Node) -> bool {
    let block = g.block(load);
    // Loading a narrow integer extends it for free.
    let is_narrow = g.access(load).is_some_and(|access| access.mode.is_scalar() && access.mode.bytes() < 4);
    // Each Phi of a loop takes a register all the time, and a value that is handed on takes a move in each round.
    let is_crowded = g.is_loop_header(block) && g.phis(block).nth(MOST_PHIS).is_some();
    !is_narrow && !is_crowded
}

/// The entity whose address a source is.
fn entity_of(g: &Graph, source: Source) -> Option<Entity> {
    match source {
        Source::Constant(Content::Address(entity, 0)) => Some(entity),
        Source::Access { node, .. } => {
            let ops::Store { value, .. } = g.parts(node)?;
            g.addressed(value)
        }
        _ => None,
    }
}

/// Gives `function` to each Call through the result of `load`. Forwarding would do that too, but uncounted.
fn make_calls_direct(g: &mut Edit<'_>, load: Node, function: Entity) {
    let Some(result) = g.proj(load, proj::RESULT) else { return };
    let uses: SmallVec<[(Node, usize); 4]> = g.uses(result).collect();
    for (user, index) in uses {
        if g.op(user) == Op::Call && index == ops::Call::CALLEE {
            g.rewrite(DIRECT_CALL, user, |g| {
                let callee = g.address(function);
                g.set_input(user, ops::Call::CALLEE, callee);
            });
        }
    }
}

/// Removes a Store of what its place holds already.
pub fn remove_store_if_unchanged(g: &mut Edit<'_>, search: &mut Search<'_>, store: Node, place: Range) {
    let ops::Store { value, .. } = g.unpack(store);
    // A value can only be there already if it is constant, comes from memory, or has another user that stored it.
    let origin = g.producer(value);
    if !g.is_const(value) && g.op(origin) != Op::Load && g.only_user(value).is_some() {
        return;
    }
    let is_there = match search.content_before(g.view(), store, place) {
        Some(Source::Access { node, .. }) => match g.parts(node) {
            Some(ops::Store { value: earlier, .. }) => earlier == value && has_no_other_type(g, node, store),
            None => node == origin && g.alias_tag(node) == g.alias_tag(store),
        },
        Some(Source::Constant(Content::Scalar(constant))) => {
            g.value(value) == Some(constant) && fills_its_bytes(constant.mode())
        }
        _ => false,
    };
    if is_there {
        g.rewrite(WRITE_AFTER_READ, store, |g| g.bypass(store));
    }
}

/// A Store of the same value is still needed if it gives the bytes another type.
fn has_no_other_type(g: &Graph, earlier: Node, store: Node) -> bool {
    g.alias_tag(earlier).is_none_or(|tag| g.alias_tag(store) == Some(tag))
}
