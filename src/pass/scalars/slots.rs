//! How each frame slot is accessed, and which variables it falls into.

use std::ops::Range;

use crate::analysis::{Base, Lists, Pointer, UseKind, address_uses};
use crate::ir::{Context, Graph, Mode, Node, Op, Reason, Slot, TypeKind, ops};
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
    /// Are they all Loads and Stores of the same bytes in one mode?
    pub fn is_uniform(&self) -> bool {
        let first = self.touches[0].mode;
        first.is_some() && self.touches.iter().all(|touch| touch.mode == first && touch.offset == self.bytes.start)
    }

    /// The mode in which to keep its bytes; `None` if there is none.
    pub fn mode(&self, cx: &Context) -> Option<Mode> {
        if self.is_uniform() {
            return self.touches[0].mode;
        }
        if !self.touches.iter().all(Touch::is_scalar) {
            return self.vector_mode(cx);
        }
        // A pointer that stays a pointer keeps its provenance.
        let size = self.bytes.end - self.bytes.start;
        let mut modes = self.touches.iter().filter_map(|touch| touch.mode);
        let pointer = modes.find(|mode| mode.is_pointer() && mode.bytes() == size);
        pointer.or(int_of_bytes(size))
    }

    /// The mode of a vector among them, if a Bitcast turns that into the value of each other access.
    fn vector_mode(&self, cx: &Context) -> Option<Mode> {
        let size = self.bytes.end - self.bytes.start;
        let vector = self.touches.iter().filter_map(|touch| touch.mode).find(|&mode| is_plain_vector(cx, mode))?;
        let fits = |touch: &Touch| touch.size == size && touch.mode.is_some_and(|mode| cx.can_bitcast(vector, mode));
        self.touches.iter().all(fits).then_some(vector)
    }
}

/// Is this a vector of integers or floats that fill all of its bytes?
pub fn is_plain_vector(cx: &Context, mode: Mode) -> bool {
    let TypeKind::Vector(lane, lanes) = cx[cx.type_of(mode)] else { return false };
    cx.can_bitcast(mode, mode) && cx.layout(lane).size * u64::from(lanes) == cx.access_size(mode)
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

/// The reason of a slot whose address is an operand of a Phi or Mux.
pub const MERGED: &str = "address-merged";

/// A slot that stays in memory, or a part of which does.
#[derive(Clone, Copy)]
pub struct Refusal {
    pub slot: Slot,
    pub reason: Reason,
}

/// The nodes that are the addresses of the slots. One slot may have several.
pub struct Frame {
    addresses: Lists<Node>,
}

impl Frame {
    /// It has no addresses if something else uses the frame pointer, since that may reach every slot.
    pub fn of(g: &Graph) -> Frame {
        let numbered = |address: Node| Some((g.slot(address)?.index() as u32, address));
        let addresses: Vec<(u32, Node)> = g.frame_users().map(numbered).collect::<Option<_>>().unwrap_or_default();
        Frame { addresses: Lists::group(g.slots().len(), addresses.iter().rev().copied()) }
    }

    pub fn addresses(&self, slot: Slot) -> &[Node] {
        &self.addresses[slot.index() as u32]
    }

    /// Appends the accesses of a slot by offset, or says why it must stay in memory.
    pub fn add_touches(&self, g: &Graph, slot: Slot, touches: &mut Vec<Touch>) -> Result<(), Reason> {
        let local = g.local(slot);
        if local.parameter.is_some() {
            return Err("holds-an-argument".into());
        }
        let first = touches.len();
        let slot_size = g.context().layout(local.ty).size;
        for &address in self.addresses(slot) {
            add_touches_through(g, address, slot_size, touches)?;
        }
        touches[first..].sort_by_key(|touch| touch.offset);
        Ok(())
    }
}

fn add_touches_through(g: &Graph, address: Node, slot_size: u64, touches: &mut Vec<Touch>) -> Result<(), Reason> {
    for found in address_uses(g, address) {
        let because = |name| Reason::new(name).because_of(found.user);
        let offset = found.offset.ok_or_else(|| because("variable-index"))?;
        let (size, mode) = match found.kind {
            UseKind::Load(access) | UseKind::Store(access) => (g.context().access_size(access.mode), Some(access.mode)),
            UseKind::Fill(_, byte) if !g.is_const(byte) => return Err(because("variable-byte")),
            UseKind::CopyFrom(size) | UseKind::CopyTo(size) | UseKind::Fill(size, _) => {
                (size.ok_or_else(|| because("variable-length"))?, None)
            }
            // A marker leaves the content unspecified, so the variable may as well keep its value.
            UseKind::Lifetime => continue,
            UseKind::Volatile => return Err(because("volatile")),
            UseKind::Escape if matches!(g.op(found.user), Op::Phi | Op::Mux) => return Err(because(MERGED)),
            UseKind::Compare | UseKind::Escape => return Err(because("escapes")),
        };
        if offset < 0 || size.saturating_add(offset as u64) > slot_size {
            return Err(because("out-of-bounds"));
        }
        let reads = matches!(found.kind, UseKind::Load(_) | UseKind::CopyFrom(_));
        touches.push(Touch { node: found.user, offset: offset as u64, size, mode, reads });
    }
    Ok(())
}

/// A slot that is only accessed at constant offsets.
struct Candidate {
    slot: Slot,
    /// Its part of `Usage::touches`.
    touches: Range<usize>,
}

/// The accesses of all slots.
pub struct Usage {
    candidates: Vec<Candidate>,
    pub refusals: Vec<Refusal>,
    /// By candidate, and then by offset.
    touches: Vec<Touch>,
}

impl Usage {
    pub fn of(g: &Graph, frame: &Frame) -> Usage {
        let candidates = Vec::with_capacity(g.slots().len());
        let mut usage = Usage { candidates, refusals: Vec::new(), touches: Vec::with_capacity(g.node_count() / 4) };
        for slot in g.slots().filter(|&slot| !frame.addresses(slot).is_empty()) {
            let first = usage.touches.len();
            match frame.add_touches(g, slot, &mut usage.touches) {
                Ok(()) => usage.candidates.push(Candidate { slot, touches: first..usage.touches.len() }),
                Err(reason) => {
                    usage.touches.truncate(first);
                    usage.refusals.push(Refusal { slot, reason });
                }
            }
        }
        usage
    }

    /// Each slot that may be promoted, with its accesses by offset.
    pub fn each_slot(&self) -> impl Iterator<Item = (Slot, &[Touch])> {
        self.candidates.iter().map(|candidate| (candidate.slot, &self.touches[candidate.touches.clone()]))
    }

    /// The variables that can be promoted as they are, and the slots of which something stays in memory.
    pub fn variables(&self, cx: &Context, frame: &Frame) -> (Vec<Variable<'_>>, Vec<Refusal>) {
        let mut variables = Vec::with_capacity(self.candidates.len());
        let mut refusals = self.refusals.clone();
        for (slot, touches) in self.each_slot() {
            let address = frame.addresses(slot)[0];
            let mut is_whole = true;
            for cluster in clusters(touches) {
                match cluster.mode(cx) {
                    Some(mode) => variables.push(Variable {
                        address,
                        offset: cluster.bytes.start,
                        mode,
                        touches: cluster.touches,
                    }),
                    None => is_whole = false,
                }
            }
            if !is_whole {
                refusals.push(Refusal { slot, reason: "too-large-to-split".into() });
            }
        }
        (variables, refusals)
    }
}
