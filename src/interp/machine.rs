//! Executing plans, with a stack of our own.

use std::rc::Rc;

use smallvec::SmallVec;

use super::memory::Origin;
use super::plan::{Edge, Plan, Step};
use super::{Host, Interpreter, Stop, Trap, libc};
use crate::ir::{Attr, Builtin, Entity, Graph, Layout, Map, Mode, Op, Value, View, divide, evaluate, proj};

type Values = SmallVec<[Value; 4]>;

struct Frame<'p> {
    g: View<'p>,
    plan: Rc<Plan>,
    /// Where its registers start.
    base: usize,
    block: usize,
    /// The step that is being executed.
    step: usize,
    /// The objects that die when it returns.
    objects: Vec<u64>,
}

/// The state of one call from outside.
#[derive(Default)]
struct Stack<'p> {
    frames: Vec<Frame<'p>>,
    registers: Vec<Value>,
    /// The bytes of the registers that hold aggregates or vectors, by register. One that is absent holds zeros.
    aggregates: Map<usize, Rc<[u8]>>,
}

impl Stack<'_> {
    #[inline]
    fn get(&self, register: usize) -> (Value, Option<Rc<[u8]>>) {
        let value = self.registers[register];
        (value, value.mode().is_opaque().then(|| self.aggregates.get(&register).cloned()).flatten())
    }

    #[inline]
    fn set(&mut self, register: usize, (value, bytes): (Value, Option<Rc<[u8]>>)) {
        self.registers[register] = value;
        match bytes {
            Some(bytes) => drop(self.aggregates.insert(register, bytes)),
            None if value.mode().is_opaque() => drop(self.aggregates.remove(&register)),
            None => {}
        }
    }

    /// The bytes of a register, as a Store writes them.
    fn bytes(&self, g: &Graph, register: usize) -> Vec<u8> {
        let (value, bytes) = self.get(register);
        let mut all =
            bytes.map_or_else(|| vec![0; g.context().access_size(value.mode()) as usize], |bytes| bytes.to_vec());
        if value.mode().is_scalar() {
            value.to_memory(&mut all, g.context().target().big_endian);
        }
        all
    }

    fn set_bytes(&mut self, g: &Graph, register: usize, mode: Mode, bytes: &[u8]) {
        match mode.is_scalar() {
            true => self.registers[register] = Value::from_memory(mode, bytes, g.context().target().big_endian),
            false => self.set(register, (Value::zero(mode), Some(bytes.into()))),
        }
    }
}

fn address(value: Value) -> u64 {
    value.bits() as u64
}

fn unsupported<T>(what: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Unsupported(what.into()))
}

impl<'p> Interpreter<'p> {
    /// Calls a defined function with scalars, and gives its results.
    pub fn call(&mut self, function: Entity, arguments: &[Value]) -> Result<Vec<Value>, Trap> {
        let modes = |g: &View<'_>| {
            g.signature().params.iter().map(|param| param.mode).eq(arguments.iter().map(|value| value.mode()))
        };
        let mut stack = Stack { registers: arguments.to_vec(), ..Stack::default() };
        let entered = match self.program.graph(function).filter(modes) {
            Some(g) => self.enter(&mut stack, g, &(0..arguments.len()).collect::<Vec<_>>()),
            None => unsupported("it has no body, or takes other arguments"),
        };
        let outcome = entered.and_then(|()| self.run(&mut stack)).map_err(|stop| {
            let step = stack.frames.last().and_then(|frame| Some((frame.g, frame.plan.steps.get(frame.step)?.node)));
            let Some((g, n)) = step else { return self.trap_at_entry(function, stop) };
            let source = g.source(n).map(|source| format!(" at {source}")).unwrap_or_default();
            Trap { stop, function: g.name().to_string(), node: format!("{n} {}{source}", g.describe(n)) }
        });
        stack
            .frames
            .iter()
            .flat_map(|frame| &frame.objects)
            .for_each(|&object| drop(self.memory.release(object, Origin::Frame)));
        outcome
    }

    /// A copy of an object, which dies with `frame`.
    fn copy_object(&mut self, objects: &mut Vec<u64>, source: Value, layout: Layout) -> Result<Value, Stop> {
        let copy = self.memory.create(layout.size, layout.align, Origin::Frame)?;
        objects.push(copy);
        self.memory.copy(copy, address(source), layout.size).map(|()| self.memory.pointer(copy))
    }

    /// Opens a call whose arguments are in these registers.
    fn enter(&mut self, stack: &mut Stack<'p>, g: View<'p>, arguments: &[usize]) -> Result<(), Stop> {
        if stack.frames.len() >= self.depth || stack.registers.len() > 1 << 26 {
            return Err(Stop::TooDeep);
        }
        let known = self.plans.entry(g.entity()).ok_or(Stop::Unreachable)?;
        let (plan, base) =
            (Rc::clone(known.or_insert_with(|| Rc::new(Plan::new(&g, &self.memory)))), stack.registers.len());
        stack.registers.extend_from_slice(&plan.registers);
        let (params, mut objects) = (&g.signature().params, Vec::new());
        for (index, (param, &argument)) in params.iter().zip(arguments).enumerate() {
            stack.set(base + index, stack.get(argument));
            if let Some(layout) = param.by_value {
                stack.registers[base + index] = self.copy_object(&mut objects, stack.registers[argument], layout)?;
            }
        }
        for &(slot, register) in &plan.slots {
            let local = g.local(slot);
            let object = self.memory.create(g.context().layout(local.ty).size, local.align, Origin::Frame)?;
            objects.push(object);
            stack.registers[base + register as usize] = self.memory.pointer(object);
            if let Some((index, param)) =
                local.parameter.and_then(|index| Some((index as usize, params.get(index as usize)?)))
            {
                let argument = stack.registers[base + index];
                match param.by_value {
                    Some(layout) => self.memory.copy(object, address(argument), layout.size),
                    None => self.memory.store(object, argument),
                }?;
            }
        }
        self.count(&plan, 0)?;
        stack.frames.push(Frame { g, plan, base, block: 0, step: 0, objects });
        Ok(())
    }

    #[inline]
    fn count(&mut self, plan: &Plan, block: usize) -> Result<(), Stop> {
        let block = &plan.blocks[block];
        self.executed =
            Some(self.executed + block.size).filter(|&executed| executed <= self.fuel).ok_or(Stop::OutOfFuel)?;
        block.entered.set(block.entered.get() + 1);
        Ok(())
    }

    fn run(&mut self, stack: &mut Stack<'p>) -> Result<Vec<Value>, Stop> {
        while let Some(frame) = stack.frames.last() {
            let (g, plan, base, top) = (frame.g, Rc::clone(&frame.plan), frame.base, stack.frames.len() - 1);
            let (mut block, mut at) = (frame.block, frame.step);
            let left = self.run_frame(stack, g, &plan, base, &mut block, &mut at);
            (stack.frames[top].block, stack.frames[top].step) = (block, at);
            let step = left.map(|()| &plan.steps[at])?;
            let operands: SmallVec<[usize; 8]> =
                plan.operands[step.operands.clone()].iter().map(|&r| base + r as usize).collect();
            if step.op == Op::Call {
                self.open_call(stack, g, step, &operands)?;
            } else if let Some(results) = self.leave(stack, &operands)? {
                return Ok(results);
            }
        }
        Err(Stop::Unreachable)
    }

    /// Executes steps up to a Call or Return.
    #[inline]
    fn run_frame(
        &mut self,
        stack: &mut Stack<'p>,
        g: View<'p>,
        plan: &Plan,
        base: usize,
        block: &mut usize,
        at: &mut usize,
    ) -> Result<(), Stop> {
        loop {
            let current = &plan.blocks[*block];
            let by_number = |number| {
                current.edges.binary_search_by_key(&number, |edge| edge.number).ok().map(|at| &current.edges[at])
            };
            let edge: Option<&Edge> = match plan.steps[..current.steps.end].get(*at) {
                // A Call that could have unwound has returned.
                None => by_number(proj::NORMAL),
                Some(step) => {
                    let operands = &plan.operands[step.operands.clone()];
                    let operand = |index: usize| stack.registers[base + operands[index] as usize];
                    match (step.op, step.attr) {
                        (Op::Call | Op::Return, _) => return Ok(()),
                        (Op::Jmp, _) => current.edges.first(),
                        (Op::Cond, _) => by_number(operand(0).bits() as u32),
                        (_, Attr::Switch(table)) => by_number(g.context()[table].lookup(operand(0))),
                        (Op::IJmp, _) => {
                            let label = self.memory.entity_at(address(operand(0)));
                            current.edges.iter().find(|edge| edge.label.is_some() && edge.label == label)
                        }
                        _ => {
                            self.execute(stack, &g, step, base, operands)?;
                            *at += 1;
                            continue;
                        }
                    }
                }
            };
            let edge = edge.ok_or(Stop::Unreachable)?;
            self.count(plan, edge.target)?;
            match edge.moves[..] {
                [] => {}
                [(phi, value)] => stack.set(base + phi as usize, stack.get(base + value as usize)),
                // The Phis of a block switch together.
                _ => {
                    let values: SmallVec<[_; 8]> =
                        edge.moves.iter().map(|&(_, value)| stack.get(base + value as usize)).collect();
                    edge.moves.iter().zip(values).for_each(|(&(phi, _), value)| stack.set(base + phi as usize, value));
                }
            }
            (*block, *at) = (edge.target, plan.blocks[edge.target].steps.start);
        }
    }

    #[inline]
    fn execute(
        &mut self,
        stack: &mut Stack<'p>,
        g: &Graph,
        step: &Step,
        base: usize,
        operands: &[u32],
    ) -> Result<(), Stop> {
        let (register, result) = (|index: usize| base + operands[index] as usize, base + step.result as usize);
        let mut values = [Value::zero(Mode::B); 3];
        values.iter_mut().zip(operands).for_each(|(value, &operand)| *value = stack.registers[base + operand as usize]);
        let ([a, b, c], size) = (values, |mode| g.context().access_size(mode));
        match (step.op, step.attr) {
            (Op::Load, Attr::Access(access)) => {
                stack.set_bytes(g, result, access.mode, self.memory.read(address(a), size(access.mode))?)
            }
            (Op::Store, _) if b.mode().is_scalar() => self.memory.store(address(a), b)?,
            (Op::Store, _) => {
                self.memory.write(address(a), size(b.mode()))?.copy_from_slice(&stack.bytes(g, register(1)))
            }
            (Op::CopyB, Attr::Copy(copy)) => self.memory.copy(address(a), address(b), copy.size.into())?,
            (op, Attr::Signed(signed)) if op.is_division() => {
                let (quotient, remainder) = divide(a, b, signed).ok_or(Stop::Division)?;
                stack.registers[result] = if op == Op::Mod { remainder } else { quotient };
                if op == Op::DivMod {
                    stack.registers[result + 1] = remainder;
                }
            }
            (Op::Mux, _) => stack.set(result, stack.get(register(if a.is_zero() { 1 } else { 2 }))),
            (Op::Extract | Op::Insert, Attr::Number(index)) => {
                if size(a.mode()) > 1 << 20 {
                    return Err(Stop::OutOfMemory);
                }
                let offset =
                    g.context().element(g.context().type_of(a.mode()), index.into()).map_or(0, |field| field.offset)
                        as usize;
                let mut whole = stack.bytes(g, register(0));
                if step.op == Op::Extract {
                    stack.set_bytes(g, result, step.mode, &whole[offset..][..size(step.mode) as usize]);
                } else {
                    whole[offset..][..size(b.mode()) as usize].copy_from_slice(&stack.bytes(g, register(1)));
                    stack.set_bytes(g, result, step.mode, &whole);
                }
            }
            (Op::Alloc, Attr::Number(align)) => {
                let object = self.memory.create(address(a), align, Origin::Frame)?;
                stack.frames.last_mut().into_iter().for_each(|frame| frame.objects.push(object));
                stack.registers[result] = self.memory.pointer(object);
            }
            (_, Attr::Builtin(builtin)) => self.builtin(stack, builtin, step, result, &[a, b, c][..builtin.arity()])?,
            (Op::Unreachable, _) => return Err(Stop::Unreachable),
            (op, attr) => {
                let value = evaluate(op, step.mode, attr, &values[..operands.len().min(3)]).or_else(|| {
                    g.evaluate(
                        step.node,
                        &(0..operands.len()).map(|index| stack.registers[register(index)]).collect::<Values>(),
                    )
                });
                stack.registers[result] = value.map_or_else(|| unsupported("this node cannot be interpreted"), Ok)?;
            }
        }
        Ok(())
    }

    fn builtin(
        &mut self,
        stack: &mut Stack<'p>,
        builtin: Builtin,
        step: &Step,
        result: usize,
        arguments: &[Value],
    ) -> Result<(), Stop> {
        let objects = &mut stack.frames.last_mut().ok_or(Stop::Unreachable)?.objects;
        match (builtin, arguments) {
            (Builtin::MemCopy | Builtin::MemMove, &[to, from, length]) => {
                self.memory.copy(address(to), address(from), address(length))?
            }
            (Builtin::MemSet, &[to, byte, length]) => {
                self.memory.write(address(to), address(length))?.fill(byte.bits() as u8)
            }
            (Builtin::LifetimeStart | Builtin::LifetimeEnd, _) => {}
            (Builtin::StackSave, _) => stack.registers[result] = self.memory.pointer(objects.len() as u64),
            (Builtin::StackRestore, &[mark]) => {
                objects
                    .drain(objects.len().min(address(mark) as usize)..)
                    .try_for_each(|object| self.memory.release(object, Origin::Frame).map(drop))?;
            }
            _ => {
                let (value, overflows) = builtin.evaluate(arguments).ok_or(Stop::Unreachable)?;
                (stack.registers[result], stack.registers[result + 1]) =
                    (value.resize(step.mode, false), overflows.into());
            }
        }
        Ok(())
    }

    fn open_call(&mut self, stack: &mut Stack<'p>, g: View<'p>, step: &Step, operands: &[usize]) -> Result<(), Stop> {
        let target = address(stack.registers[operands[0]]);
        let callee = self.memory.entity_at(target).ok_or(Stop::WildAccess { address: target, size: 0 })?;
        let (name, signature) = (&self.program[callee].name, g.call_signature(step.node).ok_or(Stop::Unreachable)?);
        if let Some(body) = self.program.graph(callee) {
            return match body.signature().accepts(signature) {
                true => self.enter(stack, body, &operands[1..]),
                false => unsupported(format!("the call does not fit the signature of `{name}`")),
            };
        }
        let arguments: Values = operands[1..].iter().map(|&register| stack.registers[register]).collect();
        let output: &mut dyn std::io::Write = self.sink.as_mut().map_or(&mut self.output, |sink| sink);
        let mut host = Host { memory: &mut self.memory, output, arguments: &arguments };
        let value = match self.hosts.get(name.as_bytes()) {
            Some(function) => function(&mut host),
            None => libc::call(name.as_bytes(), &mut host)
                .unwrap_or_else(|| unsupported(format!("`{name}` is neither defined nor provided"))),
        }?;
        let frame = stack.frames.last_mut().ok_or(Stop::Unreachable)?;
        match (&signature.results[..], value) {
            ([], _) => {}
            ([result], Some(value))
                if value.mode() == result.mode || !value.mode().is_float() && !result.mode.is_float() =>
            {
                stack.registers[frame.base + step.result as usize] = value.resize(result.mode, true);
            }
            _ => return unsupported(format!("`{name}` does not give the result that the call expects")),
        }
        frame.step += 1;
        Ok(())
    }

    /// Closes the innermost call, whose results are in these registers. It gives them if that was the outermost.
    fn leave(&mut self, stack: &mut Stack<'p>, operands: &[usize]) -> Result<Option<Vec<Value>>, Stop> {
        let frame = stack.frames.pop().ok_or(Stop::Unreachable)?;
        let mut results: SmallVec<[_; 2]> = operands.iter().map(|&register| stack.get(register)).collect();
        let mut objects = Vec::new();
        for (result, layout) in
            results.iter_mut().zip(&frame.g.signature().results).filter_map(|(r, param)| Some((r, param.by_value?)))
        {
            result.0 = self.copy_object(&mut objects, result.0, layout)?;
        }
        frame.objects.iter().rev().try_for_each(|&object| self.memory.release(object, Origin::Frame).map(drop))?;
        if !stack.aggregates.is_empty() {
            (frame.base..stack.registers.len()).for_each(|register| drop(stack.aggregates.remove(&register)));
        }
        stack.registers.truncate(frame.base);
        let Some(caller) = stack.frames.last_mut() else {
            return Ok(Some(results.into_iter().map(|result| result.0).collect()));
        };
        caller.objects.extend(objects);
        let first = caller.base + caller.plan.steps[caller.step].result as usize;
        caller.step += 1;
        results.into_iter().zip(first..).for_each(|(result, register)| stack.set(register, result));
        Ok(None)
    }
}
