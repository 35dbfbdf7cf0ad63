//! A Div and a Mod of the same operands become one DivMod, where the first of them was. Both trap on the same
//! operands, so the second could not have.

use super::Pass;
use crate::analysis::Analyses;
use crate::ir::{Edit, Graph, Make, Map, Mode, Node, Op, proj};
use crate::rewrites;

rewrites! { ALL:
    FUSE "fuse-divmod" ArchitectureDependent "A quotient and a remainder of the same operands come from one division.";
}

pub(super) fn pass() -> Pass {
    Pass::new("divmod", run).making(ALL, "Fuses a Div and a Mod of the same operands.")
}

fn run(g: &mut Edit<'_>) {
    let is_candidate = |g: &Graph, n: Node| matches!(g.op(n), Op::Div | Op::Mod) && g.mode(g.input(n, 1)).is_int();
    let divisions = g.walk_where(|op, _| matches!(op, Op::Div | Op::Mod));
    if [Op::Div, Op::Mod].iter().any(|&op| divisions.iter().all(|&n| g.op(n) != op)) {
        return;
    }
    let (dom, schedule, mut latest) = (g.dominators(), g.schedule(), Map::default());
    for &second in dom.preorder().iter().flat_map(|&block| schedule.of(block)) {
        if !is_candidate(g, second) {
            continue;
        }
        let key = |op: Op| (op, g.input(second, 1), g.input(second, 2), g.is_signed(second));
        let partner = latest.get(&key(if g.op(second) == Op::Div { Op::Mod } else { Op::Div })).copied();
        latest.insert(key(g.op(second)), second);
        if let Some(first) = partner.filter(|&first| g.is_live(first) && dom.dominates(g.block(first), g.block(second)))
        {
            g.rewrite(FUSE, first, |g| {
                let (inputs, mode) = ([0, 1, 2].map(|index| g.input(first, index)), g.mode(g.input(first, 1)));
                let both = g.create(Op::DivMod, Mode::T, &inputs, g.attr(first));
                for n in [first, second] {
                    let result = g.new_proj(both, if g.op(n) == Op::Div { proj::RESULT } else { proj::SECOND }, mode);
                    g.replace_result(n, result);
                }
            });
        }
    }
}
