//! Types: the shapes of things in memory. Nodes have modes; types describe slots, globals and opaque modes.

use super::target::Target;
use super::text::Text;
use crate::ir::Mode;

/// A type of one [`Context`](crate::ir::Context). Equal types have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(in crate::ir) u32);

impl Type {
    /// The type of nothing.
    pub const VOID: Type = Type(0);
    /// No type is this many bytes large.
    pub const SIZE_LIMIT: u64 = 1 << 48;

    /// The mode of a scalar type.
    pub fn scalar(self) -> Option<Mode> {
        (1..=Mode::F128.0.into()).contains(&self.0).then_some(Mode(self.0 as u16))
    }

    /// The type of a scalar mode; [`Type::VOID`] for any other. See also
    /// [`Context::type_of`](crate::ir::Context::type_of).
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
    /// `None` if the type is too large. `layout_of` gives the layouts of its parts.
    pub(super) fn layout(&self, target: &Target, layout_of: impl Fn(Type) -> Layout) -> Option<Layout> {
        let unpadded = match self {
            TypeKind::Void => Layout { size: 0, align: 1 },
            TypeKind::Scalar(mode) => Layout { size: mode.bytes(), align: target.align_of(*mode) },
            TypeKind::Array(element, length) => {
                let element = layout_of(*element);
                Layout { size: element.size.checked_mul(*length)?, align: element.align }
            }
            TypeKind::Vector(lane, lanes) => {
                let lane_bits = lane.scalar().map_or(layout_of(*lane).size * 8, |mode| mode.bits().into());
                let bits = u32::try_from(lane_bits.checked_mul((*lanes).into())?).ok()?;
                Layout { size: bits.div_ceil(8).into(), align: target.align_of_vector(bits) }
            }
            TypeKind::Struct { packing: Packing::Explicit(layout), .. } | TypeKind::Foreign(_, layout) => *layout,
            TypeKind::Struct { fields, packing, .. } => {
                let size = match fields.last() {
                    Some(last) => last.offset.checked_add(layout_of(last.ty).size)?,
                    None => 0,
                };
                let widest = fields.iter().map(|field| layout_of(field.ty).align).max().unwrap_or(1);
                Layout { size, align: if *packing == Packing::Natural { widest } else { 1 } }
            }
        };
        let Layout { size, align } = unpadded;
        let size = size.checked_next_multiple_of(align.into())?;
        (size < Type::SIZE_LIMIT && align.is_power_of_two()).then_some(Layout { size, align })
    }
}
