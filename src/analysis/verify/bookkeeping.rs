//! Checks of what [`Edit`](crate::ir::Edit) keeps current by itself. Only a fault in irscope can fail them.

use super::breach::{Checked, require};
use crate::analysis::{Analyses, Cfg};
use crate::ir::{Analysis, Graph, NodeMap, Op};

/// Counts the uses of each node and the members of each block afresh, and compares.
pub fn check_use_lists(g: &Graph) -> Checked {
    let mut uses = NodeMap::<usize>::new(g);
    let mut members = NodeMap::<usize>::new(g);
    for n in g.nodes() {
        for &input in g.inputs(n) {
            require(g.is_live(input), n, "operands are live")?;
            uses[input] += 1;
        }
        let block = g.block(n);
        require(g.is_live(block) && g.op(block) == Op::Block, n, "a node lies in a live Block")?;
        if block != n {
            members[block] += 1;
        }
    }
    for n in g.nodes() {
        let are_true = g.uses(n).all(|(user, index)| g.inputs(user).get(index) == Some(&n));
        require(are_true && g.users(n).count() == uses[n], n, "the use-list has each use once")?;
        let listed = g.members(n).filter(|&member| g.block(member) == n).count();
        require(listed == members[n], n, "a Block lists its members")?;
    }
    Ok(())
}

pub fn check_cached_cfg(g: &Graph) -> Checked {
    let fresh = Cfg::compute(g);
    require(g.cfg().blocks() == fresh.blocks(), g.start_block(), "the cached control-flow graph is current")
}
