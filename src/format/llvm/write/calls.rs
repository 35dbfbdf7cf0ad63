//! Calls, and opaque nodes.

use super::function::{FunctionWriter, assign};
use super::module::require_known_abi;
use super::operands::{Destination, Use, fill, own, step};
use super::poison::may_yield_poison;
use super::printer::{End, Passed, Results, put};
use crate::Result;
use crate::ir::{CallFlags, Effect, Node, Op, Promises, Signature, ops, proj};

impl FunctionWriter<'_, '_> {
    pub(super) fn call(&mut self, n: Node) -> Result<()> {
        let g = self.g;
        let ops::Call { callee, arguments, signature, .. } = g.unpack(n);
        let signature = &g.context()[signature];
        require_known_abi(self.view.name(), signature)?;
        for (index, (param, &object)) in signature.params.iter().zip(arguments).enumerate() {
            if let Some(ty) = param.in_registers {
                put!(self.p, "  ", step(n, "."), index, " = load ", ty, ", ptr ", Use(g, object), ", align 1", End);
            }
        }

        let object = signature.results.first().and_then(|result| result.by_value);
        let unwind = g.proj(n, proj::UNWIND);
        let keyword = if unwind.is_some() { "invoke" } else { self.call_keyword(signature) };
        put!(self.p, "  ");
        if !signature.results.is_empty() {
            put!(self.p, step(n, if object.is_some() { ".bytes" } else { "" }), " = ");
        }
        put!(self.p, keyword);
        let flags = self.flags(n, Promises::FAST_MATH);
        if !flags.is_empty() && unwind.is_none() && matches!(signature.results[..], [result] if result.mode.is_float())
        {
            put!(self.p, " ", flags);
            self.p.out.pop();
        }
        put!(self.p, signature);
        self.variadic_type(signature);
        put!(self.p, Use(g, callee));
        self.arguments(n, signature, arguments);
        self.p.attributes(signature);
        if unwind.is_some() {
            let normal = Destination(g, g.proj(n, proj::NORMAL));
            put!(self.p, " to label ", normal, " unwind label ", Destination(g, unwind));
        }
        put!(self.p, End);

        if let Some(layout) = object {
            self.temporaries += &format!("  %n{} = alloca [{} x i8], align {}\n", n.index(), layout.size, layout.align);
            put!(self.p, "  store ", Results(&signature.results), " ", step(n, ".bytes"));
            put!(self.p, ", ptr ", own(n), ", align 1", End);
        }
        Ok(())
    }

    fn call_keyword(&mut self, signature: &Signature) -> &'static str {
        let has = |flag| signature.flags.contains(flag);
        if has(CallFlags::MUST_TAIL) {
            "musttail call"
        } else if has(CallFlags::NO_TAIL) {
            "notail call"
        } else if has(CallFlags::GUARANTEED_TAIL) || has(CallFlags::MAY_TAIL) && !self.has_frame() {
            "tail call"
        } else {
            "call"
        }
    }

    /// `tail` promises that the callee reaches nothing in this frame. A call may have been inlined from another
    /// function, so we promise that only where the frame holds nothing.
    fn has_frame(&mut self) -> bool {
        let view = self.view;
        *self.has_frame.get_or_insert_with(|| {
            let signature = view.signature();
            view.frame_users().next().is_some()
                || signature.fixed.is_some()
                || signature.params.iter().any(|param| param.by_value.is_some())
                || !view.nodes_of(Op::Alloc).is_empty()
                || view.calls_returns_twice()
        })
    }

    /// Only the call of a variadic function must spell out the types of the parameters.
    fn variadic_type(&mut self, signature: &Signature) {
        let Some(fixed) = signature.fixed else { return };
        put!(self.p, "(");
        for param in signature.params.iter().take(fixed as usize) {
            put!(self.p, Passed(param), ", ");
        }
        put!(self.p, "...) ");
    }

    fn arguments(&mut self, call: Node, signature: &Signature, arguments: &[Node]) {
        let g = self.g;
        put!(self.p, "(");
        self.p.list(signature.params.iter().zip(arguments).enumerate(), |p, (index, (param, &argument))| {
            match param.in_registers {
                Some(_) => put!(p, param, " ", step(call, "."), index),
                None => put!(p, param, " ", Use(g, argument)),
            }
        });
        // Such a call passes the caller's own further arguments on.
        if signature.flags.contains(CallFlags::MUST_TAIL) && g.signature().fixed.is_some() {
            put!(self.p, if arguments.is_empty() { "..." } else { ", ..." });
        }
        put!(self.p, ")");
    }

    pub(super) fn opaque(&mut self, n: Node) {
        let g = self.g;
        let ops::Opaque { operands, opaque } = g.unpack(n);
        let (operands, result) = match opaque.effect {
            Effect::Constant => return,
            Effect::Pure => (operands, Some(n)),
            // The first operand is memory.
            Effect::Any => (&operands[1..], g.proj(n, proj::RESULT)),
        };
        // Nothing can follow an instruction that ends its block.
        let frozen = result.filter(|_| !g.has_control_projs(n) && may_yield_poison(self.view, n));
        put!(self.p, "  ");
        if result.is_some() {
            put!(self.p, step(n, if frozen.is_some() { ".raw" } else { "" }), " = ");
        }
        fill(self.p, g, &g.context()[opaque.text], operands, Some(n));
        put!(self.p, End);
        if let Some(result) = frozen {
            assign!(self, own(n), "freeze ", g.mode(result), " ", step(n, ".raw"));
        }
    }
}
