//! The inner loop: the steps that need no more than one frame's registers and the memory.

use crate::interp::memory::Memory;
use crate::interp::plan::{Access, EdgeIndex, Plan, Register, Step};
use crate::interp::stop::Stop;

/// One call while it runs.
pub(super) struct Running<'r, 'p> {
    pub plan: &'r Plan<'p>,
    pub registers: &'r mut [u64],
    pub memory: &'r mut Memory,
    /// The step that is being executed.
    pub step: usize,
    /// The nodes that may still be executed.
    pub fuel: u64,
}

impl Running<'_, '_> {
    /// Executes steps, up to one that it cannot do itself.
    #[inline]
    pub fn run(&mut self) -> Result<(), Stop> {
        let steps = &self.plan.steps[..];
        loop {
            match steps[self.step] {
                Step::Compute { function, left, right, result } => {
                    self.set(result, function(self.get(left), self.get(right)));
                }
                Step::ComputeThree { function, arguments: [first, second, third], result } => {
                    self.set(result, function(self.get(first), self.get(second), self.get(third)));
                }
                Step::Divide { function, dividend, divisor, result } => {
                    let Some(value) = function(self.get(dividend), self.get(divisor)) else {
                        return Err(Stop::Division);
                    };
                    self.set(result, value);
                }
                Step::Select { selector, if_false, if_true, result } => {
                    let chosen = if self.get(selector) == 0 { if_false } else { if_true };
                    self.set(result, self.get(chosen));
                }
                Step::Load1(access) => self.load::<1>(access)?,
                Step::Load2(access) => self.load::<2>(access)?,
                Step::Load4(access) => self.load::<4>(access)?,
                Step::Load8(access) => self.load::<8>(access)?,
                Step::Store1(access) => self.store::<1>(access)?,
                Step::Store2(access) => self.store::<2>(access)?,
                Step::Store4(access) => self.store::<4>(access)?,
                Step::Store8(access) => self.store::<8>(access)?,
                Step::Jump(edge) => {
                    self.take(edge)?;
                    continue;
                }
                Step::Branch { selector, if_false, if_true } => {
                    self.take(if self.get(selector) == 0 { if_false } else { if_true })?;
                    continue;
                }
                Step::Table { selector, table } => {
                    let table = &self.plan.tables[table as usize];
                    let index = usize::try_from(self.get(selector).wrapping_sub(table.first)).unwrap_or(usize::MAX);
                    let Some(&edge) = table.edges.get(index) else { return Ok(()) };
                    self.take(edge)?;
                    continue;
                }
                Step::Call(_) | Step::Return(_) | Step::General | Step::Watch | Step::Check => return Ok(()),
            }
            self.step += 1;
        }
    }

    #[inline]
    fn get(&self, register: Register) -> u64 {
        self.registers[register as usize]
    }

    #[inline]
    fn set(&mut self, register: Register, word: u64) {
        self.registers[register as usize] = word;
    }

    #[inline]
    fn load<const SIZE: usize>(&mut self, access: Access) -> Result<(), Stop> {
        let mut bytes = [0; 8];
        bytes[..SIZE].copy_from_slice(self.memory.read(self.get(access.pointer), SIZE as u64)?);
        self.set(access.value, u64::from_le_bytes(bytes));
        Ok(())
    }

    #[inline]
    fn store<const SIZE: usize>(&mut self, access: Access) -> Result<(), Stop> {
        let bytes = self.get(access.value).to_le_bytes();
        self.memory.write(self.get(access.pointer), SIZE as u64)?.copy_from_slice(&bytes[..SIZE]);
        Ok(())
    }

    /// Enters a block: counts it, and gives its Phis their values.
    #[inline(always)]
    pub fn take(&mut self, edge: EdgeIndex) -> Result<(), Stop> {
        let Some(edge) = self.plan.edges.get(edge as usize) else { return Err(Stop::Unreachable) };
        if edge.cost > self.fuel {
            return Err(Stop::OutOfFuel);
        }
        self.fuel -= edge.cost;
        edge.taken.set(edge.taken.get() + 1);
        for copy in &edge.moves {
            self.set(copy.to, self.get(copy.from));
        }
        self.step = edge.first_step;
        Ok(())
    }
}
