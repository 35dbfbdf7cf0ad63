//! Rewrites of aggregate values, in which Rust returns pairs and exceptions travel.

use smallvec::SmallVec;

use super::constants::{FOLD, replace_by_constant};
use crate::ir::{Attr, Edit, Graph, Make, Node, Op, Value, ops};
use crate::rewrites;

rewrites! { pub(super) ALL:
    EXTRACT_INSERTED "extract-inserted" Algebraic "An Extract looks through Inserts to its element.";
    EXTRACT_JOINED "extract-joined" Algebraic "An Extract of a Phi of Inserts is a Phi of their elements.";
    REBUILT "aggregate-rebuilt" Algebraic "An aggregate made of all the elements of another is that one.";
}

/// The most elements of an aggregate that is recognised when it is rebuilt, and the most operands of a Phi of Inserts.
const MOST_PARTS: usize = 8;

pub(super) fn extract(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Extract { aggregate, index } = g.unpack(n);
    if is_zeros(g, aggregate) {
        return replace_by_constant(g, FOLD, n, Value::zero(g.mode(n)));
    }
    let Some(insert) = g.parts::<ops::Insert>(aggregate) else { return extract_before_join(g, n) };
    if insert.index == index {
        g.merge(EXTRACT_INSERTED, n, insert.element)
    } else {
        g.rewrite(EXTRACT_INSERTED, n, |g| g.set_input(n, ops::Extract::AGGREGATE, insert.aggregate))
    }
}

/// The only constant aggregate is all zeros, which is also how an Unknown reads.
fn is_zeros(g: &Graph, aggregate: Node) -> bool {
    matches!(g.op(aggregate), Op::Const | Op::Unknown)
}

/// Each element is taken where its aggregate is made, which is before the edge that it comes by.
fn extract_before_join(g: &mut Edit<'_>, n: Node) -> bool {
    let ops::Extract { aggregate: phi, index } = g.unpack(n);
    let Some(ops::Phi { values }) = g.parts(phi) else { return false };
    let is_built = |&value: &Node| g.op(value) == Op::Insert || is_zeros(g, value);
    // In a loop the new Extracts could lead back to this Phi, without end.
    let block = g.block(phi);
    let is_complete = values.len() == g.inputs(block).len();
    if values.len() > MOST_PARTS || !is_complete || !values.iter().all(is_built) || g.is_loop_header(block) {
        return false;
    }
    let aggregates = SmallVec::<[Node; MOST_PARTS]>::from(values);
    let mode = g.mode(n);
    g.rewrite(EXTRACT_JOINED, n, |g| {
        let mut elements = SmallVec::<[Node; MOST_PARTS]>::new();
        for aggregate in aggregates {
            let home = g.block(aggregate);
            elements.push(g.in_block(home).make(Op::Extract, mode, &[aggregate], Attr::Number(index)));
        }
        let joined = g.new_phi(block, mode, &elements);
        g.replace(n, joined);
    })
}

pub(super) fn find_original(g: &mut Edit<'_>, n: Node) -> bool {
    rebuilt_from(g, n).is_some_and(|original| g.merge(REBUILT, n, original))
}

/// The aggregate whose elements the Inserts up to `n` put back in their places, from the first to the last.
fn rebuilt_from(g: &Graph, n: Node) -> Option<Node> {
    let ops::Insert { element, index: last, .. } = g.unpack(n);
    let ops::Extract { aggregate: original, .. } = g.parts(element)?;
    let cx = g.context();
    let is_last = cx.element(cx.type_of(g.mode(n)), u64::from(last) + 1).is_none();
    if g.mode(original) != g.mode(n) || !is_last || last as usize >= MOST_PARTS {
        return None;
    }
    let mut partial = n;
    for wanted in (0..=last).rev() {
        let insert: ops::Insert = g.parts(partial)?;
        let extract: ops::Extract = g.parts(insert.element)?;
        if insert.index != wanted || extract.index != wanted || extract.aggregate != original {
            return None;
        }
        partial = insert.aggregate;
    }
    Some(original)
}
