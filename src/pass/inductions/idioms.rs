//! Loops that are a `memset`, `memcpy` or `memmove`.
//!
//! The builtin runs before the loop, and the write leaves the loop. That is right if the loop is sure to make all its
//! rounds, and nothing else in it can tell when the bytes are written. What remains of the loop is often empty.

use super::transfer::{Source, Transfer, accesses};
use super::visit::{loops_with, memory_phi};
use crate::analysis::{Affine, Aliasing, CountedExit, Evolution, Number, Sum};
use crate::ir::{Builtin, CallFlags, Edit, Graph, Make, Mode, Node, Op, Reason, View, proj};
use crate::pass::Pass;
use crate::rewrites;
use crate::transform::Toolkit;

rewrites! { ALL:
    FILL "loop-to-memset" Other "A loop's writes of one byte value to neighbouring addresses are one memset.";
    COPY "loop-to-memcpy" Other "A loop's copies between neighbouring addresses of two objects are one memcpy.";
    MOVE "loop-to-memmove" Other "A loop that moves the elements of one array along is one memmove.";
}

const FITS: &str = "a product of two numbers of 64 bits fits a form";

pub(super) fn pass() -> Pass {
    Pass::new("idioms", run).making(ALL, "Turns loops that fill or copy memory into memset, memcpy and memmove.")
}

/// The transfers that leave one loop.
struct Plan {
    evolution: Evolution,
    exit: CountedExit,
    /// The place of the edge into the loop among the predecessors of its header.
    entry_index: usize,
    transfers: Vec<(Transfer, Builtin)>,
}

fn run(g: &mut Edit<'_>) {
    let mut aliasing = None;
    let mut plans = Vec::new();
    let is_plain = |g: &Graph, phi: Node| accesses(g, g.block(phi)).is_some_and(|chain| !chain.is_empty());
    for evolution in loops_with(g, is_plain) {
        plans.extend(plan(g, evolution, &mut aliasing));
    }
    // These edits add blocks, so they wait until all loops are planned.
    for plan in &plans {
        for &(ref transfer, builtin) in &plan.transfers {
            let rewrite = match builtin {
                Builtin::MemSet => FILL,
                Builtin::MemCopy => COPY,
                _ => MOVE,
            };
            g.rewrite(rewrite, transfer.writer, |g| replace(g, plan, transfer, builtin));
        }
    }
}

fn plan(g: &mut Edit<'_>, evolution: Evolution, aliasing: &mut Option<Aliasing>) -> Option<Plan> {
    let accesses = accesses(g, evolution.around().header)?;
    let candidates: Vec<Transfer> = accesses.iter().filter_map(|&n| Transfer::of(g, &evolution, n)).collect();
    if candidates.is_empty() || !is_all_that_happens(g, &evolution, &accesses) {
        return None;
    }
    let exit = sure_exit(g, &evolution);
    let mut transfers = Vec::new();
    for transfer in candidates {
        let aliasing = aliasing.get_or_insert_with(|| Aliasing::of(g));
        let verdict = match &exit {
            Some(_) => transfer.builtin(g.view(), aliasing, &accesses),
            None => Err("unknown-count".into()),
        };
        match verdict.and_then(|builtin| permitted(g.view(), builtin)) {
            Ok(builtin) => transfers.push((transfer, builtin)),
            Err(reason) => g.decline(transfer.writer, reason),
        }
    }
    let exit = exit?;
    let (_, entry_index) = g.target(evolution.entry())?;
    Some(Plan { evolution, exit, entry_index, transfers })
}

/// Has the loop no cycle inside it, which might not end, and nothing that takes memory but divisions and `accesses`?
fn is_all_that_happens(g: &Graph, evolution: &Evolution, accesses: &[Node]) -> bool {
    let header = evolution.around().header;
    let is_known =
        |n: Node| g.memory_input(n).is_none() || g.floats(n) || g.op(n).is_division() || accesses.contains(&n);
    let is_plain = |&block: &Node| {
        (block == header || !evolution.loops().cfg().is_loop_entry(block)) && g.members(block).all(is_known)
    };
    evolution.around().is_innermost() && evolution.loops().blocks(evolution.around()).iter().all(is_plain)
}

/// The only exit of a loop with one plain edge into it, if the loop is sure to take it in a known round.
fn sure_exit(g: &Graph, evolution: &Evolution) -> Option<CountedExit> {
    let entry = evolution.entry();
    if g.mode(entry) != Mode::X || !g.is_plain_edge(entry) {
        return None;
    }
    evolution.only_counted_exit(g).filter(|exit| !exit.repeats.may_miss || evolution.is_finite(g))
}

/// The builtin, unless the function must not get a new call of it. A program that defines the function of that name
/// may well have reached this loop from there.
fn permitted(g: View<'_>, builtin: Builtin) -> Result<Builtin, Reason> {
    if g.signature().flags.contains(CallFlags::NO_BUILTIN) {
        return Err("no-builtin".into());
    }
    let is_defined = |name: &str| g.program().lookup(name).is_some_and(|function| g.program().is_defined(function));
    if ["memset", "memcpy", "memmove"].into_iter().any(is_defined) {
        return Err("defines-the-builtin".into());
    }
    Ok(builtin)
}

fn replace(g: &mut Edit<'_>, plan: &Plan, transfer: &Transfer, builtin: Builtin) {
    let header = plan.evolution.around().header;
    let entry = g.input(header, plan.entry_index);
    let before = if g.op(entry) == Op::Jmp { Some(g.block(entry)) } else { g.split_edge(entry) };
    g.in_block(before.expect("a plain edge can be split"));

    let mode = transfer.address.mode.as_int();
    let length = length(g, plan, transfer, mode);
    let destination = lowest_address(g, &transfer.address, transfer.step, &length);
    let source = match &transfer.source {
        Source::Constant(byte) => g.constant(*byte),
        Source::Byte(byte) => *byte,
        Source::Memory { address, .. } => lowest_address(g, address, transfer.step, &length),
    };
    let length = length.build(g, mode);
    let phi = memory_phi(g, header).expect("the accesses were found from it");
    let call = g.new_builtin(builtin, g.input(phi, plan.entry_index), &[destination, source, length]);
    let memory = g.new_proj(call, proj::MEMORY, Mode::M);
    g.set_input(phi, plan.entry_index, memory);

    g.bypass(transfer.writer);
    if let Source::Memory { reader, .. } = transfer.source
        && reader != transfer.writer
    {
        g.bypass(reader);
    }
}

/// The number of bytes that all rounds write.
fn length(g: &mut Edit<'_>, plan: &Plan, transfer: &Transfer, mode: Mode) -> Sum {
    let repeats = &plan.exit.repeats;
    let repeats = match (repeats.constant(), repeats.as_sum()) {
        (Some(constant), _) => Sum::from(i128::from(constant)),
        (None, Some(sum)) if repeats.mode == mode => sum.clone(),
        _ => Sum::from(Number { node: repeats.build(g), signed: false }),
    };
    // A write before the test happens also in the round that leaves.
    let is_before_test =
        plan.evolution.prover().dominators().dominates(g.block(transfer.writer), g.block(plan.exit.exit));
    let bytes =
        repeats.offset(is_before_test.into()).and_then(|rounds| rounds.times(transfer.step.unsigned_abs().into()));
    bytes.expect(FITS).modulo(g, mode)
}

fn lowest_address(g: &mut Edit<'_>, address: &Affine, step: i64, length: &Sum) -> Node {
    let first = address.start.build(g, address.mode);
    if step > 0 {
        return first;
    }
    let back = Sum::from(-i128::from(step)).minus(length).expect(FITS).build(g, address.mode.as_int());
    g.add(first, back)
}
