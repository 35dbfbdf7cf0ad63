//! A function body between its two readings: parsed into lists, but not yet built as a graph.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Ident;
use super::constants::Constant;
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    Access, Attr, Builtin, Copying, Entity, Map, Mode, Op, Opaque, Position, Sig, Snippet, Table, Type, spread,
};

/// The number of a local value or block, in the order of first mention.
pub(super) type LocalId = u32;

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Local(LocalId),
    /// A scalar of up to 64 bits.
    Bits(u64),
    Global(Entity),
    Constant(&'a Constant<'a>),
    /// A constant that stays text; its index in [`Body::snippets`].
    Text(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub source: Source<'a>,
    pub mode: Mode,
    pub at: usize,
    /// Where the next token starts.
    pub end: usize,
}

/// What an instruction does.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// A node of this op on the operands; its attribute is in [`Body::attrs`].
    Pure(Op, u32),
    /// Its value is its first operand.
    Same,
    Abs,
    Divide(Op, bool),
    Load(Access),
    Store(Access),
    Copy(Copying),
    Alloca(Type, u32),
    /// A `getelementptr` into this type, whose indices have been checked.
    Address(Type),
    /// Its operands are the aggregate, the element of an Insert, and constant indices.
    Element(Op),
    /// It has a target for each operand: the block that it comes from.
    Phi,
    /// With targets, an `invoke`.
    Call(Sig),
    Builtin(Builtin),
    Opaque(Opaque),
    LandingPad(Opaque),
    Jump,
    /// Its targets are for false and for true.
    Branch,
    /// Its targets are in the order of their Projs.
    Switch(Table),
    IndirectJump,
    Return,
    Resume,
    Unreachable,
}

#[derive(Clone)]
pub(super) struct Instruction {
    pub action: Action,
    /// Its value and that value's mode, if it has one.
    pub result: Option<(LocalId, Mode)>,
    pub operands: Range<u32>,
    pub targets: Range<u32>,
    pub position: Option<Position>,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Undefined,
    Value,
    /// The block of this index.
    Block(u32),
}

pub(super) struct Block {
    pub instructions: Range<usize>,
    pub label: Option<Entity>,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand<'a>>,
    /// Each block that an instruction names, and where. Once the body is parsed, by block index.
    pub targets: Vec<(u32, Range<usize>)>,
    pub attrs: Vec<Attr>,
    pub snippets: Vec<Snippet>,
    /// The parameters come first.
    pub locals: usize,
    /// The names of the allocas that have one.
    pub slot_names: Map<LocalId, crate::ir::Text>,
}

impl<'a> Body<'a> {
    #[inline]
    pub fn operands_of(&self, instruction: &Instruction) -> &[Operand<'a>] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    #[inline]
    pub fn targets_of(&self, instruction: &Instruction) -> &[(u32, Range<usize>)] {
        &self.targets[instruction.targets.start as usize..instruction.targets.end as usize]
    }

    /// The blocks that a block can go on to.
    pub fn successors(&self, block: u32) -> &[(u32, Range<usize>)] {
        self.targets_of(&self.instructions[self.blocks[block as usize].instructions.end - 1])
    }
}

/// The names of one function's values and blocks.
#[derive(Default)]
pub(super) struct Locals<'t> {
    /// One more than the id of each number that has been mentioned.
    numbered: Vec<u32>,
    /// The hash of each other name, and its place in `names`. So the table stays small, and grows without the text.
    named: HashTable<(u32, u32)>,
    names: Vec<(Ident<'t>, LocalId)>,
    /// What each is, and where it was first mentioned.
    pub meanings: Vec<(Meaning, usize)>,
    next_number: u32,
}

impl<'t> Locals<'t> {
    /// `count` bounds the numbers that are looked up without hashing.
    pub fn with_capacity(count: usize) -> Locals<'t> {
        Locals { numbered: vec![0; count], meanings: Vec::with_capacity(count / 2), ..Locals::default() }
    }

    #[inline(always)]
    pub fn mention(&mut self, name: Ident<'t>, at: usize) -> LocalId {
        let fresh = self.meanings.len() as u32;
        let id = match name {
            Ident::Number(number) if let Some(known) = self.numbered.get_mut(number as usize) => {
                if *known == 0 {
                    *known = fresh + 1;
                }
                *known - 1
            }
            name => self.id_of_name(name, fresh),
        };
        if id == fresh {
            self.meanings.push((Meaning::Undefined, at));
        }
        id
    }

    #[inline(never)]
    fn id_of_name(&mut self, name: Ident<'t>, fresh: LocalId) -> LocalId {
        let (hash, next) = (FxBuildHasher.hash_one(&name) as u32, self.names.len() as u32);
        let is_it = |&(other, place): &(u32, u32)| other == hash && self.names[place as usize].0 == name;
        let place = self.named.entry(spread(hash), is_it, |entry| spread(entry.0)).or_insert((hash, next)).get().1;
        if place == next {
            self.names.push((name, fresh));
        }
        self.names[place as usize].1
    }

    /// What has no name gets the next number.
    #[inline]
    pub fn name_or_number(&self, name: Option<Ident<'t>>) -> Ident<'t> {
        name.unwrap_or(Ident::Number(self.next_number))
    }

    #[inline(always)]
    pub fn define(&mut self, name: Ident<'t>, meaning: Meaning, at: usize) -> Parsed<LocalId> {
        if let Ident::Number(number) = name {
            self.next_number = number.wrapping_add(1);
        }
        let id = self.mention(name, at);
        match std::mem::replace(&mut self.meanings[id as usize].0, meaning) {
            Meaning::Undefined => Ok(id),
            _ => Err(Fault::new(at, "this name is defined twice")),
        }
    }
}
