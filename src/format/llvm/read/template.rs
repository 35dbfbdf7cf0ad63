//! Turning a stretch of the input into text that we can carry and write back.

use std::io::Write;
use std::ops::Range;

use super::Parser;
use crate::format::llvm::{HOLE, LABEL_HOLE};
use crate::format::scan::Parsed;
use crate::ir::Snippet;

/// A stretch of the input that a hole stands for.
pub(super) type Cut = (Range<usize>, u8);

impl Parser<'_, '_> {
    /// The text of `span` on one line, with a hole for each of the sorted `cuts` and for each entity that it names
    /// elsewhere. Attribute groups and metadata are spelt out, since their numbers are not kept.
    pub(super) fn snippet(&self, span: Range<usize>, cuts: &[Cut]) -> Parsed<Snippet> {
        let (mut text, mut entities) = (Vec::new(), Vec::new());
        let (mut p, mut cuts) = (Parser::new(self.module, self.program, span.start), cuts.iter().peekable());
        while p.s.at < span.end {
            let start = p.s.at;
            if let Some((cut, hole)) = cuts.next_if(|cut| cut.0.start == start) {
                text.push(*hole);
                p.s.at = cut.end;
            } else {
                match p.s.peek() {
                    b'@' => _ = (entities.push(p.global()?), text.push(HOLE)),
                    b'b' if p.s.eat_word("blockaddress") => _ = (entities.push(p.block_address()?), text.push(HOLE)),
                    b'#' => text.extend(p.attribute_group()?.spelt_out().trim_ascii()),
                    b'!' => p.spell_out_metadata(&mut text)?,
                    _ => p.copy_token(&mut text)?,
                }
            }
            if p.s.text[p.s.at - 1].is_ascii_whitespace() {
                text.push(b' ');
            }
        }
        Ok(Snippet { text: self.cx.text(text.trim_ascii_end()), entities })
    }

    /// Copies a word, a string or one other byte.
    pub(super) fn copy_token(&mut self, text: &mut Vec<u8>) -> Parsed<()> {
        match self.s.peek() {
            b'"' => {
                text.push(b'"');
                for &byte in self.s.raw_string()? {
                    match byte {
                        HOLE | LABEL_HOLE | ..b' ' | 0x7F.. => _ = write!(text, "\\{byte:02X}"),
                        _ => text.push(byte),
                    }
                }
                text.push(b'"');
            }
            byte if byte.is_ascii_graphic() && byte != HOLE && byte != LABEL_HOLE => {
                let token = &self.s.rest()[..self.s.peek_word().len().max(1)];
                text.extend(token);
                self.s.advance(token.len());
            }
            _ => return Err(self.s.expected("a token")),
        }
        Ok(())
    }

    /// Appends a space and the text from `start` up to here, which names no entity.
    pub(super) fn copy_since(&self, start: usize, text: &mut Vec<u8>) -> Parsed<()> {
        let mut p = Parser::new(self.module, self.program, start);
        while p.s.at < self.s.at {
            if p.s.at == start || p.s.text[p.s.at - 1].is_ascii_whitespace() {
                text.push(b' ');
            }
            p.copy_token(text)?;
        }
        Ok(())
    }
}
