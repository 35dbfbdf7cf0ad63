//! What a module says about the compiler and the machine that it is from.

use memchr::memmem;

use crate::format::scan::{Scanner, decimal};
use crate::ir::Program;

/// The target triple that the input stated.
pub fn triple(program: &Program) -> Option<String> {
    let header = &program.context()[program.preamble.header];
    for line in header.split(|&byte| byte == b'\n') {
        let mut s = Scanner::new(line);
        if s.eat_word("target") && s.eat_word("triple") && s.eat(b'=') {
            return Some(String::from_utf8_lossy(&s.string().ok()?).into_owned());
        }
    }
    None
}

/// The major version of the newest clang that wrote a part of the input.
pub fn clang_version(program: &Program) -> Option<u32> {
    newest_version(program, b"clang version ")
}

/// Does the LLVM that wrote the input know `disjoint`, `nneg`, `range` and the other flags that came up to version 19?
pub(super) fn has_newer_flags(program: &Program) -> bool {
    program.preamble.has_newer_flags || clang_version(program) >= Some(19) || rustc_version(program) >= Some(82)
}

/// Does the `text` of a program that names no compiler use such a flag?
pub(super) fn shows_newer_flags(program: &Program, text: &[u8]) -> bool {
    const SIGNS: [&str; 6] = [" or disjoint ", " nneg i", " trunc nuw ", " trunc nsw ", " inbounds nuw ", " range(i"];
    let is_anonymous = clang_version(program).or(rustc_version(program)).is_none();
    is_anonymous && SIGNS.iter().any(|sign| memmem::find(text, sign.as_bytes()).is_some())
}

fn rustc_version(program: &Program) -> Option<u32> {
    newest_version(program, b"rustc version 1.")
}

/// The highest number that follows these words in the metadata.
fn newest_version(program: &Program, words: &[u8]) -> Option<u32> {
    let metadata = &program.context()[program.preamble.metadata];
    let version_at = |at: usize| {
        let digits = metadata[at + words.len()..].split(|byte| !byte.is_ascii_digit()).next()?;
        u32::try_from(decimal(digits)?).ok()
    };
    memmem::find_iter(metadata, words).filter_map(version_at).max()
}
