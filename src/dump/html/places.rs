//! The source positions of a function's nodes, as `scripts/places.js` reads them.

use serde::Serialize;

use super::pack::{Column, Differences, NONE, Table};
use super::sources::NamedFile;
use crate::ir::{Context, Map, Name, Position, SourceFile, SourceFunction, Text};
use crate::stats::{fold_arguments, short_title, title};

/// A function of the source code.
#[derive(Serialize)]
struct Routine {
    title: String,
    short: String,
    file: i64,
    line: u32,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Places {
    files: Table<Text, String>,
    routines: Table<SourceFunction, Routine>,
    file: Column,
    line: Differences,
    column: Column,
    routine: Column,
    /// An earlier place.
    inlined_at: Differences,
    #[serde(skip)]
    numbers: Map<Position, i64>,
    /// The `files`, each with its folder.
    #[serde(skip)]
    pub named_files: Vec<NamedFile>,
}

impl Places {
    /// The number of a position, which is added after the calls in its chain.
    pub fn number_of(&mut self, position: Position, cx: &Context) -> i64 {
        let unknown: Vec<Position> = position.chain(cx).take_while(|link| !self.numbers.contains_key(link)).collect();
        for &link in unknown.iter().rev() {
            self.add(link, cx);
        }
        self.numbers[&position]
    }

    fn add(&mut self, position: Position, cx: &Context) {
        let directory = position.scope.map_or(Text::EMPTY, |scope| cx[scope].directory);
        let file = self.file_number(SourceFile { name: position.file, directory }, cx);
        let routine = position.function(cx).map_or(NONE, |function| self.routine_number(function, cx));
        self.numbers.insert(position, self.numbers.len() as i64);
        self.file.push(file);
        self.line.push(position.line);
        self.column.push(position.column);
        self.routine.push(routine);
        self.inlined_at.push(position.inlined_at(cx).map_or(NONE, |call| self.numbers[&call]));
    }

    fn file_number(&mut self, file: SourceFile, cx: &Context) -> i64 {
        self.files.number_of(file.name, || {
            let name = spelt(file.name, cx);
            self.named_files.push(NamedFile { name: name.clone(), directory: spelt(file.directory, cx) });
            name
        })
    }

    fn routine_number(&mut self, function: &SourceFunction, cx: &Context) -> i64 {
        let file = self.file_number(function.file, cx);
        self.routines.number_of(*function, || {
            // Line tables alone name a function without its scope, and with all its template arguments.
            if function.symbol == Text::EMPTY {
                let name = spelt(function.name, cx);
                return Routine { short: fold_arguments(&name), title: name, file, line: function.line };
            }
            let symbol = spelt(function.symbol, cx);
            Routine { title: title(&symbol), short: short_title(&symbol), file, line: function.line }
        })
    }
}

fn spelt(text: Text, cx: &Context) -> String {
    Name::from(&cx[text]).to_string()
}
