//! What the checks of the verifier return.

use crate::Violation;
use crate::ir::{Node, View};

/// A node, and the rule that it breaks.
pub struct Breach {
    pub node: Node,
    pub rule: &'static str,
}

pub type Checked = Result<(), Breach>;

pub fn require(holds: bool, node: Node, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(Breach { node, rule }) }
}

impl Breach {
    pub fn in_function(self, g: View<'_>) -> Violation {
        g.violation(self.node, self.rule)
    }
}
