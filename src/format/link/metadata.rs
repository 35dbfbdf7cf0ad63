//! Named metadata. The lists of one name are joined, and module flags are merged as each of them asks.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;

use super::copy::{Copier, elements, write_number};
use super::outline::{Outline, expect_end};
use crate::format::llvm::{Ident, Item, ItemKind};
use crate::format::scan::{Fault, Parsed, Scanner, show};
use crate::ir::{Map, Set};
use crate::{Error, Result};

const MODULE_FLAGS: &[u8] = b"llvm.module.flags";

/// The longest that a flag's value may be once the nodes that it names are spelt out.
const LONGEST: usize = 1 << 20;

/// How the values of a flag are merged. The numbers are LLVM's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Behaviour {
    /// They must be equal.
    Error = 1,
    /// The first one counts.
    Warning = 2,
    /// The flag demands something of another. All such demands are kept.
    Require = 3,
    /// It counts, whatever the others are.
    Override = 4,
    Append = 5,
    AppendUnique = 6,
    Max = 7,
    /// A unit that lacks the flag counts as 0.
    Min = 8,
}

impl Behaviour {
    fn parse(s: &mut Scanner<'_>) -> Parsed<Behaviour> {
        use Behaviour as B;
        let all = [B::Error, B::Warning, B::Require, B::Override, B::Append, B::AppendUnique, B::Max, B::Min];
        s.expect_word("i32")?;
        let start = *s;
        let number: u8 = s.number()?;
        all.into_iter()
            .find(|&behaviour| behaviour as u8 == number)
            .ok_or_else(|| start.expected("a number from 1 to 8"))
    }
}

/// A piece of metadata.
#[derive(Clone)]
struct Operand {
    /// Its text with linked names and numbers.
    text: Vec<u8>,
    /// Its text with all nodes spelt out, by which it is compared.
    meaning: Vec<u8>,
}

impl Operand {
    /// The number, if this is one like `i32 2`.
    fn number(&self) -> Option<u64> {
        let mut s = Scanner::new(&self.text);
        s.word();
        s.number().ok()
    }
}

struct Flag<'t> {
    file: &'t str,
    behaviour: Behaviour,
    key: Operand,
    value: Operand,
    /// The elements of a value that is appended to.
    elements: Vec<Operand>,
    /// How many units have the flag.
    units: usize,
}

/// Writes the named metadata of the linked program. New nodes get numbers from `next_number` on.
pub(super) fn write(copiers: &[Copier<'_, '_>], next_number: u64, out: &mut Vec<u8>) -> Result<()> {
    let mut lists: BTreeMap<&[u8], Vec<Vec<u8>>> = BTreeMap::new();
    let mut flags = Vec::new();
    let mut units_with_flags = 0;
    for copier in copiers {
        let locate = |fault| copier.unit.locate(fault);
        for (name, item) in copier.unit.named(ItemKind::Metadata) {
            let Ident::Name(name) = name else { continue };
            let operands = list(copier.unit, item).map_err(locate)?;
            if **name == *MODULE_FLAGS {
                units_with_flags += 1;
                let reader = FlagReader::new(copier);
                for operand in operands {
                    merge(&mut flags, reader.flag(operand.start).map_err(locate)?)?;
                }
            } else {
                let joined = lists.entry(name).or_default();
                for operand in operands {
                    joined.push(copy(copier, operand).map_err(locate)?);
                }
            }
        }
    }
    for (number, flag) in (next_number..).zip(&flags) {
        let mut name = Vec::new();
        write_number(&mut name, b'!', number);
        out.extend(&name);
        write!(out, " = !{{i32 {}, ", flag.behaviour as u8)?;
        out.extend([&flag.key.text[..], b", ", &flag.final_value(units_with_flags), b"}\n"].concat());
        lists.entry(MODULE_FLAGS).or_default().push(name);
    }
    for (name, operands) in lists {
        out.extend([b"!", name, b" = ", &node(&operands), b"\n"].concat());
    }
    Ok(())
}

/// Where the operands of a named list stand.
fn list(unit: &Outline<'_>, item: &Item<'_>) -> Parsed<Vec<Range<usize>>> {
    let mut s = unit.scanner(item.rest);
    s.expect(b'!')?;
    let operands = elements(&mut s, b"{}")?;
    expect_end(&s, item)?;
    Ok(operands)
}

fn copy(copier: &Copier<'_, '_>, span: Range<usize>) -> Parsed<Vec<u8>> {
    let mut text = Vec::new();
    copier.copy(span, ItemKind::Metadata, &mut text)?;
    Ok(text)
}

fn node(operands: &[Vec<u8>]) -> Vec<u8> {
    [b"!{", &operands.join(&b", "[..])[..], b"}"].concat()
}

fn merge<'t>(flags: &mut Vec<Flag<'t>>, new: Flag<'t>) -> Result<()> {
    let is_demand = |flag: &Flag<'_>| flag.behaviour == Behaviour::Require;
    let is_rival = |old: &&mut Flag<'_>| {
        let same_kind =
            is_demand(old) == is_demand(&new) && (!is_demand(old) || old.value.meaning == new.value.meaning);
        same_kind && old.key.meaning == new.key.meaning
    };
    match flags.iter_mut().find(is_rival) {
        Some(old) => old.absorb(new),
        None => {
            flags.push(new);
            Ok(())
        }
    }
}

impl<'t> Flag<'t> {
    fn absorb(&mut self, new: Flag<'t>) -> Result<()> {
        use Behaviour as B;
        self.units += 1;
        let is_better = match (self.behaviour, new.behaviour) {
            (B::Append, B::Append) | (B::AppendUnique, B::AppendUnique) => {
                self.elements.extend(new.elements);
                return Ok(());
            }
            (B::Override, B::Override) if self.value.meaning != new.value.meaning => return Err(self.conflict(&new)),
            (B::Override, _) => false,
            (_, B::Override) => true,
            _ if self.value.meaning == new.value.meaning => false,
            // Versions of LLVM give one flag different behaviours. One that allows for a difference decides.
            (B::Max, _) | (B::Error | B::Warning, B::Max) => new.value.number() > self.value.number(),
            (B::Min, _) | (B::Error | B::Warning, B::Min) => new.value.number() < self.value.number(),
            (B::Warning, _) | (_, B::Warning) => false,
            _ => return Err(self.conflict(&new)),
        };
        if is_better {
            *self = Flag { units: self.units, ..new };
        }
        Ok(())
    }

    fn conflict(&self, other: &Flag<'_>) -> Error {
        let [key, ours, theirs] = [&self.key, &self.value, &other.value].map(|it| show(it.meaning.trim_ascii()));
        let files = format!("{} and {}", self.file, other.file);
        Error::Misuse(format!("{files} cannot be linked: the module flag {key} is `{ours}` and `{theirs}`"))
    }

    fn final_value(&self, units_with_flags: usize) -> Vec<u8> {
        match self.behaviour {
            Behaviour::Append | Behaviour::AppendUnique => {
                let mut seen = Set::default();
                let mut texts = Vec::new();
                for element in &self.elements {
                    if self.behaviour == Behaviour::Append || seen.insert(&element.meaning) {
                        texts.push(element.text.clone());
                    }
                }
                node(&texts)
            }
            Behaviour::Min if self.units < units_with_flags => [Scanner::new(&self.value.text).word(), b" 0"].concat(),
            _ => self.value.text.clone(),
        }
    }
}

struct FlagReader<'r, 't> {
    copier: &'r Copier<'r, 't>,
    /// Where each numbered node stands.
    nodes: Map<u32, usize>,
}

impl<'r, 't> FlagReader<'r, 't> {
    fn new(copier: &'r Copier<'r, 't>) -> FlagReader<'r, 't> {
        let mut nodes = Map::default();
        for (name, item) in copier.unit.named(ItemKind::Metadata) {
            if let Ident::Number(number) = *name {
                nodes.insert(number, item.rest);
            }
        }
        FlagReader { copier, nodes }
    }

    fn flag(&self, at: usize) -> Parsed<Flag<'t>> {
        let unit = self.copier.unit;
        let Some(Ok([behaviour, key, value])) = self.operands_of(at)?.map(<[Range<usize>; 3]>::try_from) else {
            return Err(Fault::new(at, "a module flag has a behaviour, a name and a value"));
        };
        let behaviour = Behaviour::parse(&mut unit.scanner(behaviour.start))?;
        let mut elements = Vec::new();
        if matches!(behaviour, Behaviour::Append | Behaviour::AppendUnique) {
            let spans = self.operands_of(value.start)?.ok_or_else(|| Fault::new(value.start, "this is no list"))?;
            elements = spans.into_iter().map(|span| self.operand(span)).collect::<Parsed<_>>()?;
        }
        Ok(Flag {
            file: unit.file,
            behaviour,
            key: self.operand(key)?,
            value: self.operand(value)?,
            elements,
            units: 1,
        })
    }

    /// Where the operands of the `!12` or `!{..}` at `at` stand; `None` if it is something else.
    fn operands_of(&self, at: usize) -> Parsed<Option<Vec<Range<usize>>>> {
        let mut s = self.copier.unit.scanner(at);
        if s.peek() == b'!' && s.peek_at(1).is_ascii_digit() {
            s.advance(1);
            let definition = self.nodes.get(&s.number::<u32>()?);
            s = self.copier.unit.scanner(*definition.ok_or_else(|| Fault::new(at, "this metadata is not defined"))?);
            s.eat_word("distinct");
        }
        if s.eat(b'!') && s.peek() == b'{' {
            return elements(&mut s, b"{}").map(Some);
        }
        Ok(None)
    }

    fn operand(&self, span: Range<usize>) -> Parsed<Operand> {
        let mut meaning = Vec::new();
        let mut pending = vec![span.clone()];
        while let Some(part) = pending.pop() {
            if meaning.len() + pending.len() > LONGEST {
                return Err(Fault::new(span.start, "this module flag is too large, or contains itself"));
            }
            match self.operands_of(part.start)? {
                Some(operands) => {
                    meaning.extend(format!("list of {}:", operands.len()).bytes());
                    pending.extend(operands.into_iter().rev());
                }
                None => meaning.extend(copy(self.copier, part)?.trim_ascii()),
            }
            meaning.push(b' ');
        }
        Ok(Operand { text: copy(self.copier, span)?, meaning })
    }
}
