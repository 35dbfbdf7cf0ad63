//! Metadata: source positions are read from it, and the little that decides how code is generated is kept.

use super::items::Item;
use super::{Ident, Module, Parser, unsupported};
use crate::format::scan::{Parsed, Scanner};
use crate::ir::{Map, Position, Text};

/// The longest that a kept node may be once the nodes that it names are spelt out.
const LONGEST: usize = 1 << 16;

impl<'t> Module<'t> {
    /// Follows `!12`, if that is what comes, and skips `distinct`.
    fn follow(&self, mut s: Scanner<'t>) -> Option<Scanner<'t>> {
        if s.peek() == b'!' && s.peek_at(1).is_ascii_digit() {
            s.at += 1;
            s.at = *self.metadata.get(&s.number::<u32>().ok()?)?;
        }
        s.eat_word("distinct");
        Some(s)
    }

    /// The values of some fields of a node like `!DIFile(filename: "a.c")`.
    fn fields<const N: usize>(&self, node: Scanner<'t>, names: [&[u8]; N]) -> Option<[Option<Scanner<'t>>; N]> {
        let (mut s, mut values) = (self.follow(node)?, [None; N]);
        s.expect(b'!').ok().filter(|()| !s.word().is_empty() && s.eat(b'('))?;
        while !s.eat(b')') && values.iter().any(Option::is_none) {
            match s.word() {
                b"" => s.skip().ok()?,
                word if let Some(index) = names.iter().position(|&name| name == word).filter(|_| s.eat(b':')) => {
                    values[index] = Some(s);
                }
                _ => {}
            }
        }
        Some(values)
    }
}

impl<'t> Parser<'t, '_> {
    /// Skips `!12`, `!"text"`, `!{..}` or `!DIThing(..)`.
    #[inline]
    pub(super) fn skip_metadata(&mut self) -> Parsed<()> {
        self.s.eat_word("distinct");
        self.s.expect(b'!')?;
        if self.s.small_number().is_some() {
            return Ok(());
        } else if self.s.peek().is_ascii_alphabetic() {
            self.s.word();
        }
        self.s.skip()
    }

    /// The position that the `DILocation` coming next gives. `files` remembers the file of each scope.
    pub(super) fn position(&self, files: &mut Map<usize, Text>) -> Option<Position> {
        let [line, column, scope] = self.module.fields(self.s, [b"line", b"column", b"scope"])?;
        let number = |value: Option<Scanner<'_>>| value?.number::<u32>().ok();
        let scope = self.module.follow(scope?)?;
        let file = *files.entry(scope.at).or_insert_with(|| {
            let file = self.module.fields(scope, [b"file"]).and_then(|[file]| self.module.fields(file?, [b"filename"]));
            file.and_then(|[name]| name?.string().ok()).map_or(Text::EMPTY, |name| self.cx.text(name))
        });
        Some(Position {
            scope: None,
            file,
            line: number(line).filter(|&line| line > 0)?,
            column: number(column).unwrap_or(0),
        })
    }

    /// Copies the metadata that comes next, which may hold only strings, numbers and more such lists.
    pub(super) fn spell_out_metadata(&mut self, text: &mut Vec<u8>) -> Parsed<()> {
        let (at, node) = (self.s.at, self.module.follow(self.s));
        self.skip_metadata()?;
        let s = node.ok_or_else(|| crate::format::scan::Fault::new(at, "this metadata is not defined"))?;
        let mut p = Parser { s, unresolved: Vec::new(), ..*self };
        p.s.enter()?;
        p.s.expect(b'!')?;
        text.push(b'!');
        if p.s.peek() == b'"' {
            return p.copy_token(text);
        }
        let too_much = || unsupported(at, "this metadata operand");
        p.s.expect(b'{').map_err(|_| too_much())?;
        text.push(b'{');
        while !p.s.eat(b'}') {
            match p.s.peek() {
                b'@' => return Err(too_much()),
                _ if text.len() > LONGEST => return Err(too_much()),
                b'!' => p.spell_out_metadata(text)?,
                _ => p.copy_token(text)?,
            }
            text.extend(p.s.text[p.s.at - 1].is_ascii_whitespace().then_some(b' '));
        }
        text.push(b'}');
        Ok(())
    }

    /// The lines for the named metadata that code generation and linking depend on.
    pub(super) fn kept_metadata(&mut self, items: &[&Item<'t>]) -> Parsed<Text> {
        let (mut lines, mut count) = (Vec::new(), 0);
        for item in items {
            let Some(Ident::Name(name)) = &item.name else { continue };
            if !matches!(&**name, b"llvm.module.flags" | b"llvm.linker.options" | b"llvm.dependent-libraries") {
                continue;
            }
            self.s.at = item.rest;
            self.s.expect(b'!').and_then(|()| self.s.expect(b'{'))?;
            let (mut numbers, mut is_first) = (Vec::new(), true);
            while self.s.next_item(b'}', &mut is_first)? {
                // What cannot be spelt out is profile data that names functions.
                let (mut node, before) = (Vec::new(), self.s.at);
                let is_plain = self.spell_out_metadata(&mut node).is_ok();
                if self.s.at == before {
                    return Err(self.s.expected("metadata"));
                }
                let says = |key: &str| memchr::memmem::find(&node, key.as_bytes()).is_some();
                if is_plain && !says("\"Debug Info Version\"") && !says("\"Dwarf Version\"") {
                    lines.extend([format!("!{count} = ").as_bytes(), &node, b"\n"].concat());
                    numbers.push(format!("!{count}"));
                    count += 1;
                }
            }
            lines.extend([b"!", &**name, format!(" = !{{{}}}\n", numbers.join(", ")).as_bytes()].concat());
        }
        Ok(self.cx.text(lines))
    }
}
