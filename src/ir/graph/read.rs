//! A function's graph, and the basic ways to read it.

use std::sync::Arc;

use slotmap::Key;

use super::cache::Cache;
use super::node::{INDEX_BITS, Tag, stale_handle};
use super::runs::Runs;
use super::storage::{NO_USE, NewNode, NodeData, Use};
use crate::ir::{
    Attr, AttrKind, CallFlags, Context, Entity, Mode, Node, Op, OpInfo, Position, Sig, Signature, Text, Type,
    ValueNumbers,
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
    pub(in crate::ir) tag: Tag,
    pub(in crate::ir) nodes: Vec<NodeData>,
    pub(in crate::ir) runs: Runs,
    /// For each node, one more than the number of its interned position. With 0, and past the end, it has none.
    pub(in crate::ir) positions: Vec<u32>,
    /// The operands of all nodes; each node owns a range, and `Node::NONE` fills the gaps.
    pub(in crate::ir) inputs: Vec<Node>,
    /// For each place in `inputs`, its link in the use-list of the operand.
    pub(in crate::ir) uses: Vec<Use>,
    /// The number of nodes that were not deleted.
    pub(in crate::ir) live: usize,
    /// Some node may be [hoisted](Self::is_hoisted).
    pub(in crate::ir) has_hoisted: bool,
    pub(in crate::ir) frame: Vec<Local>,
    /// Finds the existing node for a constant.
    pub(in crate::ir) leaves: ValueNumbers,
    pub(in crate::ir) repeats_leaves: bool,
    pub(in crate::ir) is_vouched_for: bool,
    pub(in crate::ir) cache: Cache,
}

/// Every graph begins with the start block, the end block, Start and End, and keeps them.
const ANCHORS: usize = 4;

impl Graph {
    /// The most nodes that a function can be given between two compactions.
    pub const NODE_LIMIT: usize = 1 << INDEX_BITS;

    pub(in crate::ir) fn new(cx: Arc<Context>, entity: Entity, signature: Sig) -> Graph {
        let mut g = Graph {
            cx,
            entity,
            signature,
            tag: Tag::from_seed(entity.data().as_ffi() as u32),
            nodes: Vec::new(),
            runs: Runs::default(),
            positions: Vec::new(),
            inputs: Vec::new(),
            uses: Vec::new(),
            live: 0,
            has_hoisted: false,
            frame: Vec::new(),
            leaves: ValueNumbers::default(),
            repeats_leaves: false,
            is_vouched_for: false,
            cache: Cache::default(),
        };
        let anchor = |op, mode, block| NewNode { op, mode, attr: 0, position: 0, block, before: block };
        g.push_node(anchor(Op::Block, Mode::BB, g.start_block()), &[]);
        g.push_node(anchor(Op::Block, Mode::BB, g.end_block()), &[]);
        g.push_node(anchor(Op::Start, Mode::T, g.start_block()), &[]);
        g.push_node(anchor(Op::End, Mode::X, g.end_block()), &[]);
        g
    }

    #[inline]
    pub(in crate::ir) fn handle(&self, index: usize) -> Node {
        self.tag.handle(index)
    }

    #[inline]
    pub(in crate::ir) fn data(&self, n: Node) -> &NodeData {
        match self.nodes.get(self.tag.place(n)) {
            Some(data) => data,
            None => stale_handle(n),
        }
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

    /// Why passes leave the function as it is: it is `naked`, marked `optnone`, or only carried.
    pub fn reason_to_skip(&self) -> Option<&'static str> {
        let flags = self.signature().flags;
        if let Some(unmodelled) = self.unmodelled() {
            Some(unmodelled.name())
        } else if flags.contains(CallFlags::NAKED) {
            Some("naked")
        } else if flags.contains(CallFlags::OPT_NONE) {
            Some("optnone")
        } else {
            None
        }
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

    /// The four nodes that every graph has: the start block, the end block, Start and End.
    pub fn anchors(&self) -> [Node; ANCHORS] {
        [self.start_block(), self.end_block(), self.start(), self.end()]
    }

    /// Is this one of the [`anchors`](Self::anchors)?
    pub fn is_anchor(&self, n: Node) -> bool {
        n.index() < ANCHORS
    }

    /// Has somebody [vouched](crate::ir::Edit::vouch) that the graph, as it is now, keeps every rule of the IR?
    pub fn is_vouched_for(&self) -> bool {
        self.is_vouched_for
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
        let n = self.handle(index);
        (index < self.id_bound() && self.is_live(n)).then_some(n)
    }

    /// The nodes that were not replaced or dropped, by index. Between passes, all are reachable from End.
    #[inline]
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + '_ {
        (0..self.id_bound()).map(|index| self.handle(index)).filter(|&n| self.is_live(n))
    }

    /// Is this a current handle of a node that was not replaced or dropped?
    #[inline]
    pub fn is_live(&self, n: Node) -> bool {
        self.nodes.get(self.tag.place(n)).is_some_and(|data| data.op != Op::Deleted)
    }

    /// Is this a current handle of this graph, whether its node still lives or not?
    #[inline]
    pub fn has_issued(&self, n: Node) -> bool {
        self.tag.place(n) < self.nodes.len()
    }

    /// The node itself while it lives; else the live node that has replaced it; `None` if it was dropped.
    #[inline]
    pub fn resolve(&self, mut n: Node) -> Option<Node> {
        while self.op(n) == Op::Deleted {
            n = self.data(n).replacement()?;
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
    #[inline]
    pub fn position(&self, n: Node) -> Option<Position> {
        self.position_of_number(self.position_number(n))
    }

    #[inline(always)]
    pub(in crate::ir) fn position_number(&self, n: Node) -> u32 {
        self.positions.get(self.tag.place(n)).copied().unwrap_or(0)
    }

    /// A node stores its position as one more than the number of the interned one, or as 0 if it has none.
    #[inline]
    pub(in crate::ir) fn number_of_position(&self, position: Option<Position>) -> u32 {
        position.map_or(0, |position| self.cx.positions.intern(position) + 1)
    }

    #[inline]
    pub(in crate::ir) fn position_of_number(&self, number: u32) -> Option<Position> {
        Some(*self.cx.positions.get(number.checked_sub(1)?))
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
        let places = self.uses.iter().zip(&self.inputs);
        places.filter(|&(_, &input)| input != Node::NONE).map(|(link, &input)| (link.user, input))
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

    /// The place of each use in the pool, and the user.
    #[inline]
    fn use_list(&self, n: Node) -> impl Iterator<Item = (u32, Node)> + '_ {
        let mut next = self.data(n).first_use;
        std::iter::from_fn(move || {
            let at = next;
            let link = self.uses.get(at as usize)?;
            next = link.next;
            Some((at, link.user))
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
        let first = self.uses.get(self.data(n).first_use as usize)?;
        (first.next == NO_USE).then_some(first.user)
    }

    /// The nodes that lie in a block, without the block itself: Phis first, then the others mostly after their operands.
    #[inline]
    pub fn members(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.ring(block, |data| data.next)
    }

    /// The members of a block, the last first.
    #[inline]
    pub fn members_backwards(&self, block: Node) -> impl Iterator<Item = Node> + '_ {
        self.ring(block, |data| data.previous)
    }

    /// Goes once round the ring that a block forms with its members. Any other node has no members.
    #[inline]
    fn ring(&self, block: Node, step: impl Fn(&NodeData) -> Node + 'static) -> impl Iterator<Item = Node> {
        let head = self.data(block);
        let mut next = if head.op == Op::Block { step(head) } else { block };
        std::iter::from_fn(move || {
            let n = next;
            if n == block {
                return None;
            }
            next = step(self.data(n));
            Some(n)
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
