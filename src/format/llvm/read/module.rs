//! What the text outside of function bodies defines, as the parser of a body needs it.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};

use super::names::Ident;
use super::patterns::Patterns;
use crate::format::llvm::target::AddressSpaces;
use crate::format::scan::Scanner;
use crate::ir::{AccessWord, AliasType, CallFlags, Entity, Map, Program, Set, Text, Type, Unmodelled};

#[derive(Default)]
pub(super) struct Module<'t> {
    pub text: &'t [u8],
    pub spaces: AddressSpaces,
    /// `None` while the type is being resolved.
    pub types: Map<Ident<'t>, Option<NamedType>>,
    /// The definitions of the named types that are no structs. Such a name is only short for its definition.
    pub abbreviations: Map<Ident<'t>, Vec<u8>>,
    pub numbered_globals: Map<u32, Entity>,
    /// The entity of each address-taken block, by its function and its name.
    pub labels: Map<Entity, Map<Ident<'t>, Entity>>,
    pub attribute_groups: Map<u32, AttributeSet>,
    /// Where each numbered metadata node stands.
    pub metadata: MetadataNodes,
    pub alias_types: Mutex<KnownTypes>,
    /// One more than the highest of their numbers.
    pub metadata_bound: u32,
    /// The declared functions that compute a value from their arguments and cannot trap.
    pub speculatable: Set<Entity>,
    /// The memory sanitizer passes no shadow for an argument that is `noundef`, so other modules rely on the word.
    pub keeps_noundef: bool,
    /// The type sanitizer checks each access against its `!tbaa`.
    pub keeps_access_types: bool,
    /// A type like `i8*` has been parsed.
    pub has_typed_pointers: AtomicBool,
    /// Those that no thread is using just now.
    pub spare_patterns: Mutex<Vec<Patterns>>,
}

impl<'t> Module<'t> {
    pub fn lookup(&self, program: &Program, name: &Ident<'_>) -> Option<Entity> {
        match name {
            Ident::Number(number) => self.numbered_globals.get(number).copied(),
            Ident::Name(name) => program.lookup(name),
        }
    }

    /// A scanner at the metadata node that comes next in `s`: it follows `!12`, and skips `distinct`.
    pub fn follow(&self, mut s: Scanner<'t>) -> Option<Scanner<'t>> {
        if s.peek() == b'!' && s.peek_at(1).is_ascii_digit() {
            s.at += 1;
            s.at = self.metadata.get(s.small_number()?)?.place;
        }
        s.eat_word("distinct");
        Some(s)
    }
}

/// Where a numbered node stands, and what it means as the only promise of an access.
pub(super) struct MetadataNode {
    pub place: usize,
    pub as_tag: OnceLock<AccessWord>,
}

/// The numbered metadata. Compilers number it without gaps, so a list finds nearly all.
#[derive(Default)]
pub(super) struct MetadataNodes {
    listed: Vec<Option<MetadataNode>>,
    beyond: Map<u32, MetadataNode>,
}

impl MetadataNodes {
    pub fn with_room_for(count: usize) -> MetadataNodes {
        let mut nodes = MetadataNodes::default();
        nodes.listed.resize_with(count, || None);
        nodes
    }

    pub fn insert(&mut self, number: u32, place: usize) {
        let node = MetadataNode { place, as_tag: OnceLock::new() };
        if let Some(entry) = self.listed.get_mut(number as usize) {
            *entry = Some(node);
        } else {
            self.beyond.insert(number, node);
        }
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&MetadataNode> {
        match self.listed.get(number as usize) {
            Some(entry) => entry.as_ref(),
            None => self.beyond.get(&number),
        }
    }
}

/// The types for aliasing that have been read, by the places of their nodes. A type is `None` if it is malformed, and while its
/// members are being read.
pub(super) type KnownTypes = Map<usize, Option<AliasType>>;

/// A type as the text may spell it, which includes the types of functions.
#[derive(Clone, Copy)]
pub(super) struct AnyType {
    /// The type itself, or the result of a function.
    pub ty: Type,
    pub function: Option<FunctionType>,
}

#[derive(Clone, Copy)]
pub(super) struct FunctionType {
    pub params: u32,
    pub is_variadic: bool,
}

#[derive(Clone, Copy)]
pub(super) struct NamedType {
    pub meaning: AnyType,
    /// It holds something that we do not model.
    pub unmodelled: Option<Unmodelled>,
}

/// The attributes of a whole function or call. Each text has a space before each attribute.
#[derive(Clone, Copy, Default)]
pub(super) struct AttributeSet {
    pub flags: CallFlags,
    pub features: Text,
    pub carried: Text,
    /// Those that only a declaration keeps.
    pub promises: Text,
    /// The alignment of the function's code.
    pub align: Option<u32>,
    pub has_setting: bool,
    pub has_unknown: bool,
    pub unmodelled: Option<Unmodelled>,
}

/// A function whose body is still text.
pub(super) struct FunctionText<'t> {
    pub function: Entity,
    pub params: Vec<ParamName<'t>>,
    /// Its result is `noundef`.
    pub has_defined_result: bool,
    pub personality: Option<Entity>,
    /// From the word `personality` to the end of its constant; empty if there is none.
    pub personality_span: Range<usize>,
    /// From after the `{` to the next item.
    pub body: Range<usize>,
    /// Its head, or the module, already shows that the body must be carried whole.
    pub unmodelled: Option<Unmodelled>,
}

pub(super) struct ParamName<'t> {
    pub name: Ident<'t>,
    pub at: usize,
}
