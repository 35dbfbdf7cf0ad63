//! Finding stores that nothing reads, by a bounded search down the memory chain.

use smallvec::{SmallVec, smallvec};

use super::facts::{Facts, Reach};
use super::places::Places;
use super::rewrites::WRITE_AFTER_WRITE;
use crate::analysis::{Effects, Object, Overlap, Range, always_continues, frees};
use crate::ir::{Edit, Node, Op, View};

/// The most uses of memory that one search looks at.
const MOST_STEPS: usize = 48;

/// What a node of the memory chain does with the bytes that were stored.
enum Fate {
    /// It, or something that the search cannot see, may read them.
    MayBeRead,
    /// Nothing can read them after it.
    Lost,
    /// They are still there after it.
    Kept,
}

/// The bytes that a store has written.
struct Stored {
    place: Range,
    object: Object,
}

/// Removes a Store, copy or fill whose bytes nothing reads.
pub fn remove_if_dead(g: &mut Edit<'_>, facts: &Facts<'_>, places: &mut Places, store: Node, place: Range) {
    let object = Object::of(g.view(), &place.start);
    let stored = Stored { place: Range { tag: g.alias_tag(store), ..place }, object };
    if facts.aliasing.is_never_read(g.view(), object) || is_lost_on_every_path(g.view(), facts, places, store, &stored)
    {
        g.rewrite(WRITE_AFTER_WRITE, store, |g| g.bypass(store));
    }
}

/// Is the place overwritten, or does its slot die, on every path from `store` before it may be read?
///
/// A path that never ends is no exception, because End uses the memory of every loop.
fn is_lost_on_every_path(g: View<'_>, facts: &Facts<'_>, places: &mut Places, store: Node, stored: &Stored) -> bool {
    let Some(first) = g.memory_output(store) else { return false };
    let mut states: SmallVec<[Node; 16]> = smallvec![first];
    let mut searched = 0;
    let mut steps = 0;
    while let Some(&memory) = states.get(searched) {
        for user in g.users(memory) {
            steps += 1;
            if steps > MOST_STEPS || user == store {
                return false;
            }
            match fate_at(g, facts, places, user, stored) {
                Fate::MayBeRead => return false,
                Fate::Lost => {}
                // Only a Phi can be reached in more than one way.
                Fate::Kept if g.op(user) == Op::Phi && states.contains(&user) => {}
                Fate::Kept => states.extend(g.memory_output(user)),
            }
        }
        searched += 1;
    }
    true
}

fn fate_at(g: View<'_>, facts: &Facts<'_>, places: &mut Places, n: Node, stored: &Stored) -> Fate {
    let start = &stored.place.start;
    match g.op(n) {
        Op::Return | Op::Resume if dies_on_leaving(g, stored.object) => Fate::Lost,
        Op::Phi if facts.reach == Reach::AcrossJoins && facts.is_fixed_at(&g, start, g.block(n)) => Fate::Kept,
        Op::Return | Op::Resume | Op::Phi | Op::End | Op::Sync | Op::Tuple => Fate::MayBeRead,
        op => match places.of(&g, n) {
            Some(read) if op == Op::Load => {
                let read = Range { tag: g.alias_tag(n), ..*read };
                if facts.aliasing.overlap(g, &read, &stored.place) == Overlap::None {
                    Fate::Kept
                } else {
                    Fate::MayBeRead
                }
            }
            Some(written) if written.offset_of(&g, &stored.place).is_some() => Fate::Lost,
            Some(_) => Fate::Kept,
            None => fate_by_effects(g, facts, n, stored),
        },
    }
}

fn dies_on_leaving(g: View<'_>, object: Object) -> bool {
    // libFirm returns an object as a pointer, which may lead into the frame.
    matches!(object, Object::Slot(_)) && g.signature().results.iter().all(|result| result.by_value.is_none())
}

fn fate_by_effects(g: View<'_>, facts: &Facts<'_>, n: Node, Stored { place, object }: &Stored) -> Fate {
    let aliasing = &facts.aliasing;
    match Effects::of(g, n) {
        Effects::Ranges { reads: Some(read), .. } if aliasing.overlap(g, &read, place) != Overlap::None => {
            Fate::MayBeRead
        }
        Effects::Ranges { writes: Some(written), .. } if written.offset_of(&g, place).is_some() => Fate::Lost,
        Effects::Forgets(slot) if *object == Object::Slot(slot) => Fate::Lost,
        Effects::Ranges { .. } | Effects::Forgets(_) => Fate::Kept,
        Effects::ReadsEscaped | Effects::Any => {
            if frees(g, n).is_some_and(|freed| freed == place.start.origin) {
                return Fate::Lost;
            }
            // If the node leaves the function, a caller may look at all but the frame.
            let may_be_left_behind = !matches!(object, Object::Slot(_)) && !always_continues(g, n);
            if may_be_left_behind || aliasing.may_read_unseen(g, n, *object) { Fate::MayBeRead } else { Fate::Kept }
        }
    }
}
