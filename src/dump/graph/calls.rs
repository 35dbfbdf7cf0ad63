//! The call graph, with what the inliner has made of each call.

use std::collections::BTreeMap;
use std::io::Write;

use super::canvas::Canvas;
use super::drawing::{Arrow, Direction, Drawing, Figure};
use crate::Result;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::words::{number, plain};
use crate::ir::{Map, Set};
use crate::stats::{Counts, FunctionReport, Remark, Report, short_title, title};

type Chooser<'a> = Box<dyn Fn(&FunctionReport) -> bool + 'a>;

/// Draws who calls whom in the report of one program, with the outcomes of those calls. An edge is green if all of
/// them were inlined, red if none was, and else orange. Functions that were removed or have no body are faint.
#[derive(Default)]
pub struct CallPicture<'a> {
    canvas: Canvas,
    chosen: Option<Chooser<'a>>,
}

impl<'a> CallPicture<'a> {
    /// A picture of all functions that have a body.
    pub fn new(canvas: Canvas) -> CallPicture<'a> {
        CallPicture { canvas, chosen: None }
    }

    /// Draws only the calls in the chosen functions, and the calls of them.
    pub fn around(self, chosen: impl Fn(&FunctionReport) -> bool + 'a) -> CallPicture<'a> {
        CallPicture { chosen: Some(Box::new(chosen)), ..self }
    }

    fn draw(&self, report: &Report) -> Drawing {
        let is_chosen = |row: &&FunctionReport| self.chosen.as_ref().is_some_and(|chosen| chosen(row));
        let mut sheet = Sheet {
            drawing: Drawing::new("Calls, and what the inliner made of them", Direction::Right),
            rows: report.functions.iter().map(|row| (row.name.as_str(), row)).collect(),
            chosen: report.functions.iter().filter(is_chosen).map(|row| row.name.as_str()).collect(),
            ids: Map::default(),
        };
        for caller in &report.functions {
            let name = caller.name.as_str();
            if self.chosen.is_none() || sheet.chosen.contains(name) {
                sheet.figure(name);
            }
            for (callee, outcomes) in outcomes_by_callee(caller) {
                let is_wanted = match self.chosen {
                    Some(_) => sheet.chosen.contains(name) || sheet.chosen.contains(callee),
                    None => sheet.rows.contains_key(callee),
                };
                if is_wanted {
                    sheet.arrow(name, callee, &outcomes);
                }
            }
        }
        sheet.drawing
    }
}

impl Dumper for CallPicture<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        self.canvas.paint(vec![self.draw(subject.report)], out)
    }
}

/// What became of the calls in a function: those that were inlined into it, and those that are left.
fn outcomes_by_callee(caller: &FunctionReport) -> BTreeMap<&str, Counts> {
    let mut outcomes = BTreeMap::<&str, Counts>::new();
    for remark in &caller.remarks {
        if remark.outcome == Remark::INLINED || caller.refusals_stand_in() {
            outcomes.entry(&remark.callee).or_default().add(remark.outcome.clone(), 1);
        }
    }
    for call in &caller.calls_left {
        outcomes.entry(&call.callee).or_default().add(call.reason.clone(), 1);
    }
    outcomes
}

/// A drawing, and the functions that it has so far. The empty name stands for the callees of indirect calls.
struct Sheet<'r> {
    drawing: Drawing,
    rows: Map<&'r str, &'r FunctionReport>,
    chosen: Set<&'r str>,
    ids: Map<&'r str, usize>,
}

impl<'r> Sheet<'r> {
    /// The id of a function's figure, which is added if it is new.
    fn figure(&mut self, name: &'r str) -> usize {
        let id = *self.ids.entry(name).or_insert(self.drawing.figures.len());
        if id < self.drawing.figures.len() {
            return id;
        }
        let row = self.rows.get(name);
        let mut lines = vec![if name.is_empty() { "(indirect)".to_owned() } else { plain(&short_title(name)) }];
        match row {
            Some(row) if row.deleted => lines.push("removed".to_owned()),
            Some(row) => lines.push(format!("{} nodes", number(row.alive.total()))),
            None => {}
        }
        self.drawing.figures.push(Figure {
            id,
            lines,
            colour: self.chosen.contains(name).then_some("yellow"),
            note: plain(&title(name)),
            is_faint: row.is_none_or(|row| row.deleted),
        });
        id
    }

    fn arrow(&mut self, caller: &'r str, callee: &'r str, outcomes: &Counts) {
        let colour = match outcomes[Remark::INLINED] {
            _ if !self.rows.contains_key(callee) => "darkgrey",
            0 => "red",
            inlined if inlined == outcomes.total() => "darkgreen",
            _ => "orange",
        };
        let words: Vec<String> = outcomes.iter().map(|(outcome, calls)| format!("{calls} {outcome}")).collect();
        let arrow = Arrow::new(self.figure(caller), self.figure(callee), plain(&words.join(", ")));
        self.drawing.arrows.push(Arrow { colour: Some(colour), ..arrow });
    }
}
