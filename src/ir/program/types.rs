//! Types: the shapes of things in memory. Nodes have modes; types describe slots, globals and opaque modes.

use crate::ir::{Context, Mode, Target, Text};

/// A type of one [`Context`]. Equal types have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(in crate::ir) u32);

impl Type {
    /// The type of nothing.
    pub const VOID: Type = Type(0);
    /// No type is this many bytes large.
    pub const SIZE_LIMIT: u64 = 1 << 48;

    /// The mode of a scalar type.
    #[inline]
    pub fn scalar(self) -> Option<Mode> {
        (1..=Mode::F128.0.into()).contains(&self.0).then_some(Mode(self.0 as u16))
    }

    /// The type of a scalar mode; [`Type::VOID`] for any other. See also [`Context::type_of`].
    #[inline]
    pub const fn of(mode: Mode) -> Type {
        if mode.is_scalar() { Type(mode.0 as u32) } else { Type::VOID }
    }
}

/// The size and alignment of a type, in bytes. The size includes padding at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The distance between two array elements of the type.
    pub size: u64,
    /// A power of two.
    pub align: u32,
}

/// A member of a struct or union.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its type.
    pub ty: Type,
    /// Its distance from the start, in bytes.
    pub offset: u64,
}

/// How the fields of a struct got their offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// In order, each aligned.
    Natural,
    /// In order, without padding.
    Packed,
    /// From the input; they may overlap.
    Explicit(Layout),
}

/// What a type is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// Nothing.
    Void,
    /// An integer, a pointer or a float.
    Scalar(Mode),
    /// So many elements of a type.
    Array(Type, u64),
    /// So many lanes of a type.
    Vector(Type, u32),
    /// A struct or union.
    Struct {
        /// Its LLVM name with the `%`, or empty.
        name: Text,
        /// Its members.
        fields: Box<[Field]>,
        /// How they were placed.
        packing: Packing,
    },
    /// A type that we know only by its LLVM text, such as `i256`.
    Foreign(Text, Layout),
}

impl TypeKind {
    /// `None` if the type is too large.
    pub(in crate::ir) fn layout(&self, target: &Target, of: impl Fn(Type) -> Layout) -> Option<Layout> {
        let (size, align) = match self {
            TypeKind::Void => (0, 1),
            TypeKind::Scalar(mode) => (mode.bytes(), target.align_of(*mode)),
            TypeKind::Array(element, length) => (of(*element).size.checked_mul(*length)?, of(*element).align),
            TypeKind::Vector(lane, lanes) => {
                let lane_bits = lane.scalar().map_or(of(*lane).size * 8, |mode| mode.bits().into());
                let bits = u32::try_from(lane_bits.checked_mul((*lanes).into())?).ok()?;
                let listed = target.vector_alignments.iter().find(|row| row.0 == bits);
                (bits.div_ceil(8).into(), listed.map_or(bits.div_ceil(8).next_power_of_two(), |row| row.1))
            }
            TypeKind::Struct { packing: Packing::Explicit(layout), .. } | TypeKind::Foreign(_, layout) => {
                (layout.size, layout.align)
            }
            TypeKind::Struct { fields, packing, .. } => {
                let end = fields.last().map_or(Some(0), |last| last.offset.checked_add(of(last.ty).size))?;
                let widest = fields.iter().map(|field| of(field.ty).align).max();
                (end, widest.filter(|_| *packing == Packing::Natural).unwrap_or(1))
            }
        };
        let size = size.checked_next_multiple_of(align.into())?;
        (size < Type::SIZE_LIMIT && align.is_power_of_two()).then_some(Layout { size, align })
    }
}

impl Context {
    /// The type of `length` elements; `None` past [`Type::SIZE_LIMIT`].
    pub fn array(&self, element: Type, length: u64) -> Option<Type> {
        self.intern_type(TypeKind::Array(element, length))
    }

    /// The struct of these members, laid out as C does, or without padding; `None` past [`Type::SIZE_LIMIT`].
    pub fn structure(&self, name: Text, members: &[Type], packed: bool) -> Option<Type> {
        let mut end = 0u64;
        let mut place = |&ty: &Type| {
            let layout = self.layout(ty);
            let offset = if packed { end } else { end.checked_next_multiple_of(layout.align.into())? };
            end = offset.checked_add(layout.size)?;
            Some(Field { ty, offset })
        };
        let fields = members.iter().map(&mut place).collect::<Option<_>>()?;
        let packing = if packed { Packing::Packed } else { Packing::Natural };
        self.intern_type(TypeKind::Struct { name, fields, packing })
    }

    /// Element `index` of a struct or array, or of a vector whose lanes are whole bytes.
    #[inline]
    pub fn element(&self, ty: Type, index: u64) -> Option<Field> {
        let nth = |ty, length| (index < length).then(|| Field { ty, offset: self.layout(ty).size * index });
        match self[ty] {
            TypeKind::Struct { ref fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            TypeKind::Array(element, length) => nth(element, length),
            TypeKind::Vector(lane, lanes) if u64::from(lane.scalar()?.bits()) == self.layout(lane).size * 8 => {
                nth(lane, lanes.into())
            }
            _ => None,
        }
    }

    /// The most bytes that a Load or Store of this data mode touches.
    #[inline]
    pub fn access_size(&self, mode: Mode) -> u64 {
        if mode.is_scalar() { mode.bytes() } else { self.layout(self.type_of(mode)).size }
    }
}
