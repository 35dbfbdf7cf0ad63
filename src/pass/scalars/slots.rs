//! How each frame slot is accessed, and which variables it falls into.

use std::ops::Range;

use crate::analysis::{Base, Pointer, UseKind, address_uses};
use crate::ir::{Graph, Mode, Node, Slot, ops};
use crate::transform::int_of_bytes;

/// One access of a slot.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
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

    /// Is it a Load or Store of a scalar?
    pub fn is_scalar(&self) -> bool {
        self.mode.is_some_and(Mode::is_scalar)
    }
}

/// Accesses that overlap, directly or by way of others.
pub struct Cluster<'u> {
    /// The bytes that they cover.
    pub bytes: Range<u64>,
    pub touches: &'u [Touch],
}

impl Cluster<'_> {
    /// The mode in which to keep its bytes; `None` if there is none.
    pub fn mode(&self) -> Option<Mode> {
        let first = self.touches[0].mode?;
        if self.touches.iter().all(|touch| touch.mode == Some(first) && touch.offset == self.bytes.start) {
            return Some(first);
        }
        if !self.touches.iter().all(Touch::is_scalar) {
            return None;
        }
        // A pointer that stays a pointer keeps its provenance.
        let size = self.bytes.end - self.bytes.start;
        let mut modes = self.touches.iter().filter_map(|touch| touch.mode);
        let pointer = modes.find(|mode| mode.is_pointer() && mode.bytes() == size);
        pointer.or(int_of_bytes(size))
    }
}

/// The clusters of the accesses of one slot, which are sorted by offset.
pub fn clusters(mut rest: &[Touch]) -> impl Iterator<Item = Cluster<'_>> {
    std::iter::from_fn(move || {
        let first = rest.first()?;
        let mut bytes = first.offset..first.end();
        let mut count = 1;
        while let Some(touch) = rest.get(count)
            && touch.offset < bytes.end
        {
            bytes.end = bytes.end.max(touch.end());
            count += 1;
        }
        let touches = &rest[..count];
        rest = &rest[count..];
        Some(Cluster { bytes, touches })
    })
}

/// Some bytes of a slot that only Loads and Stores touch, none of which reaches out of them.
pub struct Variable<'u> {
    /// The address of its slot.
    pub address: Node,
    pub offset: u64,
    pub mode: Mode,
    pub touches: &'u [Touch],
}

impl Variable<'_> {
    /// Is a pointer into some slot stored in it?
    pub fn holds_slot_address(&self, g: &Graph) -> bool {
        let stores_slot_address = |touch: &Touch| match g.parts(touch.node) {
            Some(ops::Store { value, .. }) => matches!(Pointer::of(g, value).base, Base::Frame(_)),
            None => false,
        };
        self.mode.is_pointer() && self.touches.iter().any(stores_slot_address)
    }
}

/// A slot that stays in memory.
#[derive(Clone, Copy)]
pub struct Refusal {
    pub address: Node,
    pub reason: &'static str,
}

/// A slot that is only accessed at constant offsets.
struct Candidate {
    address: Node,
    /// Its part of `Usage::touches`.
    touches: Range<usize>,
}

/// A node that is the address of a slot. One slot may have several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SlotAddress {
    slot: Slot,
    address: Node,
}

/// The accesses of all slots.
#[derive(Default)]
pub struct Usage {
    candidates: Vec<Candidate>,
    refusals: Vec<Refusal>,
    /// By candidate, and then by offset.
    touches: Vec<Touch>,
}

impl Usage {
    pub fn of(g: &Graph) -> Usage {
        let mut usage = Usage::default();
        let mut addresses = Vec::new();
        for address in g.frame_users() {
            // Any other user of the frame pointer may reach every slot.
            let Some(slot) = g.slot(address) else { return usage };
            addresses.push(SlotAddress { slot, address });
        }
        if addresses.is_empty() {
            return usage;
        }
        addresses.sort_unstable();
        usage.touches.reserve(g.node_count() / 5);
        for of_one_slot in addresses.chunk_by(|a, b| a.slot == b.slot) {
            usage.add_slot(g, of_one_slot);
        }
        usage
    }

    fn add_slot(&mut self, g: &Graph, addresses: &[SlotAddress]) {
        let address = addresses[0].address;
        let first = self.touches.len();
        for &one in addresses {
            if let Err(reason) = self.add_touches(g, one) {
                self.touches.truncate(first);
                self.refusals.push(Refusal { address, reason });
                return;
            }
        }
        self.touches[first..].sort_by_key(|touch| touch.offset);
        self.candidates.push(Candidate { address, touches: first..self.touches.len() });
    }

    /// Notes the accesses through an address, or says why its slot must stay in memory.
    fn add_touches(&mut self, g: &Graph, SlotAddress { slot, address }: SlotAddress) -> Result<(), &'static str> {
        let local = g.local(slot);
        if local.parameter.is_some() {
            return Err("holds-an-argument");
        }
        let slot_size = g.context().layout(local.ty).size;
        for found in address_uses(g, address) {
            let offset = found.offset.ok_or("variable-index")?;
            let (size, mode) = match found.kind {
                UseKind::Load(access) | UseKind::Store(access) => {
                    (g.context().access_size(access.mode), Some(access.mode))
                }
                UseKind::Fill(_, byte) if !g.is_const(byte) => return Err("variable-byte"),
                UseKind::CopyFrom(size) | UseKind::CopyTo(size) | UseKind::Fill(size, _) => {
                    (size.ok_or("variable-length")?, None)
                }
                // A marker leaves the content unspecified, so the variable may as well keep its value.
                UseKind::Lifetime => continue,
                UseKind::Volatile => return Err("volatile"),
                UseKind::Compare | UseKind::Escape => return Err("escapes"),
            };
            if offset < 0 || size.saturating_add(offset as u64) > slot_size {
                return Err("out-of-bounds");
            }
            let reads = matches!(found.kind, UseKind::Load(_) | UseKind::CopyFrom(_));
            self.touches.push(Touch { node: found.user, offset: offset as u64, size, mode, reads });
        }
        Ok(())
    }

    /// The accesses of each slot that may be promoted, by offset.
    pub fn each_slot(&self) -> impl Iterator<Item = &[Touch]> {
        self.candidates.iter().map(|candidate| &self.touches[candidate.touches.clone()])
    }

    /// The variables of all slots that can be promoted as they are, and the other slots.
    pub fn variables(&self) -> (Vec<Variable<'_>>, Vec<Refusal>) {
        let mut variables = Vec::new();
        let mut refusals = self.refusals.clone();
        for (&Candidate { address, .. }, touches) in self.candidates.iter().zip(self.each_slot()) {
            let first = variables.len();
            for cluster in clusters(touches) {
                let Some(mode) = cluster.mode() else {
                    variables.truncate(first);
                    refusals.push(Refusal { address, reason: "too-large-to-split" });
                    break;
                };
                variables.push(Variable { address, offset: cluster.bytes.start, mode, touches: cluster.touches });
            }
        }
        (variables, refusals)
    }
}
