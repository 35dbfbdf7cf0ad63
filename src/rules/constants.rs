//! Constant folding.

use crate::analysis::dataflow::fold;
use crate::ir::{Edit, Kind, Make, Node, Rewrite, Value};

pub(super) const FOLD: Rewrite =
    Rewrite::new("fold", Kind::ConstantEvaluation, "An operation on constants is computed.");

pub(super) fn fold_constants(g: &mut Edit<'_>, n: Node) -> bool {
    fold(g, n, |operand| g.value(operand)).is_some_and(|value| replace_by_constant(g, FOLD, n, value))
}

pub(super) fn replace_by_constant(g: &mut Edit<'_>, rewrite: Rewrite, n: Node, value: Value) -> bool {
    g.rewrite(rewrite, n, |g| {
        let constant = g.constant(value);
        g.replace(n, constant);
    })
}
