//! Laying out the functions and variables of a program.

use slotmap::SecondaryMap;

use super::objects::{Memory, Origin};
use crate::ir::{Definition, Entity, Global, Init, Linkage, Program, Variable};

/// A longer chain of aliases is taken for a circle.
const MOST_ALIASES: usize = 64;

/// The memory in which a program starts. The external variables for which `is_provided` holds exist, and hold zeros.
pub(in crate::interp) fn load(program: &Program, is_provided: impl Fn(&Global) -> bool) -> Memory {
    let mut memory = Memory::empty(program.context().target());
    let labels = labels_by_function(program);
    for (entity, global) in program.globals() {
        let address = match &global.definition {
            Definition::Alias(_) | Definition::Label(_) => continue,
            Definition::Variable(variable) if variable.init.is_some() || is_provided(global) => {
                create_variable(&mut memory, program, entity, variable)
            }
            _ if global.linkage == Linkage::ExternWeak && !is_provided(global) => 0,
            _ => create_sealed(&mut memory, entity, labels.get(entity).map_or(&[], Vec::as_slice)),
        };
        memory.set_address(entity, address);
    }
    for (entity, _) in program.globals() {
        memory.set_address(entity, memory.address_of(aliased(program, entity)));
    }
    for (entity, global) in program.globals() {
        if let Some(variable) = global.variable() {
            initialise(&mut memory, program, entity, variable);
        }
    }
    memory
}

fn labels_by_function(program: &Program) -> SecondaryMap<Entity, Vec<Entity>> {
    let mut labels = SecondaryMap::<Entity, Vec<Entity>>::new();
    for (label, global) in program.globals() {
        if let Definition::Label(function) = global.definition
            && let Some(entry) = labels.entry(function)
        {
            entry.or_default().push(label);
        }
    }
    labels
}

/// A variable that is too large is sealed, so that only a run that touches it stops.
fn create_variable(memory: &mut Memory, program: &Program, entity: Entity, variable: &Variable) -> u64 {
    let layout = program.context().layout(variable.ty);
    match memory.create(layout.size, variable.align.unwrap_or(layout.align), Origin::Variable(entity)) {
        Ok(address) => address,
        Err(_) => create_sealed(memory, entity, &[]),
    }
}

/// The labels of a function get the addresses just after its own, since programs keep their distances in small integers.
fn create_sealed(memory: &mut Memory, entity: Entity, labels: &[Entity]) -> u64 {
    let Ok(address) = memory.create(labels.len() as u64, 1, Origin::Sealed(entity)) else { return 0 };
    memory.seal(address, entity);
    for (distance, &label) in (1..).zip(labels) {
        memory.set_address(label, address + distance);
    }
    address
}

/// The entity at the end of a chain of aliases.
fn aliased(program: &Program, mut entity: Entity) -> Entity {
    for _ in 0..MOST_ALIASES {
        match program.get(entity).map(|global| &global.definition) {
            Some(&Definition::Alias(target)) => entity = target,
            _ => break,
        }
    }
    entity
}

fn initialise(memory: &mut Memory, program: &Program, entity: Entity, variable: &Variable) {
    let address = memory.address_of(entity);
    let Some(init) = &variable.init else { return };
    if address == 0 {
        return;
    }
    let size = memory.rest(address).len() as u64;
    let written = init.visit(program.context(), variable.ty, 0..size, |offset, part| {
        let place = address + offset;
        match part {
            Init::Bytes(bytes) => memory.put(place, bytes).ok(),
            Init::Scalar(value) => memory.store(place, *value).ok(),
            Init::Address(target, distance) => {
                memory.store_pointer(place, memory.address_of(*target).wrapping_add_signed(*distance)).ok()
            }
            _ => None,
        }
    });
    if written.is_none() {
        memory.seal(address, entity);
    } else if variable.constant {
        memory.protect(address);
    }
}
