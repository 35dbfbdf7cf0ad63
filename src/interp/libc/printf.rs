//! The `printf` family.

use super::call::{Call, Outcome, Table, WHOLE, word};
use super::decimal::Binary;
use super::format::{Length, long_double, take_byte, take_number};
use super::stdio;
use super::string::wide_string;
use super::variadic::{Passing, Rest};
use crate::interp::memory::{LIMIT, Memory};
use crate::interp::stop::Stop;
use crate::ir::{Mode, Target, Value};

pub(super) const FUNCTIONS: Table = &[
    ("printf", |c| print(c, c.process.stdout, 0, Passing::Listed)),
    ("vprintf", |c| print(c, c.process.stdout, 0, Passing::Packed)),
    ("fprintf", |c| print(c, c.word(0)?, 1, Passing::Listed)),
    ("vfprintf", |c| print(c, c.word(0)?, 1, Passing::Packed)),
    ("sprintf", |c| print_to_string(c, WHOLE, 1, Passing::Listed)),
    ("vsprintf", |c| print_to_string(c, WHOLE, 1, Passing::Packed)),
    ("snprintf", |c| print_to_string(c, c.word(1)?, 2, Passing::Listed)),
    ("vsnprintf", |c| print_to_string(c, c.word(1)?, 2, Passing::Packed)),
];

/// The largest width or precision.
const WIDEST: usize = 1 << 20;

fn print(c: &mut Call, file: u64, format_index: usize, passing: Passing) -> Outcome {
    let text = format(c, format_index, passing)?;
    stdio::write(c, file, &text, text.len() as i64)
}

fn print_to_string(c: &mut Call, room: u64, format_index: usize, passing: Passing) -> Outcome {
    let text = format(c, format_index, passing)?;
    let length = text.len() as u64;
    if room > 0 {
        let destination = c.word(0)?;
        c.memory().put_string(destination, &text[..length.min(room - 1) as usize])?;
    }
    word(length)
}

/// The text for the format in one argument, and the arguments after it.
fn format(c: &mut Call, format_index: usize, passing: Passing) -> Result<Vec<u8>, Stop> {
    let format = c.text(format_index)?.to_vec();
    let arguments = Rest::of(c, format_index + 1, passing)?;
    let mut printer = Printer { memory: &mut c.process.memory, target: c.process.target, arguments, out: Vec::new() };
    let mut rest = &format[..];
    while let Some(&byte) = rest.split_off_first() {
        if byte == b'%' {
            let conversion = printer.parse(&mut rest)?;
            printer.convert(&conversion)?;
        } else {
            printer.out.push(byte);
        }
        if printer.out.len() as u64 > LIMIT {
            return Err(Stop::OutOfMemory);
        }
    }
    Ok(printer.out)
}

/// What follows one `%`.
struct Conversion {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    length: Length,
    letter: u8,
}

/// A converted argument, before it is padded to its width.
struct Field {
    /// The sign and the mark of the base. Zeros for padding come after them.
    prefix: String,
    body: Vec<u8>,
    takes_zeros: bool,
}

impl Field {
    fn plain(body: impl Into<Vec<u8>>) -> Field {
        Field { prefix: String::new(), body: body.into(), takes_zeros: false }
    }
}

struct Printer<'c> {
    memory: &'c mut Memory,
    target: &'c Target,
    arguments: Rest<'c>,
    out: Vec<u8>,
}

impl Printer<'_> {
    fn next(&mut self, mode: Mode) -> Result<Value, Stop> {
        self.arguments.next(self.memory, mode)
    }

    fn parse(&mut self, format: &mut &[u8]) -> Result<Conversion, Stop> {
        let mut flags = Vec::new();
        while format.first().is_some_and(|byte| b"-+ #0'".contains(byte)) {
            flags.extend(format.split_off_first());
        }
        let mut width = take_number(format).unwrap_or(0);
        if take_byte(format, b'*') {
            let given = self.next(Mode::I32)?.signed();
            width = given.unsigned_abs() as usize;
            if given < 0 {
                flags.push(b'-');
            }
        }
        let precision = if !take_byte(format, b'.') {
            None
        } else if take_byte(format, b'*') {
            usize::try_from(self.next(Mode::I32)?.signed()).ok()
        } else {
            Some(take_number(format).unwrap_or(0))
        };
        let length = Length::take(format);
        let letter = format.split_off_first().copied().unwrap_or(b' ');
        // The precision of a string only cuts it short.
        if width > WIDEST || letter != b's' && precision > Some(WIDEST) {
            return Err(Stop::lacking(format_args!("`printf` fields of more than {WIDEST} characters")));
        }
        Ok(Conversion { flags, width, precision, length, letter })
    }

    fn convert(&mut self, conversion: &Conversion) -> Result<(), Stop> {
        let integer_mode = conversion.length.integer(self.target);
        let field = match conversion.letter {
            b'%' => Field::plain("%"),
            b'c' if conversion.length == Length::Long => Field::plain(narrow(&[self.next(Mode::I32)?.bits() as u32])),
            b'c' => Field::plain([self.next(Mode::I32)?.bits() as u8]),
            b's' => self.string(conversion)?,
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' => conversion.integer(self.next(integer_mode)?),
            b'p' => match self.arguments.next_pointer(self.memory)? {
                0 => Field::plain("(nil)"),
                address => Field::plain(format!("{address:#x}")),
            },
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                let mode = if conversion.length == Length::LongLong { long_double(self.target) } else { Mode::F64 };
                conversion.float(self.next(mode)?)
            }
            b'n' => {
                let address = self.arguments.next_pointer(self.memory)?;
                return self.memory.store(address, Value::int(integer_mode, self.out.len() as i128));
            }
            other => return Err(Stop::lacking(format_args!("the `printf` conversion `{}`", other.escape_ascii()))),
        };
        self.pad(conversion, &field);
        Ok(())
    }

    fn string(&mut self, conversion: &Conversion) -> Result<Field, Stop> {
        let address = self.arguments.next_pointer(self.memory)?;
        let limit = conversion.precision.map_or(WHOLE, |most| most as u64);
        if address == 0 {
            return Ok(Field::plain(if limit >= 6 { "(null)" } else { "" }));
        }
        if conversion.length == Length::Long {
            return Ok(Field::plain(narrow(&wide_string(self.memory, address, limit)?)));
        }
        Ok(Field::plain(self.memory.string(address, limit)?))
    }

    fn pad(&mut self, conversion: &Conversion, field: &Field) {
        let missing = conversion.width.saturating_sub(field.prefix.len() + field.body.len());
        let padding = |byte: u8| std::iter::repeat_n(byte, missing);
        let is_left = conversion.has(b'-');
        let has_zeros = !is_left && field.takes_zeros && conversion.has(b'0');
        if !is_left && !has_zeros {
            self.out.extend(padding(b' '));
        }
        self.out.extend(field.prefix.bytes());
        if has_zeros {
            self.out.extend(padding(b'0'));
        }
        self.out.extend(&field.body);
        if is_left {
            self.out.extend(padding(b' '));
        }
    }
}

/// Wide characters as UTF-8.
fn narrow(characters: &[u32]) -> String {
    characters.iter().map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

impl Conversion {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            "-"
        } else if self.has(b'+') {
            "+"
        } else if self.has(b' ') {
            " "
        } else {
            ""
        }
    }

    /// A field whose letters have the case of the conversion's.
    fn number(&self, mut prefix: String, mut body: String, takes_zeros: bool) -> Field {
        if self.letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        Field { prefix, body: body.into_bytes(), takes_zeros }
    }

    fn integer(&self, value: Value) -> Field {
        let bits = value.bits();
        let mark = |mark: &'static str| if self.has(b'#') && bits != 0 { mark } else { "" };
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(value.is_negative()), value.signed().unsigned_abs().to_string()),
            b'u' => ("", bits.to_string()),
            b'o' => ("", format!("{bits:o}")),
            b'b' => (mark("0b"), format!("{bits:b}")),
            _ => (mark("0x"), format!("{bits:x}")),
        };
        let significant = digits.trim_start_matches('0');
        let mut zeros = self.precision.unwrap_or(1).saturating_sub(significant.len());
        if self.letter == b'o' && self.has(b'#') {
            zeros = zeros.max(1);
        }
        self.number(prefix.to_owned(), "0".repeat(zeros) + significant, self.precision.is_none())
    }

    fn float(&self, value: Value) -> Field {
        let mut prefix = self.sign(value.is_negative()).to_owned();
        let Some(binary) = Binary::of(value) else {
            return self.number(prefix, if value.is_nan() { "nan" } else { "inf" }.to_owned(), false);
        };
        let precision = self.precision.unwrap_or(6);
        let keeps_point = self.has(b'#');
        let body = match self.letter.to_ascii_lowercase() {
            b'f' => binary.fixed(precision).text(keeps_point),
            b'e' => {
                let digits = binary.scientific(precision);
                format!("{}e{:+03}", digits.text(keeps_point), digits.exponent)
            }
            b'g' => general(binary, precision.max(1), keeps_point),
            _ => {
                prefix += "0x";
                let mut digits = binary.hexadecimal(self.precision);
                if self.precision.is_none() {
                    digits.drop_trailing_zeros();
                }
                format!("{}p{:+}", digits.text(keeps_point), digits.exponent)
            }
        };
        self.number(prefix, body, true)
    }
}

/// `%g`: so many significant digits, with an exponent only if the number is very small or large.
fn general(binary: Binary, significant: usize, keeps_zeros: bool) -> String {
    let mut digits = binary.scientific(significant - 1);
    let mut suffix = String::new();
    if (-4..significant as i32).contains(&digits.exponent) {
        digits = binary.fixed((significant as i32 - 1 - digits.exponent) as usize);
    } else {
        suffix = format!("e{:+03}", digits.exponent);
    }
    if !keeps_zeros {
        digits.drop_trailing_zeros();
    }
    digits.text(keeps_zeros) + &suffix
}
