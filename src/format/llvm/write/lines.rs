//! Line tables: the debug information that leads from an instruction to its line, through the calls that were inlined.
//!
//! The nodes get their numbers here, before any function is written, so that the functions can be written in parallel.

use memchr::memmem;
use rayon::prelude::*;

use super::printer::{Printer, Quoted, put};
use crate::format::llvm::attachments::LINE_COVERAGE;
use crate::ir::{Entity, Map, Position, Program, Set, SourceFile, SourceFunction, SourceUnit, Text, View};

#[derive(Default)]
pub(super) struct LineTables {
    /// The definitions of the nodes.
    pub text: Vec<u8>,
    functions: Map<Entity, FunctionLines>,
    /// One more than the highest of their numbers.
    bound: u32,
}

/// The numbers of one function's nodes.
pub(super) struct FunctionLines {
    pub subprogram: u32,
    /// The location for an instruction that needs one and has none.
    pub nowhere: u32,
    locations: Map<Position, u32>,
}

impl FunctionLines {
    pub fn location(&self, position: Option<Position>) -> Option<u32> {
        self.locations.get(&position?).copied()
    }
}

impl LineTables {
    pub fn of(program: &Program, graphs: &[View<'_>]) -> LineTables {
        let counts_lines = memmem::find(&program.context()[program.preamble.metadata], LINE_COVERAGE).is_some();
        if !program.preamble.line_tables && !counts_lines {
            return LineTables::default();
        }
        let positions: Vec<Vec<Position>> = graphs.par_iter().map(|&g| positions_in(g)).collect();
        let mut numbering = Numbering::new(program);
        let mut functions = Map::default();
        for (g, positions) in graphs.iter().zip(positions) {
            if let Some(source) = program[g.entity()].spelling.source {
                functions.insert(g.entity(), numbering.function(source, &positions));
            }
        }
        LineTables { bound: numbering.next, text: numbering.finish(), functions }
    }

    /// The first number for further metadata. Carried text may name the first unit, even where there is none.
    pub fn next_number(&self, program: &Program) -> u32 {
        self.bound.max(program.preamble.metadata_bound + 1)
    }

    pub fn of_function(&self, function: Entity) -> Option<&FunctionLines> {
        self.functions.get(&function)
    }
}

/// The different positions in a graph, in the order of its nodes.
fn positions_in(g: View<'_>) -> Vec<Position> {
    let mut seen = Set::default();
    g.nodes().filter_map(|n| g.position(n)).filter(|&position| seen.insert(position)).collect()
}

struct Numbering<'p> {
    p: Printer<'p>,
    next: u32,
    files: Map<SourceFile, u32>,
    units: Map<SourceUnit, u32>,
    subprograms: Map<SourceFunction, u32>,
    /// The subprograms that belong to a function. No two functions may share one.
    claimed: Set<u32>,
    /// The scope for the lines of a subprogram that stand in another file.
    elsewhere: Map<(u32, SourceFile), u32>,
}

impl<'p> Numbering<'p> {
    fn new(program: &'p Program) -> Numbering<'p> {
        Numbering {
            p: Printer::new(program),
            next: program.preamble.metadata_bound,
            files: Map::default(),
            units: Map::default(),
            subprograms: Map::default(),
            claimed: Set::default(),
            elsewhere: Map::default(),
        }
    }

    fn take_number(&mut self) -> u32 {
        self.next += 1;
        self.next - 1
    }

    fn finish(mut self) -> Vec<u8> {
        let mut units: Vec<u32> = self.units.values().copied().collect();
        units.sort_unstable();
        if !units.is_empty() {
            put!(&mut self.p, "!llvm.dbg.cu = !{");
            self.p.list(units, |p, unit| put!(p, "!", unit));
            put!(&mut self.p, "}\n");
        }
        self.p.out
    }

    fn function(&mut self, source: SourceFunction, positions: &[Position]) -> FunctionLines {
        let mut subprogram = self.shared_subprogram(source);
        if !self.claimed.insert(subprogram) {
            subprogram = self.subprogram(source);
        }
        let nowhere = self.take_number();
        put!(&mut self.p, "!", nowhere, " = !DILocation(line: 0, scope: !", subprogram, ")\n");
        let mut lines = FunctionLines { subprogram, nowhere, locations: Map::default() };
        for &position in positions {
            self.chain(position, source, &mut lines);
        }
        lines
    }

    /// Defines the location of a position, after those of its inlined calls.
    fn chain(&mut self, position: Position, source: SourceFunction, lines: &mut FunctionLines) {
        let cx = self.p.cx;
        let chain: Vec<Position> = position.chain(cx).collect();
        // LLVM refuses a location that does not lead to the function that has it.
        if chain.last().and_then(|outermost| outermost.function(cx)) != Some(&source) {
            return;
        }
        let mut outer = None;
        for &link in chain.iter().rev() {
            let number = match lines.locations.get(&link) {
                Some(&number) => number,
                None => self.location(link, outer, lines.subprogram),
            };
            lines.locations.insert(link, number);
            outer = Some(number);
        }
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
        let number = self.take_number();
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
