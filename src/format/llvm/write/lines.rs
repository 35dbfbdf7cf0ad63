//! Line tables: the debug information that leads from an instruction to its line, through the calls that were inlined.

use std::cell::Cell;

use memchr::memmem;
use smallvec::SmallVec;

use super::drafts::Location;
use super::printer::{Printer, Quoted, put};
use crate::format::llvm::attachments::LINE_COVERAGE;
use crate::ir::{Entity, Map, Position, Program, Set, SourceFile, SourceFunction, SourceUnit, Text};

/// Does the program get line tables?
pub(super) fn are_wanted(program: &Program) -> bool {
    let counts_lines = memmem::find(&program.context()[program.preamble.metadata], LINE_COVERAGE).is_some();
    program.preamble.line_tables || counts_lines
}

/// The numbers of one function's nodes.
struct FunctionLines {
    source: SourceFunction,
    subprogram: u32,
    /// The location for an instruction that needs one and has none.
    nowhere: u32,
    /// `None` for a position that cannot have one.
    locations: Map<Position, Option<u32>>,
}

/// Numbers and defines the nodes of the line tables, each when it is first attached.
pub(super) struct LineNumbers<'p> {
    /// The definitions.
    p: Printer<'p>,
    next: &'p Cell<u32>,
    /// Those of the current function, if it has a source.
    current: Option<FunctionLines>,
    files: Map<SourceFile, u32>,
    units: Map<SourceUnit, u32>,
    subprograms: Map<SourceFunction, u32>,
    /// The subprograms that belong to a function. No two functions may share one.
    claimed: Set<u32>,
    /// The scope for the lines of a subprogram that stand in another file.
    elsewhere: Map<(u32, SourceFile), u32>,
}

impl<'p> LineNumbers<'p> {
    pub fn new(program: &'p Program, next: &'p Cell<u32>) -> LineNumbers<'p> {
        LineNumbers {
            p: Printer::new(program),
            next,
            current: None,
            files: Map::default(),
            units: Map::default(),
            subprograms: Map::default(),
            claimed: Set::default(),
            elsewhere: Map::default(),
        }
    }

    fn take_number(&mut self) -> u32 {
        self.next.replace(self.next.get() + 1)
    }

    pub fn attach_to_function(&mut self, p: &mut Printer<'_>, function: Entity) {
        let source = p.program[function].spelling.source.filter(|_| p.has_lines);
        self.current = source.map(|source| self.function(source));
        if let Some(lines) = &self.current {
            put!(p, " !dbg !", lines.subprogram);
        }
    }

    pub fn attach_to_instruction(&mut self, p: &mut Printer<'_>, location: Location) {
        let Some(mut lines) = self.current.take() else { return };
        let number = location.position.and_then(|position| self.chain(position, &mut lines));
        if let Some(number) = number.or(location.is_needed.then_some(lines.nowhere)) {
            put!(p, ", !dbg !", number);
        }
        self.current = Some(lines);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let mut units: Vec<u32> = self.units.values().copied().collect();
        units.sort_unstable();
        if !units.is_empty() {
            put!(&mut self.p, "!llvm.dbg.cu = !{");
            self.p.list(units, |p, unit| put!(p, "!", unit));
            put!(&mut self.p, "}\n");
        }
        self.p.out
    }

    fn function(&mut self, source: SourceFunction) -> FunctionLines {
        let mut subprogram = self.shared_subprogram(source);
        if !self.claimed.insert(subprogram) {
            subprogram = self.subprogram(source);
        }
        let nowhere = self.take_number();
        put!(&mut self.p, "!", nowhere, " = !DILocation(line: 0, scope: !", subprogram, ")\n");
        FunctionLines { source, subprogram, nowhere, locations: Map::default() }
    }

    /// The location of a position. A new one is defined after those of its inlined calls.
    fn chain(&mut self, position: Position, lines: &mut FunctionLines) -> Option<u32> {
        if let Some(&known) = lines.locations.get(&position) {
            return known;
        }
        let cx = self.p.cx;
        let chain: SmallVec<[Position; 8]> = position.chain(cx).collect();
        // LLVM refuses a location that does not lead to the function that has it.
        if chain.last().and_then(|outermost| outermost.function(cx)) != Some(&lines.source) {
            lines.locations.insert(position, None);
            return None;
        }
        let mut outer = None;
        for &link in chain.iter().rev() {
            outer = *lines.locations.entry(link).or_insert_with(|| Some(self.location(link, outer, lines.subprogram)));
        }
        outer
    }

    /// `own` is the subprogram of the function that has the location.
    fn location(&mut self, position: Position, inlined_at: Option<u32>, own: u32) -> u32 {
        let cx = self.p.cx;
        let mut scope = own;
        if let Some(info) = position.scope.map(|scope| &cx[scope]) {
            if inlined_at.is_some() {
                scope = self.shared_subprogram(info.function);
            }
            let file = SourceFile { name: position.file, directory: info.directory };
            if file != info.function.file {
                scope = self.scope_in_file(scope, file);
            }
        }
        let number = self.take_number();
        let p = &mut self.p;
        // LLVM has 16 bits for a column.
        let column = if position.column > u16::MAX.into() { 0 } else { position.column };
        put!(p, "!", number, " = !DILocation(line: ", position.line, ", column: ", column, ", scope: !", scope);
        if let Some(call) = inlined_at {
            put!(p, ", inlinedAt: !", call);
        }
        put!(p, ")\n");
        number
    }

    fn scope_in_file(&mut self, subprogram: u32, file: SourceFile) -> u32 {
        if let Some(&number) = self.elsewhere.get(&(subprogram, file)) {
            return number;
        }
        let file_number = self.file(file);
        let number = self.take_number();
        put!(&mut self.p, "!", number, " = !DILexicalBlockFile(scope: !", subprogram);
        put!(&mut self.p, ", file: !", file_number, ", discriminator: 0)\n");
        self.elsewhere.insert((subprogram, file), number);
        number
    }

    fn shared_subprogram(&mut self, function: SourceFunction) -> u32 {
        if let Some(&number) = self.subprograms.get(&function) {
            return number;
        }
        let number = self.subprogram(function);
        self.subprograms.insert(function, number);
        number
    }

    fn subprogram(&mut self, function: SourceFunction) -> u32 {
        let unit = self.unit(function.unit);
        let file = self.file(function.file);
        let number = self.take_number();
        let p = &mut self.p;
        put!(p, "!", number, " = distinct !DISubprogram(name: ", Quoted(function.name));
        if function.symbol != Text::EMPTY {
            put!(p, ", linkageName: ", Quoted(function.symbol));
        }
        put!(p, ", scope: !", file, ", file: !", file, ", line: ", function.line, ", scopeLine: ", function.body_line);
        put!(p, ", type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition | DISPFlagOptimized");
        put!(p, ", unit: !", unit, ")\n");
        number
    }

    fn unit(&mut self, unit: SourceUnit) -> u32 {
        if let Some(&number) = self.units.get(&unit) {
            return number;
        }
        // The first unit gets the very first number, by which carried metadata names it.
        let number = if self.units.is_empty() { self.p.program.preamble.metadata_bound } else { self.take_number() };
        let file = self.file(unit.file);
        let p = &mut self.p;
        put!(p, "!", number, " = distinct !DICompileUnit(language: ");
        match unit.language {
            Text::EMPTY => put!(p, "DW_LANG_C99"),
            language => put!(p, language),
        }
        put!(p, ", file: !", file, ", producer: ", Quoted(unit.producer), ", isOptimized: true, runtimeVersion: 0");
        put!(p, ", emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)\n");
        self.units.insert(unit, number);
        number
    }

    fn file(&mut self, file: SourceFile) -> u32 {
        if let Some(&number) = self.files.get(&file) {
            return number;
        }
        let number = self.take_number();
        put!(&mut self.p, "!", number, " = !DIFile(filename: ", Quoted(file.name));
        put!(&mut self.p, ", directory: ", Quoted(file.directory), ")\n");
        self.files.insert(file, number);
        number
    }
}
