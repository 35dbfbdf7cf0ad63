//! What the names of a pattern have matched.

use crate::ir::{Comparison, Graph, Mode, Node, Value};

/// A node that a name in a pattern has matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    node: Node,
    mode: Mode,
}

impl Operand {
    /// The node.
    #[inline]
    pub fn node(self) -> Node {
        self.node
    }

    /// Its mode.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// The width of its mode.
    pub fn bits(self) -> u32 {
        self.mode.bits()
    }
}

/// The registers in which the matcher keeps the nodes of a pattern's names.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(Vec<Name>);

#[derive(Clone, Copy, Debug)]
struct Name {
    text: &'static str,
    register: usize,
}

impl Names {
    pub fn add(&mut self, text: &'static str, register: usize) {
        self.0.push(Name { text, register });
    }

    #[inline]
    pub fn register(&self, text: &str) -> Option<usize> {
        self.0.iter().find(|name| name.text == text).map(|name| name.register)
    }
}

/// What the names of a pattern have matched. Its methods panic on a name that the pattern does not use in that way.
pub struct Bindings<'a> {
    pub(super) g: &'a Graph,
    pub(super) names: &'a Names,
    pub(super) registers: &'a [Node],
}

impl Bindings<'_> {
    fn node(&self, name: &str) -> Node {
        self.registers[self.names.register(name).expect("the name is in the pattern")]
    }

    /// The node of a name.
    #[inline]
    pub fn operand(&self, name: &str) -> Operand {
        let node = self.node(name);
        Operand { node, mode: self.g.mode(node) }
    }

    /// The value of a name in `Const(..)`.
    #[inline]
    pub fn value(&self, name: &str) -> Value {
        self.g.value(self.node(name)).expect("the name matches a Const")
    }

    /// The comparison of a name in `Cmp[..]`.
    #[inline]
    pub fn comparison(&self, name: &str) -> Comparison {
        self.g.comparison(self.node(name)).expect("the name matches a Cmp")
    }
}
