//! Everyday edits that are made of several primitive ones.

use smallvec::SmallVec;

use super::{Edit, Make};
use crate::ir::{Attr, Graph, Mode, Node, Op, proj};

impl Edit<'_> {
    /// A new Block with these predecessors.
    pub fn new_block(&mut self, predecessors: &[Node]) -> Node {
        self.create(Op::Block, Mode::BB, predecessors, Attr::None)
    }

    /// A new Phi in `block`. Its operands may follow with [`push_input`](Self::push_input).
    pub fn new_phi(&mut self, block: Node, mode: Mode, values: &[Node]) -> Node {
        let current = self.current_block();
        let phi = self.in_block(block).create(Op::Phi, mode, values, Attr::None);
        self.in_block(current);
        phi
    }

    /// A new Jmp at the end of `block`.
    pub fn new_jump(&mut self, block: Node) -> Node {
        self.in_block(block).create(Op::Jmp, Mode::X, &[], Attr::None)
    }

    /// Makes End keep `n` alive. A loop needs this for one of its blocks and its memory, in case it never ends.
    pub fn keep_alive(&mut self, n: Node) {
        self.push_input(self.end(), n);
    }

    /// Removes predecessor `index` of `block`, with the operands of its Phis. The last one takes its place.
    pub fn remove_predecessor(&mut self, block: Node, index: usize) {
        let phis: SmallVec<[Node; 8]> = self.phis(block).collect();
        for phi in phis {
            self.swap_remove_input(phi, index);
        }
        self.swap_remove_input(block, index);
    }

    /// Removes each predecessor of a Block, or each operand of End, for which `is_dead` holds.
    pub fn remove_predecessors_if(&mut self, block: Node, is_dead: impl Fn(&Graph, Node) -> bool) {
        // Going backwards, the operand that takes the place of a removed one has been asked about already.
        for index in (0..self.inputs(block).len()).rev() {
            if is_dead(self, self.input(block, index)) {
                self.remove_predecessor(block, index);
            }
        }
    }

    /// Takes `n` off the memory chain: what used the memory after it uses the memory before it. It is dropped unless
    /// its other results are still needed.
    pub fn bypass(&mut self, n: Node) {
        if !self.check_live(n) {
            return;
        }
        let Some(before) = self.memory_input(n) else { return self.fail(n, "a bypassed node takes memory") };
        // A node that yields memory without a Proj is itself replaced.
        while self.is_live(n) && self.fault().is_none() {
            let Some(after) = self.memory_output(n) else { break };
            // In code that cannot run, a node may follow itself.
            let before = if after == before { self.no_memory() } else { before };
            self.replace(after, before);
        }
        if self.is_live(n) && !self.is_used(n) {
            self.drop_node(n);
        }
    }

    /// Replaces each Proj of this number by `value`.
    pub fn replace_proj(&mut self, tuple: Node, number: u32, value: Node) {
        while self.fault().is_none() {
            match self.proj(tuple, number) {
                Some(proj) if proj != value => self.replace(proj, value),
                _ => return,
            }
        }
    }

    /// Replaces the result of a Load, division or the like by `value`, and takes the node off the memory chain.
    pub fn replace_result(&mut self, n: Node, value: Node) {
        self.replace_proj(n, proj::RESULT, value);
        self.bypass(n);
    }
}
