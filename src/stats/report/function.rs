//! The row of one function.

use std::borrow::Cow;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::combine::{Key, is_default};
use super::counts::Counts;
use super::parts::{Changes, Numbers};
use super::remarks::{CallReport, Declined, PassRemark, Remark};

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
    /// How often a run of the program entered it.
    #[serde(skip_serializing_if = "is_default")]
    pub executed: u64,
}

/// What a run of the program did in one loop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LoopReport {
    /// The index of its header.
    pub header: u32,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// How often its header was entered.
    pub rounds: u64,
    /// The nodes that were executed in it and in the loops inside it, without those of callees.
    pub executed: u64,
    /// A `file:line:column` at its head, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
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
    /// The input that it is from; see [`Report::of_file`](super::Report::of_file).
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// The `file:line` of its definition, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    /// The linker's names of its aliases.
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// Other units may define it too: it stands in a header, or the linker keeps one of several definitions.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    /// How many rows a merged report has for it, if several; see [`Report::count_copies`](super::Report::count_copies).
    #[serde(skip_serializing_if = "is_default")]
    pub copies: u32,
    /// The functions that this row sums up; only in a report [by generic](super::Report::by_generic).
    #[serde(skip_serializing_if = "is_default")]
    pub instances: u32,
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
    /// Why the pipeline left it as it was.
    #[serde(skip_serializing_if = "is_default")]
    pub skipped: Option<Key>,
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
    /// What passes have said about its nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub pass_remarks: Vec<PassRemark>,
    /// Its Calls, [on request](crate::stats::Stats::follow_calls).
    #[serde(skip_serializing_if = "is_default")]
    pub calls_left: Vec<CallReport>,
    /// What passes have left alone, of what it has or had last; on the same request.
    #[serde(skip_serializing_if = "is_default")]
    pub declined: Vec<Declined>,
    /// Its loops that a run of the program entered.
    #[serde(skip_serializing_if = "is_default")]
    pub loops: Vec<LoopReport>,
    /// The nodes that the run executed, by `file:line`. Blocks, and nodes without a position, are left out.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Counts,
    /// In the report of a run, a hash of the graph that the counts belong to.
    #[serde(skip_serializing_if = "is_default")]
    pub fingerprint: String,
}

impl Deref for FunctionReport {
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
        flags.into_iter().filter(|&(_, is_set)| is_set).map(|(name, _)| name)
    }

    /// The author's name, or else the linker's.
    pub fn title(&self) -> &str {
        self.demangled.as_deref().unwrap_or(&self.name)
    }

    /// How often a run of the program entered the function.
    pub fn entries(&self) -> u64 {
        self.blocks.first().map_or(0, |start| start.executed)
    }

    /// Its numbers as they count in a total.
    pub fn share_of_total(&self) -> Cow<'_, Numbers> {
        if self.deleted { Cow::Owned(self.numbers.as_deleted()) } else { Cow::Borrowed(&self.numbers) }
    }

    /// A row with the names and flags of this one, and nothing else.
    pub(super) fn without_numbers(&self) -> FunctionReport {
        FunctionReport {
            name: self.name.clone(),
            demangled: self.demangled.clone(),
            file: self.file.clone(),
            source: self.source.clone(),
            aliases: self.aliases.clone(),
            shared: self.shared,
            deleted: self.deleted,
            leaf: self.leaf,
            recursive: self.recursive,
            mutually_recursive: self.mutually_recursive,
            chain_call: self.chain_call,
            skipped: self.skipped.clone(),
            ..FunctionReport::default()
        }
    }
}
