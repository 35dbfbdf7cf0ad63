//! `<ctype.h>`, with the tables that glibc's macros read.

use super::call::{Call, Outcome, Table, number, word};
use crate::ir::{Mode, Value};

pub(super) const FUNCTIONS: Table = &[
    ("isupper", |c| is(c, Class::Upper)),
    ("islower", |c| is(c, Class::Lower)),
    ("isalpha", |c| is(c, Class::Letter)),
    ("isdigit", |c| is(c, Class::Digit)),
    ("isxdigit", |c| is(c, Class::HexDigit)),
    ("isspace", |c| is(c, Class::Space)),
    ("isprint", |c| is(c, Class::Printable)),
    ("isgraph", |c| is(c, Class::Graphic)),
    ("isblank", |c| is(c, Class::Blank)),
    ("iscntrl", |c| is(c, Class::Control)),
    ("ispunct", |c| is(c, Class::Punctuation)),
    ("isalnum", |c| is(c, Class::LetterOrDigit)),
    ("toupper", |c| number(to_upper(c.int(0)?))),
    ("tolower", |c| number(to_lower(c.int(0)?))),
    ("__ctype_b_loc", classes_table),
    ("__ctype_toupper_loc", |c| table(c, "upper case", Mode::I32, to_upper)),
    ("__ctype_tolower_loc", |c| table(c, "lower case", Mode::I32, to_lower)),
];

/// In the order of their bits in glibc's table.
#[derive(Clone, Copy)]
enum Class {
    Upper,
    Lower,
    Letter,
    Digit,
    HexDigit,
    Space,
    Printable,
    Graphic,
    Blank,
    Control,
    Punctuation,
    LetterOrDigit,
}

/// Unlike Rust, C counts the vertical tab as white space.
pub(super) fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0B
}

/// The bits of a character's classes. They are defined on big-endian bytes.
fn classes(character: i64, big_endian: bool) -> u16 {
    let Ok(byte) = u8::try_from(character) else { return 0 };
    let memberships = [
        (Class::Upper, byte.is_ascii_uppercase()),
        (Class::Lower, byte.is_ascii_lowercase()),
        (Class::Letter, byte.is_ascii_alphabetic()),
        (Class::Digit, byte.is_ascii_digit()),
        (Class::HexDigit, byte.is_ascii_hexdigit()),
        (Class::Space, is_space(byte)),
        (Class::Printable, byte.is_ascii_graphic() || byte == b' '),
        (Class::Graphic, byte.is_ascii_graphic()),
        (Class::Blank, byte == b' ' || byte == b'\t'),
        (Class::Control, byte.is_ascii_control()),
        (Class::Punctuation, byte.is_ascii_punctuation()),
        (Class::LetterOrDigit, byte.is_ascii_alphanumeric()),
    ];
    let mut bits = 0;
    for (class, is_member) in memberships {
        if is_member {
            bits |= bit(class, big_endian);
        }
    }
    bits
}

fn bit(class: Class, big_endian: bool) -> u16 {
    let bit = 1u16 << class as u16;
    if big_endian { bit } else { bit.swap_bytes() }
}

fn is(c: &mut Call, class: Class) -> Outcome {
    let big_endian = c.process.target.big_endian;
    number((classes(c.int(0)?, big_endian) & bit(class, big_endian)).into())
}

fn to_upper(character: i64) -> i64 {
    u8::try_from(character).map_or(character, |byte| byte.to_ascii_uppercase().into())
}

fn to_lower(character: i64) -> i64 {
    u8::try_from(character).map_or(character, |byte| byte.to_ascii_lowercase().into())
}

fn classes_table(c: &mut Call) -> Outcome {
    let big_endian = c.process.target.big_endian;
    table(c, "classes", Mode::I16, |character| classes(character, big_endian).into())
}

/// The address of a pointer to entry 0 of a table that has the entries from -128 to 255.
fn table(c: &mut Call, name: &'static str, mode: Mode, entry: impl Fn(i64) -> i64) -> Outcome {
    const POINTER_ROOM: u64 = 8;
    let size = POINTER_ROOM + 384 * mode.bytes();
    let address = c.process.static_filled(name, size, |process, address| {
        let place = |character: i64| address + POINTER_ROOM + (character + 128) as u64 * mode.bytes();
        for character in -128..=255 {
            process.memory.store(place(character), Value::int(mode, entry(character).into()))?;
        }
        process.memory.store_pointer(address, place(0))
    })?;
    word(address)
}
