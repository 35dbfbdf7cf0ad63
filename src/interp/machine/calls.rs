//! Opening and closing calls.

use std::rc::Rc;

use smallvec::SmallVec;

use super::state::{Callee, Frame, Host, Machine};
use crate::interp::libc::{self, Call, Caller, Passed, Process, Returned};
use crate::interp::memory::{Memory, Origin};
use crate::interp::plan::{CallSite, Extras, Operand, Plan, Register, Step, plan};
use crate::interp::stop::Stop;
use crate::interp::trace::{Event, Observed};
use crate::ir::{CallFlags, Entity, Layout, Mode, Signature, Value};

/// The most registers of all open calls.
const MOST_REGISTERS: usize = 1 << 25;

impl<'p> Machine<'p> {
    pub(super) fn function_at(memory: &Memory, address: u64) -> Result<Entity, Stop> {
        match memory.sealed_around(address) {
            Some(function) if memory.address_of(function) == address => Ok(function),
            _ => Err(Stop::WildAccess { address, size: 0 }),
        }
    }

    /// The program's own definition comes first, then a host function, and then the library's.
    pub(super) fn callee(&mut self, memory: &Memory, function: Entity) -> Result<Callee<'p>, Stop> {
        if let Some(known) = self.callees.get(function) {
            return Ok(known.clone());
        }
        let name = &self.program[function].name;
        let callee = if let Some(g) = self.program.graph(function) {
            let extras = Extras { watches: self.watcher.is_some(), checks: self.checks_promises };
            Callee::Defined(Rc::new(plan(g, memory, extras)?))
        } else if let Some(host) = self.hosts.get(name.as_bytes()) {
            Callee::Host(Rc::clone(host))
        } else if let Some(provided) = libc::find(name.as_bytes()) {
            Callee::Library(provided)
        } else {
            let kind = if name.as_bytes().starts_with(b"llvm.") { "intrinsic" } else { "function" };
            return Err(Stop::lacking(format_args!("the {kind} `{name}`")));
        };
        self.callees.insert(function, callee.clone());
        Ok(callee)
    }

    pub(super) fn misfit(&self, function: Entity) -> Stop {
        Stop::Unsupported(format!("the call does not fit the signature of `{}`", self.program[function].name))
    }

    /// Executes the Call at which the innermost frame stands.
    pub(super) fn make_call(&mut self, process: &mut Process<'p>, site: &CallSite<'p>) -> Result<(), Stop> {
        let address = self.frame_registers().words[site.callee as usize];
        let function = Machine::function_at(&process.memory, address)?;
        match self.callee(&process.memory, function)? {
            Callee::Defined(plan) => {
                if site.checked.get() != address {
                    if !site.signature.is_some_and(|call| plan.signature.accepts(call)) {
                        return Err(self.misfit(function));
                    }
                    site.checked.set(address);
                }
                if site.signature.is_some_and(replaces_its_caller) {
                    self.enter_instead(&mut process.memory, site, &plan)
                } else {
                    self.enter(&mut process.memory, site, &plan)
                }
            }
            provided => {
                let registers = self.frame_registers();
                let arguments: SmallVec<[Value; 8]> = site.arguments.iter().map(|&it| registers.get(it)).collect();
                let expected = site.results.first().map(|result| result.mode);
                let returned = self.call_provided(process, function, provided, &arguments, expected)?;
                self.deliver(function, &site.results, returned)?;
                self.frame().step += 1;
                Ok(())
            }
        }
    }

    fn enter(&mut self, memory: &mut Memory, site: &CallSite<'p>, plan: &Rc<Plan<'p>>) -> Result<(), Stop> {
        let caller_base = self.frame().base;
        let is_variadic = plan.signature.fixed.is_some();
        let passed = if is_variadic { self.passed_arguments(memory, site)? } else { Vec::new() };
        self.open_frame(memory, Rc::clone(plan))?;
        let base = self.frame().base;
        for (index, &word) in site.words[..plan.parameter_words].iter().enumerate() {
            self.registers[base + index] = self.registers[caller_base + word as usize];
        }
        if is_variadic {
            let area = libc::pack(memory, self.program.context().target(), &passed, plan.parameters.len())?;
            self.objects.push(area);
            self.frame().variadic_area = area;
        }
        self.set_up_frame(memory, plan)
    }

    /// Closes the innermost call, and opens another in its place.
    fn enter_instead(&mut self, memory: &mut Memory, site: &CallSite<'p>, plan: &Rc<Plan<'p>>) -> Result<(), Stop> {
        let registers = self.frame_registers();
        let words: SmallVec<[u64; 8]> = site.words.iter().map(|&word| registers.words[word as usize]).collect();
        self.keep_frames(memory, self.frames.len() - 1);
        self.open_frame(memory, Rc::clone(plan))?;
        self.frame_registers().words[..words.len()].copy_from_slice(&words);
        self.set_up_frame(memory, plan)
    }

    fn passed_arguments(&mut self, memory: &Memory, site: &CallSite<'p>) -> Result<Vec<Passed>, Stop> {
        let registers = self.frame_registers();
        let params = site.signature.map_or(&[][..], |signature| &signature.params);
        let mut passed = Vec::new();
        for (&operand, param) in site.arguments.iter().zip(params) {
            let value = registers.get(operand);
            passed.push(match param.by_value {
                Some(layout) => Passed::Object(memory.read(value.bits() as u64, layout.size)?.to_vec(), layout.align),
                None if operand.mode.is_scalar() => Passed::Scalar(value),
                None => {
                    let layout = registers.cx.layout(registers.cx.type_of(operand.mode));
                    Passed::Vector(registers.bytes(operand), layout.align)
                }
            });
        }
        Ok(passed)
    }

    /// Pushes a frame that has its constants, and counts its start block. Its parameters are still to be set.
    pub(super) fn open_frame(&mut self, memory: &mut Memory, plan: Rc<Plan<'p>>) -> Result<(), Stop> {
        let base = self.frames.last().map_or(0, |caller| caller.base + caller.plan.register_count);
        let end = base + plan.register_count;
        if self.frames.len() >= self.most_frames || end > MOST_REGISTERS {
            return Err(Stop::TooDeep);
        }
        if self.registers.len() < end {
            self.registers.resize(end, 0);
        }
        self.registers[base + plan.parameter_words..][..plan.constants.len()].copy_from_slice(&plan.constants);
        self.calls_made += 1;
        let first_object = self.objects.len();
        let serial = self.calls_made;
        self.frames.push(Frame { plan: Rc::clone(&plan), base, step: 0, first_object, serial, variadic_area: 0 });
        self.take(memory, &plan, Plan::ENTRY)
    }

    /// Gives the innermost frame, whose parameters are set, its slots and its copies of what is passed by value.
    pub(super) fn set_up_frame(&mut self, memory: &mut Memory, plan: &Plan<'p>) -> Result<(), Stop> {
        let base = self.frame().base;
        for (param, operand) in plan.signature.params.iter().zip(&plan.parameters) {
            if let Some(layout) = param.by_value {
                let register = base + operand.register as usize;
                self.registers[register] = copy_object(memory, self.registers[register], layout)?;
                self.objects.push(self.registers[register]);
            }
        }
        for slot in &plan.slots {
            let address = self.create_object(memory, slot.layout.size, slot.layout.align)?;
            self.registers[base + slot.register as usize] = address;
            if let Some(index) = plan.g.local(slot.slot).parameter {
                self.fill_from_parameter(memory, plan, address, index as usize)?;
            } else if slot.starts_dead {
                memory.set_alive(address, false)?;
            }
        }
        Ok(())
    }

    /// A slot that stands for a parameter begins with its value.
    fn fill_from_parameter(
        &mut self,
        memory: &mut Memory,
        plan: &Plan<'p>,
        slot: u64,
        index: usize,
    ) -> Result<(), Stop> {
        let Some(&operand) = plan.parameters.get(index) else { return Ok(()) };
        let registers = self.frame_registers();
        match plan.signature.params[index].by_value {
            Some(layout) => memory.copy(slot, registers.get(operand).bits() as u64, layout.size),
            None => memory.put(slot, &registers.bytes(operand)),
        }
    }

    /// Closes the innermost call, which has this plan and whose results are in these registers.
    pub(super) fn leave(&mut self, memory: &mut Memory, plan: &Plan<'p>, words: &[Register]) -> Result<(), Stop> {
        let [.., caller, callee] = &mut self.frames[..] else { return Err(Stop::Unreachable) };
        let Step::Call(site) = caller.plan.steps[caller.step] else { return Err(Stop::Unreachable) };
        let results = &caller.plan.calls[site as usize].results;
        let first = caller.base + results.first().map_or(0, |result| result.register as usize);
        for (index, &word) in words.iter().enumerate() {
            self.registers[first + index] = self.registers[callee.base + word as usize];
        }
        // A result that is returned by value moves to an object of the caller.
        let mut copies = Vec::new();
        for (param, result) in plan.signature.results.iter().zip(results) {
            if let Some(layout) = param.by_value {
                let register = caller.base + result.register as usize;
                self.registers[register] = copy_object(memory, self.registers[register], layout)?;
                copies.push(self.registers[register]);
            }
        }
        caller.step += 1;
        self.keep_frames(memory, self.frames.len() - 1);
        self.objects.extend(copies);
        Ok(())
    }

    /// Calls a host function, or one of the library.
    fn call_provided(
        &mut self,
        process: &mut Process<'p>,
        function: Entity,
        callee: Callee<'p>,
        arguments: &[Value],
        expected: Option<Mode>,
    ) -> Result<Returned, Stop> {
        match callee {
            Callee::Host(host) => {
                if let Some(trace) = &mut self.trace {
                    let seen = arguments.iter().map(|&value| Observed::of(value, self.program, &process.memory));
                    trace
                        .push(Event::Call { function: self.program[function].name.clone(), arguments: seen.collect() });
                }
                let result = host(&mut Host { memory: &mut process.memory, output: &mut process.output, arguments })?;
                Ok(result.map_or(Returned::Nothing, Returned::Scalar))
            }
            Callee::Library(provided) => {
                let taken = arguments.iter().enumerate().filter(|(index, _)| !provided.ignored.contains(index));
                let arguments: SmallVec<[Value; 8]> = taken.map(|(_, &value)| value).collect();
                let caller = self.caller();
                let call_back = &mut |process: &mut Process<'p>, address, arguments: &[Value]| {
                    self.call_back(process, address, arguments)
                };
                (provided.function)(&mut Call { process, arguments: &arguments, result: expected, caller, call_back })
            }
            Callee::Defined(_) => Err(self.misfit(function)),
        }
    }

    /// A program may hand the library one of its own functions, as in `qsort(.., strcmp)`.
    pub(super) fn call_back_provided(
        &mut self,
        process: &mut Process<'p>,
        function: Entity,
        callee: Callee<'p>,
        arguments: &[Value],
    ) -> Result<Option<Value>, Stop> {
        match self.call_provided(process, function, callee, arguments, None)? {
            Returned::Scalar(value) => Ok(Some(value)),
            Returned::Nothing | Returned::Pair(_) => Ok(None),
        }
    }

    fn caller(&self) -> Caller {
        let objects = self.objects.len() as u64;
        match self.frames.last() {
            Some(frame) => {
                Caller { serial: frame.serial, step: frame.step as u64, objects, variadic_area: frame.variadic_area }
            }
            None => Caller { serial: 0, step: 0, objects, variadic_area: 0 },
        }
    }

    /// Puts what a provided function has returned where the call expects it.
    fn deliver(&mut self, function: Entity, results: &[Operand], returned: Returned) -> Result<(), Stop> {
        let fits = |given: Mode, wanted: Mode| {
            given == wanted || wanted.is_scalar() && !given.is_float() && !wanted.is_float()
        };
        match (results, returned) {
            ([], _) => {}
            ([result], Returned::Scalar(value)) if fits(value.mode(), result.mode) => {
                self.frame_registers().set(result.register, value.resize(result.mode, true));
            }
            ([result], Returned::Pair(fields)) => self.frame_registers().set_fields(*result, &fields),
            _ => return Err(self.misfit(function)),
        }
        Ok(())
    }
}

/// Must the call take no further room on the stack? One that passes objects of its caller on needs that caller's frame.
fn replaces_its_caller(call: &Signature) -> bool {
    call.flags.contains(CallFlags::MUST_TAIL)
        && call.fixed.is_none()
        && call.params.iter().all(|param| param.by_value.is_none())
}

/// The address of a new frame object with the content of another.
fn copy_object(memory: &mut Memory, source: u64, layout: Layout) -> Result<u64, Stop> {
    memory.read(source, layout.size)?;
    let copy = memory.create(layout.size, layout.align, Origin::Frame)?;
    memory.copy(copy, source, layout.size)?;
    Ok(copy)
}
