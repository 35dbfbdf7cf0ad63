//! Telling the history of a function, of a node or of a source line.

use std::io::{self, Write};

use super::simple::ranking;
use super::table::{self, plain};
use crate::ir::{Context, Mode};
use crate::stats::{Chronicle, LifeId};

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

impl Explanation<'_> {
    fn name(&self, life: LifeId) -> String {
        let life = &self.chronicle.nodes[life as usize];
        plain(&if life.end.is_some() {
            format!("(n{}) {}", life.index, life.label)
        } else {
            format!("n{} {}", life.index, life.label)
        })
    }

    fn with_position(&self, life: LifeId) -> String {
        let position = self.chronicle.nodes[life as usize]
            .position
            .map(|position| format!(" at {}", position.describe(self.context)));
        self.name(life) + &plain(&position.unwrap_or_default())
    }

    fn cause(&self, step: u32) -> String {
        let cause = self.chronicle.steps[step as usize].cause;
        if cause.pass.is_empty() && cause.rule.is_empty() { "the start".to_owned() } else { cause.to_string() }
    }

    /// Writes how often each rewrite was made in the function, and what was declined.
    pub fn summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let rewrites =
            self.chronicle.steps.iter().filter(|step| step.subject.is_some()).map(|step| (step.cause.to_string(), 1));
        let declined = self
            .chronicle
            .nodes
            .iter()
            .flat_map(|life| &life.declined)
            .map(|(cause, reason)| (format!("{cause}: {reason}"), 1));
        table::write(
            out,
            &[
                ranking(["Rewrite", "made"], &rewrites.collect(), usize::MAX),
                ranking(["Declined", "nodes"], &declined.collect(), usize::MAX),
            ],
        )
    }

    /// Writes the rewrites behind a node: what made it, what that was made from, and so on back to the input.
    pub fn origin(&self, root: LifeId, out: &mut dyn Write) -> io::Result<()> {
        let (mut pending, mut shown) = (vec![(root, 0, String::new())], crate::ir::Set::default());
        while let Some((id, depth, lead)) = pending.pop().filter(|_| shown.len() < MOST_ORIGINS) {
            let (life, indent) = (&self.chronicle.nodes[id as usize], "  ".repeat(depth));
            writeln!(out, "{indent}{lead}{}", self.with_position(id))?;
            if !shown.insert(id) {
                continue;
            }
            let changes =
                life.changes.iter().filter(|&&step| !self.chronicle.steps[step as usize].cause.rule.is_empty());
            let mut changes: Vec<String> = changes.map(|&step| format!("changed by {}", self.cause(step))).collect();
            changes.dedup();
            let declined = life.declined.iter().map(|(cause, reason)| format!("left alone by {cause}: {reason}"));
            changes.into_iter().chain(declined).try_for_each(|line| writeln!(out, "{indent}  {line}"))?;
            let subject = self.chronicle.steps[life.born as usize].subject;
            for &old in life.replaces.iter().rev().filter(|&&old| Some(old) != subject) {
                let step = self.chronicle.nodes[old as usize].end.map_or(life.born, |end| end.0);
                pending.push((old, depth + 1, format!("by {}, it replaced ", self.cause(step))));
            }
            match subject {
                Some(subject) => pending.push((subject, depth + 1, format!("made by {} from ", self.cause(life.born)))),
                None => writeln!(out, "{indent}  made by {}", self.cause(life.born))?,
            }
        }
        if pending.is_empty() { Ok(()) } else { writeln!(out, "  (and more)") }
    }

    /// The nodes of the input that come from a source line, without those that only carry memory or control.
    pub fn on_line(&self, line: u32) -> Vec<LifeId> {
        let is_read = |born: u32| self.chronicle.steps[born as usize].subject.is_none();
        let lives = self
            .chronicle
            .nodes
            .iter()
            .zip(0..)
            .filter(|(life, _)| life.position.is_some_and(|at| at.line == line) && is_read(life.born));
        lives
            .filter(|(life, _)| {
                life.mode != Mode::BB && !["Proj", "Phi M", "Jmp"].iter().any(|op| life.label.starts_with(op))
            })
            .map(|(_, id)| id)
            .collect()
    }

    /// Writes what became of a node: each rewrite that replaced it, up to the node that is left.
    pub fn fate(&self, mut id: LifeId, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.with_position(id))?;
        loop {
            let life = &self.chronicle.nodes[id as usize];
            life.declined.iter().try_for_each(|(cause, reason)| writeln!(out, "  left alone by {cause}: {reason}"))?;
            let Some((step, heir)) = life.end else {
                return writeln!(
                    out,
                    "  {}",
                    if self.chronicle.is_deleted { "removed with its function" } else { "which is still there" }
                );
            };
            // A Load or a Call is dropped right after the Proj of its value is replaced.
            let before = || {
                self.chronicle.nodes[id as usize + 1..].iter().take(3).take_while(|next| next.label.starts_with("Proj"))
            };
            let value =
                || before().filter(|proj| proj.mode.is_data()).find_map(|proj| proj.end.filter(|end| end.0 == step)?.1);
            match heir.or_else(value) {
                Some(heir) => {
                    (writeln!(out, "  replaced by {} with {}", self.cause(step), self.name(heir))?, id = heir).1
                }
                None if self.chronicle.steps[step as usize].subject.is_some() => {
                    return writeln!(out, "  removed by {}", self.cause(step));
                }
                None => return writeln!(out, "  dropped as dead after {}", self.cause(step)),
            }
        }
    }
}
