//! Finding or building the node of an operand.

use smallvec::SmallVec;

use super::body::{Operand, Source};
use super::constants::{Constant, Shape};
use super::graph::{Builder, FarUse, KnownConstant, Nodes, RECENT_CONSTANTS};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{Attr, Effect, Make, Mode, Node, Op, Opaque, Snippet, Value};

impl Builder<'_, '_, '_> {
    /// The node of an operand that is needed in `block`.
    #[inline(always)]
    pub(super) fn operand_in(&mut self, operand: &Operand<'_>, block: Node) -> Parsed<Node> {
        let Source::Local(id) = operand.source else { return Ok(self.constant_in(operand, block)) };
        let undefined = || Fault::new(operand.at, "this is no value that is defined before its use");
        let n = self.values[id as usize].ok_or_else(undefined)?;
        if self.g.mode(n) != operand.mode {
            return Err(Fault::new(operand.at, "mismatched types: this value was defined with another type"));
        }
        let home = self.g.block(n);
        if home != block && home != self.g.start_block() {
            self.far_uses.push(FarUse { defined_in: home, used_in: block, at: operand.at });
        }
        Ok(n)
    }

    #[inline(never)]
    fn constant_in(&mut self, operand: &Operand<'_>, block: Node) -> Node {
        match operand.source {
            Source::Local(_) => unreachable!("a local is no constant"),
            Source::Bits(bits) => self.number(operand.mode, bits),
            Source::Global(entity) => self.g.address(entity),
            Source::Constant(constant) => self.make_for(block, |builder| builder.constant(constant)),
            Source::Text(index) => {
                let snippet = &self.body.snippets[index as usize];
                self.make_for(block, |builder| builder.constant_text(snippet, operand.mode))
            }
        }
    }

    /// A Const. The same few come again and again, so the last ones are remembered.
    #[inline]
    fn number(&mut self, mode: Mode, bits: u64) -> Node {
        let recent = &mut self.recent[(bits as u8 as usize * 4 + mode.bits() as usize / 16) % RECENT_CONSTANTS];
        match *recent {
            Some(known) if known.bits == bits && known.mode == mode => known.node,
            _ => {
                let node = self.g.constant(Value::from_bits(mode, bits.into()));
                *recent = Some(KnownConstant { bits, mode, node });
                node
            }
        }
    }

    #[inline(always)]
    pub(super) fn operand(&mut self, operand: &Operand<'_>) -> Parsed<Node> {
        self.operand_in(operand, self.g.current_block())
    }

    /// The nodes of the two operands of an instruction.
    #[inline(always)]
    pub(super) fn both(&mut self, operands: &[Operand<'_>]) -> Parsed<[Node; 2]> {
        Ok([self.operand(&operands[0])?, self.operand(&operands[1])?])
    }

    /// The nodes of `leading`, and then those of the operands.
    #[inline(always)]
    pub(super) fn inputs(&mut self, leading: &[Node], operands: &[Operand<'_>]) -> Parsed<Nodes> {
        let mut inputs = SmallVec::new();
        for &n in leading {
            inputs.push(n);
        }
        for operand in operands {
            inputs.push(self.operand(operand)?);
        }
        Ok(inputs)
    }

    /// Makes a constant expression that is needed in `block`.
    fn make_for(&mut self, block: Node, make: impl FnOnce(&mut Self) -> Node) -> Node {
        // For a Phi it belongs in a predecessor, but that may end in a Call, which nothing follows.
        let cursor = self.g.current_block();
        self.g.in_block(if block == cursor { block } else { self.g.start_block() });
        let n = make(self);
        self.g.in_block(cursor);
        n
    }

    fn constant_text(&mut self, snippet: &Snippet, mode: Mode) -> Node {
        let inputs: Nodes = snippet.entities.iter().map(|&entity| self.g.address(entity)).collect();
        self.g.create(Op::Opaque, mode, &inputs, Attr::Opaque(Opaque::new(snippet.text, Effect::Constant)))
    }

    fn constant(&mut self, constant: &Constant<'_>) -> Node {
        // Without a mode the node breaks a rule, which is reported for the instruction.
        let mode = self.g.context().mode_of(constant.ty).unwrap_or(Mode::T);
        match constant.shape {
            Shape::Scalar(value) => self.g.constant(value),
            Shape::Address(entity, offset) => {
                let address = self.g.address(entity);
                self.g.offset(address, offset)
            }
            Shape::Operation(op, attr, operands) => {
                let inputs: Nodes = operands.iter().map(|operand| self.constant(operand)).collect();
                self.g.create(op, mode, &inputs, attr)
            }
            Shape::Elements(elements) => {
                let mut aggregate = self.g.constant(Value::zero(mode));
                for (index, element) in (0..).zip(elements) {
                    let element = self.constant(element);
                    aggregate = self.g.create(Op::Insert, mode, &[aggregate, element], Attr::Number(index));
                }
                aggregate
            }
            Shape::Zero | Shape::Bytes(_) | Shape::Foreign => self.g.constant(Value::zero(mode)),
        }
    }
}
