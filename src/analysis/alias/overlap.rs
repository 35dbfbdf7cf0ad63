//! Whether two ranges of bytes can be the same.

use super::effects::Range;
use super::escape::{UseKind, address_uses};
use super::pointer::{Base, Pointer};
use crate::ir::{Graph, Node, Slot, View};

/// How a range lies to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// They share no byte.
    None,
    /// The second lies wholly in the first, and starts so many bytes into it.
    Contains(u64),
    /// They may share some bytes.
    Maybe,
}

/// Who may read a slot, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Readers {
    Nobody,
    /// Only nodes whose pointer visibly comes from the slot.
    Visible,
    /// The address has escaped, so anybody may read and write the slot.
    Anybody,
}

/// Which frame slots escape. It stays true while no slot's address gains a new kind of use.
///
/// It describes the paths that the graph shows. A function that
/// [calls one which returns twice](View::calls_returns_twice) has more.
#[derive(Debug)]
pub struct Aliasing {
    /// By slot.
    readers: Vec<Readers>,
}

impl Aliasing {
    /// Looks at every use of the address of every slot.
    pub fn of(g: &Graph) -> Aliasing {
        let mut readers = vec![Readers::Nobody; g.slots().len()];
        for address in g.frame_users() {
            let Some(slot) = g.slot(address) else {
                // The frame pointer itself escapes.
                readers.fill(Readers::Anybody);
                break;
            };
            let known = &mut readers[slot.index()];
            *known = readers_through(g, address).max(*known);
        }
        Aliasing { readers }
    }

    fn readers_of(&self, base: Base) -> Readers {
        match base {
            // A slot that was added later is not known.
            Base::Frame(slot) => self.readers.get(slot.index()).copied().unwrap_or(Readers::Anybody),
            _ => Readers::Anybody,
        }
    }

    /// Can only pointers that visibly come from this object reach it?
    pub fn is_private(&self, base: Base) -> bool {
        self.readers_of(base) != Readers::Anybody
    }

    /// Does nothing ever read this object?
    pub fn is_never_read(&self, base: Base) -> bool {
        self.readers_of(base) == Readers::Nobody
    }

    /// May a pointer with this base point into the slot?
    pub fn may_point_into(&self, base: Base, slot: Slot) -> bool {
        match base {
            Base::Frame(own) => own == slot,
            Base::Global(_) | Base::Parameter => false,
            Base::Other => !self.is_private(Base::Frame(slot)),
        }
    }

    /// How the range `b` lies to `a`.
    pub fn overlap(&self, g: View<'_>, a: &Range, b: &Range) -> Overlap {
        if let Some(distance) = a.start.distance_to(&b.start) {
            return overlap_at(distance.into(), a.size, b.size);
        }
        let may_be_one_object = match (a.start.base, b.start.base) {
            (Base::Frame(slot), other) | (other, Base::Frame(slot)) => self.may_point_into(other, slot),
            // An alias, or an entity that we do not model, may name any variable.
            (Base::Global(x), Base::Global(y)) => {
                x == y || g.program()[x].variable().is_none() || g.program()[y].variable().is_none()
            }
            _ => true,
        };
        if may_be_one_object { Overlap::Maybe } else { Overlap::None }
    }
}

/// Who may read a slot, going by the uses of one node that is its address.
fn readers_through(g: &Graph, address: Node) -> Readers {
    let mut readers = Readers::Nobody;
    for found in address_uses(g, address) {
        // So far from the address, `Pointer::of` no longer sees which slot a pointer comes from.
        if found.steps > Pointer::MOST_STEPS {
            return Readers::Anybody;
        }
        match found.kind {
            UseKind::Escape | UseKind::Volatile => return Readers::Anybody,
            UseKind::Load(_) | UseKind::CopyFrom(_) => readers = Readers::Visible,
            UseKind::Store(_) | UseKind::CopyTo(_) | UseKind::Fill(..) | UseKind::Lifetime | UseKind::Compare => {}
        }
    }
    readers
}

/// How a range of `b_size` bytes lies to one of `a_size` bytes that starts `distance` bytes before it.
fn overlap_at(distance: i128, a_size: Option<u64>, b_size: Option<u64>) -> Overlap {
    // Both ends count from the start of the first range.
    let a_end = a_size.map(i128::from);
    let b_end = b_size.map(|size| distance + i128::from(size));
    match (a_end, b_end) {
        (Some(a_end), _) if a_end <= distance => Overlap::None,
        (_, Some(b_end)) if b_end <= 0 => Overlap::None,
        (Some(a_end), Some(b_end)) if distance >= 0 && b_end <= a_end => Overlap::Contains(distance as u64),
        _ => Overlap::Maybe,
    }
}
