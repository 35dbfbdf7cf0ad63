//! How nodes are stored, and the raw changes that keep operands, use-lists and block rings in step.
//!
//! Nothing here checks or reports anything; [`Edit`](crate::ir::Edit) does both.

use std::ops::Range;

use crate::ir::{Graph, Mode, Node, Op};

/// The end of a use-list.
pub(in crate::ir) const NO_USE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(in crate::ir) struct NodeData {
    /// The attribute, packed.
    pub attr: u64,
    pub op: Op,
    pub mode: Mode,
    /// In a deleted node, its replacement or `Node::NONE`.
    pub block: Node,
    /// Where its operands begin in the pool.
    pub first_input: u32,
    pub arity: u32,
    /// The place in the pool of its newest use, or `NO_USE`.
    pub first_use: u32,
    /// One more than the number of the interned position; 0 for none.
    pub position: u32,
}

impl NodeData {
    pub fn inputs(&self) -> Range<usize> {
        let first = self.first_input as usize;
        first..first + self.arity as usize
    }

    /// What has replaced a deleted node.
    pub fn replacement(&self) -> Option<Node> {
        (self.block != Node::NONE).then_some(self.block)
    }
}

/// All of a node but its operands, before it is stored.
pub(in crate::ir) struct NewNode {
    pub op: Op,
    pub mode: Mode,
    pub attr: u64,
    pub position: u32,
    pub block: Node,
    /// The member of the block before which it goes; the block itself to go last.
    pub before: Node,
}

/// A link in the doubly linked list of a node's uses.
#[derive(Clone, Copy)]
pub(in crate::ir) struct Use {
    pub user: Node,
    pub previous: u32,
    pub next: u32,
}

/// A link in the ring that a Block forms with its members.
#[derive(Clone, Copy)]
pub(in crate::ir) struct Siblings {
    pub previous: Node,
    pub next: Node,
}

/// Appends an item. A full array grows by a quarter: graphs are most of the memory, and doubling would waste a third.
#[inline(always)]
fn push<T>(array: &mut Vec<T>, item: T) {
    if array.len() < array.capacity() {
        array.push(item);
    } else {
        grow_and_push(array, item);
    }
}

#[cold]
#[inline(never)]
fn grow_and_push<T>(array: &mut Vec<T>, item: T) {
    array.reserve_exact(array.len() / 4 + 16);
    array.push(item);
}

impl Mode {
    /// Is this the mode of a block or of a control edge?
    pub(in crate::ir) fn shapes_control_flow(self) -> bool {
        matches!(self, Mode::X | Mode::BB)
    }
}

impl Graph {
    pub(in crate::ir) fn data_mut(&mut self, n: Node) -> &mut NodeData {
        &mut self.nodes[n.index()]
    }

    /// The first two operands of `n`, with `n` itself for any that it lacks, and the others. Few nodes have others, so
    /// going through operands this way spares the processor a guess at their number.
    #[inline(always)]
    pub(in crate::ir) fn leading_inputs(&self, n: Node) -> ([Node; 2], &[Node]) {
        let range = self.data(n).inputs();
        let nth = |k: usize| {
            let input = self.inputs.get(range.start + k).copied().unwrap_or(n);
            std::hint::select_unpredictable(k < range.len(), input, n)
        };
        ([nth(0), nth(1)], &self.inputs[range.end.min(range.start + 2)..range.end])
    }

    /// Reads the graph from front to back, which memory serves many times faster than it serves a search. Call it
    /// before you follow the edges of a graph that has left the processor's cache.
    pub fn prefetch(&self) {
        fn sweep<T>(items: &[T], word: impl Fn(&T) -> u32) {
            const CACHE_LINE: usize = 64;
            let mut sum = 0;
            for item in items.iter().step_by(CACHE_LINE / size_of::<T>()) {
                sum ^= word(item);
            }
            std::hint::black_box(sum);
        }
        sweep(&self.nodes, |data| data.arity);
        sweep(&self.siblings, |siblings| siblings.next.raw());
        sweep(&self.inputs, |input| input.raw());
        sweep(&self.uses, |link| link.next);
    }

    pub(in crate::ir) fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve_exact(nodes);
        self.siblings.reserve_exact(nodes);
        // Real programs have about 1.6 operands for each node.
        let operands = nodes * 13 / 8;
        self.inputs.reserve_exact(operands);
        self.uses.reserve_exact(operands);
    }

    #[inline(always)]
    pub(in crate::ir) fn push_node(&mut self, node: NewNode, inputs: &[Node]) -> Node {
        let NewNode { op, mode, attr, position, block, before } = node;
        let n = self.handle(self.nodes.len());
        let first_input = self.inputs.len() as u32;
        let arity = inputs.len() as u32;
        push(&mut self.nodes, NodeData { attr, op, mode, block: n, first_input, arity, first_use: NO_USE, position });
        push(&mut self.siblings, Siblings { previous: n, next: n });
        if op == Op::Block {
            self.blocks_made.push(n);
        } else {
            self.enter(n, block, before);
        }
        for &input in inputs {
            self.push_use(n, input);
        }
        self.live += 1;
        self.ops_made.insert(op);
        n
    }

    #[inline(always)]
    pub(in crate::ir) fn push_use(&mut self, user: Node, input: Node) {
        let at = self.inputs.len() as u32;
        let next = self.make_first_use(input, at);
        push(&mut self.inputs, input);
        push(&mut self.uses, Use { user, previous: NO_USE, next });
    }

    /// Returns the use that was first before.
    fn make_first_use(&mut self, input: Node, at: u32) -> u32 {
        let next = std::mem::replace(&mut self.data_mut(input).first_use, at);
        if let Some(link) = self.uses.get_mut(next as usize) {
            link.previous = at;
        }
        next
    }

    pub(in crate::ir) fn set_input(&mut self, n: Node, index: usize, input: Node) {
        let at = self.data(n).inputs().start + index;
        self.unlink(at);
        self.link(at, input);
    }

    /// Makes `input` the operand at place `at` of the pool.
    fn link(&mut self, at: usize, input: Node) {
        let next = self.make_first_use(input, at as u32);
        self.inputs[at] = input;
        self.uses[at] = Use { previous: NO_USE, next, ..self.uses[at] };
    }

    /// Takes the operand at place `at` of the pool out of its use-list, and returns it.
    fn unlink(&mut self, at: usize) -> Node {
        let Use { previous, next, .. } = self.uses[at];
        let input = std::mem::replace(&mut self.inputs[at], Node::NONE);
        match self.uses.get_mut(previous as usize) {
            Some(link) => link.next = next,
            None => self.data_mut(input).first_use = next,
        }
        if let Some(link) = self.uses.get_mut(next as usize) {
            link.previous = previous;
        }
        input
    }

    /// Gives `n` one more operand. A full range moves to the end of the pool and doubles.
    pub(in crate::ir) fn append_input(&mut self, n: Node, input: Node) {
        let range = self.data(n).inputs();
        let has_room = self.inputs.get(range.end) == Some(&Node::NONE) && self.uses[range.end].user == n;
        if has_room {
            self.link(range.end, input);
        } else if range.end == self.inputs.len() {
            self.push_use(n, input);
        } else {
            let first = self.inputs.len();
            for at in range.clone() {
                let moved = self.unlink(at);
                self.push_use(n, moved);
            }
            self.push_use(n, input);
            self.inputs.resize(self.inputs.len() + range.len(), Node::NONE);
            self.uses.resize(self.inputs.len(), Use { user: n, previous: NO_USE, next: NO_USE });
            self.data_mut(n).first_input = first as u32;
        }
        self.data_mut(n).arity += 1;
    }

    /// Takes the last operand from `n`, and returns it.
    pub(in crate::ir) fn pop_input(&mut self, n: Node) -> Node {
        self.data_mut(n).arity -= 1;
        self.unlink(self.data(n).inputs().end)
    }

    /// Hands every use of `old` to `new`, and lists the users. It says whether one is a Block or yields control.
    pub(in crate::ir) fn move_uses(&mut self, old: Node, new: Node, users: &mut Vec<Node>) -> bool {
        let first = std::mem::replace(&mut self.data_mut(old).first_use, NO_USE);
        if first == NO_USE {
            return false;
        }
        let mut last = first as usize;
        let may_steer = self.mode(old) == Mode::T || self.mode(old).shapes_control_flow();
        let mut steers = false;
        loop {
            self.inputs[last] = new;
            let link = self.uses[last];
            users.push(link.user);
            self.changes.note(link.user);
            steers |= may_steer && self.mode(link.user).shapes_control_flow();
            if link.next == NO_USE {
                break;
            }
            last = link.next as usize;
        }
        // The whole list of `old` goes before that of `new`.
        let next = std::mem::replace(&mut self.data_mut(new).first_use, first);
        self.uses[last].next = next;
        if let Some(link) = self.uses.get_mut(next as usize) {
            link.previous = last as u32;
        }
        steers
    }

    /// Puts `n` into the ring of `block`: a Phi first, anything else before `before`, which is last for the block itself.
    #[inline(always)]
    pub(in crate::ir) fn enter(&mut self, n: Node, block: Node, before: Node) {
        let data = self.data_mut(n);
        data.block = block;
        let next = if data.op == Op::Phi { self.siblings[block.index()].next } else { before };
        let previous = self.siblings[next.index()].previous;
        self.siblings[n.index()] = Siblings { previous, next };
        self.siblings[previous.index()].next = n;
        self.siblings[next.index()].previous = n;
    }

    pub(in crate::ir) fn leave(&mut self, n: Node) {
        let Siblings { previous, next } = self.siblings[n.index()];
        self.siblings[previous.index()].next = next;
        self.siblings[next.index()].previous = previous;
    }

    /// Deletes `n`, and adds each operand that thereby loses its last user to `orphans`.
    pub(in crate::ir) fn delete(&mut self, n: Node, replacement: Option<Node>, orphans: &mut Vec<Node>) {
        if self.op(n) == Op::Proj
            && let Some(&tuple) = self.inputs(n).first()
        {
            self.changes.note(tuple);
        }
        for at in self.data(n).inputs() {
            let input = self.unlink(at);
            if !self.is_used(input) {
                orphans.push(input);
            }
        }
        self.leave(n);
        let data = self.data_mut(n);
        data.op = Op::Deleted;
        data.block = replacement.unwrap_or(Node::NONE);
        data.arity = 0;
        self.live -= 1;
    }
}
