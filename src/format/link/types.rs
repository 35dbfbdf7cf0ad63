//! Named types. Those of one name and one structure become one, and others get names of their own.
//!
//! Compilers tell the instances of a template apart by a number after the name, which differs from unit to unit. So
//! that number does not count.

use super::names::{Names, spell};
use super::outline::Outline;
use crate::Result;
use crate::format::llvm::{Ident, Item, ItemKind};
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Map, Set};

/// What becomes of the named types of one unit.
#[derive(Default)]
pub(super) struct TypePlan<'t> {
    /// The new name, with its sigil, of each type whose name changes.
    pub renamed: Map<Ident<'t>, Vec<u8>>,
    /// The types that are defined by this unit's text, and not by an equal one of another.
    pub defined: Set<Ident<'t>>,
}

/// The name of a type without its number, and its definition with the linked names of its parts.
type Key = Vec<u8>;

struct Merger<'t> {
    names: Names<'t>,
    /// The linked name of each structure.
    known: Map<Key, Ident<'t>>,
}

/// The outcome of looking at a definition.
enum Structure<'t> {
    Known(Key),
    /// These parts have no linked names yet.
    Waits(Vec<Ident<'t>>),
}

pub(super) fn merge<'t>(units: &[Outline<'t>]) -> Result<Vec<TypePlan<'t>>> {
    let all = units.iter().flat_map(|unit| unit.named(ItemKind::Type));
    let mut merger = Merger { names: Names::new(all.map(|(name, _)| name.clone())), known: Map::default() };
    units.iter().map(|unit| merger.add_unit(unit).map_err(|fault| unit.locate(fault))).collect()
}

impl<'t> Merger<'t> {
    /// Names each type after the types that it holds.
    fn add_unit(&mut self, unit: &Outline<'t>) -> Parsed<TypePlan<'t>> {
        let mut definitions = Map::default();
        for (name, item) in unit.named(ItemKind::Type) {
            if definitions.insert(name, item).is_some() {
                return Err(Fault::new(item.start, format!("the type `%{name}` is defined twice")));
            }
        }
        let mut plan = TypePlan::default();
        let mut linked: Map<Ident<'t>, Ident<'t>> = Map::default();
        let mut waiting = Set::default();
        for (root, root_item) in unit.named(ItemKind::Type) {
            let mut stack = vec![root.clone()];
            while let Some(name) = stack.pop() {
                if linked.contains_key(&name) {
                    continue;
                }
                let Some(item) = definitions.get(&name) else {
                    return Err(Fault::new(root_item.start, format!("the type `%{name}` is not defined")));
                };
                match structure(unit, &name, item, &linked)? {
                    Structure::Known(key) => {
                        let linked_name = self.name_for(key, &name, &mut plan);
                        linked.insert(name, linked_name);
                    }
                    Structure::Waits(parts) => {
                        if !waiting.insert(name.clone()) {
                            return Err(Fault::new(item.start, format!("the type `%{name}` contains itself")));
                        }
                        stack.push(name);
                        stack.extend(parts);
                    }
                }
            }
        }
        Ok(plan)
    }

    fn name_for(&mut self, key: Key, name: &Ident<'t>, plan: &mut TypePlan<'t>) -> Ident<'t> {
        let linked_name = self.known.entry(key).or_insert_with(|| {
            plan.defined.insert(name.clone());
            self.names.take_like(name)
        });
        if linked_name != name {
            plan.renamed.insert(name.clone(), spell(b'%', linked_name));
        }
        linked_name.clone()
    }
}

fn structure<'t>(
    unit: &Outline<'t>,
    name: &Ident<'t>,
    item: &Item<'t>,
    linked: &Map<Ident<'t>, Ident<'t>>,
) -> Parsed<Structure<'t>> {
    let mut key = stem(name);
    let mut missing = Vec::new();
    for token in tokens(unit.scanner(item.rest), item.end)? {
        key.push(b' ');
        match token {
            Token::Other(text) => key.extend(text),
            Token::Named(part) => match linked.get(&part) {
                Some(linked_name) => key.extend(spell(b'%', linked_name)),
                None => missing.push(part),
            },
        }
    }
    Ok(if missing.is_empty() { Structure::Known(key) } else { Structure::Waits(missing) })
}

enum Token<'t> {
    Named(Ident<'t>),
    Other(&'t [u8]),
}

/// The tokens of a definition, with `ptr` in place of each of LLVM 14's typed pointers. All pointers are alike to
/// us, and only through one can a type refer to itself.
fn tokens(mut s: Scanner<'_>, end: usize) -> Parsed<Vec<Token<'_>>> {
    s.expect_word("type")?;
    let mut tokens = Vec::new();
    // The first token of the innermost type, and those of the types around it.
    let mut first = 0;
    let mut outer = Vec::new();
    while s.at < end {
        let start = s.at;
        if s.peek() == b'%' {
            tokens.push(Token::Named(Ident::parse(&mut s, b'%')?));
            continue;
        }
        if s.eat(b'*') {
            let address_space = match tokens[first..] {
                [.., Token::Other(b"addrspace"), Token::Other(space)] => Some(space),
                _ => None,
            };
            tokens.truncate(first);
            tokens.push(Token::Other(b"ptr"));
            tokens.extend(address_space.map(Token::Other));
            continue;
        }
        let text = if matches!(s.peek(), b'(' | b'"') {
            s.skip()?;
            s.text[start..s.at].trim_ascii_end()
        } else {
            let length = s.peek_word().len().max(1);
            s.advance(length);
            &s.text[start..start + length]
        };
        tokens.push(Token::Other(text));
        match text {
            b"[" | b"{" | b"<" => {
                outer.push(first);
                first = tokens.len();
            }
            b"]" | b"}" | b">" => first = outer.pop().unwrap_or(0),
            b"," | b"x" => first = tokens.len(),
            _ => {}
        }
    }
    Ok(tokens)
}

/// The name without a `.12` at its end.
fn stem(name: &Ident<'_>) -> Vec<u8> {
    let Ident::Name(name) = name else { return Vec::new() };
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let stem = name[..name.len() - digits].strip_suffix(b".").unwrap_or(name);
    spell(b'%', &Ident::Name(stem.into()))
}
