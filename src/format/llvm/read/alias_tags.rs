//! Reading `!tbaa`. A tag in any other form than the usual one with struct paths promises nothing.

use std::sync::PoisonError;

use super::module::{KnownTypes, Module};
use crate::format::scan::Scanner;
use crate::ir::{AliasMember, AliasTag, AliasType, AliasTypeInfo, Context, Text};

/// The text of a type: `!{!"name", !member, i64 offset, ..}`.
struct TypeNode<'t> {
    at: usize,
    name: Text,
    members: Vec<MemberNode<'t>>,
    /// How many of the members have been looked at.
    seen: usize,
}

#[derive(Clone, Copy)]
struct MemberNode<'t> {
    node: Scanner<'t>,
    offset: u64,
}

impl<'t> Module<'t> {
    /// The tag that `!{!object, !scalar, i64 offset}` stands for.
    pub(super) fn alias_tag(&self, cx: &Context, reference: Scanner<'t>) -> Option<AliasTag> {
        let mut s = self.list_at(reference)?;
        let object = self.node_in_list(&mut s)?;
        let scalar = self.node_in_list(&mut s)?;
        let offset = s.typed_integer()?;
        let known = &mut self.alias_types.lock().unwrap_or_else(PoisonError::into_inner);
        Some(AliasTag {
            object: self.alias_type(cx, object, known)?,
            scalar: self.alias_type(cx, scalar, known)?,
            offset,
        })
    }

    /// Reads a type after all that it is made of.
    fn alias_type(&self, cx: &Context, root: Scanner<'t>, known: &mut KnownTypes) -> Option<AliasType> {
        let mut open = Vec::new();
        self.open_type(cx, root, known, &mut open);
        while let Some(top) = open.last_mut() {
            if let Some(&member) = top.members.get(top.seen) {
                top.seen += 1;
                self.open_type(cx, member.node, known, &mut open);
                continue;
            }
            let member = |it: &MemberNode<'_>| Some(AliasMember { ty: known[&it.node.at]?, offset: it.offset });
            let members: Option<Box<[AliasMember]>> = top.members.iter().map(member).collect();
            known.insert(top.at, members.map(|members| cx.alias_type(&AliasTypeInfo { name: top.name, members })));
            open.pop();
        }
        known[&root.at]
    }

    fn open_type(&self, cx: &Context, node: Scanner<'t>, known: &mut KnownTypes, open: &mut Vec<TypeNode<'t>>) {
        if known.try_insert(node.at, None).is_ok() {
            open.extend(self.type_node(cx, node));
        }
    }

    fn type_node(&self, cx: &Context, node: Scanner<'t>) -> Option<TypeNode<'t>> {
        let mut s = self.list_at(node)?;
        s.expect(b'!').ok()?;
        let name = cx.text(s.string().ok()?);
        s.eat(b',');
        let mut members: Vec<MemberNode<'t>> = Vec::new();
        while s.peek() != b'}' {
            let node = self.node_in_list(&mut s)?;
            let offset = if s.peek() == b'}' { 0 } else { s.typed_integer()? };
            if members.last().is_some_and(|last| last.offset > offset) {
                return None;
            }
            members.push(MemberNode { node, offset });
        }
        Some(TypeNode { at: node.at, name, members, seen: 0 })
    }
}
