//! The row of one function.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::combine::{Key, is_default};
use super::counts::Counts;
use super::parts::{Changes, Numbers};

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
    /// For `frame-budget`, the bytes that the caller's frame would have had with the callee's.
    #[serde(skip_serializing_if = "is_default")]
    pub frame_bytes: u64,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
}

impl Remark {
    /// The outcome of a call that was inlined.
    pub const INLINED: &str = "inlined";

    /// The remark as one line of `key=value` pairs, with strings quoted as in JSON.
    pub fn line(&self, caller: &str) -> String {
        let Remark { node, outcome, caller_size, callee_size, budget, .. } = self;
        let caller = quoted(caller);
        let callee = quoted(&self.callee);
        let at = quoted(&self.position);
        let frame = if self.frame_bytes > 0 { format!(" frame_bytes={}", self.frame_bytes) } else { String::new() };
        format!(
            "outcome={outcome} caller={caller} callee={callee} node=n{node} caller_size={caller_size} \
             callee_size={callee_size} budget={budget}{frame} at={at}"
        )
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What a pass has said about a node with [`Edit::remark`](crate::ir::Edit::remark).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PassRemark {
    /// The index that the node had then.
    pub node: u32,
    /// The pass.
    pub pass: Key,
    /// The name that the pass gave the remark.
    pub name: Key,
    /// Its numbers.
    #[serde(skip_serializing_if = "is_default")]
    pub values: BTreeMap<Key, i64>,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
}

impl PassRemark {
    /// The remark as one line of `key=value` pairs, with the function and the position quoted as in JSON.
    pub fn line(&self, function: &str) -> String {
        let PassRemark { node, pass, name, .. } = self;
        let mut line = format!("remark={name} pass={pass} function={} node=n{node}", quoted(function));
        for (key, value) in &self.values {
            line += &format!(" {key}={value}");
        }
        line + " at=" + &quoted(&self.position)
    }
}

/// A Call that is still in its function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CallReport {
    /// The index of the Call.
    pub node: u32,
    /// The function called; empty if the call is indirect.
    pub callee: String,
    /// Why it was not inlined: the inliner's reason, or [`NOT_CONSIDERED`](Self::NOT_CONSIDERED).
    pub reason: Key,
    /// The function in which the author wrote it, if it came from there by inlining or cloning.
    #[serde(skip_serializing_if = "is_default")]
    pub written_in: String,
    /// The callee's nodes when the inliner decided.
    #[serde(skip_serializing_if = "is_default")]
    pub callee_size: u64,
    /// The most nodes that the policy allowed the callee; 0 if it was not asked.
    #[serde(skip_serializing_if = "is_default")]
    pub budget: u64,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
    /// How often a run of the program entered its block.
    #[serde(skip_serializing_if = "is_default")]
    pub executed: u64,
}

impl CallReport {
    /// The reason of a call that the inliner never decided on.
    pub const NOT_CONSIDERED: &str = "not-considered";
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
