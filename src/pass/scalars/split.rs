//! Splitting copies, fills and aggregate accesses of a slot along the scalar accesses that it has.

use std::ops::Range;

use smallvec::SmallVec;

use super::rewrites::SPLIT;
use super::slots::{Touch, Usage, clusters};
use crate::analysis::{BulkAccess, BulkSource};
use crate::ir::{Access, Attr, Context, Edit, Make, Mode, Node, NodeSet, Op, TypeKind, Value, ops};
use crate::transform::{align_after, int_of_bytes, splat};

/// The most scalars that one access is split into.
const MOST_PIECES: usize = 16;
/// The bytes of the widest integer that carries a gap between two variables.
const WIDEST_FILLER: u32 = 8;

/// One of the smaller accesses that an access is split into.
#[derive(Clone, Copy)]
struct Piece {
    /// From the start of the whole access.
    offset: u64,
    mode: Mode,
}

type Pieces = SmallVec<[Piece; 8]>;

impl Piece {
    /// Its address, and how it is accessed, if the whole lies at `pointer` with this alignment.
    fn locate(self, g: &mut Edit<'_>, pointer: Node, align: u32) -> (Node, Access) {
        let address = g.offset(pointer, self.offset as i64);
        (address, Access { mode: self.mode, align: align_after(align, self.offset), volatile: false })
    }
}

/// Splits the accesses that keep a slot from being promoted, and says whether there were any.
pub fn run(g: &mut Edit<'_>, usage: &Usage) -> bool {
    let epoch = g.epoch();
    let mut split_copies = NodeSet::default();
    for touches in usage.each_slot() {
        if touches.iter().all(Touch::is_scalar) {
            continue;
        }
        // A copy from another slot has been split, so this list is out of date until the next round.
        if touches.iter().any(|touch| split_copies.contains(touch.node)) {
            continue;
        }
        // Aggregates go first, since their elements tell where to split the copies.
        if split_aggregates(g, touches) {
            continue;
        }
        for (copy, pieces) in plan_copies(touches).unwrap_or_default() {
            // A copy within one slot is planned twice.
            if split_copies.insert(copy) {
                split_copy(g, copy, &pieces);
            }
        }
    }
    g.epoch() != epoch
}

/// Splits each Load and Store of an aggregate that overlaps an access of another shape. Says whether there was one.
fn split_aggregates(g: &mut Edit<'_>, touches: &[Touch]) -> bool {
    let mut has_found = false;
    for cluster in clusters(touches) {
        if cluster.mode().is_some() {
            continue;
        }
        for touch in cluster.touches {
            let Some(mode) = touch.mode else { continue };
            let Some(pieces) = elements(g.context(), mode) else { continue };
            has_found = true;
            if touch.reads {
                g.rewrite(SPLIT, touch.node, |g| split_load(g, touch.node, &pieces));
            } else {
                g.rewrite(SPLIT, touch.node, |g| split_store(g, touch.node, &pieces));
            }
        }
    }
    has_found
}

/// The elements of a small struct or array.
fn elements(cx: &Context, mode: Mode) -> Option<Pieces> {
    let ty = cx.type_of(mode);
    if !matches!(cx[ty], TypeKind::Struct { .. } | TypeKind::Array(..)) {
        return None;
    }
    let mut pieces = Pieces::new();
    while let Some(field) = cx.element(ty, pieces.len() as u64) {
        if pieces.len() == MOST_PIECES {
            return None;
        }
        pieces.push(Piece { offset: field.offset, mode: cx.mode_of(field.ty)? });
    }
    Some(pieces)
}

fn split_load(g: &mut Edit<'_>, load: Node, elements: &[Piece]) {
    let ops::Load { mut memory, pointer, access } = g.unpack(load);
    let mut whole = g.constant(Value::zero(access.mode));
    for (index, piece) in elements.iter().enumerate() {
        let (address, part) = piece.locate(g, pointer, access.align);
        let (after, element) = g.load_from(memory, address, part);
        memory = after;
        whole = g.create(Op::Insert, access.mode, &[whole, element], Attr::Number(index as u32));
    }
    g.set_input(load, ops::Load::MEMORY, memory);
    g.replace_result(load, whole);
}

fn split_store(g: &mut Edit<'_>, store: Node, elements: &[Piece]) {
    let ops::Store { mut memory, pointer, value, access } = g.unpack(store);
    for (index, piece) in elements.iter().enumerate() {
        let (address, part) = piece.locate(g, pointer, access.align);
        let element = g.create(Op::Extract, piece.mode, &[value], Attr::Number(index as u32));
        memory = g.store_to(memory, address, element, part);
    }
    g.set_input(store, ops::Store::MEMORY, memory);
    g.bypass(store);
}

/// The bytes of a slot that will be one variable.
struct Field {
    bytes: Range<u64>,
    mode: Mode,
}

impl Field {
    /// The mode in which a copy moves these of its bytes.
    fn mode_of_part(&self, part: Range<u64>) -> Option<Mode> {
        let size = part.end - part.start;
        // A copy moves every bit, also those that a Load of `b` or `i20` leaves out.
        if part == self.bytes && u64::from(self.mode.bits()) == 8 * size {
            Some(self.mode)
        } else if self.mode.is_scalar() {
            int_of_bytes(size)
        } else {
            None
        }
    }
}

/// Each copy and fill of a slot, with its pieces; `None` if the slot could not be promoted after that.
fn plan_copies(touches: &[Touch]) -> Option<Vec<(Node, Pieces)>> {
    let (loads_and_stores, copies): (Vec<Touch>, Vec<Touch>) = touches.iter().partition(|touch| touch.mode.is_some());
    let mut fields = Vec::new();
    for cluster in clusters(&loads_and_stores) {
        fields.push(Field { mode: cluster.mode()?, bytes: cluster.bytes });
    }
    // Bytes that only copies touch matter only if some copy takes them out again.
    let needs_gaps = copies.iter().any(|copy| copy.reads);
    let mut plans = Vec::new();
    for copy in &copies {
        plans.push((copy.node, plan_copy(copy, &fields, needs_gaps)?));
    }
    Some(plans)
}

/// One piece for each field that the copy touches, and on request integers for the gaps between them.
fn plan_copy(copy: &Touch, fields: &[Field], needs_gaps: bool) -> Option<Pieces> {
    let mut pieces = Pieces::new();
    let mut at = copy.offset;
    while at < copy.end() {
        let offset = at - copy.offset;
        let next_field = fields.get(fields.partition_point(|field| field.bytes.end <= at));
        let gap_end = next_field.map_or(copy.end(), |field| field.bytes.start.min(copy.end()));
        if let Some(field) = next_field
            && field.bytes.start <= at
        {
            let end = field.bytes.end.min(copy.end());
            pieces.push(Piece { offset, mode: field.mode_of_part(at..end)? });
            at = end;
        } else if needs_gaps {
            // Aligned powers of two, so that two copies of the same bytes get the same pieces.
            let fitting = 1 << (gap_end - at).ilog2();
            let size = u64::from(align_after(WIDEST_FILLER, at)).min(fitting);
            pieces.push(Piece { offset, mode: int_of_bytes(size)? });
            at += size;
        } else {
            at = gap_end;
        }
        if pieces.len() > MOST_PIECES {
            return None;
        }
    }
    Some(pieces)
}

fn split_copy(g: &mut Edit<'_>, copy: Node, pieces: &[Piece]) {
    let Some(BulkAccess { mut memory, destination, source, align, .. }) = BulkAccess::of(g, copy) else { return };
    g.rewrite(SPLIT, copy, |g| {
        // All is read before anything is written, since the ranges of a move may overlap.
        let mut values = SmallVec::<[Node; 8]>::new();
        for piece in pieces {
            match source {
                BulkSource::Byte(byte) => {
                    let ops::Const { value } = g.unpack(byte);
                    values.push(g.constant(splat(value, piece.mode)));
                }
                BulkSource::Pointer(source) => {
                    let (address, access) = piece.locate(g, source, align);
                    let (after, value) = g.load_from(memory, address, access);
                    memory = after;
                    values.push(value);
                }
            }
        }
        for (piece, value) in pieces.iter().zip(values) {
            let (address, access) = piece.locate(g, destination, align);
            memory = g.store_to(memory, address, value, access);
        }
        g.set_input(copy, BulkAccess::MEMORY, memory);
        g.bypass(copy);
    });
}
