//! The words that the reader and the writer share.

use crate::ir::{Effect, Unroll, VaList};

/// The version that is written. Every earlier one can be read.
pub(super) const VERSION: u32 = 2;

/// The nodes that every graph has, in the order of their numbers.
pub(super) const ANCHORS: [&str; 4] = ["start", "end", "Start", "End"];

/// Says that a function's `opt_none` is its author's. Files from before this word have it on none.
pub(super) const OWN_MARKS: &str = "own_marks";

/// The first word in the text of a LandingPad that has the flag of this name.
pub(super) const CLEANUP: &str = "cleanup";

/// Follows the promises of a node that hold only where it is used.
pub(super) const HOISTED: &str = "hoisted";

pub(super) const UNROLLING: [(&str, Unroll); 3] =
    [("disable", Unroll::Disable), ("enable", Unroll::Enable), ("full", Unroll::Full)];

pub(super) const EFFECTS: [(&str, Effect); 3] =
    [("constant", Effect::Constant), ("pure", Effect::Pure), ("any", Effect::Any)];

pub(super) const VA_LISTS: [(&str, VaList); 4] =
    [("x86_64", VaList::X86_64), ("aarch64", VaList::AArch64), ("pointer", VaList::Pointer), ("other", VaList::Other)];

/// What a word of one of these tables means.
pub(super) fn meaning<T: Copy>(table: &[(&str, T)], word: &[u8]) -> Option<T> {
    table.iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, meaning)| meaning)
}

/// The word for a value of one of these tables.
pub(super) fn name<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, meaning)| *meaning == value).map_or("", |&(name, _)| name)
}
