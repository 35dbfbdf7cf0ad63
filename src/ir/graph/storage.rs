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
    /// Its neighbours in the ring that a Block forms with its members.
    pub previous: Node,
    pub next: Node,
    /// The word of its promises.
    pub promised: u32,
}

impl NodeData {
    #[inline(always)]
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

/// Appends an item. A full array grows by a quarter: graphs are most of the memory, and doubling would waste a third.
#[inline(always)]
fn push<T>(array: &mut Vec<T>, item: T) {
    if array.len() == array.capacity() {
        grow(array);
    }
    array.push(item);
}

#[cold]
#[inline(never)]
fn grow<T>(array: &mut Vec<T>) {
    array.reserve_exact(array.len() / 4 + 16);
}

impl Mode {
    /// Is this the mode of a block or of a control edge?
    #[inline(always)]
    pub(in crate::ir) fn shapes_control_flow(self) -> bool {
        matches!(self, Mode::X | Mode::BB)
    }
}

/// The arrays of a graph while its links change. They cannot grow here, so their bounds stay in registers.
pub(super) struct Links<'g> {
    pub nodes: &'g mut [NodeData],
    pub inputs: &'g mut [Node],
    pub uses: &'g mut [Use],
}

impl Links<'_> {
    /// Makes `input` the operand of `user` at place `at` of the pool.
    #[inline(always)]
    pub fn link(&mut self, user: Node, at: usize, input: Node) {
        self.uses[at] = lead_uses(self.nodes, self.uses, user, at, input);
        self.inputs[at] = input;
    }

    /// Takes the operand at place `at` of the pool out of its use-list. It gives that operand, and says whether this was
    /// its last use.
    #[inline(always)]
    fn unlink(&mut self, at: usize) -> (Node, bool) {
        let Use { previous, next, .. } = self.uses[at];
        let input = std::mem::replace(&mut self.inputs[at], Node::NONE);
        match self.uses.get_mut(previous as usize) {
            Some(link) => link.next = next,
            None => self.nodes[input.index()].first_use = next,
        }
        if let Some(link) = self.uses.get_mut(next as usize) {
            link.previous = previous;
        }
        (input, previous == NO_USE && next == NO_USE)
    }
}

/// Puts the place `at` of the pool first in the use-list of `input`, and gives the link that belongs there.
#[inline(always)]
fn lead_uses(nodes: &mut [NodeData], uses: &mut [Use], user: Node, at: usize, input: Node) -> Use {
    let next = std::mem::replace(&mut nodes[input.index()].first_use, at as u32);
    if let Some(link) = uses.get_mut(next as usize) {
        link.previous = at as u32;
    }
    Use { user, previous: NO_USE, next }
}

/// Makes room for `n` in the ring of `block`, and gives its neighbours there. A Phi comes first, and anything else
/// before `before`, which is last for the block itself.
#[inline(always)]
fn open_ring(nodes: &mut [NodeData], n: Node, op: Op, block: Node, before: Node) -> (Node, Node) {
    let next = if op == Op::Phi { nodes[block.index()].next } else { before };
    let previous = std::mem::replace(&mut nodes[next.index()].previous, n);
    nodes[previous.index()].next = n;
    (previous, next)
}

#[inline(always)]
fn close_ring(nodes: &mut [NodeData], previous: Node, next: Node) {
    nodes[previous.index()].next = next;
    nodes[next.index()].previous = previous;
}

impl Graph {
    #[inline(always)]
    pub(in crate::ir) fn data_mut(&mut self, n: Node) -> &mut NodeData {
        &mut self.nodes[n.index()]
    }

    #[inline(always)]
    pub(super) fn links(&mut self) -> Links<'_> {
        Links { nodes: &mut self.nodes, inputs: &mut self.inputs, uses: &mut self.uses }
    }

    /// Reads the graph from front to back, which memory serves many times faster than it serves a search. Call it
    /// before you follow the edges of a graph that has left the processor's cache.
    pub fn prefetch(&self) {
        fn sweep<T, const STEP: usize>(items: &[T], word: impl Fn(&T) -> u32) {
            let (stretches, _) = items.as_chunks::<STEP>();
            std::hint::black_box(stretches.iter().fold(0, |sum, stretch| sum ^ word(&stretch[0])));
        }
        // Each step is about one line of the cache, or two that come together.
        sweep::<_, 2>(&self.nodes, |data| data.arity);
        sweep::<_, 16>(&self.inputs, |input| input.raw());
        sweep::<_, 5>(&self.uses, |link| link.next);
    }

    pub(in crate::ir) fn reserve(&mut self, nodes: usize, operands: usize) {
        self.nodes.reserve_exact(nodes);
        self.runs.reserve(nodes);
        self.inputs.reserve_exact(operands);
        self.uses.reserve_exact(operands);
    }

    #[inline(always)]
    pub(in crate::ir) fn push_node(&mut self, node: NewNode, inputs: &[Node]) -> Node {
        let NewNode { op, mode, attr, position, block, before } = node;
        let index = self.nodes.len();
        let n = self.handle(index);
        let first_input = self.inputs.len() as u32;
        let arity = inputs.len() as u32;
        let block = if op == Op::Block { n } else { block };
        let (previous, next) = if op == Op::Block { (n, n) } else { open_ring(&mut self.nodes, n, op, block, before) };
        let data =
            NodeData { attr, op, mode, block, first_input, arity, first_use: NO_USE, previous, next, promised: 0 };
        push(&mut self.nodes, data);
        self.runs.push(index, op);
        if position != 0 {
            self.set_position(index, position);
        }
        for &input in inputs {
            self.push_use(n, input);
        }
        self.live += 1;
        n
    }

    /// Gives the newest node a position.
    #[inline(never)]
    fn set_position(&mut self, index: usize, position: u32) {
        self.positions.reserve_exact(self.nodes.capacity() - self.positions.len());
        self.positions.resize(index, 0);
        self.positions.push(position);
    }

    #[inline(always)]
    fn push_use(&mut self, user: Node, input: Node) {
        let at = self.uses.len();
        let link = lead_uses(&mut self.nodes, &mut self.uses, user, at, input);
        push(&mut self.uses, link);
        push(&mut self.inputs, input);
    }

    pub(in crate::ir) fn set_input(&mut self, n: Node, index: usize, input: Node) {
        let at = self.data(n).inputs().start + index;
        let mut links = self.links();
        links.unlink(at);
        links.link(n, at, input);
    }

    /// Gives `n` one more operand. A full range moves to the end of the pool and doubles.
    pub(in crate::ir) fn append_input(&mut self, n: Node, input: Node) {
        let range = self.data(n).inputs();
        let has_room = self.inputs.get(range.end) == Some(&Node::NONE) && self.uses[range.end].user == n;
        if has_room {
            self.links().link(n, range.end, input);
        } else if range.end == self.inputs.len() {
            self.push_use(n, input);
        } else {
            let first = self.inputs.len();
            for at in range.clone() {
                let (moved, _) = self.links().unlink(at);
                self.push_use(n, moved);
            }
            self.push_use(n, input);
            for _ in range {
                push(&mut self.inputs, Node::NONE);
                push(&mut self.uses, Use { user: n, previous: NO_USE, next: NO_USE });
            }
            self.data_mut(n).first_input = first as u32;
        }
        self.data_mut(n).arity += 1;
    }

    /// Takes the last operand from `n`, and returns it.
    pub(in crate::ir) fn pop_input(&mut self, n: Node) -> Node {
        let data = self.data_mut(n);
        data.arity -= 1;
        let at = data.inputs().end;
        let (input, _) = self.links().unlink(at);
        input
    }

    /// Hands every use of `old` to `new`, and lists the users. It says whether one is a Block or yields control.
    #[inline]
    pub(in crate::ir) fn move_uses(&mut self, old: Node, new: Node, users: &mut Vec<Node>) -> bool {
        let Graph { nodes, inputs, uses, runs, .. } = self;
        let (nodes, inputs, uses) = (&mut nodes[..], &mut inputs[..], &mut uses[..]);
        let data = &mut nodes[old.index()];
        let may_steer = data.mode == Mode::T || data.mode.shapes_control_flow();
        let first = std::mem::replace(&mut data.first_use, NO_USE);
        if first == NO_USE {
            return false;
        }
        let mut last = first as usize;
        let mut steers = false;
        loop {
            inputs[last] = new;
            let link = uses[last];
            users.push(link.user);
            runs.note_change(link.user);
            steers |= may_steer && nodes[link.user.index()].mode.shapes_control_flow();
            if link.next == NO_USE {
                break;
            }
            last = link.next as usize;
        }
        // The whole list of `old` goes before that of `new`.
        let next = std::mem::replace(&mut nodes[new.index()].first_use, first);
        uses[last].next = next;
        if let Some(link) = uses.get_mut(next as usize) {
            link.previous = last as u32;
        }
        steers
    }

    /// Moves `n` into the ring of `block`: a Phi first, and anything else last.
    pub(in crate::ir) fn move_to(&mut self, n: Node, block: Node) {
        let nodes = &mut self.nodes[..];
        let data = nodes[n.index()];
        close_ring(nodes, data.previous, data.next);
        let (previous, next) = open_ring(nodes, n, data.op, block, block);
        nodes[n.index()] = NodeData { block, previous, next, ..data };
    }

    /// Deletes `n`, and adds each operand that thereby loses its last user to `orphans`.
    #[inline]
    pub(in crate::ir) fn delete(&mut self, n: Node, replacement: Option<Node>, orphans: &mut Vec<Node>) {
        let Graph { nodes, inputs, uses, runs, .. } = self;
        let mut links = Links { nodes, inputs, uses };
        let data = &mut links.nodes[n.index()];
        let NodeData { op, previous, next, .. } = *data;
        let places = data.inputs();
        data.op = Op::Deleted;
        data.block = replacement.unwrap_or(Node::NONE);
        data.arity = 0;
        close_ring(links.nodes, previous, next);
        runs.note_deletion(n);
        for at in places {
            let (input, was_last) = links.unlink(at);
            if op == Op::Proj {
                runs.note_change(input);
            }
            if was_last {
                orphans.push(input);
            }
        }
        self.live -= 1;
    }
}
