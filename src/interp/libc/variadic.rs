//! Variadic arguments.
//!
//! clang spells `va_arg` out for its target, as code that takes an argument from the saved registers while any are left
//! and then from the stack. We put all arguments into one area that is laid out like the stack, and let `va_start` say
//! that no registers are left.

use super::call::{Call, NOTHING, Outcome, too_few_arguments};
use crate::interp::memory::{Memory, Origin};
use crate::interp::stop::Stop;
use crate::ir::{Layout, Mode, Target, VaList, Value};

/// One variadic argument.
pub(in crate::interp) enum Passed {
    Scalar(Value),
    /// An aggregate, with its alignment.
    Bytes(Vec<u8>, u32),
}

/// The mode in which a scalar lies in the area. A narrow integer fills a whole word, which matters if it is big-endian.
fn stored_mode(target: &Target, mode: Mode) -> Mode {
    if mode.is_int() && mode.bits() < target.pointer.bits() { target.offset() } else { mode }
}

fn scalar_layout(target: &Target, mode: Mode) -> Layout {
    let mode = stored_mode(target, mode);
    Layout { size: mode.bytes(), align: target.align_of(mode) }
}

/// Takes the next place of this layout at or after `cursor`, in whole words.
fn advance(target: &Target, cursor: &mut u64, layout: Layout) -> u64 {
    let word = target.pointer.bytes();
    let place = cursor.checked_next_multiple_of(word.max(layout.align.into())).unwrap_or(0);
    *cursor = place.wrapping_add(layout.size.next_multiple_of(word));
    place
}

/// The address of a new frame object that holds these arguments.
pub(in crate::interp) fn pack(memory: &mut Memory, target: &Target, arguments: &[Passed]) -> Result<u64, Stop> {
    let mut size = 0;
    let mut align = 1;
    let mut offsets = Vec::new();
    for argument in arguments {
        let layout = match argument {
            Passed::Scalar(value) => scalar_layout(target, value.mode()),
            Passed::Bytes(bytes, align) => Layout { size: bytes.len() as u64, align: *align },
        };
        align = align.max(layout.align);
        offsets.push(advance(target, &mut size, layout));
    }
    let area = memory.create(size.next_multiple_of(align.into()), align, Origin::Frame)?;
    for (argument, offset) in arguments.iter().zip(offsets) {
        match argument {
            Passed::Scalar(value) => {
                memory.store(area + offset, value.resize(stored_mode(target, value.mode()), true))?;
            }
            Passed::Bytes(bytes, _) => memory.put(area + offset, bytes)?,
        }
    }
    Ok(area)
}

/// How a target's `va_list` lies in memory.
struct ListLayout {
    size: u64,
    /// The offset of the pointer to the next argument on the stack.
    stack: u64,
    /// The offsets of the `int` fields that count registers, each with the value which says that none is left.
    registers: &'static [(u64, i32)],
}

fn list_layout(target: &Target) -> Result<ListLayout, Stop> {
    let word = target.pointer.bytes();
    match target.va_list {
        VaList::X86_64 => Ok(ListLayout { size: 8 + 2 * word, stack: 8, registers: &[(0, 48), (4, 176)] }),
        VaList::AArch64 => Ok(ListLayout { size: 32, stack: 0, registers: &[(24, 0), (28, 0)] }),
        VaList::Pointer => Ok(ListLayout { size: word, stack: 0, registers: &[] }),
        _ => Err(Stop::lacking("the `va_list` of this target")),
    }
}

pub(super) fn va_start(c: &mut Call) -> Outcome {
    let layout = list_layout(c.process.target)?;
    let list = c.word(0)?;
    let area = c.caller.variadic_area;
    c.memory().write(list, layout.size)?.fill(0);
    c.memory().store_pointer(list + layout.stack, area)?;
    for &(offset, none_left) in layout.registers {
        c.memory().store(list + offset, none_left.into())?;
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

/// The arguments that follow a format.
pub(super) enum Rest<'c> {
    /// Those of the call itself.
    Listed(std::slice::Iter<'c, Value>),
    /// Those of a `va_list`.
    Packed { target: &'c Target, cursor: u64 },
}

/// How a function takes the arguments after its format: as `printf` does, or as `vprintf`.
#[derive(Clone, Copy)]
pub(super) enum Passing {
    Listed,
    Packed,
}

impl<'c> Rest<'c> {
    /// The arguments from index `first` on.
    pub fn of<'p: 'c>(c: &Call<'c, 'p>, first: usize, passing: Passing) -> Result<Rest<'c>, Stop> {
        let target = c.process.target;
        let cursor = match passing {
            Passing::Listed => return Ok(Rest::Listed(c.arguments.get(first..).unwrap_or_default().iter())),
            // A list that is a plain pointer is passed by value, and a struct by its address.
            Passing::Packed if target.va_list == VaList::Pointer => c.word(first)?,
            Passing::Packed => {
                c.process.memory.load_pointer(c.word(first)?.wrapping_add(list_layout(target)?.stack))?
            }
        };
        Ok(Rest::Packed { target, cursor })
    }

    /// The next argument, which the format says has this mode. A float of the call itself keeps the mode that it has.
    pub fn next(&mut self, memory: &Memory, mode: Mode) -> Result<Value, Stop> {
        let value = match self {
            Rest::Listed(values) => *values.next().ok_or_else(too_few_arguments)?,
            Rest::Packed { target, cursor } => {
                let place = advance(target, cursor, scalar_layout(target, mode));
                memory.load(place, stored_mode(target, mode))?
            }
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

/// The letters in a format that give the size of an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    Char,
    Short,
    Plain,
    Long,
    LongLong,
}

impl Length {
    /// Takes the letters off the front of a format.
    pub fn take(format: &mut &[u8]) -> Length {
        let (length, letters) = match format {
            [b'h', b'h', ..] => (Length::Char, 2),
            [b'h', ..] => (Length::Short, 1),
            [b'l', b'l', ..] => (Length::LongLong, 2),
            [b'L' | b'q' | b'j', ..] => (Length::LongLong, 1),
            [b'l' | b'z' | b't', ..] => (Length::Long, 1),
            _ => (Length::Plain, 0),
        };
        *format = &format[letters..];
        length
    }

    pub fn integer(self, target: &Target) -> Mode {
        match self {
            Length::Char => Mode::I8,
            Length::Short => Mode::I16,
            Length::Plain => Mode::I32,
            Length::Long => target.offset(),
            Length::LongLong => Mode::I64,
        }
    }
}

/// The mode of `long double`. Of the targets, only x86 says how it aligns its extended floats.
pub(super) fn long_double(target: &Target) -> Mode {
    let has_extended = target.alignments.iter().any(|&(mode, _)| mode == Mode::F80);
    match target.va_list {
        VaList::X86_64 => Mode::F80,
        VaList::AArch64 => Mode::F128,
        _ if has_extended => Mode::F80,
        _ => Mode::F64,
    }
}

/// Takes the digits off the front of a format, and gives their number.
pub(super) fn take_number(format: &mut &[u8]) -> Option<usize> {
    let count = format.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let digits = format.split_off(..count).filter(|digits| !digits.is_empty())?;
    Some(String::from_utf8_lossy(digits).parse().unwrap_or(usize::MAX))
}

/// Takes this byte off the front of a format, and says whether it was there.
pub(super) fn take_byte(format: &mut &[u8], byte: u8) -> bool {
    let is_there = format.first() == Some(&byte);
    if is_there {
        format.split_off_first();
    }
    is_there
}
