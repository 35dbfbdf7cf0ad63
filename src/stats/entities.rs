//! Telling what a pass has done to a function or variable.

use super::report::EntityChange;
use crate::ir::{Cause, Context, Definition, Global, Name};

#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Added,
    /// It had this name before.
    Renamed(&'a Name),
    /// A function got other parameters or results, or a variable another type.
    Retyped,
    /// Anything else: its linkage, flags or content.
    Other,
    Removed,
}

impl Change<'_> {
    /// What tells two states of an entity apart. The list is never empty.
    pub fn between<'a>(old: &'a Global, new: &Global, cx: &Context) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        if old.name != new.name {
            changes.push(Change::Renamed(&old.name));
        }
        let is_retyped = match (&old.definition, &new.definition) {
            (Definition::Function(old), Definition::Function(new)) => !cx[*new].accepts(&cx[*old]),
            (Definition::Variable(old), Definition::Variable(new)) => old.ty != new.ty,
            _ => false,
        };
        if is_retyped {
            changes.push(Change::Retyped);
        }
        let has_new_content = !is_retyped && old.definition != new.definition;
        if has_new_content || old.linkage != new.linkage || old.flags != new.flags || changes.is_empty() {
            changes.push(Change::Other);
        }
        changes
    }

    pub fn name(self) -> &'static str {
        match self {
            Change::Added => "added",
            Change::Renamed(_) => "renamed",
            Change::Retyped => "retyped",
            Change::Other => "changed",
            Change::Removed => "removed",
        }
    }
}

/// What sort of entity this is, in a word.
pub(super) fn sort_of(global: &Global) -> &'static str {
    match global.definition {
        Definition::Variable(_) => "variable",
        Definition::Alias(_) => "alias",
        Definition::Label(_) => "label",
        _ => "function",
    }
}

/// The report's row for a change, after which the entity is `global`.
pub(super) fn describe(global: &Global, change: Change<'_>, cause: Cause) -> EntityChange {
    let old_name = if let Change::Renamed(old) = change { old.to_string() } else { String::new() };
    EntityChange {
        name: global.name.to_string(),
        file: String::new(),
        entity: sort_of(global).into(),
        change: change.name().into(),
        old_name,
        pass: cause.pass.into(),
        rule: cause.rule.into(),
    }
}
