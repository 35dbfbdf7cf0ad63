//! A function body between its two readings: parsed into lists, but not yet built as a graph.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::constants::Constant;
use super::names::Ident;
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    Access, AccessWord, Attr, Builtin, Context, Copying, Entity, LoopHints, Map, Mode, Op, Opaque, Position, Promises,
    Sig, Snippet, Table, Text, Type, spread,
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

impl Operand<'_> {
    pub fn bits(&self) -> Option<u64> {
        if let Source::Bits(bits) = self.source { Some(bits) } else { None }
    }
}

/// The type of all that an alloca of `element` with these operands takes, if their count is a constant.
pub(super) fn fixed_type(cx: &Context, element: Type, operands: &[Operand<'_>]) -> Option<Type> {
    match operands.first().map_or(Some(1), Operand::bits)? {
        1 => Some(element),
        count => cx.array(element, count),
    }
}

/// A block that an instruction names.
pub(super) struct Target {
    /// Its [`LocalId`]; once the body is parsed, its index.
    pub block: u32,
    pub span: Range<usize>,
    pub is_unlikely: bool,
}

/// An index in [`Body::attrs`]. An attribute is much larger than the rest of an action.
pub(super) type AttrId = u32;

/// The index of [`Attr::None`].
pub(super) const NO_ATTR: AttrId = 0;

/// What an instruction does.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// It makes no node.
    Nothing,
    /// A node of this op on the operands.
    Pure(Op, AttrId),
    /// Its value is its first operand.
    Same,
    /// The same, but poison becomes some value.
    Freeze,
    /// The same, and it is expected to have these bits.
    Expect(u64),
    Abs,
    /// A truth value that is known.
    Truth(bool),
    /// -1, 0 or 1, as its first operand is below, at or above the second.
    Order {
        signed: bool,
    },
    Divide {
        op: Op,
        signed: bool,
    },
    Load(Access),
    /// Its operands are the value and the pointer.
    Store(Access),
    Copy(Copying),
    Alloca {
        ty: Type,
        align: u32,
    },
    /// A marker on its operand. LLVM before 22 says how many bytes it covers, unless those are all.
    Lifetime {
        builtin: Builtin,
        bytes: Option<u32>,
    },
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

/// The value of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Defined {
    pub id: LocalId,
    pub mode: Mode,
}

#[derive(Clone)]
pub(super) struct Instruction {
    pub action: Action,
    pub result: Option<Defined>,
    pub operands: Range<u32>,
    pub targets: Range<u32>,
    pub position: Option<Position>,
    pub promises: Promises,
    pub access: AccessWord,
    /// Its operands are `noundef`.
    pub rejects_poison: bool,
    pub at: usize,
}

pub(super) struct Block {
    pub instructions: Range<usize>,
    pub label: Option<Entity>,
    /// What its last instruction says about the loop that it closes.
    pub hints: LoopHints,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand<'a>>,
    pub targets: Vec<Target>,
    pub attrs: Vec<Attr>,
    pub snippets: Vec<Snippet>,
    /// The number of local names. The parameters come first.
    pub locals: usize,
    /// The names of the allocas that have one.
    pub slot_names: Map<LocalId, Text>,
    /// The indices of the instructions that mark a lifetime.
    pub markers: Vec<usize>,
    /// The indices of the calls of `llvm.expect`.
    pub expectations: Vec<usize>,
    /// A `select` or a `freeze` has an operand that could be poison without harm.
    pub may_ignore_poison: bool,
}

impl<'a> Body<'a> {
    pub fn operands_of(&self, instruction: &Instruction) -> &[Operand<'a>] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    pub fn targets_of(&self, instruction: &Instruction) -> &[Target] {
        &self.targets[instruction.targets.start as usize..instruction.targets.end as usize]
    }

    /// The blocks that a block can go on to.
    pub fn successors(&self, block: u32) -> &[Target] {
        self.targets_of(&self.instructions[self.blocks[block as usize].instructions.end - 1])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Undefined,
    Value,
    /// The block of this index.
    Block(u32),
}

pub(super) struct LocalName {
    pub meaning: Meaning,
    pub first_mention: usize,
}

/// An entry of the table of names. With the hash beside it, the table stays small and grows without the text.
#[derive(Clone, Copy)]
struct Hashed {
    hash: u32,
    /// The index in [`Locals::names`].
    index: u32,
}

/// The names of one function's values and blocks.
#[derive(Default)]
pub(super) struct Locals<'t> {
    /// One more than the id of each number that has been mentioned.
    numbered: Vec<u32>,
    named: HashTable<Hashed>,
    names: Vec<(Ident<'t>, LocalId)>,
    /// By their ids.
    pub all: Vec<LocalName>,
    next_number: u32,
}

impl<'t> Locals<'t> {
    /// `count` bounds the numbers that are looked up without hashing.
    pub fn with_capacity(count: usize) -> Locals<'t> {
        Locals { numbered: vec![0; count], all: Vec::with_capacity(count / 2), ..Locals::default() }
    }

    #[inline(always)]
    pub fn mention(&mut self, name: Ident<'t>, at: usize) -> LocalId {
        let fresh = self.all.len() as u32;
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
            self.all.push(LocalName { meaning: Meaning::Undefined, first_mention: at });
        }
        id
    }

    #[inline(never)]
    fn id_of_name(&mut self, name: Ident<'t>, fresh: LocalId) -> LocalId {
        let new = Hashed { hash: FxBuildHasher.hash_one(&name) as u32, index: self.names.len() as u32 };
        let is_it =
            |old: &Hashed| old.hash == new.hash && matches!(&self.names[old.index as usize], (it, _) if *it == name);
        let index = self.named.entry(spread(new.hash), is_it, |old| spread(old.hash)).or_insert(new).get().index;
        if index == new.index {
            self.names.push((name, fresh));
        }
        let (_, id) = self.names[index as usize];
        id
    }

    /// What has no name gets the next number.
    pub fn name_or_number(&self, name: Option<Ident<'t>>) -> Ident<'t> {
        name.unwrap_or(Ident::Number(self.next_number))
    }

    #[inline(always)]
    pub fn define(&mut self, name: Ident<'t>, meaning: Meaning, at: usize) -> Parsed<LocalId> {
        if let Ident::Number(number) = name {
            self.next_number = number.wrapping_add(1);
        }
        let id = self.mention(name, at);
        match std::mem::replace(&mut self.all[id as usize].meaning, meaning) {
            Meaning::Undefined => Ok(id),
            _ => Err(Fault::new(at, "this name is defined twice")),
        }
    }
}
