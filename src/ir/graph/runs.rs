//! Two bytes for each node, from which a pass picks what it needs: the op, and the time of the last change.
//!
//! They lie in runs of 64, apart from the nodes. A processor compares 16 of them at once, so a search takes about one
//! instruction for each node, and no branch depends on a single one.
//!
//! Time goes by periods, and each bookmark begins a new one.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Graph, Node};
use crate::ir::ops::FLAGS;
use crate::ir::{Op, OpFlags};

const RUN: usize = 64;

/// One byte for each node of a run.
type Bytes = [u8; RUN];

/// A set of ops, in which all registered ops count as one.
#[derive(Clone, Copy, Default)]
pub(super) struct OpSet(u64);

/// The code of the registered ops.
const REGISTERED: usize = 63;
/// The code of a deleted node, and of a place that has none yet.
const ABSENT: u8 = 0;

const _: () = assert!(Op::BUILT_IN <= REGISTERED && Op::Deleted.0 == ABSENT as u16);

/// For each bit of [`OpFlags`], the built-in ops that have it.
static OPS_WITH_FLAG: [u64; 32] = {
    let mut sets = [0; 32];
    let mut place = 0;
    while place < 32 * Op::BUILT_IN {
        let (op, flag) = (place / 32, place % 32);
        sets[flag] |= ((FLAGS[op].bits() >> flag & 1) as u64) << op;
        place += 1;
    }
    sets
};

#[inline(always)]
fn code(op: Op) -> u8 {
    op.index().min(REGISTERED) as u8
}

impl OpSet {
    pub fn contains(self, op: Op) -> bool {
        self.0 >> code(op) & 1 != 0
    }

    fn codes(self) -> impl Iterator<Item = u8> {
        ones(self.0).map(|code| code as u8)
    }

    /// The ops that it shares with another set; `None` if it has registered ops, which it cannot tell apart.
    fn common(self, other: u64) -> Option<OpSet> {
        (self.0 >> REGISTERED == 0).then_some(OpSet(self.0 & other))
    }

    pub fn among(self, ops: &[Op]) -> Option<OpSet> {
        self.common(ops.iter().fold(0, |set, &op| set | 1 << code(op)))
    }

    pub fn of_class(self, class: OpFlags) -> Option<OpSet> {
        self.common(ones(class.bits().into()).fold(0, |set, flag| set | OPS_WITH_FLAG[flag]))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        lowest
    })
}

/// Bit k says whether byte k is 1. The others are 0.
#[inline(always)]
fn as_bits(flags: &Bytes) -> u64 {
    // The product has the low bits of eight bytes in its top byte.
    let of_eight = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (words, _) = flags.as_chunks();
    words.iter().rev().fold(0, |bits, eight| bits << 8 | of_eight(eight))
}

#[derive(Clone)]
struct Run {
    codes: Bytes,
    periods: Bytes,
}

impl Run {
    const EMPTY: Run = Run { codes: [ABSENT; RUN], periods: [0; RUN] };
}

#[derive(Clone, Copy)]
struct Bookmark {
    key: u64,
    /// The period that it began.
    period: u8,
}

#[derive(Clone, Default)]
pub(in crate::ir) struct Runs {
    runs: Vec<Run>,
    /// The ops of the nodes, those that were deleted since the last compaction included.
    pub(super) ops_made: OpSet,
    now: u8,
    bookmarks: SmallVec<[Bookmark; 6]>,
}

impl Runs {
    pub fn reserve(&mut self, nodes: usize) {
        self.runs.reserve_exact(nodes.div_ceil(RUN));
    }

    /// Enters the newest node.
    #[inline(always)]
    pub fn push(&mut self, index: usize, op: Op) {
        let period = self.now;
        self.ops_made.0 |= 1 << code(op);
        let run = match self.runs.get_mut(index / RUN) {
            Some(run) => run,
            None => self.begin_run(),
        };
        run.codes[index % RUN] = code(op);
        run.periods[index % RUN] = period;
    }

    #[cold]
    fn begin_run(&mut self) -> &mut Run {
        self.runs.push_mut(Run::EMPTY)
    }

    #[inline(always)]
    pub fn note_change(&mut self, n: Node) {
        self.runs[n.index() / RUN].periods[n.index() % RUN] = self.now;
    }

    #[inline(always)]
    pub fn note_deletion(&mut self, n: Node) {
        self.runs[n.index() / RUN].codes[n.index() % RUN] = ABSENT;
    }

    pub fn bookmark(&mut self, key: impl Hash) {
        if self.now == u8::MAX {
            self.forget_bookmarks();
        }
        let key = FxBuildHasher.hash_one(key);
        self.now += 1;
        match self.bookmarks.iter_mut().find(|bookmark| bookmark.key == key) {
            Some(bookmark) => bookmark.period = self.now,
            None => self.bookmarks.push(Bookmark { key, period: self.now }),
        }
    }

    pub fn forget_bookmarks(&mut self) {
        self.bookmarks.clear();
        self.now = 0;
        for run in &mut self.runs {
            run.periods = [0; RUN];
        }
    }

    /// The same for a graph that has only these nodes, in this order.
    pub fn compacted(&self, kept: &[Node]) -> Runs {
        let mut runs = Runs { now: self.now, bookmarks: self.bookmarks.clone(), ..Runs::default() };
        runs.reserve(kept.len());
        for some in kept.chunks(RUN) {
            let mut new = Run::EMPTY;
            for (new_place, n) in (0..RUN).zip(some) {
                let (old, place) = (&self.runs[n.index() / RUN], n.index() % RUN);
                new.codes[new_place] = old.codes[place];
                new.periods[new_place] = old.periods[place];
                runs.ops_made.0 |= 1 << old.codes[place];
            }
            runs.runs.push(new);
        }
        runs
    }
}

impl Graph {
    /// The nodes for which `flags_of` has a 1, by index.
    #[inline(always)]
    fn pick(&self, flags_of: impl Fn(&Run) -> Bytes) -> Vec<Node> {
        let masks: SmallVec<[u64; 32]> = self.runs.runs.iter().map(|run| as_bits(&flags_of(run))).collect();
        self.nodes_in(&masks)
    }

    fn nodes_in(&self, masks: &[u64]) -> Vec<Node> {
        let mut found = Vec::with_capacity(masks.iter().map(|mask| mask.count_ones() as usize).sum());
        let tag = self.tag;
        for (number, &mask) in masks.iter().enumerate().filter(|&(_, &mask)| mask != 0) {
            found.extend(ones(mask).map(|place| tag.handle(number * RUN + place)));
        }
        found
    }

    /// The nodes of some ops, by index.
    pub(super) fn nodes_among(&self, ops: OpSet) -> Vec<Node> {
        if ops.is_empty() {
            return Vec::new();
        }
        let codes: SmallVec<[u8; 32]> = ops.codes().collect();
        self.pick(|run| {
            let mut flags = [0; RUN];
            for &code in &codes {
                flags = std::array::from_fn(|place| flags[place] | u8::from(run.codes[place] == code));
            }
            flags
        })
    }

    /// May it have a node of this op? The answer takes no search, and is true also for one that was deleted lately.
    #[inline]
    pub fn may_have(&self, op: Op) -> bool {
        self.runs.ops_made.contains(op)
    }

    /// The nodes of one op, by index. They are collected, so the graph may be edited on the way.
    pub fn nodes_of(&self, op: Op) -> Vec<Node> {
        if !self.may_have(op) {
            return Vec::new();
        }
        let mut found = self.pick(|run| run.codes.map(|other| u8::from(other == code(op))));
        if op.built_in().is_none() {
            found.retain(|&n| self.op(n) == op);
        }
        found
    }

    /// What [`nodes`](Self::nodes) gives, as a list.
    pub(in crate::ir) fn live_nodes(&self) -> Vec<Node> {
        self.pick(|run| run.codes.map(|code| u8::from(code != ABSENT)))
    }

    /// The live nodes that have changed since [`Edit::bookmark`](crate::ir::Edit::bookmark) was last called with this
    /// key, by index. `None` if there is no such bookmark; then look at all nodes.
    ///
    /// A node has changed if it is new, or has another operand or attribute. So has a control edge that has moved, and a
    /// tuple that has lost a Proj. The search takes far less time than a walk, so a pass that runs again can skip what it has seen.
    pub fn changed_since(&self, key: impl Hash) -> Option<Vec<Node>> {
        let key = FxBuildHasher.hash_one(key);
        let bookmark = self.runs.bookmarks.iter().find(|bookmark| bookmark.key == key)?;
        Some(self.changed_in(bookmark.period))
    }

    /// The live nodes that have changed in this period or later.
    fn changed_in(&self, period: u8) -> Vec<Node> {
        let has_changed = |run: &Run, place: usize| (run.periods[place] >= period) & (run.codes[place] != ABSENT);
        self.pick(|run| std::array::from_fn(|place| has_changed(run, place).into()))
    }
}
