//! Choosing the flags that are promises.
//!
//! To LLVM a flag such as `nsw` only makes poison where it does not hold, and its optimiser runs such instructions on
//! the off chance. A flag is a promise if that poison would surely reach, within its block, an operand where it is a
//! fault: an address, a divisor or a branch.
//!
//! A front end writes a flag where its language forbids the opposite, and moves nothing. So in a function that no
//! optimiser has seen, only a `select` or a `freeze` excuses a broken flag.

use super::body::{Action, Body, Instruction, Operand, Source};
use crate::ir::{Op, Promises};

/// Who wrote a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    FrontEnd,
    Unknown,
}

/// Takes from the instructions each flag that a defined run might break.
pub(super) fn withdraw_doubtful_flags(body: &mut Body<'_>, author: Author) {
    if author == Author::FrontEnd && !body.may_ignore_poison {
        return;
    }
    // For each value, the last block in which it was found that it must not be poison.
    let mut needed_in = vec![usize::MAX; body.locals];
    for block in 0..body.blocks.len() {
        for index in body.blocks[block].instructions.clone().rev() {
            let instruction = &body.instructions[index];
            let is_needed = instruction.result.is_none_or(|result| needed_in[result.id as usize] == block);
            for operand in strict_operands(body, instruction, is_needed, author) {
                if let Source::Local(id) = operand.source {
                    needed_in[id as usize] = block;
                }
            }
            if !is_needed {
                body.instructions[index].promises &= Promises::LIBERTIES;
            }
        }
    }
}

/// The operands of an instruction that must not be poison. `is_needed` says that its own value must not.
fn strict_operands<'b, 'a>(
    body: &'b Body<'a>,
    instruction: &Instruction,
    is_needed: bool,
    author: Author,
) -> &'b [Operand<'a>] {
    let operands = body.operands_of(instruction);
    match instruction.action {
        Action::Pure(Op::Mux, _) if is_needed => &operands[..1],
        Action::Pure(Op::Mux, _) | Action::Freeze | Action::Phi => &[],
        Action::Pure(..) | Action::Address(_) | Action::Same | Action::Expect(_) | Action::Abs if !is_needed => &[],
        Action::Pure(..) | Action::Address(_) | Action::Same | Action::Expect(_) | Action::Abs => operands,
        _ if author == Author::FrontEnd || instruction.rejects_poison => operands,
        Action::Load(_) | Action::Branch | Action::Switch(_) | Action::IndirectJump => operands,
        Action::Divide { .. } | Action::Builtin(_) if is_needed && instruction.result.is_some() => operands,
        Action::Divide { .. } if operands[1].mode.is_int() => &operands[1..],
        Action::Store(_) => &operands[1..],
        _ => &[],
    }
}
