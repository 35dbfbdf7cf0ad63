//! Walkers. None recurses, and each lists a node once.
//!
//! They return the nodes as a list, so a pass may edit while it goes through them; it then skips those that it has
//! deleted. The walkers of [`Edit`] are the same, but are reported to the observer.

use smallvec::SmallVec;

use crate::ir::{Edit, Graph, Mode, Node, NodeSet, Op, OpFlags, Walk};

/// When a depth-first walk lists a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As it is entered.
    Pre,
    /// After everything that it leads to, except around a cycle.
    Post,
}

impl Graph {
    /// A depth-first search from each root in turn. `next` appends the neighbours of a node.
    fn search(&self, roots: &[Node], order: Order, mut next: impl FnMut(Node, &mut Vec<Node>)) -> Vec<Node> {
        let (mut seen, mut listed) = (NodeSet::new(self), Vec::new());
        let mut pending: Vec<Node> = roots.iter().rev().copied().collect();
        // The nodes being searched, each with the height of `pending` below its neighbours.
        let mut open: Vec<(Node, usize)> = Vec::new();
        loop {
            while let Some((done, _)) = open.pop_if(|&mut (_, height)| height == pending.len()) {
                listed.push(done);
            }
            let Some(n) = pending.pop() else { return listed };
            if seen.insert(n) {
                let height = pending.len();
                match order {
                    Order::Pre => listed.push(n),
                    Order::Post => open.push((n, height)),
                }
                next(n, &mut pending);
                pending[height..].reverse();
            }
        }
    }

    /// The live nodes, by a search from End through each node's block and operands.
    pub fn depth_first(&self, order: Order) -> Vec<Node> {
        self.search(&[self.end(), self.start()], order, |n, next| {
            next.push(self.block(n));
            next.extend_from_slice(self.inputs(n));
        })
    }

    /// The live nodes, by a search from the start block through each node's users and each block's members.
    pub fn along_users(&self, order: Order) -> Vec<Node> {
        let roots: Vec<Node> = [self.start_block()].into_iter().chain(self.nodes_of(Op::Block)).collect();
        self.search(&roots, order, |n, next| next.extend(self.members(n).chain(self.users(n))))
    }

    /// The live blocks, by a search through predecessors from the end block and from what End keeps alive.
    pub fn blocks(&self, order: Order) -> Vec<Node> {
        let kept = self.inputs(self.end()).iter().map(|&kept| self.block(kept));
        let roots: Vec<Node> = [self.end_block()].into_iter().chain(kept).chain(self.nodes_of(Op::Block)).collect();
        self.search(&roots, order, |block, next| next.extend(self.inputs(block).iter().map(|&edge| self.block(edge))))
    }

    /// The live nodes block by block, predecessors first: a Block, and then its members as
    /// [`order_block`](Self::order_block) has them.
    pub fn block_wise(&self) -> Vec<Node> {
        let (mut listed, mut placed) = (Vec::with_capacity(self.node_count()), NodeSet::new(self));
        for block in self.blocks(Order::Post) {
            listed.push(block);
            self.order_block(block, &mut placed, &mut listed);
        }
        listed
    }

    /// Appends the members of `block` to `listed` in an order in which they can run: Phis first, every other node
    /// after its operands, and last the node that ends the block, with its Projs. `placed` gains them all.
    pub fn order_block(&self, block: Node, placed: &mut NodeSet, listed: &mut Vec<Node>) {
        let last = self.terminator(block).unwrap_or(block);
        let (mut after_last, is_last_a_tuple) = (SmallVec::<[Node; 8]>::new(), self.mode(last) == Mode::T);
        let reads_last = |n: Node| is_last_a_tuple && self.producer(n) == last;
        let is_due = |input: Node, placed: &NodeSet| !placed.contains(input) & (self.block(input) == block);
        for n in self.members(block).filter(|&n| n != last) {
            if !placed.insert(n) {
                continue;
            }
            // Most members already follow their operands.
            let ([first, second], rest) = self.leading_inputs(n);
            if !(is_due(first, placed) | is_due(second, placed) || rest.iter().any(|&input| is_due(input, placed))) {
                listed.push(n);
            } else if reads_last(n) {
                placed.remove(n);
                after_last.push(n);
            } else {
                self.place_after_operands(n, placed, listed);
            }
        }
        for n in (last != block).then_some(last).into_iter().chain(after_last) {
            if placed.insert(n) {
                self.place_after_operands(n, placed, listed);
            }
        }
    }

    /// Lists the operands of `root` that lie in its block and are not placed yet, and then `root`.
    #[inline]
    fn place_after_operands(&self, root: Node, placed: &mut NodeSet, listed: &mut Vec<Node>) {
        let (block, mut stack, mut next) = (self.block(root), SmallVec::<[_; 8]>::new(), Some((root, 0)));
        while let Some((n, done)) = next {
            let inputs = if self.op(n) == Op::Phi { &[] } else { &self.inputs(n)[done..] };
            let is_due = |&input: &Node| !placed.contains(input) && self.block(input) == block && input != block;
            next = match inputs.iter().position(is_due) {
                Some(index) => {
                    stack.push((n, done + index + 1));
                    placed.insert(inputs[index]);
                    Some((inputs[index], 0))
                }
                None => {
                    listed.push(n);
                    stack.pop()
                }
            };
        }
    }
}

impl Edit<'_> {
    /// Reports a walk that the pass makes by means of its own.
    pub fn note_walk(&mut self, walk: Walk) {
        self.tell(|hooks, g, cause| hooks.walked(g, walk, cause));
    }

    /// See [`Graph::depth_first`].
    pub fn walk(&mut self, order: Order) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.depth_first(order)
    }

    /// See [`Graph::nodes_of`].
    pub fn walk_op(&mut self, op: Op) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_of(op)
    }

    /// See [`Graph::nodes_of_class`].
    pub fn walk_class(&mut self, class: OpFlags) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_of_class(class)
    }

    /// See [`Graph::members_of_class`].
    pub fn walk_class_in(&mut self, blocks: &[Node], class: OpFlags) -> Vec<Node> {
        self.note_walk(Walk::BlockWise);
        self.members_of_class(blocks, class)
    }

    /// See [`Graph::nodes_where`].
    pub fn walk_where(&mut self, wanted: impl Fn(Op, Mode) -> bool) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.nodes_where(wanted)
    }

    /// See [`Graph::members_where`].
    pub fn walk_members(&mut self, blocks: &[Node], wanted: impl Fn(Op) -> bool) -> Vec<Node> {
        self.note_walk(Walk::BlockWise);
        self.members_where(blocks, wanted)
    }

    /// See [`Graph::along_users`].
    pub fn walk_users(&mut self, order: Order) -> Vec<Node> {
        self.note_walk(Walk::Graph);
        self.along_users(order)
    }

    /// See [`Graph::blocks`].
    pub fn walk_blocks(&mut self, order: Order) -> Vec<Node> {
        self.note_walk(Walk::Blocks);
        self.blocks(order)
    }

    /// See [`Graph::block_wise`].
    pub fn walk_block_wise(&mut self) -> Vec<Node> {
        self.note_walk(Walk::BlockWise);
        self.block_wise()
    }
}
