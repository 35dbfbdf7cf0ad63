//! Building the graph of a parsed body.
//!
//! Blocks are built in reverse postorder, so every operand exists by the time it is needed, except in a Phi at the
//! entry of a loop; and code that cannot run is never built.

use smallvec::SmallVec;

use super::body::{Action, Body, Instruction, Operand, Source};
use super::constants::{Constant, Shape};
use super::globals::FunctionText;
use crate::analysis::{Analyses, Search};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    Attr, Builtin, Comparison, Edit, Effect, Entity, Local, Make, Mode, Node, Op, Opaque, Position, Text, Type,
    TypeKind, Value, proj,
};

/// An edge into a block.
#[derive(Clone, Copy)]
struct Entry {
    edge: Node,
    memory: Node,
    /// The index of the block that it comes from.
    from: u32,
}

#[derive(Clone, Default)]
struct BlockState {
    node: Option<Node>,
    /// The number of edges into it from blocks that can run.
    expected: usize,
    entries: SmallVec<[Entry; 2]>,
    memory_phi: Option<Node>,
}

struct Builder<'g, 'e, 'b> {
    g: &'g mut Edit<'e>,
    body: &'b Body<'b>,
    personality: Option<Entity>,
    values: Vec<Option<Node>>,
    blocks: Vec<BlockState>,
    /// The index of the current block.
    current: u32,
    memory: Node,
    position: Option<Position>,
    /// Phis that wait for an edge that comes back, with their blocks.
    open_phis: Vec<(Node, &'b Instruction, u32)>,
    /// For each block, the operand for it in the Phi that was looked at last.
    incoming: Vec<u32>,
    /// Uses of values of other blocks: the block of the definition, that of the use, and where it stands.
    far_uses: Vec<(Node, Node, usize)>,
    /// The block of each landing pad, and where it stands.
    pads: Vec<(Node, usize)>,
}

pub(super) fn build(g: &mut Edit<'_>, body: &Body<'_>, text: &FunctionText<'_>) -> Parsed<()> {
    let count = body.blocks.len();
    let backwards = |block, k: usize| body.successors(block).iter().rev().nth(k).map(|target| target.0);
    let order = Search::from(0, count, backwards).left;
    let mut blocks = vec![BlockState::default(); count];
    for (target, span) in order.iter().flat_map(|&block| body.successors(block)) {
        blocks[*target as usize].expected += 1;
        if *target == 0 {
            return Err(Fault::new(span.start, "nothing may jump to the entry block"));
        }
    }
    g.reserve(body.instructions.len() * 7 / 2 + 16);
    let mut values = vec![None; body.locals];
    let memory = g.initial_memory();
    let arguments = g.project(g.start(), proj::ARGUMENTS, Mode::T);
    for (index, value) in values.iter_mut().enumerate().take(text.params.len()) {
        *value = Some(g.new_proj(arguments, index as u32, g.signature().params[index].mode));
    }
    let mut builder = Builder {
        g,
        body,
        personality: text.personality,
        values,
        blocks,
        current: 0,
        memory,
        position: None,
        open_phis: Vec::new(),
        incoming: vec![0; count],
        far_uses: Vec::new(),
        pads: Vec::new(),
    };
    order.iter().rev().try_for_each(|&block| builder.block(block))?;
    builder.finish()
}

impl<'b> Builder<'_, '_, 'b> {
    fn block(&mut self, index: u32) -> Parsed<()> {
        let (g, state, block) = (&mut *self.g, &mut self.blocks[index as usize], &self.body.blocks[index as usize]);
        let mut node = g.start_block();
        if let Some(first) = state.entries.first() {
            let edges: SmallVec<[Node; 8]> = state.entries.iter().map(|entry| entry.edge).collect();
            node = g.create(Op::Block, Mode::BB, &edges, block.label.map_or(Attr::None, Attr::Entity));
            self.memory = first.memory;
            if state.expected > 1 {
                let memories: SmallVec<[Node; 8]> = state.entries.iter().map(|entry| entry.memory).collect();
                self.memory = g.new_phi(node, Mode::M, &memories);
                state.memory_phi = Some(self.memory);
            }
            if state.entries.len() < state.expected {
                g.keep_alive(node);
                g.keep_alive(self.memory);
            }
        }
        (state.node, self.current) = (Some(node), index);
        g.in_block(node);
        for instruction in &self.body.instructions[block.instructions.clone()] {
            if instruction.position != self.position {
                self.position = instruction.position;
                self.g.set_position(self.position);
            }
            let value = self.instruction(instruction)?;
            Fault::check_graph(self.g, instruction.at)?;
            if let Some((local, mode)) = instruction.result {
                let value = value.filter(|&value| self.g.mode(value) == mode);
                let mismatch = || Fault::new(instruction.at, "mismatched types: the value is not of the stated type");
                self.values[local as usize] = Some(value.ok_or_else(mismatch)?);
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Parsed<()> {
        for (phi, instruction, block) in std::mem::take(&mut self.open_phis) {
            for value in self.phi_operands(instruction, block)? {
                self.g.push_input(phi, value);
            }
            Fault::check_graph(self.g, instruction.at)?;
        }
        let unwinds = |&edge: &Node| self.g.proj_number(edge) == Some(proj::UNWIND);
        let is_stray = |block: Node| self.g.inputs(block).is_empty() || !self.g.inputs(block).iter().all(unwinds);
        if let Some(&(_, at)) = self.pads.iter().find(|pad| is_stray(pad.0)) {
            return Err(Fault::new(at, "only unwinding may reach a landing pad"));
        }
        if !self.far_uses.is_empty() {
            let dom = self.g.dominators();
            if let Some(stray) = self.far_uses.iter().find(|&&(from, to, _)| !dom.dominates(from, to)) {
                return Err(Fault::new(stray.2, "this value is not defined on every path to here"));
            }
        }
        Ok(())
    }

    /// The node of an operand that is needed in `block`.
    #[inline]
    fn operand_in(&mut self, operand: &Operand<'_>, block: Node) -> Parsed<Node> {
        match operand.source {
            Source::Local(id) => {
                let undefined = || Fault::new(operand.at, "this is no value that is defined before its use");
                let n = self.values[id as usize].ok_or_else(undefined)?;
                if self.g.mode(n) != operand.mode {
                    return Err(Fault::new(operand.at, "mismatched types: this value was defined with another type"));
                }
                let home = self.g.block(n);
                if home != block && home != self.g.start_block() {
                    self.far_uses.push((home, block, operand.at));
                }
                Ok(n)
            }
            Source::Bits(bits) => Ok(self.g.constant(Value::from_bits(operand.mode, bits.into()))),
            Source::Global(entity) => Ok(self.g.address(entity)),
            Source::Constant(_) | Source::Text(_) => Ok(self.constant_expression(operand, block)),
        }
    }

    #[inline]
    fn operand(&mut self, operand: &Operand<'_>) -> Parsed<Node> {
        self.operand_in(operand, self.g.current_block())
    }

    /// The nodes of `leading`, and then those of the operands.
    #[inline]
    fn inputs(&mut self, leading: &[Node], operands: &[Operand<'_>]) -> Parsed<SmallVec<[Node; 8]>> {
        let mut inputs = SmallVec::from_slice(leading);
        for operand in operands {
            inputs.push(self.operand(operand)?);
        }
        Ok(inputs)
    }

    fn constant_expression(&mut self, operand: &Operand<'_>, block: Node) -> Node {
        // For a Phi it belongs in a predecessor, but that may end in a Call, which nothing follows.
        let cursor = self.g.current_block();
        self.g.in_block(if block == cursor { block } else { self.g.start_block() });
        let n = match operand.source {
            Source::Constant(constant) => self.constant(constant),
            _ => {
                let Source::Text(index) = operand.source else { unreachable!("the caller has matched the others") };
                let snippet = &self.body.snippets[index as usize];
                let inputs: Vec<Node> = snippet.entities.iter().map(|&entity| self.g.address(entity)).collect();
                let attr = Attr::Opaque(Opaque::new(snippet.text, Effect::Constant));
                self.g.create(Op::Opaque, operand.mode, &inputs, attr)
            }
        };
        self.g.in_block(cursor);
        n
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
                let inputs: Vec<Node> = operands.iter().map(|operand| self.constant(operand)).collect();
                self.g.create(op, mode, &inputs, attr)
            }
            Shape::Elements(elements) => {
                let zero = self.g.constant(Value::zero(mode));
                elements.iter().zip(0..).fold(zero, |aggregate, (element, index)| {
                    let element = self.constant(element);
                    self.g.create(Op::Insert, mode, &[aggregate, element], Attr::Number(index))
                })
            }
            Shape::Zero | Shape::Bytes(_) | Shape::Foreign => self.g.constant(Value::zero(mode)),
        }
    }

    /// Makes a node that takes memory, with the Projs for its memory and its successors.
    #[inline]
    fn effect(&mut self, op: Op, inputs: &[Node], attr: Attr, instruction: &Instruction) -> Node {
        let n = self.g.create(op, Mode::T, inputs, attr);
        self.memory = self.g.new_proj(n, proj::MEMORY, Mode::M);
        self.branch(n, proj::NORMAL, instruction);
        n
    }

    /// Leads the Projs of `n`, from number `first` on, to the instruction's targets.
    #[inline]
    fn branch(&mut self, n: Node, first: u32, instruction: &Instruction) {
        for (target, number) in self.body.targets_of(instruction).iter().zip(first..) {
            let edge = self.g.new_proj(n, number, Mode::X);
            self.enter(target.0, edge);
        }
    }

    #[inline]
    fn enter(&mut self, target: u32, edge: Node) {
        let state = &mut self.blocks[target as usize];
        state.entries.push(Entry { edge, memory: self.memory, from: self.current });
        if let Some((block, phi)) = state.node.zip(state.memory_phi) {
            self.g.push_input(block, edge);
            self.g.push_input(phi, self.memory);
        }
    }

    fn personality(&mut self, at: usize) -> Parsed<Node> {
        let entity = self.personality.ok_or_else(|| Fault::new(at, "this needs a function with a personality"))?;
        Ok(self.g.address(entity))
    }

    /// Builds an instruction, and gives its value if it has one.
    #[inline]
    fn instruction(&mut self, instruction: &'b Instruction) -> Parsed<Option<Node>> {
        let (operands, memory) = (self.body.operands_of(instruction), self.memory);
        let mode = instruction.result.map_or(Mode::T, |result| result.1);
        let result = |g: &mut Edit<'_>, n| instruction.result.map(|_| g.new_proj(n, proj::RESULT, mode));
        Ok(Some(match instruction.action {
            Action::Load(access) => {
                let (pointer, value);
                pointer = self.operand(&operands[0])?;
                (self.memory, value) = self.g.load_from(memory, pointer, access);
                value
            }
            Action::Store(access) => {
                let (value, pointer) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                self.memory = self.g.store_to(memory, pointer, value, access);
                return Ok(None);
            }
            Action::Pure(op, attr) => {
                let inputs = self.inputs(&[], operands)?;
                self.g.create(op, mode, &inputs, self.body.attrs[attr as usize])
            }
            Action::Address(ty) => self.address(ty, operands)?,
            Action::Alloca(ty, align) => self.alloca(ty, align, instruction)?,
            Action::Call(signature) => {
                let inputs = self.inputs(&[memory], operands)?;
                let call = self.effect(Op::Call, &inputs, Attr::Call(signature), instruction);
                return Ok(instruction.result.map(|_| self.g.result_of(call, 0)));
            }
            Action::Phi => {
                let state = &self.blocks[self.current as usize];
                if state.entries.len() == state.expected && state.expected > 0 {
                    let values = self.phi_operands(instruction, self.current)?;
                    return Ok(Some(self.g.create(Op::Phi, mode, &values, Attr::None)));
                } else if state.expected == 0 {
                    return Err(Fault::new(instruction.at, "the entry block can have no phi"));
                }
                let phi = self.g.create(Op::Phi, mode, &[], Attr::None);
                self.open_phis.push((phi, instruction, self.current));
                phi
            }
            Action::Same => self.operand(&operands[0])?,
            Action::Abs => {
                let (value, zero) = (self.operand(&operands[0])?, self.g.constant(Value::zero(mode)));
                let (is_negative, negated) = (self.g.cmp(Comparison::SLT, value, zero), self.g.minus(value));
                self.g.mux(is_negative, value, negated)
            }
            Action::Divide(op, signed) => {
                let (left, right) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                self.g.divide(op, memory, left, right, signed)
            }
            Action::Copy(copy) => {
                let (destination, source) = (self.operand(&operands[0])?, self.operand(&operands[1])?);
                self.memory = self.g.copy_bytes(memory, destination, source, copy);
                return Ok(None);
            }
            Action::Element(op) => self.element(op, operands)?,
            Action::Builtin(builtin) if builtin.is_pure() => self.pure_builtin(builtin, operands, mode)?,
            Action::Builtin(builtin) => {
                let inputs = self.inputs(&[memory], operands)?;
                let n = self.effect(Op::Builtin, &inputs, Attr::Builtin(builtin), instruction);
                return Ok(result(self.g, n));
            }
            Action::Opaque(opaque) if opaque.effect != Effect::Any => {
                let inputs = self.inputs(&[], operands)?;
                self.g.create(Op::Opaque, mode, &inputs, Attr::Opaque(opaque))
            }
            Action::Opaque(opaque) => {
                let inputs = self.inputs(&[memory], operands)?;
                let n = self.effect(Op::Opaque, &inputs, Attr::Opaque(opaque), instruction);
                return Ok(result(self.g, n));
            }
            Action::LandingPad(opaque) => {
                self.pads.push((self.g.current_block(), instruction.at));
                let personality = self.personality(instruction.at)?;
                let inputs = self.inputs(&[memory, personality], operands)?;
                let n = self.effect(Op::LandingPad, &inputs, Attr::Opaque(opaque), instruction);
                return Ok(result(self.g, n));
            }
            _ => return self.terminator(instruction).map(|()| None),
        }))
    }

    #[inline]
    fn terminator(&mut self, instruction: &Instruction) -> Parsed<()> {
        let (op, attr, leading): (_, _, &[Node]) = match instruction.action {
            Action::Jump => (Op::Jmp, Attr::None, &[]),
            Action::Branch => (Op::Cond, Attr::None, &[]),
            Action::Switch(table) => (Op::Switch, Attr::Switch(table), &[]),
            Action::IndirectJump => (Op::IJmp, Attr::None, &[]),
            Action::Return => (Op::Return, Attr::None, &[self.memory]),
            Action::Resume => (Op::Resume, Attr::None, &[self.memory, self.personality(instruction.at)?]),
            _ => (Op::Unreachable, Attr::None, &[self.memory]),
        };
        let operands = if op == Op::Unreachable { &[] } else { self.body.operands_of(instruction) };
        let inputs = self.inputs(leading, operands)?;
        let n = self.g.create(op, if matches!(op, Op::Cond | Op::Switch) { Mode::T } else { Mode::X }, &inputs, attr);
        match op {
            Op::Cond | Op::Switch => self.branch(n, 0, instruction),
            Op::Jmp | Op::IJmp => self.body.targets_of(instruction).iter().for_each(|target| self.enter(target.0, n)),
            Op::Unreachable => self.g.keep_alive(n),
            _ => self.g.push_input(self.g.end_block(), n),
        }
        Ok(())
    }

    /// The operands of a Phi, in the order of the edges into its block.
    fn phi_operands(&mut self, instruction: &Instruction, block: u32) -> Parsed<SmallVec<[Node; 8]>> {
        let (operands, sources) = (self.body.operands_of(instruction), self.body.targets_of(instruction));
        sources.iter().zip(0..).for_each(|(source, index)| self.incoming[source.0 as usize] = index);
        let mut values = SmallVec::new();
        for entry in 0..self.blocks[block as usize].entries.len() {
            let Entry { from, edge, .. } = self.blocks[block as usize].entries[entry];
            let index = self.incoming[from as usize] as usize;
            if sources.get(index).is_none_or(|source| source.0 != from) {
                return Err(Fault::new(instruction.at, "this phi lacks a value for one of its block's predecessors"));
            }
            values.push(self.operand_in(&operands[index], self.g.block(edge))?);
        }
        Ok(values)
    }

    #[inline]
    fn address(&mut self, mut ty: Type, operands: &[Operand<'_>]) -> Parsed<Node> {
        let (mut pointer, mode) = (self.operand(&operands[0])?, operands[0].mode);
        for (place, index) in operands[1..].iter().enumerate() {
            match (&self.g.program().context()[ty], index.source) {
                (TypeKind::Struct { fields, .. }, Source::Bits(field)) if place > 0 => {
                    pointer = self.g.create(Op::Member, mode, &[pointer], Attr::Field(ty, field as u32));
                    ty = fields[field as usize].ty;
                    continue;
                }
                (TypeKind::Array(element, _) | TypeKind::Vector(element, _), _) if place > 0 => ty = *element,
                _ => {}
            }
            if !matches!(index.source, Source::Bits(0)) {
                let inputs = [pointer, self.operand(index)?];
                pointer = match ty == Type::of(Mode::I8) {
                    true => self.g.create(Op::Add, mode, &inputs, Attr::None),
                    false => self.g.create(Op::Sel, mode, &inputs, Attr::Type(ty)),
                };
            }
        }
        Ok(pointer)
    }

    fn alloca(&mut self, ty: Type, align: u32, instruction: &Instruction) -> Parsed<Node> {
        let (cx, count) = (self.g.program().context(), self.body.operands_of(instruction).first());
        let fixed = match count.map(|count| count.source) {
            None | Some(Source::Bits(1)) => Some(ty),
            Some(Source::Bits(count)) => cx.array(ty, count),
            _ => None,
        };
        if let Some(ty) = fixed.filter(|_| self.current == 0) {
            let name = instruction.result.and_then(|result| self.body.slot_names.get(&result.0).copied());
            let slot = self.g.add_slot(Local { name: name.unwrap_or(Text::EMPTY), ty, align, parameter: None });
            return Ok(self.g.slot_address(slot));
        }
        let mut bytes = self.g.int(cx.target().offset(), cx.layout(ty).size.into());
        if let Some(count) = count {
            let count = self.operand(count)?;
            let count = self.g.conv(count, cx.target().offset(), false);
            bytes = self.g.mul(count, bytes);
        }
        let alloc = self.effect(Op::Alloc, &[self.memory, bytes], Attr::Number(align), instruction);
        Ok(self.g.new_proj(alloc, proj::RESULT, cx.target().pointer))
    }

    /// An `extractvalue` or `insertvalue`, one level at a time.
    fn element(&mut self, op: Op, operands: &[Operand<'_>]) -> Parsed<Node> {
        let (values, indices) = operands.split_at(if op == Op::Insert { 2 } else { 1 });
        let number =
            |index: &Operand<'_>| Attr::Number(if let Source::Bits(bits) = index.source { bits as u32 } else { 0 });
        let mut levels = self.inputs(&[], &values[..1])?;
        for index in &indices[..indices.len() - usize::from(op == Op::Insert)] {
            levels.push(self.g.create(Op::Extract, index.mode, &levels[levels.len() - 1..], number(index)));
        }
        let Some(element) = values.get(1) else { return Ok(levels[levels.len() - 1]) };
        let element = self.operand(element)?;
        Ok(levels.iter().zip(indices).rfold(element, |element, (&level, index)| {
            self.g.create(Op::Insert, self.g.mode(level), &[level, element], number(index))
        }))
    }

    fn pure_builtin(&mut self, builtin: Builtin, operands: &[Operand<'_>], mode: Mode) -> Parsed<Node> {
        let (arguments, memory) = (self.inputs(&[], operands)?, self.g.no_memory());
        let n = self.g.new_builtin(builtin, memory, &arguments);
        let value = self.g.new_proj(n, proj::RESULT, operands[0].mode);
        if !builtin.reports_overflow() {
            return Ok(value);
        }
        let (flag, zero) = (self.g.new_proj(n, proj::SECOND, Mode::B), self.g.constant(Value::zero(mode)));
        let pair = self.g.create(Op::Insert, mode, &[zero, value], Attr::Number(0));
        Ok(self.g.create(Op::Insert, mode, &[pair, flag], Attr::Number(1)))
    }
}
