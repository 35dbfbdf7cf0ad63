//! Registers are 64-bit words. A wider scalar takes two, the low bits first, and an aggregate as many as its bytes fill.

use std::ops::Range;

use crate::ir::{Context, Mode, Value};

/// The index of a word in its function's frame.
pub(in crate::interp) type Register = u32;

/// Where a value lies, and what it is.
#[derive(Clone, Copy)]
pub(in crate::interp) struct Operand {
    pub register: Register,
    pub mode: Mode,
}

impl Operand {
    /// All the registers that it takes.
    pub fn registers(self, cx: &Context) -> Range<Register> {
        self.register..self.register + words(cx, self.mode)
    }
}

pub(super) fn words(cx: &Context, mode: Mode) -> u32 {
    cx.access_size(mode).div_ceil(8) as u32
}

pub(super) fn fits_a_word(mode: Mode) -> bool {
    mode.is_scalar() && mode.bits() <= 64
}

/// The registers of one call.
pub(in crate::interp) struct Registers<'r> {
    pub words: &'r mut [u64],
    pub cx: &'r Context,
}

impl Registers<'_> {
    /// The value of a scalar. Of an aggregate it has only the mode.
    pub fn get(&self, operand: Operand) -> Value {
        let first = operand.register as usize;
        if !operand.mode.is_scalar() {
            return Value::zero(operand.mode);
        }
        let high = if fits_a_word(operand.mode) { 0 } else { self.words[first + 1] };
        Value::from_bits(operand.mode, u128::from(high) << 64 | u128::from(self.words[first]))
    }

    /// Sets a scalar.
    pub fn set(&mut self, register: Register, value: Value) {
        self.words[register as usize] = value.bits() as u64;
        if value.mode().bits() > 64 {
            self.words[register as usize + 1] = (value.bits() >> 64) as u64;
        }
    }

    /// The bytes of any value, as a Store writes them.
    pub fn bytes(&self, operand: Operand) -> Vec<u8> {
        let mut bytes = vec![0; self.cx.access_size(operand.mode) as usize];
        if operand.mode.is_scalar() {
            self.get(operand).to_memory(&mut bytes, self.cx.target().big_endian);
            return bytes;
        }
        for (chunk, word) in bytes.chunks_mut(8).zip(&self.words[operand.register as usize..]) {
            chunk.copy_from_slice(&word.to_le_bytes()[..chunk.len()]);
        }
        bytes
    }

    /// Sets any value from the bytes that a Load reads.
    pub fn set_bytes(&mut self, operand: Operand, bytes: &[u8]) {
        if operand.mode.is_scalar() {
            return self.set(operand.register, Value::from_memory(operand.mode, bytes, self.cx.target().big_endian));
        }
        for (chunk, word) in bytes.chunks(8).zip(&mut self.words[operand.register as usize..]) {
            let mut padded = [0; 8];
            padded[..chunk.len()].copy_from_slice(chunk);
            *word = u64::from_le_bytes(padded);
        }
    }

    /// Sets a value to these scalars, one after the other in memory, and then zeros.
    pub fn set_fields(&mut self, operand: Operand, fields: &[Value]) {
        let mut bytes = Vec::new();
        for field in fields {
            let start = bytes.len();
            bytes.resize(start + field.mode().bytes() as usize, 0);
            field.to_memory(&mut bytes[start..], self.cx.target().big_endian);
        }
        bytes.resize(self.cx.access_size(operand.mode) as usize, 0);
        self.set_bytes(operand, &bytes);
    }
}
