//! The op table: one row for each kind of node.
//!
//! A row gives the op's name, its operands, its attribute in brackets, and its flags. An operand after `;` stands
//! for any number of them. From each row come a constant of [`Op`], an [`OpInfo`], and a view of the same name.

use std::borrow::Cow;

use super::info::{AttrKind, Op, OpInfo};
use super::parts::{Attribute, MemberOf};
use crate::ir::{self, Access, Comparison, Conversion, Copying, Entity, Sig, Table, Type, Value};

macro_rules! ops {
    ($(
        #[doc = $summary:literal]
        $name:ident($($input:ident),* $(; $rest:ident)?) $([$attr:ident: $ty:ty])? $($flag:ident)*;
    )*) => {
        #[allow(clippy::upper_case_acronyms, reason = "the names are FIRM's")]
        enum Number { $($name),* }

        #[allow(non_upper_case_globals, reason = "the names are FIRM's")]
        impl Op {
            $(#[doc = $summary] pub const $name: Op = Op(Number::$name as u16);)*
            /// The number of built-in ops.
            pub const BUILT_IN: usize = [$(Number::$name),*].len();

            /// The row of a built-in op. [`Context::op_info`](ir::Context::op_info) knows registered ones too.
            #[inline]
            pub fn built_in(self) -> Option<&'static OpInfo> {
                TABLE.get(self.index())
            }
        }

        /// The flags of the table alone, which passes ask for at nearly every node.
        pub(in crate::ir) const FLAGS: [ir::OpFlags; Op::BUILT_IN] = [$($crate::op_part!(flags $(; $rest)? $(, $flag)*)),*];

        static TABLE: [OpInfo; Op::BUILT_IN] = [$(OpInfo {
            name: Cow::Borrowed(stringify!($name)),
            summary: $summary.trim_ascii(),
            inputs: &[$(stringify!($input),)* $(stringify!($rest))?],
            arity: <[&str]>::len(&[$(stringify!($input)),*]),
            flags: FLAGS[Number::$name as usize],
            attr: ops!(@kind $($ty)?),
            eval: None,
        }),*];

        $($crate::op_part! {
            view #[doc = $summary] pub $name($($input),* $(; $rest)?) $([$attr: $ty])?
            if |g, n| g.op(n) == Op::$name
        })*
    };
    (@kind) => { AttrKind::None };
    (@kind $ty:ty) => { <$ty as Attribute>::KIND };
}

ops! {
    /// What is left of a node that was replaced or dropped.
    Deleted() INERT;
    /// A basic block, entered from any one of its predecessors.
    Block(; predecessors) [label: Option<Entity>] RESIZABLE INERT;
    /// The function's entry: a tuple of memory, the frame pointer and the arguments.
    Start();
    /// The root of the graph, which keeps loops and dead ends alive.
    End(; kept) RESIZABLE;
    /// One element of a tuple.
    Proj(tuple) [number: u32];
    /// The value that belongs to the predecessor from which the block was entered.
    Phi(; values) RESIZABLE SOMETIMES_MERGED;
    /// A constant.
    Const() [value: Value] PURE LEAF;
    /// The address of a global entity.
    Address() [entity: Entity] PURE LEAF;
    /// The offset of a field.
    Offset() [member: MemberOf] PURE LEAF;
    /// The size of a type.
    Size() [ty: Type] PURE LEAF;
    /// The alignment of a type.
    Align() [ty: Type] PURE LEAF;
    /// The memory operand of a node that needs none.
    NoMem() PURE LEAF;
    /// An edge that is never taken, or a value on one.
    Bad() LEAF;
    /// A value that nobody defined; it reads as zero.
    Unknown() PURE LEAF;
    /// A placeholder in a graph under construction.
    Dummy() LEAF;
    /// The wrapping or floating-point sum, or a pointer moved by bytes.
    Add(left, right) PURE COMMUTATIVE BINARY ASSOCIATIVE MOVES_POINTER;
    /// The difference, also of a pointer and an offset or of two pointers.
    Sub(left, right) PURE BINARY MOVES_POINTER;
    /// The product.
    Mul(left, right) PURE COMMUTATIVE BINARY ASSOCIATIVE;
    /// The high half of the double-width product.
    Mulh(left, right) [signed: bool] PURE COMMUTATIVE BINARY;
    /// The negation.
    Minus(value) PURE;
    /// Bitwise and.
    And(left, right) PURE COMMUTATIVE BINARY ASSOCIATIVE;
    /// Bitwise or.
    Or(left, right) PURE COMMUTATIVE BINARY ASSOCIATIVE;
    /// Bitwise exclusive or.
    Eor(left, right) PURE COMMUTATIVE BINARY ASSOCIATIVE;
    /// The bitwise complement.
    Not(value) PURE;
    /// A shift to the left.
    Shl(value, count) [modulus: Option<u16>] PURE SHIFT;
    /// A shift to the right that fills with zeros.
    Shr(value, count) [modulus: Option<u16>] PURE SHIFT;
    /// A shift to the right that fills with the sign.
    Shrs(value, count) [modulus: Option<u16>] PURE SHIFT;
    /// Whether two values stand in a relation.
    Cmp(left, right) [comparison: Comparison] PURE BINARY;
    /// A value in another mode: truncated, extended or rounded.
    Conv(value) [how: Conversion] PURE;
    /// The same bits in another mode.
    Bitcast(value) PURE;
    /// One of two values, chosen by a truth value.
    Mux(selector, if_false, if_true) PURE;
    /// The address of a frame slot or of a field.
    Member(pointer) [member: MemberOf] PURE MOVES_POINTER HIGH_LEVEL;
    /// The address of an array element; the index is signed.
    Sel(pointer, index) [ty: Type] PURE MOVES_POINTER HIGH_LEVEL;
    /// One element of an aggregate value.
    Extract(aggregate) [index: u32] PURE;
    /// An aggregate value with one element replaced.
    Insert(aggregate, element) [index: u32] PURE;
    /// Its operand, tied to a block.
    Pin(value);
    /// Its first operand, known here to stand in a relation to the second.
    Confirm(value, bound) [comparison: Comparison];
    /// A tuple of its operands.
    Tuple(; elements);
    /// Memory after all of several independent effects.
    Sync(; memories) RESIZABLE;
    /// The quotient, rounded toward zero.
    Div(memory, dividend, divisor) [signed: bool] MEMORY DIVISION SOMETIMES_PURE;
    /// The remainder, with the sign of the dividend.
    Mod(memory, dividend, divisor) [signed: bool] MEMORY DIVISION SOMETIMES_PURE;
    /// The quotient and the remainder.
    DivMod(memory, dividend, divisor) [signed: bool] MEMORY DIVISION SOMETIMES_MERGED;
    /// Reads memory.
    Load(memory, pointer) [access: Access] MEMORY ACCESS;
    /// Writes memory.
    Store(memory, pointer, value) [access: Access] MEMORY ACCESS INERT;
    /// Copies a fixed number of bytes, and yields memory without a Proj.
    CopyB(memory, destination, source) [copy: Copying] MEMORY BULK_ACCESS HIGH_LEVEL;
    /// Takes stack memory until the function returns; the attribute is the alignment.
    Alloc(memory, bytes) [align: u32] MEMORY;
    /// Gives the memory of an Alloc back, and yields memory without a Proj.
    Free(memory, pointer) MEMORY;
    /// Calls a function; with control Projs, it ends its block.
    Call(memory, callee; arguments) [signature: Sig] MEMORY INERT;
    /// An operation that compilers provide as an intrinsic.
    Builtin(memory; arguments) [builtin: ir::Builtin] MEMORY BULK_ACCESS SOMETIMES_PURE;
    /// Goes on to one block.
    Jmp() JUMP INERT;
    /// Goes on to the one of its users whose label is the target.
    IJmp(target);
    /// Branches on a truth value: Proj 0 if it is false, Proj 1 if it is true.
    Cond(selector) JUMP BRANCH;
    /// Branches by a table; Proj 0 is the default.
    Switch(selector) [table: Table] JUMP BRANCH;
    /// Leaves the function.
    Return(memory; results) MEMORY EXIT INERT;
    /// Ends a block whose end is never reached; End keeps it alive.
    Unreachable(memory) MEMORY;
    /// Receives an exception, first in its block, by way of the function that unwinds this one.
    LandingPad(memory, personality; clauses) [opaque: ir::Opaque] MEMORY;
    /// Leaves the function by unwinding further.
    Resume(memory, personality, exception) MEMORY EXIT;
    /// Throws an exception, in libFirm's graphs.
    Raise(memory, pointer) MEMORY EXIT;
    /// Inline assembly, in libFirm's graphs.
    ASM(memory; inputs) [opaque: ir::Opaque] MEMORY;
    /// Something that we do not model, kept as text with operands.
    Opaque(; operands) [opaque: ir::Opaque] SOMETIMES_PURE;
}
