//! Whether two ranges of bytes can be the same, and whether a node may read or write a range.

use std::cell::{OnceCell, RefCell};

use smallvec::SmallVec;

use super::effects::{Effects, Range};
use super::exposure::{Exposure, Order};
use super::indices::{Overlap, overlap_at, overlap_by_indices};
use super::objects::Object;
use super::pointer::{Base, Pointer};
use crate::ir::{Arguments, Graph, Map, May, Mode, Node, Op, Slot, View, proj};

/// Answers questions about aliasing in one function. It looks at the uses of an object when it is first asked about it,
/// and stays true while no object escapes in a new way or at an earlier time.
///
/// It describes the paths that the graph shows. A function that
/// [calls one which returns twice](View::calls_returns_twice) has more.
#[derive(Debug)]
pub struct Aliasing {
    /// By slot, the nodes that are its address. It is empty if the frame pointer itself escapes.
    slot_addresses: OnceCell<Vec<SmallVec<[Node; 2]>>>,
    exposures: RefCell<Map<Object, Exposure>>,
    order: OnceCell<Order>,
}

impl Aliasing {
    /// Begins to answer for this function.
    pub fn of(_: &Graph) -> Aliasing {
        Aliasing { slot_addresses: OnceCell::new(), exposures: RefCell::default(), order: OnceCell::new() }
    }

    /// How the range `b` lies to `a`. A node that is a part of both pointers is taken to have one value in both.
    #[inline]
    pub fn overlap(&self, g: View<'_>, a: &Range, b: &Range) -> Overlap {
        match a.start.distance_to(&b.start) {
            Some(distance) => overlap_at(distance.into(), a.size, b.size),
            None => self.overlap_of_different_roots(g, a, b),
        }
    }

    fn overlap_of_different_roots(&self, g: View<'_>, a: &Range, b: &Range) -> Overlap {
        // A slot may have taken the place of another, whose bytes were copied to it with another type.
        let is_one_slot = a.start.base == b.start.base && matches!(a.start.base, Base::Frame(_));
        let has_other_type = !is_one_slot && a.tag.zip(b.tag).is_some_and(|(a, b)| !a.may_alias(b, g.context()));
        if a.start.origin == b.start.origin {
            // Where the addresses are equal, the types do not count.
            if has_other_type && a.offset_of(&g, b).is_none() {
                return Overlap::None;
            }
            return overlap_by_indices(&g, a, b);
        }
        if has_other_type {
            return Overlap::None;
        }
        let in_a = Object::of(g, &a.start);
        let in_b = Object::of(g, &b.start);
        if self.may_be_one(g, in_a, in_b) && may_hold(g, in_a, b) && may_hold(g, in_b, a) {
            Overlap::Maybe
        } else {
            Overlap::None
        }
    }

    /// May these be the same object?
    pub fn may_be_one(&self, g: View<'_>, a: Object, b: Object) -> bool {
        match (a, b) {
            _ if a == b => true,
            (own, Object::Unknown(pointer)) | (Object::Unknown(pointer), own) if own.is_own() => {
                self.may_lead_to(g, pointer, own)
            }
            (Object::Variable(_), Object::Variable(_)) => false,
            (Object::Variable(variable), other) | (other, Object::Variable(variable))
                if comes_from_outside(&g, other) =>
            {
                !g.program().is_confined(variable)
            }
            _ => !a.is_own() && !b.is_own(),
        }
    }

    /// May a pointer of unknown origin point into an object of the function's own?
    fn may_lead_to(&self, g: View<'_>, pointer: Node, own: Object) -> bool {
        let source = g.producer(pointer);
        match g.op(source) {
            Op::Load => self.has_escaped_at(g, own, source),
            // A call that may return its argument is an escape itself, and may have been hoisted since that was noted.
            Op::Call if objects_passed(g, source, g.summary(source).captured).next().is_none() => {
                self.has_escaped_at(g, own, source)
            }
            Op::Address => false,
            _ => self.ask(g, own, |exposure| exposure.is_merged || exposure.escape.is_some()),
        }
    }

    /// When `n` has run, may something other than the function's visible pointers lead to the object?
    pub fn has_escaped_at(&self, g: View<'_>, object: Object, n: Node) -> bool {
        if !object.is_own() {
            return true;
        }
        self.ask(g, object, |exposure| match &exposure.escape {
            Some(escape) => self.order(&g).may_follow(&g, n, escape),
            None => false,
        })
    }

    /// Does nothing ever read this object?
    pub fn is_never_read(&self, g: View<'_>, object: Object) -> bool {
        matches!(object, Object::Slot(_) | Object::Fresh(_)) && self.ask(g, object, |exposure| !exposure.is_read)
    }

    /// May the node `n` of the memory chain change what the range holds? A lifetime marker of its slot does.
    pub fn may_write(&self, g: View<'_>, n: Node, range: &Range) -> bool {
        let may_reach = match Effects::of(g, n) {
            Effects::Ranges { writes: Some(written), .. } => self.overlap(g, &written, range) != Overlap::None,
            Effects::Ranges { .. } | Effects::ReadsEscaped => false,
            Effects::Forgets(slot) => self.may_be_one(g, Object::Slot(slot), Object::of(g, &range.start)),
            Effects::Any => return self.may_write_unseen(g, n, Object::of(g, &range.start), range.size),
        };
        may_reach && !Object::of(g, &range.start).is_read_only(g)
    }

    /// May the node `n` of the memory chain read some of the range? What runs if `n` does not return is not counted.
    pub fn may_read(&self, g: View<'_>, n: Node, range: &Range) -> bool {
        match Effects::of(g, n) {
            Effects::Ranges { reads: Some(read), .. } => self.overlap(g, &read, range) != Overlap::None,
            Effects::Ranges { .. } | Effects::Forgets(_) => false,
            Effects::ReadsEscaped | Effects::Any => self.may_read_unseen(g, n, Object::of(g, &range.start)),
        }
    }

    /// May the node `n` of the memory chain change something that `call` reads?
    pub fn may_disturb(&self, g: View<'_>, n: Node, call: Node) -> bool {
        match Effects::of(g, n) {
            Effects::Ranges { writes: Some(written), .. } => self.may_read(g, call, &written),
            Effects::Ranges { .. } | Effects::ReadsEscaped => false,
            Effects::Forgets(slot) => self.may_read_unseen(g, call, Object::Slot(slot)),
            Effects::Any => {
                let summary = g.summary(call);
                let writes_at_all = g.op(n) != Op::Call || g.summary(n).writes();
                summary.may(May::READ_OTHER) && writes_at_all
                    || objects_passed(g, call, summary.read).any(|object| self.may_write_unseen(g, n, object, None))
            }
        }
    }

    /// May a node whose effects are no ranges write so many bytes somewhere in the object?
    pub fn may_write_unseen(&self, g: View<'_>, n: Node, object: Object, size: Option<u64>) -> bool {
        if object.is_read_only(g) {
            return false;
        }
        let summary = g.summary(n);
        summary.may(May::WRITE_OTHER) && self.has_escaped_at(g, object, n)
            || summary.may(May::WRITE_ERRNO) && size <= Some(Mode::I32.bytes()) && may_be_errno(g, object)
            || objects_passed(g, n, summary.written).any(|passed| self.may_be_one(g, passed, object))
    }

    /// May a node whose effects are no ranges read the object?
    pub fn may_read_unseen(&self, g: View<'_>, n: Node, object: Object) -> bool {
        let summary = g.summary(n);
        summary.may(May::READ_OTHER) && self.has_escaped_at(g, object, n)
            || objects_passed(g, n, summary.read).any(|passed| self.may_be_one(g, passed, object))
    }

    /// The nodes that were the address of a slot when it was first asked about; `None` if they are not all known.
    pub fn addresses_of(&self, g: &Graph, slot: Slot) -> Option<&[Node]> {
        let addresses = self.slot_addresses.get_or_init(|| slot_addresses(g)).get(slot.index())?;
        addresses.iter().all(|&address| g.is_live(address)).then_some(addresses)
    }

    /// Notes that an object has got new readers, none of which lets it escape.
    pub fn note_readers(&mut self, object: Object) {
        if let Some(exposure) = self.exposures.get_mut().get_mut(&object) {
            exposure.is_read = true;
        }
    }

    fn order(&self, g: &Graph) -> &Order {
        self.order.get_or_init(|| Order::of(g))
    }

    fn ask(&self, g: View<'_>, own: Object, question: impl FnOnce(&Exposure) -> bool) -> bool {
        let mut exposures = self.exposures.borrow_mut();
        question(exposures.entry(own).or_insert_with(|| self.exposure_of(g, own)))
    }

    fn exposure_of(&self, g: View<'_>, own: Object) -> Exposure {
        let addresses = match own {
            Object::Slot(slot) => self.addresses_of(&g, slot).map(SmallVec::from_slice),
            Object::Restricted(index) => Some(elements(&g, g.start(), proj::ARGUMENTS, index)),
            Object::Fresh(call) => Some(elements(&g, call, proj::RESULT, 0)),
            _ => None,
        };
        match addresses {
            Some(addresses) => Exposure::of(g, &addresses, || self.order(&g)),
            None => Exposure::total(),
        }
    }
}

fn slot_addresses(g: &Graph) -> Vec<SmallVec<[Node; 2]>> {
    let mut addresses = vec![SmallVec::new(); g.slots().len()];
    for address in g.frame_users() {
        let Some(slot) = g.slot(address) else { return Vec::new() };
        addresses[slot.index()].push(address);
    }
    addresses
}

/// Every Proj that reads element `inner` of element `outer` of a tuple. Equal ones may not have been merged yet.
fn elements(g: &Graph, tuple: Node, outer: u32, inner: u32) -> SmallVec<[Node; 2]> {
    let projs = |tuple: Node, number: u32| g.users(tuple).filter(move |&user| g.proj_number(user) == Some(number));
    projs(tuple, outer).flat_map(|part| projs(part, inner)).collect()
}

/// The objects of the pointers among some arguments of a Call. Any other node has none.
fn objects_passed(g: View<'_>, n: Node, wanted: Arguments) -> impl Iterator<Item = Object> {
    let arguments = if g.op(n) == Op::Call { g.graph().args(n) } else { &[] };
    arguments.iter().enumerate().filter_map(move |(place, &argument)| {
        let is_wanted = wanted.contains(place) && g.mode(argument).is_pointer();
        is_wanted.then(|| Object::of(g, &Pointer::of(&g, argument)))
    })
}

/// Is this the object of a pointer that was passed in, loaded or returned?
fn comes_from_outside(g: &Graph, object: Object) -> bool {
    match object {
        Object::Argument => true,
        Object::Unknown(pointer) => matches!(g.op(g.producer(pointer)), Op::Load | Op::Call),
        _ => false,
    }
}

/// Is the object large enough for the range?
fn may_hold(g: View<'_>, object: Object, range: &Range) -> bool {
    match (object.size(g), range.size) {
        (Some(available), Some(needed)) => needed <= available,
        _ => true,
    }
}

fn may_be_errno(g: View<'_>, object: Object) -> bool {
    match object {
        Object::Slot(_) | Object::Fresh(_) => false,
        Object::Variable(entity) => g.program()[entity].initial_content().is_none(),
        Object::Restricted(_) | Object::Argument | Object::Unknown(_) => true,
    }
}
