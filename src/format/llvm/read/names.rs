//! The names of globals, locals, types and metadata.

use std::borrow::Cow;
use std::fmt;

use crate::format::scan::{Parsed, Scanner, show, write_name};

/// A name after its sigil. A quoted number is a name like any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::format) enum Ident<'t> {
    Number(u32),
    Name(Cow<'t, [u8]>),
}

impl<'t> Ident<'t> {
    /// Parses a name that has no sigil.
    #[inline(always)]
    pub fn bare(s: &mut Scanner<'t>) -> Parsed<Ident<'t>> {
        match s.small_number() {
            Some(number) => Ok(Ident::Number(number)),
            None => s.name().map(Ident::Name),
        }
    }

    #[inline(always)]
    pub fn parse(s: &mut Scanner<'t>, sigil: u8) -> Parsed<Ident<'t>> {
        if s.peek() != sigil {
            return Err(s.expected(&format!("a name that begins with `{}`", char::from(sigil))));
        }
        s.at += 1;
        if sigil == b'!' && !s.peek().is_ascii_digit() {
            return Ok(Ident::Name(s.metadata_name().into()));
        }
        Ident::bare(s)
    }

    /// The name as LLVM spells it.
    pub fn spelt(&self, sigil: u8) -> Vec<u8> {
        let mut text = Vec::new();
        match self {
            Ident::Number(number) => text.extend(format!("{}{number}", char::from(sigil)).bytes()),
            Ident::Name(name) => write_name(&mut text, sigil, name),
        }
        text
    }
}

impl fmt::Display for Ident<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ident::Number(number) => number.fmt(f),
            Ident::Name(name) => show(name).fmt(f),
        }
    }
}
