//! Source positions: the line that a node comes from, the function that it was written in, and the calls by which that
//! function was inlined.

use super::text::Text;

/// A place in the source code from which the input was compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The name of the file.
    pub file: Text,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1; 0 if unknown.
    pub column: u32,
    /// What surrounds the place, if the input says. Index the [`Context`](crate::ir::Context) with it.
    pub scope: Option<Scope>,
}

impl Position {
    /// A position about whose surroundings nothing is known.
    pub fn new(file: Text, line: u32, column: u32) -> Position {
        Position { file, line, column, scope: None }
    }
}

/// An interned [`ScopeInfo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope(pub(super) u32);

/// What surrounds a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeInfo {
    /// The function in which the code was written.
    pub function: SourceFunction,
    /// The folder to which the name of the position's file is relative.
    pub directory: Text,
    /// The call at which that function was inlined, if it was. That position has a scope too.
    pub inlined_at: Option<Position>,
}

impl ScopeInfo {
    /// The longest chain of inlined calls. Code that is inlined deeper gets the position of the call.
    pub const DEPTH_LIMIT: usize = 64;
}

/// A file of source code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceFile {
    /// Its name, as the compiler was given it.
    pub name: Text,
    /// The folder to which that name is relative.
    pub directory: Text,
}

/// A function of the source code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceFunction {
    /// Its name in the source.
    pub name: Text,
    /// Its name for the linker; empty if the input does not say.
    pub symbol: Text,
    /// The file that defines it.
    pub file: SourceFile,
    /// The line of its head.
    pub line: u32,
    /// The line on which its body begins.
    pub body_line: u32,
    /// The compilation that it is part of.
    pub unit: SourceUnit,
}

/// One run of a compiler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceUnit {
    /// The file that was compiled.
    pub file: SourceFile,
    /// DWARF's name for the language, such as `DW_LANG_C11`.
    pub language: Text,
    /// The name and version of the compiler.
    pub producer: Text,
}
