//! Walkers. None recurses, and each lists a node once.
//!
//! They return the nodes as a list, so a pass may edit while it goes through them; it then skips those that it has
//! deleted. The walkers of [`Edit`](crate::ir::Edit) are the same, but are reported to the observer.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Graph, Node, NodeSet, Op};

/// When a depth-first walk lists a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As it is entered.
    Pre,
    /// After everything that it leads to, except around a cycle.
    Post,
}

/// A node whose neighbours are being searched.
struct Open {
    node: Node,
    /// The height of the stack of pending nodes below those neighbours.
    height: usize,
}

/// A node that waits for its operands to be listed.
struct Waiting {
    node: Node,
    /// The number of operands that were looked at.
    done: usize,
}

impl Graph {
    /// A depth-first search from each root in turn. `neighbours` appends those of a node.
    fn search(&self, roots: Vec<Node>, order: Order, mut neighbours: impl FnMut(Node, &mut Vec<Node>)) -> Vec<Node> {
        let mut seen = NodeSet::new(self);
        let mut listed = Vec::new();
        let mut open: Vec<Open> = Vec::new();
        let mut pending = roots;
        pending.reverse();
        loop {
            while let Some(done) = open.pop_if(|open| open.height == pending.len()) {
                listed.push(done.node);
            }
            let Some(n) = pending.pop() else { return listed };
            if !seen.insert(n) {
                continue;
            }
            let height = pending.len();
            match order {
                Order::Pre => listed.push(n),
                Order::Post => open.push(Open { node: n, height }),
            }
            neighbours(n, &mut pending);
            pending[height..].reverse();
        }
    }

    /// The live nodes, by a search from End through each node's block and operands.
    pub fn depth_first(&self, order: Order) -> Vec<Node> {
        self.search(vec![self.end(), self.start()], order, |n, next| {
            next.push(self.block(n));
            next.extend_from_slice(self.inputs(n));
        })
    }

    /// The live nodes, by a search from the start block through each node's users and each block's members.
    pub fn along_users(&self, order: Order) -> Vec<Node> {
        // The start block is the first of these.
        let roots = self.nodes_of(Op::Block);
        self.search(roots, order, |n, next| {
            next.extend(self.members(n));
            next.extend(self.users(n));
        })
    }

    /// The live blocks, by a search through predecessors from the end block and from what End keeps alive.
    pub fn blocks(&self, order: Order) -> Vec<Node> {
        let mut roots = vec![self.end_block()];
        roots.extend(self.kept_alive().iter().map(|&kept| self.block(kept)));
        roots.extend(self.nodes_of(Op::Block));
        self.search(roots, order, |block, next| next.extend(self.inputs(block).iter().map(|&edge| self.block(edge))))
    }

    /// The live nodes block by block, predecessors first: a Block, and then its members as
    /// [`order_block`](Self::order_block) has them.
    pub fn block_wise(&self) -> Vec<Node> {
        let mut listed = Vec::with_capacity(self.node_count());
        let mut placed = NodeSet::new(self);
        for block in self.blocks(Order::Post) {
            listed.push(block);
            self.order_block(block, &mut placed, &mut listed);
        }
        listed
    }

    /// Appends the members of `block` to `listed` in an order in which they can run: Phis first, every other node
    /// after its operands, and last the node that ends the block, with its Projs. `placed` gains them all.
    pub fn order_block(&self, block: Node, placed: &mut NodeSet, listed: &mut Vec<Node>) {
        if self.op(block) != Op::Block {
            return;
        }
        let is_placed = placed.flags_mut(self);
        let last = self.terminator(block);
        let mut tail: SmallVec<[Node; 8]> = SmallVec::new();
        tail.extend(last);
        let mut next = self.data(block).next;
        while next != block {
            let n = next;
            next = self.nodes[n.index()].next;
            if Some(n) == last || is_placed[n.index()] {
                continue;
            }
            // Most members already follow their operands.
            if !self.waits_for_operand(n, block, is_placed) {
                is_placed[n.index()] = true;
                listed.push(n);
            } else if self.op(n) == Op::Proj && Some(self.producer(n)) == last {
                tail.push(n);
            } else {
                self.place_after_operands(n, is_placed, listed);
            }
        }
        for &n in &tail {
            if is_placed[n.index()] {
                continue;
            }
            if self.waits_for_operand(n, block, is_placed) {
                self.place_after_operands(n, is_placed, listed);
            } else {
                is_placed[n.index()] = true;
                listed.push(n);
            }
        }
    }

    /// Has `n` an operand in `block` that is not placed yet? Those of a Phi come from its predecessors.
    #[inline(always)]
    fn waits_for_operand(&self, n: Node, block: Node, is_placed: &[bool]) -> bool {
        let data = &self.nodes[n.index()];
        let is_due = |input: &Node| !is_placed[input.index()] && self.nodes[input.index()].block == block;
        data.op != Op::Phi && self.inputs[data.inputs()].iter().any(is_due)
    }

    /// Lists the operands of `root` that lie in its block and are not placed yet, and then `root`.
    fn place_after_operands(&self, root: Node, is_placed: &mut [bool], listed: &mut Vec<Node>) {
        let block = self.block(root);
        is_placed[root.index()] = true;
        let mut stack: SmallVec<[Waiting; 8]> = smallvec![Waiting { node: root, done: 0 }];
        while let Some(top) = stack.last_mut() {
            let inputs = if self.op(top.node) == Op::Phi { &[] } else { self.inputs(top.node) };
            let Some(&input) = inputs.get(top.done) else {
                listed.push(top.node);
                stack.pop();
                continue;
            };
            top.done += 1;
            if self.block(input) == block && input != block && !is_placed[input.index()] {
                is_placed[input.index()] = true;
                stack.push(Waiting { node: input, done: 0 });
            }
        }
    }
}
