//! Making the plan of a function: a register for each value, a step for each node that does something, and moves on the
//! edges for the Phis.

use std::cell::Cell;

use super::checks::due_in;
use super::registers::{Operand, Register, Registers, fits_a_word, words};
use super::specialised::{self, as_number};
use super::steps::{Access, CallSite, Edge, EdgeIndex, FrameSlot, JumpTable, Move, NO_EDGE, Plan, Step};
use crate::analysis::Analyses;
use crate::interp::memory::Memory;
use crate::interp::stop::Stop;
use crate::ir::ops::{self, Binary, Division, MemoryAccess, Shift};
use crate::ir::{Attr, Builtin, Layout, Map, Mode, Node, NodeMap, Op, Param, Set, Slot, Value, View, proj};

/// The most bytes of an aggregate or vector that a register may hold.
const LARGEST_VALUE: u64 = 1 << 20;
/// The most registers of one function.
const MOST_REGISTERS: usize = 1 << 24;
/// The most entries of the table for a Switch.
const LARGEST_TABLE: u128 = 1024;

/// The steps that a plan has beyond those of the program.
#[derive(Clone, Copy)]
pub(in crate::interp) struct Extras {
    /// Each scalar node shows its value.
    pub watches: bool,
    /// Promises are checked at the end of each block.
    pub checks: bool,
}

pub(in crate::interp) fn plan<'p>(g: View<'p>, memory: &Memory, extras: Extras) -> Result<Plan<'p>, Stop> {
    if let Some(reason) = g.unmodelled() {
        return Err(Stop::lacking(format_args!("`{}`, which is only carried as text ({})", g.name(), reason.name())));
    }
    let plan = Plan {
        g,
        signature: g.graph().signature(),
        steps: Vec::new(),
        nodes: Vec::new(),
        edges: Vec::new(),
        numbered_edges: Map::default(),
        tables: Vec::new(),
        calls: Vec::new(),
        returns: Vec::new(),
        parameters: Vec::new(),
        parameter_words: 0,
        constants: Vec::new(),
        register_count: 0,
        places: NodeMap::new(&g),
        slots: Vec::new(),
    };
    let mut planner = Planner { g, memory, plan, slots: Map::default(), phi_operands: Vec::new() };
    planner.place_parameters()?;
    planner.place_constants()?;
    planner.add_edge(g.start_block(), 0);
    let mut first_steps = NodeMap::<usize>::new(&g);
    for &block in g.cfg().blocks() {
        first_steps[block] = planner.plan.steps.len();
        planner.add_block(block, extras)?;
    }
    planner.finish_edges(&first_steps)?;
    Ok(planner.plan)
}

struct Planner<'p, 'm> {
    g: View<'p>,
    memory: &'m Memory,
    plan: Plan<'p>,
    /// Where each slot is in the plan's list.
    slots: Map<Slot, usize>,
    /// For each edge, which operand the Phis of its block take.
    phi_operands: Vec<usize>,
}

impl<'p> Planner<'p, '_> {
    fn reserve(&mut self, count: u32) -> Result<Register, Stop> {
        let first = self.plan.register_count;
        self.plan.register_count += count as usize;
        if self.plan.register_count > MOST_REGISTERS {
            return Err(Stop::OutOfMemory);
        }
        Ok(first as Register)
    }

    fn reserve_for(&mut self, mode: Mode) -> Result<Operand, Stop> {
        if self.g.context().access_size(mode) > LARGEST_VALUE {
            return Err(Stop::OutOfMemory);
        }
        Ok(Operand { register: self.reserve(words(self.g.context(), mode))?, mode })
    }

    fn place(&self, n: Node) -> Register {
        self.plan.places[n]
    }

    /// The registers of all these values.
    fn registers_of(&self, values: &[Node]) -> Vec<Register> {
        values.iter().flat_map(|&value| self.plan.operand(value).registers(self.g.context())).collect()
    }

    fn place_parameters(&mut self) -> Result<(), Stop> {
        for param in &self.plan.signature.params {
            let operand = self.reserve_for(param.mode)?;
            self.plan.parameters.push(operand);
        }
        self.plan.parameter_words = self.plan.register_count;
        Ok(())
    }

    /// The value of a node that has the same one in every call.
    fn constant(&self, n: Node) -> Option<Value> {
        let g = self.g;
        if !g.mode(n).is_data() || !g.is_leaf(n) {
            return None;
        }
        match g.addressed(n) {
            Some(entity) => Some(Value::from_bits(g.mode(n), self.memory.address_of(entity).into())),
            None if g.op(n) == Op::Bad => Some(Value::zero(g.mode(n))),
            None => g.evaluate(n, &[]),
        }
    }

    /// Constants come first, so that a call has to set no other registers.
    fn place_constants(&mut self) -> Result<(), Stop> {
        let g = self.g;
        for n in g.nodes() {
            // Until its turn comes, the place of a field's address is that of its offset, and of an element's its stride.
            let offset = || Some(Value::from_bits(g.mode(n), g.layout_constant(n).or(g.stride(n))?.into()));
            let Some(value) = self.constant(n).or_else(offset) else { continue };
            let operand = self.reserve_for(value.mode())?;
            self.plan.places[n] = operand.register;
            self.plan.constants.resize(self.plan.register_count - self.plan.parameter_words, 0);
            if value.mode().is_scalar() {
                let mut constants = Registers { words: &mut self.plan.constants, cx: g.context() };
                constants.set(operand.register - self.plan.parameter_words as Register, value);
            }
        }
        Ok(())
    }

    fn push(&mut self, n: Node, step: Step) {
        self.plan.steps.push(step);
        self.plan.nodes.push(n);
    }

    fn add_block(&mut self, block: Node, extras: Extras) -> Result<(), Stop> {
        let g = self.g;
        for successor in g.cfg().successors(block) {
            let edge = self.add_edge(successor.block, successor.index as usize);
            let number = g.proj_number(successor.edge).unwrap_or(0);
            self.plan.numbered_edges.insert((g.producer(successor.edge), number), edge);
        }
        let mut checked = if extras.checks { due_in(g, block) } else { Vec::new() };
        for &n in g.schedule().of(block) {
            if g.terminator(block) == Some(n) {
                for due in checked.drain(..) {
                    self.push(due, Step::Check);
                }
            }
            self.add_node(n)?;
            if extras.watches && g.mode(n).is_scalar() && !g.is_from_start(n, proj::FRAME) {
                self.push(n, Step::Watch);
            }
        }
        // A Call that ends its block has returned here. Any other terminator has left already, if there was one.
        let last = g.terminator(block).unwrap_or(block);
        self.push(last, Step::Jump(self.plan.edge_numbered(last, proj::NORMAL)));
        Ok(())
    }

    fn add_edge(&mut self, block: Node, phi_operand: usize) -> EdgeIndex {
        let cost = self.g.schedule().of(block).len() as u64 + 1;
        self.plan.edges.push(Edge { block, first_step: 0, cost, moves: Vec::new(), taken: Cell::new(0) });
        self.phi_operands.push(phi_operand);
        self.plan.edges.len() as EdgeIndex - 1
    }

    fn finish_edges(&mut self, first_steps: &NodeMap<usize>) -> Result<(), Stop> {
        for index in 0..self.plan.edges.len() {
            let block = self.plan.edges[index].block;
            self.plan.edges[index].first_step = first_steps[block];
            self.plan.edges[index].moves = self.moves_into(block, self.phi_operands[index])?;
        }
        Ok(())
    }

    /// The Phis of a block switch together. So a Phi's old value that another Phi takes is put aside first.
    fn moves_into(&mut self, block: Node, phi_operand: usize) -> Result<Vec<Move>, Stop> {
        let g = self.g;
        let phis: Vec<Node> = g.phis(block).filter(|&phi| g.mode(phi).is_data()).collect();
        let values: Vec<Node> = phis.iter().map(|&phi| g.input(phi, phi_operand)).collect();
        let mut moves_aside = Vec::new();
        let mut moves = Vec::new();
        let mut overwritten = Set::default();
        for (to, mut from) in self.registers_of(&phis).into_iter().zip(self.registers_of(&values)) {
            if to == from {
                continue;
            }
            if overwritten.contains(&from) {
                let aside = self.reserve(1)?;
                moves_aside.push(Move { to: aside, from });
                from = aside;
            }
            moves.push(Move { to, from });
            overwritten.insert(to);
        }
        moves_aside.extend(moves);
        Ok(moves_aside)
    }

    fn add_node(&mut self, n: Node) -> Result<(), Stop> {
        let g = self.g;
        if self.constant(n).is_some() {
            return Ok(());
        }
        if let Some(place) = self.place_without_step(n)? {
            self.plan.places[n] = place;
            return Ok(());
        }
        if let Some(site) = self.call_site(n)? {
            self.plan.places[n] = site.results.first().map_or(0, |result| result.register);
            self.push(n, Step::Call(self.plan.calls.len() as u32));
            self.plan.calls.push(site);
            return Ok(());
        }
        if let Some(ops::Builtin { builtin: Builtin::LifetimeStart, arguments: &[address], .. }) = g.parts(n)
            && let Some(slot) = g.slot(address)
        {
            self.plan.slots[self.slots[&slot]].starts_dead = true;
        }
        let result = self.reserve_results(n)?;
        let step = match self.control_step(n) {
            Some(step) => step,
            None => self.word_step(n, result).unwrap_or(Step::General),
        };
        self.plan.places[n] = result;
        self.push(n, step);
        Ok(())
    }

    /// The register of a node that computes nothing itself.
    fn place_without_step(&mut self, n: Node) -> Result<Option<Register>, Stop> {
        let g = self.g;
        let mode = g.mode(n);
        if let Some(slot) = g.slot(n) {
            return self.place_slot(slot).map(Some);
        }
        Ok(Some(match g.op(n) {
            Op::Proj => self.place_of_proj(g.unpack(n)),
            Op::Pin => self.place(g.unpack::<ops::Pin>(n).value),
            Op::Confirm => self.place(g.unpack::<ops::Confirm>(n).value),
            Op::Bitcast if !self.turns_bytes_round(n) => self.place(g.unpack::<ops::Bitcast>(n).value),
            Op::Phi if mode.is_data() => self.reserve_for(mode)?.register,
            // Allocated memory lives until the function returns, so Free does nothing.
            Op::Phi | Op::Start | Op::End | Op::Sync | Op::Tuple | Op::NoMem | Op::Bad | Op::Free => 0,
            _ => return Ok(None),
        }))
    }

    /// A vector lies in its registers as it does in memory, and a scalar with its low bits first.
    fn turns_bytes_round(&self, bitcast: Node) -> bool {
        let g = self.g;
        let ops::Bitcast { value } = g.unpack(bitcast);
        g.context().target().big_endian && g.mode(value).is_scalar() != g.mode(bitcast).is_scalar()
    }

    fn place_slot(&mut self, slot: Slot) -> Result<Register, Stop> {
        if let Some(&index) = self.slots.get(&slot) {
            return Ok(self.plan.slots[index].register);
        }
        let local = self.g.local(slot);
        let layout = Layout { size: self.g.context().layout(local.ty).size, align: local.align };
        let register = self.reserve(1)?;
        self.slots.insert(slot, self.plan.slots.len());
        self.plan.slots.push(FrameSlot { slot, layout, register, starts_dead: false });
        Ok(register)
    }

    fn place_of_proj(&self, ops::Proj { mut tuple, number, .. }: ops::Proj) -> Register {
        let g = self.g;
        while let Some(outer) = g.parts::<ops::Proj>(tuple)
            && let Some(ops::Tuple { elements, .. }) = g.parts(outer.tuple)
        {
            tuple = elements[outer.number as usize];
        }
        if let Some(ops::Tuple { elements, .. }) = g.parts(tuple) {
            return self.place(elements[number as usize]);
        }
        if g.op(tuple) != Op::Proj {
            let is_second = number == proj::SECOND && g.op(tuple) != Op::Start;
            return self.place(tuple) + if is_second { Plan::SECOND_RESULT } else { 0 };
        }
        // The arguments of this function, or the results of a call, lie one after the other.
        let listed: &[Param] = match g.call_signature(g.producer(tuple)) {
            Some(signature) => &signature.results,
            None => &self.plan.signature.params,
        };
        let earlier = listed.iter().take(number as usize);
        self.place(tuple) + earlier.map(|param| words(g.context(), param.mode)).sum::<u32>()
    }

    /// The mode of the value that a node yields, itself or as a tuple's first result.
    fn result_mode(&self, n: Node) -> Option<Mode> {
        let g = self.g;
        let value = if g.mode(n) == Mode::T { g.proj(n, proj::RESULT)? } else { n };
        Some(g.mode(value)).filter(|mode| mode.is_data())
    }

    fn reserve_results(&mut self, n: Node) -> Result<Register, Stop> {
        let g = self.g;
        if g.op(n) == Op::Builtin || g.parts::<Division>(n).is_some() {
            return self.reserve(2 * Plan::SECOND_RESULT);
        }
        let loaded = g.parts::<ops::Load>(n).map(|load| load.access.mode);
        // An Alloc yields its pointer whether or not anything reads it.
        let allocated = g.parts::<ops::Alloc>(n).map(|_| self.memory.pointer_mode());
        match loaded.or(allocated).or(self.result_mode(n)) {
            Some(mode) => Ok(self.reserve_for(mode)?.register),
            None => Ok(0),
        }
    }

    fn call_site(&mut self, n: Node) -> Result<Option<CallSite<'p>>, Stop> {
        let g = self.g.graph();
        let signature = g.call_signature(n);
        let (callee, arguments) = match g.parts(n) {
            Some(ops::Call { callee, arguments, .. }) => (callee, arguments),
            None => match self.intrinsic_call(n) {
                Some((&callee, arguments)) => (callee, arguments),
                None => return Ok(None),
            },
        };
        let result_modes: Vec<Mode> = match signature {
            Some(signature) => signature.results.iter().map(|result| result.mode).collect(),
            None => self.result_mode(n).into_iter().collect(),
        };
        let mut results = Vec::new();
        for mode in result_modes {
            results.push(self.reserve_for(mode)?);
        }
        Ok(Some(CallSite {
            callee: self.place(callee),
            signature,
            arguments: arguments.iter().map(|&argument| self.plan.operand(argument)).collect(),
            words: self.registers_of(arguments),
            results,
            unwind: Some(self.plan.edge_numbered(n, proj::UNWIND)).filter(|&edge| edge != NO_EDGE),
            checked: Cell::new(0),
        }))
    }

    /// The callee and the arguments of an opaque node that calls an intrinsic. Nothing else may use an intrinsic's address.
    fn intrinsic_call(&self, n: Node) -> Option<(&'p Node, &'p [Node])> {
        let g = self.g.graph();
        let ops::Opaque { operands, .. } = g.parts(n)?;
        let values = if g.memory_input(n).is_some() { &operands[1..] } else { operands };
        let (callee, arguments) = values.split_first()?;
        let name = &self.g.program()[g.addressed(*callee)?].name;
        name.as_bytes().starts_with(b"llvm.").then_some((callee, arguments))
    }

    fn control_step(&mut self, n: Node) -> Option<Step> {
        let g = self.g;
        if g.op(n) == Op::Jmp {
            return Some(Step::Jump(self.plan.edge_numbered(n, 0)));
        }
        if let Some(ops::Cond { selector, .. }) = g.parts(n) {
            let if_false = self.plan.edge_numbered(n, proj::FALSE);
            let if_true = self.plan.edge_numbered(n, proj::TRUE);
            return Some(Step::Branch { selector: self.place(selector), if_false, if_true });
        }
        if let Some(ops::Return { results, .. }) = g.parts(n) {
            self.plan.returns.push(self.registers_of(results));
            return Some(Step::Return(self.plan.returns.len() as u32 - 1));
        }
        let (selector, table) = match g.parts(n) {
            Some(ops::IJmp { target, .. }) => (target, self.table_of_labels(n)),
            None => self.table_of_cases(n)?,
        };
        self.plan.tables.push(table);
        Some(Step::Table { selector: self.place(selector), table: self.plan.tables.len() as u32 - 1 })
    }

    /// The selector of a Switch, and the edges for the values from its first case on.
    fn table_of_cases(&self, switch: Node) -> Option<(Node, JumpTable)> {
        let g = self.g;
        let ops::Switch { selector, table, .. } = g.parts(switch)?;
        let table = &g.context()[table];
        let mode = g.mode(selector);
        if !fits_a_word(mode) {
            return None;
        }
        let first = table.cases().first()?.low;
        // Many small functions' tables must not outgrow the program.
        let most = LARGEST_TABLE.min(32 * table.cases().len() as u128);
        let last = table.cases().last()?.high.min(first.saturating_add(most));
        let edge_for = |bits| self.plan.edge_numbered(switch, table.lookup(Value::from_bits(mode, bits)));
        Some((selector, JumpTable { first: first as u64, edges: (first..=last).map(edge_for).collect() }))
    }

    /// The edges of an IJmp. The addresses of a function's labels follow its own.
    fn table_of_labels(&mut self, jump: Node) -> JumpTable {
        let g = self.g;
        let first = self.memory.address_of(g.entity());
        let mut edges = Vec::new();
        for successor in g.cfg().successors(g.block(jump)) {
            let address = g.label(successor.block).map_or(0, |label| self.memory.address_of(label));
            if self.memory.sealed_around(address) != Some(g.entity()) {
                continue;
            }
            let index = (address - first) as usize;
            edges.resize(edges.len().max(index + 1), NO_EDGE);
            edges[index] = self.add_edge(successor.block, successor.index as usize);
        }
        JumpTable { first, edges }
    }

    /// The step that works on single words, if the node has one.
    fn word_step(&self, n: Node, result: Register) -> Option<Step> {
        let g = self.g;
        let mode_of = |value: Node| as_number(g.mode(value));
        let compute = |function, left: Node, right: Node| {
            Some(Step::Compute { function, left: self.place(left), right: self.place(right), result })
        };
        if let Some(ops::Cmp { left, right, comparison, .. }) = g.parts(n) {
            compute(specialised::comparison(comparison, mode_of(left))?, left, right)
        } else if let Some((left, right)) = self.two_like_operands(n) {
            compute(specialised::arithmetic(g.op(n), g.attr(n), mode_of(n))?, left, right)
        } else if let Some(ops::Member { pointer, .. }) = g.parts(n) {
            compute(specialised::arithmetic(Op::Add, Attr::None, mode_of(n))?, pointer, n)
        } else if let Some(ops::Sel { pointer, index, .. }) = g.parts(n) {
            let function = specialised::element_address(mode_of(n)).filter(|_| g.mode(index) == mode_of(n))?;
            Some(Step::ComputeThree { function, arguments: [pointer, index, n].map(|it| self.place(it)), result })
        } else if let Some(ops::Conv { value, how, .. }) = g.parts(n) {
            compute(specialised::conversion(how, mode_of(value), mode_of(n))?, value, value)
        } else if let Some(ops::Not { value, .. }) = g.parts(n) {
            compute(specialised::negation(Op::Not, mode_of(n))?, value, value)
        } else if let Some(ops::Minus { value, .. }) = g.parts(n) {
            compute(specialised::negation(Op::Minus, mode_of(n))?, value, value)
        } else if let Some(Division { dividend, divisor, signed, .. }) = g.parts(n) {
            let function = specialised::division(g.op(n), signed, mode_of(dividend))?;
            Some(Step::Divide { function, dividend: self.place(dividend), divisor: self.place(divisor), result })
        } else if let Some(ops::Mux { selector, if_false, if_true, .. }) = g.parts(n) {
            let [selector, if_false, if_true] = [selector, if_false, if_true].map(|value| self.place(value));
            fits_a_word(g.mode(n)).then_some(Step::Select { selector, if_false, if_true, result })
        } else if let Some(ops::Builtin { builtin, arguments, .. }) = g.parts(n) {
            self.builtin_step(n, builtin, arguments, result)
        } else {
            self.access_step(n, result)
        }
    }

    /// The operands of a binary op or a shift, if they compute in the node's own mode.
    fn two_like_operands(&self, n: Node) -> Option<(Node, Node)> {
        let g = self.g;
        let (left, right) = match g.parts(n) {
            Some(Binary { left, right, .. }) => (left, right),
            None => g.parts::<Shift>(n).map(|shift| (shift.value, shift.count))?,
        };
        let is_alike = |operand: Node| as_number(g.mode(operand)) == as_number(g.mode(n));
        (is_alike(left) && is_alike(right)).then_some((left, right))
    }

    fn builtin_step(&self, n: Node, builtin: Builtin, arguments: &[Node], result: Register) -> Option<Step> {
        let first = *arguments.first()?;
        let mode = self.result_mode(n).filter(|&mode| mode == self.g.mode(first))?;
        let arguments = [0, 1, 2].map(|index| self.place(arguments.get(index).copied().unwrap_or(first)));
        Some(Step::ComputeThree { function: specialised::builtin(builtin, mode)?, arguments, result })
    }

    fn access_step(&self, n: Node, result: Register) -> Option<Step> {
        let g = self.g;
        let MemoryAccess { pointer, access, .. } = g.parts(n)?;
        if access.volatile || g.context().target().big_endian {
            return None;
        }
        let stored = g.parts::<ops::Store>(n).map(|store| self.place(store.value));
        let registers = Access { pointer: self.place(pointer), value: stored.unwrap_or(result) };
        Some(match (stored, access.mode.bits()) {
            (None, 8) => Step::Load1(registers),
            (None, 16) => Step::Load2(registers),
            (None, 32) => Step::Load4(registers),
            (None, 64) => Step::Load8(registers),
            (Some(_), 8) => Step::Store1(registers),
            (Some(_), 16) => Step::Store2(registers),
            (Some(_), 32) => Step::Store4(registers),
            (Some(_), 64) => Step::Store8(registers),
            _ => return None,
        })
    }
}
