//! Questions about code that we carry as text. The answers are facts that the reader has set; nothing here looks at the
//! text.

use super::signature::CallFlags;
use crate::ir::{Graph, Node, Op, OpaqueFlags, Unmodelled, View, ops};

impl Graph {
    /// Why the body is only carried, if it is. The graph is then a chain of opaque nodes that take the arguments and the
    /// addresses that the text names, and no pass may change it.
    #[inline]
    pub fn unmodelled(&self) -> Option<Unmodelled> {
        if !self.may_have(Op::Opaque) {
            return None;
        }
        let &[exit] = self.inputs(self.end_block()) else { return None };
        let ops::Return { memory, .. } = self.parts(exit)?;
        let ops::Opaque { opaque, .. } = self.parts(self.producer(memory))?;
        opaque.part_of_body
    }
}

impl View<'_> {
    /// Could the program notice that two calls of this function share one frame, or that one has no entry of its own?
    /// That is so if each entry is instrumented, or if the code asks for its frame or its return address.
    pub fn has_observable_activations(self) -> bool {
        if self.signature().flags.intersects(CallFlags::OBSERVED_ENTRY | CallFlags::NO_TAIL) {
            return true;
        }
        let candidates = self.nodes_of_any(&[Op::Opaque, Op::Call]);
        candidates.into_iter().any(|n| self.is_bound_to_frame(n))
    }

    /// Would the node do something else in another frame?
    pub fn is_bound_to_frame(self, n: Node) -> bool {
        match self.parts(n) {
            Some(ops::Opaque { opaque, .. }) => !opaque.is_portable(),
            None => self.op(n) == Op::Call && self.call_flags(n).contains(CallFlags::INSPECTS_STACK),
        }
    }

    /// May a pass make a second copy of the node?
    pub fn may_duplicate(self, n: Node) -> bool {
        match self.parts(n) {
            Some(ops::Opaque { opaque, .. }) => !opaque.flags.contains(OpaqueFlags::NO_DUPLICATE),
            None => self.op(n) != Op::Call || !self.call_flags(n).contains(CallFlags::NO_DUPLICATE),
        }
    }
}
