//! The rules on modes and attributes that one node must keep, whatever the rest of the graph looks like.
//!
//! [`Edit`](crate::ir::Edit) checks them as nodes are made, which also type-checks the input of every reader.

use crate::ir::{Attr, Builtin, Effect, Graph, Mode, Node, Op, OpFlags, Type, proj};

pub(in crate::ir) type Checked = Result<(), &'static str>;

#[inline]
fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

impl Graph {
    /// The first rule on operands, modes and attributes that `n` breaks.
    #[inline]
    pub fn check_node(&self, n: Node) -> Result<(), &'static str> {
        let (op, info, mode, inputs) = (self.op(n), self.info(n), self.mode(n), self.inputs(n));
        let enough = inputs.len() == info.arity || info.flags.contains(OpFlags::VARIADIC) && inputs.len() > info.arity;
        require(enough, "a node has as many operands as its op takes")?;
        let of = |index: usize| self.mode(inputs[index]);
        let all = |mode: Mode| inputs.iter().all(|&input| self.mode(input) == mode);
        if info.flags.contains(OpFlags::MEMORY) {
            require(of(0) == Mode::M, "the first operand is memory")?;
        }
        const SAME: &str = "operands have the node's mode";
        const FITS: &str = "the node's mode fits its op";
        const ADDRESS: &str = "an address has pointer mode";
        let is_number = mode.is_int() || mode.is_float();
        match op {
            Op::Proj => self.check_proj(n),
            Op::Load | Op::Store => {
                let accessed = self.access(n).map_or(Mode::M, |access| access.mode);
                require(of(1).is_pointer(), ADDRESS)?;
                require(op == Op::Load || of(2) == accessed, "a stored value has the mode of the access")?;
                require(mode == Mode::T && accessed.is_data(), FITS)
            }
            Op::Block => require(mode == Mode::BB && all(Mode::X), "predecessors are control edges"),
            Op::Phi => require(all(mode) && (mode.is_data() || mode == Mode::M), SAME),
            Op::Add if mode.is_pointer() => require(
                of(0) == mode && of(1).is_int() || of(1) == mode && of(0).is_int(),
                "an Add of pointer mode has one pointer and one integer",
            ),
            Op::Sub if of(0).is_pointer() => require(
                mode == of(0) && of(1).is_int() || mode.is_int() && of(1) == of(0),
                "a pointer less an integer is a pointer, and less a pointer an integer",
            ),
            Op::Add | Op::Sub | Op::Mul | Op::Minus => require(all(mode), SAME).and(require(is_number, FITS)),
            Op::Mulh | Op::And | Op::Or | Op::Eor | Op::Not => {
                require(all(mode), SAME).and(require(mode.is_int(), FITS))
            }
            Op::Shl | Op::Shr | Op::Shrs => require(of(0) == mode && mode.is_int() && of(1).is_int(), SAME),
            Op::Cmp => require(mode == Mode::B && of(0) == of(1) && of(0).is_scalar(), "a Cmp takes two like scalars"),
            Op::Conv => {
                let crosses = |a: Mode, b: Mode| a.is_pointer() && b.is_float();
                let is_sound = mode.is_scalar() && of(0).is_scalar() && !crosses(mode, of(0)) && !crosses(of(0), mode);
                require(is_sound, "a Conv is between scalars, and not between a pointer and a float")
            }
            Op::Bitcast => require(mode.is_scalar() && mode.bits() == of(0).bits(), "a Bitcast keeps the width"),
            Op::Mux => {
                require(of(0) == Mode::B, "a selector has mode b")?;
                require(of(1) == mode && of(2) == mode && mode.is_data(), SAME)
            }
            Op::Member => {
                require(mode.is_pointer() && of(0) == mode, ADDRESS)?;
                match self.slot(n) {
                    Some(slot) => require(
                        slot.index() < self.frame.len() && self.is_frame(inputs[0]),
                        "a Member of a slot takes the frame pointer and names a slot of this frame",
                    ),
                    None => require(self.layout_constant(n).is_some(), "a Member names a field that exists"),
                }
            }
            Op::Sel => {
                require(mode.is_pointer() && of(0) == mode && of(1).is_int(), "a Sel takes a pointer and an index")
            }
            Op::Extract | Op::Insert => {
                let Attr::Number(index) = self.attr(n) else { return Ok(()) };
                let element = self.cx.element(self.cx.type_of(of(0)), index.into()).map(|field| field.ty);
                let given = if op == Op::Insert { of(1) } else { mode };
                require(op == Op::Extract || mode == of(0), SAME)?;
                require(element == Some(self.cx.type_of(given)), "the aggregate has such an element")
            }
            Op::Pin => require(all(mode) && (mode.is_data() || mode == Mode::M), SAME),
            Op::Confirm => require(of(0) == mode && mode.is_scalar(), SAME),
            Op::Sync => require(mode == Mode::M && all(mode) && !inputs.is_empty(), SAME),
            Op::Div | Op::Mod | Op::DivMod => require(
                mode == Mode::T && of(1) == of(2) && (of(1).is_int() || of(1).is_float()),
                "a division takes two like numbers",
            ),
            Op::CopyB => require(mode == Mode::M && of(1).is_pointer() && of(2).is_pointer(), ADDRESS),
            Op::Free => require(mode == Mode::M && of(1).is_pointer(), ADDRESS),
            Op::Alloc => require(mode == Mode::T && of(1).is_int(), "a size is an integer"),
            Op::Call => {
                require(mode == Mode::T && of(1).is_pointer(), ADDRESS)?;
                let params = self.call_signature(n).map_or(&[][..], |signature| &signature.params);
                require(params.iter().map(|p| p.mode).eq((2..inputs.len()).map(of)), "arguments fit the signature")
            }
            Op::Builtin => {
                let fits = self.builtin(n).is_some_and(|builtin| self.builtin_takes(builtin, &inputs[1..]));
                require(mode == Mode::T && fits, "arguments fit the builtin")
            }
            Op::Return => require(
                mode == Mode::X && self.signature().results.iter().map(|r| r.mode).eq((1..inputs.len()).map(of)),
                "results fit the function's signature",
            ),
            Op::Cond => require(mode == Mode::T && of(0) == Mode::B, "a selector has mode b"),
            Op::Switch => require(mode == Mode::T && of(0).is_int(), "a Switch takes an integer"),
            Op::IJmp => require(mode == Mode::X && of(0).is_pointer(), ADDRESS),
            Op::Jmp | Op::Unreachable | Op::Resume | Op::End => require(mode == Mode::X, FITS),
            Op::Const | Op::Unknown => require(mode.is_data(), FITS),
            Op::Address => require(mode.is_pointer(), ADDRESS),
            Op::Offset | Op::Size | Op::Align => require(mode.is_int() && self.layout_constant(n).is_some(), FITS),
            Op::NoMem => require(mode == Mode::M, FITS),
            Op::Start | Op::Tuple | Op::LandingPad | Op::Raise | Op::ASM => require(mode == Mode::T, FITS),
            Op::Opaque => match self.attr(n) {
                Attr::Opaque(opaque) if opaque.effect == Effect::Any => {
                    require(mode == Mode::T && self.memory_input(n).is_some(), "the first operand is memory")
                }
                _ => require(mode.is_data(), FITS),
            },
            Op::Bad | Op::Dummy => require(mode != Mode::BB, FITS),
            _ if info.flags.contains(OpFlags::MEMORY) => require(mode == Mode::T, FITS),
            _ => require(mode.is_data() && !self.cx.is_freed(op), "the op is registered, and yields a value"),
        }
    }

    fn is_frame(&self, n: Node) -> bool {
        self.proj_number(n) == Some(proj::FRAME) && self.input(n, 0) == self.start()
    }

    fn builtin_takes(&self, builtin: Builtin, arguments: &[Node]) -> bool {
        use Builtin as B;
        let of = |index: usize| self.mode(arguments[index]);
        let alike = || (1..arguments.len()).all(|index| of(index) == of(0));
        arguments.len() == builtin.arity()
            && match builtin {
                B::MemCopy | B::MemMove => of(0).is_pointer() && of(1).is_pointer() && of(2).is_int(),
                B::MemSet => of(0).is_pointer() && of(1) == Mode::I8 && of(2).is_int(),
                B::StackSave | B::Trap => true,
                B::StackRestore | B::LifetimeStart | B::LifetimeEnd => of(0).is_pointer(),
                B::FAbs | B::CopySign | B::Floor | B::Ceil | B::Trunc | B::Round | B::FMulAdd => {
                    of(0).is_float() && alike()
                }
                B::Bswap => of(0).is_int() && of(0).bits().is_multiple_of(16),
                _ => of(0).is_int() && alike(),
            }
    }

    #[inline]
    pub(in crate::ir) fn check_proj(&self, n: Node) -> Checked {
        let (tuple, number, mode) = (self.input(n, 0), self.data(n).attr as u32, self.mode(n));
        require(self.mode(tuple) == Mode::T, "a Proj reads a tuple")?;
        let of = |index| self.mode(self.input(tuple, index));
        let fits = match (self.op(tuple), number) {
            (Op::Switch, _) | (Op::Cond, proj::FALSE | proj::TRUE) => mode == Mode::X,
            (Op::Cond, _) => false,
            (Op::Tuple, _) => {
                self.inputs(tuple).get(number as usize).is_some_and(|&element| self.mode(element) == mode)
            }
            (Op::Proj, _) => {
                let source = self.input(tuple, 0);
                let listed = match self.call_signature(source) {
                    Some(signature) => &signature.results,
                    None if source == self.start() => &self.signature().params,
                    None => return Ok(()),
                };
                listed.get(number as usize).is_some_and(|param| param.mode == mode)
            }
            (Op::Bad | Op::Dummy, _) => true,
            (_, proj::MEMORY) => mode == Mode::M,
            (Op::Start, proj::FRAME) | (Op::Alloc, proj::RESULT) => mode.is_pointer(),
            (Op::Start, proj::ARGUMENTS) | (Op::Call, proj::RESULT) => mode == Mode::T,
            (Op::Call, proj::NORMAL | proj::UNWIND) => mode == Mode::X,
            (Op::Load, proj::RESULT) => self.access(tuple).is_some_and(|access| access.mode == mode),
            (Op::Div | Op::Mod | Op::DivMod, proj::RESULT) | (Op::DivMod, proj::SECOND) => mode == of(1),
            (Op::Builtin, proj::RESULT) => match self.builtin(tuple) {
                // libFirm's bit counts yield an int whatever they count in.
                Some(builtin) if builtin.is_pure() => mode == of(1) || mode.is_int() && of(1).is_int(),
                builtin => builtin == Some(Builtin::StackSave) && mode.is_pointer(),
            },
            (Op::Builtin, proj::SECOND) => {
                mode == Mode::B && self.builtin(tuple).is_some_and(Builtin::reports_overflow)
            }
            (Op::Raise, proj::RESULT) => mode == Mode::X,
            (Op::LandingPad, proj::RESULT) => mode.is_data(),
            (op, _) => {
                let is_open = matches!(op, Op::Opaque | Op::ASM) || op.built_in().is_none();
                is_open && (mode == Mode::X || self.cx.type_of(mode) != Type::VOID)
            }
        };
        require(fits, "a Proj has the number and mode of an element of its tuple")
    }
}
