//! The object that a pointer points into, seen through Phis and Muxes.

use smallvec::{SmallVec, smallvec};

use super::pointer::{Base, Pointer};
use crate::ir::{Entity, Graph, Node, Op, Param, Slot, ValueFlags, View, ops};

/// The most Phis and Muxes between a pointer and its object, and the most operands of each.
const MOST_MERGES: usize = 6;

/// What a pointer points into. It says more than a [`Base`], and takes longer to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// A slot of this function's frame.
    Slot(Slot),
    /// What the parameter of this index alone leads to while the function runs: it is `noalias`, or an object passed by value.
    Restricted(u32),
    /// The new object that this Call has returned.
    Fresh(Node),
    /// A global variable.
    Variable(Entity),
    /// Whatever another parameter points into, which existed before the function began.
    Argument,
    /// Whatever this pointer points into.
    Unknown(Node),
}

impl Object {
    /// The object of a pointer.
    pub fn of(g: View<'_>, pointer: &Pointer) -> Object {
        if merged_values(&g, pointer.origin).is_empty() {
            return Object::at_origin(g, pointer);
        }
        match sole_source(&g, pointer.origin) {
            Some(source) => Object::at_origin(g, &source),
            None => Object::Unknown(pointer.origin),
        }
    }

    fn at_origin(g: View<'_>, pointer: &Pointer) -> Object {
        let origin = pointer.origin;
        match pointer.base {
            Base::Frame(slot) => Object::Slot(slot),
            // An alias, or an entity that we do not model, may name any variable.
            Base::Global(entity) if g.program()[entity].variable().is_some() => Object::Variable(entity),
            Base::Parameter => match g.parameter(origin) {
                Some(index) if is_restricted(&g.signature().params[index as usize]) => Object::Restricted(index),
                _ => Object::Argument,
            },
            Base::Other if is_fresh(g, origin) => Object::Fresh(g.producer(origin)),
            Base::Global(_) | Base::Other => Object::Unknown(origin),
        }
    }

    /// Does the function hold the only pointer to it at first?
    pub fn is_own(self) -> bool {
        matches!(self, Object::Slot(_) | Object::Restricted(_) | Object::Fresh(_))
    }

    /// Its size in bytes, if that is sure.
    pub fn size(self, g: View<'_>) -> Option<u64> {
        let ty = match self {
            Object::Slot(slot) => g.local(slot).ty,
            Object::Variable(entity) => {
                let global = &g.program()[entity];
                // A declaration, or a definition that the linker may replace, can have another size in the end.
                global.initial_content()?;
                global.variable()?.ty
            }
            _ => return None,
        };
        Some(g.context().layout(ty).size)
    }

    /// Can nothing write it while the function runs?
    pub fn is_read_only(self, g: View<'_>) -> bool {
        match self {
            Object::Variable(entity) => g.program()[entity].variable().is_some_and(|variable| variable.constant),
            Object::Restricted(index) => g.signature().params[index as usize].facts.has(ValueFlags::READ_ONLY),
            _ => false,
        }
    }
}

fn is_restricted(param: &Param) -> bool {
    param.by_value.is_some() || param.facts.has(ValueFlags::NO_ALIAS)
}

fn is_fresh(g: View<'_>, pointer: Node) -> bool {
    let call = g.producer(pointer);
    g.call_signature(call).is_some_and(|signature| signature.results.len() == 1)
        && (g.value_facts(pointer).has(ValueFlags::NO_ALIAS) || g.summary(call).returns_fresh())
}

/// The values among which a Phi or Mux chooses; none for any other node.
pub(super) fn merged_values(g: &Graph, n: Node) -> &[Node] {
    match g.op(n) {
        Op::Phi => g.inputs(n),
        Op::Mux => &g.inputs(n)[ops::Mux::IF_FALSE..],
        _ => &[],
    }
}

/// The one pointer from which all values of a Phi or Mux are computed, if there is one.
fn sole_source(g: &Graph, merge: Node) -> Option<Pointer> {
    let mut merges: SmallVec<[Node; MOST_MERGES]> = smallvec![merge];
    let mut source: Option<Pointer> = None;
    let mut searched = 0;
    while let Some(&merge) = merges.get(searched) {
        searched += 1;
        let values = merged_values(g, merge);
        if values.len() > MOST_MERGES || merges.len() > MOST_MERGES {
            return None;
        }
        for &value in values {
            let pointer = Pointer::of(g, value);
            if merged_values(g, pointer.origin).is_empty() {
                if source.get_or_insert(pointer).origin != pointer.origin {
                    return None;
                }
            } else if !merges.contains(&pointer.origin) {
                merges.push(pointer.origin);
            }
        }
    }
    source
}
