//! Ops, and what a row of the op table says about one.

use std::borrow::Cow;
use std::fmt;

use super::table::FLAGS;
use crate::ir::{Mode, Value};

/// The kind of a node: one of the constants below, or one from [`Program::register_op`](crate::ir::Program::register_op).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(pub(in crate::ir) u16);

bitflags::bitflags! {
    /// Properties and classes of ops. Ask with [`Graph::is`](crate::ir::Graph::is).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct OpFlags: u32 {
        /// The result depends on the operands alone and nothing can trap: such nodes are merged and moved freely.
        const PURE = 1 << 0;
        /// The two operands may be swapped.
        const COMMUTATIVE = 1 << 1;
        /// The first operand is memory.
        const MEMORY = 1 << 2;
        /// The last named operand stands for any number of them.
        const VARIADIC = 1 << 3;
        /// The node has no operands and lies in the start block.
        const LEAF = 1 << 4;
        /// Some of its nodes are pure. [`Graph::floats`](crate::ir::Graph::floats) tells which.
        const SOMETIMES_PURE = 1 << 5;
        /// Its nodes stay in their blocks, but some may be replaced by an equal node.
        const SOMETIMES_MERGED = 1 << 6;
        /// On integers, its nodes may be regrouped.
        const ASSOCIATIVE = 1 << 7;
        /// It has the view [`Binary`](crate::ir::ops::Binary).
        const BINARY = 1 << 8;
        /// It has the view [`Shift`](crate::ir::ops::Shift).
        const SHIFT = 1 << 9;
        /// It has the view [`Division`](crate::ir::ops::Division).
        const DIVISION = 1 << 10;
        /// It has the view [`MemoryAccess`](crate::ir::ops::MemoryAccess).
        const ACCESS = 1 << 11;
        /// Its nodes may copy or fill a range of bytes, or begin or end the lifetime of one.
        const BULK_ACCESS = 1 << 12;
        /// Its nodes of pointer mode compute one pointer from another.
        const MOVES_POINTER = 1 << 13;
        /// The pass `lower` spells its nodes out.
        const HIGH_LEVEL = 1 << 14;
        /// It ends a block and does nothing else, so its edges may lead anywhere, and code may go just before it.
        const JUMP = 1 << 15;
        /// It has the view [`Branch`](crate::ir::ops::Branch).
        const BRANCH = 1 << 16;
        /// It leaves the function.
        const EXIT = 1 << 17;
        /// Its nodes can gain and lose operands.
        const RESIZABLE = 1 << 18;
        /// No rule folds, simplifies or merges its nodes.
        const INERT = 1 << 19;
    }
}

impl OpFlags {
    /// The ops that have nodes which [float](crate::ir::Graph::floats).
    pub const MAY_FLOAT: OpFlags = OpFlags::PURE.union(OpFlags::SOMETIMES_PURE);
    /// The ops that have nodes which may be replaced by an equal node.
    pub const MAY_MERGE: OpFlags = OpFlags::MAY_FLOAT.union(OpFlags::SOMETIMES_MERGED);
    /// The flags that an op of your own may have.
    pub const FOR_OWN_OPS: OpFlags =
        OpFlags::PURE.union(OpFlags::COMMUTATIVE).union(OpFlags::MEMORY).union(OpFlags::VARIADIC).union(OpFlags::LEAF);
}

/// Which variant of [`Attr`](crate::ir::Attr) the nodes of an op carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its variant of Attr")]
pub enum AttrKind {
    None,
    Value,
    Entity,
    /// A block's: `Entity` for the label of an address-taken block, otherwise `None`.
    Label,
    Number,
    Signed,
    Shift,
    Compare,
    Convert,
    /// `Slot` or `Field`.
    Member,
    Type,
    Access,
    Copy,
    Call,
    Switch,
    Builtin,
    Opaque,
    Word,
}

/// Computes a registered pure op from its mode, its [`Attr::Word`](crate::ir::Attr::Word) and its operands.
pub type CustomEval = fn(Mode, u64, &[Value]) -> Value;

/// One row of the op table.
#[derive(Clone, Debug)]
pub struct OpInfo {
    /// The name in reports, dumps and `.fir` files.
    pub name: Cow<'static, str>,
    /// One sentence on what the op does.
    pub summary: &'static str,
    /// The names of the operands; empty for an op from [`OpInfo::new`].
    pub inputs: &'static [&'static str],
    /// The number of operands, or their least number if the op is variadic.
    pub arity: usize,
    /// Its properties.
    pub flags: OpFlags,
    /// The attribute of its nodes.
    pub attr: AttrKind,
    /// How to fold and interpret a registered op.
    pub eval: Option<CustomEval>,
}

impl OpInfo {
    /// A row for an op of your own, with `arity` operands. One with [`OpFlags::MEMORY`] yields a tuple: memory is
    /// Proj 0 and a result is Proj 1. [`op!`](crate::op!) also names the operands, and gives the op a view.
    pub fn new(name: impl Into<Cow<'static, str>>, arity: usize, flags: OpFlags) -> OpInfo {
        OpInfo { name: name.into(), summary: "", inputs: &[], arity, flags, attr: AttrKind::Word, eval: None }
    }

    /// Lets constant folding and the interpreter compute the op.
    pub fn evaluated_by(self, eval: CustomEval) -> OpInfo {
        OpInfo { eval: Some(eval), ..self }
    }

    /// Can an op of this row be registered?
    pub(in crate::ir) fn is_consistent(&self) -> bool {
        let has = |flag| self.flags.contains(flag);
        if self.attr != AttrKind::Word || !OpFlags::FOR_OWN_OPS.contains(self.flags) {
            return false;
        }
        if has(OpFlags::MEMORY) && (has(OpFlags::PURE) || self.arity == 0) {
            return false;
        }
        if has(OpFlags::COMMUTATIVE) && self.arity != 2 {
            return false;
        }
        let has_operands = self.arity > 0 || has(OpFlags::VARIADIC);
        !(has(OpFlags::LEAF) && has_operands)
    }
}

impl Op {
    /// A small number that is unique among the ops of a program.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Is this a built-in op with one of these flags?
    #[inline(always)]
    pub fn is(self, class: OpFlags) -> bool {
        FLAGS.get(self.index()).is_some_and(|flags| flags.intersects(class))
    }

    /// Is this Div, Mod or DivMod?
    #[inline]
    pub fn is_division(self) -> bool {
        self.is(OpFlags::DIVISION)
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.built_in() {
            Some(info) => f.write_str(&info.name),
            None => write!(f, "Op({})", self.0),
        }
    }
}
