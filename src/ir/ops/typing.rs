//! The rules on modes and attributes that one node must keep, whatever the rest of the graph looks like.
//!
//! [`Edit`](crate::ir::Edit) checks them as nodes are made, which also type-checks the input of every reader.

use crate::ir::ops::{self, Attribute, Binary, Division, MemberOf, Shift};
use crate::ir::{Access, Builtin, Effect, Graph, Mode, Node, Op, OpFlags, Param, Type, proj};

/// The rule that is broken, if any.
type Checked = Result<(), &'static str>;

const SAME: &str = "operands have the node's mode";
const FITS: &str = "the node's mode fits its op";
const ADDRESS: &str = "an address has pointer mode";
const SELECTOR: &str = "a selector has mode b";
const MEMORY_FIRST: &str = "the first operand is memory";

fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

impl Graph {
    /// The first rule on operands, modes and attributes that `n` breaks.
    pub fn check_node(&self, n: Node) -> Result<(), &'static str> {
        self.check_as(self.op(n), self.mode(n), self.inputs(n), n)
    }

    /// The same for a node whose op, mode and operands the caller knows. Where they are constants, little is left to do.
    #[inline(always)]
    pub(in crate::ir) fn check_as(&self, op: Op, mode: Mode, inputs: &[Node], n: Node) -> Checked {
        let info = self.context().op_info(op);
        let count = inputs.len();
        let has_enough = count == info.arity || info.flags.contains(OpFlags::VARIADIC) && count > info.arity;
        require(has_enough, "a node has as many operands as its op takes")?;
        if info.flags.contains(OpFlags::MEMORY) {
            require(self.mode(inputs[0]) == Mode::M, MEMORY_FIRST)?;
        }
        match op {
            Op::Proj => self.check_proj(inputs[0], self.proj_number(n).unwrap_or_default(), mode),
            Op::Load => self.check_load(n),
            Op::Store => self.check_store(n),
            Op::Add | Op::Sub => self.check_sum(op, mode, self.mode(inputs[0]), self.mode(inputs[1])),
            Op::Mul | Op::Minus => self.check_uniform(n, mode.is_int() || mode.is_float()),
            Op::Mulh | Op::And | Op::Or | Op::Eor | Op::Not => self.check_uniform(n, mode.is_int()),
            Op::Phi | Op::Pin => self.check_uniform(n, mode.is_data() || mode == Mode::M),
            Op::Sync => self.check_uniform(n, mode == Mode::M && count > 0),
            Op::Block => require(mode == Mode::BB && self.all_have(inputs, Mode::X), "predecessors are control edges"),
            Op::Shl | Op::Shr | Op::Shrs => {
                let Shift { value, count, .. } = self.unpack(n);
                require(self.mode(value) == mode && mode.is_int() && self.mode(count).is_int(), SAME)
            }
            Op::Cmp => {
                let Binary { left, right } = self.unpack(n);
                let are_alike = self.mode(left) == self.mode(right) && self.mode(left).is_scalar();
                require(mode == Mode::B && are_alike, "a Cmp takes two like scalars")
            }
            Op::Conv => self.check_conv(n),
            Op::Bitcast => {
                let ops::Bitcast { value } = self.unpack(n);
                require(self.context().can_bitcast(self.mode(value), mode), "a Bitcast keeps the width")
            }
            Op::Mux => {
                let ops::Mux { selector, if_false, if_true } = self.unpack(n);
                require(self.mode(selector) == Mode::B, SELECTOR)?;
                require(self.all_have(&[if_false, if_true], mode) && mode.is_data(), SAME)
            }
            Op::Member => self.check_member(n),
            Op::Sel => {
                let ops::Sel { pointer, index, .. } = self.unpack(n);
                let fits = mode.is_pointer() && self.mode(pointer) == mode && self.mode(index).is_int();
                require(fits, "a Sel takes a pointer and an index")
            }
            Op::Extract => {
                let ops::Extract { aggregate, index } = self.unpack(n);
                self.check_element(aggregate, index, mode)
            }
            Op::Insert => {
                let ops::Insert { aggregate, element, index } = self.unpack(n);
                require(self.mode(aggregate) == mode, SAME)?;
                self.check_element(aggregate, index, self.mode(element))
            }
            Op::Confirm => {
                let ops::Confirm { value, .. } = self.unpack(n);
                require(self.mode(value) == mode && mode.is_scalar(), SAME)
            }
            Op::Call => {
                let ops::Call { callee, arguments, signature, .. } = self.unpack(n);
                require(mode == Mode::T && self.mode(callee).is_pointer(), ADDRESS)?;
                require(self.fit(arguments, &self.context()[signature].params), "arguments fit the signature")
            }
            Op::Const | Op::Unknown => require(mode.is_data(), FITS),
            Op::Address => require(mode.is_pointer(), ADDRESS),
            Op::Jmp | Op::Unreachable | Op::Resume | Op::End => require(mode == Mode::X, FITS),
            Op::Cond => {
                let ops::Cond { selector } = self.unpack(n);
                require(mode == Mode::T && self.mode(selector) == Mode::B, SELECTOR)
            }
            _ => self.check_rare_node(n),
        }
    }

    fn check_rare_node(&self, n: Node) -> Checked {
        let mode = self.mode(n);
        match self.op(n) {
            Op::Div | Op::Mod | Op::DivMod => {
                let Division { dividend, divisor, .. } = self.unpack(n);
                let number = self.mode(dividend);
                let are_alike = self.mode(divisor) == number && (number.is_int() || number.is_float());
                require(mode == Mode::T && are_alike, "a division takes two like numbers")
            }
            Op::CopyB => {
                let ops::CopyB { destination, source, .. } = self.unpack(n);
                let are_pointers = self.mode(destination).is_pointer() && self.mode(source).is_pointer();
                require(mode == Mode::M && are_pointers, ADDRESS)
            }
            Op::Free => {
                let ops::Free { pointer, .. } = self.unpack(n);
                require(mode == Mode::M && self.mode(pointer).is_pointer(), ADDRESS)
            }
            Op::Alloc => {
                let ops::Alloc { bytes, .. } = self.unpack(n);
                require(mode == Mode::T && self.mode(bytes).is_int(), "a size is an integer")
            }
            Op::Builtin => {
                let ops::Builtin { builtin, arguments, .. } = self.unpack(n);
                require(mode == Mode::T && self.builtin_takes(builtin, arguments), "arguments fit the builtin")
            }
            Op::Return => {
                let ops::Return { results, .. } = self.unpack(n);
                let fits = self.fit(results, &self.signature().results);
                require(mode == Mode::X && fits, "results fit the function's signature")
            }
            Op::Switch => {
                let ops::Switch { selector, .. } = self.unpack(n);
                require(mode == Mode::T && self.mode(selector).is_int(), "a Switch takes an integer")
            }
            Op::IJmp => {
                let ops::IJmp { target } = self.unpack(n);
                require(mode == Mode::X && self.mode(target).is_pointer(), ADDRESS)
            }
            Op::Opaque => {
                let ops::Opaque { opaque, .. } = self.unpack(n);
                match opaque.effect {
                    Effect::Any => require(mode == Mode::T && self.memory_input(n).is_some(), MEMORY_FIRST),
                    _ => require(mode.is_data(), FITS),
                }
            }
            Op::Offset | Op::Size | Op::Align => require(mode.is_int() && self.layout_constant(n).is_some(), FITS),
            Op::NoMem => require(mode == Mode::M, FITS),
            Op::Start | Op::Tuple => require(mode == Mode::T, FITS),
            Op::Bad | Op::Dummy => require(mode != Mode::BB, FITS),
            op if self.context().is_freed(op) => Err("an op is registered before it is used"),
            _ if self.is(n, OpFlags::MEMORY) => require(mode == Mode::T, FITS),
            _ => require(mode.is_data(), FITS),
        }
    }

    fn all_have(&self, nodes: &[Node], mode: Mode) -> bool {
        nodes.iter().all(|&n| self.mode(n) == mode)
    }

    fn fit(&self, values: &[Node], params: &[Param]) -> bool {
        values.iter().map(|&value| self.mode(value)).eq(params.iter().map(|param| param.mode))
    }

    /// Checks a node whose operands have its own mode.
    fn check_uniform(&self, n: Node, mode_fits: bool) -> Checked {
        require(self.all_have(self.inputs(n), self.mode(n)), SAME)?;
        require(mode_fits, FITS)
    }

    #[inline(always)]
    fn check_load(&self, n: Node) -> Checked {
        let ops::Load { pointer, access, .. } = self.unpack(n);
        self.check_access(n, pointer, access)
    }

    #[inline(always)]
    fn check_store(&self, n: Node) -> Checked {
        let ops::Store { pointer, value, access, .. } = self.unpack(n);
        self.check_access(n, pointer, access)?;
        require(self.mode(value) == access.mode, "a stored value has the mode of the access")
    }

    #[inline(always)]
    fn check_access(&self, n: Node, pointer: Node, access: Access) -> Checked {
        require(self.mode(pointer).is_pointer(), ADDRESS)?;
        require(self.mode(n) == Mode::T && access.mode.is_data(), FITS)
    }

    #[inline(always)]
    fn check_sum(&self, op: Op, mode: Mode, left: Mode, right: Mode) -> Checked {
        if op == Op::Add && mode.is_pointer() {
            let moves_pointer = left == mode && right.is_int() || right == mode && left.is_int();
            return require(moves_pointer, "an Add of pointer mode has one pointer and one integer");
        }
        if op == Op::Sub && left.is_pointer() {
            let fits = mode == left && right.is_int() || mode.is_int() && right == left;
            return require(fits, "a pointer less an integer is a pointer, and less a pointer an integer");
        }
        require(left == mode && right == mode, SAME)?;
        require(mode.is_int() || mode.is_float(), FITS)
    }

    fn check_conv(&self, n: Node) -> Checked {
        let ops::Conv { value, .. } = self.unpack(n);
        let (from, to) = (self.mode(value), self.mode(n));
        let crosses = from.is_pointer() && to.is_float() || from.is_float() && to.is_pointer();
        let is_sound = from.is_scalar() && to.is_scalar() && !crosses;
        require(is_sound, "a Conv is between scalars, and not between a pointer and a float")
    }

    fn check_member(&self, n: Node) -> Checked {
        let ops::Member { pointer, member } = self.unpack(n);
        require(self.mode(n).is_pointer() && self.mode(pointer) == self.mode(n), ADDRESS)?;
        match member {
            MemberOf::Frame(slot) => require(
                slot.index() < self.slots().len() && self.is_from_start(pointer, proj::FRAME),
                "a Member of a slot takes the frame pointer and names a slot of this frame",
            ),
            MemberOf::Struct { .. } => require(self.layout_constant(n).is_some(), "a Member names a field that exists"),
        }
    }

    fn check_element(&self, aggregate: Node, index: u32, element: Mode) -> Checked {
        let cx = self.context();
        let field = cx.element(cx.type_of(self.mode(aggregate)), index.into());
        require(field.is_some_and(|field| field.ty == cx.type_of(element)), "the aggregate has such an element")
    }

    fn builtin_takes(&self, builtin: Builtin, arguments: &[Node]) -> bool {
        use Builtin as B;
        if arguments.len() != builtin.arity() {
            return false;
        }
        let of = |index: usize| self.mode(arguments[index]);
        let alike = || self.all_have(arguments, of(0));
        match builtin {
            B::MemCopy | B::MemMove => of(0).is_pointer() && of(1).is_pointer() && of(2).is_int(),
            B::MemSet => of(0).is_pointer() && of(1) == Mode::I8 && of(2).is_int(),
            B::StackSave | B::Trap | B::OptimisedAgain => true,
            B::StackRestore | B::LifetimeStart | B::LifetimeEnd => of(0).is_pointer(),
            B::FAbs | B::CopySign | B::Floor | B::Ceil | B::Trunc | B::Round | B::FMulAdd => {
                of(0).is_float() && alike()
            }
            B::Bswap => of(0).is_int() && of(0).bits().is_multiple_of(16),
            _ => of(0).is_int() && alike(),
        }
    }

    #[inline(always)]
    fn check_proj(&self, tuple: Node, number: u32, mode: Mode) -> Checked {
        require(self.mode(tuple) == Mode::T, "a Proj reads a tuple")?;
        require(self.has_element(tuple, number, mode), "a Proj has the number and mode of an element of its tuple")
    }

    /// Has the tuple an element of this number and mode?
    #[inline(always)]
    fn has_element(&self, tuple: Node, number: u32, mode: Mode) -> bool {
        match (self.op(tuple), number) {
            (Op::Load | Op::Store | Op::Call, proj::MEMORY) => mode == Mode::M,
            (Op::Load, proj::RESULT) => Access::of(self, tuple).is_some_and(|access| access.mode == mode),
            (Op::Cond, proj::FALSE | proj::TRUE) => mode == Mode::X,
            _ => self.has_rarer_element(tuple, number, mode),
        }
    }

    #[inline(never)]
    fn has_rarer_element(&self, tuple: Node, number: u32, mode: Mode) -> bool {
        match (self.op(tuple), number) {
            (Op::Switch, _) => mode == Mode::X,
            (Op::Cond, _) => false,
            (Op::Tuple, _) => self.inputs(tuple).get(number as usize).is_some_and(|&it| self.mode(it) == mode),
            (Op::Proj, _) => self.has_inner_element(tuple, number, mode),
            (Op::Bad | Op::Dummy, _) => true,
            (_, proj::MEMORY) => mode == Mode::M,
            (Op::Start, proj::FRAME) | (Op::Alloc, proj::RESULT) => mode.is_pointer(),
            (Op::Start, proj::ARGUMENTS) | (Op::Call, proj::RESULT) => mode == Mode::T,
            (Op::Call, proj::NORMAL | proj::UNWIND) | (Op::Raise, proj::RESULT) => mode == Mode::X,
            (Op::Div | Op::Mod | Op::DivMod, proj::RESULT) | (Op::DivMod, proj::SECOND) => {
                self.mode(self.unpack::<Division>(tuple).dividend) == mode
            }
            (Op::Builtin, _) => self.builtin_yields(tuple, number, mode),
            (Op::LandingPad, proj::RESULT) => mode.is_data(),
            (op, _) => {
                let has_any_results = matches!(op, Op::Opaque | Op::ASM) || op.built_in().is_none();
                has_any_results && (mode == Mode::X || self.context().type_of(mode) != Type::VOID)
            }
        }
    }

    /// The same for the tuple of a Call's results, or of the function's arguments.
    fn has_inner_element(&self, inner: Node, number: u32, mode: Mode) -> bool {
        let ops::Proj { tuple: source, .. } = self.unpack(inner);
        let listed = match self.call_signature(source) {
            Some(signature) => &signature.results,
            None if source == self.start() => &self.signature().params,
            None => return true,
        };
        listed.get(number as usize).is_some_and(|param| param.mode == mode)
    }

    fn builtin_yields(&self, n: Node, number: u32, mode: Mode) -> bool {
        let ops::Builtin { builtin, arguments, .. } = self.unpack(n);
        match (number, arguments) {
            (proj::RESULT, &[first, ..]) if builtin.is_pure() => {
                // libFirm's bit counts yield an int whatever they count in.
                mode == self.mode(first) || mode.is_int() && self.mode(first).is_int()
            }
            (proj::RESULT, _) if builtin == Builtin::OptimisedAgain => mode == Mode::B,
            (proj::RESULT, _) => builtin == Builtin::StackSave && mode.is_pointer(),
            (proj::SECOND, _) => builtin.reports_overflow() && mode == Mode::B,
            _ => false,
        }
    }
}
