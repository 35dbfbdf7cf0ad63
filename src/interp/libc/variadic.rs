//! Variadic arguments.
//!
//! clang spells `va_arg` out for its target, as code that takes an argument from the saved registers while any are left
//! and then from the stack. So a variadic call gets one object that stands for both. On x86-64 each argument lies where
//! the real machine has it, so that the program takes the same branches. Elsewhere no registers are left from the start.

use super::call::{Call, NOTHING, Outcome, too_few_arguments};
use crate::interp::memory::{Memory, Origin};
use crate::interp::stop::Stop;
use crate::ir::{Layout, Mode, Target, VaList, Value};

/// x86-64 saves six integer registers of 8 bytes, and after them eight vector registers of 16.
const END_OF_INTEGERS: u64 = 48;
const END_OF_VECTORS: u64 = 176;
/// In our object, the saved registers are followed by the two `int`s with which a `va_list` begins, and by the stack.
const COUNTS: u64 = END_OF_VECTORS;
const STACK: u64 = COUNTS + 16;

/// One argument of a variadic call.
pub(in crate::interp) enum Passed {
    Scalar(Value),
    /// A vector or another aggregate value, with its alignment.
    Vector(Vec<u8>, u32),
    /// An object that is passed by value, with its alignment.
    Object(Vec<u8>, u32),
}

/// Where an argument would like to be.
#[derive(Clone, Copy)]
enum Class {
    Integer,
    Vector,
    Stack,
}

/// The mode in which a scalar is passed. A narrow integer fills a whole word, which matters if that is big-endian.
fn passed_mode(target: &Target, mode: Mode) -> Mode {
    if mode.is_int() && mode.bits() < target.pointer.bits() { target.offset() } else { mode }
}

/// The place of the next argument, as a `va_list` holds it.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    saved_registers: u64,
    next_integer: u64,
    next_vector: u64,
    stack: u64,
}

impl Cursor {
    fn on_stack(stack: u64) -> Cursor {
        Cursor { saved_registers: 0, next_integer: END_OF_INTEGERS, next_vector: END_OF_VECTORS, stack }
    }

    /// The cursor of a `va_list` that was passed to a function. A plain pointer is passed itself, and a struct by address.
    fn of_list(memory: &Memory, target: &Target, list: u64) -> Result<Cursor, Stop> {
        let stack = match target.va_list {
            VaList::Pointer => list,
            _ => memory.load_pointer(list.wrapping_add(list_layout(target)?.stack))?,
        };
        if target.va_list != VaList::X86_64 {
            return Ok(Cursor::on_stack(stack));
        }
        Ok(Cursor {
            next_integer: memory.load(list, Mode::I32)?.bits() as u64,
            next_vector: memory.load(list + 4, Mode::I32)?.bits() as u64,
            saved_registers: memory.load_pointer(list + 8 + target.pointer.bytes())?,
            stack,
        })
    }

    /// Takes the next place for an argument, and gives its address.
    fn take(&mut self, target: &Target, class: Class, layout: Layout) -> u64 {
        let word = target.pointer.bytes();
        let size = layout.size.next_multiple_of(word);
        let (next, step) = match class {
            Class::Integer if self.next_integer + size <= END_OF_INTEGERS => (&mut self.next_integer, size.max(8)),
            Class::Vector if size <= 16 && self.next_vector < END_OF_VECTORS => (&mut self.next_vector, 16),
            _ => {
                let place = self.stack.checked_next_multiple_of(word.max(layout.align.into())).unwrap_or(0);
                self.stack = place.wrapping_add(size);
                return place;
            }
        };
        let place = self.saved_registers.wrapping_add(*next);
        *next += step;
        place
    }

    fn take_scalar(&mut self, target: &Target, mode: Mode) -> u64 {
        let mode = passed_mode(target, mode);
        let class = match mode {
            Mode::F80 => Class::Stack,
            _ if mode.is_float() => Class::Vector,
            _ => Class::Integer,
        };
        self.take(target, class, Layout { size: mode.bytes(), align: target.align_of(mode) })
    }

    fn take_for(&mut self, target: &Target, argument: &Passed) -> u64 {
        let layout = |bytes: &[u8], align: u32| Layout { size: bytes.len() as u64, align };
        match argument {
            Passed::Scalar(value) => self.take_scalar(target, value.mode()),
            Passed::Vector(bytes, align) => self.take(target, Class::Vector, layout(bytes, *align)),
            Passed::Object(bytes, align) => self.take(target, Class::Stack, layout(bytes, *align)),
        }
    }
}

/// The address of a new frame object that holds the arguments of a call after the first `fixed`.
pub(in crate::interp) fn pack(
    memory: &mut Memory,
    target: &Target,
    arguments: &[Passed],
    fixed: usize,
) -> Result<u64, Stop> {
    /// No argument asks for more.
    const ALIGNMENT: u32 = 4096;
    let (fixed, further) = arguments.split_at(fixed);
    let mut first = Cursor::on_stack(0);
    if target.va_list == VaList::X86_64 {
        first.next_integer = 0;
        first.next_vector = END_OF_INTEGERS;
    }
    for argument in fixed {
        first.take_for(target, argument);
    }
    first.stack = STACK;

    let mut cursor = first;
    let offsets: Vec<u64> = further.iter().map(|argument| cursor.take_for(target, argument)).collect();
    let area = memory.create(cursor.stack.next_multiple_of(16), ALIGNMENT, Origin::Frame)?;
    memory.store(area + COUNTS, (first.next_integer as i32).into())?;
    memory.store(area + COUNTS + 4, (first.next_vector as i32).into())?;
    for (argument, offset) in further.iter().zip(offsets) {
        match argument {
            Passed::Scalar(value) => {
                memory.store(area + offset, value.resize(passed_mode(target, value.mode()), true))?
            }
            Passed::Vector(bytes, _) | Passed::Object(bytes, _) => memory.put(area + offset, bytes)?,
        }
    }
    Ok(area)
}

/// How a target's `va_list` lies in memory.
struct ListLayout {
    size: u64,
    /// The offset of the pointer to the next argument on the stack.
    stack: u64,
}

fn list_layout(target: &Target) -> Result<ListLayout, Stop> {
    let word = target.pointer.bytes();
    match target.va_list {
        VaList::X86_64 => Ok(ListLayout { size: 8 + 2 * word, stack: 8 }),
        VaList::AArch64 => Ok(ListLayout { size: 32, stack: 0 }),
        VaList::Pointer => Ok(ListLayout { size: word, stack: 0 }),
        VaList::Other => Err(Stop::lacking("the `va_list` of this target")),
    }
}

pub(super) fn va_start(c: &mut Call) -> Outcome {
    let target = c.process.target;
    let layout = list_layout(target)?;
    let list = c.word(0)?;
    let area = c.caller.variadic_area;
    // To AArch64, zeros say that no registers are left.
    c.memory().write(list, layout.size)?.fill(0);
    c.memory().store_pointer(list + layout.stack, area + STACK)?;
    if target.va_list == VaList::X86_64 {
        c.memory().copy(list, area + COUNTS, 8)?;
        c.memory().store_pointer(list + 8 + target.pointer.bytes(), area)?;
    }
    NOTHING
}

pub(super) fn va_copy(c: &mut Call) -> Outcome {
    let size = list_layout(c.process.target)?.size;
    let destination = c.word(0)?;
    let source = c.word(1)?;
    c.memory().copy(destination, source, size)?;
    NOTHING
}

/// How a function takes the arguments after its format: as `printf` does, or as `vprintf`.
#[derive(Clone, Copy)]
pub(super) enum Passing {
    Listed,
    Packed,
}

/// The arguments that follow a format.
pub(super) enum Rest<'c> {
    /// Those of the call itself.
    Listed(std::slice::Iter<'c, Value>),
    /// Those of a `va_list`.
    Packed(&'c Target, Cursor),
}

impl<'c> Rest<'c> {
    /// The arguments from index `first` on.
    pub fn of<'p: 'c>(c: &Call<'c, 'p>, first: usize, passing: Passing) -> Result<Rest<'c>, Stop> {
        let target = c.process.target;
        Ok(match passing {
            Passing::Listed => Rest::Listed(c.arguments.get(first..).unwrap_or_default().iter()),
            Passing::Packed => Rest::Packed(target, Cursor::of_list(&c.process.memory, target, c.word(first)?)?),
        })
    }

    /// The next argument, which the format says has this mode. A float of the call itself keeps the mode that it has.
    pub fn next(&mut self, memory: &Memory, mode: Mode) -> Result<Value, Stop> {
        let value = match self {
            Rest::Listed(values) => *values.next().ok_or_else(too_few_arguments)?,
            Rest::Packed(target, cursor) => memory.load(cursor.take_scalar(target, mode), passed_mode(target, mode))?,
        };
        if value.mode().is_float() != mode.is_float() {
            return Err(Stop::Unsupported(format!("the format asks for {mode}, and the argument is {}", value.mode())));
        }
        Ok(if mode.is_float() { value } else { value.resize(mode, true) })
    }

    pub fn next_pointer(&mut self, memory: &Memory) -> Result<u64, Stop> {
        Ok(self.next(memory, memory.pointer_mode())?.bits() as u64)
    }
}
