//! Slots that exist only to be copied: another object takes their place, and the copy goes.

use smallvec::SmallVec;

use super::copies::{BulkCopy, is_unwritten};
use super::rewrites::{BUILD_IN_PLACE, READ_IN_PLACE};
use crate::analysis::{
    Aliasing, Base, Object, Pointer, Range, Step, UseKind, address_uses, always_continues, every_path_back,
    lifetime_marked_by,
};
use crate::ir::{Builtin, Edit, Graph, Local, Make, Node, Op, Slot, View, ops};
use crate::transform::align_after;

/// The most uses of such a slot.
const MOST_USES: usize = 64;

/// A slot that a copy reads or writes as a whole, and that does not escape.
struct Temporary {
    slot: Slot,
    addresses: SmallVec<[Node; 2]>,
    markers: SmallVec<[Node; 4]>,
    /// All other nodes that reach it, but the copy.
    users: SmallVec<[Node; 8]>,
    /// One of those may write it.
    is_written: bool,
}

impl Temporary {
    /// The slot at `pointer`, which is one end of `copy`.
    fn of(g: View<'_>, aliasing: &Aliasing, copy: BulkCopy, pointer: Node) -> Option<Temporary> {
        let Pointer { base: Base::Frame(slot), offset: 0, is_exact: true, .. } = Pointer::of(&g, pointer) else {
            return None;
        };
        if Object::Slot(slot).size(g) != Some(copy.size.into()) || g.local(slot).parameter.is_some() {
            return None;
        }
        let addresses = SmallVec::from_slice(aliasing.addresses_of(&g, slot)?);
        let mut it = Temporary { slot, addresses, markers: SmallVec::new(), users: SmallVec::new(), is_written: false };
        for found in it.addresses.iter().flat_map(|&address| address_uses(g.graph(), address)) {
            // One more step must leave the object in sight of `Pointer::of`.
            if it.users.len() + it.markers.len() > MOST_USES || found.steps >= Pointer::MOST_STEPS {
                return None;
            }
            match found.kind {
                UseKind::Lifetime => {
                    it.markers.push(found.user);
                    continue;
                }
                _ if found.user == copy.node => continue,
                UseKind::Load(_) | UseKind::CopyFrom(_) => {}
                UseKind::Store(_) | UseKind::CopyTo(_) | UseKind::Fill(..) => it.is_written = true,
                UseKind::Escape if g.op(found.user) == Op::Call => {
                    let argument = found.index.checked_sub(ops::Call::ARGUMENTS)?;
                    let summary = g.summary(found.user);
                    if summary.captured.contains(argument) {
                        return None;
                    }
                    it.is_written |= summary.written.contains(argument);
                }
                UseKind::Escape | UseKind::Volatile | UseKind::Compare => return None,
            }
            it.users.push(found.user);
        }
        Some(it)
    }

    /// Removes the copy, and lets all users of the slot use the bytes at `place`, whose root is in no way computed.
    fn replace_by(&self, g: &mut Edit<'_>, copy: BulkCopy, place: Pointer) {
        g.bypass(copy.node);
        for &marker in &self.markers {
            g.bypass(marker);
        }
        // The copy may have been what changed the type of the bytes.
        for &user in &self.users {
            if g.alias_tag(user).is_some() {
                g.set_alias_tag(user, None);
            }
        }
        g.move_to(place.root, g.start_block());
        let pointer = g.in_block(g.start_block()).offset(place.root, place.offset);
        for &address in &self.addresses {
            g.replace(address, pointer);
        }
    }
}

/// Lets a slot that is only read, after it has been copied from a constant, be that constant.
pub fn read_in_place(g: &mut Edit<'_>, aliasing: &Aliasing, copy: BulkCopy) {
    let view = g.view();
    let source = copy.range_at(view, copy.source);
    if !source.start.is_exact || !Object::of(view, &source.start).is_read_only(view) {
        return;
    }
    let Some(temporary) = Temporary::of(view, aliasing, copy, copy.destination) else { return };
    let is_aligned = aliasing.readable_alignment(view, &source, copy.memory) >= Some(g.local(temporary.slot).align);
    if is_aligned && !temporary.is_written && g.mode(copy.source) == g.mode(copy.destination) {
        g.rewrite(READ_IN_PLACE, copy.node, |g| temporary.replace_by(g, copy, source.start));
    }
}

/// Lets what fills the source of a copy write straight to its destination.
pub fn build_in_place(g: &mut Edit<'_>, aliasing: &mut Aliasing, copy: BulkCopy) {
    let view = g.view();
    let target = copy.range_at(view, copy.destination);
    let object = Object::of(view, &target.start);
    let is_at_hand =
        matches!(target.start.base, Base::Frame(_) | Base::Parameter) && target.start.root == target.start.origin;
    if !is_at_hand || !object.is_own() || g.mode(copy.source) != g.mode(copy.destination) {
        return;
    }
    let Some(temporary) = Temporary::of(view, aliasing, copy, copy.source) else { return };
    let align = g.local(temporary.slot).align;
    if object == Object::Slot(temporary.slot) || !can_be_aligned(g, &target.start, align) {
        return;
    }
    let Some(stretch) = Stretch::of(view, aliasing, copy, &temporary, &target) else { return };
    // Where control leaves before the copy, the destination has changed too early. Then its content must not matter.
    if !stretch.is_straight && !is_unwritten(view, aliasing, copy.memory, &target) {
        return;
    }
    let mut late_markers = Vec::new();
    if let Object::Slot(slot) = object
        && stretch.starts_target
    {
        let Some(addresses) = aliasing.addresses_of(g, slot) else { return };
        let uses = addresses.iter().flat_map(|&address| address_uses(g, address));
        late_markers.extend(uses.filter(|found| found.kind == UseKind::Lifetime).map(|found| found.user));
    }
    g.rewrite(BUILD_IN_PLACE, copy.node, |g| {
        // A slot without markers lives as long as its function.
        for marker in late_markers {
            g.bypass(marker);
        }
        if let Object::Slot(slot) = object
            && g.local(slot).align < align
        {
            g.set_slot(slot, Local { align, ..g.local(slot) });
        }
        temporary.replace_by(g, copy, target.start);
    });
    aliasing.note_readers(object);
}

/// Is the pointer so aligned, or is it once its slot is?
fn can_be_aligned(g: &Graph, pointer: &Pointer, align: u32) -> bool {
    let of_object = match pointer.base {
        Base::Frame(_) => align,
        _ => g.local_value_facts(pointer.origin).align.max(1),
    };
    align_after(of_object, pointer.offset as u64) >= align
}

/// The memory chain from where a temporary's lifetime starts to its copy.
struct Stretch {
    /// Control cannot leave it.
    is_straight: bool,
    /// The lifetime of the destination starts in it.
    starts_target: bool,
}

impl Stretch {
    /// `None` unless all users of the temporary lie in the stretch, and nothing there touches the target.
    fn of(g: View<'_>, aliasing: &Aliasing, copy: BulkCopy, temporary: &Temporary, target: &Range) -> Option<Stretch> {
        let mut stretch = Stretch { is_straight: true, starts_target: false };
        let mut unseen = temporary.users.clone();
        let is_free = every_path_back(&g, copy.memory, |n| {
            stretch.is_straight &= g.block(n) == g.block(copy.node);
            let marked = lifetime_marked_by(&g, n);
            if g.op(n) == Op::Start || marked == Some(temporary.slot) {
                return Step::Arrive;
            }
            if marked.is_some_and(|slot| target.start.base == Base::Frame(slot)) {
                stretch.starts_target = true;
                stretch.is_straight = false;
                return if g.builtin(n) == Some(Builtin::LifetimeStart) { Step::Pass } else { Step::Fail };
            }
            if n == copy.node || aliasing.may_read(g, n, target) || aliasing.may_write(g, n, target) {
                return Step::Fail;
            }
            // A node that leaves the function from here takes the frame with it.
            stretch.is_straight &= matches!(target.start.base, Base::Frame(_)) || always_continues(g, n);
            unseen.retain(|user| *user != n);
            Step::Pass
        });
        (is_free && unseen.is_empty()).then_some(stretch)
    }
}
