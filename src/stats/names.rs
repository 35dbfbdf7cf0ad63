//! Readable names for the symbols of C++ and Rust.

/// The name that the author wrote, if `symbol` is a mangled one.
pub fn demangle(symbol: &str) -> Option<String> {
    if !symbol.starts_with("_Z") && !symbol.starts_with("_R") && !symbol.starts_with("__Z") {
        return None;
    }
    // Rust's older scheme is a part of that of C++, and ends in a hash.
    let is_rust = symbol.starts_with("_R") || symbol.contains("17h") && symbol.ends_with('E');
    match rustc_demangle::try_demangle(symbol) {
        Ok(name) if is_rust => Some(format!("{name:#}")),
        _ => cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok(),
    }
}
