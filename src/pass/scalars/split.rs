//! Splitting copies, fills and aggregate accesses of a slot along the scalar accesses that it has.

use std::ops::Range;

use smallvec::SmallVec;

use super::SPLIT;
use super::slots::{Touch, Usage, clusters, common_mode};
use crate::ir::{Access, Attr, Builtin, Context, Edit, Make, Mode, Node, NodeSet, Op, TypeKind, Value};
use crate::transform::align_after;
use crate::transform::{int_of_bytes, splat};

/// The most scalars that one access is split into.
const MOST_PIECES: usize = 16;

/// Scalars, each with its offset.
type Pieces = SmallVec<[(u64, Mode); 8]>;

/// Says whether anything was split.
pub(super) fn run(g: &mut Edit<'_>, usage: &Usage) -> bool {
    let (epoch, mut changed) = (g.epoch(), NodeSet::default());
    for touches in
        usage.each_slot().filter(|touches| touches.iter().any(|touch| !touch.mode.is_some_and(Mode::is_scalar)))
    {
        // A copy from another slot has been split, so this list is out of date until the next round.
        if touches.iter().any(|touch| changed.contains(touch.node)) {
            continue;
        }
        let aggregates: Vec<Node> = clusters(touches)
            .filter(|(range, touches)| common_mode(range, touches).is_none())
            .flat_map(|(_, touches)| touches)
            .filter(|touch| touch.mode.is_some_and(|mode| elements(g.context(), mode).is_some()))
            .map(|touch| touch.node)
            .collect();
        if !aggregates.is_empty() {
            aggregates.into_iter().for_each(|n| split_aggregate(g, n));
        } else if let Some(plans) = plan_copies(touches) {
            for (touch, pieces) in plans {
                if changed.insert(touch.node) {
                    g.rewrite(SPLIT, touch.node, |g| split_copy(g, touch.node, &pieces));
                }
            }
        }
    }
    g.epoch() != epoch
}

/// The elements of a small struct or array.
fn elements(cx: &Context, mode: Mode) -> Option<Pieces> {
    let ty = cx.type_of(mode);
    let fields = (0..=MOST_PIECES as u64).map_while(|index| cx.element(ty, index));
    let pieces: Pieces = fields.map(|field| Some((field.offset, cx.mode_of(field.ty)?))).collect::<Option<_>>()?;
    (matches!(cx[ty], TypeKind::Struct { .. } | TypeKind::Array(..)) && pieces.len() <= MOST_PIECES).then_some(pieces)
}

fn split_aggregate(g: &mut Edit<'_>, n: Node) {
    let Some((access, pieces)) = g.access(n).and_then(|access| Some((access, elements(g.context(), access.mode)?)))
    else {
        return;
    };
    g.rewrite(SPLIT, n, |g| {
        let (mut memory, pointer, is_load) = (g.input(n, 0), g.input(n, 1), g.op(n) == Op::Load);
        let mut whole = if is_load { g.constant(Value::zero(access.mode)) } else { g.input(n, 2) };
        for (&(offset, mode), index) in pieces.iter().zip(0..) {
            let address = g.offset(pointer, offset as i64);
            let part = Access { mode, align: align_after(access.align, offset), volatile: false };
            if is_load {
                let element;
                (memory, element) = g.load_from(memory, address, part);
                whole = g.create(Op::Insert, access.mode, &[whole, element], Attr::Number(index));
            } else {
                let element = g.create(Op::Extract, mode, &[whole], Attr::Number(index));
                memory = g.store_to(memory, address, element, part);
            }
        }
        g.set_input(n, 0, memory);
        g.replace_result(n, whole);
    });
}

/// The pieces for each copy and fill of a slot; `None` if the slot could not be promoted after that.
fn plan_copies(touches: &[Touch]) -> Option<Vec<(Touch, Pieces)>> {
    let (scalars, copies): (Vec<Touch>, Vec<Touch>) = touches.iter().partition(|touch| touch.mode.is_some());
    let variables = clusters(&scalars).map(|(range, touches)| Some((common_mode(&range, touches)?, range)));
    let variables: Vec<(Mode, Range<u64>)> = variables.collect::<Option<_>>()?;
    // Bytes that only copies touch matter only if some copy takes them out again.
    let needs_gaps = copies.iter().any(|copy| copy.reads);
    let plan = |copy: Touch| {
        let (mut pieces, mut at) = (Pieces::new(), copy.offset);
        while at < copy.end() {
            let next = variables.get(variables.partition_point(|variable| variable.1.end <= at));
            let end = match next {
                Some((mode, range)) if range.start <= at => {
                    let end = range.end.min(copy.end());
                    // A copy moves every bit, also those that a Load of `b` or `i20` leaves out.
                    let is_whole = (at..end) == *range && u64::from(mode.bits()) == 8 * (end - at);
                    pieces.push((
                        at - copy.offset,
                        if is_whole { *mode } else { int_of_bytes(end - at).filter(|_| mode.is_scalar())? },
                    ));
                    end
                }
                _ => {
                    let gap = next.map_or(copy.end(), |next| next.1.start.min(copy.end())) - at;
                    let size = if needs_gaps { (1 << gap.ilog2()).min(align_after(8, at).into()) } else { gap };
                    pieces.extend(int_of_bytes(size).filter(|_| needs_gaps).map(|mode| (at - copy.offset, mode)));
                    at + size
                }
            };
            at = Some(end).filter(|_| pieces.len() <= MOST_PIECES)?;
        }
        Some((copy, pieces))
    };
    copies.iter().copied().map(plan).collect()
}

fn split_copy(g: &mut Edit<'_>, n: Node, pieces: &Pieces) {
    let (mut memory, destination, source) = (g.input(n, 0), g.input(n, 1), g.input(n, 2));
    let align = if let Attr::Copy(copy) = g.attr(n) { copy.align } else { 1 };
    let access = |offset, mode| Access { mode, align: align_after(align, offset), volatile: false };
    let fill = g.value(source).filter(|_| g.builtin(n) == Some(Builtin::MemSet));
    // All is read before anything is written, since the ranges of a move may overlap.
    let mut read = |&(offset, mode): &(u64, Mode)| match fill {
        Some(byte) => g.constant(splat(byte, mode)),
        None => {
            let (address, value);
            address = g.offset(source, offset as i64);
            (memory, value) = g.load_from(memory, address, access(offset, mode));
            value
        }
    };
    let values: SmallVec<[Node; 8]> = pieces.iter().map(&mut read).collect();
    for (&(offset, mode), value) in pieces.iter().zip(values) {
        let address = g.offset(destination, offset as i64);
        memory = g.store_to(memory, address, value, access(offset, mode));
    }
    g.set_input(n, 0, memory);
    g.bypass(n);
}
