//! Trees of one operation. A difference counts as a sum with a negated operand.

use smallvec::{SmallVec, smallvec};

use crate::analysis::{Analyses, Loops};
use crate::ir::{Attr, Edit, Graph, Make, Node, Op, OpFlags, Promises, Value, evaluate, ops};

/// The most operands of a tree.
const MOST_LEAVES: usize = 16;

/// What lets floats be regrouped.
const FREE_FLOATS: Promises = Promises::REASSOCIATE.union(Promises::NO_SIGNED_ZEROS);

/// The operation of the tree that `n` can be a part of.
fn operation(g: &Graph, n: Node) -> Option<Op> {
    let ops::Binary { left, .. } = g.parts(n)?;
    let op = if g.op(n) == Op::Sub { Op::Add } else { g.op(n) };
    let may_regroup = g.mode(n).is_int() && g.mode(left).is_int() || g.promises(n).contains(FREE_FLOATS);
    (may_regroup && op.is(OpFlags::ASSOCIATIVE)).then_some(op)
}

/// Is `n` a part of a tree of `op` that its only user goes on with?
fn is_inner(g: &Graph, n: Node, op: Op) -> bool {
    let Some(user) = g.only_user(n) else { return false };
    operation(g, n) == Some(op) && operation(g, user) == Some(op) && g.block(user) == g.block(n)
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Leaf {
    node: Node,
    is_subtracted: bool,
}

pub struct Tree {
    root: Node,
    op: Op,
    /// Its other operations.
    inner: SmallVec<[Node; 4]>,
    leaves: SmallVec<[Leaf; 4]>,
}

impl Tree {
    /// The tree of several operations that ends in `root`, if another grouping would be better.
    pub fn worth_regrouping(g: &Graph, root: Node) -> Option<Tree> {
        let op = operation(g, root)?;
        if !g.inputs(root).iter().any(|&input| is_inner(g, input, op)) || is_inner(g, root, op) {
            return None;
        }
        let tree = Tree::of(g, root, op);
        let constants = tree.leaves.iter().filter(|leaf| g.is_const(leaf.node)).count();
        // Constants alone are for folding.
        let gains = constants < tree.leaves.len()
            && (constants >= 2 || tree.like_products(g, &tree.leaves).is_some() || tree.has_scattered_invariants(g));
        // In code that cannot run, a sum may be its own operand.
        (gains && g.cfg().is_reachable(g.block(root))).then_some(tree)
    }

    fn of(g: &Graph, root: Node, op: Op) -> Tree {
        let mut tree = Tree { root, op, inner: smallvec![], leaves: smallvec![] };
        tree.add_operands(g, Leaf { node: root, is_subtracted: false });
        while tree.leaves.len() < MOST_LEAVES
            && let Some(index) = tree.leaves.iter().position(|leaf| is_inner(g, leaf.node, op))
        {
            let inner = tree.leaves.swap_remove(index);
            tree.inner.push(inner.node);
            tree.add_operands(g, inner);
        }
        tree
    }

    fn add_operands(&mut self, g: &Graph, Leaf { node, is_subtracted }: Leaf) {
        let ops::Binary { left, right } = g.unpack(node);
        self.leaves.push(Leaf { node: left, is_subtracted });
        self.leaves.push(Leaf { node: right, is_subtracted: is_subtracted != (g.op(node) == Op::Sub) });
    }

    /// Are there two operands that the loop does not change, and no operation that joins such?
    fn has_scattered_invariants(&self, g: &Graph) -> bool {
        let block = g.block(self.root);
        // A constant of an integer is better left for the last operation.
        let comes_from_outside = |n: Node| g.block(n) != block && !(g.is_const(n) && g.mode(n).is_int());
        if self.leaves.iter().filter(|leaf| comes_from_outside(leaf.node)).count() < 2 || !g.has_loops() {
            return false;
        }
        let loops = g.loops();
        let is_invariant = |&n: &Node| comes_from_outside(n) && loops.depth(g.block(n)) < loops.depth(block);
        let invariants = self.leaves.iter().filter(|leaf| is_invariant(&leaf.node)).count();
        invariants >= 2 && !self.inner.iter().any(|&inner| g.inputs(inner).iter().all(is_invariant))
    }

    /// The places of two products among the `leaves` of a sum that have a common factor, and no other user.
    fn like_products(&self, g: &Graph, leaves: &[Leaf]) -> Option<[usize; 2]> {
        if self.op != Op::Add || !g.mode(self.root).is_int() {
            return None;
        }
        let factor = |leaf: &Leaf| {
            let ops::Mul { right, .. } = g.parts(leaf.node)?;
            let is_own = g.users(leaf.node).nth(1).is_none() && g.block(leaf.node) == g.block(self.root);
            is_own.then_some(right)
        };
        for (second, leaf) in leaves.iter().enumerate() {
            if let Some(common) = factor(leaf)
                && let Some(first) = leaves[..second].iter().position(|other| factor(other) == Some(common))
            {
                return Some([first, second]);
            }
        }
        None
    }

    /// The leaves, with `(a + b) * c` in the place of each `a * c` and `b * c`.
    fn factored_leaves(&self, g: &mut Edit<'_>) -> SmallVec<[Leaf; 4]> {
        let mut leaves = self.leaves.clone();
        while let Some([first, second]) = self.like_products(g, &leaves) {
            let other = leaves.remove(second);
            let ops::Mul { left: a, right: factor } = g.unpack(leaves[first].node);
            let ops::Mul { left: b, .. } = g.unpack(other.node);
            let sum = self.combine(g, Leaf { node: a, ..leaves[first] }, Leaf { node: b, ..other });
            leaves[first] = Leaf { node: g.mul(sum.node, factor), ..sum };
        }
        leaves
    }

    pub fn regroup(&self, g: &mut Edit<'_>) {
        let promises = self.lasting_promises(g);
        let operands = self.ordered_operands(g, &g.loops());
        let mut total = operands[0];
        for &operand in &operands[1..] {
            total = self.combine(g, total, operand);
            g.promise(total.node, promises);
        }
        let result = if total.is_subtracted { g.minus(total.node) } else { total.node };
        g.replace(self.root, result);
    }

    /// What holds of each operation in any grouping.
    fn lasting_promises(&self, g: &Graph) -> Promises {
        let mut promises = Promises::LIBERTIES;
        // No part of an unsigned sum is greater than the whole.
        if self.op == Op::Add && self.leaves.iter().all(|leaf| !leaf.is_subtracted) {
            promises |= Promises::NO_UNSIGNED_WRAP;
        }
        for &n in self.inner.iter().chain([&self.root]) {
            promises &= g.promises(n);
        }
        promises
    }

    fn ordered_operands(&self, g: &mut Edit<'_>, loops: &Loops) -> SmallVec<[Leaf; 4]> {
        let mut operands = self.factored_leaves(g);
        let constant = self.integer_constant(g);
        if constant.is_some() {
            operands.retain(|leaf| !g.is_const(leaf.node));
        }
        operands.sort_by_key(|leaf| {
            (loops.depth(g.block(leaf.node)), !g.is_const(leaf.node), leaf.is_subtracted, leaf.node)
        });
        if let Some(value) = constant {
            operands.push(Leaf { node: g.constant(value), is_subtracted: false });
        }
        operands
    }

    /// What the constant leaves of a tree of integers come to together.
    fn integer_constant(&self, g: &Graph) -> Option<Value> {
        let mut total: Option<Value> = None;
        for leaf in &self.leaves {
            let Some(value) = g.value(leaf.node).filter(|value| value.mode().is_int()) else { continue };
            let value = if leaf.is_subtracted { -value } else { value };
            total = match total {
                Some(total) => evaluate(self.op, value.mode(), Attr::None, &[total, value]),
                None => Some(value),
            };
        }
        total
    }

    fn combine(&self, g: &mut Edit<'_>, first: Leaf, second: Leaf) -> Leaf {
        let node = match (first.is_subtracted, second.is_subtracted) {
            (false, true) => g.sub(first.node, second.node),
            (true, false) => g.sub(second.node, first.node),
            _ => g.create(self.op, g.mode(self.root), &[first.node, second.node], Attr::None),
        };
        Leaf { node, is_subtracted: first.is_subtracted && second.is_subtracted }
    }
}
