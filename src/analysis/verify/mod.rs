//! The verifier. It recomputes what it needs, compares, and changes nothing.
//!
//! The rules on single nodes are in [`Graph::check_node`](crate::ir::Graph::check_node), since every edit checks them.
#![allow(clippy::result_large_err, reason = "a violation is returned at most once for each graph")]

mod bookkeeping;
mod breach;
mod control;
mod keep_alive;
mod memory;

use self::breach::{Breach, Checked};
pub use self::keep_alive::{missing_keep_alives, verify_keep_alives};
use crate::ir::{Op, Program, View};
use crate::{Error, Result, Violation};

/// Checks every graph of a program, and that its entities name none that was removed.
pub fn verify_program(program: &Program) -> Result<()> {
    verify_references(program)?;
    for g in program.graphs() {
        verify(g)?;
    }
    Ok(())
}

/// Checks that no entity and no graph names an entity that was removed.
pub fn verify_references(program: &Program) -> Result<()> {
    for (_, global) in program.globals() {
        if global.references().iter().any(|&entity| program.get(entity).is_none()) {
            return Err(Error::Misuse(format!("`{}` names an entity that was removed", global.name)));
        }
    }
    for g in program.graphs() {
        for address in g.nodes_of(Op::Address) {
            control::check_address(g, address).map_err(|breach| breach.in_function(g))?;
        }
    }
    Ok(())
}

/// Checks that a graph keeps every rule of the IR, and reports the first node that does not.
pub fn verify(g: View<'_>) -> Result<(), Violation> {
    check_nodes(g).map_err(|breach| breach.in_function(g))?;
    verify_structure(g)
}

/// The part of [`verify`] that no single edit can check: where nodes lie, how blocks end, dominance, and the order of
/// effects.
pub fn verify_structure(g: View<'_>) -> Result<(), Violation> {
    check_structure(g).map_err(|breach| breach.in_function(g))
}

fn check_nodes(g: View<'_>) -> Checked {
    bookkeeping::check_use_lists(&g)?;
    for node in g.nodes() {
        g.check_node(node).map_err(|rule| Breach { node, rule })?;
    }
    bookkeeping::check_cached_cfg(&g)
}

/// Each check relies on those before it.
fn check_structure(g: View<'_>) -> Checked {
    control::check_placement(g)?;
    control::check_exits(&g)?;
    control::check_dominance(&g)?;
    memory::check_order_of_effects(g)
}
