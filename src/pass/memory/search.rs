//! Finding what a place in memory holds, by a bounded search up the memory chain.
//!
//! At a memory Phi the search goes up every edge, and a loop is assumed to leave the place alone until it is seen not
//! to. The search changes nothing. Only once every path has given a value does `materialise` make the nodes.

use smallvec::SmallVec;

use super::constant::{self, Content};
use super::facts::{Facts, Reach};
use crate::analysis::{Base, BulkAccess, BulkSource, Effects, Overlap, Pointer, Range};
use crate::ir::ops::MemoryAccess;
use crate::ir::{Edit, Make, Mode, Node, Op, Slot, View, proj};
use crate::transform::{extract, splat};

/// The most nodes of the memory chain that one search looks at. This also bounds its recursion.
const MOST_STEPS: usize = 64;

/// Where a value comes from.
#[derive(Clone, Copy)]
pub enum Source {
    /// So many bytes into what this Load or Store moves.
    Access {
        node: Node,
        offset: u64,
    },
    Constant(Content),
    /// The join of this index in the search.
    Join(usize),
}

/// A memory Phi that the search has met.
struct Join {
    memory: Node,
    /// The place that it was asked about.
    start: Pointer,
    /// One for each edge.
    sources: SmallVec<[Source; 4]>,
    /// The Phi of those, once it is made.
    phi: Option<Node>,
}

/// What one node of the memory chain says about a place.
enum Finding {
    /// The place holds what it held before the node.
    Unchanged,
    Found(Source),
    /// The node has copied into the place what lay here before it.
    CopiedFrom(Pointer),
    /// The node may have written anything there.
    Unknown,
}

pub struct Search<'f> {
    facts: &'f Facts<'f>,
    joins: Vec<Join>,
    steps_left: usize,
    /// The mode of the value that is sought.
    mode: Mode,
    /// A Store asks, to learn whether it is needed.
    is_for_store: bool,
    has_met_store: bool,
}

/// Does a Store of this mode define every bit of the bytes that it writes? One of `b` or `i20` does not.
pub fn fills_its_bytes(mode: Mode) -> bool {
    mode.is_scalar() && mode.bits().is_multiple_of(8)
}

impl<'f> Search<'f> {
    pub fn new(facts: &'f Facts<'f>) -> Search<'f> {
        Search { facts, joins: Vec::new(), steps_left: 0, mode: Mode::M, is_for_store: false, has_met_store: false }
    }

    /// What the place of this Load or Store holds just before it.
    pub fn content_before(&mut self, g: View<'_>, n: Node) -> Option<Source> {
        let MemoryAccess { memory, pointer, access, .. } = g.unpack(n);
        if access.volatile {
            return None;
        }
        self.joins.clear();
        self.steps_left = MOST_STEPS;
        self.mode = access.mode;
        self.is_for_store = g.op(n) == Op::Store;
        self.has_met_store = false;
        let place = Range { start: Pointer::of(&g, pointer), size: Some(g.context().access_size(access.mode)) };
        self.find(g, memory, place)
    }

    /// Did the last search find, on some path, a node that wrote the place?
    pub fn has_met_store(&self) -> bool {
        self.has_met_store
    }

    /// What `place` holds in the state `memory`.
    fn find(&mut self, g: View<'_>, mut memory: Node, place: Range) -> Option<Source> {
        if let Some(content) = constant::read(g.program(), &place.start, self.mode) {
            return Some(Source::Constant(content));
        }
        loop {
            self.steps_left = self.steps_left.checked_sub(1)?;
            let n = g.producer(memory);
            match g.op(n) {
                Op::Phi => return self.find_at_join(g, n, place),
                // These bundle several states of memory, so there is no one chain to follow.
                Op::Sync | Op::Tuple => return None,
                _ => memory = g.memory_input(n)?,
            }
            match self.examine(g, n, &place) {
                Finding::Unchanged => {}
                Finding::Found(source) => return Some(source),
                Finding::CopiedFrom(start) => return self.find(g, memory, Range { start, ..place }),
                Finding::Unknown => return None,
            }
        }
    }

    fn examine(&mut self, g: View<'_>, n: Node, place: &Range) -> Finding {
        let aliasing = &self.facts.aliasing;
        match Effects::of(g, n) {
            Effects::Ranges { writes: Some(written), .. } => match aliasing.overlap(g, &written, place) {
                Overlap::None => Finding::Unchanged,
                Overlap::Maybe => Finding::Unknown,
                Overlap::Contains(offset) => {
                    self.has_met_store = true;
                    self.written_by(g, n, offset)
                }
            },
            Effects::Ranges { reads: Some(read), .. } => match aliasing.overlap(g, &read, place) {
                Overlap::Contains(offset) if self.can_extract_from(g, n) => {
                    Finding::Found(Source::Access { node: n, offset })
                }
                _ => Finding::Unchanged,
            },
            Effects::Forgets(slot) if self.is_stopped_by_marker(place.start.base, slot) => Finding::Unknown,
            Effects::Any if !aliasing.is_private(place.start.base) => Finding::Unknown,
            Effects::Ranges { .. } | Effects::Forgets(_) | Effects::ReadsEscaped | Effects::Any => Finding::Unchanged,
        }
    }

    /// After a lifetime marker the slot's content is unspecified. A Load that happens to point there may as well get
    /// the old value. But a Store of the old value is needed to make the content defined again.
    fn is_stopped_by_marker(&self, base: Base, slot: Slot) -> bool {
        if self.is_for_store { self.facts.aliasing.may_point_into(base, slot) } else { base == Base::Frame(slot) }
    }

    /// Is `n` a Load or Store from whose value the sought one can be cut?
    fn can_extract_from(&self, g: View<'_>, n: Node) -> bool {
        let Some(access) = g.access(n) else { return false };
        access.mode == self.mode || fills_its_bytes(access.mode) && self.mode.is_scalar()
    }

    /// What `n` has put into a place that lies `offset` bytes into those that it writes.
    fn written_by(&self, g: View<'_>, n: Node, offset: u64) -> Finding {
        if self.can_extract_from(g, n) {
            return Finding::Found(Source::Access { node: n, offset });
        }
        let Some(BulkAccess { source, .. }) = BulkAccess::of(&g, n) else { return Finding::Unknown };
        match source {
            BulkSource::Pointer(source) => Finding::CopiedFrom(Pointer::of(&g, source).moved_by(offset as i64)),
            BulkSource::Byte(byte) => match g.value(byte) {
                Some(byte) if self.mode.is_scalar() => {
                    Finding::Found(Source::Constant(Content::Scalar(splat(byte, self.mode))))
                }
                _ => Finding::Unknown,
            },
        }
    }

    /// What `place` holds after the Phi `memory`.
    fn find_at_join(&mut self, g: View<'_>, memory: Node, place: Range) -> Option<Source> {
        if self.is_for_store || self.facts.reach == Reach::UpToJoins {
            return None;
        }
        // A join is met again around a loop, or after two ways have parted. It answers for one place only.
        if let Some(index) = self.joins.iter().position(|join| join.memory == memory) {
            let is_same_place = self.joins[index].start.distance_to(&place.start) == Some(0);
            return is_same_place.then_some(Source::Join(index));
        }
        let block = g.block(memory);
        let root = place.start.root;
        let differs_by_edge = g.op(root) == Op::Phi && g.block(root) == block;
        if !differs_by_edge && !self.facts.is_fixed_at(&g, &place.start, block) {
            return None;
        }
        if g.inputs(memory).len() > self.steps_left {
            return None;
        }

        let index = self.joins.len();
        self.joins.push(Join { memory, start: place.start, sources: SmallVec::new(), phi: None });
        for (edge, &before) in g.inputs(memory).iter().enumerate() {
            let mut start = place.start;
            if differs_by_edge {
                start = Pointer::of(&g, g.input(root, edge)).moved_by(start.offset);
            }
            let source = self.find(g, before, Range { start, ..place })?;
            self.joins[index].sources.push(source);
        }
        Some(Source::Join(index))
    }

    /// The node for a source that the last search has found.
    pub fn materialise(&mut self, g: &mut Edit<'_>, source: Source) -> Node {
        match source {
            Source::Constant(Content::Scalar(value)) => g.constant(value),
            Source::Constant(Content::Address(entity, offset)) => {
                let address = g.address(entity);
                g.in_block(g.start_block()).offset(address, offset)
            }
            Source::Access { node, offset } => {
                let MemoryAccess { stored, access, .. } = g.unpack(node);
                let whole = match stored.first() {
                    Some(&value) => value,
                    None => g.project(node, proj::RESULT, access.mode),
                };
                extract(g.in_block(g.block(node)), whole, offset, self.mode)
            }
            Source::Join(index) => self.materialise_join(g, index),
        }
    }

    fn materialise_join(&mut self, g: &mut Edit<'_>, index: usize) -> Node {
        let join = &mut self.joins[index];
        if let Some(phi) = join.phi {
            return phi;
        }
        // The Phi comes before its operands, since around a loop it is one of them.
        let phi = g.new_phi(g.block(join.memory), self.mode, &[]);
        join.phi = Some(phi);
        for source in std::mem::take(&mut join.sources) {
            let value = self.materialise(g, source);
            g.push_input(phi, value);
        }
        phi
    }
}
