//! The passes and pipelines that have names, and the text that picks among them.

use std::sync::LazyLock;

use super::{Pass, Pipeline};
use crate::pass::PIPELINES;
use crate::{Error, Result};

/// The most repeated groups inside each other.
const MOST_NESTED: usize = 3;

/// Passes and pipelines by name. The default has the built-in ones.
///
/// The text of a pipeline is a list with commas. An item is the name of a pass or pipeline, a pass with options as in
/// `peel(size=9)`, or `repeat(LIST)`, which runs the list until it changes nothing.
///
/// ```
/// use irscope::pass::Catalog;
/// use irscope::prelude::*;
///
/// let mut catalog = Catalog::default();
/// catalog.add_pass(Pass::new("mine", |_| {}).option("size", 40u32, "The largest loop."))?;
/// catalog.add_pipeline("tidy", "repeat(simplify, control-flow)")?;
/// let pipeline = catalog.parse("scalars, mine(size=9), tidy")?;
/// assert_eq!(pipeline.to_string(), "scalars,mine(size=9),repeat(simplify,control-flow)");
/// # Ok::<(), irscope::Error>(())
/// ```
#[derive(Clone)]
pub struct Catalog {
    passes: Vec<Pass>,
    pipelines: Vec<(&'static str, Vec<Pass>)>,
}

impl Default for Catalog {
    fn default() -> Catalog {
        let mut catalog = Catalog { passes: Pass::built_in(), pipelines: Vec::new() };
        for (name, text) in PIPELINES {
            catalog.add_pipeline(name, text).expect("the table names built-in passes");
        }
        catalog
    }
}

impl Catalog {
    /// The default catalog, which is made only once.
    pub fn built_in() -> &'static Catalog {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);
        &CATALOG
    }

    /// Adds a pass, in place of whatever had its name. It fails if the name cannot stand in the text of a pipeline.
    pub fn add_pass(&mut self, pass: Pass) -> Result<()> {
        self.claim(pass.name())?;
        self.passes.push(pass);
        Ok(())
    }

    /// Adds a pipeline in the same way. Its text may name all that the catalog has so far, its namesake too.
    pub fn add_pipeline(&mut self, name: &'static str, text: &str) -> Result<()> {
        let passes = self.parse_list(text, 0)?;
        self.claim(name)?;
        self.pipelines.push((name, passes));
        Ok(())
    }

    fn claim(&mut self, name: &str) -> Result<()> {
        if name.is_empty() || name == "repeat" || name.contains(|c: char| c.is_whitespace() || ",()=".contains(c)) {
            return Err(Error::Misuse(format!("the name `{name}` cannot stand in the text of a pipeline")));
        }
        self.passes.retain(|pass| pass.name() != name);
        self.pipelines.retain(|&(known, _)| known != name);
        Ok(())
    }

    /// The passes, in the order in which they were added.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The pipelines with their names, in the order in which they were added.
    pub fn pipelines(&self) -> impl Iterator<Item = (&'static str, Pipeline)> + '_ {
        self.pipelines.iter().map(|(name, passes)| (*name, Pipeline::of(passes.clone())))
    }

    fn names(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.passes.iter().map(Pass::name).chain(self.pipelines.iter().map(|&(name, _)| name))
    }

    /// The pass of this name, or an error that suggests a similar one.
    pub fn pass(&self, name: &str) -> Result<Pass> {
        match self.passes.iter().find(|pass| pass.name() == name) {
            Some(pass) => Ok(pass.clone()),
            None => Err(Error::unknown_name("pass", name, self.names())),
        }
    }

    /// The pipeline that a text describes.
    pub fn parse(&self, text: &str) -> Result<Pipeline> {
        Ok(Pipeline::of(self.parse_list(text, 0)?))
    }

    fn parse_list(&self, text: &str, depth: usize) -> Result<Vec<Pass>> {
        let mut passes = Vec::new();
        for item in split_list(text)? {
            match split_item(item)? {
                ("repeat", _) if depth == MOST_NESTED => {
                    return Err(Error::Misuse(format!("`repeat` is nested more than {MOST_NESTED} deep")));
                }
                ("repeat", Some(list)) => passes.push(Pass::repeat(self.parse_list(list, depth + 1)?)),
                ("repeat", None) => return Err(malformed(item, "`repeat` needs its passes in brackets")),
                (name, Some(options)) => passes.push(set_options(self.pass(name)?, options)?),
                (name, None) => match self.pipelines.iter().find(|&&(known, _)| known == name) {
                    Some((_, listed)) => passes.extend_from_slice(listed),
                    None => passes.push(self.pass(name)?),
                },
            }
        }
        Ok(passes)
    }
}

impl std::str::FromStr for Pipeline {
    type Err = Error;

    /// Parses a list of built-in passes and pipelines; see [`Catalog`].
    fn from_str(text: &str) -> Result<Pipeline> {
        Catalog::built_in().parse(text)
    }
}

impl Pipeline {
    /// The names of the built-in pipelines.
    pub fn names() -> impl Iterator<Item = &'static str> {
        PIPELINES.iter().map(|&(name, _)| name)
    }

    /// The pipeline `light`: locals to SSA, folding, rules, CSE, local forwarding, control flow and dead nodes.
    pub fn light() -> Pipeline {
        "light".parse().expect("this pipeline is built in")
    }

    /// The pipeline `default`: the whole optimiser.
    pub fn standard() -> Pipeline {
        "default".parse().expect("this pipeline is built in")
    }
}

fn set_options(mut pass: Pass, options: &str) -> Result<Pass> {
    for assignment in split_list(options)? {
        let Some((name, value)) = assignment.split_once('=') else {
            return Err(malformed(assignment, "an option is set as NAME=VALUE"));
        };
        pass = pass.set(name.trim(), value.trim())?;
    }
    Ok(pass)
}

/// The items between the commas that stand outside of all brackets, without the empty ones.
fn split_list(text: &str) -> Result<Vec<&str>> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1).ok_or_else(|| malformed(text, "a `)` closes nothing"))?,
            ',' if depth == 0 => {
                items.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    if depth > 0 {
        return Err(malformed(text, "a `(` is never closed"));
    }
    items.push(text[start..].trim());
    items.retain(|item| !item.is_empty());
    Ok(items)
}

/// The name of an item, and what it has in brackets.
fn split_item(item: &str) -> Result<(&str, Option<&str>)> {
    let Some((name, rest)) = item.split_once('(') else { return Ok((item, None)) };
    let inside = rest.strip_suffix(')').ok_or_else(|| malformed(item, "a comma is missing after `)`"))?;
    Ok((name.trim(), Some(inside)))
}

fn malformed(text: &str, why: &str) -> Error {
    Error::Misuse(format!("cannot read `{text:.80}` in a pipeline: {why}"))
}
