//! What the linker needs to know of one function, variable or alias. It reads that from the item's head alone.

use std::ops::Range;

use crate::format::llvm::{Ident, Item, ItemKind};
use crate::format::scan::{Parsed, Scanner, is_word};
use crate::ir::Linkage;

/// Who beyond the linked program sees a symbol, from the most to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Visibility {
    #[default]
    Default,
    Protected,
    Hidden,
}

/// Who may compare a symbol's address, from nobody to anybody.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Identity {
    /// `unnamed_addr`
    Nobody,
    /// `local_unnamed_addr`
    OtherUnits,
    #[default]
    Anybody,
}

/// Something that a symbol's text says, and where.
#[derive(Clone)]
pub(super) struct Stated<T> {
    pub value: T,
    pub span: Range<usize>,
}

/// The words with which a symbol's text begins.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Binding<'t> {
    /// `None` where the text states none, which means an external definition.
    pub linkage: Option<Linkage>,
    pub is_dso_local: bool,
    pub visibility: Visibility,
    /// `dllimport`, `dllexport` or nothing.
    pub storage: &'t [u8],
}

impl<'t> Binding<'t> {
    fn parse(s: &mut Scanner<'t>) -> Binding<'t> {
        let mut binding = Binding::default();
        loop {
            match s.peek_word() {
                b"dso_local" => binding.is_dso_local = true,
                b"hidden" => binding.visibility = Visibility::Hidden,
                b"protected" => binding.visibility = Visibility::Protected,
                b"dso_preemptable" | b"default" => {}
                word @ (b"dllimport" | b"dllexport") => binding.storage = word,
                word if let Some(linkage) = Linkage::named(word) => binding.linkage = Some(linkage),
                _ => return binding,
            }
            s.word();
        }
    }

    pub fn text(&self) -> Vec<u8> {
        let linkage = self.linkage.map_or("", Linkage::name);
        let locality = if self.is_dso_local { "dso_local" } else { "" };
        let visibility = match self.visibility {
            Visibility::Default => "",
            Visibility::Protected => "protected",
            Visibility::Hidden => "hidden",
        };
        [linkage.as_bytes(), locality.as_bytes(), visibility.as_bytes(), self.storage].join(&b' ')
    }
}

pub(super) struct Symbol<'t> {
    pub name: Stated<Ident<'t>>,
    pub binding: Stated<Binding<'t>>,
    /// Where its item ends.
    pub end: usize,
    pub is_defined: bool,
    pub is_thread_local: bool,
    /// `None` if anybody may compare its address.
    pub identity: Option<Stated<Identity>>,
    /// The group that the linker keeps or drops as a whole.
    pub comdat: Option<Stated<Ident<'t>>>,
    /// For an alias, the symbol that it points into.
    pub aliasee: Option<Stated<Ident<'t>>>,
    /// For a variable, where its type stands.
    pub content: Option<usize>,
}

impl<'t> Symbol<'t> {
    pub fn parse(text: &'t [u8], item: &Item<'t>) -> Parsed<Symbol<'t>> {
        let is_function = item.kind != ItemKind::Variable;
        let mut s = Scanner::within(text, item.rest);
        skip_attachments(&mut s)?;
        let start = s.at;
        let binding = Stated { value: Binding::parse(&mut s), span: start..s.at };
        if is_function {
            while s.at < item.end && s.peek() != b'@' {
                skip_token(&mut s)?;
            }
        }
        let name = if is_function { global(&mut s)? } else { global(&mut Scanner::within(text, item.start))? };
        let is_defined = match item.kind {
            ItemKind::Variable => !matches!(binding.value.linkage, Some(Linkage::External | Linkage::ExternWeak)),
            kind => kind == ItemKind::Define,
        };
        let mut symbol = Symbol {
            name,
            binding,
            end: item.end,
            is_defined,
            is_thread_local: false,
            identity: None,
            comdat: None,
            aliasee: None,
            content: None,
        };
        // All that matters of a function comes before its first brace.
        while s.at < item.end && !(is_function && s.peek() == b'{') {
            symbol.take_token(&mut s)?;
        }
        Ok(symbol)
    }

    fn take_token(&mut self, s: &mut Scanner<'t>) -> Parsed<()> {
        let start = s.at;
        let word = s.peek_word();
        skip_token(s)?;
        match word {
            b"thread_local" => self.is_thread_local = true,
            b"unnamed_addr" => self.identity = Some(Stated { value: Identity::Nobody, span: start..s.at }),
            b"local_unnamed_addr" => self.identity = Some(Stated { value: Identity::OtherUnits, span: start..s.at }),
            b"global" | b"constant" => self.content = Some(s.at),
            b"ifunc" => self.is_defined = true,
            b"alias" => {
                self.is_defined = true;
                self.aliasee = globals_in(*s, self.end)?.into_iter().next();
            }
            b"comdat" if s.eat(b'(') => {
                let value = Ident::parse(s, b'$')?;
                self.comdat = Some(Stated { value, span: start..s.at + 1 });
                s.expect(b')')?;
            }
            b"comdat" => self.comdat = Some(Stated { value: self.name.value.clone(), span: start..start + word.len() }),
            _ => {}
        }
        Ok(())
    }

    pub fn linkage(&self) -> Linkage {
        self.binding.value.linkage.unwrap_or_default()
    }

    pub fn identity(&self) -> Identity {
        self.identity.as_ref().map_or(Identity::Anybody, |identity| identity.value)
    }
}

/// Where the name that begins at `at`, after its sigil, ends.
pub(super) fn end_of_name(text: &[u8], at: usize) -> usize {
    match &text[at..] {
        [b'"', rest @ ..] => memchr::memchr(b'"', rest).map_or(text.len(), |length| at + length + 2),
        rest => at + rest.iter().take_while(|&&byte| is_word(byte)).count(),
    }
}

/// Parses `@name`.
fn global<'t>(s: &mut Scanner<'t>) -> Parsed<Stated<Ident<'t>>> {
    let start = s.at;
    let value = Ident::parse(s, b'@')?;
    Ok(Stated { value, span: start..end_of_name(s.text, start + 1) })
}

/// The globals that the text names from here up to `end`.
pub(super) fn globals_in(mut s: Scanner<'_>, end: usize) -> Parsed<Vec<Stated<Ident<'_>>>> {
    let mut found = Vec::new();
    while s.at < end {
        match s.peek() {
            b'@' => found.push(global(&mut s)?),
            b'(' | b'[' | b'{' => s.advance(1),
            _ => s.skip()?,
        }
    }
    Ok(found)
}

/// Skips a token or a group. A name goes with its sigil, so that `@comdat` is not taken for a keyword.
fn skip_token(s: &mut Scanner<'_>) -> Parsed<()> {
    if matches!(s.peek(), b'@' | b'%' | b'!') {
        s.at += 1;
    }
    s.skip()
}

/// Skips `!kind !12`, with which a declaration may begin.
fn skip_attachments(s: &mut Scanner<'_>) -> Parsed<()> {
    while s.peek() == b'!' {
        skip_token(s)?;
        s.skip_metadata()?;
    }
    Ok(())
}
