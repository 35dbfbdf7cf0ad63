//! Questions about single nodes: their parts, attributes, Projs and effects.

use crate::ir::ops::{self, Attribute, Division, MemberOf, MemoryAccess, Parts};
use crate::ir::{
    Access, Attr, Builtin, Comparison, Effect, Entity, Graph, Mode, Node, Op, OpFlags, Signature, Slot, SwitchTable,
    Value, evaluate, proj,
};

impl Graph {
    /// The operands and the attribute of `n` by name, if it has the op of the [view](ops) `P`.
    #[inline]
    pub fn parts<'g, P: Parts<'g>>(&'g self, n: Node) -> Option<P> {
        P::of(self, n)
    }

    /// Like [`parts`](Self::parts), for a node whose op is known.
    ///
    /// # Panics
    ///
    /// If `n` has another op.
    #[inline]
    #[track_caller]
    pub fn unpack<'g, P: Parts<'g>>(&'g self, n: Node) -> P {
        match P::of(self, n) {
            Some(parts) => parts,
            None => self.wrong_view(n, std::any::type_name::<P>()),
        }
    }

    #[cold]
    #[track_caller]
    fn wrong_view(&self, n: Node, view: &str) -> ! {
        panic!("{n} is a {}, which does not have the view {view}", self.info(n).name)
    }

    /// Does the op of `n` have one of these flags?
    #[inline]
    pub fn is(&self, n: Node, class: OpFlags) -> bool {
        self.cx.op_flags(self.op(n)).intersects(class)
    }

    /// The attribute of `n`, if its op is `op`. Unlike a view, this does not look at the operands.
    #[inline(always)]
    fn attribute<A: Attribute>(&self, n: Node, op: Op) -> Option<A> {
        if self.op(n) == op { A::of(self, n) } else { None }
    }

    /// Is this a Const?
    #[inline]
    pub fn is_const(&self, n: Node) -> bool {
        self.op(n) == Op::Const
    }

    /// Does the node have no operands and lie in the start block, as constants do?
    #[inline]
    pub fn is_leaf(&self, n: Node) -> bool {
        self.is(n, OpFlags::LEAF)
    }

    /// The value of a Const.
    #[inline]
    pub fn value(&self, n: Node) -> Option<Value> {
        self.attribute(n, Op::Const)
    }

    /// The value of an integer Const as an offset: signed, and wrapped to 64 bits.
    #[inline]
    pub fn offset_value(&self, n: Node) -> Option<i64> {
        // Nearly every offset has this mode, whose value is its attribute's word.
        if self.is_const(n) && self.mode(n) == Mode::I64 {
            return Some(self.data(n).attr as i64);
        }
        Some(self.value(n)?.signed() as i64)
    }

    /// The entity of an Address.
    #[inline]
    pub fn addressed(&self, n: Node) -> Option<Entity> {
        self.attribute(n, Op::Address)
    }

    /// The label of an address-taken Block.
    pub fn label(&self, block: Node) -> Option<Entity> {
        self.attribute(block, Op::Block)?
    }

    /// The slot of a Member of the frame.
    #[inline]
    pub fn slot(&self, n: Node) -> Option<Slot> {
        match self.attribute(n, Op::Member)? {
            MemberOf::Frame(slot) => Some(slot),
            MemberOf::Struct { .. } => None,
        }
    }

    /// How a Load or Store touches memory.
    #[inline]
    pub fn access(&self, n: Node) -> Option<Access> {
        let MemoryAccess { access, .. } = self.parts(n)?;
        Some(access)
    }

    /// The parts of a Div, Mod or DivMod.
    pub fn division(&self, n: Node) -> Option<Division> {
        self.parts(n)
    }

    /// What a Cmp tests.
    #[inline]
    pub fn comparison(&self, n: Node) -> Option<Comparison> {
        self.attribute(n, Op::Cmp)
    }

    /// What a Builtin does.
    #[inline]
    pub fn builtin(&self, n: Node) -> Option<Builtin> {
        self.attribute(n, Op::Builtin)
    }

    /// The table of a Switch.
    pub fn table(&self, n: Node) -> Option<&SwitchTable> {
        let ops::Switch { table, .. } = self.parts(n)?;
        Some(&self.context()[table])
    }

    /// The signature of a Call.
    #[inline]
    pub fn call_signature(&self, n: Node) -> Option<&Signature> {
        let ops::Call { signature, .. } = self.parts(n)?;
        Some(&self.context()[signature])
    }

    /// Does this division, Mulh, Conv or Cmp read integers as signed?
    pub fn is_signed(&self, n: Node) -> bool {
        match self.attr(n) {
            Attr::Signed(signed) => signed,
            Attr::Convert(how) => how.signed,
            Attr::Compare(comparison) => comparison.is_signed(),
            _ => false,
        }
    }

    /// The number of a Proj.
    #[inline]
    pub fn proj_number(&self, n: Node) -> Option<u32> {
        self.attribute(n, Op::Proj)
    }

    /// The Proj of this number, if anything needs it.
    #[inline]
    pub fn proj(&self, tuple: Node, number: u32) -> Option<Node> {
        self.users(tuple).find(|&user| self.proj_number(user) == Some(number))
    }

    /// The node itself, or for a Proj the node whose tuple it reads.
    #[inline]
    pub fn producer(&self, mut n: Node) -> Node {
        loop {
            let data = self.data(n);
            if data.op != Op::Proj {
                return n;
            }
            n = self.inputs[data.first_input as usize];
        }
    }

    /// Is `n` the Proj of Start that has this number?
    #[inline]
    pub fn is_from_start(&self, n: Node, number: u32) -> bool {
        self.parts(n).is_some_and(|proj: ops::Proj| proj.number == number && proj.tuple == self.start())
    }

    /// The index of the parameter, if this node is an argument of the function.
    #[inline]
    pub fn parameter(&self, n: Node) -> Option<u32> {
        let ops::Proj { tuple, number } = self.parts(n)?;
        self.is_from_start(tuple, proj::ARGUMENTS).then_some(number)
    }

    /// The nodes for the parameters that the function uses, each with its index.
    pub fn parameters(&self) -> impl Iterator<Item = (Node, usize)> + '_ {
        let elements = self.users(self.start()).flat_map(|tuple| self.users(tuple));
        elements.filter_map(|n| Some((n, self.parameter(n)? as usize)))
    }

    /// The users of the frame pointer, which nearly always are the addresses of slots.
    pub fn frame_users(&self) -> impl Iterator<Item = Node> + '_ {
        let frames = self.users(self.start()).filter(|&n| self.proj_number(n) == Some(proj::FRAME));
        frames.flat_map(|frame| self.users(frame))
    }

    /// The memory operand of a node that has one. It is always the first.
    #[inline]
    pub fn memory_input(&self, n: Node) -> Option<Node> {
        let &first = self.inputs(n).first()?;
        (self.mode(first) == Mode::M && self.op(n) != Op::Phi).then_some(first)
    }

    /// The state of memory after a node, if anything needs it.
    #[inline]
    pub fn memory_output(&self, n: Node) -> Option<Node> {
        match self.mode(n) {
            Mode::M => Some(n),
            Mode::T => self.users(n).find(|&user| self.mode(user) == Mode::M && self.op(user) == Op::Proj),
            _ => None,
        }
    }

    /// The function that a Call names directly.
    #[inline]
    pub fn callee(&self, call: Node) -> Option<Entity> {
        let ops::Call { callee, .. } = self.parts(call)?;
        self.addressed(callee)
    }

    /// The arguments of a Call.
    #[inline]
    pub fn args(&self, call: Node) -> &[Node] {
        &self.inputs(call)[ops::Call::ARGUMENTS..]
    }

    /// One argument of a Call.
    pub fn arg(&self, call: Node, index: usize) -> Node {
        self.args(call)[index]
    }

    /// One result of a Call, if anything needs it.
    pub fn call_result(&self, call: Node, index: u32) -> Option<Node> {
        let results = self.proj(call, proj::RESULT)?;
        self.proj(results, index)
    }

    /// Does the node depend on its operands alone and never trap, so that it may be merged and moved?
    #[inline]
    pub fn floats(&self, n: Node) -> bool {
        let flags = self.cx.op_flags(self.op(n));
        flags.contains(OpFlags::PURE) || flags.contains(OpFlags::SOMETIMES_PURE) && self.is_pure_here(n)
    }

    /// Is this node, whose op is pure only sometimes, a pure one?
    fn is_pure_here(&self, n: Node) -> bool {
        if let Some(Division { memory, divisor, .. }) = self.parts(n) {
            return self.mode(divisor).is_float() && self.op(memory) == Op::NoMem;
        }
        if let Some(ops::Builtin { memory, builtin, .. }) = self.parts(n) {
            return builtin.is_pure() && self.op(memory) == Op::NoMem;
        }
        self.parts(n).is_some_and(|node: ops::Opaque<'_>| node.opaque.effect != Effect::Any)
    }

    /// The constant that a Member of a struct adds to its pointer, or that an Offset, Size or Align stands for.
    #[inline]
    pub fn layout_constant(&self, n: Node) -> Option<u64> {
        let cx = self.context();
        match self.op(n) {
            Op::Member | Op::Offset => {
                let MemberOf::Struct { owner, index } = MemberOf::of(self, n)? else { return None };
                Some(cx.element(owner, index.into())?.offset)
            }
            Op::Size => Some(cx.layout(self.unpack::<ops::Size>(n).ty).size),
            Op::Align => Some(cx.layout(self.unpack::<ops::Align>(n).ty).align.into()),
            _ => None,
        }
    }

    /// The bytes from one element of a Sel to the next.
    pub fn stride(&self, sel: Node) -> Option<u64> {
        let ops::Sel { ty, .. } = self.parts(sel)?;
        Some(self.context().layout(ty).size)
    }

    /// The pointer and the offset of an Add of pointer mode, whichever way round it has them.
    #[inline]
    pub fn pointer_and_offset(&self, n: Node) -> Option<(Node, Node)> {
        let ops::Add { left, right } = self.parts(n)?;
        if !self.mode(n).is_pointer() {
            return None;
        }
        if self.mode(left).is_pointer() { Some((left, right)) } else { Some((right, left)) }
    }

    /// What `n` computes from these values of its operands, if it is a pure op that we can evaluate.
    pub fn evaluate(&self, n: Node, operands: &[Value]) -> Option<Value> {
        let mode = self.mode(n);
        let layout_constant = || Some(Value::from_bits(mode, self.layout_constant(n)?.into()));
        match (self.op(n), operands) {
            (Op::Const, _) => self.value(n),
            (Op::Unknown, _) => Some(Value::zero(mode)),
            (Op::Offset | Op::Size | Op::Align, _) => layout_constant(),
            (Op::Member, &[pointer]) => Some(pointer + layout_constant()?),
            (Op::Sel, &[pointer, index]) => Some(pointer + index.resize(mode, true) * i128::from(self.stride(n)?)),
            (op, _) => match self.attr(n) {
                Attr::Word(word) if mode.is_scalar() => {
                    let evaluator = self.info(n).eval?;
                    Some(evaluator(mode, word, operands).resize(mode, false))
                }
                attr => evaluate(op, mode, attr, operands),
            },
        }
    }
}
