//! Answering a question about some functions, from their chronicles and the report.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::hot;
use super::lives::Explanation;
use super::table::{ALL, Table};
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::graph::NodeFacts;
use crate::dump::words::{callee, number, percent, plain};
use crate::ir::{Map, Program, View};
use crate::stats::{Chronicle, FunctionReport, Hotness, LifeId, Remark, Report, title};
use crate::{Error, Result};

/// The most rows of each table of what ran.
const HOT_ROWS: usize = 20;

/// What [`Explain`] is asked about each function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Question {
    /// What happened to it?
    #[default]
    Function,
    /// Where does the node of this index in its final graph come from?
    Node(usize),
    /// What became of this source line?
    Line(u32),
}

/// Writes what `irscope explain` does. The subject's report must be of the same run as the chronicles. If it has
/// executed counts, the hottest function comes first, and so do the hottest calls, loops and lines in each.
#[derive(Clone, Copy)]
pub struct Explain<'a> {
    program: &'a Program,
    chronicles: &'a [Chronicle],
    question: Question,
    facts: &'a [FactSource],
}

impl<'a> Explain<'a> {
    /// Explains the functions of these chronicles. `program` is as the pipeline has left it.
    pub fn new(program: &'a Program, chronicles: &'a [Chronicle]) -> Explain<'a> {
        Explain { program, chronicles, question: Question::Function, facts: &[] }
    }

    /// Asks another question than [`Question::Function`].
    pub fn about(self, question: Question) -> Explain<'a> {
        Explain { question, ..self }
    }

    /// Also shows what these analyses know about the nodes in question.
    pub fn with_facts(self, facts: &'a [FactSource]) -> Explain<'a> {
        Explain { facts, ..self }
    }

    /// Pairs each chronicle with its row. Both lists have the functions of one name in the same order.
    fn answers(&self, report: &'a Report) -> Result<Vec<Answer<'a>>> {
        let mut rows = Map::<&str, Vec<&FunctionReport>>::default();
        for row in report.functions.iter().rev() {
            rows.entry(&row.name).or_default().push(row);
        }
        let mut answers = Vec::new();
        for chronicle in self.chronicles {
            let name = chronicle.name.to_string();
            let Some(row) = rows.get_mut(name.as_str()).and_then(Vec::pop) else {
                return Err(Error::Misuse(format!("the report has no function `{}`", plain(&name))));
            };
            answers.push(Answer {
                lives: Explanation { chronicle, context: self.program.context() },
                row,
                graph: self.program.graph(chronicle.function),
                question: self.question,
                facts: self.facts,
                executed_in_all: report.total.executed.total(),
            });
        }
        answers.sort_by_key(|answer| Reverse(answer.row.executed.total()));
        Ok(answers)
    }
}

impl Dumper for Explain<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let answers = self.answers(subject.report)?;
        let has_nodes = answers.iter().any(|answer| !answer.nodes_in_question().is_empty());
        match self.question {
            Question::Node(index) if !has_nodes => {
                let hint = "`irscope dump` with the same options shows its nodes";
                return Err(Error::Misuse(format!("the optimised function has no node n{index}; {hint}")));
            }
            Question::Line(line) if !has_nodes => {
                let hint = "LLVM assembly needs `-g` to have lines";
                return Err(Error::Misuse(format!("no node of the function comes from line {line}; {hint}")));
            }
            _ => {}
        }
        for (index, answer) in answers.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            answer.write(out)?;
        }
        Ok(())
    }
}

/// The answer for one function.
struct Answer<'a> {
    lives: Explanation<'a>,
    row: &'a FunctionReport,
    /// `None` if the function was removed.
    graph: Option<View<'a>>,
    question: Question,
    facts: &'a [FactSource],
    executed_in_all: i64,
}

impl Answer<'_> {
    fn nodes_in_question(&self) -> Vec<LifeId> {
        match self.question {
            Question::Function => Vec::new(),
            Question::Node(index) => self.lives.chronicle.life_of(index).into_iter().collect(),
            Question::Line(line) => self.lives.on_line(line),
        }
    }

    /// Is the question about the node that has this index now, and this `file:line:column`?
    fn is_about(&self, index: usize, position: &str) -> bool {
        match self.question {
            Question::Function => true,
            Question::Node(wanted) => index == wanted,
            Question::Line(line) => is_on_line(position, line),
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_heading(out)?;
        match self.question {
            Question::Function => {
                hot::write_parts(&Hotness::of([self.row]), self.executed_in_all, HOT_ROWS, out)?;
                self.lives.summary(out)?;
                Table::ranking(&["Counter", "sum"], &self.row.counters, ALL).write(out)?;
            }
            Question::Node(_) => {
                for life in self.nodes_in_question() {
                    self.lives.origin(life, out)?;
                }
            }
            Question::Line(_) => {
                for life in self.nodes_in_question() {
                    self.lives.fate(life, out)?;
                }
            }
        }
        self.known_facts().write(out)?;
        self.calls_left().write(out)?;
        self.write_remarks(out)
    }

    fn write_heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = self.row;
        let fate = match &row.skipped {
            _ if row.deleted => "removed".to_owned(),
            Some(reason) => format!("skipped ({})", plain(reason)),
            None => "optimised".to_owned(),
        };
        let name = plain(row.title());
        writeln!(
            out,
            "Function {name}: {fate}, with {} nodes; inlined {} times",
            row.alive.total(),
            row.times_inlined
        )?;
        for change in &self.lives.chronicle.entity_changes {
            writeln!(out, "  {} by {}", plain(&change.what()), change.cause())?;
        }
        for note in &self.lives.chronicle.notes {
            writeln!(out, "  {note}")?;
        }
        if self.executed_in_all != 0 {
            self.write_execution(out)?;
        }
        Ok(())
    }

    fn write_execution(&self, out: &mut dyn Write) -> io::Result<()> {
        let nodes = self.row.executed.total();
        let share = percent(nodes, self.executed_in_all);
        writeln!(out, "  entered {} times; executed {} nodes ({share})", number(self.row.entries()), number(nodes))?;
        match self.question {
            Question::Function => {}
            Question::Node(index) => {
                let block = self.graph.and_then(|g| Some(g.block(g.node(index)?).index()));
                if let Some(block) = self.row.blocks.iter().find(|row| Some(row.id as usize) == block) {
                    writeln!(out, "  n{index} ran {} times", number(block.executed))?;
                }
            }
            Question::Line(line) => {
                let suffix = format!(":{line}");
                for (place, nodes) in self.row.lines.iter().filter(|(place, _)| place.ends_with(&suffix)) {
                    writeln!(out, "  {} executed {} nodes", plain(place), number(nodes))?;
                }
            }
        }
        Ok(())
    }

    fn known_facts(&self) -> Table {
        let mut table = Table::new(&["Node", "is known to have"], ALL).with_names(2);
        let Some(g) = self.graph else { return table };
        let facts = NodeFacts::new(g, self.facts);
        for n in g.nodes() {
            let known = facts.of(n);
            if !known.is_empty() && self.is_about(n.index(), &g.source(n).unwrap_or_default()) {
                table.row(&[&format!("{n} {}", g.describe(n)), &known.join("; ")]);
            }
        }
        table
    }

    fn calls_left(&self) -> Table {
        let mut table = Table::new(&["Call left", "reason", "at", "written in"], ALL).with_names(4);
        let mut calls: Vec<_> = self.row.calls_left.iter().collect();
        calls.retain(|call| self.is_about(call.node as usize, &call.position));
        calls.sort_by_key(|call| Reverse(call.executed));
        for call in calls {
            let place = hot::place(call.node, &call.position);
            table.row(&[&callee(&call.callee), &hot::reason(call), &place, &title(&call.written_in)]);
        }
        table
    }

    /// The remarks on a node were shown with it, so those of other passes than the inliner come only for a function.
    fn write_remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        let function = self.row.title();
        let mut lines = Vec::new();
        for remark in self.row.remarks.iter().filter(|remark| self.is_about_call(remark)) {
            let mut readable = remark.clone();
            readable.callee = title(&remark.callee);
            lines.push(readable.line(function));
        }
        if self.question == Question::Function {
            lines.extend(self.row.pass_remarks.iter().map(|remark| remark.line(function)));
        }
        if !lines.is_empty() {
            writeln!(out)?;
        }
        for line in lines {
            writeln!(out, "{}", plain(&line))?;
        }
        Ok(())
    }

    fn is_about_call(&self, remark: &Remark) -> bool {
        match self.question {
            Question::Function => true,
            Question::Line(line) => is_on_line(&remark.position, line),
            // The remark has the index from before later compactions, so it is found by its callee and position.
            Question::Node(index) => {
                let Some(g) = self.graph else { return false };
                let Some(n) = g.node(index) else { return false };
                let is_its_callee = g.callee(n).is_some_and(|it| g.program()[it].name.to_string() == remark.callee);
                is_its_callee && g.source(n).unwrap_or_default() == remark.position
            }
        }
    }
}

fn is_on_line(position: &str, line: u32) -> bool {
    position.rsplit(':').nth(1) == Some(&line.to_string())
}
