//! Building the graph of a parsed body.
//!
//! Blocks are built in reverse postorder, so every operand exists by the time it is needed, except in a Phi at the
//! entry of a loop; and code that cannot run is never built.

use smallvec::SmallVec;

use super::body::{Action, Body, Instruction, Operand};
use super::module::FunctionText;
use crate::analysis::{Analyses, Search};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    Access, Attr, CallFlags, Edit, Effect, Entity, LoopHints, Make, Mode, Node, Op, Position, Promises, proj,
};

pub(super) type Nodes = SmallVec<[Node; 8]>;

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

/// A Phi that waits for an edge that comes back.
struct OpenPhi<'b> {
    phi: Node,
    instruction: &'b Instruction,
    block: u32,
}

/// A use of a value in another block than that of its definition.
pub(super) struct FarUse {
    pub defined_in: Node,
    pub used_in: Node,
    pub at: usize,
}

pub(super) const RECENT_CONSTANTS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct KnownConstant {
    pub bits: u64,
    pub mode: Mode,
    pub node: Node,
}

pub(super) struct Builder<'g, 'e, 'b> {
    pub g: &'g mut Edit<'e>,
    pub body: &'b Body<'b>,
    personality: Option<Entity>,
    pub values: Vec<Option<Node>>,
    blocks: Vec<BlockState>,
    /// The index of the current block.
    pub current: u32,
    pub memory: Node,
    position: Option<Position>,
    open_phis: Vec<OpenPhi<'b>>,
    /// For each block, the operand for it in the Phi that was looked at last.
    incoming: Vec<u32>,
    pub far_uses: Vec<FarUse>,
    pub recent: [Option<KnownConstant>; RECENT_CONSTANTS],
    /// The block of each landing pad, and where it stands.
    pads: Vec<(Node, usize)>,
}

pub(super) fn build(g: &mut Edit<'_>, body: &Body<'_>, text: &FunctionText<'_>) -> Parsed<()> {
    let count = body.blocks.len();
    let backwards = |block| body.successors(block).iter().rev().map(|target| target.block);
    let order = Search::from(0, count, backwards).left;
    let mut blocks = vec![BlockState::default(); count];
    for target in order.iter().flat_map(|&block| body.successors(block)) {
        if target.block == 0 {
            return Err(Fault::new(target.span.start, "nothing may jump to the entry block"));
        }
        blocks[target.block as usize].expected += 1;
    }
    // Front ends write a little more than two nodes for each instruction.
    g.reserve(body.instructions.len() * 5 / 2 + 16);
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
        recent: [None; RECENT_CONSTANTS],
        pads: Vec::new(),
    };
    for &block in order.iter().rev() {
        builder.block(block)?;
    }
    builder.finish()
}

impl<'b> Builder<'_, '_, 'b> {
    fn block(&mut self, index: u32) -> Parsed<()> {
        let node = if index == 0 { self.g.start_block() } else { self.join(index) };
        self.blocks[index as usize].node = Some(node);
        self.current = index;
        self.g.in_block(node);
        let body = self.body;
        for instruction in &body.instructions[body.blocks[index as usize].instructions.clone()] {
            if instruction.position != self.position {
                self.position = instruction.position;
                self.g.set_position(self.position);
            }
            let value = self.instruction(instruction)?;
            Fault::check_graph(self.g, instruction.at)?;
            if let Some(result) = instruction.result {
                if value.is_none_or(|value| self.g.mode(value) != result.mode) {
                    return Err(Fault::new(instruction.at, "mismatched types: the value is not of the stated type"));
                }
                self.values[result.id as usize] = value;
            }
        }
        if body.blocks[index as usize].hints != LoopHints::default() {
            self.pass_hints_to_header(index);
        }
        Ok(())
    }

    /// Gives what a block says about the loop that it closes to the header of that loop.
    fn pass_hints_to_header(&mut self, latch: u32) {
        let headers = self.body.successors(latch).iter().filter_map(|target| self.blocks[target.block as usize].node);
        // The inner one of two loops was built later.
        let Some(header) = headers.max() else { return };
        let hints = self.body.blocks[latch as usize].hints;
        let must_progress = hints.must_progress || self.g.loop_hints(header).must_progress;
        self.g.set_loop_hints(header, LoopHints { must_progress, ..hints });
    }

    /// Lets a new node promise what its instruction does.
    #[inline]
    pub(super) fn promising(&mut self, n: Node, instruction: &Instruction) -> Node {
        if !instruction.promises.is_empty() {
            self.g.promise(n, instruction.promises);
        }
        n
    }

    /// The same for the node that yields `value`.
    fn yielding(&mut self, value: Node, instruction: &Instruction) -> Node {
        self.promising(self.g.producer(value), instruction);
        value
    }

    /// Makes a Block for the edges that have come so far, and finds memory at its start.
    fn join(&mut self, index: u32) -> Node {
        let state = &mut self.blocks[index as usize];
        let edges: Nodes = state.entries.iter().map(|entry| entry.edge).collect();
        let label = self.body.blocks[index as usize].label.map_or(Attr::None, Attr::Entity);
        let node = self.g.create(Op::Block, Mode::BB, &edges, label);
        self.memory = state.entries[0].memory;
        if state.expected > 1 {
            let memories: Nodes = state.entries.iter().map(|entry| entry.memory).collect();
            self.memory = self.g.new_phi(node, Mode::M, &memories);
            state.memory_phi = Some(self.memory);
        }
        let is_loop_entry = state.entries.len() < state.expected;
        if is_loop_entry {
            self.g.keep_alive(node);
            self.g.keep_alive(self.memory);
            // What the function promises of its loops goes with them when they are inlined.
            let must_progress = self.g.signature().flags.contains(CallFlags::MUST_PROGRESS);
            self.g.set_loop_hints(node, LoopHints { must_progress, ..LoopHints::default() });
        }
        node
    }

    fn finish(mut self) -> Parsed<()> {
        for OpenPhi { phi, instruction, block } in std::mem::take(&mut self.open_phis) {
            for value in self.phi_operands(instruction, block)? {
                self.g.push_input(phi, value);
            }
            Fault::check_graph(self.g, instruction.at)?;
        }
        for &(block, at) in &self.pads {
            let edges = self.g.inputs(block);
            if edges.is_empty() || edges.iter().any(|&edge| self.g.proj_number(edge) != Some(proj::UNWIND)) {
                return Err(Fault::new(at, "only unwinding may reach a landing pad"));
            }
        }
        if !self.far_uses.is_empty() {
            let dom = self.g.dominators();
            if let Some(stray) = self.far_uses.iter().find(|far| !dom.dominates(far.defined_in, far.used_in)) {
                return Err(Fault::new(stray.at, "this value is not defined on every path to here"));
            }
        }
        Ok(())
    }

    /// Makes a node that takes memory, with the Projs for its memory and its successors.
    pub(super) fn effect(&mut self, op: Op, inputs: &[Node], attr: Attr, instruction: &Instruction) -> Node {
        let n = self.g.create(op, Mode::T, inputs, attr);
        self.memory = self.g.new_proj(n, proj::MEMORY, Mode::M);
        self.branch(n, proj::NORMAL, instruction);
        n
    }

    /// Makes a Load or a Store, with the Proj for its memory.
    #[inline(always)]
    fn access(&mut self, op: Op, inputs: &[Node], access: Access, instruction: &Instruction) -> Node {
        let n = self.g.create(op, Mode::T, inputs, Attr::Access(access));
        self.g.set_access_word(n, instruction.access);
        self.memory = self.g.new_proj(n, proj::MEMORY, Mode::M);
        n
    }

    /// Makes a node that takes memory from `leading` and the instruction's operands, and gives its value if it has one.
    fn effect_with_value(
        &mut self,
        op: Op,
        leading: &[Node],
        attr: Attr,
        instruction: &Instruction,
    ) -> Parsed<Option<Node>> {
        let inputs = self.inputs(leading, self.body.operands_of(instruction))?;
        let n = self.effect(op, &inputs, attr, instruction);
        Ok(instruction.result.map(|result| self.g.new_proj(n, proj::RESULT, result.mode)))
    }

    /// Leads the Projs of `n`, from number `first` on, to the instruction's targets.
    fn branch(&mut self, n: Node, first: u32, instruction: &Instruction) {
        for (number, target) in (first..).zip(self.body.targets_of(instruction)) {
            let edge = self.g.new_proj(n, number, Mode::X);
            if target.is_unlikely {
                self.g.promise(edge, Promises::UNLIKELY);
            }
            self.enter(target.block, edge);
        }
    }

    fn enter(&mut self, target: u32, edge: Node) {
        let state = &mut self.blocks[target as usize];
        state.entries.push(Entry { edge, memory: self.memory, from: self.current });
        if let (Some(block), Some(phi)) = (state.node, state.memory_phi) {
            self.g.push_input(block, edge);
            self.g.push_input(phi, self.memory);
        }
    }

    fn personality(&mut self, at: usize) -> Parsed<Node> {
        let entity = self.personality.ok_or_else(|| Fault::new(at, "this needs a function with a personality"))?;
        Ok(self.g.address(entity))
    }

    /// Builds an instruction, and gives its value if it has one.
    fn instruction(&mut self, instruction: &'b Instruction) -> Parsed<Option<Node>> {
        let operands = self.body.operands_of(instruction);
        let memory = self.memory;
        let mode = instruction.result.map_or(Mode::T, |result| result.mode);
        let value = match instruction.action {
            Action::Nothing => return Ok(None),
            Action::Load(access) => {
                let pointer = self.operand(&operands[0])?;
                let load = self.access(Op::Load, &[memory, pointer], access, instruction);
                self.g.new_proj(load, proj::RESULT, access.mode)
            }
            Action::Store(access) => {
                let [value, pointer] = self.both(operands)?;
                self.access(Op::Store, &[memory, pointer, value], access, instruction);
                return Ok(None);
            }
            Action::Pure(op, attr) => {
                let inputs = self.inputs(&[], operands)?;
                let n = self.g.create(op, mode, &inputs, self.body.attrs[attr as usize]);
                self.promising(n, instruction)
            }
            Action::Address(ty) => self.address(ty, instruction)?,
            Action::Alloca { ty, align } => self.alloca(ty, align, instruction)?,
            Action::Call(signature) => {
                let inputs = self.inputs(&[memory], operands)?;
                let call = self.effect(Op::Call, &inputs, Attr::Call(signature), instruction);
                self.promising(call, instruction);
                return Ok(instruction.result.map(|_| self.g.result_of(call, 0)));
            }
            Action::Phi => {
                let phi = self.phi(instruction, mode)?;
                self.promising(phi, instruction)
            }
            Action::Same | Action::Freeze | Action::Expect(_) => self.operand(&operands[0])?,
            Action::Abs => self.absolute(&operands[0])?,
            Action::Truth(holds) => self.g.constant(holds),
            Action::Order { signed } => self.order(operands, signed, mode)?,
            Action::Divide { op, signed } => {
                let [dividend, divisor] = self.both(operands)?;
                let value = self.g.divide(op, memory, dividend, divisor, signed);
                self.yielding(value, instruction)
            }
            Action::Copy(copy) => {
                let [destination, source] = self.both(operands)?;
                self.memory = self.g.copy_bytes(memory, destination, source, copy);
                self.g.set_access_word(self.memory, instruction.access);
                return Ok(None);
            }
            Action::Element(op) => self.element(op, operands)?,
            Action::Builtin(builtin) if builtin.is_pure() => {
                let value = self.pure_builtin(builtin, operands, mode)?;
                self.yielding(value, instruction)
            }
            Action::Builtin(builtin) | Action::Lifetime { builtin, .. } => {
                return self.effect_with_value(Op::Builtin, &[memory], Attr::Builtin(builtin), instruction);
            }
            Action::Opaque(opaque) if opaque.effect == Effect::Any => {
                return self.effect_with_value(Op::Opaque, &[memory], Attr::Opaque(opaque), instruction);
            }
            Action::Opaque(opaque) => {
                let inputs = self.inputs(&[], operands)?;
                self.g.create(Op::Opaque, mode, &inputs, Attr::Opaque(opaque))
            }
            Action::LandingPad(opaque) => {
                self.pads.push((self.g.current_block(), instruction.at));
                let leading = [memory, self.personality(instruction.at)?];
                return self.effect_with_value(Op::LandingPad, &leading, Attr::Opaque(opaque), instruction);
            }
            _ => {
                self.terminator(instruction)?;
                return Ok(None);
            }
        };
        Ok(Some(value))
    }

    fn terminator(&mut self, instruction: &Instruction) -> Parsed<()> {
        let operands = self.body.operands_of(instruction);
        match instruction.action {
            Action::Jump => self.jump(Op::Jmp, instruction)?,
            Action::IndirectJump => self.jump(Op::IJmp, instruction)?,
            Action::Branch => self.choice(Op::Cond, Attr::None, instruction)?,
            Action::Switch(table) => self.choice(Op::Switch, Attr::Switch(table), instruction)?,
            Action::Return => self.exit(Op::Return, &[self.memory], operands)?,
            Action::Resume => {
                let personality = self.personality(instruction.at)?;
                self.exit(Op::Resume, &[self.memory, personality], operands)?;
            }
            _ => {
                let dead_end = self.g.create(Op::Unreachable, Mode::X, &[self.memory], Attr::None);
                self.g.keep_alive(dead_end);
            }
        }
        Ok(())
    }

    /// Makes a node that is itself the edge to each target.
    fn jump(&mut self, op: Op, instruction: &Instruction) -> Parsed<()> {
        let inputs = self.inputs(&[], self.body.operands_of(instruction))?;
        let edge = self.g.create(op, Mode::X, &inputs, Attr::None);
        for target in self.body.targets_of(instruction) {
            self.enter(target.block, edge);
        }
        Ok(())
    }

    /// Makes a node that has a Proj for each target.
    fn choice(&mut self, op: Op, attr: Attr, instruction: &Instruction) -> Parsed<()> {
        let selector = self.operand(&self.body.operands_of(instruction)[0])?;
        let n = self.g.create(op, Mode::T, &[selector], attr);
        self.branch(n, 0, instruction);
        Ok(())
    }

    /// Makes a node that leaves the function.
    fn exit(&mut self, op: Op, leading: &[Node], operands: &[Operand<'_>]) -> Parsed<()> {
        let inputs = self.inputs(leading, operands)?;
        let edge = self.g.create(op, Mode::X, &inputs, Attr::None);
        self.g.push_input(self.g.end_block(), edge);
        Ok(())
    }

    fn phi(&mut self, instruction: &'b Instruction, mode: Mode) -> Parsed<Node> {
        let state = &self.blocks[self.current as usize];
        if state.expected == 0 {
            return Err(Fault::new(instruction.at, "the entry block can have no phi"));
        }
        if state.entries.len() == state.expected {
            let values = self.phi_operands(instruction, self.current)?;
            return Ok(self.g.create(Op::Phi, mode, &values, Attr::None));
        }
        let phi = self.g.create(Op::Phi, mode, &[], Attr::None);
        self.open_phis.push(OpenPhi { phi, instruction, block: self.current });
        Ok(phi)
    }

    /// The operands of a Phi, in the order of the edges into its block.
    fn phi_operands(&mut self, instruction: &Instruction, block: u32) -> Parsed<Nodes> {
        let operands = self.body.operands_of(instruction);
        let sources = self.body.targets_of(instruction);
        for (index, source) in (0..).zip(sources) {
            self.incoming[source.block as usize] = index;
        }
        let mut values = SmallVec::new();
        for entry in 0..self.blocks[block as usize].entries.len() {
            let Entry { from, edge, .. } = self.blocks[block as usize].entries[entry];
            let index = self.incoming[from as usize] as usize;
            if sources.get(index).is_none_or(|source| source.block != from) {
                return Err(Fault::new(instruction.at, "this phi lacks a value for one of its block's predecessors"));
            }
            values.push(self.operand_in(&operands[index], self.g.block(edge))?);
        }
        Ok(values)
    }
}
