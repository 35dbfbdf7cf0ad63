//! Finding a library function by any of the names that headers and compilers give it.

use std::ops::Range;

use super::call::{Function, Table};
use super::{control, ctype, heap, intrinsics, math, printf, scanf, stdio, stdlib, string, time};

const TABLES: [Table; 11] = [
    control::FUNCTIONS,
    ctype::FUNCTIONS,
    heap::FUNCTIONS,
    intrinsics::FUNCTIONS,
    math::FUNCTIONS,
    printf::FUNCTIONS,
    scanf::FUNCTIONS,
    stdio::FUNCTIONS,
    stdlib::FUNCTIONS,
    string::FUNCTIONS,
    time::FUNCTIONS,
];

/// A function that the interpreter provides.
#[derive(Clone)]
pub(in crate::interp) struct Provided {
    pub function: Function,
    /// The arguments of the call that the function does not take.
    pub ignored: Range<usize>,
}

/// The names of the library functions and intrinsics that every [`Interpreter`](crate::interp::Interpreter) provides.
pub fn library_functions() -> impl Iterator<Item = &'static str> {
    TABLES.into_iter().flatten().flat_map(|(names, _)| names.split(' '))
}

pub(in crate::interp) fn find(name: &[u8]) -> Option<Provided> {
    let name = str::from_utf8(name).ok()?;
    if let Some(unchecked) = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("_chk")) {
        return Some(Provided { function: listed(unchecked)?, ignored: checking_arguments(unchecked) });
    }
    let function = listed(name).or_else(|| listed(plain_name(name)))?;
    Some(Provided { function, ignored: 0..0 })
}

fn listed(name: &str) -> Option<Function> {
    let mut rows = TABLES.into_iter().flatten();
    let (_, function) = rows.find(|(names, _)| names.split(' ').any(|listed| listed == name))?;
    Some(*function)
}

/// The name without glibc's marks of a variant, or without the types of an intrinsic.
fn plain_name(mut name: &str) -> &str {
    if name.starts_with("llvm.") {
        while let Some((stem, last)) = name.rsplit_once('.')
            && is_scalar_type(last)
        {
            name = stem;
        }
        return name;
    }
    for prefix in ["__isoc99_", "__isoc23_", "_IO_"] {
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    for suffix in ["_unlocked", "64"] {
        name = name.strip_suffix(suffix).unwrap_or(name);
    }
    name
}

fn is_scalar_type(name: &str) -> bool {
    name.strip_prefix(['i', 'f', 'p']).is_some_and(|bits| bits.parse::<u32>().is_ok())
}

/// The arguments that `_FORTIFY_SOURCE` adds in the middle of a call. We check each access anyway.
fn checking_arguments(function: &str) -> Range<usize> {
    match function {
        "printf" | "vprintf" => 0..1,
        "fprintf" | "vfprintf" | "fgets" | "fread" => 1..2,
        "sprintf" | "vsprintf" => 1..3,
        "snprintf" | "vsnprintf" => 2..4,
        _ => 0..0,
    }
}
