//! Changing the chain of memory at one place.
//!
//! A state of memory is a value like any other, so SSA repair serves for it. That is enough while the chain is a single
//! line. Where it is not, as with a Sync, these functions say so, and [`memory`](super::memory) goes through the whole
//! function instead.

use super::kept::{blocks_served, continues_chain, keep};
use super::memory;
use super::ssa::{Definitions, Guide, Use};
use crate::ir::{Edit, Graph, Mode, Node, Op, Set};

/// The states of memory that a block defines and that are not passed on within it. A plain chain has at most one.
fn last_memories(g: &Graph, block: Node) -> impl Iterator<Item = Node> + '_ {
    let goes_on = move |memory: Node| g.users(memory).any(|user| g.block(user) == block && continues_chain(g, user));
    g.members(block).filter(move |&n| g.mode(n) == Mode::M && !g.is_leaf(n) && !goes_on(n))
}

/// The memory at the end of all these blocks, if it is one and the same.
fn common_memory(g: &Graph, mut blocks: Vec<Node>) -> Option<Node> {
    let mut seen = Set::default();
    let mut common = None;
    while let Some(block) = blocks.pop() {
        if !seen.insert(block) {
            continue;
        }
        let mut memories = last_memories(g, block).peekable();
        if memories.peek().is_none() {
            // Nothing may have used the first memory so far.
            if block == g.start_block() {
                return None;
            }
            blocks.extend(predecessors(g, block));
        }
        if memories.any(|memory| *common.get_or_insert(memory) != memory) {
            return None;
        }
    }
    common.filter(|&memory| g.is_used(memory))
}

fn predecessors(g: &Graph, block: Node) -> impl Iterator<Item = Node> + '_ {
    (0..g.inputs(block).len()).filter_map(move |index| g.predecessor(block, index))
}

/// The memory at the end of a block, if the chain is plain there.
pub(super) fn on_exit(g: &Graph, block: Node) -> Option<Node> {
    common_memory(g, vec![block])
}

/// The memory after the Phis of a block, if the chain is plain there.
pub(super) fn on_entry(g: &Graph, block: Node) -> Option<Node> {
    let mut phis = g.phis(block).filter(|&phi| g.mode(phi) == Mode::M);
    match (phis.next(), phis.next()) {
        (None, _) => common_memory(g, predecessors(g, block).collect()),
        (only, None) => only,
        _ => None,
    }
}

/// Makes End keep the new memory Phis of kept blocks, and says whether the chain has stayed a single line.
pub(super) fn adopt_phis(g: &mut Edit<'_>, definitions: &Definitions) -> bool {
    let mut is_plain = true;
    for phi in definitions.new_phis(g) {
        let block = g.block(phi);
        if g.is_loop_header(block) {
            keep(g, phi);
        }
        is_plain &= g.phis(block).all(|other| other == phi || g.mode(other) != Mode::M);
    }
    is_plain
}

/// What depends on a state of memory, noted before a new one is put after it.
pub(super) struct Followers {
    memory: Node,
    uses: Vec<Use>,
    served: Vec<Node>,
}

impl Followers {
    pub fn of(g: &Graph, memory: Node) -> Followers {
        let uses = g.uses(memory).filter(|&(user, _)| user != g.end()).map(|(user, index)| Use { user, index });
        Followers { memory, uses: uses.collect(), served: blocks_served(g, memory) }
    }

    /// Lets all that runs after `new` take that. It lies first in `block`, or last if not `is_first`.
    pub fn follow(self, g: &mut Edit<'_>, new: Node, block: Node, is_first: bool) {
        let home = g.block(self.memory);
        let mut definitions = Definitions::new(Mode::M);
        definitions.define(home, self.memory);
        definitions.define(block, new);
        for Use { user, index } in self.uses {
            if is_first && g.block(user) == block && g.op(user) != Op::Phi {
                g.set_equal_input(user, index, new);
            }
        }
        // The new nodes are among these, since their block may lie on a cycle.
        let is_due = |it: &Use| it.user != g.end() && (g.op(it.user) == Op::Phi || g.block(it.user) != home);
        let uses: Vec<Use> = g.uses(self.memory).map(|(user, index)| Use { user, index }).filter(is_due).collect();
        definitions.rewire_equal(g, &uses, Guide::default());
        for served in self.served {
            let memory = definitions.on_entry(g, served);
            keep(g, memory);
        }
        if !adopt_phis(g, &definitions) {
            memory::repair(g);
        }
    }
}
