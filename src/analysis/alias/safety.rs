//! Whether a Load or Store may be added where the program has none.

use super::chain::{Step, every_path_back};
use super::effects::{Effects, Range};
use super::objects::Object;
use super::overlap::Aliasing;
use super::pointer::Base;
use crate::ir::{Builtin, Linkage, Node, Op, View};

impl Aliasing {
    /// If a Load of the range cannot trap in the state `memory`: the alignment that the range is sure to have.
    ///
    /// That is so inside a slot or variable, after an access of the same bytes, and inside what a parameter promises.
    /// The last two hold only until something may have freed the object.
    pub fn readable_alignment(&self, g: View<'_>, range: &Range, memory: Node) -> Option<u32> {
        let object = Object::of(g, &range.start);
        let promised = promised_alignment(g, range);
        let is_lasting = range.start.is_exact || object.is_read_only(g);
        if promised.is_some() && is_lasting {
            return promised;
        }
        let mut align = u32::MAX;
        let is_readable = every_path_back(&g, memory, |n| {
            let known = if g.op(n) == Op::Start { promised } else { alignment_shown_by(g, n, range) };
            if let Some(known) = known {
                align = align.min(known);
                return Step::Arrive;
            }
            let may_free = match Effects::of(g, n) {
                Effects::Any => self.may_write_unseen(g, n, object, range.size),
                Effects::Forgets(slot) => self.may_be_one(g, Object::Slot(slot), object),
                Effects::Ranges { .. } | Effects::ReadsEscaped => false,
            };
            if may_free { Step::Fail } else { Step::Pass }
        });
        is_readable.then_some(align)
    }

    /// Can a Store to the range in the state `memory` neither trap nor race with another thread?
    ///
    /// That is so after a Store of the same bytes, until something may have handed them over. It is also so in a slot
    /// whose lifetime has begun and that has not escaped.
    pub fn is_writable(&self, g: View<'_>, range: &Range, memory: Node) -> bool {
        let object = Object::of(g, &range.start);
        every_path_back(&g, memory, |n| match Effects::of(g, n) {
            Effects::Ranges { writes: Some(written), .. } if written.offset_of(&g, range).is_some() => Step::Arrive,
            Effects::Ranges { .. } | Effects::ReadsEscaped => Step::Pass,
            Effects::Forgets(slot) if !self.may_be_one(g, Object::Slot(slot), object) => Step::Pass,
            Effects::Forgets(slot) => {
                let begins = g.builtin(n) == Some(Builtin::LifetimeStart);
                let is_inside = range.start.base == Base::Frame(slot) && promised_alignment(g, range).is_some();
                if begins && is_inside { Step::Arrive } else { Step::Fail }
            }
            Effects::Any if self.may_write_unseen(g, n, object, range.size) => Step::Fail,
            Effects::Any => Step::Pass,
        })
    }
}

/// The alignment of the range, if `n` is a Load or Store that covers it.
fn alignment_shown_by(g: View<'_>, n: Node, range: &Range) -> Option<u32> {
    let access = g.access(n).filter(|access| !access.volatile)?;
    let offset = Range::of_access(&g, n).offset_of(&g, range)?;
    Some(alignment_at(access.align, offset))
}

/// The alignment of the range, if it lies inside a slot, a variable, or what a parameter promises on entry.
fn promised_alignment(g: View<'_>, range: &Range) -> Option<u32> {
    let start = range.start;
    if start.root != start.origin {
        return None;
    }
    let (size, align) = match start.base {
        Base::Frame(slot) => (Object::Slot(slot).size(g)?, g.local(slot).align),
        Base::Global(entity) => {
            let global = &g.program()[entity];
            // A weak declaration is null if nothing defines it.
            let variable = global.variable().filter(|_| global.linkage != Linkage::ExternWeak)?;
            (g.context().layout(variable.ty).size, variable.align.unwrap_or(1))
        }
        Base::Parameter => {
            let facts = g.local_value_facts(start.origin);
            (facts.dereferenceable.into(), facts.align.max(1))
        }
        Base::Other => return None,
    };
    let offset = u64::try_from(start.offset).ok()?;
    (offset.checked_add(range.size?)? <= size).then(|| alignment_at(align, offset))
}

/// The alignment of an address so many bytes after one with alignment `align`.
fn alignment_at(align: u32, offset: u64) -> u32 {
    1 << (u64::from(align) | offset).trailing_zeros()
}
