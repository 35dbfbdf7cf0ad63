//! The steps of pointers, as `getelementptr`.
//!
//! LLVM sees best what an address does if the size of the elements is in its type. So a product with a constant goes
//! back into the step that it is the offset of.

use super::function::{FunctionWriter, assign};
use super::operands::{Typed, Use, constant_address, own, step};
use super::printer::Bytes;
use crate::ir::{Graph, Node, Op, Promises, ops};

/// An offset of so many elements of some size.
struct Scaled {
    index: Node,
    size: u64,
}

impl Scaled {
    const LARGEST: u64 = 1 << 14;

    fn of(g: &Graph, offset: Node) -> Option<Scaled> {
        let scaled = if let Some(ops::Shl { value, count, modulus: None }) = g.parts(offset) {
            Scaled { index: value, size: 1u64.checked_shl(g.value(count)?.as_count(g.mode(offset))?)? }
        } else {
            let ops::Mul { left, right } = g.parts(offset)?;
            Scaled { index: left, size: g.value(right)?.bits().try_into().ok()? }
        };
        (1..=Scaled::LARGEST).contains(&scaled.size).then_some(scaled)
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn address(&mut self, n: Node) {
        let g = self.g;
        let is_spelt_where_used = g.slot(n).is_some() || g.op(n) != Op::Sub && constant_address(g, n).is_some();
        if is_spelt_where_used {
            return;
        }
        let flags = self.flags(n, Promises::IN_BOUNDS) | self.newer_flags(n, Promises::NO_UNSIGNED_WRAP);
        if let Some((pointer, offset)) = g.pointer_and_offset(n) {
            match self.scaled_offset(n, offset) {
                Some(scaled) => {
                    let flags = flags & (Promises::IN_BOUNDS | g.promises_where_used(offset));
                    self.step_by_elements(n, flags, pointer, scaled);
                }
                None => {
                    assign!(self, own(n), "getelementptr ", flags, "i8, ptr ", Use(g, pointer), ", ", Typed(g, offset))
                }
            }
        } else if let Some(ops::Sel { pointer, index, ty }) = g.parts(n) {
            self.step_by_elements(n, flags, pointer, Scaled { index, size: g.context().layout(ty).size });
        } else if let (Some(ops::Member { pointer, .. }), Some(offset)) = (g.parts(n), g.layout_constant(n)) {
            let mode = g.mode(n).as_int();
            assign!(self, own(n), "getelementptr ", flags, "i8, ptr ", Use(g, pointer), ", ", mode, " ", offset);
        } else if let Some(ops::Sub { left, right }) = g.parts(n) {
            // The offset is extended before it is negated.
            assign!(self, step(n, ".wide"), "sext ", Typed(g, right), " to i256");
            assign!(self, step(n, ".back"), "sub i256 0, ", step(n, ".wide"));
            assign!(self, own(n), "getelementptr i8, ptr ", Use(g, left), ", i256 ", step(n, ".back"));
        }
    }

    fn step_by_elements(&mut self, n: Node, flags: Promises, pointer: Node, Scaled { index, size }: Scaled) {
        let g = self.g;
        assign!(self, own(n), "getelementptr ", flags, Bytes(size), ", ptr ", Use(g, pointer), ", ", Typed(g, index));
    }

    /// The offset of `address`, if it can go into that instruction. One that has been hoisted stays where it is.
    fn scaled_offset(&self, address: Node, offset: Node) -> Option<Scaled> {
        let g = self.g;
        if g.block(offset) != g.block(address) || g.mode(offset) != g.mode(address).as_int() {
            return None;
        }
        // `inbounds` also says that the product does not wrap.
        let loses_a_flag = g.promises_where_used(address).contains(Promises::IN_BOUNDS)
            && !g.promises_where_used(offset).contains(Promises::NO_SIGNED_WRAP);
        if loses_a_flag { None } else { Scaled::of(g, offset) }
    }

    /// Does this product need no instruction of its own?
    pub(super) fn is_written_with_its_address(&self, product: Node) -> bool {
        let g = self.g;
        let is_address = |user: Node| g.op(user) == Op::Add && g.mode(user).is_pointer();
        g.users(product).all(|user| is_address(user) && self.scaled_offset(user, product).is_some())
    }
}
