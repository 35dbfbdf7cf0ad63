//! Finding what a place in memory holds, by a bounded search up the memory chain.
//!
//! At a memory Phi the search goes up every edge, and a loop is assumed to leave the place alone until it is seen not
//! to. The graph is only changed once every path has given a value.

use smallvec::SmallVec;

use super::constant::{self, Content};
use super::{DIRECT_CALL, Facts, READ_AFTER_READ, READ_AFTER_WRITE, READ_CONSTANT, WRITE_AFTER_READ, range_of};
use crate::analysis::{Effects, Overlap, Pointer, Range};
use crate::ir::{Builtin, Edit, Make, Mode, Node, Op, View, proj};
use crate::transform::redirect;
use crate::transform::{extract, splat};

/// The most nodes of the memory chain that one search looks at. This also bounds its recursion.
const STEPS: u32 = 64;

/// Where a value comes from.
#[derive(Clone, Copy)]
enum Source {
    /// So many bytes into what this Load or Store moves.
    Access(Node, u64),
    Constant(Content),
    /// The join of this index.
    Join(usize),
}

struct Join {
    memory: Node,
    start: Pointer,
    sources: SmallVec<[Source; 4]>,
    phi: Option<Node>,
}

pub(super) struct Search<'f> {
    facts: &'f Facts<'f>,
    joins: Vec<Join>,
    steps: u32,
    mode: Mode,
    meets_store: bool,
}

impl<'f> Search<'f> {
    pub fn new(facts: &'f Facts<'f>) -> Search<'f> {
        Search { facts, joins: Vec::new(), steps: 0, mode: Mode::M, meets_store: false }
    }

    /// What the place of this Load or Store holds just before it.
    #[inline]
    fn before(&mut self, g: View<'_>, n: Node, crosses_joins: bool) -> Option<Source> {
        self.joins.clear();
        (self.steps, self.mode, self.meets_store) = (STEPS, g.access(n)?.mode, false);
        self.find(g, g.input(n, 0), range_of(g, n)?, crosses_joins)
    }

    fn find(&mut self, g: View<'_>, mut memory: Node, mut range: Range, crosses_joins: bool) -> Option<Source> {
        if let Some(content) = constant::read(g.program(), &range.start, self.mode) {
            return Some(Source::Constant(content));
        }
        let aliasing = &self.facts.aliasing;
        loop {
            self.steps = self.steps.checked_sub(1)?;
            let n = g.producer(memory);
            match g.op(n) {
                Op::Phi if crosses_joins => return self.join(g, n, range),
                Op::Phi | Op::Start | Op::Sync | Op::Tuple => return None,
                _ => memory = g.memory_input(n)?,
            }
            let (touched, writes) = match Effects::of(g, n) {
                Effects::Ranges { writes: Some(written), .. } => (written, true),
                Effects::Ranges { reads: Some(read), .. } => (read, false),
                Effects::Any if !aliasing.is_private(range.start.base) => return None,
                _ => continue,
            };
            let offset = match aliasing.overlap(g, &touched, &range) {
                Overlap::Contains(offset) => offset,
                Overlap::Maybe if writes => return None,
                _ => continue,
            };
            self.meets_store |= writes;
            if let Some(access) = g.access(n) {
                // The bits that a narrow Store leaves in its last byte are not defined.
                let is_whole = |mode: Mode| mode.is_scalar() && mode.bits().is_multiple_of(8);
                if access.mode == self.mode || is_whole(access.mode) && self.mode.is_scalar() {
                    return Some(Source::Access(n, offset));
                }
                (!writes).then_some(())?;
            } else if g.builtin(n) == Some(Builtin::MemSet) {
                let byte = g.value(g.input(n, 2)).filter(|_| self.mode.is_scalar())?;
                return Some(Source::Constant(Content::Scalar(splat(byte, self.mode))));
            } else {
                // A copy put there what its source held before it.
                let source = Pointer::of(&g, g.input(n, 2));
                range.start = Pointer { offset: source.offset.wrapping_add(offset as i64), ..source };
                return self.find(g, memory, range, crosses_joins);
            }
        }
    }

    fn join(&mut self, g: View<'_>, memory: Node, range: Range) -> Option<Source> {
        if let Some(index) = self.joins.iter().position(|join| join.memory == memory) {
            return (self.joins[index].start.distance_to(&range.start) == Some(0)).then_some(Source::Join(index));
        }
        let (block, root, index) = (g.block(memory), range.start.root, self.joins.len());
        let varies = g.op(root) == Op::Phi && g.block(root) == block;
        if !varies && !self.facts.is_fixed_at(&g, &range.start, block) || g.inputs(memory).len() > self.steps as usize {
            return None;
        }
        self.joins.push(Join { memory, start: range.start, sources: SmallVec::new(), phi: None });
        for (edge, &before) in g.inputs(memory).iter().enumerate() {
            let mut start = range.start;
            if varies {
                let incoming = Pointer::of(&g, g.input(root, edge));
                start = Pointer { offset: incoming.offset.wrapping_add(start.offset), ..incoming };
            }
            let source = self.find(g, before, Range { start, ..range }, true)?;
            self.joins[index].sources.push(source);
        }
        Some(Source::Join(index))
    }

    fn materialise(&mut self, g: &mut Edit<'_>, source: Source) -> Node {
        match source {
            Source::Constant(Content::Scalar(value)) => g.constant(value),
            Source::Constant(Content::Address(entity, offset)) => {
                let address = g.address(entity);
                g.in_block(g.start_block()).offset(address, offset)
            }
            Source::Access(n, offset) => {
                let mode = g.access(n).map_or(self.mode, |access| access.mode);
                let whole = if g.op(n) == Op::Store { g.input(n, 2) } else { g.project(n, proj::RESULT, mode) };
                extract(g.in_block(g.block(n)), whole, offset, self.mode)
            }
            Source::Join(index) => self.joins[index].phi.unwrap_or_else(|| {
                let phi = g.new_phi(g.block(self.joins[index].memory), self.mode, &[]);
                self.joins[index].phi = Some(phi);
                for source in std::mem::take(&mut self.joins[index].sources) {
                    let value = self.materialise(g, source);
                    g.push_input(phi, value);
                }
                phi
            }),
        }
    }

    /// Replaces a Load by what its place is known to hold.
    #[inline]
    pub fn forward(&mut self, g: &mut Edit<'_>, load: Node) {
        let Some(source) = self.before(g.view(), load, self.facts.crosses_joins) else { return };
        let rewrite = match source {
            _ if self.meets_store => READ_AFTER_WRITE,
            Source::Constant(_) => READ_CONSTANT,
            _ => READ_AFTER_READ,
        };
        let function = match source {
            Source::Constant(Content::Address(entity, 0)) => Some(entity),
            Source::Access(store, _) if g.op(store) == Op::Store => g.addressed(g.input(store, 2)),
            _ => None,
        };
        if let Some((function, result)) = function.zip(g.proj(load, proj::RESULT)) {
            let calls: SmallVec<[_; 2]> =
                g.uses(result).filter(|&(user, index)| g.op(user) == Op::Call && index == 1).collect();
            for (call, _) in calls {
                g.rewrite(DIRECT_CALL, call, |g| {
                    let callee = g.address(function);
                    redirect(g, result, callee, |_, user, _| user == call);
                });
            }
        }
        g.rewrite(rewrite, load, |g| {
            let value = self.materialise(g, source);
            // Around a loop the Load may find itself. Replacing it then leaves a Phi that has itself as an operand.
            g.replace_result(load, value);
        });
    }

    /// Removes a Store of what its place holds already, and says whether it did.
    #[inline]
    pub fn remove_if_unchanged(&mut self, g: &mut Edit<'_>, store: Node) -> bool {
        let value = g.input(store, 2);
        let is_known = match g.op(value) {
            Op::Const => true,
            Op::Proj if g.op(g.input(value, 0)) == Op::Load => true,
            _ => g.only_user(value).is_none(),
        };
        let is_there = is_known
            && match self.before(g.view(), store, false) {
                Some(Source::Access(n, _)) if g.op(n) == Op::Store => g.input(n, 2) == value,
                Some(Source::Access(load, _)) => g.op(value) == Op::Proj && g.input(value, 0) == load,
                Some(Source::Constant(Content::Scalar(constant))) => g.value(value) == Some(constant),
                _ => false,
            };
        is_there && g.rewrite(WRITE_AFTER_READ, store, |g| g.bypass(store))
    }
}
