//! The parts of a report that cover a whole run.

use serde::{Deserialize, Serialize};

use super::combine::{Combine, Key, Named, combined, is_default};
use super::counts::Counts;
use crate::stats::names::title;

combined! {
    /// The numbers of one function, or of all together.
    Numbers {
        /// The nodes that End reaches, by opcode.
        alive: Counts,
        /// The nodes that were created.
        created: Counts,
        /// The nodes that were replaced by another.
        replaced: Counts,
        /// The nodes that were replaced or dropped; in the total also those of freed graphs.
        removed: Counts,
        /// The operands of the alive nodes.
        edges: i64,
        /// The alive Calls.
        calls: i64,
        /// Those whose callee is no Address.
        indirect_calls: i64,
        /// Those whose callee is an Address of something that the program does not define.
        external_calls: i64,
        /// The nodes of pointer mode.
        address_nodes: i64,
        /// The other nodes that only address computations use.
        address_only_nodes: i64,
        /// The Loads by what they point into: `global`, `frame`, `parameter` or `other`.
        #[serde(skip_serializing_if = "is_default")]
        loads: Counts,
        /// The Stores, likewise.
        #[serde(skip_serializing_if = "is_default")]
        stores: Counts,
        /// The walks of passes over all nodes.
        walks: i64,
        /// Their walks over all nodes, block by block.
        block_wise_walks: i64,
        /// Their walks over the blocks alone.
        block_walks: i64,
        /// How often it was inlined.
        #[serde(skip_serializing_if = "is_default")]
        times_inlined: i64,
        /// The calls that were inlined into it.
        #[serde(skip_serializing_if = "is_default")]
        calls_inlined: i64,
        /// The products that became induction variables.
        #[serde(skip_serializing_if = "is_default")]
        strength_reductions: i64,
        /// The tail calls of itself that became jumps.
        #[serde(skip_serializing_if = "is_default")]
        tail_recursions: i64,
        /// The Mul, Div, Mod and DivMod nodes with a constant that were replaced.
        #[serde(skip_serializing_if = "is_default")]
        constant_operations: i64,
        /// What passes have counted with [`Edit::count`](crate::ir::Edit::count), by name.
        #[serde(skip_serializing_if = "is_default")]
        counters: Counts,
        /// The nodes that a run of the program executed, by opcode.
        #[serde(skip_serializing_if = "is_default")]
        executed: Counts,
    }
}

combined! {
    /// What one pass did to one function.
    Changes named {
        /// The nodes that it created, by opcode.
        created: Counts,
        /// The nodes that it removed.
        removed: Counts,
    }
}

combined! {
    /// What one pass did in all its runs. What an inner pass does counts for that one.
    PassReport named {
        /// Its runs on functions.
        runs: i64,
        /// Its rewrites, by name.
        rules: Counts,
        /// The nodes that it left alone, by reason.
        declined: Counts,
        /// Its own counters, by name.
        #[serde(skip_serializing_if = "is_default")]
        counters: Counts,
        /// The remarks that it made on nodes, by name.
        #[serde(skip_serializing_if = "is_default")]
        remarks: Counts,
        /// The nodes that it created, by opcode.
        created: Counts,
        /// The nodes that it removed.
        removed: Counts,
    }
}

combined! {
    /// What the rewrites of one [`Kind`](crate::ir::Kind) did.
    KindReport named {
        /// How many there were.
        rewrites: i64,
        /// The nodes that they removed, by opcode.
        removed: Counts,
    }
}

combined! {
    /// The functions that pipelines took up.
    Attempts {
        /// All of them.
        attempted: i64,
        /// Those that the passes ran on.
        optimised: i64,
        /// The others, by reason.
        skipped: Counts,
    }
}

combined! {
    /// The calls that the inliner considered.
    Inlining {
        /// All of them. They are counted as the inliner takes them up, apart from their outcomes.
        attempted: i64,
        /// Those that it inlined.
        inlined: i64,
        /// The others, by reason.
        refused: Counts,
    }
}

combined! {
    /// The connected pieces that the computations of each block fall into. Constants, Phis, memory and control
    /// connect nothing.
    Dags {
        /// How many there are.
        count: i64,
        /// Those in which no node is used twice.
        trees: i64,
        /// Their nodes.
        nodes: i64,
        /// The DAGs by their number of nodes.
        by_size: Counts,
        /// The blocks by their number of DAGs.
        per_block: Counts,
    }
}

combined! {
    /// The common shapes of a program.
    Shapes {
        /// The expressions, such as `Add(Mul(Const, _), _)`, by how many nodes are their root. A `_` is a value from
        /// deeper down, from another block, or from a Phi, call or parameter.
        patterns: Counts,
        /// The DAGs.
        dags: Dags,
        /// The integer Consts by the bits that they need, a sign bit included if they are negative.
        constant_bits: Counts,
        /// The Calls by their number of arguments.
        call_arguments: Counts,
    }
}

/// One change that a pass made to the functions and variables of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EntityChange {
    /// The linker's name of the entity after the change.
    pub name: String,
    /// The input that it is from; see [`Report::of_file`](super::Report::of_file).
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// `function`, `variable`, `alias` or `label`.
    pub entity: Key,
    /// `added`, `renamed`, `retyped`, `changed` or `removed`.
    pub change: Key,
    /// Its name before, if it was renamed.
    #[serde(skip_serializing_if = "is_default")]
    pub old_name: String,
    /// The pass; empty outside of any.
    pub pass: Key,
    /// The rewrite; empty outside of any.
    pub rule: Key,
}

impl EntityChange {
    /// What happened, such as `removed` or `renamed from f`.
    pub fn what(&self) -> String {
        if self.old_name.is_empty() {
            self.change.to_string()
        } else {
            format!("{} from {}", self.change, title(&self.old_name))
        }
    }

    /// The pass and the rewrite, as `pass/rule`.
    pub fn cause(&self) -> String {
        format!("{}/{}", self.pass, self.rule).trim_matches('/').to_owned()
    }
}

impl Numbers {
    /// The single numbers, by name.
    pub fn scalars(&self) -> [(&'static str, i64); 14] {
        [
            ("edges", self.edges),
            ("calls", self.calls),
            ("indirect_calls", self.indirect_calls),
            ("external_calls", self.external_calls),
            ("address_nodes", self.address_nodes),
            ("address_only_nodes", self.address_only_nodes),
            ("walks", self.walks),
            ("block_wise_walks", self.block_wise_walks),
            ("block_walks", self.block_walks),
            ("times_inlined", self.times_inlined),
            ("calls_inlined", self.calls_inlined),
            ("strength_reductions", self.strength_reductions),
            ("tail_recursions", self.tail_recursions),
            ("constant_operations", self.constant_operations),
        ]
    }

    /// The numbers of a deleted function as they count in a total: its census is gone, and its nodes are removed.
    pub fn as_deleted(&self) -> Numbers {
        Numbers {
            alive: Counts::default(),
            removed: self.removed.plus(&self.alive),
            edges: 0,
            calls: 0,
            indirect_calls: 0,
            external_calls: 0,
            address_nodes: 0,
            address_only_nodes: 0,
            loads: Counts::default(),
            stores: Counts::default(),
            ..self.clone()
        }
    }
}
