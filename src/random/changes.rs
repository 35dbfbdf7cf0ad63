//! An observer that notes which passes have changed anything.

use crate::ir::{Attr, Cause, Entity, Global, Hooks, Node, NodeMap, Program, Set, View};

#[derive(Default)]
pub(super) struct Changes {
    pub passes: Set<&'static str>,
}

impl Changes {
    fn note(&mut self, cause: Cause) {
        self.passes.insert(cause.pass);
    }
}

/// A node that is only created or dropped changes nothing yet, and a rewrite may be empty.
impl Hooks for Changes {
    fn node_replaced(&mut self, _: View<'_>, _: Node, _: Node, cause: Cause) {
        self.note(cause);
    }

    fn node_moved(&mut self, _: View<'_>, _: Node, _: Node, cause: Cause) {
        self.note(cause);
    }

    fn input_changed(&mut self, _: View<'_>, _: Node, _: usize, _: Option<Node>, cause: Cause) {
        self.note(cause);
    }

    fn attr_changed(&mut self, _: View<'_>, _: Node, _: Attr, cause: Cause) {
        self.note(cause);
    }

    fn graph_compacted(&mut self, _: View<'_>, _: &NodeMap<Option<Node>>, cause: Cause) {
        self.note(cause);
    }

    fn graph_freed(&mut self, _: View<'_>, cause: Cause) {
        self.note(cause);
    }

    fn entity_added(&mut self, _: &Program, _: Entity, cause: Cause) {
        self.note(cause);
    }

    fn entity_changed(&mut self, _: &Program, _: Entity, _: &Global, cause: Cause) {
        self.note(cause);
    }

    fn entity_removed(&mut self, _: &Program, _: Entity, cause: Cause) {
        self.note(cause);
    }
}
