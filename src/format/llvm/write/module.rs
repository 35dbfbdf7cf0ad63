//! Writing everything but function bodies.

use super::drafts::Filling;
use super::printer::{Bytes, Content, Print, Printer, Storage, put};
use crate::format::llvm::facts::has_word;
use crate::format::scan::{Scanner, write_name};
use crate::ir::{
    CallFlags, Definition, Entity, Global, GlobalFlags, Init, Linkage, Name, Packing, Signature, Text, Type, TypeKind,
    Variable,
};
use crate::{Error, Result};

/// What comes before the defined functions.
pub(super) fn head(p: &mut Printer<'_>) {
    let program = p.program;
    put!(p, program.preamble.header, "\n");
    for &ty in &program.preamble.types {
        put!(p, ty, " = type ");
        match &program.context()[ty] {
            TypeKind::Struct { fields, packing, .. } => p.braces(*packing, fields, |p, field| field.ty.print(p)),
            _ => put!(p, "opaque"),
        }
        put!(p, "\n");
    }
    for (entity, global) in program.globals() {
        if !matches!(global.definition, Definition::Function(_) | Definition::Label(_)) {
            variable(p, entity, global);
        }
    }
    emitted_list(p);
}

/// What comes after them. `bodiless` are the entities that are no defined functions.
pub(super) fn tail(p: &mut Printer<'_>, bodiless: &[Entity]) {
    let program = p.program;
    put!(p, "\n");
    for &entity in bodiless {
        let global = &program[entity];
        if let Some(signature) = global.signature() {
            put!(p, "declare", &global.spelling.metadata);
            function_head(p, entity, &program.context()[signature], |_, _| {});
            put!(p, "\n");
        }
    }
    for (name, declaration) in std::mem::take(&mut p.mentioned.intrinsics) {
        if program.lookup(name).is_none() {
            put!(p, &declaration, "\n");
        }
    }
    put!(p, "\n");
    p.carried_with(&program.context()[program.preamble.metadata], &program.preamble.metadata_entities);
    for definition in std::mem::take(&mut p.mentioned.metadata).into_values() {
        put!(p, definition.as_slice(), "\n");
    }
}

/// Refuses a function or call whose arguments we would pass in the wrong way.
pub(super) fn require_known_abi(function: &Name, signature: &Signature) -> Result<()> {
    if signature.flags.contains(CallFlags::UNKNOWN_ABI) {
        let message =
            format!("function `{function}`: the calling convention is not known, so it cannot be written as LLVM");
        return Err(Error::Unwritable(message));
    }
    Ok(())
}

/// Lists the entities that the back end must emit, under the first name for such a list that is free.
fn emitted_list(p: &mut Printer<'_>) {
    let program = p.program;
    let mut emitted = Vec::new();
    for (entity, global) in program.globals() {
        if global.flags.contains(GlobalFlags::EMITTED) {
            emitted.push(entity);
        }
    }
    let name = ["llvm.compiler.used", "llvm.used"].into_iter().find(|name| program.lookup(name).is_none());
    if let Some(name) = name.filter(|_| !emitted.is_empty()) {
        put!(p, "@", name, " = appending global [", emitted.len(), " x ptr] [");
        p.list(emitted, |p, entity| put!(p, "ptr ", entity));
        put!(p, "], section \"llvm.metadata\"\n");
    }
}

/// Prints the linkage and the words after it.
fn prefix(p: &mut Printer<'_>, global: &Global) {
    let is_declared_variable = global.variable().is_some_and(|variable| variable.init.is_none());
    if global.linkage != Linkage::External || is_declared_variable {
        put!(p, " ", global.linkage.name());
    }
    let before = &p.program.context()[global.spelling.before];
    let mut lacks_thread_local = global.flags.contains(GlobalFlags::THREAD_LOCAL) && !has_word(before, "thread_local");
    for word in before.split(|&byte| byte == b' ').filter(|word| !word.is_empty()) {
        let is_visibility = matches!(word, b"dso_preemptable" | b"hidden" | b"protected" | b"dllimport" | b"dllexport");
        if !is_visibility && !matches!(word, b"dso_local" | b"default") && std::mem::take(&mut lacks_thread_local) {
            put!(p, " thread_local");
        }
        // A pass may have made the entity local.
        if !is_visibility || !global.linkage.is_local() {
            put!(p, " ", word);
        }
    }
    if lacks_thread_local {
        put!(p, " thread_local");
    }
    if global.flags.contains(GlobalFlags::EXTERNALLY_INITIALIZED) && !has_word(before, "externally_initialized") {
        put!(p, " externally_initialized");
    }
}

/// Prints the entity's comdat after `separator`. Stored `.fir` files may have it in the `carried` text already.
fn comdat(p: &mut Printer<'_>, global: &Global, separator: &str, carried: Text) {
    let cx = p.cx;
    if global.spelling.comdat != Text::EMPTY && !has_word(&cx[carried], "comdat") {
        put!(p, separator, "comdat(");
        write_name(&mut p.out, b'$', &cx[global.spelling.comdat]);
        put!(p, ")");
    }
}

fn variable(p: &mut Printer<'_>, entity: Entity, global: &Global) {
    put!(p, entity, " =");
    prefix(p, global);
    match &global.definition {
        Definition::Variable(variable) => storage(p, variable),
        &Definition::Alias(target) => {
            // The type only tells a function from an object, and gives an object its size.
            match &p.program[target].definition {
                Definition::Variable(variable) => put!(p, " alias ", Storage(variable.ty)),
                Definition::Function(_) => put!(p, " alias void ()"),
                _ => put!(p, " alias i8"),
            }
            put!(p, ", ptr ", target);
        }
        Definition::Foreign(snippet) => put!(p, " ", snippet),
        Definition::Function(_) | Definition::Label(_) => {}
    }
    let spelling = &global.spelling;
    put!(p, spelling.after);
    comdat(p, global, ", ", spelling.after);
    put!(p, &spelling.metadata);
    if spelling.tail.text != Text::EMPTY {
        put!(p, " ", &spelling.tail);
    }
    put!(p, "\n");
}

fn storage(p: &mut Printer<'_>, variable: &Variable) {
    let ty = variable.ty;
    let is_unstable = p.unstable.contains(p.cx, ty);
    put!(p, if variable.constant { " constant " } else { " global " });
    match &variable.init {
        Some(init) if is_unstable => packed_content(p, Content { ty, init }),
        Some(init) => put!(p, Content { ty, init }),
        None => put!(p, Storage(ty)),
    }
    match variable.align {
        Some(align) => put!(p, ", align ", align),
        None if is_unstable => put!(p, ", align ", p.cx.layout(ty).align),
        None => {}
    }
}

/// A stretch of a variable's content.
enum Piece<'a> {
    Content(Content<'a>),
    Zeros(u64),
}

/// Prints a content as a packed struct, in which each part has its offset whatever LLVM thinks of alignments.
fn packed_content(p: &mut Printer<'_>, whole: Content<'_>) {
    let cx = p.cx;
    let size_of = |ty: Type| cx.layout(ty).size;
    let mut pieces = Vec::new();
    let mut end = 0;
    let mut pending = vec![(0, whole)];
    while let Some((offset, content)) = pending.pop() {
        match content.init {
            Init::Zero => {}
            Init::Elements(elements) if p.unstable.contains(cx, content.ty) => {
                for (index, init) in elements.iter().enumerate().rev() {
                    let field = cx.element(content.ty, index as u64);
                    pending.extend(field.map(|field| (offset + field.offset, Content { ty: field.ty, init })));
                }
            }
            _ => {
                if offset > end {
                    pieces.push(Piece::Zeros(offset - end));
                }
                pieces.push(Piece::Content(content));
                end = offset + size_of(content.ty);
            }
        }
    }
    pieces.push(Piece::Zeros(size_of(whole.ty).saturating_sub(end)));
    p.braces(Packing::Packed, &pieces, |p, piece| match *piece {
        Piece::Content(content) => put!(p, content.ty),
        Piece::Zeros(length) => put!(p, Bytes(length)),
    });
    put!(p, " ");
    p.braces(Packing::Packed, &pieces, |p, piece| match *piece {
        Piece::Content(content) => put!(p, content),
        Piece::Zeros(length) => put!(p, Bytes(length), " zeroinitializer"),
    });
}

/// What follows `declare` or `define`, up to the personality. `name` prints the name of a parameter.
pub(super) fn function_head(
    p: &mut Printer<'_>,
    function: Entity,
    signature: &Signature,
    name: impl Fn(&mut Printer<'_>, usize),
) {
    let program = p.program;
    let global = &program[function];
    prefix(p, global);
    put!(p, signature, function, "(");
    p.list(signature.params.iter().enumerate(), |p, (index, param)| {
        put!(p, param);
        name(p, index);
    });
    if signature.fixed.is_some() {
        put!(p, if signature.params.is_empty() { "..." } else { ", ..." });
    }
    put!(p, ")", global.spelling.after);
    p.attributes(signature);

    // The comdat has its place after the section and the partition, which name no entity.
    let tail = &global.spelling.tail;
    let mut s = Scanner::new(&program.context()[tail.text]);
    while (s.eat_word("section") || s.eat_word("partition")) && s.raw_string().is_ok() {}
    let placement = s.text[..s.at].trim_ascii();
    if !placement.is_empty() {
        put!(p, " ", placement);
    }
    comdat(p, global, " ", tail.text);
    if !s.is_done() {
        put!(p, " ");
        p.carried_with(s.rest(), &tail.entities);
    }
}

/// What follows the personality of a `define`, with the opening brace.
pub(super) fn open_body(p: &mut Printer<'_>, function: Entity) {
    let program = p.program;
    put!(p, &program[function].spelling.metadata);
    p.leave_gap(Filling::Function(function));
    put!(p, " {");
}
