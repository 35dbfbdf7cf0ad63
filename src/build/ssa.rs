//! SSA construction from variables, after Braun et al., "Simple and Efficient Construction of SSA Form".
//!
//! Reading a variable looks backwards for its definition. Where paths join, a Phi without operands (Phi0) stands in
//! at once, and gets its operands from a worklist, or when its block is sealed. So nothing recurses.

use smallvec::SmallVec;

use crate::ir::{Edit, Make, Map, Mode, Node, NodeMap, NodeSet, Value};
use crate::rules::remove_trivial_phis;

/// A variable of one [`Builder`](super::Builder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    number: u32,
    pub(super) mode: Mode,
}

impl Var {
    pub(super) const MEMORY: Var = Var { number: 0, mode: Mode::M };
}

/// A Phi that stands for a variable, and has no operands yet.
#[derive(Clone, Copy)]
struct EmptyPhi {
    var: Var,
    phi: Node,
}

#[derive(Default)]
pub(super) struct Ssa {
    variables: u32,
    /// By block and variable, the value at the end of the block, as far as that is built.
    values: Map<(Node, Var), Node>,
    sealed: NodeSet,
    /// The Phis of each block that is not sealed.
    waiting: NodeMap<Vec<EmptyPhi>>,
    /// The Phis of sealed blocks.
    due: Vec<EmptyPhi>,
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

    pub fn set(&mut self, block: Node, var: Var, value: Node) {
        self.values.insert((block, var), value);
    }

    pub fn get(&mut self, g: &mut Edit<'_>, block: Node, var: Var) -> Node {
        let value = self.look_up(g, block, var);
        self.fill_phis(g);
        g.resolve(value).unwrap_or(value)
    }

    pub fn seal(&mut self, g: &mut Edit<'_>, block: Node) {
        if self.sealed.insert(block) {
            self.due.append(&mut self.waiting[block]);
            self.fill_phis(g);
        }
    }

    /// The value of a variable at the end of `from`. It may be a new Phi without operands.
    fn look_up(&mut self, g: &mut Edit<'_>, from: Node, var: Var) -> Node {
        let mut block = from;
        let mut passed = SmallVec::<[Node; 8]>::new();
        let value = loop {
            if let Some(&value) = self.values.get(&(block, var)) {
                break g.resolve(value).unwrap_or(value);
            }
            passed.push(block);
            // Blocks of one predecessor each form a cycle only where they cannot run.
            let is_circling = passed.len() > g.id_bound();
            match *g.inputs(block) {
                _ if !self.is_sealed(block) => break self.new_phi(g, block, var),
                [edge] if !is_circling => block = g.block(edge),
                [] | [_] => break initial(g, var),
                _ => break self.new_phi(g, block, var),
            }
        };
        for block in passed {
            self.set(block, var, value);
        }
        value
    }

    fn new_phi(&mut self, g: &mut Edit<'_>, block: Node, var: Var) -> Node {
        let phi = g.new_phi(block, var.mode, &[]);
        if self.is_sealed(block) {
            self.due.push(EmptyPhi { var, phi });
        } else {
            self.waiting[block].push(EmptyPhi { var, phi });
        }
        phi
    }

    /// Gives the Phis that are due their operands, and then removes those that turn out to have only one value.
    fn fill_phis(&mut self, g: &mut Edit<'_>) {
        if self.due.is_empty() {
            return;
        }
        let mut filled = SmallVec::<[Node; 8]>::new();
        while let Some(EmptyPhi { var, phi }) = self.due.pop() {
            let block = g.block(phi);
            for index in 0..g.inputs(block).len() {
                let predecessor = g.block(g.input(block, index));
                let value = self.look_up(g, predecessor, var);
                g.push_input(phi, value);
            }
            filled.push(phi);
        }
        remove_trivial_phis(g, &filled);
    }
}

/// The value of a variable that nothing has set.
fn initial(g: &mut Edit<'_>, var: Var) -> Node {
    if var.mode == Mode::M { g.initial_memory() } else { g.constant(Value::zero(var.mode)) }
}
