//! The instructions for each op. None of them may yield poison, or LLVM could later change what the program does.

use super::function::{Destination, FunctionWriter, Own, Typed, Use, constant_address, fill, predicate};
use super::printer::{Print, Results, put};
use crate::Result;
use crate::format::llvm::intrinsics::name_of;
use crate::ir::{Attr, Builtin, CallFlags, Conversion, Effect, Mode, Node, Op, Opaque, Signature, Value, proj};

/// Writes the line `name = parts`.
macro_rules! assign {
    ($writer:expr, $name:expr, $($part:expr),*) => {
        put!(*$writer.p, "  ", $name, " = ", $($part,)* "\n")
    };
}

impl FunctionWriter<'_, '_> {
    #[inline]
    pub(super) fn node(&mut self, n: Node) -> Result<()> {
        let (g, own) = (self.g, Own(n, ""));
        let (op, mode) = (g.op(n), g.mode(n));
        let (value, typed) = (|n| Use(g, n), |n| Typed(g, n));
        let volatile = |is_volatile| if is_volatile { "volatile " } else { "" };
        match (op, g.inputs(n)) {
            (Op::Proj, &[tuple]) if mode.is_data() && g.op(tuple) != Op::Load => self.projection(n, tuple)?,
            (Op::Proj | Op::Start | Op::Tuple | Op::Sync | Op::Free, _) => {}
            (Op::Load, &[_, pointer]) if let Some(access) = g.access(n) => {
                assign!(
                    self,
                    own,
                    "load ",
                    volatile(access.volatile),
                    access.mode,
                    ", ptr ",
                    value(pointer),
                    ", align ",
                    access.align
                );
            }
            (Op::Store, &[_, pointer, stored]) if let Some(access) = g.access(n) => {
                put!(*self.p, "  store ", volatile(access.volatile), typed(stored), ", ptr ", value(pointer));
                put!(*self.p, ", align ", access.align, "\n");
            }
            (Op::Jmp | Op::Cond | Op::Switch | Op::IJmp | Op::Return, _) => self.terminator(n),
            (Op::Call, _) if let Some(signature) = g.call_signature(n) => self.call(n, signature),
            (Op::Add | Op::Member | Op::Sel | Op::Sub, _) if mode.is_pointer() => self.address(n),
            (Op::Cmp, &[left, right]) if let Some(comparison) = g.comparison(n) => {
                match predicate(comparison, g.mode(left)) {
                    Some((instruction, test)) => {
                        assign!(self, own, instruction, test, " ", typed(left), ", ", value(right))
                    }
                    None => assign!(self, own, "freeze i1 ", Value::from(comparison.relation() & 7 != 0)),
                }
            }
            (Op::Conv, &[from]) if let Attr::Convert(how) = g.attr(n) => self.convert(n, from, how),
            (Op::Sub, &[left, right]) if g.mode(left).is_pointer() => {
                assign!(self, Own(n, ".left"), "ptrtoint ", typed(left), " to ", mode);
                assign!(self, Own(n, ".right"), "ptrtoint ", typed(right), " to ", mode);
                assign!(self, own, "sub ", mode, " ", Own(n, ".left"), ", ", Own(n, ".right"));
            }
            (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Eor, &[left, right]) => {
                let name = match op {
                    Op::Add => "add ",
                    Op::Sub => "sub ",
                    Op::Mul => "mul ",
                    Op::And => "and ",
                    Op::Or => "or ",
                    _ => "xor ",
                };
                assign!(self, own, if mode.is_float() { "f" } else { "" }, name, typed(left), ", ", value(right));
            }
            (Op::Shl | Op::Shr | Op::Shrs, &[shifted, count]) => self.shift(n, shifted, count),
            (Op::Minus, &[operand]) if mode.is_float() => assign!(self, own, "fneg ", typed(operand)),
            (Op::Minus, &[operand]) => assign!(self, own, "sub ", mode, " 0, ", value(operand)),
            (Op::Not, &[operand]) => assign!(self, own, "xor ", typed(operand), ", ", Value::int(mode, -1)),
            (Op::Mux, &[selector, no, yes]) => {
                assign!(self, own, "select ", typed(selector), ", ", typed(yes), ", ", typed(no))
            }
            _ if g.is_leaf(n) && op.built_in().is_some() && op != Op::Dummy => {}
            _ => self.rare_node(n)?,
        }
        Ok(())
    }

    fn rare_node(&mut self, n: Node) -> Result<()> {
        let (g, own, mode) = (self.g, Own(n, ""), self.g.mode(n));
        let (value, typed) = (|n| Use(g, n), |n| Typed(g, n));
        match (g.op(n), g.inputs(n), g.attr(n)) {
            (Op::Pin, ..) if mode == Mode::M => {}
            (Op::Pin | Op::Confirm, &[operand, ..], _) => assign!(self, own, "freeze ", typed(operand)),
            (Op::Bitcast, &[from], _) => {
                let name = match (g.mode(from).is_pointer(), mode.is_pointer()) {
                    (true, false) if mode.is_int() => "ptrtoint ",
                    (false, true) if g.mode(from).is_int() => "inttoptr ",
                    (true, false) | (false, true) => {
                        return Err(self.unwritable(n, "it is between a pointer and a float"));
                    }
                    _ => "bitcast ",
                };
                assign!(self, own, name, typed(from), " to ", mode);
            }
            (Op::Mulh, &[left, right], Attr::Signed(signed)) => {
                let (extend, wide) = (if signed { "sext " } else { "zext " }, mode.bits() * 2);
                assign!(self, Own(n, ".left"), extend, typed(left), " to i", wide);
                assign!(self, Own(n, ".right"), extend, typed(right), " to i", wide);
                assign!(self, Own(n, ".all"), "mul i", wide, " ", Own(n, ".left"), ", ", Own(n, ".right"));
                assign!(self, Own(n, ".high"), "lshr i", wide, " ", Own(n, ".all"), ", ", mode.bits());
                assign!(self, own, "trunc i", wide, " ", Own(n, ".high"), " to ", mode);
            }
            (op, &[_, left, right], Attr::Signed(signed)) if op.is_division() => {
                let sign = if g.mode(left).is_float() {
                    "f"
                } else if signed {
                    "s"
                } else {
                    "u"
                };
                assign!(self, own, sign, if op == Op::Mod { "rem " } else { "div " }, typed(left), ", ", value(right));
                if op == Op::DivMod {
                    assign!(self, Own(n, ".second"), sign, "rem ", typed(left), ", ", value(right));
                }
            }
            (Op::Extract, &[whole], Attr::Number(index)) => {
                assign!(self, own, "extractvalue ", typed(whole), ", ", index)
            }
            (Op::Insert, &[whole, part], Attr::Number(index)) => {
                assign!(self, own, "insertvalue ", typed(whole), ", ", typed(part), ", ", index);
            }
            (Op::Alloc, &[_, bytes], Attr::Number(align)) => {
                assign!(self, own, "alloca i8, ", typed(bytes), ", align ", align.max(16).next_power_of_two());
            }
            (Op::CopyB, &[_, to, from], Attr::Copy(copy)) => {
                let length = g.context().target().offset();
                let name = self.declare("void", &format!("memcpy.p0.p0.{length}"), &format!("ptr, ptr, {length}, i1"));
                put!(
                    *self.p,
                    "  call ",
                    name.as_str(),
                    "(ptr align ",
                    copy.align,
                    " ",
                    value(to),
                    ", ptr align ",
                    copy.align
                );
                put!(
                    *self.p,
                    " ",
                    value(from),
                    ", ",
                    length,
                    " ",
                    copy.size,
                    ", i1 ",
                    Value::from(copy.volatile),
                    ")\n"
                );
            }
            (Op::Builtin, &[_, ref arguments @ ..], Attr::Builtin(builtin)) => self.builtin(n, builtin, arguments),
            (Op::Unreachable, ..) => "  unreachable\n".print(self.p),
            (Op::Resume, &[_, personality, exception], _) => {
                self.personality = Some(personality);
                put!(*self.p, "  resume ", typed(exception), "\n");
            }
            (Op::LandingPad, &[_, personality, ref clauses @ ..], Attr::Opaque(opaque)) => {
                self.personality = Some(personality);
                match g.proj(n, proj::RESULT) {
                    Some(exception) => put!(*self.p, "  ", own, " = landingpad ", g.mode(exception), " "),
                    None => "  landingpad { ptr, i32 } ".print(self.p),
                }
                fill(self.p, g, opaque.text, clauses, |_, _| {});
                "\n".print(self.p);
            }
            (Op::Opaque, _, Attr::Opaque(opaque)) => self.opaque(n, opaque),
            (op, ..) if op.built_in().is_none() => return Err(self.unwritable(n, "lower this op first")),
            _ => return Err(self.unwritable(n, "LLVM has nothing like it")),
        }
        Ok(())
    }

    /// Most Projs are named after their tuple and need no instruction.
    fn projection(&mut self, n: Node, tuple: Node) -> Result<()> {
        let (g, number) = (self.g, self.g.proj_number(n).unwrap_or(0));
        let source = g.producer(tuple);
        match g.call_signature(source) {
            Some(call) if call.results.len() > 1 && g.has_control_projs(source) => {
                return Err(self.unwritable(source, "it has several results and may unwind"));
            }
            Some(call) if call.results.len() > 1 => {
                assign!(self, Own(n, ""), "extractvalue ", Results(&call.results), " ", Own(source, ""), ", ", number);
            }
            _ if g.op(tuple) == Op::Tuple => {
                assign!(self, Own(n, ""), "freeze ", Typed(g, g.input(tuple, number as usize)))
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn address(&mut self, n: Node) {
        let (g, own) = (self.g, Own(n, ""));
        if g.slot(n).is_some() || g.op(n) != Op::Sub && constant_address(g, n).is_some() {
            return;
        }
        let (pointer, step) = (Use(g, g.input(n, 0)), "getelementptr i8, ptr ");
        match (g.pointer_and_offset(n), g.stride(n), g.layout_constant(n)) {
            (Some((pointer, offset)), ..) => assign!(self, own, step, Use(g, pointer), ", ", Typed(g, offset)),
            (_, Some(stride), _) => {
                assign!(self, own, "getelementptr [", stride, " x i8], ptr ", pointer, ", ", Typed(g, g.input(n, 1)));
            }
            (.., Some(offset)) => assign!(self, own, step, pointer, ", ", g.mode(n).as_int(), " ", offset),
            _ => {
                let (offset, back) = (g.input(n, 1), Own(n, ".back"));
                // The offset is extended before it is negated.
                assign!(self, Own(n, ".wide"), "sext ", Typed(g, offset), " to i256");
                assign!(self, back, "sub i256 0, ", Own(n, ".wide"));
                assign!(self, own, step, pointer, ", i256 ", back);
            }
        }
    }

    fn shift(&mut self, n: Node, shifted: Node, count: Node) {
        let (g, own, mode) = (self.g, Own(n, ""), self.g.mode(n));
        let name = match g.op(n) {
            Op::Shl => "shl ",
            Op::Shr => "lshr ",
            _ => "ashr ",
        };
        let modulus = match g.attr(n) {
            Attr::Shift(Some(modulus)) => modulus.into(),
            _ => mode.bits().next_power_of_two(),
        };
        if let Some(count) = g.value(count).and_then(|count| count.as_count(mode)).filter(|&count| count < modulus) {
            return assign!(self, own, name, Typed(g, shifted), ", ", count);
        }
        let (masked, last) = (Own(n, ".masked"), Value::from_bits(g.mode(count), (modulus - 1).into()));
        assign!(self, masked, "and ", Typed(g, count), ", ", last);
        let mut by = masked;
        if g.mode(count) != mode {
            by = Own(n, ".count");
            assign!(
                self,
                by,
                if g.mode(count) < mode { "zext " } else { "trunc " },
                g.mode(count),
                " ",
                masked,
                " to ",
                mode
            );
        }
        if last.as_count(mode).is_some() {
            return assign!(self, own, name, Typed(g, shifted), ", ", by);
        }
        // The count may still reach the width; a select does not pass on the poison of the side that it leaves.
        assign!(self, Own(n, ".within"), name, Typed(g, shifted), ", ", by);
        assign!(self, Own(n, ".fits"), "icmp ult ", g.mode(count), " ", masked, ", ", mode.bits());
        match g.op(n) {
            Op::Shrs => assign!(self, Own(n, ".beyond"), name, Typed(g, shifted), ", ", mode.bits() - 1),
            _ => assign!(self, Own(n, ".beyond"), "freeze ", mode, " 0"),
        }
        assign!(
            self,
            own,
            "select i1 ",
            Own(n, ".fits"),
            ", ",
            mode,
            " ",
            Own(n, ".within"),
            ", ",
            mode,
            " ",
            Own(n, ".beyond")
        );
    }

    #[inline]
    fn convert(&mut self, n: Node, operand: Node, how: Conversion) {
        let (own, step, source) = (Own(n, ""), Own(n, ".step"), Typed(self.g, operand));
        let (from, to) = (self.g.mode(operand), self.g.mode(n));
        let pick = |signed, unsigned| if how.signed { signed } else { unsigned };
        let name = match (from.is_float(), to.is_float()) {
            _ if from == to => "bitcast ",
            (false, false) if from.is_int() && to.is_int() => {
                if from > to {
                    "trunc "
                } else {
                    pick("sext ", "zext ")
                }
            }
            (false, false) if how.signed && from.bits() < to.bits() => {
                let (first, between, second) = if to.is_pointer() {
                    ("sext ", to.as_int(), "inttoptr ")
                } else {
                    ("ptrtoint ", from.as_int(), "sext ")
                };
                assign!(self, step, first, source, " to ", between);
                return assign!(self, own, second, between, " ", step, " to ", to);
            }
            (false, false) => {
                if to.is_pointer() {
                    "inttoptr "
                } else {
                    "ptrtoint "
                }
            }
            (false, true) => pick("sitofp ", "uitofp "),
            (true, false) if how.saturating => {
                let (result, argument) = (self.p.spell(to), self.p.spell(from));
                let name = format!("{}.sat.i{}.{from}", pick("fptosi", "fptoui"), to.bits());
                let callee = self.declare(&result, &name, &argument);
                return assign!(self, own, "call ", callee.as_str(), "(", source, ")");
            }
            (true, false) => {
                assign!(self, step, pick("fptosi ", "fptoui "), source, " to ", to);
                return assign!(self, own, "freeze ", to, " ", step);
            }
            (true, true) if from.bits() == to.bits() => {
                assign!(self, step, "fpext ", source, " to float");
                return assign!(self, own, "fptrunc float ", step, " to ", to);
            }
            (true, true) => {
                if from.bits() < to.bits() {
                    "fpext "
                } else {
                    "fptrunc "
                }
            }
        };
        assign!(self, own, name, source, " to ", to);
    }

    fn call(&mut self, n: Node, signature: &Signature) {
        let (g, p) = (self.g, &mut *self.p);
        let object = signature.results.first().and_then(|result| result.by_value);
        let (unwind, is_tail) = (g.proj(n, proj::UNWIND), signature.flags.contains(CallFlags::MUST_TAIL));
        "  ".print(p);
        if !signature.results.is_empty() {
            put!(*p, Own(n, if object.is_some() { ".bytes" } else { "" }), " = ");
        }
        put!(
            *p,
            if unwind.is_some() {
                "invoke"
            } else if is_tail {
                "musttail call"
            } else {
                "call"
            },
            signature
        );
        if let Some(fixed) = signature.fixed {
            "(".print(p);
            signature.params.iter().take(fixed as usize).for_each(|param| put!(*p, param.mode, ", "));
            "...) ".print(p);
        }
        put!(*p, Use(g, g.input(n, 1)), "(");
        p.list(signature.params.iter().zip(g.args(n)), |p, (param, &argument)| put!(*p, param, " ", Use(g, argument)));
        if is_tail && g.signature().fixed.is_some() {
            if signature.params.is_empty() { "..." } else { ", ..." }.print(p);
        }
        ")".print(p);
        p.attributes(signature);
        if unwind.is_some() {
            put!(*p, " to label ", Destination(g, g.proj(n, proj::NORMAL)), " unwind label ", Destination(g, unwind));
        }
        "\n".print(p);
        if let Some(layout) = object {
            self.temporaries += &format!("  %n{} = alloca [{} x i8], align {}\n", n.index(), layout.size, layout.align);
            put!(
                *p,
                "  store ",
                Results(&signature.results),
                " ",
                Own(n, ".bytes"),
                ", ptr ",
                Own(n, ""),
                ", align 1\n"
            );
        }
    }

    /// Notes that an intrinsic needs a declaration, and gives its result type and name.
    fn declare(&mut self, result: &str, name: &str, params: &str) -> String {
        let callee = format!("{result} @llvm.{name}");
        self.p.intrinsics.insert((format!("llvm.{name}"), format!("declare {callee}({params})")));
        callee
    }

    fn builtin(&mut self, n: Node, builtin: Builtin, arguments: &[Node]) {
        use Builtin as B;
        let (g, own, raw) = (self.g, Own(n, ""), Own(n, ".raw"));
        let mode = arguments.first().map_or(Mode::B, |&first| g.mode(first));
        let overloaded = |mode: Mode| if mode.is_int() { format!(".i{}", mode.bits()) } else { format!(".{mode}") };
        let (result, suffix) = match builtin {
            B::MemCopy | B::MemMove => ("void".to_owned(), format!(".p0.p0{}", overloaded(g.mode(arguments[2])))),
            B::MemSet => ("void".to_owned(), format!(".p0{}", overloaded(g.mode(arguments[2])))),
            // Later versions of LLVM add the overloaded type to these names themselves.
            B::StackSave => ("ptr".to_owned(), String::new()),
            B::StackRestore | B::Trap => ("void".to_owned(), String::new()),
            _ if builtin.reports_overflow() => (format!("{{ {}, i1 }}", self.p.spell(mode)), overloaded(mode)),
            _ => (self.p.spell(mode), overloaded(mode)),
        };
        // The flag says that a copy is not volatile, or that counting the bits of 0 is no poison.
        let has_flag = matches!(builtin, B::MemCopy | B::MemMove | B::MemSet | B::Clz | B::Ctz | B::Ffs);
        let params: Vec<String> = arguments.iter().map(|&argument| self.p.spell(g.mode(argument))).collect();
        let params = params.join(", ") + if has_flag { ", i1" } else { "" };
        let callee = self.declare(&result, &format!("{}{suffix}", name_of(builtin)), &params);

        let wanted = g.proj(n, proj::RESULT).filter(|_| builtin.is_pure()).map_or(mode, |result| g.mode(result));
        let (is_resized, is_direct) =
            (wanted != mode, !builtin.reports_overflow() && !matches!(builtin, B::Parity | B::Ffs));
        let count = if is_resized { Own(n, ".count") } else { own };
        "  ".print(self.p);
        if result != "void" {
            put!(*self.p, if is_direct { count } else { raw }, " = ");
        }
        put!(*self.p, "call ", callee.as_str(), "(");
        self.p.list(arguments, |p, &argument| Typed(g, argument).print(p));
        if has_flag { ", i1 false)\n" } else { ")\n" }.print(self.p);
        match builtin {
            _ if is_direct => {}
            B::Parity => assign!(self, count, "and ", mode, " ", raw, ", 1"),
            B::Ffs => {
                assign!(self, Own(n, ".next"), "add ", mode, " ", raw, ", 1");
                assign!(self, Own(n, ".none"), "icmp eq ", Typed(g, arguments[0]), ", 0");
                assign!(self, count, "select i1 ", Own(n, ".none"), ", ", mode, " 0, ", mode, " ", Own(n, ".next"));
            }
            _ => {
                assign!(self, count, "extractvalue ", result.as_str(), " ", raw, ", 0");
                assign!(self, Own(n, ".second"), "extractvalue ", result.as_str(), " ", raw, ", 1");
            }
        }
        if is_resized {
            assign!(self, own, if wanted < mode { "trunc " } else { "zext " }, mode, " ", count, " to ", wanted);
        }
    }

    fn opaque(&mut self, n: Node, opaque: Opaque) {
        let g = self.g;
        let (operands, result) = match opaque.effect {
            Effect::Constant => return,
            Effect::Pure => (g.inputs(n), Some(n)),
            Effect::Any => (&g.inputs(n)[1..], g.proj(n, proj::RESULT)),
        };
        // Nothing can follow an instruction that ends its block.
        let frozen = result.filter(|_| !g.has_control_projs(n));
        "  ".print(self.p);
        if result.is_some() {
            put!(*self.p, Own(n, if frozen.is_some() { ".raw" } else { "" }), " = ");
        }
        fill(self.p, g, opaque.text, operands, |p, k| Destination(g, g.proj(n, proj::NORMAL + k)).print(p));
        "\n".print(self.p);
        if let Some(result) = frozen {
            assign!(self, Own(n, ""), "freeze ", g.mode(result), " ", Own(n, ".raw"));
        }
    }
}
