//! A Div and a Mod of the same operands become one DivMod, where the first of them was. Both trap on the same
//! operands, so the second could not have.

use crate::analysis::Analyses;
use crate::ir::ops::Division;
use crate::ir::{Attr, Edit, Make, Map, Mode, Node, Op, OpFlags, proj};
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

fn run(g: &mut Edit<'_>) {
    let divisions = g.walk_class(OpFlags::DIVISION);
    let has = |op: Op| divisions.iter().any(|&n| g.op(n) == op);
    if !has(Op::Div) || !has(Op::Mod) {
        return;
    }
    let dom = g.dominators();
    let schedule = g.schedule();
    let mut latest = Map::<Computation, Node>::default();
    for &block in dom.preorder() {
        for &n in schedule.of(block) {
            let partner_op = match g.op(n) {
                Op::Div => Op::Mod,
                Op::Mod => Op::Div,
                _ => continue,
            };
            let Division { dividend, divisor, signed, .. } = g.unpack(n);
            if !g.mode(dividend).is_int() {
                continue;
            }
            let own = Computation { op: g.op(n), dividend, divisor, signed };
            latest.insert(own, n);
            if let Some(&first) = latest.get(&Computation { op: partner_op, ..own })
                && g.is_live(first)
                && dom.dominates(g.block(first), block)
            {
                g.rewrite(FUSE, first, |g| fuse(g, first, n));
            }
        }
    }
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
