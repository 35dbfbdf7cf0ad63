//! The `scanf` family.

use std::io::Cursor;

use super::call::{Call, Outcome, Table, number};
use super::ctype::is_space;
use super::format::{Length, long_double, take_byte, take_number};
use super::numbers::{self, Parsed};
use super::stdio::EOF;
use super::stream::Stream;
use super::variadic::{Passing, Rest};
use crate::interp::memory::Memory;
use crate::interp::stop::Stop;
use crate::ir::{Mode, Target, Value};

pub(super) const FUNCTIONS: Table = &[
    ("scanf", |c| scan_file(c, c.process.stdin, 0, Passing::Listed)),
    ("vscanf", |c| scan_file(c, c.process.stdin, 0, Passing::Packed)),
    ("fscanf", |c| scan_file(c, c.word(0)?, 1, Passing::Listed)),
    ("vfscanf", |c| scan_file(c, c.word(0)?, 1, Passing::Packed)),
    ("sscanf", |c| scan_string(c, Passing::Listed)),
    ("vsscanf", |c| scan_string(c, Passing::Packed)),
];

/// The most characters of one number.
const LONGEST_NUMBER: usize = 1024;

fn scan_file(c: &mut Call, file: u64, format_index: usize, passing: Passing) -> Outcome {
    let format = c.text(format_index)?.to_vec();
    let arguments = Rest::of(c, format_index + 1, passing)?;
    let target = c.process.target;
    let assigned = c.process.with_stream(file, |input, memory| {
        Scanner { input, memory, target, arguments, consumed: 0, assigned: 0 }.scan(&format)
    })?;
    number(assigned?)
}

fn scan_string(c: &mut Call, passing: Passing) -> Outcome {
    let input = &mut Stream::reading(Cursor::new(c.text(0)?.to_vec()));
    let format = c.text(1)?.to_vec();
    let arguments = Rest::of(c, 2, passing)?;
    let memory = &mut c.process.memory;
    number(Scanner { input, memory, target: c.process.target, arguments, consumed: 0, assigned: 0 }.scan(&format)?)
}

/// How one part of the format went.
#[derive(PartialEq)]
enum Progress {
    Matched,
    Mismatch,
    EndOfInput,
}

/// What a conversion has read.
enum Item {
    Number(Value),
    Bytes(Vec<u8>),
}

struct Scanner<'c, 'p> {
    input: &'c mut Stream<'p>,
    memory: &'c mut Memory,
    target: &'c Target,
    arguments: Rest<'c>,
    consumed: usize,
    assigned: i64,
}

impl Scanner<'_, '_> {
    /// The number of arguments that got a value, or `EOF`.
    fn scan(mut self, mut format: &[u8]) -> Result<i64, Stop> {
        while let Some(&byte) = format.split_off_first() {
            if is_space(byte) {
                self.take_while(usize::MAX, is_space);
                continue;
            }
            let progress = if byte == b'%' { self.convert(&mut format)? } else { self.expect(byte) };
            match progress {
                Progress::Matched => {}
                Progress::EndOfInput if self.assigned == 0 => return Ok(EOF),
                Progress::EndOfInput | Progress::Mismatch => break,
            }
        }
        Ok(self.assigned)
    }

    fn take_while(&mut self, limit: usize, is_wanted: impl Fn(u8) -> bool) -> Vec<u8> {
        let taken = self.input.take_while(limit, is_wanted);
        self.consumed += taken.len();
        taken
    }

    fn expect(&mut self, wanted: u8) -> Progress {
        if self.input.peek().is_none() {
            Progress::EndOfInput
        } else if self.take_while(1, |byte| byte == wanted).is_empty() {
            Progress::Mismatch
        } else {
            Progress::Matched
        }
    }

    /// Does what follows a `%`.
    fn convert(&mut self, format: &mut &[u8]) -> Result<Progress, Stop> {
        let is_assigned = !take_byte(format, b'*');
        let width = take_number(format);
        let length = Length::take(format);
        let letter = format.split_off_first().copied().unwrap_or(b' ');
        if letter == b'n' {
            if is_assigned {
                self.assign(Item::Number(Value::int(length.integer(self.target), self.consumed as i128)))?;
            }
            return Ok(Progress::Matched);
        }
        if !matches!(letter, b'c' | b'[') {
            self.take_while(usize::MAX, is_space);
        }
        if letter == b'%' || self.input.peek().is_none() {
            return Ok(self.expect(b'%'));
        }
        let Some(item) = self.item(letter, length, width, format)? else { return Ok(Progress::Mismatch) };
        if is_assigned {
            self.assign(item)?;
            self.assigned += 1;
        }
        Ok(Progress::Matched)
    }

    fn assign(&mut self, item: Item) -> Result<(), Stop> {
        let address = self.arguments.next_pointer(self.memory)?;
        match item {
            Item::Number(value) => self.memory.store(address, value),
            Item::Bytes(bytes) => self.memory.put(address, &bytes),
        }
    }

    fn item(
        &mut self,
        letter: u8,
        length: Length,
        width: Option<usize>,
        format: &mut &[u8],
    ) -> Result<Option<Item>, Stop> {
        let limit = width.unwrap_or(usize::MAX);
        let mode = length.integer(self.target);
        Ok(match letter {
            b'd' => self.integer(limit, 10, mode, true),
            b'i' => self.integer(limit, 0, mode, true),
            b'u' => self.integer(limit, 10, mode, false),
            b'o' => self.integer(limit, 8, mode, false),
            b'x' | b'X' => self.integer(limit, 16, mode, false),
            b'p' => self.integer(limit, 16, self.target.pointer, false),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                let mode = match length {
                    Length::Long => Mode::F64,
                    Length::LongLong => long_double(self.target),
                    _ => Mode::F32,
                };
                self.number(limit, |text| numbers::float(text, mode)).map(Item::Number)
            }
            _ if length != Length::Plain => return Err(Stop::lacking("wide characters in `scanf`")),
            b'c' => Some(Item::Bytes(self.take_while(width.unwrap_or(1), |_| true))),
            b's' => self.string(limit, |byte| !is_space(byte)),
            b'[' => {
                let set = take_set(format);
                self.string(limit, |byte| set[usize::from(byte)])
            }
            _ => return Err(Stop::lacking(format_args!("the `scanf` conversion `{}`", letter.escape_ascii()))),
        })
    }

    fn string(&mut self, limit: usize, is_wanted: impl Fn(u8) -> bool) -> Option<Item> {
        let mut bytes = self.take_while(limit, is_wanted);
        if bytes.is_empty() {
            return None;
        }
        bytes.push(0);
        Some(Item::Bytes(bytes))
    }

    fn integer(&mut self, limit: usize, base: u32, mode: Mode, is_signed: bool) -> Option<Item> {
        let value = self.number(limit, |text| numbers::integer(text, base, Mode::I64, is_signed))?;
        Some(Item::Number(value.resize(mode, false)))
    }

    /// Reads all that could be part of a number, and pushes back what turns out not to be.
    fn number(&mut self, limit: usize, parse: impl Fn(&[u8]) -> Parsed) -> Option<Value> {
        let may_belong = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
        let text = self.input.take_while(limit.min(LONGEST_NUMBER), may_belong);
        let parsed = parse(&text);
        self.input.push_back(&text[parsed.length..]);
        self.consumed += parsed.length;
        (parsed.length > 0).then_some(parsed.value)
    }
}

/// Takes what follows `%[` off the front of a format, and says for each byte whether it is in the set.
fn take_set(format: &mut &[u8]) -> [bool; 256] {
    let is_inverted = take_byte(format, b'^');
    let mut set = [is_inverted; 256];
    // The first member may be the closing bracket.
    while let Some(&first) = format.split_off_first() {
        let mut last = first;
        if let [b'-', end, rest @ ..] = *format
            && *end != b']'
        {
            last = *end;
            *format = rest;
        }
        for byte in first..=last {
            set[usize::from(byte)] = !is_inverted;
        }
        if take_byte(format, b']') {
            break;
        }
    }
    set
}
