//! Answering a question about some functions, from their chronicles and the report.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::findings::{self, Chains};
use super::hot;
use super::line::SourceLine;
use super::lives::Explanation;
use super::table::{ALL, Table};
use crate::analysis::dataflow::FactSource;
use crate::dump::dumper::{Dumper, Subject};
use crate::dump::graph::NodeFacts;
use crate::dump::words::{number, percent, plain, readable_label, short_position};
use crate::ir::{Map, Node, Program, View};
use crate::stats::{
    Chronicle, Counts, Finding, FindingKind, FunctionReport, Hotness, LifeId, Remark, Report, short_title,
};
use crate::{Error, Result};

/// The most rows of each table of what ran.
const HOT_ROWS: usize = 20;

/// The most functions that are named as those into which one was inlined.
const MOST_CALLERS: usize = 8;

/// What [`Explain`] is asked about each function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Question {
    /// What happened to it?
    #[default]
    Function,
    /// Where does the node of this index in its final graph come from?
    Node(usize),
    /// What became of this line of the file that defines it, or of [another file](Explain::in_file)? That covers the
    /// code that was written there, and the code that was inlined there.
    Line(u32),
}

/// Writes what `irscope explain` does. The subject's report must be of the same run as the chronicles. If it has
/// executed counts, the hottest function comes first, and so do the hottest calls, loops and lines in each.
#[derive(Clone, Copy)]
pub struct Explain<'a> {
    program: &'a Program,
    chronicles: &'a [Chronicle],
    question: Question,
    file: Option<&'a str>,
    facts: &'a [FactSource],
}

impl<'a> Explain<'a> {
    /// Explains the functions of these chronicles. `program` is as the pipeline has left it.
    pub fn new(program: &'a Program, chronicles: &'a [Chronicle]) -> Explain<'a> {
        Explain { program, chronicles, question: Question::Function, file: None, facts: &[] }
    }

    /// Asks another question than [`Question::Function`].
    pub fn about(self, question: Question) -> Explain<'a> {
        Explain { question, ..self }
    }

    /// Names the file of a [`Question::Line`], such as a header. The last parts of its path are enough.
    pub fn in_file(self, file: &'a str) -> Explain<'a> {
        Explain { file: Some(file), ..self }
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
        let mut inlined_into = inlined_into(report);
        let mut answers = Vec::new();
        for chronicle in self.chronicles {
            let name = chronicle.name.to_string();
            let Some(row) = rows.get_mut(name.as_str()).and_then(Vec::pop) else {
                return Err(Error::Misuse(format!("the report has no function `{}`", plain(&name))));
            };
            let topic = match self.question {
                Question::Function => Topic::Function,
                Question::Node(index) => Topic::Node(index),
                Question::Line(line) => Topic::Line(SourceLine::new(self.file, line, row)),
            };
            answers.push(Answer {
                lives: Explanation { chronicle, context: self.program.context() },
                row,
                graph: self.program.graph(chronicle.function),
                topic,
                facts: self.facts,
                inlined_into: inlined_into.remove(name.as_str()).unwrap_or_default(),
                executed_in_all: report.total.executed.total(),
            });
        }
        answers.sort_by_key(|answer| Reverse(answer.row.executed.total()));
        Ok(answers)
    }
}

/// By the name of each callee, the functions into which it was inlined and that are still there.
fn inlined_into(report: &Report) -> Map<&str, Vec<&str>> {
    let mut callers = Map::<&str, Vec<&str>>::default();
    for caller in report.live_functions() {
        for remark in caller.remarks.iter().filter(|remark| remark.outcome == Remark::INLINED) {
            let callers = callers.entry(&remark.callee).or_default();
            if callers.last() != Some(&caller.name.as_str()) {
                callers.push(&caller.name);
            }
        }
    }
    callers
}

impl Dumper for Explain<'_> {
    fn dump(&self, subject: Subject<'_>, out: &mut dyn Write) -> Result<()> {
        let mut answers = self.answers(subject.report)?;
        answers.retain(Answer::has_something_to_say);
        match self.question {
            Question::Node(index) if answers.is_empty() => {
                let hint = "`irscope dump` with the same options shows its nodes";
                return Err(Error::Misuse(format!("the optimised function has no node n{index}; {hint}")));
            }
            Question::Line(line) if answers.is_empty() => {
                let file = plain(self.file.unwrap_or("its own file"));
                let hint = "`--line FILE:LINE` names a header, and LLVM assembly needs `-g` to have lines";
                return Err(Error::Misuse(format!("no node of the function comes from line {line} of {file}; {hint}")));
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

/// The [`Question`] as it applies to one function.
enum Topic {
    Function,
    Node(usize),
    Line(SourceLine),
}

/// The answer for one function.
struct Answer<'a> {
    lives: Explanation<'a>,
    row: &'a FunctionReport,
    /// `None` if the function was removed.
    graph: Option<View<'a>>,
    topic: Topic,
    facts: &'a [FactSource],
    inlined_into: Vec<&'a str>,
    executed_in_all: i64,
}

impl Answer<'_> {
    fn has_something_to_say(&self) -> bool {
        matches!(self.topic, Topic::Function)
            || !self.lives_in_question().is_empty()
            || !self.inlined_at_line().is_empty()
    }

    fn lives_in_question(&self) -> Vec<LifeId> {
        match &self.topic {
            Topic::Function => Vec::new(),
            Topic::Node(index) => self.lives.chronicle.life_of(*index).into_iter().collect(),
            Topic::Line(line) => self.lives.written_at(|position| line.is_at(position, self.lives.context)),
        }
    }

    /// The ops of the nodes that were inlined at the line in question, and are still there.
    fn inlined_at_line(&self) -> Counts {
        let mut ops = Counts::default();
        let (Some(g), Topic::Line(line)) = (self.graph, &self.topic) else { return ops };
        let cx = g.context();
        for n in g.nodes() {
            if g.position(n).is_some_and(|position| position.chain(cx).skip(1).any(|call| line.is_at(call, cx))) {
                ops.add(g.info(n).name.clone(), 1);
            }
        }
        ops
    }

    fn is_about_node(&self, g: View<'_>, n: Node) -> bool {
        let cx = g.context();
        match &self.topic {
            Topic::Function => true,
            Topic::Node(index) => n.index() == *index,
            Topic::Line(line) => g.position(n).is_some_and(|it| it.chain(cx).any(|place| line.is_at(place, cx))),
        }
    }

    fn is_about(&self, finding: &Finding<'_>) -> bool {
        match &self.topic {
            Topic::Function => true,
            // Other findings have the number of an earlier time.
            Topic::Node(index) => {
                finding.node as usize == *index && matches!(finding.kind, FindingKind::CallLeft | FindingKind::Declined)
            }
            Topic::Line(line) => finding.chain.iter().any(|link| line.is(&link.file, link.line)),
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_heading(out)?;
        let mut findings = self.row.findings();
        findings.retain(|finding| self.is_about(finding));
        match self.topic {
            Topic::Function => {
                hot::write_parts(&Hotness::of([self.row]), self.executed_in_all, HOT_ROWS, out)?;
                findings::write(findings, Chains::Brief, ALL, out)?;
                self.lives.summary(out)?;
                Table::ranking(&["Counter", "sum"], &self.row.counters, ALL).write(out)?;
            }
            Topic::Node(_) => {
                for life in self.lives_in_question() {
                    self.lives.origin(life, out)?;
                }
                findings::write(findings, Chains::Whole, ALL, out)?;
            }
            Topic::Line(_) => {
                for life in self.lives_in_question() {
                    self.lives.fate(life, out)?;
                }
                findings::write(findings, Chains::Whole, ALL, out)?;
                Table::ranking(&["Inlined here, and still there", "nodes"], &self.inlined_at_line(), ALL).write(out)?;
            }
        }
        self.known_facts().write(out)
    }

    fn write_heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let row = self.row;
        let fate = match &row.skipped {
            _ if row.deleted => "removed".to_owned(),
            Some(reason) => format!("skipped ({})", plain(reason)),
            None => "optimised".to_owned(),
        };
        let nodes = number(row.alive.total());
        writeln!(
            out,
            "Function {}: {fate}, with {nodes} nodes; inlined {} times",
            plain(row.title()),
            row.times_inlined
        )?;
        if !row.source.is_empty() {
            writeln!(out, "  defined at {}", plain(&short_position(&row.source)))?;
        }
        if !self.inlined_into.is_empty() {
            let named: Vec<String> = self.inlined_into.iter().take(MOST_CALLERS).map(|it| short_title(it)).collect();
            let more = if self.inlined_into.len() > MOST_CALLERS { ", and more" } else { "" };
            writeln!(
                out,
                "  inlined into {}{more}; what passes made of it there is told there",
                plain(&named.join(", "))
            )?;
        }
        for change in &self.lives.chronicle.entity_changes {
            writeln!(out, "  {} by {}", plain(&change.what()), change.cause())?;
        }
        for note in &self.lives.chronicle.notes {
            writeln!(out, "  {}", plain(&note.to_string()))?;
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
        match &self.topic {
            Topic::Function => {}
            Topic::Node(index) => {
                let block = self.graph.and_then(|g| Some(g.block(g.node(*index)?).index()));
                if let Some(block) = self.row.blocks.iter().find(|row| Some(row.id as usize) == block) {
                    writeln!(out, "  n{index} ran {} times", number(block.executed))?;
                }
            }
            Topic::Line(line) => {
                for (place, nodes) in self.row.lines.iter() {
                    if let Some((file, digits)) = place.rsplit_once(':')
                        && digits.parse().is_ok_and(|number| line.is(file, number))
                    {
                        writeln!(out, "  {} executed {} nodes", plain(&short_position(place)), number(nodes))?;
                    }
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
            if !known.is_empty() && self.is_about_node(g, n) {
                table.row(&[&format!("{n} {}", readable_label(&g.describe(n))), &known.join("; ")]);
            }
        }
        table
    }
}
