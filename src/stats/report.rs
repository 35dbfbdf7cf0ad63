//! The report: plain data, which is also the JSON format.

use serde::{Deserialize, Serialize};

use super::counts::{Combine, combined};
use super::{Counts, Key, Shapes, TimerReport};
use crate::ir::Map;
use crate::{InputError, Result};

#[inline]
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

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
        /// The nodes that the interpreter executed, by opcode.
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
        /// All of them.
        attempted: i64,
        /// Those that it inlined.
        inlined: i64,
        /// The others, by reason.
        refused: Counts,
    }
}

/// The nodes and edges of one block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BlockReport {
    /// The index of the Block node.
    pub id: u32,
    /// The nodes in it.
    pub nodes: u32,
    /// Their operands that lie in it too.
    pub internal: u32,
    /// Their other operands, and its predecessors.
    pub incoming: u32,
    /// The uses of its nodes from other blocks, and its control edges.
    pub outgoing: u32,
    /// How often the interpreter entered it.
    #[serde(skip_serializing_if = "is_default")]
    pub executed: u64,
}

/// What the inliner decided about one call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Remark {
    /// The index that the Call had then.
    pub node: u32,
    /// The function called; empty if the call is indirect.
    pub callee: String,
    /// `inlined`, or the reason why not.
    pub outcome: Key,
    /// The caller's nodes, with the calls that had been accepted before.
    pub caller_size: u64,
    /// The callee's nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub callee_size: u64,
    /// The most nodes that the policy allowed the callee; 0 if it was not asked.
    #[serde(skip_serializing_if = "is_default")]
    pub budget: u64,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
}

impl Remark {
    /// The remark as one line of `key=value` pairs, with strings quoted as in JSON.
    pub fn line(&self, caller: &str) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let Remark { node, outcome, caller_size, callee_size, budget, .. } = self;
        let (caller, callee, at) = (quoted(caller), quoted(&self.callee), quoted(&self.position));
        format!(
            "outcome={outcome} caller={caller} callee={callee} node=n{node} caller_size={caller_size} \
             callee_size={callee_size} budget={budget} at={at}"
        )
    }
}

/// The row of one function. It dereferences to its [`Numbers`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FunctionReport {
    /// The linker's name.
    pub name: String,
    /// The author's name, if that is another.
    #[serde(skip_serializing_if = "is_default")]
    pub demangled: Option<String>,
    /// The input that it is from; see [`Report::of_file`].
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// Its graph was freed. The row has its last census.
    pub deleted: bool,
    /// It has no Call.
    pub leaf: bool,
    /// It calls itself directly.
    pub recursive: bool,
    /// It calls itself by way of another function.
    pub mutually_recursive: bool,
    /// It is neither leaf nor recursive, and the block of every Call dominates the end block.
    pub chain_call: bool,
    /// Its numbers.
    #[serde(flatten)]
    pub numbers: Numbers,
    /// Its blocks.
    pub blocks: Vec<BlockReport>,
    /// Its calls that the inliner considered.
    #[serde(skip_serializing_if = "is_default")]
    pub remarks: Vec<Remark>,
    /// What each pass did to it, on request.
    #[serde(skip_serializing_if = "is_default")]
    pub passes: Vec<Changes>,
}

impl std::ops::Deref for FunctionReport {
    type Target = Numbers;

    fn deref(&self) -> &Numbers {
        &self.numbers
    }
}

impl FunctionReport {
    /// The flags that are set, by name.
    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("deleted", self.deleted),
            ("leaf", self.leaf),
            ("recursive", self.recursive),
            ("mutually_recursive", self.mutually_recursive),
            ("chain_call", self.chain_call),
        ];
        flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0)
    }

    /// The author's name, or else the linker's.
    pub fn title(&self) -> &str {
        self.demangled.as_deref().unwrap_or(&self.name)
    }
}

/// All statistics of a run. It prints as the summary of [`Simple`](crate::dump::Simple).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    version: Version,
    // `Json` relies on this place.
    /// A row for each function that has or had a graph.
    pub functions: Vec<FunctionReport>,
    /// The sum over all functions. What the census counts is summed over those that are not deleted.
    pub total: Numbers,
    /// The passes, in the order in which they first ran.
    #[serde(default)]
    pub passes: Vec<PassReport>,
    /// The kinds of optimisation.
    #[serde(default)]
    pub optimisations: Vec<KindReport>,
    /// The functions that pipelines took up.
    #[serde(default)]
    pub attempts: Attempts,
    /// The calls that the inliner considered.
    #[serde(default)]
    pub inlining: Inlining,
    /// Common expressions, constants and calls, on request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shapes: Option<Shapes>,
    /// Where the time went. Nothing else in a report depends on the clock or the number of threads.
    #[serde(default)]
    pub timers: TimerReport,
}

/// The version of the JSON format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> u32 {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(number: u32) -> Result<Version, String> {
        if number == u32::from(Version) {
            Ok(Version)
        } else {
            Err(format!("this irscope cannot read reports of version {number}"))
        }
    }
}

impl Report {
    /// Reads a report that [`Json`](crate::dump::Json) wrote. `file` names it in errors.
    pub fn from_json(file: &str, text: &[u8]) -> Result<Report> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        serde_json::from_slice(text).map_err(|error| {
            let line: usize =
                text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
            let message = error.to_string();
            let message = message.split(" at line ").next().unwrap_or_default();
            InputError::at(file, text, line + error.column().saturating_sub(1), format!("not a report: {message}"))
                .into()
        })
    }

    /// The row of the function of this linker's or author's name.
    pub fn function(&self, name: &str) -> Option<&FunctionReport> {
        self.functions.iter().find(|function| function.name == name || function.title() == name)
    }

    /// The row of a pass.
    pub fn pass(&self, name: &str) -> Option<&PassReport> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    /// How often each rewrite was made, in any pass.
    pub fn rules(&self) -> Counts {
        self.passes.iter().flat_map(|pass| pass.rules.iter()).map(|(name, count)| (name.to_owned(), count)).collect()
    }

    /// Says of each function that it is from this input, which tells equal names apart after a merge.
    pub fn of_file(mut self, file: &str) -> Report {
        self.functions.iter_mut().for_each(|function| file.clone_into(&mut function.file));
        self
    }

    /// A copy without the rows of the functions.
    pub fn without_functions(&self) -> Report {
        let mut copy = Report::default();
        copy.combine_totals(self, 1);
        copy.timers.functions.clone_from(&self.timers.functions);
        copy
    }

    fn combine_totals(&mut self, other: &Report, sign: i64) {
        self.total.combine(&other.total, sign);
        self.passes.combine(&other.passes, sign);
        self.optimisations.combine(&other.optimisations, sign);
        self.attempts.combine(&other.attempts, sign);
        self.inlining.combine(&other.inlining, sign);
        self.shapes.combine(&other.shapes, sign);
        self.timers.tree.combine(&other.timers.tree, sign);
    }

    /// Adds the report of another program. Every number adds up exactly, and the functions are listed after ours.
    pub fn merge(&mut self, other: Report) {
        self.combine_totals(&other, 1);
        self.timers.functions.extend(other.timers.functions);
        self.functions.extend(other.functions);
    }

    /// What has changed since `before`, a report on the same program. Functions are paired by name, in order; one that
    /// is deleted has no alive nodes. Blocks, remarks and the times of single functions are left out.
    pub fn since(&self, before: &Report) -> Report {
        let mut change = Report::default();
        let mut places = Map::<(&str, usize), usize>::default();
        for (report, sign) in [(self, 1), (before, -1)] {
            change.combine_totals(report, sign);
            let mut seen = Map::<&str, usize>::default();
            for function in &report.functions {
                let occurrence = *seen.entry(&function.name).and_modify(|count| *count += 1).or_default();
                let place = *places.entry((&function.name, occurrence)).or_insert_with(|| {
                    let (numbers, blocks, remarks, passes) = Default::default();
                    change.functions.push(FunctionReport { numbers, blocks, remarks, passes, ..function.clone() });
                    change.functions.len() - 1
                });
                let row = &mut change.functions[place];
                row.numbers.combine(&function.numbers.counted(function.deleted), sign);
                row.passes.combine(&function.passes, sign);
            }
        }
        change
    }
}

impl Numbers {
    /// The single numbers, by name.
    pub fn scalars(&self) -> [(&'static str, i64); 14] {
        macro_rules! by_name {
            ($($field:ident)*) => { [$((stringify!($field), self.$field)),*] };
        }
        by_name!(edges calls indirect_calls external_calls address_nodes address_only_nodes walks block_wise_walks block_walks
            times_inlined calls_inlined strength_reductions tail_recursions constant_operations)
    }

    /// The numbers as they count in a total, where the nodes of a deleted function are removed.
    pub(super) fn counted(&self, is_deleted: bool) -> std::borrow::Cow<'_, Numbers> {
        if !is_deleted {
            return std::borrow::Cow::Borrowed(self);
        }
        let (alive, edges, calls, indirect_calls, external_calls, address_nodes, address_only_nodes, loads, stores) =
            Default::default();
        let mut events = Numbers {
            alive,
            edges,
            calls,
            indirect_calls,
            external_calls,
            address_nodes,
            address_only_nodes,
            loads,
            stores,
            ..self.clone()
        };
        events.removed.combine(&self.alive, 1);
        std::borrow::Cow::Owned(events)
    }
}
