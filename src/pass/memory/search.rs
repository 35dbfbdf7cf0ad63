//! Finding what a place in memory holds, by a bounded search up the memory chain.
//!
//! At a memory Phi the search goes up every edge, and a loop is assumed to leave the place alone until it is seen not
//! to. The search changes nothing. Only once every path has given a value does `materialise` make the nodes.
//!
//! One edge into the Load's own block may give no value. The Load is then *partly redundant*: a copy of it on that edge
//! supplies the value, and no path runs more Loads than before.

use smallvec::SmallVec;

use super::constant::{self, Content};
use super::course::Course;
use super::facts::{Facts, Reach};
use super::places::Places;
use crate::analysis::{Base, BulkAccess, BulkSource, Effects, Object, Overlap, Pointer, Range, always_continues};
use crate::ir::ops::MemoryAccess;
use crate::ir::{AliasTag, Edit, Make, Mode, Node, Op, Slot, View, proj};
use crate::pass::scalars::can_load_on_edge;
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
    /// A new Load on the [edge that lacks the value](Search::lacking_edge).
    Reload,
}

/// A memory Phi that the search has met.
struct Join {
    memory: Node,
    block: Node,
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
    pub places: &'f mut Places,
    joins: Vec<Join>,
    steps_left: usize,
    /// The mode of the value that is sought.
    mode: Mode,
    /// The type through which it is read.
    tag: Option<AliasTag>,
    /// A Store asks, to learn whether it is needed.
    is_for_store: bool,
    has_met_store: bool,
    /// The Load that asks, as long as it is sure to run after the node that the search has reached.
    certain_load: Option<Node>,
    lacking_edge: Option<usize>,
}

/// Does a Store of this mode define every bit of the bytes that it writes? One of `b` or `i20` does not.
pub fn fills_its_bytes(mode: Mode) -> bool {
    mode.is_scalar() && mode.bits().is_multiple_of(8)
}

impl<'f> Search<'f> {
    pub fn new(facts: &'f Facts<'f>, places: &'f mut Places) -> Search<'f> {
        Search {
            facts,
            places,
            joins: Vec::new(),
            steps_left: 0,
            mode: Mode::M,
            tag: None,
            is_for_store: false,
            has_met_store: false,
            certain_load: None,
            lacking_edge: None,
        }
    }

    /// What the place of this Load or Store holds just before it.
    pub fn content_before(&mut self, g: View<'_>, n: Node, mut place: Range) -> Option<Source> {
        let MemoryAccess { memory, access, .. } = g.unpack(n);
        if access.volatile {
            return None;
        }
        self.joins.clear();
        self.steps_left = MOST_STEPS;
        self.mode = access.mode;
        self.is_for_store = g.op(n) == Op::Store;
        self.has_met_store = false;
        self.certain_load = (!self.is_for_store && self.facts.reach == Reach::AcrossJoins).then_some(n);
        self.lacking_edge = None;
        // A Store is not asked about its type: it may give that back to the bytes after a Store of another.
        self.tag = if self.is_for_store { None } else { g.alias_tag(n) };
        place.tag = self.tag;
        self.find(g, memory, place)
    }

    /// The edge into the Load's block on which the last search found no value.
    pub fn lacking_edge(&self) -> Option<usize> {
        self.lacking_edge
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
                Finding::CopiedFrom(start) => {
                    self.certain_load = None;
                    return self.find(g, memory, Range { start, size: place.size, tag: None });
                }
                Finding::Unknown => return None,
            }
        }
    }

    fn examine(&mut self, g: View<'_>, n: Node, place: &Range) -> Finding {
        let Some(touched) = self.places.of(&g, n) else { return self.examine_effects(g, n, place) };
        if g.op(n) == Op::Load {
            let offset = touched.offset_of(&g, place);
            return self.read_by(g, n, offset);
        }
        let written = Range { tag: g.alias_tag(n), ..*touched };
        self.examine_write(g, n, &written, place)
    }

    /// What a node tells that reads the place at this offset into its bytes, if it does.
    fn read_by(&self, g: View<'_>, n: Node, offset: Option<u64>) -> Finding {
        match offset {
            Some(offset) if self.can_extract_from(g, n) => Finding::Found(Source::Access { node: n, offset }),
            _ => Finding::Unchanged,
        }
    }

    fn examine_write(&mut self, g: View<'_>, n: Node, written: &Range, place: &Range) -> Finding {
        match self.facts.aliasing.overlap(g, written, place) {
            Overlap::None => Finding::Unchanged,
            Overlap::Maybe if Object::of(g, &place.start).is_read_only(g) => Finding::Unchanged,
            Overlap::Maybe => Finding::Unknown,
            Overlap::Contains(offset) => {
                self.has_met_store = true;
                self.written_by(g, n, offset)
            }
        }
    }

    fn examine_effects(&mut self, g: View<'_>, n: Node, place: &Range) -> Finding {
        let aliasing = &self.facts.aliasing;
        let object = || Object::of(g, &place.start);
        match Effects::of(g, n) {
            Effects::Ranges { writes: Some(written), .. } => self.examine_write(g, n, &written, place),
            Effects::Ranges { reads: Some(read), .. } => self.read_by(g, n, read.offset_of(&g, place)),
            Effects::Forgets(slot) if self.is_stopped_by_marker(g, place, slot) => Finding::Unknown,
            Effects::Ranges { .. } | Effects::Forgets(_) => Finding::Unchanged,
            Effects::Any if aliasing.may_write_unseen(g, n, object(), place.size) => Finding::Unknown,
            Effects::ReadsEscaped | Effects::Any => {
                self.certain_load = self.certain_load.filter(|_| always_continues(g, n));
                Finding::Unchanged
            }
        }
    }

    /// After a lifetime marker the slot's content is unspecified. A Load that happens to point there may as well get
    /// the old value. But a Store of the old value is needed to make the content defined again.
    fn is_stopped_by_marker(&self, g: View<'_>, place: &Range, slot: Slot) -> bool {
        if self.is_for_store {
            self.facts.aliasing.may_be_one(g, Object::Slot(slot), Object::of(g, &place.start))
        } else {
            place.start.base == Base::Frame(slot)
        }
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
        let course = Course::of(&g, self.facts, &place.start, block)?;
        if g.inputs(memory).len() > self.steps_left {
            return None;
        }
        let is_small = g.inputs(memory).len() <= self.facts.most_edges;
        let mut movable_load = self.certain_load.take().filter(|&load| g.block(load) == block && is_small);

        let index = self.joins.len();
        self.joins.push(Join { memory, block, start: place.start, sources: SmallVec::new(), phi: None });
        for (edge, &before) in g.inputs(memory).iter().enumerate() {
            let joins_so_far = self.joins.len();
            let start = course.on_edge(&g, &place.start, block, edge);
            let source = match start.and_then(|start| self.find(g, before, Range { start, ..place })) {
                Some(source) => source,
                None => {
                    let load = movable_load.take()?;
                    // On a back edge the copy would run as often as the Load does.
                    if self.facts.is_back_edge(&g, block, edge) || !can_load_on_edge(&g, load, edge) {
                        return None;
                    }
                    self.joins.truncate(joins_so_far);
                    self.steps_left = MOST_STEPS;
                    self.lacking_edge = Some(edge);
                    Source::Reload
                }
            };
            self.joins[index].sources.push(source);
        }
        let has_found_any = self.joins[index].sources.iter().any(|source| !matches!(source, Source::Reload));
        has_found_any.then_some(Source::Join(index))
    }

    /// The node for a source that the last search has found. `reloaded` is the value on the lacking edge.
    pub fn materialise(&mut self, g: &mut Edit<'_>, source: Source, reloaded: Option<Node>) -> Node {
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
                    None => {
                        // It now stands for both Loads.
                        let tag = g.alias_tag(node).zip(self.tag).and_then(|(earlier, later)| earlier.common(later));
                        g.set_alias_tag(node, tag);
                        g.project(node, proj::RESULT, access.mode)
                    }
                };
                extract(g.in_block(g.block(node)), whole, offset, self.mode)
            }
            Source::Join(index) => self.materialise_join(g, index, reloaded),
            Source::Reload => reloaded.expect("the lacking edge has got its Load"),
        }
    }

    fn materialise_join(&mut self, g: &mut Edit<'_>, index: usize, reloaded: Option<Node>) -> Node {
        let join = &mut self.joins[index];
        if let Some(phi) = join.phi {
            return phi;
        }
        // The Phi comes before its operands, since around a loop it is one of them.
        let phi = g.new_phi(join.block, self.mode, &[]);
        join.phi = Some(phi);
        for source in std::mem::take(&mut join.sources) {
            let value = self.materialise(g, source, reloaded);
            g.push_input(phi, value);
        }
        phi
    }
}
