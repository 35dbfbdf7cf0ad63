//! A constructor for each op.

use smallvec::{SmallVec, smallvec};

use crate::ir::{
    Access, Attr, Builtin, Comparison, Conversion, Copying, Edit, Entity, Graph, Mode, Node, Op, OpFlags, Sig, Slot,
    Value, proj,
};

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident $op:ident $attr:expr;)*) => {$(
        $(#[$doc])*
        fn $name(&mut self, left: Node, right: Node) -> Node {
            let mode = self.mode_of(left);
            self.make(Op::$op, mode, &[left, right], $attr)
        }
    )*};
}

/// Makes nodes in the current block. [`Edit`] makes them just as asked, and the
/// [`Builder`](crate::build::Builder) folds them on the way.
pub trait Make {
    /// The graph so far.
    fn graph(&self) -> &Graph;

    /// Makes any node. A constant that the graph already has is reused.
    fn make(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node;

    /// The mode of `n`; a tuple for a stale handle, which `make` then reports.
    #[doc(hidden)]
    fn mode_of(&self, n: Node) -> Mode {
        let g = self.graph();
        if g.has_issued(n) { g.mode(n) } else { Mode::T }
    }

    /// A Const.
    fn constant(&mut self, value: impl Into<Value>) -> Node {
        let value = value.into();
        self.make(Op::Const, value.mode(), &[], Attr::Value(value))
    }

    /// A Const of an integer mode.
    fn int(&mut self, mode: Mode, number: i128) -> Node {
        self.constant(Value::int(mode, number))
    }

    /// The address of a global entity.
    fn address(&mut self, entity: Entity) -> Node {
        self.make(Op::Address, self.graph().context().target().pointer, &[], Attr::Entity(entity))
    }

    /// The memory operand of a node that needs none.
    fn no_memory(&mut self) -> Node {
        self.make(Op::NoMem, Mode::M, &[], Attr::None)
    }

    /// A sum, or a pointer moved by bytes.
    fn add(&mut self, left: Node, right: Node) -> Node {
        let mode = self.mode_of(if self.mode_of(right).is_pointer() { right } else { left });
        self.make(Op::Add, mode, &[left, right], Attr::None)
    }

    /// A difference; that of two pointers is an integer.
    fn sub(&mut self, left: Node, right: Node) -> Node {
        let mode = if self.mode_of(right).is_pointer() { self.mode_of(right).as_int() } else { self.mode_of(left) };
        self.make(Op::Sub, mode, &[left, right], Attr::None)
    }

    binary! {
        /// A product.
        mul Mul Attr::None;
        /// Bitwise and.
        and And Attr::None;
        /// Bitwise or.
        or Or Attr::None;
        /// Bitwise exclusive or.
        eor Eor Attr::None;
        /// A shift to the left.
        shl Shl Attr::Shift(None);
        /// A shift to the right that fills with zeros.
        shr Shr Attr::Shift(None);
        /// A shift to the right that fills with the sign.
        shrs Shrs Attr::Shift(None);
    }

    /// A Shl, Shr or Shrs by a constant count, or the value itself for a count of 0.
    fn shift_by(&mut self, op: Op, value: Node, count: u32) -> Node {
        if count == 0 {
            return value;
        }
        let mode = self.mode_of(value);
        let count = self.int(mode, count.into());
        self.make(op, mode, &[value, count], Attr::Shift(None))
    }

    /// The negation.
    fn minus(&mut self, value: Node) -> Node {
        self.make(Op::Minus, self.mode_of(value), &[value], Attr::None)
    }

    /// The bitwise complement.
    fn not(&mut self, value: Node) -> Node {
        self.make(Op::Not, self.mode_of(value), &[value], Attr::None)
    }

    /// A comparison.
    fn cmp(&mut self, comparison: Comparison, left: Node, right: Node) -> Node {
        self.make(Op::Cmp, Mode::B, &[left, right], Attr::Compare(comparison))
    }

    /// The value in another mode, or the value itself if it has that mode.
    fn conv(&mut self, value: Node, mode: Mode, signed: bool) -> Node {
        let from = self.mode_of(value);
        if from == mode {
            return value;
        }
        // Only a flag that matters is kept, so that equal conversions are merged.
        let extends_integer = !from.is_float() && from.bits() < mode.bits();
        let matters = from.is_float() != mode.is_float() || extends_integer;
        self.make(Op::Conv, mode, &[value], Attr::Convert(Conversion { signed: signed && matters, saturating: false }))
    }

    /// The same bits in another mode, or the value itself if it has that mode.
    fn bitcast(&mut self, value: Node, mode: Mode) -> Node {
        if self.mode_of(value) == mode { value } else { self.make(Op::Bitcast, mode, &[value], Attr::None) }
    }

    /// One of two values.
    fn mux(&mut self, selector: Node, if_false: Node, if_true: Node) -> Node {
        self.make(Op::Mux, self.mode_of(if_true), &[selector, if_false, if_true], Attr::None)
    }

    /// A pointer moved by a constant, or the pointer itself for 0.
    fn offset(&mut self, pointer: Node, bytes: i64) -> Node {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.int(self.mode_of(pointer).as_int(), bytes.into());
        self.add(pointer, bytes)
    }

    /// A new Proj.
    fn new_proj(&mut self, tuple: Node, number: u32, mode: Mode) -> Node {
        self.make(Op::Proj, mode, &[tuple], Attr::Number(number))
    }

    /// The Proj of this number, made if there is none.
    fn project(&mut self, tuple: Node, number: u32, mode: Mode) -> Node {
        let g = self.graph();
        if g.is_live(tuple)
            && let Some(known) = g.proj(tuple, number)
        {
            return known;
        }
        self.new_proj(tuple, number, mode)
    }

    /// Memory as it is on entry.
    fn initial_memory(&mut self) -> Node {
        self.project(self.graph().start(), proj::MEMORY, Mode::M)
    }

    /// An argument of the function.
    fn param(&mut self, index: usize) -> Node {
        let arguments = self.project(self.graph().start(), proj::ARGUMENTS, Mode::T);
        let mode = self.graph().signature().params.get(index).map_or(Mode::T, |param| param.mode);
        self.project(arguments, index as u32, mode)
    }

    /// The address of a frame slot.
    fn slot_address(&mut self, slot: Slot) -> Node {
        let pointer = self.graph().context().target().pointer;
        let frame = self.project(self.graph().start(), proj::FRAME, pointer);
        self.make(Op::Member, pointer, &[frame], Attr::Slot(slot))
    }

    /// A Load: memory after it, and the value.
    fn load_from(&mut self, memory: Node, pointer: Node, access: Access) -> (Node, Node) {
        let load = self.make(Op::Load, Mode::T, &[memory, pointer], Attr::Access(access));
        let after = self.new_proj(load, proj::MEMORY, Mode::M);
        let value = self.new_proj(load, proj::RESULT, access.mode);
        (after, value)
    }

    /// A Store: memory after it.
    fn store_to(&mut self, memory: Node, pointer: Node, value: Node, access: Access) -> Node {
        let store = self.make(Op::Store, Mode::T, &[memory, pointer, value], Attr::Access(access));
        self.new_proj(store, proj::MEMORY, Mode::M)
    }

    /// A CopyB: memory after it.
    fn copy_bytes(&mut self, memory: Node, destination: Node, source: Node, copy: Copying) -> Node {
        self.make(Op::CopyB, Mode::M, &[memory, destination, source], Attr::Copy(copy))
    }

    /// The result of a Div or Mod that happens no earlier than `memory`.
    fn divide(&mut self, op: Op, memory: Node, left: Node, right: Node, signed: bool) -> Node {
        let mode = self.mode_of(left);
        // A floating-point division cannot trap, so it need not wait for anything.
        let memory = if mode.is_float() { self.no_memory() } else { memory };
        let division = self.make(op, Mode::T, &[memory, left, right], Attr::Signed(signed && mode.is_int()));
        self.project(division, proj::RESULT, mode)
    }

    /// A Builtin; read its results with [`project`](Self::project).
    fn new_builtin(&mut self, builtin: Builtin, memory: Node, arguments: &[Node]) -> Node {
        let mut inputs: SmallVec<[Node; 4]> = smallvec![memory];
        inputs.extend_from_slice(arguments);
        self.make(Op::Builtin, Mode::T, &inputs, Attr::Builtin(builtin))
    }

    /// A Call; read its results with [`result_of`](Self::result_of).
    fn new_call(&mut self, memory: Node, callee: Node, arguments: &[Node], signature: Sig) -> Node {
        let mut inputs: SmallVec<[Node; 8]> = smallvec![memory, callee];
        inputs.extend_from_slice(arguments);
        self.make(Op::Call, Mode::T, &inputs, Attr::Call(signature))
    }

    /// One result of a Call.
    fn result_of(&mut self, call: Node, index: usize) -> Node {
        let result = self.graph().call_signature(call).and_then(|signature| signature.results.get(index));
        let mode = result.map_or(Mode::T, |result| result.mode);
        let results = self.project(call, proj::RESULT, Mode::T);
        self.project(results, index as u32, mode)
    }
}

impl Make for Edit<'_> {
    fn graph(&self) -> &Graph {
        self
    }

    #[inline(always)]
    fn make(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node {
        // Each Dummy stands for something else, so those are never shared.
        let is_shared = inputs.is_empty() && op.is(OpFlags::LEAF) && op != Op::Dummy;
        if is_shared { self.leaf(op, mode, attr) } else { self.create(op, mode, inputs, attr) }
    }
}
