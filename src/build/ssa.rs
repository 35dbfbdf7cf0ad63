//! SSA construction from variables, after Braun et al., "Simple and Efficient Construction of SSA Form".
//!
//! Reading a variable looks backwards for its definition. Where paths join, a Phi without operands (Phi0) stands in
//! at once, and gets its operands from a worklist, or when its block is sealed. So nothing recurses.

use crate::ir::{Edit, Make, Map, Mode, Node, NodeMap, NodeSet, Op, Value};
use crate::rules::{PHI_OF_ONE_VALUE, sole_operand};

/// A variable of one [`Builder`](super::Builder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    number: u32,
    pub(super) mode: Mode,
}

impl Var {
    pub(super) const MEMORY: Var = Var { number: 0, mode: Mode::M };
}

#[derive(Default)]
pub(super) struct Ssa {
    variables: u32,
    /// The value of a variable at the end of a block, as far as that is built.
    values: Map<(Node, u32), Node>,
    sealed: NodeSet,
    /// For each block that is not sealed, its Phis without operands.
    waiting: NodeMap<Vec<(Var, Node)>>,
    /// Phis of sealed blocks that have yet to get their operands.
    unfilled: Vec<(Var, Node)>,
    /// Scratch space.
    nodes: Vec<Node>,
}

impl Ssa {
    pub fn with_capacity(definitions: usize) -> Ssa {
        Ssa { values: Map::with_capacity_and_hasher(definitions, Default::default()), ..Ssa::default() }
    }

    pub fn variable(&mut self, mode: Mode) -> Var {
        self.variables += 1;
        Var { number: self.variables, mode }
    }

    pub fn is_sealed(&self, block: Node) -> bool {
        self.sealed.contains(block)
    }

    #[inline]
    pub fn set(&mut self, block: Node, var: Var, value: Node) {
        self.values.insert((block, var.number), value);
    }

    #[inline]
    pub fn get(&mut self, g: &mut Edit<'_>, block: Node, var: Var) -> Node {
        let value = self.look_up(g, block, var);
        if !self.unfilled.is_empty() {
            self.fill(g);
        }
        g.resolve(value).unwrap_or(value)
    }

    pub fn seal(&mut self, g: &mut Edit<'_>, block: Node) {
        if self.sealed.insert(block) {
            self.unfilled.append(&mut self.waiting[block]);
            self.fill(g);
        }
    }

    fn look_up(&mut self, g: &mut Edit<'_>, from: Node, var: Var) -> Node {
        let (mut block, passed) = (from, self.nodes.len());
        let value = loop {
            if let Some(&value) = self.values.get(&(block, var.number)) {
                break g.resolve(value).unwrap_or(value);
            }
            self.nodes.push(block);
            // Blocks of one predecessor each form a cycle only where they cannot run.
            let is_circling = self.nodes.len() - passed > g.id_bound();
            match g.inputs(block) {
                &[edge] if self.is_sealed(block) && !is_circling => block = g.block(edge),
                edges if self.is_sealed(block) && edges.len() < 2 => break initial(g, var),
                _ => {
                    let phi = g.new_phi(block, var.mode, &[]);
                    if self.is_sealed(block) { &mut self.unfilled } else { &mut self.waiting[block] }.push((var, phi));
                    break phi;
                }
            }
        };
        self.values.extend(self.nodes.drain(passed..).map(|block| ((block, var.number), value)));
        value
    }

    /// Gives the unfilled Phis their operands, and then removes those that turn out to have only one value.
    fn fill(&mut self, g: &mut Edit<'_>) {
        while let Some((var, phi)) = self.unfilled.pop() {
            let block = g.block(phi);
            for index in 0..g.inputs(block).len() {
                let value = self.look_up(g, g.block(g.input(block, index)), var);
                g.push_input(phi, value);
            }
            self.nodes.push(phi);
        }
        let cursor = g.current_block();
        while let Some(phi) = self.nodes.pop() {
            if g.op(phi) == Op::Phi
                && let Some(value) = sole_operand(g, phi)
            {
                self.nodes.extend(g.users(phi).filter(|&user| g.op(user) == Op::Phi && user != phi));
                g.merge(PHI_OF_ONE_VALUE, phi, value);
            }
        }
        g.in_block(cursor);
    }
}

/// The value of a variable that nothing has set.
fn initial(g: &mut Edit<'_>, var: Var) -> Node {
    if var.mode == Mode::M { g.initial_memory() } else { g.constant(Value::zero(var.mode)) }
}
