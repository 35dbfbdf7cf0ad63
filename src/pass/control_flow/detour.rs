//! Leading edges past a block that ends in a branch, through a copy of its other nodes.
//!
//! The block is first *closed*: its values then leave it only as operands of Phis on its own edges. After that a copy
//! needs nothing but one more operand in those Phis.

use smallvec::SmallVec;

use crate::analysis::dataflow::fold;
use crate::analysis::{Dominators, weight};
use crate::ir::{CallFlags, Edit, Graph, Make, Map, Mode, Node, Op, Reason, View};
use crate::transform::{add_predecessor, memory_phi, merged, must_stay_one, through_phi};

/// The most members of a block that is copied, with its Phis and the nodes that cost nothing.
const MOST_MEMBERS: usize = 96;

type Nodes = SmallVec<[Node; 8]>;

/// What must still run for an edge that skips a branch.
pub struct Detour {
    branch: Node,
    /// The members of its block but the Phis, the branch, and what only the branch needs. Each follows its operands.
    nodes: Nodes,
}

impl Detour {
    pub fn of(g: View<'_>, branch: Node, most_copied: usize) -> Result<Detour, Reason> {
        let block = g.block(branch);
        let count = g.members(block).filter(|&n| g.mode(n) != Mode::X).count();
        if count > MOST_MEMBERS {
            return Err(Reason::new("too-large-to-copy").measured(count, "nodes", MOST_MEMBERS));
        }
        let mut nodes: Nodes = g.members(block).filter(|&n| g.op(n) != Op::Phi && g.producer(n) != branch).collect();
        remove_selector(&g, branch, &mut nodes);
        if let Some(&obstacle) = nodes.iter().find(|&&n| !may_copy(g, n)) {
            return Err(Reason::new("no-duplicate").because_of(obstacle));
        }
        let size: usize = nodes.iter().map(|&n| weight(&g, n)).sum();
        if size > most_copied {
            let reason = Reason::new("too-large-to-copy").measured(size, "operations", most_copied);
            return Err(reason.admitted_by("control-flow.copy", size));
        }
        if let Some(user) = g.members(block).find_map(|n| user_off_the_chain(&g, n)) {
            return Err(Reason::new("memory-used-later").because_of(user));
        }
        Ok(Detour { branch, nodes: in_order(&g, nodes) })
    }

    /// Takes `edges` from the block, which must be closed, and leads them to where its `way` goes.
    pub fn lead(&self, g: &mut Edit<'_>, edges: &[Node], way: Node) {
        let block = g.block(self.branch);
        let Some((target, like)) = g.target(way) else { return };
        let mut places: SmallVec<[usize; 2]> = edges.iter().filter_map(|&edge| Some(g.target(edge)?.1)).collect();
        places.sort_unstable();
        if self.nodes.is_empty() {
            for &index in &places {
                add_predecessor(g, target, g.input(block, index), like, |g, value| through_phi(g, value, block, index));
            }
        } else {
            let copies = self.copy_for(g, &places);
            let jump = g.new_jump(copies[&block]);
            add_predecessor(g, target, jump, like, |_, value| copies.get(&value).copied().unwrap_or(value));
        }
        // Backwards, because the last edge takes the place of one that is removed.
        for &index in places.iter().rev() {
            g.remove_predecessor(block, index);
        }
    }

    /// Makes a block that the edges at these places enter, and gives what stands there for the block and its members.
    fn copy_for(&self, g: &mut Edit<'_>, places: &[usize]) -> Map<Node, Node> {
        let block = g.block(self.branch);
        let operands_of = |g: &Graph, join: Node| -> Nodes { places.iter().map(|&at| g.input(join, at)).collect() };
        let mut copies = Map::default();
        let new_block = g.new_block(&operands_of(g, block));
        copies.insert(block, new_block);
        let phis: Nodes = g.phis(block).collect();
        for phi in phis {
            copies.insert(phi, merged(g, new_block, &operands_of(g, phi)));
        }
        for &n in &self.nodes {
            if must_stay_one(g, n) {
                continue;
            }
            let copy_of = |operand: Node| copies.get(&operand).copied().unwrap_or(operand);
            let operands: Nodes = g.inputs(n).iter().map(|&operand| copy_of(operand)).collect();
            let folded = if g.floats(n) { fold(g, n, |operand| g.value(copy_of(operand))) } else { None };
            let copy = match folded {
                Some(value) => g.constant(value),
                None => g.in_block(new_block).copy(n, &operands),
            };
            copies.insert(n, copy);
        }
        copies
    }
}

/// Takes the nodes out of the list that do nothing but compute the selector.
fn remove_selector(g: &Graph, branch: Node, nodes: &mut Nodes) {
    let mut removed: Nodes = smallvec::smallvec![branch];
    for index in (0..nodes.len()).rev() {
        let n = nodes[index];
        if g.floats(n) && g.users(n).all(|user| removed.contains(&user)) {
            removed.push(nodes.remove(index));
        }
    }
}

/// The nodes, each after its operands. Most of them are so already.
fn in_order(g: &Graph, mut waiting: Nodes) -> Nodes {
    let mut ordered = Nodes::new();
    while let Some(next) = waiting.iter().position(|&n| !g.inputs(n).iter().any(|operand| waiting.contains(operand))) {
        ordered.push(waiting.remove(next));
    }
    ordered
}

/// A later user of a state of memory for which a Phi may not do.
///
/// End keeps the memory before a loop that has no Phi for it, and could not keep two. A node that passes no memory on,
/// such as a division, may wait for an older state than the current one, and a Phi of that would be a second chain.
fn user_off_the_chain(g: &Graph, memory: Node) -> Option<Node> {
    if g.mode(memory) != Mode::M {
        return None;
    }
    let block = g.block(memory);
    let passes_on = |user: Node| g.mode(user) == Mode::X || g.memory_output(user).is_some();
    let is_last = !g.users(memory).any(|user| g.block(user) == block && passes_on(user));
    let follows_at_once = |user: Node| matches!(*g.inputs(g.block(user)), [edge] if g.block(edge) == block);
    let may_follow = |user: Node| g.op(user).is_division() || follows_at_once(user);
    let is_safe = |user: Node| g.block(user) == block || passes_on(user) || may_follow(user) && is_last;
    g.users(memory).find(|&user| user == g.end() || !is_safe(user))
}

fn may_copy(g: View<'_>, n: Node) -> bool {
    g.may_duplicate(n) && !g.call_flags(n).contains(CallFlags::RETURNS_TWICE)
}

/// Closes a block, and says how many operands that has set.
///
/// A later use lies under one of the block's children in the dominator tree, and so does each other predecessor of such
/// a child. So only those children need Phis. Some turn out to have one value, and go later.
pub fn close(g: &mut Edit<'_>, dom: &Dominators, block: Node) -> usize {
    let mut work = 0;
    let members: Nodes = g.members(block).collect();
    for n in members {
        if must_stay_one(g, n) {
            g.move_to(n, g.start_block());
        } else if g.mode(n).is_data() || g.mode(n) == Mode::M {
            work += Closing { dom, value: n, phis: Map::default(), unfilled: Vec::new() }.close(g);
        }
    }
    work
}

/// The Phis that take over the later uses of one value.
struct Closing<'a> {
    dom: &'a Dominators,
    value: Node,
    /// By child.
    phis: Map<Node, Node>,
    unfilled: Vec<Node>,
}

impl Closing<'_> {
    fn close(mut self, g: &mut Edit<'_>) -> usize {
        let uses: SmallVec<[(Node, usize); 8]> = g.uses(self.value).collect();
        let mut work = uses.len();
        for (user, index) in uses {
            let new = self.later_memory(g, user).unwrap_or_else(|| self.value_in(g, g.use_block(user, index)));
            g.set_equal_input(user, index, new);
        }
        while let Some(phi) = self.unfilled.pop() {
            let child = g.block(phi);
            work += g.inputs(child).len();
            for index in 0..g.inputs(child).len() {
                let operand = self.value_in(g, g.predecessor(child, index));
                g.push_input(phi, operand);
            }
        }
        work
    }

    /// For a division that waits for the value, the memory Phi of the child above it. It may as well wait for that.
    fn later_memory(&self, g: &Graph, user: Node) -> Option<Node> {
        if g.mode(self.value) != Mode::M || !g.op(user).is_division() || g.memory_output(user).is_some() {
            return None;
        }
        memory_phi(g, self.dom.child_towards(g.block(self.value), g.block(user))?)
    }

    /// What stands for the value in a block. In its own, and where control never comes, that is the value itself.
    fn value_in(&mut self, g: &mut Edit<'_>, block: Option<Node>) -> Node {
        let Some(child) = block.and_then(|block| self.dom.child_towards(g.block(self.value), block)) else {
            return self.value;
        };
        *self.phis.entry(child).or_insert_with(|| {
            let phi = g.new_phi(child, g.mode(self.value), &[]);
            self.unfilled.push(phi);
            phi
        })
    }
}
