//! Whether the values behind a pointer parameter can be passed in its place, and whether that pays.
//!
//! The callers then load them just before the call. That needs two things: nothing changes a value between the call and
//! its Load in the callee, and the Load cannot trap where the callee would not have made it.

use crate::analysis::{Caller, UseKind, address_uses};
use crate::ir::{Access, Node, Op, Param, Program, ValueFlags, View, ops};
use crate::pass::across::slots::room_in_slot;

/// The most Loads that are passed on the way from one Load back to the function's entry.
const MOST_STEPS: usize = 16;

/// A value at a constant offset from a pointer.
pub struct Field {
    pub offset: i64,
    pub access: Access,
    /// The Loads of it in the callee.
    pub loads: Vec<Node>,
}

/// The at most `most` values that the function reads through `parameter`, if callers should pass those instead.
pub fn fields_behind(g: View<'_>, parameter: Node, calls: &[Caller], most: usize) -> Option<Vec<Field>> {
    let place = g.parameter(parameter).filter(|_| g.mode(parameter).is_pointer())? as usize;
    let param = &g.signature().params[place];
    let mut fields = loaded_fields(g, parameter, most)?;

    // The function has no other pointer to its own copy, or to an object that is promised to have no alias.
    let is_private = param.by_value.is_some() || param.facts.has(ValueFlags::NO_ALIAS);
    let is_unchanged = is_private || !g.program().summary(g.entity()).writes();
    let rooms: Vec<Option<u64>> = calls.iter().map(|caller| room_behind(g.program(), caller, place)).collect();
    // Elsewhere the Loads would only move, and to more places.
    if param.by_value.is_none() && rooms.iter().all(Option::is_none) {
        return None;
    }
    let readable = promised_bytes(param).max(rooms.into_iter().min().flatten().unwrap_or(0));
    for field in &mut fields {
        if !is_unchanged && !field.loads.iter().all(|&load| sees_memory_on_entry(g, load)) {
            return None;
        }
        let is_certain = |&load: &Node| g.block(load) == g.start_block() && sees_memory_on_entry(g, load);
        if !field.loads.iter().any(is_certain) {
            let end = u64::try_from(field.offset).ok()? + field.access.mode.bytes();
            if end > readable {
                return None;
            }
            // A Load that may not run says nothing about its pointer.
            field.access.align = 1;
        }
    }
    Some(fields)
}

/// What is loaded through `pointer`, by rising offset, if nothing else is done with it.
fn loaded_fields(g: View<'_>, pointer: Node, most: usize) -> Option<Vec<Field>> {
    let mut fields: Vec<Field> = Vec::new();
    for it in address_uses(&g, pointer) {
        let UseKind::Load(access) = it.kind else { return None };
        let offset = it.offset.filter(|_| access.mode.is_scalar())?;
        match fields.iter().position(|field| field.offset == offset && field.access.mode == access.mode) {
            Some(known) => {
                fields[known].access.align = fields[known].access.align.min(access.align);
                fields[known].loads.push(it.user);
            }
            None if fields.len() == most => return None,
            None => fields.push(Field { offset, access, loads: vec![it.user] }),
        }
    }
    fields.sort_by_key(|field| field.offset);
    if fields.is_empty() { None } else { Some(fields) }
}

/// Have only Loads run before this one?
fn sees_memory_on_entry(g: View<'_>, mut load: Node) -> bool {
    for _ in 0..MOST_STEPS {
        let ops::Load { memory, access, .. } = g.unpack(load);
        let before = g.producer(memory);
        if access.volatile || g.op(before) != Op::Load {
            return before == g.start() && !access.volatile;
        }
        load = before;
    }
    false
}

fn promised_bytes(param: &Param) -> u64 {
    param.by_value.map_or(param.facts.dereferenceable.into(), |layout| layout.size)
}

/// The [room](room_in_slot) behind an argument of a call.
fn room_behind(program: &Program, caller: &Caller, place: usize) -> Option<u64> {
    let g = program.graph(caller.function)?;
    room_in_slot(&g, g.arg(caller.call, place))
}
