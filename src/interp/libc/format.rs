//! What the formats of `printf` and `scanf` have in common.

use crate::ir::{Mode, Target, VaList};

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
