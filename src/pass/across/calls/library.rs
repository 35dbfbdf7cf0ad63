//! Calls of the C library whose result is known, or cheaper to compute in place.
//!
//! Each function here only looks at a call, and says what [`Outcome`] it has.

use std::cmp::Ordering;

use super::strings::{LONGEST, bytes_at, string_at};
use crate::analysis::library_call;
use crate::ir::{CallFlags, Graph, Mode, Node, Value, View, ops};
use crate::pass::across::slots::room_in_slot;
use crate::transform::int_of_bytes;

/// The most bytes of two strings that are compared in place.
const MOST_COMPARED: usize = 3;

/// What can stand for a call.
#[derive(Clone, Copy)]
pub enum Outcome {
    /// This integer, or the null pointer.
    Number(i128),
    /// A pointer moved by some bytes.
    Moved { pointer: Node, bytes: usize },
    /// The byte that a pointer points to.
    FirstByte(Node),
    /// The difference of the first bytes that differ, among so many at two pointers; or zero. No later byte is read.
    FirstDifference { left: Node, right: Node, count: usize },
    /// Whether the values of this mode at two pointers differ, or those `second` bytes further on. The two may overlap.
    Differ { left: Node, right: Node, mode: Mode, second: i64 },
    /// A copy of some bytes, which yields its destination.
    Copy { destination: Node, source: Node, size: u32 },
    /// `pointer` if the low byte of `wanted` is in the set, and otherwise null.
    Occurs { pointer: Node, wanted: Node, set: ByteSet },
    /// Whether a character is a digit.
    IsDigit(Node),
    /// A float times itself.
    Square(Node),
}

/// Some bytes that lie close together, and perhaps the zero byte.
#[derive(Clone, Copy)]
pub struct ByteSet {
    /// Bit `i` stands for the byte `lowest + i`.
    pub bits: u64,
    pub lowest: u8,
    pub has_zero: bool,
}

impl ByteSet {
    fn of(bytes: &[u8]) -> Option<ByteSet> {
        let others = || bytes.iter().copied().filter(|&byte| byte != 0);
        let lowest = others().min()?;
        let mut bits = 0;
        for byte in others() {
            bits |= 1u64.checked_shl((byte - lowest).into())?;
        }
        Some(ByteSet { bits, lowest, has_zero: bytes.contains(&0) })
    }
}

/// What can stand for a call, if it is one of those that we know better.
pub fn outcome_of(g: View<'_>, call: Node) -> Option<Outcome> {
    match (library_call(g, call)?, g.args(call)) {
        (b"strlen", &[string]) => length(g, call, string),
        (b"strcmp", &[left, right]) => compare_strings(g, call, left, right, usize::MAX),
        (b"strncmp", &[left, right, most]) => compare_strings(g, call, left, right, size_of(&g, most)?),
        (b"memcmp" | b"bcmp", &[left, right, size]) => compare_bytes(g, call, left, right, size_of(&g, size)?),
        (b"strchr", &[string, wanted]) => search(&g, call, string, string_at(g, string)?, wanted),
        (b"memchr", &[start, wanted, size]) => {
            search(&g, call, start, bytes_at(g, start)?.get(..size_of(&g, size)?)?, wanted)
        }
        (b"strcpy", &[destination, source]) => {
            Some(Outcome::Copy { destination, source, size: string_at(g, source)?.len() as u32 })
        }
        (b"isdigit", &[character]) if g.mode(character).bits() >= 8 => Some(Outcome::IsDigit(character)),
        (b"pow", &[base, exponent]) if g.value(exponent) == Some(Value::from(2.0f64)) => square(&g, call, base),
        (b"powf", &[base, exponent]) if g.value(exponent) == Some(Value::from(2.0f32)) => square(&g, call, base),
        _ => None,
    }
}

fn size_of(g: &Graph, size: Node) -> Option<usize> {
    usize::try_from(g.value(size)?.bits()).ok().filter(|&size| size <= LONGEST)
}

fn length(g: View<'_>, call: Node, string: Node) -> Option<Outcome> {
    match string_at(g, string) {
        Some(bytes) => Some(Outcome::Number(bytes.len() as i128 - 1)),
        None if is_only_tested_for_zero(&g, call) => Some(Outcome::FirstByte(string)),
        None => None,
    }
}

/// The outcome of comparing at most `most` characters of two strings.
fn compare_strings(g: View<'_>, call: Node, left: Node, right: Node, most: usize) -> Option<Outcome> {
    if left == right || most == 0 {
        return Some(Outcome::Number(0));
    }
    let compared_part = |pointer| string_at(g, pointer).map(|string| &string[..string.len().min(most)]);
    let (count, unknown) = match (compared_part(left), compared_part(right)) {
        (Some(left), Some(right)) => return Some(order(left.cmp(right))),
        (Some(known), None) => (known.len(), right),
        (None, Some(known)) => (known.len(), left),
        (None, None) if most == 1 => (1, left),
        (None, None) => return None,
    };
    // Only the last of the known bytes can be zero. So the strings are equal just if all those bytes are.
    let can_read_all = count == 1 || room_in_slot(&g, unknown).is_some_and(|room| room >= count as u64);
    if can_read_all && let Some(outcome) = compare_bytes(g, call, left, right, count) {
        return Some(outcome);
    }
    let is_short = count <= MOST_COMPARED && !g.signature().flags.contains(CallFlags::OPT_SIZE);
    is_short.then_some(Outcome::FirstDifference { left, right, count })
}

fn compare_bytes(g: View<'_>, call: Node, left: Node, right: Node, size: usize) -> Option<Outcome> {
    if left == right || size == 0 {
        return Some(Outcome::Number(0));
    }
    let compared_part = |pointer| bytes_at(g, pointer)?.get(..size);
    if let (Some(left), Some(right)) = (compared_part(left), compared_part(right)) {
        return Some(order(left.cmp(right)));
    }
    if size == 1 {
        return Some(Outcome::FirstDifference { left, right, count: 1 });
    }
    let word = g.context().target().pointer.bytes();
    if size as u64 > 2 * word || !is_only_tested_for_zero(&g, call) {
        return None;
    }
    let piece = word.min(1 << size.ilog2());
    Some(Outcome::Differ { left, right, mode: int_of_bytes(piece)?, second: size as i64 - piece as i64 })
}

fn order(ordering: Ordering) -> Outcome {
    Outcome::Number(ordering as i128)
}

/// The outcome of looking for the byte `wanted` in `bytes`, which lie at `pointer`.
fn search(g: &Graph, call: Node, pointer: Node, bytes: &[u8], wanted: Node) -> Option<Outcome> {
    let Some(known) = g.value(wanted) else {
        let set = ByteSet::of(bytes).filter(|_| is_only_tested_for_zero(g, call))?;
        return Some(Outcome::Occurs { pointer, wanted, set });
    };
    Some(match bytes.iter().position(|&byte| byte == known.bits() as u8) {
        Some(bytes) => Outcome::Moved { pointer, bytes },
        None => Outcome::Number(0),
    })
}

fn square(g: &Graph, call: Node, base: Node) -> Option<Outcome> {
    let result = g.call_result(call, 0)?;
    (g.mode(result) == g.mode(base)).then_some(Outcome::Square(base))
}

/// Does it matter only whether the result of the call is zero?
fn is_only_tested_for_zero(g: &Graph, call: Node) -> bool {
    let is_zero = |n: Node| g.value(n).is_some_and(|value| value.is_zero());
    let is_test = |user: Node| {
        g.parts(user).is_some_and(|ops::Cmp { left, right, comparison }| {
            comparison.is_equality() && (is_zero(left) || is_zero(right))
        })
    };
    g.call_result(call, 0).is_some_and(|result| g.users(result).all(is_test))
}
