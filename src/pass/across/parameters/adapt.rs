//! Making bodies and calls fit their new signatures.

use super::plan::{Fate, Plan};
use crate::ir::{Attr, Edit, Entity, Make, Map, Mode, Node, Op, ops, proj};

/// Adapts these `calls` of a function to the plans of their callees, and its body to its own plan if it has one.
pub fn function(g: &mut Edit<'_>, calls: &[Node], plans: &Map<Entity, Plan>) {
    for &call in calls {
        if let Some(plan) = g.callee(call).and_then(|callee| plans.get(&callee)) {
            adapt_call(g, call, plan);
        }
    }
    if let Some(plan) = plans.get(&g.entity()) {
        adapt_parameters(g, plan);
        if plan.drops_results {
            drop_results(g);
        }
    }
}

fn adapt_call(g: &mut Edit<'_>, call: Node, plan: &Plan) {
    let ops::Call { mut memory, callee, arguments, signature } = g.unpack(call);
    let old_arguments = arguments.to_vec();
    let signature = g.context().signature(&plan.applied_to(&g.context()[signature]));
    g.at(call);
    let mut arguments = Vec::new();
    for (fate, argument) in plan.fates.iter().zip(old_arguments) {
        match fate {
            Fate::Stays => arguments.push(argument),
            Fate::Goes => {}
            Fate::Becomes(fields) => {
                for field in fields {
                    let pointer = g.offset(argument, field.offset);
                    let (after, value) = g.load_from(memory, pointer, field.access);
                    memory = after;
                    arguments.push(value);
                }
            }
        }
    }
    let new = g.new_call(memory, callee, &arguments, signature);
    g.replace(call, new);
}

fn adapt_parameters(g: &mut Edit<'_>, plan: &Plan) {
    let mut next_place = 0;
    for (fate, parameter) in plan.fates.iter().zip(&plan.parameters) {
        match fate {
            Fate::Goes => {}
            Fate::Stays => {
                if let Some(parameter) = parameter.filter(|&parameter| g.parameter(parameter) != Some(next_place)) {
                    g.set_attr(parameter, Attr::Number(next_place));
                }
                next_place += 1;
            }
            Fate::Becomes(fields) => {
                let arguments = g.project(g.start(), proj::ARGUMENTS, Mode::T);
                for field in fields {
                    let value = g.new_proj(arguments, next_place, field.access.mode);
                    for &load in &field.loads {
                        g.replace_result(load, value);
                    }
                    next_place += 1;
                }
            }
        }
    }
}

fn drop_results(g: &mut Edit<'_>) {
    for exit in g.inputs(g.end_block()).to_vec() {
        if let Some(ops::Return { memory, .. }) = g.parts(exit) {
            let bare = g.at(exit).create(Op::Return, Mode::X, &[memory], Attr::None);
            g.replace(exit, bare);
        }
    }
}
