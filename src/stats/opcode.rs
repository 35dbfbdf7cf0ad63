//! Opcodes as the statistics see them: the ops, and labels that stand in for some of their nodes.

use super::{Counts, Key};
use crate::ir::{Context, Graph, Mode, Node, Op, push_if};

const PSEUDO: [&str; 6] = ["Phi0", "PhiM", "MulC", "DivC", "ModC", "DivModC"];

/// The number of opcodes of a program without registered ops.
pub(super) const BUILT_IN: usize = PSEUDO.len() + Op::BUILT_IN;

/// The number of a node's opcode.
#[inline(always)]
pub(super) fn of(g: &Graph, n: Node, pseudo: bool) -> usize {
    let op = g.op(n);
    let may_have_label = pseudo && matches!(op, Op::Phi | Op::Mul | Op::Div | Op::Mod | Op::DivMod);
    may_have_label.then(|| label(g, n)).flatten().unwrap_or(PSEUDO.len() + op.index())
}

/// The place in `PSEUDO` of the label that stands in for a node's op.
#[inline(never)]
fn label(g: &Graph, n: Node) -> Option<usize> {
    match g.op(n) {
        Op::Phi if g.inputs(n).is_empty() => Some(0),
        Op::Phi if g.mode(n) == Mode::M => Some(1),
        Op::Mul if g.inputs(n).iter().any(|&input| g.is_const(input)) => Some(2),
        Op::Div if g.is_const(g.input(n, 2)) => Some(3),
        Op::Mod if g.is_const(g.input(n, 2)) => Some(4),
        Op::DivMod if g.is_const(g.input(n, 2)) => Some(5),
        _ => None,
    }
}

/// The opcode under which a node is counted: its op's name, or `Phi0` for a Phi without operands, `PhiM` for one of
/// memory, and `MulC`, `DivC`, `ModC` or `DivModC` for those with a constant factor or divisor.
pub fn opcode_name(g: &Graph, n: Node) -> &str {
    PSEUDO.get(of(g, n, true)).copied().unwrap_or(&g.info(n).name)
}

/// The opcodes of a program in the order of their names.
pub(super) struct Names(Vec<(Key, usize)>);

impl Names {
    pub fn of(cx: &Context) -> Names {
        let real = cx.all_ops().map(|op| (cx.op_info(op).name.clone(), PSEUDO.len() + op.index()));
        let mut names: Vec<(Key, usize)> = PSEUDO.into_iter().map(Key::Borrowed).zip(0..).chain(real).collect();
        names.sort();
        Names(names)
    }

    /// The counts of a table that is indexed by opcode.
    pub fn counts<T>(&self, table: &[T], count: impl Fn(&T) -> i64) -> Counts {
        let (number, mut present) =
            (|opcode: usize| table.get(opcode).map_or(0, &count), Vec::with_capacity(self.0.len()));
        self.0.iter().for_each(|row| push_if(&mut present, row, number(row.1) != 0));
        Counts::from_sorted(present.into_iter().map(|(name, opcode)| (name.clone(), number(*opcode))).collect())
    }
}

/// The entry of a table that is indexed by opcode, which grows to have it.
#[inline]
pub(super) fn entry<T: Default + Clone>(table: &mut Vec<T>, opcode: usize) -> &mut T {
    if opcode >= table.len() {
        table.resize(BUILT_IN.max(opcode + 1), T::default());
    }
    &mut table[opcode]
}
