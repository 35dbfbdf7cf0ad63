//! What all views share, and the macro that writes one.

use super::attr::{Access, Attr, Comparison, Conversion, Copying, Opaque};
use super::info::AttrKind;
use crate::ir::{Builtin, Entity, Graph, Node, Sig, Slot, Table, Type, Value};

/// A view of a node: its operands and its attribute, by name.
pub trait Parts<'g>: Sized {
    /// The parts of `n`, if its op is one that this view is for.
    fn of(g: &'g Graph, n: Node) -> Option<Self>;
}

/// What a Member or an Offset selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberOf {
    /// A slot of the frame.
    Frame(Slot),
    /// A field of a struct.
    Struct {
        /// The type of the struct.
        owner: Type,
        /// The place of the field in it.
        index: u32,
    },
}

/// The type that a view gives to one kind of attribute.
pub trait Attribute: Sized {
    /// That kind.
    const KIND: AttrKind;

    /// The content of an attribute of that kind.
    fn from_attr(attr: Attr) -> Option<Self>;

    /// The attribute of `n`, whose op must take this kind.
    #[inline(always)]
    fn of(g: &Graph, n: Node) -> Option<Self> {
        Self::from_attr(g.attr_of_kind(n, Self::KIND))
    }
}

macro_rules! attributes {
    ($($kind:ident $ty:ty { $($pattern:pat => $content:expr),* })*) => {$(
        impl Attribute for $ty {
            const KIND: AttrKind = AttrKind::$kind;

            #[inline(always)]
            fn from_attr(attr: Attr) -> Option<$ty> {
                match attr {
                    $($pattern => Some($content),)*
                    _ => None,
                }
            }
        }
    )*};
}

attributes! {
    Value Value { Attr::Value(value) => value }
    Entity Entity { Attr::Entity(entity) => entity }
    Label Option<Entity> { Attr::Entity(label) => Some(label), Attr::None => None }
    Number u32 { Attr::Number(number) => number }
    Signed bool { Attr::Signed(signed) => signed }
    Shift Option<u16> { Attr::Shift(modulus) => modulus }
    Compare Comparison { Attr::Compare(comparison) => comparison }
    Convert Conversion { Attr::Convert(how) => how }
    Member MemberOf {
        Attr::Slot(slot) => MemberOf::Frame(slot),
        Attr::Field(owner, index) => MemberOf::Struct { owner, index }
    }
    Type Type { Attr::Type(ty) => ty }
    Access Access { Attr::Access(access) => access }
    Copy Copying { Attr::Copy(copy) => copy }
    Call Sig { Attr::Call(signature) => signature }
    Switch Table { Attr::Switch(table) => table }
    Builtin Builtin { Attr::Builtin(builtin) => builtin }
    Opaque Opaque { Attr::Opaque(opaque) => opaque }
    Word u64 { Attr::Word(word) => word }
}

/// The pieces of code that come from one row of the op table, or of [`op!`](crate::op!).
#[doc(hidden)]
#[macro_export]
macro_rules! op_part {
    (flags ; $rest:ident $(, $flag:ident)*) => { $crate::op_part!(flags, VARIADIC $(, $flag)*) };
    (flags $(, $flag:ident)*) => { $crate::ir::OpFlags::empty()$(.union($crate::ir::OpFlags::$flag))* };

    // A view borrows from the graph only if it has a list of operands.
    (view $(#[$doc:meta])* $visibility:vis $name:ident($($input:ident),*) $($more:tt)*) => {
        $crate::op_part!(struct 'g, $(#[$doc])* $visibility $name[]($($input),*) $($more)*);
    };
    (view $(#[$doc:meta])* $visibility:vis $name:ident($($input:ident),*; $rest:ident) $($more:tt)*) => {
        $crate::op_part!(struct 'g, $(#[$doc])* $visibility $name['g $rest]($($input),*) $($more)*);
    };

    (struct $graph:lifetime, $(#[$doc:meta])* $visibility:vis $name:ident[$($borrow:lifetime $rest:ident)?]
        ($($input:ident),*) $([$attr:ident: $ty:ty])? if |$g:ident, $n:ident| $is_it:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        #[allow(clippy::upper_case_acronyms, reason = "the names are FIRM's")]
        $visibility struct $name $(<$borrow>)? {
            $(#[doc = "An operand."] pub $input: $crate::ir::Node,)*
            $(#[doc = "The remaining operands."] pub $rest: &$borrow [$crate::ir::Node],)?
            $(#[doc = "The attribute."] pub $attr: $ty,)?
        }

        #[allow(dead_code, reason = "a user may need none of the places")]
        impl $(<$borrow>)? $name $(<$borrow>)? {
            $crate::op_part!(places 0, $($input)* $($rest)?);
        }

        impl<$graph> $crate::ir::ops::Parts<$graph> for $name $(<$borrow>)? {
            #[inline(always)]
            fn of($g: &$graph $crate::ir::Graph, $n: $crate::ir::Node) -> Option<Self> {
                if !$is_it {
                    return None;
                }
                #[allow(irrefutable_let_patterns, clippy::redundant_at_rest_pattern, reason = "an op of one list")]
                let &[$($input,)* $(ref $rest @ ..)?] = $g.inputs($n) else { return None };
                Some($name {
                    $($input,)*
                    $($rest,)?
                    $($attr: <$ty as $crate::ir::ops::Attribute>::of($g, $n)?,)?
                })
            }
        }
    };

    (places $place:expr,) => {};
    (places $place:expr, $first:ident $($other:ident)*) => {
        $crate::__paste! {
            #[doc = "The place at which `" $first "` stands or begins among the operands."]
            pub const [<$first:upper>]: usize = $place;
        }
        $crate::op_part!(places $place + 1, $($other)*);
    };
}
