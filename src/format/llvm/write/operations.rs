//! The instructions for each op. None may yield poison where that matters, or LLVM could later change what the program
//! does. So each has only the flags that its node promises.

use super::function::{FunctionWriter, assign};
use super::operands::{Typed, Use, own, step};
use super::printer::{End, Results, put};
use super::promises::Loaded;
use crate::Result;
use crate::format::llvm::opcodes::FLOAT_PREDICATES;
use crate::ir::ops::{self, Binary, Division, Shift};
use crate::ir::{Access, Comparison, Mode, Node, Op, Promises, TypeKind, Value, shift_modulus};

/// A dynamic alloca is aligned at least as the stack is.
const STACK_ALIGN: u32 = 16;

fn volatile(access: Access) -> &'static str {
    if access.volatile { "volatile " } else { "" }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn node(&mut self, n: Node) -> Result<()> {
        let g = self.g;
        let mode = g.mode(n);
        match g.op(n) {
            Op::Proj if mode.is_data() => self.projection(n)?,
            Op::Proj | Op::Start | Op::Tuple | Op::Sync | Op::Free => {}
            Op::Load => self.load(n),
            Op::Store => self.store(n),
            Op::Jmp => self.jump(n),
            Op::Cond => self.branch(n),
            Op::Switch => self.switch(n),
            Op::IJmp => self.indirect_jump(n),
            Op::Return => self.ret(n),
            Op::Resume => self.resume(n),
            Op::Unreachable => put!(self.p, "  unreachable", End),
            Op::LandingPad => self.landing_pad(n),
            Op::Call => self.call(n)?,
            Op::Builtin => self.builtin(n),
            Op::CopyB => self.copy(n),
            Op::Opaque => self.opaque(n),
            Op::Add | Op::Member | Op::Sel | Op::Sub if mode.is_pointer() => self.address(n),
            Op::Mul | Op::Shl if self.is_written_with_its_address(n) => {}
            Op::Add => self.binary(n, "add ", Promises::NO_WRAP),
            Op::Sub => self.subtract(n),
            Op::Mul => self.binary(n, "mul ", Promises::NO_WRAP),
            Op::And => self.binary(n, "and ", Promises::empty()),
            Op::Or => self.binary(n, "or ", self.newer_flags(n, Promises::DISJOINT)),
            Op::Eor => self.binary(n, "xor ", Promises::empty()),
            Op::Mulh => self.high_product(n),
            Op::Div | Op::Mod | Op::DivMod => self.divide(n),
            Op::Shl => self.shift(n, "shl "),
            Op::Shr => self.shift(n, "lshr "),
            Op::Shrs => self.shift(n, "ashr "),
            Op::Cmp => self.compare(n),
            Op::Conv => self.convert(n),
            Op::Bitcast => self.bitcast(n)?,
            op if g.is_leaf(n) && op.built_in().is_some() && op != Op::Dummy => {}
            _ => self.simple_node(n)?,
        }
        Ok(())
    }

    /// The ops that are one instruction each.
    fn simple_node(&mut self, n: Node) -> Result<()> {
        let g = self.g;
        let mode = g.mode(n);
        if let Some(ops::Mux { selector, if_false, if_true }) = g.parts(n) {
            let flags = self.float_flags(n, n);
            assign!(
                self,
                own(n),
                "select ",
                flags,
                Typed(g, selector),
                ", ",
                Typed(g, if_true),
                ", ",
                Typed(g, if_false)
            );
        } else if let Some(ops::Minus { value }) = g.parts(n) {
            if mode.is_float() {
                assign!(self, own(n), "fneg ", self.float_flags(n, n), Typed(g, value));
            } else {
                assign!(self, own(n), "sub ", self.flags(n, Promises::NO_WRAP), mode, " 0, ", Use(g, value));
            }
        } else if let Some(ops::Not { value }) = g.parts(n) {
            assign!(self, own(n), "xor ", Typed(g, value), ", ", Value::int(mode, -1));
        } else if let Some(ops::Extract { aggregate, index }) = g.parts(n) {
            let (instruction, comma) =
                if self.is_vector(aggregate) { ("extractelement ", ", i32 ") } else { ("extractvalue ", ", ") };
            assign!(self, own(n), instruction, Typed(g, aggregate), comma, index);
        } else if let Some(ops::Insert { aggregate, element, index }) = g.parts(n) {
            let (instruction, comma) =
                if self.is_vector(aggregate) { ("insertelement ", ", i32 ") } else { ("insertvalue ", ", ") };
            assign!(self, own(n), instruction, Typed(g, aggregate), ", ", Typed(g, element), comma, index);
        } else if let Some(ops::Alloc { bytes, align, .. }) = g.parts(n) {
            assign!(
                self,
                own(n),
                "alloca i8, ",
                Typed(g, bytes),
                ", align ",
                align.max(STACK_ALIGN).next_power_of_two()
            );
        } else if let Some(ops::Confirm { value, .. }) = g.parts(n) {
            assign!(self, own(n), "freeze ", Typed(g, value));
        } else if let Some(ops::Pin { value }) = g.parts(n) {
            if mode != Mode::M {
                assign!(self, own(n), "freeze ", Typed(g, value));
            }
        } else if g.op(n).built_in().is_none() {
            return Err(self.unwritable(n, "lower this op first"));
        } else {
            return Err(self.unwritable(n, "LLVM has nothing like it"));
        }
        Ok(())
    }

    fn is_vector(&self, value: Node) -> bool {
        let cx = self.g.context();
        matches!(cx[cx.type_of(self.g.mode(value))], TypeKind::Vector(..))
    }

    /// Most Projs are named after their tuple and need no instruction.
    fn projection(&mut self, n: Node) -> Result<()> {
        let g = self.g;
        let ops::Proj { tuple, number } = g.unpack(n);
        if let Some(ops::Tuple { elements }) = g.parts(tuple) {
            assign!(self, own(n), "freeze ", Typed(g, elements[number as usize]));
            return Ok(());
        }
        let source = g.producer(tuple);
        if let Some(call) = g.call_signature(source).filter(|call| call.results.len() > 1) {
            if g.has_control_projs(source) {
                return Err(self.unwritable(source, "it has several results and may unwind"));
            }
            assign!(self, own(n), "extractvalue ", Results(&call.results), " ", own(source), ", ", number);
        }
        Ok(())
    }

    fn load(&mut self, n: Node) {
        let ops::Load { pointer, access, .. } = self.g.unpack(n);
        put!(self.p, "  ", own(n), " = load ", volatile(access), access.mode, ", ptr ", Use(self.g, pointer));
        put!(self.p, ", align ", access.align);
        self.attach_tag(n);
        put!(self.p, Loaded(self.g.access_promises(n).loaded, access.mode), End);
    }

    fn store(&mut self, n: Node) {
        let g = self.g;
        let ops::Store { pointer, value, access, .. } = g.unpack(n);
        put!(self.p, "  store ", volatile(access), Typed(g, value), ", ptr ", Use(g, pointer));
        put!(self.p, ", align ", access.align);
        self.attach_tag(n);
        put!(self.p, End);
    }

    fn binary(&mut self, n: Node, instruction: &str, integer_flags: Promises) {
        let g = self.g;
        let Binary { left, right } = g.unpack(n);
        let (prefix, allowed) = if g.mode(n).is_float() { ("f", Promises::FAST_MATH) } else { ("", integer_flags) };
        assign!(self, own(n), prefix, instruction, self.flags(n, allowed), Typed(g, left), ", ", Use(g, right));
    }

    fn subtract(&mut self, n: Node) {
        let g = self.g;
        let ops::Sub { left, right } = g.unpack(n);
        if !g.mode(left).is_pointer() {
            return self.binary(n, "sub ", Promises::NO_WRAP);
        }
        let mode = g.mode(n);
        assign!(self, step(n, ".left"), "ptrtoint ", Typed(g, left), " to ", mode);
        assign!(self, step(n, ".right"), "ptrtoint ", Typed(g, right), " to ", mode);
        assign!(self, own(n), "sub ", mode, " ", step(n, ".left"), ", ", step(n, ".right"));
    }

    fn high_product(&mut self, n: Node) {
        let g = self.g;
        let ops::Mulh { left, right, signed } = g.unpack(n);
        let mode = g.mode(n);
        let extend = if signed { "sext " } else { "zext " };
        let wide = mode.bits() * 2;
        assign!(self, step(n, ".left"), extend, Typed(g, left), " to i", wide);
        assign!(self, step(n, ".right"), extend, Typed(g, right), " to i", wide);
        assign!(self, step(n, ".all"), "mul i", wide, " ", step(n, ".left"), ", ", step(n, ".right"));
        assign!(self, step(n, ".high"), "lshr i", wide, " ", step(n, ".all"), ", ", mode.bits());
        assign!(self, own(n), "trunc i", wide, " ", step(n, ".high"), " to ", mode);
    }

    fn divide(&mut self, n: Node) {
        let g = self.g;
        let Division { dividend, divisor, signed, .. } = g.unpack(n);
        let prefix = if g.mode(dividend).is_float() {
            "f"
        } else if signed {
            "s"
        } else {
            "u"
        };
        let instruction = if g.op(n) == Op::Mod { "rem " } else { "div " };
        let may_be_exact = g.op(n) == Op::Div && g.mode(dividend).is_int();
        let flags = if may_be_exact { self.flags(n, Promises::EXACT) } else { self.float_flags(n, dividend) };
        assign!(self, own(n), prefix, instruction, flags, Typed(g, dividend), ", ", Use(g, divisor));
        if g.op(n) == Op::DivMod {
            assign!(self, step(n, ".second"), prefix, "rem ", Typed(g, dividend), ", ", Use(g, divisor));
        }
    }

    /// A count that reaches the width makes poison in LLVM, so it is masked unless it is promised not to.
    fn shift(&mut self, n: Node, instruction: &str) {
        let g = self.g;
        let Shift { value, count, modulus } = g.unpack(n);
        let mode = g.mode(n);
        let value = Typed(g, value);
        let modulus = shift_modulus(mode, modulus);
        let flags = self.flags(n, if g.op(n) == Op::Shl { Promises::NO_WRAP } else { Promises::EXACT });
        if let Some(count) = g.value(count).and_then(|count| count.as_count(mode)).filter(|&count| count < modulus) {
            return assign!(self, own(n), instruction, flags, value, ", ", count);
        }
        let count_mode = g.mode(count);
        if count_mode == mode && modulus >= mode.bits() && !self.flags(n, Promises::SMALL_COUNT).is_empty() {
            return assign!(self, own(n), instruction, flags, value, ", ", Use(g, count));
        }
        let highest = Value::from_bits(count_mode, (modulus - 1).into());
        let masked = step(n, ".masked");
        assign!(self, masked, "and ", Typed(g, count), ", ", highest);
        let mut distance = masked;
        if count_mode != mode {
            distance = step(n, ".count");
            let resize = if count_mode < mode { "zext " } else { "trunc " };
            assign!(self, distance, resize, count_mode, " ", masked, " to ", mode);
        }
        if highest.as_count(mode).is_some() {
            return assign!(self, own(n), instruction, flags, value, ", ", distance);
        }
        // The count may still reach the width; a select does not pass on the poison of the side that it leaves.
        let within = step(n, ".within");
        let beyond = step(n, ".beyond");
        let fits = step(n, ".fits");
        assign!(self, within, instruction, value, ", ", distance);
        assign!(self, fits, "icmp ult ", count_mode, " ", masked, ", ", mode.bits());
        if g.op(n) == Op::Shrs {
            assign!(self, beyond, instruction, value, ", ", mode.bits() - 1);
        } else {
            assign!(self, beyond, "freeze ", mode, " 0");
        }
        assign!(self, own(n), "select i1 ", fits, ", ", mode, " ", within, ", ", mode, " ", beyond);
    }

    fn compare(&mut self, n: Node) {
        let g = self.g;
        let ops::Cmp { left, right, comparison } = g.unpack(n);
        if g.mode(left).is_float() {
            let predicate = FLOAT_PREDICATES[usize::from(comparison.relation())];
            let flags = self.float_flags(n, left);
            return assign!(self, own(n), "fcmp ", flags, predicate, " ", Typed(g, left), ", ", Use(g, right));
        }
        match integer_predicate(comparison) {
            Some(predicate) => assign!(self, own(n), "icmp ", predicate, " ", Typed(g, left), ", ", Use(g, right)),
            None => assign!(self, own(n), "freeze i1 ", Value::from(comparison.relation() & 7 != 0)),
        }
    }

    fn convert(&mut self, n: Node) {
        let g = self.g;
        let ops::Conv { value, how } = g.unpack(n);
        let from = g.mode(value);
        let to = g.mode(n);
        let by_sign = |signed, unsigned| if how.signed { signed } else { unsigned };
        let instruction = match (from.is_float(), to.is_float()) {
            _ if from == to => "bitcast ",
            (false, false) if from.is_int() && to.is_int() && from > to => "trunc ",
            (false, false) if from.is_int() && to.is_int() => by_sign("sext ", "zext "),
            // Between integers and pointers, LLVM itself only extends with zeros.
            (false, false) if how.signed && from.bits() < to.bits() && to.is_pointer() => {
                return self.convert_twice(n, value, "sext ", to.as_int(), "inttoptr ");
            }
            (false, false) if how.signed && from.bits() < to.bits() => {
                return self.convert_twice(n, value, "ptrtoint ", from.as_int(), "sext ");
            }
            (false, false) if to.is_pointer() => "inttoptr ",
            (false, false) => "ptrtoint ",
            (false, true) => by_sign("sitofp ", "uitofp "),
            (true, false) if how.saturating => return self.saturate(n, value, how.signed),
            (true, false) => {
                assign!(self, step(n, ".step"), by_sign("fptosi ", "fptoui "), Typed(g, value), " to ", to);
                return assign!(self, own(n), "freeze ", to, " ", step(n, ".step"));
            }
            (true, true) if from.bits() == to.bits() => {
                return self.convert_twice(n, value, "fpext ", Mode::F32, "fptrunc ");
            }
            (true, true) if from.bits() < to.bits() => "fpext ",
            (true, true) => "fptrunc ",
        };
        let allowed = match instruction {
            "trunc " => Promises::NO_WRAP,
            "zext " | "uitofp " => Promises::NON_NEGATIVE,
            _ => Promises::empty(),
        };
        assign!(self, own(n), instruction, self.newer_flags(n, allowed), Typed(g, value), " to ", to);
    }

    fn convert_twice(&mut self, n: Node, value: Node, first: &str, between: Mode, second: &str) {
        assign!(self, step(n, ".step"), first, Typed(self.g, value), " to ", between);
        assign!(self, own(n), second, between, " ", step(n, ".step"), " to ", self.g.mode(n));
    }

    fn bitcast(&mut self, n: Node) -> Result<()> {
        let g = self.g;
        let ops::Bitcast { value } = g.unpack(n);
        let from = g.mode(value);
        let to = g.mode(n);
        let instruction = match (from.is_pointer(), to.is_pointer()) {
            (true, false) if to.is_int() => "ptrtoint ",
            (false, true) if from.is_int() => "inttoptr ",
            (true, false) | (false, true) => return Err(self.unwritable(n, "it is between a pointer and a float")),
            _ => "bitcast ",
        };
        assign!(self, own(n), instruction, Typed(g, value), " to ", to);
        Ok(())
    }
}

/// The predicate of `icmp`; `None` if integers always or never satisfy the comparison.
fn integer_predicate(comparison: Comparison) -> Option<&'static str> {
    const UNSIGNED: [&str; 6] = ["eq", "ult", "ule", "ugt", "uge", "ne"];
    const SIGNED: [&str; 6] = ["eq", "slt", "sle", "sgt", "sge", "ne"];
    let names = if comparison.is_signed() { SIGNED } else { UNSIGNED };
    // Integers are never unordered.
    let relation = usize::from(comparison.relation() & 7);
    names.get(relation.checked_sub(1)?).copied()
}
