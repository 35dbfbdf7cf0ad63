//! Type-based aliasing: the types through which the source language lets a program reach memory.
//!
//! The model is LLVM's struct-path TBAA. Types form a graph: a struct leads to its members, and a scalar to the more
//! general type that may alias it, such as `char`. Two accesses may overlap only if a path leads from one to the other.

use crate::ir::{Context, Set, Text};

/// An interned [`AliasTypeInfo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasType(pub(in crate::ir) u32);

impl AliasType {
    /// This type and all that it is made of, each after its members. Those for which `is_known` holds are left out.
    pub fn with_parts(self, cx: &Context, is_known: impl Fn(AliasType) -> bool) -> Vec<AliasType> {
        let mut ordered = Vec::new();
        let mut seen = Set::default();
        let mut open = Vec::new();
        let mut next = Some(self);
        loop {
            if let Some(ty) = next.filter(|&ty| !is_known(ty) && seen.insert(ty)) {
                open.push((ty, cx[ty].members.iter()));
            }
            let Some((ty, members)) = open.last_mut() else { return ordered };
            next = members.next().map(|member| member.ty);
            if next.is_none() {
                ordered.push(*ty);
                open.pop();
            }
        }
    }
}

/// A type of the source language, as far as aliasing goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AliasTypeInfo {
    /// Its name in the source.
    pub name: Text,
    /// The members of a struct by ascending offset. A scalar has its more general type at offset 0, and a root nothing.
    pub members: Box<[AliasMember]>,
}

/// A type at some offset inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasMember {
    /// The inner type.
    pub ty: AliasType,
    /// Where it begins.
    pub offset: u64,
}

/// The promise that an access touches a scalar of some type, inside an object of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AliasTag {
    /// The type of the object; that of the scalar if nothing is known about what lies around it.
    pub object: AliasType,
    /// The type of the scalar.
    pub scalar: AliasType,
    /// Where the scalar lies in the object.
    pub offset: u64,
}

impl AliasTag {
    /// May accesses with these two tags touch the same bytes?
    pub fn may_alias(self, other: AliasTag, cx: &Context) -> bool {
        if self == other {
            return true;
        }
        match self.meets(other, cx).or_else(|| other.meets(self, cx)) {
            Some(overlap) => overlap,
            // Types of different languages say nothing about each other.
            None => root(self.scalar, cx) != root(other.scalar, cx),
        }
    }

    /// A tag that is true of both accesses, for one that stands for the two.
    pub fn common(self, other: AliasTag) -> Option<AliasTag> {
        if self == other {
            return Some(self);
        }
        let scalar = self.scalar;
        (scalar == other.scalar).then_some(AliasTag { object: scalar, scalar, offset: 0 })
    }

    /// If the path of this access passes the type of the other's object: may they touch the same part of it?
    fn meets(self, other: AliasTag, cx: &Context) -> Option<bool> {
        let mut at = AliasMember { ty: self.object, offset: self.offset };
        // A type is interned after its members, so the path ends.
        while at.ty != other.object {
            let member = cx[at.ty].members.iter().rfind(|member| member.offset <= at.offset)?;
            at = AliasMember { ty: member.ty, offset: at.offset - member.offset };
        }
        Some(at.offset == other.offset || at.ty == self.scalar || other.object == other.scalar)
    }
}

fn root(mut ty: AliasType, cx: &Context) -> AliasType {
    while let Some(parent) = cx[ty].members.first() {
        ty = parent.ty;
    }
    ty
}
