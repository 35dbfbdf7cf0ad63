//! One self-contained HTML page: the report, and each function pass by pass beside its source.
//!
//! The data is in elements of the page that scripts read. Only the overview is read at once. The functions and the
//! source files are packed, and are unpacked when they are opened.

mod assets;
mod facts;
mod graph;
mod overview;
mod pack;
mod places;
mod sources;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use self::facts::Facts;
use self::graph::PackedGraph;
use self::overview::Overview;
use self::pack::{FUNCTIONS_IN_PACK, Shelf, inert_json, packed};
use self::sources::{NamedFile, Sources};
use super::dumper::{Dumper, Subject};
use crate::Result;
use crate::format::Source;
use crate::ir::{Context, Map, Name, Set};
use crate::stats::{Chronicle, FunctionFilter, Report, Sizes};

/// The bytes of input whose functions get graphs by default. Their histories take some fifty times as much memory.
const TEXT_BUDGET: usize = 48 << 20;

/// The history of one function.
#[derive(Clone, Debug)]
struct Graph {
    input: String,
    name: String,
    /// The files that its nodes come from.
    files: Vec<NamedFile>,
    shelf: Shelf,
}

/// Writes a page that needs no network. It shows the subject's report, and the graphs of the functions that were given
/// [`with_history`](Self::with_history).
#[derive(Clone, Debug, Default)]
pub struct Html {
    graphs: Vec<Graph>,
    packs: Vec<String>,
    sizes: Option<Sizes>,
    has_sources: bool,
    earlier: Option<Report>,
}

impl Html {
    /// Adds the functions of one input, which a [`History`](crate::stats::History) with frames has followed.
    pub fn with_history(self, file: &str, chronicles: &[Chronicle], cx: &Context) -> Html {
        let framed: Vec<&Chronicle> = chronicles.iter().filter(|chronicle| !chronicle.frames.is_empty()).collect();
        let parts: Vec<Html> =
            framed.par_chunks(FUNCTIONS_IN_PACK).map(|some| Html::of_one_pack(file, some, cx)).collect();
        parts.into_iter().fold(self, Html::join)
    }

    fn of_one_pack(file: &str, chronicles: &[&Chronicle], cx: &Context) -> Html {
        let graphs: Vec<PackedGraph<'_>> = chronicles.iter().map(|chronicle| PackedGraph::of(chronicle, cx)).collect();
        let mut page = Html { packs: vec![packed(&graphs)], ..Html::default() };
        for (place, graph) in graphs.into_iter().enumerate() {
            page.graphs.push(Graph {
                input: file.to_owned(),
                name: chronicles[place].name.to_string(),
                files: graph.places.named_files,
                shelf: Shelf { pack: 0, place },
            });
        }
        page
    }

    /// Adds the sizes that the program had between its passes.
    pub fn with_sizes(self, sizes: Sizes) -> Html {
        Html { sizes: Some(sizes), ..self }
    }

    /// Puts the source files that the debug information names into the page, as far as they can be found.
    pub fn with_sources(self) -> Html {
        Html { has_sources: true, ..self }
    }

    /// Adds a comparison with the report of another run.
    pub fn against(self, earlier: Report) -> Html {
        Html { earlier: Some(earlier), ..self }
    }

    /// Adds the functions and the sizes of the page of another input.
    pub fn join(mut self, other: Html) -> Html {
        for mut graph in other.graphs {
            graph.shelf.pack += self.packs.len();
            self.graphs.push(graph);
        }
        self.packs.extend(other.packs);
        match (&mut self.sizes, other.sizes) {
            (Some(ours), Some(theirs)) => ours.add(&theirs),
            (None, theirs) => self.sizes = theirs,
            (Some(_), None) => {}
        }
        self
    }

    /// Chooses every function of an input of up to 48 MB. Of a larger one it chooses as many as fit: first those in
    /// which a `run` executed most, and then the largest.
    pub fn affordable(source: &Source<'_>, run: Option<&Report>) -> FunctionFilter {
        let lengths = source.bodies.lengths();
        if lengths.iter().sum::<usize>() <= TEXT_BUDGET {
            return Arc::new(|_| true);
        }
        let rows = run.iter().flat_map(|run| &run.functions);
        let executed: Map<&[u8], i64> = rows.map(|row| (row.name.as_bytes(), row.executed.total())).collect();
        let names = source.bodies.functions().iter().map(|&function| &source.program[function].name);
        let mut functions: Vec<(&Name, usize)> = names.zip(lengths.iter().copied()).collect();
        functions.sort_by_key(|&(name, length)| Reverse((executed.get(name.as_bytes()).copied().unwrap_or(0), length)));
        let mut chosen = Set::<Name>::default();
        let mut left = TEXT_BUDGET;
        for (name, length) in functions {
            if length <= left {
                left -= length;
                chosen.insert(name.clone());
            }
        }
        Arc::new(move |name| chosen.contains(name))
    }

    /// The graph of each function of a report, if the page has one.
    fn graphs_of(&self, report: &Report) -> Vec<Option<&Graph>> {
        let mut known = Map::<(&str, &str), &Graph>::default();
        for graph in &self.graphs {
            known.insert((&graph.input, &graph.name), graph);
            // A report need not name its file.
            known.entry(("", &graph.name)).or_insert(graph);
        }
        report.functions.iter().map(|function| known.get(&(&*function.file, &*function.name)).copied()).collect()
    }

    fn write_data(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let mut overview = Overview::of(report);
        let mut facts: Vec<Facts<'_>> = report.functions.par_iter().map(Facts::of).collect();
        let mut sources = Sources::default();
        for (number, graph) in self.graphs_of(report).into_iter().enumerate() {
            let Some(graph) = graph else { continue };
            overview.functions[number].graph = Some(graph.shelf);
            if self.has_sources {
                facts[number].sources = sources.add(&graph.input, &graph.files);
            }
        }
        // An input that was a stored report has no sizes.
        if let Some(sizes) = self.sizes.as_ref().filter(|sizes| sizes.now() == report.total.alive.total()) {
            overview.sizes = sizes.changes();
        }
        if let Some(earlier) = &self.earlier {
            for (number, pair) in report.paired_with(earlier).into_iter().enumerate() {
                let Some(function) = pair.ours else { continue };
                overview.functions[number].earlier = pair.theirs.and_then(|row| earlier.functions.element_offset(row));
                facts[number].compare(function, pair.theirs);
            }
            write_json(out, "earlier", &Overview::of(earlier))?;
        }
        write_json(out, "report", &overview)?;

        let facts: Vec<String> = facts.par_chunks(FUNCTIONS_IN_PACK).map(|some| packed(&some)).collect();
        write_packs(out, "facts", &facts)?;
        write_packs(out, "graphs", &self.packs)?;
        write_packs(out, "source", &sources.texts)
    }
}

impl Dumper for Html {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        Ok(assets::write_page(out, |out| self.write_data(subject.report, out))?)
    }
}

fn write_json(out: &mut dyn Write, id: &str, value: &impl Serialize) -> io::Result<()> {
    let json = inert_json(value);
    writeln!(out, "<script type=\"application/json\" id=\"{id}\">{json}</script>")
}

/// Each element's id is the `kind` and its number.
fn write_packs(out: &mut dyn Write, kind: &str, packs: &[String]) -> io::Result<()> {
    for (number, pack) in packs.iter().enumerate() {
        writeln!(out, "<script type=\"text/plain\" id=\"{kind}{number}\">{pack}</script>")?;
    }
    Ok(())
}
