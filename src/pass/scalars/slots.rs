//! How each frame slot is accessed, and which variables it falls into.

use std::ops::Range;

use smallvec::SmallVec;

use crate::analysis::Pointer;
use crate::ir::{Attr, Builtin, Graph, Mode, Node, Op};
use crate::transform::int_of_bytes;

/// One access of a slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub slot: u32,
    pub node: Node,
    pub offset: u64,
    pub size: u64,
    /// The mode of a Load or Store; `None` for a copy or fill.
    pub mode: Option<Mode>,
    pub reads: bool,
}

impl Touch {
    pub fn end(&self) -> u64 {
        self.offset + self.size
    }
}

/// Some bytes of a slot that no access reaches out of.
pub(super) struct Variable<'u> {
    /// The address of its slot.
    pub address: Node,
    pub offset: u64,
    pub mode: Mode,
    pub touches: &'u [Touch],
}

#[derive(Clone, Copy, Default)]
struct SlotUsage {
    address: Option<Node>,
    refusal: Option<&'static str>,
}

/// The accesses of all slots.
pub(super) struct Usage {
    slots: Vec<SlotUsage>,
    /// By slot and then by offset.
    touches: Vec<Touch>,
}

impl Usage {
    pub fn of(g: &Graph) -> Usage {
        let mut usage = Usage { slots: vec![SlotUsage::default(); g.slots().len()], touches: Vec::new() };
        let Some(mut members) = g.frame_users().map(|n| Some((g.slot(n)?, n))).collect::<Option<Vec<_>>>() else {
            return usage;
        };
        members.sort_unstable();
        usage.touches.reserve(if members.is_empty() { 0 } else { g.node_count() / 5 });
        for addresses in members.chunk_by(|a, b| a.0 == b.0) {
            let (first, (slot, address)) = (usage.touches.len(), addresses[0]);
            let refusal = match g.local(slot).parameter {
                Some(_) => Some("holds-an-argument"),
                None => addresses.iter().try_for_each(|&(_, address)| usage.follow(g, address)).err(),
            };
            usage.slots[slot.index()] = SlotUsage { address: Some(address), refusal };
            match refusal {
                Some(_) => usage.touches.truncate(first),
                None => usage.touches[first..].sort_by_key(|touch| touch.offset),
            }
        }
        usage
    }

    /// Notes the accesses through the address of a slot, or says why that slot must stay in memory.
    #[inline]
    fn follow(&mut self, g: &Graph, address: Node) -> Result<(), &'static str> {
        let slot = g.slot(address).ok_or("escapes")?;
        let limit = g.context().layout(g.local(slot).ty).size;
        let mut pending: SmallVec<[(Node, i64); 8]> = smallvec::smallvec![(address, 0)];
        while let Some((pointer, offset)) = pending.pop() {
            for (node, index) in g.uses(pointer) {
                let length =
                    || g.value(g.input(node, 3)).and_then(|n| n.bits().try_into().ok()).ok_or("variable-length");
                let (size, mode, reads) = match (g.access(node), g.op(node)) {
                    (Some(access), _) if access.volatile => return Err("volatile"),
                    (Some(access), op) if index == 1 => {
                        (g.context().access_size(access.mode), Some(access.mode), op == Op::Load)
                    }
                    _ => match (g.attr(node), Pointer::step(g, node)) {
                        (Attr::Copy(copy), _) if !copy.volatile => (copy.size.into(), None, index == 2),
                        (Attr::Builtin(Builtin::MemMove | Builtin::MemCopy), _) => (length()?, None, index == 2),
                        (Attr::Builtin(Builtin::MemSet), _) if g.is_const(g.input(node, 2)) => (length()?, None, false),
                        (_, Some((_, distance))) => {
                            pending.push((node, offset.wrapping_add(distance.ok_or("variable-index")?)));
                            continue;
                        }
                        _ => return Err("escapes"),
                    },
                };
                let offset = u64::try_from(offset).ok().filter(|offset| offset.saturating_add(size) <= limit);
                let offset = offset.ok_or("out-of-bounds")?;
                self.touches.push(Touch { slot: slot.index() as u32, node, offset, size, mode, reads });
            }
        }
        Ok(())
    }

    /// The accesses of each slot that does not escape.
    pub fn each_slot(&self) -> impl Iterator<Item = &[Touch]> {
        self.touches.chunk_by(|a, b| a.slot == b.slot)
    }

    /// The variables of all slots that can be promoted; and the address of each other slot, with the reason.
    pub fn variables(&self, g: &Graph) -> (Vec<Variable<'_>>, Vec<(Node, &'static str)>) {
        let mut variables = Vec::new();
        let mut refused: Vec<_> = self.slots.iter().filter_map(|slot| slot.address.zip(slot.refusal)).collect();
        for touches in self.each_slot() {
            let (first, address) = (variables.len(), self.slots[touches[0].slot as usize].address.unwrap_or(g.start()));
            let all = clusters(touches).try_for_each(|(range, touches)| {
                variables.push(Variable { address, offset: range.start, mode: common_mode(&range, touches)?, touches });
                Some(())
            });
            if all.is_none() {
                variables.truncate(first);
                refused.push((address, "too-large-to-split"));
            }
        }
        (variables, refused)
    }
}

/// The runs of accesses that overlap, each with the bytes that it covers.
pub(super) fn clusters(mut touches: &[Touch]) -> impl Iterator<Item = (Range<u64>, &[Touch])> {
    std::iter::from_fn(move || {
        let mut range = touches.first().map(|first| first.offset..first.end())?;
        let joins = |touch: &&Touch| {
            let overlaps = touch.offset < range.end;
            range.end = if overlaps { range.end.max(touch.end()) } else { range.end };
            overlaps
        };
        let cluster;
        (cluster, touches) = touches.split_at(1 + touches[1..].iter().take_while(joins).count());
        Some((range, cluster))
    })
}

/// The mode in which to keep the bytes of a cluster; `None` if there is none.
pub(super) fn common_mode(range: &Range<u64>, touches: &[Touch]) -> Option<Mode> {
    let first = touches[0].mode?;
    if touches.iter().all(|touch| touch.mode == Some(first) && touch.offset == range.start) {
        return Some(first);
    }
    touches.iter().all(|touch| touch.mode.is_some_and(Mode::is_scalar)).then_some(())?;
    // A pointer that stays a pointer keeps its provenance.
    let size = range.end - range.start;
    touches
        .iter()
        .filter_map(|touch| touch.mode)
        .find(|mode| mode.is_pointer() && mode.bytes() == size)
        .or(int_of_bytes(size))
}
