//! Choosing the pieces into which a wide access of a slot is split.

use std::ops::Range;

use smallvec::SmallVec;

use super::slots::{Touch, clusters, is_plain_vector};
use crate::ir::{Context, Mode, TypeKind};
use crate::transform::{align_after, int_of_bytes};

/// The most pieces that one access is split into.
const MOST_PIECES: usize = 32;
/// The bytes of the widest integer that carries a gap between two variables.
const WIDEST_FILLER: u32 = 8;
/// A gap of more bytes than this stays in memory.
const WIDEST_GAP: u64 = 32;

/// One of the smaller accesses that an access is split into.
#[derive(Clone, Copy)]
pub struct Piece {
    /// From the start of the whole access.
    pub offset: u64,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Value(Mode),
    /// So many bytes, which a smaller copy or fill moves.
    Bytes(u64),
}

pub type Pieces = SmallVec<[Piece; 8]>;

/// The elements of a small struct, array or vector.
pub fn elements(cx: &Context, mode: Mode) -> Option<Pieces> {
    let ty = cx.type_of(mode);
    if !matches!(cx[ty], TypeKind::Struct { .. } | TypeKind::Array(..)) && cx.element(ty, 0).is_none() {
        return None;
    }
    let mut pieces = Pieces::new();
    while let Some(field) = cx.element(ty, pieces.len() as u64) {
        if pieces.len() == MOST_PIECES {
            return None;
        }
        pieces.push(Piece { offset: field.offset, shape: Shape::Value(cx.mode_of(field.ty)?) });
    }
    Some(pieces)
}

/// The bytes of a slot that will be one variable.
pub struct Field {
    bytes: Range<u64>,
    mode: Mode,
}

impl Field {
    /// The fields that these Loads and Stores make; `None` if some overlap in a way that no mode holds.
    pub fn all(cx: &Context, loads_and_stores: &[Touch]) -> Option<Vec<Field>> {
        clusters(loads_and_stores)
            .map(|cluster| Some(Field { mode: cluster.mode(cx)?, bytes: cluster.bytes }))
            .collect()
    }

    /// The mode in which a copy moves these of its bytes.
    fn mode_of_part(&self, cx: &Context, part: Range<u64>) -> Option<Mode> {
        let size = part.end - part.start;
        // A copy moves every bit, also those that a Load of `b` or `i20` leaves out.
        let has_every_bit = u64::from(self.mode.bits()) == 8 * size || is_plain_vector(cx, self.mode);
        if part == self.bytes && has_every_bit {
            Some(self.mode)
        } else if self.mode.is_scalar() {
            int_of_bytes(size)
        } else {
            None
        }
    }
}

/// One piece for each field that `whole` touches, and on request pieces for the gaps between them.
pub fn along_fields(cx: &Context, whole: &Touch, fields: &[Field], needs_gaps: bool) -> Option<Pieces> {
    let mut pieces = Pieces::new();
    let mut at = whole.offset;
    while at < whole.end() {
        let offset = at - whole.offset;
        let next_field = fields.get(fields.partition_point(|field| field.bytes.end <= at));
        let gap_end = next_field.map_or(whole.end(), |field| field.bytes.start.min(whole.end()));
        if let Some(field) = next_field
            && field.bytes.start <= at
        {
            let end = field.bytes.end.min(whole.end());
            pieces.push(Piece { offset, shape: Shape::Value(field.mode_of_part(cx, at..end)?) });
            at = end;
        } else if !needs_gaps {
            at = gap_end;
        } else if gap_end - at > WIDEST_GAP {
            pieces.push(Piece { offset, shape: Shape::Bytes(gap_end - at) });
            at = gap_end;
        } else {
            // Aligned powers of two, so that two copies of the same bytes get the same pieces.
            let fitting = 1 << (gap_end - at).ilog2();
            let size = u64::from(align_after(WIDEST_FILLER, at)).min(fitting);
            pieces.push(Piece { offset, shape: Shape::Value(int_of_bytes(size)?) });
            at += size;
        }
        if pieces.len() > MOST_PIECES {
            return None;
        }
    }
    Some(pieces)
}
