//! The tokens that libFirm's format has beyond words and numbers.

use crate::format::scan::{Parsed, Scanner};

/// Parses any word.
pub(super) fn word<'t>(s: &mut Scanner<'t>) -> Parsed<&'t [u8]> {
    if s.peek_word().is_empty() {
        return Err(s.expected("a word"));
    }
    Ok(s.word())
}

/// Parses `0` or `1`.
pub(super) fn truth(s: &mut Scanner<'_>) -> Parsed<bool> {
    Ok(s.number::<u8>()? != 0)
}

/// Parses a volatility, and says whether it is that of something volatile.
pub(super) fn volatility(s: &mut Scanner<'_>) -> Parsed<bool> {
    s.known_word("a volatility", |word| match word {
        b"volatility_is_volatile" => Some(true),
        b"volatility_non_volatile" => Some(false),
        _ => None,
    })
}

/// Parses a string, or `NULL` for an empty one. It escapes as C does.
pub(super) fn string(s: &mut Scanner<'_>) -> Parsed<Vec<u8>> {
    let mut text = Vec::new();
    if s.eat_word("NULL") {
        return Ok(text);
    }
    if s.peek() != b'"' {
        return Err(s.expected("a string"));
    }
    let mut is_escaped = false;
    for (index, &byte) in s.rest().iter().enumerate().skip(1) {
        if is_escaped {
            text.push(if byte == b'n' { b'\n' } else { byte });
            is_escaped = false;
        } else if byte == b'\\' {
            is_escaped = true;
        } else if byte == b'"' {
            s.advance(index + 1);
            return Ok(text);
        } else {
            text.push(byte);
        }
    }
    Err(s.fault("this string does not end"))
}

/// Parses `[a b ]`.
pub(super) fn list<'t, T>(s: &mut Scanner<'t>, mut item: impl FnMut(&mut Scanner<'t>) -> Parsed<T>) -> Parsed<Vec<T>> {
    s.expect(b'[')?;
    let mut items = Vec::new();
    while !s.eat(b']') {
        items.push(item(s)?);
    }
    Ok(items)
}

/// Skips the rest of the line that the scanner is in. Each record has a line of its own.
pub(super) fn skip_line(s: &mut Scanner<'_>) {
    let rest = s.rest();
    s.advance(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

/// Parses `{`, records and `}`. `record` gets a scanner on each one, and need not read it to its end.
pub(super) fn records<'t>(s: &mut Scanner<'t>, mut record: impl FnMut(&mut Scanner<'t>) -> Parsed<()>) -> Parsed<()> {
    s.expect(b'{')?;
    while !s.eat(b'}') {
        if s.is_done() {
            return Err(s.expected("`}`"));
        }
        let mut line = *s;
        record(&mut line)?;
        skip_line(s);
    }
    Ok(())
}
