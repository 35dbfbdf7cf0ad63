//! What passes have decided and said about single nodes, as a function's row keeps it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use serde::{Deserialize, Serialize};

use super::combine::{Key, is_default};
use crate::ir::Reason;
use crate::stats::names::title;

/// The details of a [`Reason`]. Each may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Grounds {
    /// The quantity that decided.
    #[serde(skip_serializing_if = "is_default")]
    pub found: u64,
    /// Its unit; empty if no quantity decided.
    #[serde(skip_serializing_if = "is_default")]
    pub unit: Key,
    /// The most that the pass accepts, or the least.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: u64,
    /// The `pass.option=value` with which the reason would not hold.
    #[serde(skip_serializing_if = "is_default")]
    pub option: String,
    /// What stands in the way, such as `Store at a.c:3:9`.
    #[serde(skip_serializing_if = "is_default")]
    pub obstacle: String,
}

impl Grounds {
    /// The details of a reason, whose obstacle the caller has described.
    pub(in crate::stats) fn of(reason: &Reason, obstacle: Option<String>) -> Grounds {
        let mut grounds = Grounds { obstacle: obstacle.unwrap_or_default(), ..Grounds::default() };
        if let Some(quantity) = reason.quantity {
            grounds.found = quantity.found;
            grounds.unit = quantity.unit.into();
            grounds.limit = quantity.limit;
        }
        if let Some(remedy) = reason.remedy {
            grounds.option = format!("{}={}", remedy.option, remedy.value);
        }
        grounds
    }

    /// The quantity in words, such as `2000 bytes, limit 1024`; empty if none decided.
    pub fn quantity(&self) -> String {
        if self.unit.is_empty() { String::new() } else { format!("{} {}, limit {}", self.found, self.unit, self.limit) }
    }
}

impl Display for Grounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if !self.unit.is_empty() {
            parts.push(self.quantity());
        }
        if !self.obstacle.is_empty() {
            parts.push(format!("because of the {}", self.obstacle));
        }
        if !self.option.is_empty() {
            parts.push(format!("--set {} would admit it", self.option));
        }
        f.write_str(&parts.join("; "))
    }
}

/// One place in a chain of inlined calls. The first link of a chain is where the code was written. Each further one
/// is the call by which it was inlined, so the last lies in the function that has the code now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Link {
    /// The function in which the place lies.
    pub function: String,
    /// The source file; empty if the input had no debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    /// The line, from 1; 0 if unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub line: u32,
    /// The column, from 1; 0 if unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub column: u32,
}

impl Link {
    /// The link for a `file:line:column`, which may be empty.
    pub fn at(function: &str, position: &str) -> Link {
        let mut parts = position.rsplitn(3, ':');
        let mut number = || parts.next().and_then(|digits| digits.parse().ok()).unwrap_or(0);
        let column = number();
        let line = number();
        Link { function: function.to_owned(), file: parts.next().unwrap_or_default().to_owned(), line, column }
    }

    /// The `file:line:column`; empty if that is unknown.
    pub fn position(&self) -> String {
        if self.file.is_empty() { String::new() } else { format!("{}:{}:{}", self.file, self.line, self.column) }
    }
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
    /// The details of the reason.
    #[serde(skip_serializing_if = "is_default")]
    pub grounds: Grounds,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
    /// The chain of inlined calls, if the call had arrived by inlining.
    #[serde(skip_serializing_if = "is_default")]
    pub chain: Vec<Link>,
}

impl Remark {
    /// The outcome of a call that was inlined.
    pub const INLINED: &str = "inlined";

    /// The remark as one line of `key=value` pairs, with the authors' names, and with strings quoted as in JSON.
    pub fn line(&self, caller: &str) -> String {
        let mut line = Pairs::default().plain("outcome", &self.outcome).name("caller", caller);
        line = line.name("callee", &self.callee).node(self.node).plain("caller_size", self.caller_size);
        line = line.plain("callee_size", self.callee_size).plain("budget", self.budget);
        if self.frame_bytes > 0 {
            line = line.plain("frame_bytes", self.frame_bytes);
        }
        line.grounds(&self.grounds).end(&self.position, &self.chain)
    }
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
    /// What the node is, such as `loop` or `Load`.
    #[serde(skip_serializing_if = "is_default")]
    pub subject: String,
    /// Its numbers.
    #[serde(skip_serializing_if = "is_default")]
    pub values: BTreeMap<Key, i64>,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
    /// The chain of inlined calls, if the node had arrived by inlining.
    #[serde(skip_serializing_if = "is_default")]
    pub chain: Vec<Link>,
}

impl PassRemark {
    /// The remark as one line, like that of a [`Remark`].
    pub fn line(&self, function: &str) -> String {
        let mut line = Pairs::default().plain("remark", &self.name).plain("pass", &self.pass);
        line = line.name("function", function).node(self.node);
        for (key, value) in &self.values {
            line = line.plain(key, value);
        }
        line.end(&self.position, &self.chain)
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
    /// Why it was not inlined: the inliner's reason, or one of the constants of this type.
    pub reason: Key,
    /// The details of the reason.
    #[serde(skip_serializing_if = "is_default")]
    pub grounds: Grounds,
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
    /// The chain of inlined calls, if it arrived by inlining.
    #[serde(skip_serializing_if = "is_default")]
    pub chain: Vec<Link>,
    /// How often a run of the program entered its block.
    #[serde(skip_serializing_if = "is_default")]
    pub executed: u64,
}

impl CallReport {
    /// The reason of a call that the inliner never saw: it did not run, or a later pass made the call.
    pub const NOT_CONSIDERED: &str = "not-considered";

    /// The reason of a call that was still indirect when the inliner last saw it.
    pub const MADE_DIRECT_LATER: &str = "made-direct-later";

    /// The reason of a call that came with a body on a cycle of calls, before the inliner had decided on it there.
    pub const CAME_WITH_A_CYCLE: &str = "came-with-a-cycle";

    /// The call as one line, like that of a [`Remark`].
    pub fn line(&self, caller: &str) -> String {
        let line = Pairs::default().plain("left", &self.reason).name("caller", caller).name("callee", &self.callee);
        line.node(self.node).grounds(&self.grounds).end(&self.position, &self.chain)
    }
}

/// Something that a pass has left alone, and that is still in its function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Declined {
    /// The index of the node.
    pub node: u32,
    /// The pass.
    pub pass: Key,
    /// What the node is, such as `loop`, `Load` or `function`.
    pub subject: String,
    /// The name of the reason.
    pub reason: Key,
    /// Its details.
    #[serde(skip_serializing_if = "is_default")]
    pub grounds: Grounds,
    /// `file:line:column`, if the input had debug information.
    #[serde(skip_serializing_if = "is_default")]
    pub position: String,
    /// The chain of inlined calls, if the node arrived by inlining.
    #[serde(skip_serializing_if = "is_default")]
    pub chain: Vec<Link>,
}

impl Declined {
    /// The same as one line, like that of a [`Remark`].
    pub fn line(&self, function: &str) -> String {
        let mut line = Pairs::default().plain("declined", &self.reason).plain("pass", &self.pass);
        line = line.name("function", function).quoted("subject", &self.subject).node(self.node);
        line.grounds(&self.grounds).end(&self.position, &self.chain)
    }
}

/// A line of `key=value` pairs.
#[derive(Default)]
struct Pairs {
    text: String,
}

impl Pairs {
    fn plain(mut self, key: &str, value: impl Display) -> Pairs {
        let separator = if self.text.is_empty() { "" } else { " " };
        write!(self.text, "{separator}{key}={value}").expect("a String takes any text");
        self
    }

    fn quoted(self, key: &str, text: &str) -> Pairs {
        self.plain(key, serde_json::Value::from(text))
    }

    fn name(self, key: &str, symbol: &str) -> Pairs {
        self.quoted(key, &title(symbol))
    }

    fn node(self, index: u32) -> Pairs {
        self.plain("node", format_args!("n{index}"))
    }

    fn grounds(mut self, grounds: &Grounds) -> Pairs {
        if !grounds.unit.is_empty() {
            self = self.plain("found", grounds.found).plain("unit", &grounds.unit).plain("limit", grounds.limit);
        }
        if !grounds.option.is_empty() {
            self = self.quoted("option", &grounds.option);
        }
        if !grounds.obstacle.is_empty() {
            self = self.quoted("obstacle", &grounds.obstacle);
        }
        self
    }

    fn end(mut self, position: &str, chain: &[Link]) -> String {
        self = self.quoted("at", position);
        if let [written, calls @ ..] = chain {
            self = self.name("written_in", &written.function);
            for call in calls {
                self = self.quoted("inlined_at", &call.position()).name("in", &call.function);
            }
        }
        self.text
    }
}
