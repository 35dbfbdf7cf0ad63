//! Names: choosing functions by theirs, reading those of C++ and Rust, and finding those of passes.
//!
//! | Function | Of `_ZN1n5twiceIiEET_S1_` |
//! |---|---|
//! | [`title`] | `int n::twice<int>(int)` |
//! | [`bare_name`] | `n::twice<int>` |
//! | [`short_title`] | The same; long template arguments would become `<…>` |
//! | [`generic_name`] | `n::twice` |

use std::sync::Arc;

use cpp_demangle::{DemangleOptions, Symbol};

use crate::ir::{Cause, Name};

/// Chooses functions by name.
pub type FunctionFilter = Arc<dyn Fn(&Name) -> bool + Send + Sync>;

/// The words that optimisers and linkers append to a symbol, each after a dot. So do numbers.
const SUFFIX_WORDS: [&str; 9] =
    ["llvm", "cold", "part", "isra", "constprop", "lto_priv", "__uniq", "specialized", "specialised"];

/// Template arguments up to this length stay in a [`short_title`].
const SHORT_ARGUMENTS: usize = 16;

/// The hash that ends a Rust symbol of the older scheme: `17h`, sixteen digits and `E`.
const RUST_HASH_LENGTH: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Plain,
    Cpp,
    Rust,
}

/// A symbol, taken apart.
struct Parts<'s> {
    scheme: Scheme,
    /// What the compiler made of the author's name.
    stem: &'s str,
    /// What tells a clone from its original, such as `.cold.1`. The hash of link-time optimisation is left out.
    suffix: &'s str,
}

impl<'s> Parts<'s> {
    fn of(symbol: &'s str) -> Parts<'s> {
        // LLVM puts the byte 1 before a symbol to which the back end must add no prefix.
        let symbol = symbol.strip_prefix('\u{1}').unwrap_or(symbol);
        let is_cpp = symbol.starts_with("_Z") || symbol.starts_with("__Z");
        let first_dot = || symbol.find('.').unwrap_or(symbol.len());
        // Rust's older scheme is a part of that of C++, but has dots of its own.
        let (scheme, stem_length) = if is_cpp && let Some(end) = end_of_rust_hash(symbol) {
            (Scheme::Rust, end)
        } else if is_cpp {
            (Scheme::Cpp, first_dot())
        } else if symbol.starts_with("_R") || symbol.starts_with("__R") {
            (Scheme::Rust, first_dot())
        } else {
            (Scheme::Plain, without_known_suffixes(symbol).len())
        };
        let (stem, suffix) = symbol.split_at(stem_length);
        Parts { scheme, stem, suffix: suffix.split(".llvm.").next().unwrap_or_default() }
    }

    /// The author's name, if the stem is a mangled one. The options concern C++.
    fn demangle(&self, options: &DemangleOptions) -> Option<String> {
        match self.scheme {
            Scheme::Plain => None,
            Scheme::Cpp => Symbol::new(self.stem).ok()?.demangle_with_options(options).ok(),
            Scheme::Rust => Some(as_typed(format!("{:#}", rustc_demangle::try_demangle(self.stem).ok()?))),
        }
    }

    fn bare_name(&self) -> Option<String> {
        self.demangle(&DemangleOptions::new().no_params().no_return_type())
    }
}

fn end_of_rust_hash(symbol: &str) -> Option<usize> {
    let start = symbol.rfind("17h")?;
    let hash = symbol.get(start..start + RUST_HASH_LENGTH)?;
    let digits = hash.strip_prefix("17h")?.strip_suffix('E')?;
    digits.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(start + RUST_HASH_LENGTH)
}

/// A dot alone begins no suffix, since some languages have dots in their names.
fn without_known_suffixes(mut symbol: &str) -> &str {
    while let Some((before, word)) = symbol.rsplit_once('.') {
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        if before.is_empty() || !is_number && !SUFFIX_WORDS.contains(&word) {
            break;
        }
        symbol = before;
    }
    symbol
}

/// Rust's newer scheme calls a method `<a::T>::new`, where its author types `a::T::new`.
fn as_typed(name: String) -> String {
    if let Some(rest) = name.strip_prefix('<')
        && rest.starts_with(char::is_alphabetic)
        && let Some(end) = closing_bracket(rest)
        && !map_arguments(&rest[..end], |_| "").contains(' ')
    {
        return format!("{}{}", &rest[..end], &rest[end + 1..]);
    }
    name
}

/// The name that the author wrote, if `symbol` is a mangled one or has the suffix of link-time optimisation.
pub fn demangle(symbol: &str) -> Option<String> {
    let parts = Parts::of(symbol);
    let Some(name) = parts.demangle(&DemangleOptions::new()) else {
        return symbol.contains(".llvm.").then(|| [parts.stem, parts.suffix].concat());
    };
    if parts.suffix.is_empty() { Some(name) } else { Some(format!("{name} [clone {}]", parts.suffix)) }
}

/// The name for people to read: the author's, or else the symbol itself.
pub fn title(symbol: &str) -> String {
    demangle(symbol).unwrap_or_else(|| symbol.to_owned())
}

/// The name of a function as its author types it: without its result, its parameters, and any suffix. It is `None`
/// if that is the symbol itself.
pub fn bare_name(symbol: &str) -> Option<String> {
    let parts = Parts::of(symbol);
    parts.bare_name().or_else(|| (parts.stem != symbol).then(|| parts.stem.to_owned()))
}

/// A name that fits into a table: the [`bare_name`] with its suffix, and with `<…>` for long template arguments.
/// Rust types lose their modules.
pub fn short_title(symbol: &str) -> String {
    let parts = Parts::of(symbol);
    let Some(name) = parts.bare_name() else { return [parts.stem, parts.suffix].concat() };
    let name = match parts.scheme {
        Scheme::Rust => without_inner_paths(&name),
        _ => name.replace("(anonymous namespace)::", "").replace("std::__cxx11::", "std::"),
    };
    fold_arguments(&name) + parts.suffix
}

/// Leaves out the modules of the types in brackets: `<a::T as b::Trait>::f` becomes `<T as Trait>::f`.
fn without_inner_paths(name: &str) -> String {
    let mut short = String::new();
    let mut depth = 0;
    let mut pieces = name.split("::").peekable();
    while let Some(piece) = pieces.next() {
        depth += piece.matches('<').count() + piece.matches("->").count();
        depth = depth.saturating_sub(piece.matches('>').count());
        let before_word = piece.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let is_module = piece[before_word.len()..].starts_with(char::is_lowercase);
        match pieces.peek() {
            None => short += piece,
            Some(next) if depth > 0 && is_module && next.starts_with(char::is_alphabetic) => short += before_word,
            Some(_) => short += &format!("{piece}::"),
        }
    }
    short
}

/// An author's name, such as debug information has it, with `<…>` for long template arguments.
pub fn fold_arguments(name: &str) -> String {
    map_arguments(name, |list| if list.len() <= SHORT_ARGUMENTS { list } else { "<…>" })
}

/// The name that all instances of one generic or template share, and all overloads and clones of one function.
pub fn generic_name(symbol: &str) -> String {
    match bare_name(symbol) {
        Some(name) => map_arguments(&name, |_| ""),
        None => symbol.to_owned(),
    }
}

/// Replaces each outermost list of template arguments, with its brackets. Rust's `::` before such a list goes.
fn map_arguments(name: &str, replacement: fn(&str) -> &str) -> String {
    let mut mapped = String::new();
    let mut rest = name;
    while let Some(start) = opening_bracket(rest) {
        let (before, list) = rest.split_at(start);
        let is_type_of_method = start == 0 || before.ends_with([' ', '&', '[', '(']) || list.starts_with("<impl ");
        let follows_operator = before.ends_with("< ");
        if is_type_of_method && !follows_operator {
            mapped += before;
            mapped.push('<');
            rest = &list[1..];
            continue;
        }
        let Some(end) = closing_bracket(&list[1..]) else { break };
        let (list, after) = list.split_at(end + 2);
        let list = replacement(list);
        mapped += if list.is_empty() { before.trim_end() } else { before }.trim_end_matches("::");
        mapped += list;
        rest = after;
    }
    mapped + rest
}

/// Is the `<` or `>` at this place a part of an operator or an arrow, and no bracket?
fn is_operator(text: &str, place: usize) -> bool {
    const OPERATORS: [&str; 5] = ["<=>", "<<", ">>", "<", ">"];
    let begins_at = |start: usize| {
        let Some((before, rest)) = text.split_at_checked(start) else { return false };
        let covers_place = |operator: &&str| rest.starts_with(operator) && place < start + operator.len();
        before.ends_with("operator") && OPERATORS.iter().any(covers_place)
    };
    text[..place].ends_with('-') || (place.saturating_sub(2)..=place).any(begins_at)
}

fn opening_bracket(text: &str) -> Option<usize> {
    text.match_indices('<').map(|(place, _)| place).find(|&place| !is_operator(text, place))
}

/// The place of the `>` that closes a bracket which was opened just before `text`.
fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (place, bracket) in text.match_indices(['<', '>']) {
        if is_operator(text, place) {
            continue;
        }
        match bracket {
            "<" => depth += 1,
            _ if depth == 0 => return Some(place),
            _ => depth -= 1,
        }
    }
    None
}

/// The place of a pass's or phase's name in a list. It is nearly always the very same string, whose text need not be
/// compared.
#[inline]
pub(super) fn place_among<'n>(mut names: impl Iterator<Item = &'n str> + Clone, name: &str) -> Option<usize> {
    let by_address = names.clone().position(|known| std::ptr::eq(known, name));
    by_address.or_else(|| names.position(|known| known == name))
}

/// Compares the names by address, which is much faster. Two equal causes may fail this test.
#[inline]
pub(super) fn is_surely_same(a: Cause, b: Cause) -> bool {
    std::ptr::eq(a.pass, b.pass) && std::ptr::eq(a.rule, b.rule) && a.kind == b.kind
}

/// A name by the place of its text, which is hashed faster than the text. One text may have several.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address {
    start: usize,
    length: usize,
}

impl Address {
    pub fn of(name: &'static str) -> Address {
        Address { start: name.as_ptr().addr(), length: name.len() }
    }
}
