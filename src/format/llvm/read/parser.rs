//! A scanner that knows the module's names. The other files add the parts of the grammar to it.

use super::items::Item;
use super::module::Module;
use super::names::Ident;
use crate::format::llvm::flags::promised_by;
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Context, Entity, Program, Promises, Unmodelled};

pub(super) struct Parser<'t, 'm> {
    pub s: Scanner<'t>,
    pub module: &'m Module<'t>,
    pub program: &'m Program,
    pub cx: &'m Context,
    /// The named types that were met before they were resolved, each with its place.
    pub unresolved: Vec<(Ident<'t>, usize)>,
    /// The first thing that was met for which a body must be carried whole.
    pub unmodelled: Option<Unmodelled>,
}

impl<'t, 'm> Parser<'t, 'm> {
    pub fn new(module: &'m Module<'t>, program: &'m Program, at: usize) -> Parser<'t, 'm> {
        let s = Scanner::within(module.text, at);
        Parser { s, module, program, cx: program.context(), unresolved: Vec::new(), unmodelled: None }
    }

    /// Another parser of the same module.
    pub fn fork(&self, at: usize) -> Parser<'t, 'm> {
        Parser::new(self.module, self.program, at)
    }

    pub fn note(&mut self, reason: Unmodelled) {
        self.unmodelled.get_or_insert(reason);
    }

    /// Notes a reason to carry the body whole, and gives a fault that stops the parsing.
    #[cold]
    pub fn give_up(&mut self, reason: Unmodelled) -> Fault {
        self.note(reason);
        Fault::unsupported(self.s.at, reason.name())
    }

    pub fn expect_end(&self, item: &Item<'_>) -> Parsed<()> {
        if self.s.at == item.end { Ok(()) } else { Err(self.s.expected("the next definition or declaration")) }
    }

    /// Parses `@name`.
    pub fn global(&mut self) -> Parsed<Entity> {
        let at = self.s.at;
        let name = Ident::parse(&mut self.s, b'@')?;
        self.module.lookup(self.program, &name).ok_or_else(|| Fault::new(at, format!("`@{name}` is not defined")))
    }

    /// Takes the name of an intrinsic that has no declaration, if one comes, and gives what follows `llvm.`. LLVM
    /// declares those by itself.
    pub fn undeclared_intrinsic(&mut self) -> Option<&'t [u8]> {
        if !self.s.rest().starts_with(b"@llvm.") {
            return None;
        }
        let mut ahead = self.s;
        ahead.at += 1;
        let name = ahead.word();
        if self.program.lookup(name).is_some() {
            return None;
        }
        self.s = ahead;
        name.strip_prefix(b"llvm.")
    }

    /// Parses `(@function, %block)`, and gives the block's label.
    pub fn block_address(&mut self) -> Parsed<Entity> {
        self.s.expect(b'(')?;
        let function = self.global()?;
        self.s.expect(b',')?;
        let at = self.s.at;
        let block = Ident::parse(&mut self.s, b'%')?;
        self.s.expect(b')')?;
        let label = self.module.labels.get(&function).and_then(|labels| labels.get(&block));
        label.copied().ok_or_else(|| Fault::new(at, "this is no block of a defined function"))
    }

    /// Parses the flags that promise something, and make poison if it is not so.
    #[inline]
    pub fn flags(&mut self) -> Promises {
        let mut all = Promises::empty();
        // Most often a type like `i32` comes.
        while !self.s.peek_at(1).is_ascii_digit() {
            let word = self.s.peek_word();
            let Some(promises) = promised_by(word) else { break };
            self.s.advance(word.len());
            all |= promises;
        }
        all
    }

    /// Skips what follows `uselistorder`.
    pub fn skip_use_list_order(&mut self) -> Parsed<()> {
        loop {
            let is_comma = self.s.peek() == b',';
            self.s.skip()?;
            if is_comma && self.s.peek() == b'{' {
                return self.s.skip();
            }
        }
    }
}
