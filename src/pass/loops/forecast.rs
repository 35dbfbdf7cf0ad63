//! Running the rounds of a loop on what is known before the program runs.
//!
//! A round begins with the constants that the header's Phis have, folds what follows from those, and takes only the ways
//! that its branches leave open. That tells how large a copy of the round would be, and whether another can follow.

use super::size::operations;
use crate::analysis::dataflow::fold;
use crate::analysis::{Base, Pointer, Successor};
use crate::ir::ops::{self, Branch};
use crate::ir::{Graph, Mode, Node, Op, Set, Value, View, proj};
use crate::transform::{Known, LoopBody, successors, way_taken};

/// What one round is foreseen to do.
#[derive(Default)]
pub struct Forecast {
    /// The values that are known in it.
    pub known: Known,
    /// The operations of a copy, without those that fold.
    pub size: usize,
    /// The edges that it may take.
    open: Set<Node>,
    /// Nodes that later passes will fold, although their values are not known here: the addresses of elements of
    /// constant tables, and what is loaded from there.
    settled: Set<Node>,
}

/// The constants that the header's Phis have as the loop is entered.
pub fn on_entry(g: &Graph, body: &LoopBody) -> Known {
    phi_values(g, body.header(), &body.entries(g), |n| g.value(n))
}

/// The Phis of a block that have one and the same constant on all of these edges.
fn phi_values(g: &Graph, block: Node, edges: &[Successor], value_of: impl Fn(Node) -> Option<Value>) -> Known {
    let mut known = Known::default();
    for phi in g.phis(block) {
        let mut values = edges.iter().map(|edge| value_of(g.input(phi, edge.index as usize)));
        if let Some(Some(first)) = values.next()
            && values.all(|value| value == Some(first))
        {
            known.insert(phi, first);
        }
    }
    known
}

impl Forecast {
    /// The round that begins with what is `known`. `members` are those of the loop or of its header, in order.
    pub fn of(g: View<'_>, members: &[Node], known: Known) -> Forecast {
        let mut round = Forecast { known, ..Forecast::default() };
        for (place, members) in members.chunk_by(|&a, &b| g.block(a) == g.block(b)).enumerate() {
            let block = g.block(members[0]);
            if place == 0 || round.enter(&g, block) {
                for &n in members {
                    round.run(g, n);
                }
                round.leave(&g, block);
            }
        }
        round
    }

    /// May the round take this edge?
    pub fn may_take(&self, edge: Node) -> bool {
        self.open.contains(&edge)
    }

    /// What is known as the next round begins. `None` if there is no next round.
    pub fn next(&self, g: &Graph, body: &LoopBody) -> Option<Known> {
        let mut edges = body.back_edges(g);
        edges.retain(|back| self.may_take(back.edge));
        (!edges.is_empty()).then(|| phi_values(g, body.header(), &edges, |n| self.value(g, n)))
    }

    /// The value of a node in this round, if it is known.
    pub fn value(&self, g: &Graph, n: Node) -> Option<Value> {
        g.value(n).or_else(|| self.known.get(&n).copied())
    }

    /// Learns the Phis of a block, and says whether the round can reach it.
    fn enter(&mut self, g: &Graph, block: Node) -> bool {
        let numbered = g.inputs(block).iter().zip(0..).map(|(&edge, index)| Successor { block, index, edge });
        let edges: Vec<Successor> = numbered.filter(|way| self.may_take(way.edge)).collect();
        let values = phi_values(g, block, &edges, |n| self.value(g, n));
        self.known.extend(values);
        !edges.is_empty()
    }

    fn run(&mut self, g: View<'_>, n: Node) {
        if self.known.contains_key(&n) || g.op(n) == Op::Phi || g.mode(n) == Mode::X {
            return;
        }
        let may_fold = g.floats(n) || g.op(n) == Op::Proj;
        if may_fold && let Some(value) = fold(&g, n, |operand| self.value(&g, operand)) {
            self.known.insert(n, value);
        } else if self.will_fold(g, n) {
            self.settled.insert(n);
        } else {
            self.size += operations(&g, n);
        }
    }

    /// Will `n` be gone once the copy is simplified?
    fn will_fold(&self, g: View<'_>, n: Node) -> bool {
        let is_fixed =
            |operand: Node| g.is_leaf(operand) || self.known.contains_key(&operand) || self.settled.contains(&operand);
        if let Some(ops::Load { pointer, access, .. }) = g.parts(n) {
            return is_fixed(pointer) && !access.volatile && points_into_constant(g, pointer);
        }
        if let Some(Branch { selector }) = g.parts(n) {
            return self.value(&g, selector).is_some();
        }
        let computes = g.floats(n) || g.op(n) == Op::Proj || g.op(n).is_division();
        computes && g.inputs(n).iter().all(|&operand| g.mode(operand) == Mode::M || is_fixed(operand))
    }

    fn leave(&mut self, g: &Graph, block: Node) {
        match self.way_known(g, block) {
            Some(edge) => self.open.extend([edge]),
            None => self.open.extend(successors(g, block).iter().map(|successor| successor.edge)),
        }
    }

    fn way_known(&self, g: &Graph, block: Node) -> Option<Node> {
        let branch = g.terminator(block)?;
        let Branch { selector } = g.parts(branch)?;
        way_taken(g, branch, self.value(g, selector)?)
    }
}

fn points_into_constant(g: View<'_>, pointer: Node) -> bool {
    let Base::Global(entity) = Pointer::of(&g, pointer).base else { return false };
    g.program()[entity].variable().is_some_and(|variable| variable.constant)
}

/// The value of its selector with which a Cond leaves by `edge`.
pub fn selector_for(g: &Graph, edge: Node) -> Value {
    Value::from(g.proj_number(edge) == Some(proj::TRUE))
}
