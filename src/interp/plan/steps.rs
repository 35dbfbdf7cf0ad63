//! What a plan consists of.

use std::cell::Cell;

use super::registers::{Operand, Register};
use crate::ir::{Layout, Map, Node, NodeMap, Signature, Slot, View};

/// An index into [`Plan::edges`]. One beyond them stands for an edge that the graph does not have.
pub(in crate::interp) type EdgeIndex = u32;

pub(super) const NO_EDGE: EdgeIndex = EdgeIndex::MAX;

/// A plain Load or Store of a little-endian scalar that fills its bytes.
#[derive(Clone, Copy)]
pub(in crate::interp) struct Access {
    pub pointer: Register,
    pub value: Register,
}

/// The common nodes have steps that work on single words. All others are [`Step::General`].
#[derive(Clone, Copy)]
pub(in crate::interp) enum Step {
    /// A pure op of two operands, or of one that is given twice.
    Compute {
        function: fn(u64, u64) -> u64,
        left: Register,
        right: Register,
        result: Register,
    },
    /// A Sel, or a pure builtin, whose missing arguments repeat the first.
    ComputeThree {
        function: fn(u64, u64, u64) -> u64,
        arguments: [Register; 3],
        result: Register,
    },
    /// The function gives `None` if the division traps.
    Divide {
        function: fn(u64, u64) -> Option<u64>,
        dividend: Register,
        divisor: Register,
        result: Register,
    },
    Select {
        selector: Register,
        if_false: Register,
        if_true: Register,
        result: Register,
    },
    Load1(Access),
    Load2(Access),
    Load4(Access),
    Load8(Access),
    Store1(Access),
    Store2(Access),
    Store4(Access),
    Store8(Access),
    Jump(EdgeIndex),
    Branch {
        selector: Register,
        if_false: EdgeIndex,
        if_true: EdgeIndex,
    },
    /// A Switch or IJmp, with an index into [`Plan::tables`]. If the table has no answer, the step is a general one.
    Table {
        selector: Register,
        table: u32,
    },
    /// With an index into [`Plan::calls`].
    Call(u32),
    /// With an index into [`Plan::returns`].
    Return(u32),
    /// The node is executed as the graph describes it.
    General,
    /// The node's value is shown to the watcher.
    Watch,
    /// The node's promises are checked.
    Check,
}

pub(in crate::interp) struct Move {
    pub to: Register,
    pub from: Register,
}

/// A way into a block.
pub(in crate::interp) struct Edge {
    pub block: Node,
    pub first_step: usize,
    /// The nodes of the block, with itself.
    pub cost: u64,
    /// What gives the block's Phis their values, in an order in which they can be done one by one.
    pub moves: Vec<Move>,
    pub taken: Cell<u64>,
}

/// The edges for the selectors from `first` on.
pub(in crate::interp) struct JumpTable {
    pub first: u64,
    pub edges: Vec<EdgeIndex>,
}

/// A Call, or an opaque node that calls an intrinsic.
pub(in crate::interp) struct CallSite<'p> {
    pub callee: Register,
    /// An intrinsic's call has none.
    pub signature: Option<&'p Signature>,
    pub arguments: Vec<Operand>,
    /// The registers of all arguments.
    pub words: Vec<Register>,
    /// They lie one after the other.
    pub results: Vec<Operand>,
    pub unwind: Option<EdgeIndex>,
    /// The address of the last callee that was found to fit the signature.
    pub checked: Cell<u64>,
}

/// A slot that the function uses.
pub(in crate::interp) struct FrameSlot {
    pub slot: Slot,
    pub layout: Layout,
    /// The register of its address.
    pub register: Register,
    /// It is dead until a marker starts its lifetime.
    pub starts_dead: bool,
}

/// A function's registers begin with its parameters, and its constants follow.
pub(in crate::interp) struct Plan<'p> {
    pub g: View<'p>,
    pub signature: &'p Signature,
    pub steps: Vec<Step>,
    /// The node of each step.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// By the node that ends a block and the number of its Proj.
    pub numbered_edges: Map<(Node, u32), EdgeIndex>,
    pub tables: Vec<JumpTable>,
    pub calls: Vec<CallSite<'p>>,
    /// For each Return, the registers of all its results.
    pub returns: Vec<Vec<Register>>,
    pub parameters: Vec<Operand>,
    pub parameter_words: usize,
    pub constants: Vec<u64>,
    pub register_count: usize,
    /// The register of each value, and of each tuple's first result.
    pub places: NodeMap<Register>,
    pub slots: Vec<FrameSlot>,
}

impl Plan<'_> {
    /// The edge by which a call enters the start block.
    pub const ENTRY: EdgeIndex = 0;
    /// How far the second result of a DivMod or a Builtin lies behind the first.
    pub const SECOND_RESULT: Register = 2;

    pub fn operand(&self, n: Node) -> Operand {
        Operand { register: self.places[n], mode: self.g.mode(n) }
    }

    pub fn edge_numbered(&self, terminator: Node, number: u32) -> EdgeIndex {
        self.numbered_edges.get(&(terminator, number)).copied().unwrap_or(NO_EDGE)
    }

    /// Each block, with how often it was entered.
    pub fn entered(&self) -> impl Iterator<Item = (Node, u64)> + use<> {
        let mut blocks = std::collections::BTreeMap::new();
        for edge in &self.edges {
            *blocks.entry(edge.block).or_default() += edge.taken.get();
        }
        blocks.into_iter()
    }
}
