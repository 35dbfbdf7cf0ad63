//! Lowering: Member and Sel become pointer arithmetic, and a CopyB of one word a Load and a Store. Members of the
//! frame stay, since a slot has no offset.

use super::Pass;
use crate::analysis::Pointer;
use crate::ir::{Access, Attr, Edit, Make, Node, Op};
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
    for n in g.walk_where(|op, _| matches!(op, Op::Member | Op::Sel | Op::CopyB)) {
        match (g.attr(n), Pointer::step(g, n)) {
            (Attr::Copy(copy), _) => {
                let is_word =
                    copy.size.is_power_of_two() && u64::from(copy.size) <= g.context().target().pointer.bytes();
                if let Some(mode) = int_of_bytes(copy.size.into()).filter(|_| is_word) {
                    g.rewrite(COPY, n, |g| {
                        lower_copy(g, n, Access { mode, align: copy.align, volatile: copy.volatile })
                    });
                }
            }
            (_, Some((pointer, distance))) => {
                g.rewrite(if g.op(n) == Op::Sel { SEL } else { MEMBER }, n, |g| {
                    let address = match distance {
                        // Nested fields need no second addition.
                        Some(distance) => match Pointer::step(g, pointer).filter(|_| g.op(pointer) == Op::Add) {
                            Some((base, Some(first))) => g.offset(base, first.wrapping_add(distance)),
                            _ => g.offset(pointer, distance),
                        },
                        None => element(g, n, pointer),
                    };
                    g.replace(n, address);
                });
            }
            _ => {}
        }
    }
}

fn element(g: &mut Edit<'_>, sel: Node, pointer: Node) -> Node {
    let mode = g.mode(sel).as_int();
    let index = g.conv(g.input(sel, 1), mode, true);
    let offset = match g.stride(sel).unwrap_or(1) {
        1 => index,
        stride => {
            let stride = g.int(mode, stride.into());
            g.mul(index, stride)
        }
    };
    g.add(pointer, offset)
}

fn lower_copy(g: &mut Edit<'_>, copy: Node, access: Access) {
    let (memory, value) = g.load_from(g.input(copy, 0), g.input(copy, 2), access);
    let memory = g.store_to(memory, g.input(copy, 1), value, access);
    g.replace(copy, memory);
}
