//! Opcodes as the statistics see them: the ops, and labels that stand in for some of their nodes.

use std::ops::AddAssign;

use super::report::{Counts, Key};
use crate::ir::ops::Division;
use crate::ir::{Context, Graph, Mode, Node, Op};

/// A label that stands in for an op.
#[derive(Clone, Copy)]
enum Pseudo {
    Phi0,
    PhiM,
    MulC,
    DivC,
    ModC,
    DivModC,
}

/// The names of the [`Pseudo`] opcodes, in their order.
const PSEUDO_NAMES: [&str; 6] = ["Phi0", "PhiM", "MulC", "DivC", "ModC", "DivModC"];

/// The number of a pseudo-opcode or, after those, of an op.
#[derive(Clone, Copy)]
pub(super) struct Opcode(usize);

impl Opcode {
    /// The number of opcodes of a program without registered ops.
    const BUILT_IN: usize = PSEUDO_NAMES.len() + Op::BUILT_IN;

    fn of_op(op: Op) -> Opcode {
        Opcode(PSEUDO_NAMES.len() + op.index())
    }

    /// The opcode under which a node is counted. This runs at every event, so the common case is a single test.
    #[inline(always)]
    pub fn of(g: &Graph, n: Node, with_pseudo: bool) -> Opcode {
        let op = g.op(n);
        if Opcode::if_plain(op).is_none() && with_pseudo { Opcode::label_of(g, n) } else { Opcode::of_op(op) }
    }

    /// The opcode of an op for which no pseudo-opcode stands in.
    #[inline(always)]
    pub fn if_plain(op: Op) -> Option<Opcode> {
        let may_be_pseudo = matches!(op, Op::Phi | Op::Mul | Op::Div | Op::Mod | Op::DivMod);
        if may_be_pseudo { None } else { Some(Opcode::of_op(op)) }
    }

    #[inline(never)]
    fn label_of(g: &Graph, n: Node) -> Opcode {
        let pseudo = match g.op(n) {
            Op::Phi if g.inputs(n).is_empty() => Pseudo::Phi0,
            Op::Phi if g.mode(n) == Mode::M => Pseudo::PhiM,
            Op::Mul if g.inputs(n).iter().any(|&factor| g.is_const(factor)) => Pseudo::MulC,
            Op::Div if divides_by_constant(g, n) => Pseudo::DivC,
            Op::Mod if divides_by_constant(g, n) => Pseudo::ModC,
            Op::DivMod if divides_by_constant(g, n) => Pseudo::DivModC,
            op => return Opcode::of_op(op),
        };
        Opcode(pseudo as usize)
    }
}

fn divides_by_constant(g: &Graph, division: Node) -> bool {
    let Division { divisor, .. } = g.unpack(division);
    g.is_const(divisor)
}

/// The opcode under which a node is counted: its op's name, or `Phi0` for a Phi without operands, `PhiM` for one of
/// memory, and `MulC`, `DivC`, `ModC` or `DivModC` for those with a constant factor or divisor.
pub fn opcode_name(g: &Graph, n: Node) -> &str {
    let Opcode(number) = Opcode::of(g, n, true);
    PSEUDO_NAMES.get(number).copied().unwrap_or(&g.info(n).name)
}

/// A value for each opcode. The table is empty until it is first written to, and grows for registered ops.
#[derive(Clone, Default)]
pub(super) struct ByOpcode<T> {
    values: Vec<T>,
}

impl<T: Copy + Default> ByOpcode<T> {
    #[inline(always)]
    pub fn entry(&mut self, Opcode(number): Opcode) -> &mut T {
        if number >= self.values.len() {
            return self.grow_for(number);
        }
        &mut self.values[number]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, Opcode(number): Opcode) -> Option<&mut T> {
        self.values.get_mut(number)
    }

    #[cold]
    fn grow_for(&mut self, number: usize) -> &mut T {
        self.values.resize(Opcode::BUILT_IN.max(number + 1), T::default());
        &mut self.values[number]
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Calls `add` with each of our values and the one that `other` has for the same opcode.
    pub fn add_with<U: Copy>(&mut self, other: &ByOpcode<U>, add: impl Fn(&mut T, U)) {
        if self.values.len() < other.values.len() {
            self.values.resize(other.values.len(), T::default());
        }
        for (ours, &theirs) in self.values.iter_mut().zip(&other.values) {
            add(ours, theirs);
        }
    }

    pub fn add(&mut self, other: &ByOpcode<T>)
    where
        T: AddAssign,
    {
        self.add_with(other, |ours, theirs| *ours += theirs);
    }
}

/// The opcodes of a program in the order of their names.
pub(super) struct OpcodeNames {
    sorted: Vec<(Key, Opcode)>,
}

impl OpcodeNames {
    pub fn of(cx: &Context) -> OpcodeNames {
        let mut sorted = Vec::new();
        for (number, name) in PSEUDO_NAMES.into_iter().enumerate() {
            sorted.push((Key::Borrowed(name), Opcode(number)));
        }
        for op in cx.all_ops() {
            sorted.push((cx.op_info(op).name.clone(), Opcode::of_op(op)));
        }
        sorted.sort_by(|(a, _), (b, _)| a.cmp(b));
        OpcodeNames { sorted }
    }

    /// The values of a table that are not all 0, in the order of their names.
    pub fn used<'t, T: Default + PartialEq>(&'t self, table: &'t ByOpcode<T>) -> Used<'t, T> {
        let mut values = Vec::with_capacity(self.sorted.len());
        for (name, Opcode(number)) in &self.sorted {
            if let Some(value) = table.values.get(*number)
                && *value != T::default()
            {
                values.push((name, value));
            }
        }
        Used { values }
    }

    pub fn counts(&self, table: &ByOpcode<i64>) -> Counts {
        self.used(table).counts(|&count| count)
    }
}

/// See [`OpcodeNames::used`].
pub(super) struct Used<'t, T> {
    values: Vec<(&'t Key, &'t T)>,
}

impl<T> Used<'_, T> {
    /// One number of each value, by name.
    pub fn counts(&self, number: impl Fn(&T) -> i64) -> Counts {
        let mut counts = Counts::with_capacity(self.values.len());
        for &(name, value) in &self.values {
            counts.push(name, number(value));
        }
        counts
    }
}
