//! The callee's frame, as a part of the caller's.
//!
//! A frame lives only during its call. Lifetime markers say so, or the frames of all inlined calls would add up where
//! they used to share the stack.

use crate::ir::{Builtin, Edit, Graph, Layout, Local, Make, Mode, Node, Slot, proj};
use crate::transform::slot_for;

/// The slots that one inlined call adds to its caller.
pub(super) struct Frame {
    /// For each slot of the callee that is used, the caller's.
    copies: Vec<Option<Slot>>,
    /// The slots that live for the whole call. The callee's own markers see to the others.
    unmarked: Vec<Slot>,
    marked: Vec<Slot>,
}

impl Frame {
    /// Adds the slots that `callee` uses.
    pub fn copy(g: &mut Edit<'_>, callee: &Graph) -> Frame {
        let count = callee.slots().len();
        let mut frame = Frame { copies: vec![None; count], unmarked: Vec::new(), marked: Vec::new() };
        let mut is_used = vec![false; count];
        let mut is_marked = vec![false; count];
        for address in callee.frame_users() {
            let Some(slot) = callee.slot(address) else { continue };
            is_used[slot.index()] = true;
            if callee.users(address).any(|user| callee.builtin(user) == Some(Builtin::LifetimeStart)) {
                is_marked[slot.index()] = true;
            }
        }
        for slot in callee.slots().filter(|slot| is_used[slot.index()]) {
            let copy = g.add_slot(Local { parameter: None, ..callee.local(slot) });
            frame.copies[slot.index()] = Some(copy);
            if is_marked[slot.index()] {
                frame.marked.push(copy);
            } else {
                frame.unmarked.push(copy);
            }
        }
        frame
    }

    /// The caller's slot for one of the callee's, if that is used.
    pub fn slot(&self, original: Slot) -> Option<Slot> {
        self.copies[original.index()]
    }

    /// Adds a slot for an object that is passed by value.
    pub fn add_object(&mut self, g: &mut Edit<'_>, layout: Layout) -> Slot {
        let slot = slot_for(g, layout);
        self.unmarked.push(slot);
        slot
    }

    /// Starts the lifetimes, and gives the memory after that.
    pub fn enter(&self, g: &mut Edit<'_>, memory: Node) -> Node {
        mark(g, Builtin::LifetimeStart, &self.unmarked, memory)
    }

    /// Ends the lifetimes, and gives the memory after that.
    pub fn leave(&self, g: &mut Edit<'_>, memory: Node) -> Node {
        mark(g, Builtin::LifetimeEnd, &self.unmarked, memory)
    }

    /// Ends the lifetimes just after a LandingPad, those of the marked slots too: unwinding has skipped their markers.
    /// Other calls may unwind to the same pad, but ending a lifetime again does no harm.
    pub fn leave_at_pad(&self, g: &mut Edit<'_>, pad: Node) {
        let Some(landed) = g.memory_output(pad) else { return };
        let uses: Vec<(Node, usize)> = g.uses(landed).collect();
        let block = g.block(pad);
        g.in_block(block);
        let memory = mark(g, Builtin::LifetimeEnd, &self.marked, landed);
        let memory = self.leave(g, memory);
        for (user, index) in uses {
            g.set_input(user, index, memory);
        }
    }
}

fn mark(g: &mut Edit<'_>, marker: Builtin, slots: &[Slot], mut memory: Node) -> Node {
    for &slot in slots {
        let address = g.slot_address(slot);
        let builtin = g.new_builtin(marker, memory, &[address]);
        memory = g.new_proj(builtin, proj::MEMORY, Mode::M);
    }
    memory
}
