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
    (pseudo && may_have_label(op)).then(|| label(g, n)).flatten().unwrap_or(PSEUDO.len() + op.index())
}

/// A count of 0 for each opcode.
pub(super) fn table(cx: &Context) -> Vec<i64> {
    vec![0; PSEUDO.len() + 1 + cx.all_ops().len()]
}

/// Moves the nodes that have a label from the count of their op to that of the label.
pub(super) fn relabel(g: &Graph, counts: &mut [i64]) {
    for n in g.nodes_where(|op, _| may_have_label(op)) {
        counts[of(g, n, false)] -= 1;
        counts[of(g, n, true)] += 1;
    }
}

#[inline(always)]
fn may_have_label(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Mul | Op::Div | Op::Mod | Op::DivMod)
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

    /// The counts in each column of a table that is indexed by opcode.
    pub fn columns<const N: usize>(&self, table: &[[i64; N]]) -> [Counts; N] {
        let mut present = Vec::with_capacity(self.0.len());
        for (name, opcode) in &self.0 {
            let numbers = table.get(*opcode).unwrap_or(&[0; N]);
            push_if(&mut present, (name, numbers), numbers.iter().fold(0, |any, number| any | number) != 0);
        }
        std::array::from_fn(|column| {
            let entries = || present.iter().filter(|row| row.1[column] != 0);
            let mut counts = Vec::with_capacity(entries().count());
            counts.extend(entries().map(|&(name, numbers)| (name.clone(), numbers[column])));
            Counts::from_sorted(counts)
        })
    }
}

/// Applies `add` to each entry of a table that is indexed by opcode, and its counterpart in `sums`.
#[inline]
pub(super) fn add_table<S: Default + Clone, T: Copy>(sums: &mut Vec<S>, table: &[T], add: impl Fn(&mut S, T)) {
    sums.resize(sums.len().max(table.len()), S::default());
    sums.iter_mut().zip(table).for_each(|(sum, &amount)| add(sum, amount));
}

/// The entry of a table that is indexed by opcode, which grows to have it.
#[inline]
pub(super) fn entry<T: Default + Clone>(table: &mut Vec<T>, opcode: usize) -> &mut T {
    if opcode >= table.len() {
        table.resize(BUILT_IN.max(opcode + 1), T::default());
    }
    &mut table[opcode]
}
