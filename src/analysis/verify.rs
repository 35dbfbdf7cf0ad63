//! The verifier. It recomputes what it needs, compares, and changes nothing.

use super::{Analyses, Cfg, Dominators};
use crate::ir::{Analysis, Definition, Mode, Node, NodeMap, NodeSet, Op, Program, View, proj};
use crate::{Error, Result, Violation};

/// Checks every graph of a program, and that its entities name none that was removed.
pub fn verify_program(program: &Program) -> Result<()> {
    if let Some((_, global)) =
        program.globals().find(|row| row.1.references().iter().any(|&e| program.get(e).is_none()))
    {
        return Err(Error::Misuse(format!("`{}` names an entity that was removed", global.name)));
    }
    program.graphs().try_for_each(|g| Ok(verify(g)?))
}

/// Checks that a graph keeps every rule of the IR, and reports the first node that does not.
#[allow(clippy::result_large_err, reason = "it is returned once for each graph")]
pub fn verify(g: View<'_>) -> Result<(), Violation> {
    let check = || {
        use_lists(g)?;
        g.nodes().try_for_each(|n| g.check_node(n).map_err(|rule| (n, rule)))?;
        let fresh = Cfg::compute(&g);
        require(g.cfg().blocks() == fresh.blocks(), g.start_block(), "the cached control-flow graph is current")
    };
    check().map_err(|(n, rule)| g.violation(n, rule)).and_then(|()| verify_structure(g))
}

/// The part of [`verify`] that no single edit can check: where nodes lie, how blocks end, and dominance.
#[allow(clippy::result_large_err, reason = "it is returned once for each graph")]
pub fn verify_structure(g: View<'_>) -> Result<(), Violation> {
    let check = || {
        g.nodes().try_for_each(|n| placement(g, n).map_err(|rule| (n, rule)))?;
        g.cfg().blocks().iter().try_for_each(|&block| exits(g, block))?;
        dominance(g, &g.dominators())
    };
    check().map_err(|(n, rule)| g.violation(n, rule))
}

type Checked = Result<(), (Node, &'static str)>;

fn require(holds: bool, n: Node, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err((n, rule)) }
}

fn use_lists(g: View<'_>) -> Checked {
    let (mut uses, mut members) = (NodeMap::<usize>::new(&g), NodeMap::<usize>::new(&g));
    for n in g.nodes() {
        require(g.inputs(n).iter().all(|&input| g.is_live(input)), n, "operands are live")?;
        require(g.is_live(g.block(n)) && g.op(g.block(n)) == Op::Block, n, "a node lies in a live Block")?;
        g.inputs(n).iter().for_each(|&input| uses[input] += 1);
        members[g.block(n)] += usize::from(g.block(n) != n);
    }
    g.nodes().try_for_each(|n| {
        let listed = g.uses(n).filter(|&(user, index)| g.inputs(user).get(index) == Some(&n)).count();
        require(listed == uses[n] && g.users(n).count() == listed, n, "the use-list has each use once")?;
        require(
            g.members(n).filter(|&member| g.block(member) == n).count() == members[n],
            n,
            "a Block lists its members",
        )
    })
}

/// The rules on where a node may lie and who may use it.
fn placement(g: View<'_>, n: Node) -> Result<(), &'static str> {
    let (op, block) = (g.op(n), g.block(n));
    let leaves = |edge: Node| matches!(g.op(g.producer(edge)), Op::Return | Op::Resume | Op::Raise);
    let used_by = |op: Op| g.users(n).filter(|&user| g.op(user) == op).count();
    let is_control = g.mode(n) == Mode::X && !matches!(op, Op::Bad | Op::End);
    let is_unwind = |&edge: &Node| g.proj_number(edge) == Some(proj::UNWIND) || g.op(edge) == Op::Bad;
    let is_own_label = |label| g.program().get(label).is_some_and(|l| l.definition == Definition::Label(g.entity()));
    Err(match op {
        Op::Dummy => "a finished graph has no placeholder",
        Op::Phi if g.inputs(n).len() != g.inputs(block).len() => "a Phi has one operand for each predecessor",
        Op::Phi if block == g.start_block() => "the start block has no Phi",
        Op::Proj if block != g.block(g.input(n, 0)) => "a Proj lies in the block of its tuple",
        Op::Address if g.addressed(n).and_then(|entity| g.program().get(entity)).is_none() => {
            "an Address names an entity that exists"
        }
        Op::Block if n == g.start_block() && !g.inputs(n).is_empty() => "the start block has no predecessor",
        Op::Block if g.inputs(n).iter().any(|&edge| g.op(edge) != Op::Bad && leaves(edge) != (n == g.end_block())) => {
            "the end block's predecessors are just the edges that leave the function"
        }
        Op::Block if g.label(n).is_some_and(|label| !is_own_label(label)) => "a Block's label is one of its function",
        Op::LandingPad if !g.inputs(block).iter().all(is_unwind) => "only unwind edges enter the block of a LandingPad",
        Op::Unreachable if used_by(Op::Block) > 0 => "nothing follows an Unreachable",
        _ if is_control && op != Op::IJmp && used_by(Op::Block) > 1 => "a control edge enters one block",
        _ if g.is_leaf(n) && block != g.start_block() => "a constant lies in the start block",
        _ if block == g.end_block() && !matches!(op, Op::End | Op::Block) => "only End lies in the end block",
        _ => return Ok(()),
    })
}

/// A block that can run ends in exactly one way, and each of its edges leads somewhere.
fn exits(g: View<'_>, block: Node) -> Checked {
    let Some(last) = g.terminator(block) else {
        // libFirm ends the block of a call that does not return by keeping it alive.
        return require(g.is_used(block), block, "a block ends in a jump, a branch or a return");
    };
    let mut taken = smallvec::SmallVec::<[u32; 4]>::new();
    for edge in g.members(block).filter(|&n| g.mode(n) == Mode::X && g.op(n) != Op::Bad) {
        require(g.producer(edge) == last, edge, "a block ends in one way")?;
        let is_open = g.target(edge).is_none() && !matches!(g.op(edge), Op::Unreachable | Op::End | Op::IJmp);
        require(!is_open, edge, "a control edge enters one block")?;
        taken.extend(g.proj_number(edge));
    }
    taken.sort_unstable();
    let has = |number: u32| taken.binary_search(&number).is_ok();
    let is_complete = match g.table(last) {
        Some(table) => has(proj::DEFAULT) && table.cases().iter().all(|case| has(case.proj)),
        None if g.op(last) == Op::Cond => has(proj::FALSE) && has(proj::TRUE),
        None if g.op(last) == Op::Call => has(proj::NORMAL) && has(proj::UNWIND),
        None => true,
    };
    require(is_complete && taken.windows(2).all(|pair| pair[0] != pair[1]), last, "a branch has one Proj for each way")
}

/// Each operand is computed before its user on every path.
fn dominance(g: View<'_>, dom: &Dominators) -> Checked {
    let (schedule, mut done) = (g.schedule(), NodeSet::new(&g));
    for &n in schedule.nodes().iter().filter(|&&n| g.op(n) != Op::End) {
        for (index, &input) in g.inputs(n).iter().enumerate() {
            let is_run = |&at: &Node| g.op(n) != Op::Phi || dom.cfg().is_reachable(at);
            let Some(at) = g.use_block(n, index).filter(is_run) else { continue };
            require(g.block(input) == at || dom.dominates(g.block(input), at), n, "each operand dominates its user")?;
            if g.op(n) != Op::Phi {
                require(done.contains(input), n, "every cycle of operands passes a Phi")?;
                let source = g.producer(input);
                let is_early = g.op(n) != Op::Proj && source != input && g.block(source) == at;
                require(!is_early || !g.has_control_projs(source), n, "nothing follows the node that ends a block")?;
            }
        }
        done.insert(n);
    }
    Ok(())
}
