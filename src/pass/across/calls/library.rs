//! Calls of the C library whose result is known, or cheaper to compute in place.
//!
//! Each function here only looks at a call, and says what [`Outcome`] it has. [`fold`] then builds that.

use std::cmp::Ordering;

use super::rewrites::{CONSTANT_CALL, EXPAND_CALL};
use super::strings::{LONGEST, bytes_at, string_at};
use crate::analysis::library_call;
use crate::ir::{Access, Comparison, Copying, Edit, Graph, Make, Mode, Node, Value, View, ops};
use crate::transform::int_of_bytes;

/// What can stand for a call.
#[derive(Clone, Copy)]
enum Outcome {
    /// This integer, or the null pointer.
    Number(i128),
    /// A pointer moved by some bytes.
    Moved { pointer: Node, bytes: usize },
    /// The byte that a pointer points to.
    FirstByte(Node),
    /// The difference of the bytes that two pointers point to.
    ByteDifference { left: Node, right: Node },
    /// Whether the values of this mode at two pointers differ.
    Differ { left: Node, right: Node, mode: Mode },
    /// A copy of some bytes, which yields its destination.
    Copy { destination: Node, source: Node, size: u32 },
    /// Whether a character is a digit.
    IsDigit(Node),
    /// A float times itself.
    Square(Node),
}

/// Replaces a call that does not end its block, if it is one of those that we know better.
pub fn fold(g: &mut Edit<'_>, call: Node) {
    let Some(outcome) = outcome_of(g.view(), call) else { return };
    let is_constant = matches!(outcome, Outcome::Number(_) | Outcome::Moved { .. });
    g.rewrite(if is_constant { CONSTANT_CALL } else { EXPAND_CALL }, call, |g| {
        let ops::Call { memory, signature, .. } = g.unpack(call);
        let mode = g.context()[signature].results[0].mode;
        let mut builder = Builder { memory, mode };
        let value = builder.build(g, outcome);
        if let Some(result) = g.call_result(call, 0) {
            g.replace(result, value);
        }
        if let Some(after) = g.memory_output(call) {
            g.replace(after, builder.memory);
        }
    });
}

fn outcome_of(g: View<'_>, call: Node) -> Option<Outcome> {
    match (library_call(g, call)?, g.args(call)) {
        (b"strlen", &[string]) => length(g, call, string),
        (b"strcmp", &[left, right]) => compare_strings(g, left, right, usize::MAX),
        (b"strncmp", &[left, right, most]) => compare_strings(g, left, right, size_of(&g, most)?),
        (b"memcmp" | b"bcmp", &[left, right, size]) => compare_bytes(g, call, left, right, size_of(&g, size)?),
        (b"strchr", &[string, wanted]) => search(&g, string, string_at(g, string)?, wanted),
        (b"memchr", &[start, wanted, size]) => {
            search(&g, start, bytes_at(g, start)?.get(..size_of(&g, size)?)?, wanted)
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
fn compare_strings(g: View<'_>, left: Node, right: Node, most: usize) -> Option<Outcome> {
    if left == right || most == 0 {
        return Some(Outcome::Number(0));
    }
    let compared_part = |pointer| string_at(g, pointer).map(|string| &string[..string.len().min(most)]);
    match (compared_part(left), compared_part(right)) {
        (Some(left), Some(right)) => Some(order(left.cmp(right))),
        (Some([_]), None) | (None, Some([_])) => Some(Outcome::ByteDifference { left, right }),
        _ if most == 1 => Some(Outcome::ByteDifference { left, right }),
        _ => None,
    }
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
        return Some(Outcome::ByteDifference { left, right });
    }
    let fits_a_register = size.is_power_of_two() && size as u64 <= g.context().target().pointer.bytes();
    if fits_a_register && is_only_tested_for_zero(&g, call) {
        return Some(Outcome::Differ { left, right, mode: int_of_bytes(size as u64)? });
    }
    None
}

fn order(ordering: Ordering) -> Outcome {
    Outcome::Number(ordering as i128)
}

/// The outcome of looking for the byte `wanted` in `bytes`, which lie at `pointer`.
fn search(g: &Graph, pointer: Node, bytes: &[u8], wanted: Node) -> Option<Outcome> {
    let wanted = g.value(wanted)?.bits() as u8;
    Some(match bytes.iter().position(|&byte| byte == wanted) {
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

/// Makes the nodes for an outcome.
struct Builder {
    /// The memory after those so far.
    memory: Node,
    /// The mode of the result.
    mode: Mode,
}

impl Builder {
    fn build(&mut self, g: &mut Edit<'_>, outcome: Outcome) -> Node {
        match outcome {
            Outcome::Number(number) => g.int(self.mode, number),
            Outcome::Moved { pointer, bytes } => g.offset(pointer, bytes as i64),
            Outcome::FirstByte(pointer) => self.byte(g, pointer),
            Outcome::ByteDifference { left, right } => {
                let left = self.byte(g, left);
                let right = self.byte(g, right);
                g.sub(left, right)
            }
            Outcome::Differ { left, right, mode } => {
                let left = self.load(g, left, mode);
                let right = self.load(g, right, mode);
                let differ = g.cmp(Comparison::NE, left, right);
                g.conv(differ, self.mode, false)
            }
            Outcome::Copy { destination, source, size } => {
                self.memory =
                    g.copy_bytes(self.memory, destination, source, Copying { size, align: 1, volatile: false });
                destination
            }
            Outcome::IsDigit(character) => {
                let zero = g.int(g.mode(character), b'0'.into());
                let ten = g.int(g.mode(character), 10);
                let digit = g.sub(character, zero);
                let is_digit = g.cmp(Comparison::ULT, digit, ten);
                g.conv(is_digit, self.mode, false)
            }
            Outcome::Square(base) => g.mul(base, base),
        }
    }

    fn byte(&mut self, g: &mut Edit<'_>, pointer: Node) -> Node {
        let byte = self.load(g, pointer, Mode::I8);
        g.conv(byte, self.mode, false)
    }

    fn load(&mut self, g: &mut Edit<'_>, pointer: Node, mode: Mode) -> Node {
        let (memory, value) = g.load_from(self.memory, pointer, Access { mode, align: 1, volatile: false });
        self.memory = memory;
        value
    }
}
