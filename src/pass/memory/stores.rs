//! Finding stores that nothing reads, by a bounded search down the memory chain.

use smallvec::SmallVec;

use super::{Facts, WRITE_AFTER_WRITE};
use crate::analysis::{Base, Effects, Overlap, Range};
use crate::ir::{Edit, Node, Op, View};

/// The most uses of memory that one search looks at.
const STEPS: u32 = 48;

#[inline]
pub(super) fn remove_if_dead(g: &mut Edit<'_>, facts: &Facts<'_>, store: Node) {
    let Effects::Ranges { writes: Some(range), .. } = Effects::of(g.view(), store) else { return };
    if facts.aliasing.is_never_read(range.start.base) || is_dead(g.view(), facts, store, &range).is_some() {
        g.rewrite(WRITE_AFTER_WRITE, store, |g| g.bypass(store));
    }
}

/// `Some` if on every path from `store` the range is overwritten, or dies with the frame, before it may be read.
#[inline]
fn is_dead(g: View<'_>, facts: &Facts<'_>, store: Node, range: &Range) -> Option<()> {
    let (aliasing, mut steps) = (&facts.aliasing, STEPS);
    let is_private = aliasing.is_private(range.start.base);
    // libFirm returns an object as a pointer, which may lead into the frame.
    let returns_object = || g.signature().results.iter().any(|result| result.by_value.is_some());
    let mut states: SmallVec<[Node; 16]> = smallvec::smallvec![g.memory_output(store)?];
    let mut next = 0;
    while let Some(&memory) = states.get(next) {
        for user in g.users(memory) {
            steps = steps.checked_sub(1).filter(|_| user != store)?;
            match g.op(user) {
                Op::Return | Op::Resume => {
                    (matches!(range.start.base, Base::Frame(_)) && !returns_object()).then_some(())?
                }
                Op::Phi => (facts.crosses_joins && facts.is_fixed_at(&g, &range.start, g.block(user))).then_some(())?,
                Op::End | Op::Sync | Op::Tuple => return None,
                _ => match Effects::of(g, user) {
                    Effects::Ranges { reads, writes } => {
                        reads.is_none_or(|read| aliasing.overlap(g, &read, range) == Overlap::None).then_some(())?;
                        if writes
                            .is_some_and(|written| matches!(aliasing.overlap(g, &written, range), Overlap::Contains(_)))
                        {
                            continue;
                        }
                    }
                    _ => is_private.then_some(())?,
                },
            }
            let after = g.memory_output(user).filter(|after| g.op(user) != Op::Phi || !states.contains(after));
            states.extend(after);
        }
        next += 1;
    }
    Some(())
}
