//! Handing out names that nothing else in the linked program has.

use crate::format::llvm::Ident;
use crate::format::scan::write_name;
use crate::ir::{Map, Set};

/// The names of one kind: of symbols, of types or of comdats.
#[derive(Default)]
pub(super) struct Names<'t> {
    /// Every name that any unit has, and every new one.
    known: Set<Ident<'t>>,
    /// Those that have an owner in the linked program.
    taken: Set<Ident<'t>>,
    /// The last suffix that was tried for each name, so that a name that all units have costs no more than another.
    suffixes: Map<Vec<u8>, u64>,
}

impl<'t> Names<'t> {
    /// No new name will be one of `known`.
    pub fn new(known: impl IntoIterator<Item = Ident<'t>>) -> Names<'t> {
        Names { known: known.into_iter().collect(), ..Names::default() }
    }

    /// Takes the name, and says whether it was still free.
    pub fn take(&mut self, name: &Ident<'t>) -> bool {
        self.taken.insert(name.clone())
    }

    /// Takes the name if it is free, and otherwise a new one.
    pub fn take_like(&mut self, name: &Ident<'t>) -> Ident<'t> {
        if self.take(name) { name.clone() } else { self.fresh(name) }
    }

    /// Takes a new name: `name` with a number after it.
    pub fn fresh(&mut self, name: &Ident<'t>) -> Ident<'t> {
        let stem = match name {
            Ident::Name(name) => name.to_vec(),
            Ident::Number(_) => b"__unnamed".to_vec(),
        };
        let suffix = self.suffixes.entry(stem.clone()).or_default();
        loop {
            *suffix += 1;
            let candidate = Ident::Name([&stem, format!(".{suffix}").as_bytes()].concat().into());
            if self.known.insert(candidate.clone()) {
                return candidate;
            }
        }
    }
}

/// A name as LLVM spells it.
pub(super) fn spell(sigil: u8, name: &Ident<'_>) -> Vec<u8> {
    let mut text = Vec::new();
    match name {
        Ident::Name(name) => write_name(&mut text, sigil, name),
        Ident::Number(number) => text.extend(format!("{}{number}", char::from(sigil)).bytes()),
    }
    text
}
