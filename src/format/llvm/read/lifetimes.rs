//! Choosing the lifetime markers that become nodes, by how each slot is used.
//!
//! A slot without markers lives as long as its function, so all markers of one slot can go together and the program
//! only needs more stack. They go for a slot that is only loaded and stored directly, which is most of them: it ends up
//! in a register, and no sanitizer can catch it out of scope.

use super::body::{Action, Body, Instruction, LocalId, Operand, Source, fixed_type};
use crate::ir::Context;

/// A slot of up to so many bytes fits into registers.
const SMALL: u64 = 16;

#[derive(Clone, Copy)]
struct Allocation {
    id: LocalId,
    /// Its size, if it is a slot of the frame.
    size: Option<u64>,
    /// Its address goes somewhere, or it is large.
    needs_markers: bool,
    has_partial_marker: bool,
}

/// The allocas, and the values that are just another name for the address of one.
struct Allocations {
    all: Vec<Allocation>,
    /// For each local, the index of its alloca.
    of_local: Vec<Option<u32>>,
}

/// Drops the useless markers, and says whether some slot is only loaded and stored directly.
pub(super) fn survey_slots(body: &mut Body<'_>, cx: &Context) -> bool {
    let mut allocations = Allocations { all: Vec::new(), of_local: vec![None; body.locals] };
    for (index, instruction) in body.instructions.iter().enumerate() {
        if matches!(instruction.action, Action::Alloca { .. } | Action::Same | Action::Address(_)) {
            let is_in_entry = index < body.blocks[0].instructions.end;
            allocations.add(cx, instruction, body.operands_of(instruction), is_in_entry);
        }
    }
    if allocations.all.is_empty() && body.markers.is_empty() {
        return false;
    }
    // A marker on a pointer of unknown origin may belong to any slot.
    let mut are_all_placed = true;
    for instruction in &body.instructions {
        if matches!(instruction.action, Action::Load(access) if !access.volatile) {
            continue;
        }
        let operands = body.operands_of(instruction);
        match instruction.action {
            Action::Store(access) if !access.volatile => allocations.note_escapes(&operands[..1]),
            Action::Lifetime { bytes, .. } => match allocations.behind(&operands[0]) {
                Some(it) => it.has_partial_marker |= bytes.is_some_and(|bytes| Some(bytes.into()) < it.size),
                None => are_all_placed = false,
            },
            Action::Same | Action::Address(_) if allocations.names_one(instruction) => {}
            _ => allocations.note_escapes(operands),
        }
    }
    for &index in &body.markers {
        let marker = &mut body.instructions[index];
        let pointer = &mut body.operands[marker.operands.start as usize];
        match allocations.behind(pointer) {
            Some(it) if are_all_placed && it.size.is_some() && it.needs_markers && !it.has_partial_marker => {
                pointer.source = Source::Local(it.id);
            }
            _ => marker.action = Action::Nothing,
        }
    }
    allocations.all.iter().any(|it| it.size.is_some() && !it.needs_markers)
}

impl Allocations {
    /// Notes an alloca, or another name for one.
    fn add(&mut self, cx: &Context, instruction: &Instruction, operands: &[Operand<'_>], is_in_entry: bool) {
        let Some(result) = instruction.result else { return };
        match instruction.action {
            Action::Alloca { ty, .. } => {
                let size = fixed_type(cx, ty, operands).filter(|_| is_in_entry).map(|ty| cx.layout(ty).size);
                self.of_local[result.id as usize] = Some(self.all.len() as u32);
                self.all.push(Allocation {
                    id: result.id,
                    size,
                    needs_markers: size > Some(SMALL),
                    has_partial_marker: false,
                });
            }
            Action::Same | Action::Address(_) if operands[1..].iter().all(|index| index.bits() == Some(0)) => {
                let Source::Local(pointer) = operands[0].source else { return };
                self.of_local[result.id as usize] = self.of_local[pointer as usize];
            }
            _ => {}
        }
    }

    /// Is the instruction's value the address of an alloca?
    fn names_one(&self, instruction: &Instruction) -> bool {
        instruction.result.is_some_and(|result| self.of_local[result.id as usize].is_some())
    }

    fn behind(&mut self, operand: &Operand<'_>) -> Option<&mut Allocation> {
        let Source::Local(id) = operand.source else { return None };
        Some(&mut self.all[self.of_local[id as usize]? as usize])
    }

    fn note_escapes(&mut self, operands: &[Operand<'_>]) {
        for operand in operands {
            if let Some(allocation) = self.behind(operand) {
                allocation.needs_markers = true;
            }
        }
    }
}
