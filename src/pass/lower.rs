//! Lowering: Member and Sel become pointer arithmetic, and a CopyB of one word a Load and a Store. Members of the
//! frame stay, since a slot has no offset.

use crate::analysis::Pointer;
use crate::ir::{Access, Edit, Make, Node, Op, OpFlags, Promises, ops};
use crate::pass::Pass;
use crate::rewrites;
use crate::transform::int_of_bytes;

rewrites! { ALL:
    MEMBER "lower-member" Lowered "The address of a field is a pointer plus its offset.";
    SEL "lower-sel" Lowered "The address of an element is a pointer plus the index times the size.";
    COPY "lower-copy" Lowered "A copy of one word is a Load and a Store.";
}

pub(super) fn pass() -> Pass {
    Pass::new("lower", run).making(ALL, "Spells out Member, Sel and small CopyB nodes.")
}

fn run(g: &mut Edit<'_>) {
    for n in g.walk_class(OpFlags::HIGH_LEVEL) {
        if g.op(n) == Op::CopyB {
            lower_copy(g, n);
        } else {
            lower_address(g, n);
        }
    }
}

fn lower_address(g: &mut Edit<'_>, n: Node) {
    let Some((pointer, distance)) = Pointer::step(g, n) else { return };
    let rewrite = if g.op(n) == Op::Sel { SEL } else { MEMBER };
    g.rewrite(rewrite, n, |g| {
        let address = match distance {
            Some(distance) => moved_by_constant(g, n, pointer, distance),
            None => element_address(g, n),
        };
        g.replace(n, address);
    });
}

/// What a step of a pointer can promise.
const STEP_PROMISES: Promises = Promises::IN_BOUNDS.union(Promises::NO_UNSIGNED_WRAP);

fn moved_by_constant(g: &mut Edit<'_>, n: Node, pointer: Node, distance: i64) -> Node {
    let mut base = pointer;
    let mut total = distance;
    let mut promises = STEP_PROMISES;
    // Nested fields need no second addition.
    if g.op(pointer) == Op::Add
        && distance != 0
        && let Some((inner, Some(first))) = Pointer::step(g, pointer)
    {
        base = inner;
        total = first.wrapping_add(distance);
        promises &= g.promises(pointer);
    }
    let address = g.offset(base, total);
    if address != base {
        g.promise_like(address, n, promises);
    }
    address
}

fn element_address(g: &mut Edit<'_>, sel: Node) -> Node {
    let ops::Sel { pointer, index, ty } = g.unpack(sel);
    let mode = g.mode(sel).as_int();
    let mut offset = g.conv(index, mode, true);
    let size = g.context().layout(ty).size;
    if size != 1 {
        let size = g.int(mode, size.into());
        offset = g.mul(offset, size);
        g.promise_like(offset, sel, Promises::NO_UNSIGNED_WRAP);
        // No object is as large as half of the address space.
        if g.promises(sel).contains(Promises::IN_BOUNDS) {
            g.promise(offset, Promises::NO_SIGNED_WRAP);
        }
    }
    let address = g.add(pointer, offset);
    g.promise_like(address, sel, STEP_PROMISES);
    address
}

fn lower_copy(g: &mut Edit<'_>, n: Node) {
    let ops::CopyB { memory, destination, source, copy } = g.unpack(n);
    let size = u64::from(copy.size);
    if !size.is_power_of_two() || size > g.context().target().pointer.bytes() {
        return;
    }
    let Some(mode) = int_of_bytes(size) else { return };
    let access = Access { mode, align: copy.align, volatile: copy.volatile };
    g.rewrite(COPY, n, |g| {
        let (memory, value) = g.load_from(memory, source, access);
        let memory = g.store_to(memory, destination, value, access);
        g.replace(n, memory);
    });
}
