//! Questions about nodes that passes keep asking.

use slotmap::KeyData;

use crate::ir::{
    Access, Attr, AttrKind, Builtin, Comparison, Effect, Entity, Graph, Mode, Node, Op, OpFlags, Signature, Slot,
    SwitchTable, Value, proj,
};

impl Graph {
    /// The attribute of `n`, if its op is one of `ops`, whose attribute is of the given kind.
    #[inline(always)]
    fn attr_if(&self, n: Node, ops: &[Op], kind: AttrKind) -> Attr {
        let data = self.data(n);
        if ops.contains(&data.op) { Attr::unpack(data.attr, kind, data.mode, &self.cx) } else { Attr::None }
    }

    /// Is this a Const?
    #[inline]
    pub fn is_const(&self, n: Node) -> bool {
        self.op(n) == Op::Const
    }

    /// The value of a Const.
    #[inline]
    pub fn value(&self, n: Node) -> Option<Value> {
        if let Attr::Value(value) = self.attr_if(n, &[Op::Const], AttrKind::Value) { Some(value) } else { None }
    }

    /// The value of an integer Const as an offset: signed, and wrapped to 64 bits.
    #[inline]
    pub fn offset_value(&self, n: Node) -> Option<i64> {
        match self.data(n) {
            data if (data.op, data.mode) == (Op::Const, Mode::I64) => Some(data.attr as i64),
            _ => self.value(n).map(|value| value.signed() as i64),
        }
    }

    /// The entity of an Address.
    #[inline]
    pub fn addressed(&self, n: Node) -> Option<Entity> {
        let data = self.data(n);
        (data.op == Op::Address).then(|| KeyData::from_ffi(data.attr).into())
    }

    /// The label of an address-taken Block.
    #[inline]
    pub fn label(&self, block: Node) -> Option<Entity> {
        if let Attr::Entity(label) = self.attr_if(block, &[Op::Block], AttrKind::Label) { Some(label) } else { None }
    }

    /// The slot of a Member of the frame.
    #[inline]
    pub fn slot(&self, n: Node) -> Option<Slot> {
        if let Attr::Slot(slot) = self.attr_if(n, &[Op::Member], AttrKind::Member) { Some(slot) } else { None }
    }

    /// How a Load or Store touches memory.
    #[inline]
    pub fn access(&self, n: Node) -> Option<Access> {
        let attr = self.attr_if(n, &[Op::Load, Op::Store], AttrKind::Access);
        if let Attr::Access(access) = attr { Some(access) } else { None }
    }

    /// What a Cmp tests.
    #[inline]
    pub fn comparison(&self, n: Node) -> Option<Comparison> {
        if let Attr::Compare(test) = self.attr_if(n, &[Op::Cmp], AttrKind::Compare) { Some(test) } else { None }
    }

    /// What a Builtin does.
    #[inline]
    pub fn builtin(&self, n: Node) -> Option<Builtin> {
        if let Attr::Builtin(kind) = self.attr_if(n, &[Op::Builtin], AttrKind::Builtin) { Some(kind) } else { None }
    }

    /// The table of a Switch.
    pub fn table(&self, n: Node) -> Option<&SwitchTable> {
        if let Attr::Switch(table) = self.attr(n) { Some(&self.cx[table]) } else { None }
    }

    /// The signature of a Call.
    #[inline]
    pub fn call_signature(&self, n: Node) -> Option<&Signature> {
        if let Attr::Call(call) = self.attr_if(n, &[Op::Call], AttrKind::Call) { Some(&self.cx[call]) } else { None }
    }

    /// Does this division, Mulh, Conv or Cmp read integers as signed?
    #[inline]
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
        let data = self.data(n);
        (data.op == Op::Proj).then_some(data.attr as u32)
    }

    /// The Proj of this number, if anything needs it.
    #[inline]
    pub fn proj(&self, tuple: Node, number: u32) -> Option<Node> {
        self.users(tuple).find(|&user| self.proj_number(user) == Some(number))
    }

    /// The node itself, or for a Proj the node whose tuple it reads.
    #[inline]
    pub fn producer(&self, mut n: Node) -> Node {
        while self.op(n) == Op::Proj {
            n = self.input(n, 0);
        }
        n
    }

    /// The index of the parameter, if this node is an argument of the function.
    pub fn parameter(&self, n: Node) -> Option<u32> {
        let index = self.proj_number(n)?;
        let tuple = self.input(n, 0);
        (self.proj_number(tuple) == Some(proj::ARGUMENTS) && self.input(tuple, 0) == self.start()).then_some(index)
    }

    /// The users of the frame pointer, which nearly always are the addresses of slots.
    pub fn frame_users(&self) -> impl Iterator<Item = Node> + '_ {
        self.users(self.start())
            .filter(|&n| self.proj_number(n) == Some(proj::FRAME))
            .flat_map(|frame| self.users(frame))
    }

    /// The memory operand of a node that has one.
    #[inline]
    pub fn memory_input(&self, n: Node) -> Option<Node> {
        self.inputs(n).first().copied().filter(|&first| self.mode(first) == Mode::M && self.op(n) != Op::Phi)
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
        (self.op(call) == Op::Call).then(|| self.addressed(self.input(call, 1)))?
    }

    /// The arguments of a Call.
    pub fn args(&self, call: Node) -> &[Node] {
        &self.inputs(call)[2..]
    }

    /// One argument of a Call.
    pub fn arg(&self, call: Node, index: usize) -> Node {
        self.args(call)[index]
    }

    /// One result of a Call, if anything needs it.
    pub fn call_result(&self, call: Node, index: u32) -> Option<Node> {
        self.proj(self.proj(call, proj::RESULT)?, index)
    }

    /// Does the node depend on its operands alone and never trap, so that it may be merged and moved?
    #[inline]
    pub fn floats(&self, n: Node) -> bool {
        match self.op(n) {
            Op::Opaque => matches!(self.attr(n), Attr::Opaque(opaque) if opaque.effect != Effect::Any),
            Op::Builtin if !self.builtin(n).is_some_and(Builtin::is_pure) => false,
            Op::Div | Op::Mod if !self.mode(self.input(n, 1)).is_float() => false,
            Op::Builtin | Op::Div | Op::Mod => self.op(self.input(n, 0)) == Op::NoMem,
            op => self.cx.op_info(op).flags.contains(OpFlags::PURE),
        }
    }

    /// Does the node have no operands and lie in the start block, as constants do?
    #[inline]
    pub fn is_leaf(&self, n: Node) -> bool {
        self.info(n).flags.contains(OpFlags::LEAF)
    }

    /// The Phis of a block.
    #[inline]
    pub fn phis(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.members(block).take_while(|&n| self.op(n) == Op::Phi)
    }

    /// The node that ends a block: a Jmp, Cond, Switch, Return and so on, or a Call with control Projs.
    #[inline]
    pub fn terminator(&self, block: Node) -> Option<Node> {
        let mut backwards = self.ring(block, |siblings| siblings.previous);
        backwards.find(|&n| self.mode(n) == Mode::X && self.op(n) != Op::Bad).map(|n| self.producer(n))
    }

    /// Does this tuple end its block? Its results then exist only in the block's successors.
    #[inline]
    pub fn has_control_projs(&self, n: Node) -> bool {
        self.mode(n) == Mode::T && self.users(n).any(|user| self.mode(user) == Mode::X && self.op(user) == Op::Proj)
    }

    /// The block that a control edge enters, and the index of the edge among its predecessors.
    #[inline]
    pub fn target(&self, edge: Node) -> Option<(Node, usize)> {
        self.uses(edge).find(|&(user, _)| self.op(user) == Op::Block)
    }

    /// The block that predecessor `index` of `block` comes from; `None` if it is Bad.
    #[inline]
    pub fn predecessor(&self, block: Node, index: usize) -> Option<Node> {
        let edge = self.input(block, index);
        (self.op(edge) != Op::Bad).then(|| self.block(edge))
    }

    /// The block at whose end, or in which, operand `index` of `user` is needed. `None` on a Bad edge.
    #[inline]
    pub fn use_block(&self, user: Node, index: usize) -> Option<Node> {
        match self.op(user) {
            Op::Phi => self.predecessor(self.block(user), index),
            Op::End => Some(self.block(self.input(user, index))),
            _ => Some(self.block(user)),
        }
    }

    /// The constant that a Member of a struct adds to its pointer, or that an Offset, Size or Align stands for.
    #[inline]
    pub fn layout_constant(&self, n: Node) -> Option<u64> {
        if let Attr::Field(owner, index) = self.attr_if(n, &[Op::Member, Op::Offset], AttrKind::Member) {
            return Some(self.cx.element(owner, index.into())?.offset);
        }
        let Attr::Type(ty) = self.attr_if(n, &[Op::Size, Op::Align], AttrKind::Type) else { return None };
        Some(if self.op(n) == Op::Size { self.cx.layout(ty).size } else { self.cx.layout(ty).align.into() })
    }

    /// The bytes from one element of a Sel to the next.
    #[inline]
    pub fn stride(&self, sel: Node) -> Option<u64> {
        let attr = self.attr_if(sel, &[Op::Sel], AttrKind::Type);
        if let Attr::Type(element) = attr { Some(self.cx.layout(element).size) } else { None }
    }

    /// The pointer and the offset of an Add of pointer mode, whichever way round it has them.
    #[inline]
    pub fn pointer_and_offset(&self, n: Node) -> Option<(Node, Node)> {
        match *self.inputs(n) {
            [a, b] if self.op(n) == Op::Add && self.mode(n).is_pointer() => {
                Some(if self.mode(a).is_pointer() { (a, b) } else { (b, a) })
            }
            _ => None,
        }
    }

    /// What `n` computes from these values of its operands, if it is a pure op that we can evaluate.
    #[inline]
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
                    Some(self.info(n).eval?(mode, word, operands).resize(mode, false))
                }
                attr => crate::ir::evaluate(op, mode, attr, operands),
            },
        }
    }
}
