//! A function's graph, and the basic ways to read it.

use std::num::NonZeroU32;
use std::sync::Arc;

use slotmap::Key;

use crate::ir::graph::cache::Cache;
use crate::ir::graph::storage::{NO_USE, NodeData, Siblings, Use};
use crate::ir::{
    Attr, AttrKind, Context, Entity, Mode, Node, Op, OpFlags, OpInfo, Position, Sig, Signature, Text, Type,
    ValueNumbers, push_if,
};

/// A slot in the frame of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub(in crate::ir) u32);

impl Slot {
    /// Its place in [`Graph::slots`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A frame entity: a local variable that lives in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    /// Its name, for dumps only.
    pub name: Text,
    /// Its type.
    pub ty: Type,
    /// Its alignment in bytes.
    pub align: u32,
    /// The parameter whose argument it holds on entry, as libFirm's parameter entities do.
    pub parameter: Option<u32>,
}

/// The body of one function. It only reads: see [`Edit`](crate::ir::Edit).
///
/// # Panics
///
/// Methods that take a [`Node`] panic if it belongs to another graph, or to this one before a compaction.
#[derive(Clone)]
pub struct Graph {
    pub(in crate::ir) cx: Arc<Context>,
    pub(in crate::ir) entity: Entity,
    pub(in crate::ir) signature: Sig,
    /// The high bits of every current handle.
    pub(in crate::ir) tag: NonZeroU32,
    pub(in crate::ir) nodes: Vec<NodeData>,
    /// For each node, its neighbours in the ring of its block.
    pub(in crate::ir) siblings: Vec<Siblings>,
    /// The operands of all nodes; each node owns a range, and `Node::NONE` fills the gaps.
    pub(in crate::ir) inputs: Vec<Node>,
    /// For each place in `inputs`, its link in the use-list of the operand.
    pub(in crate::ir) uses: Vec<Use>,
    pub(in crate::ir) live: usize,
    pub(in crate::ir) frame: Vec<Local>,
    /// Finds the existing node for a constant.
    pub(in crate::ir) leaves: ValueNumbers,
    pub(in crate::ir) repeats_leaves: bool,
    pub(in crate::ir) cache: Cache,
}

/// Every graph begins with these nodes, and keeps them.
pub(in crate::ir) const ANCHORS: [(Op, Mode, usize); 4] =
    [(Op::Block, Mode::BB, 0), (Op::Block, Mode::BB, 1), (Op::Start, Mode::T, 0), (Op::End, Mode::X, 1)];

impl Graph {
    /// The most nodes that a function can be given between two compactions.
    pub const NODE_LIMIT: usize = 1 << Node::INDEX_BITS;

    pub(in crate::ir) fn new(cx: Arc<Context>, entity: Entity, signature: Sig) -> Graph {
        let mut g = Graph {
            cx,
            entity,
            signature,
            tag: Graph::tag_after(entity.data().as_ffi() as u32),
            nodes: Vec::new(),
            siblings: Vec::new(),
            inputs: Vec::new(),
            uses: Vec::new(),
            live: 0,
            frame: Vec::new(),
            leaves: ValueNumbers::default(),
            repeats_leaves: false,
            cache: Cache::default(),
        };
        for (op, mode, block) in ANCHORS {
            g.push_node(op, mode, (g.handle(block), g.handle(block)), &[], 0, 0);
        }
        g
    }

    /// Tags run from 1 to 126: a handle is never 0, and 127 is that of `Node::NONE`.
    pub(in crate::ir) fn tag_after(seed: u32) -> NonZeroU32 {
        NonZeroU32::new((seed.wrapping_add(52) % 126 + 1) << Node::INDEX_BITS).expect("it is below 127")
    }

    #[inline]
    pub(in crate::ir) fn handle(&self, index: usize) -> Node {
        Node::from_raw(self.tag | index as u32)
    }

    /// The node's place in the arrays; far out of bounds if its tag is not ours.
    #[inline]
    pub(in crate::ir) fn place(&self, n: Node) -> usize {
        (n.raw() ^ self.tag.get()) as usize
    }

    #[inline]
    pub(in crate::ir) fn data(&self, n: Node) -> &NodeData {
        self.nodes.get(self.place(n)).unwrap_or_else(|| stale(n))
    }

    /// The types, signatures and texts of the program.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// The function whose body this is.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The function's signature.
    pub fn signature(&self) -> &Signature {
        &self.cx[self.signature]
    }

    /// The block where the function begins.
    #[inline]
    pub fn start_block(&self) -> Node {
        self.handle(0)
    }

    /// The block whose predecessors leave the function.
    #[inline]
    pub fn end_block(&self) -> Node {
        self.handle(1)
    }

    /// The Start node.
    #[inline]
    pub fn start(&self) -> Node {
        self.handle(2)
    }

    /// The End node.
    #[inline]
    pub fn end(&self) -> Node {
        self.handle(3)
    }

    /// The number of nodes that were not replaced or dropped.
    pub fn node_count(&self) -> usize {
        self.live
    }

    /// One more than the largest index of a node.
    #[inline]
    pub fn id_bound(&self) -> usize {
        self.nodes.len()
    }

    /// The live node of this index.
    #[inline]
    pub fn node(&self, index: usize) -> Option<Node> {
        self.nodes.get(index).filter(|data| data.op != Op::Deleted).map(|_| self.handle(index))
    }

    /// The nodes that were not replaced or dropped, by index. Between passes, all are reachable from End.
    #[inline]
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + '_ {
        self.nodes.iter().enumerate().filter(|(_, data)| data.op != Op::Deleted).map(|(index, _)| self.handle(index))
    }

    /// The nodes of one op, by index. They are collected, so the graph may be edited on the way.
    pub fn nodes_of(&self, op: Op) -> Vec<Node> {
        self.nodes_where(|other, _| other == op)
    }

    /// The nodes whose op has one of these flags, by index.
    pub fn nodes_of_class(&self, class: OpFlags) -> Vec<Node> {
        self.nodes_where(|op, _| self.cx.op_info(op).flags.intersects(class))
    }

    /// The live nodes whose op and mode are wanted, by index. This is several times as fast as filtering
    /// [`nodes`](Self::nodes), since no branch depends on a single node.
    #[inline]
    pub fn nodes_where(&self, wanted: impl Fn(Op, Mode) -> bool) -> Vec<Node> {
        let mut found = Vec::with_capacity(self.live / 6);
        for (run, first) in self.nodes.chunks(64).zip((0..).step_by(64)) {
            let is_wanted = |data: &NodeData| (data.op != Op::Deleted) & wanted(data.op, data.mode);
            let mut bits = run.iter().rfold(0, |bits, data| bits * 2 + u64::from(is_wanted(data)));
            found.extend((0..bits.count_ones()).map(|_| {
                let index = first + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                self.handle(index)
            }));
        }
        found
    }

    /// Is this a current handle of a node that was not replaced or dropped?
    #[inline]
    pub fn is_live(&self, n: Node) -> bool {
        self.nodes.get(self.place(n)).is_some_and(|data| data.op != Op::Deleted)
    }

    /// Is this a current handle of this graph, whether its node still lives or not?
    #[inline]
    pub fn has_issued(&self, n: Node) -> bool {
        self.place(n) < self.nodes.len()
    }

    /// The node itself while it lives; else the live node that has replaced it; `None` if it was dropped.
    #[inline]
    pub fn resolve(&self, mut n: Node) -> Option<Node> {
        while self.op(n) == Op::Deleted {
            n = Some(self.data(n).block).filter(|&next| next != Node::NONE)?;
        }
        Some(n)
    }

    /// The node's op; [`Op::Deleted`] once it is replaced or dropped.
    #[inline]
    pub fn op(&self, n: Node) -> Op {
        self.data(n).op
    }

    /// The row of the node's op in the op table.
    #[inline]
    pub fn info(&self, n: Node) -> &OpInfo {
        self.cx.op_info(self.op(n))
    }

    /// The mode of the node's result.
    #[inline]
    pub fn mode(&self, n: Node) -> Mode {
        self.data(n).mode
    }

    /// The block in which a live node lies. A Block lies in itself.
    #[inline]
    pub fn block(&self, n: Node) -> Node {
        self.data(n).block
    }

    /// The node's attribute.
    #[inline(always)]
    pub fn attr(&self, n: Node) -> Attr {
        let data = self.data(n);
        Attr::unpack(data.attr, self.cx.op_info(data.op).attr, data.mode, &self.cx)
    }

    /// The attribute of a node whose op is known to take this kind. With a constant kind, no table is consulted.
    #[inline(always)]
    pub(in crate::ir) fn attr_of_kind(&self, n: Node, kind: AttrKind) -> Attr {
        let data = self.data(n);
        Attr::unpack(data.attr, kind, data.mode, &self.cx)
    }

    /// Where in the source code the node comes from, if the input had debug information.
    pub fn position(&self, n: Node) -> Option<Position> {
        self.data(n).position.checked_sub(1).map(|number| *self.cx.positions.get(number))
    }

    /// The node's operands. Those of a Block are its predecessors.
    #[inline]
    pub fn inputs(&self, n: Node) -> &[Node] {
        &self.inputs[self.data(n).inputs()]
    }

    /// One operand.
    #[inline]
    pub fn input(&self, n: Node, index: usize) -> Node {
        self.inputs(n)[index]
    }

    /// Every use in the graph, as the user and the operand, in no particular order.
    #[inline]
    pub fn all_uses(&self) -> impl Iterator<Item = (Node, Node)> + '_ {
        self.uses.iter().zip(&self.inputs).map(|(link, &input)| (link.user, input)).filter(|pair| pair.1 != Node::NONE)
    }

    /// Each use of the node, as the user and the index of the operand. The newest comes first.
    #[inline]
    pub fn uses(&self, n: Node) -> impl Iterator<Item = (Node, usize)> + '_ {
        self.use_list(n).map(|(at, user)| (user, (at - self.data(user).first_input) as usize))
    }

    /// The nodes that have this one as an operand, once for each use.
    #[inline]
    pub fn users(&self, n: Node) -> impl Iterator<Item = Node> + '_ {
        self.use_list(n).map(|(_, user)| user)
    }

    #[inline]
    fn use_list(&self, n: Node) -> impl Iterator<Item = (u32, Node)> + '_ {
        let mut next = self.data(n).first_use;
        std::iter::from_fn(move || {
            let link = self.uses.get(next as usize)?;
            Some((std::mem::replace(&mut next, link.next), link.user))
        })
    }

    /// Is the node an operand of any other?
    #[inline]
    pub fn is_used(&self, n: Node) -> bool {
        self.data(n).first_use != NO_USE
    }

    /// The user of a node that has exactly one use.
    #[inline]
    pub fn only_user(&self, n: Node) -> Option<Node> {
        self.uses.get(self.data(n).first_use as usize).filter(|link| link.next == NO_USE).map(|link| link.user)
    }

    /// The nodes that lie in a block, without the block itself: Phis first, then the others mostly after their operands.
    #[inline]
    pub fn members(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.ring(block, |siblings| siblings.next)
    }

    /// The members of a block, the last first.
    #[inline]
    pub fn members_backwards(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.ring(block, |siblings| siblings.previous)
    }

    /// The members of these blocks whose op has one of these flags, block by block.
    pub fn members_of_class(&self, blocks: &[Node], class: OpFlags) -> Vec<Node> {
        self.members_where(blocks, |op| self.cx.op_info(op).flags.intersects(class))
    }

    /// The members of these blocks whose op is wanted, block by block.
    #[inline]
    pub fn members_where(&self, blocks: &[Node], wanted: impl Fn(Op) -> bool) -> Vec<Node> {
        let mut found = Vec::with_capacity(self.live / 2);
        for &block in blocks {
            for n in self.members(block) {
                push_if(&mut found, n, wanted(self.op(n)));
            }
        }
        found
    }

    #[inline]
    pub(in crate::ir) fn ring(
        &self,
        block: Node,
        step: impl Fn(Siblings) -> Node + 'static,
    ) -> impl Iterator<Item = Node> {
        let (mut at, is_block) = (block, self.op(block) == Op::Block);
        std::iter::from_fn(move || {
            at = step(self.siblings[at.index()]);
            (at != block && is_block).then_some(at)
        })
    }

    /// The slots of the frame.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot> + use<> {
        (0..self.frame.len() as u32).map(Slot)
    }

    /// The frame entity in a slot.
    #[inline]
    pub fn local(&self, slot: Slot) -> Local {
        self.frame[slot.index()]
    }
}

#[cold]
fn stale(n: Node) -> ! {
    panic!("stale handle: {n} belongs to another graph, or to this one before it was compacted")
}
