//! Reading `.fir`: what a node promises. It stands after the operands.

use super::parser::{Parser, numbered};
use super::words::{HOISTED, UNROLLING, meaning};
use crate::format::scan::{Fault, Parsed};
use crate::ir::{
    AccessPromises, AccessWord, AliasMember, AliasTag, AliasType, AliasTypeInfo, Edit, LoopHints, Node, Op, Promises,
    Unroll,
};

/// What a line says about its node.
#[derive(Clone, Copy)]
pub(super) enum Promised {
    Flags { promises: Promises, is_hoisted: bool },
    Access(AccessWord),
    Hints(LoopHints),
}

impl Promised {
    /// Call it when all nodes have their operands, since a new use could withdraw a promise.
    pub fn give_to(self, g: &mut Edit<'_>, n: Node) {
        match self {
            Promised::Flags { promises, is_hoisted } => {
                g.promise(n, promises);
                if is_hoisted {
                    g.mark_hoisted(n);
                }
            }
            Promised::Access(word) => g.set_access_word(n, word),
            Promised::Hints(hints) => g.set_loop_hints(n, hints),
        }
    }
}

impl Parser<'_, '_> {
    /// Parses the promises of a node of this op, as far as any come.
    pub(super) fn promised(&mut self, op: Op) -> Parsed<Promised> {
        Ok(match op {
            Op::Load | Op::Store | Op::CopyB => {
                let tag = self.optional("through", Parser::alias_tag)?;
                let promises = AccessPromises { tag, loaded: self.value_facts()? };
                Promised::Access(self.cx.access_word(promises))
            }
            Op::Block => Promised::Hints(LoopHints {
                must_progress: self.keyword("must_progress"),
                unroll: self.optional("unroll", Parser::unroll)?.unwrap_or_default(),
                carried: self.text("hints")?,
            }),
            _ => Promised::Flags { promises: self.flags(), is_hoisted: self.keyword(HOISTED) },
        })
    }

    fn unroll(&mut self) -> Parsed<Unroll> {
        match self.s.small_number() {
            Some(count) => Ok(Unroll::Count(count)),
            None => self.s.known_word("`disable`, `enable`, `full` or a count", |word| meaning(&UNROLLING, word)),
        }
    }

    fn alias_type(&mut self) -> Parsed<AliasType> {
        numbered(&mut self.s, &self.named.alias_types, "alias type")
    }

    /// Parses `TYPE at OFFSET`.
    fn alias_member(&mut self) -> Parsed<AliasMember> {
        let ty = self.alias_type()?;
        self.s.expect_word("at")?;
        Ok(AliasMember { ty, offset: self.s.number()? })
    }

    /// Parses `SCALAR`, or `SCALAR in OBJECT at OFFSET`.
    fn alias_tag(&mut self) -> Parsed<AliasTag> {
        let scalar = self.alias_type()?;
        let around = self.optional("in", Parser::alias_member)?.unwrap_or(AliasMember { ty: scalar, offset: 0 });
        Ok(AliasTag { object: around.ty, scalar, offset: around.offset })
    }

    /// Parses what follows `alias_type N =`.
    pub(super) fn alias_type_definition(&mut self) -> Parsed<AliasType> {
        let name = self.string()?;
        let at = self.s.at;
        let members = self.list(b"[]", Parser::alias_member)?;
        if !members.is_sorted_by_key(|member| member.offset) {
            return Err(Fault::new(at, "these members are not in the order of their offsets"));
        }
        Ok(self.cx.alias_type(&AliasTypeInfo { name, members: members.into() }))
    }
}
