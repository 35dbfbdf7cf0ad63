//! Names: choosing functions by theirs, reading those of C++ and Rust, and finding those of passes.

use std::sync::Arc;

use cpp_demangle::{DemangleOptions, Symbol};

use crate::ir::Name;

/// Chooses functions by name.
pub type FunctionFilter = Arc<dyn Fn(&Name) -> bool + Send + Sync>;

/// The name that the author wrote, if `symbol` is a mangled one.
pub fn demangle(symbol: &str) -> Option<String> {
    let symbol = without_mark(symbol);
    if !symbol.starts_with("_Z") && !symbol.starts_with("_R") && !symbol.starts_with("__Z") {
        return None;
    }
    // Rust's older scheme is a part of that of C++, and ends in a hash. Linking may add a suffix such as `.17`.
    let is_rust =
        symbol.starts_with("_R") || symbol.contains("17h") && (symbol.ends_with('E') || symbol.contains("E."));
    if is_rust && let Ok(name) = rustc_demangle::try_demangle(symbol) {
        return Some(format!("{name:#}"));
    }
    cpp_symbol(symbol)?.demangle().ok()
}

/// The name of a C++ function as its author types it: without its result and its parameters.
pub fn bare_name(symbol: &str) -> Option<String> {
    let options = DemangleOptions::new().no_params().no_return_type();
    cpp_symbol(symbol)?.demangle_with_options(&options).ok()
}

fn cpp_symbol(symbol: &str) -> Option<Symbol<&str>> {
    let symbol = without_mark(symbol);
    // Anything else would be taken for the name of a type.
    if symbol.starts_with("_Z") || symbol.starts_with("__Z") { Symbol::new(symbol).ok() } else { None }
}

/// LLVM puts the byte 1 before a symbol to which the back end must add no prefix.
fn without_mark(symbol: &str) -> &str {
    symbol.strip_prefix('\u{1}').unwrap_or(symbol)
}

/// The name for people to read: the author's, or else the symbol itself.
pub fn title(symbol: &str) -> String {
    demangle(symbol).unwrap_or_else(|| symbol.to_owned())
}

/// The place of a pass's or phase's name in a list. It is nearly always the very same string, whose text need not be
/// compared.
#[inline]
pub(super) fn place_among<'n>(mut names: impl Iterator<Item = &'n str> + Clone, name: &str) -> Option<usize> {
    let by_address = names.clone().position(|known| std::ptr::eq(known, name));
    by_address.or_else(|| names.position(|known| known == name))
}
