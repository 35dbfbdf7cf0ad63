//! Modes, types and entities.

use super::{list, skip_line, string};
use crate::format::scan::{Fault, Parsed, Scanner, hexadecimal, show};
use crate::ir::{
    Context, Definition, Entity, Field, Global, Layout, Linkage, Map, Mode, Packing, Param, Program, Signature, Target,
    Text, Type, TypeKind, Value, Variable,
};

/// One of libFirm's modes, which say more than ours.
#[derive(Clone, Copy)]
pub(super) struct FirmMode {
    /// `None` for a mode that we cannot represent.
    pub mode: Option<Mode>,
    pub signed: bool,
    /// The modulus of shift counts.
    pub modulus: Option<u16>,
    /// A float that is out of an integer's range saturates.
    pub saturates: bool,
}

impl FirmMode {
    pub const fn plain(mode: Mode) -> FirmMode {
        FirmMode { mode: Some(mode), signed: false, modulus: None, saturates: false }
    }
}

#[derive(Clone)]
pub(super) enum Shape {
    Scalar(Option<Mode>),
    Array(u64),
    Compound,
    Method { params: Vec<u64>, results: Vec<u64>, is_variadic: bool },
}

#[derive(Clone)]
pub(super) struct FirmType {
    pub shape: Shape,
    pub layout: Layout,
    /// The numbers of the entities that it owns, in order.
    pub members: Vec<u64>,
}

/// A member of a compound or a frame.
#[derive(Clone)]
pub(super) struct Member {
    pub name: Text,
    pub ty: u64,
    pub owner: u64,
    /// Its place among the members of its owner.
    pub index: u32,
    pub offset: u64,
    /// The first bit and the width of a bit-field.
    pub bits: (u32, u32),
    pub parameter: Option<u32>,
}

/// A variable whose initialiser is read once the constants are known.
pub(super) struct Pending {
    pub entity: Entity,
    pub ty: u64,
    pub owner: u64,
    pub at: usize,
}

#[derive(Default)]
pub(super) struct Tables {
    modes: Map<Vec<u8>, FirmMode>,
    pub types: Map<u64, FirmType>,
    /// Our type for each compound that has members.
    pub compounds: Map<u64, Type>,
    pub members: Map<u64, Member>,
    pub globals: Map<u64, Entity>,
}

/// Stands for the types `unknown` and `code`.
const NO_TYPE: u64 = u64::MAX;

fn type_number(s: &mut Scanner<'_>) -> Parsed<u64> {
    if s.eat_word("unknown") || s.eat_word("code") { Ok(NO_TYPE) } else { s.number() }
}

impl Tables {
    pub fn read_modes(&mut self, s: &mut Scanner<'_>) -> Parsed<Target> {
        let fixed = [
            ("M", Mode::M),
            ("X", Mode::X),
            ("T", Mode::T),
            ("b", Mode::B),
            ("BB", Mode::BB),
            ("ANY", Mode::T),
            ("BAD", Mode::T),
        ];
        self.modes.extend(fixed.map(|(name, mode)| (name.into(), FirmMode::plain(mode))));
        let mut target = Target::default();
        s.expect_word("modes").and_then(|()| s.expect(b'{'))?;
        while !s.eat(b'}') {
            let kind = s.known_word("a mode", |word| word.strip_suffix(b"_mode"))?;
            let (name, _, bits) = (string(s)?, s.word(), s.number::<u32>()?);
            let modulus =
                |s: &mut Scanner<'_>| s.number::<u16>().map(|modulus| Some(modulus).filter(|m| m.is_power_of_two()));
            let mut mode = FirmMode::plain(Mode::B);
            match kind {
                b"int" => {
                    (mode.mode, mode.signed, mode.modulus) = (Mode::int(bits), s.number::<u8>()? != 0, modulus(s)?)
                }
                b"reference" => {
                    (mode.mode, mode.modulus, _) = (Mode::pointer(bits), modulus(s)?, string(s)?);
                    if s.number::<u8>()? != 0 {
                        target.pointer =
                            mode.mode.ok_or_else(|| s.fault("irscope cannot represent pointers of this width"))?;
                    }
                }
                _ => {
                    let formats = [
                        (5, 10, Mode::F16),
                        (8, 23, Mode::F32),
                        (11, 52, Mode::F64),
                        (15, 64, Mode::F80),
                        (15, 112, Mode::F128),
                    ];
                    let mantissa: u32 = s.number()?;
                    mode.mode = formats
                        .into_iter()
                        .find(|format| (format.0, format.1) == (bits, mantissa))
                        .map(|format| format.2);
                    mode.saturates = s.number::<u8>()? != 0;
                }
            }
            self.modes.insert(name, mode);
        }
        Ok(target)
    }

    fn any_mode(&self, s: &mut Scanner<'_>) -> Parsed<FirmMode> {
        let (at, name) = (s.at, string(s)?);
        self.modes
            .get(&name)
            .copied()
            .ok_or_else(|| Fault::new(at, format!("the mode `{}` is not defined", show(&name))))
    }

    pub fn mode(&self, s: &mut Scanner<'_>) -> Parsed<(Mode, FirmMode)> {
        let (at, mode) = (s.at, self.any_mode(s)?);
        Ok((mode.mode.ok_or_else(|| Fault::new(at, "irscope cannot represent this mode"))?, mode))
    }

    /// Parses a mode and the digits of a value.
    pub fn value(&self, s: &mut Scanner<'_>) -> Parsed<(Value, FirmMode)> {
        let (mode, firm) = self.mode(s)?;
        // The digits of a float are in reverse order.
        let in_order = |word: &[u8]| if mode.is_float() { word.iter().rev().copied().collect() } else { word.to_vec() };
        Ok((Value::from_bits(mode, s.known_word("hexadecimal digits", |word| hexadecimal(&in_order(word)))?), firm))
    }

    pub fn ty(&self, s: &mut Scanner<'_>) -> Parsed<&FirmType> {
        let at = s.at;
        self.types.get(&type_number(s)?).ok_or_else(|| Fault::new(at, "this type is not defined"))
    }

    fn defined_type(&self, s: &mut Scanner<'_>) -> Parsed<u64> {
        let mut ahead = *s;
        self.ty(s).and_then(|_| type_number(&mut ahead))
    }

    pub fn global(&self, s: &mut Scanner<'_>) -> Parsed<Entity> {
        let at = s.at;
        self.globals.get(&s.number::<u64>()?).copied().ok_or_else(|| Fault::new(at, "this is no global entity"))
    }

    pub fn member(&self, s: &mut Scanner<'_>) -> Parsed<&Member> {
        let at = s.at;
        self.members.get(&s.number::<u64>()?).ok_or_else(|| Fault::new(at, "this is no member"))
    }

    /// Our type for one of libFirm's. Beyond scalars, only its size and alignment matter.
    pub fn our_type(cx: &Context, ty: &FirmType) -> Type {
        let (name, fields, packing) = (Text::EMPTY, Box::default(), Packing::Explicit(ty.layout));
        match ty.shape {
            Shape::Scalar(Some(mode)) if mode.is_scalar() && cx.layout(Type::of(mode)).size == ty.layout.size => {
                Type::of(mode)
            }
            _ => cx.intern_type(TypeKind::Struct { name, fields, packing }).unwrap_or(Type::VOID),
        }
    }

    /// Our signature for a method type. `fixed` is the number of declared parameters, if it is another.
    pub fn signature(&self, cx: &Context, ty: &FirmType, fixed: Option<u32>, at: usize) -> Parsed<Signature> {
        let Shape::Method { params, results, is_variadic } = &ty.shape else {
            return Err(Fault::new(at, "this is no method type"));
        };
        let param = |ty: &u64| match &self.types[ty] {
            FirmType { shape: Shape::Scalar(mode), .. } => mode.filter(|mode| mode.is_scalar()).map(Param::from),
            FirmType { layout, .. } => Some(Param { by_value: Some(*layout), ..cx.target().pointer.into() }),
        };
        let all = |types: &[u64]| {
            types
                .iter()
                .map(param)
                .collect::<Option<Vec<_>>>()
                .ok_or_else(|| Fault::new(at, "irscope cannot represent a parameter of this type"))
        };
        let fixed = is_variadic.then(|| fixed.unwrap_or(params.len() as u32));
        Ok(Signature { params: all(params)?, results: all(results)?, fixed, ..Signature::default() })
    }

    pub fn read_types(&mut self, s: &mut Scanner<'_>, program: &mut Program) -> Parsed<Vec<Pending>> {
        self.types.insert(
            NO_TYPE,
            FirmType { shape: Shape::Compound, layout: Layout { size: 0, align: 1 }, members: Vec::new() },
        );
        let mut pending = Vec::new();
        s.expect_word("typegraph").and_then(|()| s.expect(b'{'))?;
        while !s.eat(b'}') {
            let mut line = *s;
            let (kind, number) = (s.word(), s.number()?);
            if self.types.contains_key(&number)
                || self.members.contains_key(&number)
                || self.globals.contains_key(&number)
            {
                return Err(line.fault("this number is defined twice"));
            }
            match kind {
                b"type" => self.read_type(s, number, program.context().target().pointer)?,
                b"compound_member" | b"parameter" => {
                    self.read_member(s, number, kind == b"parameter", program.context())?
                }
                b"method" | b"entity" | b"alias" => pending.extend(self.read_global(s, number, kind, program)?),
                b"label" => {
                    // Until a BlockL claims it, it belongs to no function.
                    let global = Global::new(
                        program.unused_name(format!("label.{number}").as_bytes()),
                        Definition::Foreign(Default::default()),
                    );
                    let label = program
                        .add(Global { linkage: Linkage::Private, ..global })
                        .map_err(|error| line.fault(error.to_string()))?;
                    self.globals.insert(number, label);
                }
                b"unknown" => {}
                _ => return Err(line.expected("a type or an entity")),
            }
            skip_line(&mut line);
            *s = line;
        }
        let cx = program.context();
        for (&number, ty) in self.types.iter().filter(|(_, ty)| !ty.members.is_empty()) {
            let field = |member: &u64| {
                self.members
                    .get(member)
                    .map(|member| Field { ty: Tables::our_type(cx, &self.types[&member.ty]), offset: member.offset })
            };
            let kind = TypeKind::Struct {
                name: Text::EMPTY,
                fields: ty.members.iter().filter_map(field).collect(),
                packing: Packing::Explicit(ty.layout),
            };
            self.compounds.extend(cx.intern_type(kind).map(|ours| (number, ours)));
        }
        Ok(pending)
    }

    fn read_type(&mut self, s: &mut Scanner<'_>, number: u64, pointer: Mode) -> Parsed<()> {
        let (before, kind, size, align) = (*s, s.word(), s.number::<u32>()?, s.number::<u32>()?);
        let layout = Layout { size: size.into(), align: if align.is_power_of_two() { align } else { 1 } };
        // Whether the layout is fixed, and the flags.
        s.word();
        s.number::<u32>()?;
        let shape = match kind {
            b"primitive" => Shape::Scalar(self.any_mode(s)?.mode),
            b"pointer" => Shape::Scalar(Some(pointer)),
            b"array" => Shape::Array(self.defined_type(s)?),
            b"struct" | b"union" | b"class" | b"segment" => Shape::Compound,
            b"method" => {
                let [_, _, params, results, is_variadic] =
                    [s.number::<u32>()?, s.number()?, s.number()?, s.number()?, s.number()?];
                let mut types = |count| (0..count).map(|_| self.defined_type(s)).collect::<Parsed<Vec<_>>>();
                Shape::Method { params: types(params)?, results: types(results)?, is_variadic: is_variadic != 0 }
            }
            _ => return Err(before.expected("a kind of type")),
        };
        self.types.insert(number, FirmType { shape, layout, members: Vec::new() });
        Ok(())
    }

    /// Parses an entity's visibility, linkage, type, owner and volatility.
    fn common<'t>(&self, s: &mut Scanner<'t>) -> Parsed<(Vec<&'t [u8]>, u64, u64)> {
        let word = |s: &mut Scanner<'t>| s.known_word("a word", |word| word.first().map(|_| word));
        let mut words = vec![word(s)?];
        words.extend(list(s, word)?);
        let (ty, owner) = (self.defined_type(s)?, self.defined_type(s)?);
        word(s).map(|_| (words, ty, owner))
    }

    fn read_member(&mut self, s: &mut Scanner<'_>, number: u64, is_parameter: bool, cx: &Context) -> Parsed<()> {
        let name = if is_parameter { Text::EMPTY } else { cx.text((string(s)?, string(s)?).0) };
        let (_, ty, owner) = self.common(s)?;
        // The place of the variadic arguments holds none of the declared ones.
        let parameter = if is_parameter && !s.eat_word("va_start") { Some(s.number()?) } else { None };
        let (offset, bits) = (s.number::<u32>()?.into(), (s.number()?, s.number()?));
        let members = self
            .types
            .get_mut(&owner)
            .map(|owner| &mut owner.members)
            .ok_or_else(|| s.fault("the owner is not defined"))?;
        self.members.insert(number, Member { name, ty, owner, index: members.len() as u32, offset, bits, parameter });
        members.push(number);
        Ok(())
    }

    fn read_global(
        &mut self,
        s: &mut Scanner<'_>,
        number: u64,
        kind: &[u8],
        program: &mut Program,
    ) -> Parsed<Option<Pending>> {
        let (at, name, link_name) = (s.at, string(s)?, string(s)?);
        let (words, ty, owner) = self.common(s)?;
        let (cx, has) = (program.context(), |word: &str| words.contains(&word.as_bytes()));
        let definition = match kind {
            b"method" => Definition::Function(cx.signature(&self.signature(cx, &self.types[&ty], None, at)?)),
            b"alias" => Definition::Alias(self.global(s)?),
            _ => {
                let (ours, align) = (Tables::our_type(cx, &self.types[&ty]), Some(self.types[&ty].layout.align));
                Definition::Variable(Variable { ty: ours, init: None, constant: has("constant"), align })
            }
        };
        let linkage = if has("local") || has("private") {
            Linkage::Internal
        } else if has("weak") {
            Linkage::Weak
        } else {
            Linkage::External
        };
        let name = if link_name.is_empty() { name } else { link_name };
        let name = if linkage.is_local() { program.unused_name(&name) } else { name.as_slice().into() };
        let entity = program
            .add(Global { linkage, ..Global::new(name, definition) })
            .map_err(|error| Fault::new(at, error.to_string()))?;
        self.globals.insert(number, entity);
        Ok((kind == b"entity" && s.eat_word("initializer")).then_some(Pending { entity, ty, owner, at: s.at }))
    }
}
