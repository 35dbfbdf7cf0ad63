//! Types, and the members of compounds and frames.

use super::modes::{FirmMode, Modes};
use super::syntax::{list, string, truth, volatility, word};
use crate::format::scan::{Fault, Parsed, Scanner};
use crate::ir::{Context, Field, Layout, Map, Packing, Text, Type, TypeKind};

/// The number that a file gives a type, an entity or a node.
pub(super) type Id = u64;

/// Stands for the types `unknown` and `code`.
const NO_TYPE: Id = Id::MAX;

pub(super) struct Method {
    /// The bits of libFirm's `mtp_additional_properties`.
    pub properties: u32,
    pub params: Vec<Id>,
    pub results: Vec<Id>,
    pub is_variadic: bool,
}

pub(super) enum Shape {
    /// A number or a pointer; `None` if we cannot represent its mode.
    Scalar(Option<FirmMode>),
    /// An array of this type.
    Array(Id),
    /// A struct, a union, a class or a frame.
    Compound,
    /// The owner of global entities, with its name.
    Segment(Vec<u8>),
    Method(Method),
}

pub(super) struct FirmType {
    pub shape: Shape,
    pub layout: Layout,
    /// The members that it owns, in order.
    pub members: Vec<Id>,
}

impl FirmType {
    /// Our type for it. Beyond scalars, only its size and alignment matter.
    pub fn ours(&self, cx: &Context) -> Type {
        if let Shape::Scalar(Some(FirmMode { mode, .. })) = self.shape
            && mode.is_scalar()
            && cx.layout(Type::of(mode)).size == self.layout.size
        {
            return Type::of(mode);
        }
        self.with_fields(cx, Box::default())
    }

    fn with_fields(&self, cx: &Context, fields: Box<[Field]>) -> Type {
        let kind = TypeKind::Struct { name: Text::EMPTY, fields, packing: Packing::Explicit(self.layout) };
        cx.intern_type(kind).expect("a size of 32 bits is within the limit")
    }
}

/// The place of a bit-field within the bytes at its offset.
#[derive(Clone, Copy)]
pub(super) struct Bits {
    pub first: u32,
    pub width: u32,
}

impl Bits {
    /// How many bytes it touches, counted from its offset.
    pub fn bytes(self) -> u64 {
        (u64::from(self.first) + u64::from(self.width)).div_ceil(8)
    }
}

/// A member of a compound or a frame.
pub(super) struct Member {
    pub name: Text,
    pub ty: Id,
    pub owner: Id,
    /// Its place among the members of its owner.
    pub index: u32,
    pub offset: u64,
    pub bits: Option<Bits>,
    /// The argument that this slot of a frame holds on entry.
    pub parameter: Option<u32>,
}

/// What the record of every entity says after its names.
pub(super) struct Declaration<'t> {
    pub visibility: &'t [u8],
    pub linkage: Vec<&'t [u8]>,
    pub ty: Id,
    pub owner: Id,
    pub is_volatile: bool,
}

impl Declaration<'_> {
    /// Is the entity hidden from other files?
    pub fn is_local(&self) -> bool {
        matches!(self.visibility, b"local" | b"private")
    }
}

/// The types of a file. Each [`Id`] that they hold or give out is defined.
pub(super) struct Types {
    types: Map<Id, FirmType>,
    members: Map<Id, Member>,
    /// Our type for each compound that has members.
    compounds: Map<Id, Type>,
}

impl Types {
    pub fn new() -> Types {
        let nothing = FirmType { shape: Shape::Compound, layout: Layout { size: 0, align: 1 }, members: Vec::new() };
        Types { types: Map::from_iter([(NO_TYPE, nothing)]), members: Map::default(), compounds: Map::default() }
    }

    pub fn defines(&self, id: Id) -> bool {
        self.types.contains_key(&id) || self.members.contains_key(&id)
    }

    pub fn get(&self, ty: Id) -> &FirmType {
        &self.types[&ty]
    }

    pub fn members_of<'a>(&'a self, ty: &'a FirmType) -> impl Iterator<Item = &'a Member> {
        ty.members.iter().map(|member| &self.members[member])
    }

    /// Our struct type for the owner of a member.
    pub fn owner_of(&self, member: &Member) -> Type {
        self.compounds[&member.owner]
    }

    /// Parses the number of a type.
    pub fn id(&self, s: &mut Scanner<'_>) -> Parsed<Id> {
        let at = s.at;
        let id = if s.eat_word("unknown") || s.eat_word("code") { NO_TYPE } else { s.number()? };
        if !self.types.contains_key(&id) {
            return Err(Fault::new(at, "this type is not defined"));
        }
        Ok(id)
    }

    /// Parses the number of a type, and gives the type.
    pub fn ty(&self, s: &mut Scanner<'_>) -> Parsed<&FirmType> {
        Ok(self.get(self.id(s)?))
    }

    /// Parses the number of a member, and gives the member.
    pub fn member(&self, s: &mut Scanner<'_>) -> Parsed<&Member> {
        let at = s.at;
        let id: Id = s.number()?;
        self.members.get(&id).ok_or_else(|| Fault::new(at, "this is no member"))
    }

    pub fn declaration<'t>(&self, s: &mut Scanner<'t>) -> Parsed<Declaration<'t>> {
        Ok(Declaration {
            visibility: word(s)?,
            linkage: list(s, word)?,
            ty: self.id(s)?,
            owner: self.id(s)?,
            is_volatile: volatility(s)?,
        })
    }

    /// Parses what follows `type ID`.
    pub fn read_type(&mut self, s: &mut Scanner<'_>, id: Id, modes: &Modes) -> Parsed<()> {
        let start = *s;
        let kind = s.word();
        let size: u32 = s.number()?;
        let align: u32 = s.number()?;
        let _is_laid_out = word(s)?;
        let _flags: u32 = s.number()?;
        let shape = match kind {
            b"primitive" => Shape::Scalar(modes.any_mode(s)?),
            b"pointer" => Shape::Scalar(Some(FirmMode::plain(modes.target.pointer))),
            b"array" => Shape::Array(self.id(s)?),
            b"struct" | b"union" | b"class" => Shape::Compound,
            b"segment" => Shape::Segment(string(s)?),
            b"method" => Shape::Method(self.method(s)?),
            _ => return Err(start.expected("a kind of type")),
        };
        let layout = Layout { size: size.into(), align: if align.is_power_of_two() { align } else { 1 } };
        self.types.insert(id, FirmType { shape, layout, members: Vec::new() });
        Ok(())
    }

    fn method(&self, s: &mut Scanner<'_>) -> Parsed<Method> {
        // The conventions are those of 32-bit x86. They mean nothing on x86-64, the one machine that we write for.
        let _convention: u32 = s.number()?;
        let properties = s.number()?;
        let param_count: u32 = s.number()?;
        let result_count: u32 = s.number()?;
        let is_variadic = truth(s)?;
        let params = (0..param_count).map(|_| self.id(s)).collect::<Parsed<_>>()?;
        let results = (0..result_count).map(|_| self.id(s)).collect::<Parsed<_>>()?;
        Ok(Method { properties, params, results, is_variadic })
    }

    /// Parses what follows `compound_member ID`.
    pub fn read_member(&mut self, s: &mut Scanner<'_>, id: Id, cx: &Context) -> Parsed<()> {
        let name = cx.text(string(s)?);
        let _link_name = string(s)?;
        let declaration = self.declaration(s)?;
        self.place_member(s, id, name, &declaration, None)
    }

    /// Parses what follows `parameter ID`.
    pub fn read_parameter(&mut self, s: &mut Scanner<'_>, id: Id) -> Parsed<()> {
        let declaration = self.declaration(s)?;
        // The place of the variadic arguments holds none of the declared ones.
        let parameter = if s.eat_word("va_start") { None } else { Some(s.number()?) };
        self.place_member(s, id, Text::EMPTY, &declaration, parameter)
    }

    /// Parses where a member lies, and adds it to its owner.
    fn place_member(
        &mut self,
        s: &mut Scanner<'_>,
        id: Id,
        name: Text,
        &Declaration { ty, owner, .. }: &Declaration<'_>,
        parameter: Option<u32>,
    ) -> Parsed<()> {
        let offset = s.number::<u32>()?.into();
        let bits = Bits { first: s.number()?, width: s.number()? };
        let bits = (bits.width > 0).then_some(bits);
        let siblings = &mut self.types.get_mut(&owner).expect("the owner is defined").members;
        let index = siblings.len() as u32;
        siblings.push(id);
        self.members.insert(id, Member { name, ty, owner, index, offset, bits, parameter });
        Ok(())
    }

    /// Makes our struct types, once all members are known.
    pub fn finish(&mut self, cx: &Context) {
        let mut compounds = Map::default();
        for (&id, ty) in &self.types {
            if !ty.members.is_empty() {
                let field = |member: &Member| Field { ty: self.get(member.ty).ours(cx), offset: member.offset };
                compounds.insert(id, ty.with_fields(cx, self.members_of(ty).map(field).collect()));
            }
        }
        self.compounds = compounds;
    }
}
