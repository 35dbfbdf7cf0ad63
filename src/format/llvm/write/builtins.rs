//! The ops that become calls of intrinsics.

use super::function::{FunctionWriter, assign};
use super::operands::{Typed, Use, own, step};
use super::printer::{End, put};
use crate::format::llvm::intrinsics::name_of;
use crate::ir::{Builtin, Mode, Node, Op, Value, ops, proj};

/// What follows the name of an intrinsic that is overloaded on this mode.
fn overload(mode: Mode) -> String {
    if mode.is_int() { format!(".i{}", mode.bits()) } else { format!(".{mode}") }
}

impl FunctionWriter<'_, '_> {
    /// Notes that an intrinsic needs a declaration, and gives its result type and name.
    fn declare(&mut self, result: &str, name: &str, params: &str) -> String {
        let callee = format!("{result} @llvm.{name}");
        let declaration = || format!("declare {callee}({params})");
        self.p.mentioned.intrinsics.entry(format!("llvm.{name}")).or_insert_with(declaration);
        callee
    }

    pub(super) fn copy(&mut self, n: Node) {
        let g = self.g;
        let ops::CopyB { destination, source, copy, .. } = g.unpack(n);
        let length = g.context().target().offset();
        let callee = self.declare("void", &format!("memcpy.p0.p0.{length}"), &format!("ptr, ptr, {length}, i1"));
        put!(self.p, "  call ", &callee, "(ptr align ", copy.align, " ", Use(g, destination));
        put!(self.p, ", ptr align ", copy.align, " ", Use(g, source));
        put!(self.p, ", ", length, " ", copy.size, ", i1 ", Value::from(copy.volatile), ")");
        self.attach_tag(n);
        put!(self.p, End);
    }

    /// A Conv from a float that gives the nearest integer.
    pub(super) fn saturate(&mut self, n: Node, value: Node, signed: bool) {
        let g = self.g;
        let stem = if signed { "fptosi" } else { "fptoui" };
        let name = format!("{stem}.sat{}{}", overload(g.mode(n)), overload(g.mode(value)));
        let callee = self.declare(&self.p.spell(g.mode(n)), &name, &self.p.spell(g.mode(value)));
        assign!(self, own(n), "call ", &callee, "(", Typed(g, value), ")");
    }

    pub(super) fn builtin(&mut self, n: Node) {
        let g = self.g;
        let ops::Builtin { arguments, builtin, .. } = g.unpack(n);
        match (builtin, arguments) {
            (_, &[pointer]) if builtin.marks_lifetime() => self.lifetime_marker(builtin, pointer),
            (Builtin::MemCopy | Builtin::MemMove, &[.., length]) => {
                let callee = self.callee("void", builtin, &format!(".p0.p0{}", overload(g.mode(length))), arguments);
                put!(self.p, "  ");
                self.call_builtin(&callee, builtin, arguments);
            }
            (Builtin::MemSet, &[.., length]) => {
                let callee = self.callee("void", builtin, &format!(".p0{}", overload(g.mode(length))), arguments);
                put!(self.p, "  ");
                self.call_builtin(&callee, builtin, arguments);
            }
            // Later versions of LLVM add the overloaded type to these names themselves.
            (Builtin::StackSave, _) => {
                let callee = self.callee("ptr", builtin, "", arguments);
                assign!(self, own(n), "call ", &callee, "()");
            }
            // LLVM's optimiser sees that the sum is a constant, and its back end does not look.
            (Builtin::OptimisedAgain, _) => {
                let callee = self.declare("i1", "is.constant.i32", "i32");
                assign!(self, step(n, ".zero"), "add i32 0, 0");
                assign!(self, own(n), "call ", &callee, "(i32 ", step(n, ".zero"), ")");
            }
            (_, &[first, ..]) if builtin.is_pure() => self.pure_builtin(n, builtin, arguments, g.mode(first)),
            _ => {
                let callee = self.callee("void", builtin, "", arguments);
                put!(self.p, "  ");
                self.call_builtin(&callee, builtin, arguments);
            }
        }
    }

    /// Declares the intrinsic of a builtin.
    fn callee(&mut self, result: &str, builtin: Builtin, suffix: &str, arguments: &[Node]) -> String {
        let mut params: Vec<String> = arguments.iter().map(|&argument| self.p.spell(self.g.mode(argument))).collect();
        if takes_flag(builtin) {
            params.push("i1".to_owned());
        }
        self.declare(result, &format!("{}{suffix}", name_of(builtin)), &params.join(", "))
    }

    fn call_builtin(&mut self, callee: &str, builtin: Builtin, arguments: &[Node]) {
        let g = self.g;
        put!(self.p, "call ", callee, "(");
        self.p.list(arguments, |p, &argument| put!(p, Typed(g, argument)));
        put!(self.p, if takes_flag(builtin) { ", i1 false)" } else { ")" }, End);
    }

    /// A builtin that computes on values of `mode`.
    fn pure_builtin(&mut self, n: Node, builtin: Builtin, arguments: &[Node], mode: Mode) {
        let g = self.g;
        let mut result = self.p.spell(mode);
        if builtin.reports_overflow() {
            result = format!("{{ {result}, i1 }}");
        }
        let callee = self.callee(&result, builtin, &overload(mode), arguments);
        // libFirm's bit counts yield an int whatever they count in.
        let wanted = g.proj(n, proj::RESULT).map_or(mode, |result| g.mode(result));
        let value = if wanted == mode { own(n) } else { step(n, ".count") };
        let is_direct = !builtin.reports_overflow() && !matches!(builtin, Builtin::Parity | Builtin::Ffs);
        let raw = if is_direct { value } else { step(n, ".raw") };
        put!(self.p, "  ", raw, " = ");
        let callee = format!("{}{callee}", self.p.spell(self.float_flags(n, arguments[0])));
        self.call_builtin(&callee, builtin, arguments);
        match builtin {
            _ if is_direct => {}
            Builtin::Parity => assign!(self, value, "and ", mode, " ", raw, ", 1"),
            Builtin::Ffs => {
                let next = step(n, ".next");
                let is_zero = step(n, ".none");
                assign!(self, next, "add ", mode, " ", raw, ", 1");
                assign!(self, is_zero, "icmp eq ", Typed(g, arguments[0]), ", 0");
                assign!(self, value, "select i1 ", is_zero, ", ", mode, " 0, ", mode, " ", next);
            }
            _ => {
                assign!(self, value, "extractvalue ", &result, " ", raw, ", 0");
                assign!(self, step(n, ".second"), "extractvalue ", &result, " ", raw, ", 1");
            }
        }
        if wanted != mode {
            assign!(self, own(n), if wanted < mode { "trunc " } else { "zext " }, mode, " ", value, " to ", wanted);
        }
    }

    /// Before LLVM 22 a marker has a size. LLVM 22 still reads that form, so it is written unless the program itself
    /// declares the other.
    fn lifetime_marker(&mut self, builtin: Builtin, pointer: Node) {
        let g = self.g;
        let Some(slot) = g.slot(pointer).filter(|_| self.has_sound_markers()) else { return };
        let name = if builtin == Builtin::LifetimeStart { "llvm.lifetime.start.p0" } else { "llvm.lifetime.end.p0" };
        let program = self.p.program;
        let declared = program.lookup(name).and_then(|entity| program[entity].signature());
        if declared.is_none() && !self.p.mentioned.intrinsics.contains_key(name) {
            self.p.mentioned.intrinsics.insert(name.to_owned(), format!("declare void @{name}(i64, ptr)"));
        }
        put!(self.p, "  call void @", name, "(");
        if declared.is_none_or(|signature| g.context()[signature].params.len() == 2) {
            put!(self.p, "i64 ", g.context().layout(g.local(slot).ty).size, ", ");
        }
        put!(self.p, Typed(g, pointer), ")", End);
    }

    /// LLVM wants each marker on an alloca. One that is not may belong to any slot, so then all are left out.
    fn has_sound_markers(&mut self) -> bool {
        let g = self.g;
        let is_sound = |n: Node| {
            let ops::Builtin { arguments, builtin, .. } = g.unpack(n);
            !builtin.marks_lifetime() || arguments.iter().all(|&pointer| g.slot(pointer).is_some())
        };
        *self.has_sound_markers.get_or_insert_with(|| g.nodes_of(Op::Builtin).into_iter().all(is_sound))
    }
}

/// The flag says that a copy is not volatile, or that counting the bits of 0 is no poison.
fn takes_flag(builtin: Builtin) -> bool {
    use Builtin as B;
    matches!(builtin, B::MemCopy | B::MemMove | B::MemSet | B::Clz | B::Ctz | B::Ffs)
}
