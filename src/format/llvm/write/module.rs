//! Writing everything but function bodies.

use std::collections::BTreeSet;

use super::printer::{Print, Printer, put};
use crate::ir::{Definition, Entity, Global, Linkage, Program, Signature, Text, TypeKind};

/// What comes before the defined functions.
pub(super) fn head(program: &Program) -> Vec<u8> {
    let (mut p, cx) = (Printer::new(program), program.context());
    put!(p, program.preamble.header, "\n");
    for &ty in &program.preamble.types {
        put!(p, ty, " = type ");
        match &cx[ty] {
            TypeKind::Struct { fields, packing, .. } => p.braces(*packing, fields, |p, field| field.ty.print(p)),
            _ => "opaque".print(&mut p),
        }
        "\n".print(&mut p);
    }
    for (entity, global) in program.globals() {
        if !matches!(global.definition, Definition::Function(_) | Definition::Label(_)) {
            variable(&mut p, entity, global);
        }
    }
    p.out
}

/// What comes after them, given the intrinsics that they call.
pub(super) fn tail(program: &Program, intrinsics: &BTreeSet<(String, String)>) -> Vec<u8> {
    let mut p = Printer::new(program);
    "\n".print(&mut p);
    for (entity, global) in program.globals().filter(|&(entity, _)| program.graph(entity).is_none()) {
        if let Some(signature) = global.signature() {
            function_head(&mut p, "declare", entity, &program.context()[signature]);
            "\n".print(&mut p);
        }
    }
    for (_, declaration) in intrinsics.iter().filter(|(name, _)| program.lookup(name).is_none()) {
        put!(p, declaration.as_str(), "\n");
    }
    put!(p, "\n", program.preamble.metadata);
    p.out
}

fn linkage(p: &mut Printer<'_>, global: &Global, states_external: bool) {
    if global.linkage != Linkage::External || states_external {
        put!(*p, " ", global.linkage.name());
    }
    global.spelling.before.print(p);
}

fn variable(p: &mut Printer<'_>, entity: Entity, global: &Global) {
    put!(*p, entity, " =");
    linkage(p, global, global.variable().is_some_and(|variable| variable.init.is_none()));
    match &global.definition {
        Definition::Variable(variable) => {
            if variable.constant { " constant " } else { " global " }.print(p);
            match &variable.init {
                Some(init) => (variable.ty, init).print(p),
                None => variable.ty.print(p),
            }
            if let Some(align) = variable.align {
                put!(*p, ", align ", align);
            }
        }
        Definition::Alias(target) => {
            // The type only tells a function from an object, and gives an object its size.
            match p.program[*target].variable() {
                Some(variable) => put!(*p, " alias ", variable.ty),
                None if p.program[*target].signature().is_some() => " alias void ()".print(p),
                None => " alias i8".print(p),
            }
            put!(*p, ", ptr ", *target);
        }
        Definition::Foreign(snippet) => put!(*p, " ", snippet),
        Definition::Function(_) | Definition::Label(_) => {}
    }
    put!(*p, global.spelling.after, "\n");
}

/// A `declare`, or a `define` up to its personality. Parameter `k` is named `%ak`.
pub(super) fn function_head(p: &mut Printer<'_>, keyword: &str, entity: Entity, signature: &Signature) {
    let global = &p.program[entity];
    keyword.print(p);
    linkage(p, global, false);
    put!(*p, signature, entity, "(");
    p.list(signature.params.iter().enumerate(), |p, (index, param)| {
        param.print(p);
        if keyword == "define" {
            put!(*p, " %a", index);
        }
    });
    if signature.fixed.is_some() {
        if signature.params.is_empty() { "..." } else { ", ..." }.print(p);
    }
    put!(*p, ")", global.spelling.after);
    p.attributes(signature);
    if global.spelling.tail.text != Text::EMPTY {
        put!(*p, " ", &global.spelling.tail);
    }
}
