//! Questions about blocks and the edges between them that need no analysis.

use crate::ir::{Graph, Mode, Node, Op, OpFlags};

impl Graph {
    /// The Phis of a block.
    #[inline]
    pub fn phis(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.members(block).take_while(|&n| self.op(n) == Op::Phi)
    }

    /// The node that ends a block: a Jmp, Cond, Switch, Return and so on, or a Call with control Projs.
    #[inline]
    pub fn terminator(&self, block: Node) -> Option<Node> {
        let last = self.members_backwards(block).find(|&n| self.mode(n) == Mode::X && self.op(n) != Op::Bad)?;
        Some(self.producer(last))
    }

    /// Does this tuple end its block? Its results then exist only in the block's successors.
    pub fn has_control_projs(&self, n: Node) -> bool {
        self.mode(n) == Mode::T && self.users(n).any(|user| self.mode(user) == Mode::X && self.op(user) == Op::Proj)
    }

    /// Is `value` a result of the node that ends its block, such as a Call that may unwind? Then no node of that block
    /// can use it, although it lies there.
    pub fn arrives_after_block(&self, value: Node) -> bool {
        self.op(value) == Op::Proj && {
            let source = self.producer(value);
            source != self.start() && self.has_control_projs(source)
        }
    }

    /// Can this control edge be led to another block? Those of a Call, an IJmp or an opaque node cannot.
    pub fn is_plain_edge(&self, edge: Node) -> bool {
        self.is(self.producer(edge), OpFlags::JUMP)
    }

    /// The block that a control edge enters, and the index of the edge among its predecessors.
    #[inline]
    pub fn target(&self, edge: Node) -> Option<(Node, usize)> {
        self.uses(edge).find(|&(user, _)| self.op(user) == Op::Block)
    }

    /// The block that predecessor `index` of `block` comes from; `None` if it is Bad.
    #[inline]
    pub fn predecessor(&self, block: Node, index: usize) -> Option<Node> {
        let edge = self.input(block, index);
        (self.op(edge) != Op::Bad).then(|| self.block(edge))
    }

    /// The block at whose end, or in which, operand `index` of `user` is needed. `None` on a Bad edge.
    pub fn use_block(&self, user: Node, index: usize) -> Option<Node> {
        match self.op(user) {
            Op::Phi => self.predecessor(self.block(user), index),
            Op::End => Some(self.block(self.input(user, index))),
            _ => Some(self.block(user)),
        }
    }

    /// What End keeps alive: each Unreachable, and for each loop a block and its memory.
    pub fn kept_alive(&self) -> &[Node] {
        self.inputs(self.end())
    }

    /// Does End keep this block alive? Every cycle of control flow passes such a block, as the verifier checks. A block
    /// may stay kept for a while after its loop is gone; [`Loops`](crate::analysis::Loops) has the exact answer.
    #[inline]
    pub fn is_loop_header(&self, block: Node) -> bool {
        // Only End can have a Block as an operand.
        self.is_used(block)
    }

    /// Is any block a [loop header](Self::is_loop_header)? Most functions have none.
    pub fn has_loops(&self) -> bool {
        self.loop_headers().next().is_some()
    }

    /// The blocks for which [`is_loop_header`](Self::is_loop_header) holds. One may come twice.
    pub fn loop_headers(&self) -> impl Iterator<Item = Node> + '_ {
        self.kept_alive().iter().copied().filter(|&kept| self.op(kept) == Op::Block)
    }
}
