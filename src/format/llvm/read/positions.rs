//! Source positions, from debug information.

use super::module::Module;
use crate::format::scan::Scanner;
use crate::ir::{Context, Map, Position, Scope, ScopeInfo, SourceFile, SourceFunction, SourceUnit, Text};

/// The most steps from a block to its function, or along a chain of inlined calls. Only a cycle is longer.
const LONGEST_WALK: usize = 10_000;

/// The value of a field like `line: 3`, if the node has that field.
#[derive(Clone, Copy)]
struct Field<'t>(Option<Scanner<'t>>);

impl Field<'_> {
    fn number(self) -> u32 {
        self.0.and_then(|mut s| s.small_number()).unwrap_or(0)
    }

    fn string(self, cx: &Context) -> Text {
        self.0.and_then(|mut s| s.string().ok()).map_or(Text::EMPTY, |text| cx.text(text))
    }

    fn word(self, cx: &Context) -> Text {
        self.0.map_or(Text::EMPTY, |mut s| cx.text(s.word()))
    }
}

/// What a `DILocation` says.
struct Location<'t> {
    line: u32,
    column: u32,
    scope: Scanner<'t>,
    inlined_at: Option<Scanner<'t>>,
}

/// The file and the function of a scope.
#[derive(Clone, Copy)]
struct Surroundings {
    file: SourceFile,
    function: SourceFunction,
}

/// Reads the positions of one function. It knows each node by the place of its definition.
pub(super) struct Positions<'t, 'm> {
    module: &'m Module<'t>,
    cx: &'m Context,
    surroundings: Map<usize, Surroundings>,
    /// The positions of inlined calls.
    calls: Map<usize, Position>,
    scopes: Map<(usize, Option<Position>), (Text, Scope)>,
}

impl<'t, 'm> Positions<'t, 'm> {
    pub fn new(module: &'m Module<'t>, cx: &'m Context) -> Positions<'t, 'm> {
        Positions { module, cx, surroundings: Map::default(), calls: Map::default(), scopes: Map::default() }
    }

    /// The position that the `DILocation` coming next in `s` gives.
    pub fn read(&mut self, s: Scanner<'t>) -> Option<Position> {
        let location = self.location(self.module.follow(s)?)?;
        if location.line == 0 {
            return None;
        }
        let inlined_at = match location.inlined_at {
            Some(call) => Some(self.inlined_call(call)?),
            None => None,
        };
        self.position(&location, inlined_at)
    }

    /// The function that the `DISubprogram` coming next in `s` describes.
    pub fn function(&self, s: Scanner<'t>) -> Option<SourceFunction> {
        let node = self.module.follow(s)?;
        let [name, symbol, file, line, body_line, unit] =
            fields(node, [b"name", b"linkageName", b"file", b"line", b"scopeLine", b"unit"]);
        Some(SourceFunction {
            name: name.string(self.cx),
            symbol: symbol.string(self.cx),
            file: self.file(file),
            line: line.number(),
            body_line: body_line.number(),
            unit: self.unit(self.node(unit)?),
        })
    }

    fn node(&self, field: Field<'t>) -> Option<Scanner<'t>> {
        self.module.follow(field.0?).filter(|s| s.peek() == b'!')
    }

    fn location(&self, node: Scanner<'t>) -> Option<Location<'t>> {
        let [line, column, scope, inlined_at] = fields(node, [b"line", b"column", b"scope", b"inlinedAt"]);
        Some(Location {
            line: line.number(),
            column: column.number(),
            scope: self.node(scope)?,
            inlined_at: self.node(inlined_at),
        })
    }

    /// The position of a call, after those of the calls around it.
    fn inlined_call(&mut self, call: Scanner<'t>) -> Option<Position> {
        let mut unread = Vec::new();
        let mut outer = None;
        let mut next = Some(call);
        while let Some(node) = next {
            outer = self.calls.get(&node.at).copied();
            if outer.is_some() {
                break;
            }
            if unread.len() == LONGEST_WALK {
                return None;
            }
            let location = self.location(node)?;
            next = location.inlined_at;
            unread.push((node.at, location));
        }
        for (place, location) in unread.iter().rev() {
            let position = self.position(location, outer)?;
            self.calls.insert(*place, position);
            outer = Some(position);
        }
        outer
    }

    fn position(&mut self, location: &Location<'t>, inlined_at: Option<Position>) -> Option<Position> {
        let key = (location.scope.at, inlined_at);
        if !self.scopes.contains_key(&key) {
            if inlined_at.is_some_and(|call| call.chain(self.cx).count() >= ScopeInfo::DEPTH_LIMIT) {
                return inlined_at;
            }
            let Surroundings { file, function } = self.surroundings_of(location.scope)?;
            let scope = self.cx.scope(ScopeInfo { function, directory: file.directory, inlined_at });
            self.scopes.insert(key, (file.name, scope));
        }
        let (file, scope) = self.scopes[&key];
        Some(Position { file, line: location.line, column: location.column, scope: Some(scope) })
    }

    /// Walks from a block out to its function.
    fn surroundings_of(&mut self, scope: Scanner<'t>) -> Option<Surroundings> {
        let mut node = scope;
        for _ in 0..LONGEST_WALK {
            let function = match self.surroundings.get(&node.at) {
                Some(&known) if node.at == scope.at => return Some(known),
                Some(known) => known.function,
                None if node.rest().starts_with(b"!DISubprogram") => self.function(node)?,
                None => {
                    let [parent] = fields(node, [b"scope"]);
                    node = self.node(parent)?;
                    continue;
                }
            };
            let [file] = fields(scope, [b"file"]);
            let found = Surroundings { file: self.file(file), function };
            self.surroundings.insert(scope.at, found);
            return Some(found);
        }
        None
    }

    fn file(&self, field: Field<'t>) -> SourceFile {
        let Some(node) = self.node(field) else { return SourceFile::default() };
        let [name, directory] = fields(node, [b"filename", b"directory"]);
        SourceFile { name: name.string(self.cx), directory: directory.string(self.cx) }
    }

    fn unit(&self, node: Scanner<'t>) -> SourceUnit {
        let [language, file, producer] = fields(node, [b"language", b"file", b"producer"]);
        SourceUnit { file: self.file(file), language: language.word(self.cx), producer: producer.string(self.cx) }
    }
}

/// Some fields of a node like `!DIFile(filename: "a.c")`.
fn fields<'t, const N: usize>(mut s: Scanner<'t>, names: [&[u8]; N]) -> [Field<'t>; N] {
    let mut values = [Field(None); N];
    let mut missing = N;
    if !s.eat(b'!') || s.word().is_empty() || !s.eat(b'(') {
        return values;
    }
    while missing > 0 && !s.eat(b')') {
        let word = s.word();
        if word.is_empty() {
            if s.skip().is_err() {
                break;
            }
        } else if s.eat(b':')
            && let Some(index) = names.iter().position(|&name| name == word)
        {
            values[index] = Field(Some(s));
            missing -= 1;
        }
    }
    values
}
