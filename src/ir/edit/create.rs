//! The primitives that make nodes.

use super::Edit;
use crate::ir::graph::storage::{NewNode, NodeData};
use crate::ir::{Attr, Graph, Mode, Node, Op, OpFlags, Original, Position, Topics};

const ATTRIBUTE_FITS: &str = "a node has the attribute that its op takes";

impl Edit<'_> {
    /// Creates a node in the current block, just as given. A Proj goes to the block of its tuple, and a leaf such as
    /// a Const to the start block.
    #[inline(always)]
    pub fn create(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: Attr) -> Node {
        let Some(word) = self.pack(op, mode, attr) else { return self.misfit(ATTRIBUTE_FITS) };
        let n = self.create_packed(op, mode, inputs, word);
        if self.graph.has_hoisted {
            self.promises_after_uses(n);
        }
        n
    }

    /// The leaf of this op, mode and attribute; it is created only if the graph has none.
    pub fn leaf(&mut self, op: Op, mode: Mode, attr: Attr) -> Node {
        let Some(word) = self.pack(op, mode, attr) else { return self.misfit(ATTRIBUTE_FITS) };
        match self.find_leaf(op, mode, word) {
            Some(known) => known,
            None => self.create_packed(op, mode, &[], word),
        }
    }

    /// Creates a copy of `n` of the graph `source`, which belongs to the same program, with other operands. It and
    /// the next new nodes get the source position of `n`. Observers hear where it comes from.
    ///
    /// The copy promises what `n` does. If it runs where `n` would not, or on other values, call
    /// [`withdraw_promises`](Self::withdraw_promises).
    pub fn copy_of(&mut self, source: &Graph, n: Node, inputs: &[Node]) -> Node {
        self.cursor.position = source.position_number(n);
        self.copy_with_current_position(source, n, inputs)
    }

    /// Like [`copy_of`](Self::copy_of), with another source position.
    #[inline]
    pub fn copy_to_position(&mut self, source: &Graph, n: Node, inputs: &[Node], position: Option<Position>) -> Node {
        self.set_position(position);
        self.copy_with_current_position(source, n, inputs)
    }

    #[inline]
    fn copy_with_current_position(&mut self, source: &Graph, n: Node, inputs: &[Node]) -> Node {
        let data = source.data(n);
        let copy = self.create_copy(data, inputs);
        self.note_copy(copy, Original { function: source.entity(), node: n });
        copy
    }

    /// Like [`copy_of`](Self::copy_of), for a node of this graph.
    pub fn copy(&mut self, n: Node, inputs: &[Node]) -> Node {
        if !self.check_live(n) {
            return self.misfit("operands are live");
        }
        let data = *self.data(n);
        self.cursor.position = self.position_number(n);
        let copy = self.create_copy(&data, inputs);
        self.note_copy(copy, Original { function: self.entity(), node: n });
        copy
    }

    /// A copy needs its operands just where its original does, so they keep their promises.
    #[inline(always)]
    fn create_copy(&mut self, original: &NodeData, inputs: &[Node]) -> Node {
        let copy = self.create_packed(original.op, original.mode, inputs, original.attr);
        self.promises_after_copy(copy, original.promised);
        copy
    }

    /// Reports that `copy`, which the pass has made in a way of its own, stands for `original`.
    #[inline]
    pub fn note_copy(&mut self, copy: Node, original: Original) {
        self.tell_about(Topics::COPIES, |hooks, g, cause| hooks.node_copied(g, copy, original, cause));
    }

    /// The word that stands for an attribute, if it is of the kind that the op takes.
    #[inline(always)]
    pub(super) fn pack(&self, op: Op, mode: Mode, attr: Attr) -> Option<u64> {
        let cx = self.context();
        attr.pack(cx.op_info(op).attr, mode, cx)
    }

    /// Fails, and gives a stand-in for a node that cannot be made.
    #[cold]
    fn misfit(&mut self, rule: &'static str) -> Node {
        let bad = self.create_packed(Op::Bad, Mode::T, &[], 0);
        self.fail(bad, rule);
        bad
    }

    #[inline(always)]
    fn create_packed(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64) -> Node {
        match (op, inputs) {
            (Op::Proj, &[tuple]) => self.create_common::<{ Op::Proj.0 }, 1>(mode, [tuple], attr),
            (Op::Load, &[memory, pointer]) => self.create_common::<{ Op::Load.0 }, 2>(mode, [memory, pointer], attr),
            _ => self.create_other(op, mode, inputs, attr),
        }
    }

    #[inline(never)]
    fn create_other(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64) -> Node {
        match (op, inputs) {
            (Op::Store, &[a, b, c]) => self.create_common::<{ Op::Store.0 }, 3>(mode, [a, b, c], attr),
            (Op::Add, &[a, b]) => self.create_common::<{ Op::Add.0 }, 2>(mode, [a, b], attr),
            (Op::Cmp, &[a, b]) => self.create_common::<{ Op::Cmp.0 }, 2>(mode, [a, b], attr),
            (Op::Block, &[edge]) => self.create_common::<{ Op::Block.0 }, 1>(mode, [edge], attr),
            (Op::Cond, &[selector]) => self.create_common::<{ Op::Cond.0 }, 1>(mode, [selector], attr),
            (Op::Conv, &[value]) => self.create_common::<{ Op::Conv.0 }, 1>(mode, [value], attr),
            (Op::Member, &[pointer]) => self.create_common::<{ Op::Member.0 }, 1>(mode, [pointer], attr),
            (Op::Const, []) => self.create_common::<{ Op::Const.0 }, 0>(mode, [], attr),
            (Op::Jmp, []) => self.create_common::<{ Op::Jmp.0 }, 0>(mode, [], attr),
            _ => self.create_rare(op, mode, inputs, attr),
        }
    }

    /// A few ops make up most nodes. Each gets a copy of `add_node` in which it and its number of operands are constants.
    #[inline(never)]
    fn create_common<const OP: u16, const COUNT: usize>(
        &mut self,
        mode: Mode,
        inputs: [Node; COUNT],
        attr: u64,
    ) -> Node {
        self.add_node(Op(OP), mode, &inputs, attr)
    }

    #[inline(never)]
    fn create_rare(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64) -> Node {
        self.add_node(op, mode, inputs, attr)
    }

    #[inline(always)]
    fn add_node(&mut self, op: Op, mode: Mode, inputs: &[Node], attr: u64) -> Node {
        if self.id_bound() >= Graph::NODE_LIMIT {
            self.fail(self.start(), "a function gets at most 2^25 nodes between two compactions");
            return self.start();
        }
        for &input in inputs {
            if !self.check_live(input) {
                return self.misfit("operands are live");
            }
        }
        let is_leaf = self.context().op_flags(op).contains(OpFlags::LEAF);
        let block = match self.home_of(op, is_leaf, inputs) {
            Ok(block) => block,
            Err(rule) => return self.misfit(rule),
        };
        let before = match self.cursor.before {
            Some(before) if self.is_live(before) && self.block(before) == block => before,
            _ => block,
        };
        let position = if is_leaf { 0 } else { self.cursor.position };
        let n = self.graph.push_node(NewNode { op, mode, attr, position, block, before }, inputs);
        self.graph.cache.note_edit(mode.shapes_control_flow());
        if is_leaf {
            self.graph.remember_leaf(n);
        }
        if let Err(rule) = self.check_as(op, mode, inputs, n) {
            // Observers may rely on the rules, so they never see this node.
            self.fail(n, rule);
            self.graph.delete(n, None, &mut Vec::new());
            return self.misfit(rule);
        }
        self.tell_about(Topics::NODES, |hooks, g, cause| hooks.node_created(g, n, cause));
        n
    }

    /// The block to which a new node goes.
    #[inline(always)]
    fn home_of(&self, op: Op, is_leaf: bool, inputs: &[Node]) -> Result<Node, &'static str> {
        let current = self.cursor.block;
        match (op, inputs) {
            (Op::Proj, &[tuple]) => Ok(self.block(tuple)),
            (Op::Deleted, _) => Err("an op is registered before it is used"),
            (Op::Start | Op::End, _) => Err("a graph has one Start and one End"),
            _ if is_leaf || op == Op::Block => Ok(self.start_block()),
            _ if self.is_live(current) && self.op(current) == Op::Block => Ok(current),
            _ => Err("a node lies in a live Block"),
        }
    }
}
