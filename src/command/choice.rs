//! Choosing entities by the linker's or the author's name, with wildcards.

use std::sync::Arc;

use wildmatch::WildMatch;

use crate::ir::{Definition, Entity, Name, Program};
use crate::stats::{FunctionFilter, FunctionReport, bare_name, demangle, generic_name, short_title, title};
use crate::{Error, Result};

/// The most names that a message lists.
const MOST_LISTED: usize = 5;

/// A name without what two people may type differently: spaces, and Rust's `::` before arguments.
fn squeezed(name: &str) -> String {
    name.replace(' ', "").replace("::<", "<")
}

#[derive(Clone)]
struct Glob {
    text: String,
    /// The pattern of the [`squeezed`] text.
    pattern: WildMatch,
    is_one_word: bool,
}

impl Glob {
    fn new(text: &str) -> Glob {
        let is_one_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        Glob { text: text.to_owned(), pattern: WildMatch::new(&squeezed(text)), is_one_word }
    }

    fn matches(&self, symbol: &str) -> bool {
        // Demangling takes time, and a symbol holds each plain word of its name as it is.
        if self.is_one_word && !symbol.contains(&self.text) {
            return false;
        }
        if self.matches_as_spelt(symbol) {
            return true;
        }
        let Some(bare) = bare_name(symbol) else { return false };
        let other_names = [title, short_title, generic_name];
        self.matches_as_spelt(&bare) || other_names.iter().any(|name_of| self.matches_as_spelt(&name_of(symbol)))
    }

    fn matches_as_spelt(&self, name: &str) -> bool {
        self.pattern.matches(&squeezed(name))
    }
}

/// The names that the globs of an option such as `--function` choose.
#[derive(Clone)]
pub struct Choice {
    globs: Vec<Glob>,
    /// The symbols that are chosen by way of an alias.
    aliased: Vec<String>,
}

impl Choice {
    pub fn new(globs: &[String]) -> Choice {
        Choice { globs: globs.iter().map(|text| Glob::new(text)).collect(), aliased: Vec::new() }
    }

    /// The same choice, which also takes each entity of a program whose alias it takes.
    pub fn in_program(&self, program: &Program) -> Choice {
        let mut choice = self.clone();
        for (_, global) in program.globals() {
            if let Definition::Alias(target) = global.definition
                && self.has(&global.name.to_string())
            {
                choice.aliased.extend(program.get(target).map(|target| target.name.to_string()));
            }
        }
        choice
    }

    pub fn is_given(&self) -> bool {
        !self.globs.is_empty()
    }

    pub fn has(&self, symbol: &str) -> bool {
        self.globs.iter().any(|glob| glob.matches(symbol)) || self.aliased.iter().any(|aliased| aliased == symbol)
    }

    /// Does it take the function of this row, by its own name or by an alias?
    pub fn has_row(&self, function: &FunctionReport) -> bool {
        self.has(&function.name) || function.aliases.iter().any(|alias| self.has(alias))
    }

    /// Is one of the globs this very symbol?
    pub fn spells(&self, symbol: &str) -> bool {
        self.globs.iter().any(|glob| glob.text == symbol)
    }

    /// The filter for observers; without any glob, it takes all.
    pub fn filter(&self) -> FunctionFilter {
        let choice = self.clone();
        Arc::new(move |name: &Name| !choice.is_given() || choice.has(&name.to_string()))
    }

    /// Fails, with a suggestion, if one of the globs matches none of the symbols. `what` says what those are.
    pub fn check(&self, what: &'static str, symbols: impl Iterator<Item = String>) -> Result<()> {
        if !self.is_given() {
            return Ok(());
        }
        let symbols: Vec<String> = symbols.collect();
        for glob in &self.globs {
            if !symbols.iter().any(|symbol| glob.matches(symbol)) {
                return Err(unknown(what, &glob.text, &symbols));
            }
        }
        Ok(())
    }
}

fn unknown(what: &'static str, typed: &str, symbols: &[String]) -> Error {
    let known: Vec<String> = symbols.iter().map(|symbol| generic_name(symbol)).collect();
    // Whoever types `push_back` has left out its class.
    let last_parts = format!("::{typed}");
    match known.iter().find(|name| name.ends_with(&last_parts)) {
        Some(whole) => Error::UnknownName { what, name: typed.to_owned(), suggestion: Some(whole.clone()), advice: "" },
        None => Error::unknown_name(what, typed, known),
    }
}

/// The entity of this linker's name, or else the one function that people know by it.
pub fn only_function(program: &Program, name: &str) -> Result<Entity> {
    if let Some(entity) = program.lookup(name) {
        return Ok(entity);
    }
    let glob = Glob::new(name);
    let functions = program.globals().filter(|(_, global)| global.signature().is_some());
    let (entities, symbols): (Vec<Entity>, Vec<String>) =
        functions.map(|(it, global)| (it, global.name.to_string())).unzip();
    let matching: Vec<usize> = (0..symbols.len()).filter(|&place| glob.matches(&symbols[place])).collect();
    match matching[..] {
        [] => Err(unknown("function", name, &symbols)),
        [only] => Ok(entities[only]),
        _ => {
            let several = list(matching.iter().map(|&place| symbols[place].as_str()));
            Err(Error::Misuse(format!("`{}` names {} functions:{several}", name.escape_debug(), matching.len())))
        }
    }
}

/// The first few functions, a line each, with both of their names.
pub fn list<'s>(symbols: impl Iterator<Item = &'s str>) -> String {
    let mut text = String::new();
    for symbol in symbols.take(MOST_LISTED) {
        text += &format!("\n  {}", symbol.escape_debug());
        if let Some(title) = demangle(symbol) {
            text += &format!(", which is {}", title.escape_debug());
        }
    }
    text
}
