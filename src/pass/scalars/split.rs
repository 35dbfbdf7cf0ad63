//! Splitting the wide accesses of a slot along the narrow ones that it has.
//!
//! Splitting a copy between two slots gives the other one new accesses, so that slot is looked at again. Slots that have
//! Loads and Stores go first: they know the modes of what the others only pass on.

use std::collections::VecDeque;

use super::pieces::{Field, Pieces, Shape, along_fields, elements};
use super::rewrites::{COPY_AS_POINTER, SPLIT};
use super::slots::{Frame, Touch, Usage, clusters};
use super::wide::{split_copy, split_load, split_store};
use super::words::WordCopy;
use crate::analysis::{Base, BulkAccess, BulkSource, Effects, Pointer};
use crate::ir::{Edit, Graph, Mode, Node, Slot, TypeKind, View};

/// The most times that one slot is looked at.
const MOST_VISITS: u8 = 10;

/// Splits the accesses that keep slots from being promoted, and says whether there were any.
pub fn run(g: &mut Edit<'_>, frame: &Frame, usage: &Usage) -> bool {
    let mut pending = VecDeque::new();
    for (slot, touches) in usage.each_slot() {
        if touches.iter().all(|touch| touch.mode.is_none()) && !touches.is_empty() {
            pending.push_back(slot);
        } else if !clusters(touches).all(|cluster| cluster.is_uniform()) {
            pending.push_front(slot);
        }
    }
    if pending.is_empty() {
        return false;
    }
    let epoch = g.epoch();
    let mut visits = vec![0; g.slots().len()];
    let mut touches = Vec::new();
    while let Some(slot) = pending.pop_front() {
        touches.clear();
        if visits[slot.index()] == MOST_VISITS || frame.add_touches(g, slot, &mut touches).is_err() {
            continue;
        }
        let before = g.epoch();
        let mut partners = Vec::new();
        split_slot(g, &touches, &mut partners);
        if g.epoch() != before {
            visits[slot.index()] += 1;
            partners.sort_unstable();
            partners.dedup();
            partners.retain(|&partner| partner != slot);
            for next in partners.into_iter().chain([slot]) {
                pending.push_front(next);
            }
        }
    }
    g.epoch() != epoch
}

/// Makes one kind of split. Aggregates go first, since their elements tell where to split the rest.
fn split_slot(g: &mut Edit<'_>, touches: &[Touch], partners: &mut Vec<Slot>) {
    let (loads_and_stores, copies): (Vec<Touch>, Vec<Touch>) = touches.iter().partition(|touch| touch.mode.is_some());
    let mut plans = plan_elements(g, touches, |kind| !matches!(kind, TypeKind::Vector(..)));
    if plans.is_empty() {
        plans = plan_elements(g, &loads_and_stores, |_| true);
    }
    if plans.is_empty() && retype_words(g, &loads_and_stores, partners) {
        return;
    }
    if plans.is_empty() {
        plans = plan_integers(g, &loads_and_stores);
    }
    if plans.is_empty() {
        plans = plan_copies(g, &loads_and_stores, &copies).unwrap_or_default();
    }
    for Plan { touch, pieces } in plans {
        // A copy within one slot is planned twice.
        if !g.is_live(touch.node) {
            continue;
        }
        partners.extend(slots_touched_by(g.view(), touch.node));
        g.rewrite(SPLIT, touch.node, |g| match touch.mode {
            None => split_copy(g, touch.node, &pieces),
            Some(_) if touch.reads => split_load(g, touch.node, &pieces),
            Some(_) => split_store(g, touch.node, &pieces),
        });
    }
}

/// Says whether the slot had a pointer that is copied as an integer.
fn retype_words(g: &mut Edit<'_>, loads_and_stores: &[Touch], partners: &mut Vec<Slot>) -> bool {
    let epoch = g.epoch();
    for copy in WordCopy::all(g, loads_and_stores) {
        // A copy within one slot is found twice.
        if g.is_live(copy.store) {
            partners.extend(slots_touched_by(g.view(), copy.load));
            partners.extend(slots_touched_by(g.view(), copy.store));
            g.rewrite(COPY_AS_POINTER, copy.store, |g| copy.retype(g));
        }
    }
    g.epoch() != epoch
}

fn slots_touched_by(g: View<'_>, n: Node) -> impl Iterator<Item = Slot> + use<> {
    let ranges = match Effects::of(g, n) {
        Effects::Ranges { reads, writes } => [reads, writes],
        _ => [None, None],
    };
    ranges
        .into_iter()
        .flatten()
        .filter_map(|range| if let Base::Frame(slot) = range.start.base { Some(slot) } else { None })
}

struct Plan {
    touch: Touch,
    pieces: Pieces,
}

/// The Loads and Stores of a wanted kind of type that overlap an access of another shape, each with its elements.
fn plan_elements(g: &Graph, touches: &[Touch], is_wanted: impl Fn(&TypeKind) -> bool) -> Vec<Plan> {
    let cx = g.context();
    let mut plans = Vec::new();
    for cluster in clusters(touches).filter(|cluster| cluster.mode(cx).is_none()) {
        for &touch in cluster.touches {
            if let Some(mode) = touch.mode.filter(|&mode| mode.is_opaque() && is_wanted(&cx[cx.type_of(mode)]))
                && let Some(pieces) = elements(cx, mode)
            {
                plans.push(Plan { touch, pieces });
            }
        }
    }
    plans
}

/// The integers that only move several fields at once, as a small struct is passed. Without the split, each Store of a
/// field would have to mask its bits into the whole.
fn plan_integers(g: &Graph, loads_and_stores: &[Touch]) -> Vec<Plan> {
    let mut plans = Vec::new();
    for cluster in clusters(loads_and_stores).filter(|cluster| !cluster.is_uniform()) {
        let size = cluster.bytes.end - cluster.bytes.start;
        let (wide, narrow): (Vec<Touch>, Vec<Touch>) = cluster.touches.iter().partition(|touch| touch.size == size);
        let is_whole_integer = |mode: Mode| mode.is_int() && u64::from(mode.bits()) == 8 * size;
        let is_worth_it = narrow.iter().any(|touch| !touch.reads) && narrow.iter().all(Touch::is_scalar);
        if !is_worth_it || !wide.iter().all(|touch| touch.mode.is_some_and(is_whole_integer)) {
            continue;
        }
        let Some(fields) = Field::all(g.context(), &narrow) else { continue };
        for touch in wide {
            if let Some(pieces) = along_fields(g.context(), &touch, &fields, true).filter(|pieces| pieces.len() > 1) {
                plans.push(Plan { touch, pieces });
            }
        }
    }
    plans
}

/// The copies and fills of a slot that can be split; `None` if one would still keep a field in memory.
fn plan_copies(g: &Graph, loads_and_stores: &[Touch], copies: &[Touch]) -> Option<Vec<Plan>> {
    let fields = Field::all(g.context(), loads_and_stores)?;
    // Bytes that only copies touch matter only if some copy takes them out again.
    let needs_gaps = copies.iter().any(|copy| copy.reads);
    let mut plans = Vec::new();
    for &touch in copies {
        let pieces = along_fields(g.context(), &touch, &fields, needs_gaps)?;
        if matches!(pieces[..], [only] if only.shape == Shape::Bytes(touch.size)) {
            continue;
        }
        if !can_split_copy(g, touch.node, &pieces) {
            return None;
        }
        plans.push(Plan { touch, pieces });
    }
    Some(plans)
}

fn can_split_copy(g: &Graph, copy: Node, pieces: &Pieces) -> bool {
    let Some(BulkAccess { destination, source, .. }) = BulkAccess::of(g, copy) else { return false };
    pieces.iter().all(|piece| match (piece.shape, source) {
        // Zero is the only constant of a vector.
        (Shape::Value(mode), BulkSource::Byte(byte)) => {
            mode.is_scalar() || g.value(byte).is_some_and(|byte| byte.is_zero())
        }
        (Shape::Value(_), BulkSource::Pointer(_)) | (Shape::Bytes(_), BulkSource::Byte(_)) => true,
        // Within one slot the ranges may overlap, and the pieces would have to keep an order.
        (Shape::Bytes(size), BulkSource::Pointer(source)) => {
            u32::try_from(size).is_ok() && Pointer::of(g, source).base != Pointer::of(g, destination).base
        }
    })
}
