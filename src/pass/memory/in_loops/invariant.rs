//! Operands that are the same in every round, although they may be computed inside the loop.

use smallvec::SmallVec;

use crate::ir::{Edit, Graph, Node};
use crate::transform::LoopBody;

/// The most nodes that leave a loop with one Load or Call.
const MOST_NODES: usize = 24;

/// The nodes of a loop that some invariant values are computed from, each after its operands.
pub struct Invariant(SmallVec<[Node; 8]>);

impl Invariant {
    /// `None` if one of the values may differ from round to round.
    pub fn of(g: &Graph, body: &LoopBody, values: &[Node]) -> Option<Invariant> {
        let mut invariant = Invariant(SmallVec::new());
        let mut budget = MOST_NODES;
        values.iter().all(|&value| invariant.add(g, body, value, &mut budget)).then_some(invariant)
    }

    /// The budget also bounds the recursion.
    fn add(&mut self, g: &Graph, body: &LoopBody, n: Node, budget: &mut usize) -> bool {
        if !body.contains(g, n) || self.0.contains(&n) {
            return true;
        }
        // A Proj moves with its tuple.
        let computation = g.producer(n);
        if *budget == 0 || !g.floats(computation) {
            return false;
        }
        *budget -= 1;
        let is_invariant = g.inputs(computation).iter().all(|&operand| self.add(g, body, operand, budget));
        self.0.push(computation);
        is_invariant
    }

    /// Moves the nodes to the preheader. They keep their promises if they were sure to run.
    pub fn hoist(&self, g: &mut Edit<'_>, preheader: Node, were_certain: bool) {
        for &n in &self.0 {
            if were_certain {
                g.move_keeping_promises(n, preheader);
            } else {
                g.move_to(n, preheader);
            }
        }
    }
}
