//! Tokens, for all three readers. Between two calls the scanner rests on the first byte of a token.

use std::borrow::Cow;

use crate::ir::{Edit, Graph, Node};
use crate::{Error, InputError, Violation, digits};

/// How deep types, constants and metadata may be nested in an input.
pub const NESTING_LIMIT: usize = 200;

/// What is wrong at some byte of the input. It is boxed so that a result fits into registers.
#[derive(Debug)]
pub(super) struct Fault(Box<Complaint>);

#[derive(Debug)]
struct Complaint {
    at: usize,
    message: String,
}

pub(super) type Parsed<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(at: usize, message: impl Into<String>) -> Fault {
        Fault(Box::new(Complaint { at, message: message.into() }))
    }

    /// The fault for something that is valid in its format but has no place in our IR.
    #[cold]
    pub fn unsupported(at: usize, what: &str) -> Fault {
        Fault::new(at, format!("irscope cannot represent {what}"))
    }

    pub fn locate(self, file: &str, text: &[u8]) -> Error {
        let Complaint { at, message } = *self.0;
        InputError::at(file, text, at, message).into()
    }

    /// Blames the text at `at` if the nodes made from it broke a rule of the IR, or are too many.
    #[inline]
    pub fn check_graph(g: &Edit<'_>, at: usize) -> Parsed<()> {
        const MOST: usize = Graph::NODE_LIMIT / 4;
        match g.fault() {
            Some(violation) => {
                Err(Fault::new(at, format!("mismatched types: this breaks the rule \"{}\"", violation.rule)))
            }
            None if g.id_bound() > MOST => Err(Fault::new(at, format!("the function has more than {MOST} nodes"))),
            None => Ok(()),
        }
    }

    /// Blames the text of the node that breaks a rule.
    pub fn of_violation(g: &Graph, violation: &Violation, place: impl Fn(Node) -> usize) -> Fault {
        let at = place(g.node(violation.index).unwrap_or(g.end()));
        Fault::new(at, format!("{} breaks the rule \"{}\"", violation.node, violation.rule))
    }
}

/// Shows input in a message.
pub(super) fn show(bytes: &[u8]) -> String {
    format!("{:.60}", String::from_utf8_lossy(bytes).replace(char::is_control, " "))
}

/// The bytes of LLVM's unquoted names, which keywords and numbers are made of too.
static IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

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

    /// Moves on by some bytes, and then past white space and comments.
    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        // Most tokens are followed by another at once, or after one space.
        self.at += usize::from(self.peek() == b' ');
        if let ..=b' ' | b';' | b'/' = self.peek() {
            self.skip_space();
        }
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        // Most often the next line follows, indented by two.
        if let [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] = self.rest() {
            self.at += 3;
        } else {
            self.skip_any_space();
        }
    }

    #[inline(never)]
    fn skip_any_space(&mut self) {
        let mut at = self.at;
        while let Some(&byte) = self.text.get(at) {
            match byte {
                // LLVM puts the comment on a block into column 50.
                b' ' if self.text[at..].starts_with(&[b' '; 8]) => at += 8,
                b' ' | b'\n' | b'\t' | b'\r' => at += 1,
                b';' => at += memchr::memchr2(b'\n', b'\r', &self.text[at..]).unwrap_or(self.text.len() - at),
                b'/' if self.text[at..].starts_with(b"/*") => match memchr::memmem::find(&self.text[at + 2..], b"*/") {
                    Some(length) => at += length + 4,
                    // Whoever expects a token here reports it.
                    None => break,
                },
                _ => break,
            }
        }
        self.at = at;
    }

    pub fn rest(&self) -> &'t [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The first byte of the next token; 0 at the end.
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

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
    pub fn peek_word(&self) -> &'t [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| !is_word(byte)).unwrap_or(rest.len())]
    }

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

    /// Takes several tokens at once, if they are spelt just so and a digit follows. It is a short cut for what compilers
    /// write most often; any other spelling must be parsed token by token.
    #[inline(always)]
    pub fn eat_up_to_digit(&mut self, spelling: &str) -> bool {
        let is_there = self.rest().starts_with(spelling.as_bytes()) && self.peek_at(spelling.len()).is_ascii_digit();
        if is_there {
            self.at += spelling.len();
        }
        is_there
    }

    /// Takes the next word if `meaning` knows it.
    pub fn known_word<T>(&mut self, what: &str, meaning: impl FnOnce(&'t [u8]) -> Option<T>) -> Parsed<T> {
        let word = self.peek_word();
        let value = meaning(word).ok_or_else(|| self.expected(what))?;
        self.advance(word.len());
        Ok(value)
    }

    /// Takes the next word, which must be there.
    pub fn some_word(&mut self, what: &str) -> Parsed<&'t [u8]> {
        self.known_word(what, |word| (!word.is_empty()).then_some(word))
    }

    /// A decimal number without a sign that fits `T`.
    pub fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        let mut ahead = *self;
        if let Some(number) = ahead.small_number().and_then(|small| T::try_from(small.into()).ok()) {
            *self = ahead;
            return Ok(number);
        }
        self.known_word("a number in range", |word| T::try_from(decimal(word)?).ok())
    }

    /// Takes the next word if it is a decimal number below 2^32.
    #[inline(always)]
    pub fn small_number(&mut self) -> Option<u32> {
        if let Some(&eight) = self.rest().first_chunk()
            && let Some((number, length)) = digits::read(eight)
        {
            if is_word(eight[length]) {
                return None;
            }
            self.advance(length);
            return Some(number);
        }
        if self.peek().is_ascii_digit() { self.long_number() } else { None }
    }

    /// The same with eight digits or more, or at the end of the text.
    #[cold]
    fn long_number(&mut self) -> Option<u32> {
        let word = self.peek_word();
        let number = u32::try_from(decimal(word)?).ok()?;
        self.advance(word.len());
        Some(number)
    }

    /// Takes `i32 -7` and the comma after it from a list of LLVM's metadata, and gives the lowest 64 bits.
    pub fn typed_integer(&mut self) -> Option<u64> {
        decimal(self.word().strip_prefix(b"i")?)?;
        let bits = match self.word() {
            b"true" => 1,
            b"false" => 0,
            digits => integer(digits)? as u64,
        };
        self.eat(b',');
        Some(bits)
    }

    /// A power of two below 2^32.
    #[inline]
    pub fn alignment(&mut self) -> Parsed<u32> {
        let at = self.at;
        let align = self.small_number().filter(|align| align.is_power_of_two());
        align.ok_or_else(|| Scanner { at, ..*self }.expected("an alignment that is a power of two"))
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
    pub fn name(&mut self) -> Parsed<Cow<'t, [u8]>> {
        if self.peek() == b'"' { self.string() } else { self.some_word("a name").map(Cow::Borrowed) }
    }

    /// Parses items between two brackets, with commas between them.
    pub fn list<T>(&mut self, brackets: &[u8; 2], mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let &[open, close] = brackets;
        self.expect(open)?;
        self.enter()?;
        let mut items = Vec::new();
        let mut is_first = true;
        while self.next_item(close, &mut is_first)? {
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

    /// Skips a `{..}`, `(..)` or `[..]`. It jumps from one bracket or quote to the next, which is how a reader gets past
    /// the bodies of functions quickly.
    pub fn skip_group(&mut self) -> Parsed<()> {
        let rest = self.rest();
        let open = self.peek();
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            _ => b'}',
        };
        let unclosed = || self.fault(format!("this `{}` is never closed", char::from(open)));
        let mut at = 1;
        let mut depth = 1usize;
        let mut hit = 0;
        while depth > 0 {
            if hit < at {
                let ahead = rest.get(at..).ok_or_else(unclosed)?;
                hit = at + memchr::memchr3(open, close, b'"', ahead).ok_or_else(unclosed)?;
            }
            if let Some(offset) = comment_that_may_hide_the_end(&rest[at..hit]) {
                let comment = at + offset;
                at = Scanner::within(rest, comment).at;
                if at == comment {
                    return Err(unclosed());
                }
                continue;
            }
            at = hit + 1;
            match rest[hit] {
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

    /// The name after a `!` in LLVM's text. It has no quotes, so escapes such as `\20` stand in it bare.
    pub fn metadata_name(&mut self) -> &'t [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| is_word(byte) || byte == b'\\').count();
        self.advance(length);
        &rest[..length]
    }

    /// Skips LLVM's `!12`, `!"text"`, `!{..}` or `!DIThing(..)`.
    pub fn skip_metadata(&mut self) -> Parsed<()> {
        self.eat_word("distinct");
        self.expect(b'!')?;
        if self.small_number().is_some() {
            return Ok(());
        }
        if self.peek().is_ascii_alphabetic() {
            self.word();
        }
        self.skip()
    }

    /// Goes one level deeper, until `leave`.
    pub fn enter(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            Err(self.fault(format!("nested deeper than {NESTING_LIMIT} levels")))
        } else {
            Ok(())
        }
    }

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

/// Where a comment begins that may reach beyond this text, which holds no string.
fn comment_that_may_hide_the_end(text: &[u8]) -> Option<usize> {
    let line_start = |at: usize| memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
    let opening = memchr::memchr_iter(b'/', text).find(|&at| text.get(at + 1) == Some(&b'*'));
    let last = opening.unwrap_or(text.len());
    let line = line_start(last);
    match memchr::memchr(b';', &text[line..last]) {
        Some(semicolon) => Some(line + semicolon),
        None => opening,
    }
}

/// A decimal number without a sign.
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    let mut number = 0u64;
    for &digit in digits {
        number = number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())?;
    }
    (!digits.is_empty()).then_some(number)
}

/// A decimal integer of either sign and any length, modulo 2^128.
pub(super) fn integer(word: &[u8]) -> Option<u128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    if digits.is_empty() {
        return None;
    }
    let mut magnitude = 0u128;
    for &digit in digits {
        magnitude = magnitude.wrapping_mul(10).wrapping_add(char::from(digit).to_digit(10)?.into());
    }
    Some(if digits.len() < word.len() { magnitude.wrapping_neg() } else { magnitude })
}

pub(super) fn hexadecimal(digits: &[u8]) -> Option<u128> {
    let mut number = 0u128;
    for &digit in digits {
        number = number.checked_mul(16)? | u128::from(char::from(digit).to_digit(16)?);
    }
    (!digits.is_empty()).then_some(number)
}

/// Writes a byte as `\XX`.
pub(super) fn write_escape(out: &mut Vec<u8>, byte: u8) {
    const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
    out.extend([b'\\', DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]]);
}

/// Writes bytes in quotes, so that [`Scanner::string`] gives them back.
pub(super) fn write_string(out: &mut Vec<u8>, bytes: &[u8]) {
    out.push(b'"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte),
            _ => write_escape(out, byte),
        }
    }
    out.push(b'"');
}

/// Writes a name after its sigil, in quotes if it is not a word or begins like a number.
pub(super) fn write_name(out: &mut Vec<u8>, sigil: u8, name: &[u8]) {
    out.push(sigil);
    let begins_well = name.first().is_some_and(|first| !first.is_ascii_digit());
    if begins_well && name.iter().all(|&byte| is_word(byte)) {
        out.extend_from_slice(name);
    } else {
        write_string(out, name);
    }
}
