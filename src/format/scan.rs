//! Tokens, for all three readers. Between two calls the scanner rests on the first byte of a token.

use std::borrow::Cow;
use std::io::Write;

use super::NESTING_LIMIT;
use crate::ir::Edit;
use crate::{Error, InputError};

/// What is wrong at some byte of the input.
#[derive(Debug)]
pub(super) struct Fault(Box<(usize, String)>);

pub(super) type Parsed<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(at: usize, message: impl Into<String>) -> Fault {
        Fault(Box::new((at, message.into())))
    }

    pub fn locate(self, file: &str, text: &[u8]) -> Error {
        InputError::at(file, text, self.0.0, self.0.1).into()
    }

    /// Blames the text at `at` if the nodes made from it broke a rule of the IR, or are too many.
    #[inline]
    pub fn check_graph(g: &Edit<'_>, at: usize) -> Parsed<()> {
        const MOST: usize = crate::ir::Graph::NODE_LIMIT / 4;
        match g.fault() {
            Some(violation) => {
                Err(Fault::new(at, format!("mismatched types: this breaks the rule \"{}\"", violation.rule)))
            }
            None if g.id_bound() > MOST => Err(Fault::new(at, format!("the function has more than {MOST} nodes"))),
            None => Ok(()),
        }
    }

    /// Verifies a finished graph, and blames the text of the node that breaks a rule.
    pub fn check_whole_graph(g: &mut Edit<'_>, place: impl Fn(crate::ir::Node) -> usize) -> Parsed<()> {
        g.drop_unreachable();
        crate::analysis::verify(g.view()).map_err(|violation| {
            let at = place(g.node(violation.index).unwrap_or(g.end()));
            Fault::new(at, format!("{} breaks the rule \"{}\"", violation.node, violation.rule))
        })
    }
}

/// Shows input in a message.
pub(super) fn show(bytes: &[u8]) -> String {
    format!("{:.60}", String::from_utf8_lossy(bytes).replace(char::is_control, " "))
}

/// The bytes of LLVM's unquoted names, which keywords and numbers are made of too.
static IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

#[inline]
pub(super) fn is_word(byte: u8) -> bool {
    IS_WORD[usize::from(byte)]
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'t> {
    pub text: &'t [u8],
    pub at: usize,
    depth: usize,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t [u8]) -> Scanner<'t> {
        Scanner::within(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 })
    }

    pub fn within(text: &'t [u8], at: usize) -> Scanner<'t> {
        let mut scanner = Scanner { text, at, depth: 0 };
        scanner.advance(0);
        scanner
    }

    /// Moves on by some bytes, and then past white space and `;` comments.
    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        // Most tokens are followed by another at once, or after one space.
        self.at += usize::from(self.peek() == b' ');
        if let ..=b' ' | b';' = self.peek() {
            self.skip_space();
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        let mut at = self.at;
        while let Some(&byte) = self.text.get(at) {
            match byte {
                b' ' | b'\n' | b'\t' | b'\r' => at += 1,
                b';' => at += memchr::memchr2(b'\n', b'\r', &self.text[at..]).unwrap_or(self.text.len() - at),
                _ => break,
            }
        }
        self.at = at;
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The first byte of the next token; 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_token(&[byte])) }
    }

    /// The next word, which is empty if something else comes.
    #[inline]
    pub fn peek_word(&self) -> &'t [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| !is_word(byte)).unwrap_or(rest.len())]
    }

    #[inline]
    pub fn word(&mut self) -> &'t [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.rest().starts_with(word.as_bytes()) && !is_word(self.peek_at(word.len()));
        if is_there {
            self.advance(word.len());
        }
        is_there
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token(word.as_bytes())) }
    }

    /// Takes the next word if `meaning` knows it.
    #[inline]
    pub fn known_word<T>(&mut self, what: &str, meaning: impl FnOnce(&'t [u8]) -> Option<T>) -> Parsed<T> {
        let word = self.peek_word();
        let value = meaning(word).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    /// A decimal number without a sign that fits `T`.
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.known_word("a number in range", |word| T::try_from(decimal(word)?).ok())
    }

    /// Takes the next word if it is a decimal number below 2^32.
    #[inline(always)]
    pub fn small_number(&mut self) -> Option<u32> {
        let (mut number, mut length) = (0u64, 0);
        while let digit @ b'0'..=b'9' = self.peek_at(length)
            && length < 11
        {
            (number, length) = (number * 10 + u64::from(digit - b'0'), length + 1);
        }
        let number = u32::try_from(number).ok().filter(|_| length > 0 && !is_word(self.peek_at(length)))?;
        self.advance(length);
        Some(number)
    }

    /// A power of two below 2^32.
    #[inline]
    pub fn alignment(&mut self) -> Parsed<u32> {
        let before = *self;
        let align = self.small_number().filter(|align| align.is_power_of_two());
        align.ok_or_else(|| before.expected("an alignment that is a power of two"))
    }

    /// A quoted string as it stands, without its quotes.
    pub fn raw_string(&mut self) -> Parsed<&'t [u8]> {
        let Some(rest) = self.rest().strip_prefix(b"\"") else { return Err(self.expected("a string")) };
        let length = memchr::memchr(b'"', rest).ok_or_else(|| self.fault("this string does not end"))?;
        self.advance(length + 2);
        Ok(&rest[..length])
    }

    /// A quoted string, with `\\` and `\XX` undone.
    pub fn string(&mut self) -> Parsed<Cow<'t, [u8]>> {
        let mut rest = self.raw_string()?;
        let mut bytes = Vec::new();
        while let Some(at) = memchr::memchr(b'\\', rest) {
            bytes.extend_from_slice(&rest[..at]);
            let (byte, length) = match rest.get(at + 1..at + 3).and_then(hexadecimal) {
                Some(byte) => (byte as u8, 3),
                None => (b'\\', 1 + usize::from(rest.get(at + 1) == Some(&b'\\'))),
            };
            bytes.push(byte);
            rest = &rest[at + length..];
        }
        Ok(if bytes.is_empty() { rest.into() } else { [&bytes, rest].concat().into() })
    }

    /// A word or a quoted string.
    #[inline]
    pub fn name(&mut self) -> Parsed<Cow<'t, [u8]>> {
        if self.peek() == b'"' {
            self.string()
        } else {
            self.known_word("a name", |w| (!w.is_empty()).then(|| w.into()))
        }
    }

    /// Parses items between two brackets, with commas between them.
    pub fn list<T>(&mut self, brackets: &[u8; 2], mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(brackets[0]).and_then(|()| self.enter())?;
        let (mut items, mut is_first) = (Vec::new(), true);
        while self.next_item(brackets[1], &mut is_first)? {
            items.push(item(self)?);
        }
        self.leave();
        Ok(items)
    }

    /// Does another item of a list come? It takes the comma before it, or else the `close`.
    #[inline]
    pub fn next_item(&mut self, close: u8, is_first: &mut bool) -> Parsed<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if !std::mem::take(is_first) && !self.eat(b',') {
            return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
        }
        Ok(true)
    }

    /// Skips a `{..}`, `(..)` or `[..]`, without looking at the tokens inside.
    pub fn skip_group(&mut self) -> Parsed<()> {
        let (open, rest) = (self.peek(), self.rest());
        let close = if open == b'(' { b')' } else { open.wrapping_add(2) };
        let (mut at, mut depth) = (1, 1usize);
        while depth > 0 {
            let unclosed = || self.fault(format!("this `{}` is never closed", char::from(open)));
            let hit =
                at + rest.get(at..).and_then(|rest| memchr::memchr3(open, close, b'"', rest)).ok_or_else(unclosed)?;
            // Nothing between `at` and the hit is quoted, so a `;` there on the hit's line starts a comment.
            let is_comment =
                memchr::memrchr3(b'\n', b'\r', b';', &rest[at..hit]).is_some_and(|found| rest[at + found] == b';');
            at = hit + 1;
            match rest[hit] {
                _ if is_comment => at += memchr::memchr2(b'\n', b'\r', &rest[at..]).ok_or_else(unclosed)?,
                b'"' => at += memchr::memchr(b'"', &rest[at..]).ok_or_else(unclosed)? + 1,
                byte if byte == open => depth += 1,
                _ => depth -= 1,
            }
        }
        self.advance(at);
        Ok(())
    }

    /// Skips a word, a string, a group or one other byte.
    pub fn skip(&mut self) -> Parsed<()> {
        match self.peek() {
            b'"' => self.raw_string().map(drop),
            b'(' | b'[' | b'{' => self.skip_group(),
            _ if self.is_done() => Err(self.expected("more")),
            _ => {
                self.advance(self.peek_word().len().max(1));
                Ok(())
            }
        }
    }

    /// Goes one level deeper, until `leave`.
    #[inline]
    pub fn enter(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            Err(self.fault(format!("nested deeper than {NESTING_LIMIT} levels")))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    #[cold]
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.at, message)
    }

    #[cold]
    #[inline(never)]
    fn expected_token(&self, token: &[u8]) -> Fault {
        self.expected(&format!("`{}`", show(token)))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        let length = 1 + self.rest().iter().skip(1).take_while(|&&byte| is_word(byte)).count();
        self.fault(match self.rest().get(..length) {
            None => format!("expected {what}, but the text ends"),
            Some(&[byte, ..]) if !byte.is_ascii_graphic() => format!("expected {what}, found the byte {byte:#04x}"),
            Some(token) => format!("expected {what}, found `{}`", show(token)),
        })
    }
}

#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    let append = |number: u64, &digit: &u8| {
        digit.is_ascii_digit().then_some(number.checked_mul(10)?.checked_add(digit.wrapping_sub(b'0').into())?)
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

/// A decimal integer of either sign and any length, modulo 2^128.
#[inline]
pub(super) fn integer(word: &[u8]) -> Option<u128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let append = |number: u128, &digit: &u8| {
        digit.is_ascii_digit().then(|| number.wrapping_mul(10).wrapping_add((digit - b'0').into()))
    };
    let magnitude = digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())?;
    Some(if digits.len() < word.len() { magnitude.wrapping_neg() } else { magnitude })
}

pub(super) fn hexadecimal(digits: &[u8]) -> Option<u128> {
    let append =
        |number: u128, &digit: &u8| Some(number.checked_mul(16)? | u128::from(char::from(digit).to_digit(16)?));
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

/// Writes bytes in quotes, so that [`Scanner::string`] gives them back.
pub(super) fn write_string(out: &mut Vec<u8>, bytes: &[u8]) {
    out.push(b'"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte),
            _ => _ = write!(out, "\\{byte:02X}"),
        }
    }
    out.push(b'"');
}

/// Writes a name after its sigil, in quotes if it is not a word or begins like a number.
#[inline]
pub(super) fn write_name(out: &mut Vec<u8>, sigil: u8, name: &[u8]) {
    out.push(sigil);
    match name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(|&byte| is_word(byte)) {
        true => out.extend_from_slice(name),
        false => write_string(out, name),
    }
}
