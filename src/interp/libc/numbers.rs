//! Reading the number at the start of a text, as `strtol` and `strtod` do.

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, Round, Status};

use super::ctype::is_space;
use crate::ir::{Mode, Value};

pub(super) struct Parsed {
    pub value: Value,
    /// The bytes that belong to the number; 0 if there is none.
    pub length: usize,
    pub is_out_of_range: bool,
}

impl Parsed {
    fn nothing(mode: Mode) -> Parsed {
        Parsed { value: Value::zero(mode), length: 0, is_out_of_range: false }
    }
}

struct Cursor<'t> {
    text: &'t [u8],
    at: usize,
}

impl<'t> Cursor<'t> {
    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'t [u8] {
        let rest = &self.text[self.at..];
        let count = rest.iter().take_while(|&&byte| is_wanted(byte)).count();
        self.at += count;
        &rest[..count]
    }

    fn digits(&mut self, base: u32) -> &'t [u8] {
        self.take_while(|byte| char::from(byte).is_digit(base))
    }

    /// Skips a word in either case, and says whether it was there.
    fn eat(&mut self, word: &str) -> bool {
        let next = self.text.get(self.at..self.at + word.len());
        let is_there = next.is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        if is_there {
            self.at += word.len();
        }
        is_there
    }

    /// Skips a sign, and says whether it was a minus.
    fn sign(&mut self) -> bool {
        !self.eat("+") && self.eat("-")
    }

    /// Skips a prefix, but only if a digit follows it.
    fn eat_before_digit(&mut self, prefix: &str, base: u32) -> bool {
        let next = self.text.get(self.at + prefix.len());
        next.is_some_and(|&byte| char::from(byte).is_digit(base)) && self.eat(prefix)
    }
}

/// An integer in a base from 2 to 36; with base 0 its prefix tells.
pub(super) fn integer(text: &[u8], mut base: u32, mode: Mode, is_signed: bool) -> Parsed {
    let mut cursor = Cursor { text, at: 0 };
    cursor.take_while(is_space);
    let is_negative = cursor.sign();
    if matches!(base, 0 | 16) && cursor.eat_before_digit("0x", 16) {
        base = 16;
    } else if base == 0 {
        base = if text.get(cursor.at) == Some(&b'0') { 8 } else { 10 };
    }
    let digits = cursor.digits(base);
    if digits.is_empty() {
        return Parsed::nothing(mode);
    }
    // The digits are valid, so parsing them fails only on overflow.
    let magnitude = u128::from_str_radix(&String::from_utf8_lossy(digits), base).unwrap_or(u128::MAX);
    // The bits of the value in range that lies farthest in the number's direction. They are its magnitude, too.
    let extreme = match (is_signed, is_negative) {
        (false, _) => !Value::zero(mode),
        (true, false) => !Value::signed_min(mode),
        (true, true) => Value::signed_min(mode),
    };
    let is_out_of_range = magnitude > extreme.bits();
    let value = if is_out_of_range {
        extreme
    } else if is_negative {
        -Value::from_bits(mode, magnitude)
    } else {
        Value::from_bits(mode, magnitude)
    };
    Parsed { value, length: cursor.at, is_out_of_range }
}

/// A decimal or hexadecimal float, an infinity or a NaN.
pub(super) fn float(text: &[u8], mode: Mode) -> Parsed {
    match mode {
        Mode::F32 => float_in::<Single>(text, mode),
        Mode::F80 => float_in::<X87DoubleExtended>(text, mode),
        Mode::F128 => float_in::<Quad>(text, mode),
        _ => float_in::<Double>(text, Mode::F64),
    }
}

fn float_in<F: Float>(text: &[u8], mode: Mode) -> Parsed {
    let mut cursor = Cursor { text, at: 0 };
    cursor.take_while(is_space);
    let is_negative = cursor.sign();
    let mut is_out_of_range = false;
    let magnitude = if cursor.eat("infinity") || cursor.eat("inf") {
        F::INFINITY
    } else if cursor.eat("nan") {
        skip_payload(&mut cursor);
        F::NAN
    } else {
        let Some(spelling) = spelling(&mut cursor) else { return Parsed::nothing(mode) };
        let Ok(rounded) = F::from_str_r(&spelling, Round::NearestTiesToEven) else { return Parsed::nothing(mode) };
        is_out_of_range = rounded.status.intersects(Status::OVERFLOW | Status::UNDERFLOW);
        rounded.value
    };
    let number = if is_negative { -magnitude } else { magnitude };
    Parsed { value: Value::from_bits(mode, number.to_bits()), length: cursor.at, is_out_of_range }
}

/// Skips the `(...)` that may follow `nan`.
fn skip_payload(cursor: &mut Cursor<'_>) {
    let before = cursor.at;
    if cursor.eat("(") {
        cursor.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !cursor.eat(")") {
            cursor.at = before;
        }
    }
}

/// Reads a finite number without its sign, and spells it with all the parts that C may leave out.
fn spelling(cursor: &mut Cursor<'_>) -> Option<String> {
    let start = cursor.at;
    let is_hexadecimal = cursor.eat_before_digit("0x", 16) || cursor.eat_before_digit("0x.", 16);
    let (base, prefix, exponent_mark) = if is_hexadecimal { (16, "0x", "p") } else { (10, "", "e") };
    cursor.at = start + prefix.len();
    let whole = String::from_utf8_lossy(cursor.digits(base));
    let fraction = String::from_utf8_lossy(if cursor.eat(".") { cursor.digits(base) } else { &[] });
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let exponent = exponent(cursor, exponent_mark);
    Some(format!("{prefix}0{whole}.{fraction}0{exponent_mark}{exponent}"))
}

fn exponent(cursor: &mut Cursor<'_>, mark: &str) -> i32 {
    /// Far beyond the range of every format.
    const LARGEST: i32 = 30_000;
    let before = cursor.at;
    if !cursor.eat(mark) {
        return 0;
    }
    let is_negative = cursor.sign();
    let digits = cursor.digits(10);
    if digits.is_empty() {
        cursor.at = before;
        return 0;
    }
    let magnitude = String::from_utf8_lossy(digits).parse().unwrap_or(LARGEST).min(LARGEST);
    if is_negative { -magnitude } else { magnitude }
}
