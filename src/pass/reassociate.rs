//! Reassociation of integer sums, products and bit operations. These wrap, so any grouping gives the same bits.
//! Floats are never regrouped.
//!
//! A tree of one op is rebuilt with the operands that change least often innermost, so that they can leave the loop,
//! and with one constant outermost, where it folds into an address or a comparison.

use smallvec::SmallVec;

use crate::analysis::{Analyses, Loops, Pointer};
use crate::ir::{Attr, Edit, Graph, Make, Node, Op, OpFlags, Value, ops};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    REGROUP "regroup" Reassociation "A tree of one operation gathers its constants, and what a loop does not change.";
    OFFSET_LAST "offset-last" Reassociation "The constant part of an address is added last.";
}

/// The most operands of a tree.
const MOST_LEAVES: usize = 16;

type Nodes = SmallVec<[Node; MOST_LEAVES]>;

pub(super) fn pass() -> Pass {
    Pass::new("reassociate", run).making(ALL, "Regroups integer operations around constants and loop invariants.")
}

fn run(g: &mut Edit<'_>) {
    let cfg = g.cfg();
    for n in g.walk_class(OpFlags::ASSOCIATIVE) {
        // In code that cannot run, a sum may be its own operand.
        if !g.is_live(n) || !cfg.is_reachable(g.block(n)) {
            continue;
        }
        if g.mode(n).is_pointer() {
            put_offset_last(g, n);
        } else if g.mode(n).is_int() && is_root(g, n) {
            regroup(g, n);
        }
    }
}

/// Is `n` a part of a tree that its only user goes on with?
fn is_inner(g: &Graph, n: Node) -> bool {
    let Some(user) = g.only_user(n) else { return false };
    g.op(user) == g.op(n) && g.mode(user) == g.mode(n) && g.block(user) == g.block(n)
}

/// Is `n` the last node of a tree of several?
fn is_root(g: &Graph, n: Node) -> bool {
    !is_inner(g, n) && g.inputs(n).iter().any(|&input| is_inner(g, input))
}

struct Tree {
    root: Node,
    /// Its other operations.
    inner: Nodes,
    leaves: Nodes,
}

impl Tree {
    fn of(g: &Graph, root: Node) -> Tree {
        let mut tree = Tree { root, inner: Nodes::new(), leaves: g.inputs(root).into() };
        while tree.leaves.len() < MOST_LEAVES
            && let Some(index) = tree.leaves.iter().position(|&leaf| is_inner(g, leaf))
        {
            let inner = tree.leaves.swap_remove(index);
            tree.inner.push(inner);
            tree.leaves.extend_from_slice(g.inputs(inner));
        }
        tree
    }

    /// Would another grouping join two constants, or two operands that the loop does not change?
    fn is_worth_regrouping(&self, g: &Graph, loops: &Loops) -> bool {
        let constants = self.leaves.iter().filter(|&&leaf| g.is_const(leaf)).count();
        if constants == self.leaves.len() {
            // That is for folding to do.
            return false;
        }
        let depth = loops.depth(g.block(self.root));
        let is_invariant = |&n: &Node| !g.is_const(n) && loops.depth(g.block(n)) < depth;
        let invariants = self.leaves.iter().copied().filter(is_invariant).count();
        let has_invariant_part = self.inner.iter().any(|&inner| g.inputs(inner).iter().all(is_invariant));
        constants >= 2 || invariants >= 2 && !has_invariant_part
    }

    /// What the constant leaves come to together.
    fn constant_part(&self, g: &Graph) -> Option<Value> {
        let mut constants = self.leaves.iter().filter_map(|&leaf| g.value(leaf));
        let mut total = constants.next()?;
        for value in constants {
            total = g.evaluate(self.root, &[total, value]).expect("an associative op on integers always has a value");
        }
        Some(total)
    }
}

fn regroup(g: &mut Edit<'_>, root: Node) {
    let loops = g.loops();
    let tree = Tree::of(g, root);
    if !tree.is_worth_regrouping(g, &loops) {
        return;
    }
    g.rewrite(REGROUP, root, |g| {
        let mut operands: Nodes = tree.leaves.iter().copied().filter(|&leaf| !g.is_const(leaf)).collect();
        operands.sort_unstable_by_key(|&leaf| (loops.depth(g.block(leaf)), leaf));
        if let Some(value) = tree.constant_part(g) {
            operands.push(g.constant(value));
        }
        let mut result = operands[0];
        for &operand in &operands[1..] {
            result = g.create(g.op(root), g.mode(root), &[result, operand], Attr::None);
        }
        g.replace(root, result);
    });
}

/// An address as `base + variable + constant`.
struct Address {
    base: Node,
    variable: Node,
    constant: i64,
}

impl Address {
    /// The parts of `(p + c) + x` or `p + (x + c)`, if nothing else needs the inner sum.
    fn with_inner_constant(g: &Graph, n: Node) -> Option<Address> {
        let (pointer, offset) = g.pointer_and_offset(n)?;
        if g.is_const(offset) {
            return None;
        }
        let is_own_sum = |part: Node| g.op(part) == Op::Add && g.only_user(part).is_some();
        // The address of a global plus a constant is a constant to the linker.
        if is_own_sum(pointer)
            && let Some((base, Some(constant))) = Pointer::step(g, pointer)
            && g.op(base) != Op::Address
        {
            return Some(Address { base, variable: offset, constant });
        }
        // A narrower offset would wrap before it is extended.
        if is_own_sum(offset) && g.mode(offset) == g.mode(n).as_int() {
            let ops::Add { left, right } = g.unpack(offset);
            return Some(Address { base: pointer, variable: left, constant: g.offset_value(right)? });
        }
        None
    }
}

/// Adds the constant part of an address last, where a machine folds it into the access.
fn put_offset_last(g: &mut Edit<'_>, n: Node) {
    let Some(Address { base, variable, constant }) = Address::with_inner_constant(g, n) else { return };
    g.rewrite(OFFSET_LAST, n, |g| {
        let moved = g.add(base, variable);
        let address = g.offset(moved, constant);
        g.replace(n, address);
    });
}
