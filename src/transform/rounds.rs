//! Copies of single rounds of a loop, in which some values are known.
//!
//! A round has no cycle, so one walk in reverse postorder copies just the blocks that its branches can reach. The loop
//! is [closed](super::closing), so an exit of the copy only adds an operand to the Phis that it meets.

use smallvec::SmallVec;

use super::area::Area;
use super::body::LoopBody;
use super::closing::close;
use super::kept;
use super::region::take_out_singletons;
use super::steps::{add_predecessor, merged, successors, way_taken};
use crate::analysis::Successor;
use crate::ir::ops::Branch;
use crate::ir::{Edit, Graph, Make, Map, Node, Op, Original, Value};

/// The values that some nodes have in one round of a loop.
pub type Known = Map<Node, Value>;

/// The copy of one round, from [`peel_rounds`](super::LoopTools::peel_rounds).
#[derive(Clone, Debug, Default)]
pub struct Round {
    copies: Map<Node, Node>,
}

impl Round {
    /// What stands for a node of the loop in this round. Any other node stands for itself, and so does one that the
    /// round does not reach.
    pub fn of(&self, n: Node) -> Node {
        self.copies.get(&n).copied().unwrap_or(n)
    }
}

/// An edge that enters no block yet, with the operands for the Phis of the block that it is meant for.
pub(super) struct Arrival {
    edge: Node,
    values: SmallVec<[Node; 8]>,
}

/// Takes these edges away from the block that they enter.
pub(super) fn detach(g: &mut Edit<'_>, edges: &[Node]) -> Vec<Arrival> {
    let mut arrivals = Vec::with_capacity(edges.len());
    for &edge in edges {
        let Some((block, index)) = g.target(edge) else { continue };
        arrivals.push(Arrival { edge, values: g.phis(block).map(|phi| g.input(phi, index)).collect() });
        g.remove_predecessor(block, index);
    }
    arrivals
}

/// Lets the edges enter `block`.
pub(super) fn attach(g: &mut Edit<'_>, block: Node, arrivals: Vec<Arrival>) {
    let phis: SmallVec<[Node; 8]> = g.phis(block).collect();
    for Arrival { edge, values } in arrivals {
        g.push_input(block, edge);
        for (&phi, value) in phis.iter().zip(values) {
            g.push_input(phi, value);
        }
    }
}

/// Copies the blocks of an area one by one.
pub(super) struct Copier<'a> {
    /// An edge to one of these blocks waits for it. Any other edge is an exit.
    inside: &'a Area,
    known: &'a Known,
    round: Round,
    /// For each original block, the new edges that are meant for it.
    waiting: Map<Node, Vec<Arrival>>,
}

impl<'a> Copier<'a> {
    pub fn new(inside: &'a Area, known: &'a Known) -> Copier<'a> {
        Copier { inside, known, round: Round::default(), waiting: Map::default() }
    }

    /// The new edges that are meant for a block.
    pub fn take_arrivals(&mut self, block: Node) -> Vec<Arrival> {
        self.waiting.remove(&block).unwrap_or_default()
    }

    /// Copies a block for some edges into it. `members` are its own, each after its operands.
    pub fn copy_block(&mut self, g: &mut Edit<'_>, block: Node, members: &[Node], arrivals: &[Arrival]) {
        self.round.copies.reserve(members.len());
        let new_block = block_for(g, block, arrivals);
        let phis: SmallVec<[Node; 8]> = g.phis(block).collect();
        for (place, phi) in phis.into_iter().enumerate() {
            let values: SmallVec<[Node; 4]> = arrivals.iter().map(|arrival| arrival.values[place]).collect();
            let value = self.constant_for(g, phi).unwrap_or_else(|| merged(g.at(phi), new_block, &values));
            self.round.copies.insert(phi, value);
        }

        let taken = self.way_known(g, block);
        let decided_branch = taken.map(|edge| g.producer(edge));
        for &n in members {
            if g.op(n) != Op::Phi && Some(g.producer(n)) != decided_branch {
                let copy = self.constant_for(g, n).unwrap_or_else(|| self.copy_node(g, n, new_block));
                self.round.copies.insert(n, copy);
            }
        }
        if let Some(edge) = taken {
            let jump = g.at(edge).new_jump(new_block);
            self.round.copies.insert(edge, jump);
        }
        for successor in successors(g, block) {
            if taken.is_none_or(|edge| edge == successor.edge) {
                self.follow(g, successor);
            }
        }
    }

    fn constant_for(&self, g: &mut Edit<'_>, n: Node) -> Option<Node> {
        Some(g.constant(*self.known.get(&n)?))
    }

    fn copy_node(&self, g: &mut Edit<'_>, n: Node, block: Node) -> Node {
        let operands: SmallVec<[Node; 4]> = g.inputs(n).iter().map(|&operand| self.round.of(operand)).collect();
        g.in_block(block).copy(n, &operands)
    }

    /// The edge by which a block is left in this round, if it ends in a branch whose selector is known.
    fn way_known(&self, g: &Graph, block: Node) -> Option<Node> {
        let branch = g.terminator(block)?;
        let Branch { selector } = g.parts(branch)?;
        way_taken(g, branch, *self.known.get(&selector)?)
    }

    /// Leads the copy of an edge out of the area, or lets it wait for its block.
    fn follow(&mut self, g: &mut Edit<'_>, successor: Successor) {
        let edge = self.round.of(successor.edge);
        let index = successor.index as usize;
        if self.inside.contains(successor.block) {
            let values = g.phis(successor.block).map(|phi| self.round.of(g.input(phi, index))).collect();
            self.waiting.entry(successor.block).or_default().push(Arrival { edge, values });
        } else {
            add_predecessor(g, successor.block, edge, index, |_, value| self.round.of(value));
        }
    }
}

/// The block that takes the copy of `original`. After a single Jmp, that is the block of the Jmp.
fn block_for(g: &mut Edit<'_>, original: Node, arrivals: &[Arrival]) -> Node {
    if let [Arrival { edge, .. }] = *arrivals
        && g.op(edge) == Op::Jmp
    {
        let block = g.block(edge);
        g.drop_node(edge);
        return block;
    }
    let edges: SmallVec<[Node; 4]> = arrivals.iter().map(|arrival| arrival.edge).collect();
    let block = g.at(original).new_block(&edges);
    g.note_copy(block, Original { function: g.entity(), node: original });
    block
}

/// Runs the first rounds after some of a loop's `entries` on their own, and gives the last that was reached.
pub(super) fn peel(g: &mut Edit<'_>, body: &LoopBody, entries: &[Node], rounds: &[Known]) -> Round {
    if body.obstacle_to_peeling(g.view()).is_some() {
        g.fail(body.header(), "rounds are peeled only if `obstacle_to_peeling` finds nothing against it");
        return Round::default();
    }
    body.secure_outer_cycles(g);
    take_out_singletons(g, &body.area);
    let closed = close(g, &body.area, body.blocks());
    let members = body.members_in_order(g);
    // The blocks are in reverse postorder, so the members of each are next to each other.
    let by_block: Vec<&[Node]> = members.chunk_by(|&a, &b| g.block(a) == g.block(b)).collect();

    let mut arrivals = detach(g, entries);
    let mut last = Round::default();
    for known in rounds {
        if arrivals.is_empty() {
            break;
        }
        let mut copier = Copier::new(&body.area, known);
        copier.waiting.insert(body.header(), arrivals);
        for &members in &by_block {
            let block = g.block(members[0]);
            let arrivals = copier.take_arrivals(block);
            if !arrivals.is_empty() {
                copier.copy_block(g, block, members, &arrivals);
            }
        }
        arrivals = copier.take_arrivals(body.header());
        last = copier.round;
    }
    attach(g, body.header(), arrivals);
    if body.entries(g).is_empty() {
        kept::cut_off(g, &body.area);
    }
    closed.reopen(g);
    last
}
