//! Replacing a wide Load, Store, copy or fill by its pieces.

use smallvec::SmallVec;

use super::pieces::{Piece, Shape};
use crate::analysis::{BulkAccess, BulkSource};
use crate::ir::{Access, Attr, Builtin, Copying, Edit, Make, Mode, Node, Op, Value, ops, proj};
use crate::transform::{align_after, extract, insert, splat};

/// The address of a piece of this mode, and how it is accessed, if the whole lies at `pointer` with this alignment.
fn locate(g: &mut Edit<'_>, pointer: Node, align: u32, offset: u64, mode: Mode) -> (Node, Access) {
    (g.offset(pointer, offset as i64), Access { mode, align: align_after(align, offset), volatile: false })
}

/// The pieces of an aggregate or vector are its elements.
pub fn split_load(g: &mut Edit<'_>, load: Node, pieces: &[Piece]) {
    let ops::Load { mut memory, pointer, access } = g.unpack(load);
    let mut whole = g.constant(Value::zero(access.mode));
    for (piece, index) in pieces.iter().zip(0..) {
        let Shape::Value(mode) = piece.shape else { continue };
        let (address, part) = locate(g, pointer, access.align, piece.offset, mode);
        let (after, value) = g.load_from(memory, address, part);
        memory = after;
        whole = if access.mode.is_scalar() {
            insert(g, whole, piece.offset, value)
        } else {
            g.create(Op::Insert, access.mode, &[whole, value], Attr::Number(index))
        };
    }
    g.set_input(load, ops::Load::MEMORY, memory);
    g.replace_result(load, whole);
}

pub fn split_store(g: &mut Edit<'_>, store: Node, pieces: &[Piece]) {
    let ops::Store { mut memory, pointer, value: whole, access } = g.unpack(store);
    for (piece, index) in pieces.iter().zip(0..) {
        let Shape::Value(mode) = piece.shape else { continue };
        let (address, part) = locate(g, pointer, access.align, piece.offset, mode);
        let value = if access.mode.is_scalar() {
            extract(g, whole, piece.offset, mode)
        } else {
            g.create(Op::Extract, mode, &[whole], Attr::Number(index))
        };
        memory = g.store_to(memory, address, value, part);
    }
    g.set_input(store, ops::Store::MEMORY, memory);
    g.bypass(store);
}

pub fn split_copy(g: &mut Edit<'_>, copy: Node, pieces: &[Piece]) {
    let Some(bulk) = BulkAccess::of(g, copy) else { return };
    let mut memory = bulk.memory;
    // All values are read before one is written, since the ranges of a move may overlap.
    let mut values = SmallVec::<[(u64, Node); 8]>::new();
    for &Piece { offset, shape } in pieces {
        match (shape, bulk.source) {
            (Shape::Bytes(size), _) => memory = move_bytes(g, memory, &bulk, offset, size),
            (Shape::Value(mode), BulkSource::Byte(byte)) => {
                let ops::Const { value } = g.unpack(byte);
                let value = if mode.is_scalar() { splat(value, mode) } else { Value::zero(mode) };
                values.push((offset, g.constant(value)));
            }
            (Shape::Value(mode), BulkSource::Pointer(source)) => {
                let (address, access) = locate(g, source, bulk.align, offset, mode);
                let (after, value) = g.load_from(memory, address, access);
                memory = after;
                values.push((offset, value));
            }
        }
    }
    for (offset, value) in values {
        let (address, access) = locate(g, bulk.destination, bulk.align, offset, g.mode(value));
        memory = g.store_to(memory, address, value, access);
    }
    g.set_input(copy, BulkAccess::MEMORY, memory);
    g.bypass(copy);
}

/// Does what a copy or fill does to some of its bytes, and gives the memory after that.
fn move_bytes(g: &mut Edit<'_>, memory: Node, bulk: &BulkAccess, offset: u64, size: u64) -> Node {
    let destination = g.offset(bulk.destination, offset as i64);
    match bulk.source {
        BulkSource::Byte(byte) => fill_bytes(g, memory, destination, byte, size),
        BulkSource::Pointer(source) => {
            let source = g.offset(source, offset as i64);
            let copy = Copying { size: size as u32, align: align_after(bulk.align, offset), volatile: false };
            g.copy_bytes(memory, destination, source, copy)
        }
    }
}

/// A `memset` of so many bytes: memory after it.
pub fn fill_bytes(g: &mut Edit<'_>, memory: Node, destination: Node, byte: Node, size: u64) -> Node {
    let length = g.int(g.mode(destination).as_int(), size.into());
    let fill = g.new_builtin(Builtin::MemSet, memory, &[destination, byte, length]);
    g.new_proj(fill, proj::MEMORY, Mode::M)
}
