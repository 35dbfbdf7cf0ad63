//! Values that mean the same in every function.

use crate::ir::{Definition, Edit, Entity, GlobalFlags, Make, Node, Value, View};

/// A number, or the address of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Number(Value),
    Address(Entity),
}

impl Constant {
    /// What `n` is, if another function can name that too.
    pub fn of(g: View<'_>, n: Node) -> Option<Constant> {
        if let Some(value) = g.value(n) {
            return Some(Constant::Number(value));
        }
        let entity = g.addressed(n)?;
        let global = &g.program()[entity];
        let is_label = matches!(global.definition, Definition::Label(_));
        let is_plain_pointer = g.mode(n) == g.context().target().pointer;
        if is_label || global.flags.contains(GlobalFlags::THREAD_LOCAL) || !is_plain_pointer {
            return None;
        }
        Some(Constant::Address(entity))
    }

    /// Its node in a graph.
    pub fn node_in(self, g: &mut Edit<'_>) -> Node {
        match self {
            Constant::Number(value) => g.constant(value),
            Constant::Address(entity) => g.address(entity),
        }
    }
}

/// A parameter, and the constant that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// The parameter's node in its function.
    pub parameter: Node,
    pub constant: Constant,
}

impl Binding {
    /// Gives the users of the parameter the constant instead.
    pub fn apply(self, g: &mut Edit<'_>) {
        let constant = self.constant.node_in(g);
        g.replace(self.parameter, constant);
    }
}
