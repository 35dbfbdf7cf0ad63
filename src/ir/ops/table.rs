//! The op table: one row for each kind of node.

use std::borrow::Cow;
use std::fmt;

use crate::ir::{Mode, Value};

/// The kind of a node: one of the constants below, or one from [`Program::register_op`](crate::ir::Program::register_op).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Op(pub(in crate::ir) u16);

bitflags::bitflags! {
    /// Properties of an op.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct OpFlags: u8 {
        /// The result depends on the operands alone and nothing can trap: such nodes are merged and moved freely.
        const PURE = 1;
        /// The two operands may be swapped.
        const COMMUTATIVE = 2;
        /// The first operand is memory.
        const MEMORY = 4;
        /// The last named operand stands for any number of them.
        const VARIADIC = 8;
        /// The node has no operands and lies in the start block.
        const LEAF = 16;
    }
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
    /// The names of the operands; empty for a registered op.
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
    /// Proj 0 and a result is Proj 1.
    pub fn new(name: impl Into<Cow<'static, str>>, arity: usize, flags: OpFlags) -> OpInfo {
        OpInfo { name: name.into(), summary: "", inputs: &[], arity, flags, attr: AttrKind::Word, eval: None }
    }

    /// Lets constant folding and the interpreter compute the op.
    pub fn evaluated_by(self, eval: CustomEval) -> OpInfo {
        OpInfo { eval: Some(eval), ..self }
    }

    pub(in crate::ir) fn is_consistent(&self) -> bool {
        let has = |flag| self.flags.contains(flag);
        self.attr == AttrKind::Word
            && !(has(OpFlags::MEMORY) && (has(OpFlags::PURE) || self.arity == 0))
            && !(has(OpFlags::COMMUTATIVE) && self.arity != 2)
            && !(has(OpFlags::LEAF) && (self.arity != 0 || has(OpFlags::VARIADIC)))
    }
}

macro_rules! ops {
    ($(#[doc = $summary:literal] $name:ident($($input:ident),*) $attr:ident $($flag:ident)*;)*) => {
        #[allow(clippy::upper_case_acronyms, reason = "the names are FIRM's")]
        enum Number { $($name),* }

        #[allow(non_upper_case_globals, reason = "the names are FIRM's")]
        impl Op {
            $(#[doc = $summary] pub const $name: Op = Op(Number::$name as u16);)*
            /// The number of built-in ops.
            pub const BUILT_IN: usize = [$(Number::$name),*].len();
        }

        static TABLE: [OpInfo; Op::BUILT_IN] = [$({
            let inputs: &[&str] = &[$(stringify!($input)),*];
            let flags = OpFlags::empty()$(.union(OpFlags::$flag))*;
            OpInfo {
                name: Cow::Borrowed(stringify!($name)),
                summary: $summary.trim_ascii(),
                inputs,
                arity: inputs.len() - flags.contains(OpFlags::VARIADIC) as usize,
                flags,
                attr: AttrKind::$attr,
                eval: None,
            }
        }),*];
    };
}

ops! {
    /// What is left of a node that was replaced or dropped.
    Deleted() None;
    /// A basic block, entered from any one of its predecessors.
    Block(predecessors) Label VARIADIC;
    /// The function's entry: a tuple of memory, the frame pointer and the arguments.
    Start() None;
    /// The root of the graph, which keeps loops and dead ends alive.
    End(kept) None VARIADIC;
    /// One element of a tuple.
    Proj(tuple) Number;
    /// The value that belongs to the predecessor from which the block was entered.
    Phi(values) None VARIADIC;
    /// A constant.
    Const() Value PURE LEAF;
    /// The address of a global entity.
    Address() Entity PURE LEAF;
    /// The offset of a field.
    Offset() Member PURE LEAF;
    /// The size of a type.
    Size() Type PURE LEAF;
    /// The alignment of a type.
    Align() Type PURE LEAF;
    /// The memory operand of a node that needs none.
    NoMem() None PURE LEAF;
    /// An edge that is never taken, or a value on one.
    Bad() None LEAF;
    /// A value that nobody defined; it reads as zero.
    Unknown() None PURE LEAF;
    /// A placeholder in a graph under construction.
    Dummy() None LEAF;
    /// The wrapping or floating-point sum, or a pointer moved by bytes.
    Add(left, right) None PURE COMMUTATIVE;
    /// The difference, also of a pointer and an offset or of two pointers.
    Sub(left, right) None PURE;
    /// The product.
    Mul(left, right) None PURE COMMUTATIVE;
    /// The high half of the double-width product.
    Mulh(left, right) Signed PURE COMMUTATIVE;
    /// The negation.
    Minus(value) None PURE;
    /// Bitwise and.
    And(left, right) None PURE COMMUTATIVE;
    /// Bitwise or.
    Or(left, right) None PURE COMMUTATIVE;
    /// Bitwise exclusive or.
    Eor(left, right) None PURE COMMUTATIVE;
    /// The bitwise complement.
    Not(value) None PURE;
    /// A shift to the left.
    Shl(value, count) Shift PURE;
    /// A shift to the right that fills with zeros.
    Shr(value, count) Shift PURE;
    /// A shift to the right that fills with the sign.
    Shrs(value, count) Shift PURE;
    /// Whether two values stand in a relation.
    Cmp(left, right) Compare PURE;
    /// A value in another mode: truncated, extended or rounded.
    Conv(value) Convert PURE;
    /// The same bits in another mode.
    Bitcast(value) None PURE;
    /// One of two values, chosen by a truth value.
    Mux(selector, if_false, if_true) None PURE;
    /// The address of a frame slot or of a field.
    Member(pointer) Member PURE;
    /// The address of an array element; the index is signed.
    Sel(pointer, index) Type PURE;
    /// One element of an aggregate value.
    Extract(aggregate) Number PURE;
    /// An aggregate value with one element replaced.
    Insert(aggregate, element) Number PURE;
    /// Its operand, tied to a block.
    Pin(value) None;
    /// Its first operand, known here to stand in a relation to the second.
    Confirm(value, bound) Compare;
    /// A tuple of its operands.
    Tuple(elements) None VARIADIC;
    /// Memory after all of several independent effects.
    Sync(memories) None VARIADIC;
    /// The quotient, rounded toward zero.
    Div(memory, left, right) Signed MEMORY;
    /// The remainder, with the sign of the dividend.
    Mod(memory, left, right) Signed MEMORY;
    /// The quotient and the remainder.
    DivMod(memory, left, right) Signed MEMORY;
    /// Reads memory.
    Load(memory, pointer) Access MEMORY;
    /// Writes memory.
    Store(memory, pointer, value) Access MEMORY;
    /// Copies a fixed number of bytes, and yields memory without a Proj.
    CopyB(memory, destination, source) Copy MEMORY;
    /// Takes stack memory until the function returns; the attribute is the alignment.
    Alloc(memory, bytes) Number MEMORY;
    /// Gives the memory of an Alloc back, and yields memory without a Proj.
    Free(memory, pointer) None MEMORY;
    /// Calls a function; with control Projs, it ends its block.
    Call(memory, callee, arguments) Call MEMORY VARIADIC;
    /// An operation that compilers provide as an intrinsic.
    Builtin(memory, arguments) Builtin MEMORY VARIADIC;
    /// Goes on to one block.
    Jmp() None;
    /// Goes on to the one of its users whose label is the target.
    IJmp(target) None;
    /// Branches on a truth value: Proj 0 if it is false, Proj 1 if it is true.
    Cond(selector) None;
    /// Branches by a table; Proj 0 is the default.
    Switch(selector) Switch;
    /// Leaves the function.
    Return(memory, results) None MEMORY VARIADIC;
    /// Ends a block whose end is never reached; End keeps it alive.
    Unreachable(memory) None MEMORY;
    /// Receives an exception, first in its block, by way of the function that unwinds this one.
    LandingPad(memory, personality, clauses) Opaque MEMORY VARIADIC;
    /// Leaves the function by unwinding further.
    Resume(memory, personality, exception) None MEMORY;
    /// Throws an exception, in libFirm's graphs.
    Raise(memory, pointer) None MEMORY;
    /// Inline assembly, in libFirm's graphs.
    ASM(memory, inputs) Opaque MEMORY VARIADIC;
    /// Something that we do not model, kept as text with operands.
    Opaque(operands) Opaque VARIADIC;
}

impl Op {
    /// A small number that is unique among the ops of a program.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The row of a built-in op. [`Context::op_info`](crate::ir::Context::op_info) knows registered ones too.
    #[inline]
    pub fn built_in(self) -> Option<&'static OpInfo> {
        TABLE.get(self.index())
    }

    /// Is this Div, Mod or DivMod?
    #[inline]
    pub fn is_division(self) -> bool {
        matches!(self, Op::Div | Op::Mod | Op::DivMod)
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
