//! Opcodes as the statistics see them: the ops, and labels that stand in for some of their nodes.

use super::{Counts, Key};
use crate::ir::{Context, Graph, Mode, Node, Op};

const PSEUDO: [&str; 6] = ["Phi0", "PhiM", "MulC", "DivC", "ModC", "DivModC"];

/// The number of opcodes of a program without registered ops.
pub(super) const BUILT_IN: usize = PSEUDO.len() + Op::BUILT_IN;

/// The number of a node's opcode.
#[inline]
pub(super) fn of(g: &Graph, n: Node, pseudo: bool) -> usize {
    let op = g.op(n);
    match op {
        Op::Phi if pseudo && g.inputs(n).is_empty() => 0,
        Op::Phi if pseudo && g.mode(n) == Mode::M => 1,
        Op::Mul if pseudo && g.inputs(n).iter().any(|&input| g.is_const(input)) => 2,
        Op::Div if pseudo && g.is_const(g.input(n, 2)) => 3,
        Op::Mod if pseudo && g.is_const(g.input(n, 2)) => 4,
        Op::DivMod if pseudo && g.is_const(g.input(n, 2)) => 5,
        _ => PSEUDO.len() + op.index(),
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
        let mut entries = Vec::with_capacity(table.iter().filter(|&entry| count(entry) != 0).count());
        let counted = self.0.iter().filter_map(|(name, opcode)| Some((name, count(table.get(*opcode)?))));
        entries.extend(counted.filter(|entry| entry.1 != 0).map(|(name, count)| (name.clone(), count)));
        Counts::from_sorted(entries)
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
