//! SSA for a value that has several definitions, after Braun et al., "Simple and Efficient Construction of SSA Form".
//!
//! A question looks backwards from its block until it meets a definition. Where paths join, a Phi stands in at once and
//! gets its operands from a worklist, so nothing recurses. No dominators are needed, so it works in the middle of an edit.

use crate::ir::{Attr, Edit, Graph, Make, Map, Mode, Node, Op};
use crate::rules::remove_trivial_phis;

/// The definitions of one variable. It says which value reaches a block, and makes the Phis that this takes.
///
/// Give it all definitions before the first question, and change no edge between two questions. Where no definition
/// reaches, the value is an Unknown. For memory there is [`repair_memory`](super::Toolkit::repair_memory).
#[derive(Clone, Debug)]
pub struct Definitions {
    mode: Mode,
    /// The last definition in each block that has one.
    defined: Map<Node, Node>,
    /// The answers so far.
    on_entry: Map<Node, Node>,
}

impl Definitions {
    /// A variable of this mode, without any definition.
    pub fn new(mode: Mode) -> Definitions {
        Definitions { mode, defined: Map::default(), on_entry: Map::default() }
    }

    /// Says that the variable is `value` at the end of `block`.
    pub fn define(&mut self, block: Node, value: Node) {
        self.defined.insert(block, value);
    }

    /// The value at the end of a block.
    pub fn on_exit(&mut self, g: &mut Edit<'_>, block: Node) -> Node {
        match self.defined.get(&block) {
            Some(&value) => value,
            None => self.on_entry(g, block),
        }
    }

    /// The value as a block begins.
    pub fn on_entry(&mut self, g: &mut Edit<'_>, block: Node) -> Node {
        let cursor = g.current_block();
        let mut new_phis = Vec::new();
        let value = self.look_above(g, block, &mut new_phis);
        let mut filled = 0;
        while let Some(&phi) = new_phis.get(filled) {
            self.fill(g, phi, &mut new_phis);
            filled += 1;
        }
        remove_trivial_phis(g, &new_phis);
        g.in_block(cursor);
        g.resolve(value).unwrap_or(value)
    }

    /// Gives operand `index` of `user` the value that reaches it. A definition in the user's own block comes after it.
    pub fn rewire(&mut self, g: &mut Edit<'_>, user: Node, index: usize) {
        let Some(block) = g.use_block(user, index) else { return };
        let value = if g.op(user) == Op::Phi { self.on_exit(g, block) } else { self.on_entry(g, block) };
        g.set_input(user, index, value);
    }

    fn fill(&mut self, g: &mut Edit<'_>, phi: Node, new_phis: &mut Vec<Node>) {
        let block = g.block(phi);
        for index in 0..g.inputs(block).len() {
            let value = match g.predecessor(block, index) {
                Some(source) => match self.defined.get(&source) {
                    Some(&value) => value,
                    None => self.look_above(g, source, new_phis),
                },
                None => self.unknown(g),
            };
            g.push_input(phi, value);
        }
    }

    /// The value as a block begins. A Phi that it makes has no operands yet, and is added to `new_phis`.
    fn look_above(&mut self, g: &mut Edit<'_>, mut block: Node, new_phis: &mut Vec<Node>) -> Node {
        let mut passed = Vec::new();
        let value = loop {
            if let Some(value) = self.on_entry.get(&block).and_then(|&value| g.resolve(value)) {
                break value;
            }
            passed.push(block);
            if g.inputs(block).len() > 1 {
                let phi = g.new_phi(block, self.mode, &[]);
                new_phis.push(phi);
                break phi;
            }
            // Blocks of one predecessor each form a cycle only where they cannot run.
            let is_circling = passed.len() > g.node_count();
            if g.inputs(block).is_empty() || is_circling {
                break self.unknown(g);
            }
            block = g.block(g.input(block, 0));
            if let Some(&value) = self.defined.get(&block) {
                break value;
            }
        };
        self.on_entry.extend(passed.into_iter().map(|block| (block, value)));
        value
    }

    fn unknown(&self, g: &mut Edit<'_>) -> Node {
        g.make(Op::Unknown, self.mode, &[], Attr::None)
    }
}

/// Takes `values` for the definitions of one variable, and gives their uses in other blocks the one that reaches them.
/// Uses in blocks for which `is_settled` holds stay as they are.
pub(super) fn repair(g: &mut Edit<'_>, values: &[Node], is_settled: impl Fn(Node) -> bool) {
    let uses: Vec<(Node, usize)> = values.iter().flat_map(|&value| far_uses(g, value, &is_settled)).collect();
    let Some(&first) = values.first().filter(|_| !uses.is_empty()) else { return };
    let mut definitions = Definitions::new(g.mode(first));
    for &value in values {
        definitions.define(g.block(value), value);
    }
    for (user, index) in uses {
        definitions.rewire(g, user, index);
    }
}

/// The uses of `value` outside of its own block and of the settled ones.
fn far_uses(g: &Graph, value: Node, is_settled: &impl Fn(Node) -> bool) -> impl Iterator<Item = (Node, usize)> {
    let is_far = move |block: Node| block != g.block(value) && !is_settled(block);
    g.uses(value).filter(move |&(user, index)| g.use_block(user, index).is_some_and(is_far))
}
