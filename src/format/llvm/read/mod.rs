//! The reader.
//!
//! `items` finds where each top-level item stands, and `outline` parses all but function bodies. A body is parsed by
//! `function`, `instructions` and `calls` into a list, from which `graph` builds nodes. Most lines repeat one of a few
//! `patterns`, which `repeats` parses only once. `lifetimes`, `poison` and `expectations` decide what of the list is
//! kept. A body that the graph cannot express is carried as text by `whole`.

mod alias_tags;
mod body;
mod calls;
mod constants;
mod copier;
mod expansions;
mod expectations;
mod function;
mod globals;
mod graph;
mod hints;
mod instructions;
mod items;
mod lifetimes;
mod marks;
mod metadata;
mod module;
mod names;
mod operands;
mod outline;
mod parser;
mod patterns;
mod poison;
mod positions;
mod repeats;
mod signatures;
mod types;
mod whole;

use std::sync::PoisonError;

use typed_arena::Arena;

use self::function::BodyParser;
pub(in crate::format) use self::items::{Item, ItemKind, split};
use self::module::{FunctionText, Module};
pub(in crate::format) use self::names::Ident;
use self::outline::Outline;
use self::parser::Parser;
use self::patterns::Patterns;
use self::poison::Author;
use crate::format::scan::Parsed;
use crate::format::source::Opened;
use crate::ir::{Edit, Text};

pub(in crate::format) fn open(text: &[u8]) -> Parsed<Opened<'_>> {
    let Outline { module, program, bodies } = Outline::read(text, &split(text)?)?;
    let functions = bodies.iter().map(|text| (text.function, text.body.len())).collect();
    let read_body = Box::new(move |g: &mut Edit<'_>, index: usize| read_body(g, &module, &bodies[index]));
    Ok(Opened { program, functions, read_body })
}

fn read_body<'t>(g: &mut Edit<'_>, module: &Module<'t>, text: &FunctionText<'t>) -> Parsed<()> {
    build_body(g, module, text)?;
    // The graph is right by construction, once the types and the uses in the text have been checked.
    g.vouch();
    Ok(())
}

fn build_body<'t>(g: &mut Edit<'_>, module: &Module<'t>, text: &FunctionText<'t>) -> Parsed<()> {
    if let Some(reason) = text.unmodelled {
        return whole::build(g, module, text, reason);
    }
    let constants = Arena::with_capacity(1);
    let spare_patterns = || module.spare_patterns.lock().unwrap_or_else(PoisonError::into_inner);
    let patterns = spare_patterns().pop().unwrap_or_else(|| Patterns::for_module(module.text.len()));
    let mut parser = BodyParser::new(Parser::new(module, g.program(), text.body.start), text, &constants, patterns);
    let parsed = parser.parse(text);
    spare_patterns().push(parser.patterns);
    // What follows something unmodelled may well fail to parse, so that counts first.
    if let Some(reason) = parser.p.unmodelled {
        return whole::build(g, module, text, reason);
    }
    parsed?;
    let has_plain_variable = lifetimes::survey_slots(&mut parser.body, g.context());
    // Every optimiser starts by putting such variables into registers. People who write by hand name no processor.
    let is_raw = has_plain_variable && g.signature().features != Text::EMPTY;
    poison::withdraw_doubtful_flags(&mut parser.body, if is_raw { Author::FrontEnd } else { Author::Unknown });
    expectations::mark_unlikely_edges(&mut parser.body);
    graph::build(g, &parser.body, text)
}
