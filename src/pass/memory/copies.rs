//! Copies of one word, and copies whose source was itself copied, filled, or never written.

use super::rewrites::{COPY_OF_COPY, COPY_OF_FILL, COPY_OF_NOTHING, COPY_OF_WORD};
use crate::analysis::{
    Aliasing, Base, BulkAccess, BulkSource, Effects, Overlap, Range, Step, every_path_back, lifetime_marked_by,
};
use crate::ir::{Access, Builtin, Copying, Edit, Make, Mode, Node, Op, View, proj};
use crate::pass::scalars::fill_bytes;
use crate::transform::{align_after, int_of_bytes};

/// A back end moves so many bytes without a call, even between ranges that may overlap.
const SMALL_MOVE: u32 = 64;

/// A copy of a constant number of bytes.
#[derive(Clone, Copy)]
pub struct BulkCopy {
    pub node: Node,
    pub memory: Node,
    pub destination: Node,
    pub source: Node,
    pub size: u32,
    pub align: u32,
}

impl BulkCopy {
    pub fn of(g: View<'_>, node: Node) -> Option<BulkCopy> {
        let BulkAccess { memory, destination, source, size, align } = BulkAccess::of(&g, node)?;
        let BulkSource::Pointer(source) = source else { return None };
        Some(BulkCopy { node, memory, destination, source, size: u32::try_from(size?).ok()?, align })
    }

    /// As many bytes at a pointer as it copies.
    pub fn range_at(&self, g: View<'_>, pointer: Node) -> Range {
        Range::at(&g, pointer, Some(self.size.into()))
    }
}

/// Turns a copy of one word into a Load and a Store, about which the other rewrites know more.
pub fn load_and_store(g: &mut Edit<'_>, copy: BulkCopy) {
    let size = u64::from(copy.size);
    let is_word = size.is_power_of_two() && size <= g.context().target().pointer.bytes();
    let Some(mode) = int_of_bytes(size).filter(|_| is_word) else { return };
    g.rewrite(COPY_OF_WORD, copy.node, |g| {
        let access = Access { mode, align: copy.align, volatile: false };
        let (memory, value) = g.load_from(copy.memory, copy.source, access);
        let after = g.store_to(memory, copy.destination, value, access);
        take_place_of(g, copy, after);
    });
}

/// Lets a copy take its bytes from where they were before. What wrote its source is often dead then.
pub fn forward(g: &mut Edit<'_>, aliasing: &Aliasing, copy: BulkCopy) {
    let read = copy.range_at(g.view(), copy.source);
    let Some(writer) = only_writer(g.view(), aliasing, copy.memory, &read) else {
        if is_unwritten(g.view(), aliasing, copy.memory, &read) {
            g.rewrite(COPY_OF_NOTHING, copy.node, |g| g.bypass(copy.node));
        }
        return;
    };
    let Some(earlier) = BulkAccess::of(g, writer) else { return };
    let Some(offset) = Range::at(g, earlier.destination, earlier.size).offset_of(g, &read) else { return };
    match earlier.source {
        BulkSource::Byte(byte) => {
            g.rewrite(COPY_OF_FILL, copy.node, |g| {
                let after = fill_bytes(g, copy.memory, copy.destination, byte, copy.size.into());
                take_place_of(g, copy, after);
            });
        }
        BulkSource::Pointer(origin) => {
            let align = copy.align.min(align_after(earlier.align, offset));
            copy_from_origin(g, aliasing, BulkCopy { source: origin, align, ..copy }, offset, writer);
        }
    }
}

/// Makes `copy` read `offset` bytes after its source, where `writer` has read the same.
fn copy_from_origin(g: &mut Edit<'_>, aliasing: &Aliasing, copy: BulkCopy, offset: u64, writer: Node) {
    let view = g.view();
    let mut read = copy.range_at(view, copy.source);
    read.start = read.start.moved_by(offset as i64);
    // Only a move can change its own source.
    let changes_source =
        |n: Node| (n != writer || g.builtin(n) == Some(Builtin::MemMove)) && aliasing.may_write(view, n, &read);
    let is_unchanged = every_path_back(g, copy.memory, |n| match n {
        _ if changes_source(n) => Step::Fail,
        _ if n == writer => Step::Arrive,
        _ => Step::Pass,
    });
    let overlap = aliasing.overlap(view, &copy.range_at(view, copy.destination), &read);
    if !is_unchanged || overlap == Overlap::Maybe && copy.size > SMALL_MOVE {
        return;
    }
    g.rewrite(COPY_OF_COPY, copy.node, |g| {
        let source = g.offset(copy.source, offset as i64);
        let after = match overlap {
            Overlap::Contains(_) => copy.memory,
            Overlap::None => {
                let copying = Copying { size: copy.size, align: copy.align, volatile: false };
                g.copy_bytes(copy.memory, copy.destination, source, copying)
            }
            Overlap::Maybe => {
                let length = g.int(g.mode(source).as_int(), copy.size.into());
                let moving = g.new_builtin(Builtin::MemMove, copy.memory, &[copy.destination, source, length]);
                g.new_proj(moving, proj::MEMORY, Mode::M)
            }
        };
        take_place_of(g, copy, after);
    });
}

/// Removes a copy, whose users get the memory `after` instead.
fn take_place_of(g: &mut Edit<'_>, copy: BulkCopy, after: Node) {
    g.set_input(copy.node, BulkAccess::MEMORY, after);
    g.bypass(copy.node);
}

/// The one node that, on every path to `memory`, is the last to write any of the range, and writes all of it.
fn only_writer(g: View<'_>, aliasing: &Aliasing, memory: Node, range: &Range) -> Option<Node> {
    let mut writer = None;
    let is_found = every_path_back(&g, memory, |n| match Effects::of(g, n) {
        Effects::Ranges { writes: Some(written), .. } if written.offset_of(&g, range).is_some() => {
            if *writer.get_or_insert(n) == n { Step::Arrive } else { Step::Fail }
        }
        _ if aliasing.may_write(g, n, range) => Step::Fail,
        _ => Step::Pass,
    });
    writer.filter(|_| is_found)
}

/// Does the range lie in a slot, and has nothing written it since the slot's lifetime began?
pub fn is_unwritten(g: View<'_>, aliasing: &Aliasing, memory: Node, range: &Range) -> bool {
    let Base::Frame(slot) = range.start.base else { return false };
    range.start.is_exact
        && g.local(slot).parameter.is_none()
        && every_path_back(&g, memory, |n| match n {
            _ if g.op(n) == Op::Start || lifetime_marked_by(&g, n) == Some(slot) => Step::Arrive,
            _ if aliasing.may_write(g, n, range) => Step::Fail,
            _ => Step::Pass,
        })
}
