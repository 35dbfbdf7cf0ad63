//! The elements of arrays that counted loops walk over.

use super::body::Body;
use super::memory::writable;
use super::shared::WORDS;
use crate::ir::{Attr, Comparison, Make, Mode, Node, Op, Promises, Type};
use crate::random::recipe::{Element, Leaf, LoopShape};

impl Body<'_, '_, '_> {
    pub(super) fn load_element(&mut self, element: Element) -> Node {
        let address = self.element_address(element);
        self.load_from(address, mode_of_element(element), false)
    }

    pub(super) fn store_element(&mut self, element: Element, value: Node) {
        let value = self.convert(value, mode_of_element(element), false);
        let address = self.element_address(Element { object: writable(element.object), ..element });
        self.store_to(address, value, false);
    }

    /// The index is computed in the counter's own mode and then extended, as in C.
    fn element_address(&mut self, element: Element) -> Node {
        let (mut index, is_signed) = self.small_counter();
        if element.shift > 0 {
            let shift = self.like(index, element.shift.into());
            index = self.b.add(index, shift);
            self.promise(index, Promises::NO_WRAP);
        }
        let index = self.b.conv(index, Mode::I64, is_signed);
        if element.is_checked {
            let length = self.b.constant(WORDS as i64);
            let is_outside = self.b.cmp(Comparison::UGE, index, length);
            self.trap_if(is_outside);
        }
        let operands = [self.object(element.object), index];
        let address = self.b.make(Op::Sel, Mode::P, &operands, Attr::Type(Type::of(mode_of_element(element))));
        self.promise(address, Promises::IN_BOUNDS);
        address
    }

    /// A number from 0 to 7, which is the counter itself where that is one; and whether it counts as signed.
    fn small_counter(&mut self) -> (Node, bool) {
        match self.innermost_loop {
            Some(open) if open.counting.shape != LoopShape::UntilEqual => {
                (self.b.get(open.counter), open.counting.is_signed)
            }
            _ => {
                let counter = self.leaf(Leaf::Counter, Mode::I32);
                (self.masked(counter, 7), true)
            }
        }
    }
}

fn mode_of_element(element: Element) -> Mode {
    Mode::int(8 * u32::from(element.bytes)).expect("an element has from 1 to 4 bytes")
}
