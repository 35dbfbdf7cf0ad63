//! The chain of inlined calls behind a source position: reading it, and making it longer.

use super::context::Context;
use super::position::{Position, Scope, ScopeInfo, SourceFunction};
use super::text::Name;
use crate::ir::Map;

impl Position {
    /// The position as `file:line:column`.
    pub fn describe(self, cx: &Context) -> String {
        format!("{}:{}:{}", Name::from(&cx[self.file]), self.line, self.column)
    }

    /// The function in which the code was written, if the input says.
    pub fn function(self, cx: &Context) -> Option<&SourceFunction> {
        Some(&cx[self.scope?].function)
    }

    /// The call at which the code was inlined, if it was.
    pub fn inlined_at(self, cx: &Context) -> Option<Position> {
        cx[self.scope?].inlined_at
    }

    /// This position, and then each call by which the code got to where it is. The last one lies in the function that
    /// holds the node.
    pub fn chain(self, cx: &Context) -> impl Iterator<Item = Position> + '_ {
        std::iter::successors(Some(self), |position| position.inlined_at(cx))
    }
}

/// Gives the code of a callee the positions that it has once it is inlined at one call.
pub struct InlinedPositions {
    call: Option<Position>,
    /// What became of each of the callee's scopes; `None` if its chain would be too long.
    scopes: Map<Scope, Option<Scope>>,
}

impl InlinedPositions {
    /// For a call at this position.
    pub fn at(call: Option<Position>) -> InlinedPositions {
        InlinedPositions { call, scopes: Map::default() }
    }

    /// The position for the copy of a node that has `position` in the callee.
    pub fn of(&mut self, cx: &Context, position: Option<Position>) -> Option<Position> {
        let Some(position) = position else { return self.call };
        let (Some(scope), Some(call @ Position { scope: Some(_), .. })) = (position.scope, self.call) else {
            // Without both scopes there is no chain to join, and the callee's scope means nothing in the caller.
            return Some(Position { scope: None, ..position });
        };
        match *self.scopes.entry(scope).or_insert_with(|| scope_inlined_at(cx, position, call)) {
            Some(scope) => Some(Position { scope: Some(scope), ..position }),
            None => Some(call),
        }
    }
}

/// The scope of `position`, with `call` at the far end of its chain.
fn scope_inlined_at(cx: &Context, position: Position, call: Position) -> Option<Scope> {
    let chain: Vec<Position> = position.chain(cx).collect();
    if chain.len() + call.chain(cx).count() > ScopeInfo::DEPTH_LIMIT {
        return None;
    }
    let mut outer = call;
    for &inner in chain.iter().rev() {
        let scope = cx.scope(ScopeInfo { inlined_at: Some(outer), ..cx[inner.scope?] });
        outer = Position { scope: Some(scope), ..inner };
    }
    outer.scope
}
