//! The outer loop, and the ways of leaving several calls at once.

use std::rc::Rc;

use super::state::{Callee, Machine};
use super::words::Running;
use crate::interp::libc::{JumpPoint, Process};
use crate::interp::memory::Memory;
use crate::interp::plan::{EdgeIndex, Operand, Plan, Register, Step};
use crate::interp::stop::Stop;
use crate::ir::{Entity, Value};

/// The most library functions that may be calling the program back at once. Each takes some of our own stack.
const DEEPEST_NESTING: usize = 64;

impl<'p> Machine<'p> {
    /// Calls a defined function with scalars, and runs it to its end. After a stop its frames stay, to tell where it was.
    pub fn call(
        &mut self,
        process: &mut Process<'p>,
        function: Entity,
        arguments: &[Value],
    ) -> Result<Vec<Value>, Stop> {
        let Callee::Defined(plan) = self.callee(&process.memory, function)? else {
            return Err(Stop::Unsupported("it has no body".to_owned()));
        };
        let floor = self.frames.len();
        self.open_frame(&mut process.memory, Rc::clone(&plan))?;
        for (parameter, argument) in plan.parameters.iter().zip(arguments) {
            self.frame_registers().set(parameter.register, argument.resize(parameter.mode, true));
        }
        self.set_up_frame(&mut process.memory, &plan)?;
        let words = self.run(process, floor)?;
        let results = self.scalar_results(&plan, &words);
        self.keep_frames(&mut process.memory, floor);
        Ok(results)
    }

    /// Calls the function at an address for the library. It may take fewer arguments than it is given.
    pub fn call_back(
        &mut self,
        process: &mut Process<'p>,
        address: u64,
        arguments: &[Value],
    ) -> Result<Option<Value>, Stop> {
        if self.nesting >= DEEPEST_NESTING {
            return Err(Stop::TooDeep);
        }
        self.nesting += 1;
        let outcome = self.call_address(process, address, arguments);
        self.nesting -= 1;
        outcome
    }

    fn call_address(
        &mut self,
        process: &mut Process<'p>,
        address: u64,
        arguments: &[Value],
    ) -> Result<Option<Value>, Stop> {
        let function = Machine::function_at(&process.memory, address)?;
        match self.callee(&process.memory, function)? {
            Callee::Defined(plan) if plan.parameters.iter().all(|parameter| parameter.mode.is_scalar()) => {
                Ok(self.call(process, function, arguments)?.first().copied())
            }
            Callee::Defined(_) => Err(self.misfit(function)),
            provided => self.call_back_provided(process, function, provided, arguments),
        }
    }

    /// What the innermost call returns in these registers.
    fn scalar_results(&mut self, plan: &Plan<'p>, words: &[Register]) -> Vec<Value> {
        let mut results = Vec::new();
        let mut rest = words;
        for result in &plan.signature.results {
            let operand = Operand { register: rest.first().copied().unwrap_or(0), mode: result.mode };
            results.push(self.frame_registers().get(operand));
            rest = &rest[operand.registers(plan.g.context()).len()..];
        }
        results
    }

    /// Runs until the frame just above `floor` returns, and gives the registers of its results.
    fn run(&mut self, process: &mut Process<'p>, floor: usize) -> Result<Vec<Register>, Stop> {
        loop {
            match self.run_until_stop(process, floor) {
                Err(Stop::Exception(exception)) => self.unwind(&mut process.memory, floor, exception)?,
                Err(Stop::LongJump { buffer, value }) => self.long_jump(&mut process.memory, floor, buffer, value)?,
                outcome => return outcome,
            }
        }
    }

    fn run_until_stop(&mut self, process: &mut Process<'p>, floor: usize) -> Result<Vec<Register>, Stop> {
        loop {
            let plan = Rc::clone(&self.frame().plan);
            self.in_frame(&mut process.memory, &plan, |running| running.run())?;
            let step = self.frame().step;
            match plan.steps[step] {
                Step::Call(site) => self.make_call(process, &plan.calls[site as usize])?,
                Step::Return(index) if self.frames.len() == floor + 1 => {
                    return Ok(plan.returns[index as usize].clone());
                }
                Step::Return(index) => self.leave(&mut process.memory, &plan, &plan.returns[index as usize])?,
                Step::Watch => {
                    self.show(&plan, step);
                    self.frame().step += 1;
                }
                Step::Check => {
                    self.check_promises(&process.memory, &plan, plan.nodes[step])?;
                    self.frame().step += 1;
                }
                _ => match self.execute(&mut process.memory, &plan, plan.nodes[step])? {
                    Some(edge) => self.take(&mut process.memory, &plan, edge)?,
                    None => self.frame().step += 1,
                },
            }
        }
    }

    /// Lends the innermost call, which has this plan, to the inner loop.
    #[inline]
    fn in_frame(
        &mut self,
        memory: &mut Memory,
        plan: &Plan<'p>,
        action: impl FnOnce(&mut Running<'_, 'p>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let base = self.frame().base;
        let step = self.frame().step;
        let fuel = self.fuel.saturating_sub(self.executed);
        let mut running = Running { plan, registers: &mut self.registers[base..], memory, step, fuel };
        let outcome = action(&mut running);
        self.executed += fuel - running.fuel;
        self.frame().step = running.step;
        outcome
    }

    pub(super) fn take(&mut self, memory: &mut Memory, plan: &Plan<'p>, edge: EdgeIndex) -> Result<(), Stop> {
        self.in_frame(memory, plan, |running| running.take(edge))
    }

    fn show(&mut self, plan: &Plan<'p>, step: usize) {
        let n = plan.nodes[step];
        let value = self.frame_registers().get(plan.operand(n));
        if let Some(watcher) = &mut self.watcher {
            watcher(plan.g, n, value);
        }
    }

    /// Goes on at the innermost landing pad above `floor`. Without one, the exception is for whoever made that call.
    fn unwind(&mut self, memory: &mut Memory, floor: usize, exception: u64) -> Result<(), Stop> {
        for depth in (floor..self.frames.len()).rev() {
            let plan = Rc::clone(&self.frames[depth].plan);
            if let Step::Call(site) = plan.steps[self.frames[depth].step]
                && let Some(edge) = plan.calls[site as usize].unwind
            {
                self.keep_frames(memory, depth + 1);
                self.exception = exception;
                return self.take(memory, &plan, edge);
            }
        }
        Err(Stop::Exception(exception))
    }

    /// Returns from `setjmp` again, if its caller is open above `floor`. The program may have written over the buffer.
    fn long_jump(&mut self, memory: &mut Memory, floor: usize, buffer: u64, value: i32) -> Result<(), Stop> {
        let point = JumpPoint::read(memory, buffer)?;
        let found = self.frames.binary_search_by_key(&point.serial, |frame| frame.serial);
        let Some(depth) = found.ok().filter(|&depth| depth >= floor) else {
            return Err(Stop::LongJump { buffer, value });
        };
        let plan = Rc::clone(&self.frames[depth].plan);
        let Some(&Step::Call(site)) = plan.steps.get(point.step) else { return Err(Stop::LongJump { buffer, value }) };
        self.keep_frames(memory, depth + 1);
        let first_object = self.frame().first_object;
        self.keep_objects(memory, point.objects.max(first_object));
        if let [result] = plan.calls[site as usize].results[..]
            && result.mode.is_int()
        {
            let returned = if value == 0 { 1 } else { value };
            self.frame_registers().set(result.register, Value::int(result.mode, returned.into()));
        }
        self.frame().step = point.step + 1;
        Ok(())
    }
}
