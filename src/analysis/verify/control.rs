//! Checks of where nodes lie, how blocks end, and that each operand is computed before its user.

use smallvec::SmallVec;

use super::breach::{Checked, require};
use crate::analysis::{Analyses, Dominators};
use crate::ir::{Definition, Graph, Mode, Node, NodeSet, Op, OpFlags, View, ops, proj};

const DOMINATES: &str = "each operand dominates its user";
const ONE_TARGET: &str = "a control edge enters one block";

/// The rules on where a node may lie and who may use it.
pub fn check_placement(g: View<'_>) -> Checked {
    for n in g.nodes() {
        let block = g.block(n);
        match g.op(n) {
            Op::Dummy => require(false, n, "a finished graph has no placeholder")?,
            Op::Phi => {
                require(g.inputs(n).len() == g.inputs(block).len(), n, "a Phi has one operand for each predecessor")?;
                require(block != g.start_block(), n, "the start block has no Phi")?;
            }
            Op::Proj => {
                let ops::Proj { tuple, .. } = g.unpack(n);
                require(block == g.block(tuple), n, "a Proj lies in the block of its tuple")?;
            }
            Op::Address => check_address(g, n)?,
            Op::Block => check_block(g, n)?,
            Op::LandingPad => check_landing_pad(&g, n)?,
            Op::Unreachable => require(blocks_entered(&g, n) == 0, n, "nothing follows an Unreachable")?,
            _ => {}
        }
        if is_edge(&g, n) && g.op(n) != Op::IJmp {
            require(blocks_entered(&g, n) <= 1, n, ONE_TARGET)?;
        }
        if g.is_leaf(n) {
            require(block == g.start_block(), n, "a constant lies in the start block")?;
        }
        if block == g.end_block() {
            require(g.is_anchor(n), n, "only End lies in the end block")?;
        }
    }
    Ok(())
}

pub fn check_address(g: View<'_>, address: Node) -> Checked {
    let ops::Address { entity } = g.unpack(address);
    require(g.program().get(entity).is_some(), address, "an Address names an entity that exists")
}

fn check_block(g: View<'_>, block: Node) -> Checked {
    let ops::Block { predecessors, label } = g.unpack(block);
    require(block != g.start_block() || predecessors.is_empty(), block, "the start block has no predecessor")?;
    for &edge in predecessors.iter().filter(|&&edge| g.op(edge) != Op::Bad) {
        let leaves_function = g.is(g.producer(edge), OpFlags::EXIT);
        let rule = "the end block's predecessors are just the edges that leave the function";
        require(leaves_function == (block == g.end_block()), block, rule)?;
    }
    if let Some(label) = label {
        let is_own = g.program().get(label).is_some_and(|label| label.definition == Definition::Label(g.entity()));
        require(is_own, block, "a Block's label is one of its function")?;
    }
    Ok(())
}

fn check_landing_pad(g: &Graph, pad: Node) -> Checked {
    let unwinds = |&edge: &Node| g.proj_number(edge) == Some(proj::UNWIND) || g.op(edge) == Op::Bad;
    let block = g.block(pad);
    require(
        block != g.start_block() && g.inputs(block).iter().all(unwinds),
        pad,
        "only unwind edges enter the block of a LandingPad",
    )
}

/// Is this a node through which control leaves its block?
fn is_edge(g: &Graph, n: Node) -> bool {
    g.mode(n) == Mode::X && !matches!(g.op(n), Op::Bad | Op::End)
}

fn blocks_entered(g: &Graph, edge: Node) -> usize {
    g.users(edge).filter(|&user| g.op(user) == Op::Block).count()
}

/// A block that can run ends in exactly one way, and each of its edges leads somewhere.
pub fn check_exits(g: &Graph) -> Checked {
    for &block in g.cfg().blocks() {
        match g.terminator(block) {
            Some(last) => check_ways(g, block, last)?,
            // libFirm ends the block of a call that does not return by keeping it alive.
            None => require(g.is_used(block), block, "a block ends in a jump, a branch or a return")?,
        }
    }
    Ok(())
}

fn check_ways(g: &Graph, block: Node, last: Node) -> Checked {
    let mut numbers = SmallVec::<[u32; 4]>::new();
    for edge in g.members(block).filter(|&n| is_edge(g, n)) {
        require(g.producer(edge) == last, edge, "a block ends in one way")?;
        let may_lead_nowhere = matches!(g.op(edge), Op::Unreachable | Op::IJmp);
        require(may_lead_nowhere || g.target(edge).is_some(), edge, ONE_TARGET)?;
        numbers.extend(g.proj_number(edge));
    }
    numbers.sort_unstable();
    let has = |number: u32| numbers.binary_search(&number).is_ok();
    let is_complete = match g.table(last) {
        Some(table) => has(proj::DEFAULT) && table.cases().iter().all(|case| has(case.proj)),
        None if g.op(last) == Op::Cond => has(proj::FALSE) && has(proj::TRUE),
        None if g.op(last) == Op::Call => has(proj::NORMAL) && has(proj::UNWIND),
        None => true,
    };
    let are_distinct = numbers.is_sorted_by(|a, b| a < b);
    require(is_complete && are_distinct, last, "a branch has one Proj for each way")
}

/// Each operand is computed before its user on every path.
pub fn check_dominance(g: &Graph) -> Checked {
    let dom = g.dominators();
    let mut done = NodeSet::new(g);
    let schedule = g.schedule();
    for &block in dom.cfg().blocks() {
        // Only a tuple that ends its block can have results that come too late.
        let ends_in_tuple = g.terminator(block).is_some_and(|last| g.mode(last) == Mode::T);
        for &n in schedule.of(block).iter().filter(|&&n| n != g.end()) {
            if g.op(n) == Op::Phi {
                check_phi_operands(g, &dom, n)?;
                done.insert(n);
                continue;
            }
            for &input in g.inputs(n) {
                let home = g.block(input);
                require(home == block || dom.dominates(home, block), n, DOMINATES)?;
                require(done.contains(input), n, "no node needs its own value, except through a Phi")?;
                let is_early = ends_in_tuple && home == block && g.op(n) != Op::Proj && g.arrives_after_block(input);
                require(!is_early, n, "nothing follows the node that ends a block")?;
            }
            done.insert(n);
        }
    }
    Ok(())
}

fn check_phi_operands(g: &Graph, dom: &Dominators, phi: Node) -> Checked {
    for (index, &input) in g.inputs(phi).iter().enumerate() {
        // A Phi has operands for edges that are never taken.
        if let Some(source) = g.use_block(phi, index).filter(|&block| dom.cfg().is_reachable(block)) {
            require(dom.dominates(g.block(input), source), phi, DOMINATES)?;
        }
    }
    Ok(())
}
