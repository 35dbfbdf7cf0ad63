//! Executing a node as the graph describes it. This works for every mode, and serves the nodes that have no faster step.

use smallvec::SmallVec;

use super::state::Machine;
use crate::interp::memory::Memory;
use crate::interp::plan::{EdgeIndex, Operand, Plan};
use crate::interp::stop::Stop;
use crate::interp::trace::{Event, Observed};
use crate::ir::ops::{self, Division};
use crate::ir::{Builtin, Mode, Node, Op, OpaqueFlags, Value, divide, proj};

impl<'p> Machine<'p> {
    /// Executes a node of the innermost call, which has this plan. For a Switch it gives the edge to take.
    pub(super) fn execute(&mut self, memory: &mut Memory, plan: &Plan<'p>, n: Node) -> Result<Option<EdgeIndex>, Stop> {
        let mut execution = Execution { machine: self, memory, plan, n };
        if let Some(ops::Switch { selector, table, .. }) = plan.g.parts(n) {
            let number = plan.g.context()[table].lookup(execution.value(selector));
            return Ok(Some(plan.edge_numbered(n, number)));
        }
        execution.run()?;
        Ok(None)
    }
}

struct Execution<'e, 'p> {
    machine: &'e mut Machine<'p>,
    memory: &'e mut Memory,
    plan: &'e Plan<'p>,
    n: Node,
}

impl Execution<'_, '_> {
    fn value(&mut self, operand: Node) -> Value {
        self.machine.frame_registers().get(self.plan.operand(operand))
    }

    fn values(&mut self, operands: &[Node]) -> SmallVec<[Value; 4]> {
        operands.iter().map(|&operand| self.value(operand)).collect()
    }

    /// An operand that is an address or a size.
    fn word(&mut self, operand: Node) -> u64 {
        self.value(operand).bits() as u64
    }

    fn bytes(&mut self, operand: Node) -> Vec<u8> {
        self.machine.frame_registers().bytes(self.plan.operand(operand))
    }

    /// Where the node's result goes, if that has this mode.
    fn result(&self, mode: Mode) -> Operand {
        Operand { register: self.plan.places[self.n], mode }
    }

    /// The mode of a tuple's result, if anything reads it.
    fn projected_mode(&self) -> Option<Mode> {
        Some(self.plan.g.mode(self.plan.g.proj(self.n, proj::RESULT)?))
    }

    fn set_result(&mut self, value: Value) {
        self.machine.frame_registers().set(self.plan.places[self.n], value);
    }

    fn set_second_result(&mut self, value: Value) {
        self.machine.frame_registers().set(self.plan.places[self.n] + Plan::SECOND_RESULT, value);
    }

    fn set_result_bytes(&mut self, mode: Mode, bytes: &[u8]) {
        let result = self.result(mode);
        self.machine.frame_registers().set_bytes(result, bytes);
    }

    fn run(&mut self) -> Result<(), Stop> {
        let g = self.plan.g;
        let n = self.n;
        match g.op(n) {
            Op::Load => self.load(g.unpack(n))?,
            Op::Store => self.store(g.unpack(n))?,
            Op::CopyB => self.copy(g.unpack(n))?,
            Op::Div | Op::Mod | Op::DivMod => self.divide(g.unpack(n))?,
            Op::Mux => self.select(g.unpack(n)),
            Op::Bitcast => {
                let bytes = self.bytes(g.unpack::<ops::Bitcast>(n).value);
                self.set_result_bytes(g.mode(n), &bytes);
            }
            Op::Extract => self.extract(g.unpack(n)),
            Op::Insert => self.insert(g.unpack(n)),
            Op::Alloc => self.allocate(g.unpack(n))?,
            Op::Builtin => self.builtin(g.unpack(n))?,
            Op::LandingPad => self.land(),
            Op::Resume => return Err(self.resume(g.unpack(n))),
            Op::Opaque => self.opaque(g.unpack(n))?,
            // An IJmp comes here only if its target is none of its labels.
            Op::Unreachable | Op::IJmp => return Err(Stop::Unreachable),
            _ => {
                let operands = self.values(g.inputs(n));
                let value = g.evaluate(n, &operands).filter(|value| value.mode().is_scalar());
                self.set_result(value.ok_or_else(|| self.unsupported())?);
            }
        }
        Ok(())
    }

    fn unsupported(&self) -> Stop {
        Stop::lacking("this operation")
    }

    /// Notes a volatile access, if there is a trace.
    fn note(&mut self, pointer: Node, value: Observed, event: fn(Observed, Observed) -> Event) {
        let address = self.value(pointer);
        if let Some(trace) = &mut self.machine.trace {
            trace.push(event(Observed::of(address, self.machine.program, self.memory), value));
        }
    }

    fn note_read(&mut self, pointer: Node, value: Observed) {
        self.note(pointer, value, |address, value| Event::Read { address, value });
    }

    fn note_write(&mut self, pointer: Node, value: Observed) {
        self.note(pointer, value, |address, value| Event::Write { address, value });
    }

    fn observe(&mut self, operand: Operand) -> Observed {
        let value = self.machine.frame_registers().get(operand);
        Observed::of(value, self.machine.program, self.memory)
    }

    fn read(&mut self, pointer: Node, mode: Mode) -> Result<(), Stop> {
        let address = self.word(pointer);
        let result = self.result(mode);
        let bytes = self.memory.read(address, self.plan.g.context().access_size(mode))?;
        self.machine.frame_registers().set_bytes(result, bytes);
        Ok(())
    }

    fn write(&mut self, pointer: Node, value: Node) -> Result<(), Stop> {
        let address = self.word(pointer);
        let bytes = self.bytes(value);
        self.memory.put(address, &bytes)
    }

    fn load(&mut self, ops::Load { pointer, access, .. }: ops::Load) -> Result<(), Stop> {
        self.read(pointer, access.mode)?;
        if access.volatile && self.machine.trace.is_some() {
            let value = self.observe(self.result(access.mode));
            self.note_read(pointer, value);
        }
        Ok(())
    }

    fn store(&mut self, ops::Store { pointer, value, access, .. }: ops::Store) -> Result<(), Stop> {
        self.write(pointer, value)?;
        if access.volatile && self.machine.trace.is_some() {
            let value = self.observe(self.plan.operand(value));
            self.note_write(pointer, value);
        }
        Ok(())
    }

    fn copy(&mut self, ops::CopyB { destination, source, copy, .. }: ops::CopyB) -> Result<(), Stop> {
        let to = self.word(destination);
        let from = self.word(source);
        self.memory.copy(to, from, copy.size.into())?;
        if copy.volatile {
            self.note_read(source, Observed::Bytes(copy.size.into()));
            self.note_write(destination, Observed::Bytes(copy.size.into()));
        }
        Ok(())
    }

    fn divide(&mut self, Division { dividend, divisor, signed, .. }: Division) -> Result<(), Stop> {
        let (quotient, remainder) = divide(self.value(dividend), self.value(divisor), signed).ok_or(Stop::Division)?;
        self.set_result(if self.plan.g.op(self.n) == Op::Mod { remainder } else { quotient });
        self.set_second_result(remainder);
        Ok(())
    }

    fn select(&mut self, ops::Mux { selector, if_false, if_true, .. }: ops::Mux) {
        let chosen = if self.value(selector).is_zero() { if_false } else { if_true };
        let bytes = self.bytes(chosen);
        self.set_result_bytes(self.plan.g.mode(chosen), &bytes);
    }

    /// The bytes of an aggregate in which its element of this index and mode lies.
    fn element_range(&self, aggregate: Node, index: u32, mode: Mode) -> std::ops::Range<usize> {
        let cx = self.plan.g.context();
        let element = cx.element(cx.type_of(self.plan.g.mode(aggregate)), index.into());
        let offset = element.map_or(0, |field| field.offset) as usize;
        offset..offset + cx.access_size(mode) as usize
    }

    fn extract(&mut self, ops::Extract { aggregate, index, .. }: ops::Extract) {
        let mode = self.plan.g.mode(self.n);
        let whole = self.bytes(aggregate);
        self.set_result_bytes(mode, &whole[self.element_range(aggregate, index, mode)]);
    }

    fn insert(&mut self, ops::Insert { aggregate, element, index, .. }: ops::Insert) {
        let g = self.plan.g;
        let mut whole = self.bytes(aggregate);
        let part = self.bytes(element);
        whole[self.element_range(aggregate, index, g.mode(element))].copy_from_slice(&part);
        self.set_result_bytes(g.mode(aggregate), &whole);
    }

    fn allocate(&mut self, ops::Alloc { bytes, align, .. }: ops::Alloc) -> Result<(), Stop> {
        let size = self.word(bytes);
        let address = self.machine.create_object(self.memory, size, align)?;
        self.set_result(self.memory.pointer(address));
        Ok(())
    }

    fn builtin(&mut self, ops::Builtin { builtin, arguments, .. }: ops::Builtin) -> Result<(), Stop> {
        match (builtin, arguments) {
            (Builtin::MemCopy | Builtin::MemMove, &[destination, source, length]) => {
                let [destination, source, length] = [destination, source, length].map(|it| self.word(it));
                self.memory.copy(destination, source, length)?;
            }
            (Builtin::MemSet, &[destination, byte, length]) => {
                let [destination, byte, length] = [destination, byte, length].map(|it| self.word(it));
                self.memory.write(destination, length)?.fill(byte as u8);
            }
            (Builtin::StackSave, _) => self.set_result(self.memory.pointer(self.machine.objects.len() as u64)),
            (Builtin::StackRestore, &[mark]) => {
                let count = (self.word(mark) as usize).max(self.machine.frame().first_object);
                self.machine.keep_objects(self.memory, count);
            }
            (Builtin::LifetimeStart | Builtin::LifetimeEnd, &[slot]) => {
                // A marker on anything but a slot says nothing that we check.
                if self.plan.g.slot(slot).is_some() {
                    let address = self.word(slot);
                    self.memory.set_alive(address, builtin == Builtin::LifetimeStart)?;
                }
            }
            (Builtin::OptimisedAgain, _) => self.set_result(false.into()),
            (Builtin::Trap, _) => return Err(Stop::Unreachable),
            _ => {
                let (value, overflows) = builtin.evaluate(&self.values(arguments)).ok_or_else(|| self.unsupported())?;
                // libFirm's bit counts have another mode than their arguments.
                self.set_result(value.resize(self.projected_mode().unwrap_or(value.mode()), false));
                self.set_second_result(overflows.into());
            }
        }
        Ok(())
    }

    /// A landing pad yields the exception's pointer, and a selector of 0, since no clause names a host's exception.
    fn land(&mut self) {
        if let Some(mode) = self.projected_mode() {
            let result = self.result(mode);
            let exception = self.memory.pointer(self.machine.exception);
            self.machine.frame_registers().set_fields(result, &[exception]);
        }
    }

    fn resume(&mut self, ops::Resume { exception, .. }: ops::Resume) -> Stop {
        let target = self.plan.g.context().target();
        let mut bytes = self.bytes(exception);
        bytes.resize(target.pointer.bytes() as usize, 0);
        Stop::Exception(Value::from_memory(target.pointer, &bytes, target.big_endian).bits() as u64)
    }

    /// With one thread, an atomic access is an ordinary one.
    fn opaque(&mut self, ops::Opaque { operands, opaque, .. }: ops::Opaque) -> Result<(), Stop> {
        match *operands {
            [_, pointer] if opaque.flags.contains(OpaqueFlags::ATOMIC_LOAD) => match self.projected_mode() {
                Some(mode) => self.read(pointer, mode),
                None => Ok(()),
            },
            [_, value, pointer] if opaque.flags.contains(OpaqueFlags::ATOMIC_STORE) => self.write(pointer, value),
            _ => Err(self.unsupported()),
        }
    }
}
