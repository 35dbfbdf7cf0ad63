//! Telling where a node came from, and what became of it.

use std::io::{self, Write};

use super::table::{ALL, Table};
use crate::dump::words::{plain, readable, readable_label, short_position, survivors};
use crate::ir::{Context, Mode, Name, Op, Position, Set};
use crate::stats::{Chronicle, Counts, Ending, Life, LifeId, fold_arguments};

/// The most nodes that are shown behind one node.
const MOST_ORIGINS: usize = 40;

/// Writes what a [`Chronicle`] says. A node that is gone has the number that it had last, in parentheses.
#[derive(Clone, Copy)]
pub struct Explanation<'a> {
    /// The history of the function.
    pub chronicle: &'a Chronicle,
    /// The context of its program.
    pub context: &'a Context,
}

/// A node behind the one that is explained.
struct Ancestor {
    id: LifeId,
    depth: usize,
    /// What it has to do with the node above it.
    lead: String,
}

impl Explanation<'_> {
    /// Writes how often each rewrite was made in the function.
    pub fn summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut rewrites = Counts::default();
        for step in self.chronicle.steps.iter().filter(|step| step.is_rewrite) {
            rewrites.add(step.cause.to_string(), 1);
        }
        Table::ranking(&["Rewrite", "made"], &rewrites, ALL).write(out)
    }

    /// Writes the rewrites behind a node: what made it, what that was made from, and so on back to the input.
    pub fn origin(&self, root: LifeId, out: &mut dyn Write) -> io::Result<()> {
        let mut pending = vec![Ancestor { id: root, depth: 0, lead: String::new() }];
        let mut shown = Set::default();
        while let Some(Ancestor { id, depth, lead }) = pending.pop() {
            if shown.len() == MOST_ORIGINS {
                return writeln!(out, "  (and more)");
            }
            let indent = "  ".repeat(depth);
            writeln!(out, "{indent}{lead}{}", self.with_position(id))?;
            if !shown.insert(id) {
                continue;
            }
            let life = self.chronicle.life(id);
            for line in self.changes(life) {
                writeln!(out, "{indent}  {line}")?;
            }
            let parent = self.parent(life);
            for &old in life.replaces.iter().rev().filter(|&&old| Some(old) != parent) {
                let step = self.chronicle.life(old).end.map_or(life.born, |end| end.step);
                let lead = format!("by {}, it replaced ", self.cause(step));
                pending.push(Ancestor { id: old, depth: depth + 1, lead });
            }
            let birth = self.birth(life);
            match parent {
                Some(parent) => pending.push(Ancestor { id: parent, depth: depth + 1, lead: birth }),
                None => writeln!(out, "{indent}  {birth}")?,
            }
        }
        Ok(())
    }

    /// The node of this function that a node is a copy of; or else the one that the rewrite which made it was about.
    fn parent(&self, life: &Life) -> Option<LifeId> {
        match &life.copy_of {
            Some(origin) if origin.function == self.chronicle.function => origin.life,
            _ => self.chronicle.step(life.born).subject,
        }
    }

    /// How a node was made. The name of its [parent](Self::parent) completes the text.
    fn birth(&self, life: &Life) -> String {
        let cause = self.cause(life.born);
        let has_parent = self.parent(life).is_some();
        match &life.copy_of {
            Some(origin) if origin.function == self.chronicle.function && has_parent => {
                format!("copied by {cause} from ")
            }
            Some(origin) if has_parent => format!("copied from {} by {cause} for ", readable(&origin.name)),
            Some(origin) => format!("copied from {} by {cause}", readable(&origin.name)),
            None if has_parent => format!("made by {cause} from "),
            None => format!("made by {cause}"),
        }
    }

    /// A line for each rewrite that changed a node, and for what passes said about it.
    fn changes(&self, life: &Life) -> Vec<String> {
        let mut lines = Vec::new();
        for &step in &life.changes {
            if !self.chronicle.step(step).cause.rule.is_empty() {
                lines.push(format!("changed by {}", self.cause(step)));
            }
        }
        lines.dedup();
        lines.extend(life.notes.iter().map(|note| plain(&note.to_string())));
        lines
    }

    /// The nodes that came from some place in the source into the function, with its input or by inlining. Those that only carry
    /// memory or control are left out.
    pub fn written_at(&self, is_wanted: impl Fn(Position) -> bool) -> Vec<LifeId> {
        let mut found = Vec::new();
        for (id, life) in (0..).zip(&self.chronicle.nodes) {
            let is_first_here = match &life.copy_of {
                Some(origin) => origin.function != self.chronicle.function,
                None => !self.chronicle.step(life.born).is_rewrite,
            };
            let is_plumbing = matches!(life.op, Op::Block | Op::Proj | Op::Jmp) || life.mode == Mode::M;
            if is_first_here && !is_plumbing && life.position.is_some_and(&is_wanted) {
                found.push(id);
            }
        }
        found
    }

    /// Writes what became of a node: each rewrite that replaced it, up to the node that is left, and its copies.
    pub fn fate(&self, first: LifeId, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.with_position(first))?;
        let mut id = first;
        loop {
            let life = self.chronicle.life(id);
            for note in &life.notes {
                writeln!(out, "  {}", plain(&note.to_string()))?;
            }
            self.write_copies(life, out)?;
            let survivors = survivors(self.chronicle, life);
            if let Some(end) = life.end
                && let Some(heir) = self.heir(id, end)
            {
                if let Some(survivors) = survivors {
                    writeln!(out, "  {survivors}")?;
                }
                writeln!(out, "  replaced by {} with {}", self.cause(end.step), self.name(heir))?;
                id = heir;
                continue;
            }
            let last_word = self.last_word(id);
            return match survivors {
                Some(survivors) => writeln!(out, "  {last_word}; {survivors}"),
                None => writeln!(out, "  {last_word}"),
            };
        }
    }

    fn write_copies(&self, life: &Life, out: &mut dyn Write) -> io::Result<()> {
        let mut copies = Counts::default();
        for copy in &life.copies {
            let place = if copy.life.is_some() { String::new() } else { format!(" into {}", readable(&copy.into)) };
            copies.add(format!("copied{place} by {}", copy.cause), 1);
        }
        for (text, count) in copies.iter() {
            match count {
                1 => writeln!(out, "  {text}")?,
                _ => writeln!(out, "  {text}, {count} times")?,
            }
        }
        Ok(())
    }

    /// The state of a node that nothing has replaced. One whose copies live is not called removed.
    fn last_word(&self, id: LifeId) -> String {
        let life = self.chronicle.life(id);
        let lives_on = !life.survivors.is_empty();
        match life.end {
            None if self.chronicle.is_alive(id) => "which is still there".to_owned(),
            None if lives_on => "its function is gone".to_owned(),
            None => "removed with its function".to_owned(),
            Some(end) if lives_on => format!("gave way to its copies after {}", self.cause(end.step)),
            Some(end) if self.chronicle.step(end.step).is_rewrite => {
                format!("removed by {}", self.cause(end.step))
            }
            Some(end) => format!("dropped as dead after {}", self.cause(end.step)),
        }
    }

    /// The node that took over. A Load or a Call is dropped right after the Proj of its value is replaced, so for
    /// those it is the heir of that Proj. The Projs of a node are made right after it.
    fn heir(&self, id: LifeId, end: Ending) -> Option<LifeId> {
        if end.heir.is_some() {
            return end.heir;
        }
        let later = &self.chronicle.nodes[id as usize + 1..];
        for proj in later.iter().take(3).take_while(|next| next.op == Op::Proj) {
            if let Some(Ending { step, heir: Some(heir) }) = proj.end
                && step == end.step
                && proj.mode.is_data()
                && proj.survivors.is_empty()
            {
                return Some(heir);
            }
        }
        None
    }

    fn name(&self, id: LifeId) -> String {
        let Life { index, label, end, .. } = self.chronicle.life(id);
        let label = plain(&readable_label(label));
        if end.is_some() { format!("(n{index}) {label}") } else { format!("n{index} {label}") }
    }

    fn with_position(&self, id: LifeId) -> String {
        let mut text = self.name(id);
        if let Some(position) = self.chronicle.life(id).position {
            for (depth, position) in position.chain(self.context).enumerate() {
                text += if depth == 0 { " at " } else { ", inlined at " };
                text += &plain(&short_position(&position.describe(self.context)));
                if let Some(function) = position.function(self.context)
                    && position.inlined_at(self.context).is_some()
                {
                    let name = Name::from(&self.context[function.name]).to_string();
                    text += &format!(" in {}", plain(&fold_arguments(&name)));
                }
            }
        }
        text
    }

    fn cause(&self, step: u32) -> String {
        let cause = self.chronicle.step(step).cause;
        if cause.pass.is_empty() && cause.rule.is_empty() { "the start".to_owned() } else { cause.to_string() }
    }
}
