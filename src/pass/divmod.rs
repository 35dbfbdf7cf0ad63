//! A Div and a Mod of the same operands become one DivMod, where the first of them was. Both trap on the same
//! operands, so the second could not have.

use crate::analysis::Analyses;
use crate::ir::ops::Division;
use crate::ir::{Attr, Edit, Graph, Make, Map, Mode, Node, NodeSet, Op, OpFlags, Set, proj};
use crate::pass::Pass;
use crate::rewrites;

rewrites! { ALL:
    FUSE "fuse-divmod" ArchitectureDependent "A quotient and a remainder of the same operands come from one division.";
}

pub(super) fn pass() -> Pass {
    Pass::new("divmod", run).making(ALL, "Fuses a Div and a Mod of the same operands.")
}

/// What a Div or Mod computes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Computation {
    op: Op,
    dividend: Node,
    divisor: Node,
    signed: bool,
}

impl Computation {
    fn of(g: &Graph, n: Node) -> Option<Computation> {
        let Division { dividend, divisor, signed, .. } = g.parts(n)?;
        let is_half = g.op(n) != Op::DivMod && g.mode(dividend).is_int();
        is_half.then_some(Computation { op: g.op(n), dividend, divisor, signed })
    }

    /// The remainder for a quotient, and the quotient for a remainder.
    fn partner(self) -> Computation {
        Computation { op: if self.op == Op::Div { Op::Mod } else { Op::Div }, ..self }
    }
}

fn run(g: &mut Edit<'_>) {
    let mut blocks = blocks_with_partners(g);
    if blocks.is_empty() {
        return;
    }
    let dom = g.dominators();
    blocks.retain(|&block| dom.cfg().is_reachable(block));
    blocks.sort_unstable_by_key(|&block| dom.subtree(block).start);
    blocks.dedup();
    let mut placed = NodeSet::new(g);
    let mut in_order = Vec::new();
    for block in blocks {
        g.order_block(block, &mut placed, &mut in_order);
    }
    let mut latest = Map::<Computation, Node>::default();
    for n in in_order {
        let Some(own) = Computation::of(g, n) else { continue };
        latest.insert(own, n);
        if let Some(&first) = latest.get(&own.partner())
            && g.is_live(first)
            && dom.dominates(g.block(first), g.block(n))
        {
            g.rewrite(FUSE, first, |g| fuse(g, first, n));
        }
    }
}

/// The block of each division whose partner is computed somewhere.
fn blocks_with_partners(g: &mut Edit<'_>) -> Vec<Node> {
    let mut divisions = g.walk_class(OpFlags::DIVISION);
    let computed: Set<Computation> = divisions.iter().filter_map(|&n| Computation::of(g, n)).collect();
    divisions.retain(|&n| Computation::of(g, n).is_some_and(|own| computed.contains(&own.partner())));
    divisions.iter().map(|&n| g.block(n)).collect()
}

fn fuse(g: &mut Edit<'_>, first: Node, second: Node) {
    let Division { memory, dividend, divisor, signed } = g.unpack(first);
    let both = g.create(Op::DivMod, Mode::T, &[memory, dividend, divisor], Attr::Signed(signed));
    for n in [first, second] {
        let number = if g.op(n) == Op::Div { proj::RESULT } else { proj::SECOND };
        let result = g.new_proj(both, number, g.mode(dividend));
        g.replace_result(n, result);
    }
}
