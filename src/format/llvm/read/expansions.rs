//! Building the instructions that become several nodes.

use super::body::{Instruction, Operand, fixed_type};
use super::graph::{Builder, Nodes};
use crate::format::scan::Parsed;
use crate::ir::{Attr, Builtin, Comparison, Local, Make, Mode, Node, Op, Type, TypeKind, Value, proj};

impl Builder<'_, '_, '_> {
    pub(super) fn absolute(&mut self, operand: &Operand<'_>) -> Parsed<Node> {
        let value = self.operand(operand)?;
        let zero = self.g.constant(Value::zero(operand.mode));
        let is_negative = self.g.cmp(Comparison::SLT, value, zero);
        let negated = self.g.minus(value);
        Ok(self.g.mux(is_negative, value, negated))
    }

    pub(super) fn order(&mut self, operands: &[Operand<'_>], signed: bool, mode: Mode) -> Parsed<Node> {
        let [left, right] = self.both(operands)?;
        let is_less = self.g.cmp(if signed { Comparison::SLT } else { Comparison::ULT }, left, right);
        let differ = self.g.cmp(Comparison::NE, left, right);
        let if_not_less = self.g.conv(differ, mode, false);
        let if_less = self.g.constant(Value::all_ones(mode));
        Ok(self.g.mux(is_less, if_not_less, if_less))
    }

    /// A `getelementptr`, one index at a time.
    pub(super) fn address(&mut self, mut ty: Type, instruction: &Instruction) -> Parsed<Node> {
        let operands = self.body.operands_of(instruction);
        let cx = self.g.program().context();
        let mode = operands[0].mode;
        let mut pointer = self.operand(&operands[0])?;
        for (place, index) in operands[1..].iter().enumerate() {
            // The first index steps over whole objects, and each later one into the type so far.
            match (&cx[ty], index.bits()) {
                _ if place == 0 => {}
                (TypeKind::Struct { fields, .. }, Some(field)) => {
                    pointer = self.g.create(Op::Member, mode, &[pointer], Attr::Field(ty, field as u32));
                    self.promising(pointer, instruction);
                    ty = fields[field as usize].ty;
                    continue;
                }
                (TypeKind::Array(element, _) | TypeKind::Vector(element, _), _) => ty = *element,
                _ => {}
            }
            if index.bits() == Some(0) {
                continue;
            }
            let inputs = [pointer, self.operand(index)?];
            pointer = if ty == Type::of(Mode::I8) {
                self.g.create(Op::Add, mode, &inputs, Attr::None)
            } else {
                self.g.create(Op::Sel, mode, &inputs, Attr::Type(ty))
            };
            self.promising(pointer, instruction);
        }
        Ok(pointer)
    }

    pub(super) fn alloca(&mut self, ty: Type, align: u32, instruction: &Instruction) -> Parsed<Node> {
        let cx = self.g.program().context();
        let operands = self.body.operands_of(instruction);
        if self.current == 0
            && let Some(ty) = fixed_type(cx, ty, operands)
        {
            let name = instruction.result.and_then(|result| self.body.slot_names.get(&result.id).copied());
            let slot = self.g.add_slot(Local { name: name.unwrap_or_default(), ty, align, parameter: None });
            return Ok(self.g.slot_address(slot));
        }
        let mut bytes = self.g.int(cx.target().offset(), cx.layout(ty).size.into());
        if let Some(count) = operands.first() {
            let count = self.operand(count)?;
            let count = self.g.conv(count, cx.target().offset(), false);
            bytes = self.g.mul(count, bytes);
        }
        let alloc = self.effect(Op::Alloc, &[self.memory, bytes], Attr::Number(align), instruction);
        Ok(self.g.new_proj(alloc, proj::RESULT, cx.target().pointer))
    }

    /// An `extractvalue` or `insertvalue`, one level at a time.
    pub(super) fn element(&mut self, op: Op, operands: &[Operand<'_>]) -> Parsed<Node> {
        let number = |index: &Operand<'_>| Attr::Number(index.bits().unwrap_or(0) as u32);
        let mut level = self.operand(&operands[0])?;
        if op == Op::Extract {
            for index in &operands[1..] {
                level = self.g.create(Op::Extract, index.mode, &[level], number(index));
            }
            return Ok(level);
        }
        let indices = &operands[2..];
        let mut levels = Nodes::from_slice(&[level]);
        for index in &indices[..indices.len() - 1] {
            level = self.g.create(Op::Extract, index.mode, &[level], number(index));
            levels.push(level);
        }
        let mut element = self.operand(&operands[1])?;
        for (&level, index) in levels.iter().zip(indices).rev() {
            element = self.g.create(Op::Insert, self.g.mode(level), &[level, element], number(index));
        }
        Ok(element)
    }

    pub(super) fn pure_builtin(&mut self, builtin: Builtin, operands: &[Operand<'_>], mode: Mode) -> Parsed<Node> {
        let arguments = self.inputs(&[], operands)?;
        let memory = self.g.no_memory();
        let n = self.g.new_builtin(builtin, memory, &arguments);
        let value = self.g.new_proj(n, proj::RESULT, operands[0].mode);
        if !builtin.reports_overflow() {
            return Ok(value);
        }
        let flag = self.g.new_proj(n, proj::SECOND, Mode::B);
        let zero = self.g.constant(Value::zero(mode));
        let pair = self.g.create(Op::Insert, mode, &[zero, value], Attr::Number(0));
        Ok(self.g.create(Op::Insert, mode, &[pair, flag], Attr::Number(1)))
    }
}
